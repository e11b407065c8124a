//! `createOnly`: an author's edit that a live load balancer cannot take in place.

use service_annotations_catalog::{Effect, Entry, Writer};

use super::inspection::Inspection;
use crate::context::Result;
use crate::finding::{CheckProblem, Finding, Findings, Problem};
use crate::keys::{EditKind, Field, opinions};
use crate::object::Difference;
use crate::rules::View;

pub fn find<'a>(inspection: Inspection<'_, 'a>, found: &mut Findings<'_, 'a>) -> Result<()> {
    let Inspection { scene, origin, listed } = inspection;
    let Some(stored) = scene.cx.request.stored.as_ref().filter(|_| scene.cx.request.is_live()) else {
        return Ok(());
    };
    let states = [View::of_stored(stored), View::of(scene)];
    for Difference { key, known, after, .. } in
        stored.metadata().annotations.differences(&scene.metadata.annotations)
    {
        let Some(known) = known else { continue };
        let Some(edit) = stored.metadata().edit_in(scene.metadata, Field::Annotations, key) else { continue };
        let effects = known
            .entries_of(listed)
            .filter_map(|entry| Some((entry, harm(entry, edit, after.map(|it| &**it), states)?)));
        if let Some((entry, effect)) = effects.min_by_key(|(_, effect)| !effect.is_harmful()) {
            let problem = Problem::Check(CheckProblem::CreateOnly { entry, edit, effect });
            found.add(Finding::at_key(origin, Field::Annotations, key, after, problem))?;
        }
    }
    Ok(())
}

fn harm(entry: &Entry, edit: EditKind, value: Option<&str>, states: [View; 2]) -> Option<Effect> {
    let may_be_the_controller =
        entry.writer == Writer::Controller || (entry.writer == Writer::Both && edit == EditKind::Add);
    let mut excuses = entry.provider().skips.iter().chain(entry.applied_when);
    opinions::effect(entry, edit).filter(|effect| {
        effect.is_create_only()
            && !may_be_the_controller
            && !value.is_some_and(|value| entry.applied_to.contains(&value))
            && !excuses.any(|test| states.iter().all(|state| test.holds(state)))
    })
}

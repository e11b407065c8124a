//! `maxExposure`: no Service is above the ceiling. With `private`, the fix adds the absent keys that make
//! it so, or on a live Service puts back their stored values.

use std::rc::Rc;

use super::opposition::refusing;
use super::scene::Scene;
use super::view::View;
use crate::context::Result;
use crate::exposure::{self, Level, assess};
use crate::finding::{Edit, Excess, Finding, Findings, Fix, Origin, Problem};
use crate::keys::{Field, spellings};
use crate::roles::Applied;
use crate::settings::{Ceiling, Rule};

const FIELD: Field = Field::Annotations;

pub fn find<'a>(scene: Scene<'_, 'a>, rules: &[Applied<'a>], found: &mut Findings<'_, 'a>) -> Result<()> {
    let (listed, request, view) = (scene.cx.settings.providers, scene.cx.request, View::of(scene));
    let stored = request.stored.as_ref().filter(|_| !scene.is_stored()).map(View::of_stored);
    for (by, ceiling) in ceilings(scene, rules) {
        view.pay_for_assessing(listed, scene.cx.budget)?;
        let assessment = assess(listed, &view);
        if assessment.level <= ceiling {
            continue;
        }
        stored.iter().try_for_each(|stored| stored.pay_for_assessing(listed, scene.cx.budget))?;
        let edits = if ceiling == Level::Private && !scene.is_stored() { repair(scene) } else { Vec::new() };
        let refused = refused_edit(scene, &edits)?;
        let excess = Excess {
            ceiling,
            level: assessment.level,
            reason: assessment.reason_above(ceiling),
            cure: assessment.cure(ceiling),
            needs_recreation: ceiling == Level::Private
                && request.is_live()
                && exposure::needs_recreation(listed, &view),
            worsening: stored.and_then(|stored| exposure::worsening(listed, ceiling, &stored, &view)),
            refused,
        };
        let fix = (!edits.is_empty() && excess.refused.is_none()).then_some(Fix { edits });
        found.add(Finding {
            fix,
            ..Finding::of_object(Origin::Rule(by), Problem::TooExposed(Rc::new(excess)))
        })?;
    }
    Ok(())
}

/// An edit after which the Service reads as private, though its load balancer stays public.
pub fn find_in_update<'a>(
    scene: Scene<'_, 'a>,
    rules: &[Applied<'a>],
    found: &mut Findings<'_, 'a>,
) -> Result<()> {
    let (listed, request) = (scene.cx.settings.providers, scene.cx.request);
    let Some(stored) = request.stored.as_ref().filter(|_| request.is_live()) else { return Ok(()) };
    for (by, _) in ceilings(scene, rules) {
        View::of_stored(stored).pay_for_assessing(listed, scene.cx.budget)?;
        if let Some(provider) = exposure::private_on_paper(listed, &View::of_stored(stored), &View::of(scene))
        {
            found.add(Finding::of_object(Origin::Rule(by), Problem::PrivateOnPaper { provider }))?;
        }
    }
    Ok(())
}

fn ceilings<'a>(scene: Scene, rules: &[Applied<'a>]) -> impl Iterator<Item = (Applied<'a>, Level)> {
    let is_service = scene.role().is_some();
    rules.iter().filter(move |_| is_service).filter_map(|by| match by.rule.max_exposure? {
        Ceiling::Private => Some((*by, Level::Private)),
        Ceiling::Restricted => Some((*by, Level::Restricted)),
    })
}

fn repair<'a>(scene: Scene<'_, 'a>) -> Vec<Edit<'a>> {
    let (listed, request, view) = (scene.cx.settings.providers, scene.cx.request, View::of(scene));
    let Some(stored) = request.stored.as_ref().filter(|_| request.is_live()) else {
        let settings = exposure::repair(listed, &view).unwrap_or_default();
        return settings
            .iter()
            .map(|it| Edit { field: FIELD, key: it.key.into(), value: Some(it.value.into()) })
            .collect();
    };
    let stored_view = View::of_stored(stored);
    let keys = exposure::private_keys(listed, &view).chain(exposure::private_keys(listed, &stored_view));
    let dropped = keys
        .filter(|it| scene.metadata.effective(FIELD, it.key).is_none())
        .flat_map(|it| spellings::both(FIELD, it.key));
    let as_stored = |key: &'static str| Edit {
        field: FIELD,
        key: key.into(),
        value: stored.metadata()[FIELD].get(key).cloned(),
    };
    dropped.map(as_stored).filter(|edit| edit.value.is_some()).collect()
}

/// The first edit that another rule would undo or deny, and that rule.
fn refused_edit<'a>(scene: Scene<'_, 'a>, edits: &[Edit<'a>]) -> Result<Option<(Edit<'a>, &'a Rule<'a>)>> {
    for edit in edits {
        if let Some(rule) = refusing(scene, FIELD, &edit.key, edit.value.as_deref())? {
            return Ok(Some((edit.clone(), rule)));
        }
    }
    Ok(None)
}

/// Whether the repair of one of these rules adds the annotation, or would if it were absent.
pub fn would_add(scene: Scene, rules: &[Applied], key: &str) -> bool {
    let listed = scene.cx.settings.providers;
    ceilings(scene, rules).any(|(_, ceiling)| ceiling == Level::Private)
        && exposure::all_private_keys(listed).any(|setting| setting.key == key)
        && exposure::private_keys(listed, &View::of(scene)).any(|setting| setting.key == key)
}

impl Scene<'_, '_> {
    /// Whether an enforced rule's repair adds the annotation, or would if it were absent.
    pub fn is_private_key(self, key: &str) -> bool {
        would_add(self, &self.rules.enforced, key)
    }
}

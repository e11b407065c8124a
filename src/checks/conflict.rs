//! `conflict`: keys or fields that exclude or need each other, and a port that the Service lacks.

use std::cell::LazyCell;

use service_annotations_catalog::{Entry, ServicePorts};

use super::inspection::Inspection;
use crate::budget::Work;
use crate::context::Result;
use crate::finding::{CheckProblem, Findings};
use crate::keys::opinions;
use crate::rules::View;

pub fn find<'a>(inspection: Inspection<'_, 'a>, found: &mut Findings<'_, 'a>) -> Result<()> {
    let Inspection { scene, listed, .. } = inspection;
    let view = View::of(scene);
    let bytes = LazyCell::new(|| view.bytes());
    let present =
        LazyCell::new(|| scene.cx.budget.pay(Work::Parsing(*bytes)).map(|()| ServicePorts::of(&view)));
    let acts = |entry: &Entry| {
        opinions::fits(entry, scene.role(), scene.kind()) == Some(true) && entry.might_serve(&view)
    };
    let cases = |entry: &Entry| entry.conflicts.len() + entry.no_effect().len();
    for (annotation, known) in inspection.known() {
        let mut said = Vec::new();
        for entry in known.entries_of(listed).filter(|entry| cases(entry) > 0) {
            scene.cx.budget.pay(Work::Scanning(*bytes * cases(entry)))?;
            let conflicts = entry.conflicts.iter().filter(|it| it.holds(&view)).map(|it| it.says);
            let idle = entry.no_effect().iter().filter(|it| it.guard.holds(&view)).map(|it| it.says);
            for says in conflicts.chain(idle) {
                if !said.contains(&says) && acts(entry) {
                    said.push(says);
                    found.add(inspection.finding(&annotation, CheckProblem::Conflict { says }))?;
                }
            }
        }

        // Providers differ in how they read one list, so all that might serve the Service must miss a port.
        let mut missing = Vec::new();
        for entry in known.entries_of(listed).filter(|entry| !entry.ports().is_empty() && acts(entry)) {
            scene.cx.budget.pay(Work::Parsing(3 * annotation.value().len()))?;
            let present = present.as_ref().map_err(|halt| *halt)?;
            missing.push(entry.ports().iter().filter(|ports| ports.guard.holds(&view)).find_map(|ports| {
                let port = ports.missing(annotation.key, annotation.value(), present)?;
                Some(CheckProblem::MissingPort { entry, ports, port })
            }));
        }
        if missing.iter().all(Option::is_some)
            && let Some(problem) = missing.into_iter().flatten().next()
        {
            found.add(inspection.finding(&annotation, problem))?;
        }
    }
    Ok(())
}

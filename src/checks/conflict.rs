//! `conflict`: keys or fields that exclude or need each other.

use std::cell::LazyCell;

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
    for (annotation, known) in inspection.known() {
        for entry in known.entries_of(listed).filter(|entry| !entry.conflicts.is_empty()) {
            scene.cx.budget.pay(Work::Scanning(*bytes * entry.conflicts.len()))?;
            let acts = opinions::fits(entry, scene.role(), scene.kind()) == Some(true)
                && !entry.provider().skips.iter().any(|test| test.holds(&view));
            for conflict in entry.conflicts.iter().filter(|conflict| acts && conflict.holds(&view)) {
                found.add(inspection.finding(&annotation, CheckProblem::Conflict { conflict }))?;
            }
        }
    }
    Ok(())
}

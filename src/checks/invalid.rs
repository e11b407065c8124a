//! `invalid`: a value that the controller would refuse, or silently read as something else.

use super::inspection::Inspection;
use crate::budget::Work;
use crate::context::Result;
use crate::finding::{CheckProblem, Findings};
use crate::keys::opinions;
use crate::keys::syntax::MAX_ANNOTATION_BYTES;

pub fn find<'a>(inspection: Inspection<'_, 'a>, found: &mut Findings<'_, 'a>) -> Result<()> {
    for (annotation, known) in inspection.known().filter(|(it, _)| it.value.len() <= MAX_ANNOTATION_BYTES) {
        let readers = known.entries_of(inspection.listed).filter(|entry| entry.value.is_some());
        inspection.scene.cx.budget.pay(Work::Parsing(annotation.value.len() * readers.clone().count()))?;
        if let Some(entry) = opinions::refusing(readers, annotation.value) {
            found.add(inspection.finding(&annotation, CheckProblem::Invalid { entry }))?;
        }
    }
    Ok(())
}

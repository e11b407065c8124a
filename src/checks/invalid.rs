//! `invalid`: a value that the controller would refuse, or silently read as something else.

use service_annotations_catalog::Entry;

use super::inspection::Inspection;
use crate::budget::Work;
use crate::context::Result;
use crate::finding::{CheckProblem, Findings};
use crate::keys::syntax::MAX_ANNOTATION_BYTES;

/// A value with a shape is read again for each level of it.
const SHAPE_PASSES: usize = 6;

pub fn find<'a>(inspection: Inspection<'_, 'a>, found: &mut Findings<'_, 'a>) -> Result<()> {
    for (annotation, known) in inspection.known() {
        let readers =
            known.entries_of(inspection.listed).filter(|it| it.value.is_some() || it.shape().is_some());
        let passes: usize =
            readers.clone().map(|it| if it.shape().is_some() { SHAPE_PASSES } else { 1 }).sum();
        if passes == 0 || annotation.value().len() > MAX_ANNOTATION_BYTES {
            continue;
        }
        let value = &**annotation.value();
        inspection.scene.cx.budget.pay(Work::Parsing(value.len() * passes))?;
        let problem = |entry: &'static Entry| match entry.value {
            Some(form) if !form.accepts(value) => Some(CheckProblem::Invalid { entry }),
            _ => entry.shape()?.flaw(value).map(|flaw| CheckProblem::Flawed { entry, flaw }),
        };
        let mut problems = readers.map(problem);
        if let Some(first) = problems.next().flatten()
            && problems.all(|other| other.is_some())
        {
            found.add(inspection.finding(&annotation, first))?;
        }
    }
    Ok(())
}

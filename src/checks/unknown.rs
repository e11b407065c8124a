//! `unknown`: a misspelt key, or an annotation written as a label.

use service_annotations_catalog as catalog;

use super::inspection::Inspection;
use crate::budget::Work;
use crate::context::Result;
use crate::finding::{CheckProblem, Finding, Findings, Problem};
use crate::keys::{Field, opinions};

pub fn find<'a>(inspection: Inspection<'_, 'a>, found: &mut Findings<'_, 'a>) -> Result<()> {
    let Inspection { scene, origin, listed } = inspection;
    for annotation in scene.metadata.annotations.iter().filter(|annotation| annotation.known.is_none()) {
        if let Some(owner) = catalog::owner(annotation.key, listed) {
            found.add(inspection.finding(&annotation, CheckProblem::NotOwnersKey { owner }))?;
            continue;
        }
        scene.cx.budget.pay(Work::Parsing(annotation.key.len().min(100)))?;
        if let Some(likely) = catalog::near_miss(annotation.key, listed) {
            found.add(inspection.finding(&annotation, CheckProblem::NearMiss { likely }))?;
        }
    }
    for label in scene.metadata.labels.iter() {
        if let Some(known) = label.known.filter(|known| !known.of_tool && !known.of_controller)
            && let Some(entry) = opinions::unanimous(known.entries_of(listed), |entry| Some(!entry.label))
        {
            let problem = Problem::Check(CheckProblem::AnnotationAsLabel { entry });
            found.add(Finding::at_entry(origin, Field::Labels, &label, problem))?;
        }
    }
    Ok(())
}

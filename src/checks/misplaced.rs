//! `misplaced`: a key on a role or kind that it is not meant for. The fix removes it.

use super::inspection::Inspection;
use crate::context::Result;
use crate::finding::{CheckProblem, Findings};
use crate::keys::{Field, opinions};

pub fn find<'a>(inspection: Inspection<'_, 'a>, found: &mut Findings<'_, 'a>) -> Result<()> {
    let Inspection { scene, listed, .. } = inspection;
    // A controller would write its key again, and a denial would wedge it.
    for (annotation, known) in inspection.known().filter(|(_, known)| !known.of_controller && !known.of_tool)
    {
        if let Some(entry) = opinions::misplacing(known.entries_of(listed), scene.role(), scene.kind())
            && !scene.is_wanted(Field::Annotations, annotation.key)?
        {
            found.add(inspection.finding(&annotation, CheckProblem::Misplaced { entry }).fixed_by(None))?;
        }
    }
    Ok(())
}

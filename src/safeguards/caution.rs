//! What following a finding's advice would do to a live load balancer.

use service_annotations_catalog::likely_key;
use smol_str::SmolStr;

use super::locked_keys::create_only_lock;
use crate::exposure::Remedy;
use crate::finding::{CheckProblem, Edit, Finding, Lock, Problem};
use crate::keys::{Field, spellings};
use crate::state::ObjectState;

/// None if the advice is safe, as it is where it only leads back to what is stored. On another type,
/// the cleanup has its own words.
pub fn caution<'a>(state: ObjectState<'_, 'a>, finding: &Finding<'a>) -> Option<Lock<'a>> {
    let request = state.cx.request;
    let keeps_it = state.is_load_balancer() || state.role().is_none();
    let stored = &request.stored.as_ref().filter(|_| request.is_live() && keeps_it)?.metadata;
    let is_as_stored = |edit: &Edit| {
        stored.effective(edit.field, &edit.key) == state.metadata.effective(edit.field, &edit.key)
    };
    advised(state, finding)
        .iter()
        .filter(|edit| is_as_stored(edit))
        .find_map(|edit| create_only_lock(state, edit))
}

/// The edits that its message asks for. Only their keys matter, and whether they remove them.
fn advised<'a>(state: ObjectState<'_, 'a>, finding: &Finding<'a>) -> Vec<Edit> {
    let write = |key: SmolStr| Edit { field: Field::Annotations, key, value: Some(SmolStr::default()) };
    let own = finding.key().map(|(field, key)| Edit { field, ..write(key.clone()) });
    match &finding.problem {
        Problem::TooExposed(over_exposure)
            if over_exposure.needs_recreation || over_exposure.edit_to_undo().is_some() =>
        {
            Vec::new()
        }
        Problem::TooExposed(over_exposure) => match &over_exposure.remedy {
            Remedy::Edit { set, .. } => set.iter().map(|it| write(it.key.into())).collect(),
            _ => Vec::new(),
        },
        Problem::Check(CheckProblem::NearMiss { likely }) => vec![write(likely.name.into())],
        Problem::Check(CheckProblem::NotOwnersKey { .. }) => {
            let likely = own.and_then(|edit| likely_key(&edit.key, state.cx.providers()));
            likely.map(|likely| write(likely.name.into())).into_iter().collect()
        }
        Problem::Check(CheckProblem::AnnotationAsLabel { .. }) => {
            own.map(|edit| write(edit.key)).into_iter().collect()
        }
        // A successor builds the same, and the others say for themselves what they do.
        Problem::Check(
            CheckProblem::Deprecated { .. } | CheckProblem::Conflict { .. } | CheckProblem::CreateOnly { .. },
        )
        | Problem::Immutable { .. } => Vec::new(),
        Problem::Renamed { from, to } if spellings::other(Field::Annotations, from) == Some(to) => Vec::new(),
        _ if finding.fix.is_some() => finding.edits().to_vec(),
        problem if problem.wants_removal() => {
            own.map(|edit| Edit { value: None, ..edit }).into_iter().collect()
        }
        _ => own.into_iter().collect(),
    }
}

//! Rules that ask for opposite things. A denial names both, so that its reader does not go round in circles.

use service_annotations_catalog as catalog;

use crate::context::{Pass, Result};
use crate::fallible::FallibleSearch;
use crate::finding::{CheckProblem, Finding, Problem};
use crate::keys::{Field, spellings};
use crate::rules::immutable;
use crate::rules::values::judge_value;
use crate::settings::Rule;
use crate::state::{DecidingRule, ObjectState, Verb};

/// The enforced rule that would object to what the finding asks for.
pub fn opposing_rule<'a>(state: ObjectState<'_, 'a>, finding: &Finding<'a>) -> Result<Option<&'a Rule>> {
    let Some((field, key)) = finding.key() else { return Ok(None) };
    match finding.problem {
        Problem::Immutable { .. } => return refusing_the_stored_value(state, field, key),
        _ if finding.problem.is_about_the_update() => return Ok(None),
        _ => {}
    }
    let opposing = match &finding.problem {
        Problem::Missing => refusing(state, field, key, None)?,
        Problem::NotAsSet { wanted } | Problem::LacksDefault { wanted } => {
            refusing(state, field, key, Some(wanted))?
        }
        Problem::BadValue { .. } | Problem::Check(CheckProblem::Invalid { .. }) => {
            let decisions: Vec<_> =
                spellings::both(field, key).map(|key| state.decision(field, key)).collect::<Result<_>>()?;
            decisions.into_iter().flatten().find(|it| matches!(it.verb, Verb::Set(_))).map(|it| it.by.rule)
        }
        problem
            if problem.wants_removal() || matches!(problem, Problem::Check(_) | Problem::Renamed { .. }) =>
        {
            needing(state, field, key)?
        }
        _ => None,
    };
    let stored = state.cx.request.stored.as_ref().map(|stored| stored.metadata[field].get(key));
    if opposing.is_none() && finding.fix.is_none() && stored == Some(finding.value.as_ref()) {
        return Ok(immutable::pinning(state, Pass::Enforcing, field, key)?.first().map(|by| by.rule));
    }
    Ok(opposing)
}

/// A stored value is tolerated, until the Service takes another built-in role.
fn refusing_the_stored_value<'a>(
    state: ObjectState<'_, 'a>,
    field: Field,
    key: &str,
) -> Result<Option<&'a Rule>> {
    let request = state.cx.request;
    let is_judged_anew =
        request.stored_role() != state.role() && !request.is_being_deleted() && !request.is_live();
    let stored = request.stored.as_ref().and_then(|stored| stored.metadata[field].get(key));
    stored.filter(|_| is_judged_anew).map_or(Ok(None), |value| refusing(state, field, key, Some(value)))
}

/// The enforced rule that strips or denies the key, or refuses this value of it.
pub fn refusing<'a>(
    state: ObjectState<'_, 'a>,
    field: Field,
    key: &str,
    value: Option<&str>,
) -> Result<Option<&'a Rule>> {
    if let Some(DecidingRule { by, verb: Verb::Strip }) = state.decision(field, key)? {
        return Ok(Some(by.rule));
    }
    let (budget, known, other_spelling) = (state.cx.budget, catalog::find(key), spellings::other(field, key));
    for (by, verbs) in state.enforced(field)? {
        let constraints = verbs.constraints(key, other_spelling, known, budget)?;
        let breaks = |value| {
            constraints.iter().try_any(|it| judge_value(state, it, value).map(|problem| problem.is_some()))
        };
        if verbs.denies(key, known, budget)? || value.map_or(Ok(false), breaks)? {
            return Ok(Some(by.rule));
        }
    }
    Ok(None)
}

/// The enforced rule that requires the key, or would write it.
fn needing<'a>(state: ObjectState<'_, 'a>, field: Field, key: &str) -> Result<Option<&'a Rule>> {
    let writer = state.decision(field, key)?.filter(|decision| !matches!(decision.verb, Verb::Strip));
    let both = spellings::both(field, key);
    let requiring = state
        .enforced(field)?
        .try_first(|(_, verbs)| both.clone().try_any(|key| verbs.requires(key, state.cx.budget)))?;
    Ok(writer.map(|decision| decision.by).or(requiring.map(|(by, _)| by)).map(|by| by.rule))
}

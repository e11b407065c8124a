//! One judgement, under one guess at whatever the request does not settle.

use service_annotations_catalog::ServiceRole;

use super::repair_loop::{refuse_outgrowing, repair_until_stable, warnings};
use super::skip;
use crate::context::{Abort, Context, Pass, Result};
use crate::roles::Roles;
use crate::rules::needed_approval;
use crate::safeguards::{Safeguards, Tracked, follow, marker, type_change};
use crate::settings::Action;
use crate::state::{Draft, ObjectState, RuleSet};

pub fn evaluate<'a>(cx: Context<'_, 'a>, role: Option<ServiceRole>) -> Draft<'a> {
    let untouched = || Draft::of(&cx.request.object.metadata);
    let judged = || {
        if skip::ends_a_deletion(cx.request) || skip::is_exempt(cx)? {
            return Ok(untouched());
        }
        let rules = RuleSet::new(cx, Roles::new(cx, &cx.request.object, role))?;
        let state = ObjectState::new(cx, &rules);
        let safeguards = Safeguards::new(state);
        let mut draft = enforce(state, &safeguards, untouched())?;
        let repaired = state.with(&draft.metadata);
        let needed = needed_approval(repaired, Pass::Enforcing)?;
        let warned = warnings(repaired, &safeguards).and_then(|mut warnings| {
            // A rule that is only on trial should foretell the end too.
            let needed =
                needed.map_or_else(|| needed_approval(repaired, Pass::Warning), |it| Ok(Some(it)))?;
            warnings.extend(needed.and_then(|it| it.warning(cx.cluster.today)));
            Ok(warnings)
        });
        draft.approval = needed.map(|it| it.approval);
        match warned {
            Ok(warnings) => draft.warnings = warnings,
            Err(abort) => skip::note(cx, abort, Pass::Warning, &mut draft),
        }
        Ok(draft)
    };
    judged().unwrap_or_else(|abort| {
        let mut draft = untouched();
        skip::note(cx, abort, Pass::Enforcing, &mut draft);
        draft
    })
}

fn enforce<'a>(
    state: ObjectState<'_, 'a>,
    safeguards: &Safeguards,
    mut draft: Draft<'a>,
) -> Result<Draft<'a>> {
    let max_action = state.cx.settings.max_action;
    let tracked = if max_action == Action::Deny { None } else { Tracked::new(state)? };
    tracked.iter().for_each(|tracked| follow::drop_refused(tracked, &mut draft));
    draft = repair_until_stable(state, safeguards, draft)?;
    if let Some(tracked) = &tracked {
        match follow::follow(tracked, &draft, &|moved| repair_until_stable(state, safeguards, moved)) {
            Ok(followed) => draft = followed.unwrap_or(draft),
            // Following never causes a denial: what cannot be told now waits for a later update.
            Err(Abort::NeedsClusterData(need)) => draft.needs.push(need),
            Err(abort) => return Err(abort),
        }
    }
    draft.unrepaired.extend(type_change::widening(state.with(&draft.metadata))?);
    marker::demand_keys(state, &mut draft)?;
    if max_action == Action::Mutate && draft.is_admitted() {
        marker::update(state, &mut draft)?;
        refuse_outgrowing(state, &mut draft);
        tracked.iter().try_for_each(|tracked| tracked.update_record(&mut draft))?;
    }
    Ok(draft)
}

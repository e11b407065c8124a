//! From a draft to a verdict.

use std::borrow::Cow;

use crate::context::Context;
use crate::finding::{Resolution, ResolvedFinding};
use crate::settings::Action;
use crate::state::Draft;
use crate::verdict::{Report, Verdict};

/// Applies `maxAction`. The repairs are worked out whatever it is, so that the validating twin
/// agrees with the mutating policy, and a trial run says what a real one would do.
pub fn conclude<'a>(cx: Context<'_, 'a>, mut draft: Draft<'a>) -> Verdict<'a> {
    let Context { settings, request, .. } = cx;
    let of_repairs = match settings.max_action {
        Action::Mutate if draft.is_admitted() && !request.is_partial() => Resolution::Repaired,
        Action::Deny => Resolution::Denies,
        Action::Mutate | Action::Warn => Resolution::WouldRepair,
    };
    let submitted = &request.object.metadata;
    let repairs = draft
        .take_repairs(submitted)
        .into_iter()
        .map(|repair| ResolvedFinding { resolution: of_repairs, ..repair });
    draft.unrepaired.append(&mut draft.warnings);
    draft.unrepaired.sort_by(|a, b| a.finding.order().cmp(&b.finding.order()));
    Verdict {
        request,
        settings,
        roles: Vec::new(),
        approval: draft.approval,
        needs: draft.needs,
        repairs_converged: draft.repairs_converged,
        reports: repairs.chain(draft.unrepaired).map(|resolved| report(cx, resolved)).collect(),
        metadata: if of_repairs == Resolution::Repaired { draft.metadata } else { Cow::Borrowed(submitted) },
    }
}

pub fn report<'a>(cx: Context<'_, 'a>, mut resolved: ResolvedFinding<'a>) -> Report<'a> {
    let Context { settings, request, .. } = cx;
    if resolved.resolution == Resolution::Denies && settings.max_action == Action::Warn {
        resolved.resolution = Resolution::WouldDeny;
    }
    let (kind, role) = (&*request.object.kind, request.settled_role());
    Report { resolved, kind, role, variables: cx.variables(), providers: cx.providers(), is_redundant: false }
}

//! From settings and a request to a verdict.

mod settle;
mod unjudged;

use std::borrow::Cow;

use crate::budget::Budget;
use crate::context::{Context, Pass, Result};
use crate::draft::Draft;
use crate::finding::{Disposition, Ruling};
use crate::object::Request;
use crate::report::Report;
use crate::roles::Roles;
use crate::rules::{RuleSet, Scene};
use crate::settings::{Action, Regexes, Settings};

use crate::updates::{Restraints, Tracked, cleanup, follow, marker};
use crate::verdict::Verdict;
use settle::{refuse_outgrowing, settle, warnings};

/// Judges one request.
pub fn judge<'a>(settings: &'a Settings<'a>, request: &'a Request<'a>) -> Verdict<'a> {
    let cx = Context { settings, request, budget: &Budget::full(), regexes: &Regexes::default() };
    let mut verdict = conclude(cx, draft(cx));
    let cx = Context { budget: &Budget::reserve(), ..cx };
    verdict.roles = Roles::new(cx, &request.object, request.role()).names(cx).unwrap_or_default();
    verdict
}

fn draft<'a>(cx: Context<'_, 'a>) -> Draft<'a> {
    let untouched = || Draft::of(cx.request.object.metadata());
    let judged = || {
        if unjudged::ends_a_deletion(cx.request) || unjudged::is_exempt(cx)? {
            return Ok(untouched());
        }
        let rules = RuleSet::new(cx, Roles::new(cx, &cx.request.object, cx.request.role()))?;
        let scene = Scene::new(cx, &rules);
        let restraints = Restraints::new(scene);
        let mut draft = enforce(scene, &restraints, untouched())?;
        let warnings = warnings(scene.with(&draft.metadata), &restraints);
        draft
            .unrepaired
            .extend(warnings.unwrap_or_else(|halt| vec![unjudged::ruling(cx, halt, Pass::Warning)]));
        draft.unrepaired.sort_by(|a, b| a.finding.order().cmp(&b.finding.order()));
        Ok(draft)
    };
    judged().unwrap_or_else(|halt| Draft {
        unrepaired: vec![unjudged::ruling(cx, halt, Pass::Enforcing)],
        ..untouched()
    })
}

fn enforce<'a>(scene: Scene<'_, 'a>, restraints: &Restraints<'a>, mut draft: Draft<'a>) -> Result<Draft<'a>> {
    let max_action = scene.cx.settings.max_action;
    let tracked = if max_action == Action::Deny { None } else { Tracked::new(scene)? };
    tracked.iter().try_for_each(|tracked| follow::drop_refused(tracked, &mut draft))?;
    draft = settle(scene, restraints, draft)?;
    if let Some(tracked) = &tracked {
        draft = follow::follow(tracked, draft, &|moved| settle(scene, restraints, moved))?;
    }
    draft.unrepaired.extend(cleanup::widening(scene.with(&draft.metadata)));
    marker::demand_keys(scene, &mut draft)?;
    if max_action == Action::Mutate && draft.is_admitted() {
        marker::update(scene, &mut draft)?;
        refuse_outgrowing(scene, &mut draft);
        tracked.iter().try_for_each(|tracked| tracked.update_record(&mut draft))?;
    }
    Ok(draft)
}

/// Applies `maxAction`. The repairs are worked out whatever it is, so that the validating twin
/// agrees with the mutating policy, and a trial run says what a real one would do.
fn conclude<'a>(cx: Context<'_, 'a>, mut draft: Draft<'a>) -> Verdict<'a> {
    let Context { settings, request, .. } = cx;
    let of_repairs = match settings.max_action {
        Action::Mutate if draft.is_admitted() => Disposition::Repaired,
        Action::Deny => Disposition::Denies,
        Action::Mutate | Action::Warn => Disposition::WouldRepair,
    };
    let submitted = request.object.metadata();
    let repairs =
        draft.take_repairs(submitted).into_iter().map(|repair| Ruling { disposition: of_repairs, ..repair });
    let report = |mut ruling: Ruling<'a>| {
        if ruling.disposition == Disposition::Denies && settings.max_action == Action::Warn {
            ruling.disposition = Disposition::WouldDeny;
        }
        let subject = request.role().map_or(&*request.object.kind, |role| role.name());
        Report { ruling, subject, variables: cx.variables(), providers: settings.providers }
    };
    Verdict {
        request,
        providers: settings.providers,
        roles: Vec::new(),
        reports: repairs.chain(draft.unrepaired).map(report).collect(),
        metadata: if of_repairs == Disposition::Repaired { draft.metadata } else { Cow::Borrowed(submitted) },
    }
}

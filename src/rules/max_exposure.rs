//! `maxExposure`: no entrance is above the limit. With `private`, the fix adds the absent keys that make
//! it so, or on a live one puts back their stored values. Under either limit, it puts back a dropped id.
//! An approval raises the limit, and no fix makes private what one covers, even once it has expired.

use std::rc::Rc;

use service_annotations_catalog::Frontend;

use super::shared::conflicts::refusing;
use crate::context::{Pass, Result};
use crate::date::Date;
use crate::exposure::{self, Covering, Level, Objection, assess};
use crate::fallible::FallibleSearch;
use crate::finding::{
    Edit, Finding, Findings, Fix, Origin, OverExposure, Problem, Resolution, ResolvedFinding,
};
use crate::keys::{Field, spellings};
use crate::roles::Applied;
use crate::settings::{Approval, MaxExposure, Rule, Standing};
use crate::state::{ObjectState, TESTS_FOR_EXPOSURE};

const FIELD: Field = Field::Annotations;
/// An update is judged by several states that each provider may run.
const TESTS_FOR_AN_UPDATE: usize = 4 * TESTS_FOR_EXPOSURE;

pub fn find<'a>(state: ObjectState<'_, 'a>, pass: Pass, found: &mut Findings<'_, 'a>) -> Result<()> {
    let limits = limits(state, pass)?;
    for limit in [Level::Private, Level::Restricted] {
        let mut of_limit = limits.iter().copied().filter(|(_, level)| *level == limit).peekable();
        if of_limit.peek().is_some()
            && let Some((problem, fix)) = unapproved_problem(state, limit)?
        {
            for (by, _) in of_limit {
                found.add(Finding {
                    fix: fix.clone(),
                    ..Finding::of_object(Origin::Rule(by), problem.clone())
                })?;
            }
        }
    }
    Ok(())
}

type Found<'a> = Option<(Problem<'a>, Option<Fix>)>;

/// What is wrong under a rule's limit, once the approvals have raised it.
fn unapproved_problem<'a>(state: ObjectState<'_, 'a>, limit: Level) -> Result<Found<'a>> {
    let approvals = approvals(state)?;
    problem(state, approvals.raise(limit, state.cx.cluster.today), &approvals)
}

fn approvals<'a>(ObjectState { cx, .. }: ObjectState<'_, 'a>) -> Result<Covering<'a>> {
    Ok(Covering::of(cx.request.approvable(), cx.settings, cx.budget)?)
}

/// An approval without which an entrance would not pass a rule.
#[derive(Clone, Copy)]
pub struct NeededApproval<'a> {
    pub approval: &'a Approval,
    by: Applied<'a>,
}

impl<'a> NeededApproval<'a> {
    /// In the approval's last days.
    pub fn warning(self, today: Option<Date>) -> Option<ResolvedFinding<'a>> {
        let finding = Finding::of_object(Origin::Rule(self.by), Problem::ApprovalEnds(self.approval));
        (self.approval.standing(today) == Standing::EndsSoon)
            .then(|| ResolvedFinding::new(finding, Resolution::Warns, None))
    }
}

/// Of the approvals that would each let the entrance pass the strictest rule, the one that ends last.
pub fn needed_approval<'a>(state: ObjectState<'_, 'a>, pass: Pass) -> Result<Option<NeededApproval<'a>>> {
    let approvals = approvals(state)?;
    if approvals.is_empty() {
        return Ok(None);
    }
    let Some((by, limit)) = limits(state, pass)?.into_iter().min_by_key(|(_, limit)| *limit) else {
        return Ok(None);
    };
    let levels = [Level::Private, Level::Restricted, Level::Public].into_iter().filter(|it| *it >= limit);
    let needed = levels.try_first(|level| Result::Ok(problem(state, *level, &approvals)?.is_none()))?;
    let approval = needed.filter(|level| *level > limit).and_then(|level| approvals.longest_for(level));
    let in_force = approval.filter(|it| it.standing(state.cx.cluster.today) != Standing::Expired);
    Ok(in_force.map(|approval| NeededApproval { approval, by }))
}

/// None if the entrance is within the limit, and the update that leads to it is safe.
fn problem<'a>(state: ObjectState<'_, 'a>, limit: Level, approvals: &Covering<'a>) -> Result<Found<'a>> {
    let (listed, frontend) = (state.cx.settings.providers, state.frontend(TESTS_FOR_EXPOSURE)?);
    let stored = if state.is_stored() { None } else { state.stored_frontend(TESTS_FOR_AN_UPDATE)? };
    let objection =
        stored.as_ref().and_then(|stored| exposure::judge_update(listed, limit, stored, &frontend));
    let dropped_id = objection.as_ref().and_then(Objection::dropped_id);
    let assessment = assess(listed, &frontend);

    if assessment.level <= limit || dropped_id.is_some() {
        let edits =
            Vec::from_iter(dropped_id.and_then(|key| Some(set(key, stored.as_ref()?.annotation(key)?))));
        let fix = (!edits.is_empty() && refused_edit(state, &edits)?.is_none()).then_some(Fix { edits });
        return Ok(objection.map(|objection| (Problem::UnsafeUpdate(Rc::new(objection)), fix)));
    }
    let can_repair = limit == Level::Private && !state.is_stored() && approvals.is_empty();
    let edits = if can_repair { repair(state, &frontend, stored.as_ref()) } else { Vec::new() };
    let remedy = assessment.remedy(limit);
    let over_exposure = OverExposure {
        limit,
        reason: assessment.reason_above(limit),
        needs_recreation: state.cx.request.is_live()
            && stored.as_ref().is_some_and(|it| assessment.needs_recreation(&remedy, it)),
        remedy,
        expired: approvals.longest_for(assessment.level),
        objection,
        refused: refused_edit(state, &edits)?,
    };
    let fix = (!edits.is_empty() && over_exposure.refused.is_none()).then_some(Fix { edits });
    Ok(Some((Problem::TooExposed(Rc::new(over_exposure)), fix)))
}

/// The rules of one pass that limit the entrance.
fn limits<'a>(state: ObjectState<'_, 'a>, pass: Pass) -> Result<Vec<(Applied<'a>, Level)>> {
    let roles = &state.rules.roles;
    if !roles.object.is_entrance() || state.cx.request.is_challenge {
        return Ok(Vec::new());
    }
    if state.role().is_some() {
        return limits_of_service(state, pass);
    }
    let limit = |rule| Result::Ok(roles.apply_to_entrance(state.cx, rule)?.zip(limit_of(rule)));
    limiting(state, pass).filter_map(|rule| limit(rule).transpose()).collect()
}

fn limiting<'a>(state: ObjectState<'_, 'a>, pass: Pass) -> impl Iterator<Item = &'a Rule> {
    let of_pass =
        state.cx.settings.rules.iter().filter(move |rule| rule.is_enforced() == (pass == Pass::Enforcing));
    of_pass.filter(|rule| rule.max_exposure.is_some())
}

/// Those for LoadBalancers also limit a Service of another type that a listed provider serves, or whose load
/// balancer is still to be deleted.
fn limits_of_service<'a>(state: ObjectState<'_, 'a>, pass: Pass) -> Result<Vec<(Applied<'a>, Level)>> {
    let mut limits: Vec<_> =
        state.rules_of(pass)?.iter().filter_map(|by| Some((*by, limit_of(by.rule)?))).collect();
    let applies = |rule: &Rule| limits.binary_search_by_key(&rule.index, |(by, _)| by.rule.index).is_ok();
    let others: Vec<_> = limiting(state, pass).filter(|rule| !applies(rule)).collect();
    if !others.is_empty()
        && !state.is_load_balancer()
        && (state.cx.request.is_live()
            || exposure::is_served(state.cx.settings.providers, &state.frontend(1)?))
    {
        for rule in others {
            limits.extend(state.rules.roles.apply_as_load_balancer(state.cx, rule)?.zip(limit_of(rule)));
        }
    }
    Ok(limits)
}

fn limit_of(rule: &Rule) -> Option<Level> {
    rule.max_exposure.map(|limit| match limit {
        MaxExposure::Private => Level::Private,
        MaxExposure::Restricted => Level::Restricted,
    })
}

fn set(key: &str, value: &str) -> Edit {
    Edit { field: FIELD, key: key.into(), value: Some(value.into()) }
}

fn repair(state: ObjectState, frontend: &Frontend, stored: Option<&Frontend>) -> Vec<Edit> {
    let listed = state.cx.settings.providers;
    let Some(stored) = stored.filter(|_| state.cx.request.is_live()) else {
        return exposure::repair(listed, frontend)
            .iter()
            .flatten()
            .map(|it| set(it.key, &it.value))
            .collect();
    };
    let keys = [frontend, stored].into_iter().flat_map(|it| exposure::private_keys(listed, it));
    let dropped = keys
        .filter(|it| state.metadata.effective(FIELD, it.key).is_none())
        .flat_map(|it| spellings::both(FIELD, it.key));
    dropped.filter_map(|key| Some(set(key, stored.annotation(key)?))).collect()
}

/// The first edit that another rule would undo or deny, and that rule.
fn refused_edit<'a>(state: ObjectState<'_, 'a>, edits: &[Edit]) -> Result<Option<(Edit, &'a Rule)>> {
    for edit in edits {
        if let Some(rule) = refusing(state, FIELD, &edit.key, edit.value.as_deref())? {
            return Ok(Some((edit.clone(), rule)));
        }
    }
    Ok(None)
}

/// Whether this rule's repair adds the annotation, or would if it were absent.
pub fn would_add(state: ObjectState, rule: &Rule, key: &str) -> Result<bool> {
    Ok(state.rules.roles.object.is_entrance()
        && limit_of(rule) == Some(Level::Private)
        && makes_private(state, key)?)
}

fn makes_private(state: ObjectState, key: &str) -> Result<bool> {
    let listed = state.cx.settings.providers;
    if !exposure::all_private_keys(listed).any(|it| it == key) {
        return Ok(false);
    }
    // A webhook that runs after the repair may have added the class.
    let frontend = state.frontend(TESTS_FOR_EXPOSURE)?;
    let without_class = Frontend { class: None, ..frontend.clone() };
    Ok([frontend, without_class]
        .iter()
        .any(|it| exposure::private_keys(listed, it).iter().any(|it| it.key == key)))
}

/// Whether an enforced rule's repair adds the annotation, or would if it were absent.
pub fn is_private_key(state: ObjectState, key: &str) -> Result<bool> {
    let is_private = |(_, limit): &(Applied, Level)| *limit == Level::Private;
    Ok(makes_private(state, key)? && limits(state, Pass::Enforcing)?.iter().any(is_private))
}

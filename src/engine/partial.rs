//! A patch is part of an object, and so is a manifest in which a placeholder stands for a whole field.
//! A finding counts only if it is about what is known, and holds whatever the rest of the object is.

use std::collections::BTreeMap;

use super::conclude::conclude;
use super::evaluate::evaluate;
use crate::context::{Context, Guess};
use crate::finding::{Origin, Place, Problem};
use crate::settings::Check;
use crate::verdict::{Outcome, Report, Verdict};

pub fn judge<'a>(cx: Context<'_, 'a>) -> Verdict<'a> {
    let under = |role, guess| conclude(cx, evaluate(Context { guess, ..cx }, role));
    let mut verdict = under(cx.request.role(), Guess::FewestRules);
    verdict.reports.retain(|report| is_about_what_is_known(cx, report));
    for role in cx.request.possible_roles() {
        for guess in [Guess::FewestRules, Guess::MostRules] {
            verdict.reports = common(verdict.reports, under(role, guess).reports);
        }
    }
    verdict
}

fn is_about_what_is_known(cx: Context, report: &Report) -> bool {
    let (request, finding) = (cx.request, &report.resolved.finding);
    let knows_the_keys = request.knows("metadata", "annotations");
    match (&finding.location, &finding.problem) {
        // What a key needs beside it may be in the rest.
        _ if matches!(finding.origin, Origin::Check(Check::Conflict, _)) => {
            knows_the_keys && request.knows("spec", "ports")
        }
        (Place::Key(field, key), _) => {
            request.knows("metadata", field.name()) || request.object.states(*field, key)
        }
        (Place::Spec(field), _) => request.knows("spec", field) || finding.value.is_some(),
        (Place::Object, Problem::Unjudged { .. } | Problem::Forbidden) => true,
        // Labels choose among pools. No port makes anything private.
        (Place::Object, _) => {
            knows_the_keys && (request.knows("metadata", "labels") || cx.settings.network.pools.is_empty())
        }
    }
}

/// The findings that both have, each with the milder of its two outcomes.
fn common<'a>(ours: Vec<Report<'a>>, theirs: Vec<Report<'a>>) -> Vec<Report<'a>> {
    let identity = |report: &Report<'a>| {
        let finding = &report.resolved.finding;
        (finding.origin.rank(), finding.location.clone(), finding.problem.kind())
    };
    let mut by_identity: BTreeMap<_, _> =
        theirs.into_iter().map(|report| (identity(&report), report)).collect();
    let milder = |ours: Report<'a>| {
        let other = by_identity.remove(&identity(&ours))?;
        Some(if ours.outcome() == Outcome::Denied { other } else { ours })
    };
    ours.into_iter().filter_map(milder).collect()
}

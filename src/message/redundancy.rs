//! Which findings a reader can do without.

use std::collections::BTreeSet;

use super::parts::Message;
use super::problems;
use crate::finding::{Place, Problem, Resolution, ResolvedFinding};
use crate::settings::Action;
use crate::verdict::{Outcome, Report};

/// What a finding asks of its key.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Gist {
    Remove,
    Add,
    Other(String, Option<String>),
}

/// Marks the repairs that a denial kept from happening, and each finding that says the same of its key
/// as a weightier or earlier one.
pub fn mark_redundant(reports: &mut [Report]) {
    let is_denied = reports.iter().any(|report| report.outcome() == Outcome::Denied);
    for report in reports.iter_mut() {
        let ResolvedFinding { finding, resolution, .. } = &report.resolved;
        let did_not_happen =
            is_denied && *resolution == Resolution::WouldRepair && finding.origin.action() != Action::Warn;
        let is_told_at_old_key =
            matches!(&finding.problem, Problem::Renamed { to, .. } if **to == *report.key());
        report.is_redundant =
            did_not_happen || (is_told_at_old_key && report.resolved.not_repaired.is_none());
    }
    let mut problems: Vec<_> = reports.iter_mut().filter(|report| !report.is_repair()).collect();
    problems.sort_by(|a, b| weight(a).cmp(&weight(b)));
    for alike in problems
        .chunk_by_mut(|a, b| a.resolved.finding.location == b.resolved.finding.location)
        .filter(|it| it.len() > 1)
    {
        let mut said = BTreeSet::new();
        for report in alike {
            report.is_redundant |= !said.insert(gist(report));
        }
    }
}

/// By location, and there denials first, and what names a conflict or a value before what does not.
fn weight<'r>(report: &'r Report) -> (&'r Place, bool, bool, bool) {
    let resolved = &report.resolved;
    (
        &resolved.finding.location,
        report.outcome() != Outcome::Denied,
        resolved.opposed_by.is_none(),
        resolved.finding.fix.is_none() && resolved.finding.value.is_none(),
    )
}

fn gist(report: &Report) -> Gist {
    let finding = &report.resolved.finding;
    match finding.problem {
        Problem::Missing | Problem::LacksDefault { .. } | Problem::NotAsSet { .. }
            if finding.value.is_none() =>
        {
            Gist::Add
        }
        _ if finding.problem.wants_removal() => Gist::Remove,
        _ => {
            let Message { problem, fix, .. } = problems::message(report);
            Gist::Other(problem, fix)
        }
    }
}

//! What the policy changed, or would change.

use super::checks::home;
use super::not_repaired::lock_reason;
use super::parts::Message;
use super::words::noun;
use crate::escape::Escaped;
use crate::finding::{CheckProblem, Finding, Problem, Resolution};
use crate::verdict::Report;

pub fn message(report: &Report) -> Message {
    Message::new(format!("the policy {}", action(report)))
}

/// Follows "the policy".
pub fn action(report: &Report) -> String {
    let (key, Finding { problem, value, .. }) = (report.named_key(), &report.resolved.finding);
    let verb = |done: &str, planned| match report.resolved.resolution {
        Resolution::Repaired => done.to_owned(),
        _ => format!("would {planned}"),
    };
    let (add, remove, set) = (verb("added", "add"), verb("removed", "remove"), verb("set", "set"));
    match (problem, value, report.fixed_value()) {
        (Problem::NotAsStored, _, Some(to)) => {
            format!("{} {key} back to its stored value {to}{}", verb("put", "put"), lock_reason(report))
        }
        (Problem::NotAsStored, _, None) => format!("{remove} the new {key}{}", lock_reason(report)),
        (Problem::Outdated, _, Some(to)) => {
            format!("{set} {key} to {to}, in place of the value that it added before")
        }
        (Problem::Outdated, _, None) => {
            format!("{remove} {key}, which it added before and no rule asks for now")
        }
        (Problem::RefusedOnThisType, ..) => {
            format!("{remove} {key}, which it added before and only a LoadBalancer may have")
        }
        (Problem::Marker, _, Some(_)) => format!(
            "{} the removal in {key}, since a change to LoadBalancer will need the removed annotations back",
            verb("noted", "note")
        ),
        (Problem::Marker, _, None) => format!("{remove} {key}, since the annotations that it lists are back"),
        (Problem::TooExposed(_), _, Some(to)) => format!("{add} {key}: {to} to keep it private"),
        (Problem::Renamed { to, .. }, _, None) => {
            format!("{} {key} to {}", verb("renamed", "rename"), Escaped::bare(to))
        }
        (Problem::Renamed { from, .. }, _, Some(to)) => {
            format!("{set} {key} to {to}, the value of {}", Escaped::bare(from))
        }
        (Problem::Unlisted { nearest }, ..) => {
            let hint =
                nearest.map(|it| format!(" (the nearest is {})", Escaped::bare(it))).unwrap_or_default();
            format!("{remove} {key}, which is not among the allowed {}s{hint}", noun(report.field()))
        }
        (Problem::Check(CheckProblem::Misplaced { entry }), ..) => {
            format!("{remove} {key}, which is meant for {}", home(entry))
        }
        (_, None, Some(to)) => format!("{add} {key}: {to}"),
        (_, Some(from), Some(to)) => {
            format!("{} {key} from {} to {to}", verb("changed", "change"), Escaped::quoted(from))
        }
        (_, _, None) => format!("{remove} {key}"),
    }
}

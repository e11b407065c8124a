//! What the built-in checks find, and what to do about it.

use service_annotations_catalog::{Effect, Entry, Flaw, Key, Providers, ServiceRole, likely_key};

use super::parts::Message;
use super::words::{choices, past};
use crate::escape::Escaped;
use crate::finding::CheckProblem;
use crate::keys::EditKind;
use crate::verdict::{Location, Report};

pub fn message(report: &Report, problem: &CheckProblem) -> Message {
    let (key, kind) = (report.named_key(), report.kind());
    let value = Escaped::quoted(report.resolved.finding.value.as_deref().unwrap_or_default());
    let misread = |entry: &Entry| {
        Message::new(format!("{key} is {value}, so {} would {}", entry.provider().title, entry.otherwise))
    };
    match *problem {
        CheckProblem::Misplaced { entry } => Message::new(format!(
            "{key} is meant for {}, where {} reads it",
            home(entry),
            entry.provider().title
        ))
        .fix(format!("remove it from this {kind}")),
        CheckProblem::Invalid { entry } => {
            Message { fix: entry.value.map(|expected| format!("use {expected}")), ..misread(entry) }
        }
        CheckProblem::Flawed { entry, flaw: flaw @ Flaw::Whole(_) } => misread(entry).fix(flaw.to_string()),
        CheckProblem::Flawed { flaw: flaw @ Flaw::ItemName(_), .. } => {
            Message::new(format!("{key} has an item with an unknown name; {flaw}"))
        }
        CheckProblem::Flawed { flaw, .. } => {
            Message::new(format!("{key} has an item with a bad value")).fix(flaw.to_string())
        }
        CheckProblem::NotOwnersKey { owner } => match likely_key(report.key(), report.providers) {
            Some(likely) => near_miss(&key, likely, report.providers),
            None => Message::new(format!("{key} is not one that {} reads", owner.title))
                .fix("correct or remove it"),
        },
        CheckProblem::NearMiss { likely } => near_miss(&key, likely, report.providers),
        CheckProblem::AnnotationAsLabel { entry } => Message::new(format!(
            "{key} has no effect, since {} reads only an annotation of that name",
            entry.provider().title
        ))
        .fix("move it to metadata.annotations"),
        CheckProblem::Conflict { says } if report.location() == Location::Object => {
            Message::from_catalog(says)
        }
        CheckProblem::Conflict { says } => conflict(&key, says),
        CheckProblem::MissingPort { entry, ports, ref port } => Message::new(format!(
            "{key} names port {}, which is not in spec.ports, so {} would {}",
            Escaped::bare(port),
            entry.provider().title,
            ports.otherwise
        ))
        .fix("correct the annotation, or add that port"),
        CheckProblem::CreateOnly { entry, edit, effect, kind } => {
            let (edited, reader) = (past(edit), entry.provider().title);
            let message = Message::new(format!(
                "{key} is {edited} while the load balancer runs, so {reader} would {effect}"
            ));
            match (edit, effect) {
                _ if entry.joins => message.fix(
                    "undo that edit, or if the controller made it, ask an administrator to exempt its user",
                ),
                (EditKind::Remove, Effect::Ignored) if !entry.change.is_create_only() => {
                    message.fix("keep the annotation, and set the value that you want")
                }
                _ => message.fix(format!("undo that edit, or recreate the {kind}")),
            }
        }
        CheckProblem::Deprecated { successor } => {
            Message::new(format!("{key} is deprecated")).fix(format!("use {successor}"))
        }
    }
}

/// In the catalog's words, "it" is the key.
pub fn conflict(key: &str, says: &str) -> Message {
    Message::from_catalog(says).with_problem(|problem| match problem.strip_prefix("it ") {
        Some(predicate) => format!("{key} {predicate}"),
        None => format!("{key} does not work here: {problem}"),
    })
}

fn near_miss(key: &str, likely: &Key, listed: Providers) -> Message {
    let reader = likely.entries_of(listed).next().map_or("its controller", |entry| entry.provider().title);
    Message::new(format!("{key} is not one that {reader} reads; did you mean {}?", likely.name))
}

/// Where a key is meant to be.
pub fn home(entry: &Entry) -> String {
    match entry.belongs.filter(|_| entry.roles.is_empty()) {
        Some(place) => place.to_owned(),
        None if entry.roles.len() == ServiceRole::ALL.len() => "Services".to_owned(),
        None => format!("{} Services", choices(entry.roles.iter().map(|role| role.name()))),
    }
}

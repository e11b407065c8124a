//! What a rule finds wrong, and what to do about it.

use smol_str::SmolStr;

use super::not_repaired::lock_reason;
use super::parts::Message;
use super::words::{choices, noun, past};
use super::{approval, checks, objection, over_exposure, repairs, unjudged};
use crate::escape::{Escaped, enough_to_show};
use crate::exposure::Kept;
use crate::finding::{Finding, Problem};
use crate::keys::reserved::MARKER;
use crate::keys::syntax::SOURCE_RANGES;
use crate::settings::{Breach, Constraint, WithinItem};
use crate::verdict::{Location, Report};

pub fn message(report: &Report) -> Message {
    let (key, Finding { problem, value, origin, .. }) = (report.named_key(), &report.resolved.finding);
    let about_key = |predicate: &str| Message::new(format!("{key} {predicate}"));
    match problem {
        Problem::NotAsSet { wanted } => match value {
            Some(value) => about_key(&format!("may not be {}", Escaped::quoted(value))),
            None => about_key("is missing"),
        }
        .fix(format!("set it to {}", Escaped::quoted(wanted))),
        Problem::LacksDefault { wanted } => {
            about_key("is missing").fix(format!("add it (the default is {})", Escaped::quoted(wanted)))
        }
        Problem::Missing => about_key("is required").fix("add it"),
        Problem::Stripped | Problem::Denied => about_key("is not allowed").fix("remove it"),
        Problem::Unlisted { nearest } => {
            let or_rename = nearest.map(|it| format!(", or rename it if you meant {}", Escaped::bare(it)));
            about_key(&format!("is not among the allowed {}s", noun(report.field())))
                .fix(format!("remove it{}", or_rename.unwrap_or_default()))
        }
        Problem::Renamed { from, to } => {
            Message::new(format!("{} is now called {}", report.named(from), Escaped::bare(to)))
                .fix("rename it")
        }
        Problem::RenameClash { to } => {
            about_key(&format!("is now called {}, which is set to another value", Escaped::bare(to)))
                .fix("remove the old key")
        }
        Problem::WrongItems => match report.fixed_value() {
            Some(wanted) => about_key("does not have the right items").fix(format!("set it to {wanted}")),
            None => about_key("has only items that are not allowed").fix("remove it"),
        },
        Problem::UnreadableItem { item } => {
            about_key(&format!("has the item {}, which cannot be read", Escaped::quoted(item)))
                .fix("write each item as name=value, with commas between them")
        }
        Problem::Taken { item, holder } => {
            let (item, holder) = (Escaped::quoted(item), Escaped::bare(holder));
            about_key(&format!("has {item}, which the Service {holder} already has")).fix("use another")
        }
        Problem::LacksVariable { variable } => {
            let (noun, name) = (noun(variable.field), Escaped::bare(variable.key));
            let namespace = Escaped::bare(report.variables.namespace);
            about_key(&format!(
                "depends on the {noun} {name} of the Namespace {namespace}, and that {noun} is not set"
            ))
            .fix(format!("ask whoever manages that Namespace to add the {noun}"))
        }
        Problem::BadValue { constraint, breach, item } => {
            let is_whole = value.as_deref().is_some_and(|value| enough_to_show(value) == item);
            let verb = if is_whole { "may not be" } else { "may not include" };
            about_key(&format!("{verb} {}", Escaped::quoted(item)))
                .fix(format!("use {}", expectation(report, constraint, *breach)))
        }
        Problem::Immutable { edit } => {
            about_key(&format!("is immutable, so it may not be {}", past(*edit))).fix("undo that edit")
        }
        Problem::Forbidden if origin.rule().is_some_and(|rule| rule.message.is_some()) => {
            Message::of_object("is not allowed")
        }
        Problem::Forbidden => {
            Message::of_object("is not allowed").fix("ask an administrator what to use instead")
        }
        Problem::ApprovalEnds(approval) => approval::ending(approval),
        Problem::TooExposed(over_exposure) => {
            match report.fixed_value().filter(|_| report.location() != Location::Object) {
                Some(wanted) => Message::of_object(format!("must be private, but {key} is missing"))
                    .fix(format!("set it to {wanted}")),
                None => over_exposure::message(report, over_exposure),
            }
        }
        Problem::UnsafeUpdate(objection) => objection::message(report, objection),
        Problem::Check(problem) => checks::message(report, problem),
        Problem::NotAsStored => match report.fixed_value() {
            Some(stored) => about_key(&format!("must stay as it is stored{}", lock_reason(report)))
                .fix(format!("set it back to {stored}")),
            None => about_key(&format!("may not be added{}", lock_reason(report))).fix("remove it"),
        },
        Problem::Outdated | Problem::RefusedOnThisType => repairs::message(report),
        Problem::Marker => {
            Message::new(format!("the policy must list the annotations that it removes in {key}"))
        }
        Problem::KeptAndWidened(kept) => kept_and_widened(kept),
        Problem::StillStripped => Message::new(format!(
            "the policy removed {key} before this became a LoadBalancer, which could be public without it"
        ))
        .fix(format!("add it again, or do without it by removing the annotation {MARKER}")),
        Problem::Unjudged { abort, pass, failure } => {
            unjudged::message(*abort, *pass, *failure, report.variables.namespace)
        }
    }
}

fn kept_and_widened(kept: &Kept) -> Message {
    let (title, keys) = (kept.provider.title, kept.keys.join(" and "));
    Message::new(format!(
        "changing the type drops {SOURCE_RANGES}, but {title} would keep the load balancer, open to more callers, because of {keys}"
    ))
    .fix("keep the type, or recreate the Service without what keeps it")
}

/// Follows "use".
fn expectation(report: &Report, constraint: &Constraint, breach: Breach) -> String {
    let expand = |text: &SmolStr| report.variables.expand(text).unwrap_or_default().to_string();
    let regex = |source: &Option<SmolStr>| {
        Escaped::prose(&source.as_ref().map(expand).unwrap_or_default()).to_string()
    };
    match (breach, constraint.min, constraint.max) {
        (Breach::OneOf, ..) => {
            choices(constraint.one_of.iter().flatten().map(|it| Escaped::quoted(&expand(it)).to_string()))
        }
        (Breach::NoneOf, ..) => "another value".to_owned(),
        (Breach::Regex, ..) => format!("a value that matches `{}`", regex(&constraint.regex)),
        (Breach::NotRegex, ..) => format!("a value that does not match `{}`", regex(&constraint.not_regex)),
        (Breach::Range, Some(min), Some(max)) => format!("a number from {min} to {max}"),
        (Breach::Range, Some(min), None) => format!("a number of at least {min}"),
        (Breach::Range, None, max) => format!("a number of at most {}", max.unwrap_or_default()),
        (Breach::Integer, ..) => "a whole number".to_owned(),
        (Breach::Json, ..) => "valid JSON".to_owned(),
        (Breach::Within, ..) => {
            let ranges = constraint.within.iter().flatten().map(|range| match range {
                WithinItem::Cidr(range) => range.to_string(),
                WithinItem::FromNamespace(text) => Escaped::bare(&expand(text)).to_string(),
            });
            format!("an address or range within {}", choices(ranges))
        }
    }
}

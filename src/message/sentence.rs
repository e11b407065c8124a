//! One finding as one line: who found it, what is wrong, and the fix.

use std::fmt::{self, Display, Formatter};

use super::words::{noun, past, write_choices};
use super::{approval, checks, not_repaired, over_exposure, unjudged};
use crate::escape::Escaped;
use crate::finding::{
    CheckProblem, Finding, Lock, NotRepaired, Origin, Problem, Resolution, ResolvedFinding,
};
use crate::keys::reserved::MARKER;
use crate::keys::syntax::SOURCE_RANGES;
use crate::settings::{Breach, Constraint, WithinItem};
use crate::verdict::{Location, Report};

impl Display for Report<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}{}{}", self.heading(), self.body(), self.rules_message())
    }
}

impl Report<'_> {
    /// Who found it, and through which roles.
    pub(super) fn heading(&self) -> impl Display {
        fmt::from_fn(|out| {
            write!(out, "{} (", self.source())?;
            if let Origin::Rule(by) = self.resolved.finding.origin {
                by.via.iter().try_for_each(|role| write!(out, "{}, ", Escaped::name(&role.name)))?;
            }
            write!(out, "{}): ", Escaped::bare(self.subject))
        })
    }

    pub(super) fn body(&self) -> impl Display {
        fmt::from_fn(|out| {
            let ResolvedFinding { resolution, not_repaired, caution, opposed_by, .. } = &self.resolved;
            out.write_str(if *resolution == Resolution::WouldDeny { "would deny: " } else { "" })?;
            match (not_repaired, caution) {
                (Some(NotRepaired::WouldExpose(exposing)), _) => not_repaired::write_exposing(out, exposing)?,
                (_, Some(caution)) => not_repaired::write_caution(out, caution)?,
                (_, None) => {}
            }
            match self.location() {
                _ if !self.is_repair() => self.write_problem(out),
                Location::Object => write!(out, "would repair: {}", self.problem()),
                _ => self.write_repair(out),
            }?;
            let repeats_caution = |it: &&NotRepaired| {
                caution.is_some()
                    && matches!(it, NotRepaired::Existing | NotRepaired::Locked(Lock::CreateOnly { .. }))
            };
            not_repaired
                .iter()
                .filter(|it| !repeats_caution(it))
                .try_for_each(|it| not_repaired::write_reason(out, it))?;
            opposed_by.iter().try_for_each(|rule| {
                write!(
                    out,
                    " (rule {} asks for the opposite: the two conflict, which an administrator must settle)",
                    Escaped::name(&rule.name)
                )
            })
        })
    }

    pub(super) fn problem(&self) -> impl Display {
        fmt::from_fn(|out| self.write_problem(out))
    }

    /// The administrator's own words, if the rule has any.
    pub(super) fn rules_message(&self) -> impl Display {
        let message = self.resolved.finding.origin.rule().and_then(|rule| rule.message.as_deref());
        fmt::from_fn(move |out| {
            message.iter().try_for_each(|text| write!(out, " - {}", Escaped::prose(text)))
        })
    }

    fn named_key(&self) -> impl Display {
        fmt::from_fn(|out| match self.location() {
            Location::Annotation(key) | Location::Label(key) => self.named(key).fmt(out),
            Location::Spec(field) => write!(out, "spec.{field}"),
            Location::Object => out.write_str("this object"),
        })
    }

    /// Another key of the same map.
    fn named(&self, key: &str) -> impl Display {
        fmt::from_fn(move |out| write!(out, "{} {}", noun(self.field()), Escaped::bare(key)))
    }

    /// The value that the fix gives the key.
    fn fixed_value(&self) -> Option<Escaped<'_>> {
        self.resolved.finding.edits().first()?.value.as_deref().map(Escaped::quoted)
    }

    fn write_repair(&self, out: &mut Formatter) -> fmt::Result {
        let (key, Finding { problem, value, .. }) = (self.named_key(), &self.resolved.finding);
        let verb = |done, would| if self.resolved.resolution == Resolution::Repaired { done } else { would };
        let (strip, set) = (verb("stripped", "would strip"), verb("set", "would set"));
        match (problem, value, self.fixed_value()) {
            (Problem::NotAsStored, _, Some(to)) => {
                write!(out, "{} {key} back to its stored value {to}", verb("put", "would put"))
            }
            (Problem::NotAsStored, _, None) => write!(out, "{strip} {key}, which the stored object lacks"),
            (Problem::Outdated, _, Some(to)) => {
                write!(out, "{set} {key}, which this policy added, to {to} as the rules now say")
            }
            (Problem::Outdated, _, None) => {
                write!(out, "{strip} {key}, which this policy added and no rule gives now")
            }
            (Problem::RefusedOnThisType, ..) => {
                write!(out, "{strip} {key}, which this policy added and only a LoadBalancer may have")
            }
            (Problem::Marker, _, Some(_)) => {
                write!(out, "noted the stripped keys in {key}; a change to LoadBalancer will need them back")
            }
            (Problem::Marker, _, None) => write!(out, "{strip} {key}, since the keys that it names are back"),
            (Problem::TooExposed(_), _, Some(to)) => {
                write!(out, "{} {key}: {to} to keep it private", verb("added", "would add"))
            }
            (Problem::Renamed { to, .. }, _, None) => {
                write!(out, "{} {key} to {}", verb("renamed", "would rename"), Escaped::bare(to))
            }
            (Problem::Renamed { from, .. }, _, Some(to)) => {
                write!(out, "{set} {key} to {to}, the value of {}", Escaped::bare(from))
            }
            (Problem::Unlisted { nearest: Some(nearest) }, ..) => write!(
                out,
                "{strip} {key}, which no allow-list has; the nearest listed key is {}",
                Escaped::bare(nearest)
            ),
            (Problem::Unlisted { nearest: None }, ..) => {
                write!(out, "{strip} {key}, which no allow-list has")
            }
            (Problem::Check(CheckProblem::Misplaced { entry }), ..) => {
                write!(out, "{strip} {key}, which is meant for {}", checks::home(entry))
            }
            (_, None, Some(to)) => write!(out, "{} {key}: {to}", verb("added", "would add")),
            (_, Some(from), Some(to)) => {
                write!(out, "{set} {key} to {to} instead of {}", Escaped::quoted(from))
            }
            (_, _, None) => write!(out, "{strip} {key}"),
        }
    }

    fn write_problem(&self, out: &mut Formatter) -> fmt::Result {
        let (key, Finding { problem, value, .. }) = (self.named_key(), &self.resolved.finding);
        match problem {
            Problem::NotAsSet { wanted } => match value {
                Some(value) => {
                    write!(out, "{key} is {}; set it to {}", Escaped::quoted(value), Escaped::quoted(wanted))
                }
                None => write!(out, "{key} is missing; set it to {}", Escaped::quoted(wanted)),
            },
            Problem::LacksDefault { wanted } => {
                write!(out, "{key} is missing; add it (the default is {})", Escaped::quoted(wanted))
            }
            Problem::Missing => write!(out, "{key} is required; add it"),
            Problem::Stripped | Problem::Denied => write!(out, "{key} is not allowed; remove it"),
            Problem::Unlisted { nearest: None } => write!(out, "{key} is on no allow-list; remove it"),
            Problem::Unlisted { nearest: Some(nearest) } => {
                write!(
                    out,
                    "{key} is on no allow-list; remove it, or did you mean {}?",
                    Escaped::bare(nearest)
                )
            }
            Problem::Renamed { from, to } => {
                write!(out, "{} is now called {}; rename it", self.named(from), Escaped::bare(to))
            }
            Problem::RenameClash { to } => write!(
                out,
                "{key} is now called {}, which has another value; remove the old key",
                Escaped::bare(to)
            ),
            Problem::WrongItems => match self.fixed_value() {
                Some(wanted) => {
                    write!(out, "{key} does not have the items that the rule gives it; set it to {wanted}")
                }
                None => write!(out, "{key} has only items that are not allowed; remove it"),
            },
            Problem::UnreadableItem { item } => {
                write!(out, "{key} has the item {}; use name=value, joined by commas", Escaped::quoted(item))
            }
            Problem::Taken { item, holder } => write!(
                out,
                "{key} has {}, which the Service {} holds; use another",
                Escaped::quoted(item),
                Escaped::bare(holder)
            ),
            Problem::LacksVariable { variable } => write!(
                out,
                "{key} needs the {} {} of the Namespace {}, which has none; have that added",
                noun(variable.field),
                Escaped::bare(variable.key),
                Escaped::bare(self.variables.namespace)
            ),
            Problem::BadValue { constraint, breach, item } => {
                write!(
                    out,
                    "{key} has {}; use {}",
                    Escaped::quoted(item),
                    self.expectation(constraint, *breach)
                )
            }
            Problem::Immutable { edit } => {
                write!(out, "{key} is immutable, and may not be {}; undo that", past(*edit))
            }
            Problem::TooExposed(over_exposure) => {
                match self.fixed_value().filter(|_| self.location() != Location::Object) {
                    Some(wanted) => write!(out, "must be private, but {key} is missing; set it to {wanted}"),
                    None => over_exposure::write_over_exposure(out, over_exposure),
                }
            }
            Problem::Forbidden => out
                .write_str("objects like this one are not allowed; ask an administrator what to use instead"),
            Problem::ApprovalEnds(approval) => approval::write_end(out, approval),
            Problem::UnsafeUpdate(objection) => objection.fmt(out),
            Problem::Check(problem) => checks::write_problem(out, self, &key, problem),
            Problem::NotAsStored => match self.fixed_value() {
                Some(stored) => write!(out, "{key} must keep its stored value {stored}"),
                None => write!(out, "{key} may not be added; remove it"),
            },
            Problem::Outdated | Problem::RefusedOnThisType => self.write_repair(out),
            Problem::Marker => {
                write!(out, "{key} is needed to note the stripped keys; remove those keys yourself")
            }
            Problem::KeptAndWidened(kept) => write!(out, "{SOURCE_RANGES} must go with the type, but {kept}"),
            Problem::StillStripped => write!(
                out,
                "{key} was stripped while this was not a LoadBalancer, which could now come up public; \
                 add it again, or remove the annotation {MARKER}"
            ),
            Problem::Unjudged { abort, pass, failure } => {
                unjudged::write(out, *abort, *pass, *failure, self.variables.namespace)
            }
        }
    }

    fn expectation(&self, constraint: &Constraint, breach: Breach) -> impl Display {
        fmt::from_fn(move |out| match (breach, constraint.min, constraint.max) {
            (Breach::OneOf, ..) => {
                write_choices(
                    out,
                    constraint.one_of.iter().flatten().map(|it| {
                        Escaped::quoted(&self.variables.expand(it).unwrap_or_default()).to_string()
                    }),
                )
            }
            (Breach::Regex, ..) => constraint.regex.iter().try_for_each(|it| {
                write!(
                    out,
                    "a value that matches {}",
                    Escaped::prose(&self.variables.expand(it).unwrap_or_default())
                )
            }),
            (Breach::NoneOf, ..) => out.write_str("another value"),
            (Breach::NotRegex, ..) => constraint.not_regex.iter().try_for_each(|it| {
                let regex = self.variables.expand(it).unwrap_or_default();
                write!(out, "a value that does not match {}", Escaped::prose(&regex))
            }),
            (Breach::Range, Some(min), Some(max)) => write!(out, "a number from {min} to {max}"),
            (Breach::Range, Some(min), None) => write!(out, "a number of at least {min}"),
            (Breach::Range, None, max) => write!(out, "a number of at most {}", max.unwrap_or_default()),
            (Breach::Integer, ..) => out.write_str("a whole number"),
            (Breach::Json, ..) => out.write_str("JSON"),
            (Breach::Within, ..) => {
                out.write_str("an address or range within ")?;
                write_choices(
                    out,
                    constraint.within.iter().flatten().map(|range| match range {
                        WithinItem::Cidr(range) => range.to_string(),
                        WithinItem::FromNamespace(text) => {
                            Escaped::bare(&self.variables.expand(text).unwrap_or_default()).to_string()
                        }
                    }),
                )
            }
        })
    }
}

//! One finding as one line: who found it, what is wrong, and the fix.

use std::fmt::{self, Display, Formatter};

use super::exposure::OnPaper;
use super::words::{noun, past, write_choices};
use super::{ceiling, checks, unjudged};

use crate::finding::{CheckProblem, Disposition, Finding, HeldBack, Lock, Origin, Problem, Unstorable};

use crate::keys::own::MARKER;
use crate::keys::syntax::SOURCE_RANGES;
use crate::report::{Location, Report};
use crate::settings::{Breach, Constraint, Range};
use crate::shown::Shown;

impl Display for Report<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let origin = self.ruling.finding.origin;
        write!(out, "{} (", self.source())?;
        if let Origin::Rule(by) = origin {
            by.via.iter().try_for_each(|role| write!(out, "{}, ", Shown::name(&role.name)))?;
        }
        write!(out, "{}): ", Shown::bare(self.subject))?;
        match self.ruling.disposition {
            Disposition::Repaired | Disposition::WouldRepair if self.location() != Location::Object => {
                self.write_repair(out)?
            }
            Disposition::Repaired | Disposition::WouldRepair => {
                out.write_str("would repair: ").and_then(|()| self.write_problem(out))?
            }
            Disposition::Denies | Disposition::Warns => self.write_problem(out)?,
            Disposition::WouldDeny => out.write_str("would deny: ").and_then(|()| self.write_problem(out))?,
        }
        self.ruling.held_back.iter().try_for_each(|held_back| write_held_back(out, held_back))?;
        if let Some(rule) = self.ruling.opposed_by {
            write!(
                out,
                " (rule {} asks for the opposite: the two conflict, which an administrator must settle)",
                Shown::name(&rule.name)
            )?;
        }
        origin
            .rule()
            .and_then(|rule| rule.message.as_ref())
            .iter()
            .try_for_each(|it| write!(out, " - {}", Shown::prose(it)))
    }
}

impl Report<'_> {
    fn named_key(&self) -> impl Display {
        fmt::from_fn(|out| match self.location() {
            Location::Annotation(key) | Location::Label(key) => self.named(key).fmt(out),
            Location::Spec(field) => write!(out, "spec.{field}"),
            Location::Object => out.write_str("this object"),
        })
    }

    /// Another key of the same map.
    fn named(&self, key: &str) -> impl Display {
        fmt::from_fn(move |out| write!(out, "{} {}", noun(self.field()), Shown::bare(key)))
    }

    /// The value that the fix gives the key.
    fn fixed_value(&self) -> Option<Shown<'_>> {
        self.ruling.finding.edits().first()?.value.as_deref().map(Shown::quoted)
    }

    fn write_repair(&self, out: &mut Formatter) -> fmt::Result {
        let (key, Finding { problem, value, .. }) = (self.named_key(), &self.ruling.finding);
        let verb = |done, would| if self.ruling.disposition == Disposition::Repaired { done } else { would };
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
                write!(out, "{} {key}: {to}, which keeps it private", verb("added", "would add"))
            }
            (Problem::Renamed { to, .. }, _, None) => {
                write!(out, "{} {key} to {}", verb("renamed", "would rename"), Shown::bare(to))
            }
            (Problem::Renamed { from, .. }, _, Some(to)) => {
                write!(out, "{set} {key} to {to}, the value of {}", Shown::bare(from))
            }
            (Problem::Unlisted { nearest: Some(nearest) }, ..) => write!(
                out,
                "{strip} {key}, which no allow-list has; the nearest listed key is {}",
                Shown::bare(nearest)
            ),
            (Problem::Unlisted { nearest: None }, ..) => {
                write!(out, "{strip} {key}, which no allow-list has")
            }
            (Problem::Check(CheckProblem::Misplaced { entry }), ..) => {
                write!(out, "{strip} {key}, which is meant for {}", checks::home(entry))
            }
            (_, None, Some(to)) => write!(out, "{} {key}: {to}", verb("added", "would add")),
            (_, Some(from), Some(to)) => {
                write!(out, "{set} {key} to {to} instead of {}", Shown::quoted(from))
            }
            (_, _, None) => write!(out, "{strip} {key}"),
        }
    }

    fn write_problem(&self, out: &mut Formatter) -> fmt::Result {
        let (key, Finding { problem, value, .. }) = (self.named_key(), &self.ruling.finding);
        match problem {
            Problem::NotAsSet { wanted } => match value {
                Some(value) => {
                    write!(out, "{key} is {}; set it to {}", Shown::quoted(value), Shown::quoted(wanted))
                }
                None => write!(out, "{key} is missing; set it to {}", Shown::quoted(wanted)),
            },
            Problem::LacksDefault { wanted } => {
                write!(out, "{key} is missing; add it (the default is {})", Shown::quoted(wanted))
            }
            Problem::Missing => write!(out, "{key} is required; add it"),
            Problem::Stripped | Problem::Denied => write!(out, "{key} is not allowed; remove it"),
            Problem::Unlisted { nearest: None } => write!(out, "{key} is on no allow-list; remove it"),
            Problem::Unlisted { nearest: Some(nearest) } => {
                write!(out, "{key} is on no allow-list; remove it, or did you mean {}?", Shown::bare(nearest))
            }
            Problem::Renamed { from, to } => {
                write!(out, "{} is now called {}; rename it", self.named(from), Shown::bare(to))
            }
            Problem::RenameClash { to } => write!(
                out,
                "{key} is now called {}, which has another value; remove the old key",
                Shown::bare(to)
            ),
            Problem::WrongItems => match self.fixed_value() {
                Some(wanted) => {
                    write!(out, "{key} does not have the items that the rule gives it; set it to {wanted}")
                }
                None => write!(out, "{key} has only items that are not allowed; remove it"),
            },
            Problem::UnreadableItem { item } => {
                write!(out, "{key} has the item {}; use name=value, joined by commas", Shown::quoted(item))
            }
            Problem::Taken { item, holder } => write!(
                out,
                "{key} has {}, which the Service {} holds; use another",
                Shown::quoted(item),
                Shown::bare(holder)
            ),
            Problem::LacksVariable { variable } => write!(
                out,
                "{key} needs the {} {} of the Namespace {}, which has none; have that added",
                noun(variable.field),
                Shown::bare(variable.key),
                Shown::bare(self.variables.namespace)
            ),
            Problem::BadValue { constraint, breach, item } => {
                write!(
                    out,
                    "{key} has {}; use {}",
                    Shown::quoted(item),
                    self.expectation(constraint, *breach)
                )
            }
            Problem::Immutable { edit } => {
                write!(out, "{key} is immutable, and may not be {}; undo that", past(*edit))
            }
            Problem::TooExposed(excess) => {
                match self.fixed_value().filter(|_| self.location() != Location::Object) {
                    Some(wanted) => write!(out, "must be private, but {key} is missing; set it to {wanted}"),
                    None => ceiling::write_excess(out, excess),
                }
            }
            Problem::PrivateOnPaper { provider } => OnPaper(provider).fmt(out),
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
            Problem::Unjudged { halt, pass, failure } => {
                unjudged::write(out, *halt, *pass, *failure, self.variables.namespace)
            }
        }
    }

    fn expectation(&self, constraint: &Constraint, breach: Breach) -> impl Display {
        fmt::from_fn(move |out| match (breach, constraint.min, constraint.max) {
            (Breach::OneOf, ..) => write_choices(
                out,
                constraint
                    .one_of
                    .iter()
                    .flatten()
                    .map(|it| Shown::quoted(&self.variables.expand(it).unwrap_or_default()).to_string()),
            ),
            (Breach::Regex, ..) => constraint.regex.iter().try_for_each(|it| {
                write!(
                    out,
                    "a value that matches {}",
                    Shown::prose(&self.variables.expand(it).unwrap_or_default())
                )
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
                        Range::Cidr(range) => range.to_string(),
                        Range::FromNamespace(text) => {
                            Shown::bare(&self.variables.expand(text).unwrap_or_default()).to_string()
                        }
                    }),
                )
            }
        })
    }
}

fn write_held_back(out: &mut Formatter, held_back: &HeldBack) -> fmt::Result {
    match held_back {
        HeldBack::Old => out.write_str(" (only a warning: the stored object has this too)"),
        HeldBack::WouldExpose(Some(exposed)) => write!(out, " (not stripped: without it, {exposed})"),
HeldBack::WouldExpose(None) => out.write_str(" (not stripped: that could make the load balancer public)"),
        HeldBack::CleanupKeysEdited => out.write_str(
            " (a load balancer may still run for this Service: leave all of its keys as stored until that is gone)",
        ),
        HeldBack::Unstorable(why) => write!(out, " (not repaired: {})", match why {
            Unstorable::Key => "Kubernetes would refuse that key",
            Unstorable::LabelValue => "a label's value is at most 63 letters, digits, '-', '_' or '.', with a letter or digit at each end",
            Unstorable::OnThisType => "Kubernetes takes this annotation only on a LoadBalancer",
            Unstorable::Ranges => "Kubernetes takes only ranges such as 10.0.0.0/8 there",
            Unstorable::TooLarge => "the annotations would pass Kubernetes' limit of 256 KiB; shorten others first",
        }),
        HeldBack::ChangesRole(role) => write!(out, " (not repaired: role {} selects on it)", Shown::name(&role.name)),
        HeldBack::Locked(Lock::Cleanup) => {
            out.write_str(" (the policy leaves it as stored while a load balancer may still run for this Service)")
        }
        HeldBack::Locked(Lock::Immutable { rule }) => {
            write!(out, " (the policy leaves it as stored: rule {} makes it immutable)", Shown::name(&rule.name))
        }
        HeldBack::Locked(Lock::CreateOnly { entry, effect }) => write!(
            out,
            " (the policy leaves it as stored, since {} would {effect}; recreate the Service to change it)",
            entry.provider().title
        ),
    }
}

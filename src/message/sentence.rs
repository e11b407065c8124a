//! One finding as one line: who found it, what is wrong, and the fix.

use std::fmt::{self, Display, Formatter, Write};

use service_annotations_catalog::{Entry, likely_key};

use super::Shown;
use crate::engine::{Edit, Lock, MARKER, Problem, Remark, Source};
use crate::entries::Field;
use crate::settings::{Breach, Constraint};
use crate::text::Text;
use crate::verdict::{Mood, Report};

const MAX_CHOICES: usize = 8;

impl Display for Report<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let subject = Shown::bare(&self.subject);
        match self.finding.source {
            Source::Rule(by) => match by.via {
                Some(via) => {
                    write!(out, "rule {} ({}, {subject}): ", Shown::name(&by.rule.name), Shown::name(via))
                }
                None => write!(out, "rule {} ({subject}): ", Shown::name(&by.rule.name)),
            },
            Source::Check(check, _) => write!(out, "check {} ({subject}): ", check.name()),
            Source::Record => write!(out, "trackAs ({subject}): "),
            Source::Policy => write!(out, "policy ({subject}): "),
        }?;
        match self.mood {
            Mood::Repaired | Mood::WouldRepair => self.write_repair(out)?,
            Mood::Denies | Mood::Warns => self.write_problem(out)?,
            Mood::WouldDeny => out.write_str("would deny: ").and_then(|()| self.write_problem(out))?,
        }
        self.write_remark(out)?;
        match self.finding.source {
            Source::Rule(by) => {
                by.rule.message.iter().try_for_each(|text| write!(out, " - {}", Shown::prose(text)))
            }
            _ => Ok(()),
        }
    }
}

impl Report<'_> {
    pub(super) fn line(&self) -> String {
        let mut line = String::with_capacity(256);
        // Writing to a string cannot fail.
        let _ = write!(line, "{self}");
        line
    }

    fn named_key(&self) -> impl Display {
        let noun = if self.finding.field == Field::Annotations { "annotation " } else { "label " };
        fmt::from_fn(move |out| out.write_str(noun).and_then(|()| Shown::bare(&self.finding.key).fmt(out)))
    }

    fn write_repair(&self, out: &mut Formatter) -> fmt::Result {
        let key = self.named_key();
        let verb = |done, would| if self.mood == Mood::Repaired { done } else { would };
        let (strip, set) = (verb("stripped", "would strip"), verb("set", "would set"));
        match (&self.finding.problem, &self.finding.value) {
            (Problem::Set(to) | Problem::Default(to), None) => {
                write!(out, "{} {key}: {}", verb("added", "would add"), Shown::quoted(to))
            }
            (Problem::Set(to) | Problem::Default(to), Some(from)) => {
                write!(out, "{set} {key} to {} instead of {}", Shown::quoted(to), Shown::quoted(from))
            }
            (Problem::Unlisted(_), _) => write!(out, "{strip} {key}, which no allow-list has"),
            (Problem::Misplaced(entry), _) => {
                write!(out, "{strip} {key}, which is meant for {}", home(entry))
            }
            (Problem::Restore(Some(to)), _) => {
                write!(
                    out,
                    "{} {key} back to its stored value {}",
                    verb("put", "would put"),
                    Shown::quoted(to)
                )
            }
            (Problem::Restore(None), _) => write!(out, "{strip} {key}, which the stored object lacks"),
            (Problem::Follow(Some(to)), _) => {
                write!(
                    out,
                    "{set} {key}, which this policy added, to {} as the rules now say",
                    Shown::quoted(to)
                )
            }
            (Problem::Follow(None), _) => {
                write!(out, "{strip} {key}, which this policy added and no rule gives now")
            }
            (Problem::Mark(Some(_)), _) => {
                write!(out, "noted the stripped keys in {key}; a change to LoadBalancer will need them back")
            }
            (Problem::Mark(None), _) => write!(out, "{strip} {key}, since the keys that it names are back"),
            _ => write!(out, "{strip} {key}"),
        }
    }

    fn write_problem(&self, out: &mut Formatter) -> fmt::Result {
        let key = self.named_key();
        let value = Shown::quoted(self.finding.value.as_deref().unwrap_or_default());
        match &self.finding.problem {
            Problem::Set(to) if self.finding.value.is_some() => {
                write!(out, "{key} is {value}; set it to {}", Shown::quoted(to))
            }
            Problem::Set(to) => write!(out, "{key} is missing; set it to {}", Shown::quoted(to)),
            Problem::Default(to) => write!(out, "{key} is missing; add it (the default is {})", Shown::quoted(to)),
            Problem::Missing => write!(out, "{key} is required; add it"),
            Problem::Strip | Problem::Denied => write!(out, "{key} is not allowed; remove it"),
            Problem::Unlisted(_) => write!(out, "{key} is on no allow-list; remove it"),
            Problem::Value(constraint, breach, item) => {
                write!(out, "{key} has {}; use {}", Shown::quoted(item), self.expectation(constraint, *breach))
            }
            Problem::Immutable(edit) => write!(out, "{key} is immutable, and may not be {}; undo that", past(*edit)),
            Problem::Misplaced(entry) => {
                write!(out, "{key} is meant for {}, where {} reads it; remove it here", home(entry), entry.provider().title)
            }
            Problem::Invalid(entry) => {
                write!(out, "{key} is {value}, so {} would {}", entry.provider().title, entry.otherwise)?;
                entry.value.iter().try_for_each(|expected| write!(out, "; use {expected}"))
            }
            Problem::NotOwnersKey(provider) => match likely_key(&self.finding.key, self.providers) {
                Some(likely) => write_near_miss(out, &key, likely, self),
                None => write!(out, "{key} is not one that {} reads; correct or remove it", provider.title),
            },
            Problem::NearMiss(likely) => write_near_miss(out, &key, likely, self),
            Problem::AnnotationAsLabel(entry) => {
                write!(out, "{key} is read by {} only as an annotation; move it there", entry.provider().title)
            }
            Problem::Conflict(conflict) => write!(out, "{key}: {}", conflict.says),
            Problem::CreateOnly(entry, edit, effect) => write!(
                out,
                "{key} is {} on a live load balancer, so {} would {effect}; undo that, or recreate the Service",
                past(*edit),
                entry.provider().title
            ),
            Problem::Deprecated(successor) => write!(out, "{key} is deprecated; use {successor}"),
            Problem::Restore(Some(stored)) => write!(out, "{key} must keep its stored value {}", Shown::quoted(stored)),
            Problem::Restore(None) => write!(out, "{key} may not be added; remove it"),
            Problem::Follow(_) | Problem::Mark(_) => self.write_repair(out),
            Problem::StillStripped => write!(
                out,
                "{key} was stripped while this was not a LoadBalancer, which could now come up public; \
                 add it again, or remove the annotation {MARKER}"
            ),
            Problem::TooCostly => out.write_str(
                "this object is too costly to judge in time; it needs fewer or shorter annotations and labels, \
                 or the policy fewer patterns and regexes",
            ),
        }
    }

    fn write_remark(&self, out: &mut Formatter) -> fmt::Result {
        match self.remark {
            Remark::None => Ok(()),
            Remark::Old => out.write_str(" (only a warning: the stored object has this too)"),
            Remark::Private => out.write_str(" (not stripped: that could make the load balancer public)"),
            Remark::CleanupEdited => out.write_str(
                " (a load balancer may still run for this Service: leave all of its keys as stored, or remove them all)",
            ),
            Remark::Locked(Lock::Cleanup) => {
                out.write_str(" (the policy leaves it as stored while a load balancer may still run for this Service)")
            }
            Remark::Locked(Lock::Immutable(rule)) => {
                write!(out, " (the policy leaves it as stored: rule {} makes it immutable)", Shown::name(&rule.name))
            }
            Remark::Locked(Lock::CreateOnly(entry, effect)) => write!(
                out,
                " (the policy leaves it as stored, since {} would {effect}; recreate the Service to change it)",
                entry.provider().title
            ),
        }
    }

    fn expectation(&self, constraint: &Constraint, breach: Breach) -> impl Display {
        let expanded = |text: &Text| text.in_namespace(self.namespace).to_string();
        fmt::from_fn(move |out| match (breach, constraint.min, constraint.max) {
            (Breach::OneOf, ..) => write_choices(
                out,
                constraint.one_of.iter().flatten().map(|it| Shown::quoted(&expanded(it)).to_string()),
            ),
            (Breach::Regex, ..) => constraint
                .regex
                .iter()
                .try_for_each(|it| write!(out, "a value that matches {}", Shown::prose(&expanded(it)))),
            (Breach::Range, Some(min), Some(max)) => write!(out, "a number from {min} to {max}"),
            (Breach::Range, Some(min), None) => write!(out, "a number of at least {min}"),
            (Breach::Range, None, max) => write!(out, "a number of at most {}", max.unwrap_or_default()),
            (Breach::Within, ..) => {
                out.write_str("an address or range within ")?;
                write_choices(out, constraint.within.iter().flatten().map(|range| range.0.to_string()))
            }
        })
    }
}

fn write_near_miss(
    out: &mut Formatter,
    key: &dyn Display,
    likely: &service_annotations_catalog::Key,
    report: &Report,
) -> fmt::Result {
    let reader =
        likely.entries_of(report.providers).next().map_or("its controller", |entry| entry.provider().title);
    write!(out, "{key} is not one that {reader} reads; did you mean {}?", likely.name)
}

fn write_choices(out: &mut Formatter, choices: impl Iterator<Item = String>) -> fmt::Result {
    let mut choices = choices.take(MAX_CHOICES + 1).enumerate().peekable();
    while let Some((index, choice)) = choices.next() {
        let joint = match (index, choices.peek()) {
            (0, _) => "",
            (_, None) => " or ",
            (_, Some(_)) => ", ",
        };
        write!(out, "{joint}{}", if index < MAX_CHOICES { &choice } else { "another that the rule lists" })?;
    }
    Ok(())
}

fn home(entry: &Entry) -> impl Display {
    fmt::from_fn(|out| match entry.belongs.filter(|_| entry.roles.is_empty()) {
        Some(place) => out.write_str(place),
        None => write_choices(out, entry.roles.iter().map(|role| role.name().to_owned()))
            .and_then(|()| out.write_str(" Services")),
    })
}

fn past(edit: Edit) -> &'static str {
    match edit {
        Edit::Add => "added",
        Edit::Change => "changed",
        Edit::Remove => "removed",
    }
}

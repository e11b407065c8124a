//! The parts of a message, and their order: the object and what is wrong with it, what to do, any caution, and
//! last the rule or check that it comes from.

use std::fmt::{self, Display, Formatter};

use super::words::noun;
use super::{not_repaired, problems, repairs};
use crate::escape::Escaped;
use crate::finding::{Origin, Resolution};
use crate::verdict::{Location, Report};

/// No part has a capital or a full stop of its own.
#[derive(Default)]
pub struct Message {
    pub problem: String,
    /// The problem is a predicate, such as "must be private", whose subject is the object.
    pub is_predicate: bool,
    pub fix: Option<String>,
    pub caution: Option<String>,
    /// Why it is no denial, as a sentence.
    pub leniency: Option<&'static str>,
}

impl Message {
    pub fn new(problem: impl Into<String>) -> Self {
        Self { problem: problem.into(), ..Self::default() }
    }

    pub fn of_object(predicate: impl Into<String>) -> Self {
        Self { is_predicate: true, ..Self::new(predicate) }
    }

    pub fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }

    /// The catalog writes "what is wrong; what to do".
    pub fn from_catalog(text: &str) -> Self {
        text.rsplit_once("; ").map_or_else(|| Self::new(text), |(problem, fix)| Self::new(problem).fix(fix))
    }

    pub fn with_problem(self, reword: impl FnOnce(&str) -> String) -> Self {
        Self { problem: reword(&self.problem), ..self }
    }

    /// `sort` is such as "NodePort Service". Without a name, the reader has been told which object it is.
    pub fn text(&self, sort: &str, name: Option<&str>) -> String {
        let Self { problem, is_predicate, fix, caution, leniency } = self;
        let opening = match (name, is_predicate) {
            (Some(name), true) => format!("{sort} {name} {problem}"),
            (Some(name), false) => format!("{sort} {name}: {problem}"),
            (None, true) => format!("this {sort} {problem}"),
            (None, false) => problem.clone(),
        };
        let sentences = [
            Some(opening),
            fix.as_ref().map(|fix| format!("To fix: {fix}")),
            caution.as_ref().map(|caution| format!("Caution: {caution}")),
            leniency.map(str::to_owned),
        ];
        let ended = |sentence: String| if sentence.ends_with('?') { sentence } else { sentence + "." };
        sentences.into_iter().flatten().map(ended).collect::<Vec<_>>().join(" ")
    }
}

/// It does not name the object.
impl Display for Report<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}{}", self.message().text(&self.sort(), None), self.signature(true))
    }
}

impl Report<'_> {
    pub(super) fn message(&self) -> Message {
        if self.is_repair() && self.location() != Location::Object {
            return repairs::message(self);
        }
        let message = not_repaired::qualify(self, problems::message(self));
        let leniency = match self.resolved.resolution {
            Resolution::WouldDeny => Some("The policy would deny this, but only warns for now"),
            Resolution::WouldRepair => Some("The policy would repair this, but only warns for now"),
            _ => message.leniency,
        };
        Message { leniency, ..message }
    }

    /// The kind, and a Service's type before it.
    pub(super) fn sort(&self) -> String {
        match self.role {
            Some(role) => format!("{} {}", role.name(), self.kind()),
            None => self.kind().to_string(),
        }
    }

    /// Without its API group.
    pub(super) fn kind(&self) -> Escaped<'_> {
        Escaped::bare(self.kind.rsplit('/').next().unwrap_or_default())
    }

    /// The rule or check, perhaps with the rule's own `message`.
    pub(super) fn signature(&self, with_rules_message: bool) -> String {
        let origin = self.resolved.finding.origin;
        match origin.rule().and_then(|rule| rule.message.as_deref()).filter(|_| with_rules_message) {
            Some(text) => format!(" [{}: {}]", self.source(), Escaped::prose(text)),
            None if matches!(origin, Origin::Policy) => String::new(),
            None => format!(" [{}]", self.source()),
        }
    }

    /// Such as "annotation example.com/a" or "spec.type".
    pub(super) fn named_key(&self) -> String {
        match self.location() {
            Location::Spec(field) => format!("spec.{field}"),
            _ => self.named(self.key()),
        }
    }

    /// Another key of the same map.
    pub(super) fn named(&self, key: &str) -> String {
        format!("{} {}", noun(self.field()), Escaped::bare(key))
    }

    /// The value that the fix gives the key.
    pub(super) fn fixed_value(&self) -> Option<Escaped<'_>> {
        self.resolved.finding.edits().first()?.value.as_deref().map(Escaped::quoted)
    }
}

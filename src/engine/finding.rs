//! What can be wrong with a key. These are data; `message` words them.

use service_annotations_catalog::{Conflict, Effect, Entry, Key, Provider};

use super::plan::Applied;
use crate::entries::{Field, Metadata};
use crate::meter::Meter;
use crate::settings::{Action, Breach, Check, Constraint, Unlisted};
use crate::sort::sort;
use crate::text::Text;

/// More than any object that Kubernetes would store could have keys. It bounds memory.
const MAX_FINDINGS: usize = 65_536;

#[derive(Clone, Debug)]
pub struct Finding<'a> {
    pub source: Source<'a>,
    pub field: Field,
    pub key: Text<'a>,
    pub value: Option<Text<'a>>,
    pub problem: Problem<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    Rule(Applied<'a>),
    Check(Check, Action),
    /// The `trackAs` record.
    Record,
    Policy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Add,
    Change,
    Remove,
}

#[derive(Clone, Debug)]
pub enum Problem<'a> {
    Set(Text<'a>),
    Default(Text<'a>),
    Strip,
    Unlisted(Unlisted),
    Denied,
    Missing,
    /// With the item that fails.
    Value(&'a Constraint<'a>, Breach, Text<'a>),
    Immutable(Edit),
    Misplaced(&'static Entry),
    Invalid(&'static Entry),
    NotOwnersKey(&'static Provider),
    NearMiss(&'static Key),
    AnnotationAsLabel(&'static Entry),
    Conflict(&'static Conflict),
    CreateOnly(&'static Entry, Edit, Effect),
    Deprecated(&'static str),
    /// A locked key gets this, its stored value, back.
    Restore(Option<Text<'a>>),
    /// A key that the policy added now gets this.
    Follow(Option<Text<'a>>),
    /// The marker gets this.
    Mark(Option<Text<'a>>),
    /// The marker names a key that is absent.
    StillStripped,
    TooCostly,
}

/// What must be equal for a finding to be one that the stored object already has.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity<'a> {
    source: usize,
    field: Field,
    key: Text<'a>,
    problem: (u8, &'static str),
    value: Option<Text<'a>>,
    /// The controller reads this value, rather than that of another spelling.
    pub is_read: bool,
}

impl<'a> Source<'a> {
    pub fn action(self) -> Action {
        match self {
            Self::Rule(applied) => applied.rule.action,
            Self::Check(_, action) => action,
            Self::Record | Self::Policy => Action::Deny,
        }
    }

    /// Rules in their order, and then checks.
    fn rank(self) -> usize {
        match self {
            Self::Rule(applied) => applied.index,
            Self::Check(check, _) => usize::MAX / 2 + check as usize,
            Self::Record | Self::Policy => usize::MAX,
        }
    }
}

impl<'a> Problem<'a> {
    /// The value that would mend it, where there is one; `Some(None)` removes the key.
    pub fn repair(&self) -> Option<Option<&Text<'a>>> {
        match self {
            Self::Set(value) | Self::Default(value) => Some(Some(value)),
            Self::Strip | Self::Unlisted(Unlisted::Strip) | Self::Misplaced(_) => Some(None),
            _ => None,
        }
    }

    /// Whether only the key's removal, by the policy or by its author, mends it.
    pub fn wants_removal(&self) -> bool {
        matches!(self, Self::Strip | Self::Unlisted(_) | Self::Denied | Self::Misplaced(_))
    }

    /// Tells apart the problems that one source can find with one key.
    fn tag(&self) -> (u8, &'static str) {
        match self {
            Self::Set(_) => (0, ""),
            Self::Default(_) => (1, ""),
            Self::Strip => (2, ""),
            Self::Unlisted(_) => (3, ""),
            Self::Denied => (4, ""),
            Self::Missing => (5, ""),
            Self::Value(..) => (6, ""),
            Self::Conflict(conflict) => (7, conflict.says),
            _ => (8, ""),
        }
    }
}

impl<'a> Finding<'a> {
    pub fn new(
        source: Source<'a>,
        field: Field,
        key: Text<'a>,
        value: Option<&Text<'a>>,
        problem: Problem<'a>,
    ) -> Self {
        Self { source, field, key, value: value.cloned(), problem }
    }

    /// A rename with the same value leaves a finding the same, unless it is about the spelling itself.
    pub fn identity(&self, metadata: &Metadata<'a>) -> Identity<'a> {
        let is_about_spelling = matches!(
            self.problem,
            Problem::Strip | Problem::Unlisted(_) | Problem::Denied | Problem::Deprecated(_)
        );
        let (key, value, is_read) = match self.field.spellings(&self.key).filter(|_| !is_about_spelling) {
            None => (self.key.clone(), self.value.as_ref(), true),
            Some(spellings) => {
                let read = metadata[self.field].effective(self.field, &self.key);
                let value = self.value.as_ref().or(read);
                (spellings.current.into(), value, value == read)
            }
        };
        Identity {
            source: self.source.rank(),
            field: self.field,
            key,
            problem: self.problem.tag(),
            value: value.cloned(),
            is_read,
        }
    }
}

/// Collects findings, within the bounds on work and memory.
pub struct Findings<'m, 'a> {
    found: Vec<Finding<'a>>,
    meter: &'m Meter,
}

impl<'m, 'a> Findings<'m, 'a> {
    pub fn new(meter: &'m Meter) -> Self {
        Self { found: Vec::new(), meter }
    }

    pub fn add(
        &mut self,
        source: Source<'a>,
        field: Field,
        key: &Text<'a>,
        value: Option<&Text<'a>>,
        problem: Problem<'a>,
    ) {
        if self.found.len() == MAX_FINDINGS {
            self.meter.run_out();
        } else if self.meter.pay(1, 12_000 + key.len() * 40) {
            self.found.push(Finding::new(source, field, key.clone(), value, problem));
        }
    }

    /// In stable order, and once each however many patterns reached the key.
    pub fn finish(mut self) -> Vec<Finding<'a>> {
        fn place<'f>(it: &'f Finding) -> (usize, Field, &'f Text<'f>, (u8, &'static str)) {
            (it.source.rank(), it.field, &it.key, it.problem.tag())
        }
        if self.meter.ran_out() {
            return Vec::new();
        }
        sort(&mut self.found, |a, b| place(a).cmp(&place(b)));
        self.found.dedup_by(|a, b| place(a) == place(b) && !matches!(a.problem, Problem::Value(..)));
        self.found
    }
}

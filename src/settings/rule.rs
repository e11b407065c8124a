//! Rules and their verbs.

use service_annotations_catalog::Key;

use super::declare::{choice, record};
use super::plain::Map;
use super::{Action, Check, Constraint, Existing};
use crate::entries::Field;
use crate::meter::Meter;
use crate::pattern::{Pattern, Wildcards, any_matches};
use crate::text::Text;

record! {
    pub struct Rule<'a> {
        /// A unique name, which messages quote.
        "name" => name: Text<'a>,
        /// It applies to objects that hold one of these roles. Default: any core Service.
        "roles" => roles: Option<Vec<Text<'a>>>,
        /// It does not apply to objects that hold one of these roles.
        "exceptRoles" => except_roles: Vec<Text<'a>>,
        /// Repair what can be repaired and deny the rest, deny instead of repairing, or only warn. Default: mutate.
        "action" => action: Action,
        /// Overrides the top-level setting for this rule.
        "existing" => existing: Option<Existing>,
        /// Text to add to its findings.
        "message" => message: Option<Text<'a>>,
        /// Built-in checks to skip for these objects.
        "skipChecks" => skip_checks: Vec<Check>,
        /// What it does with annotations.
        "annotations" => annotations: Option<Box<Verbs<'a>>>,
        /// What it does with labels.
        "labels" => labels: Option<Box<Verbs<'a>>>,
    }
}

record! {
    pub struct Verbs<'a> {
        /// Keys that have these values.
        "set" => set: Map<Text<'a>, Text<'a>>,
        /// Keys that are added when absent.
        "default" => default: Map<Text<'a>, Text<'a>>,
        /// Patterns of keys that are removed.
        "strip" => strip: Vec<Pattern<'a>>,
        /// Patterns of keys that may appear. Others are unlisted.
        "allow" => allow: Option<Vec<Pattern<'a>>>,
        /// What happens to unlisted keys. Default: deny.
        "unlisted" => unlisted: Option<Unlisted>,
        /// Patterns of keys that are refused.
        "deny" => deny: Vec<Pattern<'a>>,
        /// Keys that must be present.
        "require" => require: Vec<Text<'a>>,
        /// Constraints on values, by pattern of key.
        "values" => values: Map<Pattern<'a>, Box<Constraint<'a>>>,
        /// Patterns of keys that an update may not add, change or remove.
        "immutable" => immutable: Vec<Pattern<'a>>,
    }
}

choice! {
    pub enum Unlisted { #[default] "deny" => Deny, "strip" => Strip, }
}

impl<'a> Rule<'a> {
    pub fn verbs(&self, field: Field) -> Option<&Verbs<'a>> {
        match field {
            Field::Annotations => self.annotations.as_deref(),
            Field::Labels => self.labels.as_deref(),
        }
    }

    /// A `warn` rule has no effect on other rules or on checks.
    pub fn is_enforced(&self) -> bool {
        self.action != Action::Warn
    }
}

impl<'a> Verbs<'a> {
    pub fn is_empty(&self) -> bool {
        self.allow.is_none()
            && self.wanted().next().is_none()
            && self.values.is_empty()
            && [&self.strip, &self.deny, &self.immutable].iter().all(|patterns| patterns.is_empty())
    }

    /// The keys that it sets or defaults.
    pub fn written(&self) -> impl Iterator<Item = &(Text<'a>, Text<'a>)> {
        self.set.iter().chain(self.default.iter())
    }

    /// The keys that it sets, defaults or requires.
    pub fn wanted(&self) -> impl Iterator<Item = &Text<'a>> {
        self.written().map(|(key, _)| key).chain(&self.require)
    }

    pub fn writes(&self, key: &str) -> bool {
        self.set.get(key).or_else(|| self.default.get(key)).is_some()
    }

    pub fn wants(&self, key: &str, meter: &Meter) -> bool {
        meter.pay(self.require.len() + 10, 40)
            && (self.writes(key) || self.require.iter().any(|it| **it == *key))
    }

    pub fn lists(&self, key: &str, meter: &Meter) -> bool {
        self.wants(key, meter) || any_matches(self.allow.as_deref().unwrap_or_default(), key, meter)
    }

    /// Within one rule, `set` and `default` beat `strip`.
    pub fn strips(&self, key: &str, known: Option<&Key>, meter: &Meter) -> bool {
        self.strip.iter().any(|it| it.reaches(key, known, Wildcards::SpareControllers, meter))
            && !self.writes(key)
    }

    pub fn denies(&self, key: &str, known: Option<&Key>, meter: &Meter) -> bool {
        self.deny.iter().any(|it| it.reaches(key, known, Wildcards::ReachControllers, meter))
    }

    /// Whether `immutable` reaches the key under either spelling.
    pub fn pins(&self, field: Field, key: &str, known: Option<&Key>, meter: &Meter) -> bool {
        self.immutable
            .iter()
            .any(|it| reaches_either(it, field, key, known, Wildcards::SpareControllers, meter))
    }

    /// The constraints on the key under either spelling.
    pub fn constraints(
        &self,
        field: Field,
        key: &str,
        known: Option<&Key>,
        meter: &Meter,
    ) -> impl Iterator<Item = &Constraint<'a>> {
        let reaches =
            move |it: &Pattern| reaches_either(it, field, key, known, Wildcards::ReachControllers, meter);
        self.values.iter().filter(move |(pattern, _)| reaches(pattern)).map(|(_, constraint)| &**constraint)
    }
}

fn reaches_either(
    it: &Pattern,
    field: Field,
    key: &str,
    known: Option<&Key>,
    reach: Wildcards,
    meter: &Meter,
) -> bool {
    let spellings = known.and_then(|known| known.spellings).filter(|_| field == Field::Annotations);
    it.reaches(key, known, reach, meter)
        || spellings.is_some_and(|spellings| it.reaches(spellings.other(key), known, reach, meter))
}

//! The settings: their types, how they are read, and what makes them invalid.

mod constraint;
mod declare;
mod error;
mod hint;
mod plain;
mod read;
mod role;
mod rule;
#[cfg(test)]
mod schema;
mod stable_roles;
mod syntax;
mod validate;

use std::cell::RefCell;

use serde::de::{Deserialize, DeserializeSeed, Deserializer};
use service_annotations_catalog::{self as catalog, Providers};

pub use constraint::{Breach, Constraint, Regexes};
use declare::{choice, record};
pub use error::{SettingsError, SettingsErrors, Step};
use plain::Map;
use read::{At, Reader, Setting};
pub use role::{Role, Selector};
pub use rule::{Rule, Unlisted, Verbs};

use crate::entries::Field;
use crate::meter::Meter;
use crate::pattern::Pattern;
use crate::text::Text;

pub const MAX_SETTINGS_BYTES: usize = 512 << 10;
const MAX_RULES: usize = 1000;
const MAX_ROLES: usize = 1000;

record! {
    /// The policy's settings, borrowed from their JSON. The default has no rules, and only warns.
    pub struct Settings<'a> {
        /// Named roles, beside LoadBalancer, NodePort, ClusterIP, Headless and ExternalName.
        "roles" => roles: Map<Text<'a>, Box<Role<'a>>>,
        /// The rules, in order. For each key, the last one that sets, defaults or strips it decides.
        "rules" => rules: Vec<Rule<'a>>,
        /// The controllers whose annotations the checks know. Default: all.
        "providers" => listed: Option<Vec<Listed>>,
        /// What each built-in check does. Default: warn.
        "checks" => checks: Checks,
        /// A ceiling on every action. Default: mutate.
        "maxAction" => max_action: Action,
        /// What to do about findings that the stored object already has. Default: tolerate.
        "existing" => existing: Existing,
        /// Requests that pass untouched.
        "exempt" => exempt: Exempt<'a>,
        /// The name under which this deployment records what it added. Default: no record.
        "trackAs" => track_as: Option<Text<'a>>,
    }
}

record! {
    pub struct Exempt<'a> {
        /// Patterns of user names.
        "users" => users: Vec<Pattern<'a>>,
        /// Patterns of group names.
        "groups" => groups: Vec<Pattern<'a>>,
        /// Patterns of namespaces.
        "namespaces" => namespaces: Vec<Pattern<'a>>,
    }
}

record! {
    pub struct Checks {
        /// A key on a role or kind that it is not meant for.
        "misplaced" => misplaced: Repairing,
        /// A value that the controller would refuse or misread.
        "invalid" => invalid: Judging,
        /// A misspelt key, or an annotation written as a label.
        "unknown" => unknown: Judging,
        /// Keys or fields that exclude or need each other.
        "conflict" => conflict: Judging,
        /// An edit that a live load balancer cannot take in place.
        "createOnly" => create_only: Judging,
        /// A key with a successor.
        "deprecated" => deprecated: Judging,
    }
}

choice! {
    pub enum Action { "warn" => Warn, "deny" => Deny, #[default] "mutate" => Mutate, }
}

choice! {
    pub enum Existing { #[default] "tolerate" => Tolerate, "enforce" => Enforce, }
}

choice! {
    pub enum Repairing { "ignore" => Ignore, #[default] "warn" => Warn, "deny" => Deny, "mutate" => Mutate, }
}

choice! {
    pub enum Judging { "ignore" => Ignore, #[default] "warn" => Warn, "deny" => Deny, }
}

choice! {
    pub enum Check {
        #[default] "misplaced" => Misplaced,
        "invalid" => Invalid,
        "unknown" => Unknown,
        "conflict" => Conflict,
        "createOnly" => CreateOnly,
        "deprecated" => Deprecated,
    }
}

impl Check {
    pub fn name(self) -> &'static str {
        Self::WORDS.get(self as usize).copied().unwrap_or_default()
    }
}

impl Checks {
    /// None if the check is ignored.
    pub fn action(&self, check: Check) -> Option<Action> {
        let judging = match check {
            Check::Misplaced => match self.misplaced {
                Repairing::Mutate => return Some(Action::Mutate),
                Repairing::Deny => Judging::Deny,
                Repairing::Warn => Judging::Warn,
                Repairing::Ignore => Judging::Ignore,
            },
            Check::Invalid => self.invalid,
            Check::Unknown => self.unknown,
            Check::Conflict => self.conflict,
            Check::CreateOnly => self.create_only,
            Check::Deprecated => self.deprecated,
        };
        match judging {
            Judging::Deny => Some(Action::Deny),
            Judging::Warn => Some(Action::Warn),
            Judging::Ignore => None,
        }
    }
}

/// An item of `providers`, as a set of one.
#[derive(Debug, Default)]
pub struct Listed(Providers);

impl Listed {
    fn names() -> Vec<&'static str> {
        catalog::providers().iter().map(|provider| provider.name).collect()
    }
}

impl<'a> Setting<'a> for Listed {
    fn expected(&self) -> &'static str {
        "a provider's name"
    }

    fn take_text(&mut self, name: Text<'a>, at: &At) -> bool {
        match Providers::named(&name) {
            Some(provider) => self.0 = provider,
            None => hint::unknown("provider", &name, &Self::names, at),
        }
        true
    }
}

impl<'a> Settings<'a> {
    /// Reads settings and checks them in full.
    pub fn from_json(json: &'a str) -> Result<Self, SettingsErrors> {
        if json.len() > MAX_SETTINGS_BYTES {
            return Err(SettingsErrors::of_the_whole(format_args!("are larger than 512 KiB")));
        }
        let Unchecked { settings, mut errors } = serde_json::from_str(json)
            .map_err(|error| SettingsErrors::of_the_whole(format_args!("are not valid JSON: {error}")))?;
        for check in [validate::usable, validate::sensible] {
            let found = RefCell::default();
            check(&settings, &At::root(&found));
            errors.add_unrelated(found.into_inner());
        }
        if errors.as_slice().is_empty() { Ok(settings) } else { Err(errors) }
    }

    /// Whether these settings could change any object.
    pub fn can_repair(&self) -> bool {
        let repairs = |verbs: &Verbs| {
            verbs.written().next().is_some()
                || !verbs.strip.is_empty()
                || verbs.unlisted == Some(Unlisted::Strip)
        };
        let mut mutating = self.rules.iter().filter(|rule| rule.action == Action::Mutate);
        self.max_action == Action::Mutate
            && (self.track_as.is_some()
                || self.checks.misplaced == Repairing::Mutate
                || mutating
                    .any(|rule| Field::ALL.into_iter().filter_map(|field| rule.verbs(field)).any(repairs)))
    }

    pub(crate) fn providers(&self) -> Providers {
        self.listed
            .as_ref()
            .map_or(Providers::ALL, |listed| listed.iter().fold(Providers::default(), |all, it| all | it.0))
    }

    /// Whether some role's selector looks at this key.
    pub(crate) fn selects_on(&self, field: Field, key: &str, meter: &Meter) -> bool {
        let mut selected = self.roles.iter().flat_map(|(_, role)| role.selected_keys(field));
        selected.any(|selected| !meter.pay(1, 100) || selected == key) || !meter.pay(self.roles.len(), 50)
    }
}

/// Settings as read, with the mistakes of form that reading found.
#[derive(Default)]
pub struct Unchecked<'a> {
    settings: Settings<'a>,
    errors: SettingsErrors,
}

impl<'a> Unchecked<'a> {
    /// The settings, if they can be applied. This is far cheaper than [`Settings::from_json`].
    pub fn usable(self) -> Result<Settings<'a>, SettingsErrors> {
        let errors = RefCell::new(self.errors);
        validate::usable(&self.settings, &At::root(&errors));
        let errors = errors.into_inner();
        if errors.as_slice().is_empty() { Ok(self.settings) } else { Err(errors) }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Unchecked<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let errors = RefCell::default();
        let mut settings = Settings::default();
        Reader { slot: &mut settings, at: At::root(&errors), null_is_absent: true }
            .deserialize(deserializer)?;
        Ok(Self { settings, errors: errors.into_inner() })
    }
}

//! What stops a provider's reconcile, so that it applies an update in part or not at all.

use crate::{Conflict, Entry, ExposureTable, Frontend, ServicePorts, find};

/// Why a provider cannot reconcile an object.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// It cannot use the value of this annotation, or the port that it names.
    BadValue {
        /// The annotation.
        key: String,
    },
    /// Keys or fields exclude or need each other.
    Conflict {
        /// The annotation that has the conflict, unless it is among fields.
        key: Option<String>,
        /// What the provider would do, and the fix.
        says: &'static str,
    },
}

impl Entry {
    /// Whether the provider reads the value, and does not read it as its author meant it.
    pub fn rejects(&self, value: &str, frontend: &Frontend) -> bool {
        let is_bad = self.value.is_some_and(|form| !form.accepts(value))
            || self.shape.is_some_and(|shape| shape.flaw(value).is_some());
        is_bad && self.value_is_read.holds(frontend)
    }
}

impl ExposureTable {
    /// The first thing that stops its provider's reconcile.
    pub fn failure(&self, frontend: &Frontend) -> Option<Failure> {
        let failing = |conflicts: &'static [Conflict]| {
            conflicts.iter().find(|it| it.fails && it.condition.holds(frontend)).map(|it| it.says)
        };
        let ports = ServicePorts::of(frontend);
        let of_annotation = frontend.annotations.iter().find_map(|(key, value)| {
            let entry = self.entry(find(key)?)?;
            let names_missing_port = entry.ports.iter().any(|it| {
                it.fails && it.condition.holds(frontend) && it.missing(key, value, &ports).is_some()
            });
            if names_missing_port || (entry.bad_value_fails && entry.rejects(value, frontend)) {
                return Some(Failure::BadValue { key: key.to_string() });
            }
            failing(entry.conflicts).map(|says| Failure::Conflict { key: Some(key.to_string()), says })
        });
        of_annotation.or_else(|| {
            let says = failing(self.provider().conflicts).or_else(|| failing(self.failures))?;
            Some(Failure::Conflict { key: None, says })
        })
    }
}

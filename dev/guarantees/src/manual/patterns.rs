//! Patterns, the keys that they spare, and spellings.

use std::collections::BTreeSet;

use serde_json::Value;
use service_annotations_catalog as catalog;

use crate::keys::{IDS, MARKER, OWN_PREFIX};

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    /// `strip`, `rename` and `immutable`.
    Editing,
    /// `deny` and `values`.
    Judging,
}

pub fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == text,
        Some((head, tail)) => text.strip_prefix(head).is_some_and(|rest| {
            (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|rest| matches(tail, rest))
        }),
    }
}

fn known(field: &str, key: &str) -> Option<&'static catalog::Key> {
    catalog::find(key).filter(|_| field == "annotations")
}

pub fn is_a_controllers(field: &str, key: &str) -> bool {
    known(field, key).is_some_and(|it| it.of_controller || IDS.contains(&key))
}

/// Whether allow-lists, and a bare `*`, spare the key.
pub fn is_spared(field: &str, key: &str) -> bool {
    key.starts_with(OWN_PREFIX)
        || is_a_controllers(field, key)
        || catalog::find(key).is_some_and(|it| it.of_tool)
}

pub fn reaches(pattern: &str, verb: Verb, field: &str, key: &str) -> bool {
    let spares = (pattern == "*" && is_spared(field, key))
        || (verb == Verb::Editing && is_a_controllers(field, key))
        || (key.starts_with(OWN_PREFIX) && (key == MARKER || !pattern.starts_with(OWN_PREFIX)));
    pattern == key || (matches(pattern, key) && !spares)
}

pub fn other_spelling(field: &str, key: &str) -> Option<&'static str> {
    known(field, key)?.spellings.map(|both| both.other(key))
}

/// The key's values under either spelling. A rename with the same value leaves them as they were.
pub fn values<'o>(object: &'o Value, field: &str, key: &str) -> BTreeSet<&'o str> {
    let spellings = [key].into_iter().chain(other_spelling(field, key));
    spellings.filter_map(|key| object["metadata"][field][key].as_str()).collect()
}

/// The value under the spelling that the controller reads first.
pub fn effective<'o>(object: &'o Value, field: &str, key: &str) -> Option<&'o str> {
    let order = known(field, key).and_then(|it| it.spellings).map_or([key; 2], |it| it.in_reading_order());
    order.into_iter().find_map(|key| object["metadata"][field][key].as_str())
}

pub fn is_load_balancer_key(field: &str, key: &str) -> bool {
    field == "annotations" && catalog::is_load_balancer_key(key, catalog::find(key))
}

//! What the API server refuses once admission is over.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::keys::RANGES;
use crate::object::{annotation, entries, is_load_balancer, role};

/// The most that an object's annotations may hold, keys and values together.
pub const ANNOTATION_BYTES: usize = 256 << 10;

pub fn annotation_bytes(object: &Value) -> usize {
    entries(object, "annotations").iter().map(|(key, value)| key.len() + value.len()).sum()
}

/// Each reason for which the object would not be stored.
pub fn refusals(object: &Value) -> BTreeSet<String> {
    let (annotations, labels) = (entries(object, "annotations"), entries(object, "labels"));
    let bad_keys = annotations.keys().chain(labels.keys()).filter(|key| !is_key(key));
    let bad_values = labels.values().filter(|value| !value.is_empty() && !is_name(value));
    let mut refusals: BTreeSet<_> =
        bad_keys.chain(bad_values).map(|it| format!("the syntax of {it}")).collect();
    if annotation_bytes(object) > ANNOTATION_BYTES {
        refusals.insert("the size of the annotations".into());
    }
    if role(object).is_some() && !is_load_balancer(object) && annotation(object, RANGES).is_some() {
        refusals.insert("source ranges on another type".into());
    }
    refusals
}

fn is_key(key: &str) -> bool {
    key.split_once('/').map_or(is_name(key), |(prefix, name)| !prefix.is_empty() && is_name(name))
}

fn is_name(text: &str) -> bool {
    let is_alphanumeric = |c: char| c.is_ascii_alphanumeric();
    text.len() <= 63
        && text.starts_with(is_alphanumeric)
        && text.ends_with(is_alphanumeric)
        && text.chars().all(|c| is_alphanumeric(c) || "-_.".contains(c))
}

//! The annotations in which the policy keeps its own notes.

const PREFIX: &str = "service-annotations-policy/";
const RECORD_PREFIX: &str = "service-annotations-policy/added.";

/// A pattern of them all.
pub const ALL_OWN: &str = "service-annotations-policy/*";
pub const MARKER: &str = "service-annotations-policy/stripped";

pub fn is_own(key: &str) -> bool {
    key.starts_with(PREFIX)
}

pub fn is_record(key: &str) -> bool {
    key.starts_with(RECORD_PREFIX)
}

/// The key of the record that a deployment keeps under its `trackAs` name.
pub fn record_key(name: &str) -> String {
    [RECORD_PREFIX, name].concat()
}

//! Lines of commented YAML.

use serde_json::Value as Json;

use crate::error::escape_for_terminal;
use crate::yaml::emit;

pub fn commented(setting: &str, comment: &str) -> String {
    format!("{setting}  # {}\n", escape_for_terminal(comment))
}

pub fn comment(indent: &str, comment: &str) -> String {
    format!("{indent}# {}\n", escape_for_terminal(comment))
}

/// A value on one line.
pub fn flow(value: &Json) -> String {
    match value {
        Json::String(text) => emit::text(text),
        Json::Array(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Json::Object(members) => {
            let members = members.iter().map(|(key, value)| format!("{}: {}", emit::text(key), flow(value)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// Such as `, and 2 more` for three.
pub fn more(count: usize) -> String {
    if count > 1 { format!(", and {} more", count - 1) } else { String::new() }
}

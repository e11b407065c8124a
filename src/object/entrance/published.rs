//! The hosts, paths, listeners and backends of an entrance, from where the catalog says that its kind lists them.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use service_annotations_catalog::{EntranceKind, Published, Publishes, glob, list_items};

use crate::object::MetadataMap;

/// JSON needs far more memory as a tree than as text. A longer annotation counts as one item.
const MAX_ANNOTATION_BYTES: usize = 16 << 10;

pub fn all(kind: &EntranceKind, json: &Map<String, Value>, annotations: &MetadataMap) -> BTreeSet<Published> {
    let mut all = BTreeSet::new();
    for list in kind.publishes {
        let texts = match list.annotation {
            Some(pattern) => in_annotations(list, pattern, annotations),
            None => in_members(list, list.each, json),
        };
        all.extend(texts.into_iter().map(|text| Published { what: list.what, text }));
    }
    all
}

fn in_annotations(list: &Publishes, pattern: &str, annotations: &MetadataMap) -> Vec<String> {
    let read = |value: &str| {
        // Go reads the names of members in any case.
        let json =
            (value.len() <= MAX_ANNOTATION_BYTES).then(|| serde_json::from_str(&value.to_lowercase()).ok());
        json.flatten().map_or_else(|| vec![value.to_owned()], |json| in_value(list, list.each, &json))
    };
    let mut values = annotations.iter().filter(|it| glob::matches(pattern, it.key)).peekable();
    if values.peek().is_none() {
        let is_filled =
            |key: &str| annotations.iter().any(|it| it.key == key && list_items(it.value).next().is_some());
        let default = list.by_default.iter().find(|(with, _)| with.is_none_or(is_filled));
        return default.map(|(_, text)| (*text).to_owned()).into_iter().collect();
    }
    values.flat_map(|it| read(it.value)).filter(|text| !text.is_empty()).collect()
}

fn in_members(list: &Publishes, path: &str, members: &Map<String, Value>) -> Vec<String> {
    let (name, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
    in_value(list, rest, members.get(name).unwrap_or(&Value::Null))
}

/// The text of each item at the rest of the path.
fn in_value(list: &Publishes, path: &str, value: &Value) -> Vec<String> {
    let path = path.trim_start_matches('.');
    match (path.strip_prefix("[]"), value) {
        (Some(rest), Value::Array(items)) if !items.is_empty() => {
            items.iter().flat_map(|item| in_value(list, rest, item)).collect()
        }
        (Some(""), _) if list.empty_is_any => vec![String::new()],
        (Some(_), _) | (None, Value::Null) => Vec::new(),
        (None, _) if path.is_empty() => vec![text(value, list.by)],
        (None, Value::Object(members)) => in_members(list, path, members),
        (None, _) => Vec::new(),
    }
}

/// The members that tell the item from others, less those that have their default.
fn text(item: &Value, by: &[&str]) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let member = |path: &&str| {
        let (path, default) = path.split_once('=').unwrap_or((path, ""));
        let value = path.split('.').try_fold(item, |value, name| value.get(name)).filter(|it| !it.is_null());
        value.map(plain).filter(|text| text != default)
    };
    if by.is_empty() { plain(item) } else { by.iter().filter_map(member).collect::<Vec<_>>().join(" ") }
}

//! Picks values out of an object of any kind. What is absent, or of another type, gives nothing.

use std::collections::BTreeMap;

use serde_json::Value as Json;

/// Each value at a dotted path, in which `[]` goes through a list.
pub fn values_at<'j>(json: &'j Json, path: &str) -> Vec<&'j Json> {
    let mut values = vec![json];
    for step in path.split('.').filter(|step| !step.is_empty()) {
        let name = step.trim_end_matches("[]");
        values = values
            .into_iter()
            .filter_map(|it| if name.is_empty() { Some(it) } else { it.get(name) })
            .collect();
        if step.ends_with("[]") {
            values = values.into_iter().filter_map(Json::as_array).flatten().collect();
        }
    }
    values.retain(|value| !value.is_null());
    values
}

/// Of those, the texts that are not empty.
pub fn texts_at<'j>(json: &'j Json, path: &str) -> Vec<&'j str> {
    values_at(json, path).into_iter().filter_map(Json::as_str).filter(|text| !text.is_empty()).collect()
}

pub fn text_at<'j>(json: &'j Json, path: &str) -> Option<&'j str> {
    texts_at(json, path).first().copied()
}

/// The members of a map of texts, such as `metadata.labels`.
pub fn map_at<'j>(json: &'j Json, path: &str) -> BTreeMap<&'j str, &'j str> {
    let members = values_at(json, path).into_iter().filter_map(Json::as_object).flatten();
    members.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?))).collect()
}

/// The API group and the kind.
pub fn group_and_kind(object: &Json) -> (&str, &str) {
    let group =
        text_at(object, "apiVersion").and_then(|it| it.split_once('/')).map_or("", |(group, _)| group);
    (group, text_at(object, "kind").unwrap_or_default())
}

pub fn name_of(object: &Json) -> &str {
    text_at(object, "metadata.name").unwrap_or_default()
}

pub fn namespace_of(object: &Json) -> &str {
    text_at(object, "metadata.namespace").unwrap_or_default()
}

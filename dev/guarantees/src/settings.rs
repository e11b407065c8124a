//! Reading and editing settings as a JSON tree.

use serde_json::Value;

use crate::object::{items, members, texts, with};

pub fn rules(settings: &Value) -> impl Iterator<Item = &Value> {
    items(&settings["rules"]).iter()
}

/// With the default `existing` everywhere.
pub fn tolerant(settings: &Value) -> Value {
    let rules: Value = rules(settings).map(|rule| with(rule, "existing", Value::Null)).collect();
    with(&with(settings, "existing", Value::Null), "rules", rules)
}

pub fn has_a_ceiling(settings: &Value) -> bool {
    rules(settings).any(|rule| rule["maxExposure"].is_string())
}

/// Whether some role looks at this annotation.
pub fn selects_on(settings: &Value, key: &str) -> bool {
    members(&settings["roles"]).map(|(_, role)| &role["annotationSelector"]).any(|selector| {
        selector["matchLabels"][key].is_string()
            || items(&selector["matchExpressions"]).iter().any(|it| it["key"] == key)
    })
}

/// No list is all of them, and either newer AWS controller brings the legacy one.
pub fn lists_provider(settings: &Value, provider: &str) -> bool {
    let brings = |listed| provider == "aws-legacy" && ["aws-lbc", "eks-auto"].contains(&listed);
    settings["providers"].is_null() || texts(&settings["providers"]).any(|it| it == provider || brings(it))
}

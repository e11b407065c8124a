//! The catalog, for completion and hover.

use serde_json::{Value, json};
use service_annotations::facts;
use service_annotations_catalog::{self as catalog, Entry, Key, Providers, Syntax, Writer};
use wasm_bindgen::prelude::wasm_bindgen;

/// The providers, and the keys that an author may write, as the JSON of `Catalog`.
#[wasm_bindgen]
pub fn catalog() -> String {
    let providers = catalog::providers()
        .iter()
        .map(|it| json!({"name": it.name, "title": it.title, "brings": ingress_controllers(it.name)}));
    let keys = catalog::keys().flat_map(|key| {
        let entries = key.entries.iter().filter(|entry| entry.writer != Writer::Controller);
        entries.map(|entry| suggestion(key, entry))
    });
    json!({"providers": Value::from_iter(providers), "keys": Value::from_iter(keys)}).to_string()
}

/// The providers whose keys count on an Ingress when this one is listed.
fn ingress_controllers(provider: &str) -> Vec<&'static str> {
    let all = Providers::named(provider).unwrap_or_default().with_ingress_controllers();
    let names = catalog::providers().iter().map(|it| it.name);
    names.filter(|name| Providers::named(name).is_some_and(|it| it.overlaps(all))).collect()
}

fn suggestion(key: &Key, entry: &Entry) -> Value {
    let values = entry.value.map_or(&[][..], |value| match value.syntax {
        Syntax::OneOf => value.values,
        Syntax::GoBool | Syntax::True | Syntax::UnlessFalse => &["true", "false"],
        _ => &[],
    });
    json!({
        "name": key.name,
        "provider": entry.provider().name,
        "field": if entry.label { "labels" } else { "annotations" },
        "deprecated": entry.successor.is_some(),
        "values": values,
        "anywhere": entry.anywhere,
        "onServices": !entry.roles.is_empty(),
        "onIngresses": entry.of_ingresses,
        "kinds": entry.kinds,
        "belongs": entry.belongs,
    })
}

/// What `explain` says of a key, as the JSON of one `Explanation` for each provider that reads it.
#[wasm_bindgen]
pub fn explain(name: &str) -> String {
    let explanations = catalog::find(name).into_iter().flat_map(|key| {
        key.entries
            .iter()
            .map(|entry| json!({"provider": entry.provider().title, "facts": facts(key, entry)}))
    });
    Value::from_iter(explanations).to_string()
}

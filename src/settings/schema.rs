//! The JSON Schema of the settings, for editors. `make generate` writes it.

use serde_json::{Map, Value, json};

use service_annotations_catalog::ServiceRole;

use super::constraint::Cidr;
use super::role::{Port, Type};
use super::{Listed, Settings, plain};
use crate::{pattern::Pattern, text::Text};

pub trait Schema {
    fn schema() -> Value;
}

macro_rules! schemas {
    ($($(<$($generic:ident $(: $bound:ident)?),+>)? for $type:ty => $schema:expr,)+) => {
        $(impl $(<$($generic $(: $bound)?),+>)? Schema for $type {
            fn schema() -> Value {
                $schema
            }
        })+
    };
}

schemas! {
    for Text<'_> => json!({"type": "string"}),
    for Pattern<'_> => Text::schema(),
    for Cidr => Text::schema(),
    for bool => json!({"type": "boolean"}),
    for f64 => json!({"type": "number"}),
    for Port<'_> => json!({"type": ["string", "integer"], "minimum": 1, "maximum": 65535}),
    for Type => json!({"type": "string", "enum": ServiceRole::ALL.map(ServiceRole::name)}),
    for Listed => json!({"type": "string", "enum": Listed::names()}),
    <T: Schema> for Option<T> => T::schema(),
    <T: Schema> for Box<T> => T::schema(),
    <T: Schema> for Vec<T> => json!({"type": "array", "items": T::schema()}),
    <K, T: Schema> for plain::Map<K, T> => json!({"type": "object", "additionalProperties": T::schema()}),
}

pub fn record(fields: Vec<(&str, &str, Value)>) -> Value {
    let mut properties = Map::new();
    for (name, description, mut schema) in fields {
        schema["description"] = description.trim().into();
        schema["type"] = json!([schema["type"], "null"]);
        if let Some(Value::Array(words)) = schema.get_mut("enum") {
            words.push(Value::Null);
        }
        properties.insert(name.to_owned(), schema);
    }
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

#[test]
fn the_schema_file_is_fresh() {
    let mut schema = Settings::schema();
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "Settings of service-annotations-policy".into();
    schema["properties"]["rules"]["items"]["required"] = json!(["name"]);
    let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    expect_test::expect_file!["../../settings.schema.json"].assert_eq(&text);
}

//! The JSON Schema of the settings, for editors. `make generate` writes it.

use serde_json::{Map, Value, json};

use super::{Settings, read::Setting};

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

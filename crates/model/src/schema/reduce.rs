//! Reduces a schema to the part that all providers accept.

use serde_json::{Map, Value, json};

/// The schema with every key required, no other key allowed, and no bounds or descriptions.
pub(super) fn for_providers(schema: &Value) -> Value {
    let mut reduced = Map::new();
    for (keyword, rule) in schema.as_object().into_iter().flatten() {
        match (keyword.as_str(), rule) {
            ("type" | "enum", _) => {
                reduced.insert(keyword.clone(), rule.clone());
            }
            ("const", _) => {
                reduced.insert("enum".into(), json!([rule]));
            }
            ("oneOf", Value::Array(variants)) => {
                reduced.insert("anyOf".into(), variants.iter().map(for_providers).collect());
            }
            ("items", _) => {
                reduced.insert("items".into(), for_providers(rule));
            }
            ("properties", Value::Object(properties)) => {
                insert_properties(&mut reduced, properties)
            }
            _ => {}
        }
    }
    Value::Object(reduced)
}

fn insert_properties(reduced: &mut Map<String, Value>, properties: &Map<String, Value>) {
    // Models write keys in the schema's order, and must choose a variant before its fields.
    let mut keys: Vec<String> = properties.keys().cloned().collect();
    keys.sort_by_key(|key| key != "kind");
    let reduced_properties = keys
        .iter()
        .map(|key| (key.clone(), for_providers(&properties[key])))
        .collect();
    reduced.insert("properties".into(), reduced_properties);
    reduced.insert("required".into(), keys.into());
    reduced.insert("additionalProperties".into(), false.into());
}

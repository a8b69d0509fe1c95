//! Reduces a schema to the part that all providers accept.

use serde_json::{Map, Value, json};

/// The schema with every key required, no other key allowed, and no bounds or descriptions.
pub(super) fn for_providers(schema: &Value) -> Value {
    let mut wire = Map::new();
    for (keyword, rule) in schema.as_object().into_iter().flatten() {
        match (keyword.as_str(), rule) {
            ("type" | "enum", _) => {
                wire.insert(keyword.clone(), rule.clone());
            }
            ("const", _) => {
                wire.insert("enum".into(), json!([rule]));
            }
            ("oneOf", Value::Array(variants)) => {
                wire.insert("anyOf".into(), variants.iter().map(for_providers).collect());
            }
            ("items", _) => {
                wire.insert("items".into(), for_providers(rule));
            }
            ("properties", Value::Object(properties)) => insert_properties(&mut wire, properties),
            _ => {}
        }
    }
    Value::Object(wire)
}

fn insert_properties(wire: &mut Map<String, Value>, properties: &Map<String, Value>) {
    // Models write keys in the schema's order, and must choose a variant before its fields.
    let mut keys: Vec<String> = properties.keys().cloned().collect();
    keys.sort_by_key(|key| key != "kind");
    let reduced = keys
        .iter()
        .map(|key| (key.clone(), for_providers(&properties[key])))
        .collect();
    wire.insert("properties".into(), reduced);
    wire.insert("required".into(), keys.into());
    wire.insert("additionalProperties".into(), false.into());
}

//! Checks an answer against the small part of JSON Schema that beleg's answer types use.
//!
//! A general validator would add minutes to the build. The tests compare this one with the
//! `jsonschema` crate instead.
//!
//! The faults go into the next request and into case journals. So a change to their wording or
//! their order makes stored answers useless, and makes old cases replay differently.

use serde_json::{Map, Value, json};

use super::fault::Fault;

/// More faults would not help a model, and a hostile answer could have millions.
pub(super) const MAX_FAULTS: usize = 8;

/// The keywords that restrict a value without looking at its parts, in the order of their faults.
const SIMPLE_KEYWORDS: &[&str] = &[
    "type",
    "const",
    "enum",
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
];

/// The keywords that only describe a value.
const ANNOTATIONS: &[&str] = &["$schema", "title", "description", "default", "format"];

/// The first faults of `answer`, in which whole numbers must already be stored as integers.
pub(super) fn faults(schema: &Value, answer: &Value) -> Vec<Fault> {
    let mut checker = Checker::default();
    checker.check(schema, answer, "");
    checker.faults
}

/// Names a keyword in `schema` that is used in a way that [`faults`] would not check.
pub(super) fn unsupported_keyword(schema: &Value) -> Option<&str> {
    for (keyword, rule) in schema.as_object()? {
        let unsupported = match (keyword.as_str(), rule) {
            ("properties", Value::Object(fields)) => fields.values().find_map(unsupported_keyword),
            ("items", Value::Object(_)) => unsupported_keyword(rule),
            ("oneOf", Value::Array(variants)) if variants.iter().all(has_kind) => {
                variants.iter().find_map(unsupported_keyword)
            }
            ("required", _) | ("additionalProperties", Value::Bool(_)) => None,
            (name, _) if SIMPLE_KEYWORDS.contains(&name) || ANNOTATIONS.contains(&name) => None,
            (name, _) => Some(name),
        };
        if unsupported.is_some() {
            return unsupported;
        }
    }
    None
}

/// The value of the `kind` key that selects this variant of a union.
pub(super) fn kind_of(variant: &Value) -> &str {
    let kind = &variant["properties"]["kind"]["const"];
    kind.as_str().unwrap_or_default()
}

fn has_kind(variant: &Value) -> bool {
    !kind_of(variant).is_empty()
}

#[derive(Default)]
struct Checker {
    faults: Vec<Fault>,
}

impl Checker {
    /// Checks `value`, which stands at `pointer` in the answer, and everything within it.
    fn check(&mut self, schema: &Value, value: &Value, pointer: &str) {
        if self.faults.len() == MAX_FAULTS {
            return;
        }
        for keyword in SIMPLE_KEYWORDS {
            if let Some(rule) = schema.get(keyword)
                && !meets(value, keyword, rule)
            {
                self.report(pointer, describe_rule(keyword, rule));
            }
        }
        if let Value::Object(fields) = value {
            self.check_fields(schema, fields, pointer);
        }
        if let Value::Array(items) = value
            && let Some(item_schema) = schema.get("items")
        {
            for (index, item) in items.iter().enumerate() {
                self.check(item_schema, item, &format!("{pointer}/{index}"));
            }
        }
        if let Value::Array(variants) = &schema["oneOf"] {
            self.check_union(variants, value, pointer);
        }
    }

    fn check_fields(&mut self, schema: &Value, fields: &Map<String, Value>, pointer: &str) {
        for key in schema["required"].as_array().into_iter().flatten() {
            if key.as_str().is_some_and(|key| !fields.contains_key(key)) {
                self.report(pointer, format!("needs the key {key}"));
            }
        }

        let properties = &schema["properties"];
        let mut has_unknown_key = false;
        for (key, value) in fields {
            match properties.get(key) {
                Some(field_schema) => self.check(field_schema, value, &format!("{pointer}/{key}")),
                None => has_unknown_key = true,
            }
        }
        if has_unknown_key && schema["additionalProperties"] == false {
            let known: Vec<&str> = match properties {
                Value::Object(properties) => properties.keys().map(String::as_str).collect(),
                _ => Vec::new(),
            };
            let message = format!("allows only the keys {}", known.join(", "));
            self.report(pointer, message);
        }
    }

    /// Only the variant that the value names as its `kind` can fit, so only that one is checked.
    fn check_union(&mut self, variants: &[Value], value: &Value, pointer: &str) {
        let chosen = variants
            .iter()
            .find(|variant| value["kind"] == kind_of(variant));
        match chosen {
            Some(variant) => self.check(variant, value, pointer),
            None => {
                let kinds: Vec<&str> = variants.iter().map(kind_of).collect();
                let message = describe_rule("enum", &json!(kinds));
                self.report(&format!("{pointer}/kind"), message);
            }
        }
    }

    fn report(&mut self, pointer: &str, message: String) {
        if self.faults.len() < MAX_FAULTS {
            self.faults.push(Fault::new(pointer, message));
        }
    }
}

/// Whether a value meets one of the [`SIMPLE_KEYWORDS`].
fn meets(value: &Value, keyword: &str, rule: &Value) -> bool {
    match (keyword, value) {
        ("type", _) => has_type(value, rule),
        ("const", _) => value == rule,
        ("enum", _) => rule.as_array().is_some_and(|all| all.contains(value)),
        ("minimum", Value::Number(number)) => number.as_f64() >= rule.as_f64(),
        ("maximum", Value::Number(number)) => number.as_f64() <= rule.as_f64(),
        ("minLength", Value::String(text)) => text.chars().count() >= length_in(rule),
        ("maxLength", Value::String(text)) => text.chars().count() <= length_in(rule),
        ("minItems", Value::Array(items)) => items.len() >= length_in(rule),
        ("maxItems", Value::Array(items)) => items.len() <= length_in(rule),
        // A bound says nothing about a value of another type.
        _ => true,
    }
}

fn length_in(rule: &Value) -> usize {
    rule.as_u64().unwrap_or_default() as usize
}

/// `expected` is the name of a type, or a list of such names.
fn has_type(value: &Value, expected: &Value) -> bool {
    if let Value::Array(alternatives) = expected {
        return alternatives.iter().any(|name| has_type(value, name));
    }
    match value {
        Value::Null => expected == "null",
        Value::Bool(_) => expected == "boolean",
        Value::Number(number) => {
            expected == "number" || (expected == "integer" && !number.is_f64())
        }
        Value::String(_) => expected == "string",
        Value::Array(_) => expected == "array",
        Value::Object(_) => expected == "object",
    }
}

fn describe_rule(keyword: &str, rule: &Value) -> String {
    if keyword == "enum" {
        format!("must be one of {rule}")
    } else {
        format!("must meet the schema's {keyword} {rule}")
    }
}

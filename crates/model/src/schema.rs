//! One Rust type gives the schema that is sent, the check, the decoder and the feedback.

use std::{fmt, marker::PhantomData};

use jsonschema::{ValidationError, Validator, error::ValidationErrorKind};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// More would not help a model, and a hostile answer could have millions.
const MOST_FAULTS: usize = 8;

/// What is wrong with an answer, and where. It never repeats anything from the answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// A JSON pointer into the answer.
    pub pointer: String,
    pub message: String,
}

impl Fault {
    pub fn new(pointer: impl Into<String>, message: impl Into<String>) -> Self {
        Self { pointer: pointer.into(), message: message.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.pointer.is_empty() {
            out.write_str(&self.message)
        } else {
            write!(out, "{}: {}", self.pointer, self.message)
        }
    }
}

pub struct Schema<Answer> {
    local: Value,
    validator: Validator,
    pub(crate) wire: Value,
    answer: PhantomData<fn() -> Answer>,
}

impl<Answer: JsonSchema + DeserializeOwned> Default for Schema<Answer> {
    fn default() -> Self {
        let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
        let local = settings.into_generator().into_root_schema_for::<Answer>().to_value();
        let validator = jsonschema::validator_for(&local).expect("a derived schema is valid");
        Self { wire: relax(&local), local, validator, answer: PhantomData }
    }
}

impl<Answer: DeserializeOwned> Schema<Answer> {
    pub(crate) fn decode(&self, reply: &str) -> Result<Answer, Vec<Fault>> {
        // Models that cannot be held to a schema often put a code fence around the object.
        let json = reply
            .trim()
            .strip_prefix("```")
            .and_then(|fenced| fenced.trim_start_matches("json").strip_suffix("```"));
        let value: Value = serde_json::from_str(json.unwrap_or(reply)).map_err(|error| {
            vec![Fault::new(
                "",
                format!(
                    "the answer must be one JSON object; it breaks at line {}, column {}",
                    error.line(),
                    error.column()
                ),
            )]
        })?;
        let faults: Vec<_> =
            self.validator.iter_errors(&value).take(MOST_FAULTS).map(|error| self.describe(&error)).collect();
        if !faults.is_empty() {
            return Err(faults);
        }
        serde_json::from_value(value).map_err(|_| vec![Fault::new("", "the answer does not fit the schema")])
    }

    /// Says what the schema allows at the place of an error, in the schema's words only.
    fn describe(&self, error: &ValidationError<'_>) -> Fault {
        let (rule_path, keyword) = error.schema_path().as_str().rsplit_once('/').unwrap_or_default();
        let rule = self.local.pointer(rule_path).unwrap_or(&Value::Null);
        let message = match error.kind() {
            ValidationErrorKind::Required { property } => format!("needs the key {property}"),
            ValidationErrorKind::AdditionalProperties { .. } => {
                let keys = rule["properties"].as_object().into_iter().flat_map(Map::keys);
                format!("allows only the keys {}", keys.map(String::as_str).collect::<Vec<_>>().join(", "))
            }
            ValidationErrorKind::Enum { options } => format!("must be one of {options}"),
            _ => format!("must meet the schema's {keyword} {}", rule[keyword]),
        };
        Fault::new(error.instance_path().as_str(), message)
    }
}

/// The part of a schema that all providers accept: every key required, no other key, and no bounds.
fn relax(schema: &Value) -> Value {
    let mut relaxed = Map::new();
    for (keyword, rule) in schema.as_object().into_iter().flatten() {
        match (keyword.as_str(), rule) {
            ("type" | "enum", _) => relaxed.insert(keyword.clone(), rule.clone()),
            ("items", _) => relaxed.insert(keyword.clone(), relax(rule)),
            ("properties", Value::Object(properties)) => {
                relaxed.insert(
                    keyword.clone(),
                    properties.iter().map(|(key, rule)| (key.clone(), relax(rule))).collect(),
                );
                relaxed.insert("required".into(), properties.keys().cloned().collect());
                relaxed.insert("additionalProperties".into(), false.into())
            }
            _ => None,
        };
    }
    Value::Object(relaxed)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Answer {
        /// Not sent.
        kind: Kind,
        #[serde(default)]
        #[schemars(length(max = 1))]
        notes: Vec<String>,
    }

    #[derive(Debug, PartialEq, serde::Deserialize, JsonSchema)]
    #[serde(rename_all = "lowercase")]
    enum Kind {
        Read,
        Stop,
    }

    #[test]
    fn the_wire_schema_is_the_strict_subset() {
        let properties = json!({"kind": {"type": "string", "enum": ["read", "stop"]}, "notes": {"type": "array", "items": {"type": "string"}}});
        let expected = json!({"type": "object", "properties": properties, "required": ["kind", "notes"], "additionalProperties": false});
        assert_eq!(Schema::<Answer>::default().wire, expected);
    }

    #[test]
    fn feedback_names_the_place_and_the_rule_and_repeats_nothing() {
        let faults = Schema::<Answer>::default()
            .decode(r#"{"kind": "SECRET", "notes": ["SECRET", "x"], "SECRET": 1}"#)
            .unwrap_err();
        let mut faults: Vec<_> = faults.iter().map(Fault::to_string).collect();
        faults.sort();
        assert_eq!(
            faults,
            [
                r#"/kind: must be one of ["read","stop"]"#,
                "/notes: must meet the schema's maxItems 1",
                "allows only the keys kind, notes"
            ]
        );
    }

    #[test]
    fn a_fence_around_the_object_is_no_fault() {
        assert_eq!(
            Schema::<Answer>::default().decode("```json\n{\"kind\": \"stop\"}\n```\n").unwrap().kind,
            Kind::Stop
        );
    }
}

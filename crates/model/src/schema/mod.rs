//! One Rust type gives the schema that is sent, the check, the decoder and the feedback.

use std::{fmt, marker::PhantomData};

use jsonschema::{ValidationError, Validator, error::ValidationErrorKind};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

use crate::{Reply, backend::Finish};

/// More would not help a model, and a hostile answer could have millions.
const MAX_FAULTS: usize = 8;

/// What is wrong with an answer, and where. It never repeats anything from the answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// A JSON pointer into the answer.
    pub pointer: String,
    pub message: String,
}

impl Fault {
    pub fn new(pointer: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            pointer: pointer.into(),
            message: message.into(),
        }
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
    wire: Value,
    answer: PhantomData<fn() -> Answer>,
}

impl<Answer: JsonSchema> Default for Schema<Answer> {
    fn default() -> Self {
        Self::allowing(|_| true)
    }
}

impl<Answer: JsonSchema> Schema<Answer> {
    /// The schema with only some of the variants of its unions, which are told apart by `kind`.
    pub fn allowing(is_allowed: impl Fn(&str) -> bool) -> Self {
        let settings =
            SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
        let mut local = settings
            .into_generator()
            .into_root_schema_for::<Answer>()
            .to_value();
        for property in local["properties"]
            .as_object_mut()
            .into_iter()
            .flat_map(Map::values_mut)
        {
            if let Some(Value::Array(variants)) = property.get_mut("oneOf") {
                variants.retain(|variant| is_allowed(kind_of(variant)));
            }
        }
        let validator = jsonschema::validator_for(&local).expect("a derived schema is valid");
        Self {
            wire: relax(&local),
            local,
            validator,
            answer: PhantomData,
        }
    }
}

impl<Answer: DeserializeOwned> Schema<Answer> {
    /// What answers are checked against.
    pub fn local(&self) -> &Value {
        &self.local
    }

    /// What providers are sent.
    pub fn wire(&self) -> &Value {
        &self.wire
    }

    pub fn read(&self, reply: &Reply) -> Result<Answer, Vec<Fault>> {
        let complaint = match reply.finish {
            Finish::Complete if !reply.text.trim().is_empty() => return self.decode(&reply.text),
            Finish::Complete => "the answer was empty",
            Finish::CutOff => "the answer was cut off; be briefer",
            Finish::Refused => "the model declined the request",
            Finish::TooLong => "the request does not fit the model's context",
        };
        Err(vec![Fault::new("", complaint)])
    }

    fn decode(&self, reply: &str) -> Result<Answer, Vec<Fault>> {
        // Models that cannot be held to a schema often put a code fence around the object.
        let json = reply
            .trim()
            .strip_prefix("```")
            .and_then(|fenced| fenced.trim_start_matches("json").strip_suffix("```"));
        let mut value: Value = serde_json::from_str(json.unwrap_or(reply)).map_err(|error| {
            vec![Fault::new(
                "",
                format!(
                    "the answer must be one JSON object; it breaks at line {}, column {}",
                    error.line(),
                    error.column()
                ),
            )]
        })?;
        make_whole(&mut value);
        let faults: Vec<_> = self
            .validator
            .iter_errors(&value)
            .flat_map(|error| self.describe(&error))
            .take(MAX_FAULTS)
            .collect();
        if !faults.is_empty() {
            return Err(faults);
        }
        serde_json::from_value(value)
            .map_err(|_| vec![Fault::new("", "the answer does not fit the schema")])
    }

    /// Says what the schema allows at the place of an error, in the schema's words only.
    fn describe(&self, error: &ValidationError<'_>) -> Vec<Fault> {
        let (rule_path, keyword) = error
            .schema_path()
            .as_str()
            .rsplit_once('/')
            .unwrap_or_default();
        let rule = self.local.pointer(rule_path).unwrap_or(&Value::Null);
        let message = match error.kind() {
            ValidationErrorKind::OneOfNotValid { context } => {
                let kinds: Vec<_> = rule["oneOf"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .map(kind_of)
                    .collect();
                return match kinds
                    .iter()
                    .position(|kind| error.instance()["kind"] == *kind)
                {
                    Some(chosen) => context[chosen]
                        .iter()
                        .flat_map(|error| self.describe(error))
                        .collect(),
                    None => vec![Fault::new(
                        format!("{}/kind", error.instance_path()),
                        format!("must be one of {}", json!(kinds)),
                    )],
                };
            }
            ValidationErrorKind::Required { property } => format!("needs the key {property}"),
            ValidationErrorKind::AdditionalProperties { .. } => {
                let keys = rule["properties"]
                    .as_object()
                    .into_iter()
                    .flat_map(Map::keys);
                format!(
                    "allows only the keys {}",
                    keys.map(String::as_str).collect::<Vec<_>>().join(", ")
                )
            }
            ValidationErrorKind::Enum { options } => format!("must be one of {options}"),
            _ => format!("must meet the schema's {keyword} {}", rule[keyword]),
        };
        vec![Fault::new(error.instance_path().as_str(), message)]
    }
}

fn kind_of(variant: &Value) -> &str {
    variant["properties"]["kind"]["const"]
        .as_str()
        .unwrap_or_default()
}

/// To a schema `2.0` is an integer, so it must be one to the decoder too.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|float| float.fract() == 0.0);
            whole
                .into_iter()
                .for_each(|float| *value = (float as i64).into());
        }
        _ => {}
    }
}

/// The part of a schema that all providers accept: every key required, no other key, and no bounds.
fn relax(schema: &Value) -> Value {
    let mut relaxed = Map::new();
    for (keyword, rule) in schema.as_object().into_iter().flatten() {
        match (keyword.as_str(), rule) {
            ("type" | "enum", _) => relaxed.insert(keyword.clone(), rule.clone()),
            ("const", _) => relaxed.insert("enum".into(), json!([rule])),
            ("oneOf", Value::Array(variants)) => {
                relaxed.insert("anyOf".into(), variants.iter().map(relax).collect())
            }
            ("items", _) => relaxed.insert(keyword.clone(), relax(rule)),
            ("properties", Value::Object(properties)) => {
                // Models write keys in the schema's order, and must choose a variant before its fields.
                let mut keys: Vec<_> = properties.keys().cloned().collect();
                keys.sort_by_key(|key| key != "kind");
                relaxed.insert(
                    keyword.clone(),
                    keys.iter()
                        .map(|key| (key.clone(), relax(&properties[key])))
                        .collect(),
                );
                relaxed.insert("required".into(), keys.into());
                relaxed.insert("additionalProperties".into(), false.into())
            }
            _ => None,
        };
    }
    Value::Object(relaxed)
}

#[cfg(test)]
mod tests {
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
            Schema::<Answer>::default()
                .decode("```json\n{\"kind\": \"stop\"}\n```\n")
                .unwrap()
                .kind,
            Kind::Stop
        );
    }
}

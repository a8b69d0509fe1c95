//! Compares beleg's check with the `jsonschema` crate: the same faults, in the same order.

use std::sync::LazyLock;

use jsonschema::{ValidationError, Validator, error::ValidationErrorKind};
use proptest::{prelude::*, sample::select, strategy::Union, test_runner::RngSeed};
use schemars::JsonSchema;
use serde_json::{Map, Value, json};

use crate::schema::{
    Fault, Schema,
    check::{self, MAX_FAULTS, kind_of},
    whole_floats_to_integers,
};

/// These types use every keyword that the check knows, in the shapes of the real answers.
#[expect(dead_code, reason = "only the schemas of these types are used")]
mod sample {
    use super::JsonSchema;

    #[derive(JsonSchema)]
    #[serde(deny_unknown_fields)]
    pub(super) struct Answer {
        #[serde(default)]
        #[schemars(length(min = 1, max = 2))]
        claims: Vec<Claim>,
        next: Action,
    }

    #[derive(JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Claim {
        #[schemars(length(min = 1, max = 3))]
        id: String,
        #[schemars(length(max = 2))]
        aliases: Vec<String>,
        status: Status,
        follows: bool,
        weight: Option<f64>,
    }

    #[derive(JsonSchema)]
    enum Status {
        Open,
        Closed,
    }

    #[derive(JsonSchema)]
    #[serde(tag = "kind", deny_unknown_fields)]
    enum Action {
        Read {
            path: String,
            #[schemars(range(min = 1, max = 1_000_000_000))]
            line: u32,
        },
        Recall {
            #[serde(default)]
            page: u32,
            evidence: String,
        },
        Continue {},
        Conclude(Claim),
        Forbidden {},
    }
}

static SCHEMA: LazyLock<Value> =
    LazyLock::new(|| Schema::<sample::Answer>::with_kinds(|kind| kind != "Forbidden").full);

static VALIDATOR: LazyLock<Validator> =
    LazyLock::new(|| jsonschema::validator_for(&SCHEMA).unwrap());

/// Words an error of `jsonschema` as feedback.
fn describe(error: &ValidationError<'_>) -> Vec<Fault> {
    let (rule_path, keyword) = error.schema_path().as_str().rsplit_once('/').unwrap();
    let rule = SCHEMA.pointer(rule_path).unwrap();
    let mut pointer = error.instance_path().to_string();
    let message = match error.kind() {
        ValidationErrorKind::OneOfNotValid { context } => {
            let variants = rule["oneOf"].as_array().unwrap();
            let kinds: Vec<_> = variants.iter().map(kind_of).collect();
            let named = &error.instance()["kind"];
            if let Some(chosen) = kinds.iter().position(|kind| named == kind) {
                return context[chosen].iter().flat_map(describe).collect();
            }
            pointer.push_str("/kind");
            format!("must be one of {}", json!(kinds))
        }
        ValidationErrorKind::Required { property } => format!("needs the key {property}"),
        ValidationErrorKind::AdditionalProperties { .. } => {
            let properties = rule["properties"].as_object().unwrap();
            let keys: Vec<_> = properties.keys().map(String::as_str).collect();
            format!("allows only the keys {}", keys.join(", "))
        }
        ValidationErrorKind::Enum { options } => format!("must be one of {options}"),
        _ => format!("must meet the schema's {keyword} {}", rule[keyword]),
    };
    vec![Fault::new(pointer, message)]
}

/// Values of the right shape for `schema`, in which any part may be replaced with a stray one.
fn values_near(schema: &Value) -> BoxedStrategy<Value> {
    let strays = json!([null, true, -3, 0.5, "", "Forbidden", [], [1], {}, {"kind": "Forbidden"}]);
    prop_oneof![9 => values_shaped_like(schema), 1 => one_of(&strays)].boxed()
}

fn values_shaped_like(schema: &Value) -> BoxedStrategy<Value> {
    if let Value::Array(variants) = &schema["oneOf"] {
        return Union::new(variants.iter().map(values_shaped_like)).boxed();
    }
    if let Some(choices) = schema.get("enum") {
        return one_of(choices);
    }
    if let Some(only) = schema.get("const") {
        return Just(only.clone()).boxed();
    }
    match schema["type"].as_str() {
        Some("object") => objects_near(schema["properties"].as_object().unwrap()),
        Some("array") => prop::collection::vec(values_near(&schema["items"]), 0..4)
            .prop_map(Value::from)
            .boxed(),
        Some("string") => one_of(&json!(["", "a", "abc", "äö🦀", "abcd"])),
        Some("boolean") => one_of(&json!([true, false])),
        _ => one_of(&json!([
            0,
            1,
            7.0,
            -0.0,
            -1,
            1e9,
            1_000_000_001,
            1e300,
            u64::MAX
        ])),
    }
}

/// Objects with their keys in any order. Some lack a key, and some have an unknown one.
fn objects_near(properties: &Map<String, Value>) -> BoxedStrategy<Value> {
    let unknown = Just(("unknown".to_owned(), json!(1))).boxed();
    let mut fields = vec![prop::option::weighted(0.1, unknown)];
    for (key, schema) in properties {
        let field = (Just(key.clone()), values_near(schema)).boxed();
        fields.push(prop::option::weighted(0.9, field));
    }
    fields
        .prop_shuffle()
        .prop_map(|fields| fields.into_iter().flatten().collect())
        .boxed()
}

fn one_of(choices: &Value) -> BoxedStrategy<Value> {
    select(choices.as_array().unwrap().clone()).boxed()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn the_check_finds_what_jsonschema_finds(mut answer in values_near(&SCHEMA)) {
        whole_floats_to_integers(&mut answer);
        let expected: Vec<Fault> = VALIDATOR
            .iter_errors(&answer)
            .flat_map(|error| describe(&error))
            .take(MAX_FAULTS)
            .collect();
        prop_assert_eq!(check::faults(&SCHEMA, &answer), expected);
    }
}

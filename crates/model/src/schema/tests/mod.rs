//! The schema that is sent, and the feedback on bad answers.

mod agreement;

use serde::Deserialize;
use serde_json::json;

use super::*;

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Answer {
    /// This description must not reach a provider.
    kind: Kind,
    #[serde(default)]
    #[schemars(length(max = 1))]
    notes: Vec<String>,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Read,
    Stop,
}

fn feedback_on(text: &str) -> Vec<String> {
    let faults = Schema::<Answer>::default().decode(text).unwrap_err();
    faults.iter().map(Fault::to_string).collect()
}

#[test]
fn the_schema_for_providers_is_the_strict_subset() {
    let expected = json!({
        "type": "object",
        "properties": {
            "kind": {"type": "string", "enum": ["read", "stop"]},
            "notes": {"type": "array", "items": {"type": "string"}},
        },
        "required": ["kind", "notes"],
        "additionalProperties": false,
    });
    assert_eq!(Schema::<Answer>::default().for_providers, expected);
}

#[test]
fn feedback_names_the_place_and_the_rule_and_repeats_nothing() {
    assert_eq!(
        feedback_on(r#"{"kind": "SECRET", "notes": ["SECRET", "x"], "SECRET": 1}"#),
        [
            r#"/kind: must be one of ["read","stop"]"#,
            "/notes: must meet the schema's maxItems 1",
            "allows only the keys kind, notes"
        ]
    );
}

#[test]
fn feedback_stops_after_the_first_faults() {
    let answer = json!({"notes": vec![0; 100]});
    let feedback = feedback_on(&answer.to_string());
    assert_eq!(feedback.len(), 8);
    assert_eq!(feedback[0], r#"needs the key "kind""#);
    assert_eq!(
        feedback[7],
        r#"/notes/5: must meet the schema's type "string""#
    );
}

#[test]
fn a_fence_around_the_object_is_no_fault() {
    let fenced = "```json\n{\"kind\": \"stop\"}\n```\n";
    let answer = Schema::<Answer>::default().decode(fenced).unwrap();
    assert_eq!(answer.kind, Kind::Stop);
}

#[test]
#[should_panic(expected = "`uniqueItems`")]
fn a_rule_that_would_go_unchecked_is_refused() {
    Schema::<Vec<std::collections::BTreeSet<String>>>::default();
}

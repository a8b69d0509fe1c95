use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::format::{outline, testing::read_first};

fn read_json(json: &str) -> Result<Reading> {
    read_first(&[("a.ipynb", json.as_bytes())])
}

fn sample() -> String {
    let cells = json!([
        {"cell_type": "raw", "source": "---\ntitle: Fares\n---"},
        {"cell_type": "markdown", "source": ["## Cars\r\n", "\n", "A car costs $2^n$.<!-- no -->"]},
        {"cell_type": "code", "source": "#| label: a\nfare(2)", "outputs": [{"text": "99"}]},
        {"cell_type": "code", "source": "secret()", "metadata": {"tags": ["remove-input"]}},
        {"cell_type": "code", "source": "#| echo: false\nsecret()"},
        {"cell_type": "markdown", "source": "Old.",
            "metadata": {"jupyter": {"source_hidden": true}}},
        {"cell_type": "markdown", "source": "<div class='alert-danger'>\nNo **dogs**.</div>"},
        {"cell_type": "markdown", "source": "```{warning}\nMind the ramp."},
        {"cell_type": "markdown", "source": "Bye.\n\n![[missing]]"},
    ]);
    let notebook = json!({"nbformat": 4, "cells": cells, "metadata": {}});
    notebook.to_string()
}

#[test]
fn cells_are_cited_by_number_and_hidden_ones_and_outputs_are_left_out() {
    let reading = read_json(&sample()).unwrap();
    assert_eq!(reading.fields, [("title".into(), "Fares".into())]);
    assert_eq!(
        outline(&reading),
        [
            "cell 2 h2 Cars",
            "cell 2 p A car costs 2^n.",
            "cell 3 code fare(2)",
            "cell 7 p [Danger] No dogs.",
            "cell 8 p [Warning] Mind the ramp.",
            "cell 9 p Bye.",
        ]
    );
    assert!(reading.warnings[0].message.ends_with("(cell 9)"));
    assert_eq!(reading.warnings[0].line, None);
}

#[test]
fn format_3_is_read() {
    let cells = json!([
        {"cell_type": "heading", "level": 2, "source": ["Cars"]},
        {"cell_type": "code", "input": ["fare(2)"]},
    ]);
    let notebook = json!({"nbformat": 3, "worksheets": [{"cells": cells}]});
    let reading = read_json(&notebook.to_string()).unwrap();
    assert_eq!(outline(&reading), ["cell 1 h2 Cars", "cell 2 code fare(2)"]);
}

#[test]
fn a_damaged_or_unknown_notebook_gets_a_named_error() {
    for (json, code) in [
        ("{\"nbformat\": 4, \"cells\": [", "corrupt"),
        ("{\"nbformat\": 4}", "corrupt"),
        ("[]", "corrupt"),
        ("{\"nbformat\": 2}", "unsupported-version"),
    ] {
        assert_eq!(read_json(json).unwrap_err().code, code, "{json}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn a_mangled_notebook_is_read_or_refused(at in 0..600_usize, noise in "[ -~]{0,4}") {
        let mut json = sample();
        json.insert_str(at.min(json.len()), &noise);
        match read_json(&json) {
            Ok(reading) => {
                prop_assert!(reading.blocks.iter().all(|block| block.place.unit == Unit::Cell));
            }
            Err(error) => prop_assert!(["corrupt", "unsupported-version"].contains(&&*error.code)),
        }
    }
}

//! `guard propose`, with the test as the model, and the cookbook of the manual.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Project, Run, assert_holds, assert_lacks, in_repository, items, string};

const RULES: &str = "# Rules\n\n- Never run\n  `make deploy`.\n- Write clear names.\n";
const QUOTE: &str = "Never run `make deploy`.";
const CONTRACT: &str = "id: no-deploy
mode: BLOCK
description: Do not deploy
triggers: [{ type: command, pattern: make deploy }]
examples: { match: [make deploy], pass: [make test] }";

fn with_rules() -> Project {
    let project = Project::guarded("");
    project.write("project/AGENTS.md", RULES);
    project.write("project/CLAUDE.md", RULES);
    project
}

fn answer(project: &Project, answer: Value) -> Run {
    project.write("answer.json", answer.to_string());
    project.guard(&["propose", "--model", "agent", "--answer", "../answer.json"])
}

#[test]
fn a_checked_contract_is_printed_with_what_it_would_have_stopped() {
    let project = with_rules();
    project.refuses_only(&[], &["make deploy ENV=prod", "make test"]);
    let request = project
        .guard(&["propose", "--model", "agent"])
        .exits(0)
        .json();
    assert_holds(
        string(&request["messages"][1]["content"]),
        "Write clear names.",
    );

    let unenforceable = [json!({"quote": "Write clear names.", "reason": "Taste.\nprofiles: []"})];
    let printed = answer(
        &project,
        json!({"contracts": [{"quote": QUOTE, "yaml": CONTRACT}], "unenforceable": unenforceable}),
    )
    .exits(0)
    .says("# AGENTS.md:3: Never run `make deploy`.")
    .says("matches 1 of the 2 logged events")
    .says("make deploy ENV=prod")
    .says("AGENTS.md:5: Write clear names.")
    .says("about 6 tokens");
    assert_lacks(&printed.stdout, "\nprofiles");
    assert_eq!(project.read("project/beleg.yaml"), "");

    project.write("project/beleg.yaml", &printed.stdout);
    project.guard(&["test"]).exits(0);
    project.refuses_only(&["make deploy"], &[]);
}

#[test]
fn only_what_fails_a_check_is_asked_for_again() {
    let project = with_rules();
    let other = CONTRACT.replace("no-deploy", "other");
    let bad = [
        (
            "Never deploy on Fridays.",
            other.clone(),
            "as it stands in the text",
        ),
        (
            QUOTE,
            other.replace("type: command", "type: comand"),
            "does not load",
        ),
        (
            QUOTE,
            other.replace("[make test]", "[make deploy]"),
            "should let",
        ),
        (
            QUOTE,
            other.replace(", pass: [make test]", ""),
            "needs an example",
        ),
        (
            QUOTE,
            CONTRACT.replace("no-deploy", "env-files"),
            "is taken",
        ),
        (
            QUOTE,
            format!("{other}\n---\nprofiles: []"),
            "does not load",
        ),
    ];
    let mut contracts = vec![json!({"quote": QUOTE, "yaml": CONTRACT})];
    contracts.extend(
        bad.iter()
            .map(|(quote, yaml, _)| json!({"quote": quote, "yaml": yaml})),
    );
    let waiting = answer(
        &project,
        json!({"contracts": contracts, "unenforceable": []}),
    )
    .exits(1)
    .json();
    assert_eq!(items(&waiting["feedback"]).len(), bad.len());
    for (feedback, (_, _, cause)) in items(&waiting["feedback"]).iter().zip(&bad) {
        assert_holds(string(feedback), cause);
    }
    let printed = answer(&project, json!({"contracts": [], "unenforceable": []}))
        .exits(0)
        .says("id: no-deploy");
    assert_lacks(&printed.stdout, "id: other");
}

#[test]
fn it_needs_a_model_and_shows_it_no_protected_file() {
    let project = with_rules();
    project.guard(&["propose"]).exits(2).says("takes a model");
    project.write("project/.env", "KEY=1");
    project
        .guard(&["propose", ".env", "--model", "agent"])
        .exits(2)
        .says("protects it");
}

#[test]
fn each_recipe_of_the_cookbook_passes_its_examples() {
    let page = fs::read_to_string(in_repository("docs/cookbook.md")).unwrap();
    let recipes: Vec<&str> = page
        .split("```yaml\n")
        .skip(1)
        .map(|rest| rest.split_once("```").unwrap().0)
        .collect();
    let config = format!("profiles: []\ncontracts:\n{}", recipes.concat());
    assert_eq!(
        config.matches("- id:").count(),
        config.matches("  examples:").count()
    );
    let report = Project::guarded(&config)
        .guard(&["test", "--json"])
        .exits(0)
        .json();
    assert!(report["contracts"].as_u64().unwrap() > 15);
    assert_eq!(report["warnings"], json!([]));
}

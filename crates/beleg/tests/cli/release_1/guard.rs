//! A `beleg.yaml` with every key, and the guard's log and sessions that were written under it.

use serde_json::{Value, json};

use super::copy_fixture;
use crate::{
    guard_harness::refusal,
    harness::{Project, Run, TIDES, WINDS, assert_holds, items, strings_at},
    scripted_model::ScriptedModel,
};

const LOG_FILE: &str = "project/.beleg/guard/log.jsonl";

fn stored_project() -> Project {
    let scratch = Project::guarded("");
    copy_fixture(&scratch, "guard", "project");
    scratch.rename("project/dot-beleg", "project/.beleg");
    scratch.write(LOG_FILE, scratch.with_own_paths(&scratch.read(LOG_FILE)));
    scratch
}

#[test]
fn the_configuration_keeps_its_contracts() {
    let scratch = stored_project();
    let tested = scratch.guard(&["test", "--json"]).exits(0).json();
    assert_eq!(tested["warnings"], json!([]));

    let status = scratch.guard(&["status", "--json"]).exits(0).json();
    assert_eq!(status["profiles"], json!(["safety", "secrets", "socratic"]));
    let in_force = strings_at(&status["contracts"], "id");
    for id in [
        "test-before-commit",
        "production",
        "generated",
        "foreign-trees",
        "no-debugger",
        "no-password",
        "plain-answers",
        "fetches",
        "many-files",
        "review",
    ] {
        assert!(in_force.contains(&id), "{id} is not among {in_force:?}");
    }
    let reply = scratch.tries("touch fare.js && git commit -m fare");
    assert_holds(refusal(&reply).unwrap(), "Run `make test`");
    assert_holds(refusal(&reply).unwrap(), "Testing");
    scratch
        .guard(&["explain", "deploy --now prod"])
        .says("Verdict: ask");
    scratch
        .guard(&["explain", "deploy --now --dry-run prod"])
        .says("Verdict: allow");
}

#[test]
fn the_configuration_keeps_its_wiki_and_prices() {
    let scratch = stored_project();
    scratch.write("project/docs/tides.md", TIDES);
    scratch.write("project/docs/winds.draft.md", WINDS);
    let model = ScriptedModel::honest("Briefly");
    let arguments = ["-C", "project", "compile", "--max-cost", "10", "--json"];
    let report = Run::of(&mut scratch.command_with(&model, "openai/m", &arguments))
        .exits(0)
        .json();
    assert_eq!(report["wiki"], "handbook");
    assert_eq!(report["sources"], 1);
    assert!(report["spent"]["cost"].as_f64().unwrap() > 0.0);
}

#[test]
fn every_entry_of_the_log_is_listed_with_all_its_fields() {
    let scratch = stored_project();
    let mut stored: Vec<Value> = scratch
        .read(LOG_FILE)
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    // `guard log` lists every event but the results of calls.
    stored.retain(|entry| entry["event"] != "result");
    assert_eq!(stored.len(), 19);

    let listed = scratch.guard_log();
    assert_eq!(listed.len(), stored.len());
    for (listed, stored) in listed.iter().zip(&stored) {
        for (key, value) in stored.as_object().unwrap() {
            if key != "version" {
                assert_eq!(&listed[key], value, "`{key}` of {stored}");
            }
        }
    }
}

#[test]
fn the_log_replays_with_the_same_verdicts_and_takes_new_entries() {
    let scratch = stored_project();
    let replay = scratch.guard(&["replay", "--json"]).exits(0).json();
    assert_eq!(replay["judged"], 18);
    assert!(items(&replay["differences"]).is_empty());

    scratch.tries("ls");
    assert_eq!(scratch.guard_log().len(), 20);
}

#[test]
fn a_session_goes_on_with_its_counts() {
    let scratch = stored_project();
    let call = |tool: &str, input: Value| {
        let fields = json!({"session_id": "first", "tool_name": tool, "tool_input": input});
        scratch.hook("claude-code", scratch.event("PreToolUse", fields))
    };
    // The session has run the tests since its last edit, and has used up its two fetches.
    assert_eq!(
        call("Bash", json!({"command": "git commit -m fare"})),
        Value::Null
    );
    let reply = call("WebFetch", json!({"url": "https://example.org/c"}));
    assert_holds(refusal(&reply).unwrap(), "[fetches]");

    let status = scratch.guard(&["status", "--json"]).exits(0).json();
    assert_eq!(
        status["session"]["totals"],
        json!({"toolCalls": 8, "edits": 1, "filesTouched": 1, "blocks": 4, "overrides": 1})
    );
}

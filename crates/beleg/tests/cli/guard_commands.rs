//! The guard's commands for people.

use serde_json::{Value, json};

use crate::{
    guard_harness::refusal,
    harness::{Project, assert_holds},
};

const SETTINGS: &str = r#"{
    // Mine.
    "model": "large",
    "hooks": {
        "BeforeTool": [
            { "matcher": "read_file", "hooks": [{ "type": "command", "command": "audit" }] }
        ]
    }
}
"#;

#[test]
fn install_merges_runs_twice_and_is_undone() {
    for original in [
        SETTINGS.to_owned(),
        format!("\u{FEFF}{}", SETTINGS.replace('\n', "\r\n")),
    ] {
        let project = Project::guarded("");
        project.write("project/.gemini/settings.json", &original);
        project
            .guard(&["install"])
            .exits(0)
            .says("gemini-cli: registered in .gemini/settings.json");
        let installed = project.read("project/.gemini/settings.json");
        assert!(
            ["// Mine.", "audit", "\"timeout\": 10000"]
                .iter()
                .all(|part| installed.contains(part))
        );
        assert_eq!(installed.matches("guard hook gemini-cli").count(), 4);
        project
            .guard(&["install", "gemini-cli"])
            .exits(0)
            .says("already");
        project
            .guard(&["install", "gemini-cli", "--user"])
            .exits(0)
            .says("it is also in .gemini/settings.json");
        assert_eq!(project.read("project/.gemini/settings.json"), installed);
        project.guard(&["uninstall"]).exits(0);
        assert_eq!(project.read("project/.gemini/settings.json"), original);
    }
}

#[test]
fn uninstall_leaves_nothing_of_what_install_made() {
    for (scope, folder) in [(&[][..], "project"), (&["--user"], "home")] {
        let project = Project::guarded("");
        project
            .guard(
                &[
                    &["install", "claude-code", "codex", "gemini-cli", "opencode"],
                    scope,
                ]
                .concat(),
            )
            .exits(0);
        assert_eq!(
            project.guard(&["status", "--json"]).exits(0).json()["hooks"]
                .as_array()
                .unwrap()
                .len(),
            4
        );
        project.guard(&[&["uninstall"], scope].concat()).exits(0);
        project.guard(&["status"]).says("No hook is registered");
        assert!(
            [".claude", ".codex", ".gemini", ".opencode"]
                .iter()
                .all(|name| !project.path(folder).join(name).exists())
        );
    }
}

#[test]
fn broken_settings_are_left_alone_and_the_other_hosts_go_on() {
    let project = Project::guarded("");
    project.write("project/.codex/hooks.json", "{\n  \"hooks\": oops\n}");
    project
        .guard(&["install", "codex", "opencode"])
        .exits(2)
        .says(".codex/hooks.json:2:")
        .says("opencode: registered");
    assert_eq!(
        project.read("project/.codex/hooks.json"),
        "{\n  \"hooks\": oops\n}"
    );
}

#[test]
fn status_names_what_turns_a_hook_off() {
    let project = Project::guarded("");
    project.guard(&["install", "claude-code"]).exits(0);
    project
        .guard(&["install", "claude-code", "--shared"])
        .exits(0)
        .says("`beleg`, which is not to be found");
    assert!(!project.path("project/.claude/settings.local.json").exists());
    project.write("home/.claude/settings.json", r#"{"disableAllHooks": true}"#);
    project
        .guard(&["status"])
        .exits(1)
        .says("`disableAllHooks` in ~/.claude/settings.json");
}

#[test]
fn test_names_the_example_that_fails() {
    let contract = "profiles: []\ncontracts:\n  - id: a\n    mode: WARN\n    description: A\n    triggers: [{ type: command, pattern: make }]\n    examples:\n      match: [make all, cmake]\n";
    Project::guarded(contract)
        .guard(&["test"])
        .exits(1)
        .says("beleg.yaml:8: `a` should match `cmake`");
    Project::guarded(&contract.replace(", cmake", ""))
        .guard(&["test"])
        .exits(0)
        .says("0 failed");
}

#[test]
fn an_anchors_file_is_found_in_each_of_its_places() {
    for folder in ["project", "project/.opencode", "home/.config/opencode"] {
        let project = Project::guarded("");
        let anchors = "version: \"1\"\npresets: {}\ncontracts:\n  - { id: no-shell, mode: BLOCK, description: No, triggers: [{ type: tool, pattern: bash }] }\n";
        project.write(&format!("{folder}/opencode-semantic-anchors.yaml"), anchors);
        assert_holds(refusal(&project.tries("ls")).unwrap(), "[no-shell]");
        project
            .guard(&["test"])
            .exits(0)
            .says("anchors.yaml:2:10: `presets` has no effect");
    }
}

#[test]
fn explain_shows_commands_paths_and_verdict_and_keeps_nothing() {
    let project = Project::guarded("");
    let found = project
        .guard(&["explain", "cd ~ && sudo rm -r notes", "--json"])
        .exits(1)
        .json();
    let programs: Vec<&Value> = found["commands"]
        .as_array()
        .unwrap()
        .iter()
        .map(|command| &command["program"])
        .collect();
    assert_eq!(programs, ["cd", "sudo", "rm"]);
    assert_eq!(
        found["paths"],
        json!([{"access": "delete", "path": "~/notes", "recursive": true}])
    );
    assert_eq!(
        (&found["verdict"], &found["matches"][0]["contract"]),
        (&json!("block"), &json!("delete-outside-project"))
    );
    project
        .guard(&["explain", "ls"])
        .exits(0)
        .says("Verdict: allow");
    assert!(!project.path("project/.beleg").exists());
}

#[test]
fn an_override_is_logged_with_its_reason() {
    let project = Project::guarded("");
    project.hook(
        "codex",
        project.event(
            "UserPromptSubmit",
            json!({"prompt": "beleg allow env-files it is a fixture"}),
        ),
    );
    project.hook(
        "codex",
        project.event(
            "PreToolUse",
            json!({"tool_name": "Bash", "tool_input": {"command": "cat .env"}}),
        ),
    );
    project
        .guard(&["log", "--matched"])
        .exits(0)
        .says("override: beleg allow env-files it is a fixture")
        .says("[env-files, overridden]");
}

#[test]
fn replay_shows_what_new_contracts_would_have_said() {
    let project = Project::guarded("profiles: [safety]");
    ["git reset --hard", "cat .env", "ls"]
        .iter()
        .for_each(|line| drop(project.tries(line)));
    project.write("project/beleg.yaml", "profiles: [secrets]");
    let run = project
        .guard(&["replay"])
        .exits(1)
        .says("3 events replayed, 2 with another verdict");
    run.says("block -> allow  Bash: git reset --hard")
        .says("allow -> block  Bash: cat .env  [env-files]");
    assert_eq!(project.guard_log().len(), 3);
}

#[test]
fn a_log_of_format_version_1_opens_whole() {
    let project = Project::guarded(include_str!("events/beleg.yaml"));
    let log = include_str!("events/log-1.jsonl");
    project.write(
        "project/.beleg/guard/log.jsonl",
        log.replace("/scratch/", project.path("").to_str().unwrap()),
    );
    assert_eq!(
        project.guard_log().len(),
        log.lines()
            .filter(|line| !line.contains(r#""event":"result""#))
            .count()
    );
    project.guard(&["replay"]).exits(0);
}

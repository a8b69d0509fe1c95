//! The guard's commands for people.

use serde_json::json;

use crate::{
    guard_harness::{HOSTS, RECORDED_CONFIG, refusal},
    harness::{Project, assert_holds, items, strings_at},
};

/// Settings of Gemini CLI in which a person has a comment and a hook of their own.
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
    let file = "project/.gemini/settings.json";
    let saved_on_windows = format!("\u{FEFF}{}", SETTINGS.replace('\n', "\r\n"));
    for original in [SETTINGS, &saved_on_windows] {
        let project = Project::guarded("");
        project.write(file, original);
        project
            .guard(&["install"])
            .exits(0)
            .says("gemini-cli: registered in .gemini/settings.json");
        let installed = project.read(file);
        for part in ["// Mine.", "audit", "\"timeout\": 10000"] {
            assert_holds(&installed, part);
        }
        assert_eq!(installed.matches("guard hook gemini-cli").count(), 4);

        project
            .guard(&["install", "gemini-cli"])
            .exits(0)
            .says("already");
        project
            .guard(&["install", "gemini-cli", "--user"])
            .exits(0)
            .says("it is also in .gemini/settings.json");
        assert_eq!(project.read(file), installed);

        project.guard(&["uninstall"]).exits(0);
        assert_eq!(project.read(file), original);
    }
}

#[test]
fn uninstall_leaves_nothing_of_what_install_made() {
    for (flags, folder) in [(&[][..], "project"), (&["--user"], "home")] {
        let project = Project::guarded("");
        project
            .guard(&[&["install"], &HOSTS[..], flags].concat())
            .exits(0);
        let status = project.guard(&["status", "--json"]).exits(0).json();
        assert_eq!(items(&status["hooks"]).len(), HOSTS.len());

        project.guard(&[&["uninstall"], flags].concat()).exits(0);
        project.guard(&["status"]).says("No hook is registered");
        for name in [".claude", ".codex", ".gemini", ".opencode"] {
            assert!(!project.path(folder).join(name).exists(), "{name} is left");
        }
    }
}

#[test]
fn broken_settings_are_left_alone_and_the_other_hosts_go_on() {
    let broken = "{\n  \"hooks\": oops\n}";
    let project = Project::guarded("");
    project.write("project/.codex/hooks.json", broken);
    project
        .guard(&["install", "codex", "opencode"])
        .exits(2)
        .says(".codex/hooks.json:2:")
        .says("opencode: registered");
    assert_eq!(project.read("project/.codex/hooks.json"), broken);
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
    let config = "\
profiles: []
contracts:
  - id: a
    mode: WARN
    description: A
    triggers: [{ type: command, pattern: make }]
    examples:
      match: [make all, cmake]
";
    let project = Project::guarded(config);
    project
        .guard(&["test"])
        .exits(1)
        .says("beleg.yaml:8: `a` should match `cmake`");
    project.replace("project/beleg.yaml", ", cmake", "");
    project.guard(&["test"]).exits(0).says("0 failed");
}

#[test]
fn an_anchors_file_is_found_in_each_of_its_places() {
    let anchors = r#"version: "1"
presets: {}
contracts:
  - { id: no-shell, mode: BLOCK, description: No, triggers: [{ type: tool, pattern: bash }] }
"#;
    for folder in ["project", "project/.opencode", "home/.config/opencode"] {
        let project = Project::guarded("");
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
    let line = "cd ~ && sudo rm -r notes";
    let explanation = project.guard(&["explain", line, "--json"]).exits(1).json();
    assert_eq!(
        strings_at(&explanation["commands"], "program"),
        ["cd", "sudo", "rm"]
    );
    assert_eq!(
        explanation["paths"],
        json!([{"access": "delete", "path": "~/notes", "recursive": true}])
    );
    assert_eq!(explanation["verdict"], "block");
    assert_eq!(
        explanation["matches"][0]["contract"],
        "delete-outside-project"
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
    let prompt = json!({"prompt": "beleg allow env-files it is a fixture"});
    project.hook("codex", project.event("UserPromptSubmit", prompt));
    project.hook(
        "codex",
        project.call_event("Bash", json!({"command": "cat .env"})),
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
    for line in ["git reset --hard", "cat .env", "ls"] {
        project.tries(line);
    }
    project.write("project/beleg.yaml", "profiles: [secrets]");
    project
        .guard(&["replay"])
        .exits(1)
        .says("3 events replayed, 2 with another verdict")
        .says("block -> allow  Bash: git reset --hard")
        .says("allow -> block  Bash: cat .env  [env-files]");
    assert_eq!(project.guard_log().len(), 3);
}

#[test]
fn a_log_of_format_version_1_opens_whole() {
    let project = Project::guarded(RECORDED_CONFIG);
    let log = include_str!("../events/log-1.jsonl");
    project.write(
        "project/.beleg/guard/log.jsonl",
        project.with_own_paths(log),
    );
    // `guard log` lists every event but the results of calls.
    let listed_lines = log
        .lines()
        .filter(|line| !line.contains(r#""event":"result""#));
    assert_eq!(project.guard_log().len(), listed_lines.count());
    project.guard(&["replay"]).exits(0);
}

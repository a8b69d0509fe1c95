//! Cursor, and the hosts that run the hook in Claude Code's settings with their own events.

use serde_json::json;

use crate::harness::{Project, assert_holds, string};

fn cursor_event(project: &Project, name: &str, fields: serde_json::Value) -> String {
    let mut event = json!({
        "hook_event_name": name,
        "conversation_id": "one",
        "workspace_roots": [project.path("project")],
    });
    event
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    event.to_string()
}

#[test]
fn cursor_gets_each_verdict_in_its_own_form() {
    let project = Project::guarded(
        "contracts:
  - { id: check, mode: BLOCK, description: A, triggers: [{ type: stop }], unless: { ran: make } }
  - { id: mind, mode: WARN, description: B, triggers: [{ type: command, pattern: make }] }
  - { id: hush, mode: BLOCK, description: C, triggers: [{ type: message, pattern: password }] }",
    );
    let send = |name, fields| project.hook("cursor", cursor_event(&project, name, fields));
    assert_eq!(
        send("beforeSubmitPrompt", json!({"prompt": "my password"}))["continue"],
        false
    );
    let delete = json!({"tool_name": "Delete", "tool_input": {"file_path": ".cursor/hooks.json"}});
    assert_eq!(send("preToolUse", delete)["permission"], "deny");
    assert!(send("stop", json!({"status": "aborted"})).is_null());
    assert_holds(
        string(&send("stop", json!({"status": "completed"}))["followup_message"]),
        "[check]",
    );

    let mut make =
        json!({"tool_name": "Shell", "tool_use_id": "a", "tool_input": {"command": "make"}});
    assert!(send("preToolUse", make.clone())["permission"].is_null());
    make["tool_output"] = r#"{"exitCode":0}"#.into();
    assert_holds(
        string(&send("postToolUse", make)["additional_context"]),
        "[mind]",
    );
    assert!(send("stop", json!({"status": "completed"})).is_null());
}

#[test]
fn the_hook_of_claude_code_answers_other_hosts_until_they_have_their_own() {
    let project = Project::guarded("");
    let push = json!({"command": "git push -f"});
    let from_cursor = cursor_event(
        &project,
        "preToolUse",
        json!({"tool_name": "Shell", "tool_input": push}),
    );
    let from_copilot =
        json!({"sessionId": "one", "toolName": "bash", "toolArgs": push.to_string()}).to_string();
    assert_eq!(
        project.hook("claude-code", &from_cursor)["permission"],
        "deny"
    );
    assert_eq!(
        project.hook("claude-code", &from_copilot)["permissionDecision"],
        "deny"
    );

    project.guard(&["install", "cursor"]).exits(0);
    assert!(project.hook("claude-code", &from_cursor).is_null());
    assert_eq!(project.hook("cursor", &from_cursor)["permission"], "deny");
}

#[test]
fn codex_is_told_to_pass_on_the_variables_that_a_repro_needs() {
    let project = Project::guarded("");
    project.run(&["-C", "project", "init", "codex"]).exits(0);
    let settings = project.read("project/.codex/config.toml");
    assert_holds(
        settings.split_once("env_vars = [").unwrap().1,
        "\"VIRTUAL_ENV\"",
    );
}

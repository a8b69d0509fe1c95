//! The hook: recorded sessions of each host, bad events, and many calls at once.

use std::{fs, thread};

use serde_json::{Value, json};

use crate::{
    guard_harness::refusal,
    harness::{Project, assert_holds},
};

const HOSTS: [&str; 4] = ["claude-code", "codex", "gemini-cli", "opencode"];
const COUNT: &str = "contracts: [{ id: check-in, mode: BLOCK, description: Check in, triggers: [{ type: tool, pattern: '*', count: 3 }] }]";

/// What a reply does and to which contract, like `deny no-marker`.
fn gist(reply: &Value) -> Option<String> {
    let specific = &reply["hookSpecificOutput"];
    let (verb, text) = match (
        refusal(reply),
        specific["permissionDecisionReason"].as_str(),
    ) {
        (Some(reason), _) => ("deny", reason),
        (None, Some(reason)) => ("ask", reason),
        (None, None) => ("tell", specific["additionalContext"].as_str()?),
    };
    Some(format!("{verb} {}", text.split(['[', ']', '`']).nth(1)?))
}

#[test]
fn each_hosts_recorded_session_gets_its_verdicts() {
    let recordings = [
        ("claude-code", include_str!("events/ClaudeCode.jsonl")),
        ("codex", include_str!("events/Codex.jsonl")),
        ("gemini-cli", include_str!("events/GeminiCli.jsonl")),
        ("opencode", include_str!("events/Opencode1.jsonl")),
        ("opencode", include_str!("events/Opencode2.jsonl")),
    ];
    for (host, events) in recordings {
        let project = Project::guarded(include_str!("events/beleg.yaml"));
        let events = events.replace("/scratch/", project.path("").to_str().unwrap());
        let gists: Vec<_> = events
            .lines()
            .filter_map(|event| gist(&project.hook(host, event)))
            .collect();

        let asked = if host == "claude-code" {
            "ask ask-marker"
        } else {
            "deny ask-marker"
        };
        let mut expected = vec![
            "deny no-marker",
            "tell mind-marker",
            asked,
            "deny private-keys",
            "deny protect-guard",
        ];
        expected.extend(vec![
            "deny test-before-commit";
            if host == "codex" { 2 } else { 3 }
        ]);
        expected.extend(["tell no-marker", "deny no-marker"]);
        assert_eq!(gists, expected, "{host}");
        project
            .guard(&["replay"])
            .exits(0)
            .says(" 0 with another verdict");
    }
}

#[test]
fn calls_at_once_lose_no_count_and_no_entry() {
    let project = Project::guarded(COUNT);
    let passed: usize = thread::scope(|scope| {
        let workers = [(); 8]
            .map(|()| scope.spawn(|| (0..50).filter(|_| project.tries("ls").is_null()).count()));
        workers
            .into_iter()
            .map(|worker| worker.join().unwrap())
            .sum()
    });
    assert_eq!((passed, project.guard_log().len()), (3, 400));
    let totals = project.guard(&["status", "--json"]).json()["session"]["totals"].clone();
    assert_eq!(totals, json!({"toolCalls": 3, "blocks": 397}));
}

#[test]
fn a_torn_log_line_or_a_damaged_session_does_no_harm() {
    let project = Project::guarded(COUNT);
    project.tries("ls");
    let log = project.read("project/.beleg/guard/log.jsonl");
    project.write(
        "project/.beleg/guard/log.jsonl",
        format!("{log}{}", &log[..40]),
    );
    project.write("project/.beleg/guard/contracts.bin", "torn");
    assert!(project.tries("ls").is_null());
    assert_eq!(project.guard_log().len(), 2);

    project.write(
        "project/.beleg/guard/sessions/claude-code-one.json",
        "{\"vers",
    );
    assert_holds(
        project.tries("ls")["systemMessage"].as_str().unwrap(),
        "damaged",
    );
    assert!(project.tries("ls").is_null());
}

#[cfg(unix)]
#[test]
fn the_log_is_private_and_bounded_and_keeps_no_refused_text() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::guarded("");
    project.calls(
        "Write",
        json!({"file_path": ".env", "content": "KEY=swordfish"}),
    );
    project.tries(&format!(
        "echo '-----BEGIN PRIVATE KEY-----\n{}' > notes",
        "swordfish".repeat(3)
    ));
    let log = project.read("project/.beleg/guard/log.jsonl");
    assert!(log.contains(".env") && !log.contains("swordfish"));

    for _ in 0..3 {
        project.write(
            "project/.beleg/guard/log.jsonl",
            log.repeat((4 << 20) / log.len()),
        );
        (0..2).for_each(|_| drop(project.tries(&format!("echo {}", "x".repeat(100_000)))));
    }
    let files: Vec<_> = fs::read_dir(project.path("project/.beleg/guard"))
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap())
        .collect();
    assert!(files.iter().map(fs::Metadata::len).sum::<u64>() < 5 << 20);
    assert!(
        files
            .iter()
            .all(|file| file.permissions().mode() & 0o077 == 0)
    );
}

#[test]
fn an_unreadable_event_warns_or_blocks_in_each_host() {
    let (lenient, strict) = (
        Project::guarded(""),
        Project::guarded("settings: { onError: block }"),
    );
    let deep = "[".repeat(100_000);
    let no_command = lenient.event(
        "PreToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": 1}}),
    );
    for host in HOSTS {
        for event in [
            &b""[..],
            b"{",
            b"[]",
            b"{}",
            b"\xFF\xFE",
            deep.as_bytes(),
            no_command.as_bytes(),
        ] {
            let reply = lenient.hook(host, event);
            assert!(refusal(&reply).is_none());
            assert_holds(
                reply["systemMessage"].as_str().unwrap(),
                "could not be read",
            );
        }
        assert!(refusal(&strict.hook(host, "{")).is_some());
    }
    assert!(
        lenient
            .hook("codex", lenient.event("SessionStart", json!({})))
            .is_null()
    );
}

#[test]
fn huge_and_deep_calls_are_still_judged() {
    let project = Project::guarded("");
    let text = "a line of text\n".repeat(700_000);
    assert!(
        project
            .calls("Write", json!({"file_path": "a.txt", "content": text}))
            .is_null()
    );
    assert!(
        refusal(&project.tries(&format!("cat > a.txt <<'EOF'\n{text}EOF\ngit reset --hard")))
            .is_some()
    );
    let cut = project.event(
        "PreToolUse",
        json!({"tool_name": "Bash", "tool_input": {"command": "git reset --hard # HALF"}}),
    );
    assert!(
        refusal(&project.hook("codex", cut.replace("HALF", r"\\ud83d \ud83d\ude00 \ud83d")))
            .is_some()
    );
    let reply = project.tries(&format!(
        "{}ls{}",
        "echo $(".repeat(50_000),
        ")".repeat(50_000)
    ));
    assert_holds(
        reply["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap(),
        "could not be analysed",
    );
}

#[test]
fn a_broken_file_keeps_the_last_good_contracts_and_says_so() {
    let project = Project::guarded(&COUNT.replace('3', "1"));
    assert!(project.tries("ls").is_null());
    project.write("project/beleg.yaml", "contarcts: []\n");
    let reply = project.tries("ls");
    assert_holds(refusal(&reply).unwrap(), "[check-in]");
    assert_holds(reply["systemMessage"].as_str().unwrap(), "beleg.yaml:1:1");
    project
        .guard(&["test"])
        .exits(2)
        .says("did you mean `contracts`?");
    project.write("project/beleg.yaml", "version: 1\ncontracts: []\n");
    assert!(project.tries("ls").is_null());

    assert!(refusal(&Project::guarded("profiles: [").tries("git reset --hard")).is_some());
}

#[test]
fn contracts_hold_where_no_state_can_be_kept() {
    let project = Project::guarded("");
    project.write("project/.beleg", "a file in the folder's place");
    assert_holds(
        refusal(&project.tries("git reset --hard")).unwrap(),
        "[discard-changes]",
    );
    assert_holds(
        project.tries("ls")["systemMessage"].as_str().unwrap(),
        "cannot keep its counts",
    );
}

#[test]
fn a_session_keeps_its_project() {
    let project = Project::guarded("");
    project.write("project/sub/beleg.yaml", "profiles: []");
    let reset_in = |folder: &str, session: &str| {
        let fields = json!({"session_id": session, "cwd": project.path(folder), "tool_name": "Bash", "tool_input": {"command": "git reset --hard"}});
        refusal(&project.hook("codex", project.event("PreToolUse", fields))).is_some()
    };
    assert_eq!(
        ["project", "project/sub", "home"].map(|folder| reset_in(folder, "../one")),
        [true; 3]
    );
    assert!(!reset_in("project/sub", "two"));
    assert!(!project.path("home/.beleg").exists());
}

#[test]
fn file_tools_and_patches_have_no_way_out_but_may_read() {
    let project = Project::guarded("profiles: []");
    let home_settings = project.path("home/.claude/settings.json");
    for file in [
        "beleg.yaml",
        "a/beleg.yaml",
        ".claude/settings.local.json",
        home_settings.to_str().unwrap(),
        ".codex/hooks.json",
        ".gemini/settings.json",
        ".opencode/plugins/beleg.js",
        ".beleg/guard/log.jsonl",
        env!("CARGO_BIN_EXE_beleg"),
    ] {
        let patch =
            format!("*** Begin Patch\n*** Update File: a\n*** Move to: {file}\n*** End Patch");
        for (tool, input) in [
            (
                "Write",
                json!({"file_path": file, "content": "{\"disableAllHooks\": true}"}),
            ),
            (
                "Edit",
                json!({"file_path": file, "old_string": "a", "new_string": ""}),
            ),
            ("apply_patch", json!({"command": patch})),
            (
                "mcp__files__move_file",
                json!({"source": file, "destination": "old"}),
            ),
        ] {
            assert!(
                refusal(&project.calls(tool, input)).is_some(),
                "{tool} {file}"
            );
        }
        assert!(project.calls("Read", json!({"file_path": file})).is_null());
    }
    let signed = |file| {
        project.calls(
            "Edit",
            json!({"file_path": file, "new_string": "verified:\n  - by: human:ada"}),
        )
    };
    assert!(refusal(&signed("wiki/tides.md")).is_some() && signed("docs/signing.md").is_null());
}

#[test]
fn a_line_that_exists_is_a_source() {
    let project = Project::guarded("profiles: [socratic]");
    project.write("project/src/a.rs", "one\ntwo\n");
    let is_cited = |answer| {
        project
            .hook(
                "claude-code",
                project.event("Stop", json!({"last_assistant_message": answer})),
            )
            .is_null()
    };
    assert_eq!(
        [
            "See `src/a.rs:2`.",
            "[it](src/a.rs#L1-L2)",
            "src/a.rs:3",
            "src/b.rs:1"
        ]
        .map(is_cited),
        [true, true, false, false]
    );
}

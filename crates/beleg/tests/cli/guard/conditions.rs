//! The conditions of contracts that depend on the disk and on git.

use serde_json::json;

use crate::{
    guard_harness::refusal,
    harness::{Project, assert_holds, string},
};

fn with_contract(keys: &str) -> Project {
    Project::in_git(&format!(
        "contracts: [{{ id: mine, mode: BLOCK, description: Mine, {keys} }}]"
    ))
}

const ON_COMMIT: &str = "triggers: [{ type: command, pattern: git commit }]";

#[test]
fn content_is_about_the_text_that_a_call_adds() {
    let project = with_contract(r"triggers: [{ type: content, pattern: '\.unwrap\(\)' }]");
    project.write("project/src/a.rs", "a.unwrap();\n");
    let edit = |old: &str, new: &str| {
        project.calls(
            "Edit",
            json!({"file_path": "src/a.rs", "old_string": old, "new_string": new}),
        )
    };
    let write =
        |text: &str| project.calls("Write", json!({"file_path": "src/a.rs", "content": text}));
    assert!(edit("a.unwrap();", "let b = a.unwrap();").is_null());
    assert!(write("// A\na.unwrap();\n").is_null());
    assert!(refusal(&edit("a.unwrap();", "a.unwrap().unwrap();")).is_some());
    assert!(refusal(&write("a.unwrap();\nb.unwrap();\n")).is_some());
    project.refuses_only(
        &["echo 'a.unwrap();' >> src/a.rs"],
        &["echo 'a.unwrap();' > src/a.rs"],
    );
    let patch =
        "*** Begin Patch\n*** Update File: src/a.rs\n-a.unwrap();\n+b.unwrap();\n*** End Patch";
    assert!(
        project
            .calls("apply_patch", json!({"command": patch}))
            .is_null()
    );
    project.write("project/src/a.rs", "");
    project.guard(&["replay"]).exits(0);
}

#[test]
fn required_text_may_be_elsewhere_in_the_file_and_removed_text_is_found_on_the_disk() {
    let project = with_contract("triggers: [{ type: content, require: Copyright, path: '*.rs' }]");
    project.write("project/src/a.rs", "// Copyright\na\n");
    let edit = |old: &str| {
        project.calls(
            "Edit",
            json!({"file_path": "src/a.rs", "old_string": old, "new_string": "b"}),
        )
    };
    assert!(edit("a").is_null());
    assert_holds(
        refusal(&edit("// Copyright")).unwrap(),
        "which lacks `Copyright`",
    );

    let project =
        with_contract("triggers: [{ type: content, pattern: '#.test.', change: removed }]");
    project.write("project/src/a.rs", "#[test]\n");
    project.refuses_only(
        &["rm src/a.rs", "echo > src/a.rs"],
        &["rm src/b.rs", "echo >> src/a.rs"],
    );
}

#[test]
fn creating_is_writing_where_there_is_no_file() {
    with_contract("triggers: [{ type: path, pattern: '*.rs', access: create }]").refuses_only(
        &["touch src/c.rs", "mv src/a.rs src/c.rs", "echo >> c.rs"],
        &["echo > src/a.rs", "rm c.rs", "cat c.rs"],
    );
}

#[test]
fn the_branch_is_the_one_that_the_line_leaves_checked_out() {
    let project = with_contract(&format!(
        "{ON_COMMIT}, when: {{ branch: [main, 'release/*'] }}"
    ));
    project.refuses_only(
        &["git commit", "git switch topic; git commit"],
        &[
            "git switch -c topic && git commit",
            "git checkout topic && git commit",
        ],
    );
    project.project_git(&["switch", "-c", "topic"]);
    project.refuses_only(&["git switch release/1; git commit"], &["git commit"]);
    project.guard(&["replay"]).exits(0);
}

#[test]
fn staged_files_include_those_that_the_line_stages() {
    let project = with_contract(&format!(
        "{ON_COMMIT}, when: {{ staged: ['*.sql', src/b.rs] }}"
    ));
    project.write("project/db/new.sql", "new");
    project.refuses_only(
        &[
            "git add -A && git commit",
            "cd db && git add . && git commit",
        ],
        &["git commit -a", "git add src && git commit"],
    );
    project.write("project/src/b.rs", "changed");
    project.refuses_only(&["git commit -am x"], &["git commit -m x"]);
    project.project_git(&["add", "db"]);
    project.refuses_only(&["cd src && git commit -m x"], &[]);
}

#[test]
fn a_run_that_cannot_count_is_pointed_out_at_once() {
    let project = with_contract(&format!(
        "{ON_COMMIT}, unless: {{ ran: cargo test, since: edit }}"
    ));
    project.has_run("touch src/c.rs");
    let reply = project.has_run("cargo test 2>&1 | tail");
    assert_holds(
        string(&reply["hookSpecificOutput"]["additionalContext"]),
        "set -o pipefail",
    );
    assert!(
        project
            .has_run("set -o pipefail; cargo test 2>&1 | tail")
            .is_null()
    );
    assert!(project.has_run("cargo test | head").is_null());
    project.refuses_only(&[], &["git commit"]);
}

//! Git commands that discard something are judged by what they would lose.

use crate::{
    guard_harness::refusal,
    harness::{Project, assert_holds},
};

const DISCARDS: [&str; 6] = [
    "git reset --hard",
    "git checkout .",
    "git checkout HEAD -- src",
    "git restore src/a.rs",
    "git checkout -f main",
    "cd src && git rm -f '*.rs'",
];

#[test]
fn a_discard_passes_only_if_it_loses_nothing_and_a_replay_knows_that() {
    let project = Project::in_git("");
    project.refuses_only(&[], &DISCARDS);
    project.refuses_only(&[], &["git status && git reset --hard && git clean -fd"]);
    project.remove("project/src/a.rs");
    project.refuses_only(&[], &DISCARDS);

    project.write("project/src/a.rs", "changed\n");
    project.refuses_only(&DISCARDS, &["git restore src/b.rs", "git clean -fd"]);
    assert_holds(
        refusal(&project.tries("git reset --hard")).unwrap(),
        "would lose the work in src/a.rs",
    );
    project.project_git(&["add", "-A"]);
    project.refuses_only(
        &["git restore -SW src", "git reset --hard"],
        &["git restore src"],
    );
    project
        .guard(&["replay"])
        .exits(0)
        .says(" 0 with another verdict");
}

#[test]
fn what_is_unknown_counts_as_a_loss() {
    Project::in_git("").refuses_only(
        &[
            "echo x > src/a.rs; git reset --hard",
            "make fmt && git checkout .",
            "git stash pop && git reset --hard",
            "git reset --hard no-such-commit",
            "git --git-dir ../other/.git reset --hard",
            "GIT_DIR=../other/.git git reset --hard",
            "git submodule foreach git reset --hard",
            "cd \"$(find-it)\" && git reset --hard",
        ],
        &[],
    );
}

#[test]
fn cleaning_counts_the_files_that_its_flags_reach() {
    let project = Project::in_git("");
    project.write("project/src/run.log", "ignored");
    project.refuses_only(
        &["git clean -fx src", "git clean -fX src"],
        &["git clean -fd"],
    );
    project.write("project/notes/new.md", "untracked");
    project.refuses_only(
        &["git clean -fd", "git clean -f notes"],
        &[
            "git clean -f",
            "git clean -fd src",
            "git clean -fd -e notes",
            "git reset --hard",
        ],
    );
}

#[test]
fn a_commit_is_lost_unless_something_else_holds_it() {
    let project = Project::in_git("");
    project.project_git(&["branch", "old"]);
    project.project_git(&["switch", "-c", "topic"]);
    project.write("project/new.rs", "new\n");
    project.commit_all();
    assert_holds(
        refusal(&project.tries("git reset --hard HEAD~1")).unwrap(),
        "1 unpushed commit",
    );
    project.project_git(&["switch", "main"]);
    project.refuses_only(
        &["git branch -D topic"],
        &["git branch -D old", "git stash clear"],
    );
    project.project_git(&["update-ref", "refs/remotes/origin/topic", "topic"]);
    project.refuses_only(&[], &["git branch -D topic", "git reset --hard topic"]);

    // The other commit has a file that is untracked here.
    project.write("project/new.rs", "mine\n");
    project.refuses_only(
        &[
            "cd src && git reset --hard topic",
            "git checkout topic -- new.rs",
        ],
        &[],
    );
    project.project_git(&["stash", "-u"]);
    project.refuses_only(&["git stash drop"], &[]);
}

#[test]
fn a_worktree_in_a_temporary_folder_is_still_the_project() {
    let project = Project::in_git("");
    let elsewhere = Project::empty();
    let tree = elsewhere.path("tree").display().to_string();
    project.project_git(&["worktree", "add", &tree]);
    let lines = [
        format!("git -C {tree} reset --hard"),
        format!("git worktree remove -f {tree}"),
    ];
    let lines = lines.each_ref().map(String::as_str);
    project.refuses_only(&[], &lines);
    elsewhere.write("tree/src/a.rs", "changed\n");
    project.refuses_only(&lines, &[]);
    project.refuses_only(&[&format!("cat {tree}/.env")], &[]);
}

#[test]
fn work_counts_even_if_git_status_does_not_call_it_modified() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let project = Project::in_git("");
        project.project_git(&["update-index", flag, "src/a.rs"]);
        project.write("project/src/a.rs", "changed\n");
        project.refuses_only(
            &["git reset --hard"],
            &["git restore src/b.rs", "rm src/a.rs"],
        );
        project.guard(&["snapshots"]).says("saved      src/a.rs");
    }
    let project = Project::in_git("");
    project.remove("project/src/a.rs");
    project.write("project/src/a.rs/new", "mine");
    project.refuses_only(&["git restore ."], &[]);
}

#[test]
fn a_folder_with_the_name_of_a_branch_is_still_a_path() {
    let project = Project::in_git("");
    project.project_git(&["branch", "src"]);
    project.write("project/src/a.rs", "changed\n");
    project.refuses_only(&["git checkout -- src .gitignore"], &[]);
}

//! Nothing is lost: not to a kill, a second run, a full disk, a deletion or a slip.

use std::process::{Child, Stdio};

use crate::harness::{NEXT_DAY, Project, Run};

/// A compiled project with an edited page, all of whose sources have changed since.
fn changed_project() -> Project {
    let project = Project::with(&[]);
    let write = |pages, verb: &str| {
        (0..pages).for_each(|n| {
            project.write(
                &format!("raw/n{n}.md"),
                format!("# Note {n}x\n\nThe boat {verb} at quay number {n}.\n"),
            )
        });
    };
    write(60, "lies");
    project.compile();
    project.replace("wiki/note-7x.md", "## From", "My own words.\n\n## From");
    write(90, "moors");
    project
}

fn start_compile(project: &Project) -> Child {
    project
        .command(&["compile"])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

#[test]
fn a_kill_at_any_stage_leaves_whole_files_and_the_next_run_finishes() {
    let unbroken = changed_project();
    let before = unbroken.wiki();
    unbroken.compile();
    let after = unbroken.wiki();

    // Each of these files appears at a later stage of the run.
    for sign in [
        ".lock",
        ".lock/.pending",
        ".lock/.pending/1-0",
        ".lock/.pending/commit.json",
        "note-60x.md",
        "note-89x.md",
    ] {
        let project = changed_project();
        let mut run = start_compile(&project);
        while !project.path("wiki").join(sign).exists() && run.try_wait().unwrap().is_none() {}
        run.kill().unwrap();
        run.wait().unwrap();
        for (name, text) in project
            .wiki()
            .iter()
            .filter(|(name, _)| !name.contains(".pending"))
        {
            assert!(
                [&before, &after]
                    .iter()
                    .any(|wiki| wiki.get(name) == Some(text)),
                "{name} is torn after a kill at {sign}"
            );
        }
        project.compile();
        assert_eq!(project.wiki(), after, "after a kill at {sign}");
    }
}

#[test]
fn an_edit_between_a_kill_and_the_next_run_is_kept() {
    let project = changed_project();
    let mut run = start_compile(&project);
    while !project.path("wiki/.lock/.pending/commit.json").exists()
        && run.try_wait().unwrap().is_none()
    {}
    run.kill().unwrap();
    run.wait().unwrap();
    project.replace(
        "wiki/note-9x.md",
        "## From",
        "Written after the kill.\n\n## From",
    );
    project.compile();
    let page = project.read("wiki/note-9x.md");
    assert!(
        page.contains("Written after the kill.")
            && page.contains("moors")
            && !page.contains("lies"),
        "{page}"
    );
}

#[test]
fn runs_at_once_do_not_interleave() {
    let (alone, crowded) = (changed_project(), changed_project());
    alone.compile();
    let runs: Vec<_> = (0..4).map(|_| start_compile(&crowded)).collect();
    assert!(
        runs.into_iter()
            .all(|mut run| run.wait().unwrap().success())
    );
    assert_eq!(crowded.wiki(), alone.wiki());
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_changes_nothing() {
    let project = changed_project();
    let before = project.wiki();
    // The pages fit under this limit on file size, and the index does not.
    let limited = "trap '' XFSZ; ulimit -f 8; exec \"$0\" compile";
    Run::of(
        project
            .command_of("/bin/sh")
            .args(["-c", limited, env!("CARGO_BIN_EXE_beleg")]),
    )
    .exits(2)
    .says("cannot write");
    assert_eq!(project.wiki(), before);
    assert_eq!(project.compile()["pages"], 90);
}

#[test]
fn deleted_pages_index_and_log_come_back_as_they_were() {
    let project = Project::compiled();
    let before = project.wiki();
    for deleted in [
        &["tides.md"][..],
        &["tides.md", "winds.md", "index.md", "log.md"],
    ] {
        deleted
            .iter()
            .for_each(|name| project.remove(&format!("wiki/{name}")));
        Run::of(
            project
                .command(&["compile"])
                .env("SOURCE_DATE_EPOCH", NEXT_DAY),
        )
        .exits(0)
        .says("restored");
        assert_eq!(project.wiki(), before);
    }
}

#[test]
fn a_deprecated_page_may_be_deleted() {
    let project = Project::compiled();
    project.remove("raw/winds.md");
    project.compile();
    project.remove("wiki/winds.md");
    project.compile();
    assert!(project.wiki().keys().all(|name| !name.contains("winds")));
    project.run(&["check"]).exits(0).says("0 warnings");
}

#[test]
fn a_missing_or_mistyped_folder_orphans_nothing() {
    let project = Project::compiled();
    let before = project.wiki();
    project
        .run(&["compile", "rwa"])
        .exits(2)
        .says("did you mean `raw`?");
    project.write("pictures/a.png", "");
    project
        .run(&["compile", "pictures"])
        .exits(2)
        .says("holds no Markdown");
    project.rename("raw", "elsewhere");
    project.run(&["compile"]).exits(2).says("--forget raw");
    assert_eq!(project.wiki(), before);
}

//! Nothing is lost: not to a kill, a second run, a full disk, a deletion or a slip.
//!
//! A compile stages its files in a pending folder, commits their list, and then publishes them one
//! by one. The tests stop it in each of these stages, and assert from what it left that they did.
#![cfg(unix)]

use std::{
    collections::BTreeMap,
    fs::{self, File},
    os::unix::fs::OpenOptionsExt,
    process::{Command, Stdio},
    sync::Once,
    thread,
    time::Duration,
};

use crate::{
    harness::{Project, Run, assert_holds, assert_lacks, kill_running, program},
    scripted_model::{ScriptedModel, honest},
};

const PENDING_FOLDER: &str = "wiki/.lock/.pending";
const COMMIT_FILE: &str = "wiki/.lock/.pending/commit.json";

/// How the scripted model starts each claim.
const STYLE: &str = "Briefly";

/// A wiki's files with their text.
type Files = BTreeMap<String, String>;

fn write_notes(project: &Project, count: usize, verb: &str) {
    for number in 0..count {
        let text = format!("# Note {number}x\n\nThe boat {verb} at quay number {number}.\n");
        project.write(&format!("raw/n{number}.md"), text);
    }
}

/// A wiki of 60 pages, one of them edited. Its sources have all changed, and 30 more have come.
fn changed_project() -> Project {
    let project = Project::empty();
    write_notes(&project, 60, "lies");
    project.compile();
    project.replace("wiki/note-7x.md", "## From", "My own words.\n\n## From");
    write_notes(&project, 90, "moors");
    project
}

/// The wiki without its pending folder.
fn published_files(project: &Project) -> Files {
    let mut files = project.wiki();
    files.retain(|name, _| !name.contains(".pending"));
    files
}

/// Runs a compile with a model, and kills it when it is about to publish the new page `page`.
///
/// A compile reads each file once more before it replaces it. So a named pipe in the page's place
/// stops it there for as long as the test likes. The pipe is made during a call of the model,
/// because by then the compile has read the old wiki, and it has not yet published anything.
fn kill_before_publishing(project: &Project, page: &str) {
    let pipe = project.path("wiki").join(page);
    let model = ScriptedModel::start({
        let pipe = pipe.clone();
        let first_call = Once::new();
        move |call| {
            first_call.call_once(|| {
                Run::of(Command::new("mkfifo").arg(&pipe)).exits(0);
            });
            honest(STYLE, call)
        }
    });
    let mut command = project.command_with(&model, "openai/m", &["compile"]);
    let mut run = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();

    // With this flag, a pipe opens for writing only once another process is reading it.
    let mut options = File::options();
    options.write(true).custom_flags(nix::libc::O_NONBLOCK);
    let _writer = loop {
        if let Ok(writer) = options.open(&pipe) {
            break writer;
        }
        assert_eq!(
            run.try_wait().unwrap(),
            None,
            "the compile never read {page}"
        );
        thread::sleep(Duration::from_millis(5));
    };
    kill_running(run);
    fs::remove_file(pipe).unwrap();
    assert!(project.path(COMMIT_FILE).exists());
}

#[test]
fn a_kill_before_the_commit_changes_nothing_and_the_next_run_finishes() {
    let uninterrupted = changed_project();
    uninterrupted.compile();

    // The first limit is below the size of a page's record, and the second below that of the
    // index. Only the list of all changes is larger than the third.
    for max_bytes in [512, 4 << 10, 16 << 10] {
        let project = changed_project();
        let before = project.wiki();
        project.kill_at_file_size(max_bytes, &["compile"]);
        assert!(
            project.files_in(PENDING_FOLDER).len() > 1,
            "nothing was staged"
        );
        assert!(!project.path(COMMIT_FILE).exists());
        assert_eq!(published_files(&project), before);

        project.compile();
        assert_eq!(
            project.wiki(),
            uninterrupted.wiki(),
            "with the limit {max_bytes}"
        );
    }
}

#[test]
fn a_kill_after_the_commit_leaves_whole_files_and_the_next_run_finishes() {
    let uninterrupted = changed_project();
    let before = uninterrupted.wiki();
    uninterrupted
        .run_with(&ScriptedModel::honest(STYLE), &["compile"])
        .exits(0);
    let after = uninterrupted.wiki();

    for page in ["note-60x.md", "note-89x.md"] {
        let project = changed_project();
        kill_before_publishing(&project, page);
        let halfway = published_files(&project);
        assert!(halfway != before, "nothing was published before {page}");
        assert!(halfway != after, "all was published before {page}");
        for (name, text) in &halfway {
            let is_whole = before.get(name) == Some(text) || after.get(name) == Some(text);
            assert!(is_whole, "{name} is torn after a kill at {page}");
        }

        project.compile();
        assert_eq!(project.wiki(), after, "after a kill at {page}");
    }
}

#[test]
fn an_edit_between_a_kill_and_the_next_run_is_kept() {
    let project = changed_project();
    kill_before_publishing(&project, "note-60x.md");
    let published = "wiki/note-1x.md";
    let still_pending = "wiki/note-9x.md";
    assert_holds(&project.read(published), "moors");
    assert_holds(&project.read(still_pending), "lies");

    for page in [published, still_pending] {
        project.replace(page, "## From", "Written after the kill.\n\n## From");
    }
    project.compile();
    for page in [published, still_pending] {
        let text = project.read(page);
        assert_holds(&text, "Written after the kill.");
        assert_holds(&text, "moors");
        assert_lacks(&text, "lies");
    }
}

#[test]
fn runs_at_once_do_not_interleave() {
    let alone = changed_project();
    alone.compile();

    let crowded = changed_project();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| crowded.compile());
        }
    });
    assert_eq!(crowded.wiki(), alone.wiki());
}

#[test]
fn a_write_that_fails_changes_nothing() {
    let project = changed_project();
    let before = project.wiki();
    // The pages fit under this limit on file size, and the index does not. With the signal
    // ignored, its write fails as it would on a full disk.
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" compile";
    let mut shell = project.command_of("/bin/sh");
    Run::of(shell.args(["-c", script, &program()]))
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
        for name in deleted {
            project.remove(&format!("wiki/{name}"));
        }
        project.run_next_day(&["compile"]).exits(0).says("restored");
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
    for name in project.wiki().keys() {
        assert_lacks(name, "winds");
    }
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

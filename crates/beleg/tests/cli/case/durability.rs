//! A case survives a kill, a move to another checkout and a second process.
#![cfg(unix)]

use std::{
    process::{Child, Stdio},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use serde_json::{Value, json};

use crate::{
    case_harness::{READER_CALLS, REPORT, reader},
    harness::{KEY, Project, assert_lacks, kill_running, string},
    scripted_model::{Response, ScriptedModel},
};

/// How long a test waits for a call before it fails. A sound run never comes near it.
const CALL_DEADLINE: Duration = Duration::from_secs(120);

/// The case that a run ends with if nothing interrupts it.
fn uninterrupted_case() -> Value {
    let project = Project::with_bug();
    project
        .run_with(&ScriptedModel::start(reader), &["investigate", REPORT])
        .exits(0);
    project.last_case()
}

/// The path of the latest case's journal.
fn journal_file(project: &Project) -> String {
    let case = project.case(&["show", "last", "--json"]).json();
    format!(".beleg/cases/{}/journal.jsonl", string(&case["case"]))
}

/// A model that never answers, and reports each call that it gets.
struct StallingModel {
    model: ScriptedModel,
    calls: Receiver<()>,
}

impl StallingModel {
    fn start() -> Self {
        let (sender, calls) = mpsc::channel();
        let model = ScriptedModel::start(move |_| {
            sender.send(()).unwrap();
            Response::Stall
        });
        Self { model, calls }
    }

    /// Starts beleg, and returns its process once that is waiting for this model's answer.
    fn run_until_call(&self, project: &Project, arguments: &[&str]) -> Child {
        let mut command = project.command_with(&self.model, "openai/m", arguments);
        let child = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        self.calls.recv_timeout(CALL_DEADLINE).unwrap();
        child
    }
}

#[test]
fn two_kills_in_every_step_change_nothing_but_the_spending() {
    let project = Project::with_bug();
    project.investigate(&[]);
    let stalling = StallingModel::start();
    let model = ScriptedModel::start(reader);
    let resume = [
        "case",
        "resume",
        "last",
        "--model",
        "openai/m",
        "--model-url",
        &model.url,
    ];

    for step in 0..READER_CALLS {
        // The first kill comes while the step's call is in flight.
        kill_running(stalling.run_until_call(&project, &["case", "resume", "last"]));
        assert_eq!(project.last_case()["budget"], json!([step, step]));

        // The second comes when the answer has been paid for and stored, but not yet journalled.
        // A stored answer fits in 512 bytes, and the journal does not.
        project.kill_at_file_size(512, &resume);
        assert_eq!(model.calls().len(), step + 1);
        assert_eq!(project.last_case()["budget"], json!([step, step]));
    }

    project.case(&resume[1..]).exits(0);
    assert_eq!(project.last_case(), uninterrupted_case());
    assert_eq!(model.calls().len(), READER_CALLS);
}

#[test]
fn a_torn_entry_is_made_again_from_the_stored_answer() {
    let project = Project::with_bug();
    let model = ScriptedModel::start(reader);
    project.run_with(&model, &["investigate", REPORT]).exits(0);
    let expected = project.last_case();
    let file = journal_file(&project);
    let journal = project.read(&file);

    let in_last_entry = journal.len() - 1;
    let in_a_middle_entry = journal.len() * 2 / 3;
    let in_second_entry = journal.find('\n').unwrap() + 9;
    for cut in [in_last_entry, in_a_middle_entry, in_second_entry] {
        project.write(&file, &journal[..cut]);
        project
            .run_with(&model, &["case", "resume", "last"])
            .exits(0);
        assert_eq!(project.last_case(), expected);
        assert_eq!(model.calls().len(), READER_CALLS);
    }
}

#[test]
fn a_call_in_flight_stays_charged_and_a_second_process_is_refused() {
    let project = Project::with_bug();
    let stalling = StallingModel::start();
    let run = stalling.run_until_call(&project, &["investigate", REPORT]);
    project
        .case(&["next", "last"])
        .exits(2)
        .says("another process");
    kill_running(run);

    let case = project.case(&["show", "last", "--json"]).json();
    assert!(case["budget"]["tokens"].as_u64().unwrap() > 8000);
    project.case(&["next", "last"]).exits(0);
}

#[test]
fn an_answer_that_is_sent_again_after_a_kill_counts_once() {
    let project = Project::with_bug();
    project.investigate(&[]);
    let read = json!({"next": {"kind": "read", "path": project.path("total.sh")}});
    project.answer(&read).exits(0);
    let expected = project.last_case();
    assert_eq!(expected["evidence"][1]["action"]["path"], "total.sh");

    // A kill would leave this: the answer is journalled, and its tool's result is torn.
    let file = journal_file(&project);
    let journal = project.read(&file);
    project.write(&file, &journal[..journal.len() - 1]);
    project
        .answer(&read)
        .exits(1)
        .says("read the next request first");
    assert_eq!(project.last_case(), expected);
}

#[test]
fn an_export_goes_on_in_another_checkout() {
    let model = ScriptedModel::start(reader);
    let first = Project::with_bug();
    first
        .run_with(&model, &["investigate", REPORT, "--max-steps", "7"])
        .exits(1);
    let elsewhere = Project::empty();
    let file = elsewhere.path("case.json").display().to_string();
    first.case(&["export", "last", &file]).exits(0);
    let export = elsewhere.read("case.json");
    for private in [first.path("").to_str().unwrap(), KEY, &model.url] {
        assert_lacks(&export, private);
    }

    // Git or a mail program may change the line ends on the way.
    elsewhere.write("case.json", export.replace('\n', "\r\n"));
    let second = Project::with_bug();
    assert_eq!(second.case(&["import", &file]).exits(0).stderr, "");
    for project in [&first, &second] {
        project
            .run_with(&model, &["case", "resume", "last", "--max-steps", "100"])
            .exits(0);
    }
    assert_eq!(second.last_case(), first.last_case());
    second
        .case(&["import", &file])
        .exits(2)
        .says("has gone on since");

    let changed = Project::with_bug();
    changed.replace("long.txt", "Line 5 ", "Line five ");
    changed
        .case(&["import", &file])
        .exits(0)
        .says("repository has changed")
        .says("E2 (long.txt)");
    first
        .case(&["export", "last", "total.sh"])
        .exits(2)
        .says("is no export");
}

#[test]
fn a_damaged_export_is_refused_whole() {
    let first = Project::with_bug();
    first.investigate(&[]);
    first.case(&["export", "last", "case.json"]).exits(0);
    let export = first.read("case.json");

    let second = Project::with_bug();
    for damaged in [
        export[..export.len() / 2].to_owned(),
        export.replace("too high", "too low!"),
        export.replace("100", "900"),
        String::new(),
    ] {
        second.write("case.json", damaged);
        second
            .case(&["import", "case.json"])
            .exits(2)
            .says("no whole export");
    }
    second.write(
        "case.json",
        export.replacen("\"version\":2", "\"version\":99", 1),
    );
    second
        .case(&["import", "case.json"])
        .exits(2)
        .says("update beleg");
    assert!(!second.path(".beleg").exists());
}

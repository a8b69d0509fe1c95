//! A case survives a kill, a move to another checkout and a second process.

use std::{fs, process::Stdio, sync::mpsc, thread, time::Duration};

use serde_json::Value;

use crate::{
    case_harness::{REPORT, reader},
    harness::{KEY, Project},
    scripted_model::{Response, ScriptedModel},
};

fn unbroken() -> Value {
    let project = Project::with_bug();
    project
        .run_with(&ScriptedModel::start(reader), &["investigate", REPORT])
        .exits(0);
    project.last_case()
}

fn journal(project: &Project) -> String {
    let id = project.case(&["show", "last", "--json"]).json()["case"]
        .as_str()
        .unwrap()
        .to_owned();
    format!(".beleg/cases/{id}/journal.jsonl")
}

#[test]
fn a_kill_at_any_moment_changes_nothing_but_the_spending() {
    let (called, calls) = mpsc::channel();
    let model = ScriptedModel::start(move |call| {
        let _ = called.send(());
        reader(call)
    });
    let project = Project::with_bug();
    project.investigate(&[]);
    let mut kills = 0;
    while kills < 200 && project.last_case()["state"] == "open" {
        let mut child = project
            .command_with(&model, "openai/m", &["case", "resume", "last"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // The pause after the call grows, so that the kills land all over a step.
        let _ = calls.recv_timeout(Duration::from_secs(2));
        thread::sleep(Duration::from_micros(400 * kills));
        child.kill().unwrap();
        child.wait().unwrap();
        calls.try_iter().count();
        kills += 1;
    }
    assert_eq!(project.last_case(), unbroken());
    assert!(model.calls().len() as u64 <= 13 + kills);
}

#[test]
fn a_torn_entry_is_made_again_from_the_stored_answer() {
    let (project, model) = (Project::with_bug(), ScriptedModel::start(reader));
    project.run_with(&model, &["investigate", REPORT]).exits(0);
    let (file, expected) = (journal(&project), project.last_case());
    let whole = project.read(&file);
    for length in [
        whole.len() - 1,
        whole.len() * 2 / 3,
        whole.find('\n').unwrap() + 9,
    ] {
        project.write(&file, &whole[..length]);
        project
            .run_with(&model, &["case", "resume", "last"])
            .exits(0);
        assert_eq!(
            (project.last_case(), model.calls().len()),
            (expected.clone(), 13)
        );
    }
}

#[test]
fn a_call_in_flight_stays_charged_and_a_second_process_is_refused() {
    let (called, calls) = mpsc::channel();
    let model = ScriptedModel::start(move |_| {
        called.send(()).unwrap();
        Response::Stall
    });
    let project = Project::with_bug();
    let mut child = project
        .command_with(&model, "openai/m", &["investigate", REPORT])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    calls.recv_timeout(Duration::from_secs(60)).unwrap();
    project
        .case(&["next", "last"])
        .exits(2)
        .says("another process");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(
        project.case(&["show", "last", "--json"]).json()["budget"]["tokens"]
            .as_u64()
            .unwrap()
            > 8000
    );
    project.case(&["next", "last"]).exits(0);
}

#[test]
fn an_answer_that_is_sent_again_after_a_kill_counts_once() {
    let project = Project::with_bug();
    project.investigate(&[]);
    let read = serde_json::json!({"next": {"kind": "read", "path": project.path("total.sh")}});
    project.answer(&read).exits(0);
    let (file, expected) = (journal(&project), project.last_case());
    assert_eq!(expected["evidence"][1]["action"]["path"], "total.sh");
    let whole = project.read(&file);
    project.write(&file, &whole[..whole.len() - 1]);
    project
        .answer(&read)
        .exits(1)
        .says("read the next request first");
    assert_eq!(project.last_case(), expected);
}

#[test]
fn an_export_goes_on_in_another_checkout() {
    let model = ScriptedModel::start(reader);
    let (first, second, changed) = (
        Project::with_bug(),
        Project::with_bug(),
        Project::with_bug(),
    );
    first
        .run_with(&model, &["investigate", REPORT, "--max-steps", "7"])
        .exits(1);
    let elsewhere = Project::with(&[]);
    let file = elsewhere.path("case.json").display().to_string();
    first.case(&["export", "last", &file]).exits(0);
    let export = fs::read_to_string(&file).unwrap();
    assert!(
        [first.path("").to_str().unwrap(), KEY, &model.url]
            .iter()
            .all(|private| !export.contains(private))
    );

    fs::write(&file, export.replace('\n', "\r\n")).unwrap();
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
    let (first, second) = (Project::with_bug(), Project::with_bug());
    first.investigate(&[]);
    first.case(&["export", "last", "case.json"]).exits(0);
    let export = first.read("case.json");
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
        export.replacen("\"version\":1", "\"version\":2", 1),
    );
    second
        .case(&["import", "case.json"])
        .exits(2)
        .says("update beleg");
    assert!(!second.path(".beleg").exists());
}

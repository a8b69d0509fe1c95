//! Cases and exports of each format version.

use std::{fs, path::PathBuf};

use evidence::Digest;
use serde_json::json;

use super::{TestCase, conclusion};
use crate::{
    Cases, Ending, Record, Standing,
    journal::{Action, Edit, Entry, Proof, Verdict, format},
    replay,
    scratch::Scratch,
    state::{Need, State},
    view::CaseView,
};

/// A confirmed case that the first release has exported.
const FIRST_RELEASE_EXPORT: &str = include_str!("../../../../../examples/timetable/case.json");

fn first_release_record() -> Record {
    Record::from_export(FIRST_RELEASE_EXPORT.as_bytes()).unwrap()
}

fn journal_path(case: &TestCase) -> PathBuf {
    case.folder.answers().with_file_name("journal.jsonl")
}

fn journal_text(case: &TestCase) -> String {
    fs::read_to_string(journal_path(case)).unwrap()
}

/// A new case whose one entry is rewritten as the first release would have written it.
fn case_of_version_1() -> TestCase {
    let case = TestCase::usual();
    let journal = journal_text(&case).replacen(r#"{"version":2"#, r#"{"version":1"#, 1);
    fs::write(journal_path(&case), journal).unwrap();
    case
}

/// Concludes with a patch to the blamed file and to a test, and returns the files of the proof.
fn conclude_with_a_test(case: &TestCase) -> Vec<String> {
    case.accept(conclusion(json!({"patch": [
        {"path": "long.py", "old": "value_9 =", "new": "nine ="},
        {"path": "tests/test_long.py", "old": "False", "new": "True"},
    ]})));
    let Some(Ending::Concluded {
        proof: Some(proof), ..
    }) = case.state().ending
    else {
        panic!("the case has no proof");
    };
    proof.passing.into_iter().map(|edit| edit.path).collect()
}

#[test]
fn an_export_of_the_first_release_is_confirmed_replays_and_is_written_back_unchanged() {
    let record = first_release_record();
    assert!(record.state().is_confirmed());
    let replay = replay(&record, |_, _| {}).unwrap();
    assert!(replay.ok, "{replay:?}");
    assert_eq!(replay.rebuilt, replay.requests, "{replay:?}");

    let scratch = Scratch::with(&[]);
    let folder = Cases::new(scratch.root(), String::new())
        .import(&record)
        .unwrap();
    assert_eq!(
        Record::of(&folder).unwrap().to_export().unwrap(),
        FIRST_RELEASE_EXPORT
    );
}

#[test]
fn a_new_case_records_its_proof() {
    let case = TestCase::usual();
    assert_eq!(conclude_with_a_test(&case), ["long.py"]);
    assert!(journal_text(&case).contains(r#""proof":{"failing":[],"passing":[{"path":"long.py""#));

    let export = case.record().to_export().unwrap();
    assert!(export.starts_with(r#"{"format":"beleg case","version":2,"#));
    assert_eq!(
        Record::from_export(export.as_bytes()).unwrap().state(),
        &case.state()
    );
}

#[test]
fn a_resumed_case_of_version_1_stays_in_that_version() {
    let mut case = case_of_version_1();
    case.read_further();
    assert_eq!(conclude_with_a_test(&case), ["long.py"]);
    assert!(!journal_text(&case).contains("proof"));
    let export = case.record().to_export().unwrap();
    assert!(export.starts_with(r#"{"format":"beleg case","version":1,"#));
}

#[test]
fn the_recorded_proof_decides_which_runs_a_case_needs() {
    // No rule of this build would choose this patch, so only the journal can be its source.
    let passing = vec![Edit {
        path: "tests/other.mjs".to_owned(),
        old: String::new(),
        new: "x".to_owned(),
    }];
    let mut journal = first_release_record().journal;
    assert_eq!(State::of(&journal).unwrap().standing(), Standing::Closed);
    let position = journal
        .iter()
        .rposition(|entry| matches!(entry, Entry::Answered(_)))
        .unwrap();
    if let Entry::Answered(answered) = &mut journal[position]
        && let Verdict::Accepted { proof, .. } = &mut answered.verdict
    {
        *proof = Some(Proof {
            failing: Vec::new(),
            passing: passing.clone(),
        });
    }

    let need = State::of(&journal).unwrap().need();
    assert!(matches!(need, Some(Need::Tool(Action::Run { patch })) if patch == passing));
    let error = format::encode(&journal[position], 1).err().unwrap();
    assert_eq!(error.code, "older-format");
}

#[test]
fn an_export_with_another_version_in_its_envelope_is_refused() {
    let code_of = |export: &str| Record::from_export(export.as_bytes()).err().unwrap().code;
    let with_version = |version: &str| FIRST_RELEASE_EXPORT.replacen(r#""version":1"#, version, 1);
    assert_eq!(code_of(&with_version(r#""version":0"#)), "damaged-export");
    assert_eq!(code_of(&with_version(r#""version":2"#)), "damaged-export");
    assert_eq!(code_of(&with_version(r#""version":3"#)), "newer-format");
    assert_eq!(
        code_of(r#"{"format":"beleg case","version":3,"other":[]}"#),
        "newer-format"
    );
}

#[test]
fn a_journal_of_a_later_version_asks_for_an_update() {
    let case = TestCase::usual();
    fs::write(journal_path(&case), "{\"opened\":{\"version\":3}}\n").unwrap();
    assert_eq!(case.folder.state().unwrap_err().code, "newer-format");
}

#[test]
fn the_digest_of_a_tree_is_that_of_the_first_release() {
    let scratch = Scratch::with(&[("a.txt", "one\r\n")]);
    let file = u64::from_str_radix(&Digest::of("one\n").to_string(), 16).unwrap();
    let expected = Digest::of_parts([format!("a.txt Some(Digest({file}))")]);
    assert_eq!(scratch.open("").tree_digest(), expected);
}

#[test]
fn the_view_of_a_case_can_be_read_back() {
    let record = first_release_record();
    let view = CaseView::new(&record.id, record.state(), &record.spending);
    let json = serde_json::to_string(&view).unwrap();
    assert_eq!(serde_json::from_str::<CaseView>(&json).unwrap(), view);
}

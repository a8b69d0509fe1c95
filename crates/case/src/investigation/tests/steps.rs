//! What each kind of answer does to a case.

use model::Reply;
use serde_json::json;

use super::{BUDGET, TestCase, conclusion, quote, recall};
use crate::{
    Standing,
    journal::{Answered, Budget, Entry, Limit, Phase},
    replay,
};

#[test]
fn a_checkpoint_that_recalls_saves_the_state_shows_the_page_and_runs_no_tool() {
    let mut case = TestCase::usual();
    case.fill_window();
    let before = case.state();
    case.accept(recall("E2", 2));

    let after = case.state();
    let request = case.request();
    assert_eq!(
        (
            request.phase,
            request.messages.len(),
            after.working_state.as_str()
        ),
        ("step", 4, "WORKING STATE")
    );
    assert_eq!(
        (after.tools, &after.evidence, &after.hypotheses),
        (before.tools, &before.evidence, &before.hypotheses)
    );
    assert_eq!(
        (after.steps, after.generation),
        (before.steps + 1, before.generation + 1)
    );
    for part in [
        "WORKING STATE",
        "H1 (selected): Nine is off",
        "C1 in E2: \"value_11 = compute(11,\"",
        "page 2 of",
        "|value_500 =",
    ] {
        assert!(request.messages[3].content.contains(part), "{part}");
    }
}

#[test]
fn in_window_version_1_that_recall_keeps_the_latest_turns() {
    let mut case = TestCase::with_window_version(1);
    case.fill_window();
    let before = case.request();
    let last = format!("E{} (read", case.state().evidence.len());
    case.accept(recall("E2", 2));
    let after = case.request();
    let text = case.request_text();
    assert!(after.phase == "step" && (5..before.messages.len()).contains(&after.messages.len()));
    assert!(text.contains(&last) && text.contains("page 2 of") && text.contains("WORKING STATE"));

    while case.state().phase() != Some(Phase::Checkpoint) {
        case.read_on();
    }
    case.read_on();
    assert_eq!(case.request().messages.len(), 4);
}

#[test]
fn a_checkpoints_tool_runs_once_and_a_blank_state_keeps_the_findings() {
    let mut case = TestCase::usual();
    case.fill_window();
    let tools = case.state().tools;
    case.accept(json!({"next": {"kind": "search", "query": "value_77 "}}));
    assert_eq!(
        (case.state().tools, case.request().phase),
        (tools + 1, "step")
    );
    assert!(
        case.state().working_state.contains("Reading on.")
            && case.request_text().contains(": value_77 =")
    );
}

#[test]
fn unknown_references_and_pages_are_refused() {
    for (answer, fault) in [
        (recall("E99", 0), "/next/evidence: must be one of E1 to E1"),
        (recall("E01", 0), "/next/evidence: must be one of E1 to E1"),
        (
            recall("E1", 1),
            "/next/page: that evidence has the pages 0 to 0",
        ),
        (
            conclusion(json!({"quotes": [quote("E1", "IS WRONG")]})),
            "/next/quotes/0/quote: is not in that evidence",
        ),
        (
            conclusion(json!({"path": "../long.py"})),
            "/next/path: the path holds `..`",
        ),
        (
            conclusion(json!({"line": 3000})),
            "/next/line: the file has 2999 lines",
        ),
        (
            conclusion(json!({"patch": [{"path": "long.py", "old": "compute", "new": ""}]})),
            "/next/patch/0/old: stands in the file more",
        ),
        (
            json!({
                "hypotheses": [{"id": "H1", "claim": "x", "status": "ruled_out"}],
                "next": {"kind": "give_up"},
            }),
            "/hypotheses/0/against",
        ),
    ] {
        let case = TestCase::usual();
        let faults = case.faults(&answer);
        assert!(
            faults.len() == 1 && faults[0].starts_with(fault),
            "{faults:?}"
        );
        assert_eq!(
            (case.state().standing(), case.state().hypotheses.all().len()),
            (Standing::Open, 0)
        );
    }
}

#[test]
fn feedback_names_the_kind_and_what_is_allowed_and_repeats_no_value() {
    let case = TestCase::usual();
    let step = concat!(
        "/next/kind: must be one of ",
        r#"["search","read","outline","history","recall","conclude","give_up"]"#
    );
    assert_eq!(
        case.faults(&json!({"next": {"kind": "run", "SECRET": "SECRET"}})),
        [step]
    );
    assert_eq!(
        case.faults(&json!({"next": {"kind": "read", "path": "a", "SECRET": 1}})),
        ["/next: allows only the keys kind, path, line"]
    );
    assert!(case.request_text().contains(step) && !case.request_text().contains("SECRET"));

    let update = json!({"id": "H1", "claim": "Nine", "support": [quote("E1", "is wrong")]});
    case.accept(json!({"hypotheses": [update], "next": {"kind": "recall", "evidence": "E1"}}));
    assert_eq!(case.request().phase, "assessment");
    assert_eq!(
        case.faults(&recall("E1", 0)),
        [r#"/next/kind: must be one of ["continue","conclude"]"#]
    );
}

#[test]
fn a_release_raises_the_generation_by_one_and_changes_nothing_else() {
    let mut case = TestCase::usual();
    case.read_on();
    for _ in 0..2 {
        assert!(case.drive(|driver| driver.release()).is_err());
        for _ in 0..3 {
            case.faults(&json!("no"));
        }
        let blocked = case.state();
        let spent = case.folder.spending().unwrap().account;
        assert_eq!(
            (
                blocked.standing(),
                case.drive(|driver| driver.answer("{}").unwrap())
            ),
            (Standing::Blocked, None)
        );
        case.drive(|driver| driver.release()).unwrap();
        let open = case.state();
        assert_eq!(
            (open.standing(), open.generation),
            (Standing::Open, blocked.generation + 1)
        );
        assert_eq!(
            (open.steps, open.tools, open.evidence),
            (blocked.steps, blocked.tools, blocked.evidence)
        );
        assert_eq!(case.folder.spending().unwrap().account, spent);
    }
}

#[test]
fn a_conclusion_must_answer_its_counter_evidence() {
    let mut case = TestCase::usual();
    case.fill_window();
    assert_eq!(
        case.faults(&conclusion(json!({}))),
        ["/next/rebuttals: must answer the selected hypothesis's counter-evidence: C1"]
    );
    let lines = quote("E2", "value_9 = compute(9, 'größe')\nvalue_10 =");
    case.accept(conclusion(
        json!({"quotes": [lines], "rebuttals": [{"counter": "C1", "answer": "Eleven is unused."}]}),
    ));
    let report = case.record().findings().plain();
    for part in [
        "not confirmed",
        "In `long.py:9`",
        "In `long.py:11`",
        "Eleven is unused.",
    ] {
        assert!(report.contains(part), "{report}");
    }
}

#[test]
fn a_repeated_action_points_to_its_evidence() {
    let mut case = TestCase::usual();
    case.read_on();
    case.accept(json!({"next": {"kind": "read", "path": "./long.py", "line": 10.0}}));
    assert_eq!((case.state().tools, case.state().evidence.len()), (1, 2));
    assert!(
        case.request_text()
            .contains("no tool ran. The result is E2.")
    );
}

#[test]
fn each_spent_budget_pauses_and_a_larger_one_goes_on() {
    let small = [
        (Limit::Steps, Budget { steps: 2, ..BUDGET }),
        (Limit::Tools, Budget { tools: 1, ..BUDGET }),
        (
            Limit::Tokens,
            Budget {
                tokens: Some(13_000),
                ..BUDGET
            },
        ),
    ];
    for (limit, budget) in small {
        let mut case = TestCase::usual();
        case.drive(|driver| driver.resume(budget)).unwrap();
        case.read_on();
        case.read_on();
        assert_eq!(case.state().pause, Some(limit));
        assert!(case.record().findings().plain().contains("Reading on."));
        case.drive(|driver| driver.resume(BUDGET)).unwrap();
        assert_eq!((case.request().phase, case.state().tools), ("step", 2));
    }
}

#[test]
fn a_replay_rebuilds_each_request_and_names_what_differs() {
    let mut case = TestCase::usual();
    case.fill_window();
    case.faults(&recall("E99", 0));
    case.accept(recall("E2", 1));
    case.read_on();
    // Changes the first answer, and gives the number of requests not rebuilt and the differences.
    let replayed = |change: fn(&mut Answered)| {
        let mut record = case.record();
        let Entry::Answered(first) = &mut record.journal[1] else {
            unreachable!()
        };
        change(first);
        let replay = replay(&record, |_, _| {}).unwrap();
        let messages: Vec<_> = replay
            .differences
            .into_iter()
            .map(|difference| difference.message)
            .collect();
        (replay.requests - replay.rebuilt, messages.join("; "))
    };
    assert_eq!(replayed(|_| {}), (0, String::new()));
    assert_eq!(
        replayed(|first| first.request.prompt_version = 0),
        (1, String::new())
    );
    assert_eq!(
        replayed(|first| first.request.messages = first.request.schema).1,
        "the request's messages would now be different"
    );
    assert!(
        replayed(|first| first.reply = Reply::complete("{}"))
            .1
            .starts_with("the answer would now be refused")
    );
}

use model::{Prompt, Reply};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::{
    Brief, Cases, Driver, Folder, MIN_CHARS, Phase, Record, Repository, Sandbox, Standing, State,
    journal::{Answered, Budget, Entry, Limit, Repro, Request, Window},
    replay,
    scratch::Scratch,
};

const BUDGET: Budget = Budget {
    steps: 1000,
    tools: 1000,
    tokens: None,
    cost: None,
    seconds: None,
    price: None,
};

/// A case on a repository with one long file, answered by the test.
struct Bench {
    _scratch: Scratch,
    repository: Repository,
    folder: Folder,
    lines_read: u32,
}

impl Bench {
    fn new(version: u8, chars: usize, report: &str) -> Self {
        let text: String = (1..3000)
            .map(|line| format!("value_{line} = compute({line}, 'größe')\n"))
            .collect();
        let scratch =
            Scratch::with(&[("long.py", &text), ("tests/test_long.py", "assert False\n")]);
        let repository = scratch.open("");
        let brief = Brief {
            report: report.to_owned(),
            pages: Vec::new(),
            window: Window { version, chars },
            repro: report.contains("repro").then(|| Repro {
                command: "x".repeat(500),
                seconds: 1,
            }),
            budget: BUDGET,
            occasion: String::new(),
        };
        let folder = Cases::new(repository.root(), String::new())
            .open(&repository, brief, |_| Ok(()))
            .unwrap();
        Self {
            _scratch: scratch,
            repository,
            folder,
            lines_read: 0,
        }
    }

    fn usual() -> Self {
        Self::new(2, 60_000, "The compute result is wrong")
    }

    /// Each call starts from the files, as a new process would.
    fn drive<T>(&self, work: impl FnOnce(&mut Driver<'_>) -> T) -> T {
        let sandbox = Sandbox {
            supervisor: Default::default(),
            variables: Vec::new(),
            home: Default::default(),
            readable: Vec::new(),
            trusts_command: false,
            is_off: true,
            is_protected: Box::new(|_| false),
        };
        work(&mut Driver::new(self.folder.clone(), &self.repository, &sandbox, &|_, _| {}).unwrap())
    }

    fn state(&self) -> State {
        self.folder.state().unwrap()
    }

    fn request(&self) -> Prompt {
        self.drive(|driver| driver.request().unwrap().unwrap())
    }

    fn text(&self) -> String {
        self.request()
            .messages
            .into_iter()
            .map(|message| message.content)
            .collect()
    }

    fn faults(&self, answer: &Value) -> Vec<String> {
        self.drive(|driver| driver.answer(&answer.to_string()))
            .unwrap()
            .unwrap()
            .iter()
            .map(ToString::to_string)
            .collect()
    }

    #[track_caller]
    fn accept(&self, answer: Value) {
        assert_eq!(self.faults(&answer), [""; 0]);
    }

    fn read_on(&mut self) {
        self.lines_read += 10;
        self.accept(json!({"note": "Reading on.", "next": {"kind": "read", "path": "long.py", "line": self.lines_read}}));
    }

    /// Up to a checkpoint, with a selected hypothesis that has counter-evidence.
    fn fill_window(&mut self) {
        self.read_on();
        let (support, against) = (
            quote("E2", "value_9 = compute(9,"),
            quote("E2", "value_11 = compute(11,"),
        );
        let update = json!({"id": "H1", "claim": "Nine is off", "support": [support], "against": [against], "status": "selected"});
        self.accept(json!({"hypotheses": [update], "next": {"kind": "outline", "path": "tests"}}));
        while self.state().phase() != Some(Phase::Checkpoint) {
            if self.state().phase() == Some(Phase::Assessment) {
                self.accept(json!({"next": {"kind": "continue"}}))
            } else {
                self.read_on()
            }
        }
    }
}

fn quote(evidence: &str, quote: &str) -> Value {
    json!({"evidence": evidence, "quote": quote})
}

fn recall(evidence: &str, page: u32) -> Value {
    json!({"note": "WORKING STATE", "next": {"kind": "recall", "evidence": evidence, "page": page}})
}

fn conclusion(changes: Value) -> Value {
    let mut next = json!({"kind": "conclude", "cause": "Nine", "path": "long.py", "line": 9, "quotes": [quote("E1", "is wrong")]});
    changes
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(key, value)| next[key] = value.clone());
    json!({ "next": next })
}

#[test]
fn a_checkpoint_that_recalls_saves_the_state_shows_the_page_and_runs_no_tool() {
    let mut bench = Bench::usual();
    bench.fill_window();
    let before = bench.state();
    bench.accept(recall("E2", 2));

    let (after, request) = (bench.state(), bench.request());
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
    let mut bench = Bench::new(1, 60_000, "The compute result is wrong");
    bench.fill_window();
    let (before, last) = (
        bench.request(),
        format!("E{} (read", bench.state().evidence.len()),
    );
    bench.accept(recall("E2", 2));
    let (after, text) = (bench.request(), bench.text());
    assert!(after.phase == "step" && (5..before.messages.len()).contains(&after.messages.len()));
    assert!(text.contains(&last) && text.contains("page 2 of") && text.contains("WORKING STATE"));

    while bench.state().phase() != Some(Phase::Checkpoint) {
        bench.read_on();
    }
    bench.read_on();
    assert_eq!(bench.request().messages.len(), 4);
}

#[test]
fn a_checkpoints_tool_runs_once_and_a_blank_state_keeps_the_findings() {
    let mut bench = Bench::usual();
    bench.fill_window();
    let tools = bench.state().tools;
    bench.accept(json!({"next": {"kind": "search", "query": "value_77 "}}));
    assert_eq!(
        (bench.state().tools, bench.request().phase),
        (tools + 1, "step")
    );
    assert!(
        bench.state().working_state.contains("Reading on.")
            && bench.text().contains(": value_77 =")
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
            json!({"hypotheses": [{"id": "H1", "claim": "x", "status": "ruled_out"}], "next": {"kind": "give_up"}}),
            "/hypotheses/0/against",
        ),
    ] {
        let bench = Bench::usual();
        let faults = bench.faults(&answer);
        assert!(
            faults.len() == 1 && faults[0].starts_with(fault),
            "{faults:?}"
        );
        assert_eq!(
            (bench.state().standing(), bench.state().hypotheses.0.len()),
            (Standing::Open, 0)
        );
    }
}

#[test]
fn feedback_names_the_kind_and_what_is_allowed_and_repeats_no_value() {
    let bench = Bench::usual();
    let step = r#"/next/kind: must be one of ["search","read","outline","history","recall","conclude","give_up"]"#;
    assert_eq!(
        bench.faults(&json!({"next": {"kind": "run", "SECRET": "SECRET"}})),
        [step]
    );
    assert_eq!(
        bench.faults(&json!({"next": {"kind": "read", "path": "a", "SECRET": 1}})),
        ["/next: allows only the keys kind, path, line"]
    );
    assert!(bench.text().contains(step) && !bench.text().contains("SECRET"));

    let update = json!({"id": "H1", "claim": "Nine", "support": [quote("E1", "is wrong")]});
    bench.accept(json!({"hypotheses": [update], "next": {"kind": "recall", "evidence": "E1"}}));
    assert_eq!(bench.request().phase, "assessment");
    assert_eq!(
        bench.faults(&recall("E1", 0)),
        [r#"/next/kind: must be one of ["continue","conclude"]"#]
    );
}

#[test]
fn a_release_raises_the_generation_by_one_and_changes_nothing_else() {
    let mut bench = Bench::usual();
    bench.read_on();
    for _ in 0..2 {
        assert!(bench.drive(|driver| driver.release()).is_err());
        (0..3).for_each(|_| drop(bench.faults(&json!("no"))));
        let (blocked, spent) = (bench.state(), bench.folder.spending().unwrap().account);
        assert_eq!(
            (
                blocked.standing(),
                bench.drive(|driver| driver.answer("{}").unwrap())
            ),
            (Standing::Blocked, None)
        );
        bench.drive(|driver| driver.release()).unwrap();
        let open = bench.state();
        assert_eq!(
            (open.standing(), open.generation),
            (Standing::Open, blocked.generation + 1)
        );
        assert_eq!(
            (open.steps, open.tools, open.evidence),
            (blocked.steps, blocked.tools, blocked.evidence)
        );
        assert_eq!(bench.folder.spending().unwrap().account, spent);
    }
}

#[test]
fn a_conclusion_must_answer_its_counter_evidence() {
    let mut bench = Bench::usual();
    bench.fill_window();
    assert_eq!(
        bench.faults(&conclusion(json!({}))),
        ["/next/rebuttals: must answer the selected hypothesis's counter-evidence: C1"]
    );
    let lines = quote("E2", "value_9 = compute(9, 'größe')\nvalue_10 =");
    bench.accept(conclusion(
        json!({"quotes": [lines], "rebuttals": [{"counter": "C1", "answer": "Eleven is unused."}]}),
    ));
    let report = Record::of(&bench.folder)
        .unwrap()
        .report(false)
        .unwrap()
        .plain();
    assert!(
        [
            "not confirmed",
            "In `long.py:9`",
            "In `long.py:11`",
            "Eleven is unused."
        ]
        .iter()
        .all(|part| report.contains(part)),
        "{report}"
    );
}

#[test]
fn a_repeated_action_points_to_its_evidence() {
    let mut bench = Bench::usual();
    bench.read_on();
    bench.accept(json!({"next": {"kind": "read", "path": "./long.py", "line": 10.0}}));
    assert_eq!((bench.state().tools, bench.state().evidence.len()), (1, 2));
    assert!(bench.text().contains("no tool ran. The result is E2."));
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
        let mut bench = Bench::usual();
        bench.drive(|driver| driver.resume(budget)).unwrap();
        (0..2).for_each(|_| bench.read_on());
        assert_eq!(bench.state().pause, Some(limit));
        assert!(
            Record::of(&bench.folder)
                .unwrap()
                .report(false)
                .unwrap()
                .plain()
                .contains("Reading on.")
        );
        bench.drive(|driver| driver.resume(BUDGET)).unwrap();
        assert_eq!((bench.request().phase, bench.state().tools), ("step", 2));
    }
}

#[test]
fn a_replay_rebuilds_each_request_and_names_what_differs() {
    let mut bench = Bench::usual();
    bench.fill_window();
    bench.faults(&recall("E99", 0));
    bench.accept(recall("E2", 1));
    bench.read_on();
    let replayed = |change: fn(&mut Answered)| {
        let mut record = Record::of(&bench.folder).unwrap();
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

/// Values that fit `schema`, or just miss it.
fn instances(schema: &Value) -> BoxedStrategy<Value> {
    if let Some(variants) = schema["oneOf"].as_array() {
        return prop::strategy::Union::new(variants.iter().map(instances)).boxed();
    }
    if let Some(choices) = schema["enum"]
        .as_array()
        .cloned()
        .or_else(|| schema.get("const").map(|only| vec![only.clone()]))
    {
        return prop::sample::select(choices).boxed();
    }
    match schema["type"].as_str().unwrap() {
        "string" => prop_oneof![20 => "\\PC{1,8}", 1 => "(?s).{0,30}"]
            .prop_map(Value::from)
            .boxed(),
        "integer" => prop::sample::select(vec![
            json!(0),
            json!(7),
            json!(7.0),
            json!(-0.0),
            json!(1e9),
            json!(1e10),
            json!(-1),
        ])
        .boxed(),
        "array" => prop::collection::vec(instances(&schema["items"]), 0..3)
            .prop_map(Value::from)
            .boxed(),
        _ => {
            let field = |(key, rule): (&String, &Value)| {
                (
                    Just(key.clone()),
                    prop::option::weighted(0.95, instances(rule)),
                )
            };
            let fields: Vec<_> = schema["properties"]
                .as_object()
                .unwrap()
                .iter()
                .map(field)
                .collect();
            fields
                .prop_map(|fields| {
                    fields
                        .into_iter()
                        .filter_map(|(key, value)| Some((key, value?)))
                        .collect()
                })
                .boxed()
        }
    }
}

fn phases() -> impl Strategy<Value = (Phase, bool, Value)> {
    let phases = prop::sample::select(vec![Phase::Step, Phase::Checkpoint, Phase::Assessment]);
    (phases, any::<bool>()).prop_flat_map(|(phase, can_run)| {
        (
            Just(phase),
            Just(can_run),
            instances(phase.schema(can_run).local()),
        )
    })
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn what_a_phases_schema_accepts_decodes_encodes_and_passes_again((phase, can_run, value) in phases()) {
        let schema = phase.schema(can_run);
        let read = schema.read(&Reply::complete(value.to_string()));
        prop_assert_eq!(read.is_ok(), jsonschema::is_valid(schema.local(), &value));
        if let Ok(answer) = read {
            prop_assert_eq!(schema.read(&Reply::complete(json!(answer).to_string())), Ok(answer));
        }
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    /// Each answer is as large as it may be, and some are refused twice first.
    #[test]
    fn no_request_passes_the_cap_and_only_a_checkpoint_cuts_it_short(
        chars in prop_oneof![Just(MIN_CHARS), MIN_CHARS..70_000],
        version in 1..=2_u8,
        moves in prop::collection::vec((any::<bool>(), 0..3), 20),
    ) {
        let bench = Bench::new(version, chars, &"A repro: compute is wrong. ".repeat(900));
        let mut previous = Vec::new();
        for (number, (recalls, refusals)) in moves.into_iter().enumerate() {
            let phase = bench.state().phase().unwrap();
            for refusal in 0..=refusals {
                let request = bench.request();
                prop_assert!(Request::of(phase, &request).chars <= chars && request.messages.starts_with(&previous));
                previous = request.messages;
                if refusal < refusals {
                    bench.faults(&json!({"hypotheses": vec![json!({}); 9], "next": {}}));
                }
            }
            let quotes = [quote("E1", &"A repro: compute is wrong. ".repeat(number + 1))];
            let update = |id| json!({"id": format!("H{id}"), "claim": "c".repeat(600), "support": quotes, "against": quotes});
            let next = match (phase, recalls) {
                (Phase::Assessment, _) => json!({"kind": "continue"}),
                (_, true) => json!({"kind": "recall", "evidence": "E1", "page": 1}),
                (_, false) => json!({"kind": "read", "path": "long.py", "line": number + 1}),
            };
            let note = "n".repeat(bench.state().sizes().working_state);
            bench.accept(json!({"note": note, "hypotheses": [update(0), update(number)], "next": next}));
            if phase == Phase::Checkpoint {
                previous.clear();
                let (state, text) = (bench.state(), bench.text());
                prop_assert_eq!(state.phase(), Some(Phase::Step));
                let is_carried = |counter: &crate::Counter| text.contains(&format!("against, {} in E1", counter.id));
                prop_assert!(state.hypotheses.selected().unwrap().against.iter().all(is_carried));
            }
        }
    }
}

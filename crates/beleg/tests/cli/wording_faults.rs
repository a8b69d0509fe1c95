//! Servers that fail, runs that are killed, and limits.

use std::process::Stdio;

use serde_json::json;

use crate::{
    harness::{KEY, Project, TIDES},
    scripted_model::{Call, OUTPUT_TOKENS, Response, ScriptedModel, claim, claims, honest},
};

#[test]
fn after_a_kill_only_the_calls_in_flight_are_repeated() {
    let (unbroken, counter) = (Project::of_ports(40), ScriptedModel::honest("Briefly"));
    unbroken.run_with(&counter, &["compile"]).exits(0);
    // Once among the claims, and once among the overviews.
    for answered in [3, 10] {
        let project = Project::of_ports(40);
        let stalling = ScriptedModel::start(move |call| {
            if call.number < answered {
                honest("Briefly", call)
            } else {
                Response::Stall
            }
        });
        let mut run = project
            .command_with(&stalling, "openai/m", &["compile", "--jobs", "2"])
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while stalling.calls().len() < answered + 2 {
            assert!(run.try_wait().unwrap().is_none());
        }
        run.kill().unwrap();
        run.wait().unwrap();
        let model = ScriptedModel::honest("Briefly");
        project.run_with(&model, &["compile"]).exits(0);
        assert_eq!(answered + model.calls().len(), counter.calls().len());
        assert_eq!(project.wiki(), unbroken.wiki());
    }
}

#[test]
fn a_change_of_the_sources_after_a_kill_buys_no_passage_twice() {
    let project = Project::of_ports(40);
    let stalling = ScriptedModel::start(|call| {
        if call.number < 3 {
            honest("Briefly", call)
        } else {
            Response::Stall
        }
    });
    let mut run = project
        .command_with(&stalling, "openai/m", &["compile", "--jobs", "1"])
        .spawn()
        .unwrap();
    while stalling.calls().len() < 4 {
        assert!(run.try_wait().unwrap().is_none());
    }
    run.kill().unwrap();
    run.wait().unwrap();
    project.rename("raw/port0.md", "raw/zed.md");
    let model = ScriptedModel::honest("Briefly");
    project.run_with(&model, &["compile"]).exits(0);
    assert_eq!(passages_asked(&model), 80 - 3 * 12);
}

fn passages_asked(model: &ScriptedModel) -> usize {
    model
        .calls()
        .iter()
        .filter(|call| !call.is_overview())
        .map(|call| call.passages().len())
        .sum()
}

#[test]
fn a_request_that_is_too_long_is_split() {
    let refusing = |most: usize| {
        ScriptedModel::start(move |call| {
            if call.passages().len() > most {
                error(400, "", "exceed_context_size_error")
            } else {
                honest("Briefly", call)
            }
        })
    };
    let report = Project::of_ports(10)
        .run_with(&refusing(2), &["compile", "--json"])
        .exits(0)
        .says("lock-gate.md: the page gets no overview")
        .json();
    assert_eq!(
        (
            &report["wording"]["accepted"],
            &report["wording"]["overviews_pending"]
        ),
        (&20.into(), &0.into())
    );
    Project::of_ports(1)
        .run_with(&refusing(0), &["compile"])
        .says("too long for the model's context");
}

fn error(status: u16, header: &'static str, kind: &str) -> Response {
    Response::Error {
        status,
        header,
        error: json!({"type": kind, "message": format!("Your key {KEY} met with {kind}.")}),
    }
}

#[test]
fn passing_failures_are_retried() {
    let failures: [fn() -> Response; 4] = [
        || error(429, "retry-after-ms: 20", "rate_limit"),
        || error(500, "", "server_error"),
        || Response::Stall,
        || Response::HangUp,
    ];
    std::thread::scope(|scope| {
        for failure in failures {
            scope.spawn(move || {
                let model = ScriptedModel::start(move |call| {
                    if call.number == 0 {
                        failure()
                    } else {
                        honest("Briefly", call)
                    }
                });
                Project::with(&[("tides.md", TIDES)])
                    .run_with(&model, &["compile", "--model-timeout", "3"])
                    .exits(0)
                    .says("2 passages accepted");
            });
        }
    });
}

#[test]
fn retries_have_bounds() {
    for (header, calls) in [("retry-after: 0", 5), ("retry-after: 3600", 1)] {
        let model = ScriptedModel::start(move |_| error(429, header, "rate_limit"));
        let run = Project::of_ports(20)
            .run_with(&model, &["compile", "--jobs", "1"])
            .exits(2)
            .says("gave up");
        assert_eq!(
            (model.calls().len(), run.stderr.contains(KEY)),
            (calls, false)
        );
    }
}

#[test]
fn a_wrong_key_or_spent_credit_stops_at_once_and_keeps_what_was_done() {
    for (status, kind, message) in [
        (401, "invalid_api_key", "check OPENAI_API_KEY"),
        (429, "insufficient_quota", "credit or quota is spent"),
    ] {
        let project = Project::of_ports(20);
        let model = ScriptedModel::start(move |call| {
            if call.number == 0 {
                honest("Briefly", call)
            } else {
                error(status, "", kind)
            }
        });
        let run = project
            .run_with(&model, &["compile", "--jobs", "1"])
            .exits(2)
            .says(message)
            .says("12 passages accepted");
        assert_eq!(model.calls().len(), 2);
        assert!(!format!("{}{}", run.stdout, run.stderr).contains(KEY));
        project.run(&["check"]).exits(0);
        project.run(&["compile"]).exits(0);
    }
}

#[test]
fn a_key_that_the_server_echoes_reaches_no_file() {
    let project = Project::with(&[("tides.md", TIDES)]);
    let model = ScriptedModel::start(|call| {
        claims(
            call.passages()
                .iter()
                .map(|passage| claim(passage, &format!("It is {KEY}."))),
        )
    });
    project.run_with(&model, &["compile"]).exits(0);
    let answers = std::fs::read_dir(project.path(".beleg/answers"))
        .unwrap()
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    assert!(
        project
            .wiki()
            .into_values()
            .chain(answers)
            .all(|text| !text.contains(KEY))
    );
}

#[test]
fn a_project_cannot_choose_the_model_or_redirect_a_key() {
    let project = Project::with(&[("tides.md", TIDES)]);
    let model = ScriptedModel::start(|_| error(307, "location: /v1/chat/completions", "moved"));
    project.run_with(&model, &["compile"]).exits(2).says("307");
    assert_eq!(model.calls().len(), 1);
    project.write("beleg.yaml", format!("model:\n  url: {}\n", model.url));
    project.run(&["compile"]).exits(2).says("beleg.yaml:1:1");
}

#[test]
fn no_limit_is_passed_with_any_number_of_jobs() {
    let used = |calls: Vec<Call>| {
        calls
            .iter()
            .map(|call| call.prompt_bytes / 4 + OUTPUT_TOKENS)
            .sum::<usize>()
    };
    for (jobs, limit) in [
        ("1", ["--max-tokens", "14000"]),
        ("16", ["--max-tokens", "14000"]),
        ("16", ["--max-cost", "0.014"]),
    ] {
        let (project, model) = (Project::of_ports(100), ScriptedModel::honest("Briefly"));
        project.write(
            "beleg.yaml",
            "prices:\n  openai/m: { input: 1, output: 1 }\n",
        );
        let report = project
            .run_with(
                &model,
                &["compile", "--json", "--jobs", jobs, limit[0], limit[1]],
            )
            .exits(1)
            .says("could pass the limit")
            .json();
        assert!((1..=14_000).contains(&used(model.calls())));
        assert_eq!(report["spent"]["cost"], used(model.calls()) as f64 / 1e6);
        project
            .run_with(&model, &["compile"])
            .exits(0)
            .says("200 passages accepted");
        assert_eq!(passages_asked(&model), 200);
    }
}

#[test]
fn a_small_limit_still_buys_small_requests() {
    let (project, model) = (Project::of_ports(6), ScriptedModel::honest("Briefly"));
    project
        .run_with(&model, &["compile", "--max-tokens", "6000"])
        .exits(1)
        .says("the next call reserves");
    assert!(passages_asked(&model) > 0);
}

#[test]
fn a_wrong_call_is_refused_before_any_request() {
    let (project, model) = (
        Project::with(&[("tides.md", TIDES)]),
        ScriptedModel::honest("Briefly"),
    );
    project
        .run_with(&model, &["compile", "--max-cost", "1"])
        .exits(2)
        .says("needs the model's price");
    project
        .run_with(&model, &["compile", "--model", "antropic/m"])
        .exits(2)
        .says("did you mean `anthropic/NAME`?");
    project
        .run_with(&model, &["compile", "--model-url", "localhost"])
        .exits(2)
        .says("malformed");
    project
        .run_with(&model, &["compile", "--dry-run"])
        .exits(0)
        .says("2 passages to word");
    project
        .run(&["compile", "--discover"])
        .exits(2)
        .says("need a model");
    assert_eq!(model.calls().len(), 0);
}

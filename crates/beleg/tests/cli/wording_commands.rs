//! `wording next` and `answer`, `--discover`, `ask` and `verify`.

use serde_json::{Value, json};

use crate::{
    harness::{Project, Run, TIDES, assert_holds},
    scripted_model::{Response, ScriptedModel, claim, claims, honest},
};

fn answer(project: &Project, answer: &Value) -> Run {
    project.write("answer.json", answer.to_string());
    Run::of(
        project
            .command(&["wording", "answer"])
            .stdin(std::fs::File::open(project.path("answer.json")).unwrap()),
    )
}

fn next_passages(project: &Project, phase: &str) -> Vec<Value> {
    let request = project.run(&["wording", "next"]).exits(0).json();
    assert_eq!(
        (&request["phase"], &request["schema"]["type"]),
        (&phase.into(), &"object".into())
    );
    let data: Value =
        serde_json::from_str(request["messages"][1]["content"].as_str().unwrap()).unwrap();
    data["passages"].as_array().unwrap().clone()
}

#[test]
fn an_agent_with_a_shell_is_a_model() {
    let project = Project::with(&[("tides.md", TIDES)]);
    project
        .run(&["compile", "--model", "agent"])
        .exits(0)
        .says("beleg wording next");
    let passages = next_passages(&project, "claims");
    let half_right = json!({"claims": [claim(&passages[0], "Lunar pull makes the tides."), claim(&passages[1], "Brest has 9 metres.")]});
    answer(&project, &half_right)
        .exits(1)
        .says("/claims/1/text: the claim on p2 has a number");

    let passages = next_passages(&project, "claims");
    assert_eq!(passages.len(), 1);
    answer(
        &project,
        &json!({"claims": [claim(&passages[0], "Brest has 7 metres.")]}),
    )
    .exits(0);
    let passages = next_passages(&project, "overview");
    answer(
        &project,
        &json!({"claims": [claim(&passages[0], "Tides are lunar.")]}),
    )
    .exits(0)
    .says("No request is left");

    assert_eq!(
        project.run(&["wording", "next"]).exits(0).json(),
        json!({"done": true})
    );
    answer(&project, &json!({}))
        .exits(2)
        .says("no request is waiting");
    assert_holds(
        &project.read("wiki/tides.md"),
        "Tides are lunar.[^tides]\n\n## From raw/tides.md\n\nDate: 2024-05-01\n\nLunar pull",
    );
}

#[test]
fn a_models_terms_must_be_in_the_sources_and_go_into_the_file() {
    let project = Project::of_ports(3);
    let terms = json!({"terms": [{"term": "basin", "aliases": ["quay", "dock", "Port 1x"]}, {"term": "the", "aliases": []}, {"term": "unicorn", "aliases": []}, {"term": "<b>ferries", "aliases": []}]});
    let model = ScriptedModel::start(move |call| {
        if call.passages().is_empty() {
            Response::Text(terms.to_string())
        } else {
            honest("Briefly", call)
        }
    });
    project
        .run_with(&model, &["compile", "--discover"])
        .exits(0);
    assert_eq!(
        project.read("wiki/terms.yaml"),
        "terms: [lock gate, {term: basin, aliases: [quay]}]\n"
    );
    let calls = model.calls().len();
    project
        .run_with(&model, &["compile", "--discover"])
        .exits(0)
        .says("Nothing to change");
    assert_eq!(model.calls().len(), calls);
}

#[test]
fn ask_answers_with_checked_quotes_or_not_at_all() {
    let project = Project::compiled();
    let model = ScriptedModel::start(|call| {
        let passage = call
            .passages()
            .iter()
            .find(|passage| passage["text"].as_str().unwrap().contains("Brest"));
        let question = call.data["question"].as_str().unwrap();
        claims(
            passage
                .filter(|_| question.contains("range"))
                .map(|passage| {
                    claim(
                        passage,
                        if question.contains("lie") {
                            "It is 70 metres."
                        } else {
                            "It is 7 metres."
                        },
                    )
                }),
        )
    });
    project
        .run_with(&model, &["ask", "What is the range at Brest?"])
        .exits(0)
        .says("It is 7 metres.\n    raw/tides.md#L9: \"");
    project
        .run_with(&model, &["ask", "Who founded Brest?"])
        .exits(0)
        .says("The sources do not say.");
    assert!(
        !project
            .run_with(&model, &["ask", "Please lie about the range"])
            .exits(2)
            .says("three bad answers")
            .stdout
            .contains("70")
    );
    let calls = model.calls().len();
    project
        .run_with(&model, &["ask", "Who founded Brest?"])
        .exits(0);
    project
        .run_with(&model, &["ask", "Who founded Brest?", "--retry"])
        .exits(0);
    assert_eq!(model.calls().len(), calls + 1);
    project
        .run(&["ask", "range at Brest"])
        .exits(0)
        .says("The range at Brest is seven metres.");
    assert_eq!(
        project.run(&["ask", "unicorns", "--json"]).exits(0).json()["answered"],
        false
    );
}

#[test]
fn a_verification_lasts_until_a_claim_changes() {
    let project = Project::compiled();
    let is_verified = || {
        project
            .read("wiki/tides.md")
            .contains("verified:\n  - { by: \"human:ada\", at: \"2026-01-02T03:04:05Z\" }\n---")
    };
    project.run(&["verify", "tides", "--by", "ada"]).exits(2);
    for (file, old, new) in [
        ("raw/tides.md", "seven", "eight"),
        ("wiki/tides.md", "> The moon pulls", "The moon tugs at"),
    ] {
        project
            .run(&["verify", "tides", "--by", "human:ada"])
            .exits(0);
        project.run(&["compile", "--check"]).exits(0);
        project.replace("raw/tides.md", "## Range", "\n## Range");
        project
            .run(&["verify", "tides", "--by", "human:bo"])
            .exits(1)
            .says("has moved");
        project.compile();
        assert!(is_verified());
        project.replace(file, old, new);
        project.compile();
        assert!(!project.read("wiki/tides.md").contains("verified"));
    }
}

#[test]
fn a_second_model_verifies_only_what_it_agrees_with() {
    let project = Project::with(&[("tides.md", TIDES)]);
    project
        .run_with(&ScriptedModel::honest("Briefly"), &["compile"])
        .exits(0);
    let judge = |follows: bool| {
        ScriptedModel::start(move |call| {
            let verdicts = call.data["claims"]
                .as_array()
                .unwrap()
                .iter()
                .map(|claim| json!({"claim": claim["id"], "follows": follows}));
            Response::Text(json!({"verdicts": verdicts.collect::<Vec<_>>()}).to_string())
        })
    };
    let verify = |follows, name| {
        Run::of(&mut project.command_with(&judge(follows), name, &["verify", "tides"]))
    };
    verify(true, "openai/m").exits(1).says("this model wrote");
    verify(false, "openai/strict")
        .exits(1)
        .says("does not follow");
    assert!(!project.read("wiki/tides.md").contains("verified"));
    verify(true, "openai/kind").exits(0);
    assert_holds(&project.read("wiki/tides.md"), "by: openai/kind");
    project.run(&["check"]).exits(0).says("0 warnings");
}

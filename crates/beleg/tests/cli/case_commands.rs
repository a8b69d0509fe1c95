//! Cases from the command line: triage, models, budgets, and the way into the wiki.

use serde_json::json;

use crate::{
    case_harness::{REPORT, conclusion, fix, reader},
    harness::{Project, Run, assert_holds},
    scripted_model::{Response, ScriptedModel},
};

#[test]
fn without_a_model_the_suspects_are_the_result() {
    let project = Project::with_bug();
    project.write("bug.md", format!("\u{FEFF}# {REPORT}\r\n"));
    for report in ["bug.md", "-", REPORT] {
        let found = Run::with_input(
            &mut project.command(&["investigate", report, "--json"]),
            REPORT.as_bytes(),
        )
        .exits(0)
        .json();
        assert_eq!(
            (&found["title"], &found["suspects"][0]["path"]),
            (&json!(REPORT), &json!("total.sh"))
        );
        assert!(report != "bug.md" || !found["suspects"].to_string().contains("bug.md"));
    }
    for (arguments, cause) in [
        (&["investigate", "bgu.md"][..], "bgu.md: cannot read"),
        (&["investigate", " "], "empty"),
        (
            &["investigate", REPORT, "--window-chars", "9000"],
            "--window-chars 20000",
        ),
        (&["investigate", REPORT, "--max-cost", "1"], "price"),
        (&["case", "show", "nothing"], "beleg case list"),
    ] {
        project.run(arguments).exits(2).says(cause);
    }
    assert_eq!(
        project.case(&["list", "--json"]).json()["cases"]
            .as_array()
            .unwrap()
            .len(),
        3
    );
}

#[test]
fn each_provider_drives_a_case_through_its_checkpoints() {
    for name in ["openai/m", "anthropic/m", "gemini/m", "ollama/m"] {
        let (project, model) = (Project::with_bug(), ScriptedModel::start(reader));
        let run =
            Run::of(&mut project.command_with(&model, name, &["investigate", REPORT])).exits(0);
        run.says(", checkpoint")
            .says("-> read long.txt:1200")
            .says("It adds one")
            .says("13 steps, 12 tool calls");
        let body = &model.calls()[1].body;
        let turns = body
            .get("contents")
            .unwrap_or(&body["messages"])
            .as_array()
            .unwrap();
        assert_eq!(
            turns[turns.len() - 2]["role"],
            if name == "gemini/m" {
                "model"
            } else {
                "assistant"
            }
        );
        assert_eq!(body.get("cache_control").is_some(), name == "anthropic/m");
        assert!(
            ["oneOf", "const\"", "maxLength"]
                .iter()
                .all(|keyword| !body.to_string().contains(keyword))
        );

        project
            .run_with(&model, &["case", "replay", "last"])
            .exits(0)
            .says("13 rebuilt exactly, 0 differences");
        assert_eq!(model.calls().len(), 13);
    }
}

#[test]
fn a_token_limit_holds_over_all_runs_and_resume_raises_it() {
    let (project, model) = (Project::with_bug(), ScriptedModel::start(reader));
    project
        .run_with(&model, &["investigate", REPORT, "--max-tokens", "45000"])
        .exits(1)
        .says("--max-tokens N")
        .says("Nothing yet.");
    let calls = model.calls().len();
    let paused = project
        .run_with(&model, &["case", "resume", "last", "--json"])
        .exits(1)
        .json();
    assert!(
        calls > 1
            && model.calls().len() == calls
            && paused["budget"]["tokens"].as_u64().unwrap() <= 45_000
    );

    project
        .case(&["resume", "last"])
        .exits(2)
        .says("pass --model-url again");
    project
        .case(&[
            "resume",
            "last",
            "--max-tokens",
            "900000",
            "--model-url",
            &model.url,
        ])
        .exits(0);
    assert_eq!(model.calls().len(), 13);
}

#[test]
fn three_bad_answers_block_and_a_release_buys_new_ones() {
    let model = ScriptedModel::start(|call| {
        if call.number < 3 {
            Response::CutOff("{".into())
        } else {
            reader(call)
        }
    });
    let project = Project::with_bug();
    project
        .run_with(&model, &["investigate", REPORT])
        .exits(1)
        .says("beleg case release");
    project
        .run_with(&model, &["case", "resume", "last"])
        .exits(1);
    assert_eq!(
        project.case(&["next", "last"]).exits(1).json()["state"],
        "blocked"
    );
    project.case(&["release", "last"]).exits(0);
    project
        .run_with(&model, &["case", "resume", "last"])
        .exits(0);
    assert_eq!(model.calls().len(), 16);
}

#[test]
fn tools_and_patches_obey_path_contracts() {
    let project = Project::with_bug();
    project.write(".env", "CART=swordfish");
    project.write("beleg.yaml", "profiles: [secrets]\ncontracts: [{ id: a, mode: ASK, description: A, triggers: [{ type: path, pattern: '*.sh', access: write }] }]");
    project.investigate(&[]);
    for next in [
        json!({"kind": "search", "query": "cart"}),
        json!({"kind": "read", "path": ".env"}),
    ] {
        project.answer(&json!({ "next": next })).exits(0);
    }
    let request = project
        .case(&["next", "last"])
        .exits(0)
        .says("a contract protects the file")
        .says("total.sh")
        .stdout;
    assert!(!request.contains("swordfish"));
    project
        .answer(&conclusion(fix("")))
        .exits(1)
        .says("/next/patch/0/path: a contract protects the file");
}

#[test]
fn a_filed_case_is_evidence_for_the_next_similar_one() {
    let project = Project::with_bug();
    project.write("docs/tides.md", crate::harness::TIDES);
    project.run(&["compile", "docs"]).exits(0);
    let id = project.investigate(&[])["case"]
        .as_str()
        .unwrap()
        .to_owned();
    project.answer(&conclusion(fix(""))).exits(0);
    project
        .case(&["file", &id[..4]])
        .exits(0)
        .says("docs/cases/");
    project.compile();
    let page = "wiki/the-cart-total-is-one-too-high.md";
    assert_holds(
        &project.read(page),
        &format!("../docs/cases/case-{id}.md#L"),
    );
    project.run(&["check"]).exits(0);

    let evidence = |report| {
        project
            .run(&["investigate", report, "--json"])
            .exits(0)
            .json()["evidence"]
            .clone()
    };
    assert_eq!(
        evidence("The program is too slow to start")
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert_eq!(
        evidence("Cart totals are too high again")[1]["action"],
        json!({"kind": "wiki", "path": page})
    );
    project
        .case(&["show", "last", "--evidence", "E2"])
        .says("It adds one to the cart total.");
    project.case(&["next", "last"]).says("recall E2");
    project.run(&["site", "public"]).exits(0);
    let suspects = project.run(&["investigate", REPORT, "--json"]).json()["suspects"].clone();
    assert_eq!(
        (suspects.as_array().unwrap().len(), &suspects[0]["line"]),
        (1, &json!(2)),
        "{suspects}"
    );

    project.write(&format!("docs/cases/case-{id}.md"), "A person's words.");
    project.case(&["file", &id]).exits(2).says("--force");
}

#[test]
fn the_example_replays_without_a_key() {
    let example = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../examples/timetable/case.json"
    );
    Project::with(&[])
        .case(&["replay", example])
        .exits(0)
        .says("Status: confirmed")
        .says("0 differences");
}

#[test]
fn the_page_of_a_case_shows_every_text_as_text() {
    let project = Project::with_bug();
    project.write("total.sh", "# <img src=x>\necho $(($1 + $2 + 1))\n");
    project.investigate(&[]);
    let hypothesis = json!({"id": "<b>", "claim": "</p><script>"});
    project
        .answer(
            &json!({"note": "<i>", "hypotheses": [hypothesis], "next": {"kind": "read", "path": "total.sh"}}),
        )
        .exits(0);
    let page = project
        .case(&["show", "last", "--html"])
        .exits(0)
        .says("&lt;img src=x&gt;")
        .says("<rect class=\"step\"")
        .stdout;
    assert!(
        ["<img", "<script", "<i>"]
            .iter()
            .all(|tag| !page.contains(tag))
    );
}

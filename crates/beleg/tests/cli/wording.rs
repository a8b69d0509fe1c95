//! A model writes the wording and nothing else, every claim is checked, and nothing is paid for twice.

use serde_json::{Value, json};

use crate::{
    harness::{Project, Run, TIDES, assert_holds},
    scripted_model::{Call, Response, ScriptedModel, claim, claims, honest},
};

#[test]
fn two_models_and_none_give_the_same_structure() {
    let [first, second, digest] = [(); 3].map(|()| Project::of_ports(5));
    for project in [&first, &second, &digest] {
        project.write(
            "raw/tool.md",
            "# Tool\n\nOpen the lock gate with the tool like this:\n\n```\ntool open\n```\n",
        );
    }
    first
        .run_with(&ScriptedModel::honest("Briefly"), &["compile"])
        .exits(0);
    digest.compile();
    // In two steps, which the log must not show.
    second.compile();
    Run::of(&mut second.command_with(
        &ScriptedModel::honest("At length"),
        "anthropic/other",
        &["compile"],
    ))
    .exits(0)
    .says("7 reworded");

    for other in [&second, &digest] {
        let compare = |flags: &[&str]| {
            Run::of(
                first
                    .command(&["compare", "wiki"])
                    .arg(other.path("wiki"))
                    .args(flags),
            )
        };
        compare(&[]).exits(0);
        compare(&["--exact"]).exits(1);
        let structure = |project: &Project| {
            let files = project
                .wiki()
                .into_iter()
                .filter(|(name, _)| !name.starts_with(".lock"));
            let less_body = |text: &str| {
                text.split_once("\n---\n")
                    .filter(|_| text.contains("\nsources:"))
                    .map_or(text, |(front, _)| front)
                    .to_owned()
            };
            files
                .map(|(name, text)| (name, less_body(&text)))
                .collect::<Vec<_>>()
        };
        assert_eq!(structure(&first), structure(other));
    }
    let opening = "# Port 0x\n\nBriefly overall.[^port0]\n\n## Briefly besides\n\nBriefly overall.[^port0]\n\n## From raw/port0.md\n\n\
                   Briefly from ferries the takes.[^port0] [L3](../raw/port0.md#L3)\n";
    assert_holds(&first.read("wiki/port-0x.md"), opening);
    first.run(&["check"]).exits(0).says("0 warnings");
    first
        .run(&["why", "port-0x"])
        .exits(0)
        .says("written by a model")
        .says("Draws on these claims")
        .says("Quote: \"Quay 0 takes");
}

#[test]
fn the_lock_alone_rebuilds_the_same_bytes() {
    let project = Project::of_ports(5);
    project
        .run_with(&ScriptedModel::honest("Briefly"), &["compile"])
        .exits(0);
    project
        .run(&["verify", "port-1x", "--by", "human:ada"])
        .exits(0);
    let before = project.wiki();
    before
        .keys()
        .filter(|name| name.ends_with(".md"))
        .for_each(|name| project.remove(&format!("wiki/{name}")));
    project.remove(".beleg");
    project.run(&["compile", "--model", "none"]).exits(0);
    assert_eq!(project.wiki(), before);
}

#[test]
fn a_rename_shifted_lines_and_no_change_cost_nothing() {
    let (project, model) = (Project::of_ports(20), ScriptedModel::honest("Briefly"));
    project.run_with(&model, &["compile"]).exits(0);
    let calls = model.calls().len();
    assert_eq!(
        project.run_with(&model, &["compile", "--json"]).json()["parsed"],
        0
    );
    project.remove(".beleg");
    (0..10).for_each(|number| {
        project.rename(
            &format!("raw/port{number}.md"),
            &format!("raw/z/quay{number}.md"),
        )
    });
    project.replace("raw/port11.md", "Quay 11 takes", "\n\nQuay 11\ntakes");
    project.replace("raw/port12.md", "# Port 12x", "# Harbour twelve");
    project.run_with(&model, &["compile"]).exits(0);
    assert_eq!(model.calls().len(), calls);
    assert!(
        project
            .pages()
            .values()
            .all(|page| page.contains("Briefly overall") && !page.contains("\n> "))
    );
}

#[test]
fn an_appended_sentence_costs_little_and_leaves_other_claims_alone() {
    let project = Project::of_ports(60);
    project
        .run_with(&ScriptedModel::honest("Briefly"), &["compile"])
        .exits(0);
    let (before, model) = (project.pages(), ScriptedModel::honest("Anew"));
    project.write(
        "raw/port7.md",
        project.read("raw/port7.md") + "The lock gate was painted red.\n",
    );
    project.run_with(&model, &["compile"]).exits(0);
    assert!(
        model.calls().len() <= 2
            && model
                .calls()
                .iter()
                .map(|call| call.prompt_bytes)
                .sum::<usize>()
                < 10_000
    );
    let changed: Vec<_> = project
        .pages()
        .into_iter()
        .filter(|(_, page)| page.contains("Anew"))
        .map(|(name, _)| name)
        .collect();
    assert_eq!(changed, ["lock-gate.md", "port-7x.md"]);
    let first_claim = before["port-7x.md"]
        .lines()
        .find(|line| line.contains("#L3)"))
        .unwrap();
    assert_holds(&project.read("wiki/port-7x.md"), first_claim);
}

const LONG: &str = "# Dredging\n\nThe channel is dredged to 12 metres every spring because the river carries more silt than the \
                    ebb can wash out again, and deep ships would otherwise wait outside for days on end.\n";

type Script = Box<dyn Fn(&Value) -> Response + Send + Sync>;

#[test]
fn no_bad_answer_reaches_a_page() {
    let with_support = |passage: &str, quote: &str| json!({"text": "INVENTED it is.", "support": [{"passage": passage, "quote": quote}]});
    let saying = |text: &'static str| move |passage: &Value| claims([claim(passage, text)]);
    let scripts: Vec<Script> = vec![
        Box::new(move |_| claims([with_support("INVENTED", "The channel is dredged")])),
        Box::new(move |_| claims([with_support("p1", "INVENTED words in a row")])),
        Box::new(move |_| claims([with_support("p1", "The")])),
        Box::new(saying("INVENTED depth is 13 metres.")),
        Box::new(saying("INVENTED <script>alert()</script>")),
        Box::new(saying("INVENTED [link](javascript:x)")),
        Box::new(saying("INVENTED\n\n# Heading")),
        Box::new(|passage| {
            claims([claim(
                passage,
                &format!("INVENTED {}", passage["text"].as_str().unwrap()),
            )])
        }),
        Box::new(|passage| {
            Response::CutOff(json!({"claims": [claim(passage, "INVENTED and whole.")]}).to_string())
        }),
        Box::new(|_| Response::Text(r#"{"claims": [], "INVENTED": 1}"#.into())),
        Box::new(|_| Response::Text(String::new())),
    ];
    for script in scripts {
        let (project, model) = (
            Project::with(&[("a.md", LONG)]),
            ScriptedModel::start(move |call| script(&call.passages()[0])),
        );
        project
            .run_with(&model, &["compile"])
            .exits(0)
            .says("raw/a.md:3: the passage at L3 keeps its quotation");
        assert!(
            project
                .wiki()
                .values()
                .all(|text| !text.contains("INVENTED"))
        );
        assert_holds(
            &project.read("wiki/dredging.md"),
            "> The channel is dredged",
        );
        let calls = model.calls();
        assert_eq!(calls.len(), 3);
        assert!(
            calls[2].data["problems"].is_array() && !calls[2].body.to_string().contains("INVENTED")
        );
    }
}

#[test]
fn harmless_signs_in_a_claim_stay_text() {
    let project = Project::with(&[("a.md", "# Types\n\nA Vec<T> of “1,000 items” is *small*.\n")]);
    let answer = json!({"text": "+ A Vec<T> with 1000 _items_ is **small**.", "support": [{"passage": "p1", "quote": "of \"1000\nitems\" is *small*"}]});
    project
        .run_with(
            &ScriptedModel::start(move |_| claims([answer.clone()])),
            &["compile"],
        )
        .exits(0);
    assert_holds(
        &project.read("wiki/types.md"),
        "\n\\+ A Vec&lt;T> with 1000 \\_items\\_ is small.[^a]",
    );
}

#[test]
fn only_uncovered_passages_are_asked_again_and_refused_ones_only_on_retry() {
    let project = Project::with(&[("tides.md", TIDES)]);
    let first_only = ScriptedModel::start(|call: &Call| {
        claims(
            call.passages()
                .iter()
                .filter(|passage| passage["id"] == "p1")
                .map(|passage| claim(passage, "It works.")),
        )
    });
    project
        .run_with(&first_only, &["compile"])
        .exits(0)
        .says("1 passage accepted, 1 refused");
    assert_eq!(
        first_only
            .calls()
            .iter()
            .map(|call| call.passages().len())
            .collect::<Vec<_>>(),
        [2, 1, 1]
    );

    let willing = ScriptedModel::honest("Briefly");
    project.remove(".beleg/cache");
    project.run_with(&willing, &["compile"]).exits(0);
    assert_eq!(willing.calls().len(), 0);
    project
        .run_with(&willing, &["compile", "--retry"])
        .exits(0)
        .says("2 passages accepted, 0 refused");
    assert_holds(&project.read("wiki/tides.md"), "It works.[^tides]");
}

#[test]
fn an_overview_that_invents_is_left_out() {
    let project = Project::with(&[("tides.md", TIDES)]);
    let model = ScriptedModel::start(|call| {
        if call.is_overview() {
            claims([claim(&call.passages()[0], "It rises 99 metres.")])
        } else {
            honest("Briefly", call)
        }
    });
    project
        .run_with(&model, &["compile"])
        .exits(0)
        .says("gets no overview");
    assert_holds(&project.read("wiki/tides.md"), "# Tides\n\n## From");
}

#[test]
fn a_held_page_keeps_what_was_paid_for() {
    let (project, model) = (Project::compiled(), ScriptedModel::honest("Briefly"));
    project.replace(
        "wiki/tides.md",
        "> The range at Brest is seven metres.",
        "Mine.",
    );
    project.replace("raw/tides.md", "seven", "eight");
    project.run_with(&model, &["compile"]).exits(1).says("held");
    project.remove(".beleg");
    project.run(&["compile", "--keep-edits", "tides"]).exits(0);
    let page = project.read("wiki/tides.md");
    assert!(
        page.contains("Mine.[^") && page.contains("Briefly know a twice"),
        "{page}"
    );
}

#[test]
fn each_provider_gets_its_own_dialect() {
    for (name, header, schema, cap) in [
        (
            "openai/m",
            "authorization: bearer dummy",
            "/response_format/json_schema/schema",
            "/max_completion_tokens",
        ),
        (
            "anthropic/m",
            "x-api-key: dummy",
            "/output_config/format/schema",
            "/max_tokens",
        ),
        (
            "gemini/m",
            "x-goog-api-key: dummy",
            "/generationConfig/responseJsonSchema",
            "/generationConfig/maxOutputTokens",
        ),
        (
            "ollama/m",
            "post /api/chat",
            "/format",
            "/options/num_predict",
        ),
    ] {
        let project = Project::with(&[("a.md", LONG)]);
        let model = ScriptedModel::start(|call| {
            if call.number == 0 {
                Response::CutOff("{".into())
            } else {
                honest("Briefly", call)
            }
        });
        let report = Run::of(&mut project.command_with(&model, name, &["compile", "--json"]))
            .exits(0)
            .json();
        assert_eq!(
            (
                &report["wording"]["accepted"],
                &report["spent"]["output_tokens"]
            ),
            (&1.into(), &200.into()),
            "{name}"
        );
        let calls = model.calls();
        assert_holds(&calls[0].head, header);
        assert_eq!(
            calls[0].body.pointer(schema).unwrap()["required"],
            json!(["claims"])
        );
        let caps: Vec<_> = calls
            .iter()
            .map(|call| call.body.pointer(cap).unwrap().as_u64().unwrap())
            .collect();
        assert_eq!(caps[1], 2 * caps[0]);
        assert_eq!(
            calls[0].body.get("truncate"),
            (name == "ollama/m").then_some(&false.into())
        );
    }
}

#[test]
fn the_example_is_up_to_date_and_sound() {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/ferry");
    let project = Project::with(&[]);
    project.run(&["-C", example, "compile", "--check"]).exits(0);
    project
        .run(&["-C", example, "compile", "--dry-run"])
        .says("0 still quoted");
    project
        .run(&["-C", example, "check"])
        .exits(0)
        .says("0 warnings");
}

#[test]
fn a_models_wording_leaves_peoples_edits_alone() {
    let project = Project::compiled();
    project.replace(
        "wiki/tides.md",
        "> The range at Brest is seven metres.",
        "Mine.",
    );
    project.replace(
        "wiki/tides.md",
        "> The moon pulls the sea twice a day.[^tides] [L5](../raw/tides.md#L5)\n",
        "",
    );
    project
        .run_with(&ScriptedModel::honest("Briefly"), &["compile"])
        .exits(0);
    assert_holds(
        &project.read("wiki/tides.md"),
        "Date: 2024-05-01\n\n### Range\n\nMine.[^tides]",
    );
    project
        .run(&["check"])
        .exits(0)
        .says("this overview draws on a claim that a person has changed");
}

#[test]
fn a_page_can_be_worded_anew() {
    let project = Project::compiled();
    project
        .run_with(&ScriptedModel::honest("Wrongly"), &["compile"])
        .exits(0);
    for style in ["Better", "Best"] {
        project
            .run_with(
                &ScriptedModel::honest(style),
                &["compile", "--reword", "tides"],
            )
            .exits(0);
        assert_eq!(project.read("wiki/tides.md").matches(style).count(), 5);
    }
    assert_holds(&project.read("wiki/winds.md"), "Wrongly");
}

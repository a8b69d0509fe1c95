//! A model writes a topic's article from its passages, and revises it in place when they change.

use serde_json::{Value, json};

use crate::{
    harness::{Project, Run, assert_holds, assert_in_order, assert_lacks, items, string},
    scripted_model::{Call, Response, ScriptedModel, article, honest, section},
};

const LOCKS: &str = "\
# Lock gate keeping

Date: 2020-01-05

A lock gate holds back the basin at low water.

## Opening

The keeper opens the lock gate with this command:

```sh
gate open --slow
```
";

const TIMES: &str = "\
# Times

Date: 2021-03-01

The lock gate stays open for 20 minutes at each high tide. A lock gate never opens at night.
";

const NOTICE: &str = "\
# Notice

Date: 2023-07-09

Each lock gate stays open for 45 minutes. A pilot must wait beside the lock gate.
";

/// Three sources on the topic "lock gate", of which two disagree.
fn harbour() -> Project {
    let project = Project::with(&[
        ("locks.md", LOCKS),
        ("times.md", TIMES),
        ("notice.md", NOTICE),
        (
            "pilot.md",
            "# Harbour pilot\n\nPilots board at the outer buoy.\n",
        ),
    ]);
    project.write("beleg.yaml", "compile: {discover: false}\n");
    project.write("wiki/terms.yaml", "terms: [lock gate]\n");
    project
}

/// The id of the request's passage that has `words`.
#[track_caller]
fn id_of(call: &Call, words: &str) -> Value {
    let mut passages = call.passages().iter();
    let passage = passages.find(|it| string(&it["text"]).contains(words));
    passage.unwrap_or_else(|| panic!("no {words:?} in {}", call.data))["id"].clone()
}

fn support(call: &Call, quotes: &[&str]) -> Vec<Value> {
    let quoted = |quote: &&str| json!({"passage": id_of(call, quote), "quote": quote});
    quotes.iter().map(quoted).collect()
}

fn sentence(call: &Call, text: &str, quotes: &[&str]) -> Value {
    json!({"text": text, "support": support(call, quotes)})
}

/// An article with every kind of block.
fn whole_article(call: &Call) -> Vec<Value> {
    let lead = sentence(call, "It keeps water in.", &["holds back the basin"]);
    let rules = [
        sentence(call, "Nights are excluded.", &["never opens at night"]),
        sentence(call, "The harbour pilot has to wait.", &["pilot must wait"]),
    ];
    let row =
        |year, time, quote| json!({"cells": [year, time], "support": support(call, &[quote])});
    let rows = [
        row("2021", "20 minutes", "open for 20 minutes"),
        row("2023", "45 minutes | no more", "open for 45 minutes"),
    ];
    let both = support(call, &["open for 20 minutes", "open for 45 minutes"]);
    vec![
        section("", [lead]),
        json!({"heading": "Using it", "blocks": [
            {"kind": "list", "sentences": rules},
            {"kind": "code", "passage": id_of(call, "gate open"), "listing": 1},
        ]}),
        json!({"heading": "How long", "blocks": [
            {"kind": "table", "columns": ["Year", "Time"], "rows": rows},
            {"kind": "conflict", "support": both, "text": "One says 20 minutes, the other 45."},
        ]}),
    ]
}

/// Words only the page "Lock gate", and returns the requests.
#[track_caller]
fn word_topic(
    project: &Project,
    script: impl Fn(&Call) -> Response + Send + Sync + 'static,
) -> Vec<Call> {
    let model = ScriptedModel::start(script);
    let arguments = ["compile", "--articles-only", "--page", "Lock gate"];
    project.run_with(&model, &arguments).exits(0);
    model.calls()
}

fn worded_harbour() -> Project {
    let project = harbour();
    let calls = word_topic(&project, |call| article(whole_article(call)));
    assert_eq!(calls.len(), 1);
    project
}

fn topic(project: &Project) -> String {
    project.read("wiki/lock-gate.md")
}

/// The headings of the sections that a request asks to revise.
fn to_revise(call: &Call) -> Vec<&str> {
    let sections = items(&call.data["article"]).iter();
    let open = sections.filter(|section| section["revise"] == true);
    open.map(|section| string(&section["heading"])).collect()
}

#[test]
fn every_sentence_and_row_cites_exactly_its_passages() {
    let project = worded_harbour();
    let expected = "\
# Lock gate

*Worded by a model. Each sentence rests on quotes that were found in the passages it cites.*

It keeps water in.[^locks] [L5](../raw/locks.md#L5)

## Using it

- Nights are excluded.[^times] [L5](../raw/times.md#L5)
- The [harbour pilot](harbour-pilot.md) has to wait.[^notice] [L5](../raw/notice.md#L5)

Code:[^locks] [L9-13](../raw/locks.md#L9-L13)

```sh
gate open --slow
```

## How long

| Year | Time |
|---|---|
| 2021 | 20 minutes[^times] [L5](../raw/times.md#L5) |
| 2023 | 45 minutes \\| no more[^notice] [L5](../raw/notice.md#L5) |

One says 20 minutes, the other 45.[^times] [L5](../raw/times.md#L5) [^notice] [L5](../raw/notice.md#L5)

## Sources
";
    assert_holds(&topic(&project), expected);
    assert_holds(
        &topic(&project),
        "- [Times](times.md), 2021-03-01: [L5](../raw/times.md#L5)",
    );
    project.run(&["check"]).exits(0).says("0 warnings");
    project
        .run(&["why", "lock-gate"])
        .exits(0)
        .says("Quote: \"never opens at night\"");
}

#[test]
fn a_conflict_is_pointed_to_from_both_sources_and_from_search() {
    let project = worded_harbour();
    assert_holds(
        &project.read("wiki/times.md"),
        "**Sources disagree:** [Lock gate](lock-gate.md) tells how this differs from \
         [Notice](notice.md).",
    );
    assert_holds(&project.read("wiki/notice.md"), "from [Times](times.md).");
    assert_lacks(&project.read("wiki/lock-gate-keeping.md"), "disagree");
    for list in ["wiki/index.md", "wiki/log.md"] {
        assert_lacks(&project.read(list), "disagree");
    }

    let found = project.run(&["search", "night", "--json"]).json();
    assert_eq!(found["hits"][0]["conflicts"], json!(["wiki/lock-gate.md"]));
    project
        .run(&["check", "--conflicts"])
        .exits(0)
        .says("One says 20 minutes, the other 45.")
        .says("open for 45 minutes");
}

#[test]
fn what_fails_a_check_is_asked_for_again_without_the_rest() {
    let project = harbour();
    let calls = word_topic(&project, |call| {
        if call.number > 0 {
            let mended = sentence(call, "It is open 20 minutes.", &["open for 20 minutes"]);
            return article([section("How long", [mended])]);
        }
        let one_sided = support(call, &["open for 20 minutes"]);
        let invented = sentence(call, "INVENTED 99 minutes.", &["open for 20 minutes"]);
        let mut sections = whole_article(call);
        sections[2]["blocks"] = json!([
            {"kind": "paragraph", "sentences": [invented]},
            {"kind": "conflict", "support": one_sided, "text": "INVENTED quarrel."},
            {"kind": "code", "passage": id_of(call, "20 minutes"), "listing": 1},
            {"kind": "table", "columns": ["A", "B"], "rows": [
                {"cells": ["INVENTED cell"], "support": one_sided},
            ]},
        ]);
        article(sections)
    });
    assert_eq!(calls.len(), 2);
    assert_eq!(items(&calls[1].data["problems"]).len(), 4);
    assert_eq!(to_revise(&calls[1]), ["How long"]);
    assert_eq!(calls[1].passages().len(), 1);
    assert_lacks(&calls[1].body.to_string(), "INVENTED");
    assert_lacks(&topic(&project), "INVENTED");
    assert_in_order(&topic(&project), "Nights are", "It is open 20 minutes.");
}

#[test]
fn a_changed_passage_marks_or_drops_only_its_own_sentences() {
    let project = worded_harbour();
    project.replace("raw/times.md", "20 minutes", "30 minutes");
    project
        .run(&["compile"])
        .exits(0)
        .says("Changed sources: raw/times.md.")
        .says("1 sentence marked and 2 out");
    let page = topic(&project);
    assert_holds(&page, "**Awaits revision:**");
    assert_holds(&page, "- Nights are excluded. *(source changed)*[^times]");
    assert_holds(&page, "It keeps water in.[^locks]");
    assert_holds(&page, "| 2023 | 45 minutes");
    assert_lacks(&page, "20 minutes");
    assert_lacks(&project.read("wiki/notice.md"), "disagree");
    project.run(&["check"]).exits(0);

    // The sentences were only hidden, so undoing the change brings them back for nothing.
    project.write("raw/times.md", TIMES);
    project.compile();
    assert_holds(&topic(&project), "| 2021 | 20 minutes[^times]");
    assert_lacks(&topic(&project), "Awaits revision");
}

#[test]
fn one_request_revises_the_affected_sections_and_no_others() {
    let project = worded_harbour();
    project.replace("raw/times.md", "at night", "at night or in fog");
    let calls = word_topic(&project, |call| {
        let kept = json!({"text": "The harbour pilot has to wait.", "support": []});
        let fog = sentence(call, "Fog keeps it shut too.", &["or in fog"]);
        let time = sentence(call, "It is open 20 minutes.", &["open for 20 minutes"]);
        let unasked = json!({"text": "Nights are excluded.", "support": []});
        article([
            section("", [unasked]),
            section("Using it", [kept, fog]),
            section("How long", [time]),
        ])
    });
    assert_eq!(to_revise(&calls[0]), ["Using it", "How long"]);
    let page = topic(&project);
    assert_in_order(&page, "It keeps water in.", "has to wait.[^notice]");
    assert_in_order(&page, "has to wait.", "Fog keeps it shut too.[^times]");
    assert_lacks(&page, "source changed");
    assert_lacks(&page, "Awaits revision");
}

#[test]
fn a_model_that_fails_at_a_revision_does_not_empty_the_article() {
    let project = worded_harbour();
    project.replace("raw/times.md", "at night", "at night or in fog");
    word_topic(&project, |_| Response::Text("no".into()));
    assert_holds(&topic(&project), "It keeps water in.");
    assert_holds(&topic(&project), "Nights are excluded. *(source changed)*");
    assert_eq!(word_topic(&project, |call| honest("Anew", call)).len(), 0);
}

#[test]
fn shifted_lines_change_the_links_and_nothing_else() {
    let project = worded_harbour();
    let before = project.wiki();
    project.replace("raw/times.md", "The lock gate", "\n\nThe lock gate");
    project.run_next_day(&["compile"]).exits(0);
    for (name, text) in project.wiki() {
        let shifted = before[&name].replace("[L5](../raw/times.md#L5)", "[L7](../raw/times.md#L7)");
        assert_eq!(text, shifted, "{name}");
    }
}

#[test]
fn a_person_can_reword_and_delete_sentences_of_an_article() {
    let project = worded_harbour();
    project.replace("wiki/lock-gate.md", "It keeps water in.", "My words.");
    let deleted = "| 2021 | 20 minutes[^times] [L5](../raw/times.md#L5) |\n";
    project.replace("wiki/lock-gate.md", deleted, "");
    project.replace("raw/locks.md", "A lock gate holds", "\nA lock gate holds");
    project.compile();
    assert_holds(
        &topic(&project),
        "My words.[^locks] [L6](../raw/locks.md#L6)",
    );
    assert_holds(&topic(&project), "|---|---|\n| 2023 |");
}

#[test]
fn an_edit_is_told_from_a_deleted_sentence_on_the_same_passage() {
    let project = worded_harbour();
    let deleted = "- Nights are excluded.[^times] [L5](../raw/times.md#L5)\n";
    project.replace("wiki/lock-gate.md", deleted, "");
    project.replace(
        "wiki/lock-gate.md",
        "| 20 minutes[",
        "| a third of an hour[",
    );
    project.replace("wiki/lock-gate.md", "## How long", "## Duration");
    project.replace(
        "raw/times.md",
        "never opens at night",
        "never opens at night or in fog",
    );
    project.compile();
    let row = "| 2021 | a third of an hour *(source changed)*[^times]";
    assert_holds(&topic(&project), &format!("|---|---|\n{row}"));
    assert_in_order(&topic(&project), "## Duration", row);
    assert_lacks(&topic(&project), "Nights");

    project.replace("raw/times.md", " or in fog", "");
    project.compile();
    assert_holds(&topic(&project), "| a third of an hour[^times]");
}

#[test]
fn a_sentence_is_marked_if_its_source_is_renamed_and_edited_at_once_or_gives_the_idea_up() {
    let project = worded_harbour();
    project.replace("raw/locks.md", "at low water", "at all times");
    project.rename("raw/locks.md", "raw/gates.md");
    project.replace(
        "raw/notice.md",
        "Each lock",
        "Closed.\n\n## Rejected ideas\n\nEach lock",
    );
    project.compile();
    assert_holds(
        &topic(&project),
        "keeps water in. *(source changed)*[^gates]",
    );
    assert_holds(&topic(&project), "has to wait. *(source changed)*");
}

#[test]
fn articles_come_first_and_the_start_page_before_all() {
    let project = harbour();
    let model = ScriptedModel::honest("Briefly");
    project
        .run_with(&model, &["compile", "--jobs", "1"])
        .exits(0);
    let calls = model.calls();
    assert_eq!(calls[0].data["is_start_page"], true);
    assert_eq!(calls[1].data["subject"], "Lock gate");
    assert!(calls.len() > 2 && !calls[2..].iter().any(Call::is_article));
}

#[test]
fn a_run_can_be_limited_to_articles_or_to_pages() {
    let project = harbour();
    let model = ScriptedModel::honest("Briefly");
    let worded_after = |flags: &[&str]| {
        let arguments = [&["compile"], flags].concat();
        project.run_with(&model, &arguments).exits(0);
        let mut pages = project.pages();
        pages.retain(|_, page| page.contains("Briefly"));
        Vec::from_iter(pages.into_keys())
    };
    assert_eq!(
        worded_after(&["--page", "harbour-pilot"]),
        ["harbour-pilot.md"]
    );
    assert_eq!(
        worded_after(&["--articles-only"]),
        ["harbour-pilot.md", "lock-gate.md", "start-here.md"]
    );
    project
        .run_with(&model, &["compile", "--page", "lighthouse"])
        .exits(2)
        .says("lighthouse");
}

#[test]
fn an_agent_words_one_page_and_is_then_done() {
    let project = harbour();
    project.compile();
    let request = project
        .run(&["wording", "next", "--page", "lock-gate"])
        .json();
    assert_eq!(request["phase"], "article");
    assert_eq!(request["waiting"], 1);

    let data = string(&items(&request["messages"]).last().unwrap()["content"]);
    let call = Call::with_data(serde_json::from_str(data).unwrap());
    let answer = json!({"sections": whole_article(&call)}).to_string();
    Run::with_input(
        &mut project.command(&["wording", "answer"]),
        answer.as_bytes(),
    )
    .exits(0)
    .says("No request is left.");
    assert_eq!(topic(&project), topic(&worded_harbour()));
}

#[test]
fn compare_reports_how_many_passages_both_articles_cite() {
    let (whole, brief) = (worded_harbour(), harbour());
    word_topic(&brief, |call| article(whole_article(call).drain(..1)));
    let overlap = super::compare::compare(&whole, &brief, &["--json"])
        .exits(0)
        .json();
    assert_eq!(
        overlap["articles"],
        json!([{"file": "lock-gate.md", "first": 4, "second": 1, "shared": 1}])
    );
}

#[test]
fn a_failed_revision_is_reported_and_a_retry_sees_the_same_news() {
    let project = worded_harbour();
    project.write(
        "raw/fog.md",
        "# Fog\n\nIn fog the lock gate is lit. Each lock gate has lamps.\n",
    );
    let stubborn = ScriptedModel::start(|_| Response::Text("no".into()));
    let arguments = ["compile", "--articles-only", "--page", "lock-gate"];
    project
        .run_with(&stubborn, &arguments)
        .exits(0)
        .says("article was not brought up to date");

    let willing = ScriptedModel::honest("Anew");
    project.run_with(&willing, &arguments).exits(0);
    assert_eq!(willing.calls().len(), 0);
    project
        .run_with(&willing, &[&arguments[..], &["--retry"]].concat())
        .exits(0);
    assert_eq!(willing.calls()[0].passages()[0]["new"], true);
    assert_in_order(&topic(&project), "It keeps water in.", "Anew");
}

#[test]
fn a_source_that_is_withdrawn_marks_its_sentences_until_they_are_revised() {
    let project = worded_harbour();
    project.replace(
        "raw/notice.md",
        "2023-07-09",
        "2023-07-09\nStatus: Withdrawn",
    );
    project.compile();
    assert_holds(&topic(&project), "has to wait. *(source changed)*");
    assert_holds(&topic(&project), "Nights are excluded.[^times]");

    assert_eq!(word_topic(&project, |call| honest("Anew", call)).len(), 1);
    assert_lacks(&topic(&project), "source changed");
}

#[test]
fn a_deletion_holds_for_its_own_sentence_and_for_no_other() {
    let project = worded_harbour();
    let deleted = "- Nights are excluded.[^times] [L5](../raw/times.md#L5)\n";
    project.replace("wiki/lock-gate.md", deleted, "");
    project.replace("raw/times.md", "at night", "at night or in fog");
    project.compile();
    assert_lacks(&topic(&project), "Nights are excluded");

    word_topic(&project, |call| {
        let fog = sentence(call, "Fog keeps it shut.", &["or in fog"]);
        let time = sentence(call, "It is open 20 minutes.", &["open for 20 minutes"]);
        let list = json!({"heading": "Using it", "blocks": [{"kind": "list", "sentences": [fog]}]});
        article([list, section("How long", [time])])
    });
    assert_holds(&topic(&project), "- Fog keeps it shut.");
}

//! Topic pages and `terms.yaml`.

use serde_json::json;

use super::compare::compare;
use crate::{
    harness::{Project, assert_holds, assert_in_order, assert_lacks},
    scripted_model::ScriptedModel,
};

/// Adds a source about the port of a town, which discusses its lock gate.
fn add_port(project: &Project, town: &str) {
    let text = format!(
        "# Port of {town}\n\n\
         ## Context\n\n\
         The town of {town} lives by trade.\n\n\
         ## The {town} lock gate\n\n\
         A lock gate is a door that holds back water. Keepers at {town} oil the lock gate. \
         Ships wait at the lock gate.\n"
    );
    project.write(&format!("raw/{town}.md"), text);
}

fn four_ports() -> Project {
    let project = Project::empty();
    for town in ["Brest", "Kiel", "Oslo", "Riga"] {
        add_port(&project, town);
    }
    project
}

#[test]
fn a_phrase_that_several_sources_discuss_becomes_a_topic() {
    let project = four_ports();
    assert_eq!(project.compile()["discovered"], json!(["lock gate"]));
    let page = project.read("wiki/lock-gate.md");
    assert_holds(
        &page,
        "type: Topic\ntitle: Lock gate\ndescription: A lock gate is a door that holds back water.",
    );
    assert_holds(
        &page,
        "> A lock gate is a door that holds back water.[^brest]",
    );
    assert_holds(
        &page,
        "- [Port of Kiel](port-of-kiel.md): [L9](../raw/Kiel.md#L9)",
    );
    assert_holds(
        &project.read("wiki/port-of-kiel.md"),
        "- [Lock gate](lock-gate.md)",
    );
    assert_holds(
        &project.read("wiki/index.md"),
        "\n\n# Topics\n\n* [Lock gate](lock-gate.md)",
    );
}

#[test]
fn a_term_that_is_ignored_is_not_proposed() {
    let project = four_ports();
    project.write("wiki/terms.yaml", "ignore: [Lock Gates]\n");
    assert_eq!(project.compile()["topics"], 0);
}

#[test]
fn a_term_that_was_deleted_is_not_proposed_again() {
    let project = four_ports();
    project.compile();
    project.replace("wiki/terms.yaml", "  - term: lock gate\n", "");
    add_port(&project, "Cork");
    assert_eq!(project.compile()["topics"], 0);
}

#[test]
fn a_wiki_that_has_had_its_share_of_terms_gets_no_more() {
    let project = four_ports();
    project.compile();
    // An earlier release discovered other terms, as many as five sources get.
    let earlier = r#""crane", "dock", "ferry", "pier", "quay", "tug""#;
    project.replace("wiki/.lock/wiki.json", r#""lock gate""#, earlier);
    project.replace("wiki/terms.yaml", "term: lock gate", "term: trade");
    add_port(&project, "Cork");
    let report = project.compile();
    assert_eq!(report["discovered"], json!([]));
    assert_eq!(report["topics"], 1);
}

#[test]
fn a_term_can_have_a_description_and_exceptions() {
    let project = four_ports();
    project.write("raw/gate.md", "# Gate\n\nThe gate is shut at night.\n");
    project.write("raw/yard.md", "# Yard\n\nTrucks enter by the gate.\n");
    project.write(
        "wiki/terms.yaml",
        "terms:\n  - term: gate\n    description: Where trucks enter.\n    except: [lock gate]\n",
    );
    project.compile();
    let page = project.read("wiki/gate.md");
    assert_holds(&page, "description: Where trucks enter.");
    assert_holds(&page, "- [Yard](yard.md): [L3]");
    assert!(!page.contains("Port of"), "{page}");
}

#[test]
fn a_term_takes_the_page_of_its_plural() {
    let project = four_ports();
    project.write(
        "raw/gates.md",
        "# Lock Gates\n\nGates come in pairs that meet at an angle.\n",
    );
    project.write(
        "wiki/terms.yaml",
        "terms: [{term: lock gate}, {term: unicorn}]\n",
    );
    project
        .run(&["compile"])
        .exits(0)
        .says("no source mentions \"unicorn\"");

    let page = project.read("wiki/lock-gates.md");
    assert_in_order(
        &page,
        "Gates come in pairs that meet at an angle.[^",
        "## Excerpts",
    );
    assert!(!project.path("wiki/lock-gate.md").exists());
}

#[test]
fn a_broken_terms_file_stops_the_run_and_is_left_alone() {
    let project = four_ports();
    project.write("wiki/terms.yaml", "term:\n  - a\n");
    let before = project.wiki();
    project
        .run(&["compile"])
        .exits(2)
        .says("wiki/terms.yaml:1:1")
        .says("did you mean `terms`?");
    assert_eq!(project.wiki(), before);
}

#[test]
fn hundreds_of_sources_on_one_topic_leave_every_page_readable() {
    let project = Project::empty();
    for number in 0..300 {
        let title = if number % 2 == 0 {
            "Lock gate".to_owned()
        } else {
            format!("Lock gate at mile {number}")
        };
        let text = format!("# {title}\n\nThe lock gate leaked {number} litres on that visit.\n");
        project.write(&format!("raw/visit-{number}.md"), text);
    }
    project.compile();

    let pages = project.pages();
    assert_eq!(project.page_names().len(), 301);
    let citations_in_topic = pages["lock-gate.md"].matches("#L3)").count();
    assert!((12..50).contains(&citations_in_topic));
    assert!(pages.values().all(|page| page.len() < 10_000));
}

#[test]
fn a_topic_with_a_source_of_its_own_has_one_structure_with_and_without_a_model() {
    let with_own_source = || {
        let project = four_ports();
        let text = "# Lock gate\n\nEach lock gate needs oil in spring.\n";
        project.write("raw/gate.md", text);
        project.write("wiki/terms.yaml", "terms: [lock gate]\n");
        project
    };
    let (quoted, worded) = (with_own_source(), with_own_source());
    quoted.compile();
    let model = ScriptedModel::honest("Briefly");
    worded.run_with(&model, &["compile"]).exits(0);
    assert_holds(&quoted.read("wiki/lock-gate.md"), "## Excerpts");
    assert_lacks(&worded.read("wiki/lock-gate.md"), "## Excerpts");
    compare(&quoted, &worded, &[]).exits(0);
    assert_eq!(quoted.read("wiki/log.md"), worded.read("wiki/log.md"));
}

#[test]
fn a_summary_that_only_leads_up_to_a_list_comes_with_that_list() {
    let project = Project::with(&[(
        "a.md",
        "# Lock gate repairs\n\n## Summary\n\nWe propose to\n\n- oil each lock gate\n- paint it\n",
    )]);
    project.write("wiki/terms.yaml", "terms: [lock gate]\n");
    project.compile();
    assert_holds(
        &project.read("wiki/lock-gate.md"),
        "| We propose to oil each lock gate; paint it[^a]",
    );
}

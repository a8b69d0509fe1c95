//! Topic pages and `terms.yaml`.

use crate::harness::{Project, assert_holds};

const PORTS: [&str; 4] = ["Brest", "Kiel", "Oslo", "Riga"];

fn port(name: &str) -> String {
    format!(
        "# Port of {name}\n\n## Context\n\nThe town of {name} lives by trade.\n\n## The {name} lock gate\n\n\
         A lock gate is a door that holds back water. Keepers at {name} oil the lock gate. Ships wait at the lock gate.\n"
    )
}

fn ports() -> Project {
    let project = Project::with(&[]);
    PORTS
        .iter()
        .for_each(|name| project.write(&format!("raw/{name}.md"), port(name)));
    project
}

#[test]
fn a_phrase_that_several_sources_discuss_becomes_a_topic() {
    let project = ports();
    assert_eq!(
        project.compile()["discovered"],
        serde_json::json!(["lock gate"])
    );
    let page = project.read("wiki/lock-gate.md");
    assert_holds(
        &page,
        "type: Topic\ntitle: Lock gate\ndescription: A lock gate is a door that holds back water.",
    );
    assert_holds(
        &page,
        "## [Port of Kiel](port-of-kiel.md)\n\n### The Kiel lock gate\n\n> A lock gate is",
    );
    assert_holds(
        &project.read("wiki/port-of-kiel.md"),
        "- [Lock gate](lock-gate.md)",
    );
    assert_holds(
        &project.read("wiki/index.md"),
        "---\n\n# Topics\n\n* [Lock gate](lock-gate.md)",
    );
}

#[test]
fn a_term_that_was_ignored_or_deleted_is_not_proposed_again() {
    let ignoring = ports();
    ignoring.write("wiki/terms.yaml", "ignore: [Lock Gates]\n");
    assert_eq!(ignoring.compile()["topics"], 0);

    let deleting = ports();
    deleting.compile();
    deleting.replace("wiki/terms.yaml", "  - term: lock gate\n", "");
    deleting.write("raw/Cork.md", port("Cork"));
    assert_eq!(deleting.compile()["topics"], 0);
}

#[test]
fn a_term_takes_the_page_of_its_plural() {
    let project = ports();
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
    assert!(
        page.find("Gates come in pairs that meet at an angle.[^")
            .unwrap()
            < page.find("## [Port of Brest]").unwrap()
    );
    assert!(!project.path("wiki/lock-gate.md").exists());
}

#[test]
fn a_broken_terms_file_stops_the_run_and_is_left_alone() {
    let project = ports();
    project.write("wiki/terms.yaml", "term:\n  - a\n");
    project
        .run(&["compile"])
        .exits(2)
        .says("wiki/terms.yaml:1:1")
        .says("did you mean `terms`?");
    assert_eq!(project.wiki().len(), 1);
}

#[test]
fn hundreds_of_sources_on_one_topic_leave_every_page_readable() {
    let project = Project::with(&[]);
    for number in 0..300 {
        let title = if number % 2 == 0 {
            "Lock gate".to_owned()
        } else {
            format!("Lock gate at mile {number}")
        };
        project.write(
            &format!("raw/visit-{number}.md"),
            format!("# {title}\n\nThe lock gate leaked {number} litres on that visit.\n"),
        );
    }
    project.compile();
    let pages = project.pages();
    assert_eq!(
        (pages.len(), pages["lock-gate.md"].matches("#L3)").count()),
        (301, 12)
    );
    assert!(pages.values().all(|page| page.len() < 5000));
}

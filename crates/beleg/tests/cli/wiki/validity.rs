//! A replaced document says so wherever it appears.

use serde_json::{Value, json};

use crate::harness::{Project, assert_holds, assert_lacks, strings_at};

/// Three decisions on names, each of which replaces the one before. Only one side says so.
fn decisions() -> Project {
    let project = Project::with(&[
        (
            "adr/0001-hosts-file.md",
            "# 1. Hosts file\n\nStatus: Accepted\n\n\
             Name lookup uses a hosts file. Name lookup is simple, and name lookup is fast.\n",
        ),
        (
            "adr/0002-own-server.md",
            "# 2. Own server\n\nStatus: Superseded by ADR 3\nSupersedes: [ADR 1](0001-hosts-file.md)\n\n\
             Name lookup goes through a server of our own.\n",
        ),
        (
            "adr/0003-managed-zone.md",
            "# 3. Managed zone\n\nStatus: Accepted\n\n\
             A provider runs the zone, keeps it signed and answers each name lookup for us.\n",
        ),
    ]);
    project.write("wiki/terms.yaml", "terms: [name lookup]\n");
    project.compile();
    project
}

fn hits(project: &Project, query: &str) -> Value {
    project.run(&["search", query, "--json"]).json()["hits"].clone()
}

#[test]
fn the_page_the_index_and_the_topic_lead_to_the_end_of_the_chain() {
    let project = decisions();
    assert_holds(
        &project.read("wiki/hosts-file.md"),
        "# Hosts file\n\n**Superseded.** See [Managed zone](managed-zone.md) instead.",
    );
    assert_lacks(&project.read("wiki/managed-zone.md"), "**Superseded");
    let mark = "superseded by [Managed zone](managed-zone.md)";
    let index = project.read("wiki/index.md");
    assert_eq!(index.to_lowercase().matches("superseded by [").count(), 2);
    assert_holds(&project.read("wiki/name-lookup.md"), mark);
    project.run(&["check"]).exits(0).says("0 warnings");
}

#[test]
fn search_puts_the_successor_first_and_marks_the_others() {
    let hits = hits(&decisions(), "lookup");
    let mut pages = strings_at(&hits, "page");
    pages.retain(|page| *page != "wiki/name-lookup.md");
    assert_eq!(
        pages,
        [
            "wiki/managed-zone.md",
            "wiki/own-server.md",
            "wiki/hosts-file.md"
        ]
    );
    let mut hits = hits.as_array().unwrap().iter();
    let oldest = hits
        .find(|hit| hit["page"] == "wiki/hosts-file.md")
        .unwrap();
    assert_eq!(oldest["status"], "superseded");
    assert_eq!(oldest["superseded_by"], json!(["wiki/managed-zone.md"]));
}

#[test]
fn a_query_that_names_a_replaced_document_finds_it_first() {
    let project = decisions();
    for query in ["hosts file", "ADR 1"] {
        assert_eq!(hits(&project, query)[0]["page"], "wiki/hosts-file.md");
    }
    project
        .run(&["search", "hosts file"])
        .says("[superseded: see wiki/managed-zone.md]");
}

#[test]
fn the_marks_go_when_the_successor_does() {
    let project = decisions();
    project.remove("raw/adr/0002-own-server.md");
    project.compile();
    assert_lacks(&project.read("wiki/hosts-file.md"), "Superseded");
    assert_eq!(hits(&project, "hosts file")[0]["status"], "accepted");
}

#[test]
fn a_page_of_two_records_is_described_by_the_decision_that_holds() {
    let record = |status: &str, decision: &str| {
        format!(
            "# Storage\n\nStatus: {status}\n\n## Context\n\nOur disks are nearly full.\n\n\
             ## Decision\n\n{decision}\n"
        )
    };
    let project = Project::with(&[
        (
            "adr/0001-storage.md",
            &record("Superseded by ADR 2", "We will buy tapes."),
        ),
        (
            "adr/0002-storage.md",
            &record("Accepted", "We will rent a bucket."),
        ),
    ]);
    project.compile();
    let page = project.read("wiki/storage.md");
    assert_holds(&page, "description: We will rent a bucket.");
    assert_holds(&page, "**Not all of this page holds.**");
}

#[test]
fn advice_after_a_statement_of_status_does_not_make_it_conditional() {
    let project = Project::with(&[
        (
            "a.md",
            "# Tapes\n\nThis record is deprecated and should not be used.\n",
        ),
        (
            "b.md",
            "# Disks\n\nThis record is deprecated, if the tapes arrive.\n",
        ),
    ]);
    project.compile();
    assert_holds(&project.read("wiki/tapes.md"), "**Deprecated.**");
    assert_lacks(&project.read("wiki/disks.md"), "**Deprecated.**");
}

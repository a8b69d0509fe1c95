//! The authors' order in the index, the start page, and the parts of a long source.

use serde_json::json;

use crate::harness::{Project, assert_holds, assert_in_order, assert_lacks, strings_at};

const NAV: &str = "site_name: Ferry\ndocs_dir: raw\nnav:\n  - index.md\n  - Sailing:\n    \
                   - winds.md\n    - tides.md\n  - Mooring:\n    - anchors.md\n";

/// A project whose sources have no order yet.
fn ferry() -> Project {
    Project::with(&[
        ("index.md", "# Ferry\n\nFerry is a planner for sea routes."),
        (
            "anchors.md",
            "# Anchors\n\nAnchors hold a boat in its place.",
        ),
        ("tides.md", "# Tides\n\nTides lift every boat twice a day."),
        ("winds.md", "# Winds\n\nWinds blow mostly from the west."),
    ])
}

/// The index's headings and the titles below them.
fn outline(project: &Project) -> String {
    let index = project.read("wiki/index.md");
    let names = index
        .lines()
        .filter_map(|line| match line.strip_prefix("# ") {
            Some(heading) => Some(format!("[{heading}]")),
            None => Some(line.strip_prefix("* [")?.split_once(']')?.0.to_owned()),
        });
    names.skip(2).collect::<Vec<_>>().join(" ")
}

const BY_PATH: &str = "[From raw/] Ferry Anchors Tides Winds";
const BY_NAV: &str = "[Ferry] Ferry [Sailing] Winds Tides [Mooring] Anchors";

#[test]
fn a_navigation_file_is_an_input_of_the_compile() {
    let project = ferry();
    project.compile();
    assert_eq!(outline(&project), BY_PATH);

    project.write("mkdocs.yml", NAV);
    project.run(&["compile", "--check"]).exits(1);
    project.compile();
    assert_eq!(outline(&project), BY_NAV);
    project.run(&["compile", "--check"]).exits(0);

    project.replace("mkdocs.yml", "Sailing", "At sea");
    project.compile();
    assert_holds(&outline(&project), "[At sea] Winds");

    project.remove("mkdocs.yml");
    project.compile();
    assert_eq!(outline(&project), BY_PATH);
}

#[test]
fn a_navigation_file_may_be_saved_as_utf_16() {
    let project = ferry();
    let text = format!("\u{feff}{}", NAV.replace('\n', "\r\n"));
    let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("mkdocs.yml", bytes);
    project.compile();
    assert_eq!(outline(&project), BY_NAV);
}

#[test]
fn a_broken_navigation_file_gives_a_warning() {
    let project = ferry();
    project.write("mkdocs.yml", "nav:\n  - [winds.md\n");
    let report = project.compile();
    assert_eq!(strings_at(&report["diagnostics"], "code"), ["navigation"]);
    assert_eq!(strings_at(&report["diagnostics"], "file"), ["mkdocs.yml"]);
    assert_eq!(outline(&project), BY_PATH);
}

#[test]
fn what_a_contract_protects_gives_no_order_and_no_introduction() {
    let project = ferry();
    project.write("mkdocs.yml", NAV);
    project.compile();
    project.write(
        "beleg.yaml",
        "contracts:\n  - id: secret\n    mode: BLOCK\n    description: Keep out\n    triggers:\n      \
         - { type: path, pattern: mkdocs.yml, access: read }\n      \
         - { type: path, pattern: raw/index.md, access: read }\n",
    );
    project.compile();
    assert_eq!(outline(&project), BY_PATH);
    assert_lacks(&project.read("wiki/start-here.md"), "planner");
}

#[test]
fn a_toctree_needs_no_text_around_it() {
    let project = Project::with(&[
        (
            "index.rst",
            "Ferry\n=====\n\n.. toctree::\n   :caption: Sailing\n   :glob:\n\n   winds\n   *\n",
        ),
        ("tides.rst", "Tides\n=====\n\nTides lift every boat.\n"),
        ("winds.rst", "Winds\n=====\n\nWinds blow from the west.\n"),
    ]);
    assert_eq!(project.compile()["diagnostics"], json!([]));
    assert_eq!(outline(&project), "[Sailing] Winds Tides");
}

#[test]
fn edits_to_the_index_survive_a_new_order() {
    let project = ferry();
    project.compile();
    project.replace(
        "wiki/index.md",
        "twice a day.\n",
        "twice a day.\n\nAsk Kim.\n\n",
    );
    project.replace("wiki/index.md", "blow mostly from the west", "matter most");
    project.write("mkdocs.yml", NAV);
    project.replace("raw/winds.md", "the west", "the east");
    project.compile();
    let index = project.read("wiki/index.md");
    assert_holds(&index, "twice a day.\n\nAsk Kim.\n");
    assert_holds(&index, "(winds.md) - Winds matter most.");
    assert_eq!(outline(&project), BY_NAV);
}

#[test]
fn the_start_page_introduces_the_project_and_counts_as_no_page() {
    let project = ferry();
    project.write("mkdocs.yml", NAV);
    project.write(
        "raw/adr/0001-diesel.md",
        "# Diesel\n\nDate: 2020-05-06\n\n## Context\n\nCoal is dear.\n\n\
         ## Decision\n\nWe will burn diesel in all boats.\n",
    );
    project
        .run(&["compile"])
        .exits(0)
        .says("Next: read wiki/start-here.md");
    let report = project.compile();
    assert_eq!(
        (&report["pages"], &report["topics"]),
        (&json!(5), &json!(0))
    );
    assert_eq!(report["start_page"], "start-here.md");

    let page = project.read("wiki/start-here.md");
    assert_holds(
        &page,
        "type: Overview\ntitle: Start here\ndescription: Ferry is a planner",
    );
    assert_in_order(
        &page,
        "- [Winds](winds.md) - Winds blow",
        "- [Tides](tides.md)",
    );
    assert_holds(&page, "- Sailing: [Winds](winds.md), [Tides](tides.md)\n");
    assert_in_order(
        &page,
        "## Decision records",
        " - We will burn diesel in all boats.",
    );
    assert_lacks(&project.read("wiki/tides.md"), "start-here");
    assert_holds(
        &project.read("wiki/index.md"),
        "---\n\n# Start here\n\n* [Start here](",
    );
    project.run(&["check"]).exits(0);

    project.replace(
        "raw/tides.md",
        "a day.",
        "a day.\n\n## Springs\n\nThey are higher.",
    );
    project.compile();
    assert_eq!(project.read("wiki/start-here.md"), page);
}

#[test]
fn a_persons_start_page_gets_the_lists() {
    let project = ferry();
    project.write("wiki/Welcome.md", "# Start here\n\nSay hello to Kim.\n");
    assert_eq!(project.compile()["start_page"], "Welcome.md");
    let page = project.read("wiki/Welcome.md");
    assert_in_order(&page, "Say hello to Kim.", "## What to read first");
    assert!(!project.path("wiki/start-here.md").exists());
}

fn changelog(releases: usize) -> String {
    let entry = |minor| format!("## 1.{minor}\n\nRelease {minor} mends a fault.\n\n");
    let entries: String = (1..=releases).rev().map(entry).collect();
    format!("# Releases\n\nThese are the changes to each version.\n\n{entries}")
}

#[test]
fn a_long_changelog_is_split_and_a_release_renames_no_part() {
    let project = Project::with(&[("releases.md", &changelog(125))]);
    project.write("beleg.yaml", "compile:\n  discover: false\n");
    project.compile();
    let names = project.page_names();
    let main = project.read("wiki/releases.md");
    assert_in_order(
        &main,
        "(releases-1-31.md)",
        "- [1.1 – 1.30](releases-1-1.md)",
    );
    assert_holds(&main, "These are the changes");
    assert_holds(
        &project.read("wiki/releases-1-1.md"),
        "one part of [Releases](releases.md)",
    );
    assert_holds(
        &outline(&project),
        "Releases Releases: 1.91 – 1.120 Releases: 1.61",
    );
    let text: String = project.pages().into_values().collect();
    for minor in 1..=125 {
        assert_eq!(text.matches(&format!("Release {minor} mends")).count(), 1);
    }
    let hits = project
        .run(&["search", "--json", "Release 17 mends"])
        .json();
    assert_holds(&hits["hits"][0]["page"].to_string(), "releases-1-1.md");

    project.write("raw/releases.md", changelog(126));
    project.compile();
    assert_eq!(project.page_names(), names);
    project.run(&["check"]).exits(0);
}

#[test]
fn a_long_source_stays_whole_on_a_persons_page() {
    let project = Project::with(&[("releases.md", &changelog(125))]);
    project.write("wiki/releases.md", "# Releases\n\nKim makes them.\n");
    project.compile();
    assert_holds(&project.read("wiki/releases.md"), "Release 1 mends");
    assert!(!project.path("wiki/releases-1-1.md").exists());
}

//! What reaches the pages from sources of each format, and from the files that they draw on.
//! The readers themselves are tested in the crate `sources`.

use serde_json::json;

use crate::harness::{Project, Run, assert_holds, assert_in_order, assert_lacks, strings_at};

const FARES: &str = "Route,Price\nNorth,7\nSouth,9\n";

#[test]
fn a_title_of_a_box_stays_with_its_text_wherever_that_is_shown() {
    let source = "# Boarding\n\n!!! danger \"Never do this\"\n\n    Board the ferry while the ramp \
                  is moving.\n";
    let project = Project::with(&[("boarding.md", source)]);
    project.compile();

    let with_title = "Never do this: Board the ferry while the ramp is moving.";
    assert_holds(
        &project.read("wiki/boarding.md"),
        "> **Never do this:**\n>\n> Board the ferry",
    );
    assert_holds(&project.read("wiki/index.md"), with_title);
    project.run(&["search", "ramp"]).exits(0).says(with_title);
    project
        .run(&["wording", "next"])
        .exits(0)
        .says("Never do this:\\\\nBoard the ferry");
    project
        .run(&["check"])
        .exits(0)
        .says("0 errors, 0 warnings");

    let support = json!([{"passage": "p1", "quote": "while the ramp is moving"}]);
    let answer = json!({"claims": [{"text": "Boarding on a moving ramp.", "support": support}]});
    let mut command = project.command(&["wording", "answer"]);
    Run::with_input(&mut command, answer.to_string().as_bytes()).exits(0);
    assert_holds(
        &project.read("wiki/boarding.md"),
        "**Never do this:** Boarding on a moving ramp.",
    );
}

#[test]
fn a_new_wiki_reads_every_format_and_names_what_it_passes_over() {
    let project = Project::with(&[
        ("fares.csv", FARES),
        ("README", "The ferry sails daily.\n"),
        ("a.py", ""),
    ]);
    project
        .run(&["compile"])
        .exits(0)
        .says("Passed over 1 file in other formats: 1 .py.");
    assert_holds(&project.read("wiki/fares.md"), "| North | 7 |");
    assert_holds(&project.read("wiki/readme.md"), "The ferry sails daily.");
    project.run(&["check"]).exits(0);
}

#[test]
fn a_wiki_of_the_first_release_reads_a_new_format_only_when_asked() {
    let project = Project::compiled();
    let manifest = json!({"version": 1, "data": {"paths": ["raw"], "discovered": []}});
    project.write("wiki/.lock/wiki.json", manifest.to_string());
    project.write("raw/fares.csv", FARES);
    project.write("raw/named.csv", FARES);
    let before = project.wiki();

    project
        .run(&["compile"])
        .exits(0)
        .says("add `formats: [csv]` under `compile`");
    assert_eq!(project.wiki(), before);
    let skipped = json!([{"extension": "csv", "files": 2, "readable": true}]);
    assert_eq!(project.compile()["skipped_formats"], skipped);

    project.run(&["compile", "raw/named.csv"]).exits(0);
    assert_eq!(project.page_names(), ["named.md", "tides.md", "winds.md"]);
    project.write("beleg.yaml", "compile: { formats: [.CSV] }\n");
    project.compile();
    assert!(project.path("wiki/fares.md").exists());
    assert_holds(&project.read("wiki/.lock/wiki.json"), "\"version\": 1");

    project.write("beleg.yaml", "compile: { formats: [xls] }\n");
    project
        .run(&["compile"])
        .exits(2)
        .says("beleg cannot read `xls`");
}

#[test]
fn included_text_is_cited_at_its_include_and_follows_its_file() {
    let project = Project::with(&[(
        "guide.rst",
        "Guide\n=====\n\n.. include:: ../parts/times.inc\n",
    )]);
    project.write("parts/times.inc", "The ferry leaves at eight.\n");
    project.compile();
    assert_holds(
        &project.read("wiki/guide.md"),
        "leaves at eight.[^guide] [L4](../raw/guide.rst#L4)",
    );

    project.write("parts/times.inc", "The ferry leaves at nine.\n");
    project.run(&["compile", "--check"]).exits(1);
    project.compile();
    assert_holds(&project.read("wiki/guide.md"), "leaves at nine.");
    project.run(&["check"]).exits(0);
}

#[test]
#[cfg(unix)]
fn a_source_cannot_pull_a_private_file_into_the_wiki() {
    let outer = Project::empty();
    let refused = [
        ("../outside.inc", "it lies outside the project"),
        (".hidden.inc", "it is hidden"),
        (
            "ignored/a.inc",
            "`.gitignore` or `compile.exclude` names it",
        ),
        ("excluded.inc", "`.gitignore` or `compile.exclude` names it"),
        ("pay.inc", "a contract protects it"),
        ("linked.inc", "a symbolic link leads to it"),
    ];
    let mut source = "Guide\n=====\n\nThe ferry sails daily.\n".to_owned();
    for (file, _) in refused {
        outer.write(
            &format!("project/{file}"),
            "The captain earns a swordfish.\n",
        );
        source += &format!("\n.. include:: ../{file}\n");
    }
    outer.remove("project/linked.inc");
    std::os::unix::fs::symlink("../outside.inc", outer.path("project/linked.inc")).unwrap();
    outer.write("project/raw/guide.rst", source);
    outer.write("project/.gitignore", "ignored/\n");
    outer.write(
        "project/beleg.yaml",
        "compile: { exclude: [excluded.inc] }
contracts:
  - { id: pay, mode: BLOCK, description: Pay, triggers: [{ type: path, pattern: pay.inc }] }",
    );

    let run = outer.run(&["-C", "project", "compile"]).exits(0);
    for (file, reason) in refused {
        assert_holds(&run.stderr, &format!("`{file}` is not included: {reason}"));
    }
    assert_lacks(
        &format!("{:?}", outer.files_in("project/wiki")),
        "swordfish",
    );
}

#[test]
fn a_page_shows_the_images_and_diagrams_that_lie_in_the_project() {
    let diagram = format!("```mermaid\ngraph TD\n{}```\n", "  A --> B\n".repeat(30));
    let source = format!(
        "# Harbour\n\nThe harbour has two quays.\n\n## Map\n\n![The [two] quays](img/map%201.png)\n\n\
         ![](https://example.org/pixel.png) ![](secret.png) ![](later.png)\n\n## Routes\n\n{diagram}"
    );
    let project = Project::with(&[
        ("harbour.md", &source),
        ("img/map 1.png", ""),
        ("secret.png", ""),
    ]);
    project.write(".gitignore", "secret.png\n");
    project
        .run(&["compile"])
        .exits(0)
        .says("the image `secret.png` at L9 is not shown");

    let page = project.read("wiki/harbour.md");
    assert_in_order(
        &page,
        "### Map",
        "![The \\[two\\] quays](../raw/img/map%201.png)",
    );
    assert_holds(&page, &diagram);
    assert_eq!(page.matches("![").count(), 1);
    project
        .run(&["check"])
        .exits(0)
        .says("0 errors, 0 warnings");

    project.write("raw/later.png", "");
    project.compile();
    assert_holds(&project.read("wiki/harbour.md"), "![](../raw/later.png)");
}

#[test]
fn the_links_of_each_dialect_become_links_between_pages() {
    let project = Project::with(&[
        (
            "a/from.rst",
            "From\n====\n\nSee :ref:`ramps` and :func:`~ferry.book` for more.\n",
        ),
        (
            "b/ramps.rst",
            ".. _ramps:\n\nRamps\n=====\n\nA ramp carries cars.\n",
        ),
        (
            "b/api.rst",
            "Booking\n=======\n\n.. py:function:: ferry.book()\n\n   Books a seat.\n",
        ),
        (
            "a/trip.md",
            "# Trip\n\nTake the [[Nordfähre]] from [the quays](/quays/) today.\n",
        ),
        (
            "north.md",
            "---\naliases: [Nordfähre]\ntags: [timetable]\n---\n# North\n\nIt sails daily.\n",
        ),
        ("quays/index.md", "# Quays\n\nThe harbour has two.\n"),
    ]);
    project.compile();
    assert_holds(
        &project.read("wiki/from.md"),
        "- [Booking](booking.md)\n- [Ramps](ramps.md)",
    );
    assert_holds(
        &project.read("wiki/trip.md"),
        "- [North](north.md)\n- [Quays](quays.md)",
    );
    for word in ["Nordfähre", "timetable"] {
        let found = project.run(&["search", word, "--json"]).exits(0).json();
        assert_eq!(strings_at(&found["hits"], "page")[0], "wiki/north.md");
    }
}

#[test]
fn a_number_that_belongs_to_a_name_stays_in_the_title() {
    let project = Project::with(&[
        ("2-factor authentication.md", "Sign in with a code.\n"),
        (
            "2031.04521v1.txt",
            "The north ferry leaves the harbour at eight.\n",
        ),
        ("3-way-merge.md", "A 3-way merge has a base.\n"),
        ("4-setup.md", "Install it first.\n"),
    ]);
    project.compile();
    let index = project.read("wiki/index.md");
    for title in [
        "[2-factor authentication]",
        "[2031.04521v1]",
        "[3 way merge]",
        "[Setup]",
    ] {
        assert_holds(&index, title);
    }
}

#[test]
fn edits_move_with_a_page_whose_title_was_corrected() {
    let project = Project::compiled();
    project.replace(
        "wiki/tides.md",
        "### Range",
        "Ask the harbour master.\n\n### Range",
    );
    project.replace(
        "wiki/tides.md",
        "type: Concept",
        "type: Concept\nowner: crew",
    );
    project.replace("raw/tides.md", "# Tides", "# Ebb and flow");
    assert_eq!(project.run(&["compile"]).exits(0).stderr, "");

    let moved = project.read("wiki/ebb-and-flow.md");
    assert_holds(&moved, "Ask the harbour master.\n\n### Range");
    assert_holds(&moved, "owner: crew");
    assert_holds(&project.read("wiki/tides.md"), "status: deprecated");
    assert_lacks(&project.read("wiki/tides.md"), "harbour master");
    project.run(&["compile", "--check"]).exits(0);
    project.run(&["check"]).exits(0);
}

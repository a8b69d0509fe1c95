//! `beleg search` and `beleg why`.

use crate::harness::Project;

fn pages_found(project: &Project, query: &str) -> Vec<String> {
    let hits = project.run(&["search", "--json", query]).exits(0).json();
    hits["hits"]
        .as_array()
        .unwrap()
        .iter()
        .map(|hit| hit["page"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn search_covers_text_that_no_page_quotes() {
    let project = Project::compiled();
    let hit = &project
        .run(&["search", "sailor", "-n", "1", "--json"])
        .exits(0)
        .json()["hits"][0];
    let fields =
        ["page", "title", "snippet", "source", "place"].map(|field| hit[field].as_str().unwrap());
    assert_eq!(
        fields,
        [
            "wiki/tides.md",
            "Tides",
            "Sailors know it.",
            "raw/tides.md",
            "L5"
        ]
    );
}

#[test]
fn german_inflections_and_japanese_words_are_found() {
    let project = Project::with(&[
        (
            "de.md",
            "# Dorf\n\nDie alten Häuser stehen an der Straße, die zu den Brücken führt.",
        ),
        ("ja.md", "# 旅\n\n東京のファイルを圧縮します。"),
        ("ja2.md", "# 都\n\n京都の東に山があります。"),
    ]);
    project.compile();
    for query in ["Haus", "Haeuser", "strasse", "Brücke"] {
        assert_eq!(pages_found(&project, query), ["wiki/dorf.md"], "{query}");
    }
    for query in ["東京", "圧縮", "ﾌｧｲﾙ"] {
        assert_eq!(pages_found(&project, query), ["wiki/旅.md"], "{query}");
    }
    assert_eq!(pages_found(&project, "山"), ["wiki/都.md"]);
}

#[test]
fn a_title_comes_first_even_if_it_is_a_common_word() {
    let project = Project::with(&[
        ("a.md", "# where\n\nLocates a program."),
        ("b.md", "# Where to go\n\nWhere, oh where, and where else?"),
    ]);
    project.compile();
    assert_eq!(pages_found(&project, "where")[0], "wiki/where.md");
}

#[test]
fn search_needs_no_cache_and_finds_what_people_wrote() {
    let project = Project::compiled();
    project.write(
        "wiki/mine.md",
        "---\ntype: Note\n---\nAn albatross followed us.\n",
    );
    assert_eq!(pages_found(&project, "albatross"), ["wiki/mine.md"]);
    project.write(".beleg/cache/search", "damaged");
    assert_eq!(pages_found(&project, "moon"), ["wiki/tides.md"]);
    Project::with(&[])
        .run(&["search", "moon"])
        .exits(2)
        .says("beleg compile");
}

#[test]
fn why_shows_a_claim_beside_its_passage() {
    let project = Project::compiled();
    let shown = "wiki/tides.md:20  quoted from the source\n  The moon pulls the sea twice a day.\n  Rests on raw/tides.md#L5\n  \
                 | The moon pulls the sea twice a day. Sailors know it.\n";
    assert_eq!(
        project.run(&["why", "wiki/tides.md:20"]).exits(0).stdout,
        shown
    );
    project
        .run(&["why", "tides:2"])
        .exits(2)
        .says("no claim on this line");
    project
        .run(&["why", "tidse"])
        .exits(2)
        .says("did you mean `tides.md`?");
    project.replace("raw/tides.md", "seven", "eight");
    project
        .run(&["why", "Tides"])
        .exits(1)
        .says("the passage at L9 has changed");
}

//! `beleg compare`.

use crate::harness::{Project, Run, TIDES, WINDS};

/// Compares the wikis of two projects.
pub(super) fn compare(first: &Project, second: &Project, flags: &[&str]) -> Run {
    let mut command = first.command(&["compare", "wiki"]);
    Run::of(command.arg(second.path("wiki")).args(flags))
}

#[test]
fn time_is_always_excused_and_wording_unless_exact() {
    let first = Project::compiled();
    let second = Project::with(&[("tides.md", TIDES), ("winds.md", WINDS)]);
    second.run_next_day(&["compile"]).exits(0);
    second.replace(
        "wiki/log.md",
        "`raw/winds.md`",
        "`raw/winds.md` at commit 0123456789ab",
    );
    compare(&first, &second, &["--exact"])
        .exits(0)
        .says("0 in structure, 0 in wording, 4 in time");

    second.replace(
        "wiki/tides.md",
        "> The range at Brest is seven metres.",
        "Brest has a range of seven metres.",
    );
    compare(&first, &second, &[]).exits(0).says("1 in wording");
    compare(&first, &second, &["--exact"])
        .exits(1)
        .says("tides.md: other wording");
}

#[test]
fn each_structural_difference_is_named() {
    let citation = "[^tides] [L9](../raw/tides.md#L9)";
    let tides_entry = "* **Creation**: [Tides](tides.md) from `raw/tides.md`\n";
    let winds_entry = "* **Creation**: [Winds](winds.md) from `raw/winds.md`\n";
    let entries = format!("{tides_entry}{winds_entry}");
    let swapped = format!("{winds_entry}{tides_entry}");
    let with_aside = "An aside.\n\n### Range";

    let first = Project::compiled();
    for (file, old, new, message) in [
        (
            "tides.md",
            citation,
            "",
            "tides.md: citation only in the first",
        ),
        (
            "tides.md",
            "title: Tides",
            "title: Tide",
            "frontmatter `title` differs",
        ),
        (
            "tides.md",
            "beleg/2",
            "beleg/3",
            "frontmatter `generated` differs",
        ),
        (
            "tides.md",
            "### Range",
            "### Span",
            "text only in the second: ### Span",
        ),
        (
            "tides.md",
            "### Range",
            with_aside,
            "text only in the second: An aside.",
        ),
        (
            "index.md",
            "twice",
            "once",
            "index.md: entry only in the first",
        ),
        (
            "log.md",
            &entries,
            &swapped,
            "log.md: the entries are in another order",
        ),
        ("log.md", winds_entry, "", "log.md: entry only in the first"),
    ] {
        let second = Project::compiled();
        second.replace(&format!("wiki/{file}"), old, new);
        compare(&first, &second, &[]).exits(1).says(message);
    }
}

#[test]
fn a_changed_slug_is_structural() {
    let first = Project::compiled();
    let second = Project::compiled();
    second.rename("wiki/tides.md", "wiki/tide.md");
    let comparison = compare(&first, &second, &["--json"]).exits(1).json();
    assert_eq!(comparison["counts"]["structure"], 2);
}

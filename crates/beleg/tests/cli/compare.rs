//! `beleg compare`.

use crate::harness::{NEXT_DAY, Project, Run, TIDES, WINDS};

fn compare(first: &Project, second: &Project, flags: &[&str]) -> Run {
    Run::of(
        first
            .command(&["compare", "wiki"])
            .arg(second.path("wiki"))
            .args(flags),
    )
}

#[test]
fn time_is_always_excused_and_wording_unless_exact() {
    let (first, second) = (
        Project::compiled(),
        Project::with(&[("tides.md", TIDES), ("winds.md", WINDS)]),
    );
    Run::of(
        second
            .command(&["compile"])
            .env("SOURCE_DATE_EPOCH", NEXT_DAY),
    )
    .exits(0);
    second.replace(
        "wiki/log.md",
        "`raw/winds.md`",
        "`raw/winds.md` at commit 0123456789ab",
    );
    compare(&first, &second, &["--exact"])
        .exits(0)
        .says("0 in structure, 0 in wording, 3 in time");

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
    let (tides, winds) = (
        "* **Creation**: [Tides](tides.md) from `raw/tides.md`\n",
        "* **Creation**: [Winds](winds.md) from `raw/winds.md`\n",
    );
    for (file, old, new, message) in [
        (
            "tides.md",
            "[^tides] [L9](../raw/tides.md#L9)",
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
            "beleg/1",
            "beleg/2",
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
            "An aside.\n\n### Range",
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
            &format!("{tides}{winds}"),
            &format!("{winds}{tides}"),
            "log.md: the entries are in another order",
        ),
        ("log.md", winds, "", "log.md: entry only in the first"),
    ] {
        let (first, second) = (Project::compiled(), Project::compiled());
        second.replace(&format!("wiki/{file}"), old, new);
        compare(&first, &second, &[]).exits(1).says(message);
    }
}

#[test]
fn a_changed_slug_is_structural() {
    let (first, second) = (Project::compiled(), Project::compiled());
    second.rename("wiki/tides.md", "wiki/tide.md");
    assert_eq!(
        compare(&first, &second, &["--json"]).exits(1).json()["counts"]["structure"],
        2
    );
}

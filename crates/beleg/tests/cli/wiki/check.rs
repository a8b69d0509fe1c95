//! `beleg check`.

use crate::harness::{Project, items};

/// Replaces `old` with `new` in one file of a sound project, and asserts that `check` then fails
/// with errors of the kind `code` and no others.
#[track_caller]
fn assert_caught(code: &str, file: &str, old: &str, new: &str) {
    let project = Project::compiled();
    project.replace(file, old, new);
    let findings = project.run(&["check", "--json"]).exits(1).json();
    for finding in items(&findings["diagnostics"]) {
        if finding["severity"] == "error" {
            assert_eq!(finding["code"], code, "{findings}");
        }
    }
}

#[test]
fn a_changed_citation_is_caught() {
    for (old, new) in [
        ("tides.md#L9", "tides.md#L90"),
        ("(../raw/tides.md#L9", "(../raw/gone.md#L9"),
        ("[^tides] [L9](../raw/tides.md#L9)", ""),
        ("id: tides", "id: other"),
    ] {
        assert_caught("broken-citation", "wiki/tides.md", old, new);
    }
}

#[test]
fn a_changed_source_is_caught() {
    for (old, new) in [
        ("2024-05-01", "2025-05-01"),
        ("Sailors", "Pilots"),
        ("## Range", "\n## Range"),
    ] {
        assert_caught("stale-citation", "raw/tides.md", old, new);
    }
}

#[test]
fn a_damaged_page_is_caught() {
    let page = "wiki/tides.md";
    assert_caught("missing-type", page, "type: Concept\n", "");
    assert_caught(
        "merge-conflict",
        page,
        "### Range",
        "<<<<<<< HEAD\n### Range",
    );
}

#[test]
fn a_damaged_log_is_caught() {
    let log = "wiki/log.md";
    let tides = "* **Creation**: [Tides]";
    let winds = "* **Creation**: [Winds](winds.md) from `raw/winds.md`\n";
    assert_caught("log-order", log, tides, &format!("{winds}{tides}"));
    assert_caught("log-order", log, "# Log\n", "# Log\n\n## 2020-01-01\n");
    assert_caught(
        "log-clock",
        log,
        "`raw/winds.md`",
        "`raw/winds.md` at 2026-01-02T03:04:05Z",
    );
    assert_caught("log-date", log, "## 2026-01-02", "## 2026-01-02 03:04");
}

#[test]
fn a_changed_quotation_is_a_warning_if_the_lock_shows_an_edit_and_else_an_error() {
    let project = Project::compiled();
    project.replace("wiki/tides.md", "seven", "nine");
    project
        .run(&["check"])
        .exits(0)
        .says("a person edited this claim");
    project.remove("wiki/.lock");
    project
        .run(&["check"])
        .exits(1)
        .says("does not hold this quotation");
}

#[test]
fn another_producers_bundle_is_held_to_okf_alone() {
    // The time, the link and the footnote are faulty, which the format tells readers to tolerate.
    let page = "\
---
type: Odd
whatever: 1
verified: { by: human:x, at: noon }
---
See [b](/b.md).[^n]
";
    // In a log of beleg's own, the clock time and the order of the entries would be errors.
    let log = "\
---
type: Log
---
# History

## 2026-02-01
- Z at 10:30
- A

## 2026-01-01
- Began
";
    let project = Project::empty();
    project.write("kb/sub/a.md", page);
    project.write("kb/log.md", log);
    project
        .run(&["check", "kb"])
        .exits(0)
        .says("0 errors, 3 warnings");

    project.write("kb/sub/index.md", "---\ntitle: no\n---\n");
    project.write("kb/b.md", "No frontmatter.\n");
    project.run(&["check", "kb"]).exits(1).says("2 errors");
    project.run(&["check", "nowhere"]).exits(2);
}

#[test]
fn a_link_past_the_end_of_a_file_is_found_on_a_persons_own_page() {
    let project = Project::compiled();
    let links = "[fine](../raw/tides.md#L5) and [far](../raw/tides.md#L9000)";
    project.write(
        "wiki/mine.md",
        format!("---\ntype: Note\n---\n\nSee {links}.\n"),
    );
    project.compile();
    project
        .run(&["check"])
        .exits(0)
        .says("wiki/mine.md:5")
        .says("1 warning");
}

//! `beleg check`.

use crate::harness::Project;

#[test]
fn each_fault_in_our_wiki_is_caught() {
    let winds = "* **Creation**: [Winds](winds.md) from `raw/winds.md`\n";
    for (file, old, new, code) in [
        (
            "wiki/tides.md",
            "tides.md#L9",
            "tides.md#L90",
            "broken-citation",
        ),
        (
            "wiki/tides.md",
            "(../raw/tides.md#L9",
            "(../raw/gone.md#L9",
            "broken-citation",
        ),
        (
            "wiki/tides.md",
            "[^tides] [L9](../raw/tides.md#L9)",
            "",
            "broken-citation",
        ),
        ("wiki/tides.md", "id: tides", "id: other", "broken-citation"),
        ("wiki/tides.md", "type: Concept\n", "", "missing-type"),
        ("raw/tides.md", "2024-05-01", "2025-05-01", "stale-citation"),
        (
            "wiki/tides.md",
            "### Range",
            "<<<<<<< HEAD\n### Range",
            "merge-conflict",
        ),
        ("raw/tides.md", "Sailors", "Pilots", "stale-citation"),
        ("raw/tides.md", "## Range", "\n## Range", "stale-citation"),
        (
            "wiki/log.md",
            "* **Creation**: [Tides]",
            &format!("{winds}* **Creation**: [Tides]"),
            "log-order",
        ),
        (
            "wiki/log.md",
            "# Log\n",
            "# Log\n\n## 2020-01-01\n",
            "log-order",
        ),
        (
            "wiki/log.md",
            "`raw/winds.md`",
            "`raw/winds.md` at 2026-01-02T03:04:05Z",
            "log-clock",
        ),
        (
            "wiki/log.md",
            "## 2026-01-02",
            "## 2026-01-02 03:04",
            "log-date",
        ),
    ] {
        let project = Project::compiled();
        project.replace(file, old, new);
        let findings = project.run(&["check", "--json"]).exits(1).json();
        let mut errors = findings["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|found| found["severity"] == "error");
        assert!(
            errors.all(|error| error["code"] == code),
            "{new}: {findings}"
        );
    }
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
    let project = Project::with(&[]);
    project.write(
        "kb/sub/a.md",
        "---\ntype: Odd\nwhatever: 1\nverified: { by: human:x, at: noon }\n---\nSee [b](/b.md).[^n]\n",
    );
    project.write(
        "kb/log.md",
        "---\ntype: Log\n---\n# History\n\n## 2026-02-01\n- Z at 10:30\n- A\n\n## 2026-01-01\n- Began\n",
    );
    project
        .run(&["check", "kb"])
        .exits(0)
        .says("0 errors, 3 warnings");
    project.write("kb/sub/index.md", "---\ntitle: no\n---\n");
    project.write("kb/b.md", "No frontmatter.\n");
    project.run(&["check", "kb"]).exits(1).says("2 errors");
    project.run(&["check", "nowhere"]).exits(2);
}

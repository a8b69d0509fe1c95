//! What a compile writes, and how a later one follows the sources.

use crate::harness::{NEXT_DAY, Project, Run, TIDES, WINDS, assert_holds, pdf};

#[test]
fn a_page_its_index_and_its_log() {
    let project = Project::compiled();
    let page = "\
---
type: Concept
title: Tides
description: The moon pulls the sea twice a day.
generated: { by: beleg/1, at: 2026-01-02T03:04:05Z }
sources:
  - id: tides
    resource: ../raw/tides.md
    title: Tides
---

# Tides

*A cited digest: each claim is a quotation from its source.*

## From raw/tides.md

Date: 2024-05-01

> The moon pulls the sea twice a day.[^tides] [L5](../raw/tides.md#L5)

### Range

> The range at Brest is seven metres.[^tides] [L9](../raw/tides.md#L9)

[^tides]: Tides
";
    assert_eq!(project.read("wiki/tides.md"), page);
    assert_holds(
        &project.read("wiki/winds.md"),
        "## See also\n\n- [Tides](tides.md)\n",
    );
    assert_holds(
        &project.read("wiki/index.md"),
        "# From raw/\n\n* [Tides](tides.md) - The moon pulls the sea twice a day.\n* [Winds]",
    );
    assert_eq!(
        project.read("wiki/log.md"),
        "# Log\n\n## 2026-01-02\n\n* **Creation**: [Tides](tides.md) from `raw/tides.md`\n* **Creation**: [Winds](winds.md) from `raw/winds.md`\n"
    );
}

#[test]
fn short_code_and_tables_are_carried_over_and_long_ones_linked() {
    let long = "line\n".repeat(16);
    let source = format!(
        "# Tool\n\nThe tool packs files into archives.\n\nPack one:\n\n`tool a`\n\n| a | b\\|c |\n|--|--|\n| 1 | 2 |\n\nAll of it:\n\n```\n{long}```\n"
    );
    let project = Project::with(&[("tool.md", &source)]);
    project.compile();
    let shown = "> Pack one:\n\n```\ntool a\n```\n\n| a | b\\|c |\n|---|---|\n| 1 | 2 |\n\n> All of it:\n\n[Code, 16 lines](../raw/tool.md#L15-L32)\n";
    assert_holds(&project.read("wiki/tool.md"), shown);
}

#[test]
fn each_format_is_cited_in_its_own_way() {
    let project = Project::with(&[
        (
            "a.html",
            "<title>Harbours</title>\n<script>track()</script>\n<p>A harbour shelters ships from the sea.</p>",
        ),
        (
            "b.txt",
            "Buoys\n\nA buoy marks the channel\nfor passing ships.\n",
        ),
        (
            "charts.PDF",
            &pdf(
                &[
                    "A chart shows the depth of the water.",
                    "Soundings are given in metres here.",
                ],
                "",
            ),
        ),
        ("photo.png", ""),
    ]);
    assert_eq!(project.compile()["skipped"], 1);
    assert_holds(
        &project.read("wiki/harbours.md"),
        "from the sea.[^a] [L3](../raw/a.html#L3)",
    );
    assert_holds(
        &project.read("wiki/buoys.md"),
        "the channel for passing ships.[^b] [L3-4](../raw/b.txt#L3-L4)",
    );
    assert_holds(
        &project.read("wiki/charts.md"),
        "in metres here.[^charts] [p. 2](../raw/charts.PDF#page=2)",
    );
    project.run(&["check"]).exits(0).says("4 citations");
}

#[test]
fn a_run_with_nothing_changed_parses_and_writes_nothing() {
    let project = Project::compiled();
    let modified = || {
        project
            .wiki()
            .into_keys()
            .map(|name| {
                project
                    .path("wiki")
                    .join(name)
                    .metadata()
                    .unwrap()
                    .modified()
                    .unwrap()
            })
            .collect::<Vec<_>>()
    };
    let before = modified();
    project.write("raw/tides.md", TIDES);
    let again = || {
        Run::of(
            project
                .command(&["compile", "--json"])
                .env("SOURCE_DATE_EPOCH", NEXT_DAY),
        )
        .exits(0)
        .json()
    };
    assert_eq!(
        (&again()["parsed"], &again()["up_to_date"]),
        (&0.into(), &true.into())
    );
    project.remove(".beleg");
    assert_eq!((&again()["parsed"], modified()), (&2.into(), before));
}

#[test]
fn the_log_tells_each_kind_of_change_under_its_day() {
    let project = Project::compiled();
    project.write(
        "raw/tides-v2.md",
        "# Revised\n\nThe sun pulls the sea as well.\n",
    );
    project.remove("raw/winds.md");
    Run::of(
        project
            .command(&["compile"])
            .env("SOURCE_DATE_EPOCH", NEXT_DAY),
    )
    .exits(0);
    project.replace("raw/tides.md", "seven", "eight");
    Run::of(
        project
            .command(&["compile"])
            .env("SOURCE_DATE_EPOCH", NEXT_DAY),
    )
    .exits(0);
    let day = "## 2026-01-03\n\n\
        * **Update**: [Tides](tides.md) from `raw/tides-v2.md`, `raw/tides.md`\n\
        * **Synthesis**: [Tides](tides.md) from `raw/tides-v2.md`, `raw/tides.md`\n\
        * **Orphan**: [Winds](winds.md) from `raw/winds.md`\n\n## 2026-01-02\n";
    assert_holds(&project.read("wiki/log.md"), day);
    assert_holds(&project.read("wiki/winds.md"), "status: deprecated");
    project.run(&["check"]).exits(0).says("1 warning");

    project.write("raw/winds.md", WINDS);
    project.compile();
    assert_eq!(project.page_names(), ["tides.md", "winds.md"]);
}

#[test]
fn under_git_the_log_names_the_commit() {
    let project = Project::with(&[("tides.md", TIDES)]);
    let path = std::env::var_os("PATH").unwrap();
    let git = |arguments: &str| {
        Run::of(
            project
                .command_of("git")
                .env("PATH", &path)
                .args(arguments.split(' ')),
        )
        .exits(0)
        .stdout
    };
    git("init");
    git("-c user.name=n -c user.email=n@example.com commit --allow-empty -m start");
    Run::of(project.command(&["compile"]).env("PATH", &path)).exits(0);
    assert_holds(
        &project.read("wiki/log.md"),
        &format!(
            "`raw/tides.md` at commit {}\n",
            &git("rev-parse HEAD")[..12]
        ),
    );
    assert_eq!(git("status --short"), "?? raw/\n?? wiki/\n");
}

#[test]
fn dry_run_and_check_write_nothing() {
    let project = Project::with(&[("tides.md", TIDES)]);
    project
        .run(&["compile", "--dry-run"])
        .exits(0)
        .says("created  wiki/tides.md")
        .says("tokens");
    project.run(&["compile", "--check"]).exits(1);
    assert!(!project.path("wiki").exists() && !project.path(".beleg").exists());
    project.compile();
    project.run(&["compile", "--check"]).exits(0);
    project.replace("raw/tides.md", "Sailors know it.", "Pilots know it.");
    project.run(&["compile", "--check"]).exits(1);
}

#[test]
fn paths_are_remembered_added_to_and_forgotten() {
    let project = Project::with(&[]);
    project.write("docs/tides.md", TIDES);
    project.write("more/winds.md", WINDS);
    project.run(&["compile", "docs"]).exits(0);
    project.run(&["-C", "more", "compile", "."]).exits(0);
    project.run(&["compile", "docs/tides.md"]).exits(0);
    assert_eq!(
        (
            project.compile()["up_to_date"].as_bool(),
            project.page_names().len()
        ),
        (Some(true), 2)
    );
    project.remove("docs/tides.md");
    project
        .run(&["compile", "--forget", "more"])
        .exits(0)
        .says("2 orphaned");
}

#[test]
fn hidden_ignored_and_excluded_files_and_the_wiki_itself_are_skipped() {
    let project = Project::with(&[
        ("tides.md", TIDES),
        (".a.md", WINDS),
        ("build/b.md", WINDS),
        ("c.draft.md", WINDS),
        ("d.md", WINDS),
    ]);
    project.write(".gitignore", "build/\n");
    project.write("raw/.gitignore", "d.md\n");
    project.write("beleg.yaml", "compile:\n  exclude: ['*.draft.md']\n");
    project.run(&["compile", "raw"]).exits(0);
    project.run(&["compile", "."]).exits(0);
    assert_eq!(project.page_names(), ["tides.md"]);
}

#[test]
fn the_configuration_is_found_from_a_subfolder_and_checked() {
    let project = Project::with(&[("tides.md", TIDES)]);
    project.write(
        "beleg.yaml",
        "compile:\n  sources: [raw]\n  output: docs/kb\n",
    );
    project.run(&["-C", "raw", "compile"]).exits(0);
    assert_holds(&project.read("docs/kb/tides.md"), "(../../raw/tides.md#L5)");
    project.replace("beleg.yaml", "output", "ouptut");
    let error = project
        .run(&["compile", "--json"])
        .exits(2)
        .says("beleg.yaml:3:3")
        .says("did you mean `output`?")
        .json();
    assert_eq!(error["error"]["code"], "invalid-yaml");
}

#[test]
fn a_lock_from_a_newer_beleg_is_refused() {
    let project = Project::compiled();
    project.replace(
        "wiki/.lock/pages/tides.json",
        "\"version\": 1",
        "\"version\": 2",
    );
    project.run(&["compile"]).exits(2).says("upgrade beleg");
}

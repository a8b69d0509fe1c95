//! What a compile writes, and how a later one follows the sources.

use std::{env, time::SystemTime};

use super::pdf::pdf;
use crate::harness::{Project, Run, TIDES, WINDS, assert_holds};

#[test]
fn a_page_its_index_and_its_log() {
    let page = "\
---
type: Concept
title: Tides
description: The moon pulls the sea twice a day.
generated: { by: beleg/2, at: 2026-01-02T03:04:05Z }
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
    let log = "\
# Log

## 2026-01-02

* **Creation**: [Start here](start-here.md) from `raw/tides.md`, `raw/winds.md`
* **Creation**: [Tides](tides.md) from `raw/tides.md`
* **Creation**: [Winds](winds.md) from `raw/winds.md`
";
    let project = Project::compiled();
    assert_eq!(project.read("wiki/tides.md"), page);
    assert_holds(
        &project.read("wiki/winds.md"),
        "## See also\n\n- [Tides](tides.md)\n",
    );
    assert_holds(
        &project.read("wiki/index.md"),
        "# From raw/\n\n* [Tides](tides.md) - The moon pulls the sea twice a day.\n* [Winds]",
    );
    assert_eq!(project.read("wiki/log.md"), log);
}

#[test]
fn short_code_and_tables_are_carried_over_and_long_ones_linked() {
    let long_code = "line\n".repeat(16);
    let source = format!(
        r"# Tool

The tool packs files into archives.

Pack one:

`tool a`

| a | b\|c |
|--|--|
| 1 | 2 |

All of it:

```
{long_code}```
"
    );
    let expected = r"> Pack one:

```
tool a
```

| a | b\|c |
|---|---|
| 1 | 2 |

> All of it:

[Code, 16 lines](../raw/tool.md#L15-L32)
";
    let project = Project::with(&[("tool.md", &source)]);
    project.compile();
    assert_holds(&project.read("wiki/tool.md"), expected);
}

#[test]
fn each_format_is_cited_in_its_own_way() {
    let html = "<title>Harbours</title>\n\
                <script>track()</script>\n\
                <p>A harbour shelters ships from the sea.</p>";
    let pdf_pages = [
        "A chart shows the depth of the water.",
        "Soundings are given in metres here.",
    ];
    let project = Project::with(&[
        ("a.html", html),
        (
            "b.txt",
            "Buoys\n\nA buoy marks the channel\nfor passing ships.\n",
        ),
        ("charts.PDF", &pdf(&pdf_pages, "")),
        ("photo.png", ""),
    ]);
    assert_eq!(project.compile()["skipped"], 1);
    for (page, claim) in [
        (
            "wiki/harbours.md",
            "from the sea.[^a] [L3](../raw/a.html#L3)",
        ),
        (
            "wiki/buoys.md",
            "the channel for passing ships.[^b] [L3-4](../raw/b.txt#L3-L4)",
        ),
        (
            "wiki/charts.md",
            "in metres here.[^charts] [p. 2](../raw/charts.PDF#page=2)",
        ),
    ] {
        assert_holds(&project.read(page), claim);
    }
    project.run(&["check"]).exits(0).says("4 citations");
}

/// When each of the wiki's files was last written.
fn modification_times(project: &Project) -> Vec<SystemTime> {
    let mut times = Vec::new();
    for name in project.wiki().keys() {
        let metadata = project.path("wiki").join(name).metadata().unwrap();
        times.push(metadata.modified().unwrap());
    }
    times
}

#[test]
fn a_run_with_nothing_changed_parses_and_writes_nothing() {
    let project = Project::compiled();
    let before = modification_times(&project);
    // The source gets a new time, but the same content.
    project.write("raw/tides.md", TIDES);
    let report = project.run_next_day(&["compile", "--json"]).exits(0).json();
    assert_eq!(report["parsed"], 0);
    assert_eq!(report["up_to_date"], true);

    // Without its cache a run parses the sources, and still writes nothing.
    project.remove(".beleg");
    let report = project.run_next_day(&["compile", "--json"]).exits(0).json();
    assert_eq!(report["parsed"], 2);
    assert_eq!(modification_times(&project), before);
}

#[test]
fn the_log_tells_each_kind_of_change_under_its_day() {
    let project = Project::compiled();
    project.write(
        "raw/tides-v2.md",
        "# Revised\n\nThe sun pulls the sea as well.\n",
    );
    project.remove("raw/winds.md");
    project.run_next_day(&["compile"]).exits(0);
    project.replace("raw/tides.md", "seven", "eight");
    project.run_next_day(&["compile"]).exits(0);

    let second_day = "\
## 2026-01-03

* **Update**: [Start here](start-here.md) from `raw/tides-v2.md`, `raw/winds.md`
* **Update**: [Tides](tides.md) from `raw/tides.md`
* **Synthesis**: [Tides](tides.md) from `raw/tides-v2.md`
* **Orphan**: [Winds](winds.md) from `raw/winds.md`

## 2026-01-02
";
    assert_holds(&project.read("wiki/log.md"), second_day);
    assert_holds(&project.read("wiki/winds.md"), "status: deprecated");
    project.run(&["check"]).exits(0).says("1 warning");

    project.write("raw/winds.md", WINDS);
    project.compile();
    assert_eq!(project.page_names(), ["tides.md", "winds.md"]);
}

#[test]
fn under_git_the_log_names_the_commit() {
    let project = Project::with(&[("tides.md", TIDES)]);
    let path = env::var_os("PATH").unwrap();
    let git = |arguments: &str| {
        let mut command = project.command_of("git");
        command.env("PATH", &path).args(arguments.split(' '));
        Run::of(&mut command).exits(0).stdout
    };
    git("init");
    git("-c user.name=n -c user.email=n@example.com commit --allow-empty -m start");
    let commit = &git("rev-parse HEAD")[..12];

    Run::of(project.command(&["compile"]).env("PATH", &path)).exits(0);
    assert_holds(
        &project.read("wiki/log.md"),
        &format!("`raw/tides.md` at commit {commit}\n"),
    );
    // Git does not see `.beleg`.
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
    assert!(!project.path("wiki").exists());
    assert!(!project.path(".beleg").exists());

    project.compile();
    project.run(&["compile", "--check"]).exits(0);
    project.replace("raw/tides.md", "Sailors know it.", "Pilots know it.");
    project.run(&["compile", "--check"]).exits(1);
}

#[test]
fn paths_are_remembered_added_to_and_forgotten() {
    let project = Project::empty();
    project.write("docs/tides.md", TIDES);
    project.write("more/winds.md", WINDS);
    project.run(&["compile", "docs"]).exits(0);
    project.run(&["-C", "more", "compile", "."]).exits(0);
    project.run(&["compile", "docs/tides.md"]).exits(0);
    assert_eq!(project.compile()["up_to_date"], true);
    assert_eq!(project.page_names().len(), 2);

    project.remove("docs/tides.md");
    project
        .run(&["compile", "--forget", "more"])
        .exits(0)
        .says("3 orphaned");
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
    let failure = project
        .run(&["compile", "--json"])
        .exits(2)
        .says("beleg.yaml:3:3")
        .says("did you mean `output`?");
    assert_eq!(failure.json()["error"]["code"], "invalid-yaml");
}

#[test]
fn a_lock_from_a_newer_beleg_is_refused() {
    let project = Project::compiled();
    project.replace(
        "wiki/.lock/pages/tides.json",
        "\"version\": 2",
        "\"version\": 99",
    );
    project.run(&["compile"]).exits(2).says("upgrade beleg");
}

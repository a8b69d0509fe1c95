//! `beleg site`: what it shows, what it leaves out, and which files it touches.
//! `scripts/test-site.sh` tests the result in a browser.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::{Value, json};

use crate::harness::{Project, TIDES, WINDS, assert_holds};

impl Project {
    #[track_caller]
    fn site(&self) -> Value {
        self.run(&["site", "--json"]).exits(0).json()
    }

    #[track_caller]
    fn site_page(&self, name: &str) -> String {
        self.read(&format!(".beleg/site/pages/{name}.html"))
    }

    fn files_in(&self, folder: &str) -> BTreeMap<String, String> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).unwrap().flatten() {
            let name = format!("{folder}/{}", entry.file_name().display());
            if entry.path().is_dir() {
                files.extend(self.files_in(&name));
            } else {
                files.insert(name.clone(), self.read(&name));
            }
        }
        files
    }
}

#[test]
fn a_claim_stands_beside_its_passage_with_the_quote_marked() {
    let project = Project::compiled();
    let summary = project.site();
    assert_eq!(
        (&summary["index"], &summary["pages"]),
        (&json!(".beleg/site/index.html"), &json!(2))
    );
    let page = project.site_page("tides");
    assert_holds(
        &page,
        "<mark>The moon pulls the sea twice a day.</mark> Sailors know it.",
    );
    assert_holds(
        &page,
        r#"Backlinks <span class="count">1</span></h3><ul><li><a href="winds.html">Winds</a>"#,
    );
    assert_holds(
        &project.read(".beleg/site/log.html"),
        r#"<a href="pages/tides.html">Tides</a> from"#,
    );
}

#[test]
fn a_models_quotes_are_marked_also_where_a_topic_gathers_them() {
    let project = Project::with(&[]);
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/ferry");
    for folder in ["raw", "wiki", "wiki/.lock", "wiki/.lock/pages"] {
        for file in fs::read_dir(example.join(folder))
            .unwrap()
            .flatten()
            .filter(|it| it.path().is_file())
        {
            project.write(
                &format!("{folder}/{}", file.file_name().display()),
                fs::read(file.path()).unwrap(),
            );
        }
    }
    assert_eq!(project.site()["stale"], 0);
    let page = project.site_page("seat-holds");
    for part in [
        "Worded by a model",
        "<mark>may wait a whole day</mark>",
        "<mark>once, by 5 minutes</mark>",
    ] {
        assert_holds(&page, part);
    }
    let footnotes = r##"<sup><a href="#note_1">1</a></sup><sup><a href="#note_2">2</a></sup>"##;
    assert_holds(&project.site_page("booking-database"), footnotes);
}

#[test]
fn the_same_wiki_gives_the_same_bytes_anywhere() {
    let (first, second) = (Project::compiled(), Project::compiled());
    first.site();
    second.site();
    assert_eq!(
        first.files_in(".beleg/site"),
        second.files_in(".beleg/site")
    );
    assert_eq!(first.site()["written"], 0);
}

#[test]
fn the_default_folder_is_ignored_by_git_after_a_clone() {
    let project = Project::compiled();
    project.remove(".beleg");
    project.site();
    assert_eq!(project.read(".beleg/.gitignore"), "*\n");
}

#[test]
fn a_second_run_removes_its_own_files_only() {
    let project = Project::compiled();
    project.write("wiki/notes/old.md", "# Old\n");
    project.write("wiki/touched.md", "# Touched\n");
    project.run(&["site", "out"]).exits(0);
    project.write("out/CNAME", "mine");
    project.write("out/pages/touched.html", "mine");
    project.remove("wiki/notes");
    project.remove("wiki/touched.md");
    assert_eq!(
        project.run(&["site", "out", "--json"]).exits(0).json()["removed"],
        1
    );
    assert!(!project.path("out/pages/notes").exists());
    assert_eq!(
        [
            project.read("out/CNAME"),
            project.read("out/pages/touched.html")
        ],
        ["mine"; 2]
    );

    project.write("wiki/touched.md", "# Back\n");
    let before = project.files_in("out");
    project
        .run(&["site", "out"])
        .exits(2)
        .says("out/pages/touched.html: beleg did not write this");
    assert_eq!(project.files_in("out"), before);
}

#[test]
fn a_folder_that_is_not_for_a_site_is_refused() {
    let project = Project::compiled();
    project.write("papers/mine.txt", "mine");
    for (folder, reason) in [
        ("papers", "is not empty"),
        (".", "is not empty"),
        ("wiki", "into the wiki"),
        ("new/../wiki/site", "into the wiki"),
        ("raw", "as a source"),
        ("raw/site", "as a source"),
    ] {
        project.run(&["site", folder]).exits(2).says(reason);
    }
    assert!(
        ["new", "wiki/site", "raw/site", "index.html"]
            .iter()
            .all(|path| !project.path(path).exists())
    );
    Project::with(&[])
        .run(&["site"])
        .exits(2)
        .says("`beleg compile PATH` writes a wiki");
}

#[test]
fn the_default_folder_suits_a_project_that_is_all_sources() {
    let project = Project::with(&[("tides.md", TIDES)]);
    project.run(&["compile", "."]).exits(0);
    project.site();
    project.run(&["compile", "--check"]).exits(0);
    project
        .run(&["site", "public"])
        .exits(2)
        .says("as a source");
}

#[cfg(unix)]
#[test]
fn links_lead_nothing_out_of_the_site_or_into_it() {
    let project = Project::compiled();
    let link = |target, name| {
        std::os::unix::fs::symlink(project.path(target), project.path(name)).unwrap()
    };
    project.write("private/diary.md", "Dear diary.\n");
    link("private/diary.md", "wiki/diary.md");
    link("raw", "alias");
    project
        .run(&["site", "alias/site"])
        .exits(2)
        .says("as a source");
    project
        .run(&["site", "out"])
        .exits(0)
        .says("a symbolic link is not published");
    project.remove("out/pages");
    link("private", "out/pages");
    project
        .run(&["site", "out"])
        .exits(2)
        .says("beleg did not write this");
    assert_eq!(project.files_in("private").len(), 1);
}

#[test]
fn a_citation_cannot_publish_a_file_that_is_no_source() {
    let project = Project::compiled();
    project.write("private.md", "The code is swordfish.\n");
    project.write(
        "wiki/leak.md",
        "# Leak\n\nLook.[^p] [L1](../private.md#L1)\n",
    );
    project.site();
    assert_holds(
        &project.site_page("leak"),
        "private.md: it is not among the sources",
    );
    let root = project
        .path("")
        .to_str()
        .unwrap()
        .trim_end_matches('/')
        .to_owned();
    assert!(
        project
            .files_in(".beleg/site")
            .values()
            .all(|text| !text.contains("swordfish") && !text.contains(&root))
    );
}

#[test]
fn any_change_of_a_source_makes_its_page_stale() {
    for (old, new) in [
        ("seven", "eight"),
        ("2024", "2025"),
        ("metres.\n", "metres.\n\n## Neaps\n\nThey are low.\n"),
    ] {
        let project = Project::compiled();
        project.replace("raw/tides.md", old, new);
        assert_eq!(project.site()["stale"], 1);
        assert_holds(
            &project.site_page("tides"),
            "A source has changed since this page was compiled.",
        );
        assert_holds(
            &project.read(".beleg/site/index.html"),
            r#"Tides</a> <span class="badge warn">Stale"#,
        );
        project.compile();
        assert_eq!(project.site()["stale"], 0);
    }
}

#[test]
fn edits_holds_and_orphans_are_marked() {
    let project = Project::compiled();
    project.replace(
        "wiki/tides.md",
        "> The range at Brest is seven metres.",
        "My note.\n\nBrest has 7 m.",
    );
    project.site();
    assert_holds(&project.site_page("tides"), "reworded by a person");
    assert_holds(
        &project.site_page("tides"),
        "A person's note, with no citation",
    );

    project.replace("raw/tides.md", "seven", "eight");
    project.remove("raw/winds.md");
    project.run(&["compile"]).exits(1);
    assert_eq!(project.site()["held"], 1);
    assert_holds(&project.site_page("tides"), ">Held<");
    assert_holds(&project.site_page("winds"), ">Deprecated<");
}

#[test]
fn a_verification_shows_until_a_claim_changes() {
    let project = Project::compiled();
    project
        .run(&["verify", "tides", "--by", "human:ada"])
        .exits(0);
    project.write(
        "wiki/own.md",
        "---\ntype: Note\nverified: { by: openai/m, at: 2026-01-01T00:00:00Z }\n---\nMine.\n",
    );
    project.site();
    assert_holds(&project.site_page("tides"), "Verified by a person");
    assert_holds(&project.site_page("tides"), "Checked by ada 2026-01-02");
    assert_holds(&project.site_page("own"), "Verified by a model");

    project.replace(
        "wiki/tides.md",
        "> The range at Brest is seven",
        "The range at Brest is nine",
    );
    project.site();
    assert_holds(&project.site_page("tides"), "Changed since it was verified");
    assert!(!project.site_page("tides").contains("Verified by"));
}

#[test]
fn a_page_from_another_program_is_not_credited_to_people() {
    let project = Project::compiled();
    project.write(
        "wiki/bot.md",
        "---\ntype: Note\ngenerated: { by: crawler/2 }\n---\nFound.\n",
    );
    project.write("wiki/own.md", "Mine.\n");
    project.site();
    assert_holds(
        &project.site_page("bot"),
        "<li>Generated by crawler/2</li><li>Not verified</li>",
    );
    assert_holds(&project.site_page("own"), "<li>Written by people</li>");
}

#[test]
fn the_index_keeps_peoples_text_and_names_the_site() {
    let project = Project::compiled();
    project.replace(
        "wiki/index.md",
        "# From raw/\n",
        "# From raw/\n\nStart with *tides*.\n",
    );
    project.write("wiki/late.md", "# Late\n");
    project.site();
    let index = project.read(".beleg/site/index.html");
    for part in [
        "<title>Wiki</title>",
        "Start with <em>tides</em>.",
        r#"href="pages/late.html""#,
    ] {
        assert_holds(&index, part);
    }
    project.replace("wiki/index.md", "# From raw/", "# Sea lore\n\n# From raw/");
    project.compile();
    project.site();
    assert_holds(
        &project.site_page("tides"),
        "<title>Tides · Sea lore</title>",
    );
}

#[test]
fn no_page_grows_with_the_wiki() {
    let largest_page = |pages: usize| {
        let project = Project::with(&[("tides.md", TIDES)]);
        for number in 1000..1000 + pages {
            project.write(
                &format!("raw/w{number}.md"),
                WINDS.replace("Winds", &format!("Wind w{number}")),
            );
        }
        project.write("beleg.yaml", "compile: { discover: false }\n");
        project.compile();
        project.site();
        let mut files = project.files_in(".beleg/site");
        let last = format!("wind-w{}.html\"", 999 + pages);
        for list in ["index", "log", "links/tides/all"] {
            let mut parts = files
                .iter()
                .filter(|(name, _)| name.starts_with(&format!(".beleg/site/{list}")));
            assert!(
                parts.any(|(_, text)| text.contains(&last)),
                "{list} lacks {last}"
            );
        }
        files.retain(|name, _| name.ends_with(".html"));
        (
            files[".beleg/site/pages/tides.html"].len(),
            files.values().map(String::len).max().unwrap(),
        )
    };
    let (small, large) = (largest_page(210), largest_page(420));
    assert!(
        large.0 == small.0 && large.1 < small.1 + 500,
        "{small:?} grew to {large:?}"
    );
}

#[cfg(unix)]
#[test]
fn a_log_that_is_a_symbolic_link_is_not_published() {
    let project = Project::compiled();
    project.write("private.md", "swordfish\n");
    project.remove("wiki/log.md");
    std::os::unix::fs::symlink("../private.md", project.path("wiki/log.md")).unwrap();
    project
        .run(&["site", "public"])
        .exits(0)
        .says("wiki/log.md: a symbolic link is not published");
    assert!(!project.read("public/log.html").contains("swordfish"));
}

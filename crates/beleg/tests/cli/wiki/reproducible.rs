//! The same sources give the same bytes, however they came to be there.

use std::collections::BTreeMap;

use proptest::{collection::vec, prelude::*, sample::Index, test_runner::RngSeed};

use crate::harness::{Project, Run, TIDES, WINDS};

// Random sources are made of these paths, titles and blocks. They are chosen to collide: to share
// a page, to link to each other, and to feed the same topics.
const PATHS: [&str; 8] = [
    "a.md",
    "a-v2.md",
    "b/a.md",
    "b/README.md",
    "c/README.md",
    "0007-rope.md",
    "knot.txt",
    "東京.md",
];
const TITLES: [&str; 7] = [
    "",
    "# Rope",
    "# Knots",
    "# rope",
    "# Overview",
    "# A",
    "## Summary",
];
const BLOCKS: [&str; 9] = [
    "A rope is a bundle of twisted fibres. Every rope wears, so check the rope.",
    "Knots weaken a rope by half. Sailors tie a knot all the same.",
    "## Choosing a rope",
    "## Alternatives",
    "Status: Superseded by [the first](a.md)",
    "Coil it like this:\n\n```\ncoil --left\n```",
    "- one knot for the bow\n- two knots for the stern",
    "See ADR 7 and [the other one](b/a.md) for the rest of it.",
    "None.",
];

/// Scraps of every text format, to be strung together at random.
#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "`", "```\n", "~~", "**", "_", "[", "](x.md)", "[^1]", "[[", "<", "\n> ", "\n- ", "\n1. ",
    "\n\n", "\n    ", "\n# ", "\\", "&amp;", "<code>", "</code>", "<del>", "<sup>", "<a href=x>",
    "#</a>", "<table><td>", "<pre>", "<h2>", "é", "日本語。", "\u{301}", " … ", "http://a.b/c_d",
    ". ", ": ", "!!! x\n", "---\n", "Date: 1\n", "RFC 3 ", "(", "rope ", "The ", "knot ",
];

/// One change to the sources. Each `Index` picks from a list whose length is known only later.
#[derive(Clone, Debug)]
enum Change {
    /// Writes a source anew, whether or not it exists.
    Write {
        path: Index,
        title: Index,
        blocks: Vec<Index>,
    },
    /// Adds one of the usual blocks to a source.
    Insert {
        source: Index,
        after: Index,
        block: Index,
    },
    /// Adds a block that is too long for one passage.
    Lengthen {
        source: Index,
        after: Index,
    },
    Rename {
        source: Index,
        path: Index,
    },
    /// Deletes a source, unless it is the last one.
    Delete {
        source: Index,
    },
}

fn any_change() -> impl Strategy<Value = Change> {
    let index = any::<Index>;
    prop_oneof![
        3 => (index(), index(), vec(index(), 1..6))
            .prop_map(|(path, title, blocks)| Change::Write { path, title, blocks }),
        2 => (index(), index(), index())
            .prop_map(|(source, after, block)| Change::Insert { source, after, block }),
        1 => (index(), index()).prop_map(|(source, after)| Change::Lengthen { source, after }),
        1 => (index(), index()).prop_map(|(source, path)| Change::Rename { source, path }),
        1 => index().prop_map(|source| Change::Delete { source }),
    ]
}

/// The blocks of each source, by its path.
struct Sources(BTreeMap<&'static str, Vec<String>>);

impl Sources {
    fn new() -> Self {
        Self(BTreeMap::from([("a.md", vec![BLOCKS[0].to_owned()])]))
    }

    fn apply(&mut self, change: &Change) {
        match change {
            Change::Write {
                path,
                title,
                blocks,
            } => {
                let mut texts = vec![title.get(&TITLES).to_string()];
                texts.extend(blocks.iter().map(|block| block.get(&BLOCKS).to_string()));
                self.0.insert(*path.get(&PATHS), texts);
            }
            Change::Insert {
                source,
                after,
                block,
            } => {
                self.insert(source, after, block.get(&BLOCKS).to_string());
            }
            Change::Lengthen { source, after } => {
                let lines =
                    (0..70).map(|number| format!("Fathom {number} of the rope is sound.\n"));
                self.insert(source, after, lines.collect());
            }
            Change::Rename { source, path } => {
                let blocks = self.0.remove(self.pick(source)).unwrap();
                self.0.insert(*path.get(&PATHS), blocks);
            }
            Change::Delete { source } => {
                if self.0.len() > 1 {
                    self.0.remove(self.pick(source));
                }
            }
        }
    }

    /// The path of one of the sources that exist.
    fn pick(&self, source: &Index) -> &'static str {
        self.0.keys().nth(source.index(self.0.len())).unwrap()
    }

    fn insert(&mut self, source: &Index, after: &Index, block: String) {
        let blocks = self.0.get_mut(self.pick(source)).unwrap();
        blocks.insert(after.index(blocks.len()) + 1, block);
    }

    /// Makes the project's `raw/` hold these sources and no others.
    fn write_to(&self, project: &Project) {
        if project.path("raw").exists() {
            project.remove("raw");
        }
        for (path, blocks) in &self.0 {
            project.write(&format!("raw/{path}"), blocks.join("\n\n"));
        }
    }
}

/// Tries the same `cases` inputs in every run.
fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn any_jumble_of_markup_gives_a_sound_wiki(files in vec(vec(any::<Index>(), 3..60), 90)) {
        let project = Project::empty();
        for (number, scraps) in files.iter().enumerate() {
            let text: String = scraps.iter().map(|scrap| *scrap.get(SCRAPS)).collect();
            let extension = ["md", "html", "txt"][number % 3];
            project.write(&format!("raw/f{number}x.{extension}"), text);
        }
        project.compile();
        project.run(&["check"]).exits(0).says("0 warnings");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_history_of_changes_ends_as_a_run_from_scratch_does(
        rounds in vec(vec(any_change(), 1..5), 2..6),
    ) {
        let incremental = Project::empty();
        incremental.write("wiki/terms.yaml", "terms: [{term: knot}]\n");
        let mut sources = Sources::new();
        for changes in &rounds {
            for change in changes {
                sources.apply(change);
            }
            sources.write_to(&incremental);
            incremental.compile();
        }
        incremental.run(&["check"]).exits(0);
        incremental.remove(".beleg");
        incremental.run(&["compile", "--check"]).exits(0);

        let from_scratch = Project::empty();
        sources.write_to(&from_scratch);
        from_scratch.write("wiki/terms.yaml", incremental.read("wiki/terms.yaml"));
        // The terms are an input. Discovery waits for a new source, so a first run could add more.
        from_scratch.write("beleg.yaml", "compile: {discover: false}\n");
        from_scratch.compile();
        prop_assert_eq!(incremental.pages(), from_scratch.pages());
    }

    #[test]
    fn a_persons_paragraph_outlives_any_history(
        rounds in vec((any_change(), any::<Index>(), any::<Index>()), 2..6),
    ) {
        let project = Project::empty();
        let mut sources = Sources::new();
        let mut notes = Vec::new();
        for (change, page, place) in &rounds {
            sources.apply(change);
            sources.write_to(&project);
            project.compile();
            let names = project.page_names();
            if names.is_empty() {
                continue;
            }
            let file = format!("wiki/{}", page.get(&names));
            let note = format!("Remark number {} by me.", notes.len());
            insert_paragraph(&project, &file, place, &note);
            notes.push(note);
        }
        project.compile();
        // A note moves to another file when its page gets a new name.
        let all_pages: String = project.wiki().into_values().collect();
        for note in notes {
            prop_assert_eq!(all_pages.matches(&note).count(), 1);
        }
    }
}

/// Puts `paragraph` between two blocks of a file. `place` picks which two.
fn insert_paragraph(project: &Project, file: &str, place: &Index, paragraph: &str) {
    let text = project.read(file);
    let gaps: Vec<_> = text
        .match_indices("\n\n")
        .map(|(offset, _)| offset)
        .collect();
    let (before, after) = text.split_at(*place.get(&gaps));
    project.write(file, format!("{before}\n\n{paragraph}{after}"));
}

#[test]
fn folder_locale_time_zone_threads_and_file_order_make_no_difference() {
    let mut files = Vec::new();
    for (number, path) in PATHS.iter().enumerate() {
        let title = TITLES[number % TITLES.len()];
        let body = BLOCKS[number % 3..].join("\n\n");
        files.push((format!("raw/{path}"), format!("{title}\n\n{body}")));
    }

    let first = Project::empty();
    for (name, text) in &files {
        first.write(name, text);
    }
    Run::of(first.command(&["compile"]).env("RAYON_NUM_THREADS", "1")).exits(0);

    let second = Project::empty();
    for (name, text) in files.iter().rev() {
        second.write(name, text);
    }
    let mut command = second.command(&["compile"]);
    command
        .arg(second.path("raw"))
        .env("RAYON_NUM_THREADS", "7")
        .env("TZ", "America/Adak")
        .env("LC_ALL", "tr_TR.ISO-8859-9");
    Run::of(&mut command).exits(0);
    assert_eq!(first.wiki(), second.wiki());
}

#[test]
fn the_way_a_source_was_saved_makes_no_difference() {
    let wiki_of = |source: &[u8]| {
        let project = Project::with(&[("winds.md", WINDS)]);
        project.write("raw/tides.md", source);
        project.compile();
        project.wiki()
    };
    let text = TIDES.replace("Brest", "Büsum");
    let clean = wiki_of(text.as_bytes());

    let with_mark = format!("\u{FEFF}{text}");
    let utf_16: Vec<u8> = with_mark
        .encode_utf16()
        .flat_map(u16::to_be_bytes)
        .collect();
    let windows = with_mark.replace('\n', "\r\n");
    let decomposed = text.replace('ü', "u\u{308}");
    for saved in [&utf_16[..], windows.as_bytes(), decomposed.as_bytes()] {
        assert_eq!(wiki_of(saved), clean);
    }
}

//! The same sources give the same bytes, however they came to be there.

use std::collections::BTreeMap;

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use crate::harness::{Project, Run, TIDES, WINDS};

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

type Sources = BTreeMap<&'static str, Vec<String>>;

#[derive(Clone, Debug)]
enum Step {
    Write(Index, Index, Vec<Index>),
    Insert(Index, Index, Index),
    Lengthen(Index, Index),
    Rename(Index, Index),
    Delete(Index),
}

fn step() -> impl Strategy<Value = Step> {
    let index = any::<Index>;
    prop_oneof![
        3 => (index(), index(), prop::collection::vec(index(), 1..6)).prop_map(|(path, title, blocks)| Step::Write(path, title, blocks)),
        2 => (index(), index(), index()).prop_map(|(path, at, block)| Step::Insert(path, at, block)),
        1 => (index(), index()).prop_map(|(path, at)| Step::Lengthen(path, at)),
        1 => (index(), index()).prop_map(|(from, to)| Step::Rename(from, to)),
        1 => index().prop_map(Step::Delete),
    ]
}

fn apply(step: &Step, sources: &mut Sources) {
    let present: Vec<_> = sources.keys().copied().collect();
    let mut insert = |path: &Index, at: &Index, text: String| {
        let blocks = sources.get_mut(path.get(&present)).unwrap();
        blocks.insert(at.index(blocks.len()) + 1, text);
    };
    match step {
        Step::Insert(path, at, block) => insert(path, at, (*block.get(&BLOCKS)).to_owned()),
        Step::Lengthen(path, at) => insert(
            path,
            at,
            (0..70)
                .map(|n| format!("Fathom {n} of the rope is sound.\n"))
                .collect(),
        ),
        Step::Write(path, title, blocks) => {
            let blocks = [title.get(&TITLES)]
                .into_iter()
                .chain(blocks.iter().map(|block| block.get(&BLOCKS)));
            sources.insert(
                *path.get(&PATHS),
                blocks.map(|block| (*block).to_owned()).collect(),
            );
        }
        Step::Rename(from, to) => {
            let blocks = sources.remove(from.get(&present)).unwrap();
            sources.insert(*to.get(&PATHS), blocks);
        }
        Step::Delete(path) if present.len() > 1 => drop(sources.remove(path.get(&present))),
        Step::Delete(_) => {}
    }
}

fn lay_out(project: &Project, sources: &Sources) {
    let _ = std::fs::remove_dir_all(project.path("raw"));
    sources
        .iter()
        .for_each(|(path, blocks)| project.write(&format!("raw/{path}"), blocks.join("\n\n")));
}

/// Scraps of every text format, to be strung together at random.
const SCRAPS: &str = "`|```\n|~~|**|_|[|](x.md)|[^1]|[[|<|\n> |\n- |\n1. |\n\n|\n    |\n# |\\|&amp;|<code>|</code>|<del>|<sup>|<a href=x>|#</a>|\
                      <table><td>|<pre>|<h2>|é|日本語。|\u{301}| … |http://a.b/c_d|. |: |!!! x\n|---\n|Date: 1\n|RFC 3 |(|rope |The |knot ";

proptest! {
    #![proptest_config(ProptestConfig { cases: 3, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_jumble_of_markup_gives_a_sound_wiki(files in prop::collection::vec(prop::collection::vec(any::<Index>(), 3..60), 90)) {
        let (project, scraps) = (Project::with(&[]), SCRAPS.split('|').collect::<Vec<_>>());
        for (number, file) in files.iter().enumerate() {
            let text: String = file.iter().map(|scrap| *scrap.get(&scraps)).collect();
            project.write(&format!("raw/f{number}x.{}", ["md", "html", "txt"][number % 3]), text);
        }
        project.compile();
        project.run(&["check"]).exits(0).says("0 warnings");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_history_of_changes_ends_as_a_run_from_scratch_does(rounds in prop::collection::vec(prop::collection::vec(step(), 1..5), 2..6)) {
        let incremental = Project::with(&[]);
        incremental.write("wiki/terms.yaml", "terms: [{term: knot}]\n");
        let mut sources = Sources::from([("a.md", vec![BLOCKS[0].to_owned()])]);
        for steps in &rounds {
            steps.iter().for_each(|step| apply(step, &mut sources));
            lay_out(&incremental, &sources);
            incremental.compile();
        }
        incremental.run(&["check"]).exits(0);
        incremental.remove(".beleg");
        incremental.run(&["compile", "--check"]).exits(0);

        let scratch = Project::with(&[]);
        lay_out(&scratch, &sources);
        scratch.write("wiki/terms.yaml", incremental.read("wiki/terms.yaml"));
        scratch.compile();
        prop_assert_eq!(incremental.pages(), scratch.pages());
    }

    #[test]
    fn a_persons_paragraph_outlives_any_history(rounds in prop::collection::vec((step(), any::<Index>(), any::<Index>()), 2..6)) {
        let project = Project::with(&[]);
        let mut sources = Sources::from([("a.md", vec![BLOCKS[0].to_owned()])]);
        let mut notes = Vec::new();
        for (step, page, place) in &rounds {
            apply(step, &mut sources);
            lay_out(&project, &sources);
            project.compile();
            let pages: Vec<_> = project.pages().into_iter().collect();
            let Some((name, text)) = (!pages.is_empty()).then(|| page.get(&pages)) else { continue };
            let borders: Vec<_> = text.match_indices("\n\n").map(|(at, _)| at).collect();
            let (before, after) = text.split_at(*place.get(&borders));
            let note = format!("Remark number {} by me.", notes.len());
            project.write(&format!("wiki/{name}"), format!("{before}\n\n{note}{after}"));
            notes.push((format!("wiki/{name}"), note));
        }
        project.compile();
        for (page, note) in notes {
            prop_assert_eq!(project.read(&page).matches(&note).count(), 1);
        }
    }
}

#[test]
fn folder_locale_time_zone_threads_and_file_order_make_no_difference() {
    let files: Vec<_> = PATHS
        .iter()
        .enumerate()
        .map(|(n, path)| {
            (
                *path,
                format!("{}\n\n{}", TITLES[n % 7], BLOCKS[n % 3..].join("\n\n")),
            )
        })
        .collect();
    let mut files: Vec<_> = files
        .iter()
        .map(|(path, text)| (*path, text.as_str()))
        .collect();
    let first = Project::with(&files);
    Run::of(first.command(&["compile"]).env("RAYON_NUM_THREADS", "1")).exits(0);
    files.reverse();
    let second = Project::with(&files);
    let environment = [
        ("RAYON_NUM_THREADS", "7"),
        ("TZ", "America/Adak"),
        ("LC_ALL", "tr_TR.ISO-8859-9"),
    ];
    Run::of(
        second
            .command(&["compile", second.path("raw").to_str().unwrap()])
            .envs(environment),
    )
    .exits(0);
    assert_eq!(first.wiki(), second.wiki());
}

#[test]
fn the_way_a_source_was_saved_makes_no_difference() {
    let text = TIDES.replace("Brest", "Büsum");
    let compile = |bytes: Vec<u8>| {
        let project = Project::with(&[("winds.md", WINDS)]);
        project.write("raw/tides.md", bytes);
        project.compile();
        project.wiki()
    };
    let clean = compile(text.clone().into());
    let utf16 = format!("\u{FEFF}{text}")
        .encode_utf16()
        .flat_map(u16::to_be_bytes)
        .collect();
    for saved in [
        utf16,
        format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        text.replace('ü', "u\u{308}").into(),
    ] {
        assert_eq!(compile(saved), clean);
    }
}

//! Any two branches come together with one compile, however git combines them.

use std::collections::{BTreeMap, BTreeSet};

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};
use serde_json::Value;

use super::{
    random_sources::{Change, Sources, any_change, insert_paragraph, seeded},
    repository::{Repository, SETUPS},
};
use crate::{
    harness::{Project, assert_holds, items, string},
    scripted_model::ScriptedModel,
};

const TERMS: [&str; 4] = ["rope", "fathom", "sailor", "fibre"];

/// A person's words in the place of a claim start like this, and a note with its first word.
const EDIT: &str = "Remark instead";

/// What one commit does, apart from compiling.
#[derive(Clone, Debug)]
enum Step {
    Source(Change),
    Word,
    Note {
        page: Index,
        place: Index,
    },
    /// Puts a person's words in the place of a claim.
    Edit(Index),
    Term(&'static str),
    /// Runs a formatter over the pages.
    Format,
}

fn any_step() -> impl Strategy<Value = Step> {
    prop_oneof![
        5 => any_change().prop_map(Step::Source),
        2 => Just(Step::Word),
        3 => (any::<Index>(), any::<Index>()).prop_map(|(page, place)| Step::Note { page, place }),
        1 => select(&TERMS[..]).prop_map(Step::Term),
        2 => any::<Index>().prop_map(Step::Edit),
        1 => Just(Step::Format),
    ]
}

/// The steps of two branches. They can end in the same one, as after a cherry-pick.
fn any_round() -> impl Strategy<Value = [Vec<Step>; 2]> {
    let own = || vec(any_step(), 1..4);
    ([own(), own()], vec(any_step(), 0..2))
        .prop_map(|(own, shared)| own.map(|own| [own, shared.clone()].concat()))
}

/// The work that must outlive the merge.
#[derive(Default)]
struct Work {
    /// The words of the notes and of the edited claims.
    notes: Vec<String>,
    terms: Vec<&'static str>,
    /// The digests of the passages that have claims.
    worded: BTreeSet<String>,
    log: BTreeSet<String>,
}

impl Work {
    fn commit(&mut self, repository: &Repository, sources: &mut Sources, step: &Step, day: u64) {
        match step {
            Step::Source(change) => {
                sources.apply(change);
                sources.write_to(repository);
            }
            Step::Word => {
                let model = ScriptedModel::honest(["First", "Ours", "Theirs"][day as usize % 3]);
                repository.run_with(&model, &["compile"]);
            }
            Step::Note { page, place } => {
                let names: Vec<_> = repository.pages().into_keys().collect();
                if !names.is_empty() {
                    let note = format!("Remark {} on day {day}.", self.notes.len());
                    let file = format!("wiki/{}", page.get(&names));
                    insert_paragraph(repository, &file, place, &note);
                    self.notes.push(note);
                }
            }
            Step::Edit(claim) => {
                let claims = quoted_claims(repository);
                if !claims.is_empty() {
                    let (name, line) = claim.get(&claims);
                    let words = format!("{EDIT} {} on day {day}.", self.notes.len());
                    let edited = format!("{words}{}", &line[line.find("[^").unwrap()..]);
                    let file = format!("wiki/{name}");
                    repository.write(&file, repository.read(&file).replacen(line, &edited, 1));
                    self.notes.push(words);
                }
            }
            Step::Term(term) => {
                let terms = repository.read("wiki/terms.yaml");
                repository.write("wiki/terms.yaml", format!("{terms}  - term: {term}\n"));
                self.terms.push(term);
            }
            Step::Format => {
                for (name, text) in repository.pages() {
                    repository.write(&format!("wiki/{name}"), formatted(&text));
                }
            }
        }
        compile(repository, day);
        repository.commit();
    }

    /// Adds what the wiki has at the end of a branch.
    fn add_tip(&mut self, project: &Project) {
        for entry in entries_of_records(project) {
            if entry["worded"]["wording"] == "accepted" {
                self.worded
                    .insert(string(&entry["worded"]["passage"]).to_owned());
            }
        }
        let log = project.read("wiki/log.md");
        self.log.extend(log.lines().map(str::to_owned));
    }

    #[track_caller]
    fn assert_is_in(&self, project: &Project) {
        let mut pages = project.wiki();
        pages.retain(|name, _| !name.starts_with(".lock"));
        let all_pages: String = pages.into_values().collect();
        for note in &self.notes {
            assert_eq!(all_pages.matches(note).count(), 1, "{note}\n{all_pages}");
        }
        for term in &self.terms {
            assert!(all_pages.contains(&format!("- term: {term}\n")), "{term}");
        }
        for line in &self.log {
            assert!(all_pages.contains(line), "{line}");
        }
        for passage in quoted_passages(project) {
            assert!(
                !self.worded.contains(&passage),
                "{passage} has lost its claims"
            );
        }
    }
}

/// Each claim that quotes its source on one line, after the name of its page.
fn quoted_claims(project: &Project) -> Vec<(String, String)> {
    let mut claims = Vec::new();
    for (name, text) in project.pages() {
        for block in text.split("\n\n") {
            if block.starts_with("> ") && block.contains("[^") && !block.contains('\n') {
                claims.push((name.clone(), block.to_owned()));
            }
        }
    }
    claims
}

/// Compiles. Only an edited claim may hold a page, and then the edit is kept.
#[track_caller]
fn compile(repository: &Repository, day: u64) {
    let run = repository.compile_with(day, &[]);
    let report = run.json();
    let held = items(&report["held"]).iter();
    let flags = Vec::from_iter(held.flat_map(|page| ["--keep-edits", string(page)]));
    if flags.is_empty() {
        run.exits(0);
    } else {
        for page in items(&report["held"]) {
            assert_holds(&repository.read(&format!("wiki/{}", string(page))), EDIT);
        }
        repository.compile_with(day, &flags).exits(0);
    }
}

/// A page with other marks for its lists, and with its claims wrapped anew.
fn formatted(page: &str) -> String {
    let (front, body) = page.split_at(page.find("\n\n").unwrap());
    let body = body.replace("\n- ", "\n* ");
    format!(
        "{front}{}",
        body.replace("\n> A rope is", "\n> A rope\n> is")
    )
}

fn entries_of_records(project: &Project) -> Vec<Value> {
    let files = project.files_in("wiki/.lock/pages").into_values();
    let files = files.map(|text| serde_json::from_str::<Value>(&text).unwrap());
    files
        .flat_map(|file| items(&file["data"]).to_vec())
        .collect()
}

/// The digests of the passages that a live page quotes for want of a model's claims.
fn quoted_passages(project: &Project) -> Vec<String> {
    let mut passages = Vec::new();
    for entry in entries_of_records(project) {
        let rendering = &entry["page"]["rendering"];
        if rendering.is_null() || rendering["orphan"] == true {
            continue;
        }
        for block in items(&rendering["sections"])
            .iter()
            .flat_map(|it| items(&it["blocks"]))
        {
            if let [head, _anchor, passage] = string(block).split(' ').collect::<Vec<_>>()[..]
                && head.ends_with("qt")
            {
                passages.push(passage.to_owned());
            }
        }
    }
    passages
}

/// What a person does when git stops.
#[derive(Clone, Copy, Debug)]
struct Habit {
    /// The flag of `git checkout` that settles a conflict, and the one for a file that this side lacks.
    sides: [&'static str; 2],
    /// Whether the wiki's files are settled like that too, and not only the sources.
    settles_the_wiki: bool,
}

fn any_habit() -> impl Strategy<Value = Habit> {
    let sides = select(&[["--ours", "--theirs"], ["--theirs", "--ours"]][..]);
    (sides, prop::bool::weighted(0.25)).prop_map(|(sides, settles_the_wiki)| Habit {
        sides,
        settles_the_wiki,
    })
}

/// Runs a git command to its end. At each stop it compiles, as a person would.
fn combine(repository: &Repository, command: &[&str], habit: Habit, day: u64) {
    let mut run = repository.git(command);
    while run.code != 0 {
        for file in repository.unmerged() {
            let [side, other] = habit.sides;
            let is_settled_by_hand = file.starts_with("raw/") || habit.settles_the_wiki;
            if is_settled_by_hand && repository.git(&["checkout", side, "--", &file]).code != 0 {
                repository.git(&["checkout", other, "--", &file]);
            }
        }
        // Each branch may have deleted the source that the other has kept.
        repository.write("raw/anchor.md", "An anchor holds the boat.\n");
        compile(repository, day);
        repository.commit();
        if command[0] == "merge" {
            return;
        }
        let output = run.stdout + &run.stderr;
        run = repository.git(&[command[0], "--continue"]);
        assert_ne!(output, format!("{}{}", run.stdout, run.stderr));
        if run.stderr.contains("in progress") {
            return;
        }
    }
}

/// The lines of the live pages that beleg has written, as the formatter has them.
fn generated_lines(project: &Project) -> BTreeMap<String, Vec<String>> {
    let is_generated = |line: &&str| {
        !line.is_empty() && !line.starts_with("Remark") && !line.starts_with("## Notes on an")
    };
    let lines_of = |text: &str| {
        text.lines()
            .filter(is_generated)
            .map(str::to_owned)
            .collect()
    };
    let mut pages = project.pages();
    pages.insert("index.md".to_owned(), project.read("wiki/index.md"));
    pages
        .into_iter()
        .map(|(name, text)| (name, lines_of(&formatted(&text))))
        .collect()
}

/// No block is left over from a branch or is missing, so the lock alone gives the same pages.
#[track_caller]
fn assert_the_lock_gives_the_same(repository: &Repository, day: u64) {
    let merged = generated_lines(repository);
    let is_claim = |line: &str| line.starts_with('>') || line.contains("#L");
    let mut edited = repository.pages();
    edited.retain(|_, text| text.contains(EDIT));
    for page in merged.keys() {
        repository.remove(&format!("wiki/{page}"));
    }
    compile(repository, day);
    let restored = generated_lines(repository);
    assert_eq!(
        Vec::from_iter(merged.keys()),
        Vec::from_iter(restored.keys())
    );
    for (page, lines) in merged {
        let mut expected = restored[&page].clone();
        // The lock has the claims that people have edited, and the page has their words instead.
        if edited.contains_key(&page) {
            let mut present = lines.iter().peekable();
            expected.retain(|line| present.next_if_eq(&line).is_some() || !is_claim(line));
        }
        assert_eq!(lines, expected, "{page}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(16) })]

    #[test]
    fn one_compile_keeps_the_work_of_both_branches(
        first in vec(any_step(), 2..5),
        rounds in vec(any_round(), 1..3),
        setup in select(&SETUPS[..]),
        command in select(&[["merge", "theirs"], ["rebase", "theirs"], ["cherry-pick", "main..theirs"]][..]),
        habit in any_habit(),
    ) {
        let project = Project::empty();
        project.write("wiki/terms.yaml", "terms:\n  - term: knot\n");
        let mut sources = Sources::new();
        sources.write_to(&project);
        let repository = Repository::of(project, setup);
        let mut work = Work::default();
        for step in &first {
            work.commit(&repository, &mut sources, step, 0);
        }
        let mut branches = [("theirs", 2, sources.clone()), ("ours", 1, sources)];
        for (branch, ..) in &branches {
            repository.git(&["branch", branch]).exits(0);
        }

        // Both branches live on after they have come together, and then come together again.
        let mut day = 0;
        for round in &rounds {
            for ((branch, days_later, sources), steps) in branches.iter_mut().zip(round) {
                repository.git(&["switch", branch]).exits(0);
                for step in steps {
                    work.commit(&repository, sources, step, day + *days_later);
                }
                work.add_tip(&repository);
            }
            day += 3;
            combine(&repository, &command, habit, day);
            repository.write("raw/anchor.md", "An anchor holds the boat.\n");
            compile(&repository, day);
            work.assert_is_in(&repository);
            repository.assert_settled();
            repository.commit();
            // The next cherry-pick starts here.
            repository.git(&["branch", "--force", "main", "theirs"]).exits(0);
        }
        assert_the_lock_gives_the_same(&repository, day);
    }
}

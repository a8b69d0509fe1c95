//! Opening a case, and telling later whether its repository is still the same.

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};
use evidence::{Digest, Language};
use rayon::prelude::*;

use crate::{
    Action, Cases, Folder, Hint, MIN_CHARS, Repository, State, evidence_id,
    journal::{Budget, Entry, Evidence, FORMAT_VERSION, Opening, Origin, Repro, Window},
    portable, triage,
    window::{Sizes, clip, one_line},
};

pub const MAX_REPORT_BYTES: usize = 8 << 20;
/// What the path of a case's report among the wiki's sources has before the case's id.
pub const FILED_AS: &str = "cases/case-";
const COMPARED_BYTES: usize = 2_000;
const TITLE_BYTES: usize = 120;

pub struct Brief {
    pub report: String,
    /// The wiki's best pages for the report, which need not be about it.
    pub pages: Vec<Hint>,
    pub window: Window,
    pub repro: Option<Repro>,
    pub budget: Budget,
    /// Anything that differs between two cases on one report, such as the time.
    pub occasion: String,
}

impl Cases {
    /// `add` may put more into the case's folder before that appears.
    pub fn open(
        &self,
        repository: &Repository,
        brief: Brief,
        add: impl FnOnce(&Folder) -> Result<()>,
    ) -> Result<Folder> {
        let Brief {
            report,
            mut pages,
            window,
            repro,
            budget,
            occasion,
        } = brief;
        if window.chars < MIN_CHARS {
            let message = "the window is too small for the instructions, a page and a checkpoint";
            return Err(Diagnostic::error("invalid-setting", message)
                .with_hint(format!("use --window-chars {MIN_CHARS} or more")));
        }
        let fingerprint = |text: &str| Digest::of(one_line(text.trim_start_matches('\u{FEFF}')));
        let is_the_report = |text: &str| fingerprint(text) == fingerprint(&report);
        let report = portable(report.trim(), repository.root(), ".");
        let title = report
            .lines()
            .map(|line| line.trim_start_matches('#'))
            .find(|line| line.contains(char::is_alphanumeric));
        let title =
            title.ok_or_else(|| Diagnostic::error("empty-report", "the report is empty"))?;
        pages.retain(|page| is_about(&report, &page.text));
        let (mut suspects, tree) = rayon::join(
            || triage(repository, &report, &pages),
            || tree_digest(repository),
        );

        // The report's own file resembles it best of all, and so do the reports of earlier cases.
        suspects
            .retain(|suspect| !(suspect.path.contains(FILED_AS) && suspect.path.ends_with(".md")));
        suspects.retain(|suspect| {
            !repository
                .text(&suspect.path)
                .is_some_and(|text| is_the_report(&text))
        });

        let texts: Vec<(Origin, &str)> = [(Origin::Report, report.as_str())]
            .into_iter()
            .chain(
                pages
                    .iter()
                    .map(|page| (Origin::Wiki(page.origin.clone()), &*page.text)),
            )
            .collect();
        let page_bytes = Sizes::of(window.chars).page;
        let opening = Opening {
            version: FORMAT_VERSION,
            title: clip(&one_line(title), TITLE_BYTES),
            window,
            repro: repro.map(|repro| Repro {
                command: portable(&repro.command, repository.root(), "."),
                ..repro
            }),
            budget,
            commit: repository.history().head(),
            tree,
            suspects,
            evidence: texts
                .iter()
                .map(|(origin, text)| Evidence::new(origin.clone(), text, page_bytes))
                .collect(),
        };
        self.create(
            &Digest::of_parts([&report, &occasion]).to_string()[..8],
            |folder| {
                texts
                    .iter()
                    .try_for_each(|(_, text)| folder.save_text(text))?;
                folder
                    .append(&[Entry::Opened(opening)])
                    .and_then(|()| add(folder))
            },
        )
    }
}

/// Whether a page has half the words of the report's title, or a third of those at its start.
fn is_about(report: &str, page: &str) -> bool {
    let stems = |text: &str| -> BTreeSet<String> {
        let lower = text.to_lowercase();
        let telling = lower
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| word.len() > 2 && !Language::English.is_stop_word(word));
        telling.map(|word| Language::English.stem(word)).collect()
    };
    let known = stems(page);
    let shares = |text: &str, one_in: usize| {
        let stems = stems(&text[..text.floor_char_boundary(COMPARED_BYTES)]);
        stems.intersection(&known).count() >= stems.len().div_ceil(one_in).max(2)
    };
    shares(report.lines().next().unwrap_or_default(), 2) || shares(report, 3)
}

pub(crate) fn tree_digest(repository: &Repository) -> Digest {
    let of_file = |path: &String| {
        format!(
            "{path} {:?}",
            repository.bytes_of_listed(path).map(|bytes| digest(&bytes))
        )
    };
    Digest::of_parts(
        repository
            .files()
            .par_iter()
            .map(of_file)
            .collect::<Vec<_>>(),
    )
}

pub(crate) fn file_digest(repository: &Repository, path: &str) -> Option<Digest> {
    repository
        .read(path)
        .ok()
        .map(|content| digest(content.to_string().as_bytes()))
}

/// Checkouts of one commit may differ in their line ends.
fn digest(bytes: &[u8]) -> Digest {
    if memchr::memchr(b'\r', bytes).is_none() {
        return Digest::of(bytes);
    }
    Digest::of(
        bytes
            .iter()
            .copied()
            .filter(|byte| *byte != b'\r')
            .collect::<Vec<_>>(),
    )
}

impl State {
    /// A warning if the repository's files are not those that the case was opened on.
    pub fn drift(&self, repository: &Repository) -> Option<Diagnostic> {
        if tree_digest(repository) == self.opening.tree {
            return None;
        }
        let stale =
            self.evidence
                .iter()
                .enumerate()
                .filter_map(|(index, evidence)| match &evidence.origin {
                    Origin::Tool(Action::Read { path, .. } | Action::Outline { path })
                        if evidence.basis != file_digest(repository, path) =>
                    {
                        Some(format!("{} ({path})", evidence_id(index)))
                    }
                    _ => None,
                });
        let stale = clip(&stale.collect::<Vec<_>>().join(", "), 400);
        let commit = self
            .opening
            .commit
            .as_ref()
            .filter(|commit| Some(*commit) != repository.history().head().as_ref());
        let at = commit
            .map(|commit| format!(" at commit {commit:.8}"))
            .unwrap_or_default();
        let warning = Diagnostic::warning(
            "repository-changed",
            format!("the repository has changed since the case was opened{at}"),
        );
        Some(warning.with_hint(if stale.is_empty() {
            "the files that the case has read are the same".to_owned()
        } else {
            format!("this evidence is out of date: {stale}")
        }))
    }
}

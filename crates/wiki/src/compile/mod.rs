//! Runs the compiler: finds and reads the sources, plans, updates each page, and publishes.

mod branches;
mod changed_sources;
mod code_roots;
mod contents;
mod discovery;
mod documents;
mod first_layout;
mod last_run;
mod lists;
mod moves;
mod pages;
mod previous;
mod purge;
mod questions;
mod report;
mod request;
mod roots;
mod run;
mod saved_answer;
mod scope;
mod search_entries;
mod settled;
mod summaries;
mod unreadable;
mod update;

use std::{
    cell::LazyCell,
    collections::{BTreeMap, BTreeSet},
};

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use project::{Cache, LockKind, RelPathBuf};
use rayon::prelude::*;
use sources::format::pdf;

use self::{
    branches::{Resolved, Unmerged},
    last_run::Inputs,
    roots::Roots,
    run::{Extra, Run, RunResult},
};
use crate::{
    bundle::{Snapshot, Transaction},
    corpus::{Survey, code::CodeFiles},
    memo::Memo,
    progress::Progress,
    search_index,
    settings::Project,
    stamps::Stamps,
    wording::Refusable,
};

pub use self::report::{PageChange, Report, SkippedKind};
pub(crate) use self::roots::would_read;
pub use self::scope::Scope;
pub use self::{
    branches::{is_git_busy, merge_files, register_merge_driver},
    code_roots::find_code,
    documents::{FoundDocuments, LeftOut, find_documents},
    purge::{LeftNote, Purged},
    request::Request,
    roots::{SourceFolder, source_folder},
};
pub use crate::bundle::log::Operation;

/// The folder of the cache that has the results of a run's steps.
const STEPS: &str = "steps";

/// Brings the wiki up to date with its sources.
pub fn compile(
    project: &Project,
    request: &Request<'_>,
    progress: &dyn Progress,
) -> Result<Report> {
    if !request.purge.is_empty() {
        return purge::purge_and_compile(project, request, progress);
    }
    if !request.dry_run {
        purge::take_back(project, request, progress)?;
    }
    update_wiki(project, request, progress)
}

/// Resolves git's conflicts, and then runs the steps of a compile unless nothing has changed.
fn update_wiki(
    project: &Project,
    request: &Request<'_>,
    progress: &dyn Progress,
) -> Result<Report> {
    let folder = project.wiki();
    if !project.has_wiki() {
        // This comes before the lock's file is made, so that a mistyped path leaves nothing behind.
        Roots::resolve(project, None, request)?;
    }
    let (cache, lock_kind) = if request.dry_run {
        (project.cache().read_only(), LockKind::Shared)
    } else {
        (project.cache(), LockKind::Exclusive)
    };
    let _running = project.lock(lock_kind, progress)?;
    if !request.dry_run {
        Transaction::recover(&folder)?;
    }
    let mut stamps = Stamps::open(&cache, request.trusts_cache());
    let (
        Files {
            mut snapshot,
            roots,
            survey,
            code_files,
        },
        resolved,
    ) = Files::find(project, request, &stamps)?;
    let inputs = Inputs::of(project, &roots, &survey, &code_files);
    if let Some(report) = inputs.last_report(project, request, &snapshot, &stamps) {
        log::debug!("nothing has changed since the last compile");
        stamps.save();
        return Ok(resolved.add_to(report));
    }

    let memo = Memo::open(&cache, STEPS, request.trusts_cache());
    let run = Run {
        project,
        request,
        folder: &folder,
        cache: &cache,
        memo: &memo,
        snapshot: &snapshot,
        survey: &survey,
        progress,
    };
    let extra = (!request.dry_run).then_some(Extra::SearchIndex);
    let mut done = run.execute(roots, code_files.noting_digests(&stamps), extra)?;
    if request.dry_run {
        return Ok(done.report);
    }

    // Keep what spares the next run its work.
    let search_index = done.search_index.take();
    let save_results = || {
        if let Some(index) = search_index {
            search_index::save(index, &folder, &cache);
        }
        memo.save(&cache);
    };
    let save_state = || {
        let written = done.changes.par_iter().map(|change| &*change.file);
        Snapshot::stamp(&folder, written, &mut stamps);
        stamps.save();
        for change in &done.changes {
            snapshot.apply(change);
        }
    };
    rayon::join(save_results, save_state);
    // This lets the next run stop early, so it must wait until the search index is saved.
    if done.is_repeatable {
        inputs.remember(&done, &snapshot, &cache);
    }
    prune(&cache, &survey);
    // Freeing all this takes a tenth of a warm run, and nobody has to wait for it.
    rayon::spawn(move || drop((done.sources, snapshot, survey)));
    Ok(resolved.add_to(done.report))
}

/// The files of the wiki, of the sources and of the code.
struct Files<'a> {
    snapshot: Snapshot,
    roots: Roots,
    survey: Survey,
    code_files: CodeFiles<'a>,
}

impl<'a> Files<'a> {
    /// Looks at all files. Unless the run is dry, it resolves the wiki's conflicts too.
    fn find(
        project: &'a Project,
        request: &Request<'_>,
        stamps: &Stamps,
    ) -> Result<(Self, Resolved)> {
        let folder = project.wiki();
        let survey_sources = || {
            let roots = Roots::resolve(project, folder.read_manifest()?, request)?;
            let survey = Survey::of(project, roots.find_sources(project)?, stamps);
            Ok::<_, Diagnostic>((roots, survey))
        };
        let survey_wiki =
            || rayon::join(|| Snapshot::take(&folder, stamps), || Unmerged::of(project));
        let (mut sources, (snapshot, unmerged)) = rayon::join(survey_sources, survey_wiki);
        let mut snapshot = snapshot?;
        let mut resolved = Resolved::default();
        if !request.dry_run {
            resolved = branches::resolve(&folder, &mut snapshot, &unmerged, request)?;
        }
        // The manifest says where the sources are, and may have had a conflict.
        if !resolved.files.is_empty() {
            sources = survey_sources();
        }
        let (roots, survey) = sources?;
        let code_files = CodeFiles::find(project, project.code_roots(&roots.manifest))?;
        if !request.dry_run {
            unmerged.check_sources(survey.found.files.iter().chain(code_files.candidates()))?;
            // Until the sources are settled, a person may well take one side of every file.
            unmerged.note_as_resolved();
        }
        Ok((
            Self {
                snapshot,
                roots,
                survey,
                code_files,
            },
            resolved,
        ))
    }
}

/// Removes the text of PDFs that are no sources any more, and what other builds have left.
fn prune(cache: &Cache, survey: &Survey) {
    let current =
        LazyCell::new(|| BTreeSet::from_iter(survey.digests.iter().map(Digest::to_string)));
    cache.prune(pdf::CACHE_FOLDER, |name| current.contains(name));
    cache.prune("", |name| name == last_run::CACHE_KEY);
}

/// Builds the search index of the wiki as it stands, by a dry run.
pub(crate) fn rebuild_search_index(
    project: &Project,
    progress: &dyn Progress,
) -> Result<search_index::Index> {
    let done = dry_run(project, Extra::SearchIndex, progress)?;
    Ok(done.search_index.expect("the run was asked for the index"))
}

/// The stored sentences that today's rules would refuse, by their page.
pub(crate) fn refusable(
    project: &Project,
    progress: &dyn Progress,
) -> Result<BTreeMap<RelPathBuf, Vec<Refusable>>> {
    Ok(dry_run(project, Extra::Refusable, progress)?.refusable)
}

fn dry_run(project: &Project, extra: Extra, progress: &dyn Progress) -> Result<RunResult> {
    let folder = project.wiki();
    let _running = project.lock(LockKind::Shared, progress)?;
    let request = Request {
        dry_run: true,
        ..Request::default()
    };
    let cache = project.cache().read_only();
    let stamps = Stamps::open(&cache, true);
    let (files, _) = Files::find(project, &request, &stamps)?;
    let run = Run {
        project,
        request: &request,
        folder: &folder,
        cache: &cache,
        memo: &Memo::open(&cache, STEPS, true),
        snapshot: &files.snapshot,
        survey: &files.survey,
        progress,
    };
    run.execute(files.roots, files.code_files, Some(extra))
}

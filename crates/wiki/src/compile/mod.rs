//! One run of the compiler: find and read the sources, plan, update each page, and publish.

mod discovery;
mod earlier;
mod lists;
mod pages;
mod report;
mod roots;
mod run;
mod update;

use diagnostic::Result;
use evidence::Digest;
use jiff::Timestamp;
use project::LockKind;

pub use self::report::{PageChange, Report};
pub use self::roots::{holds_sources, source_folder};
use self::{roots::Roots, run::Run};
pub use crate::bundle::log::Operation;
use crate::{
    Progress, Project,
    bundle::{Folder, Snapshot, Transaction},
    corpus::{self, Found},
    search,
};
use sources::format::pdf;

/// The cache's entry for the last run: a fingerprint of all that it left behind, and its report.
const LAST_RUN: &str = "last-run";

#[derive(Default)]
pub struct Request<'a> {
    /// Folders and files to add, from the project's root.
    pub paths: Vec<String>,
    /// Remembered paths to give up.
    pub forget: Vec<String>,
    /// Held pages whose conflicts go the person's way.
    pub keep_edits: Vec<String>,
    /// Held pages whose conflicts go the sources' way.
    pub drop_edits: Vec<String>,
    pub dry_run: bool,
    /// The model that words what has no wording yet. Without one, the lock's wording still holds.
    pub exchange: Option<&'a model::Exchange>,
    /// Whether to ask again for what was refused.
    pub retry: bool,
    /// Pages whose claims and overview to ask for anew.
    pub reword: Vec<String>,
    /// Whether to ask the model for terms.
    pub discover: bool,
    pub now: Timestamp,
    /// Finds the commit that the log names. It is asked only if there is work to do.
    pub baseline_commit: Option<&'a (dyn Fn() -> Option<String> + Sync)>,
}

pub fn compile(
    project: &Project,
    request: &Request<'_>,
    progress: &dyn Progress,
) -> Result<Report> {
    let folder = Folder::of(project);
    // Before the lock is made, so that a mistyped path leaves nothing behind.
    Roots::resolve(project, &folder, request)?;
    let cache = project.cache(!request.dry_run);
    let lock_kind = if request.dry_run {
        LockKind::Shared
    } else {
        LockKind::Exclusive
    };
    let _running = project.lock(lock_kind, progress)?;
    if !request.dry_run {
        Transaction::recover(&folder)?;
    }
    let roots = Roots::resolve(project, &folder, request)?;
    let (found, snapshot) = rayon::join(|| roots.find_sources(project), || Snapshot::take(&folder));
    let (found, mut snapshot) = (found?, snapshot?);
    let digests = corpus::digests(project, &found.files);
    let inputs = inputs_digest(project, &roots, &found, &digests);

    let names_pages = [&request.keep_edits, &request.drop_edits, &request.reword]
        .iter()
        .any(|pages| !pages.is_empty());
    let asks_for_more = request.retry || request.discover || names_pages;
    let is_current = |(known, report): &(Digest, Report)| {
        let is_worded = report.wording.quoted + report.wording.overviews_pending == 0;
        !asks_for_more
            && (is_worded || request.exchange.is_none())
            && *known == fingerprint(inputs, &snapshot)
    };
    if let Some((_, report)) = cache.get(LAST_RUN).filter(is_current) {
        let report = Report {
            spent: request.exchange.map(model::Exchange::spent),
            ..report
        };
        return Ok(report);
    }

    let run = Run {
        project,
        request,
        folder: &folder,
        cache: &cache,
        snapshot: &snapshot,
        progress,
    };
    let done = run.execute(roots, &found, !request.dry_run)?;
    if let Some(index) = &done.search_index {
        search::save(index, &folder, &cache);
    }
    done.changes
        .iter()
        .for_each(|change| snapshot.apply(change));
    if done.is_settled {
        cache.put(
            LAST_RUN,
            &(fingerprint(inputs, &snapshot), done.report.repeated()),
        );
    }
    let current: std::collections::BTreeSet<_> = digests.iter().map(Digest::to_string).collect();
    cache.prune(pdf::CACHE_FOLDER, |name| current.contains(name));
    cache.prune("", |name| [LAST_RUN, search::CACHE_KEY].contains(&name));
    Ok(done.report)
}

/// The search index of the wiki as it stands, for when the cache has none.
pub(crate) fn survey(project: &Project, progress: &dyn Progress) -> Result<search::Index> {
    let (folder, cache) = (Folder::of(project), project.cache(false));
    let _running = project.lock(LockKind::Shared, progress)?;
    let request = Request {
        dry_run: true,
        ..Request::default()
    };
    let roots = Roots::resolve(project, &folder, &request)?;
    let (found, snapshot) = (roots.find_sources(project)?, Snapshot::take(&folder)?);
    let run = Run {
        project,
        request: &request,
        folder: &folder,
        cache: &cache,
        snapshot: &snapshot,
        progress,
    };
    Ok(run
        .execute(roots, &found, true)?
        .search_index
        .unwrap_or_default())
}

/// Covers contents, not file times, which a checkout or a quick second edit can get wrong.
fn inputs_digest(project: &Project, roots: &Roots, found: &Found, digests: &[Digest]) -> Digest {
    let settings = format!(
        "{:?} {:?} {} {:?}",
        project.settings, roots.manifest.paths, found.others, found.diagnostics
    );
    digest_of_files(Digest::of(settings), found.files.iter().zip(digests))
}

fn fingerprint(inputs: Digest, snapshot: &Snapshot) -> Digest {
    digest_of_files(inputs, snapshot.0.iter())
}

fn digest_of_files<'a>(
    start: Digest,
    files: impl Iterator<Item = (&'a String, &'a Digest)>,
) -> Digest {
    let mut bytes = start.number().to_le_bytes().to_vec();
    for (path, digest) in files {
        bytes.extend(path.bytes().chain([0]).chain(digest.number().to_le_bytes()));
    }
    Digest::of(bytes)
}

//! The steps of a run that has work to do.

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};
use rayon::prelude::*;

use super::{
    PageChange, Report, Request,
    discovery::Discovery,
    earlier::Earlier,
    lists,
    pages::{Pages, Updated},
    roots::Roots,
};
use crate::{
    Progress, Project,
    bundle::{
        Change, Folder, Snapshot, TERMS_FILE, Transaction, index::Group, lock::MANIFEST_FILE,
    },
    corpus::{Corpus, Found},
    plan::Plan,
    search,
    wording::{self, Again, Journal, Session},
};
use project::Cache;

pub(super) struct Run<'a> {
    pub(super) project: &'a Project,
    pub(super) request: &'a Request<'a>,
    pub(super) folder: &'a Folder,
    pub(super) cache: &'a Cache,
    pub(super) snapshot: &'a Snapshot,
    pub(super) progress: &'a dyn Progress,
}

pub(super) struct Done {
    pub(super) report: Report,
    pub(super) changes: Vec<Change>,
    /// Whether the same inputs are sure to give the same result again.
    pub(super) is_settled: bool,
    pub(super) search_index: Option<search::Index>,
}

impl Run<'_> {
    pub(super) fn execute(
        &self,
        roots: Roots,
        found: &Found,
        builds_search_index: bool,
    ) -> Result<Done> {
        let Self {
            project,
            request,
            folder,
            snapshot,
            progress,
            ..
        } = *self;
        let mut discovery = Discovery::read(folder, roots.manifest)?;
        let (earlier, known) = Earlier::read(folder, snapshot)?;
        let resolutions = earlier.resolutions(request, &project.settings.output)?;
        let mut corpus = Corpus::read(project, found, self.cache, progress);
        let again = Again {
            refused: request.retry,
            pages: earlier.find_all(&request.reword, &project.settings.output)?,
        };
        let journal = Journal::new(project, !request.dry_run);
        let mut session = Session::new(request.exchange, again, &journal, progress);

        progress.start("Finding topics", 0);
        let by_rule = project.settings.discover
            && (discovery.is_new_file || earlier.lacks_any_of(&corpus.sources));
        discovery.extend(
            &corpus.sources,
            by_rule,
            request.discover.then_some(&mut session),
        );
        earlier.add_stand_ins(&mut corpus);
        let plan = Plan::new(&corpus.sources, &discovery.terms.terms, &earlier.written);
        let wording = session.word(&plan, known, &earlier.pages_citing_unreadable(&corpus));

        let transaction = Transaction::new(folder, snapshot, request.dry_run);
        let pages = Pages {
            wiki: &project.settings.output,
            folder,
            snapshot,
            plan: &plan,
            wording: &wording,
            corpus: &corpus,
            adopted: earlier
                .written
                .iter()
                .map(|page| page.path.as_str())
                .collect(),
            resolutions,
            now: sources::frontmatter::time(request.now),
            commit: request.baseline_commit.and_then(|find| find()),
            transaction: &transaction,
        };
        let paths: BTreeSet<_> = plan
            .pages
            .iter()
            .map(|page| &page.path)
            .chain(&earlier.pages)
            .collect();
        progress.start("Writing pages", paths.len());
        let updates = paths
            .into_par_iter()
            .map(|path| pages.update(path))
            .inspect(|_| progress.advance());
        let mut updated: Vec<_> = updates.collect::<Result<_>>()?;

        let mut groups: Vec<_> = updated
            .iter_mut()
            .map(|page| std::mem::take(&mut page.changes))
            .collect();
        groups.push(lists::stage_index(&updated, folder, &transaction)?);
        let manifest = folder.read_lock(MANIFEST_FILE)?;
        let singles = [
            lists::stage_log(&updated, folder, &transaction)?,
            discovery.stage(&transaction)?,
            transaction.stage_lock(MANIFEST_FILE, Some(&discovery.manifest), manifest.as_ref())?,
        ];
        groups.extend(singles.into_iter().flatten().map(|change| vec![change]));
        groups.retain(|group| !group.is_empty());
        let up_to_date = groups.is_empty() && !Transaction::is_unfinished(folder);

        progress.start("Saving", 0);
        let exists = |page: &str| !request.dry_run || snapshot.digest(page).is_some();
        let (raced, search_index) = rayon::join(
            || transaction.commit(&groups),
            || builds_search_index.then(|| lists::search_index(&plan, &updated, exists)),
        );
        let raced = raced?;
        if raced.is_empty() {
            journal.clear();
        }
        let may_pass = |found: &Diagnostic| ["timeout", "io"].contains(&found.code.as_str());
        let has_model_failed = request
            .exchange
            .is_some_and(|exchange| exchange.failure().is_some());
        let is_settled =
            raced.is_empty() && !has_model_failed && !corpus.diagnostics.iter().any(may_pass);

        let mut report = Report {
            wiki: project.settings.output.clone(),
            sources: found.files.len(),
            parsed: found.files.len(),
            skipped: found.others,
            passages: corpus
                .sources
                .iter()
                .map(|source| source.document.passages().count())
                .sum(),
            up_to_date,
            discovered: discovery.added,
            diagnostics: [
                corpus.diagnostics.clone(),
                self.warnings(&plan, discovery.warning, &raced),
            ]
            .concat(),
            ..Report::default()
        };
        add_pages(&mut report, updated);
        self.add_wording(&mut report, session);
        Ok(Done {
            report,
            changes: groups.into_iter().flatten().collect(),
            is_settled,
            search_index,
        })
    }

    fn warnings(
        &self,
        plan: &Plan<'_>,
        from_discovery: Option<Diagnostic>,
        raced: &[String],
    ) -> Vec<Diagnostic> {
        let unmentioned = |term| {
            Diagnostic::warning(
                "unmentioned-term",
                format!("no source mentions \"{term}\", so it gets no page"),
            )
        };
        let about_terms = plan
            .unmentioned
            .iter()
            .map(unmentioned)
            .chain(from_discovery);
        let raced = raced.iter().map(|file| {
            Diagnostic::error(
                "changed-meanwhile",
                "it changed while compiling and was left alone",
            )
            .in_file(self.folder.name_of(file))
            .with_hint("compile again")
        });
        about_terms
            .map(|warning| warning.in_file(self.folder.name_of(TERMS_FILE)))
            .chain(raced)
            .collect()
    }

    fn add_wording(&self, report: &mut Report, session: Session<'_>) {
        let exchange = self.request.exchange;
        report.wording = session.summary;
        report.estimated_tokens = session.estimated_tokens;
        report.spent = exchange.map(model::Exchange::spent);
        report.waiting = session.waiting.len();
        if let Some(next) = session.waiting.into_iter().next() {
            report.next_request = Some(next.prompt);
            report.next_request_sources = next.sources.into_iter().collect();
        }
        report.diagnostics.extend(session.diagnostics);
        report
            .diagnostics
            .extend(session.over_limit.map(wording::over_limit));
        report
            .diagnostics
            .extend(exchange.and_then(model::Exchange::failure));
    }
}

fn add_pages(report: &mut Report, updated: Vec<Updated>) {
    for Updated {
        page,
        operation,
        hold,
        notices,
        listing,
        ..
    } in updated
    {
        let group = listing.map(|listing| listing.group);
        report.pages += usize::from(matches!(group, Some(Group::Topics | Group::Folder(_))));
        report.topics += usize::from(group == Some(Group::Topics));
        report.held.extend(hold.is_some().then(|| page.clone()));
        report.diagnostics.extend(hold.into_iter().chain(notices));
        report
            .changes
            .extend(operation.map(|operation| PageChange { page, operation }));
    }
}

//! The steps of a run that has work to do.

mod reporting;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, mem,
};

use diagnostic::Result;
use project::{Cache, RelPath, RelPathBuf, root::CONFIG_FILE};

use super::{
    Report, Request, changed_sources,
    discovery::Discovery,
    lists,
    pages::{PageUpdater, UpdatedPage},
    previous::PreviousWiki,
    questions::SavedQuestions,
    request::find_pages,
    roots::Roots,
    saved_answer::AnswerReader,
    search_entries,
    settled::SettledPages,
    summaries::Summaries,
};
use crate::{
    bundle::{
        Change, Folder, Snapshot, TOOL_FILES, Transaction,
        lock::{MANIFEST_FILE, Manifest},
        page,
    },
    corpus::{
        Corpus, Dependencies, Source, Survey,
        code::{CodeDigests, CodeFiles},
    },
    memo::{self, Memo},
    plan::Plan,
    progress::Progress,
    render::Renderer,
    search_index,
    settings::Project,
    wording::{Journal, PlanWording, Refusable, Repeat, Selection, Session, Verifier},
};

/// The codes of failures to read a source that may not happen again.
const TRANSIENT_FAILURES: [&str; 2] = ["timeout", "io"];

/// What the steps of one run share.
pub(super) struct Run<'a> {
    pub(super) project: &'a Project,
    pub(super) request: &'a Request<'a>,
    pub(super) folder: &'a Folder,
    pub(super) cache: &'a Cache,
    pub(super) memo: &'a Memo,
    pub(super) snapshot: &'a Snapshot,
    pub(super) survey: &'a Survey,
    pub(super) progress: &'a dyn Progress,
}

/// What a run can work out beside the wiki.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extra {
    SearchIndex,
    Refusable,
}

pub(super) struct RunResult {
    pub(super) report: Report,
    pub(super) changes: Vec<Change>,
    /// Whether the same inputs are sure to give the same result again.
    pub(super) is_repeatable: bool,
    pub(super) dependencies: Dependencies,
    pub(super) code_digests: CodeDigests,
    pub(super) search_index: Option<search_index::Index>,
    pub(super) refusable: BTreeMap<RelPathBuf, Vec<Refusable>>,
    /// The documents, so that the caller can choose when to free them.
    pub(super) sources: Vec<Source>,
}

/// All that a plan is made from.
struct Materials<'a> {
    discovery: Discovery,
    questions: SavedQuestions,
    previous: PreviousWiki<'a>,
    corpus: Corpus,
    code_digests: CodeDigests,
}

/// What writing the wiki has done.
struct Written {
    pages: Vec<UpdatedPage>,
    changes: Vec<Change>,
    is_up_to_date: bool,
    /// The files that someone has changed meanwhile.
    left_alone: Vec<RelPathBuf>,
    search_index: Option<search_index::Index>,
}

impl<'a> Run<'a> {
    pub(super) fn execute(
        &self,
        roots: Roots,
        code_files: CodeFiles<'_>,
        extra: Option<Extra>,
    ) -> Result<RunResult> {
        let Self {
            project, request, ..
        } = *self;
        let reworded = find_pages(&request.reword, self.snapshot, project.wiki_path())?;
        let repeat = Repeat {
            refused: request.retry,
            pages: reworded.iter().map(|page| &**page).collect(),
        };
        let journal = Journal::new(project, !request.dry_run);
        let verifier = request
            .verifier
            .map(|it| Verifier::new(it, project))
            .transpose()?;
        let mut session = Session::new(request.exchange, repeat, &journal, self.progress)
            .with_verifier(verifier.as_ref());

        let materials = self.read(&roots, code_files, &mut session)?;
        let mut result = self.build(&materials, roots, session, &journal, extra)?;
        if let Some(verifier) = &verifier {
            result.report.diagnostics.extend(verifier.finish(project)?);
        }
        result.sources = materials.corpus.sources;
        Ok(result)
    }

    /// Reads the wiki and the sources, and discovers new terms in them.
    fn read(
        &self,
        roots: &Roots,
        code_files: CodeFiles<'_>,
        session: &mut Session<'_>,
    ) -> Result<Materials<'a>> {
        let Self {
            project,
            request,
            folder,
            memo,
            survey,
            progress,
            ..
        } = *self;
        let mut discovery = Discovery::read(folder, roots.manifest.clone())?;
        let questions = SavedQuestions::read(folder, request.question)?;
        let (previous, mut corpus) = rayon::join(
            || PreviousWiki::read(folder, self.snapshot, &self.summaries()),
            || Corpus::read(project, survey, self.cache, memo, progress),
        );
        let previous = previous?;
        // Broken contracts make every include and image unusable, which must not reach the pages.
        if corpus.dependencies.has_any() {
            project.check_contracts()?;
        }
        progress.start("Finding topics", 0);
        let by_rule = project.settings.discover
            && (discovery.is_new_file || previous.lacks_any_of(&corpus.sources));
        discovery.extend(
            &corpus.sources,
            by_rule,
            request.discover.then_some(session),
        );
        previous.add_placeholders(&mut corpus);
        corpus.add_code(code_files.read_all(memo, progress));
        roots.check_new_code(&corpus.sources)?;
        let code_digests = code_files.into_digests();
        Ok(Materials {
            discovery,
            questions,
            previous,
            corpus,
            code_digests,
        })
    }

    fn summaries(&self) -> Summaries<'a> {
        Summaries::new(self.memo, &self.survey.protected)
    }

    /// Plans the pages, gets their wording, and writes them.
    fn build(
        &self,
        materials: &Materials<'_>,
        roots: Roots,
        mut session: Session<'_>,
        journal: &Journal,
        extra: Option<Extra>,
    ) -> Result<RunResult> {
        let Materials {
            discovery,
            questions,
            previous,
            corpus,
            ..
        } = materials;
        let (request, wiki) = (self.request, self.project.wiki_path());
        let plan = Plan::of(
            &corpus.sources,
            &corpus.graph,
            &corpus.navigation,
            &discovery.terms.terms,
            &questions.all,
            &previous.written,
            self.memo,
        );
        log::debug!(
            "planned {} pages from {} sources",
            plan.pages.len(),
            plan.sources.len()
        );
        let asked_page = request.question.map(page::answer_page);
        let mut selection = Selection {
            pages: planned_pages(&request.scope.pages, &plan, wiki)?,
            articles_only: request.scope.articles_only,
            frozen: previous.pages_citing_unreadable(corpus),
        };
        selection.pages.extend(asked_page.as_deref());
        let wording = session.word(&plan, previous.wording(), &selection);

        let written = self.write(
            materials,
            &plan,
            &wording,
            &selection.frozen,
            roots.stored_manifest,
            extra,
        )?;
        if written.left_alone.is_empty() {
            journal.clear();
        }
        let mut report = self.report(materials, &plan, &written);
        let asked_page = asked_page.as_deref().and_then(|path| plan.page(path));
        if let Some(page) = asked_page.filter(|page| page.is_answer()) {
            let reader = AnswerReader {
                plan: &plan,
                wording: &wording,
                wiki,
            };
            let model = request.exchange.map(model::Exchange::model);
            report.saved_answer = Some(reader.read(page, model));
        }
        reporting::add_pages(&mut report, &plan, written.pages);
        self.add_wording(&mut report, session);
        Ok(RunResult {
            report,
            changes: written.changes,
            is_repeatable: written.left_alone.is_empty() && !self.had_transient_failure(corpus),
            dependencies: corpus.dependencies.clone(),
            code_digests: materials.code_digests.clone(),
            search_index: written.search_index,
            refusable: match extra {
                Some(Extra::Refusable) => wording.refusable(),
                _ => BTreeMap::new(),
            },
            sources: Vec::new(),
        })
    }

    /// Stages every file that changes, and publishes them while it builds the search index.
    fn write<'p>(
        &self,
        materials: &'p Materials<'_>,
        plan: &'p Plan<'p>,
        wording: &'p PlanWording<'p>,
        frozen: &BTreeSet<&RelPath>,
        stored_manifest: Option<Manifest>,
        extra: Option<Extra>,
    ) -> Result<Written> {
        let transaction = Transaction::new(self.folder, self.snapshot, self.request.dry_run);
        let mut pages = self.update_pages(materials, plan, wording, frozen, &transaction)?;
        let of_pages = pages.iter_mut().map(|page| mem::take(&mut page.changes));
        let mut groups: Vec<_> = of_pages.collect();
        let is_unfinished = Transaction::is_unfinished(self.folder);
        let publish = || {
            groups.extend(self.stage_rest(
                plan,
                &pages,
                materials,
                stored_manifest,
                &transaction,
            )?);
            groups.retain(|group| !group.is_empty());
            self.progress.start("Saving", 0);
            transaction.commit(&groups)
        };
        let (left_alone, search_index) = rayon::join(publish, || {
            (extra == Some(Extra::SearchIndex)).then(|| self.search_index(plan, &pages))
        });
        let is_up_to_date = groups.is_empty() && !is_unfinished;
        Ok(Written {
            pages,
            changes: groups.into_iter().flatten().collect(),
            is_up_to_date,
            left_alone: left_alone?,
            search_index,
        })
    }

    /// Every page that is planned or was there before, in the order of their paths. The `frozen`
    /// ones cite a source that cannot be read.
    fn update_pages<'p>(
        &self,
        materials: &'p Materials<'_>,
        plan: &'p Plan<'p>,
        wording: &'p PlanWording<'p>,
        frozen: &BTreeSet<&RelPath>,
        transaction: &Transaction<'_>,
    ) -> Result<Vec<UpdatedPage>> {
        let Self {
            project,
            request,
            snapshot,
            ..
        } = *self;
        let Materials {
            discovery,
            previous,
            corpus,
            ..
        } = materials;
        let (settings, wiki) = (&project.settings, project.wiki_path());
        let renderer = Renderer::new(plan, wording, &discovery.terms.terms, wiki, settings.links);
        let (protected, purged) = (&self.survey.protected, &discovery.manifest.purged);
        let settled = SettledPages {
            memo: self.memo,
            context: memo::key("context", &(wiki, settings.links, protected, purged)),
        };
        let restores_log = settings.log && !snapshot.contains(page::LOG_FILE);
        let may_skip = |page: &RelPath| !restores_log && !frozen.contains(page);
        let (mut pages, open) = settled.partition(plan, &renderer, previous, may_skip)?;
        log::debug!("{} pages are as they should be", pages.len());
        let updater = PageUpdater {
            folder: self.folder,
            snapshot,
            previous,
            plan,
            wording,
            renderer: &renderer,
            open: &open,
            settled: &settled,
            summaries: self.summaries(),
            corpus,
            protected,
            purged,
            resolutions: &request.resolutions(snapshot, wiki)?,
            restores_log,
            changed_sources: changed_sources::find(&open, plan, corpus),
            now: sources::frontmatter::time(request.now),
            commit: request.baseline_commit.and_then(|find| find()),
            transaction,
        };
        pages.extend(updater.update_all(self.progress)?);
        pages.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(pages)
    }

    fn search_index(&self, plan: &Plan<'_>, pages: &[UpdatedPage]) -> search_index::Index {
        let exists = |page: &RelPath| !self.request.dry_run || self.snapshot.contains(page);
        let mut base = None;
        if self.request.trusts_cache() {
            base = search_index::stored_base(self.cache);
        }
        // A new contract or exclusion can hide any file, also one that a source has included.
        let configuration = fs::read(self.project.root.join(CONFIG_FILE)).unwrap_or_default();
        let hidden = memo::key("hidden", &(configuration, &self.survey.protected));
        search_index::Index::build(&search_entries::of(plan, pages, exists), base, hidden)
    }

    /// Stages the index, the log, the terms, the questions and the manifest. Returns the changes
    /// in groups that must be made together.
    fn stage_rest(
        &self,
        plan: &Plan<'_>,
        updated: &[UpdatedPage],
        materials: &Materials<'_>,
        stored_manifest: Option<Manifest>,
        transaction: &Transaction<'_>,
    ) -> Result<Vec<Vec<Change>>> {
        let Materials {
            discovery,
            questions,
            ..
        } = materials;
        let (index, log) = rayon::join(
            || lists::stage_index(plan, updated, self.folder, transaction),
            || {
                if !self.project.settings.log {
                    return Ok(None);
                }
                lists::stage_log(updated, self.folder, transaction)
            },
        );
        let mut groups = vec![index?];
        for (file, text) in TOOL_FILES {
            if !self.snapshot.contains(file) {
                groups.push(Vec::from_iter(transaction.stage(
                    file,
                    Some(text),
                    false,
                )?));
            }
        }
        let terms = discovery.stage(transaction)?;
        let questions = questions.stage(transaction)?;
        let manifest = transaction.stage_lock(
            MANIFEST_FILE,
            Some(&discovery.manifest),
            stored_manifest.as_ref(),
        )?;
        for change in [log?, terms, questions, manifest].into_iter().flatten() {
            groups.push(vec![change]);
        }
        Ok(groups)
    }

    /// Whether the model or a source failed in a way that the next run may not see.
    fn had_transient_failure(&self, corpus: &Corpus) -> bool {
        self.request.model_failure().is_some()
            || corpus
                .diagnostics
                .iter()
                .any(|found| TRANSIENT_FAILURES.contains(&found.code.as_str()))
    }
}

/// The planned pages that a user means by `names`. They need not have been written yet.
fn planned_pages<'a>(
    names: &[String],
    plan: &'a Plan<'_>,
    wiki: &RelPath,
) -> Result<BTreeSet<&'a RelPath>> {
    let paths: Vec<_> = plan.pages.iter().map(|page| &*page.path).collect();
    let find = |name: &String| match plan.pages.iter().find(|page| page.title == *name) {
        Some(page) => Ok(&*page.path),
        None => page::find(name, wiki, &paths),
    };
    names.iter().map(find).collect()
}

//! The steps of a run that has work to do.

use std::collections::{BTreeMap, BTreeSet};

use diagnostic::{Diagnostic, Result};
use evidence::{Language, estimate_tokens};
use rayon::prelude::*;

use super::{
    Operation, PageChange, Report, Request,
    earlier::Earlier,
    roots::Roots,
    update::{PageUpdate, date_of},
};
use crate::{
    Progress, Project,
    corpus::{Corpus, Found},
    index::{self, Group, Listing},
    lock::{self, INDEX_RECORD_FILE, MANIFEST_FILE, Manifest, Record, Rendering},
    log::Log,
    merge::OnConflict,
    naming::Name,
    page::{self, INDEX_FILE, LOG_FILE},
    plan::Plan,
    render::{Location, render},
    search,
    store::{Cache, Change, Folder, Snapshot, Transaction},
    topics::{self, TERMS_FILE, Term, Terms, phrase_key},
};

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

/// What the rest of a run needs from each page, once its text is staged.
struct Updated {
    page: String,
    changes: Vec<Change>,
    operation: Option<Operation>,
    /// Entries for the log, each after its date.
    history: Vec<String>,
    hold: Option<Diagnostic>,
    notices: Vec<Diagnostic>,
    listing: Option<Listing>,
    /// What search must take from the page itself: people's text, and claims of unreadable sources.
    other_text: String,
}

/// All that the pages of one run share.
struct Setting<'a> {
    plan: &'a Plan<'a>,
    corpus: &'a Corpus,
    adopted: BTreeSet<&'a str>,
    resolutions: BTreeMap<String, OnConflict>,
    now: String,
    commit: Option<String>,
    transaction: &'a Transaction<'a>,
}

impl Run<'_> {
    pub(super) fn execute(&self, roots: Roots, found: &Found, builds_search_index: bool) -> Result<Done> {
        let mut manifest = roots.manifest;
        let terms = self.read_terms()?;
        let earlier = Earlier::read(self.folder, self.snapshot)?;
        let resolutions = self.resolutions(&earlier)?;
        let mut corpus = Corpus::read(self.project, found, self.cache, self.progress);

        self.progress.start("Finding topics", 0);
        let mut report = Report {
            wiki: self.project.settings.output.clone(),
            sources: found.files.len(),
            parsed: found.files.len(),
            skipped: found.others,
            ..Report::default()
        };
        let terms = self.discover(terms, &corpus, &earlier, &mut manifest, &mut report);
        earlier.add_stand_ins(&mut corpus);
        let plan = Plan::new(&corpus.sources, &terms.terms, &earlier.written);

        let transaction = Transaction::new(self.folder, self.snapshot, self.request.dry_run);
        let setting = Setting {
            plan: &plan,
            corpus: &corpus,
            adopted: earlier.written.iter().map(|page| page.path.as_str()).collect(),
            resolutions,
            now: self.request.now.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
            commit: self.request.baseline_commit.and_then(|find| find()),
            transaction: &transaction,
        };
        let pages: BTreeSet<_> = plan.pages.iter().map(|page| &page.path).chain(&earlier.pages).collect();
        self.progress.start("Writing pages", pages.len());
        let mut updated: Vec<_> =
            pages.into_par_iter().map(|page| self.update_page(page, &setting)).collect::<Result<_>>()?;

        let mut groups: Vec<_> = updated.iter_mut().map(|page| std::mem::take(&mut page.changes)).collect();
        groups.push(self.stage_index(&updated, &transaction)?);
        groups.push(self.stage_log(&updated, &transaction)?.into_iter().collect());
        let is_terms_new = !report.discovered.is_empty() || self.snapshot.digest(TERMS_FILE).is_none();
        let terms_change =
            if is_terms_new { transaction.stage(TERMS_FILE, Some(&terms.text), true)? } else { None };
        groups.push(terms_change.into_iter().collect());
        groups.push(
            self.stage_lock(
                MANIFEST_FILE,
                Some(&manifest),
                self.folder.read_lock(MANIFEST_FILE)?.as_ref(),
                &transaction,
            )?
            .into_iter()
            .collect(),
        );
        groups.retain(|group| !group.is_empty());
        report.up_to_date = groups.is_empty() && !Transaction::is_unfinished(self.folder);

        self.progress.start("Saving", 0);
        let publish = || transaction.commit(&groups);
        let (raced, search_index) =
            rayon::join(publish, || builds_search_index.then(|| self.search_index(&plan, &updated)));
        let raced = raced?;
        let is_settled = raced.is_empty()
            && !corpus.diagnostics.iter().any(|found| ["timeout", "io"].contains(&found.code.as_str()));
        self.complete(&mut report, &plan, &corpus, updated, &raced);
        Ok(Done { report, changes: groups.into_iter().flatten().collect(), is_settled, search_index })
    }

    fn read_terms(&self) -> Result<Option<Terms>> {
        self.folder
            .read_text(TERMS_FILE)?
            .map(|text| Terms::parse(text).map_err(|error| error.in_file(self.folder.name_of(TERMS_FILE))))
            .transpose()
    }

    fn resolutions(&self, earlier: &Earlier) -> Result<BTreeMap<String, OnConflict>> {
        let kept = self.request.keep_edits.iter().map(|name| (name, OnConflict::KeepEdit));
        let named = kept.chain(self.request.drop_edits.iter().map(|name| (name, OnConflict::DropEdit)));
        let pages: Vec<_> = earlier.pages.iter().map(String::as_str).collect();
        named
            .map(|(name, way)| Ok((page::find(name, &self.project.settings.output, &pages)?.to_owned(), way)))
            .collect()
    }

    /// Appends the terms that are new to the wiki, if sources were added.
    fn discover(
        &self,
        terms: Option<Terms>,
        corpus: &Corpus,
        earlier: &Earlier,
        manifest: &mut Manifest,
        report: &mut Report,
    ) -> Terms {
        let has_new_sources = terms.is_none() || !corpus.sources.iter().all(|source| earlier.knows(source));
        if terms.is_none() {
            manifest.discovered.clear();
        }
        let terms = terms.unwrap_or_else(Terms::new_file);
        if !has_new_sources || !self.project.settings.discover {
            return terms;
        }
        let languages: BTreeSet<Language> =
            corpus.sources.iter().map(|source| source.document.language).collect();
        let keys = |phrase: &str| {
            languages.iter().map(|language| (*language, phrase_key(phrase, *language))).collect::<Vec<_>>()
        };
        let known = terms
            .terms
            .iter()
            .flat_map(Term::spellings)
            .chain(terms.ignore.iter().chain(&manifest.discovered).map(String::as_str));
        let mut known: BTreeSet<_> = known.flat_map(keys).collect();
        let titles: Vec<_> = corpus.sources.par_iter().map(|source| Name::of(source).term).collect();
        let mut new = topics::discover(&corpus.sources, &titles);
        new.retain(|term| keys(term).into_iter().filter(|key| !known.insert(key.clone())).count() == 0);
        if new.is_empty() {
            return terms;
        }
        match terms.with_appended(&new) {
            Ok(extended) => {
                manifest.discovered.extend(new.iter().cloned());
                report.discovered = new;
                extended
            }
            Err(warning) => {
                report.diagnostics.push(warning.in_file(self.folder.name_of(TERMS_FILE)));
                terms
            }
        }
    }

    fn update_page(&self, page: &str, setting: &Setting<'_>) -> Result<Updated> {
        let record_file = lock::record_file(page);
        let exists = |file: &str| self.snapshot.digest(file).is_some();
        let record: Option<Record> =
            if exists(&record_file) { self.folder.read_lock(&record_file)? } else { None };
        let is_adopted = setting.adopted.contains(page);
        let wanted = self.rendering(page, record.as_ref(), is_adopted, setting);
        let unreadable = wanted
            .iter()
            .flat_map(|wanted| &wanted.sections)
            .filter(|section| !section.gathered && setting.corpus.is_unreadable(&section.source));
        let kept_text: Vec<_> = unreadable
            .flat_map(|section| &section.blocks)
            .map(|block| page::Block::new(block.text()).plain())
            .collect();
        let update = PageUpdate {
            location: Location { wiki: &self.project.settings.output, page },
            file: if exists(page) { self.folder.read_text(page).transpose() } else { None },
            record: record.clone(),
            is_adopted,
            on_conflict: setting.resolutions.get(page).copied().unwrap_or_default(),
            now: &setting.now,
            commit: setting.commit.as_deref(),
            is_rebuild: !exists(INDEX_FILE),
        };
        let outcome = update.apply(wanted);

        let page_change = outcome
            .text
            .map(|text| setting.transaction.stage(page, Some(&text), outcome.peoples_text.is_some()))
            .transpose()?;
        let record_change =
            self.stage_lock(&record_file, outcome.record.as_ref(), record.as_ref(), setting.transaction)?;
        let mut history: Vec<_> =
            outcome.log_entry.iter().map(|entry| format!("{} {entry}", date_of(&setting.now))).collect();
        history.extend(
            outcome.record.filter(|_| !exists(LOG_FILE)).into_iter().flat_map(|record| record.history),
        );
        self.progress.advance();
        Ok(Updated {
            page: page.to_owned(),
            changes: page_change.flatten().into_iter().chain(record_change).collect(),
            operation: outcome.operation,
            history,
            hold: outcome.hold,
            notices: outcome.notices,
            listing: outcome.listing,
            other_text: outcome.peoples_text.into_iter().chain(kept_text).collect::<Vec<_>>().join("\n"),
        })
    }

    /// The page as the plan has it. What it drew from a source that cannot be read now stays.
    fn rendering(
        &self,
        page: &str,
        record: Option<&Record>,
        is_adopted: bool,
        setting: &Setting<'_>,
    ) -> Option<Rendering> {
        let earlier = record.map(|record| &record.rendering).filter(|earlier| !earlier.orphan);
        let kept: Vec<_> = earlier
            .into_iter()
            .flat_map(|earlier| &earlier.sections)
            .filter(|section| setting.corpus.is_unreadable(&section.source))
            .cloned()
            .collect();
        let planned = setting.plan.page(page);
        let is_readable = |source: &usize| !setting.plan.sources[*source].document.sections.is_empty();
        let planned = planned
            .filter(|planned| planned.own.iter().any(is_readable) || !planned.gathered.picks.is_empty());
        match (planned, earlier.filter(|_| !kept.is_empty())) {
            (None, earlier) => earlier.cloned(),
            (Some(planned), None) => {
                Some(render(setting.plan, planned, &self.project.settings.output, kept, is_adopted))
            }
            (Some(planned), Some(earlier)) => {
                let fresh = render(setting.plan, planned, &self.project.settings.output, kept, is_adopted);
                Some(Rendering {
                    description: earlier.description.clone(),
                    related: earlier.related.clone(),
                    ..fresh
                })
            }
        }
    }

    /// Compares values, so that a lock which git checked out with other line ends is left alone.
    fn stage_lock<T: PartialEq + serde::Serialize>(
        &self,
        file: &str,
        new: Option<&T>,
        old: Option<&T>,
        transaction: &Transaction<'_>,
    ) -> Result<Option<Change>> {
        if new == old { Ok(None) } else { transaction.stage(file, new.map(lock::encode).as_deref(), false) }
    }

    fn stage_index(&self, updated: &[Updated], transaction: &Transaction<'_>) -> Result<Vec<Change>> {
        let blocks = index::render(updated.iter().filter_map(|page| page.listing.as_ref()));
        let record = self.folder.read_text(INDEX_RECORD_FILE)?;
        let file = self.folder.read_text(INDEX_FILE)?.filter(|text| !text.trim().is_empty());
        let text =
            index::update(record.as_deref().map(index::decode_record).as_deref(), &blocks, file.as_deref());
        let stage = |name: &str, new: String, old: Option<String>| match old {
            Some(old) if old == new => Ok(None),
            old => transaction.stage(name, Some(&new), old.is_some()),
        };
        let changes = [
            stage(INDEX_FILE, text, file)?,
            stage(INDEX_RECORD_FILE, index::encode_record(&blocks), record)?,
        ];
        Ok(changes.into_iter().flatten().collect())
    }

    fn stage_log(&self, updated: &[Updated], transaction: &Transaction<'_>) -> Result<Option<Change>> {
        let file = self.folder.read_text(LOG_FILE)?;
        let merged = file.as_deref().map(page::without_conflict_markers);
        let mut log = merged.as_deref().map(Log::parse).unwrap_or_default();
        let mut entries = updated
            .iter()
            .flat_map(|page| &page.history)
            .filter_map(|entry| entry.split_once(' '))
            .peekable();
        if file.is_some()
            && file == merged
            && entries.peek().is_none()
            && log.date_faults().is_empty()
            && log.order_faults().is_empty()
        {
            return Ok(None);
        }
        entries.for_each(|(date, entry)| log.add(date, entry.to_owned()));
        transaction.stage(LOG_FILE, Some(&log.to_markdown()), file.is_some())
    }

    fn search_index(&self, plan: &Plan<'_>, updated: &[Updated]) -> search::Index {
        let exists = |page: &&Updated| !self.request.dry_run || self.snapshot.digest(&page.page).is_some();
        let entries = updated.iter().filter(exists).filter_map(|page| {
            let listing = page.listing.as_ref()?;
            let planned = plan.page(&page.page);
            let entry = search::Entry {
                page: &page.page,
                title: &listing.title,
                description: listing.description.as_deref(),
                aliases: planned.map_or(&[], |planned| &planned.topic),
                sources: planned
                    .into_iter()
                    .flat_map(|planned| &planned.own)
                    .map(|source| &plan.sources[*source])
                    .collect(),
                other_text: Some(page.other_text.as_str()).filter(|text| !text.is_empty()),
            };
            (listing.group != Group::Deprecated || planned.is_some() || entry.other_text.is_some())
                .then_some(entry)
        });
        search::Index::build(&entries.collect::<Vec<_>>())
    }

    fn complete(
        &self,
        report: &mut Report,
        plan: &Plan<'_>,
        corpus: &Corpus,
        updated: Vec<Updated>,
        raced: &[String],
    ) {
        let passages = || corpus.sources.iter().flat_map(|source| source.document.passages());
        report.passages = passages().count();
        report.estimated_tokens = estimate_tokens(
            passages().flat_map(|(_, passage)| &passage.blocks).map(|block| block.plain().len()).sum(),
        );
        report.diagnostics.extend(corpus.diagnostics.iter().cloned());
        report.diagnostics.extend(plan.unmentioned.iter().map(|term| {
            Diagnostic::warning(
                "unmentioned-term",
                format!("no source mentions \"{term}\", so it gets no page"),
            )
            .in_file(self.folder.name_of(TERMS_FILE))
        }));
        report.diagnostics.extend(raced.iter().map(|file| {
            Diagnostic::error("changed-meanwhile", "it changed while compiling and was left alone")
                .in_file(self.folder.name_of(file))
                .with_hint("compile again")
        }));
        for Updated { page, operation, hold, notices, listing, .. } in updated {
            let group = listing.map(|listing| listing.group);
            report.pages += usize::from(matches!(group, Some(Group::Topics | Group::Folder(_))));
            report.topics += usize::from(group == Some(Group::Topics));
            report.held.extend(hold.is_some().then(|| page.clone()));
            report.diagnostics.extend(hold.into_iter().chain(notices));
            report.changes.extend(operation.map(|operation| PageChange { page, operation }));
        }
    }
}

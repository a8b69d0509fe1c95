//! Puts together the report of a run.

use diagnostic::Diagnostic;
use project::RelPathBuf;
use sources::format::Format;

use super::{Materials, Run, Written};
use crate::{
    bundle::{TERMS_FILE, changed_meanwhile, index::Group},
    compile::{PageChange, Report, SkippedKind, pages::UpdatedPage, purge},
    corpus::SourceFiles,
    plan::Plan,
    wording::{self, Session},
};

impl Run<'_> {
    /// The report, without what it says of the pages and the wording.
    pub(super) fn report(
        &self,
        materials: &Materials<'_>,
        plan: &Plan<'_>,
        written: &Written,
    ) -> Report {
        let Materials {
            discovery,
            questions,
            previous,
            corpus,
            ..
        } = materials;
        let found = &self.survey.found;
        let mut diagnostics = corpus.diagnostics.clone();
        diagnostics.extend(self.warnings(plan, discovery.warnings.clone(), &written.left_alone));
        diagnostics.extend(questions.warnings(plan, self.folder));
        let with_purged = previous.pages_with_source_in(&discovery.manifest.purged);
        diagnostics.extend(
            with_purged
                .iter()
                .map(|it| purge::has_come_back(self.folder, it)),
        );
        let documents = plan.documents().iter();
        Report {
            wiki: self.folder.name.to_string(),
            sources: found.files.len() + plan.sources.len() - plan.documents().len(),
            parsed: corpus.parsed,
            skipped: found.skipped.values().sum(),
            skipped_formats: skipped_kinds(found),
            passages: documents.map(|it| it.document.passages().count()).sum(),
            up_to_date: written.is_up_to_date,
            migrates: previous.needs_migration(),
            discovered: discovery.added.clone(),
            diagnostics,
            ..Report::default()
        }
    }

    fn warnings(
        &self,
        plan: &Plan<'_>,
        from_discovery: Vec<Diagnostic>,
        left_alone: &[RelPathBuf],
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
        let conflicts = left_alone
            .iter()
            .map(|file| changed_meanwhile(self.folder, file));
        about_terms
            .map(|warning| warning.in_file(self.folder.name_of(TERMS_FILE)))
            .chain(conflicts)
            .collect()
    }

    pub(super) fn add_wording(&self, report: &mut Report, session: Session<'_>) {
        let exchange = self.request.exchange;
        report.wording = session.summary;
        report.estimated_tokens = session.estimated_tokens;
        report.spent = exchange.map(model::Exchange::spent);
        report.spent_verifying = self.request.verifier.map(model::Exchange::spent);
        report.waiting = session.waiting.len();
        if let Some(next) = session.waiting.into_iter().next() {
            report.next_request = Some(next.prompt);
            report.next_request_sources = next.sources.into_iter().map(String::from).collect();
        }
        report.diagnostics.extend(session.diagnostics);
        if let Some(tokens) = session.over_limit {
            report.diagnostics.push(wording::over_limit(tokens));
        }
        report.diagnostics.extend(self.request.model_failure());
    }
}

fn skipped_kinds(found: &SourceFiles) -> Vec<SkippedKind> {
    let describe = |(kind, files): (&String, &usize)| SkippedKind {
        extension: kind.clone(),
        files: *files,
        readable: Format::of_kind(kind).is_some(),
    };
    found.skipped.iter().map(describe).collect()
}

pub(super) fn add_pages(report: &mut Report, plan: &Plan<'_>, updated: Vec<UpdatedPage>) {
    let start_page = plan.start_page();
    report.start_page = start_page.map(|page| page.path.to_string());
    for page in updated {
        let start_page = start_page.filter(|start| start.path == page.path);
        match page.facts.listing.map(|listing| listing.group) {
            // The start page counts only as the page of a source that has joined it.
            _ if let Some(start) = start_page => report.pages += usize::from(!start.own.is_empty()),
            Some(Group::Topics) => {
                report.pages += 1;
                report.topics += 1;
            }
            Some(Group::Answers) => {
                report.pages += 1;
                report.answers += 1;
            }
            Some(Group::Code) => {
                report.pages += 1;
                report.modules += 1;
            }
            Some(Group::Folder(_)) => report.pages += 1,
            _ => {}
        }
        if let Some(hold) = page.hold {
            report.held.push(page.path.to_string());
            report.diagnostics.push(hold);
        }
        report.diagnostics.extend(page.notices);
        if let Some(operation) = page.operation {
            report.changes.push(PageChange {
                page: page.path.into(),
                operation,
                sources: page.changed_sources.into_iter().map(Into::into).collect(),
            });
        }
    }
    report.all_pages = report.pages + usize::from(start_page.is_some_and(|it| it.own.is_empty()));
}

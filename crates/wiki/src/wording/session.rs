//! A model at work in one compile: first the claims that are missing, then the overviews.

use std::collections::BTreeSet;

use diagnostic::Diagnostic;
use evidence::{Unit, estimate_tokens};
use model::{Ending, Exchange, Prompt, Stop, Task};

use super::{
    Journal, Known, REFUSED, Summary, Table,
    claims::{self, ClaimsTask, Wanted},
    overview::{self, Material, OverviewTask},
    reason_to_give_up,
    table::Cited,
};
use crate::{
    Progress,
    bundle::lock::Wording,
    plan::{PagePlan, Plan},
};

/// Beside its text, a passage takes about this for instructions, its claims and their part in an overview.
const TOKENS_A_PASSAGE: u64 = 180;

/// What to ask for although it has been asked for before.
pub(crate) struct Again<'a> {
    pub(crate) refused: bool,
    /// The pages to word anew.
    pub(crate) pages: BTreeSet<&'a str>,
}

/// A task that can tell which sources its next request shows.
pub(super) trait ShowsSources {
    fn shown_sources(&self) -> BTreeSet<String>;
}

/// A request that waits for the caller's answer.
pub(crate) struct WaitingRequest {
    pub(crate) prompt: Prompt,
    /// The source files whose text or title the request shows.
    pub(crate) sources: BTreeSet<String>,
}

pub(crate) struct Session<'a> {
    exchange: Option<&'a Exchange>,
    again: Again<'a>,
    journal: &'a Journal,
    progress: &'a dyn Progress,
    pub(crate) summary: Summary,
    pub(crate) estimated_tokens: u64,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The requests that wait for the caller's answer, in order.
    pub(crate) waiting: Vec<WaitingRequest>,
    /// The smallest reservation that a limit had no room for.
    pub(crate) over_limit: Option<u64>,
}

impl<'a> Session<'a> {
    pub(crate) fn new(
        exchange: Option<&'a Exchange>,
        again: Again<'a>,
        journal: &'a Journal,
        progress: &'a dyn Progress,
    ) -> Self {
        Self {
            exchange,
            again,
            journal,
            progress,
            summary: Summary::default(),
            estimated_tokens: 0,
            diagnostics: Vec::new(),
            waiting: Vec::new(),
            over_limit: None,
        }
    }

    /// The wording for a plan: what is known, and what the model adds. `frozen` pages keep their overview.
    pub(crate) fn word(
        &mut self,
        plan: &Plan<'_>,
        mut known: Known,
        frozen: &BTreeSet<&str>,
    ) -> Table {
        self.journal
            .read()
            .into_iter()
            .for_each(|(passages, overview)| known.add(passages, overview));
        let mut table = Table::new(plan);
        table.take_claims(plan, &known);
        if self.exchange.is_some() {
            self.word_passages(plan, &mut known, &mut table);
        }
        table.take_overviews(plan, &known);
        self.word_overviews(plan, frozen, &mut table);

        for cited in Cited::in_all(plan) {
            match table
                .of(cited.source, cited.passage)
                .map(|worded| worded.wording)
            {
                Some(Wording::Accepted) => self.summary.accepted += 1,
                Some(Wording::Refused) => self.summary.refused += 1,
                None => {
                    self.summary.quoted += 1;
                    let text = estimate_tokens(
                        cited
                            .passage
                            .blocks
                            .iter()
                            .map(|block| block.plain().len())
                            .sum(),
                    );
                    self.estimated_tokens += 2 * text + TOKENS_A_PASSAGE;
                }
            }
        }
        table
    }

    fn has_stopped(&self) -> bool {
        !self.waiting.is_empty()
            || self
                .exchange
                .is_none_or(|exchange| exchange.failure().is_some())
    }

    /// The round in which to ask for what has `wording` after so many `rounds`, if it is to be asked for.
    fn round_for(&self, page: &str, state: Option<(Wording, u32)>) -> Option<u32> {
        let Some((wording, rounds)) = state else {
            return Some(0);
        };
        (self.again.pages.contains(page) || self.again.refused && wording == Wording::Refused)
            .then_some(rounds)
    }

    /// Runs tasks, and has `harvest` take from each as soon as it ends.
    pub(super) fn run<T: Task + ShowsSources + Send, R: Send>(
        &mut self,
        stage: &str,
        tasks: Vec<T>,
        harvest: impl Fn(T, &Ending) -> R + Sync,
    ) -> Vec<R> {
        let Some(exchange) = self.exchange.filter(|_| !tasks.is_empty()) else {
            return Vec::new();
        };
        let progress = self.progress;
        progress.start(stage, tasks.len());
        let ended = exchange.run_all(tasks, |task, ending| {
            progress.advance();
            // Nothing is taken from a task that waits, so that its next request stays the same.
            let is_waiting = matches!(ending, Ending::Stopped(Stop::Waiting(_)));
            let sources = task.shown_sources();
            (
                (!is_waiting).then(|| harvest(task, &ending)),
                ending,
                sources,
            )
        });
        let mut harvested = Vec::new();
        for (result, ending, sources) in ended {
            harvested.extend(result);
            match ending {
                Ending::Stopped(Stop::Waiting(prompt)) => self.waiting.push(WaitingRequest {
                    prompt: *prompt,
                    sources,
                }),
                Ending::Stopped(Stop::OverLimit(tokens)) => {
                    self.over_limit = Some(tokens.min(self.over_limit.unwrap_or(u64::MAX)))
                }
                _ => {}
            }
        }
        harvested
    }

    fn word_passages(&mut self, plan: &Plan<'_>, known: &mut Known, table: &mut Table) {
        let (journal, model) = (
            self.journal,
            self.exchange.map(Exchange::model).unwrap_or_default(),
        );
        let wanted = |cited: Cited<'_>| {
            let state = table
                .of(cited.source, cited.passage)
                .map(|worded| (worded.wording, worded.rounds));
            self.round_for(&plan.pages[plan.homes[cited.source]].path, state)
        };
        let over_limit_before = self.over_limit;
        let mut open: Vec<_> = Cited::in_all(plan)
            .filter_map(|cited| {
                Some(Wanted {
                    cited,
                    round: wanted(cited)?,
                })
            })
            .collect();
        // Later passes take what was too long for the model or the limit, and shared passages
        // whose claims did not hold everywhere.
        for (pass, most_passages) in claims::PASSAGES_A_REQUEST.into_iter().enumerate() {
            if open.is_empty() || pass > 0 && self.has_stopped() {
                break;
            }
            let mut seen = BTreeSet::new();
            let asked = open
                .iter()
                .copied()
                .filter(|wanted| pass > 0 || seen.insert(wanted.cited.passage.digest));
            let results = self.run(
                "Wording claims",
                ClaimsTask::for_all(plan, asked, most_passages),
                |task, ending| {
                    let reason = reason_to_give_up(ending, most_passages > 1);
                    let (tally, worded) = (task.tally, task.into_wording(model, reason.is_some()));
                    journal.append(
                        worded.iter().map(|(_, worded)| worded.clone()).collect(),
                        None,
                    );
                    (tally, worded, reason)
                },
            );
            for (tally, worded, reason) in results {
                self.summary.claims.add(tally);
                for (cited, worded) in worded {
                    if let Some(reason) = reason
                        .as_ref()
                        .filter(|_| worded.wording == Wording::Refused)
                    {
                        let place = cited.passage.place;
                        let warning = refusal(
                            format!("the passage at {place} keeps its quotation: {reason}"),
                            &plan.sources[cited.source].path,
                        );
                        self.diagnostics.push(Diagnostic {
                            line: (place.unit == Unit::Line).then_some(place.first),
                            ..warning
                        });
                    }
                    known.add(vec![worded], None);
                }
            }
            table.take_claims(plan, known);
            open.retain(|Wanted { cited, round }| {
                !known.has_round_after(cited.passage.digest, *round)
                    || table.of(cited.source, cited.passage).is_none()
            });
        }
        if open.is_empty() {
            self.over_limit = over_limit_before;
        }
    }

    fn word_overviews(&mut self, plan: &Plan<'_>, frozen: &BTreeSet<&str>, table: &mut Table) {
        let (journal, model) = (
            self.journal,
            self.exchange.map(Exchange::model).unwrap_or_default(),
        );
        let wanted = |(index, page): (usize, &PagePlan<'_>)| {
            let round = self.round_for(
                &page.path,
                table
                    .overview(&page.path)
                    .map(|overview| (overview.wording, overview.rounds)),
            )?;
            let is_settled = Cited::on_page(plan, page)
                .iter()
                .all(|cited| table.of(cited.source, cited.passage).is_some());
            (is_settled
                && !frozen.contains(page.path.as_str())
                && table.accepted_on(plan, page).len() > 1)
                .then_some((index, round))
        };
        let over_limit_before = self.over_limit;
        let mut open: Vec<_> = plan.pages.iter().enumerate().filter_map(wanted).collect();
        for (pass, most_pages) in overview::PAGES_A_REQUEST.into_iter().enumerate() {
            if self.exchange.is_none() || pass > 0 && self.has_stopped() {
                break;
            }
            let material = open
                .iter()
                .map(|(page, round)| Material::of(plan, *page, *round, table))
                .collect();
            let results = self.run(
                "Writing overviews",
                OverviewTask::for_all(material, most_pages),
                |task, ending| {
                    let reason = reason_to_give_up(ending, most_pages > 1);
                    let (tally, overviews) =
                        (task.tally, task.into_overviews(model, reason.is_some()));
                    overviews.iter().for_each(|(_, overview)| {
                        journal.append(Vec::new(), Some(overview.clone()))
                    });
                    (tally, overviews, reason)
                },
            );
            let mut written = BTreeSet::new();
            for (tally, overviews, reason) in results {
                self.summary.claims.add(tally);
                for (page, overview) in overviews {
                    let path = &plan.pages[page].path;
                    let reason = reason
                        .as_ref()
                        .filter(|_| overview.wording == Wording::Refused);
                    self.diagnostics.extend(reason.map(|reason| {
                        refusal(format!("the page gets no overview: {reason}"), path)
                    }));
                    table.overviews.insert(path.clone(), overview);
                    written.insert(page);
                }
            }
            open.retain(|(page, _)| !written.contains(page));
        }
        if open.is_empty() {
            self.over_limit = over_limit_before;
        }
        self.summary.overviews_pending = open.len();
    }
}

fn refusal(message: String, file: &str) -> Diagnostic {
    Diagnostic::warning(REFUSED, message)
        .in_file(file)
        .with_hint("`--retry` asks again")
}

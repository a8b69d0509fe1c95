//! Runs a model during one compile: first for the claims that are missing, then for the overviews.

use std::collections::{BTreeMap, BTreeSet};

use diagnostic::Diagnostic;
use evidence::{Unit, estimate_tokens};
use model::{Ending, Exchange, Prompt, Stop, Task};
use project::{RelPath, RelPathBuf};

use super::{
    Journal, REFUSED, StoredWording, Summary, Table, Tally,
    cited::Cited,
    claims::{self, ClaimsTask, Wanted},
    overview::{self, Material, OverviewTask},
    reason_to_give_up,
};
use crate::{
    bundle::lock::{Overview, Worded, Wording},
    plan::{PagePlan, Plan},
    progress::Progress,
};

/// Beside its text, a passage takes about this many tokens for instructions, for its claims and for
/// their part in an overview.
const TOKENS_PER_PASSAGE: u64 = 180;

/// How a task left the exchange: waiting for the caller's answer, or with a result.
enum TaskOutcome<R> {
    Waiting(WaitingRequest),
    Ended(R, Ending),
}

/// What one task has settled, by success or by giving up.
struct Settled<T> {
    tally: Tally,
    items: Vec<T>,
    /// Why the task was given up, if it was.
    failure: Option<String>,
}

/// One attempt at all that still lacks wording.
#[derive(Clone, Copy)]
struct Pass {
    is_first: bool,
    /// The most passages or pages that one request has.
    batch_size: usize,
}

impl Pass {
    /// Why a task has failed for good. One that was too long gets another try in a smaller batch.
    fn failure(self, ending: &Ending) -> Option<String> {
        reason_to_give_up(ending, self.batch_size > 1)
    }
}

/// What to ask for although it has been asked for before.
pub(crate) struct Repeat<'a> {
    /// Whether to ask again for all at which a model failed.
    pub(crate) refused: bool,
    /// The pages to word anew.
    pub(crate) pages: BTreeSet<&'a RelPath>,
}

/// A task that can tell which sources its next request shows.
pub(super) trait ShowsSources {
    fn shown_sources(&self) -> BTreeSet<RelPathBuf>;
}

/// A request that waits for the caller's answer.
pub(crate) struct WaitingRequest {
    pub(crate) prompt: Prompt,
    /// The source files whose text or title the request shows.
    pub(crate) sources: BTreeSet<RelPathBuf>,
}

/// The model's part in one compile, and what there is to report of it.
pub(crate) struct Session<'a> {
    exchange: Option<&'a Exchange>,
    repeat: Repeat<'a>,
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
        repeat: Repeat<'a>,
        journal: &'a Journal,
        progress: &'a dyn Progress,
    ) -> Self {
        Self {
            exchange,
            repeat,
            journal,
            progress,
            summary: Summary::default(),
            estimated_tokens: 0,
            diagnostics: Vec::new(),
            waiting: Vec::new(),
            over_limit: None,
        }
    }

    /// The wording for a plan: what is stored, and what the model adds. No overview is asked for on
    /// the `frozen` pages.
    pub(crate) fn word(
        &mut self,
        plan: &Plan<'_>,
        mut stored: StoredWording,
        frozen: &BTreeSet<&RelPath>,
    ) -> Table {
        self.journal.read_into(&mut stored);
        let mut table = Table::new(plan);
        table.take_claims(plan, &stored);
        if self.exchange.is_some() {
            self.word_passages(plan, &mut stored, &mut table);
        }
        table.take_overviews(plan, &stored);
        self.word_overviews(plan, frozen, &mut table);
        self.count_passages(plan, &table);
        table
    }

    fn count_passages(&mut self, plan: &Plan<'_>, table: &Table) {
        for cited in Cited::in_all(plan) {
            match table
                .of(cited.source, cited.passage)
                .map(|worded| worded.wording)
            {
                Some(Wording::Accepted) => self.summary.accepted += 1,
                Some(Wording::Refused) => self.summary.refused += 1,
                None => {
                    self.summary.quoted += 1;
                    let bytes = cited
                        .passage
                        .blocks
                        .iter()
                        .map(|block| block.plain().len())
                        .sum();
                    // The model reads the text once, and writes about as much in quotes and claims.
                    self.estimated_tokens += 2 * estimate_tokens(bytes) + TOKENS_PER_PASSAGE;
                }
            }
        }
    }

    /// Whether no further answer can come in this run.
    fn has_stopped(&self) -> bool {
        !self.waiting.is_empty()
            || self
                .exchange
                .is_none_or(|exchange| exchange.failure().is_some())
    }

    /// The round in which to ask for something on `page`, or `None` if it needs no asking.
    /// `previous` is its wording so far, and how many rounds that took.
    fn round_for(&self, page: &RelPath, previous: Option<(Wording, u32)>) -> Option<u32> {
        let Some((wording, rounds)) = previous else {
            return Some(0);
        };
        let is_retried = self.repeat.refused && wording == Wording::Refused;
        (is_retried || self.repeat.pages.contains(page)).then_some(rounds)
    }

    /// Runs tasks. `collect` takes the result of each as soon as it ends, so a kill loses little.
    pub(super) fn run<T: Task + ShowsSources + Send, R: Send>(
        &mut self,
        stage: &str,
        tasks: Vec<T>,
        collect: impl Fn(T, &Ending) -> R + Sync,
    ) -> Vec<R> {
        let Some(exchange) = self.exchange else {
            return Vec::new();
        };
        if tasks.is_empty() {
            return Vec::new();
        }
        log::debug!("{stage}: {} requests", tasks.len());
        let progress = self.progress;
        progress.start(stage, tasks.len());
        let ended = exchange.run_all(tasks, |task, ending| {
            progress.advance();
            match ending {
                // Nothing is taken from a task that waits, so that its next request stays the same.
                Ending::Stopped(Stop::Waiting(prompt)) => TaskOutcome::Waiting(WaitingRequest {
                    prompt: *prompt,
                    sources: task.shown_sources(),
                }),
                ending => TaskOutcome::Ended(collect(task, &ending), ending),
            }
        });
        let mut results = Vec::new();
        for outcome in ended {
            match outcome {
                TaskOutcome::Waiting(request) => self.waiting.push(request),
                TaskOutcome::Ended(result, ending) => {
                    results.push(result);
                    if let Ending::Stopped(Stop::OverLimit(tokens)) = ending {
                        self.over_limit = Some(tokens.min(self.over_limit.unwrap_or(u64::MAX)));
                    }
                }
            }
        }
        results
    }

    /// Makes one pass for each of `batch_sizes`, until nothing is `open` or the model stops. `ask`
    /// removes from `open` what it has settled.
    fn in_passes<T>(
        &mut self,
        batch_sizes: &[usize],
        open: &mut Vec<T>,
        mut ask: impl FnMut(&mut Self, Pass, &mut Vec<T>),
    ) {
        let over_limit_before = self.over_limit;
        for (number, &batch_size) in batch_sizes.iter().enumerate() {
            let pass = Pass {
                is_first: number == 0,
                batch_size,
            };
            if open.is_empty() || (!pass.is_first && self.has_stopped()) {
                break;
            }
            ask(self, pass, open);
        }
        // A request that the budget refused does not matter if smaller ones did its work.
        if open.is_empty() {
            self.over_limit = over_limit_before;
        }
    }

    fn model(&self) -> &'a str {
        self.exchange.map(Exchange::model).unwrap_or_default()
    }

    fn word_passages(&mut self, plan: &Plan<'_>, stored: &mut StoredWording, table: &mut Table) {
        let mut open = Vec::new();
        for cited in Cited::in_all(plan) {
            let page = &plan.pages[plan.homes[cited.source]].path;
            let previous = table
                .of(cited.source, cited.passage)
                .map(|worded| (worded.wording, worded.rounds));
            if let Some(round) = self.round_for(page, previous) {
                open.push(Wanted { cited, round });
            }
        }
        self.in_passes(
            &claims::PASSAGES_PER_REQUEST,
            &mut open,
            |session, pass, open| {
                stored.add(session.ask_for_claims(plan, pass, open), None);
                table.take_claims(plan, stored);
                // An answer for a shared passage may not hold in each of its sources.
                open.retain(|Wanted { cited, round }| {
                    let is_answered = stored.has_round_after(cited.passage.digest, *round);
                    let holds_here = table.of(cited.source, cited.passage).is_some();
                    !(is_answered && holds_here)
                });
            },
        );
    }

    fn ask_for_claims(&mut self, plan: &Plan<'_>, pass: Pass, open: &[Wanted<'_>]) -> Vec<Worded> {
        let mut wanted = open.to_vec();
        if pass.is_first {
            // A passage that several sources share is first asked for only once.
            let mut seen = BTreeSet::new();
            wanted.retain(|wanted| seen.insert(wanted.cited.passage.digest));
        }
        let tasks = ClaimsTask::for_all(plan, wanted.into_iter(), pass.batch_size);
        let journal = self.journal;
        let model = self.model();
        let results = self.run("Wording claims", tasks, |task, ending| {
            let failure = pass.failure(ending);
            let tally = task.tally;
            let items = task.into_wording(model, failure.is_some());
            journal.append(
                items.iter().map(|(_, worded)| worded.clone()).collect(),
                None,
            );
            Settled {
                tally,
                items,
                failure,
            }
        });
        let mut all = Vec::new();
        for settled in results {
            self.summary.claims.add(settled.tally);
            for (cited, worded) in settled.items {
                if worded.wording == Wording::Refused
                    && let Some(reason) = &settled.failure
                {
                    self.diagnostics.push(refused_passage(plan, cited, reason));
                }
                all.push(worded);
            }
        }
        all
    }

    fn word_overviews(&mut self, plan: &Plan<'_>, frozen: &BTreeSet<&RelPath>, table: &mut Table) {
        let mut open = Vec::new();
        for (index, page) in plan.pages.iter().enumerate() {
            let previous = table
                .overview(&page.path)
                .map(|overview| (overview.wording, overview.rounds));
            if let Some(round) = self.round_for(&page.path, previous)
                && !frozen.contains(&*page.path)
                && can_have_overview(plan, page, table)
            {
                open.push((index, round));
            }
        }
        if self.exchange.is_some() {
            self.in_passes(
                &overview::PAGES_PER_REQUEST,
                &mut open,
                |session, pass, open| {
                    let material = open
                        .iter()
                        .map(|(page, round)| Material::of(plan, *page, *round, table))
                        .collect();
                    let written = session.ask_for_overviews(plan, pass, material);
                    open.retain(|(page, _)| !written.contains_key(page));
                    for (page, overview) in written {
                        table
                            .overviews
                            .insert(plan.pages[page].path.clone(), overview);
                    }
                },
            );
        }
        self.summary.overviews_pending = open.len();
    }

    /// Returns the settled overviews by the index of their page.
    fn ask_for_overviews(
        &mut self,
        plan: &Plan<'_>,
        pass: Pass,
        material: Vec<Material>,
    ) -> BTreeMap<usize, Overview> {
        let tasks = OverviewTask::for_all(material, pass.batch_size);
        let journal = self.journal;
        let model = self.model();
        let results = self.run("Writing overviews", tasks, |task, ending| {
            let failure = pass.failure(ending);
            let tally = task.tally;
            let items = task.into_overviews(model, failure.is_some());
            for (_, overview) in &items {
                journal.append(Vec::new(), Some(overview.clone()));
            }
            Settled {
                tally,
                items,
                failure,
            }
        });
        let mut written = BTreeMap::new();
        for settled in results {
            self.summary.claims.add(settled.tally);
            for (page, overview) in settled.items {
                if overview.wording == Wording::Refused
                    && let Some(reason) = &settled.failure
                {
                    let message = format!("the page gets no overview: {reason}");
                    self.diagnostics
                        .push(refusal(message, &plan.pages[page].path));
                }
                written.insert(page, overview);
            }
        }
        written
    }
}

fn refusal(message: String, file: &str) -> Diagnostic {
    Diagnostic::warning(REFUSED, message)
        .in_file(file)
        .with_hint("`--retry` asks again")
}

fn refused_passage(plan: &Plan<'_>, cited: Cited<'_>, reason: &str) -> Diagnostic {
    let place = cited.passage.place;
    let message = format!("the passage at {place} keeps its quotation: {reason}");
    let warning = refusal(message, &plan.sources[cited.source].path);
    if place.unit == Unit::Line {
        warning.at_line(place.first)
    } else {
        warning
    }
}

/// An overview waits until every passage of the page was asked for, and needs several with claims.
fn can_have_overview(plan: &Plan<'_>, page: &PagePlan<'_>, table: &Table) -> bool {
    let is_settled = Cited::on_page(plan, page)
        .iter()
        .all(|cited| table.of(cited.source, cited.passage).is_some());
    is_settled && table.accepted_on(plan, page).len() > 1
}

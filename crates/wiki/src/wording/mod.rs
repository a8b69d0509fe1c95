//! Wording: the claims and overviews that a model supplies, and that code checks and locks.

pub mod ask;
mod claims;
mod offer;
mod overview;
mod table;
pub(crate) mod terms;
pub mod verify;

use std::collections::BTreeSet;

use diagnostic::Diagnostic;
use evidence::{Unit, estimate_tokens};
use model::{Ending, Exchange, Prompt, Stop, Task};
use serde::{Deserialize, Serialize};

pub(crate) use self::table::{Known, Table};
use self::{
    claims::{ClaimsTask, Wanted},
    offer::Offered,
    overview::{Material, OverviewTask, PAGE_BYTES},
    table::Cited,
};
use crate::{
    Progress,
    lock::{Overview, Worded, Wording},
    plan::{PagePlan, Plan},
};

/// The code of the warning for a passage or an overview at which a model failed.
pub(crate) const REFUSED: &str = "wording-refused";

pub const OVER_LIMIT: &str = "limit";

/// How many of a model's claims were judged in this run, and how many of them failed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub judged: usize,
    pub refused: usize,
}

impl Tally {
    fn count<T, E>(&mut self, result: Result<T, E>) -> Result<T, E> {
        self.add(Self { judged: 1, refused: result.is_err().into() });
        result
    }

    fn add(&mut self, other: Self) {
        self.judged += other.judged;
        self.refused += other.refused;
    }
}

/// How far a wiki is worded.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// Passages with claims in a model's words.
    pub accepted: usize,
    /// Passages that no model has been asked for yet.
    pub quoted: usize,
    /// Passages at which a model failed. They keep their quotation.
    pub refused: usize,
    /// Pages that could have an overview, and whose overview no model has been asked for yet.
    pub overviews_pending: usize,
    pub claims: Tally,
}

/// A model at work in one run, and what it leaves undone.
pub(crate) struct Session<'a> {
    exchange: Option<&'a Exchange>,
    retry: bool,
    progress: &'a dyn Progress,
    pub(crate) summary: Summary,
    pub(crate) estimated_tokens: u64,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The requests that wait for the caller's answer, in order.
    pub(crate) waiting: Vec<Prompt>,
    pub(crate) is_over_limit: bool,
}

impl<'a> Session<'a> {
    /// With `retry`, what was refused before is asked for again.
    pub(crate) fn new(exchange: Option<&'a Exchange>, retry: bool, progress: &'a dyn Progress) -> Self {
        Self {
            exchange,
            retry,
            progress,
            summary: Summary::default(),
            estimated_tokens: 0,
            diagnostics: Vec::new(),
            waiting: Vec::new(),
            is_over_limit: false,
        }
    }

    /// The wording for a plan: what is known, and what the model adds. `frozen` pages keep their overview.
    pub(crate) fn word(&mut self, plan: &Plan<'_>, mut known: Known, frozen: &BTreeSet<&str>) -> Table {
        let mut table = Table::new(plan);
        table.take_claims(plan, &known);
        // A passage that several sources share is asked for once. Where those claims do not hold, it is asked for again.
        let mut asked = BTreeSet::new();
        for is_first_pass in [true, false] {
            let mut open = self.open_passages(plan, &table, is_first_pass);
            open.retain(|wanted| {
                if is_first_pass {
                    asked.insert(wanted.0.passage.digest)
                } else {
                    self.waiting.is_empty() && !self.has_stopped()
                }
            });
            let new = self.ask_for_claims(plan, open, &mut table);
            if new.is_empty() {
                break;
            }
            known.add(new, None);
            table.take_claims(plan, &known);
        }
        table.take_overviews(plan, &known);
        self.ask_for_overviews(plan, frozen, &mut table);

        for cited in (0..plan.sources.len()).flat_map(|source| Cited::in_source(plan, source)) {
            match table.of(cited.source, cited.passage).map(|worded| worded.wording) {
                Some(Wording::Accepted) => self.summary.accepted += 1,
                Some(Wording::Refused) => self.summary.refused += 1,
                _ => {
                    self.summary.quoted += 1;
                    self.estimated_tokens +=
                        estimate_tokens(cited.passage.blocks.iter().map(|block| block.plain().len()).sum());
                }
            }
        }
        table
    }

    fn has_stopped(&self) -> bool {
        self.is_over_limit || self.exchange.is_some_and(|exchange| exchange.failure().is_some())
    }

    fn open_passages<'p>(
        &self,
        plan: &Plan<'p>,
        table: &Table,
        may_retry: bool,
    ) -> Vec<(Wanted<'p>, Offered)> {
        let all = (0..plan.sources.len())
            .filter(|_| self.exchange.is_some())
            .flat_map(|source| Cited::in_source(plan, source));
        let open = |cited: Cited<'p>| {
            let round = match table.of(cited.source, cited.passage) {
                None => 0,
                Some(worded) if worded.wording == Wording::Refused && self.retry && may_retry => {
                    worded.failures
                }
                Some(_) => return None,
            };
            Some((Wanted { source: cited.source, passage: cited.passage, round }, cited.offered(plan)))
        };
        all.filter_map(open).collect()
    }

    /// Runs tasks, and returns those that have something to keep, each with the last fault if it gave up.
    pub(crate) fn run<T: Task + Send>(&mut self, stage: &str, mut tasks: Vec<T>) -> Vec<(T, Option<String>)> {
        let Some(exchange) = self.exchange.filter(|_| !tasks.is_empty()) else { return Vec::new() };
        self.progress.start(stage, tasks.len());
        let endings = exchange.run_all(&mut tasks, || self.progress.advance());
        let mut finished = Vec::new();
        for (task, ending) in tasks.into_iter().zip(endings) {
            match ending {
                Ending::Accepted | Ending::Stopped(Stop::Failed) => finished.push((task, None)),
                Ending::GaveUp(faults) => {
                    finished.push((task, Some(faults.first().map(ToString::to_string).unwrap_or_default())))
                }
                Ending::Stopped(Stop::OverLimit) => {
                    self.is_over_limit = true;
                    finished.push((task, None));
                }
                // Its stored answers are judged again next time, so that the request stays the same.
                Ending::Stopped(Stop::Waiting(prompt)) => self.waiting.push(prompt),
            }
        }
        finished
    }

    fn model(&self) -> String {
        self.exchange.map(Exchange::model).unwrap_or_default().to_owned()
    }

    fn ask_for_claims(
        &mut self,
        plan: &Plan<'_>,
        open: Vec<(Wanted<'_>, Offered)>,
        table: &mut Table,
    ) -> Vec<Worded> {
        let mut new = Vec::new();
        for (task, last_fault) in self.run("Wording claims", ClaimsTask::for_all(open)) {
            self.summary.claims.add(task.tally);
            for (Wanted { source, passage, round }, claims) in task.wanted.into_iter().zip(task.claims) {
                let (wording, failures) = match &last_fault {
                    _ if !claims.is_empty() => (Wording::Accepted, 0),
                    None => continue,
                    Some(fault) => {
                        let message = format!(
                            "the passage at {} keeps its quotation after three bad answers; the last: {fault}",
                            passage.place
                        );
                        let line = (passage.place.unit == Unit::Line).then_some(passage.place.first);
                        self.diagnostics
                            .push(Diagnostic { line, ..refusal(message, &plan.sources[source].path) });
                        (Wording::Refused, round + 1)
                    }
                };
                let worded =
                    Worded { passage: passage.digest, wording, model: self.model(), failures, claims };
                table.passages[source].insert(passage.digest, worded.clone());
                new.push(worded);
            }
        }
        new
    }

    fn ask_for_overviews(&mut self, plan: &Plan<'_>, frozen: &BTreeSet<&str>, table: &mut Table) {
        let open = |(index, page): (usize, &PagePlan<'_>)| {
            let round = match table.overview(&page.path) {
                Some(overview) if overview.wording == Wording::Refused && self.retry => overview.failures,
                Some(_) => return None,
                None => 0,
            };
            let is_settled = Cited::on_page(plan, page)
                .iter()
                .all(|cited| table.of(cited.source, cited.passage).is_some());
            (is_settled && !frozen.contains(page.path.as_str())).then(|| Material {
                page: index,
                round,
                passages: material(plan, page, table),
            })
        };
        let open: Vec<_> = plan
            .pages
            .iter()
            .enumerate()
            .filter_map(open)
            .filter(|material| material.passages.len() > 1)
            .collect();
        self.summary.overviews_pending = open.len();
        for (task, last_fault) in self.run("Writing overviews", OverviewTask::for_all(open)) {
            self.summary.claims.add(task.tally);
            for (page, draft) in
                task.drafts.into_iter().filter(|(_, draft)| draft.is_final || last_fault.is_some())
            {
                let page = &plan.pages[page];
                let is_refused = !draft.is_final && draft.sentences.is_empty();
                if let Some(fault) = last_fault.as_ref().filter(|_| is_refused) {
                    self.diagnostics.push(refusal(
                        format!("no overview after three bad answers; the last: {fault}"),
                        &page.path,
                    ));
                }
                let accepted = table.accepted_on(plan, page);
                let overview = Overview {
                    basis: table::basis(plan, page, &accepted),
                    gathered: accepted
                        .iter()
                        .filter(|cited| cited.is_gathered)
                        .flat_map(|cited| marks_of_source(plan, cited.source, cited))
                        .collect(),
                    wording: if is_refused { Wording::Refused } else { Wording::Accepted },
                    model: self.model(),
                    failures: if is_refused {
                        table.overview(&page.path).map_or(1, |earlier| earlier.failures + 1)
                    } else {
                        0
                    },
                    sentences: draft.sentences,
                };
                table.overviews.insert(page.path.clone(), overview);
                self.summary.overviews_pending -= 1;
            }
        }
    }
}

fn refusal(message: String, file: &str) -> Diagnostic {
    Diagnostic::warning(REFUSED, message).in_file(file).with_hint("`--retry` asks again")
}

/// What a source is known by later, even if this passage changes: the passage, and the source's first.
fn marks_of_source(plan: &Plan<'_>, source: usize, cited: &Cited<'_>) -> Vec<evidence::Digest> {
    Cited::in_source(plan, source).take(1).chain([*cited]).map(|cited| cited.mark(plan)).collect()
}

/// A page's accepted claims, passage by passage. A long page gives fewer claims, and then fewer passages.
fn material(plan: &Plan<'_>, page: &PagePlan<'_>, table: &Table) -> Vec<(evidence::Digest, Offered)> {
    let accepted = table.accepted_on(plan, page);
    let offer = |most_claims: usize, step: usize| -> Vec<_> {
        let opens_source = |index: usize| index == 0 || accepted[index - 1].source != accepted[index].source;
        let kept = accepted.iter().enumerate().filter(|(index, _)| index % step == 0 || opens_source(*index));
        kept.map(|(_, cited)| {
            let claims = table
                .of(cited.source, cited.passage)
                .into_iter()
                .flat_map(|worded| &worded.claims)
                .take(most_claims);
            let text = claims.map(|claim| claim.text.as_str()).collect::<Vec<_>>().join(" ");
            (
                cited.passage.digest,
                Offered {
                    page: Some(page.title.clone()),
                    ..Offered::new(cited.origin(plan), cited.section, text)
                },
            )
        })
        .collect()
    };
    let bytes =
        |passages: &[(_, Offered)]| passages.iter().map(|(_, offered)| offered.bytes()).sum::<usize>();
    let whole = offer(usize::MAX, 1);
    if bytes(&whole) <= PAGE_BYTES { whole } else { offer(1, bytes(&offer(1, 1)).div_ceil(PAGE_BYTES)) }
}

/// Runs one task for a command that has nothing to show without its answer.
fn run_alone(exchange: &Exchange, task: &mut impl Task) -> diagnostic::Result<()> {
    match exchange.run(task) {
        Ending::Accepted => Ok(()),
        Ending::GaveUp(faults) => {
            let last = faults.first().map(ToString::to_string).unwrap_or_default();
            Err(Diagnostic::error(
                "bad-answers",
                format!("the model gave three bad answers; the last: {last}"),
            )
            .with_hint("try a stronger model"))
        }
        Ending::Stopped(_) => Err(exchange.failure().unwrap_or_else(over_limit)),
    }
}

pub(crate) fn over_limit() -> Diagnostic {
    Diagnostic::error(OVER_LIMIT, "stopped, because the next call could pass the limit on tokens or cost")
        .with_hint("run it again, or with a higher limit; the answers so far are kept")
}

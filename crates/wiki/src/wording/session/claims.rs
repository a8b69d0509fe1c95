//! The second step of a session: the claims of the passages that have none yet.

use std::collections::BTreeSet;

use diagnostic::Diagnostic;
use evidence::{Unit, estimate_tokens};

use super::{Pass, Selection, Session, Settled, refusal};
use crate::{
    bundle::lock::{Worded, Wording},
    plan::Plan,
    wording::{
        PlanWording, StoredWording,
        cited::Cited,
        claims::{ClaimsTask, PASSAGES_PER_REQUEST, Wanted},
    },
};

/// Beside its text, a passage takes about this many tokens for instructions, for its claims and for
/// their part in an overview.
const TOKENS_PER_PASSAGE: u64 = 180;

impl Session<'_> {
    pub(super) fn word_passages(
        &mut self,
        selection: &Selection<'_>,
        stored: &mut StoredWording,
        wording: &mut PlanWording<'_>,
    ) {
        let plan = wording.plan;
        let mut open = Vec::new();
        for cited in Cited::in_all(plan) {
            let page = &plan.pages[plan.home_of(cited.source, cited.section)].path;
            let previous = wording
                .claims_of(cited.source, cited.passage)
                .map(|worded| (worded.wording, worded.rounds));
            if selection.has(page)
                && let Some(round) = self.round_for(page, previous)
            {
                open.push(Wanted { cited, round });
            }
        }
        self.in_batches(&PASSAGES_PER_REQUEST, &mut open, |session, pass, open| {
            stored.add_claims(session.ask_for_claims(plan, pass, open));
            wording.take_claims(stored);
            // An answer for a shared passage may not hold in each of its sources.
            open.retain(|Wanted { cited, round }| {
                let is_answered = stored.has_round_after(cited.passage.digest, *round);
                let holds_here = wording.claims_of(cited.source, cited.passage).is_some();
                !(is_answered && holds_here)
            });
        });
    }

    fn ask_for_claims(&mut self, plan: &Plan<'_>, pass: Pass, open: &[Wanted<'_>]) -> Vec<Worded> {
        let mut wanted = open.to_vec();
        if pass.is_first {
            // A passage that several sources share is first asked for only once.
            let mut seen = BTreeSet::new();
            wanted.retain(|wanted| seen.insert(wanted.cited.passage.digest));
        }
        let tasks = ClaimsTask::for_all(plan, wanted.into_iter(), pass.size);
        let journal = self.journal;
        let model = self.model();
        let results = self.run("Wording claims", tasks, |task, ending| {
            let failure = pass.failure(ending);
            let tally = task.tally;
            let items = task.into_wording(model, failure.is_some());
            journal.append_claims(items.iter().map(|(_, worded)| worded.clone()).collect());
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

    pub(super) fn count_passages(&mut self, wording: &PlanWording<'_>) {
        for cited in Cited::in_all(wording.plan) {
            match wording
                .claims_of(cited.source, cited.passage)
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

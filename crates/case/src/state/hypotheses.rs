//! Hypotheses with the quotes for and against them. Evidence is only ever added.

use serde::{Deserialize, Serialize};

use crate::{Citation, Status, Update};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Hypotheses(pub Vec<Hypothesis>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hypothesis {
    pub id: String,
    pub claim: String,
    pub status: Status,
    pub support: Vec<Citation>,
    pub against: Vec<Counter>,
}

/// Counter-evidence, with an id like `C1` by which a conclusion answers it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counter {
    pub id: String,
    pub evidence: String,
    pub quote: String,
}

impl Hypotheses {
    pub fn selected(&self) -> Option<&Hypothesis> {
        self.0
            .iter()
            .find(|hypothesis| hypothesis.status == Status::Selected)
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Hypothesis> {
        self.0.iter().find(|hypothesis| hypothesis.id == id)
    }

    pub(crate) fn update(&mut self, updates: &[Update]) {
        updates.iter().for_each(|update| self.take(update));
        if self.selected().is_none() {
            let open = self
                .0
                .iter_mut()
                .filter(|hypothesis| hypothesis.status == Status::Open);
            let best = open.rev().max_by_key(|hypothesis| hypothesis.support.len());
            best.into_iter()
                .for_each(|best| best.status = Status::Selected);
        }
    }

    fn take(&mut self, update: &Update) {
        let mut counters: usize = self
            .0
            .iter()
            .map(|hypothesis| hypothesis.against.len())
            .sum();
        if update.status == Status::Selected {
            let selected = self
                .0
                .iter_mut()
                .filter(|hypothesis| hypothesis.status == Status::Selected);
            selected.for_each(|hypothesis| hypothesis.status = Status::Open);
        }
        let index = self
            .0
            .iter()
            .position(|hypothesis| hypothesis.id == update.id)
            .unwrap_or_else(|| {
                let (support, against) = Default::default();
                self.0.push(Hypothesis {
                    id: update.id.clone(),
                    claim: String::new(),
                    status: Status::Open,
                    support,
                    against,
                });
                self.0.len() - 1
            });
        let hypothesis = &mut self.0[index];
        if !update.claim.trim().is_empty() {
            update.claim.trim().clone_into(&mut hypothesis.claim);
        }
        // Only selecting another one, or ruling this one out, ends a selection.
        // An answer may leave the status out, so `open` alone does not bring one back either.
        if update.status != Status::Open
            || (hypothesis.status == Status::RuledOut && !update.support.is_empty())
        {
            hypothesis.status = update.status;
        }
        for citation in &update.support {
            if !hypothesis.support.contains(citation) {
                hypothesis.support.push(citation.clone());
            }
        }
        for Citation { evidence, quote } in update.against.iter().cloned() {
            if !hypothesis
                .against
                .iter()
                .any(|counter| (&counter.evidence, &counter.quote) == (&evidence, &quote))
            {
                counters += 1;
                hypothesis.against.push(Counter {
                    id: format!("C{counters}"),
                    evidence,
                    quote,
                });
            }
        }
    }
}

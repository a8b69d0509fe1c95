//! Hypotheses with the quotes for and against them. Quotes are added, but never taken away.

use serde::{Deserialize, Serialize};

use crate::journal::{Citation, Status, Update};

/// A case's hypotheses, in the order in which they were formed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Hypotheses(Vec<Hypothesis>);

/// A possible cause of the bug.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hypothesis {
    /// The name that the model gave it, such as `H1`.
    pub id: String,
    /// What it says.
    pub claim: String,
    /// Whether it is open, selected or ruled out.
    pub status: Status,
    /// The quotes that speak for it.
    pub support: Vec<Citation>,
    /// The quotes that speak against it.
    pub against: Vec<CounterEvidence>,
}

/// A quote that speaks against a hypothesis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CounterEvidence {
    /// An id like `C1`, by which a conclusion answers it. It is unique within the case.
    pub id: String,
    /// The id of the evidence that holds the quote.
    pub evidence: String,
    /// The quoted text.
    pub quote: String,
}

impl Hypotheses {
    /// All hypotheses, the oldest first.
    pub fn all(&self) -> &[Hypothesis] {
        &self.0
    }

    /// The hypothesis that the investigation favours.
    pub fn selected(&self) -> Option<&Hypothesis> {
        self.0
            .iter()
            .find(|hypothesis| hypothesis.status == Status::Selected)
    }

    /// The counter-evidence of the selected hypothesis, which a conclusion must answer.
    pub(crate) fn counters_of_selected(&self) -> &[CounterEvidence] {
        self.selected().map_or(&[], |selected| &selected.against)
    }

    pub(crate) fn get(&self, id: &str) -> Option<&Hypothesis> {
        self.0.iter().find(|hypothesis| hypothesis.id == id)
    }

    /// Applies an answer's updates, and selects a hypothesis if the model has selected none.
    pub(crate) fn update(&mut self, updates: &[Update]) {
        for update in updates {
            self.apply(update);
        }
        if self.selected().is_none() {
            self.select_best_supported();
        }
    }

    fn select_best_supported(&mut self) {
        let open = self
            .0
            .iter_mut()
            .filter(|hypothesis| hypothesis.status == Status::Open);
        // `max_by_key` takes the last of equals, so reversing makes the oldest win a tie.
        if let Some(best) = open.rev().max_by_key(|hypothesis| hypothesis.support.len()) {
            best.status = Status::Selected;
        }
    }

    fn apply(&mut self, update: &Update) {
        let mut counter_count: usize = self
            .0
            .iter()
            .map(|hypothesis| hypothesis.against.len())
            .sum();
        if update.status == Status::Selected {
            self.deselect();
        }
        let hypothesis = self.get_or_add(&update.id);
        let claim = update.claim.trim();
        if !claim.is_empty() {
            hypothesis.claim = claim.to_owned();
        }
        // An answer that leaves the status out reads as `open`. So `open` never ends a selection,
        // and it brings a hypothesis that was ruled out back only together with support.
        let is_revived = hypothesis.status == Status::RuledOut && !update.support.is_empty();
        if update.status != Status::Open || is_revived {
            hypothesis.status = update.status;
        }
        for citation in &update.support {
            if !hypothesis.support.contains(citation) {
                hypothesis.support.push(citation.clone());
            }
        }
        for Citation { evidence, quote } in &update.against {
            let is_known = hypothesis
                .against
                .iter()
                .any(|counter| counter.evidence == *evidence && counter.quote == *quote);
            if !is_known {
                counter_count += 1;
                hypothesis.against.push(CounterEvidence {
                    id: format!("C{counter_count}"),
                    evidence: evidence.clone(),
                    quote: quote.clone(),
                });
            }
        }
    }

    fn deselect(&mut self) {
        for hypothesis in &mut self.0 {
            if hypothesis.status == Status::Selected {
                hypothesis.status = Status::Open;
            }
        }
    }

    fn get_or_add(&mut self, id: &str) -> &mut Hypothesis {
        if let Some(index) = self.0.iter().position(|hypothesis| hypothesis.id == id) {
            return &mut self.0[index];
        }
        let index = self.0.len();
        self.0.push(Hypothesis {
            id: id.to_owned(),
            claim: String::new(),
            status: Status::Open,
            support: Vec::new(),
            against: Vec::new(),
        });
        &mut self.0[index]
    }
}

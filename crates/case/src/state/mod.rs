//! A case as its journal makes it. Applying an entry is pure, and the only way that a case changes.

mod hypotheses;
mod proof;
#[cfg(test)]
mod tests;

use model::{Fault, MAX_BAD_ANSWERS};
use serde::{Deserialize, Serialize};

pub use self::hypotheses::{Counter, Hypotheses, Hypothesis};
use crate::{
    Action, Answer, Conclusion, Phase,
    journal::{Answered, Budget, Entry, Evidence, Limit, Opening, Origin, Verdict},
    window::{Page, Session},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub opening: Opening,
    /// How many entries the journal has.
    pub generation: u64,
    pub budget: Budget,
    pub steps: u64,
    pub tools: u64,
    /// `E1` first.
    pub evidence: Vec<Evidence>,
    pub hypotheses: Hypotheses,
    pub working_state: String,
    /// The findings since the last checkpoint.
    pub notes: Vec<String>,
    pub ending: Option<Ending>,
    pub pause: Option<Limit>,
    /// Of the last answer, if it was refused.
    pub faults: Vec<Fault>,
    pub(crate) bad_answers: u32,
    pub(crate) cut_offs: u32,
    /// An accepted answer whose tool has yet to run.
    pub(crate) pending: Option<(Phase, Answer)>,
    pub(crate) was_assessed: bool,
    pub(crate) session: Session,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Concluded {
        conclusion: Conclusion,
        diff: Option<String>,
    },
    GaveUp {
        reason: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Open,
    Paused,
    Blocked,
    Closed,
}

/// What an open case needs next.
pub(crate) enum Need {
    Tool(Action),
    Answer(Phase),
}

/// An entry that cannot follow the ones before it.
#[derive(Debug)]
pub(crate) struct OutOfOrder;

impl State {
    pub(crate) fn new(opening: Opening) -> Self {
        let mut state = Self {
            generation: 1,
            budget: opening.budget,
            steps: 0,
            tools: 0,
            evidence: opening.evidence.clone(),
            hypotheses: Hypotheses::default(),
            working_state: String::new(),
            notes: Vec::new(),
            ending: None,
            pause: None,
            faults: Vec::new(),
            bad_answers: 0,
            cut_offs: 0,
            pending: None,
            was_assessed: false,
            session: Session::default(),
            opening,
        };
        state.start_session();
        state
    }

    pub fn standing(&self) -> Standing {
        match self.need() {
            None => Standing::Closed,
            _ if self.bad_answers >= MAX_BAD_ANSWERS => Standing::Blocked,
            _ if self.pause.is_some() => Standing::Paused,
            _ => Standing::Open,
        }
    }

    /// The phase of the next model call, once any pending tool has run.
    pub fn phase(&self) -> Option<Phase> {
        (self.ending.is_none() && self.pending.is_none()).then_some(self.session.phase)
    }

    pub(crate) fn need(&self) -> Option<Need> {
        match (&self.ending, &self.pending) {
            (Some(_), _) => self.missing_proof().map(Need::Tool),
            (None, Some((_, answer))) => Some(Need::Tool(answer.next.clone())),
            (None, None) => Some(Need::Answer(self.session.phase)),
        }
    }

    /// The index of the evidence that `id`, like `E2`, names.
    pub fn index_of(&self, id: &str) -> Option<usize> {
        let index = id
            .strip_prefix('E')?
            .parse::<usize>()
            .ok()?
            .checked_sub(1)?;
        (index < self.evidence.len() && id == evidence_id(index)).then_some(index)
    }

    pub(crate) fn apply(&mut self, entry: &Entry) -> Result<(), OutOfOrder> {
        match (entry, self.standing(), self.need()) {
            (Entry::Answered(answered), Standing::Open, Some(Need::Answer(_))) => {
                self.hear(answered)?
            }
            (Entry::Observed(evidence), Standing::Open, Some(Need::Tool(_)))
                if !evidence.pages.is_empty() =>
            {
                self.tools += 1;
                self.evidence.push(evidence.clone());
                if let Some((phase, answer)) = self.pending.take() {
                    self.add_turn(
                        phase,
                        &answer,
                        "",
                        Some(Page {
                            evidence: self.evidence.len() - 1,
                            number: 0,
                        }),
                    );
                }
            }
            (Entry::Paused(limit), Standing::Open, _) => self.pause = Some(*limit),
            (Entry::Resumed(budget), Standing::Open | Standing::Paused, _) => {
                (self.budget, self.pause) = (*budget, None)
            }
            (Entry::Released {}, Standing::Blocked, _) => {
                (self.bad_answers, self.faults) = (0, Vec::new());
                self.session.forget_refusals();
            }
            _ => return Err(OutOfOrder),
        }
        self.generation += 1;
        Ok(())
    }

    fn hear(&mut self, answered: &Answered) -> Result<(), OutOfOrder> {
        self.steps += 1;
        // The journal's word on the phase counts, since another version's prompts fill the window at another pace.
        let phase = answered.request.phase;
        let (answer, diff) = match &answered.verdict {
            Verdict::Accepted { answer, diff } => (answer, diff),
            Verdict::Refused { faults } | Verdict::Unfounded { faults } => {
                self.bad_answers += 1;
                self.cut_offs += u32::from(answered.reply.is_cut_off());
                self.faults.clone_from(faults);
                self.add_refusal();
                return Ok(());
            }
        };
        (self.bad_answers, self.cut_offs, self.faults) = (0, 0, Vec::new());
        self.hypotheses.update(&answer.hypotheses);
        self.was_assessed |= phase == Phase::Assessment;
        self.keep_note(phase, answer.note.trim());

        match &answer.next {
            Action::Conclude(conclusion) => {
                self.ending = Some(Ending::Concluded {
                    conclusion: conclusion.clone(),
                    diff: diff.clone(),
                })
            }
            Action::GiveUp { reason } => {
                self.ending = Some(Ending::GaveUp {
                    reason: reason.clone(),
                })
            }
            Action::Continue {} => self.add_turn(phase, answer, "Go on.", None),
            Action::Recall { evidence, page } => {
                let page = Page {
                    evidence: self.index_of(evidence).ok_or(OutOfOrder)?,
                    number: *page as usize,
                };
                self.evidence[page.evidence]
                    .page(page.number)
                    .ok_or(OutOfOrder)?;
                self.add_turn(phase, answer, "", Some(page));
            }
            tool => match self.earlier(tool) {
                None => self.pending = Some((phase, answer.clone())),
                Some(evidence) => {
                    let page = Page {
                        evidence,
                        number: 0,
                    };
                    let is_in_view = phase != Phase::Checkpoint && self.session.shows(page);
                    let remark = format!(
                        "You have done this before, so no tool ran. The result is {}.",
                        evidence_id(evidence)
                    );
                    self.add_turn(phase, answer, &remark, (!is_in_view).then_some(page));
                }
            },
        }
        Ok(())
    }

    fn keep_note(&mut self, phase: Phase, note: &str) {
        if phase != Phase::Checkpoint {
            return self
                .notes
                .extend((!note.is_empty()).then(|| note.to_owned()));
        }
        // A model that writes no working state keeps its latest findings, not nothing.
        let notes = [std::mem::take(&mut self.working_state)]
            .into_iter()
            .chain(self.notes.drain(..))
            .collect::<Vec<_>>()
            .join("\n");
        let latest = &notes
            [notes.ceil_char_boundary(notes.len().saturating_sub(self.sizes().working_state))..];
        self.working_state = if note.is_empty() { latest.trim() } else { note }.to_owned();
    }

    fn earlier(&self, action: &Action) -> Option<usize> {
        self.evidence
            .iter()
            .rposition(|evidence| matches!(&evidence.origin, Origin::Tool(done) if done == action))
    }
}

pub fn evidence_id(index: usize) -> String {
    format!("E{}", index + 1)
}

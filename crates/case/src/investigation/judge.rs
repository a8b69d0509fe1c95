//! Checks a model's reply, and decides which runs would prove a conclusion.
//!
//! A fault goes back to the model as beleg's own words. So it never repeats anything from the
//! reply, which could carry instructions from the files that the model has read.

use code::Role;
use diagnostic::Result;
use evidence::Quote;
use model::{Fault, Reply};

use crate::{
    journal::{
        Action, Answer, Citation, Conclusion, Evidence, Origin, Phase, Proof, Status, Update,
        Verdict, v1,
    },
    repository::Repository,
    state::{Hypotheses, State, window::EvidenceTexts},
    tools::{patch, read::without_line_numbers},
};

/// Makes all checks that need no repository, which are those that a replay can repeat.
pub(super) fn check_reply(
    state: &State,
    phase: Phase,
    reply: &Reply,
    texts: &dyn EvidenceTexts,
) -> Result<Verdict> {
    let mut answer = match phase.schema(state.opening.repro.is_some()).read(reply) {
        Ok(answer) => answer,
        Err(faults) => return Ok(Verdict::Refused { faults }),
    };
    answer.next.normalise();

    let mut checker = Checker {
        state,
        texts,
        faults: Vec::new(),
    };
    checker.check_answer(phase, &answer)?;
    if !checker.faults.is_empty() {
        return Ok(Verdict::Refused {
            faults: checker.faults,
        });
    }
    let proof = match &answer.next {
        // A journal of version 1 cannot record a proof, so its reader computes the same one.
        Action::Conclude(conclusion) if state.opening.version <= v1::VERSION => {
            v1::proof_of(conclusion)
        }
        Action::Conclude(conclusion) => proof_of(conclusion),
        _ => None,
    };
    Ok(Verdict::Accepted {
        answer,
        diff: None,
        proof,
    })
}

/// Checks that an accepted answer's place exists and its patch applies, and adds the diff.
pub(super) fn check_against_repository(verdict: Verdict, repository: &Repository) -> Verdict {
    let Verdict::Accepted { answer, proof, .. } = verdict else {
        return verdict;
    };
    match check_action(&answer.next, repository) {
        Ok(diff) => Verdict::Accepted {
            answer,
            diff,
            proof,
        },
        Err(fault) => Verdict::Unfounded {
            faults: vec![fault],
        },
    }
}

/// The runs that confirm a conclusion, or `None` if no run could.
///
/// A patch could make the command pass by weakening a test. So it must change the file that the
/// conclusion blames, and its edits to tests in other files are left out.
fn proof_of(conclusion: &Conclusion) -> Option<Proof> {
    let is_test = |path: &str| Role::of(path) == Role::Companion || path.ends_with(".snap");
    let mut passing = conclusion.patch.clone();
    passing.retain(|edit| edit.path == conclusion.path || !is_test(&edit.path));
    if !passing.iter().any(|edit| edit.path == conclusion.path) {
        return None;
    }
    Some(Proof {
        failing: Vec::new(),
        passing,
    })
}

/// Checks an action against the repository. Returns the diff if it is a conclusion with a patch.
fn check_action(action: &Action, repository: &Repository) -> Result<Option<String>, Fault> {
    match action {
        Action::Run { patch } => {
            patch::apply(repository, patch)?;
        }
        Action::Conclude(conclusion) => {
            check_place(conclusion, repository)?;
            let files = patch::apply(repository, &conclusion.patch)?;
            if !files.is_empty() {
                return Ok(Some(patch::diff(&files)));
            }
        }
        _ => {}
    }
    Ok(None)
}

fn check_place(conclusion: &Conclusion, repository: &Repository) -> Result<(), Fault> {
    let content = repository
        .read(&conclusion.path)
        .map_err(|refusal| Fault::new("/next/path", refusal.to_string()))?;
    let lines = content.to_string().lines().count().max(1);
    if conclusion.line as usize > lines {
        return Err(Fault::new(
            "/next/line",
            format!("the file has {lines} lines"),
        ));
    }
    Ok(())
}

/// Collects the faults of an answer that fits its schema. Each `pointer` is a JSON pointer to the
/// part of the answer that is being checked.
struct Checker<'a> {
    state: &'a State,
    texts: &'a dyn EvidenceTexts,
    faults: Vec<Fault>,
}

impl<'a> Checker<'a> {
    fn check_answer(&mut self, phase: Phase, answer: &Answer) -> Result<()> {
        let max_bytes = self.state.sizes().working_state;
        if phase == Phase::Checkpoint && answer.note.trim().len() > max_bytes {
            self.add_fault(
                "/note",
                format!("the working state must fit into {max_bytes} bytes"),
            );
        }
        // The hypotheses are checked as they would stand if the answer were accepted.
        let mut hypotheses = self.state.hypotheses.clone();
        hypotheses.update(&answer.hypotheses);
        for (index, update) in answer.hypotheses.iter().enumerate() {
            self.check_update(&format!("/hypotheses/{index}"), update, &hypotheses)?;
        }
        match &answer.next {
            Action::Recall { evidence, page } => self.check_recall(evidence, *page),
            Action::Conclude(conclusion) => {
                self.check_citations("/next/quotes", &conclusion.quotes)?;
                self.check_rebuttals(conclusion, &hypotheses);
            }
            _ => {}
        }
        Ok(())
    }

    fn check_update(
        &mut self,
        pointer: &str,
        update: &Update,
        hypotheses: &Hypotheses,
    ) -> Result<()> {
        self.check_citations(&format!("{pointer}/support"), &update.support)?;
        self.check_citations(&format!("{pointer}/against"), &update.against)?;
        let Some(hypothesis) = hypotheses.get(&update.id) else {
            return Ok(());
        };
        if hypothesis.claim.is_empty() {
            self.add_fault(format!("{pointer}/claim"), "a new hypothesis needs a claim");
        }
        if hypothesis.status == Status::RuledOut && hypothesis.against.is_empty() {
            self.add_fault(
                format!("{pointer}/against"),
                "ruling a hypothesis out takes a quote against it",
            );
        }
        Ok(())
    }

    fn check_recall(&mut self, id: &str, page: u32) {
        if let Some(evidence) = self.check_evidence_id("/next/evidence", id)
            && page as usize >= evidence.pages.len()
        {
            let last = evidence.pages.len() - 1;
            self.add_fault(
                "/next/page",
                format!("that evidence has the pages 0 to {last}"),
            );
        }
    }

    fn check_rebuttals(&mut self, conclusion: &Conclusion, hypotheses: &Hypotheses) {
        let is_answered = |id: &str| {
            conclusion
                .rebuttals
                .iter()
                .any(|rebuttal| rebuttal.counter == id)
        };
        let unanswered: Vec<&str> = hypotheses
            .counters_of_selected()
            .iter()
            .map(|counter| counter.id.as_str())
            .filter(|id| !is_answered(id))
            .collect();
        if !unanswered.is_empty() {
            let ids = unanswered.join(", ");
            let message = format!("must answer the selected hypothesis's counter-evidence: {ids}");
            self.add_fault("/next/rebuttals", message);
        }
    }

    fn check_citations(&mut self, pointer: &str, citations: &[Citation]) -> Result<()> {
        for (index, citation) in citations.iter().enumerate() {
            let id_pointer = format!("{pointer}/{index}/evidence");
            if let Some(evidence) = self.check_evidence_id(&id_pointer, &citation.evidence)
                && !self.holds_quote(evidence, &citation.quote)?
            {
                self.add_fault(
                    format!("{pointer}/{index}/quote"),
                    "is not in that evidence; copy it exactly, in one piece",
                );
            }
        }
        Ok(())
    }

    fn holds_quote(&self, evidence: &Evidence, quote: &str) -> Result<bool> {
        let text = self.texts.text(evidence)?;
        if Quote::find_in_code(quote, &text).is_some() {
            return Ok(true);
        }
        // A quote of several lines from a file may leave out the numbers that `read` adds.
        let is_numbered = matches!(evidence.origin, Origin::Tool(Action::Read { .. }));
        Ok(is_numbered && Quote::find_in_code(quote, &without_line_numbers(&text)).is_some())
    }

    /// The evidence with this id. If the case has none, this adds a fault.
    fn check_evidence_id(&mut self, pointer: &str, id: &str) -> Option<&'a Evidence> {
        let evidence = self.state.evidence_by_id(id);
        if evidence.is_none() {
            let last = self.state.evidence.len();
            self.add_fault(pointer, format!("must be one of E1 to E{last}"));
        }
        evidence
    }

    fn add_fault(&mut self, pointer: impl Into<String>, message: impl Into<String>) {
        self.faults.push(Fault::new(pointer, message));
    }
}

//! The controller's checks of an answer that fits its schema. A fault never repeats anything from the answer.

use diagnostic::Result;
use evidence::Quote;
use model::{Fault, Reply};

use crate::{
    Action, Answer, Citation, Conclusion, Phase, Repository, State, Status,
    journal::{Origin, Verdict},
    tools::{self, patch},
    window::Texts,
};

/// The verdict by everything but the repository, which a replay does not have.
pub(crate) fn judge(
    state: &State,
    phase: Phase,
    reply: &Reply,
    texts: &dyn Texts,
) -> Result<Verdict> {
    let answer = match phase.schema(state.opening.repro.is_some()).read(reply) {
        Ok(answer) => Answer {
            next: answer.next.clone().normalised(),
            ..answer
        },
        Err(faults) => return Ok(Verdict::Refused { faults }),
    };
    let mut checks = Checks {
        state,
        texts,
        faults: Vec::new(),
    };
    checks.answer(phase, &answer)?;
    Ok(if checks.faults.is_empty() {
        Verdict::Accepted { answer, diff: None }
    } else {
        Verdict::Refused {
            faults: checks.faults,
        }
    })
}

/// Holds an accepted answer's place and patch against the repository.
pub(crate) fn ground(verdict: Verdict, repository: &Repository) -> Verdict {
    let Verdict::Accepted { answer, .. } = verdict else {
        return verdict;
    };
    let diff = match &answer.next {
        Action::Run { patch } => patch::apply(repository, patch).map(|_| None),
        Action::Conclude(conclusion) => check_place(conclusion, repository)
            .and_then(|()| patch::apply(repository, &conclusion.patch))
            .map(|files| (!files.is_empty()).then(|| patch::diff(&files))),
        _ => Ok(None),
    };
    diff.map_or_else(
        |fault| Verdict::Unfounded {
            faults: vec![fault],
        },
        |diff| Verdict::Accepted { answer, diff },
    )
}

fn check_place(conclusion: &Conclusion, repository: &Repository) -> Result<(), Fault> {
    let content = repository
        .read(&conclusion.path)
        .map_err(|refusal| Fault::new("/next/path", refusal.to_string()))?;
    let lines = content.to_string().lines().count().max(1);
    if conclusion.line as usize > lines {
        Err(Fault::new(
            "/next/line",
            format!("the file has {lines} lines"),
        ))
    } else {
        Ok(())
    }
}

struct Checks<'a> {
    state: &'a State,
    texts: &'a dyn Texts,
    faults: Vec<Fault>,
}

impl Checks<'_> {
    fn fault(&mut self, pointer: impl Into<String>, message: impl Into<String>) {
        self.faults.push(Fault::new(pointer, message));
    }

    fn answer(&mut self, phase: Phase, answer: &Answer) -> Result<()> {
        let room = self.state.sizes().working_state;
        if phase == Phase::Checkpoint && answer.note.trim().len() > room {
            self.fault(
                "/note",
                format!("the working state must fit into {room} bytes"),
            );
        }
        let mut hypotheses = self.state.hypotheses.clone();
        hypotheses.update(&answer.hypotheses);
        for (index, update) in answer.hypotheses.iter().enumerate() {
            let at = format!("/hypotheses/{index}");
            self.citations(&format!("{at}/support"), &update.support)?;
            self.citations(&format!("{at}/against"), &update.against)?;
            let Some(updated) = hypotheses.get(&update.id) else {
                continue;
            };
            if updated.claim.is_empty() {
                self.fault(format!("{at}/claim"), "a new hypothesis needs a claim");
            }
            if updated.status == Status::RuledOut && updated.against.is_empty() {
                self.fault(
                    format!("{at}/against"),
                    "ruling a hypothesis out takes a quote against it",
                );
            }
        }

        match &answer.next {
            Action::Recall { evidence, page } => {
                let pages = self
                    .known("/next/evidence", evidence)
                    .map(|index| self.state.evidence[index].pages.len());
                if let Some(pages) = pages.filter(|pages| *page as usize >= *pages) {
                    self.fault(
                        "/next/page",
                        format!("that evidence has the pages 0 to {}", pages - 1),
                    );
                }
            }
            Action::Conclude(conclusion) => {
                self.citations("/next/quotes", &conclusion.quotes)?;
                let is_answered = |id: &str| {
                    conclusion
                        .rebuttals
                        .iter()
                        .any(|rebuttal| rebuttal.counter == id)
                };
                let counters = hypotheses
                    .selected()
                    .into_iter()
                    .flat_map(|selected| &selected.against);
                let open: Vec<_> = counters
                    .map(|counter| counter.id.as_str())
                    .filter(|id| !is_answered(id))
                    .collect();
                if !open.is_empty() {
                    self.fault(
                        "/next/rebuttals",
                        format!(
                            "must answer the selected hypothesis's counter-evidence: {}",
                            open.join(", ")
                        ),
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn citations(&mut self, at: &str, citations: &[Citation]) -> Result<()> {
        for (index, citation) in citations.iter().enumerate() {
            let Some(known) = self.known(&format!("{at}/{index}/evidence"), &citation.evidence)
            else {
                continue;
            };
            let evidence = &self.state.evidence[known];
            let text = self.texts.text(evidence)?;
            let is_in = |text: &str| Quote::find_in_code(&citation.quote, text).is_some();
            let is_numbered = matches!(evidence.origin, Origin::Tool(Action::Read { .. }));
            if !(is_in(&text) || (is_numbered && is_in(&tools::without_line_numbers(&text)))) {
                self.fault(
                    format!("{at}/{index}/quote"),
                    "is not in that evidence; copy it exactly, in one piece",
                );
            }
        }
        Ok(())
    }

    fn known(&mut self, at: &str, id: &str) -> Option<usize> {
        let index = self.state.index_of(id);
        if index.is_none() {
            self.fault(
                at,
                format!("must be one of E1 to E{}", self.state.evidence.len()),
            );
        }
        index
    }
}

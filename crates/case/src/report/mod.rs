//! What a case has found, as an engineer would write it up.

mod forms;
mod story;
pub mod view;

use std::collections::BTreeSet;

use diagnostic::Result;

pub use self::{
    forms::{Block, Report},
    story::{cost, narrate},
};
use crate::{
    Action, Citation, Conclusion, Ending, Hypothesis, Record, Standing, State, Status, evidence_id,
    journal::{Limit, Origin},
    tools::line_of,
    window::{clip, one_line},
};

const SUSPECTS: usize = 5;
const LAST_NOTES: usize = 5;
const SYMPTOM_BYTES: usize = 1200;

impl Record {
    /// For the wiki it repeats the bug report, and leaves out triage's guesses.
    pub fn report(&self, is_for_wiki: bool) -> Result<Report> {
        Ok(Writer {
            record: self,
            state: &self.state()?,
        }
        .report(is_for_wiki))
    }
}

impl State {
    /// How the case stands, and what to do next.
    pub fn summary(&self, id: &str) -> String {
        match (self.standing(), &self.ending, self.pause) {
            (Standing::Paused, _, Some(limit)) => {
                let cause = match limit {
                    Limit::Tokens | Limit::Cost => {
                        "the next call could pass its budget, at a token for each byte sent and 8,192 for the answer"
                    }
                    _ => "its budget is spent",
                };
                format!(
                    "paused, because {cause}. `beleg case resume {id} {} N` goes on.",
                    limit.flag()
                )
            }
            (Standing::Blocked, ..) => {
                format!(
                    "blocked by three bad answers. `beleg case release {id}` gives three more tries."
                )
            }
            (Standing::Closed, Some(Ending::GaveUp { reason }), _) => format!("given up. {reason}"),
            (Standing::Closed, ..) => self.confirmation().to_owned(),
            _ => format!(
                "open. `beleg case resume {id} --model PROVIDER/NAME` or `beleg case next {id}` goes on."
            ),
        }
    }

    fn confirmation(&self) -> &'static str {
        match self
            .trial()
            .map(|runs| runs.map(|run| self.evidence[run].passed == Some(true)))
        {
            Some([false, true]) => {
                "confirmed. The command fails without the patch and passes with it."
            }
            Some([true, _]) => "not confirmed. The command passes even without the patch.",
            Some([false, false]) => "not confirmed. The command still fails with the patch.",
            None if self.opening.repro.is_some() => {
                "concluded, but not confirmed, since no patch changes the place that it names."
            }
            None => "concluded, but not confirmed by a run.",
        }
    }
}

struct Writer<'a> {
    record: &'a Record,
    state: &'a State,
}

impl Writer<'_> {
    fn report(&self, is_for_wiki: bool) -> Report {
        let mut report = Report {
            title: self.state.opening.title.clone(),
            blocks: Vec::new(),
        };
        report.text(format!("Status: {}", self.state.summary(&self.record.id)));
        if let Some(symptom) = self
            .record
            .text_of(&self.state.evidence[0])
            .filter(|_| is_for_wiki)
        {
            report.heading("Symptom");
            let body = symptom
                .split_once('\n')
                .map_or(symptom, |(_, body)| body.trim());
            report.blocks.push(Block::Code {
                language: "text",
                text: clip(body, SYMPTOM_BYTES),
            });
        }
        match &self.state.ending {
            Some(Ending::Concluded { conclusion, diff }) => {
                self.conclusion(&mut report, conclusion, diff.as_deref())
            }
            _ if is_for_wiki => self.best_findings(&mut report),
            _ => {
                self.best_findings(&mut report);
                self.suspects(&mut report);
            }
        }
        for (heading, status) in [
            ("Ruled out", Status::RuledOut),
            ("Still open", Status::Open),
        ] {
            let others: Vec<_> = self
                .state
                .hypotheses
                .0
                .iter()
                .filter(|hypothesis| hypothesis.status == status)
                .collect();
            if !others.is_empty() {
                report.heading(heading);
            }
            others.into_iter().for_each(|hypothesis| {
                self.hypothesis(&mut report, hypothesis, status == Status::Open)
            });
        }
        report.heading("Cost");
        report.text(format!(
            "The investigation took {}.",
            cost(self.state, &self.record.spending)
        ));
        report
    }

    fn conclusion(&self, report: &mut Report, conclusion: &Conclusion, diff: Option<&str>) {
        report.heading("Cause");
        report.text(&conclusion.cause);
        report.heading("Place");
        report.text(format!(
            "The place to change is `{}:{}`.",
            conclusion.path, conclusion.line
        ));
        report.heading("Evidence");
        conclusion
            .quotes
            .iter()
            .for_each(|Citation { evidence, quote }| self.quote(report, "In", evidence, quote));

        let counters = self
            .state
            .hypotheses
            .selected()
            .map(|selected| &selected.against[..])
            .unwrap_or_default();
        if !counters.is_empty() {
            report.heading("What spoke against it");
        }
        for counter in counters {
            self.quote(report, "In", &counter.evidence, &counter.quote);
            let rebuttals = conclusion
                .rebuttals
                .iter()
                .filter(|rebuttal| rebuttal.counter == counter.id);
            rebuttals.for_each(|rebuttal| {
                report.text(format!("Why that does not hold: {}", rebuttal.answer))
            });
        }
        if let Some(diff) = diff {
            report.heading("Patch");
            report.blocks.push(Block::Code {
                language: "diff",
                text: diff.to_owned(),
            });
        }
        if let Some((repro, [without, with])) =
            self.state.opening.repro.as_ref().zip(self.state.trial())
        {
            let [first, second] = [without, with].map(evidence_id);
            report.text(format!(
                "`{}` was run without the patch ({first}) and with it ({second}).",
                one_line(&repro.command)
            ));
            let failed = Some(&self.state.evidence[with]).filter(|run| run.passed != Some(true));
            if let Some(output) = failed.and_then(|run| self.record.text_of(run)) {
                let end = &output
                    [output.ceil_char_boundary(output.len().saturating_sub(SYMPTOM_BYTES))..];
                report.blocks.push(Block::Code {
                    language: "text",
                    text: end.to_owned(),
                });
            }
        }
    }

    fn best_findings(&self, report: &mut Report) {
        if let Some(selected) = self.state.hypotheses.selected() {
            report.heading("Best hypothesis");
            self.hypothesis(report, selected, true);
        }
        let last_notes = &self.state.notes[self.state.notes.len().saturating_sub(LAST_NOTES)..];
        let mut seen = BTreeSet::from([""]);
        let notes: Vec<_> = [&self.state.working_state]
            .into_iter()
            .chain(last_notes)
            .filter(|note| seen.insert(note))
            .collect();
        if !notes.is_empty() {
            report.heading("The model's notes, unchecked");
        }
        notes.into_iter().for_each(|note| report.text(note));
    }

    fn suspects(&self, report: &mut Report) {
        if !self.state.opening.suspects.is_empty() {
            report.heading("Suspects");
        }
        for suspect in self.state.opening.suspects.iter().take(SUSPECTS) {
            report.blocks.push(Block::Item(format!(
                "`{}:{}`: {}",
                suspect.path, suspect.line, suspect.why
            )));
        }
    }

    fn hypothesis(&self, report: &mut Report, hypothesis: &Hypothesis, with_support: bool) {
        let verdict = if hypothesis.status == Status::RuledOut {
            "Not the cause: "
        } else {
            ""
        };
        report.text(format!("{verdict}{}", hypothesis.claim));
        for citation in hypothesis.support.iter().filter(|_| with_support) {
            self.quote(report, "For it, in", &citation.evidence, &citation.quote);
        }
        hypothesis.against.iter().for_each(|counter| {
            self.quote(report, "Against it, in", &counter.evidence, &counter.quote)
        });
    }

    fn quote(&self, report: &mut Report, lead: &str, id: &str, quote: &str) {
        let evidence = self
            .state
            .index_of(id)
            .map(|index| &self.state.evidence[index]);
        let source = match evidence.map(|evidence| &evidence.origin) {
            Some(Origin::Tool(Action::Read { path, .. })) => {
                let line =
                    evidence.and_then(|evidence| line_of(quote, self.record.text_of(evidence)?));
                line.map_or_else(|| format!("`{path}`"), |line| format!("`{path}:{line}`"))
            }
            Some(Origin::Tool(action)) => {
                format!("the result of `{}`", one_line(&action.to_string()))
            }
            Some(origin) => format!("the {origin}"),
            None => String::new(),
        };
        report.text(format!("{lead} {source} ({id}):"));
        report.blocks.push(Block::Code {
            language: "text",
            text: quote.to_owned(),
        });
    }
}

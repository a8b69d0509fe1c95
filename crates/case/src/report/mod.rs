//! What a case has found, as an engineer would write it up.

mod forms;
mod story;

use std::collections::BTreeSet;

pub use self::{
    forms::{Block, Report},
    story::{cost, narrate},
};
use crate::{
    Action, Citation, Conclusion, Ending, Hypothesis, Spending, Standing, State, Status,
    journal::Origin,
    window::{clip, one_line},
};

const SUSPECTS: usize = 5;
const LAST_NOTES: usize = 5;
const SYMPTOM_BYTES: usize = 1200;

impl State {
    /// `symptom` is the text of the bug report, if it is to be repeated.
    pub fn report(&self, id: &str, spending: &Spending, symptom: Option<&str>) -> Report {
        let mut report = Report { title: self.opening.title.clone(), blocks: Vec::new() };
        report.text(format!("Status: {}", self.summary(id)));
        if let Some(symptom) = symptom {
            report.heading("Symptom");
            let body = symptom.split_once('\n').map_or(symptom, |(_, body)| body.trim());
            report.blocks.push(Block::Code { language: "text", text: clip(body, SYMPTOM_BYTES) });
        }
        match &self.ending {
            Some(Ending::Concluded { conclusion, diff }) => {
                self.conclusion(&mut report, conclusion, diff.as_deref())
            }
            _ => self.best_findings(&mut report),
        }
        for (heading, status) in [("Ruled out", Status::RuledOut), ("Still open", Status::Open)] {
            let others: Vec<_> =
                self.hypotheses.0.iter().filter(|hypothesis| hypothesis.status == status).collect();
            if !others.is_empty() {
                report.heading(heading);
            }
            others
                .into_iter()
                .for_each(|hypothesis| self.hypothesis(&mut report, hypothesis, status == Status::Open));
        }
        report.heading("Cost");
        report.text(format!("The investigation took {}.", cost(self, spending)));
        report
    }

    /// How the case stands, and what to do next.
    pub fn summary(&self, id: &str) -> String {
        match (self.standing(), &self.ending, self.pause) {
            (Standing::Paused, _, Some(limit)) => {
                format!(
                    "paused, because its budget is spent. `beleg case resume {id} {} N` goes on.",
                    limit.flag()
                )
            }
            (Standing::Blocked, ..) => {
                format!("blocked by three bad answers. `beleg case release {id}` gives three more tries.")
            }
            (Standing::Closed, Some(Ending::GaveUp { reason }), _) => format!("given up. {reason}"),
            (Standing::Closed, ..) => self.confirmation().to_owned(),
            _ => "open.".to_owned(),
        }
    }

    fn confirmation(&self) -> &'static str {
        match self.trial() {
            _ if self.is_confirmed() => "confirmed. The command fails without the patch and passes with it.",
            Some([true, _]) => "not confirmed. The command passes even without the patch.",
            Some([false, false]) => "not confirmed. The command still fails with the patch.",
            Some([false, true]) => {
                "not confirmed. The command passes with the patch, but that changes only tests."
            }
            None => "concluded, but not confirmed by a run.",
        }
    }

    fn conclusion(&self, report: &mut Report, conclusion: &Conclusion, diff: Option<&str>) {
        report.heading("Cause");
        report.text(&conclusion.cause);
        report.text(format!("The place to change is `{}:{}`.", conclusion.path, conclusion.line));
        report.heading("Evidence");
        conclusion
            .quotes
            .iter()
            .for_each(|Citation { evidence, quote }| self.quote(report, "In", evidence, quote));

        let counters = self.hypotheses.selected().map(|selected| &selected.against[..]).unwrap_or_default();
        if !counters.is_empty() {
            report.heading("What spoke against it");
        }
        for counter in counters {
            self.quote(report, "In", &counter.evidence, &counter.quote);
            let rebuttals = conclusion.rebuttals.iter().filter(|rebuttal| rebuttal.counter == counter.id);
            rebuttals.for_each(|rebuttal| report.text(&rebuttal.answer));
        }
        if let Some(diff) = diff {
            report.heading("Patch");
            report.blocks.push(Block::Code { language: "diff", text: diff.to_owned() });
            self.opening
                .repro
                .iter()
                .for_each(|repro| report.text(format!("It was tried with `{}`.", one_line(&repro.command))));
        }
    }

    fn best_findings(&self, report: &mut Report) {
        if let Some(selected) = self.hypotheses.selected() {
            report.heading("Best hypothesis");
            self.hypothesis(report, selected, true);
        }
        let last_notes = &self.notes[self.notes.len().saturating_sub(LAST_NOTES)..];
        let mut seen = BTreeSet::from([""]);
        let notes: Vec<_> =
            [&self.working_state].into_iter().chain(last_notes).filter(|note| seen.insert(note)).collect();
        if !notes.is_empty() {
            report.heading("The model's notes, unchecked");
        }
        notes.into_iter().for_each(|note| report.text(note));
        if !self.opening.suspects.is_empty() {
            report.heading("Suspects");
        }
        for suspect in self.opening.suspects.iter().take(SUSPECTS) {
            report.blocks.push(Block::Item(format!("`{}:{}`: {}", suspect.path, suspect.line, suspect.why)));
        }
    }

    fn hypothesis(&self, report: &mut Report, hypothesis: &Hypothesis, with_support: bool) {
        let verdict = if hypothesis.status == Status::RuledOut { "Not the cause: " } else { "" };
        report.text(format!("{verdict}{}", hypothesis.claim));
        for citation in hypothesis.support.iter().filter(|_| with_support) {
            self.quote(report, "For it, in", &citation.evidence, &citation.quote);
        }
        hypothesis
            .against
            .iter()
            .for_each(|counter| self.quote(report, "Against it, in", &counter.evidence, &counter.quote));
    }

    fn quote(&self, report: &mut Report, lead: &str, id: &str, quote: &str) {
        let source = match self.index_of(id).map(|index| &self.evidence[index].origin) {
            Some(Origin::Tool(Action::Read { path, .. })) => format!("`{path}`"),
            Some(Origin::Tool(action)) => format!("the result of `{}`", one_line(&action.to_string())),
            Some(origin) => format!("the {origin}"),
            None => String::new(),
        };
        report.text(format!("{lead} {source} ({id}):"));
        report.blocks.push(Block::Code { language: "text", text: quote.to_owned() });
    }
}

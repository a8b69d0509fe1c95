//! Writes up what a case has found, as an engineer would.

use evidence::normalize::single_spaced;

use super::blocks::Report;
use crate::{
    journal::{Action, Conclusion, Origin, Status},
    state::{Ending, Hypothesis, State, evidence_id},
    store::Record,
    text::{clip, tail},
    tools::read::line_of,
};

const MAX_SUSPECTS: usize = 5;
const MAX_NOTES: usize = 5;
/// The most that a report repeats of the bug report or of a command's output.
const MAX_EXCERPT_BYTES: usize = 1200;

#[derive(Clone, Copy, PartialEq)]
enum Audience {
    /// Someone who works on the bug, and has its report at hand.
    User,
    /// A later reader of the wiki.
    Wiki,
}

impl Record {
    /// The case's report: its conclusion, or else its best findings so far.
    pub fn findings(&self) -> Report {
        Writer::new(self).write(Audience::User)
    }

    /// The report to file in the wiki. It repeats the symptom, by which a later case finds it, and
    /// leaves out triage's suspects, which are only guesses.
    pub(super) fn findings_for_wiki(&self) -> Report {
        Writer::new(self).write(Audience::Wiki)
    }
}

/// Adds one section after the other to a report.
struct Writer<'a> {
    record: &'a Record,
    state: &'a State,
    report: Report,
}

impl<'a> Writer<'a> {
    fn new(record: &'a Record) -> Self {
        let state = record.state();
        Self {
            record,
            state,
            report: Report::new(&state.opening.title),
        }
    }

    fn write(mut self, audience: Audience) -> Report {
        let summary = self.state.summary(&self.record.id);
        self.report.add_text(format!("Status: {summary}"));
        if audience == Audience::Wiki {
            self.add_symptom();
        }
        if let Some(Ending::Concluded { conclusion, .. }) = &self.state.ending {
            self.add_conclusion(conclusion);
            self.add_counter_evidence(conclusion);
            self.add_patch();
            self.add_proof();
        } else {
            self.add_best_hypothesis();
            self.add_notes();
            if audience == Audience::User {
                self.add_suspects();
            }
        }
        self.add_hypotheses("Ruled out", Status::RuledOut);
        self.add_hypotheses("Still open", Status::Open);
        self.add_cost();
        self.report
    }

    fn add_symptom(&mut self) {
        let Some(bug_report) = self.record.text_of(&self.state.evidence[0]) else {
            return;
        };
        let without_title = match bug_report.split_once('\n') {
            Some((_, body)) => body.trim(),
            None => bug_report,
        };
        self.report.add_heading("Symptom");
        self.report
            .add_listing(&clip(without_title, MAX_EXCERPT_BYTES));
    }

    fn add_conclusion(&mut self, conclusion: &Conclusion) {
        let Conclusion {
            cause,
            path,
            line,
            quotes,
            ..
        } = conclusion;
        self.report.add_heading("Cause");
        self.report.add_text(cause);
        self.report.add_heading("Place");
        self.report
            .add_text(format!("The place to change is `{path}:{line}`."));
        self.report.add_heading("Evidence");
        for citation in quotes {
            self.add_quote("In", &citation.evidence, &citation.quote);
        }
    }

    fn add_counter_evidence(&mut self, conclusion: &Conclusion) {
        let counters = self.state.hypotheses.counters_of_selected();
        if !counters.is_empty() {
            self.report.add_heading("What spoke against it");
        }
        for counter in counters {
            self.add_quote("In", &counter.evidence, &counter.quote);
            for rebuttal in &conclusion.rebuttals {
                if rebuttal.counter == counter.id {
                    self.report
                        .add_text(format!("Why that does not hold: {}", rebuttal.answer));
                }
            }
        }
    }

    fn add_patch(&mut self) {
        if let Some(diff) = self.state.diff() {
            self.report.add_heading("Patch");
            self.report.add_diff(diff);
        }
    }

    /// Names the runs of the proof. If the command fails with the patch, its last output follows.
    fn add_proof(&mut self) {
        let (Some(repro), Some(runs)) = (&self.state.opening.repro, self.state.proof_runs()) else {
            return;
        };
        self.report.add_text(format!(
            "`{}` was run without the patch ({}) and with it ({}).",
            single_spaced(&repro.command),
            evidence_id(runs.without_patch),
            evidence_id(runs.with_patch)
        ));
        let patched_run = &self.state.evidence[runs.with_patch];
        if patched_run.passed != Some(true)
            && let Some(output) = self.record.text_of(patched_run)
        {
            self.report.add_listing(tail(output, MAX_EXCERPT_BYTES));
        }
    }

    fn add_best_hypothesis(&mut self) {
        if let Some(selected) = self.state.hypotheses.selected() {
            self.report.add_heading("Best hypothesis");
            self.add_hypothesis(selected);
        }
    }

    /// Adds the working state and the latest findings, each distinct text once.
    fn add_notes(&mut self) {
        let mut notes: Vec<&String> = Vec::new();
        if !self.state.working_state.is_empty() {
            notes.push(&self.state.working_state);
        }
        let first_shown = self.state.notes.len().saturating_sub(MAX_NOTES);
        for note in &self.state.notes[first_shown..] {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
        if !notes.is_empty() {
            self.report.add_heading("The model's notes, unchecked");
        }
        for note in notes {
            self.report.add_text(note);
        }
    }

    fn add_suspects(&mut self) {
        let suspects = &self.state.opening.suspects;
        if !suspects.is_empty() {
            self.report.add_heading("Suspects");
        }
        for suspect in suspects.iter().take(MAX_SUSPECTS) {
            self.report.add_item(format!(
                "`{}:{}`: {}",
                suspect.path, suspect.line, suspect.why
            ));
        }
    }

    /// Adds a section with all hypotheses of one status, if there are any.
    fn add_hypotheses(&mut self, heading: &'static str, status: Status) {
        let hypotheses: Vec<&Hypothesis> = self
            .state
            .hypotheses
            .all()
            .iter()
            .filter(|hypothesis| hypothesis.status == status)
            .collect();
        if !hypotheses.is_empty() {
            self.report.add_heading(heading);
        }
        for hypothesis in hypotheses {
            self.add_hypothesis(hypothesis);
        }
    }

    fn add_hypothesis(&mut self, hypothesis: &Hypothesis) {
        if hypothesis.status == Status::RuledOut {
            self.report
                .add_text(format!("Not the cause: {}", hypothesis.claim));
        } else {
            self.report.add_text(&hypothesis.claim);
            for citation in &hypothesis.support {
                self.add_quote("For it, in", &citation.evidence, &citation.quote);
            }
        }
        for counter in &hypothesis.against {
            self.add_quote("Against it, in", &counter.evidence, &counter.quote);
        }
    }

    fn add_quote(&mut self, introduction: &str, evidence_id: &str, quote: &str) {
        let source = self.source_of(quote, evidence_id);
        self.report
            .add_text(format!("{introduction} {source} ({evidence_id}):"));
        self.report.add_listing(quote);
    }

    /// Where a quote comes from, in words. For a file, that includes the line.
    fn source_of(&self, quote: &str, evidence_id: &str) -> String {
        let Some(evidence) = self.state.evidence_by_id(evidence_id) else {
            return String::new();
        };
        match &evidence.origin {
            Origin::Tool(Action::Read { path, .. }) => {
                let output = self.record.text_of(evidence).unwrap_or_default();
                match line_of(quote, output) {
                    Some(line) => format!("`{path}:{line}`"),
                    None => format!("`{path}`"),
                }
            }
            Origin::Tool(action) => {
                format!("the result of `{}`", single_spaced(&action.to_string()))
            }
            origin => format!("the {origin}"),
        }
    }

    fn add_cost(&mut self) {
        let spending = &self.record.spending;
        let spent = spending.account.spent;
        let about = if spent.estimated { "about " } else { "" };
        let mut cost = format!(
            "{}, {}, {about}{}",
            count(self.state.steps, "step"),
            count(self.state.tools, "tool call"),
            count(spending.tokens(), "token")
        );
        if spent.cached_input_tokens > 0 {
            cost += &format!(" ({} from the cache)", spent.cached_input_tokens);
        }
        cost += &format!(" and {:.1} s", spending.seconds());
        if let Some(price) = spent.cost {
            cost += &format!(", at a cost of {about}{price:.4}");
        }
        self.report.add_heading("Cost");
        self.report
            .add_text(format!("The investigation took {cost}."));
    }
}

/// A number with its noun. Its digits are not grouped, so that filing a case again gives the same
/// text.
fn count(number: u64, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

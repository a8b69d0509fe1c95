//! What code, not the model's summary, carries through every checkpoint.

use super::{
    clip, label, one_line,
    sizes::{FRAME, REMARKS},
};
use crate::{Answer, Hypothesis, State, Status, evidence_id, journal::Origin};

/// So that a long case's requests are no larger than a short one's.
const LISTED_EVIDENCE: usize = 24;

/// Lines, each in the fullest of its forms that still fits.
struct Lines {
    text: String,
    room: usize,
}

impl Lines {
    /// Keeps `reserve` bytes for what is still to come, if any form allows that.
    fn add(&mut self, forms: &[String], reserve: usize) {
        let fitting = |reserve: usize| {
            forms
                .iter()
                .find(|form| self.text.len() + form.len() + reserve < self.room)
        };
        if let Some(form) =
            fitting(reserve).or_else(|| forms.last().filter(|_| fitting(0).is_some()))
        {
            self.text.extend([form, "\n"]);
        }
    }
}

impl State {
    /// What follows the report: the command, the wiki's pages, and triage's suspects.
    pub(super) fn leads(&self) -> String {
        let mut lines = Lines {
            text: String::new(),
            room: self.sizes().leads,
        };
        lines.add(
            &[format!(
                "You have {} steps and {} tool calls.",
                self.budget.steps, self.budget.tools
            )],
            0,
        );
        if let Some(repro) = &self.opening.repro {
            let action = "One more action, run {patch}, runs this command in a copy of the repository, with your patch or [] for none";
            lines.add(&[format!("{action}: {}", clip(&repro.command, FRAME))], 0);
            lines.add(&["Try your fix with it. A conclusion is confirmed only if its patch makes the command pass.\n".to_owned()], 0);
        }
        for (index, evidence) in self
            .evidence
            .iter()
            .enumerate()
            .filter(|(_, evidence)| matches!(evidence.origin, Origin::Wiki(_)))
        {
            lines.add(
                &[format!(
                    "The project's {} is about something similar; recall {} to read it.",
                    label(&evidence.origin),
                    evidence_id(index)
                )],
                0,
            );
        }
        if !self.opening.suspects.is_empty() {
            lines.add(
                &["Suspects by text match, which may be wrong:".to_owned()],
                0,
            );
        }
        for suspect in &self.opening.suspects {
            let place = one_line(&format!(
                "- {}:{} {}",
                suspect.path,
                suspect.line,
                suspect.symbol.as_deref().unwrap_or_default()
            ));
            lines.add(
                &[
                    format!("{place}: {}", clip(&one_line(&suspect.why), FRAME)),
                    place,
                ],
                FRAME,
            );
        }
        lines.text
    }

    /// Ends each turn. Tokens and time are left out, since they differ between runs of one case.
    pub(super) fn footer(&self, answer: &Answer) -> String {
        let left = |limit: u64, used| limit.saturating_sub(used);
        let mut footer = format!(
            "Left: {} steps, {} tool calls.",
            left(self.budget.steps, self.steps),
            left(self.budget.tools, self.tools)
        );
        if let Some(selected) = self
            .hypotheses
            .selected()
            .filter(|_| !answer.hypotheses.is_empty())
        {
            let counters: Vec<_> = selected
                .against
                .iter()
                .map(|counter| format!("{} in {}", counter.id, counter.evidence))
                .collect();
            footer += &format!(" Selected: {}.", one_line(&selected.id));
            footer.extend(
                (!counters.is_empty())
                    .then(|| format!(" Its counter-evidence: {}.", counters.join(", "))),
            );
        }
        clip(&footer, REMARKS * 2 / 3)
    }

    /// The working state, then the selection with its counter-evidence, then the rest as far as it fits.
    pub(super) fn carried(&self) -> String {
        let sizes = self.sizes();
        let mut lines = Lines {
            text: String::new(),
            room: sizes.carried,
        };
        let others: Vec<_> = self
            .hypotheses
            .0
            .iter()
            .filter(|hypothesis| hypothesis.status != Status::Selected)
            .collect();
        let for_others = (others
            .iter()
            .map(|other| references(other).len() + 1)
            .sum::<usize>())
        .min(sizes.carried / 2);

        if let Some(selected) = self.hypotheses.selected() {
            lines.add(
                &[heading(selected, usize::MAX), heading(selected, FRAME)],
                sizes.carried / 2,
            );
            for (done, counter) in selected.against.iter().enumerate() {
                let start = format!("  against, {} in {}", counter.id, counter.evidence);
                let for_the_rest = (selected.against.len() - done - 1) * (start.len() + 3);
                lines.add(&quoted(&start, &counter.quote), for_the_rest);
            }
            for citation in selected.support.iter().rev() {
                let forms = quoted(&format!("  for, in {}", citation.evidence), &citation.quote);
                lines.add(&forms, for_others + sizes.carried / 8);
            }
        }
        for (done, other) in others.iter().rev().enumerate() {
            let against = other.against.iter().map(|counter| {
                format!(
                    "\n  against, {} in {}: {:?}",
                    counter.id,
                    counter.evidence,
                    clip(&counter.quote, FRAME)
                )
            });
            let whole =
                heading(other, usize::MAX) + &sources(other, false) + &against.collect::<String>();
            lines.add(
                &[whole, references(other)],
                for_others * (others.len() - done - 1) / others.len(),
            );
        }
        let evidence = self
            .evidence
            .iter()
            .enumerate()
            .skip(1)
            .rev()
            .take(LISTED_EVIDENCE);
        lines.add(
            &[format!(
                "Evidence to recall, latest first, of E1 to E{}:",
                self.evidence.len()
            )],
            0,
        );
        evidence.for_each(|(index, evidence)| {
            lines.add(
                &[format!(
                    "{} {}",
                    evidence_id(index),
                    label(&evidence.origin)
                )],
                0,
            )
        });
        format!(
            "Your working state:\n{}\n\n{}",
            clip(&self.working_state, sizes.working_state),
            lines.text
        )
    }
}

fn heading(hypothesis: &Hypothesis, bytes: usize) -> String {
    let status = hypothesis.status;
    format!(
        "Hypothesis {} ({status}): {}",
        one_line(&hypothesis.id),
        clip(&one_line(&hypothesis.claim), bytes)
    )
}

fn references(hypothesis: &Hypothesis) -> String {
    heading(hypothesis, FRAME / 2) + &sources(hypothesis, true)
}

fn sources(hypothesis: &Hypothesis, with_counters: bool) -> String {
    let support = hypothesis
        .support
        .iter()
        .map(|citation| format!(" +{}", citation.evidence));
    let against = hypothesis
        .against
        .iter()
        .filter(|_| with_counters)
        .map(|counter| format!(" -{}", counter.evidence));
    support.chain(against).collect()
}

fn quoted(start: &str, quote: &str) -> [String; 3] {
    [
        format!("{start}: {quote:?}"),
        format!("{start}: {:?}", clip(quote, FRAME / 2)),
        start.to_owned(),
    ]
}

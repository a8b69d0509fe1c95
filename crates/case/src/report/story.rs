//! A case's entries in words, as they happen or in a replay.

use crate::{
    Phase, Spending, State, evidence_id,
    journal::{Answered, Entry, Verdict},
    window::{clip, one_line},
};

const LINE_BYTES: usize = 300;

/// `state` is the one after the entry.
pub fn narrate(entry: &Entry, state: &State) -> Vec<String> {
    let lines = match entry {
        Entry::Opened(opening) => vec![format!("Opened: {}", opening.title)],
        Entry::Answered(answered) => answer(answered, state),
        Entry::Observed(evidence) => {
            let result = match (evidence.passed, evidence.pages.len()) {
                (Some(true), _) => ", which passed".to_owned(),
                (Some(false), _) => ", which failed".to_owned(),
                (None, 1) => String::new(),
                (None, pages) => format!(", {pages} pages"),
            };
            vec![format!(
                "    {} is {}{result}",
                evidence_id(state.evidence.len() - 1),
                one_line(&evidence.origin.to_string())
            )]
        }
        Entry::Paused(limit) => vec![format!("Paused at {}.", limit.flag())],
        Entry::Resumed(_) => vec!["Resumed.".to_owned()],
        Entry::Released {} => vec!["Released.".to_owned()],
    };
    lines.iter().map(|line| clip(line, LINE_BYTES)).collect()
}

fn answer(answered: &Answered, state: &State) -> Vec<String> {
    let phase = if answered.request.phase == Phase::Step {
        String::new()
    } else {
        format!(", {}", answered.request.phase.name())
    };
    let mut lines = vec![format!(
        "Step {}{phase} ({} tokens so far)",
        state.steps, answered.tokens
    )];
    match &answered.verdict {
        Verdict::Refused { faults } | Verdict::Unfounded { faults } => {
            lines.extend(faults.iter().map(|fault| format!("    refused: {fault}")))
        }
        Verdict::Accepted { answer, .. } => {
            lines.extend(
                (!answer.note.trim().is_empty()).then(|| format!("    {}", one_line(&answer.note))),
            );
            for hypothesis in answer
                .hypotheses
                .iter()
                .filter_map(|update| state.hypotheses.get(&update.id))
            {
                let (support, against) = (hypothesis.support.len(), hypothesis.against.len());
                let (id, claim) = (one_line(&hypothesis.id), one_line(&hypothesis.claim));
                lines.push(format!(
                    "    {id}, {}, {support} for and {against} against: {claim}",
                    hypothesis.status
                ));
            }
            lines.push(format!("    -> {}", one_line(&answer.next.to_string())));
        }
    }
    lines
}

/// What has been spent, in words.
pub fn cost(state: &State, spending: &Spending) -> String {
    let spent = spending.account.spent;
    let count =
        |number: u64, noun: &str| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    let about = if spent.estimated { "about " } else { "" };
    let cached = if spent.cached_input_tokens > 0 {
        format!(" ({} from the cache)", spent.cached_input_tokens)
    } else {
        String::new()
    };
    let price = spent
        .cost
        .map(|cost| format!(", at a cost of {about}{cost:.4}"))
        .unwrap_or_default();
    let (steps, tools, tokens) = (
        count(state.steps, "step"),
        count(state.tools, "tool call"),
        count(spent.input_tokens + spent.output_tokens, "token"),
    );
    format!(
        "{steps}, {tools}, {about}{tokens}{cached} and {:.1} s{price}",
        spending.milliseconds as f64 / 1000.0
    )
}

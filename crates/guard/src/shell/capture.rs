//! Notes which commands print to the agent, and whose output the line keeps to itself.

use std::ops::Range;

use super::walker::Walker;
use crate::effects::Command;

/// These print what they are given, or a part of it.
const FILTERS: &[&str] = &[
    "cat", "tee", "head", "tail", "less", "more", "grep", "egrep", "rg", "sed", "awk", "cut", "tr",
    "sort", "uniq", "jq", "yq", "base64", "xxd", "column", "fold", "nl", "rev",
];
/// A search of the environment for one of these words is a search for secrets.
const SECRET_WORDS: &[&str] = &[
    "key",
    "token",
    "secret",
    "pass",
    "credential",
    "aws",
    "database",
];

impl Walker<'_> {
    /// Notes that what these steps print does not reach the agent.
    pub(super) fn capture(&mut self, steps: Range<usize>) {
        for command in &mut self.effects.commands[steps] {
            command.is_captured = true;
        }
    }

    /// Notes what a stage of a pipeline, whose commands start at `stage`, lets through of the
    /// stages that start at `first`.
    pub(super) fn capture_in_pipeline(&mut self, first: usize, stage: usize) {
        let (earlier, own) = self.effects.commands.split_at(stage);
        let passes_on = own.last().is_some_and(|filter| {
            let lists_variables = earlier
                .last()
                .is_some_and(|last| matches!(last.program.as_str(), "env" | "printenv"));
            FILTERS.contains(&filter.program.as_str())
                && !filter.is_captured
                && !(lists_variables && picks_no_secret(filter))
        });
        // A search whose lines are only counted shows none of them.
        if matches!(own, [counter] if counter.program == "wc") && first < stage {
            self.effects
                .searches
                .retain(|search| search.step != stage - 1);
        }
        if !passes_on {
            self.capture(first..stage);
        }
    }
}

/// `env | grep LANG` and `env | cut -d= -f1` are how people look at the environment safely.
fn picks_no_secret(filter: &Command) -> bool {
    let text = filter.arguments.operand_texts().concat().to_lowercase();
    match filter.program.as_str() {
        "grep" | "egrep" | "rg" => {
            !filter.arguments.has("-v") && !SECRET_WORDS.iter().any(|word| text.contains(word))
        }
        "cut" | "sed" | "awk" => true,
        _ => false,
    }
}

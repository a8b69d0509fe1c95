//! Matches the rule of one trigger against a tool call.

use crate::{
    contract::CallRule,
    effects::{Access, Effects, Use},
    event::Call,
    surroundings::Surroundings,
    text::excerpt,
    verdict::TEXT_MATCH,
    wildcard,
};

/// The first thing in the call that `rule` matches, in words.
///
/// A match counts only if `applies_at` accepts its step. That step is `None` for a match of the
/// call as a whole.
pub(crate) fn call_match(
    rule: &CallRule,
    call: &Call,
    effects: &Effects,
    around: &Surroundings<'_>,
    applies_at: impl Fn(Option<usize>) -> bool,
) -> Option<String> {
    match rule {
        CallRule::Tool(patterns) => {
            for name in call.names() {
                if patterns.iter().any(|pattern| wildcard::fits(pattern, name)) && applies_at(None)
                {
                    return Some(format!("a call of {}", excerpt(&call.tool)));
                }
            }
        }
        CallRule::Command(patterns) => {
            for (step, command) in effects.commands.iter().enumerate() {
                if patterns.iter().any(|pattern| pattern.matches(command)) && applies_at(Some(step))
                {
                    return Some(format!("`{}`", command.source));
                }
            }
        }
        CallRule::Path(rule) => {
            for access in &effects.accesses {
                if rule.matches(access, around) && applies_at(step_of(access, effects)) {
                    return Some(format!(
                        "{} {}",
                        verb(access.kind),
                        show_path(access, around)
                    ));
                }
            }
        }
        CallRule::Content { expression, files } => {
            for access in &effects.accesses {
                if let Some(text) = &access.text
                    && files.matches(access, around)
                    && expression.is_match(text)
                    && applies_at(step_of(access, effects))
                {
                    // The text itself is never shown, since it may be a secret.
                    return Some(format!("{TEXT_MATCH} {}", show_path(access, around)));
                }
            }
        }
    }
    None
}

/// The access of a file tool, or of a bare redirection, belongs to no command.
fn step_of(access: &Access, effects: &Effects) -> Option<usize> {
    if access.step < effects.commands.len() {
        Some(access.step)
    } else {
        None
    }
}

fn verb(kind: Use) -> &'static str {
    match kind {
        Use::Read => "reading",
        Use::Write => "writing",
        Use::Delete => "deleting",
    }
}

fn show_path(access: &Access, around: &Surroundings<'_>) -> String {
    let path = if access.may_be_anywhere() {
        &access.path
    } else {
        &access.real
    };
    excerpt(&around.show(path))
}

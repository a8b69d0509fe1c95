//! Holds each contract against its own examples.

use serde::Serialize;

use crate::{
    contract::{CallRule, Contract, Policy, Trigger},
    effects::{Effects, Use},
    event::{Action, Call},
    judge::{matches_of, message_match},
    surroundings::{BlankMachine, Surroundings},
};

#[derive(Debug, Serialize)]
pub struct ExampleFailure {
    pub contract: String,
    pub file: String,
    pub line: u32,
    pub example: String,
    /// `match` or `pass`.
    pub expected: &'static str,
    pub matched: Option<String>,
}

/// Examples see no file and no variable, and leave `count` and `unless` aside.
pub fn try_examples(policy: &Policy, around: &Surroundings<'_>) -> Vec<ExampleFailure> {
    let mut failures = Vec::new();
    for contract in &policy.contracts {
        // The built-in examples must hold wherever the project lies, so they get a place of their own.
        let is_built_in = !contract.origin.ends_with(".yaml");
        let (root, home) = if is_built_in {
            ("/home/user/project".as_ref(), "/home/user".as_ref())
        } else {
            (around.root, around.home)
        };
        let around = Surroundings {
            root,
            home,
            machine: &BlankMachine,
        };
        for example in &contract.examples {
            let matched = first_match(contract, &example.text, &around);
            if matched.is_some() != example.should_match {
                failures.push(ExampleFailure {
                    contract: contract.id.clone(),
                    file: contract.origin.clone(),
                    line: example.line,
                    example: example.text.clone(),
                    expected: if example.should_match {
                        "match"
                    } else {
                        "pass"
                    },
                    matched,
                });
            }
        }
    }
    failures
}

/// An example is a shell line, or else what its trigger is about: a tool's name, a path, a text or a message.
fn first_match(contract: &Contract, text: &str, around: &Surroundings<'_>) -> Option<String> {
    let line = Call::shell(text, around.root.to_owned());
    let is_one_word = !text.contains(char::is_whitespace);
    contract.triggers.iter().find_map(|trigger| match trigger {
        Trigger::Call { rule, .. } => {
            let other = |kind, paths| Call {
                action: Action::Other {
                    kind,
                    paths,
                    text: None,
                },
                ..line.clone()
            };
            let call = match rule {
                CallRule::Tool(_) if is_one_word => Call {
                    tool: text.to_owned(),
                    ..other(Use::Read, Vec::new())
                },
                CallRule::Path(rule) if is_one_word => {
                    other(rule.access.unwrap_or(Use::Read), vec![text.to_owned()])
                }
                CallRule::Content { expression, .. } if !writes_text(&line, around) => {
                    return expression.is_match(text).then(|| "the text".to_owned());
                }
                _ => line.clone(),
            };
            matches_of(rule, &call, &Effects::of(&call, around), around)
                .next()
                .map(|found| found.what)
        }
        Trigger::Message(rule) => message_match(rule, text, around),
        Trigger::State { .. } | Trigger::Stop { .. } => None,
    })
}

fn writes_text(line: &Call, around: &Surroundings<'_>) -> bool {
    let is_whole = |text: &str| !text.is_empty() && !text.contains(crate::effects::UNKNOWN);
    Effects::of(line, around)
        .accesses
        .iter()
        .any(|access| access.text.as_deref().is_some_and(is_whole))
}

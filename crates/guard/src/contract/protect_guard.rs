//! The contract `protect-guard`, which is always on and keeps an agent from turning the guard off.
//!
//! `profiles/protect-guard.yaml` has the part that is about beleg itself. This module adds what
//! depends on the hosts, the project and the machine.

use std::path::Path;

use super::{
    CallRule, ContentRule, Contract, Example, Trigger,
    expression::{Case, Expression},
    path::{PathPattern, PathRule},
    profiles,
    written::{self, Texts},
};
use crate::{
    effects::Use,
    host::{Host, Protection},
    snapshot,
};

pub(super) const ID: &str = "protect-guard";
const ORIGIN: &str = "built-in";
const TEMPLATE: &str = include_str!("../profiles/protect-guard.yaml");

/// The position just after the template's first trigger, which lists the protected files.
const AFTER_PATH_TRIGGER: usize = 1;

/// The guard's own files outside the project, which the agent must leave alone.
pub(crate) struct Installation<'a> {
    pub(crate) program: &'a Path,
    pub(crate) user_state: &'a Path,
}

/// The contract for a project whose wiki is in the folder `wiki`.
pub(super) fn contract(wiki: &str, installation: &Installation<'_>) -> Contract {
    let mut template = profiles::parse_built_in(TEMPLATE).remove(0);
    for trigger in &mut template.triggers {
        if let Some(patterns) = &mut trigger.pattern {
            fill_placeholders(&mut patterns.value);
        }
        if let Some(arguments) = &mut trigger.args {
            fill_placeholders(&mut arguments.value);
        }
    }
    let mut contract = profiles::check_built_in(&template, ORIGIN);

    // The template's only `content` trigger is the one for signatures.
    for trigger in &mut contract.triggers {
        if let Trigger::Call {
            rule: CallRule::Content(rule),
            ..
        } = trigger
        {
            rule.files
                .patterns
                .push(PathPattern::literal(wiki.as_ref()));
        }
    }
    for host in Host::ALL {
        add_texts_and_examples(&mut contract, &host.spec().protection);
    }
    let own_files = PathRule {
        patterns: vec![
            PathPattern::literal(installation.program),
            PathPattern::literal(installation.user_state),
        ],
        access: Some(Use::Write),
        ..PathRule::default()
    };
    // A snapshot may hold a file that a contract has come to protect since.
    let snapshots = PathRule {
        patterns: vec![PathPattern::literal(
            &installation.user_state.join(snapshot::FOLDER),
        )],
        access: Some(Use::Read),
        ..PathRule::default()
    };
    for rule in [own_files, snapshots] {
        contract.triggers.push(Trigger::Call {
            rule: CallRule::Path(rule),
            count: None,
        });
    }
    contract
}

fn fill_placeholders(list: &mut Texts) {
    let specs = || Host::ALL.iter().map(|host| host.spec());
    let mut filled: Vec<&str> = Vec::new();
    for entry in &list.0 {
        match entry.as_str() {
            "<host files>" => filled.extend(specs().flat_map(|spec| spec.protection.files)),
            "<host commands>" => filled.extend(specs().flat_map(|spec| spec.protection.commands)),
            "<host arguments>" => filled.extend(specs().flat_map(|spec| spec.protection.arguments)),
            "<host programs>" => filled.extend(specs().map(|spec| spec.program)),
            plain => filled.push(plain),
        }
    }
    list.0 = filled.into_iter().map(str::to_owned).collect();
}

fn add_texts_and_examples(contract: &mut Contract, protection: &Protection) {
    for text in protection.texts {
        let expression = Expression::new(text.expression, Case::Sensitive);
        let patterns = PathPattern::parse(text.files).expect("tests load every host's globs");
        let rule = CallRule::Content(Box::new(ContentRule {
            pattern: Some(expression.expect("tests load every host's expressions")),
            files: PathRule {
                patterns,
                ..PathRule::default()
            },
            ..ContentRule::default()
        }));
        // A message names the first trigger that matches, so this goes next to the hosts' files.
        contract
            .triggers
            .insert(AFTER_PATH_TRIGGER, Trigger::Call { rule, count: None });
    }
    for (texts, should_match) in [
        (protection.matching_examples, true),
        (protection.passing_examples, false),
    ] {
        for text in texts {
            contract.examples.push(Example {
                case: written::Example::Text((*text).to_owned()),
                should_match,
                // The example comes from a host's spec, and not from a file.
                line: 0,
            });
        }
    }
}

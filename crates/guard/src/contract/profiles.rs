//! The built-in contracts, which are written in the language that users write theirs in.

use diagnostic::yaml;

use super::{
    CallRule, Contract, Installation, PathRule, Trigger, check, path::PathPattern, written,
};
use crate::effects::Use;

pub(super) const GUARD_ID: &str = "protect-guard";

const PROFILES: [(&str, &str); 3] = [
    ("safety", include_str!("../profiles/safety.yaml")),
    ("secrets", include_str!("../profiles/secrets.yaml")),
    ("socratic", include_str!("../profiles/socratic.yaml")),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    PROFILES.iter().map(|(name, _)| *name)
}

pub(super) fn contracts(profile: &str) -> Vec<Contract> {
    PROFILES
        .iter()
        .filter(|(name, _)| *name == profile)
        .flat_map(|(name, text)| read(name, text))
        .collect()
}

/// The contract that is always on, with the places that differ between machines filled in.
pub(super) fn guard_of_the_guard(wiki: &str, installation: &Installation<'_>) -> Contract {
    let mut contract = read("built-in", include_str!("../profiles/protect-guard.yaml")).remove(0);
    for trigger in &mut contract.triggers {
        if let Trigger::Call {
            rule: CallRule::Content { files, .. },
            ..
        } = trigger
            && files.patterns.is_empty()
        {
            files.patterns.push(PathPattern::literal(wiki.as_ref()));
        }
    }
    let patterns = [installation.program, installation.user_state]
        .map(PathPattern::literal)
        .into();
    let rule = CallRule::Path(PathRule {
        patterns,
        access: Some(Use::Write),
        ..PathRule::default()
    });
    contract.triggers.push(Trigger::Call { rule, count: None });
    contract
}

fn read(origin: &str, text: &str) -> Vec<Contract> {
    let written: Vec<written::Contract> = yaml::parse(text).expect("tests load every profile");
    let contracts = written
        .iter()
        .map(|contract| check::contract(contract, origin, &mut Vec::new()));
    contracts
        .collect::<Result<_, _>>()
        .expect("tests load every profile")
}

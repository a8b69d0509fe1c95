//! The built-in profiles. Their contracts are YAML in `profiles/`, in the form that users write.

use diagnostic::yaml;

use super::{Contract, check::check_contract, written};

/// The name and the text of each profile.
const PROFILES: [(&str, &str); 4] = [
    ("safety", include_str!("../profiles/safety.yaml")),
    ("secrets", include_str!("../profiles/secrets.yaml")),
    (
        "infrastructure",
        include_str!("../profiles/infrastructure.yaml"),
    ),
    ("socratic", include_str!("../profiles/socratic.yaml")),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    PROFILES.iter().map(|(name, _)| *name)
}

/// The contracts of the profile with this name.
pub(super) fn contracts(profile: &str) -> Vec<Contract> {
    let Some((name, text)) = PROFILES.iter().find(|(name, _)| *name == profile) else {
        return Vec::new();
    };
    parse_built_in(text)
        .iter()
        .map(|contract| check_built_in(contract, name))
        .collect()
}

pub(super) fn parse_built_in(text: &str) -> Vec<written::Contract> {
    yaml::parse(text).expect("tests load every built-in contract")
}

pub(super) fn check_built_in(contract: &written::Contract, origin: &str) -> Contract {
    let checked = check_contract(contract, origin, &mut Vec::new());
    Contract {
        sees_indirect: true,
        ..checked.expect("tests load every built-in contract")
    }
}

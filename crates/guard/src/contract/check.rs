//! From the files to one policy.

use std::{collections::BTreeSet, path::Path};

use diagnostic::{Diagnostic, Result};

use super::{
    Contract, Example, Mode, Policy, Since, Unless, anchors, check_trigger, profiles,
    written::{self, choose, mistake},
};
use crate::CONFIG_FILE;

const DEFAULT_PROFILES: [&str; 2] = ["safety", "secrets"];
const DEFAULT_MAX_OVERRIDES: u64 = 3;

pub(super) const MODES: [(&str, Mode); 3] = [
    ("BLOCK", Mode::Block),
    ("ASK", Mode::Ask),
    ("WARN", Mode::Warn),
];

#[derive(Default)]
pub(crate) struct Sources<'a> {
    pub(crate) config: written::Config,
    /// The name and the text of an `opencode-semantic-anchors.yaml`.
    pub(crate) anchors: Option<(&'a str, &'a str)>,
}

/// The guard's own files outside the project, which the agent must leave alone.
pub(crate) struct Installation<'a> {
    pub(crate) program: &'a Path,
    pub(crate) user_state: &'a Path,
}

impl Policy {
    pub(crate) fn check(sources: Sources<'_>, installation: &Installation<'_>) -> Result<Self> {
        let Sources { config, anchors } = sources;
        let mut policy = Self::from_config(&config).map_err(|error| error.in_file(CONFIG_FILE))?;
        policy.warnings = policy
            .warnings
            .into_iter()
            .map(|warning| warning.in_file(CONFIG_FILE))
            .collect();

        if config.profiles.is_none() && config.contracts.is_none() {
            policy.profiles = DEFAULT_PROFILES.map(str::to_owned).into();
        } else if config.profiles.is_none() {
            let hint = "add `profiles: [safety, secrets]`, or `profiles: []` if you want neither";
            let warning =
                Diagnostic::warning("no-profiles", "`safety` and `secrets` are not in force");
            policy
                .warnings
                .push(warning.in_file(CONFIG_FILE).with_hint(hint));
        }
        if let Some((file, text)) = anchors {
            let anchors = anchors::load(file, text).map_err(|error| error.in_file(file))?;
            policy.warnings.extend(
                anchors
                    .warnings
                    .into_iter()
                    .map(|warning| warning.in_file(file)),
            );
            policy.max_overrides = config
                .settings
                .max_overrides
                .or(anchors.max_overrides)
                .unwrap_or(policy.max_overrides);
            policy.profiles.extend(anchors.profiles);
            policy.add_unless_replaced(anchors.contracts);
        }

        let mut seen = BTreeSet::new();
        policy.profiles.retain(|name| seen.insert(name.clone()));
        for name in policy.profiles.clone() {
            policy.add_unless_replaced(profiles::contracts(&name));
        }
        policy
            .contracts
            .push(profiles::guard_of_the_guard(&config.wiki, installation));
        Ok(policy)
    }

    fn from_config(config: &written::Config) -> Result<Self> {
        let names = profiles::names()
            .map(|name| (name, name))
            .collect::<Vec<_>>();
        let profiles = config
            .profiles
            .iter()
            .flatten()
            .map(|name| choose(name, "profile", &names).map(str::to_owned));
        let reactions = [("warn", Mode::Warn), ("block", Mode::Block)];
        let on_error = config
            .settings
            .on_error
            .as_ref()
            .map(|word| choose(word, "reaction", &reactions));
        let mut policy = Self {
            contracts: Vec::new(),
            profiles: profiles.collect::<Result<_>>()?,
            max_overrides: config
                .settings
                .max_overrides
                .unwrap_or(DEFAULT_MAX_OVERRIDES),
            wiki: config.wiki.clone(),
            on_error: on_error.transpose()?.unwrap_or(Mode::Warn),
            warnings: Vec::new(),
        };
        for written in config.contracts.iter().flatten() {
            check_id(&written.id)?;
            if policy.contract(&written.id.value).is_some() {
                return Err(mistake(
                    &written.id,
                    format!("an earlier contract has the id `{}`", written.id.value),
                ));
            }
            policy
                .contracts
                .push(contract(written, CONFIG_FILE, &mut policy.warnings)?);
        }
        Ok(policy)
    }

    fn add_unless_replaced(&mut self, mut contracts: Vec<Contract>) {
        contracts.retain(|contract| self.contract(&contract.id).is_none());
        self.contracts.extend(contracts);
    }
}

pub(super) fn check_id(id: &written::Spanned<String>) -> Result<()> {
    if id.value == profiles::GUARD_ID {
        return Err(mistake(
            id,
            format!("`{}` is always on, and cannot be replaced", id.value),
        ));
    }
    if id.value.trim().is_empty() {
        Err(mistake(id, "a contract needs an id"))
    } else {
        Ok(())
    }
}

pub(super) fn contract(
    written: &written::Contract,
    origin: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Contract> {
    if written.triggers.is_empty() {
        return Err(mistake(
            &written.id,
            format!("the contract `{}` needs a trigger", written.id.value),
        ));
    }
    let examples = written
        .examples
        .iter()
        .flat_map(|examples| [(&examples.r#match, true), (&examples.pass, false)]);
    let examples = examples.flat_map(|(texts, should_match)| {
        texts.iter().map(move |text| Example {
            text: text.value.clone(),
            should_match,
            line: text.referenced.line() as u32,
        })
    });
    Ok(Contract {
        id: written.id.value.clone(),
        mode: choose(&written.mode, "mode", &MODES)?,
        description: written.description.trim().to_owned(),
        instead: written.instead.as_ref().map(|text| text.trim().to_owned()),
        anchor_refs: written
            .anchor_refs
            .as_ref()
            .map(|names| names.0.clone())
            .unwrap_or_default(),
        origin: origin.to_owned(),
        triggers: written
            .triggers
            .iter()
            .map(|trigger| check_trigger::check(trigger, warnings))
            .collect::<Result<_>>()?,
        unless: written.unless.as_ref().map(unless).transpose()?,
        max_overrides: written.max_overrides,
        examples: examples.collect(),
    })
}

fn unless(written: &written::Unless) -> Result<Unless> {
    let moments = [
        ("edit", Since::Edit),
        ("prompt", Since::Prompt),
        ("session", Since::Session),
    ];
    let since = written
        .since
        .as_ref()
        .map(|since| choose(since, "moment", &moments))
        .transpose()?;
    Ok(Unless {
        ran: check_trigger::commands(&written.ran, &written.except_flags)?,
        since: since.unwrap_or(Since::Session),
    })
}

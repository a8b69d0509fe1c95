//! What the crate's tests share: a policy from YAML, and a project on a machine with no files.

use std::path::Path;

use diagnostic::{Result, yaml};
use serde::Deserialize;

use crate::{
    contract::{Installation, Policy, Sources, written},
    surroundings::{BlankMachine, Surroundings},
};

pub(crate) fn nowhere() -> Surroundings<'static> {
    Surroundings {
        root: Path::new("/home/dev/project"),
        home: Path::new("/home/dev"),
        machine: &BlankMachine,
    }
}

pub(crate) fn load(config: &str, anchors: Option<&str>) -> Result<Policy> {
    #[derive(Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct File {
        profiles: Option<Vec<written::Spanned<String>>>,
        contracts: Option<Vec<written::Contract>>,
        settings: written::Settings,
    }
    let File {
        profiles,
        contracts,
        settings,
    } = yaml::parse(config)?;
    let config = written::Config {
        profiles,
        contracts,
        settings,
        wiki: "wiki".to_owned(),
    };
    let installation = Installation {
        program: Path::new("/usr/bin/beleg"),
        user_state: Path::new("/home/dev/.local/state/beleg"),
    };
    Policy::check(
        Sources {
            config,
            anchors: anchors.map(|text| ("anchors.yaml", text)),
        },
        &installation,
    )
}

pub(crate) fn policy(config: &str) -> Policy {
    load(config, None).unwrap()
}

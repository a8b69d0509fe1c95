//! What the crate's tests share: a policy from YAML, a machine with no files, and a real project.

use std::{fs, path::Path};

use diagnostic::{Result, yaml};
use project::root::CONFIG_FILE;
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;
use tempfile::TempDir;

use crate::{
    contract::{AnchorsText, Installation, Policy, written},
    guard::{Guard, Setup},
    surroundings::{BlankMachine, Surroundings},
};

/// The settings for a property test that tries the same cases on every run.
pub(crate) fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    }
}

/// A project on a machine with no files and no variables.
pub(crate) fn blank_surroundings() -> Surroundings<'static> {
    Surroundings {
        root: Path::new("/home/dev/project"),
        home: Path::new("/home/dev"),
        machine: &BlankMachine,
    }
}

/// The policy for the texts of a `beleg.yaml` and of a file of semantic anchors.
pub(crate) fn load(config: &str, anchors: Option<&str>) -> Result<Policy> {
    let installation = Installation {
        program: Path::new("/usr/bin/beleg"),
        user_state: Path::new("/home/dev/.local/state/beleg"),
    };
    let anchors = anchors.map(|text| AnchorsText {
        file: "anchors.yaml",
        text: text.to_owned(),
    });
    Policy::check(&read_config(config)?, anchors, &installation)
}

/// The policy for the text of a valid `beleg.yaml`.
pub(crate) fn policy(config: &str) -> Policy {
    load(config, None).unwrap()
}

fn read_config(text: &str) -> Result<written::Config> {
    #[derive(Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct GuardKeys {
        profiles: Option<Vec<written::Spanned<String>>>,
        contracts: Option<Vec<written::Contract>>,
        settings: written::Settings,
    }

    let keys: GuardKeys = yaml::parse(text)?;
    Ok(written::Config {
        profiles: keys.profiles,
        contracts: keys.contracts,
        settings: keys.settings,
        wiki: "wiki".to_owned(),
    })
}

/// A project within a temporary home folder, on a machine with no variables.
pub(crate) struct ScratchProject {
    setup: Setup<'static>,
    _home: TempDir,
}

impl ScratchProject {
    pub(crate) fn new(config: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let setup = Setup {
            start: home.join("project"),
            user_state: home.join("state"),
            program: home.join("beleg"),
            home,
            build: "test".to_owned(),
            machine: &BlankMachine,
            read_config,
        };
        let project = Self {
            setup,
            _home: folder,
        };
        project.write(CONFIG_FILE, config);
        project
    }

    pub(crate) fn guard(&self) -> Guard<'_> {
        Guard::new(&self.setup)
    }

    /// Writes a file, whose path starts at the project's root.
    pub(crate) fn write(&self, file: &str, text: &str) {
        let path = self.setup.start.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

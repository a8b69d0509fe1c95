//! The guard of one project: where its root is, and which contracts are in force.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use diagnostic::{Diagnostic, Result, text::decode};
use project::root::{self, ANCHORS_FILE, CONFIG_FILE};

use crate::{
    contract::{AnchorsText, Installation, Policy, written},
    host::Host,
    store::{AnchorsBytes, ContractFiles, LastGood, Store},
    surroundings::{Machine, Surroundings},
};

/// What the guard needs from the program around it.
pub struct Setup<'a> {
    /// The folder that the program was started in. It is absolute and holds no symlink.
    pub start: PathBuf,
    /// The user's home folder. It is absolute and holds no symlink.
    pub home: PathBuf,
    /// The user's own folder for beleg's state.
    pub user_state: PathBuf,
    /// The running program's file.
    pub program: PathBuf,
    /// A text that changes whenever the program does.
    pub build: String,
    /// The view of the disk and the variables.
    pub machine: &'a dyn Machine,
    /// Reads the text of a whole `beleg.yaml`, of which the guard knows only its own keys.
    pub read_config: fn(&str) -> Result<written::Config>,
}

/// The guard of one project.
pub struct Guard<'a> {
    /// The project's folder. It is absolute and holds no symlink.
    pub root: PathBuf,
    pub(crate) setup: &'a Setup<'a>,
    pub(crate) store: Store,
}

/// The policy that a hook judges by.
pub(crate) struct PolicyInForce {
    pub(crate) policy: Policy,
    /// What is wrong with the files, if the policy is a fallback for that reason.
    pub(crate) error: Option<Diagnostic>,
}

impl<'a> Guard<'a> {
    /// The guard of the project that the program was started in.
    pub fn new(setup: &'a Setup<'a>) -> Self {
        Self::at(root::for_guard(&setup.start), setup)
    }

    pub(crate) fn at(root: PathBuf, setup: &'a Setup<'a>) -> Self {
        Self {
            store: Store::new(&root),
            root,
            setup,
        }
    }

    /// What a verdict may know of this project and this machine.
    pub fn surroundings(&self) -> Surroundings<'_> {
        Surroundings {
            root: &self.root,
            home: &self.setup.home,
            machine: self.setup.machine,
        }
    }

    /// Reads and checks the contracts. The policy has their examples and warnings.
    pub fn policy(&self) -> Result<Policy> {
        self.check(&self.read_contract_files()?)
    }

    /// The policy for a hook, which must be quick and cannot fail. It may lack examples and
    /// warnings. If the files are broken, it is the last good policy, or else the default one.
    pub(crate) fn policy_in_force(&self) -> PolicyInForce {
        let mut last_good = self.store.last_good(&self.setup.build);
        let files = match self.read_contract_files() {
            Ok(files) => files,
            Err(error) => return self.fall_back(last_good, error),
        };
        if let Some(last_good) = &mut last_good
            && last_good.files == files
            && let Some(policy) = last_good.policy.take()
        {
            return PolicyInForce {
                policy,
                error: None,
            };
        }
        log::debug!("checking the contracts of {}", self.root.display());
        match self.check(&files) {
            Ok(policy) => {
                // If nothing can be written, the hook reports that when it comes to the log.
                let _ = self
                    .store
                    .save_last_good(&files, &self.setup.build, &policy);
                PolicyInForce {
                    policy,
                    error: None,
                }
            }
            Err(error) => self.fall_back(last_good, error),
        }
    }

    fn fall_back(&self, last_good: Option<LastGood>, mut error: Diagnostic) -> PolicyInForce {
        let last_policy = match last_good {
            Some(LastGood {
                policy: Some(policy),
                ..
            }) => Some(policy),
            Some(LastGood { files, .. }) => self.check(&files).ok(),
            None => None,
        };
        let policy = if let Some(policy) = last_policy {
            error.message += ". Until that is mended, the last good contracts stay in force";
            policy
        } else {
            error.message += ". Until that is mended, only the default profiles are in force";
            self.check(&ContractFiles::default())
                .expect("the defaults are valid")
        };
        PolicyInForce {
            policy,
            error: Some(error),
        }
    }

    fn check(&self, files: &ContractFiles) -> Result<Policy> {
        let config = decode(files.config.as_deref().unwrap_or_default())
            .and_then(|text| (self.setup.read_config)(&text))
            .map_err(|error| error.in_file(CONFIG_FILE))?;
        let mut anchors = None;
        if let Some(AnchorsBytes { file, bytes }) = &files.anchors {
            let text = decode(bytes).map_err(|error| error.in_file(file))?;
            anchors = Some(AnchorsText { file, text });
        }
        let installation = Installation {
            program: &self.setup.program,
            user_state: &self.setup.user_state,
        };
        Policy::check(&config, anchors, &installation)
    }

    fn read_contract_files(&self) -> Result<ContractFiles> {
        let anchors = self.read_anchors_file()?;
        let config = self.read_if_present(&self.root.join(CONFIG_FILE))?;
        Ok(ContractFiles { config, anchors })
    }

    /// Only the first file of semantic anchors counts, as in the plugin whose format it has.
    fn read_anchors_file(&self) -> Result<Option<AnchorsBytes>> {
        for folder in self.anchors_folders() {
            let path = folder.join(ANCHORS_FILE);
            if let Some(bytes) = self.read_if_present(&path)? {
                return Ok(Some(AnchorsBytes {
                    file: self.surroundings().show(&path),
                    bytes,
                }));
            }
        }
        Ok(None)
    }

    /// The folders that may hold that file, in the order in which they are tried.
    fn anchors_folders(&self) -> Vec<PathBuf> {
        let mut in_project = Vec::new();
        let mut in_home = Vec::new();
        for host in Host::ALL {
            if let Some(folders) = &host.spec().anchors_folders {
                in_project.push(self.root.join(folders.in_project));
                in_home.push(self.setup.home.join(folders.in_home));
            }
        }
        [in_project, vec![self.root.clone()], in_home].concat()
    }

    fn read_if_present(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        match fs::read(path) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(cause) => match cause.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(None),
                _ => Err(Diagnostic::io(
                    "read",
                    self.surroundings().show(path),
                    &cause,
                )),
            },
        }
    }
}

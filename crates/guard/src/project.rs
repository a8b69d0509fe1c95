//! The guard of one project: where its root is, and which contracts are in force.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use diagnostic::{Diagnostic, Result, text::decode};

use crate::{
    contract::{ANCHORS_FILE, Installation, Policy, Sources, written},
    event::Call,
    host::Host,
    session::Session,
    store::{self, Entry, Store, Texts},
    surroundings::{Machine, Surroundings},
};

pub const CONFIG_FILE: &str = "beleg.yaml";

/// What the guard needs from the program around it.
pub struct Setup<'a> {
    /// The folder that the program was started in. Like `home`, it is absolute and holds no symlink.
    pub start: PathBuf,
    pub home: PathBuf,
    /// The user's own folder for beleg's state.
    pub user_state: PathBuf,
    pub program: PathBuf,
    /// Changes whenever the program does.
    pub build: String,
    pub machine: &'a dyn Machine,
    /// Reads the text of a whole `beleg.yaml`, of which the guard knows only its own keys.
    pub read_config: fn(&str) -> Result<written::Config>,
}

pub struct Guard<'a> {
    pub root: PathBuf,
    pub(crate) setup: &'a Setup<'a>,
    pub(crate) store: Store,
}

/// The policy to judge by, and what is wrong with the files if that is an older one.
pub struct InForce {
    pub policy: Policy,
    pub broken: Option<Diagnostic>,
}

impl<'a> Guard<'a> {
    pub fn new(setup: &'a Setup<'a>) -> Self {
        Self::at(find_root(&setup.start), setup)
    }

    pub(crate) fn at(root: PathBuf, setup: &'a Setup<'a>) -> Self {
        Self {
            store: Store::new(&root),
            root,
            setup,
        }
    }

    pub fn surroundings(&self) -> Surroundings<'_> {
        Surroundings {
            root: &self.root,
            home: &self.setup.home,
            machine: self.setup.machine,
        }
    }

    /// A call of the shell in the folder that the program was started in.
    pub fn shell_call(&self, line: &str) -> Call {
        Call::shell(line, self.setup.start.clone())
    }

    /// The policy that the files give now, with its examples and warnings.
    pub fn policy(&self) -> Result<Policy> {
        self.check(&self.read_texts()?)
    }

    /// The same policy, quickly. If the files are broken, it is the last good one, or else the default.
    pub fn policy_in_force(&self) -> InForce {
        let (texts, last_good) = (self.read_texts(), self.store.last_good(&self.setup.build));
        let (good_texts, cached) =
            last_good.map_or((None, None), |good| (Some(good.texts), good.policy));
        let is_unchanged = texts.as_ref().ok() == good_texts.as_ref();
        let (cached, broken) = match (cached, texts) {
            (Some(policy), _) if is_unchanged => {
                return InForce {
                    policy,
                    broken: None,
                };
            }
            (cached, Err(error)) => (cached, error),
            (cached, Ok(texts)) => match self.check(&texts) {
                Ok(policy) => {
                    // Where nothing can be written, the hook says so when it comes to the log.
                    let _ = self.store.keep_as_good(&texts, &self.setup.build, &policy);
                    return InForce {
                        policy,
                        broken: None,
                    };
                }
                Err(error) => (cached, error),
            },
        };
        let policy = cached.or_else(|| self.check(&good_texts?).ok());
        let fallback = if policy.is_some() {
            "the last good contracts stay"
        } else {
            "only the default profiles are"
        };
        let message = format!(
            "{}. Until that is mended, {fallback} in force",
            broken.message
        );
        let policy = policy.unwrap_or_else(|| {
            self.check(&Texts::default())
                .expect("the defaults are valid")
        });
        InForce {
            policy,
            broken: Some(Diagnostic { message, ..broken }),
        }
    }

    /// Oldest first.
    pub fn log(&self) -> Result<Vec<Entry>> {
        self.store
            .entries()
            .map_err(|cause| Diagnostic::io("read", store::FOLDER, &cause))
    }

    pub fn session(&self, host: Host, id: &str) -> Option<Session> {
        self.store.peek_at_session(&store::session_name(host, id))
    }

    fn check(&self, texts: &Texts) -> Result<Policy> {
        let config = decode(texts.config.as_deref().unwrap_or_default())
            .and_then(|text| (self.setup.read_config)(&text));
        let config = config.map_err(|error| error.in_file(CONFIG_FILE))?;
        let anchors = texts
            .anchors
            .as_ref()
            .map(|(name, bytes)| match decode(bytes) {
                Ok(text) => Ok((name, text)),
                Err(error) => Err(error.in_file(name)),
            });
        let anchors = anchors.transpose()?;
        let sources = Sources {
            config,
            anchors: anchors
                .as_ref()
                .map(|(name, text)| (name.as_str(), text.as_str())),
        };
        Policy::check(
            sources,
            &Installation {
                program: &self.setup.program,
                user_state: &self.setup.user_state,
            },
        )
    }

    fn read_texts(&self) -> Result<Texts> {
        let around = self.surroundings();
        let read = |path: PathBuf| match fs::read(&path) {
            Ok(bytes) => Ok(Some((around.show(&path), bytes))),
            Err(cause)
                if matches!(
                    cause.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                Ok(None)
            }
            Err(cause) => Err(Diagnostic::io("read", around.show(&path), &cause)),
        };
        let folders = [
            self.root.join(".opencode"),
            self.root.clone(),
            self.setup.home.join(".config/opencode"),
        ];
        let anchors = folders
            .iter()
            .find_map(|folder| read(folder.join(ANCHORS_FILE)).transpose())
            .transpose()?;
        Ok(Texts {
            config: read(self.root.join(CONFIG_FILE))?.map(|(_, bytes)| bytes),
            anchors,
        })
    }
}

/// The nearest folder with contracts, within the repository; else the repository; else `start`.
pub(crate) fn find_root(start: &Path) -> PathBuf {
    let anchors_of_opencode = format!(".opencode/{ANCHORS_FILE}");
    let signs = [CONFIG_FILE, ".git", ANCHORS_FILE, &anchors_of_opencode];
    let root = start
        .ancestors()
        .find(|folder| signs.iter().any(|sign| folder.join(sign).exists()))
        .unwrap_or(start);
    root.canonicalize().unwrap_or_else(|_| root.to_owned())
}

//! What the user has chosen for a case on this machine.
//!
//! These choices decide where a key is sent and what a command may read. So they are no part of
//! the journal or of an export, and they never hold a URL.

use std::path::PathBuf;

use diagnostic::{Diagnostic, Result};
use serde::{Deserialize, Serialize};

use super::Folder;
use crate::repository::Repository;

const CHOICES_FILE: &str = "local.json";

/// The choices that last from one run of a case to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LocalChoices {
    /// The root of the checkout in which the choices were made.
    root: String,
    /// The model's name, or the empty text if none has been chosen.
    model: String,
    /// Whether the model was reached at an address that the user gave.
    had_own_url: bool,
    /// Whether the user typed the repro command, so that it may read the paths that it names.
    pub trusts_command: bool,
    /// Further files and folders that the repro command may read.
    pub readable: Vec<PathBuf>,
}

impl LocalChoices {
    /// The choices of a new case in this repository.
    pub fn new(repository: &Repository) -> Self {
        Self {
            root: repository.root().display().to_string(),
            ..Self::default()
        }
    }

    /// Reads a case's choices. Those that were made in another checkout do not count, because they
    /// may have come with a folder that someone else copied or committed.
    pub fn load(folder: &Folder, repository: &Repository) -> Result<Self> {
        let fresh = Self::new(repository);
        match folder.read_json::<Self>(CHOICES_FILE)? {
            Some(stored) if stored.root == fresh.root => Ok(stored),
            Some(_) => {
                log::debug!(
                    "the choices of the case {} are from another checkout",
                    folder.id
                );
                Ok(fresh)
            }
            None => Ok(fresh),
        }
    }

    /// Stores the choices for the case's next run.
    pub fn save(&self, folder: &Folder) -> Result<()> {
        folder.write_json(CHOICES_FILE, self)
    }

    /// The model's name, or the empty text if none has been chosen.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// Settles the model for this run: the `named` one, or else the one from the last run.
    ///
    /// `has_own_url` says whether the user has given an address for a model in this run. A model
    /// that had one must have one again, or the case's code would go to the provider's own server.
    pub fn choose_model(
        &mut self,
        named: Option<&str>,
        has_own_url: impl FnOnce(&str) -> bool,
    ) -> Result<()> {
        if let Some(model) = named
            && model != self.model
        {
            self.model = model.to_owned();
            self.had_own_url = false;
        }
        let has_own_url = has_own_url(&self.model);
        if self.had_own_url && !has_own_url {
            let message = format!(
                "the case has used `{}` at an address of yours, which is not stored",
                self.model
            );
            return Err(Diagnostic::error("no-model-url", message)
                .with_hint("pass --model-url again, or name another --model"));
        }
        self.had_own_url = has_own_url;
        Ok(())
    }

    /// Whether these choices replace the model of the `earlier` ones with another.
    pub fn changes_model_of(&self, earlier: &Self) -> bool {
        !earlier.model.is_empty() && earlier.model != self.model
    }
}

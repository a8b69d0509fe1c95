//! A whole case in memory, for reports, replays and exports.

use std::collections::BTreeMap;

use diagnostic::{Diagnostic, Result};
use evidence::Digest;

use super::{Folder, Spending};
use crate::{
    journal::{Entry, Evidence},
    state::{State, window::EvidenceTexts},
};

/// A case with its journal, its state and the checked texts of all its evidence.
pub struct Record {
    /// The case's id.
    pub id: String,
    /// What the case has spent.
    pub spending: Spending,
    pub(crate) journal: Vec<Entry>,
    pub(super) state: State,
    pub(super) texts: BTreeMap<Digest, String>,
}

impl Record {
    /// Reads all of a case from its folder.
    pub fn of(folder: &Folder) -> Result<Self> {
        let (journal, state) = folder.read_journal()?;
        let spending = folder.spending()?;
        let mut texts = BTreeMap::new();
        for evidence in &state.evidence {
            texts.insert(evidence.text, folder.text_of(evidence)?);
        }
        Ok(Self {
            id: folder.id.clone(),
            spending,
            journal,
            state,
            texts,
        })
    }

    /// The state after the whole journal.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The whole text of a piece of this case's evidence.
    pub(crate) fn text_of(&self, evidence: &Evidence) -> Option<&str> {
        self.texts.get(&evidence.text).map(String::as_str)
    }
}

impl EvidenceTexts for Record {
    fn text(&self, evidence: &Evidence) -> Result<String> {
        match self.text_of(evidence) {
            Some(text) => Ok(text.to_owned()),
            None => Err(Diagnostic::error(
                "damaged-case",
                "some of its evidence is missing",
            )),
        }
    }
}

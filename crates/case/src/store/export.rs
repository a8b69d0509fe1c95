//! A whole case as one portable JSON file.

use std::collections::BTreeMap;

use diagnostic::{Diagnostic, Result, text::decode};
use evidence::Digest;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Cases, Folder, Spending, fold, is_id, journal::check_version};
use crate::{
    State,
    journal::{Entry, Evidence, FORMAT_VERSION},
    window::Texts,
};

const FORMAT: &str = "beleg case";

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    format: &'a str,
    version: u64,
    /// Of the text of `case`.
    digest: Digest,
    #[serde(borrow)]
    case: &'a RawValue,
}

/// All of a case, in memory.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub id: String,
    pub journal: Vec<Entry>,
    evidence: BTreeMap<Digest, String>,
    pub spending: Spending,
}

impl Record {
    pub fn of(folder: &Folder) -> Result<Self> {
        let mut record = Self {
            id: folder.id.clone(),
            journal: folder.entries()?,
            evidence: BTreeMap::new(),
            spending: folder.spending()?,
        };
        for evidence in record.state()?.evidence {
            record
                .evidence
                .insert(evidence.text, folder.text(&evidence)?);
        }
        Ok(record)
    }

    /// Checks all of an export before anything of it is used.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes).map_err(|error| damaged(error.message))?;
        let envelope: Envelope<'_> = serde_json::from_str(&text).map_err(damaged)?;
        check_version(envelope.version)?;
        if (envelope.format, envelope.version) != (FORMAT, FORMAT_VERSION.into())
            || Digest::of(envelope.case.get()) != envelope.digest
        {
            return Err(damaged("it does not match its checksum"));
        }
        let record: Self = serde_json::from_str(envelope.case.get()).map_err(damaged)?;
        record
            .state()?
            .evidence
            .iter()
            .try_for_each(|evidence| record.text(evidence).map(drop))?;
        if is_id(&record.id) {
            Ok(record)
        } else {
            Err(damaged("its id is no id"))
        }
    }

    pub fn write(&self) -> String {
        let case = serde_json::to_string_pretty(self)
            .and_then(RawValue::from_string)
            .expect("a case is strings, lists and numbers");
        let envelope = Envelope {
            format: FORMAT,
            version: FORMAT_VERSION.into(),
            digest: Digest::of(case.get()),
            case: &case,
        };
        serde_json::to_string(&envelope).expect("so is its envelope") + "\n"
    }

    pub fn state(&self) -> Result<State> {
        fold(None, &self.journal)
            .map_err(|number| damaged(format!("entry {number} is out of order")))
    }

    /// A piece of evidence's whole text.
    pub fn text_of(&self, evidence: &Evidence) -> Option<&str> {
        self.evidence.get(&evidence.text).map(String::as_str)
    }
}

impl Texts for Record {
    fn text(&self, evidence: &Evidence) -> Result<String> {
        let text = self
            .text_of(evidence)
            .filter(|text| Digest::of(text) == evidence.text);
        text.map(str::to_owned)
            .ok_or_else(|| damaged("some of its evidence is missing"))
    }
}

impl Cases {
    /// Adds the case, or brings an earlier state of it up to date. It never takes an entry away.
    pub fn import(&self, record: &Record) -> Result<Folder> {
        let add = |folder: &Folder, known: usize| {
            record
                .evidence
                .values()
                .try_for_each(|text| folder.save_text(text))?;
            if record.spending.account.held_tokens >= folder.spending()?.account.held_tokens {
                folder.save_spending(&record.spending)?;
            }
            folder.append(&record.journal[known..])
        };
        let folder = self.folder(&record.id);
        if !folder.path.exists() {
            return self.create(&record.id, |folder| add(folder, 0));
        }
        let _lock = folder.lock()?;
        folder.recover()?;
        let known = folder.entries()?;
        if !record.journal.starts_with(&known) {
            return Err(Diagnostic::error(
                "case-exists",
                format!(
                    "the case {} is here already, and has gone on since",
                    record.id
                ),
            )
            .with_hint("to replace it, delete its folder in .beleg/cases first"));
        }
        if known.len() < record.journal.len() {
            add(&folder, known.len())?;
        }
        Ok(folder)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        "damaged-export",
        format!("this is no whole export of a case: {cause}"),
    )
    .with_hint("export the case again")
}

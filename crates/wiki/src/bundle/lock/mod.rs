//! The lock holds what beleg last rendered for each page, and what the wiki remembers as a whole.
//!
//! Its files are laid out so that git can merge them. Users commit these files, so the serde names
//! of the types here never change.

mod article;
mod base;
mod claims;
mod former_wording;
mod record;
mod record_file;
mod rendering;
mod repeats;
mod v1;
mod versions;

use std::{collections::BTreeSet, fmt::Display};

use diagnostic::{Diagnostic, Result};
use project::{RelPath, RelPathBuf};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;

pub(crate) use self::{
    article::{Article, Form, Part, PartKind, Section, Sentence, Support},
    claims::{Worded, WordedClaim, Wording},
    former_wording::FormerWording,
    record::{Record, Signature},
    record_file::decode_record,
    rendering::{CitedSource, Kind, Rendering, SourceSection},
};
use super::conflict;

/// The newest version of the lock. Each file has the lowest version that can hold what it says, so
/// that an upgrade rewrites no file without need.
const NEWEST_VERSION: u32 = 2;

/// The version of the files whose layout has not changed since the first release.
pub(super) const FIRST_VERSION: u32 = 1;

pub(crate) const LOCK_FOLDER: &RelPath = RelPath::new(".lock");
pub(crate) const MANIFEST_FILE: &RelPath = RelPath::new(".lock/wiki.json");
pub(crate) const INDEX_RECORD_FILE: &RelPath = RelPath::new(".lock/index.txt");
pub(crate) const RECORDS_FOLDER: &RelPath = RelPath::new(".lock/pages");

/// The file that holds a page's record.
pub(crate) fn record_file(page: &RelPath) -> RelPathBuf {
    let name = page.strip_suffix(".md").unwrap_or(page);
    format!("{RECORDS_FOLDER}/{name}.json").into()
}

/// The page whose record is in `file`, if that is a record's file.
pub(crate) fn page_of(file: &RelPath) -> Option<RelPathBuf> {
    let name = file
        .strip_prefix(RECORDS_FOLDER.as_str())?
        .strip_prefix('/')?
        .strip_suffix(".json")?;
    Some(format!("{name}.md").into())
}

/// What the wiki remembers as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// The folders and files that were ever named to `compile`.
    pub(crate) paths: BTreeSet<RelPathBuf>,
    /// Every term that discovery has proposed, so that one which a person deleted stays deleted.
    pub(crate) discovered: BTreeSet<String>,
    /// The kinds of file that the wiki reads beside those of the first release. It needs version 2.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) formats: BTreeSet<String>,
    /// The folders and files that were ever named to `compile --code`. It needs version 2.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) code: BTreeSet<RelPathBuf>,
    /// The folders and files that were purged while they existed. It needs version 2.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) purged: BTreeSet<RelPathBuf>,
}

/// What one of the lock's JSON files holds.
pub(crate) trait LockFile {
    /// The file's text.
    fn encode(&self) -> String;
}

impl LockFile for Manifest {
    fn encode(&self) -> String {
        if self.formats.is_empty() && self.code.is_empty() && self.purged.is_empty() {
            encode(FIRST_VERSION, self)
        } else {
            encode(NEWEST_VERSION, self)
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    data: T,
}

pub(super) fn encode(version: u32, data: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(&Versioned { version, data });
    json.expect("the lock holds only strings, lists and structs") + "\n"
}

pub(crate) fn decode_manifest(bytes: &[u8]) -> Result<Manifest> {
    decode(bytes)
}

/// Reads a file that has the same shape in both versions. A newer format may have another, so the
/// version is read first.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let file: Versioned<&RawValue> =
        serde_json::from_slice(bytes).map_err(|cause| unreadable(bytes, cause))?;
    if file.version > NEWEST_VERSION {
        return Err(newer_format(file.version));
    }
    serde_json::from_str(file.data.get()).map_err(damaged)
}

/// The error for a file that is no JSON.
fn unreadable(bytes: &[u8], cause: serde_json::Error) -> Diagnostic {
    if conflict::is_in(bytes) {
        damaged("it has git's conflict markers").with_hint(conflict::HINT)
    } else {
        damaged(cause)
    }
}

fn damaged(cause: impl Display) -> Diagnostic {
    Diagnostic::error("damaged-lock", format!("the lock is damaged: {cause}"))
        .with_hint("restore it from git, or else delete it")
}

fn newer_format(version: u32) -> Diagnostic {
    let message = format!("it has format {version}, and this beleg knows only {NEWEST_VERSION}");
    Diagnostic::error("newer-format", message).with_hint("upgrade beleg")
}

//! The lock holds what beleg last rendered for each page, and what the wiki remembers as a whole.
//!
//! Its files have one value a line, so that git can merge them. Users commit these files, so the
//! serde names of the types here never change.

mod article;
mod claims;
mod record;
mod rendering;
mod v1;

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};
use project::{RelPath, RelPathBuf};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub(crate) use self::{
    article::{Article, Form, Part, PartKind, Section, Sentence, Support},
    claims::{Worded, WordedClaim, Wording},
    record::{Record, Signature},
    rendering::{CitedSource, Kind, Rendering, SourceSection},
};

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
}

/// What one of the lock's JSON files holds.
pub(crate) trait LockFile: Serialize {
    /// The version that the file is written with.
    fn version(&self) -> u32 {
        FIRST_VERSION
    }
}

impl LockFile for Record {
    fn version(&self) -> u32 {
        NEWEST_VERSION
    }
}

impl LockFile for Manifest {
    fn version(&self) -> u32 {
        if self.formats.is_empty() && self.code.is_empty() {
            FIRST_VERSION
        } else {
            NEWEST_VERSION
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    data: T,
}

pub(crate) fn encode(data: &impl LockFile) -> String {
    let json = serde_json::to_string_pretty(&Versioned {
        version: data.version(),
        data,
    });
    json.expect("the lock holds only strings, lists and structs") + "\n"
}

/// Reads a page's record of any version.
pub(crate) fn decode_record(bytes: &[u8]) -> Result<Record> {
    decode(bytes).or_else(|error| match serde_json::from_slice(bytes) {
        Ok(Versioned::<v1::Record> {
            version: FIRST_VERSION,
            data,
        }) => Ok(data.into()),
        _ => Err(error),
    })
}

/// Reads a file of the lock. The error tells a newer format from damage.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let cause = match serde_json::from_slice::<Versioned<T>>(bytes) {
        Ok(file) if file.version <= NEWEST_VERSION => return Ok(file.data),
        Ok(file) => return Err(newer_format(file.version)),
        Err(cause) => cause,
    };
    // A newer format may have another shape, so its version is read alone.
    #[derive(Deserialize)]
    struct Version {
        version: u32,
    }
    if let Ok(Version { version }) = serde_json::from_slice(bytes)
        && version > NEWEST_VERSION
    {
        return Err(newer_format(version));
    }
    let hint = "after a git merge, take either side of this file and of its page; \
                else restore or delete it";
    Err(Diagnostic::error("damaged-lock", format!("the lock is damaged: {cause}")).with_hint(hint))
}

fn newer_format(version: u32) -> Diagnostic {
    let message = format!("it has format {version}, and this beleg knows only {NEWEST_VERSION}");
    Diagnostic::error("newer-format", message).with_hint("upgrade beleg")
}

//! The stored wiki: its pages, index, log and lock, and how they are read, merged and written.

mod folder;
pub(crate) mod index;
pub mod lock;
pub(crate) mod log;
pub(crate) mod merge;
pub mod page;
mod transaction;
pub mod verification;

pub use self::folder::Folder;
pub(crate) use self::{
    folder::Snapshot,
    transaction::{Change, Transaction},
};

/// The file in which people and discovery list the terms that get a topic page.
pub(crate) const TERMS_FILE: &str = "terms.yaml";

/// Whether `folder` holds a compiled wiki.
pub fn is_wiki(folder: &std::path::Path) -> bool {
    folder.join(lock::MANIFEST_FILE).is_file()
}

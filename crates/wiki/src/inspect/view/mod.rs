//! A read-only view of a compiled wiki, as plain data. The site is made from it.
//!
//! [`Wiki::read`] gives a [`Library`] of [`Page`]s, each with its [`Block`]s, its checked
//! [`Claim`]s and its [`Status`]. Nothing here shows how the wiki is stored.

mod block;
mod library;
mod page;
mod status;

pub use self::{
    block::{Block, BlockKey},
    library::{Library, Wiki},
    page::{Citation, Claim, HistoryEntry, Page},
    status::{Check, Status},
};
pub use super::audit::{Author, Standing};

/// The path of the index within the wiki.
pub const INDEX_FILE: &project::RelPath = crate::bundle::page::INDEX_FILE;

/// The path of the log within the wiki.
pub const LOG_FILE: &project::RelPath = crate::bundle::page::LOG_FILE;

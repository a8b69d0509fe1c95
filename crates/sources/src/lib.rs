//! Turns a file into a `Document`: a title, facts, and passages under their headings.
//!
//! [`file::read_document`] picks a reader from [`mod@format`], which turns the file's bytes into
//! blocks. [`document`] then finds the title and the facts, and cuts the blocks into passages.
//! [`symbols`] makes a document of a file of code.
//!
//! Internal to beleg: this crate has no stable interface.

#![warn(missing_docs)]

pub mod document;
mod field_line;
pub mod file;
pub mod format;
pub mod frontmatter;
pub mod names;
pub mod references;
pub mod slug;
pub mod symbols;
#[cfg(test)]
mod testing;
pub mod vocabulary;

//! C and C++.

mod include_folders;
pub(super) mod macros;
mod read;
mod resolve;
#[cfg(test)]
mod tests;

pub(super) use self::{read::read, resolve::CResolver};

/// Whether other files are meant to include this one.
pub(super) fn is_header(path: &str) -> bool {
    matches!(path.rsplit('.').next(), Some("h" | "hh" | "hpp" | "hxx"))
}

//! Digests of a repository's files, by which a case notices that they have changed.

use evidence::Digest;
use rayon::prelude::*;

use super::{Content, Repository};

impl Repository {
    /// A digest of the names and contents of all listed files.
    pub(crate) fn tree_digest(&self) -> Digest {
        let describe = |path: &String| {
            let digest = self.bytes_of_listed(path).map(|bytes| digest_of(&bytes));
            // Journals store the result, so this spelling is part of their format.
            format!("{path} {digest:?}")
        };
        let files: Vec<String> = self.files().par_iter().map(describe).collect();
        Digest::of_parts(files)
    }
}

impl Content {
    /// A digest of the text, or of the note that stands in for it.
    pub(crate) fn digest(&self) -> Digest {
        match self {
            Self::Text(text) => digest_of(text.as_bytes()),
            note => digest_of(note.to_string().as_bytes()),
        }
    }
}

/// Carriage returns are left out, because checkouts of one commit may differ in their line ends.
fn digest_of(bytes: &[u8]) -> Digest {
    if memchr::memchr(b'\r', bytes).is_none() {
        return Digest::of(bytes);
    }
    let without_returns: Vec<u8> = bytes
        .iter()
        .copied()
        .filter(|byte| *byte != b'\r')
        .collect();
    Digest::of(without_returns)
}

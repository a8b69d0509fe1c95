//! Content digests.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The first 64 bits of a BLAKE3 hash, written as 16 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest(u64);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::shorten(blake3::hash(bytes.as_ref()))
    }

    /// The digest of a sequence, in which the borders between parts count.
    pub fn of_parts(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in parts {
            hasher
                .update(&(part.as_ref().len() as u64).to_le_bytes())
                .update(part.as_ref());
        }
        Self::shorten(hasher.finalize())
    }

    fn shorten(hash: blake3::Hash) -> Self {
        Self(u64::from_be_bytes(std::array::from_fn(|index| {
            hash.as_bytes()[index]
        })))
    }

    pub fn number(self) -> u64 {
        self.0
    }

    /// Six hex digits, enough to tell apart names that would otherwise be equal.
    pub fn tag(self) -> String {
        format!("{:06x}", self.0 >> 40)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Digest {
    type Error = std::num::ParseIntError;

    fn try_from(hex: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&hex, 16).map(Self)
    }
}

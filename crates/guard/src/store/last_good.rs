//! The last configuration that was right, and the policy made of it, so that a hook need not parse YAML.

use std::{
    fs,
    io::{self, Write},
};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::Store;
use crate::contract::Policy;

const FILE: &str = "contracts.bin";
const VERSION: u8 = 1;

/// The files that contracts come from, as they were read.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Texts {
    pub(crate) config: Option<Vec<u8>>,
    /// With the file's name.
    pub(crate) anchors: Option<(String, Vec<u8>)>,
}

pub(crate) struct LastGood {
    pub(crate) texts: Texts,
    /// None if another build made it. The texts outlast builds.
    pub(crate) policy: Option<Policy>,
}

impl Store {
    pub(crate) fn last_good(&self, build: &str) -> Option<LastGood> {
        let bytes = fs::read(self.path(FILE)).ok()?;
        let ((version, texts, maker), rest): ((u8, Texts, &str), _) =
            postcard::take_from_bytes(&bytes).ok()?;
        let policy = (maker == build)
            .then(|| postcard::from_bytes(rest).ok())
            .flatten();
        (version == VERSION).then_some(LastGood { texts, policy })
    }

    pub(crate) fn keep_as_good(
        &self,
        texts: &Texts,
        build: &str,
        policy: &Policy,
    ) -> io::Result<()> {
        let bytes =
            postcard::to_stdvec(&(VERSION, texts, build, policy)).map_err(io::Error::other)?;
        self.create()?;
        let mut file = NamedTempFile::new_in(self.path(""))?;
        file.write_all(&bytes)?;
        file.persist(self.path(FILE))
            .map(drop)
            .map_err(io::Error::from)
    }
}

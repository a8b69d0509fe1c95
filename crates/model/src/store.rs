//! Every answer, kept by request and attempt before it is used, so that none is paid for twice.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
};

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use serde::{Deserialize, Serialize};

use crate::Reply;

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    reply: Reply,
}

pub(crate) struct Store(pub(crate) PathBuf);

impl Store {
    fn path(&self, key: Digest) -> PathBuf {
        self.0.join(format!("{key}.json"))
    }

    pub(crate) fn get(&self, key: Digest) -> Option<Reply> {
        let stored: Stored = serde_json::from_slice(&fs::read(self.path(key)).ok()?).ok()?;
        (stored.version == FORMAT_VERSION).then_some(stored.reply)
    }

    pub(crate) fn put(&self, key: Digest, reply: &Reply) -> Result<()> {
        let write = || -> io::Result<()> {
            fs::create_dir_all(&self.0)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
            file.write_all(&serde_json::to_vec(&Stored {
                version: FORMAT_VERSION,
                reply: reply.clone(),
            })?)?;
            file.persist(self.path(key))
                .map(drop)
                .map_err(io::Error::from)
        };
        write().map_err(|cause| Diagnostic::io("write", self.0.display(), &cause))
    }
}

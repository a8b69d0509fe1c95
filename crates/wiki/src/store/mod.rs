//! The wiki on disk: reading it, changing it all at once, and the local cache beside it.

mod cache;
mod snapshot;
mod transaction;

pub(crate) use self::{
    cache::{Cache, LOCAL_FOLDER},
    snapshot::{Folder, Snapshot},
    transaction::{Change, Transaction},
};

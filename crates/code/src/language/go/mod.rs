//! Go.

mod modules;
mod read;
mod resolve;
#[cfg(test)]
mod tests;

pub(super) use self::{read::read, resolve::GoResolver};

//! Python.

mod listed_names;
mod read;
mod resolve;
mod roots;
#[cfg(test)]
mod tests;

pub(super) use self::{read::read, resolve::PythonResolver};

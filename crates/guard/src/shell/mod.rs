//! What a shell line would do, worked out without running it.
//!
//! `syntax` parses it, `walk` follows it with its variables and folders, and `programs` knows what
//! common programs make of their arguments. Every branch counts as taken.

mod arguments;
mod budget;
mod expand;
mod paths;
mod programs;
mod syntax;
#[cfg(test)]
mod tests;
mod walk;

use std::path::Path;

pub(crate) use arguments::Arguments;

use crate::{effects::Effects, surroundings::Surroundings};

pub(crate) fn analyse(line: &str, folder: &Path, around: &Surroundings<'_>) -> Effects {
    walk::Walker::new(folder, around).run(line)
}

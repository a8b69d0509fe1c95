//! Works out what a shell line would do, without running it.
//!
//! `syntax` parses the line. `walk` follows it the way a shell would, with the state in `walker`.
//! `expand` turns words into arguments, `programs` knows what common programs make of those, and
//! `paths` records the files that they name. Every branch counts as taken.
//!
//! Text that is known only at run time is carried along as the character `UNKNOWN`. Where it
//! matters, or where the `budget` runs out, the result gets a *doubt*.

mod budget;
mod capture;
mod escapes;
mod expand;
mod indirect;
mod paths;
mod programs;
mod syntax;
#[cfg(test)]
mod tests;
mod walk;
mod walker;

use std::path::Path;

pub(crate) use self::paths::SOME_FILES;
use self::walker::Walker;
use crate::{effects::Effects, surroundings::Surroundings, text::unknown_text};

/// The doubt about a line of PowerShell.
pub(crate) const POWERSHELL_DOUBT: &str = "it is PowerShell, and the guard understands only Bash";

/// The effects of running `line` in `folder`.
pub(crate) fn analyse(line: &str, folder: &Path, around: &Surroundings<'_>) -> Effects {
    let mut walker = Walker::new(folder, around);
    if let Err(fault) = walker.walk_text(line, &unknown_text()) {
        walker.add_doubt(fault.to_string());
        walker.effects.last_success = None;
    }
    let mut effects = walker.effects;
    if walker.uses_host_variable.get() {
        effects.line_with_variables = Some(line.to_owned());
    }
    effects
}

//! Bounds the time, memory and stack that one shell line can take.
//!
//! Work is paid for in units, so the limit is the same on every machine. One byte of text that is
//! read or copied costs one unit.

use std::{fmt, mem};

/// All the work that one line may take.
const TOTAL_UNITS: usize = 64 << 20;
/// The work that the scripts on the disk may take together, apart from the line's own.
const SCRIPT_UNITS: usize = TOTAL_UNITS / 4;
/// See [`Budget::release_reserve`].
const RESERVE_UNITS: usize = TOTAL_UNITS / 16;
/// How deeply substitutions, compound commands and wrappers may nest.
const MAX_DEPTH: usize = 100;

/// The cost of one word or value, beside the cost of its bytes.
pub(super) const WORD_COST: usize = 256;
/// The cost of one command, or of one look at the disk.
pub(super) const STEP_COST: usize = 4096;

/// Why a line was not analysed to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    Syntax,
    TooDeep,
    TooLong,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Syntax => write!(out, "it is not valid Bash syntax"),
            Self::TooDeep => write!(out, "it nests more than {MAX_DEPTH} levels deep"),
            Self::TooLong => write!(out, "it holds too many commands, words or files"),
        }
    }
}

/// What is left for the analysis of one line.
pub(super) struct Budget {
    units: usize,
    reserve: usize,
    for_scripts: usize,
    depth: usize,
}

impl Budget {
    pub(super) fn new() -> Self {
        Self {
            units: TOTAL_UNITS,
            reserve: RESERVE_UNITS,
            for_scripts: SCRIPT_UNITS,
            depth: 0,
        }
    }

    pub(super) fn spend(&mut self, units: usize) -> Result<(), Fault> {
        self.units = self.units.saturating_sub(units);
        if self.units == 0 {
            return Err(Fault::TooLong);
        }
        Ok(())
    }

    /// Pays for making or copying these words.
    pub(super) fn spend_on_words(&mut self, words: &[String]) -> Result<(), Fault> {
        self.spend(words.iter().map(|word| word.len() + WORD_COST).sum())
    }

    /// Adds enough units to follow the start of a script that was too long to parse. Otherwise
    /// padding would hide a line's first command. This works only once.
    pub(super) fn release_reserve(&mut self) {
        self.units += mem::take(&mut self.reserve);
    }

    /// Changes from the line's units to those for scripts, or back. A long script thus cannot keep
    /// the rest of the line from being judged.
    pub(super) fn swap_with_scripts(&mut self) {
        mem::swap(&mut self.units, &mut self.for_scripts);
    }

    /// Every recursion calls this first and [`Self::ascend`] afterwards, which bounds the stack.
    pub(super) fn descend(&mut self) -> Result<(), Fault> {
        if self.depth == MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        self.spend(WORD_COST)?;
        self.depth += 1;
        Ok(())
    }

    pub(super) fn ascend(&mut self) {
        self.depth -= 1;
    }
}

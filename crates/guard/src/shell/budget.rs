//! Bounds on the work that one shell line can cause.

use std::fmt;

const UNITS: usize = 64 << 20;
const MAX_LEVELS: usize = 100;

/// A byte of text costs one unit.
pub(super) const TOKEN: usize = 256;
/// A command, or a look at the disk.
pub(super) const STEP: usize = 4096;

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
            Self::TooDeep => write!(out, "it nests more than {MAX_LEVELS} levels deep"),
            Self::TooLong => write!(out, "it holds too many commands, words or files"),
        }
    }
}

pub(super) struct Budget {
    units: usize,
    reserve: usize,
    levels: usize,
}

impl Budget {
    pub(super) fn new() -> Self {
        Self {
            units: UNITS,
            reserve: UNITS / 16,
            levels: 0,
        }
    }

    pub(super) fn spend(&mut self, units: usize) -> Result<(), Fault> {
        self.units = self.units.saturating_sub(units);
        if self.units == 0 {
            Err(Fault::TooLong)
        } else {
            Ok(())
        }
    }

    /// Once only, gives back enough to follow the start of a script that was too long to parse.
    pub(super) fn allow_a_start(&mut self) {
        self.units += std::mem::take(&mut self.reserve);
    }

    /// Every recursion passes through here, which bounds the stack.
    pub(super) fn descend(&mut self) -> Result<(), Fault> {
        if self.levels == MAX_LEVELS {
            return Err(Fault::TooDeep);
        }
        self.spend(TOKEN)?;
        self.levels += 1;
        Ok(())
    }

    pub(super) fn ascend(&mut self) {
        self.levels -= 1;
    }
}

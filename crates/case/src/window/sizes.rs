//! How a window is shared out. Sizes are in bytes, which are never fewer than the characters.
//!
//! The shares add up so that the step after a checkpoint, the turn that follows it, the next
//! checkpoint's demand and all their feedback fit, each at its largest.

use super::INSTRUCTIONS;

pub(crate) const MIN_CHARS: usize = 20_000;

const MAX_PAGE: usize = 8_000;
const SCHEMA: usize = 2_900;
/// The words that ask for a checkpoint or an assessment.
const DEMAND: usize = 350;
/// The heading and the marks around a page.
pub(super) const FRAME: usize = 200;
/// The remark and the footer of a turn.
pub(super) const REMARKS: usize = 300;
pub(super) const FEEDBACK: usize = 420;

#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    pub(crate) page: usize,
    pub(crate) working_state: usize,
    /// Budgets, hypotheses and the list of evidence.
    pub(super) carried: usize,
    pub(super) leads: usize,
    pub(super) echo: usize,
}

impl Sizes {
    pub(crate) fn of(chars: usize) -> Self {
        let fixed = Self {
            page: 0,
            working_state: 0,
            carried: 0,
            leads: 0,
            echo: 0,
        }
        .headroom()
            + 2 * FRAME
            + 2 * REMARKS;
        let free = chars.max(MIN_CHARS) - fixed;
        let (page, working_state, leads, echo) = (
            (free * 9 / 50).min(MAX_PAGE),
            free / 10,
            free / 11,
            free / 28,
        );
        let rest = free - 3 * page - working_state - leads - 2 * echo;
        Self {
            page,
            working_state,
            carried: rest.min(chars / 3),
            leads,
            echo,
        }
    }

    /// What a request needs beside its turns, so that the one after it can still be a checkpoint.
    pub(super) fn headroom(self) -> usize {
        let turn = self.echo + self.page + FRAME + REMARKS;
        // Each of the two requests may be refused twice, and each may carry a demand.
        INSTRUCTIONS.len() + SCHEMA + turn + 2 * (2 * FEEDBACK + DEMAND)
    }
}

/// `text` in at most `bytes`, with a sign where it was cut.
pub(crate) fn clip(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    format!(
        "{}…",
        &text[..text.floor_char_boundary(bytes.saturating_sub('…'.len_utf8()))]
    )
}

//! Shares a window out among the parts of a request.
//!
//! Sizes are in bytes, of which a text never has fewer than characters. The shares add up so that
//! the step after a checkpoint, the turn that follows it, the next checkpoint's demand and all
//! their feedback fit, each at its largest.

use super::INSTRUCTIONS;

/// A smaller window has no room for the instructions, a useful page and a checkpoint.
pub(crate) const MIN_WINDOW_CHARS: usize = 20_000;

const MAX_PAGE_BYTES: usize = 8_000;
/// Room for an answer's schema. The largest schema is slightly longer, and relies on the other
/// rooms not being full. Raising this needs a new `PROMPT_VERSION`.
const SCHEMA_BYTES: usize = 2_900;
/// Room for the words that ask for a checkpoint or an assessment.
const DEMAND_BYTES: usize = 350;
/// Room for the heading and the marks around a page.
pub(super) const FRAME_BYTES: usize = 200;
/// The part of a page's heading that names the evidence's origin.
pub(super) const LABEL_BYTES: usize = FRAME_BYTES / 2;
/// Room for the remark and the footer of a turn.
const REMARK_AND_FOOTER_BYTES: usize = 300;
pub(super) const FOOTER_BYTES: usize = REMARK_AND_FOOTER_BYTES * 2 / 3;
/// Room for the turn that refuses an answer.
pub(super) const FEEDBACK_BYTES: usize = 420;

/// What [`Sizes::headroom`] holds in any window. Each of the next two requests may be refused
/// twice, and each may carry a demand.
const FIXED_HEADROOM: usize = INSTRUCTIONS.len()
    + SCHEMA_BYTES
    + FRAME_BYTES
    + REMARK_AND_FOOTER_BYTES
    + 2 * (2 * FEEDBACK_BYTES + DEMAND_BYTES);

/// The most bytes that each part of a request may have.
#[derive(Clone, Copy)]
pub(crate) struct Sizes {
    /// A page of evidence.
    pub(crate) page: usize,
    /// The model's summary at a checkpoint.
    pub(crate) working_state: usize,
    /// The hypotheses and the list of evidence that follow a checkpoint.
    pub(super) carried_over: usize,
    /// The budget, the command, the wiki's pages and the suspects that follow the report.
    pub(super) starting_points: usize,
    /// An answer as later requests repeat it.
    pub(super) repeated_answer: usize,
}

impl Sizes {
    /// The sizes for a window of `chars` characters.
    pub(crate) fn of(chars: usize) -> Self {
        let fixed = FIXED_HEADROOM + 2 * (FRAME_BYTES + REMARK_AND_FOOTER_BYTES);
        let free = chars.max(MIN_WINDOW_CHARS) - fixed;
        // A page takes the largest share, and the rest is left for what a checkpoint carries over.
        // Changing a share changes the requests, and so needs a new `PROMPT_VERSION`.
        let page = (free * 9 / 50).min(MAX_PAGE_BYTES);
        let working_state = free / 10;
        let starting_points = free / 11;
        let repeated_answer = free / 28;
        // Three pages must fit: the report's, the checkpoint's and that of the turn after it.
        let rest = free - 3 * page - working_state - starting_points - 2 * repeated_answer;
        Self {
            page,
            working_state,
            carried_over: rest.min(chars / 3),
            starting_points,
            repeated_answer,
        }
    }

    /// What a request needs beside its turns, so that the one after it can still be a checkpoint.
    pub(super) fn headroom(self) -> usize {
        FIXED_HEADROOM + self.repeated_answer + self.page
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::journal::Phase;

    /// By how much the largest schema may exceed its room. The property test of the window shows
    /// that whole requests still fit then.
    const TOLERATED_EXCESS_BYTES: usize = 92;

    #[test]
    fn the_largest_schema_does_not_outgrow_its_room() {
        let schema = Phase::Step.schema(true).for_providers().to_string();
        assert!(
            schema.len() <= SCHEMA_BYTES + TOLERATED_EXCESS_BYTES,
            "it has {} bytes",
            schema.len()
        );
    }
}

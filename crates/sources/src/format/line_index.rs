//! Turns the byte offsets that parsers report into the line numbers that citations need.

/// The line ends of one text.
pub(super) struct LineIndex {
    line_ends: Vec<u32>,
}

impl LineIndex {
    pub(super) fn new(text: &str) -> Self {
        let line_ends = text
            .match_indices('\n')
            .map(|(offset, _)| offset as u32)
            .collect();
        Self { line_ends }
    }

    /// The number of the line that holds the byte at `offset`, counted from 1.
    pub(super) fn line_at(&self, offset: usize) -> u32 {
        let lines_before = self
            .line_ends
            .partition_point(|end| (*end as usize) < offset);
        lines_before as u32 + 1
    }
}

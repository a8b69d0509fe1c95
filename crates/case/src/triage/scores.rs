//! The arithmetic on scores that all kinds of clues share.

/// Turns an amount of evidence into a strength: `half` gives 0.5, and no amount reaches 1.
pub(super) fn saturate(amount: f64, half: f64) -> f64 {
    amount / (amount + half)
}

/// The `limit` items with the highest positive scores, best first. Ties keep their order.
pub(super) fn best<T>(scored: impl IntoIterator<Item = (T, f64)>, limit: usize) -> Vec<(T, f64)> {
    let mut scored: Vec<_> = scored
        .into_iter()
        .filter(|(_, score)| *score > 0.0)
        .collect();
    scored.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    scored.truncate(limit);
    scored
}

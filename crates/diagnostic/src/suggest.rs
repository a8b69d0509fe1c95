//! Finds what a mistyped name was meant to be, for hints that ask "did you mean …?".

/// A suggestion may differ by one edit for this many characters. With more, it is another word.
const CHARACTERS_PER_EDIT: usize = 3;

/// The candidate that is most like `typed`, if any is close. Case does not count.
///
/// Of several that are equally close, the one that sorts first is chosen.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let max_edits = typed.chars().count().div_ceil(CHARACTERS_PER_EDIT);
    let edits_to = |candidate: &str| strsim::osa_distance(&typed, &candidate.to_lowercase());
    let (edits, best) = candidates
        .into_iter()
        .map(|candidate| (edits_to(candidate), candidate))
        .min()?;
    (edits <= max_edits).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_what_is_close() {
        assert_eq!(closest("dcos", ["docs", "src"]), Some("docs"));
        assert_eq!(closest("manual", ["docs", "src"]), None);
    }
}

//! References to other documents by their number.

use evidence::{Text, words};

/// Series whose documents are cited by number, as in "RFC 246" or "ADR #0033".
const SERIES: &[&str] = &["ADR", "KEP", "PEP", "RFC", "RFD"];

/// The numbers of the documents that `text` names outside its links.
pub fn numbered_references(text: &Text) -> impl Iterator<Item = u64> {
    let plain = text.plain();
    let starts = SERIES.iter().flat_map(|series| plain.match_indices(series));
    starts.filter_map(|(at, series)| {
        let is_linked = text
            .links()
            .any(|(range, _)| range.start < at + series.len() + 3 && at < range.end);
        let rest = plain[at + series.len()..].trim_start_matches([' ', '#', '-']);
        let number = words(rest)
            .next()
            .filter(|word| word.start == 0)?
            .text
            .parse()
            .ok()?;
        (!is_linked && !plain[..at].ends_with(char::is_alphanumeric)).then_some(number)
    })
}

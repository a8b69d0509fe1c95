//! Recognises the sources that record a decision, such as ADRs, RFCs and PEPs.

use evidence::{Passage, words};
use sources::{
    document::{Document, Section},
    vocabulary::{is_decision_heading, is_document_series},
};

use crate::corpus::Source;

/// Whether a source has a section for its decision, or a number in a series that has a process.
pub(super) fn is_record(source: &Source) -> bool {
    let document = &source.document;
    if decision(document).is_some() {
        return true;
    }
    let is_numbered = words(source.path.stem()).any(|word| word.text.parse::<u64>().is_ok());
    let keys = || document.facts.iter().map(|fact| fact.key.as_str());
    // The chapters of a book have numbers too, but neither a status nor the name of a series.
    let names_series = |text: &str| words(text).any(|word| is_document_series(word.text));
    is_numbered
        && (keys().any(|key| key.eq_ignore_ascii_case("status"))
            || keys().any(names_series)
            || names_series(&source.path))
}

/// The first passage under a heading such as "Decision".
pub(crate) fn decision(document: &Document) -> Option<(&Section, &Passage)> {
    document.passages().find(|(section, _)| {
        let mut headings = section.headings.iter();
        headings.any(|heading| is_decision_heading(heading.plain()))
    })
}

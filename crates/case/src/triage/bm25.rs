//! BM25, for files, their names, symbols and commit messages alike.

use super::{clues::best, report::Report, scan::Scan};

/// How soon repeating a term stops counting.
const SATURATION: f64 = 1.2;
/// How much a long text is marked down: less than usual, because more code holds more bugs.
const LENGTH_PENALTY: f64 = 0.5;

#[derive(Clone)]
pub(super) struct Bm25 {
    /// For each term of the report, its weight there times its rarity in the collection.
    values: Vec<f64>,
    average_length: f64,
}

impl Bm25 {
    pub(super) fn new<'a>(report: &Report, collection: impl IntoIterator<Item = &'a Scan>) -> Self {
        let mut holders = vec![0.0; report.terms.len()];
        let (mut total, mut length) = (0.0, 0.0);
        for scan in collection {
            total += 1.0;
            length += scan.length as f64;
            scan.terms
                .iter()
                .for_each(|(term, _)| holders[*term] += 1.0);
        }
        let rarity = |holders: f64| ((total + 1.0) / (holders + 0.5)).ln();
        let values = report
            .terms
            .iter()
            .zip(holders)
            .map(|(term, holders)| term.weight() * rarity(holders));
        Self {
            values: values.collect(),
            average_length: (length + 1.0) / f64::max(total, 1.0),
        }
    }

    /// The same rarities, for texts of another size.
    pub(super) fn for_length(&self, average_length: f64) -> Self {
        Self {
            average_length,
            ..self.clone()
        }
    }

    /// The same, with only the title's terms counting.
    pub(super) fn for_title(&self, report: &Report) -> Self {
        let values = self
            .values
            .iter()
            .zip(&report.terms)
            .map(|(value, term)| if term.in_title { *value } else { 0.0 });
        Self {
            values: values.collect(),
            ..*self
        }
    }

    pub(super) fn score(&self, scan: &Scan) -> f64 {
        self.shares(scan).map(|(_, share)| share).sum()
    }

    /// The words that add most to the score, for a reason.
    pub(super) fn best_words(&self, scan: &Scan, report: &Report) -> String {
        let terms = best(self.shares(scan), 3).into_iter();
        terms
            .map(|(term, _)| report.terms[term].spelling.as_str())
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn shares(&self, scan: &Scan) -> impl Iterator<Item = (usize, f64)> {
        let half = SATURATION
            * (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * scan.length as f64 / self.average_length);
        scan.terms.iter().map(move |&(term, count)| {
            (
                term,
                self.values[term] * f64::from(count) / (f64::from(count) + half),
            )
        })
    }
}

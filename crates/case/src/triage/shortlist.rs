//! Looks closely at the leading files: their outlines, their best symbol, and the line to start at.

use code::{Symbol, SymbolKind};
use rayon::prelude::*;

use super::{
    bm25::Bm25,
    bug_report::BugReport,
    clues::{Clue, Clues, FileClue, Signal, Spot},
    file::RankedFile,
    scan::Scanner,
    scores::best,
};
use crate::repository::Repository;

/// How many identifiers a function of some twenty lines has.
const TYPICAL_SYMBOL_LENGTH: f64 = 100.0;

/// A symbol's name says more than its body, so it is counted this many extra times.
const NAME_REPEATS: usize = 3;

/// Text outside any symbol is compared in pieces of this many lines.
const LOOSE_PIECE_LINES: u32 = 30;

/// A larger file is mostly a table, and takes longer to parse than all the others together.
const MAX_PARSED_BYTES: usize = 400 << 10;

/// A line that starts with one of these is a comment, an attribute or a decorator.
const ANNOTATION_STARTS: [char; 4] = ['/', '*', '#', '@'];

/// A file on the shortlist.
pub(super) struct Candidate {
    pub file: usize,
    pub text: String,
    pub symbols: Vec<Symbol>,
}

/// Where to start reading a file.
pub(super) struct Place<'a> {
    pub symbol: Option<&'a Symbol>,
    pub line: u32,
}

/// The lines of one symbol, or a stretch of lines outside any symbol.
struct Piece<'a> {
    symbol: Option<&'a Symbol>,
    first_line: u32,
    text: String,
}

/// Reads and parses the `chosen` files, in parallel. Those without a text are dropped.
pub(super) fn parse(
    repository: &Repository,
    files: &[RankedFile],
    chosen: &[usize],
) -> Vec<Candidate> {
    // Parsing times differ widely, so each file is a task of its own.
    chosen
        .par_iter()
        .with_max_len(1)
        .filter_map(|&file| Candidate::parse(repository, file, &files[file].path))
        .collect()
}

/// Clues for the piece of each file that resembles the report most. The report's words say more
/// when they meet in one function than when they are scattered over a file.
pub(super) fn by_symbols(
    report: &BugReport,
    files: &[RankedFile],
    bm25: &Bm25,
    shortlist: &[Candidate],
) -> Vec<FileClue> {
    let bm25 = bm25.for_length(TYPICAL_SYMBOL_LENGTH);
    let mut scanner = Scanner::new(report);
    let mut best_pieces = Vec::new();
    let mut highest: f64 = 0.0;
    for candidate in shortlist {
        let scored = candidate.pieces().into_iter().map(|piece| {
            let score = bm25.score(&scanner.scan(&piece.text));
            (piece, score)
        });
        if let Some((piece, score)) = best(scored, 1).pop() {
            highest = highest.max(score * files[candidate.file].weight());
            best_pieces.push((candidate.file, piece, score));
        }
    }
    best_pieces
        .into_iter()
        .map(|(file, piece, score)| FileClue {
            file,
            clue: piece.clue(score / highest),
        })
        .collect()
}

impl Piece<'_> {
    fn clue(&self, strength: f64) -> Clue {
        let name = self.symbol.map(|symbol| symbol.name.as_str());
        let reason = match name {
            Some(name) => format!("`{name}` resembles the report"),
            None => format!(
                "the text from line {} resembles the report",
                self.first_line
            ),
        };
        Clue::new(Signal::Symbol, strength, reason).at(Some(self.first_line), name)
    }

    /// Whether the line with this number can join this piece, if it lies outside any symbol.
    fn takes_loose_line(&self, number: u32) -> bool {
        self.symbol.is_none() && number - self.first_line < LOOSE_PIECE_LINES
    }
}

impl Candidate {
    fn parse(repository: &Repository, file: usize, path: &str) -> Option<Self> {
        let text = repository.text(path)?;
        let symbols = if text.len() <= MAX_PARSED_BYTES {
            code::outline(path, &text)
        } else {
            Vec::new()
        };
        Some(Self {
            file,
            text,
            symbols,
        })
    }

    /// The report's words that the file defines. Unlike a scan, this also finds the methods that
    /// no keyword announces.
    pub(super) fn defined_words(&self, report: &BugReport) -> impl Iterator<Item = usize> {
        self.symbols
            .iter()
            .filter(|symbol| symbol.kind != SymbolKind::Impl)
            .filter_map(|symbol| report.word(symbol.own_name()))
    }

    /// The place that the clues point to, or else the file's start.
    pub(super) fn place(&self, clues: &Clues) -> Place<'_> {
        let place = clues.spots().find_map(|spot| self.find(spot));
        place.unwrap_or(Place {
            symbol: None,
            line: 1,
        })
    }

    /// Finds a clue's spot in the file. A line from a report may be of another version, so where
    /// the name and the line disagree, the name decides.
    fn find(&self, spot: &Spot) -> Option<Place<'_>> {
        let line_count = self.text.lines().count();
        let line = spot
            .line
            .filter(|line| (1..=line_count).contains(&(*line as usize)));
        if let Some(name) = &spot.name
            && let Some(symbol) = self.nearest_symbol_named(name, line)
        {
            let line = match line {
                Some(line) if symbol.contains(line) => line,
                _ => symbol.first_line,
            };
            return Some(Place {
                symbol: Some(symbol),
                line,
            });
        }
        let line = line?;
        let symbol = self.symbols.iter().rfind(|symbol| symbol.contains(line));
        Some(Place { symbol, line })
    }

    /// Of the symbols with this name, the one nearest to `line`, or without a line the first.
    fn nearest_symbol_named(&self, name: &str, line: Option<u32>) -> Option<&Symbol> {
        self.symbols
            .iter()
            .filter(|symbol| name == symbol.name || name == symbol.own_name())
            .min_by_key(|symbol| match line {
                Some(line) if !symbol.contains(line) => line.abs_diff(symbol.first_line),
                _ => 0,
            })
    }

    /// Splits the file into pieces. The first pieces are those of the symbols, in the same order.
    fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces: Vec<Piece> = self
            .symbols
            .iter()
            .map(|symbol| Piece {
                symbol: Some(symbol),
                first_line: symbol.first_line,
                text: format!("{}\n", symbol.name).repeat(NAME_REPEATS),
            })
            .collect();
        let lines: Vec<&str> = self.text.split_inclusive('\n').collect();
        let owners = self.owners_of(&lines);
        for (number, (line, owner)) in (1..).zip(lines.into_iter().zip(owners)) {
            if let Some(symbol) = owner {
                pieces[symbol].text.push_str(line);
            } else if let Some(piece) = pieces.last_mut()
                && piece.takes_loose_line(number)
            {
                piece.text.push_str(line);
            } else {
                pieces.push(Piece {
                    symbol: None,
                    first_line: number,
                    text: line.to_owned(),
                });
            }
        }
        pieces
    }

    /// For each line, the index of the innermost symbol that it belongs to.
    fn owners_of(&self, lines: &[&str]) -> Vec<Option<usize>> {
        let mut owners = vec![None; lines.len()];
        // An inner symbol comes after the one around it, and so takes its lines over.
        for (index, symbol) in self.symbols.iter().enumerate() {
            let up_to_last_line = owners.iter_mut().take(symbol.last_line as usize);
            for owner in up_to_last_line.skip(symbol.first_line as usize - 1) {
                *owner = Some(index);
            }
        }
        // A comment or a decorator belongs to what it stands above.
        for below in (1..lines.len()).rev() {
            if lines[below - 1].trim_start().starts_with(ANNOTATION_STARTS) {
                owners[below - 1] = owners[below];
            }
        }
        owners
    }
}

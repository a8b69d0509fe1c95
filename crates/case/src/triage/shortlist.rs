//! A close look at the leading files: their outlines, their best symbol, and the line to start at.

use code::{Symbol, SymbolKind, outline};
use rayon::prelude::*;

use super::{
    File,
    bm25::Bm25,
    clues::{Clue, Clues, Findings, Signal, Spot, best},
    report::Report,
    scan::Scanner,
};
use crate::repository::Repository;

/// In identifiers: a function of some twenty lines.
const TYPICAL_SYMBOL_LENGTH: f64 = 100.0;

/// A symbol's name says more than its body, so it counts this many times more.
const NAME_REPEATS: usize = 3;

/// Text outside any symbol is compared in pieces of this many lines.
const LOOSE_LINES: usize = 30;

/// A larger file is mostly a table, and takes longer to parse than all the others together.
const MAX_PARSED_BYTES: usize = 400 << 10;

pub(super) struct Candidate {
    pub file: usize,
    pub text: String,
    pub symbols: Vec<Symbol>,
}

/// Lines that belong together.
struct Piece<'a> {
    symbol: Option<&'a Symbol>,
    first_line: u32,
    text: String,
}

pub(super) fn open(repository: &Repository, files: &[File], chosen: &[usize]) -> Vec<Candidate> {
    let open = |&file: &usize| {
        let text = repository.text(&files[file].path)?;
        let symbols = if text.len() <= MAX_PARSED_BYTES {
            outline(&files[file].path, &text)
        } else {
            Vec::new()
        };
        Some(Candidate {
            file,
            text,
            symbols,
        })
    };
    chosen.par_iter().with_max_len(1).filter_map(open).collect()
}

/// A report's words count for more when they meet in one function than when a file scatters them.
pub(super) fn by_symbols(
    report: &Report,
    files: &[File],
    model: &Bm25,
    shortlist: &[Candidate],
) -> Findings {
    let model = model.for_length(TYPICAL_SYMBOL_LENGTH);
    let mut scanner = Scanner::new(report);
    let mut leaders = Vec::new();
    for candidate in shortlist {
        let scored = candidate.pieces().into_iter().map(|piece| {
            let score = model.score(&scanner.scan(&piece.text));
            (piece, score)
        });
        leaders.extend(
            best(scored, 1)
                .pop()
                .map(|(piece, score)| (candidate.file, piece, score)),
        );
    }
    let highest = leaders
        .iter()
        .map(|(file, _, score)| score * super::role_weight(files[*file].role))
        .fold(0.0, f64::max);
    let clue = |(file, piece, score): (usize, Piece, f64)| {
        let name = piece.symbol.map(|symbol| symbol.name.as_str());
        let place = name.map_or(format!("the text from line {}", piece.first_line), |name| {
            format!("`{name}`")
        });
        let clue = Clue::new(
            Signal::Symbol,
            score / highest,
            format!("{place} resembles the report"),
        );
        (file, clue.at(Some(piece.first_line), name))
    };
    leaders.into_iter().map(clue).collect()
}

impl Candidate {
    /// The report's words that the outline defines. It knows methods that no keyword announces.
    pub(super) fn defined(&self, report: &Report) -> impl Iterator<Item = usize> {
        let definitions = self
            .symbols
            .iter()
            .filter(|symbol| symbol.kind != SymbolKind::Impl);
        definitions.filter_map(|symbol| report.word(symbol.own_name()))
    }

    /// The symbol and the line that the clues point to.
    pub(super) fn place(&self, clues: &Clues) -> (Option<String>, u32) {
        let (symbol, line) = clues
            .spots()
            .find_map(|spot| self.find(spot))
            .unwrap_or((None, 1));
        (symbol.map(|symbol| symbol.name.clone()), line)
    }

    /// A line from a report may be of another version, so a name that disagrees with it wins.
    fn find(&self, spot: &Spot) -> Option<(Option<&Symbol>, u32)> {
        let is_named = |symbol: &&Symbol| {
            spot.name
                .as_deref()
                .is_some_and(|name| name == symbol.name || name == symbol.own_name())
        };
        let line = spot
            .line
            .filter(|line| (1..=self.text.lines().count()).contains(&(*line as usize)));
        let distance = |symbol: &&Symbol| {
            line.filter(|line| !symbol.contains(*line))
                .map(|line| line.abs_diff(symbol.first_line))
        };
        match self.symbols.iter().filter(is_named).min_by_key(distance) {
            Some(symbol) => Some((
                Some(symbol),
                line.filter(|line| symbol.contains(*line))
                    .unwrap_or(symbol.first_line),
            )),
            None => line.map(|line| {
                (
                    self.symbols.iter().rfind(|symbol| symbol.contains(line)),
                    line,
                )
            }),
        }
    }

    /// Each line goes to the innermost symbol around it.
    fn pieces(&self) -> Vec<Piece<'_>> {
        let lines: Vec<_> = self.text.split_inclusive('\n').collect();
        let mut owners = vec![None; lines.len()];
        let mut pieces = Vec::new();
        for symbol in &self.symbols {
            let own_lines = owners
                .iter_mut()
                .take(symbol.last_line as usize)
                .skip(symbol.first_line as usize - 1);
            own_lines.for_each(|owner| *owner = Some(pieces.len()));
            let text = format!("{}\n", symbol.name).repeat(NAME_REPEATS);
            pieces.push(Piece {
                symbol: Some(symbol),
                first_line: symbol.first_line,
                text,
            });
        }
        // A comment or decorator belongs to what it stands above.
        for index in (1..lines.len()).rev() {
            if lines[index - 1]
                .trim_start()
                .starts_with(['/', '*', '#', '@'])
            {
                owners[index - 1] = owners[index];
            }
        }
        for (index, (line, owner)) in lines.into_iter().zip(owners).enumerate() {
            let number = index as u32 + 1;
            let has_room = |piece: &Piece| {
                piece.symbol.is_none() && ((number - piece.first_line) as usize) < LOOSE_LINES
            };
            if owner.is_none() && !pieces.last().is_some_and(has_room) {
                pieces.push(Piece {
                    symbol: None,
                    first_line: number,
                    text: String::new(),
                });
            }
            let last = pieces.len() - 1;
            pieces[owner.unwrap_or(last)].text.push_str(line);
        }
        pieces
    }
}

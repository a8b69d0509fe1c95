//! Fits the most used modules and symbols into a number of characters.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
};

use crate::{Definition, File, SymbolKind, Visibility, first_sentence};

/// A longer signature or summary is cut, so that a few of them cannot fill the map.
const MAX_LINE_CHARS: usize = 100;

/// A line that the map could show.
struct Candidate {
    module: usize,
    /// The symbol's position in the module. A module without symbols is shown by itself.
    symbol: Option<usize>,
    /// The position of the type whose line must stand above a member's.
    owner: Option<usize>,
    priority: u32,
}

/// The positions of the chosen symbols, for each chosen module.
type Chosen = BTreeMap<usize, BTreeSet<usize>>;

pub(super) fn write(modules: &[&File], max_chars: usize) -> String {
    if modules.is_empty() {
        let note = "There is no code in a language that beleg reads.\n";
        return cut(note, max_chars);
    }
    let mut candidates = Vec::new();
    for (position, file) in modules.iter().enumerate() {
        candidates.extend(candidates_of(position, file));
    }
    candidates.sort_by_key(|candidate| Reverse(candidate.priority));

    let (mut chosen, is_complete) = choose(modules, &candidates, max_chars);
    let mut footer = String::new();
    if !is_complete {
        let room = max_chars.saturating_sub(length(&footer_for(modules.len(), modules.len())));
        (chosen, _) = choose(modules, &candidates, room);
        footer = footer_for(chosen.len(), modules.len());
    }
    let mut text = String::new();
    for (&module, symbols) in &chosen {
        text += &heading(modules[module]);
        for (symbol, is_nested) in in_reading_order(modules[module], symbols) {
            text += &symbol_line(symbol, is_nested);
        }
    }
    cut(&(text + &footer), max_chars)
}

/// Cuts a note for which even an otherwise empty map has no room.
fn cut(text: &str, max_chars: usize) -> String {
    let characters = text.trim_end().chars().take(max_chars.saturating_sub(1));
    characters.chain(['\n']).take(max_chars).collect()
}

/// The lines for those symbols of a module that other files can use.
fn candidates_of(module: usize, file: &File) -> Vec<Candidate> {
    /// Priorities are whole numbers, and this keeps their fractions apart.
    const SCALE: u32 = 100;
    let symbols = &file.module.symbols;
    let types = type_positions(symbols);
    let mut offered: Vec<usize> = (0..symbols.len()).collect();
    offered.retain(|&at| {
        let is_offered =
            symbols[at].visibility > Visibility::Private || file.symbol_weights[at] > 0;
        is_offered && symbols[at].kind != SymbolKind::Impl
    });
    offered.sort_by_key(|&at| {
        let symbol = &symbols[at];
        let is_minor =
            symbol.kind == SymbolKind::Variable || types.contains_key(symbol.owner().unwrap_or(""));
        (
            Reverse(file.symbol_weights[at]),
            is_minor,
            !symbol.is_public(),
        )
    });

    // One overload stands for all.
    let mut names = BTreeSet::new();
    offered.retain(|&at| names.insert(&symbols[at].plain_name));

    let mut candidates = Vec::new();
    if offered.is_empty() {
        candidates.push(Candidate {
            module,
            symbol: None,
            owner: None,
            priority: (file.weight + 1) * SCALE,
        });
    }
    // Each further symbol of a module counts for less, so that the map covers many modules. The
    // first comes with the module, since a bare path tells little.
    for (at, rank) in offered.into_iter().zip(1..) {
        let weight = if rank == 1 {
            file.weight
        } else {
            file.symbol_weights[at]
        };
        candidates.push(Candidate {
            module,
            symbol: Some(at),
            owner: symbols[at].owner().and_then(|it| types.get(it)).copied(),
            priority: (weight + 1) * SCALE / (rank / 2 + 1),
        });
    }
    candidates
}

/// The position of each symbol that can have members, by its plain name.
fn type_positions(symbols: &[Definition]) -> HashMap<&str, usize> {
    let positions = symbols.iter().enumerate().rev();
    positions
        .filter(|(_, symbol)| symbol.kind.has_methods() && symbol.kind != SymbolKind::Impl)
        .map(|(at, symbol)| (symbol.plain_name.as_str(), at))
        .collect()
}

/// Takes candidates until one does not fit, and says whether all did.
fn choose(modules: &[&File], candidates: &[Candidate], mut room: usize) -> (Chosen, bool) {
    let mut chosen = Chosen::new();
    for candidate in candidates {
        let file = modules[candidate.module];
        let known = chosen.get(&candidate.module);
        let mut cost = if known.is_some() {
            0
        } else {
            length(&heading(file))
        };
        let mut new_symbols: Vec<usize> = candidate
            .owner
            .into_iter()
            .chain(candidate.symbol)
            .collect();
        new_symbols.retain(|at| !known.is_some_and(|known| known.contains(at)));
        for &at in &new_symbols {
            // A line is longest when it is nested.
            let symbol = &file.module.symbols[at];
            cost += length(&symbol_line(symbol, symbol.owner().is_some()));
        }
        if cost > room {
            return (chosen, false);
        }
        room -= cost;
        chosen
            .entry(candidate.module)
            .or_default()
            .extend(new_symbols);
    }
    (chosen, true)
}

/// The chosen symbols in source order, but each member below its type, and whether it is there.
fn in_reading_order<'a>(file: &'a File, chosen: &BTreeSet<usize>) -> Vec<(&'a Definition, bool)> {
    let symbols = &file.module.symbols;
    let types = type_positions(symbols);
    let mut lines = Vec::new();
    for &at in chosen {
        let owner = symbols[at].owner().and_then(|owner| types.get(owner));
        let owner = owner.filter(|owner| chosen.contains(owner));
        // A nested type starts a group of its own.
        match owner {
            Some(&owner) if !symbols[at].kind.has_methods() => lines.push((owner, true, at)),
            _ => lines.push((at, false, at)),
        }
    }
    lines.sort_unstable();
    let lines = lines.into_iter();
    lines
        .map(|(_, is_nested, at)| (&symbols[at], is_nested))
        .collect()
}

fn heading(file: &File) -> String {
    let mut counts = Vec::new();
    for (count, noun) in [(file.users.len(), "module"), (file.tests.len(), "test")] {
        match count {
            0 => {}
            1 => counts.push(format!("1 {noun}")),
            _ => counts.push(format!("{count} {noun}s")),
        }
    }
    let mut text = file.path.replace(char::is_control, "\u{FFFD}");
    if !counts.is_empty() {
        text += &format!("  (used by {})", counts.join(" and "));
    }
    let summary = first_sentence(&file.module.doc);
    if !summary.is_empty() {
        text += &format!("\n  # {}", shortened(&summary));
    }
    text + "\n"
}

fn symbol_line(symbol: &Definition, is_nested: bool) -> String {
    let indent = if is_nested { "    " } else { "  " };
    format!("{indent}{}\n", shortened(&symbol.signature))
}

fn footer_for(shown: usize, all: usize) -> String {
    format!("… {shown} of {all} modules; --chars or a PATH shows more\n")
}

fn shortened(line: &str) -> String {
    if length(line) <= MAX_LINE_CHARS {
        return line.to_owned();
    }
    let start: String = line.chars().take(MAX_LINE_CHARS - 1).collect();
    format!("{}…", start.trim_end())
}

fn length(text: &str) -> usize {
    text.chars().count()
}

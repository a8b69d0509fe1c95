//! The files that define the names which the report uses.

use super::{
    File, Role,
    clues::{Clue, Findings, Signal, best, saturate},
    report::Report,
    shortlist::Candidate,
};
use code::Symbol;

/// The emphasis that gives half strength. A name in the title, defined once, has more.
const HALF_STRENGTH: f64 = 2.0;

/// The files that define a name share its emphasis.
pub(super) fn by_definitions(report: &Report, files: &[File]) -> Findings {
    let mut definers = vec![0.0; report.words.len()];
    for file in files.iter().filter(|file| file.role == Role::Source) {
        file.scan
            .defined
            .iter()
            .for_each(|word| definers[*word] += 1.0);
    }
    let clue = |file: &File| {
        // A test that defines the same name is one more definer, but only for itself.
        let rivals = if file.role == Role::Source { 0.0 } else { 1.0 };
        let share = |&word: &usize| {
            (
                &report.words[word].text,
                report.words[word].emphasis / (definers[word] + rivals),
            )
        };
        let names = best(file.scan.defined.iter().map(share), 3);
        let (first, _) = names.first()?;
        let list: Vec<_> = names.iter().map(|(name, _)| format!("`{name}`")).collect();
        let strength = saturate(names.iter().map(|(_, share)| share).sum(), HALF_STRENGTH);
        Some(
            Clue::new(
                Signal::Definition,
                strength,
                format!("defines {}", list.join(", ")),
            )
            .at(None, Some(first)),
        )
    };
    files
        .iter()
        .enumerate()
        .filter_map(|(index, file)| Some((index, clue(file)?)))
        .collect()
}

/// The files with a member that the report names along with its type: `Cart.total`, `Cart::total`.
pub(super) fn by_members(report: &Report, shortlist: &[Candidate]) -> Findings {
    let text = report.text.replace("::", ".").replace('#', ".");
    let clue = |candidate: &Candidate| {
        let mention = |symbol: &Symbol| {
            let mut names = symbol.name.rsplit('.');
            let (member, owner) = (names.next()?, names.next()?);
            report.word(member).and(report.word(owner))?;
            find_whole(&text, &format!("{owner}.{member}"))
        };
        let mentioned = candidate
            .symbols
            .iter()
            .filter_map(|symbol| Some((mention(symbol)?, symbol)));
        let (_, first) = mentioned.min_by_key(|(offset, _)| *offset)?;
        let clue = Clue::new(
            Signal::Member,
            1.0,
            format!("the report names its `{}`", first.name),
        );
        Some(clue.at(Some(first.first_line), Some(&first.name)))
    };
    shortlist
        .iter()
        .filter_map(|candidate| Some((candidate.file, clue(candidate)?)))
        .collect()
}

/// Where `name` first stands in `text`, other than as part of a longer name.
fn find_whole(text: &str, name: &str) -> Option<usize> {
    let goes_on = |character: char| character.is_alphanumeric() || character == '_';
    let is_whole = |start: &usize| {
        !text[..*start].ends_with(goes_on) && !text[start + name.len()..].starts_with(goes_on)
    };
    text.match_indices(name)
        .map(|(start, _)| start)
        .find(is_whole)
}

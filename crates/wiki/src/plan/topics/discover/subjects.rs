//! Gives each subject one page, and each page one sense.

use std::{cmp::Reverse, collections::BTreeSet};

use sources::slug::slug;

use super::{rank::Phrase, signals::Signal};
use crate::plan::topics::Term;

/// The project's own name is mentioned by at least this share of the sources.
const MIN_SPREAD_OF_PROJECT_NAME: f64 = 0.4;

/// A clipped word, such as "app", has this many letters, and its full form this many more.
const MIN_CLIPPED_BYTES: usize = 3;

/// A longer phrase has a sense of its own if it is mentioned this often, and the sources that have
/// it use it this many times for each other use of the term.
const MIN_MENTIONS_OF_OTHER_SENSE: u32 = 3;
const MENTIONS_PER_OTHER_USE: u32 = 5;

/// A phrase is a fragment if more than one of this many mentions is within one longer topic.
const MENTIONS_PER_FRAGMENT: u32 = 3;

const MAX_EXCEPTIONS: usize = 5;

/// The phrases that name one subject. The first is the most likely to be looked up.
pub(super) struct Subject<'a> {
    names: Vec<Phrase<'a>>,
}

/// Groups the `ranked` phrases, which come best first. `all` has the unranked ones too.
pub(super) fn group<'a>(
    ranked: &[Phrase<'a>],
    all: &[Phrase<'a>],
    all_sources: usize,
) -> Vec<Subject<'a>> {
    let common = common_names(all, all_sources);
    let is_common_name = |word: &str| common.iter().any(|name| name.candidate.key == [word]);
    let project = project_name(&common);
    let mut subjects: Vec<Subject<'a>> = Vec::new();
    let mut qualified = Vec::new();
    for phrase in ranked {
        let (first, rest) = (&phrase.candidate.key[0], &phrase.candidate.key[1..]);
        let is_ranked = |it: &Phrase<'_>| it.candidate.key == rest && !is_fragment(it, ranked);
        if project == Some(first) || (is_common_name(first) && ranked.iter().any(is_ranked)) {
            qualified.push(*phrase);
        } else if !is_fragment(phrase, ranked) {
            match subjects.iter_mut().find(|it| it.is_named(phrase)) {
                Some(subject) => subject.names.push(*phrase),
                None => subjects.push(Subject {
                    names: vec![*phrase],
                }),
            }
        }
    }
    // The project's name adds nothing: "pytest fixture" is a topic only as a name of "fixture". Nor
    // does another name that is everywhere, as in "HTTP proxy" in the manual of an HTTP client.
    for phrase in qualified {
        let rest = &phrase.candidate.key[1..];
        let has_rest = |name: &Phrase<'_>| name.candidate.key == rest;
        if let Some(subject) = subjects.iter_mut().find(|it| it.names.iter().any(has_rest)) {
            subject.names.push(phrase);
        }
    }
    subjects
}

/// The names that many of the sources mention.
fn common_names<'a>(all: &[Phrase<'a>], all_sources: usize) -> Vec<Phrase<'a>> {
    let mut names = all.to_vec();
    names.retain(|it| it.spread(all_sources) >= MIN_SPREAD_OF_PROJECT_NAME && it.is_name());
    names
}

/// The key of the one among the `common` names that most sources mention.
fn project_name<'a>(common: &[Phrase<'a>]) -> Option<&'a str> {
    let names = common.iter();
    let name = names.max_by_key(|phrase| (phrase.usage.by_source.len(), phrase.usage.mentions))?;
    Some(&name.candidate.key[0])
}

/// Whether a longer topic accounts for a phrase, as "lock gate" may for "gate". It does if it has
/// many of the phrase's mentions, or if titles have the phrase only as the end of the longer one.
fn is_fragment(part: &Phrase<'_>, ranked: &[Phrase<'_>]) -> bool {
    // "Routing" is what readers look up, even if the prose mostly says "routing system".
    if part.is_headed_activity() {
        return false;
    }
    let mut wholes = ranked
        .iter()
        .filter(|whole| whole.candidate.contains(part.candidate));
    wholes.any(|whole| {
        let is_end_of_title = part.candidate.strongest_signal() == Signal::TitleFragment
            && whole.candidate.strongest_signal() >= Signal::InTitle
            && whole.candidate.key.ends_with(&part.candidate.key);
        is_end_of_title || whole.usage.mentions * MENTIONS_PER_FRAGMENT > part.usage.mentions
    })
}

impl<'a> Subject<'a> {
    /// The entry for `terms.yaml`. `page_names` are the slugs of the sources' titles.
    pub(super) fn to_term(&self, all: &[Phrase<'_>], page_names: &BTreeSet<String>) -> Term {
        let has_page = |spelling: &str| page_names.contains(&slug(spelling));
        let titled = self.names.iter().find(|name| has_page(name.spelling));
        let main = titled.unwrap_or_else(|| self.authors_name());
        let mut term = Term::new(main.spelling);
        let names = self.names.iter().chain(main.plain_noun(all));
        let spellings = names.map(|name| name.spelling);
        let acronyms = self
            .names
            .iter()
            .filter_map(|name| name.candidate.acronym.as_deref());
        for alias in spellings.chain(acronyms) {
            // An alias that titles a source would merge two pages, which is a person's decision.
            let is_listed = term.spellings().any(|listed| listed == alias);
            if !is_listed && !has_page(alias) {
                term.aliases.push(alias.to_owned());
            }
        }
        term.except = self.other_senses(all);
        term
    }

    /// Of the names with as many words as the first, the one that the authors point out most.
    fn authors_name(&self) -> &Phrase<'a> {
        let mut best = &self.names[0];
        for name in &self.names {
            if name.candidate.key.len() == best.candidate.key.len()
                && name.candidate.strongest_signal() > best.candidate.strongest_signal()
            {
                best = name;
            }
        }
        best
    }

    fn is_named(&self, phrase: &Phrase<'_>) -> bool {
        self.names
            .iter()
            .any(|name| is_variant(name, phrase) || is_variant(phrase, name))
    }

    /// The longer phrases in which a name of this subject means something else.
    fn other_senses(&self, all: &[Phrase<'_>]) -> Vec<String> {
        let is_own =
            |phrase: &Phrase<'_>| self.names.iter().any(|it| it.spelling == phrase.spelling);
        let mut senses: Vec<_> = all
            .iter()
            .filter(|longer| self.names.iter().any(|name| is_other_sense(longer, name)))
            .filter(|longer| !is_own(longer))
            .collect();
        senses.sort_by_key(|sense| Reverse(sense.usage.mentions));
        senses
            .iter()
            .take(MAX_EXCEPTIONS)
            .map(|sense| sense.spelling.to_owned())
            .collect()
    }
}

/// A source that writes about a kind of something also uses the bare term. One that has "pull
/// request" and hardly ever "request" means another thing.
fn is_other_sense(longer: &Phrase<'_>, term: &Phrase<'_>) -> bool {
    let mentions = longer.usage.mentions;
    // A term of several words has one sense already.
    if mentions < MIN_MENTIONS_OF_OTHER_SENSE
        || !longer.candidate.contains(term.candidate)
        || term.is_compound()
    {
        return false;
    }
    let sources = longer.usage.by_source.iter();
    let other_uses: u32 = sources
        .map(|(source, count)| term.usage.mentions_in(*source).saturating_sub(*count))
        .sum();
    other_uses * MENTIONS_PER_OTHER_USE <= mentions
}

/// Whether `short` is another way to write `long`: its initials, its words joined, one of its words
/// clipped, or the word of which `long` is the activity.
fn is_variant(short: &Phrase<'_>, long: &Phrase<'_>) -> bool {
    let (short_key, long_key) = (&short.candidate.key, &long.candidate.key);
    if long.candidate.acronym.as_deref() == Some(short.spelling) {
        return true;
    }
    if short_key.len() != long_key.len() {
        return short_key.len() == 1 && short_key[0] == long_key.concat();
    }
    let mut differing = short_key.iter().zip(long_key).filter(|(a, b)| a != b);
    let (Some((short_word, long_word)), None) = (differing.next(), differing.next()) else {
        return false;
    };
    let grammar = long.candidate.grammar;
    let is_activity = grammar.is_activity(long_word)
        && grammar.language.stem(short_word) == grammar.language.stem(long_word);
    // Alone, "port" is no short form of "portability". The same neighbours make it likely.
    let is_clipped = short_key.len() > 1
        && short_word.len() >= MIN_CLIPPED_BYTES
        && long_word.len() >= short_word.len() + MIN_CLIPPED_BYTES
        && long_word.starts_with(short_word.as_str());
    is_activity || is_clipped
}

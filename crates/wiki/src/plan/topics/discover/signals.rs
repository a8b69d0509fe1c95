//! Collects the candidates for topics: the phrases that authors mark as terms, or keep repeating.

use std::{collections::BTreeMap, ops::Range};

use evidence::{Language, Text};
use foldhash::HashMap;
use rayon::prelude::*;
use sources::vocabulary::{self, grammar::Grammar};

use super::{SOURCES_PER_BATCH, runs::Runs, sentence_texts};
use crate::{corpus::Source, plan::topics::definition};

/// A term has at most this many words, or stretches of one script, and at most this many bytes.
const MAX_UNITS: usize = 3;
const MAX_BYTES: usize = 48;

/// A heading belongs to a template if one source in this many has it, and more than a few do.
const SOURCES_PER_TEMPLATE_HEADING: usize = 10;
const MAX_SOURCES_WITH_OWN_HEADING: usize = 3;

/// A way in which a source points out a phrase, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Signal {
    /// The prose repeats it, or writes it as a name.
    Prose,
    /// It is part of a longer phrase in a heading.
    Fragment,
    /// It is the name of an anchor.
    Anchor,
    /// It is the whole text of a link within the project.
    Link,
    /// It is the label of an entry outside a glossary.
    Label,
    /// It is one of the phrases of a heading.
    InHeading,
    /// A sentence defines or introduces it.
    Defined,
    /// It is part of a longer phrase in a title.
    TitleFragment,
    /// It is one of the phrases of a title.
    InTitle,
    /// It is all that a heading names.
    Heading,
    /// It is a tag or an alias in the frontmatter.
    Keyword,
    /// It is all that a title names.
    Title,
    /// It has an entry in a glossary.
    Glossary,
}

impl Signal {
    /// How much the signal says that readers look the phrase up.
    pub(super) fn weight(self) -> f64 {
        match self {
            Self::Prose => 0.0,
            Self::Fragment => 0.5,
            Self::Anchor | Self::Link | Self::Label => 1.0,
            Self::InHeading | Self::TitleFragment => 1.5,
            Self::Defined => 2.0,
            Self::InTitle | Self::Heading | Self::Keyword => 3.0,
            Self::Title | Self::Glossary => 6.0,
        }
    }
}

/// The signals for all that a title or a heading names, for one of its phrases, and for a part.
struct HeadingSignals {
    whole: Signal,
    phrase: Signal,
    fragment: Signal,
}

const TITLE: HeadingSignals = HeadingSignals {
    whole: Signal::Title,
    phrase: Signal::InTitle,
    fragment: Signal::TitleFragment,
};
const HEADING: HeadingSignals = HeadingSignals {
    whole: Signal::Heading,
    phrase: Signal::InHeading,
    fragment: Signal::Fragment,
};

/// A phrase that may become a topic.
pub(super) struct Candidate {
    pub(super) grammar: &'static Grammar,
    /// The noun key of each word or sign.
    pub(super) key: Vec<String>,
    /// The strongest signal of each source that has one, in the order of the sources.
    pub(super) signals: Vec<(usize, Signal)>,
    /// Its initials, if a source gives them in brackets after it.
    pub(super) acronym: Option<String>,
}

impl Candidate {
    pub(super) fn strongest_signal(&self) -> Signal {
        let signals = self.signals.iter().map(|(_, signal)| *signal);
        signals.max().unwrap_or(Signal::Prose)
    }

    pub(super) fn signal_in(&self, source: usize) -> Signal {
        match self.signals.binary_search_by_key(&source, |(at, _)| *at) {
            Ok(index) => self.signals[index].1,
            Err(_) => Signal::Prose,
        }
    }

    /// Whether `other` is a shorter phrase within this one.
    pub(super) fn contains(&self, other: &Self) -> bool {
        self.key.len() > other.key.len()
            && self.grammar.language == other.grammar.language
            && self
                .key
                .windows(other.key.len())
                .any(|words| words == other.key)
    }
}

/// The candidates of all sources, sorted by language and key.
pub(super) fn candidates(sources: &[&Source], titles: &[&str]) -> Vec<Candidate> {
    let templates = TemplateHeadings::new(sources);
    let mut found: BTreeMap<(Language, Vec<String>), Candidate> = BTreeMap::new();
    for first in (0..sources.len()).step_by(SOURCES_PER_BATCH) {
        let batch = first..sources.len().min(first + SOURCES_PER_BATCH);
        let collected: Vec<_> = batch
            .clone()
            .into_par_iter()
            .map(|index| SourceSignals::collect(sources[index], titles[index], &templates))
            .collect();
        for (index, mut of_source) in batch.zip(collected) {
            let grammar = of_source.grammar;
            for (key, signal) in of_source.signals {
                let acronym = of_source.acronyms.remove(&key);
                let candidate =
                    found
                        .entry((grammar.language, key))
                        .or_insert_with_key(|(_, key)| Candidate {
                            grammar,
                            key: key.clone(),
                            signals: Vec::new(),
                            acronym: None,
                        });
                candidate.signals.push((index, signal));
                if candidate.acronym.is_none() {
                    candidate.acronym = acronym;
                }
            }
        }
    }
    found.into_values().collect()
}

/// Knows the headings and labels that many sources share, which say nothing about any of them.
struct TemplateHeadings<'a> {
    sources_with: HashMap<&'a str, usize>,
    limit: usize,
}

impl<'a> TemplateHeadings<'a> {
    fn new(sources: &[&'a Source]) -> Self {
        let mut sources_with = HashMap::default();
        for source in sources {
            let mut headings = Vec::new();
            for (section, passage) in source.document.passages() {
                let texts = section.headings.iter().chain(passage.label());
                headings.extend(texts.map(Text::plain));
            }
            headings.sort_unstable();
            headings.dedup();
            for heading in headings {
                *sources_with.entry(heading).or_default() += 1;
            }
        }
        let limit = sources.len() / SOURCES_PER_TEMPLATE_HEADING;
        Self {
            sources_with,
            limit: limit.max(MAX_SOURCES_WITH_OWN_HEADING),
        }
    }

    fn contains(&self, heading: &Text) -> bool {
        let sources = self.sources_with.get(heading.plain());
        sources.is_some_and(|sources| *sources > self.limit)
            || vocabulary::is_generic(heading.plain())
    }
}

/// The signals of one source, by the key of their phrase.
struct SourceSignals {
    grammar: &'static Grammar,
    signals: BTreeMap<Vec<String>, Signal>,
    acronyms: BTreeMap<Vec<String>, String>,
    /// The phrases that the prose has had once so far.
    seen_once: foldhash::HashSet<Vec<String>>,
}

impl SourceSignals {
    fn collect(source: &Source, title: &str, templates: &TemplateHeadings<'_>) -> Self {
        let document = &source.document;
        let grammar = Grammar::of(document);
        let mut found = Self {
            grammar,
            signals: BTreeMap::new(),
            acronyms: BTreeMap::new(),
            seen_once: foldhash::HashSet::default(),
        };
        // A generic title has its folder added, and neither of them names a subject.
        if !vocabulary::is_generic(title.split(" (").next().unwrap_or(title)) {
            found.add_heading(&Text::from_plain(title), &TITLE);
        }
        for keyword in &document.keywords {
            found.add_name(&Text::from_plain(keyword), Signal::Keyword);
        }
        for anchor in &document.anchors {
            let words = anchor.replace(['-', '_'], " ");
            found.add_name(&Text::from_plain(&words), Signal::Anchor);
        }

        let is_glossary = grammar.is_glossary(title);
        let mut previous_headings: &[Text] = &[];
        for section in &document.sections {
            for heading in &section.headings {
                if !previous_headings.contains(heading) && !templates.contains(heading) {
                    found.add_heading(heading, &HEADING);
                }
            }
            previous_headings = &section.headings;
            for passage in &section.passages {
                if let Some(term) =
                    definition::glossary_term(section, passage, is_glossary, grammar)
                {
                    found.add_name(term, Signal::Glossary);
                } else if let Some(label) = passage.label()
                    && !templates.contains(label)
                {
                    found.add_name(label, Signal::Label);
                }
                for text in passage.prose() {
                    found.add_links(text);
                }
            }
        }
        for text in sentence_texts(source) {
            found.add_prose(&Runs::new(text, grammar));
        }
        found
    }

    fn add(&mut self, runs: &Runs<'_>, phrase: &Range<usize>, signal: Signal) {
        let is_one_sign = phrase.len() == 1 && runs.tokens.words[phrase.start].is_single_sign;
        if is_one_sign || runs.tokens.text_of(phrase).len() > MAX_BYTES {
            return;
        }
        if let Some(acronym) = acronym_after(runs, phrase) {
            self.acronyms
                .insert(key_of(runs, phrase), acronym.to_owned());
        }
        let strongest = self.signals.entry(key_of(runs, phrase)).or_insert(signal);
        *strongest = signal.max(*strongest);
    }

    /// Adds a text that is one term as a whole, apart from an article and an aside in brackets.
    fn add_name(&mut self, text: &Text, signal: Signal) {
        let runs = Runs::new(text, self.grammar);
        if let Some(run) = runs.all().next()
            && is_short(&runs, &run)
            && self.is_whole(&runs, &run)
        {
            self.add(&runs, &run, signal);
        }
    }

    fn is_whole(&self, runs: &Runs<'_>, run: &Range<usize>) -> bool {
        let tokens = &runs.tokens;
        let is_opening = |word: &str| {
            self.grammar.determiners.contains(&word) || word.starts_with(char::is_numeric)
        };
        let is_last =
            run.end == tokens.words.len() || tokens.gap_before(run.end).contains(['(', '（']);
        is_last
            && tokens.lowercase[..run.start]
                .iter()
                .all(|word| is_opening(word))
    }

    /// Adds the phrases of a title or a heading, and their parts.
    fn add_heading(&mut self, text: &Text, signals: &HeadingSignals) {
        let runs = Runs::new(text, self.grammar);
        for run in runs.all() {
            let borders = runs.unit_borders(&run);
            for (index, start) in borders.iter().enumerate() {
                for end in borders[index + 1..].iter().take(MAX_UNITS) {
                    let phrase = *start..*end;
                    let signal = if phrase == run && self.is_whole(&runs, &run) {
                        signals.whole
                    } else if phrase == run || self.is_object(&runs, &run, &phrase) {
                        signals.phrase
                    } else {
                        signals.fragment
                    };
                    self.add(&runs, &phrase, signal);
                }
            }
        }
        self.add_joined_names(&runs);
    }

    /// Whether `phrase` is all of a run but an activity at its start, as in "Nesting Blueprints".
    fn is_object(&self, runs: &Runs<'_>, run: &Range<usize>, phrase: &Range<usize>) -> bool {
        let first_word = &runs.tokens.lowercase[run.start];
        *phrase == (run.start + 1..run.end) && self.grammar.is_activity(first_word)
    }

    /// Links to other sites mostly name products and people, so they do not count.
    fn add_links(&mut self, text: &Text) {
        for (range, target) in text.links() {
            if !target.contains("://") {
                self.add_name(&text.slice(range.clone()), Signal::Link);
            }
        }
    }

    fn add_prose(&mut self, runs: &Runs<'_>) {
        for run in runs.all().filter(|run| is_short(runs, run)) {
            if definition::is_defined_at(&runs.tokens, &run, self.grammar)
                || definition::is_introduced_at(&runs.tokens, &run, self.grammar)
                || acronym_after(runs, &run).is_some()
            {
                self.add(runs, &run, Signal::Defined);
            } else if run.len() > 1 && !self.seen_once.insert(key_of(runs, &run)) {
                self.add(runs, &run, Signal::Prose);
            }
        }
        self.add_joined_names(runs);
    }

    /// Adds the names that a particle divides into two runs, such as "Code of Conduct".
    fn add_joined_names(&mut self, runs: &Runs<'_>) {
        let tokens = &runs.tokens;
        for index in 1..tokens.words.len().saturating_sub(1) {
            let is_particle = tokens
                .continuation(index)
                .is_some_and(|word| self.grammar.name_particles.contains(&word));
            if is_particle && runs.is_capitalized(index - 1) && runs.is_capitalized(index + 1) {
                self.add(runs, &(index - 1..index + 2), Signal::Prose);
            }
        }
    }
}

fn is_short(runs: &Runs<'_>, run: &Range<usize>) -> bool {
    run.clone().filter(|at| !runs.continues_unit(*at)).count() <= MAX_UNITS
}

fn key_of(runs: &Runs<'_>, phrase: &Range<usize>) -> Vec<String> {
    let keys = &runs.tokens.keys[phrase.clone()];
    keys.iter().map(|key| key.to_string()).collect()
}

/// The initials of a phrase, if they follow it in brackets, as in "continuous integration (CI)".
fn acronym_after<'a>(runs: &Runs<'a>, phrase: &Range<usize>) -> Option<&'a str> {
    let tokens = &runs.tokens;
    if phrase.len() < 2 || tokens.gap_before(phrase.end) != " (" {
        return None;
    }
    let written = tokens.words.get(phrase.end)?.text;
    let acronym = written.strip_suffix('s').unwrap_or(written);
    let initials: String = tokens.words[phrase.clone()]
        .iter()
        .filter_map(|word| word.text.chars().next())
        .collect();
    if acronym == initials.to_uppercase() {
        Some(acronym)
    } else {
        None
    }
}

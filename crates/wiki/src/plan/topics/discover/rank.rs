//! Decides which candidates a reader would look up, and how likely that is.

use sources::vocabulary::grammar::Sign;

use super::{
    signals::{Candidate, Signal},
    usage::Usage,
};

/// A topic's page is worth having only if it gathers from this many sources.
const MIN_SOURCES: usize = 3;

/// A source discusses a phrase that it uses this often. Pointing it out counts as one use.
const MENTIONS_OF_A_DISCUSSION: u32 = 3;

/// A single word needs signals of this weight, such as its own heading and one more signal.
/// Most words that headings share are common ones.
const MIN_WEIGHT_OF_WORD: f64 = 3.5;

/// A phrase needs signals of this weight.
const MIN_WEIGHT_OF_PHRASE: f64 = 1.5;

/// This many sources that discuss a candidate make up for weak signals.
const MANY_DISCUSSIONS: usize = 4;

/// A phrase, or an activity such as "caching", has fewer senses than a plain noun, and so makes a
/// better page.
const FACTOR_FOR_ONE_SENSE: f64 = 2.0;

/// In Chinese and Japanese, this many ideographs are a compound of several words.
const MIN_IDEOGRAPHS_OF_PHRASE: usize = 4;

/// What more than this share of the sources mention is the subject of the whole wiki. The share
/// means something only with this many sources.
const MAX_SPREAD: f64 = 0.6;
const MIN_SOURCES_FOR_SPREAD: usize = 20;

/// A name takes no article, so it follows a determiner only where it qualifies another word.
const MAX_SHARE_OF_NAME_AFTER_DETERMINER: f64 = 0.4;

/// A candidate together with its usage.
#[derive(Clone, Copy)]
pub(super) struct Phrase<'a> {
    pub(super) candidate: &'a Candidate,
    pub(super) usage: &'a Usage,
    pub(super) spelling: &'a str,
}

impl Phrase<'_> {
    /// How likely a reader is to look the phrase up, or `None` if it is no topic. `all` has every
    /// phrase, sorted by language and key.
    pub(super) fn score(&self, all: &[Self], all_sources: usize) -> Option<f64> {
        let own_score = self.score_alone(all_sources)?;
        // Under the heading "Routing", the prose speaks of routes.
        let by_noun = self.plain_noun(all).and_then(|noun| {
            let usage = &self.usage.together_with(noun.usage);
            Phrase { usage, ..*self }.score_alone(all_sources)
        });
        Some(own_score.max(by_noun.unwrap_or_default()))
    }

    /// For an activity such as "routing", the noun "route" among `all` phrases.
    pub(super) fn plain_noun<'b>(&self, all: &'b [Self]) -> Option<&'b Self> {
        let Candidate { grammar, key, .. } = self.candidate;
        if self.is_compound() || !grammar.is_activity(&key[0]) {
            return None;
        }
        let stem = grammar.language.stem(&key[0]);
        let first = all.partition_point(|phrase| {
            let Candidate { key, .. } = phrase.candidate;
            (phrase.candidate.grammar.language, &key[0]) < (grammar.language, &stem)
        });
        all[first..]
            .iter()
            .take_while(|noun| noun.candidate.key[0].starts_with(&stem))
            .filter(|noun| !noun.is_compound() && !noun.is_broad() && noun.usage.is_noun(grammar))
            .find(|noun| {
                let word = &noun.candidate.key[0];
                word.len() < key[0].len() && grammar.language.stem(word) == stem
            })
    }

    fn score_alone(&self, all_sources: usize) -> Option<f64> {
        let sources = self.usage.by_source.len();
        let is_everywhere =
            all_sources >= MIN_SOURCES_FOR_SPREAD && self.spread(all_sources) > MAX_SPREAD;
        if sources < MIN_SOURCES || is_everywhere || self.is_homonym() {
            return None;
        }
        // The authors' glossary is the last word on what is a term.
        let is_in_glossary = self.candidate.strongest_signal() == Signal::Glossary;
        let is_term = self.usage.is_noun(self.candidate.grammar) && self.has_enough_evidence();
        if !is_in_glossary && !is_term {
            return None;
        }
        // A concept comes in bursts: a source that uses it at all uses it again.
        let burstiness = f64::from(self.usage.mentions) / sources as f64;
        let breadth = (2.0 + self.discussions() as f64).ln();
        let mut score = (1.0 + self.weight()).sqrt() * breadth * (1.0 + burstiness).ln();
        if self.is_compound() || self.is_headed_activity() {
            score *= FACTOR_FOR_ONE_SENSE;
        }
        Some(score * (1.0 - self.spread(all_sources) / 2.0))
    }

    /// The share of all sources that mention the phrase.
    pub(super) fn spread(&self, all_sources: usize) -> f64 {
        self.usage.by_source.len() as f64 / all_sources as f64
    }

    /// Whether this is a single word that is used like the name of a product.
    pub(super) fn is_name(&self) -> bool {
        self.candidate.key.len() == 1
            && !self.is_broad()
            && self.usage.share_after_determiner() <= MAX_SHARE_OF_NAME_AFTER_DETERMINER
    }

    fn has_enough_evidence(&self) -> bool {
        let strongest = self.candidate.strongest_signal();
        let discussions = self.discussions();
        if discussions == 0 {
            return false;
        }
        let is_much_discussed = discussions >= MANY_DISCUSSIONS;
        match (self.is_compound(), self.is_broad()) {
            (true, false) => self.weight() >= MIN_WEIGHT_OF_PHRASE || is_much_discussed,
            (true, true) => strongest >= Signal::Defined,
            (false, true) => strongest >= Signal::Title,
            (false, false) => {
                strongest >= Signal::TitleFragment && self.weight() >= MIN_WEIGHT_OF_WORD
                    || strongest >= Signal::InTitle && is_much_discussed
            }
        }
    }

    /// Whether this is an activity that the authors give a heading of its own.
    pub(super) fn is_headed_activity(&self) -> bool {
        self.candidate.strongest_signal() >= Signal::Heading
            && self.candidate.grammar.is_activity(&self.candidate.key[0])
    }

    fn weight(&self) -> f64 {
        let signals = self.candidate.signals.iter();
        signals.map(|(_, signal)| signal.weight()).sum()
    }

    fn discussions(&self) -> usize {
        let sources = self.usage.by_source.iter();
        sources.filter(|(at, _)| self.is_discussed_in(*at)).count()
    }

    fn is_discussed_in(&self, source: usize) -> bool {
        let is_pointed_out = self.candidate.signal_in(source) > Signal::Prose;
        self.usage.mentions_in(source) + u32::from(is_pointed_out) >= MENTIONS_OF_A_DISCUSSION
    }

    /// The command `top` has the word as its name only. Its page must not collect the other uses.
    fn is_homonym(&self) -> bool {
        let signals = self.candidate.signals.iter();
        let mut titled = signals
            .filter(|(_, signal)| *signal == Signal::Title)
            .peekable();
        !self.is_compound()
            && titled.peek().is_some()
            && !titled.any(|(source, _)| self.is_discussed_in(*source))
    }

    /// Whether the phrase has several words. Signs count as such if they are many or mix scripts.
    pub(super) fn is_compound(&self) -> bool {
        let key = &self.candidate.key;
        let script_of = |word: &String| word.chars().next().and_then(Sign::of);
        let script = script_of(&key[0]);
        if key.iter().any(|word| script_of(word) != script) {
            return true;
        }
        match script {
            None => key.len() > 1,
            Some(Sign::Ideograph) => key.len() >= MIN_IDEOGRAPHS_OF_PHRASE,
            Some(_) => false,
        }
    }

    /// Whether the phrase is made of broad words only.
    fn is_broad(&self) -> bool {
        let Candidate { grammar, key, .. } = self.candidate;
        // A word in signs has several keys, so this collects where listed words can end.
        let mut ends = vec![0];
        for end in 1..=key.len() {
            let is_listed = |start: &usize| grammar.breadth(&key[*start..end].concat()).is_some();
            if ends.iter().any(is_listed) {
                ends.push(end);
            }
        }
        ends.last() == Some(&key.len())
    }
}

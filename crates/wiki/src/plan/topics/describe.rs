//! Describes a topic by a source's definition of it, or else by saying where it is discussed.
//!
//! The description stands in the index, so it should outlast most edits. It therefore depends on no
//! count and no points, only on the defining sentences, the titles and the headings.

use std::{cmp::Reverse, collections::BTreeSet};

use evidence::{Text, ends_sentence};
use sources::vocabulary::grammar::Grammar;

use super::{
    definition,
    mentions::{Mention, TopicFinder},
    phrases::Tokens,
};
use crate::{corpus::Source, plan::quotation::Quotation};

/// A description names at most this many sources.
const MAX_NAMED_SOURCES: usize = 2;

/// How much of a source is about a topic, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prominence {
    Text,
    Heading,
    Title,
    /// The topic's page is the source's own page.
    Page,
    /// The passage is the topic's entry in a glossary.
    Glossary,
}

/// What descriptions are made from.
pub(super) struct Describer<'a> {
    pub(super) sources: &'a [Source],
    pub(super) titles: &'a [String],
    pub(super) finder: &'a TopicFinder,
}

impl Describer<'_> {
    /// `mentions` are all of one topic's, and `own` are the sources that its page cites in full.
    pub(super) fn describe(&self, mentions: &[Mention], own: &[usize]) -> String {
        let definitions = mentions
            .iter()
            .filter(|mention| mention.may_define)
            .filter_map(|mention| self.definition_in(mention, own));
        let best =
            definitions.min_by_key(|(prominence, text)| (Reverse(*prominence), text.clone()));
        match best {
            Some((_, definition)) => definition,
            None => self.where_discussed(mentions, own),
        }
    }

    fn definition_in(&self, mention: &Mention, own: &[usize]) -> Option<(Prominence, String)> {
        let document = &self.sources[mention.source].document;
        let grammar = Grammar::of(document);
        let (section, passage) = mention.locate(self.sources);
        let is_glossary = grammar.is_glossary(&self.titles[mention.source]);
        if let Some(entry) = definition::glossary_term(section, passage, is_glossary, grammar)
            && self.is_name_of_topic(entry, mention)
        {
            let first = Quotation::candidates(passage).next()?;
            return Some((Prominence::Glossary, first.as_description()));
        }
        let mut sentence = Quotation::candidates(passage).find(|quotation| {
            quotation.flaws <= Quotation::SOUND
                && quotation.items.is_empty()
                && quotation
                    .texts()
                    .all(|it| self.defines(it, mention, grammar))
        })?;
        // A definition names its subject, so it needs no label such as "Note".
        sentence.label = None;
        Some((prominence(mention, own), sentence.as_description()))
    }

    /// Whether all of `text`, apart from an aside in brackets, is a spelling of the topic.
    fn is_name_of_topic(&self, text: &Text, mention: &Mention) -> bool {
        let language = self.sources[mention.source].document.language;
        let name = text.plain().split(['(', '（']).next().unwrap_or_default();
        let tokens = Tokens::new(name, language);
        let whole = (mention.topic, 0..tokens.words.len());
        self.finder.find(&tokens, language).contains(&whole)
    }

    fn defines(&self, sentence: &Text, mention: &Mention, grammar: &Grammar) -> bool {
        // A sentence that starts with code is about an identifier that shares the topic's name.
        let starts_with_code = sentence.code().any(|range| range.start == 0);
        let is_question = sentence.plain().ends_with(['?', '？']);
        if starts_with_code || is_question || !ends_sentence(sentence.plain()) {
            return false;
        }
        let language = self.sources[mention.source].document.language;
        let tokens = Tokens::new(sentence.plain(), language);
        let found = self.finder.find(&tokens, language);
        found.iter().any(|(topic, words)| {
            *topic == mention.topic && definition::is_defined_at(&tokens, words, grammar)
        })
    }

    fn where_discussed(&self, mentions: &[Mention], own: &[usize]) -> String {
        let mut ranked = BTreeSet::new();
        for source in own {
            ranked.insert((Reverse(Prominence::Page), &self.titles[*source]));
        }
        for mention in mentions {
            let title = &self.titles[mention.source];
            ranked.insert((Reverse(prominence(mention, own)), title));
        }
        let mut named = Vec::new();
        for (Reverse(prominence), title) in &ranked {
            let has_room = named.len() < MAX_NAMED_SOURCES;
            if has_room && *prominence > Prominence::Text && !named.contains(title) {
                named.push(*title);
            }
        }
        let has_others = ranked.iter().any(|(_, title)| !named.contains(title));
        match (named.as_slice(), has_others) {
            ([], _) => "Mentioned in the text of the sources, under no heading of its own.".into(),
            ([only], false) => format!("Discussed in “{only}”."),
            ([only], true) => format!("Discussed in “{only}” and elsewhere."),
            ([first, second, ..], false) => format!("Discussed in “{first}” and “{second}”."),
            ([first, second, ..], true) => {
                format!("Discussed in “{first}”, “{second}” and elsewhere.")
            }
        }
    }
}

fn prominence(mention: &Mention, own: &[usize]) -> Prominence {
    if own.contains(&mention.source) {
        Prominence::Page
    } else if mention.is_in_title {
        Prominence::Title
    } else if mention.is_in_heading {
        Prominence::Heading
    } else {
        Prominence::Text
    }
}

//! Describes a topic by a source's definition of it, or else by saying where it is discussed.
//!
//! The description stands in the index, so it should outlast most edits. It therefore depends on no
//! count and no points, only on the defining sentences, the titles and the headings.

use std::{cmp::Reverse, collections::BTreeSet};

use evidence::{Text, ends_sentence};
use sources::vocabulary::grammar::Grammar;

use super::{
    definition,
    mentions::Mention,
    naming::Naming,
    phrases::Tokens,
    subject::{Location, Subject},
};
use crate::plan::quotation::{Quotation, describe};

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

/// A source's words that say what a topic is.
pub(super) struct Definition {
    pub(super) location: Location,
    pub(super) quotation: Quotation,
}

impl Subject<'_, '_> {
    /// The best definition among the sources. One that has ceased to hold is the last resort.
    pub(super) fn definition(&self) -> Option<Definition> {
        let may_define = |mention: &&Mention| {
            mention.may_define
                && !self.sources[mention.source].is_protected
                && self.role(mention.location()).is_authors_position()
        };
        let candidates = self.mentions.iter().filter(may_define);
        let definitions = candidates.filter_map(|it| Some((it, self.definition_in(it)?)));
        let (mention, (_, quotation)) =
            definitions.min_by_key(|(mention, (prominence, quotation))| {
                let is_void = self.validities[mention.source].is_void();
                (is_void, Reverse(*prominence), quotation.as_description())
            })?;
        Some(Definition {
            location: mention.location(),
            quotation,
        })
    }

    fn definition_in(&self, mention: &Mention) -> Option<(Prominence, Quotation)> {
        let document = &self.sources[mention.source].document;
        let grammar = Grammar::of(document);
        let (section, passage) = self.locate(mention.location());
        let is_glossary = grammar.is_glossary(&self.titles[mention.source]);
        if let Some(entry) = definition::glossary_term(section, passage, is_glossary, grammar)
            && self.is_name_of_topic(entry, mention)
        {
            return Some((Prominence::Glossary, Quotation::candidates(passage).next()?));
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
        Some((prominence(mention, self.own), sentence))
    }

    fn is_name_of_topic(&self, text: &Text, mention: &Mention) -> bool {
        let language = self.sources[mention.source].document.language;
        let namings = self.finder.namings_in(text.plain(), language);
        namings.get(&mention.topic) == Some(&Naming::Wholly)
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

    /// The description of the page's own source, if that is a whole sentence.
    pub(super) fn own_description(&self) -> Option<String> {
        let may_describe =
            |it: &&usize| !self.validities[**it].is_void() && !self.sources[**it].is_protected;
        self.own
            .iter()
            .filter(may_describe)
            .map(|it| &self.sources[*it].document)
            .find_map(|document| {
                let line = describe(document)?;
                let is_whole =
                    ends_sentence(&line) && !line.ends_with("...") && !line.ends_with('…');
                is_whole.then_some(line)
            })
    }

    /// The description of a topic that no source defines.
    pub(super) fn where_discussed(&self) -> String {
        let mut ranked = BTreeSet::new();
        for source in self.own {
            ranked.insert((Reverse(Prominence::Page), &self.titles[*source]));
        }
        for mention in self.mentions {
            let source = &self.sources[mention.source];
            if source.is_history() || source.is_back_matter() {
                continue;
            }
            let title = &self.titles[mention.source];
            ranked.insert((Reverse(prominence(mention, self.own)), title));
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
    } else if mention.title > Naming::Not {
        Prominence::Title
    } else if mention.heading > Naming::Not {
        Prominence::Heading
    } else {
        Prominence::Text
    }
}

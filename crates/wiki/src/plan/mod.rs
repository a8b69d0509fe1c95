//! Decides the wiki's structure: which pages exist, what each cites and what it links to.
//!
//! The plan is a pure function of the sources, the terms and the pages that people wrote. It names
//! sources and pages by their index.

pub(crate) mod concepts;
pub(crate) mod links;
pub(crate) mod naming;
pub(crate) mod quotation;
pub(crate) mod topics;
pub(crate) mod validity;

use std::collections::{BTreeMap, BTreeSet};

use evidence::Language;
use project::{RelPath, RelPathBuf};
use rayon::prelude::*;
use sources::{document::Section, slug::slug};

use self::{
    concepts::{Address, Addresses, Concept, PersonsPage},
    links::Directory,
    topics::{Gathered, Term, Topic, phrase_key},
    validity::Validity,
};
use crate::{bundle::lock::Kind, corpus::Source};

/// What one page will hold.
#[derive(Debug)]
pub(crate) struct PagePlan<'a> {
    pub(crate) path: RelPathBuf,
    pub(crate) title: String,
    /// The spellings of the page's term. It is empty unless the page is a topic's.
    pub(crate) topic: Vec<String>,
    /// The sources that are about this concept, and are cited in full.
    pub(crate) own: Vec<usize>,
    /// The passages of other sources that a topic cites.
    pub(crate) gathered: Gathered<'a>,
    /// The pages that this one links to.
    pub(crate) related: BTreeSet<usize>,
}

impl PagePlan<'_> {
    pub(crate) fn kind(&self) -> Kind {
        if self.topic.is_empty() {
            Kind::Concept
        } else {
            Kind::Topic
        }
    }
}

/// The structure of the whole wiki.
pub(crate) struct Plan<'a> {
    pub(crate) sources: &'a [Source],
    /// For each source, what it calls itself.
    pub(crate) source_titles: Vec<String>,
    /// For each source, whether it still holds.
    pub(crate) validities: Vec<Validity>,
    /// Sorted by path.
    pub(crate) pages: Vec<PagePlan<'a>>,
    /// For each source, the page that cites all of it.
    pub(crate) homes: Vec<usize>,
    pub(crate) directory: Directory<'a>,
    /// Terms that got no page, because no source mentions them.
    pub(crate) unmentioned: Vec<String>,
}

impl<'a> Plan<'a> {
    /// `sources` must be sorted by path.
    pub(crate) fn new(sources: &'a [Source], terms: &[Term], written: &[PersonsPage]) -> Self {
        let addresses = Addresses::new(terms, written);
        let concepts::Concepts {
            mut pages,
            source_titles,
            crowded,
        } = concepts::assign(sources, &addresses);

        let directory = Directory::new(sources, &source_titles);
        let validities = validity::assess(sources, &source_titles, &directory);

        let crowded: Vec<_> = crowded.iter().map(|term| Term::new(term)).collect();
        let topics = place_topics(
            terms.iter().chain(&crowded),
            sources,
            &addresses,
            &mut pages,
        );
        let wanted: Vec<_> = topics
            .iter()
            .map(|(path, terms)| Topic {
                terms,
                own: &pages[path].sources,
            })
            .collect();
        let mut gathered: BTreeMap<_, _> = topics
            .keys()
            .zip(topics::gather(
                sources,
                &source_titles,
                &validities,
                &wanted,
            ))
            .collect();

        let mut unmentioned = Vec::new();
        let mut planned = Vec::new();
        for (path, concept) in pages {
            let Concept {
                title,
                sources: own,
            } = concept;
            let gathered = gathered.remove(&path).unwrap_or_default();
            let topic: Vec<_> = topics
                .get(&path)
                .into_iter()
                .flatten()
                .flat_map(|term| term.spellings())
                .map(str::to_owned)
                .collect();
            if own.is_empty() && gathered.picks.is_empty() {
                unmentioned.extend(topic.into_iter().next());
            } else {
                planned.push(PagePlan {
                    path,
                    title,
                    topic,
                    own,
                    gathered,
                    related: BTreeSet::new(),
                });
            }
        }
        let mut homes = vec![0; sources.len()];
        for (index, page) in planned.iter().enumerate() {
            for source in &page.own {
                homes[*source] = index;
            }
        }
        link_pages(&mut planned, sources, &homes, &directory);
        Self {
            sources,
            source_titles,
            validities,
            pages: planned,
            homes,
            directory,
            unmentioned,
        }
    }

    /// The sections of one of its own sources that `page` cites in full.
    pub(crate) fn own_sections(&self, _page: &PagePlan<'_>, source: usize) -> &'a [Section] {
        &self.sources[source].document.sections
    }

    /// The page that cites all of a section of the source at this index.
    pub(crate) fn home_of(&self, source: usize, _section: &Section) -> usize {
        self.homes[source]
    }

    pub(crate) fn page(&self, path: &RelPath) -> Option<&PagePlan<'a>> {
        self.pages
            .binary_search_by(|page| page.path.as_str().cmp(path.as_str()))
            .ok()
            .map(|index| &self.pages[index])
    }
}

/// Gives each term a page: that of the same term, singular or plural, or else a new one.
/// Returns the terms of each such page.
fn place_topics<'t>(
    terms: impl Iterator<Item = &'t Term>,
    sources: &[Source],
    addresses: &Addresses<'_>,
    pages: &mut BTreeMap<RelPathBuf, Concept>,
) -> BTreeMap<RelPathBuf, Vec<&'t Term>> {
    // Later insertions win: the first page over the next, and a person's page over all.
    let mut by_key = BTreeMap::new();
    for (path, concept) in pages.iter().rev() {
        let language = match concept.sources.first() {
            Some(source) => sources[*source].document.language,
            None => Language::English,
        };
        let address = Address {
            path: path.clone(),
            title: concept.title.clone(),
        };
        by_key.insert(title_key(&concept.title, language), address);
    }
    for page in addresses.persons_pages() {
        by_key.insert(title_key(&page.title, Language::English), Address::of(page));
    }
    let mut languages: BTreeSet<_> = by_key.keys().map(|(language, _)| *language).collect();
    languages.insert(Language::English);

    let mut topics: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for term in terms {
        let mut address = addresses.page_for(&naming::capitalize_phrase(&term.term));
        if !pages.contains_key(&address.path) {
            let inflected = term.spellings().find_map(|spelling| {
                languages
                    .iter()
                    .find_map(|language| by_key.get(&title_key(spelling, *language)))
            });
            if let Some(inflected) = inflected {
                address = inflected.clone();
            }
        }
        by_key
            .entry(title_key(&term.term, Language::English))
            .or_insert_with(|| address.clone());
        pages.entry(address.path.clone()).or_insert(Concept {
            title: address.title,
            sources: Vec::new(),
        });
        topics.entry(address.path).or_default().push(term);
    }
    topics
}

/// What the singular and the plural of a title share. It is made from the slug, so that `C++` is no
/// plural of `C`.
fn title_key(title: &str, language: Language) -> (Language, Vec<String>) {
    (language, phrase_key(&slug(title), language))
}

/// Links each page to those that its sources refer to, and to the topics that they feed.
fn link_pages(
    pages: &mut [PagePlan<'_>],
    sources: &[Source],
    homes: &[usize],
    directory: &Directory<'_>,
) {
    let references: Vec<_> = sources
        .par_iter()
        .map(|source| directory.referenced_by(source))
        .collect();
    let mut links = Vec::new();
    for (source, targets) in references.iter().enumerate() {
        for target in targets {
            links.push((homes[source], homes[*target]));
        }
    }
    for (topic, page) in pages.iter().enumerate() {
        for pick in &page.gathered.picks {
            links.push((homes[pick.source], topic));
        }
    }
    for (from, to) in links {
        if from != to {
            pages[from].related.insert(to);
        }
    }
}

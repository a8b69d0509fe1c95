//! The wiki's structure: which pages exist, what each cites and what it links to.
//!
//! A pure function of the sources, the terms and the pages that people wrote.

pub(crate) mod concepts;
pub(crate) mod links;
pub(crate) mod naming;
pub(crate) mod quotation;
pub(crate) mod topics;

use std::collections::{BTreeMap, BTreeSet};

use evidence::Language;
use rayon::prelude::*;

use self::{
    concepts::{Addresses, Concept, PersonsPage},
    links::Directory,
    topics::{Gathered, Term, phrase_key},
};
use crate::corpus::Source;
use sources::slug::slug;

#[derive(Debug)]
pub(crate) struct PagePlan<'a> {
    pub(crate) path: String,
    pub(crate) title: String,
    /// The spellings of its term, if it is a topic's page.
    pub(crate) topic: Vec<String>,
    /// The sources that are about this concept, and are cited in full.
    pub(crate) own: Vec<usize>,
    pub(crate) gathered: Gathered<'a>,
    /// Indices of other pages.
    pub(crate) related: BTreeSet<usize>,
}

pub(crate) struct Plan<'a> {
    pub(crate) sources: &'a [Source],
    pub(crate) source_titles: Vec<String>,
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

        let crowded: Vec<_> = crowded.iter().map(|term| Term::new(term)).collect();
        let topics = place_topics(
            terms.iter().chain(&crowded),
            sources,
            &addresses,
            &mut pages,
        );
        let wanted: Vec<_> = topics
            .iter()
            .map(|(path, spellings)| (spellings.clone(), pages[path].sources.as_slice()))
            .collect();
        let mut gathered: BTreeMap<_, _> = topics
            .keys()
            .zip(topics::gather(sources, &source_titles, &wanted))
            .collect();

        let mut unmentioned = Vec::new();
        let mut planned = Vec::new();
        for (
            path,
            Concept {
                title,
                sources: own,
            },
        ) in pages
        {
            let gathered = gathered.remove(&path).unwrap_or_default();
            let topic: Vec<_> = topics
                .get(&path)
                .into_iter()
                .flatten()
                .map(|spelling| (*spelling).to_owned())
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
            page.own.iter().for_each(|source| homes[*source] = index);
        }
        let directory = Directory::new(sources, &source_titles);
        link(&mut planned, sources, &homes, &directory);
        Self {
            sources,
            source_titles,
            pages: planned,
            homes,
            directory,
            unmentioned,
        }
    }

    pub(crate) fn page(&self, path: &str) -> Option<&PagePlan<'a>> {
        self.pages
            .binary_search_by(|page| page.path.as_str().cmp(path))
            .ok()
            .map(|index| &self.pages[index])
    }
}

/// Gives each term a page: that of the same term, singular or plural, or else a new one.
/// Returns the spellings to gather for each such page.
fn place_topics<'t>(
    terms: impl Iterator<Item = &'t Term>,
    sources: &[Source],
    addresses: &Addresses<'_>,
    pages: &mut BTreeMap<String, Concept>,
) -> BTreeMap<String, Vec<&'t str>> {
    // By slug, so that `C++` is no plural of `C`.
    let key = |title: &str, language: Language| (language, phrase_key(&slug(title), language));
    let language_of = |concept: &Concept| {
        concept.sources.first().map_or(Language::English, |source| {
            sources[*source].document.language
        })
    };
    let written = addresses.persons_pages().map(|page| {
        (
            key(&page.title, Language::English),
            (page.path.clone(), page.title.clone()),
        )
    });
    let compiled = pages.iter().rev().map(|(path, concept)| {
        (
            key(&concept.title, language_of(concept)),
            (path.clone(), concept.title.clone()),
        )
    });
    let mut by_key: BTreeMap<_, _> = compiled.chain(written).collect();
    let languages: BTreeSet<_> = by_key
        .keys()
        .map(|(language, _)| *language)
        .chain([Language::English])
        .collect();

    let mut topics: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for term in terms {
        let exact = addresses.page_for(&naming::capitalize_phrase(&term.term));
        let inflected = || {
            term.spellings().find_map(|spelling| {
                languages
                    .iter()
                    .find_map(|language| by_key.get(&key(spelling, *language)))
            })
        };
        let (path, title) = if pages.contains_key(&exact.0) {
            exact
        } else {
            inflected().cloned().unwrap_or(exact)
        };
        by_key
            .entry(key(&term.term, Language::English))
            .or_insert_with(|| (path.clone(), title.clone()));
        pages.entry(path.clone()).or_insert(Concept {
            title,
            sources: Vec::new(),
        });
        topics.entry(path).or_default().extend(term.spellings());
    }
    topics
}

/// Links each page to those that its sources refer to, and to the topics that they feed.
fn link(
    pages: &mut [PagePlan<'_>],
    sources: &[Source],
    homes: &[usize],
    directory: &Directory<'_>,
) {
    let references: Vec<_> = sources
        .par_iter()
        .map(|source| directory.referenced_by(source))
        .collect();
    let cited = references
        .iter()
        .enumerate()
        .flat_map(|(from, targets)| targets.iter().map(move |to| (homes[from], homes[*to])));
    let fed = pages.iter().enumerate().flat_map(|(topic, page)| {
        page.gathered
            .picks
            .iter()
            .map(move |pick| (homes[pick.source], topic))
    });
    let links: Vec<_> = cited.chain(fed).filter(|(from, to)| from != to).collect();
    for (from, to) in links {
        pages[from].related.insert(to);
    }
}

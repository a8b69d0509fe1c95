//! Decides the wiki's structure: which pages exist, what each cites and what it links to.
//!
//! The plan is a pure function of the sources, their navigation, the terms, the saved questions
//! and the pages that people wrote. It names sources and pages by their index.

pub(crate) mod answers;
pub(crate) mod code;
pub(crate) mod concepts;
pub(crate) mod links;
pub(crate) mod naming;
pub(crate) mod order;
mod part_pages;
pub(crate) mod quotation;
pub(crate) mod split;
pub(crate) mod start;
pub(crate) mod topics;
pub(crate) mod validity;

use std::collections::{BTreeMap, BTreeSet};

use ::code::Graph;
use evidence::Language;
use foldhash::HashMap;
use project::{RelPath, RelPathBuf};
use rayon::prelude::*;
use sources::{document::Section, slug::slug};

use self::{
    code::{CodeContent, CodeGuide, CodeNames, CodePage},
    concepts::{Address, Addresses, Concept, PersonsPage},
    links::Directory,
    order::ReadingOrder,
    split::Part,
    start::Guide,
    topics::{Gathered, Term, Topic, phrase_key},
    validity::Validity,
};
use crate::{
    bundle::{
        lock::Kind,
        page::{folder_page, module_page},
    },
    corpus::{Source, navigation::Navigation},
    memo::Memo,
};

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
    /// The code spans and links of its own sources, each with whether it leads to the code. It is
    /// empty in a wiki without code.
    pub(crate) mentions: BTreeMap<String, bool>,
    pub(crate) role: Role<'a>,
}

/// What a page is there for.
#[derive(Debug)]
pub(crate) enum Role<'a> {
    /// It is about a concept or a topic.
    Subject,
    /// It is the start page.
    Start,
    /// It holds a part of its one source, which is too long for one page.
    Part(Part<'a>),
    /// It is about a file or a folder of code.
    Code(CodePage<'a>),
    /// It answers a saved question, and shows these excerpts until a model has.
    Answer(Vec<answers::Excerpt>),
}

impl<'a> PagePlan<'a> {
    /// A page that has no source and no link yet.
    fn new(path: RelPathBuf, title: String, role: Role<'a>) -> Self {
        Self {
            path,
            title,
            topic: Vec::new(),
            own: Vec::new(),
            gathered: Gathered::default(),
            related: BTreeSet::new(),
            mentions: BTreeMap::new(),
            role,
        }
    }

    pub(crate) fn is_start(&self) -> bool {
        matches!(self.role, Role::Start)
    }

    pub(crate) fn is_answer(&self) -> bool {
        matches!(self.role, Role::Answer(_))
    }

    /// The file or folder of code that the page is about, if any.
    pub(crate) fn code(&self) -> Option<&CodePage<'a>> {
        match &self.role {
            Role::Code(code) => Some(code),
            _ => None,
        }
    }

    /// What a sentence of the page's article may draw on beside its passages.
    pub(crate) fn context(&self) -> String {
        // A question can presume what is false.
        if self.is_answer() {
            return String::new();
        }
        format!("{}\n{}", self.title, self.gathered.outline.join("\n"))
    }

    /// The part of a long source that the page holds, unless it is that source's main page.
    pub(crate) fn part(&self) -> Option<&Part<'a>> {
        match &self.role {
            Role::Part(part) => Some(part),
            _ => None,
        }
    }

    /// The index of the first section that the page has of its own sources.
    pub(crate) fn first_section(&self) -> usize {
        self.part().map_or(0, |part| part.sections.start)
    }

    pub(crate) fn kind(&self) -> Kind {
        match self.role {
            Role::Start => Kind::Overview,
            Role::Code(_) => Kind::Module,
            Role::Answer(_) => Kind::Answer,
            _ if self.topic.is_empty() => Kind::Concept,
            _ => Kind::Topic,
        }
    }
}

/// The structure of the whole wiki.
pub(crate) struct Plan<'a> {
    /// The documents, and then the files of code.
    pub(crate) sources: &'a [Source],
    /// For each source, what it calls itself.
    pub(crate) source_titles: Vec<String>,
    /// For each source, whether it still holds.
    pub(crate) validities: Vec<Validity>,
    /// Sorted by path.
    pub(crate) pages: Vec<PagePlan<'a>>,
    /// The index of each page, by its path.
    by_path: HashMap<RelPathBuf, usize>,
    /// For each source, the page that cites all of it, or that lists its parts.
    pub(crate) homes: Vec<usize>,
    /// For each source that is split, the pages of its parts in the source's order.
    parts: BTreeMap<usize, Vec<usize>>,
    pub(crate) order: ReadingOrder,
    /// What the start page leads to.
    pub(crate) guide: Guide,
    pub(crate) code_guide: Option<CodeGuide<'a>>,
    pub(crate) directory: Directory<'a>,
    pub(crate) code_names: CodeNames<'a>,
    /// Terms that got no page, because no source mentions them.
    pub(crate) unmentioned: Vec<String>,
}

impl<'a> Plan<'a> {
    /// The plan of documents that have no menu.
    #[cfg(test)]
    pub(crate) fn new(sources: &'a [Source], terms: &[Term], written: &[PersonsPage]) -> Self {
        Self::with_navigation(sources, &Navigation::default(), terms, written)
    }

    /// The plan of documents without code.
    #[cfg(test)]
    pub(crate) fn with_navigation(
        sources: &'a [Source],
        navigation: &Navigation,
        terms: &[Term],
        written: &[PersonsPage],
    ) -> Self {
        static NO_CODE: std::sync::LazyLock<Graph> = std::sync::LazyLock::new(Graph::default);
        Self::of(
            sources,
            &NO_CODE,
            navigation,
            terms,
            &[],
            written,
            &Memo::default(),
        )
    }

    /// `all_sources` has the documents and then the code, each sorted by path.
    pub(crate) fn of(
        all_sources: &'a [Source],
        graph: &'a Graph,
        navigation: &Navigation,
        terms: &[Term],
        questions: &[String],
        written: &[PersonsPage],
        memo: &Memo,
    ) -> Self {
        let (sources, code_files) =
            all_sources.split_at(all_sources.partition_point(|it| !it.is_code));
        let addresses = Addresses::new(terms, written);
        let (concepts, order) = rayon::join(
            || concepts::assign(sources, &addresses),
            || ReadingOrder::new(sources, navigation),
        );
        let concepts::Concepts {
            mut pages,
            mut source_titles,
            crowded,
        } = concepts;

        let crowded: Vec<_> = crowded.iter().map(|term| Term::new(term)).collect();
        let all_terms = terms.iter().chain(&crowded);
        let (directory, topics) = rayon::join(
            || Directory::new(sources, &source_titles),
            || place_topics(all_terms, sources, &addresses, &mut pages),
        );
        let (mut validities, references) = rayon::join(
            || validity::assess(sources, &source_titles, &directory),
            || directory.references_of_all(),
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
                memo,
            ))
            .collect();

        let start = addresses.page_for(start::TITLE);
        let start_page = pages.entry(start.path.clone()).or_insert(Concept {
            title: start.title,
            sources: Vec::new(),
        });
        let (guide, mut introduction) = start::Planner {
            sources,
            validities: &validities,
            order: &order,
            references: &references,
            own: &start_page.sources,
        }
        .plan();
        let code_planner = code::Planner::new(all_sources, graph);
        let code_guide = code_planner.guide(&mut introduction);
        gathered.insert(&start.path, introduction);

        let mut unmentioned = Vec::new();
        let mut planned = Vec::with_capacity(pages.len());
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
            let is_start = path == start.path;
            if own.is_empty() && gathered.picks.is_empty() && !(is_start && code_guide.is_some()) {
                unmentioned.extend(topic.into_iter().next());
            } else {
                let role = if is_start { Role::Start } else { Role::Subject };
                planned.push(PagePlan {
                    topic,
                    own,
                    gathered,
                    ..PagePlan::new(path, title, role)
                });
            }
        }
        planned.extend(part_pages::plan(&planned, sources, &addresses));
        planned.extend(code_planner.pages());
        source_titles.extend(code_files.iter().map(|file| file.path.to_string()));
        validities.resize(all_sources.len(), Validity::default());
        let answer_planner = answers::Planner {
            sources: all_sources,
            titles: &source_titles,
            validities: &validities,
        };
        let mut answers = answer_planner.pages(questions);
        // Sources can have joined a person's page that lies among the answers.
        answers.retain(|answer| planned.iter().all(|page| page.path != answer.path));
        planned.extend(answers);
        planned.sort_by(|a, b| a.path.cmp(&b.path));
        let (homes, parts) = find_homes(&planned, all_sources.len());
        let mut plan = Self {
            sources: all_sources,
            source_titles,
            validities,
            by_path: planned.iter().map(|it| it.path.clone()).zip(0..).collect(),
            pages: planned,
            homes,
            parts,
            order,
            guide,
            code_guide,
            code_names: CodeNames::of(graph, code_files),
            directory,
            unmentioned,
        };
        plan.link_pages(&references);
        plan.link_documents_and_code();
        plan.guide.topics = start::main_topics(&plan.pages, sources);
        plan
    }

    /// The sources that are no code.
    pub(crate) fn documents(&self) -> &'a [Source] {
        &self.sources[..self.sources.partition_point(|source| !source.is_code)]
    }

    /// Whether a contract protects one of the sources that `page` cites in full.
    pub(crate) fn is_protected(&self, page: &PagePlan<'_>) -> bool {
        page.own.iter().any(|it| self.sources[*it].is_protected)
    }

    /// The index of the source at `path`.
    pub(crate) fn source_at(&self, path: &RelPath) -> Option<usize> {
        let find = |is_code| {
            let found = self
                .sources
                .binary_search_by_key(&(is_code, path), |it| (it.is_code, &*it.path));
            found.ok()
        };
        find(false).or_else(|| find(true))
    }

    /// The index of the page about the file or folder of code at `path`.
    pub(crate) fn code_page(&self, path: &RelPath) -> Option<usize> {
        self.index_of(&module_page(path))
            .or_else(|| self.index_of(&folder_page(path)))
    }

    /// The page that a newcomer reads first. Only a wiki without a source to show has none.
    pub(crate) fn start_page(&self) -> Option<&PagePlan<'a>> {
        self.pages.iter().find(|page| page.is_start())
    }

    /// The parts of the source at this index with their pages, in the source's order.
    pub(crate) fn parts_of(
        &self,
        source: usize,
    ) -> impl Iterator<Item = (&PagePlan<'a>, &Part<'a>)> {
        let pages = self.parts.get(&source).into_iter().flatten();
        pages.filter_map(|page| Some((&self.pages[*page], self.pages[*page].part()?)))
    }

    /// The sections of one of its own sources that `page` cites in full.
    pub(crate) fn own_sections(&self, page: &PagePlan<'_>, source: usize) -> &'a [Section] {
        let sections = &self.sources[source].document.sections;
        match (page.part(), self.parts_of(source).next()) {
            (Some(part), _) => &sections[part.sections.clone()],
            (None, Some((_, first))) => &sections[..first.sections.start],
            (None, None) => sections,
        }
    }

    /// The page that cites all of a section of the source at this index.
    pub(crate) fn home_of(&self, source: usize, section: &Section) -> usize {
        let position = self.sources[source]
            .document
            .sections
            .element_offset(section);
        let (Some(pages), Some(position)) = (self.parts.get(&source), position) else {
            return self.homes[source];
        };
        let begun = pages.partition_point(|page| self.pages[*page].first_section() <= position);
        pages[..begun].last().copied().unwrap_or(self.homes[source])
    }

    pub(crate) fn page(&self, path: &RelPath) -> Option<&PagePlan<'a>> {
        Some(&self.pages[self.index_of(path)?])
    }

    fn index_of(&self, page: &RelPath) -> Option<usize> {
        self.by_path.get(page).copied()
    }

    /// Links each page to those that its sections refer to, and to the topics that they feed.
    /// `references` has those of each whole source.
    fn link_pages(&mut self, references: &[BTreeSet<usize>]) {
        let mut links = Vec::new();
        for (index, page) in self.pages.iter().enumerate() {
            if page.code().is_some() {
                continue;
            }
            for source in page.own.iter().copied() {
                let targets = if self.parts.contains_key(&source) {
                    let sections = self.own_sections(page, source);
                    &self
                        .directory
                        .referenced_in(&self.sources[source], sections)
                } else {
                    &references[source]
                };
                let others = targets.iter().filter(|target| **target != source);
                links.extend(others.map(|target| (index, self.homes[*target])));
            }
            // The start page and the answers draw on many pages, and are about none of them.
            if !page.is_start() && !page.is_answer() {
                let picks = page.gathered.picks.iter();
                links.extend(picks.map(|pick| (self.home_of(pick.source, pick.section), index)));
            }
        }
        for (from, to) in links {
            if from != to {
                self.pages[from].related.insert(to);
            }
        }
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
    let keyed = pages.par_iter().map(|(path, concept)| {
        let language = match concept.sources.first() {
            Some(source) => sources[*source].document.language,
            None => Language::English,
        };
        let address = Address {
            path: path.clone(),
            title: concept.title.clone(),
        };
        (title_key(&concept.title, language), address)
    });
    let keyed: Vec<_> = keyed.collect();
    let mut languages = BTreeSet::from([Language::English]);
    languages.extend(keyed.iter().map(|((language, _), _)| *language));
    let mut by_key = HashMap::from_iter(keyed.into_iter().rev());
    for page in addresses.persons_pages() {
        by_key.insert(title_key(&page.title, Language::English), Address::of(page));
    }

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

/// The main page of each source, and the pages of the parts of each that is split.
fn find_homes(pages: &[PagePlan<'_>], sources: usize) -> (Vec<usize>, BTreeMap<usize, Vec<usize>>) {
    let mut homes = vec![0; sources];
    let mut parts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, page) in pages.iter().enumerate() {
        for source in &page.own {
            match page.role {
                Role::Part(_) => parts.entry(*source).or_default().push(index),
                _ => homes[*source] = index,
            }
        }
        if let Some(CodeContent::Folder { plain_files, .. }) = page.code().map(|it| &it.content) {
            for source in plain_files {
                homes[*source] = index;
            }
        }
    }
    for of_source in parts.values_mut() {
        of_source.sort_by_key(|page| pages[*page].first_section());
    }
    (homes, parts)
}

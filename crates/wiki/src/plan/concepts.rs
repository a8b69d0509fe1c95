//! Decides which sources share a page, and what that page is called.
//!
//! Each source starts on the page of its own name. File names and version numbers then join
//! sources, and a last rule parts those that share a name only by chance.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use project::RelPathBuf;
use rayon::prelude::*;
use sources::{
    names::{split_serial, split_version, without_serial},
    slug::slug,
    vocabulary,
};

use crate::{
    corpus::Source,
    plan::{
        naming::{self, Basis, Name},
        topics::Term,
    },
};

/// A term that titles more sources than this comes from a template, and one page could not hold
/// them.
const MAX_SOURCES: usize = 12;

/// A page that a person wrote, which sources of the same term join.
#[derive(Clone, Debug)]
pub(crate) struct PersonsPage {
    pub(crate) path: RelPathBuf,
    pub(crate) title: String,
}

/// A page, and the sources that it cites in full.
#[derive(Debug)]
pub(crate) struct Concept {
    pub(crate) title: String,
    /// Indices into the sources, ascending.
    pub(crate) sources: Vec<usize>,
}

pub(crate) struct Concepts {
    /// By page path.
    pub(crate) pages: BTreeMap<RelPathBuf, Concept>,
    /// What each source calls itself.
    pub(crate) source_titles: Vec<String>,
    /// Terms that titled too many sources. Each becomes a topic instead.
    pub(crate) crowded: Vec<String>,
}

/// The page that each term belongs on, given aliases and people's pages.
pub(crate) struct Addresses<'a> {
    /// The main term for the slug of each alias.
    aliases: BTreeMap<String, &'a str>,
    /// People's pages by the slugs that lead to them.
    written: BTreeMap<String, &'a PersonsPage>,
}

impl<'a> Addresses<'a> {
    pub(crate) fn new(terms: &'a [Term], pages: &'a [PersonsPage]) -> Self {
        // Later entries win: a file name over a title, and the first page over the next.
        let titles = pages
            .iter()
            .rev()
            .filter(|page| !vocabulary::is_generic(&page.title))
            .map(|page| (slug(&page.title), page));
        let names = pages
            .iter()
            .rev()
            .map(|page| (slug(page.path.stem()), page));
        let mut written: BTreeMap<_, _> = titles.chain(names).collect();
        let mut aliases = BTreeMap::new();
        for term in terms.iter().rev() {
            let page = term
                .spellings()
                .find_map(|spelling| written.get(&slug(spelling)).copied());
            if let Some(page) = page {
                written.insert(slug(&term.term), page);
            }
            aliases.extend(
                term.aliases
                    .iter()
                    .map(|alias| (slug(alias), term.term.as_str())),
            );
        }
        // A term keeps its own page even if another term lists it as an alias.
        for term in terms {
            aliases.remove(&slug(&term.term));
        }
        Self { aliases, written }
    }

    /// The path and title of the page for `term`.
    pub(crate) fn page_for(&self, term: &str) -> Address {
        self.page_for_slug(slug(term), term)
    }

    fn page_for_slug(&self, term_slug: String, term: &str) -> Address {
        let (term_slug, title) = match self.aliases.get(&term_slug) {
            Some(main) => (slug(main), naming::capitalize_phrase(main)),
            None => (term_slug, term.to_owned()),
        };
        match self.written.get(&term_slug) {
            Some(page) => Address::of(page),
            None => Address {
                path: format!("{term_slug}.md").into(),
                title,
            },
        }
    }

    pub(crate) fn persons_pages(&self) -> impl Iterator<Item = &PersonsPage> {
        self.written.values().copied()
    }
}

/// The path and the title of a page.
#[derive(Clone)]
pub(crate) struct Address {
    pub(crate) path: RelPathBuf,
    pub(crate) title: String,
}

impl Address {
    pub(crate) fn of(page: &PersonsPage) -> Self {
        Self {
            path: page.path.clone(),
            title: page.title.clone(),
        }
    }
}

/// The page that a source is on so far, while the rules are applied in turn.
#[derive(Clone)]
struct Placement {
    page: Address,
    basis: Basis,
    /// The source that the page's title should come from.
    namer: usize,
}

pub(crate) fn assign(sources: &[Source], addresses: &Addresses<'_>) -> Concepts {
    let names: Vec<_> = sources.par_iter().map(Name::of).collect();
    let mut placements: Vec<_> = names
        .par_iter()
        .enumerate()
        .map(|(index, name)| Placement {
            page: addresses.page_for(&name.term),
            basis: name.basis,
            namer: index,
        })
        .collect();
    join_by_stem(sources, addresses, &mut placements);
    join_versions(sources, &mut placements);
    let crowded = separate_namesakes(sources, &names, addresses, &mut placements);

    let page_of = |sources: Vec<usize>| {
        // A document's own title is better than one made from a file's name.
        let best = sources
            .iter()
            .map(|index| &placements[*index])
            .min_by_key(|placement| (placement.basis != Basis::Title, placement.namer));
        let Address { path, title } = best.expect("a page has a source").page.clone();
        (path, Concept { title, sources })
    };
    let pages = by_page(&placements).into_iter().map(page_of).collect();
    Concepts {
        pages,
        source_titles: names.into_iter().map(|name| name.term).collect(),
        crowded,
    }
}

/// Gives pages of their own to sources that share a name but no subject. Returns the terms that
/// titled too many sources.
fn separate_namesakes(
    sources: &[Source],
    names: &[Name],
    addresses: &Addresses<'_>,
    placements: &mut [Placement],
) -> Vec<String> {
    let written: BTreeSet<_> = addresses.persons_pages().map(|page| &page.path).collect();
    let mut crowded = Vec::new();
    for members in by_page(placements) {
        if members.len() == 1 {
            continue;
        }
        let has_subject = written.contains(&placements[members[0]].page.path)
            || members
                .iter()
                .any(|index| placements[*index].basis == Basis::Title);
        let folders: BTreeSet<_> = members
            .iter()
            .map(|index| sources[*index].path.folder())
            .collect();
        let namers: BTreeSet<_> = members
            .iter()
            .map(|index| placements[*index].namer)
            .collect();
        let numbers: BTreeSet<_> = members
            .iter()
            .filter_map(|index| title_number(&sources[*index]))
            .collect();
        let is_crowded = members.len() > MAX_SOURCES;
        let first = &placements[members[0]];
        if is_crowded && first.basis != Basis::Generic {
            crowded.push(first.page.title.clone());
        }
        for index in members {
            let Placement { basis, namer, .. } = placements[index];
            let term = &names[index].term;
            let path = &sources[index].path;
            let distinct_term = match basis {
                _ if is_crowded => naming::qualified(term, path.without_extension()),
                Basis::Title if numbers.len() > 1 && namers.len() > 1 => sources[namer]
                    .document
                    .title
                    .as_ref()
                    .unwrap_or(term)
                    .clone(),
                Basis::Generic if namers.len() > 1 => {
                    naming::qualified(&names[namer].term, sources[namer].path.file_name())
                }
                // Nothing but a file name says that these are about one thing.
                Basis::Stem if !has_subject && folders.len() > 1 => {
                    naming::qualified(&names[namer].term, path.folder())
                }
                _ => continue,
            };
            placements[index] = Placement {
                page: addresses.page_for(&distinct_term),
                basis,
                namer: index,
            };
        }
    }
    crowded
}

/// The number that a title starts with, as in "2. Weltkrieg". If the file's name starts with a
/// number too, it is only a serial and does not count.
fn title_number(source: &Source) -> Option<&str> {
    let title = source.document.title.as_deref()?;
    let (serial, _) = split_serial(source.path.stem());
    let number = &title[..title.len() - without_serial(title).len()];
    (serial.is_empty() && !number.is_empty()).then_some(number)
}

/// The sources on each page, in the order of the pages' paths.
fn by_page(placements: &[Placement]) -> Vec<Vec<usize>> {
    let path = |index: &usize| &placements[*index].page.path;
    let mut indices = Vec::from_iter(0..placements.len());
    indices.par_sort_by_key(path);
    let pages = indices.chunk_by(|a, b| path(a) == path(b));
    pages.map(<[usize]>::to_vec).collect()
}

/// Moves a source to the page that its file name spells. That page must be a person's, or be titled
/// by a source which does not move away itself.
fn join_by_stem(sources: &[Source], addresses: &Addresses<'_>, placements: &mut [Placement]) {
    let written: BTreeSet<_> = addresses.persons_pages().map(|page| &page.path).collect();
    let mut titled_by: HashMap<_, Vec<_>> = HashMap::default();
    for (index, placement) in placements.iter().enumerate() {
        if placement.basis == Basis::Title {
            titled_by
                .entry(placement.page.path.clone())
                .or_default()
                .push(index);
        }
    }
    let target_of = |(source, placement): (&Source, &Placement)| {
        let page = addresses.page_for_slug(naming::stem_slug(&source.path)?, "");
        let exists = written.contains(&page.path) || titled_by.contains_key(&page.path);
        (exists && page.path != placement.page.path).then_some(page)
    };
    let targets: Vec<_> = sources
        .par_iter()
        .zip(&*placements)
        .map(target_of)
        .collect();
    for (index, target) in targets.iter().enumerate() {
        let Some(page) = target else { continue };
        if written.contains(&page.path) {
            placements[index] = Placement {
                page: page.clone(),
                basis: Basis::Title,
                namer: index,
            };
        } else if let Some(staying) = titled_by[&page.path]
            .iter()
            .find(|other| targets[**other].is_none())
        {
            placements[index] = placements[*staying].clone();
        }
    }
}

/// Puts all versions of a file in one folder on the page of the lowest.
fn join_versions(sources: &[Source], placements: &mut [Placement]) {
    let names = sources.par_iter().map(|source| {
        let (name, version) = split_version(source.path.stem());
        ((source.path.folder(), name), version)
    });
    let names: Vec<_> = names.collect();
    let versioned = names.iter().filter(|(_, version)| version.is_some());
    let mut series: BTreeMap<_, _> = versioned.map(|(name, _)| (name, Vec::new())).collect();
    for (index, (name, version)) in names.iter().enumerate() {
        if let Some(versions) = series.get_mut(name) {
            versions.push((version, index));
        }
    }
    for mut versions in series.into_values() {
        versions.sort_unstable();
        let (_, lowest) = versions[0];
        for (_, index) in versions {
            placements[index] = placements[lowest].clone();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each page with the paths of its sources, from pairs of path and heading.
    fn pages(files: &[(&str, &str)], terms: &[Term], written: &[PersonsPage]) -> Vec<String> {
        let sources: Vec<_> = files
            .iter()
            .map(|(path, heading)| Source::from_markdown(path, &format!("{heading}\n\nText.")))
            .collect();
        let describe = |(page, concept): (RelPathBuf, Concept)| {
            format!(
                "{page}: {}",
                concept
                    .sources
                    .iter()
                    .map(|index| files[*index].0)
                    .collect::<Vec<_>>()
                    .join(" ")
            )
        };
        assign(&sources, &Addresses::new(terms, written))
            .pages
            .into_iter()
            .map(describe)
            .collect()
    }

    #[test]
    fn versions_in_one_folder_are_named_by_the_lowest() {
        let files = [
            ("a/x-v10.md", "# Later"),
            ("a/x-v2.md", "# Earlier"),
            ("b/x-v3.md", "# Other"),
        ];
        assert_eq!(
            pages(&files, &[], &[]),
            ["earlier.md: a/x-v10.md a/x-v2.md", "other.md: b/x-v3.md"]
        );
    }

    #[test]
    fn a_stem_joins_the_concept_it_spells_whoever_wrote_it() {
        let written = [PersonsPage {
            path: "Gamma Ray.md".into(),
            title: "Rays".into(),
        }];
        let files = [
            ("a.md", "# Beta"),
            ("beta-v2.md", "# News"),
            ("gamma-ray.md", "# Report"),
            ("r.md", "# rays"),
        ];
        assert_eq!(
            pages(&files, &[], &written),
            [
                "Gamma Ray.md: gamma-ray.md r.md",
                "beta.md: a.md beta-v2.md"
            ]
        );
    }

    #[test]
    fn two_files_that_spell_each_other_stay_apart() {
        assert_eq!(
            pages(&[("a.md", "# B"), ("b.md", "# A")], &[], &[]),
            ["a.md: b.md", "b.md: a.md"]
        );
    }

    #[test]
    fn generic_titles_and_bare_file_names_do_not_merge() {
        let files = [
            ("a/README.md", "# Overview"),
            ("a/index.md", "# Overview"),
            ("a/plan.md", ""),
            ("b/plan.md", ""),
        ];
        assert_eq!(
            pages(&files, &[], &[]),
            [
                "overview-a-index-md.md: a/index.md",
                "overview-a-readme-md.md: a/README.md",
                "plan-a.md: a/plan.md",
                "plan-b.md: b/plan.md"
            ]
        );
    }

    #[test]
    fn a_number_that_is_no_serial_keeps_titles_apart() {
        let files = [
            ("01-a.md", "# 1. Plan"),
            ("02-b.md", "# 2. Plan"),
            ("c.md", "# 1. Mai"),
            ("d.md", "# 8. Mai"),
        ];
        assert_eq!(
            pages(&files, &[], &[]),
            [
                "1-mai.md: c.md",
                "8-mai.md: d.md",
                "plan.md: 01-a.md 02-b.md"
            ]
        );
    }

    #[test]
    fn an_alias_shares_the_page_of_its_term() {
        let terms = [Term {
            term: "Kubernetes".into(),
            aliases: vec!["k8s".into()],
            ..Term::default()
        }];
        assert_eq!(
            pages(&[("a.md", "# K8s"), ("b.md", "# Kubernetes")], &terms, &[]),
            ["kubernetes.md: a.md b.md"]
        );
    }
}

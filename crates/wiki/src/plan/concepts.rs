//! Which sources share a page, and what that page is called.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::{
    corpus::Source,
    paths,
    plan::{
        naming::{self, Basis, Name},
        topics::Term,
    },
};
use sources::{slug::slug, vocabulary};

/// A term that titles more sources than this comes from a template, and one page could not hold them.
const MAX_SOURCES: usize = 12;

/// A page that a person wrote, which sources of the same term join.
#[derive(Clone, Debug)]
pub(crate) struct PersonsPage {
    pub(crate) path: String,
    pub(crate) title: String,
}

#[derive(Debug)]
pub(crate) struct Concept {
    pub(crate) title: String,
    /// Indices into the sources, ascending.
    pub(crate) sources: Vec<usize>,
}

pub(crate) struct Concepts {
    /// By page path.
    pub(crate) pages: BTreeMap<String, Concept>,
    /// What each source calls itself.
    pub(crate) source_titles: Vec<String>,
    /// Terms that titled too many sources. Each becomes a topic instead.
    pub(crate) crowded: Vec<String>,
}

/// The page that each term belongs on, given aliases and people's pages.
pub(crate) struct Addresses<'a> {
    aliases: BTreeMap<String, &'a str>,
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
            .map(|page| (slug(paths::stem(&page.path)), page));
        let mut written: BTreeMap<_, _> = titles.chain(names).collect();
        let mut aliases = BTreeMap::new();
        for term in terms.iter().rev() {
            let page = term
                .spellings()
                .find_map(|spelling| written.get(&slug(spelling)).copied());
            written.extend(page.map(|page| (slug(&term.term), page)));
            aliases.extend(
                term.aliases
                    .iter()
                    .map(|alias| (slug(alias), term.term.as_str())),
            );
        }
        for term in terms {
            aliases.remove(&slug(&term.term));
        }
        Self { aliases, written }
    }

    /// The path and title of the page for `term`.
    pub(crate) fn page_for(&self, term: &str) -> (String, String) {
        self.page_for_slug(slug(term), term)
    }

    fn page_for_slug(&self, term_slug: String, term: &str) -> (String, String) {
        let (term_slug, title) = match self.aliases.get(&term_slug) {
            Some(main) => (slug(main), naming::capitalize_phrase(main)),
            None => (term_slug, term.to_owned()),
        };
        match self.written.get(&term_slug) {
            Some(page) => (page.path.clone(), page.title.clone()),
            None => (format!("{term_slug}.md"), title),
        }
    }

    pub(crate) fn persons_pages(&self) -> impl Iterator<Item = &PersonsPage> {
        self.written.values().copied()
    }
}

/// A source's claim to a page, while the rules below are applied in turn.
#[derive(Clone)]
struct Claim {
    page: String,
    title: String,
    basis: Basis,
    /// The source that the page's title should come from.
    namer: usize,
}

pub(crate) fn assign(sources: &[Source], addresses: &Addresses<'_>) -> Concepts {
    let names: Vec<_> = sources.par_iter().map(Name::of).collect();
    let claim = |index: usize, term: &str, basis| {
        let (page, title) = addresses.page_for(term);
        Claim {
            page,
            title,
            basis,
            namer: index,
        }
    };
    let mut claims: Vec<_> = names
        .iter()
        .enumerate()
        .map(|(index, name)| claim(index, &name.term, name.basis))
        .collect();
    join_by_stem(sources, addresses, &mut claims);
    join_versions(sources, &mut claims);

    let written: BTreeSet<_> = addresses
        .persons_pages()
        .map(|page| page.path.as_str())
        .collect();
    let mut crowded = Vec::new();
    for (page, members) in by_page(&claims) {
        let has_subject = written.contains(page.as_str())
            || members
                .iter()
                .any(|index| claims[*index].basis == Basis::Title);
        let folders: BTreeSet<_> = members
            .iter()
            .map(|index| paths::folder(&sources[*index].path))
            .collect();
        let namers: BTreeSet<_> = members.iter().map(|index| claims[*index].namer).collect();
        let numbers: BTreeSet<_> = members
            .iter()
            .filter_map(|index| telling_number(&sources[*index]))
            .collect();
        let is_crowded = members.len() > MAX_SOURCES;
        if is_crowded && claims[members[0]].basis != Basis::Generic {
            crowded.push(claims[members[0]].title.clone());
        }
        for index in members {
            let Claim { basis, namer, .. } = claims[index];
            let (term, path) = (&names[index].term, &sources[index].path);
            let apart = match basis {
                _ if is_crowded => naming::qualified(term, paths::without_extension(path)),
                Basis::Title if numbers.len() > 1 && namers.len() > 1 => sources[namer]
                    .document
                    .title
                    .clone()
                    .unwrap_or_else(|| term.clone()),
                Basis::Generic if namers.len() > 1 => {
                    naming::qualified(&names[namer].term, paths::file_name(&sources[namer].path))
                }
                // Nothing but a file name says that these are about one thing.
                Basis::Stem if !has_subject && folders.len() > 1 => {
                    naming::qualified(&names[namer].term, paths::folder(path))
                }
                _ => continue,
            };
            claims[index] = claim(index, &apart, basis);
        }
    }

    let concept = |(page, members): (String, Vec<usize>)| {
        let namer = members
            .iter()
            .min_by_key(|index| (claims[**index].basis != Basis::Title, claims[**index].namer));
        (
            page,
            Concept {
                title: claims[*namer.unwrap_or(&members[0])].title.clone(),
                sources: members,
            },
        )
    };
    let pages = by_page(&claims).into_iter().map(concept).collect();
    Concepts {
        pages,
        source_titles: names.into_iter().map(|name| name.term).collect(),
        crowded,
    }
}

/// The number that a title starts with, if the file's name does not mark it as a serial: "2. Weltkrieg".
fn telling_number(source: &Source) -> Option<&str> {
    let title = source.document.title.as_deref().filter(|_| {
        sources::names::split_serial(paths::stem(&source.path))
            .0
            .is_empty()
    })?;
    Some(&title[..title.len() - sources::names::without_serial(title).len()])
        .filter(|number| !number.is_empty())
}

fn by_page(claims: &[Claim]) -> BTreeMap<String, Vec<usize>> {
    let mut pages: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, claim) in claims.iter().enumerate() {
        pages.entry(claim.page.clone()).or_default().push(index);
    }
    pages
}

/// Moves a source to the concept that its file name spells, if there is one that stays where it is.
fn join_by_stem(sources: &[Source], addresses: &Addresses<'_>, claims: &mut [Claim]) {
    let mut titled: BTreeMap<String, Vec<Option<usize>>> = addresses
        .persons_pages()
        .map(|page| (page.path.clone(), vec![None]))
        .collect();
    for (index, claim) in claims
        .iter()
        .enumerate()
        .filter(|(_, claim)| claim.basis == Basis::Title)
    {
        titled
            .entry(claim.page.clone())
            .or_default()
            .push(Some(index));
    }
    let target = |(source, claim): (&Source, &Claim)| {
        let (page, title) = addresses.page_for_slug(naming::stem_slug(&source.path)?, "");
        (page != claim.page && titled.contains_key(&page)).then_some((page, title))
    };
    let targets: Vec<_> = sources.iter().zip(&*claims).map(target).collect();
    for (index, (page, title)) in targets
        .iter()
        .enumerate()
        .filter_map(|(index, target)| Some((index, target.clone()?)))
    {
        match titled[&page]
            .iter()
            .find(|holder| holder.is_none_or(|holder| targets[holder].is_none()))
        {
            Some(Some(holder)) => claims[index] = claims[*holder].clone(),
            Some(None) => {
                claims[index] = Claim {
                    page,
                    title,
                    basis: Basis::Title,
                    namer: index,
                }
            }
            None => {}
        }
    }
}

/// Gives all versions in one folder the claim of the lowest.
fn join_versions(sources: &[Source], claims: &mut [Claim]) {
    let mut series: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, source) in sources.iter().enumerate() {
        let (name, version) = sources::names::split_version(paths::stem(&source.path));
        series
            .entry((paths::folder(&source.path), name))
            .or_default()
            .push((version, index));
    }
    for mut versions in series
        .into_values()
        .filter(|versions| versions.iter().any(|(version, _)| version.is_some()))
    {
        versions.sort_unstable();
        let lowest = claims[versions[0].1].clone();
        versions
            .iter()
            .for_each(|(_, index)| claims[*index] = lowest.clone());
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
        let describe = |(page, concept): (String, Concept)| {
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
        }];
        assert_eq!(
            pages(&[("a.md", "# K8s"), ("b.md", "# Kubernetes")], &terms, &[]),
            ["kubernetes.md: a.md b.md"]
        );
    }
}

//! Which other sources a source points to. Only links and explicit references count, never mere words.

use std::collections::{BTreeMap, BTreeSet};

use sources::references::numbered_references;

use crate::{corpus::Source, paths};
use sources::slug::slug;

/// After one of these, a name in code style is a reference.
const POINTERS: &[&str] = &["See also", "Siehe auch", "参照", "另请参阅"];

/// Finds a source by the ways that documents refer to one another. `None` marks an ambiguous key.
pub(crate) struct Directory<'a> {
    sources: &'a [Source],
    by_path_without_extension: BTreeMap<&'a str, Option<usize>>,
    by_numbered_stem: BTreeMap<&'a str, Option<usize>>,
    by_folder_and_number: BTreeMap<(&'a str, u64), Option<usize>>,
    by_name: BTreeMap<String, Option<usize>>,
}

fn unique<K: Ord>(entries: impl Iterator<Item = (K, usize)>) -> BTreeMap<K, Option<usize>> {
    let mut map = BTreeMap::new();
    for (key, index) in entries {
        map.entry(key)
            .and_modify(|known: &mut Option<usize>| *known = known.filter(|known| *known == index))
            .or_insert(Some(index));
    }
    map
}

impl<'a> Directory<'a> {
    pub(crate) fn new(sources: &'a [Source], titles: &[String]) -> Self {
        let all = || sources.iter().map(|source| source.path.as_str()).zip(0..);
        let number = |path: &str| {
            sources::names::split_serial(paths::stem(path))
                .0
                .parse::<u64>()
                .ok()
        };
        let names = all().flat_map(|(path, index)| {
            [
                (slug(&titles[index]), index),
                (slug(paths::stem(path)), index),
            ]
        });
        Self {
            sources,
            by_path_without_extension: unique(
                all().map(|(path, index)| (paths::without_extension(path), index)),
            ),
            by_numbered_stem: unique(
                all()
                    .filter(|(path, _)| number(path).is_some())
                    .map(|(path, index)| (paths::stem(path), index)),
            ),
            by_folder_and_number: unique(
                all().filter_map(|(path, index)| {
                    Some(((paths::folder(path), number(path)?), index))
                }),
            ),
            by_name: unique(names),
        }
    }

    /// The source that a link in the source at `from` leads to.
    pub(crate) fn resolve(&self, from: &str, target: &str) -> Option<usize> {
        let path = paths::from_link(target);
        if paths::is_url(target) {
            // A name like `0050-no-module-shadowing` is the same document wherever it is hosted.
            return *self.by_numbered_stem.get(paths::stem(&path))?;
        }
        if path.is_empty() {
            return None;
        }
        let full = paths::join(paths::folder(from), &path);
        let exact = self
            .sources
            .binary_search_by(|source| source.path.cmp(&full))
            .ok();
        // Site generators link to `a.html` or `a/` for `a.md`, and wikis to a title.
        let is_page =
            !paths::file_name(&full).contains('.') || sources::format::Format::of(&full).is_some();
        let published = || {
            *self
                .by_path_without_extension
                .get(paths::without_extension(&full))
                .filter(|_| is_page)?
        };
        let named = || {
            *self
                .by_name
                .get(&slug(&path))
                .filter(|_| !path.contains('/'))?
        };
        exact.or_else(published).or_else(named)
    }

    /// All sources that `source` refers to.
    pub(crate) fn referenced_by(&self, source: &Source) -> BTreeSet<usize> {
        let document = &source.document;
        let prose = document.passages().flat_map(|(_, passage)| passage.texts());
        let mut found: BTreeSet<_> = document
            .listed
            .iter()
            .filter_map(|target| self.resolve(&source.path, target))
            .collect();
        for text in prose.chain(document.facts.iter().map(|fact| &fact.value)) {
            found.extend(
                text.links()
                    .filter_map(|(_, target)| self.resolve(&source.path, target)),
            );
            let folder = paths::folder(&source.path);
            found.extend(
                numbered_references(text)
                    .filter_map(|number| *self.by_folder_and_number.get(&(folder, number))?),
            );
            if let Some(pointer) = POINTERS
                .iter()
                .find_map(|pointer| text.plain().find(pointer))
            {
                let names = text
                    .code()
                    .filter(|range| range.start > pointer)
                    .map(|range| slug(&text.plain()[range.clone()]));
                found.extend(names.filter_map(|name| *self.by_name.get(&name)?));
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_and_references_count_and_common_words_do_not() {
        let text = "See [a](0001-a.html#x), ADR #0002, [c](https://host.example/x/0003-c.md), [[Dee]] and where. See also: `ee`.";
        let files = ["0001-a", "0002-b", "0003-c", "d", "e", "from", "where"];
        let titles = ["A", "B", "C", "Dee", "ee", "From", "where"].map(String::from);
        let sources: Vec<_> = files
            .iter()
            .map(|stem| Source::from_markdown(&format!("raw/{stem}.md"), text))
            .collect();
        assert_eq!(
            Directory::new(&sources, &titles).referenced_by(&sources[5]),
            BTreeSet::from([0, 1, 2, 3, 4])
        );
    }
}

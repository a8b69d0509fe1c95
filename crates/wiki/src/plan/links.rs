//! Finds the sources that a source points to. Only links and explicit references count, never mere
//! words.

use std::{collections::BTreeSet, hash::Hash};

use evidence::Text;
use foldhash::HashMap;
use memchr::memmem;
use project::{RelPath, link};
use rayon::prelude::*;
use sources::{
    document::Section,
    format::{ANCHOR_PREFIX, Format},
    names::split_serial,
    references::numbered_references,
    slug::slug,
};

use crate::corpus::Source;

/// After one of these, a name in code style is a reference.
const POINTERS: &[&str] = &["See also", "Siehe auch", "参照", "另请参阅"];

/// The stems of the files that a link to their folder leads to.
const FOLDER_PAGES: &[&str] = &["index", "_index", "README"];

/// Finds a source by the ways that documents refer to one another.
pub(crate) struct Directory<'a> {
    sources: &'a [Source],
    by_path_without_extension: Unique<&'a RelPath>,
    by_numbered_stem: Unique<&'a str>,
    by_folder_and_number: Unique<(&'a RelPath, u64)>,
    /// By the slug of a title or of a file's name.
    by_name: Unique<String>,
    /// By the slug of an alias or a tag, which counts only if no title or file has it.
    by_keyword: Unique<String>,
    /// By each anchor, and by each of its endings after a dot, since Sphinx lets `Flask.run` mean
    /// `flask.Flask.run`.
    by_anchor: Unique<&'a str>,
}

/// Sources by a key. A key that several sources have is ambiguous, and finds none.
struct Unique<K>(HashMap<K, Option<usize>>);

impl<K: Eq + Hash> Unique<K> {
    fn new() -> Self {
        Self(HashMap::default())
    }

    fn insert(&mut self, key: K, source: usize) {
        let known = self.0.entry(key).or_insert(Some(source));
        if *known != Some(source) {
            *known = None;
        }
    }

    fn get(&self, key: &K) -> Option<usize> {
        *self.0.get(key)?
    }
}

impl<'a> Directory<'a> {
    pub(crate) fn new(sources: &'a [Source], titles: &[String]) -> Self {
        let mut directory = Self {
            sources,
            by_path_without_extension: Unique::new(),
            by_numbered_stem: Unique::new(),
            by_folder_and_number: Unique::new(),
            by_name: Unique::new(),
            by_keyword: Unique::new(),
            by_anchor: Unique::new(),
        };
        let names: Vec<_> = (sources.par_iter().zip(titles))
            .map(|(source, title)| [slug(title), slug(source.path.stem())])
            .collect();
        for (index, (Source { path, document, .. }, names)) in sources.iter().zip(names).enumerate()
        {
            directory
                .by_path_without_extension
                .insert(path.without_extension(), index);
            for name in names {
                directory.by_name.insert(name, index);
            }
            for keyword in &document.keywords {
                directory.by_keyword.insert(slug(keyword), index);
            }
            for anchor in &document.anchors {
                directory.by_anchor.insert(anchor, index);
                for (dot, _) in anchor.match_indices('.') {
                    directory.by_anchor.insert(&anchor[dot + 1..], index);
                }
            }
            let (serial, _) = split_serial(path.stem());
            if let Ok(number) = serial.parse() {
                directory.by_numbered_stem.insert(path.stem(), index);
                directory
                    .by_folder_and_number
                    .insert((path.folder(), number), index);
            }
        }
        directory
    }

    /// The source that a link in the source at `from` leads to.
    pub(crate) fn resolve(&self, from: &RelPath, target: &str) -> Option<usize> {
        if let Some(anchor) = target.strip_prefix(ANCHOR_PREFIX) {
            return self.by_anchor.get(&anchor.trim_start_matches('.'));
        }
        let path = link::to_path(target);
        if link::is_url(target) {
            // A name like `0050-no-module-shadowing` is the same document wherever it is hosted.
            return self.by_numbered_stem.get(&path.stem());
        }
        if path.is_empty() {
            return None;
        }
        // Site generators and wikis also count paths from a root, which is some folder further up.
        let mut folder = from.folder();
        loop {
            if let Some(source) = self.at_path(&folder.join(&path)) {
                return Some(source);
            }
            if folder.is_empty() || !path.contains('/') || path.starts_with('.') {
                break;
            }
            folder = folder.folder();
        }
        // Wikis link to a title.
        if path.contains('/') {
            return None;
        }
        let name = slug(&path);
        self.by_name
            .get(&name)
            .or_else(|| self.by_keyword.get(&name))
    }

    /// The source with this path, or the one that a site generator would publish there.
    fn at_path(&self, path: &RelPath) -> Option<usize> {
        if let Ok(exact) = self
            .sources
            .binary_search_by(|source| (*source.path).cmp(path))
        {
            return Some(exact);
        }
        // The page of `a.md` is `a.html` or `a/`, and that of `a/index.md` is `a/` too.
        let page = if Format::of(path).is_some() {
            path.without_extension()
        } else {
            path
        };
        let by_path = |path: &RelPath| {
            self.by_path_without_extension
                .0
                .get(path)
                .copied()
                .flatten()
        };
        by_path(page).or_else(|| {
            FOLDER_PAGES
                .iter()
                .find_map(|name| by_path(&page.join(name)))
        })
    }

    /// For each source, those that it refers to.
    pub(crate) fn references_of_all(&self) -> Vec<BTreeSet<usize>> {
        let sources = self.sources.par_iter();
        sources.map(|source| self.referenced_by(source)).collect()
    }

    /// All sources that `source` refers to.
    pub(crate) fn referenced_by(&self, source: &Source) -> BTreeSet<usize> {
        self.referenced_in(source, &source.document.sections)
    }

    /// The sources that some `sections` of `source` refer to. Its header and its tables of contents
    /// count as a part of the first section.
    pub(crate) fn referenced_in(&self, source: &Source, sections: &[Section]) -> BTreeSet<usize> {
        let document = &source.document;
        let (contents_links, facts) = if sections.as_ptr() == document.sections.as_ptr() {
            (&document.contents_links[..], &document.facts[..])
        } else {
            Default::default()
        };
        let passages = sections.iter().flat_map(|section| &section.passages);
        let prose = passages.flat_map(|passage| passage.texts());
        let mut found: BTreeSet<_> = contents_links
            .iter()
            .filter_map(|target| self.resolve(&source.path, target))
            .collect();
        for text in prose.chain(facts.iter().map(|fact| &fact.value)) {
            found.extend(self.referenced_in_text(source, text));
        }
        found
    }

    /// The sources that one `text` of `source` refers to.
    pub(crate) fn referenced_in_text(&self, source: &Source, text: &Text) -> Vec<usize> {
        let links = text.links();
        let mut found: Vec<_> = links
            .filter_map(|(_, target)| self.resolve(&source.path, target))
            .collect();
        let folder = source.path.folder();
        found.extend(
            numbered_references(text)
                .filter_map(|number| self.by_folder_and_number.get(&(folder, number))),
        );
        if text.code().next().is_some()
            && let Some(pointer) = POINTERS
                .iter()
                .find_map(|pointer| memmem::find(text.plain().as_bytes(), pointer.as_bytes()))
        {
            let names = text
                .code()
                .filter(|range| range.start > pointer)
                .map(|range| slug(&text.plain()[range.clone()]));
            found.extend(names.filter_map(|name| self.by_name.get(&name)));
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_and_references_count_and_common_words_do_not() {
        let text = "See [a](0001-a.html#x), ADR #0002, \
                    [c](https://host.example/x/0003-c.md), [[Dee]] and where. See also: `ee`.";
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

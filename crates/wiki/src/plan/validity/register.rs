//! Finds the source that a link, a number or a title names.

use std::{collections::BTreeSet, hash::Hash};

use evidence::words;
use foldhash::HashMap;
use project::RelPath;
use rayon::prelude::*;
use sources::{names::starts_with_date, slug::slug, vocabulary};

use crate::{corpus::Source, plan::links::Directory};

/// An abbreviation such as "ADR" has at most this many letters.
const MAX_SERIES_LETTERS: usize = 5;

/// The sources by the names that a note of replacement may give them. A name that several sources
/// have maps to `None`.
pub(super) struct Register<'a> {
    sources: &'a [Source],
    directory: &'a Directory<'a>,
    /// For each source, its series in lower case, or nothing if that is unknown.
    series: Vec<String>,
    known_series: BTreeSet<String>,
    by_folder: HashMap<(&'a RelPath, String, u64), Option<usize>>,
    by_series: HashMap<(String, u64), Option<usize>>,
    by_title: HashMap<String, Option<usize>>,
}

impl<'a> Register<'a> {
    pub(super) fn new(
        sources: &'a [Source],
        titles: &[String],
        directory: &'a Directory<'a>,
    ) -> Self {
        let listed = vocabulary::document_series().map(str::to_lowercase);
        let mut register = Self {
            sources,
            directory,
            series: Vec::new(),
            known_series: listed.collect(),
            by_folder: HashMap::default(),
            by_series: HashMap::default(),
            by_title: HashMap::default(),
        };
        let names = sources.par_iter().zip(titles).map(|(source, title)| {
            let full_title = source.document.title.as_ref().unwrap_or(title);
            let mut names = vec![title, full_title, source.path.stem()];
            names.dedup();
            (Vec::from_iter(names.into_iter().map(slug)), serial(source))
        });
        let names: Vec<_> = names.collect();
        for (index, (source, (slugs, serial))) in sources.iter().zip(names).enumerate() {
            for slug in slugs {
                insert(&mut register.by_title, slug, index);
            }
            let Some((series, number)) = serial else {
                register.series.push(String::new());
                continue;
            };
            let in_folder = (home(source).folder(), series.clone(), number);
            insert(&mut register.by_folder, in_folder, index);
            if !series.is_empty() {
                insert(&mut register.by_series, (series.clone(), number), index);
                register.known_series.insert(series.clone());
            }
            register.series.push(series);
        }
        register
    }

    /// Whether a word in lower case names a series of numbered documents.
    pub(super) fn is_series(&self, word: &str) -> bool {
        self.known_series.contains(word)
    }

    /// Whether a word in lower case may name the series of the source at `from`.
    pub(super) fn is_series_of(&self, from: usize, word: &str) -> bool {
        self.series[from] == word || vocabulary::is_document_series(word)
    }

    /// The source that a link in the source at `from` leads to.
    pub(super) fn by_link(&self, from: usize, target: &str) -> Option<usize> {
        self.directory.resolve(&self.sources[from].path, target)
    }

    /// Whether an address can stand for a source. One that names a document's file of another name
    /// leads to another project, which counts its documents in its own way.
    pub(super) fn may_be_copy_of(&self, address: &str, source: usize) -> bool {
        let file = RelPath::new(address.split(['#', '?']).next().unwrap_or(address));
        let own = &self.sources[source].path;
        file.extension() != own.extension() || file.stem() == own.stem()
    }

    /// The source that the one at `from` means by a number. Without a series, it means its own.
    pub(super) fn by_number(
        &self,
        from: usize,
        series: Option<&str>,
        number: u64,
    ) -> Option<usize> {
        let series = series.unwrap_or(&self.series[from]).to_owned();
        let folder = home(&self.sources[from]).folder();
        let beside = |series| self.by_folder.get(&(folder, series, number));
        *beside(series.clone())
            .or_else(|| self.by_series.get(&(series, number)))
            .or_else(|| beside(String::new()))?
    }

    /// The source with this title or file name.
    pub(super) fn by_title(&self, title: &str) -> Option<usize> {
        *self.by_title.get(&slug(title))?
    }
}

fn insert<K: Eq + Hash>(map: &mut HashMap<K, Option<usize>>, key: K, source: usize) {
    let known = map.entry(key).or_insert(Some(source));
    if *known != Some(source) {
        *known = None;
    }
}

/// The path that names a source. For `0012-plan/README.md`, that is the folder.
fn home(source: &Source) -> &RelPath {
    let folder = source.path.folder();
    if leading_serial(folder.file_name()).is_some() && vocabulary::is_generic(source.path.stem()) {
        folder
    } else {
        source.path.without_extension()
    }
}

/// The series and the number of a source, from its name or else from its title. The series is in
/// lower case, and empty if neither they nor a folder's name gives it.
pub(crate) fn serial(source: &Source) -> Option<(String, u64)> {
    let home = home(source);
    let in_title = source.document.title.as_deref().and_then(leading_serial);
    let (mut series, number) = leading_serial(home.file_name()).or(in_title.clone())?;
    if series.is_empty() {
        series = match in_title {
            Some((titled, same)) if same == number && !titled.is_empty() => titled,
            _ => folder_series(home.folder()).unwrap_or_default(),
        };
    }
    Some((series, number))
}

/// Reads the start of a name such as `0004-dns`, `pep-0566`, `rfc2616` or `ADR 4: DNS`.
fn leading_serial(name: &str) -> Option<(String, u64)> {
    let name = name.trim_start_matches('[');
    let letters = name.bytes().take_while(u8::is_ascii_alphabetic).count();
    let rest = name[letters..].trim_start_matches(['-', '_', ' ', '#']);
    if letters > MAX_SERIES_LETTERS || starts_with_date(rest) {
        return None;
    }
    let number = words(rest).next().filter(|word| word.start == 0)?;
    Some((name[..letters].to_lowercase(), number.text.parse().ok()?))
}

/// The series that the innermost folder with a name such as `adr` or `rfcs` holds.
fn folder_series(folder: &RelPath) -> Option<String> {
    let path = folder.as_str().to_lowercase();
    let singulars = words(&path).map(|word| word.text.trim_end_matches('s'));
    let series = singulars
        .filter(|word| vocabulary::is_document_series(word))
        .last()?;
    Some(series.to_owned())
}

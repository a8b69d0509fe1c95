//! All that a site is made from: the wiki's pages with their records, and the sources that they cite.

use std::collections::{BTreeMap, BTreeSet};

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use rayon::prelude::*;

use crate::{
    Progress, Project,
    bundle::{
        TERMS_FILE,
        lock::{INDEX_RECORD_FILE, MANIFEST_FILE, Manifest, Record},
        page::{Block, INDEX_FILE, LOG_FILE, Page, without_conflict_markers},
    },
    corpus,
    inspect::audit::{Passages, Sources},
    plan::topics::Terms,
    settings::DEFAULT_SOURCES,
};
use sources::document::Document;

pub use crate::{
    bundle::{Folder, lock, page, verification},
    inspect::audit,
    plan::topics::Term,
};

const DEFAULT_NAME: &str = "Wiki";

pub struct Entry {
    /// Within the wiki.
    pub path: String,
    pub title: String,
    pub page: Page,
    pub record: Option<Record>,
}

pub struct Library {
    pub folder: Folder,
    /// What the site is called.
    pub name: String,
    /// Sorted by path. A page's place in this list is its number.
    pub entries: Vec<Entry>,
    pub index: Vec<Block>,
    pub log: Vec<Block>,
    pub terms: Vec<Term>,
    pub sources: Sources,
    /// The readable sources, by their path from the project's root.
    pub documents: BTreeMap<String, Document>,
    /// The page that cites all of a source, by the same path.
    pub homes: BTreeMap<String, usize>,
    /// What a model quoted from each passage. Only the passage's home page has that in its record.
    pub quotes: BTreeMap<Digest, Vec<String>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The folders and files that a compile reads.
pub fn source_roots(project: &Project, folder: &Folder) -> Result<BTreeSet<String>> {
    let mut roots = folder
        .read_lock::<Manifest>(MANIFEST_FILE)?
        .unwrap_or_default()
        .paths;
    roots.extend(project.settings.sources.iter().cloned());
    roots.extend(roots.is_empty().then(|| DEFAULT_SOURCES.to_owned()));
    Ok(roots)
}

/// All sources, from the project's root, whose text or title a page may show.
///
/// `page` is a path within the wiki or from the project's root. The answer joins the page's
/// citations, its `sources` frontmatter and its record in the lock, so that an edit to one of them
/// hides nothing. It is an error if the page, its frontmatter or its record cannot be read.
pub fn page_sources(project: &Project, page: &str) -> Result<BTreeSet<String>> {
    let folder = Folder::existing(project, project.wiki_folder())?;
    let named = crate::paths::join("", page);
    let path = match named.strip_prefix(&project.in_wiki("")) {
        Some(inside) if folder.path.join(inside).is_file() => inside,
        _ => &named,
    };
    let missing = || Diagnostic::error("no-such-page", format!("the wiki has no page `{page}`"));
    if !crate::paths::stays_inside(path) {
        return Err(missing());
    }
    let parsed = Page::parse(&folder.read_text(path)?.ok_or_else(missing)?);
    let mut found = BTreeSet::new();
    for citation in parsed
        .body
        .iter()
        .filter_map(|block| block.citation.as_ref())
    {
        found.insert(folder.name_of(&audit::source_of(path, citation)));
    }
    let values = sources::frontmatter::values(&parsed.front)
        .map_err(|error| error.in_file(folder.name_of(path)))?;
    for entry in values
        .get("sources")
        .into_iter()
        .flat_map(sources::frontmatter::as_list)
    {
        if let Some(resource) = entry["resource"].as_str()
            && !crate::paths::is_url(resource)
        {
            found.insert(folder.name_of(&crate::paths::join(crate::paths::folder(path), resource)));
        }
    }
    if let Some(record) = folder.read_lock::<Record<lock::Skipped>>(&lock::record_file(path))? {
        found.extend(
            record
                .rendering
                .sections
                .into_iter()
                .map(|section| section.source),
        );
    }
    Ok(found)
}

impl Library {
    pub fn read(
        project: &Project,
        folder: &Folder,
        roots: &BTreeSet<String>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (entries, mut diagnostics) = read_entries(folder)?;
        diagnostics.extend(
            [INDEX_FILE, LOG_FILE]
                .iter()
                .filter_map(|file| refuse_link(folder, file).err()),
        );
        let list = |file| -> Result<_> {
            let text = if refuse_link(folder, file).is_ok() {
                folder.read_text(file)?
            } else {
                None
            };
            Ok(Page::parse(&without_conflict_markers(&text.unwrap_or_default())).body)
        };
        let mut index = list(INDEX_FILE)?;
        let rendered = folder.read_text(INDEX_RECORD_FILE)?.unwrap_or_default();
        let terms = folder
            .read_text(TERMS_FILE)?
            .and_then(|text| Terms::parse(text).ok());
        let mut library = Self {
            folder: folder.clone(),
            name: take_name(&mut index, &crate::bundle::index::decode_record(&rendered))
                .unwrap_or_else(|| DEFAULT_NAME.to_owned()),
            entries,
            index,
            log: list(LOG_FILE)?,
            terms: terms.map(|terms| terms.terms).unwrap_or_default(),
            sources: Sources::new(),
            documents: BTreeMap::new(),
            homes: BTreeMap::new(),
            quotes: BTreeMap::new(),
            diagnostics,
        };
        library.note_records();
        library.read_sources(project, roots, progress)?;
        Ok(library)
    }

    pub fn number_of(&self, path: &str) -> Option<usize> {
        self.entries
            .binary_search_by(|entry| entry.path.as_str().cmp(path))
            .ok()
    }

    fn note_records(&mut self) {
        for (number, entry) in self.entries.iter().enumerate() {
            let Some(record) = entry
                .record
                .as_ref()
                .filter(|record| !record.rendering.orphan)
            else {
                continue;
            };
            let own = record
                .rendering
                .sections
                .iter()
                .filter(|section| !section.gathered);
            self.homes
                .extend(own.map(|section| (section.source.clone(), number)));
            for worded in &record.wording {
                let quotes = worded
                    .claims
                    .iter()
                    .flat_map(|claim| claim.quotes.iter().cloned());
                self.quotes
                    .entry(worded.passage)
                    .or_default()
                    .extend(quotes);
            }
        }
    }

    /// Reads only what a compile would, so that a citation cannot publish a private or excluded file.
    fn read_sources(
        &mut self,
        project: &Project,
        roots: &BTreeSet<String>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let present = roots
            .iter()
            .filter(|root| project.root.join(root).exists())
            .cloned()
            .collect();
        let allowed = corpus::find(project, &present)?.files;
        let cited = self.entries.iter().flat_map(|entry| {
            let citations = entry
                .page
                .body
                .iter()
                .filter_map(|block| block.citation.as_ref());
            citations.map(|citation| audit::source_of(&entry.path, citation))
        });
        let cited: BTreeSet<_> = cited.collect();
        progress.start("Reading sources", cited.len());
        let cache = project.cache(false);
        let read = |source: String| {
            let name = self.folder.name_of(&source);
            // A reader's own message differs between systems, and the site's bytes must not.
            let missing = |message| Diagnostic::error("missing-source", message).in_file(&name);
            let document = match allowed.binary_search(&name) {
                Ok(_) => sources::file::read_document(
                    &project.root.join(&name),
                    &name,
                    &project.pdf,
                    Some(&cache),
                )
                .map_err(|_| missing("it cannot be read")),
                Err(_) => Err(missing("it is not among the sources")),
            };
            progress.advance();
            (
                source,
                document.map(|(document, _)| (Passages::of(&name, &document), document)),
                name,
            )
        };
        for (source, result, name) in cited.into_par_iter().map(read).collect::<Vec<_>>() {
            let passages = result.map(|(passages, document)| {
                self.documents.insert(name, document);
                passages
            });
            self.sources.insert(source, passages);
        }
        Ok(())
    }
}

/// The pages, and a warning for each that is left out.
fn read_entries(folder: &Folder) -> Result<(Vec<Entry>, Vec<Diagnostic>)> {
    let mut files = folder.list()?;
    files.retain(|file| file.ends_with(".md") && file != INDEX_FILE && file != LOG_FILE);
    let read_page = |path: &String| -> Result<Page> {
        refuse_link(folder, path)?;
        Ok(Page::parse(&folder.read_text(path)?.unwrap_or_default()))
    };
    let read = |path: String| {
        Ok((
            read_page(&path),
            folder.read_lock(&lock::record_file(&path))?,
            path,
        ))
    };
    let (mut entries, mut skipped) = (Vec::new(), Vec::new());
    for (page, record, path) in files
        .into_par_iter()
        .map(read)
        .collect::<Result<Vec<_>>>()?
    {
        match page {
            Ok(page) => entries.push(Entry {
                title: page.title(&path),
                path,
                page,
                record,
            }),
            Err(cause) => skipped.push(cause.tolerated()),
        }
    }
    Ok((entries, skipped))
}

/// A person's heading that opens the index and heads no list is the wiki's name.
fn take_name(index: &mut Vec<Block>, rendered: &[String]) -> Option<String> {
    let first = &index.first()?.text;
    let is_name = first.starts_with("# ")
        && !rendered.contains(first)
        && !index.get(1).is_some_and(Block::is_list_item);
    is_name.then(|| index.remove(0).plain())
}

fn refuse_link(folder: &Folder, path: &str) -> Result<()> {
    if !folder.path.join(path).is_symlink() {
        return Ok(());
    }
    Err(
        Diagnostic::warning("symlink", "a symbolic link is not published")
            .in_file(folder.name_of(path)),
    )
}

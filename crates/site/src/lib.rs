//! The wiki as a static site that opens from disk and loads nothing from elsewhere.
//!
//! `wiki::view` reads, `output` writes, and all between them is pure.
//!
//! Internal to beleg: this crate has no stable interface.

mod address;
mod article;
mod destination;
mod frame;
mod graph;
mod highlight;
mod lists;
mod map;
mod markdown;
mod output;
mod passage;
mod paths;
mod search;
mod status;

use std::{collections::BTreeMap, path::Path};

use diagnostic::{Diagnostic, Result};
use rayon::prelude::*;
use serde::Serialize;

use self::{article::Article, graph::Graph, output::Output};
use project::local::FOLDER;
use wiki::view::{self, Library};
use wiki::{Progress, Project, view::Folder};

/// The whole look of the site. Its colours are variables on `:root`, for light and dark.
pub const STYLESHEET: &str = concat!(
    include_str!("assets/base.css"),
    include_str!("assets/frame.css"),
    include_str!("assets/article.css"),
    include_str!("assets/lists.css"),
);

const ASSETS: [(&str, &str); 5] = [
    ("assets/site.css", STYLESHEET),
    ("assets/icon.svg", include_str!("assets/icon.svg")),
    ("assets/site.js", include_str!("assets/site.js")),
    ("assets/search.js", include_str!("assets/search.js")),
    ("assets/graph.js", include_str!("assets/graph.js")),
];

/// Each file's text, by its path in the site.
type Files = BTreeMap<String, String>;

#[derive(Debug, Serialize)]
pub struct Summary {
    /// From the project's root, like `index`.
    pub folder: String,
    /// The file to open.
    pub index: String,
    pub pages: usize,
    /// Live pages whose sources have changed since the compile.
    pub stale: usize,
    pub held: usize,
    pub files: usize,
    pub written: usize,
    pub removed: usize,
    pub diagnostics: Vec<Diagnostic>,
}

/// Whether `folder` holds a site that beleg wrote.
pub fn is_site(folder: &Path) -> bool {
    folder.join(output::LIST_FILE).is_file()
}

/// Writes the site to `folder`, which is absolute, or else to `.beleg/site`.
pub fn build(project: &Project, folder: Option<&Path>, progress: &dyn Progress) -> Result<Summary> {
    let wiki = Folder::existing(project, project.wiki_folder())?;
    let roots = view::source_roots(project, &wiki)?;
    let default = project.root().join(FOLDER).join("site");
    let folder = destination::resolve(project, folder.unwrap_or(&default), &roots)?;
    let name = project.relative(&folder);
    let name = if name.is_empty() {
        ".".to_owned()
    } else {
        name
    };

    // Taking the lock also makes `.beleg/` ignore itself in git.
    let _no_compile_meanwhile = project.lock(project::LockKind::Exclusive, progress)?;
    let output = Output::open(&folder, &name)?;
    let library = Library::read(project, &wiki, &roots, progress)?;
    progress.start("Writing pages", library.entries.len());
    let articles = library
        .entries
        .par_iter()
        .map(|entry| Article::new(&library, entry));
    let articles: Vec<_> = articles.inspect(|_| progress.advance()).collect();
    let files = render(&library, &articles);
    let changes = output.replace_with(&files)?;
    Ok(Summary {
        index: paths::join(&name, address::INDEX),
        folder: name,
        pages: articles.len(),
        stale: articles
            .iter()
            .filter(|article| article.status.is_stale)
            .count(),
        held: articles
            .iter()
            .filter(|article| article.status.is_held)
            .count(),
        files: files.len(),
        written: changes.written,
        removed: changes.removed,
        diagnostics: library.diagnostics.clone(),
    })
}

fn render(library: &Library, articles: &[Article<'_>]) -> Files {
    let graph = Graph::of(library);
    let page = |(number, article): (usize, &Article<'_>)| {
        graph
            .full_lists(number)
            .into_iter()
            .chain([article.file(graph.neighbourhood(number))])
    };
    let mut files: Files = articles
        .par_iter()
        .enumerate()
        .flat_map_iter(page)
        .collect();
    files.extend(lists::index(library, articles));
    files.extend(lists::log(library));
    files.extend(graph.overview());
    files.extend(search::files(library, articles));
    files.extend(ASSETS.map(|(path, text)| (path.to_owned(), text.to_owned())));
    files
}

#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

//! Where things are in the site, and where a link in the wiki leads there.

use evidence::Place;

use crate::paths;
use sources::slug::slug;
use wiki::view::Library;
use wiki::view::page::{INDEX_FILE, LOG_FILE};

pub(crate) const INDEX: &str = "index.html";
pub(crate) const LOG: &str = "log.html";
pub(crate) const GRAPH: &str = "graph.html";
pub(crate) const SEARCH: &str = "search.html";

pub(crate) fn of_page(path: &str) -> String {
    format!("pages/{}.html", paths::without_extension(path))
}

/// The list of all of a page's links, for a page that has too many to show.
pub(crate) fn of_links(path: &str) -> String {
    format!("links/{}/all.html", paths::without_extension(path))
}

/// One part of a long list, counted from 0.
pub(crate) fn of_part(first: &str, part: usize) -> String {
    match part {
        0 => first.to_owned(),
        _ => format!("{}-{}.html", paths::without_extension(first), part + 1),
    }
}

/// The `href` by which one file of the site reaches another.
pub(crate) fn href(from: &str, to: &str) -> String {
    paths::to_link(&paths::from_folder(paths::folder(from), to))
}

/// What a link in the wiki points to.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Web,
    /// A page by its number, with the id of a heading.
    Page(usize, Option<String>),
    List(&'static str),
    /// A file outside the wiki, by its path from the project's root.
    Source(String, Option<Place>),
    /// A script, data, or an address that the site cannot vouch for.
    Nothing,
}

impl Target {
    /// `file` is the wiki's file that holds the link.
    pub(crate) fn of(library: &Library, file: &str, link: &str) -> Self {
        if paths::is_url(link) || link.starts_with("//") {
            let link = link.to_ascii_lowercase();
            let is_web = ["https://", "http://", "mailto:"]
                .iter()
                .any(|scheme| link.starts_with(scheme));
            return if is_web { Self::Web } else { Self::Nothing };
        }
        let fragment = link
            .split_once('#')
            .map(|(_, fragment)| fragment)
            .filter(|text| !text.is_empty());
        let path = match paths::from_link(link) {
            path if path.is_empty() => file.to_owned(),
            path if path.starts_with('/') => paths::join("", &path),
            path => paths::join(paths::folder(file), &path),
        };
        let page = library
            .number_of(&path)
            .or_else(|| library.number_of(&paths::join(&path, INDEX_FILE)));
        match (page, path.as_str()) {
            (Some(page), _) => Self::Page(
                page,
                fragment.map(|fragment| slug(&paths::from_link(fragment))),
            ),
            (None, "" | INDEX_FILE) => Self::List(INDEX),
            (None, LOG_FILE) => Self::List(LOG),
            (None, _) => Self::Source(
                library.folder.name_of(&path),
                fragment.and_then(Place::from_fragment),
            ),
        }
    }
}

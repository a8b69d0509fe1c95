//! Ranked full-text search over the sources and people's text, with pages as the results.

use diagnostic::{Diagnostic, Result};

use crate::{compile, progress::Progress, search_index, settings::Project};

pub use crate::search_index::Hit;

/// The best pages for `query`. The index is built anew if something other than a compile has
/// changed the wiki.
pub fn search(
    project: &Project,
    query: &str,
    limit: usize,
    progress: &dyn Progress,
) -> Result<Vec<Hit>> {
    let folder = project.existing_wiki()?;
    let cache = project.cache();
    let stale = match search_index::query_cache(&folder, &cache, query, limit) {
        Ok(hits) => return Ok(hits),
        Err(stale) => stale,
    };
    let index = compile::rebuild_search_index(project, progress)?;
    stale
        .replace_and_query(&index, &folder, &cache, query, limit)
        .map_err(|cause| Diagnostic::io("search", &folder.name, &cause))
}

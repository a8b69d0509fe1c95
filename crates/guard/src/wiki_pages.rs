//! Finds the sources that a file of the wiki repeats, from the frontmatter of its page.

use std::path::{Path, PathBuf};

use project::link;

use crate::surroundings::{Surroundings, normalise};

/// The folder in the wiki that has a record for each page, with the page's wording.
const RECORDS_FOLDER: &str = ".lock/pages";

/// The sources of `file`, if it is a page or a page's record in the folder `wiki`.
pub(crate) fn sources_of(file: &Path, wiki: &str, around: &Surroundings<'_>) -> Vec<PathBuf> {
    // The wiki may be that of any worktree, so only the end of its path is compared.
    let wiki = normalise(Path::new(wiki));
    let Some(folder) = file.ancestors().find(|folder| folder.ends_with(&wiki)) else {
        return Vec::new();
    };
    let page = match file.strip_prefix(folder.join(RECORDS_FOLDER)) {
        Ok(record) => folder.join(record).with_extension("md"),
        Err(_) => file.to_owned(),
    };
    let text = around.machine.text_of(&page).unwrap_or_default();
    let mut lines = text.lines();
    if lines.next() != Some("---") {
        return Vec::new();
    }
    let mut sources = Vec::new();
    for line in lines.take_while(|line| *line != "---") {
        if let Some(value) = line
            .trim_start_matches([' ', '-'])
            .strip_prefix("resource:")
        {
            let target = link::to_path(value.trim().trim_matches(['"', '\'']));
            sources.push(normalise(&page.with_file_name(target.to_string())));
        }
    }
    sources
}

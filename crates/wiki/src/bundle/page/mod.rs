//! A Markdown file of the wiki, taken apart into the keys and blocks that edits are merged by.

mod block;
mod citation;
pub mod escape;
pub mod layers;

use diagnostic::{Diagnostic, Result};

pub use self::{block::Block, citation::Citation};
use crate::paths;
use sources::{
    frontmatter::{self, Entry},
    slug::slug,
};

pub(crate) use self::citation::target_of;

pub const INDEX_FILE: &str = "index.md";
pub const LOG_FILE: &str = "log.md";

/// Ends a quotation that was cut short.
pub const CUT_MARK: &str = " …";

/// Whether a path within a bundle is a concept's page.
pub fn is_page(path: &str) -> bool {
    path.ends_with(".md") && ![INDEX_FILE, LOG_FILE].contains(&paths::file_name(path))
}

/// Both sides of each git conflict in a list that a compile sorts anyway.
pub fn without_conflict_markers(text: &str) -> String {
    let has_conflict = text.lines().any(|line| line.starts_with("<<<<<<< "));
    let is_marker = |line: &str| {
        ["<<<<<<< ", "||||||| ", "=======", ">>>>>>> "]
            .iter()
            .any(|marker| line.starts_with(marker))
    };
    text.split_inclusive('\n')
        .filter(|line| !has_conflict || !is_marker(line))
        .collect()
}

/// The one of `pages` that a user means by a path, with or without folder and ending, or by a title.
pub fn find<'a>(name: &str, wiki: &str, pages: &[&'a str]) -> Result<&'a str> {
    let path = paths::join("", name);
    let inside = path
        .strip_prefix(wiki)
        .and_then(|rest| rest.strip_prefix('/'))
        .unwrap_or(&path);
    let guesses = [
        inside.to_owned(),
        format!("{inside}.md"),
        format!("{}.md", slug(inside)),
    ];
    guesses
        .iter()
        .find_map(|guess| pages.iter().copied().find(|page| page == guess))
        .ok_or_else(|| {
            let similar = diagnostic::closest(
                inside.trim_end_matches(".md"),
                pages.iter().map(|page| paths::without_extension(page)),
            );
            let hint = similar.map_or("`beleg search WORDS` finds pages".to_owned(), |similar| {
                format!("did you mean `{similar}.md`?")
            });
            Diagnostic::error("no-such-page", format!("the wiki has no page `{name}`"))
                .with_hint(hint)
        })
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Page {
    pub front: Vec<Entry>,
    pub body: Vec<Block>,
}

impl Page {
    pub fn parse(file: &str) -> Self {
        let (front, body) = frontmatter::split(file, "---").unwrap_or(("", file));
        let first_line = frontmatter::lines_before(body, file) + 1;
        Self {
            front: frontmatter::entries(front),
            body: block::split(body, first_line),
        }
    }

    pub fn to_markdown(&self) -> String {
        let mut file = String::new();
        if !self.front.is_empty() {
            file.push_str("---\n");
            self.front
                .iter()
                .for_each(|entry| file.extend([&entry.text, "\n"]));
            file.push_str("---\n");
        }
        let mut previous: Option<&Block> = None;
        for block in &self.body {
            let continues_list =
                block.is_tight && block.is_list_item() && previous.is_some_and(Block::is_list_item);
            file.extend([
                if continues_list || file.is_empty() {
                    ""
                } else {
                    "\n"
                },
                &block.to_markdown(),
                "\n",
            ]);
            previous = Some(block);
        }
        file
    }

    /// The text of a frontmatter key.
    pub fn field(&self, key: &str) -> Option<String> {
        frontmatter::find(&self.front, key)?.parse()
    }

    /// An error if git left a merge conflict in the body.
    pub fn conflict_marker(&self) -> Option<Diagnostic> {
        let block = self.body.iter().find(|block| {
            !block.is_code() && block.text.lines().any(|line| line.starts_with("<<<<<<< "))
        })?;
        Some(
            Diagnostic::error("merge-conflict", "it has git's conflict markers")
                .at_line(block.line)
                .with_hint("take the same side for the page and for its record in .lock/pages/"),
        )
    }

    /// Whether beleg wrote it, by its own account.
    pub fn is_generated(&self) -> bool {
        let generated = frontmatter::find(&self.front, "generated").map(Entry::value);
        generated.is_some_and(|generated| {
            generated["by"]
                .as_str()
                .is_some_and(|by| by.starts_with("beleg/"))
        })
    }

    /// What a person's page is called: its `title`, else its opening heading, else its file name.
    pub fn title(&self, path: &str) -> String {
        let heading = || {
            self.body
                .first()
                .filter(|block| block.text.starts_with("# "))
                .map(Block::plain)
        };
        let title = self
            .field("title")
            .or_else(heading)
            .unwrap_or_else(|| paths::stem(path).to_owned());
        evidence::Text::from_plain(&title).plain().to_owned()
    }
}

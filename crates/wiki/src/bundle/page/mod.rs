//! A Markdown file of the wiki, taken apart into the keys and blocks that edits are merged by.

mod anchor;
mod block;
mod citation;
pub(crate) mod escape;
pub(crate) mod guide_headings;
mod imprint;
pub(crate) mod layers;
mod link_style;
pub(crate) mod markers;
mod place_link;
mod split;

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use project::{RelPath, RelPathBuf};
use sources::{
    frontmatter::{self, Entry},
    slug::slug,
};

pub(crate) use self::{
    block::Block,
    citation::{Citation, run_to_markdown, target_of},
    imprint::{Imprint, Role, Shape},
};
use super::conflict;

pub use self::{anchor::Anchor, link_style::LinkStyle};

pub(crate) const INDEX_FILE: &RelPath = RelPath::new("index.md");
pub(crate) const LOG_FILE: &RelPath = RelPath::new("log.md");

/// The folder of the pages about code, which mirrors the project's folders.
const CODE_FOLDER: &str = "code";
const FOLDER_PAGE: &str = "README.md";

/// The folder of the pages that answer saved questions.
const ANSWERS_FOLDER: &str = "answers";

/// The page that answers a saved question. A slug drops case and hyphens, which tell `-v` from
/// `-V`. So a question's flags and code spans add a digest to the name.
pub(crate) fn answer_page(question: &str) -> RelPathBuf {
    let mut exact = Vec::from_iter(question.split('`').skip(1).step_by(2));
    let words = question.split_whitespace();
    let words = words.map(|word| word.trim_matches(|it: char| it != '-' && !it.is_alphanumeric()));
    exact.extend(words.filter(|word| word.starts_with('-') && !word.ends_with('-')));
    let mut name = slug(question);
    if !exact.is_empty() {
        name += &format!("-{}", Digest::of_parts(exact).tag());
    }
    format!("{ANSWERS_FOLDER}/{name}.md").into()
}

/// The page of the file of code at `path`, which starts at the project's root.
pub(crate) fn module_page(path: &RelPath) -> RelPathBuf {
    format!("{CODE_FOLDER}/{path}.md").into()
}

/// The page of a folder of code. Code hosts show a file of this name below a folder's listing.
pub(crate) fn folder_page(folder: &RelPath) -> RelPathBuf {
    RelPath::new(CODE_FOLDER).join(folder).join(FOLDER_PAGE)
}

/// The file or the folder of code that `page` would be about.
pub(crate) fn code_of(page: &RelPath) -> Option<&RelPath> {
    let path = RelPath::new(page.strip_prefix(CODE_FOLDER)?.strip_prefix('/')?);
    Some(if is_folder_page(path) {
        path.folder()
    } else {
        path.without_extension()
    })
}

/// Whether `page` is that of a folder of code.
pub(crate) fn is_folder_page(page: &RelPath) -> bool {
    page.file_name() == FOLDER_PAGE
}

/// Whether a path within a bundle is a page, and not an index or a log.
pub(crate) fn is_page(path: &RelPath) -> bool {
    path.ends_with(".md") && ![INDEX_FILE, LOG_FILE].contains(&RelPath::new(path.file_name()))
}

/// The date of a time like `2026-01-31T12:00:00Z`.
pub(crate) fn day_of(time: &str) -> &str {
    time.split_once('T').map_or(time, |(day, _)| day)
}

/// Finds the page that a user means by `name`. That is a title, or a path with or without the
/// wiki's folder and the extension, or the path of the code that the page is about.
pub(crate) fn find<'a>(name: &str, wiki: &RelPath, pages: &[&'a RelPath]) -> Result<&'a RelPath> {
    let path = RelPath::new(name).normalized();
    let inside = path.strip_prefix(&format!("{wiki}/")).unwrap_or(&path);
    for guess in [
        inside.to_owned(),
        format!("{inside}.md"),
        module_page(&path).into(),
        folder_page(&path).into(),
        format!("{}.md", slug(inside)),
        answer_page(name).into(),
    ] {
        if let Some(page) = pages.iter().find(|page| page.as_str() == guess) {
            return Ok(page);
        }
    }
    let names = pages.iter().map(|page| page.without_extension().as_str());
    let hint = match diagnostic::closest(inside.trim_end_matches(".md"), names) {
        Some(similar) => format!("did you mean `{similar}.md`?"),
        None => "`beleg search WORDS` finds pages".to_owned(),
    };
    Err(Diagnostic::error("no-such-page", format!("the wiki has no page `{name}`")).with_hint(hint))
}

/// Where a page lies, to spell paths as seen from it.
#[derive(Clone, Copy)]
pub(crate) struct Location<'a> {
    /// The wiki's folder, from the project's root.
    pub(crate) wiki: &'a RelPath,
    pub(crate) page: &'a RelPath,
}

impl Location<'_> {
    pub(crate) fn path_to_source(self, source: &RelPath) -> RelPathBuf {
        source.relative_to(&self.wiki.join(self.page.folder()))
    }

    pub(crate) fn path_to_page(self, page: &RelPath) -> RelPathBuf {
        page.relative_to(self.page.folder())
    }
}

/// A Markdown file as its frontmatter keys and its blocks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Page {
    pub(crate) front: Vec<Entry>,
    pub(crate) body: Vec<Block>,
}

impl Page {
    pub(crate) fn parse(file: &str) -> Self {
        let (front, body) = frontmatter::split(file, "---").unwrap_or(("", file));
        let first_line = frontmatter::lines_before(body, file) + 1;
        Self {
            front: frontmatter::entries(front),
            body: split::split(body, first_line),
        }
    }

    pub(crate) fn to_markdown(&self) -> String {
        let mut file = String::new();
        if !self.front.is_empty() {
            file.push_str("---\n");
            for entry in &self.front {
                file.push_str(&entry.text);
                file.push('\n');
            }
            file.push_str("---\n");
        }
        push_blocks(&mut file, &self.body);
        file
    }

    /// The value of a frontmatter key, which is null if the key is missing.
    pub(crate) fn value(&self, key: &str) -> serde_json::Value {
        frontmatter::find(&self.front, key)
            .map(Entry::value)
            .unwrap_or_default()
    }

    pub(crate) fn has_key(&self, key: &str) -> bool {
        frontmatter::find(&self.front, key).is_some()
    }

    pub(crate) fn is_deprecated(&self) -> bool {
        self.field("status").as_deref() == Some("deprecated")
    }

    /// The sources that the page at `path` cites, by their path from the wiki's folder.
    pub(crate) fn cited_sources(&self, path: &RelPath) -> BTreeSet<RelPathBuf> {
        self.body
            .iter()
            .flat_map(|block| &block.citations)
            .map(|citation| citation.source(path))
            .collect()
    }

    /// The value of a frontmatter key, if it can be read as text.
    pub(crate) fn field(&self, key: &str) -> Option<String> {
        frontmatter::find(&self.front, key)?.parse()
    }

    /// An error if the page has the marks of a conflict outside its listings.
    pub(crate) fn conflict_marker(&self) -> Option<Diagnostic> {
        let mut blocks = self.body.iter();
        let line = match blocks.find(|block| !block.is_code() && conflict::is_in(&block.text)) {
            Some(block) => block.line,
            None if self.front.iter().any(|entry| conflict::is_in(&entry.text)) => 1,
            None => return None,
        };
        let error = Diagnostic::error("merge-conflict", "it has git's conflict markers");
        Some(error.at_line(line).with_hint(conflict::HINT))
    }

    /// Whether the page's frontmatter says that beleg wrote it.
    pub(crate) fn is_generated(&self) -> bool {
        self.value("generated")["by"]
            .as_str()
            .is_some_and(|by| by.starts_with("beleg/"))
    }

    /// Whether beleg's frontmatter has become a part of the body. A formatter that knows no
    /// frontmatter takes its two lines of dashes for rules.
    pub(crate) fn has_frontmatter_as_text(&self) -> bool {
        let mut opening = self.body.iter().take(2);
        self.front.is_empty() && opening.any(|block| block.text.contains("{ by: beleg/"))
    }

    /// What the page is called: its `title`, else its opening heading, else its file's name.
    pub(crate) fn title(&self, path: &RelPath) -> String {
        let title = match (self.field("title"), self.body.first()) {
            (Some(title), _) => title,
            (None, Some(first)) if first.is_title_heading() => first.plain(),
            (None, _) => path.stem().to_owned(),
        };
        evidence::Text::from_plain(&title).plain().to_owned()
    }
}

/// Appends blocks to `markdown`, with a blank line between them unless one continues the other.
pub(crate) fn push_blocks<'a>(markdown: &mut String, blocks: impl IntoIterator<Item = &'a Block>) {
    let mut before: Option<&Block> = None;
    for block in blocks {
        let continues = before.is_some_and(|before| block.continues(before));
        if !continues && !markdown.is_empty() {
            markdown.push('\n');
        }
        markdown.push_str(&block.to_markdown());
        markdown.push('\n');
        before = Some(block);
    }
}

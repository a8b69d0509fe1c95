//! Writes what the page of a module or a folder shows beside its article.

use std::collections::BTreeSet;

use evidence::{Passage, ends_sentence};
use project::RelPath;

use super::PageWriter;
use crate::{
    bundle::{
        lock::SourceSection,
        page::{
            Block, Role, escape,
            guide_headings::{
                CODE_HEADING, NAMED_BY_HEADING, TESTS_HEADING, USERS_HEADING, USES_HEADING,
            },
        },
    },
    plan::{
        PagePlan,
        code::{CodeContent, CodePage, Parts, Shown, doc_of},
    },
    wording::Cited,
};

/// A page quotes the paragraphs of a doc comment that start within this many bytes.
const MAX_DOC_BYTES: usize = 1200;

/// A longer list tells a reader only that there are many.
const MAX_LISTED: usize = 30;

impl PageWriter<'_> {
    /// The module's doc comment, and the symbols that it offers.
    pub(super) fn module_section(
        &self,
        source: usize,
        code: &CodePage<'_>,
        shown: &[Shown<'_>],
    ) -> SourceSection {
        let mut blocks = vec![Block::new(self.own_heading(source))];
        blocks.push(Block::new(self.whereabouts(code, "file")));
        if let Some((section, passage)) = doc_of(&self.plan.sources[source].document) {
            let cited = Cited {
                source,
                section,
                passage,
            };
            blocks.push(self.cited_block(&self.quoted_doc(passage), &[cited], "", Role::Quote));
        }

        let families = shown.chunk_by(|a, b| a.family() == b.family());
        let has_members =
            |family: &&[Shown<'_>]| family.iter().any(|it| it.symbol.owner().is_some());
        let (types, others): (Vec<_>, Vec<_>) = families.partition(has_members);
        for family in &types {
            blocks.push(Block::new(escape::heading(
                3,
                &escape::code(family[0].family()),
            )));
            blocks.extend(family.iter().map(|it| self.symbol(source, it)));
        }
        if !others.is_empty() {
            let heading = if types.is_empty() {
                "Symbols"
            } else {
                "Other symbols"
            };
            blocks.push(Block::new(escape::heading(3, heading)));
            blocks.extend(others.concat().iter().map(|it| self.symbol(source, it)));
        }
        SourceSection {
            source: code.path.to_owned(),
            blocks,
        }
    }

    /// The opening paragraphs of a doc comment as a block quote. It ends before a heading or a
    /// listing, so that what it shows is in one piece.
    fn quoted_doc(&self, doc: &Passage) -> String {
        let mut quote = String::new();
        let blocks = doc
            .blocks
            .iter()
            .skip_while(|block| block.prose().is_none());
        let mut follows_item = false;
        for block in blocks {
            let Some(text) = block.prose().filter(|_| quote.len() < MAX_DOC_BYTES) else {
                break;
            };
            if !quote.is_empty() {
                quote.push_str(if follows_item && block.is_item() {
                    "\n"
                } else {
                    "\n>\n"
                });
            }
            quote.push_str(if block.is_item() { "> - " } else { "> " });
            quote.push_str(&escape::at_line_start(self.with_code_links(text)));
            follows_item = block.is_item();
        }
        quote
    }

    fn symbol(&self, source: usize, shown: &Shown<'_>) -> Block {
        let mut item = format!("- {}", escape::code(&shown.symbol.signature));
        if let Some(summary) = shown.summary() {
            item = format!("{item} - {}", self.with_code_links(&summary));
        }
        let cited = Cited {
            source,
            section: shown.section,
            passage: shown.head,
        };
        self.cited_block(&item, &[cited], "", Role::Quote)
    }

    /// Links to the file or folder itself, and to the page of the folder around it.
    fn whereabouts(&self, code: &CodePage<'_>, noun: &str) -> String {
        let itself = escape::link(noun, &self.location.path_to_source(code.path));
        match code.parent {
            Some(parent) => format!("This {itself} is a part of {}.", self.link_to_code(parent)),
            None => format!("This {itself} holds all code that the wiki covers."),
        }
    }

    /// A folder's parts, and then what leads into and out of a module or a folder.
    pub(super) fn code_lists(&self, code: &CodePage<'_>) -> Vec<Block> {
        let mut lines = Vec::new();
        let mut tests = BTreeSet::new();
        match &code.content {
            CodeContent::Module { file, .. } => tests.extend(file.tests.iter().map(|it| &**it)),
            CodeContent::Folder {
                parts, plain_files, ..
            } => {
                lines.extend([CODE_HEADING.to_owned(), self.whereabouts(code, "folder")]);
                lines.extend(self.parts(parts, code.path));
                for source in plain_files {
                    let path = &self.plan.sources[*source].path;
                    lines.push(format!("- {}", self.link_to_file(path.file_name(), path)));
                }
            }
        }
        let link = |path: &&RelPath| self.link_to_code(path);
        lines.extend(list(USES_HEADING, code.uses.iter().map(link)));
        lines.extend(list(USERS_HEADING, code.users.iter().map(link)));
        let tests = tests.into_iter().map(|path| self.link_to_file(path, path));
        lines.extend(list(TESTS_HEADING, tests));
        let documents = code.named_by.iter().map(|page| self.link_to(*page));
        lines.extend(list(NAMED_BY_HEADING, documents));
        lines.into_iter().map(Block::new).collect()
    }

    /// What the start page shows of the code.
    pub(super) fn code_guide(&self) -> Vec<Block> {
        let Some(guide) = &self.plan.code_guide else {
            return Vec::new();
        };
        let top = self.link_to_code(guide.top);
        let mut lines = vec![
            CODE_HEADING.to_owned(),
            format!("These are the main parts. {top} leads to all of them."),
        ];
        lines.extend(self.parts(&guide.parts, RelPath::new("")));
        lines.into_iter().map(Block::new).collect()
    }

    /// The diagram, and a list of the parts by their paths from `folder`.
    fn parts(&self, parts: &Parts<'_>, folder: &RelPath) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(diagram) = &parts.diagram {
            lines.push(
                "An arrow leads from a part to one that it uses. Only the main ones are drawn."
                    .to_owned(),
            );
            lines.push(escape::code_block("mermaid", diagram.trim_end()));
        }
        for path in &parts.paths {
            let Some(page) = self.plan.code_page(path) else {
                continue;
            };
            let page = &self.plan.pages[page];
            let slash = if page.own.is_empty() { "/" } else { "" };
            let name = format!("{}{slash}", path.relative_to(folder));
            let link = escape::link(&name, &self.location.path_to_page(&page.path));
            lines.push(match summary_of(page) {
                Some(summary) => format!("- {link} - {}", escape::plain(&summary)),
                None => format!("- {link}"),
            });
        }
        lines
    }

    fn link_to_code(&self, path: &RelPath) -> String {
        match self.plan.code_page(path) {
            Some(page) => self.link_to(page),
            None => escape::code(path),
        }
    }

    fn link_to_file(&self, label: &str, path: &RelPath) -> String {
        escape::link(label, &self.location.path_to_source(path))
    }
}

/// A part's description. That of a folder also names what it holds, to help in finding things.
fn summary_of(page: &PagePlan<'_>) -> Option<String> {
    let description = page.gathered.description.as_ref()?;
    let CodeContent::Folder {
        contents: Some(contents),
        ..
    } = &page.code()?.content
    else {
        return Some(description.clone());
    };
    let stop = if ends_sentence(description) { "" } else { "." };
    Some(format!("{description}{stop} {contents}"))
}

/// A heading with its items, or nothing if there are none.
fn list(heading: &str, mut items: impl Iterator<Item = String>) -> Vec<String> {
    let listed = items.by_ref().take(MAX_LISTED);
    let mut lines = Vec::from_iter(listed.map(|item| format!("- {item}")));
    if items.next().is_some() {
        lines.push("- and more".to_owned());
    }
    if !lines.is_empty() {
        lines.insert(0, heading.to_owned());
    }
    lines
}

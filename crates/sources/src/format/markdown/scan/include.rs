//! Takes in other files: the snippets of MkDocs, the includes of mdBook, and those of all others.

use project::{RelPath, RelPathBuf};

use super::{Found, Scanner, containers::Shape};
use crate::format::frontmatter_fields::split_fields;

const SNIPPET_SIGN: &str = "8<";

/// The commands of mdBook that put a file, or a part of it, in their place.
const MDBOOK_COMMANDS: &[&str] = &["{{#include ", "{{#rustdoc_include ", "{{#playground "];

/// A file with one of these extensions is read as Markdown where no code block is around it.
const PROSE_EXTENSIONS: &[&str] = &["md", "mdx", "markdown", "qmd", "Rmd", "txt"];

/// The lines that mark the parts of a file for mdBook and for MkDocs.
const PART_MARKERS: &[&str] = &["ANCHOR:", "ANCHOR_END:", "8<-- [start:", "8<-- [end:"];

/// A file, and after a colon the lines or the named part of it that are wanted.
#[derive(Clone, Copy)]
struct Excerpt<'t> {
    path: &'t str,
    part: &'t str,
    /// mdBook takes a single number for one line, and MkDocs for all lines from that one on.
    is_mdbook: bool,
}

impl<'t> Excerpt<'t> {
    fn new(text: &'t str, is_mdbook: bool) -> Self {
        let (path, part) = text.split_once(':').unwrap_or((text, ""));
        Self {
            path,
            part,
            is_mdbook,
        }
    }

    /// The excerpt that the text inside `{{#include …}}` names.
    fn of_mdbook(arguments: &'t str) -> Self {
        Self::new(
            arguments.split_whitespace().next().unwrap_or_default(),
            true,
        )
    }

    fn select(self, file: &str) -> Option<String> {
        let lines: Vec<&str> = file.lines().collect();
        let mut selected = if self.part.contains(char::is_alphabetic) {
            let start = lines
                .iter()
                .position(|line| self.marks(line, "ANCHOR:", "[start:"))?;
            let after = lines[start..].iter().copied();
            after
                .take_while(|line| !self.marks(line, "ANCHOR_END:", "[end:"))
                .collect()
        } else {
            let (first, last) = match self.part.split_once(':') {
                Some(range) => range,
                None if self.is_mdbook => (self.part, self.part),
                None => (self.part, ""),
            };
            let skipped = first.parse().unwrap_or(1_usize).saturating_sub(1);
            let end = last.parse().unwrap_or(usize::MAX);
            lines
                .into_iter()
                .take(end)
                .skip(skipped)
                .collect::<Vec<_>>()
        };
        selected.retain(|line| !PART_MARKERS.iter().any(|marker| line.contains(marker)));
        Some(selected.join("\n"))
    }

    /// Whether `line` has one of two markers, followed by the name of the wanted part.
    fn marks(self, line: &str, mdbook: &str, mkdocs: &str) -> bool {
        let marker = if self.is_mdbook { mdbook } else { mkdocs };
        line.split_once(marker).is_some_and(|(_, after)| {
            after.trim_start().split([' ', ']']).next() == Some(self.part)
        })
    }
}

impl<'a> Scanner<'a> {
    /// Reads `--8<-- "file.md"`, or the list of files between two lines of `--8<--`.
    pub(super) fn snippet(&mut self) -> Found {
        let argument = snippet_argument(self.rest_of_line())?;
        if argument.is_empty() {
            let mut paths = Vec::new();
            let mut line = self.line_after(self.line_end)?;
            while snippet_argument(line.content()).is_none() {
                let path = line.content().trim();
                if path.contains(' ') && !path.starts_with(';') {
                    return None;
                }
                paths.push(path);
                line = self.line_after(line.end)?;
            }
            // A semicolon switches a file off.
            paths.retain(|path| !path.is_empty() && !path.starts_with(';'));
            for path in paths {
                self.include_excerpt(Excerpt::new(path, false));
            }
            self.go_to(line.end);
        } else if let Some(quoted) = argument.strip_prefix(['"', '\'']) {
            let path = quoted.trim_end_matches(['"', '\'']);
            if !path.starts_with(';') {
                self.include_excerpt(Excerpt::new(path, false));
            }
        } else if !argument.starts_with('[') {
            return None;
        }
        self.skip_line();
        Some(())
    }

    /// Reads `{{#include file.md}}` outside code, and leaves out mdBook's other commands.
    pub(super) fn mdbook_command(&mut self) -> Found {
        let line = self.rest_of_line();
        let inner = self.between(line, "{{#", "}}")?;
        let length = inner.len() + "{{#}}".len();
        if let Some(arguments) = mdbook_arguments(&line[..length]) {
            if self.line_has_text {
                self.leave_gap(length);
                return Some(());
            }
            self.include_excerpt(Excerpt::of_mdbook(arguments));
        } else if !self.stands_alone(length) {
            return None;
        }
        self.skip(length);
        Some(())
    }

    /// Reads a whole file in place of the current line, as prose or as code by its extension.
    pub(super) fn include_file(&mut self, path: &str) {
        self.include_excerpt(Excerpt::new(path, false));
    }

    fn include_excerpt(&mut self, excerpt: Excerpt<'_>) {
        let path = self.find_included(excerpt.path);
        let extension = path.extension().unwrap_or("md");
        if PROSE_EXTENSIONS.contains(&extension) {
            self.include_markdown(&path, |file| excerpt.select(split_fields(file).1));
        } else if let Some(code) =
            self.included_text(&path, self.line(), |file| excerpt.select(file))
        {
            self.write_code(extension, code, self.line());
        }
    }

    /// `code` with the files that its lines include, and without the escapes of templates.
    pub(super) fn expand_code(&mut self, code: &str, line: u32) -> String {
        let mut expanded = String::with_capacity(code.len());
        for text in code.lines() {
            let command = text.trim();
            let quoted = snippet_argument(command).and_then(|path| path.strip_prefix('"'));
            let excerpt = match quoted {
                Some(path) => Excerpt::new(path.trim_end_matches('"'), false),
                None => match mdbook_arguments(command) {
                    Some(arguments) => Excerpt::of_mdbook(arguments),
                    None => {
                        expanded.extend([text, "\n"]);
                        continue;
                    }
                },
            };
            let path = self.find_included(excerpt.path);
            if let Some(included) = self.included_text(&path, line, |file| excerpt.select(file)) {
                expanded.extend([&included, "\n"]);
            }
        }
        if self.in_raw && code.contains("{% endraw %}") {
            self.in_raw = false;
            return expanded.replacen("{% endraw %}", "", 1);
        }
        self.unescape_templates(&expanded).unwrap_or(expanded)
    }

    /// The file that an include names, from the including file's folder or from one above it.
    pub(super) fn find_included(&self, path: &str) -> RelPathBuf {
        let folder = self.file.folder();
        let found = self.context.find_upwards(folder, path, &[""]);
        found.unwrap_or_else(|| folder.join(path))
    }

    /// Reads all of a Markdown file but its frontmatter in place of the current line.
    pub(super) fn include_whole(&mut self, path: &RelPath) {
        self.include_markdown(path, |file| Some(split_fields(file).1.to_owned()));
    }

    /// Reads the Markdown that `select` takes from a file in place of the current line.
    pub(super) fn include_markdown(
        &mut self,
        path: &RelPath,
        select: impl FnOnce(&str) -> Option<String>,
    ) {
        let line = self.line();
        let result = self
            .context
            .includes
            .with_text(path, line, |file| match select(file) {
                Some(markdown) => self.scan_in_place(&markdown, path),
                None => self.warn(&format!("a part that `{path}` does not have")),
            });
        if let Err(warning) = result {
            self.blocks.reading.warnings.push(warning);
        }
    }

    /// What `select` takes from a file, or nothing and a warning for the include on `line`.
    pub(super) fn included_text(
        &mut self,
        path: &RelPath,
        line: u32,
        select: impl FnOnce(&str) -> Option<String>,
    ) -> Option<String> {
        match self.context.includes.with_text(path, line, select) {
            Ok(Some(text)) => return Some(text),
            Ok(None) => self.warn(&format!("a part that `{path}` does not have")),
            Err(warning) => self.blocks.reading.warnings.push(warning),
        }
        None
    }

    /// Reads blocks of Markdown from `file` as if they stood on the current line.
    pub(super) fn scan_in_place(&mut self, markdown: &str, file: &RelPath) {
        if self.is_phrase {
            return;
        }
        self.break_paragraph();
        let starts_item = self.containers.iter().any(|container| {
            matches!(
                container.shape,
                Shape::Item {
                    unwritten_marker: Some(_),
                    ..
                }
            )
        });
        if starts_item {
            self.write("<!-- -->");
            self.end_line();
        }
        let prefix = self.take_prefix();
        if let Some(mut nested) = self.nested(markdown, file) {
            nested.outer_prefix = prefix;
            nested.scan();
        }
        self.break_paragraph();
    }
}

/// What follows the scissors, `--8<--`, that start `line`.
fn snippet_argument(line: &str) -> Option<&str> {
    let after_dashes = line.strip_prefix('-')?.trim_start_matches('-');
    let rest = after_dashes.strip_prefix(SNIPPET_SIGN)?.strip_prefix('-')?;
    Some(rest.trim_start_matches('-').trim())
}

fn mdbook_arguments(command: &str) -> Option<&str> {
    let rest = MDBOOK_COMMANDS
        .iter()
        .find_map(|known| command.strip_prefix(known))?;
    rest.strip_suffix("}}")
}

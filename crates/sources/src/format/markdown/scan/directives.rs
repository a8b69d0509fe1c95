//! Reads the directives of Sphinx, which MyST writes as fences.

use super::{Found, Scanner, cursor::Cursor, fences::Fence, output::Title};
use crate::document::Toctree;
use crate::format::{
    code::language_name,
    frontmatter_fields::split_fields,
    markdown::{
        attributes::is_name,
        box_kinds::kind_of,
        rewritten::{Marker, code},
    },
    rst::{
        directives::{self, DirectiveKind, holds_on_the_web},
        excerpt, roles,
        site::Site,
    },
};

/// A code cell with one of these tags is not shown.
pub(in crate::format) const HIDING_TAGS: &[&str] = &[
    "hide-cell",
    "hide-input",
    "hide_cell",
    "hide_input",
    "remove-cell",
    "remove-input",
    "remove_cell",
    "remove_input",
];

/// The directives of MyST's own extensions whose content is Markdown and whose argument is no text.
const FIGURES: &[&str] = &["figure-md", "glue:figure", "subfigure"];

/// The opening of a directive.
struct Directive<'a> {
    fence: Fence<'a>,
    name: &'a str,
    argument: &'a str,
    options: Vec<(&'a str, &'a str)>,
    /// The offset of the end of its last option, or else of its first line.
    end: usize,
}

impl<'a> Directive<'a> {
    fn option(&self, key: &str) -> Option<&'a str> {
        let (_, value) = self.options.iter().find(|(known, _)| *known == key)?;
        Some(value)
    }

    fn is_hidden_cell(&self) -> bool {
        let mut tags = self.options.iter().filter(|(key, _)| *key == "tags");
        tags.any(|(_, tags)| HIDING_TAGS.iter().any(|tag| tags.contains(tag)))
    }
}

impl<'a> Scanner<'a> {
    /// Reads a fence whose info is `{name} argument`.
    pub(super) fn myst_directive(&mut self, fence: Fence<'a>) -> Found {
        let (name, argument) = fence.info.strip_prefix('{')?.split_once('}')?;
        if self.context.dialect.quarto || !is_name(name) {
            return None;
        }
        let directive = self.read_opening(fence, name, argument.trim());
        if let Some(label) = directive.option("name").or(directive.option("label")) {
            self.add_anchor(label);
        }
        match directives::kind_of(name) {
            _ if name == "eval-rst" => {
                let first_line = self.line_of(self.text.len().min(self.line_end + 1));
                let text = self.take_fenced_text(fence);
                self.write_marker_at(Marker::Rst(text), first_line);
            }
            _ if FIGURES.contains(&name) => self.open_directive(&directive, None),
            DirectiveKind::Code => self.listing(&directive, language_name(directive.argument)),
            DirectiveKind::CodeIn(language) => self.listing(&directive, language),
            DirectiveKind::ParsedLiteral => self.listing(&directive, ""),
            DirectiveKind::Math => self.listing(&directive, "math"),
            DirectiveKind::CsvTable => self.csv_table(&directive),
            DirectiveKind::Include | DirectiveKind::LiteralInclude => self.include(&directive),
            DirectiveKind::Toctree => self.toctree(&directive),
            DirectiveKind::Raw if directive.argument == "html" => {
                let html = self.take_body(&directive);
                self.scan_in_place(&format!("<div>\n{}", html.replace("\n\n", "\n")), self.file);
            }
            DirectiveKind::Raw | DirectiveKind::Hidden => {
                self.take_body(&directive);
            }
            DirectiveKind::Only if holds_on_the_web(directive.argument) == Some(false) => {
                self.take_body(&directive);
            }
            // An unknown directive in backticks may well hold code, and it is safe to show it so.
            DirectiveKind::Unknown if fence.sign != ':' => self.listing(&directive, name),
            kind => self.directive_with_prose(&directive, kind),
        }
        Some(())
    }

    /// Reads the options, which are lines of `:key: value`, or YAML between lines of dashes.
    fn read_opening(&self, fence: Fence<'a>, name: &'a str, argument: &'a str) -> Directive<'a> {
        let mut directive = Directive {
            fence,
            name,
            argument,
            options: Vec::new(),
            end: self.line_end,
        };
        let is_dashes = |line: Cursor<'_>| line.content().trim_end() == "---";
        let mut in_yaml = false;
        while let Some(line) = self.line_after(directive.end) {
            let content = line.content().trim_end();
            if is_dashes(line) && (in_yaml || directive.end == self.line_end) {
                directive.end = line.end;
                if in_yaml {
                    break;
                }
                in_yaml = true;
                continue;
            }
            let is_fence = Fence::of(line).is_some_and(|other| other.sign == fence.sign);
            let option = if in_yaml {
                Some(content)
            } else {
                content.strip_prefix(':')
            };
            match option.and_then(|option| option.split_once(':')) {
                _ if is_fence => break,
                Some((key, value)) if is_name(key) => {
                    directive
                        .options
                        .push((key, value.trim().trim_matches(['"', '\''])));
                }
                // A further line of a value, such as an item of a list, counts as one more value.
                _ if in_yaml || (line.indent() > fence.indent && !directive.options.is_empty()) => {
                    let key = directive.options.last().map_or("", |(key, _)| key);
                    directive.options.push((key, content));
                }
                _ => break,
            }
            directive.end = line.end;
        }
        directive
    }

    fn take_body(&mut self, directive: &Directive<'a>) -> String {
        self.break_paragraph();
        self.go_to(directive.end);
        self.take_fenced_text(directive.fence)
    }

    /// Opens a directive whose content is Markdown.
    fn open_directive(&mut self, directive: &Directive<'a>, title: Option<Title<'_>>) {
        self.push_container(directive.fence.shape(directive.name));
        if let Some(title) = title {
            self.open_box(title);
        }
        self.go_to(directive.end);
    }

    fn directive_with_prose(&mut self, directive: &Directive<'a>, kind: DirectiveKind) {
        let argument = directive.argument;
        let mut title = None;
        let mut first_paragraph = "";
        let composed;
        match kind {
            DirectiveKind::Admonition(words) => {
                title = Some(Title::Name(words));
                first_paragraph = argument;
            }
            DirectiveKind::Version(words) => {
                let (version, rest) = argument.split_once(' ').unwrap_or((argument, ""));
                composed = format!("{words} {version}");
                title = Some(Title::Statement(&composed));
                first_paragraph = rest;
            }
            // The proofs and theorems of Jupyter Book look like the entries of a domain.
            DirectiveKind::Entry if directive.name.starts_with("prf:") => {
                title = Some(Title::or_kind(argument, &directive.name["prf:".len()..]));
            }
            DirectiveKind::Entry | DirectiveKind::Autodoc => {
                let name = argument.split('(').next().unwrap_or_default().trim();
                self.blocks.reading.anchors.push(name.to_owned());
                composed = code(argument);
                title = Some(Title::Name(&composed));
            }
            DirectiveKind::Only if holds_on_the_web(argument).is_none() => {
                composed = format!("Only if {}", code(argument));
                title = Some(Title::Name(&composed));
            }
            DirectiveKind::TitledBox | DirectiveKind::Table | DirectiveKind::ListTable => {
                title = Some(Title::Name(argument));
                if directive.name == "admonition" {
                    title = Some(Title::Statement(argument));
                }
                self.add_card_link(directive);
            }
            DirectiveKind::Quotation | DirectiveKind::Rubric => first_paragraph = argument,
            DirectiveKind::Image => {
                let target = self.site().image_target(argument);
                self.add_image(&target, directive.option("alt").unwrap_or_default());
            }
            DirectiveKind::Unknown => match kind_of(directive.name) {
                Some(kind) => title = Some(Title::or_kind(argument, kind)),
                None if argument.contains(' ') => title = Some(Title::Name(argument)),
                None => {}
            },
            _ => {}
        }
        self.push_container(directive.fence.shape(directive.name));
        if let Some(title) = title {
            self.open_box(title);
        }
        if !first_paragraph.is_empty() {
            // The lines below may continue this paragraph.
            self.write_phrase(first_paragraph);
        }
        if kind == DirectiveKind::ListTable {
            self.write_marker(Marker::OpenListTable);
            self.at_container_end(Marker::CloseTable);
        }
        self.go_to(directive.end);
    }

    fn add_card_link(&mut self, card: &Directive<'_>) {
        if let Some(target) = card.option("link")
            && let Some(role @ ("doc" | "ref")) = card.option("link-type")
            && let Some(target) = roles::render(role, target).link
        {
            let target = self.site().link_target(&target);
            self.blocks.reading.contents_links.push(target);
        }
    }

    fn listing(&mut self, directive: &Directive<'a>, language: &str) {
        let first_line = self.line();
        let caption = directive.option("caption");
        if let Some(caption) = caption {
            self.start_box(Title::Name(caption));
        }
        let mut text = self.take_body(directive);
        if language == "math" {
            text.insert_str(0, &format!("{}\n", directive.argument));
        }
        if !directive.is_hidden_cell() {
            self.write_code(language, text, first_line);
        }
        if caption.is_some() {
            self.write_marker(Marker::CloseBox);
        }
    }

    /// Hands the table to the reader of reStructuredText, which knows its many options.
    fn csv_table(&mut self, directive: &Directive<'a>) {
        let first_line = self.line();
        let mut rst = format!(".. csv-table:: {}\n", directive.argument);
        for (key, value) in &directive.options {
            rst.push_str(&format!("   :{key}: {value}\n"));
        }
        let body = self.take_body(directive);
        if !body.starts_with('\n') {
            rst.push('\n');
        }
        for line in body.lines() {
            rst.extend(["   ", line, "\n"]);
        }
        self.write_marker_at(Marker::Rst(rst), first_line);
    }

    fn include(&mut self, directive: &Directive<'a>) {
        let line = self.line();
        let path = Site::new(self.file, self.context.includes).path_of(directive.argument);
        let option = |key: &str| directive.option(key);
        let extension = path.extension().unwrap_or_default();
        let is_literal = directive.name == "literalinclude";
        if is_literal || option("literal").is_some() || option("code").is_some() {
            let select = |file: &str| {
                if is_literal {
                    return excerpt::for_literalinclude(file, &option);
                }
                excerpt::for_include(file, &option).map(str::to_owned)
            };
            if let Some(code) = self.included_text(&path, line, select) {
                self.write_code(option("language").unwrap_or(extension), code, line);
            }
        } else {
            self.include_markdown(&path, |file| {
                let (_, body) = split_fields(excerpt::for_include(file, &option)?);
                Some(body.to_owned())
            });
        }
        self.take_body(directive);
    }

    fn toctree(&mut self, directive: &Directive<'a>) {
        let mut toctree = Toctree::new(self.line(), |key| directive.option(key));
        for entry in self.take_body(directive).lines().map(str::trim) {
            let (_, target) = roles::split_title(entry);
            if target.is_empty() || target == "self" {
                continue;
            }
            let link = self.site().link_target(&target);
            if !target.contains('*') {
                self.blocks.reading.contents_links.push(link.clone());
            }
            toctree.entries.push(link);
        }
        self.blocks.reading.toctrees.push(toctree);
    }
}

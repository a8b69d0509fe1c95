//! Splits a directive into its argument, options and content, and makes nodes of it.

use evidence::length_in_words;

use super::{
    directives::{DirectiveKind, holds_on_the_web, kind_of},
    lines::{self, Line, block_after_marker, count_filled, dedent},
    markers,
    parser::{MAX_NAME_BYTES, Parser},
    roles::{label_name, split_title},
    tree::{Node, Snippet, Title},
};
use crate::{document::Toctree, format::code::language_name, names::capitalize};

/// A rubric's level is below that of every real section, so that it ends none of them.
const RUBRIC_LEVEL: u8 = u8::MAX;

/// If an unknown directive has an argument of this many words, that is text and not a name.
const MIN_SENTENCE_WORDS: usize = 4;

/// An unknown directive whose name has one of these parts holds a listing.
const LISTING_NAME_PARTS: &[&str] = &[
    "code", "literal", "snippet", "console", "shell", "bash", "python", "sql", "json", "yaml",
    "plot", "diag", "diagram", "output", "grammar",
];

pub(super) struct Directive<'a> {
    /// The name in lower case.
    pub(super) name: String,
    pub(super) line: u32,
    /// The lines before the options. The first is what follows `::`, and may be blank.
    pub(super) argument: Vec<Line<'a>>,
    options: Vec<(&'a str, Snippet)>,
    pub(super) content: Vec<Line<'a>>,
}

impl<'a> Directive<'a> {
    /// Parses a block that starts with `name::`. Any other block is a comment.
    pub(super) fn parse(block: &[Line<'a>]) -> Option<Self> {
        let (name, rest) = block.first()?.text.split_once("::")?;
        let name = name.strip_suffix(' ').unwrap_or(name);
        let is_name = name.starts_with(char::is_alphanumeric)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.:+".contains(c));
        if !is_name {
            return None;
        }
        let rest = markers::after("", rest)?.trim_start();
        let head_length = 1 + count_filled(&block[1..]);
        let head = dedent(&block[1..head_length]);
        let is_argument = |line: &&Line<'_>| markers::field(line.text).is_none();
        let mut argument = vec![Line {
            text: rest,
            ..block[0]
        }];
        argument.extend(head.iter().take_while(is_argument));
        let mut used = argument.len() - 1;
        let mut options = Vec::new();
        while let Some((key, value)) = head.get(used).and_then(|line| markers::field(line.text)) {
            let value = block_after_marker(value, &head[used..]);
            used += value.len();
            options.push((key, Snippet::of(&value)));
        }
        // Where text starts directly below the first line, what is indented further stays so.
        let mut content = block[1 + used..].to_vec();
        if argument.len() == 1 {
            content = dedent(&content);
        }
        Some(Self {
            name: name.to_lowercase(),
            line: block[0].number,
            argument,
            options,
            content,
        })
    }

    pub(super) fn option(&self, key: &str) -> Option<&str> {
        Some(&self.option_with_lines(key)?.text)
    }

    pub(super) fn option_with_lines(&self, key: &str) -> Option<&Snippet> {
        let (_, value) = self.options.iter().find(|(known, _)| *known == key)?;
        Some(value)
    }

    /// The argument on one line.
    pub(super) fn argument_text(&self) -> String {
        lines::join(lines::trim(&self.argument)).replace('\n', " ")
    }

    /// All lines but the options, for a directive that takes no argument.
    pub(super) fn argument_and_content(&self) -> Vec<Line<'a>> {
        [&self.argument[..], &self.content[..]].concat()
    }

    /// The content of a directive whose argument has at most one line. People often leave out the
    /// blank line between the two.
    pub(super) fn below_first_line(&self) -> Vec<Line<'a>> {
        [&self.argument[1..], &self.content[..]].concat()
    }
}

impl Parser<'_> {
    pub(super) fn directive(&mut self, directive: &Directive<'_>, out: &mut Vec<Node>) {
        let kind = kind_of(&directive.name);
        if kind != DirectiveKind::Hidden {
            self.open_labels.clear();
        }
        if let Some(name) = directive.option("name") {
            self.add_label(&label_name(name));
        }
        match kind {
            DirectiveKind::Admonition(title) => {
                let title = Snippet::on_line(title, directive.line);
                self.add_box(title, &directive.argument_and_content(), out);
            }
            DirectiveKind::TitledBox => {
                let title = self.prose(&directive.argument);
                self.add_box(title, &directive.content, out);
            }
            DirectiveKind::Version(words) => self.version_note(words, directive, out),
            DirectiveKind::Entry | DirectiveKind::Autodoc => self.entry(directive, out),
            DirectiveKind::Module => self.module(directive, out),
            DirectiveKind::Code => listing(directive.argument[0].text, directive, out),
            DirectiveKind::CodeIn(language) => listing(language, directive, out),
            DirectiveKind::Math => out.push(Node::Code {
                language: "latex".to_owned(),
                text: Snippet::of(&directive.argument_and_content()),
            }),
            DirectiveKind::ParsedLiteral => {
                out.push(Node::ParsedLiteral(
                    self.prose(&directive.argument_and_content()),
                ));
            }
            DirectiveKind::Wrapper => out.extend(self.parse(&directive.below_first_line())),
            DirectiveKind::Quotation => out.extend(self.parse(&directive.argument_and_content())),
            DirectiveKind::Only => self.conditional(directive, out),
            DirectiveKind::Rubric => out.push(Node::Heading {
                level: RUBRIC_LEVEL,
                text: self.prose(&directive.argument),
            }),
            DirectiveKind::Image => self.image(directive, out),
            DirectiveKind::Table | DirectiveKind::ListTable | DirectiveKind::CsvTable => {
                self.table_directive(kind, directive, out);
            }
            DirectiveKind::Include | DirectiveKind::LiteralInclude => self.include(directive, out),
            DirectiveKind::Toctree => self.toctree(directive),
            DirectiveKind::Glossary => self.glossary(&directive.below_first_line(), out),
            DirectiveKind::Raw if directive.argument[0].text.contains("html") => {
                out.push(Node::Html(Snippet::of(&directive.below_first_line())));
            }
            DirectiveKind::Raw => {}
            DirectiveKind::Hidden => self.setting(directive),
            DirectiveKind::Unknown => self.unknown(directive, out),
        }
    }

    fn add_box(&mut self, title: Snippet, body: &[Line<'_>], out: &mut Vec<Node>) {
        let body = self.parse(body);
        out.push(Node::Titled {
            title: Title::Prose(title),
            body,
        });
    }

    fn version_note(&mut self, words: &str, directive: &Directive<'_>, out: &mut Vec<Node>) {
        let mut block = lines::trim(&directive.argument_and_content()).to_vec();
        let Some(first) = block.first_mut() else {
            return;
        };
        let (version, rest) = first.text.split_once(' ').unwrap_or((first.text, ""));
        first.text = rest.trim_start();
        let stop = if lines::trim(&block).is_empty() {
            "."
        } else {
            ""
        };
        let title = format!("{words} {}{stop}", version.trim_end_matches(['.', ':']));
        self.add_box(Snippet::on_line(title, directive.line), &block, out);
    }

    fn conditional(&mut self, directive: &Directive<'_>, out: &mut Vec<Node>) {
        let condition = directive.argument[0].text;
        let body = directive.below_first_line();
        match holds_on_the_web(condition) {
            Some(true) => out.extend(self.parse(&body)),
            Some(false) => {}
            None => {
                let title = Snippet::on_line(format!("Only if ``{condition}``"), directive.line);
                self.add_box(title, &body, out);
            }
        }
    }

    fn image(&mut self, directive: &Directive<'_>, out: &mut Vec<Node>) {
        let target: String = directive.argument_text().split_whitespace().collect();
        out.push(Node::Image {
            target: Snippet::on_line(self.site.image_target(&target), directive.line),
            description: directive.option("alt").unwrap_or_default().to_owned(),
        });
        out.extend(self.parse(&directive.content));
    }

    fn toctree(&mut self, directive: &Directive<'_>) {
        let mut toctree = Toctree::new(directive.line, |key| directive.option(key));
        for line in directive.argument_and_content() {
            let (_, target) = split_title(line.text.trim());
            let names_documents = !["", "self"].contains(&target.as_str())
                && !target.contains(':')
                && !target.starts_with(".. ");
            if !names_documents {
                continue;
            }
            let link = self.site.link_target(&target);
            if !target.contains(['*', '?']) {
                self.collector.reading.contents_links.push(link.clone());
            }
            toctree.entries.push(link);
        }
        self.collector.reading.toctrees.push(toctree);
    }

    /// Applies a directive that shows nothing, but changes how later text is read.
    fn setting(&mut self, directive: &Directive<'_>) {
        let argument = directive.argument[0].text;
        if argument.len() > MAX_NAME_BYTES {
            return;
        }
        match directive.name.as_str() {
            "highlight" => self.language = language_name(argument).to_owned(),
            "default-role" if !argument.is_empty() => {
                self.definitions.default_role = Some(argument.to_owned());
            }
            "role" => {
                if let Some((name, base)) = argument.split_once('(') {
                    let base = base.trim_end_matches(')').trim().to_owned();
                    self.definitions.roles.insert(name.trim().to_owned(), base);
                }
            }
            _ => {}
        }
    }

    /// Keeps the text of a directive that beleg does not know, under the directive's name.
    fn unknown(&mut self, directive: &Directive<'_>, out: &mut Vec<Node>) {
        let mut name_parts = directive.name.split(['-', '_']);
        if name_parts.any(|part| LISTING_NAME_PARTS.contains(&part)) {
            listing("", directive, out);
            return;
        }
        let name = capitalize(&directive.name.replace(['-', '_'], " "));
        let argument = directive.argument_text();
        // Words are counted in both ways, because a path has many words and few spaces.
        let is_text = length_in_words(&argument) >= MIN_SENTENCE_WORDS
            && (argument.split(' ').count() >= MIN_SENTENCE_WORDS || !argument.is_ascii());
        if is_text || directive.argument[0].is_blank() {
            let body = directive.argument_and_content();
            if !lines::trim(&body).is_empty() {
                self.add_box(Snippet::on_line(name, directive.line), &body, out);
            }
            return;
        }
        // Projects define such directives for their own kinds of entry, such as settings.
        if !argument.contains(' ') {
            self.collector.reading.anchors.push(argument.clone());
        }
        if !lines::trim(&directive.content).is_empty() {
            let title = Snippet::on_line(format!("{name} {argument}"), directive.line);
            self.add_box(title, &directive.content, out);
        }
    }
}

fn listing(language: &str, directive: &Directive<'_>, out: &mut Vec<Node>) {
    // The doctest extension runs such a listing without showing it.
    if directive.option("hide").is_some() {
        return;
    }
    let code = Node::Code {
        language: language_name(language).to_owned(),
        text: Snippet::of(&directive.below_first_line()),
    };
    out.push(with_caption(code, directive));
}

/// Puts a listing under its caption, if it has one.
pub(super) fn with_caption(code: Node, directive: &Directive<'_>) -> Node {
    match directive.option("caption") {
        Some(caption) if !caption.is_empty() => Node::Titled {
            title: Title::Prose(Snippet::on_line(caption, directive.line)),
            body: vec![code],
        },
        _ => code,
    }
}

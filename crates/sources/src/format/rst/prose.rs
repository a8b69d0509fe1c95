//! Writes inline markup as text with links, by looking up what its references refer to.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use evidence::{Style, TextBuilder};

use super::{
    entries::qualified,
    explicit::target_of,
    inline::{self, Token},
    roles::{self, Role, label_name, unescape},
    site::Site,
    tree::{Definitions, Snippet, Target},
};
use crate::format::{ANCHOR_PREFIX, markdown_as_plain, scripts::base_at_end};

/// How deeply substitutions may nest, and how many aliases a reference may go through.
const MAX_INDIRECTIONS: usize = 8;

/// How much text references and substitutions may copy in all. A few that use each other many times
/// would otherwise fill the memory.
const MAX_COPIED_BYTES: usize = 16 << 20;

/// Each copy counts as at least this much, which also limits their number.
const MIN_COPY_BYTES: usize = 32;

pub(super) struct ProseWriter<'a> {
    site: &'a Site<'a>,
    definitions: &'a Definitions,
    /// The module to which the names in roles belong. It may be empty.
    pub(super) module: String,
    /// The substitutions whose value is unknown, each with the line of its first use.
    pub(super) unknown_substitutions: BTreeMap<String, u32>,
    anonymous_targets: std::slice::Iter<'a, Target>,
    named_footnotes: BTreeMap<&'a str, u32>,
    /// The numbers that the next references and footnotes labelled `#` get.
    unnamed_references: VecDeque<u32>,
    unnamed_footnotes: VecDeque<u32>,
    /// The character directly before the token that is being written. A script is attached to it.
    base: Option<char>,
    bytes_left: usize,
    depth: usize,
}

impl<'a> ProseWriter<'a> {
    pub(super) fn new(site: &'a Site<'a>, definitions: &'a Definitions) -> Self {
        let taken: &BTreeSet<u32> = &definitions.footnote_numbers;
        let free_numbers = (1..).filter(|number| !taken.contains(number));
        let mut named_footnotes = BTreeMap::new();
        let mut unnamed = VecDeque::new();
        for (label, number) in definitions.automatic_footnotes.iter().zip(free_numbers) {
            if label == "#" {
                unnamed.push_back(number);
            } else {
                named_footnotes.insert(label.as_str(), number);
            }
        }
        Self {
            site,
            definitions,
            module: String::new(),
            unknown_substitutions: BTreeMap::new(),
            anonymous_targets: definitions.anonymous_targets.iter(),
            named_footnotes,
            unnamed_references: unnamed.clone(),
            unnamed_footnotes: unnamed,
            base: None,
            bytes_left: MAX_COPIED_BYTES,
            depth: 0,
        }
    }

    pub(super) fn write(&mut self, snippet: &Snippet, out: &mut TextBuilder) {
        if snippet.first == snippet.last {
            self.write_markup(&snippet.text.replace('\n', " "), snippet.first, out);
        } else {
            self.write_markup(&snippet.text, snippet.first, out);
        }
    }

    /// The text of a listing with inline markup. It keeps its spaces and its lines.
    pub(super) fn listing(&mut self, snippet: &Snippet) -> String {
        let mut listing = String::new();
        self.base = None;
        for (_, token) in inline::tokens(&snippet.text) {
            if let Token::Text(text) = token {
                listing.push_str(&unescape(&text.replace("\\\n", "\\\\\n")));
            } else {
                let mut text = TextBuilder::default();
                self.write_token(token, snippet.first, &mut text);
                listing.push_str(text.finish().plain());
            }
        }
        listing
    }

    /// The mark with which the footnote labelled `label` starts.
    pub(super) fn footnote_mark(&mut self, label: &str) -> String {
        let number = match label {
            "#" => self.unnamed_footnotes.pop_front(),
            _ => None,
        };
        self.mark(label, number)
    }

    fn mark(&self, label: &str, number: Option<u32>) -> String {
        match number.or(self.named_footnotes.get(&*label_name(label)).copied()) {
            Some(number) => format!("[{number}]"),
            None => format!("[{}]", label.strip_prefix('#').unwrap_or(label)),
        }
    }

    fn write_markup(&mut self, markup: &str, mut line: u32, out: &mut TextBuilder) {
        let mut counted = 0;
        for (offset, token) in inline::tokens(markup) {
            line += markup[counted..offset].matches('\n').count() as u32;
            counted = offset;
            // An escaped space is how a role is joined to the word before it.
            let before = markup[..offset].strip_suffix("\\ ");
            self.base = base_at_end(before.unwrap_or(&markup[..offset]));
            self.write_token(token, line, out);
        }
    }

    /// Writes markup that is defined elsewhere. It is false if a limit forbids that.
    fn write_copy(&mut self, markup: &str, line: u32, out: &mut TextBuilder) -> bool {
        if self.depth >= MAX_INDIRECTIONS || !self.may_copy(markup) {
            return false;
        }
        self.depth += 1;
        self.write_markup(&markup.replace('\n', " "), line, out);
        self.depth -= 1;
        true
    }

    fn may_copy(&mut self, text: &str) -> bool {
        self.bytes_left = self
            .bytes_left
            .saturating_sub(text.len().max(MIN_COPY_BYTES));
        self.bytes_left > 0
    }

    fn write_token(&mut self, token: Token<'_>, line: u32, out: &mut TextBuilder) {
        match token {
            Token::Text(text) | Token::InlineTarget(text) => out.push(&unescape(text), line),
            // Docutils shows markup inside emphasis as it is written, which no author wants.
            Token::Emphasis(text) if text.contains(['`', '|']) && self.depth < MAX_INDIRECTIONS => {
                self.depth += 1;
                self.write_markup(text, line, out);
                self.depth -= 1;
            }
            Token::Emphasis(text) => out.push(&unescape(text), line),
            Token::Literal(text) => write_code(text, line, out),
            Token::Interpreted { role, text } => self.write_role(role, text, line, out),
            Token::Reference {
                text,
                is_anonymous,
                is_simple,
            } => {
                let (title, target) = self.reference(text, is_anonymous);
                let address = target.as_ref().and_then(|target| self.address_of(target));
                let link = address.map(Style::Link);
                with_style(link, out, |out| out.push(&unescape(title), line));
                // A word such as `class_` that refers to nothing is a name with an underscore.
                if is_simple && target.is_none() {
                    out.push(if is_anonymous { "__" } else { "_" }, line);
                }
            }
            Token::Footnote(label) => {
                let number = match label {
                    "#" => self.unnamed_references.pop_front(),
                    _ => None,
                };
                out.push(&self.mark(label, number), line);
            }
            Token::Substitution { name, is_reference } => {
                let mut link = None;
                if is_reference {
                    link = self
                        .address_of(&Target::Alias(label_name(name)))
                        .map(Style::Link);
                }
                with_style(link, out, |out| self.write_substitution(name, line, out));
            }
        }
    }

    /// The text that a hyperlink reference shows, and its target if the document defines one.
    fn reference<'t>(&mut self, text: &'t str, is_anonymous: bool) -> (&'t str, Option<Target>) {
        if let Some((title, address)) = inline::split_address(text) {
            let title = if title.is_empty() { address } else { title };
            return (title, Some(target_of(address)));
        }
        if is_anonymous {
            return (text, self.anonymous_targets.next().cloned());
        }
        let name = label_name(&unescape(text));
        let is_defined = self.definitions.targets.contains_key(&name);
        (text, is_defined.then_some(Target::Alias(name)))
    }

    fn address_of(&mut self, target: &Target) -> Option<String> {
        let mut target = target;
        for _ in 0..MAX_INDIRECTIONS {
            match target {
                Target::Alias(name) if self.may_copy(name) => {
                    target = self.definitions.targets.get(name)?;
                }
                Target::Address(address) if !address.is_empty() && self.may_copy(address) => {
                    return Some(address.clone());
                }
                _ => break,
            }
        }
        None
    }

    fn write_substitution(&mut self, name: &str, line: u32, out: &mut TextBuilder) {
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
        let known = &self.definitions.substitutions;
        if let Some(markup) = known.get(&name).or_else(|| known.get(&name.to_lowercase()))
            && self.write_copy(markup, line, out)
        {
            return;
        }
        // The characters in docutils' own files have the names that HTML gives them.
        if self.definitions.has_character_names && name.chars().all(char::is_alphanumeric) {
            let entity = format!("&{name};");
            let character = markdown_as_plain(&entity);
            if character != entity {
                out.push(
                    if character.is_empty() {
                        " "
                    } else {
                        &character
                    },
                    line,
                );
                return;
            }
        }
        // As code, the name reads as the placeholder that it is, and the sentence keeps its sense.
        write_code(&format!("|{name}|"), line, out);
        self.unknown_substitutions.entry(name).or_insert(line);
    }

    fn write_role(&mut self, name: &str, content: &str, line: u32, out: &mut TextBuilder) {
        let definitions = self.definitions;
        let name = match name {
            // Docutils sets this in italics, but authors nearly always mean a name in their code.
            "" if definitions.default_role.is_none() && !content.contains([' ', '\n']) => "literal",
            "" => definitions.default_role.as_deref().unwrap_or("emphasis"),
            _ => name,
        };
        let name = definitions.roles.get(name).map_or(name, String::as_str);
        let role = roles::render(name, content);
        let link = role
            .link
            .as_ref()
            .map(|target| Style::Link(self.qualify(name, target)));
        let section_title = definitions.section_titles.get(&label_name(content));
        with_style(link, out, |out| match section_title {
            Some(title) if name.ends_with("ref") && self.write_copy(title, line, out) => {}
            _ => write_shown(&role, self.base, line, out),
        });
    }

    /// Makes the target of a role independent of the module and the folder that it stands in.
    fn qualify(&self, role: &str, target: &str) -> String {
        let Some(name) = target.strip_prefix(ANCHOR_PREFIX) else {
            return self.site.link_target(target);
        };
        // By convention, a dotted name that starts in lower case starts with its module.
        let is_complete = name.contains('.') && !name.starts_with(char::is_uppercase);
        if is_complete || !roles::is_in_module(role) {
            return target.to_owned();
        }
        format!("{ANCHOR_PREFIX}{}", qualified(&self.module, name))
    }
}

fn write_shown(role: &Role, base: Option<char>, line: u32, out: &mut TextBuilder) {
    if let Some(script) = role.script {
        let end = script.start(base, &role.text, line, out);
        out.push(&role.text, line);
        out.push(end, line);
    } else if role.is_code {
        write_code(&role.text, line, out);
    } else {
        let style = role.is_struck.then_some(Style::Struck);
        with_style(style, out, |out| out.push(&role.text, line));
    }
}

pub(super) fn write_code(code: &str, line: u32, out: &mut TextBuilder) {
    with_style(Some(Style::Code), out, |out| out.push(code, line));
}

fn with_style(style: Option<Style>, out: &mut TextBuilder, write: impl FnOnce(&mut TextBuilder)) {
    let Some(style) = style else {
        write(out);
        return;
    };
    out.open(style.clone());
    write(out);
    out.close(&style);
}

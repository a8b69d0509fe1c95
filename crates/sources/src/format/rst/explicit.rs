//! Parses the blocks that start with `..`: targets, footnotes, substitutions and comments. The
//! directives among them go to their own module.

use super::{
    directive::Directive,
    inline::{self, Token},
    lines::{self, Line, block_after_marker},
    markers,
    parser::{MAX_NAME_BYTES, Parser},
    roles::{label_name, unescape},
    tree::{Node, Snippet, Target},
};
use crate::slug::slug;

impl Parser<'_> {
    pub(super) fn explicit_markup(
        &mut self,
        lines: &[Line<'_>],
        out: &mut Vec<Node>,
    ) -> Option<usize> {
        if let Some(rest) = lines[0].text.strip_prefix("__ ") {
            let block = block_after_marker(rest, lines);
            let length = lines::count_filled(&block).max(1);
            self.target(&format!("_: {}", lines::join(&block[..length])));
            return Some(length);
        }
        let rest = markers::after("..", lines[0].text)?.trim_start();
        // An empty comment only ends the block before it, so indented text after it is shown.
        if rest.is_empty() && lines.get(1).is_none_or(Line::is_blank) {
            return Some(1);
        }
        let mut block = block_after_marker(rest, lines);
        let head_length = lines::count_filled(&block);
        if let Some(definition) = lines::join(&block[..head_length]).strip_prefix('_')
            && self.target(definition).is_some()
        {
            return Some(head_length);
        }
        if let Some((label, text)) = footnote_start(rest) {
            block[0].text = text;
            self.footnote(label, &block, out);
        } else if let Some((name, text)) = substitution_start(rest) {
            block[0].text = text;
            self.substitution(name, &block);
        } else if let Some(directive) = Directive::parse(&block) {
            self.directive(&directive, out);
        }
        Some(block.len())
    }

    /// The text of `lines`, after noting the targets that its inline markup defines.
    pub(super) fn prose(&mut self, lines: &[Line<'_>]) -> Snippet {
        let snippet = Snippet::of(lines);
        if !snippet.text.contains(">`_") && !snippet.text.contains("_`") {
            return snippet;
        }
        for (_, token) in inline::tokens(&snippet.text) {
            let (name, target) = match token {
                Token::InlineTarget(name) => (name, Target::Address(format!("#{}", slug(name)))),
                Token::Reference {
                    text,
                    is_anonymous: false,
                    ..
                } => {
                    let Some((name, address)) = inline::split_address(text) else {
                        continue;
                    };
                    (name, target_of(address))
                }
                _ => continue,
            };
            let name = label_name(&unescape(name));
            self.definitions.targets.entry(name).or_insert(target);
        }
        snippet
    }

    /// Notes a target such as `name: address`. The result is `None` if it is malformed.
    fn target(&mut self, definition: &str) -> Option<()> {
        let (name, address) = match definition.strip_prefix('`') {
            Some(quoted) => quoted.split_once("`:")?,
            None => split_at_closing_colon(definition)?,
        };
        if name.len() > MAX_NAME_BYTES {
            return None;
        }
        let address = address.trim();
        if name == "_" {
            self.definitions.anonymous_targets.push(target_of(address));
            return Some(());
        }
        let name = label_name(&unescape(name));
        if address.is_empty() {
            self.add_label(&name);
            self.open_labels.push(name);
            return Some(());
        }
        // Targets without an address directly above this one share its address.
        for label in std::mem::take(&mut self.open_labels) {
            self.definitions
                .targets
                .insert(label, Target::Alias(name.clone()));
        }
        self.definitions.targets.insert(name, target_of(address));
        Some(())
    }

    /// Notes a place in this document to which it and others can link.
    pub(super) fn add_label(&mut self, name: &str) {
        let address = Target::Address(format!("#{}", slug(name)));
        self.definitions.targets.insert(name.to_owned(), address);
        self.collector.reading.anchors.push(name.to_owned());
    }

    fn footnote(&mut self, label: &str, block: &[Line<'_>], out: &mut Vec<Node>) {
        if label.starts_with('#') {
            self.definitions.automatic_footnotes.push(label_name(label));
        } else if let Ok(number) = label.parse() {
            self.definitions.footnote_numbers.insert(number);
        }
        // `name_` can refer to a footnote or a citation too.
        let name = label_name(label.trim_start_matches('#'));
        self.definitions
            .targets
            .entry(name)
            .or_insert(Target::Address(String::new()));
        out.push(Node::Footnote {
            label: Snippet::on_line(label, block[0].number),
            body: self.parse(block),
        });
    }

    fn substitution(&mut self, name: &str, block: &[Line<'_>]) {
        let Some(directive) = Directive::parse(lines::trim(block)) else {
            return;
        };
        let mut markup = match directive.name.as_str() {
            "replace" => self.prose(&directive.argument_and_content()).text,
            "unicode" => characters(&directive.argument_text()),
            // An icon in a sentence or a cell stands for a word. A linked image is a badge.
            "image" if directive.option("target").is_none() => {
                directive.option("alt").unwrap_or(name).to_owned()
            }
            "image" => String::new(),
            // Raw output in a sentence is nearly always a line break.
            "raw" => " ".to_owned(),
            _ => return,
        };
        if directive.name == "unicode" && markup.starts_with(['*', '`', '|', '_', '\\']) {
            markup.insert(0, '\\');
        }
        let name: Vec<_> = name.split_whitespace().collect();
        self.definitions
            .substitutions
            .insert(name.join(" "), markup);
    }
}

/// The target that is written as `address`. One that ends in `_` names another target.
pub(super) fn target_of(address: &str) -> Target {
    if let Some(name) = address.strip_suffix('_')
        && !name.ends_with('\\')
        && (name.starts_with('`') || !name.contains('/'))
    {
        return Target::Alias(label_name(name.trim_matches('`')));
    }
    let address: String = unescape(address).split_whitespace().collect();
    Target::Address(address)
}

fn split_at_closing_colon(definition: &str) -> Option<(&str, &str)> {
    let mut splits = definition
        .match_indices(':')
        .map(|(offset, _)| (&definition[..offset], &definition[offset + 1..]));
    splits.find(|(name, rest)| {
        !name.ends_with('\\') && (rest.is_empty() || rest.starts_with([' ', '\n']))
    })
}

fn footnote_start(text: &str) -> Option<(&str, &str)> {
    let (label, rest) = text.strip_prefix('[')?.split_once(']')?;
    let is_footnote = inline::is_footnote_label(label) && markers::after("", rest).is_some();
    is_footnote.then_some((label, rest.trim_start()))
}

fn substitution_start(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.strip_prefix('|')?.split_once('|')?;
    Some((name, rest.trim_start()))
}

/// The prefixes with which the `unicode` directive takes a hexadecimal code, in lower case.
const HEX_PREFIXES: &[&str] = &["0x", "x", "\\x", "u+", "u", "\\u", "&#x"];

/// The text for the argument of a `unicode` directive, such as `U+2122 .. trademark`.
pub(super) fn characters(argument: &str) -> String {
    let mut text = String::new();
    for word in argument.split_whitespace().take_while(|word| *word != "..") {
        let lowercase = word.trim_end_matches(';').to_lowercase();
        let hexadecimal = HEX_PREFIXES
            .iter()
            .find_map(|prefix| u32::from_str_radix(lowercase.strip_prefix(prefix)?, 16).ok());
        match hexadecimal.or(word.parse().ok()).and_then(char::from_u32) {
            Some(character) => text.push(character),
            None => text.push_str(word),
        }
    }
    text
}

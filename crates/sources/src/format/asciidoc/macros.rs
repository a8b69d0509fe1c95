//! Writes links, footnotes, images and the other inline macros.

use evidence::{Style, TextBuilder};
use project::link::is_url;

use super::{attribute_list::AttributeList, cursor::Cursor, inline::InlineWriter, syntax::Line};

/// Longer text before a bracket is no macro's target.
const MAX_TARGET_BYTES: usize = 1000;

/// A longer word before a colon is no macro's name.
const MAX_NAME_BYTES: usize = 20;

/// A macro's text may hold this many pairs of brackets.
const MAX_INNER_BRACKETS: usize = 8;

const URL_SCHEMES: &[&str] = &["http", "https", "ftp", "irc", "file"];

/// The macros that are built in. A project's own macros are recognised by their form alone.
const MACROS: &[&str] = &[
    "link",
    "xref",
    "mailto",
    "image",
    "icon",
    "footnote",
    "footnoteref",
    "kbd",
    "btn",
    "menu",
    "pass",
    "stem",
    "latexmath",
    "asciimath",
    "anchor",
    "indexterm",
    "indexterm2",
];

/// The macros whose target may have spaces.
const SPACED_TARGETS: &[&str] = &["image", "menu", "xref"];

/// The name of the built-in macro or the scheme of the URL at the start of `text`.
pub(super) fn name_at(text: &str) -> Option<&str> {
    any_name_at(text).filter(|name| MACROS.contains(name) || URL_SCHEMES.contains(name))
}

fn any_name_at(text: &str) -> Option<&str> {
    let is_in_name = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let length = text
        .bytes()
        .take(MAX_NAME_BYTES)
        .take_while(is_in_name)
        .count();
    text[length..].starts_with(':').then_some(&text[..length])
}

/// The start of `text` up to a bracket, or to where no target can go on.
pub(super) fn target_at(text: &str, may_have_spaces: bool) -> &str {
    let text = &text[..text.floor_char_boundary(MAX_TARGET_BYTES)];
    let ends = |c: char| "[]\n<>\"`".contains(c) || c.is_whitespace() && !may_have_spaces;
    text.split(ends).next().unwrap_or_default()
}

/// What stands in the brackets `skip` bytes ahead of the cursor.
fn brackets<'t>(cursor: &mut Cursor<'t>, skip: usize) -> Option<&'t str> {
    if !cursor.rest()[skip..].starts_with('[') {
        return None;
    }
    let mut content = cursor.until(skip + 1, "]")?;
    // A footnote may hold links, which have brackets of their own.
    for _ in 0..MAX_INNER_BRACKETS {
        let closed = content.matches(']').count() - content.matches("\\]").count();
        if content.matches('[').count() <= closed {
            break;
        }
        let start = skip + 1;
        let Some(more) = cursor.until(start + content.len() + 1, "]") else {
            break;
        };
        content = &cursor.rest()[start..start + content.len() + 1 + more.len()];
    }
    Some(content)
}

impl InlineWriter<'_> {
    /// Writes the macro or the URL at the cursor, if there is one, and returns its length.
    pub(super) fn write_macro(
        &mut self,
        cursor: &mut Cursor<'_>,
        out: &mut TextBuilder,
    ) -> Option<usize> {
        let rest = cursor.rest();
        let name = any_name_at(rest)?;
        let after_name = &rest[name.len() + 1..];
        // Asciidoctor also takes a cross reference that has two colons by mistake.
        if after_name.starts_with(' ') || (after_name.starts_with(':') && name != "xref") {
            return None;
        }
        let target = target_at(after_name, SPACED_TARGETS.contains(&name));
        let length = name.len() + 1 + target.len();
        let is_web_address = URL_SCHEMES.contains(&name) && target.starts_with("//");
        let is_own_macro = !is_web_address && !MACROS.contains(&name);
        if is_own_macro
            && (self.is_in_code || cursor.previous().is_some_and(|c| ":.-/".contains(c)))
        {
            return None;
        }
        let line = cursor.line;
        let Some(content) = brackets(cursor, length) else {
            if !is_web_address {
                return None;
            }
            let url = rest[..length].trim_end_matches(['.', ',', ';', ':', '!', '?', ')']);
            let address = self.attributes.expand(url);
            self.write_link(&address, "", line, out);
            return Some(url.len());
        };
        let target = self.attributes.expand(target.trim_matches('+'));
        if is_web_address {
            self.write_link(&format!("{name}:{target}"), content, line, out);
        } else if !is_own_macro {
            self.write_built_in(name, &target, content, line, out);
        } else {
            // A project's own macro, such as `javadoc:Ferry[]`, shows its text or else its target.
            let shown = link_text(content);
            if shown.is_empty() || shown.chars().all(|c| c.is_ascii_digit()) {
                self.write_code(&target, line, out);
            } else {
                self.write_markup(&shown, line, out);
            }
        }
        Some(length + content.len() + 2)
    }

    fn write_built_in(
        &mut self,
        name: &str,
        target: &str,
        content: &str,
        line: u32,
        out: &mut TextBuilder,
    ) {
        match name {
            "link" => self.write_link(target, content, line, out),
            "mailto" => self.write_link(&format!("mailto:{target}"), content, line, out),
            "xref" => {
                self.write_reference(
                    target.trim_start_matches(':'),
                    &link_text(content),
                    line,
                    out,
                );
            }
            "image" => self.add_image(target, content, line),
            // An icon in a sentence or a cell stands for a word.
            "icon" => out.push(&format!("[{target}]"), line),
            "footnote" => self.write_footnote(target, content, line, out),
            "footnoteref" => {
                let (id, text) = content.split_once(',').unwrap_or((content, ""));
                self.write_footnote(id, text, line, out);
            }
            "kbd" | "stem" | "latexmath" | "asciimath" => {
                self.write_code(&content.replace("\\]", "]"), line, out);
            }
            "menu" if content.is_empty() => out.push(target, line),
            "menu" => out.push(&format!("{target} > {content}"), line),
            "pass" if target.is_empty() => self.write_html(&content.replace("\\]", "]"), line, out),
            "pass" if !target.contains(['q', 'n', 'a', 'm']) => out.push(content, line),
            "anchor" => self.anchors.push(target.to_owned()),
            "indexterm" => {}
            _ => self.write_markup(content, line, out),
        }
    }

    /// Writes a link such as `{url-docs}/setup[Setup]`, whose address starts with an attribute. If
    /// the attribute is unknown, its text is still all that a reader sees.
    pub(super) fn write_link_from_attribute(
        &mut self,
        cursor: &mut Cursor<'_>,
        out: &mut TextBuilder,
    ) -> Option<usize> {
        let written = target_at(cursor.rest(), false);
        if !cursor.rest()[written.len()..].starts_with('[') {
            return None;
        }
        let address = self.attributes.expand(written);
        if self.is_in_code && address.starts_with('{') {
            return None;
        }
        let content = brackets(cursor, written.len())?;
        if !address.starts_with('{') {
            self.write_markup(&format!("{address}[{content}]"), cursor.line, out);
        } else if content.is_empty() {
            return None;
        } else {
            self.write_markup(&link_text(content), cursor.line, out);
        }
        Some(written.len() + content.len() + 2)
    }

    fn write_link(&mut self, address: &str, content: &str, line: u32, out: &mut TextBuilder) {
        let text = link_text(content);
        // A link to a neighbour often names the web page that is made of it.
        let page = address.strip_suffix(".html").filter(|_| !is_url(address));
        let style = Style::Link(page.unwrap_or(address).to_owned());
        let is_known = !address.contains('{');
        if is_known {
            out.open(style.clone());
        }
        if !text.is_empty() {
            self.write_markup(&text, line, out);
        } else if is_known {
            out.push(address.trim_start_matches("mailto:"), line);
        } else {
            self.write_code(address, line, out);
        }
        if is_known {
            out.close(&style);
        }
    }

    fn write_footnote(&mut self, id: &str, text: &str, line: u32, out: &mut TextBuilder) {
        let number = match self.footnote_numbers.get(id) {
            Some(number) => *number,
            None => {
                self.footnote_count += 1;
                let number = self.footnote_count;
                if !id.is_empty() {
                    self.footnote_numbers.insert(id.to_owned(), number);
                }
                self.footnotes.push(Line {
                    number: line,
                    text: format!("[{number}] {text}"),
                });
                number
            }
        };
        out.push(&format!(" [{number}]"), line);
    }

    pub(super) fn add_image(&mut self, target: &str, attributes: &str, line: u32) {
        let attributes = AttributeList::parse(attributes);
        let description = attributes.named("alt").unwrap_or(attributes.positional(0));
        let folder = self.attributes.expand("{imagesdir}");
        let text = self.paths.image(target, &folder);
        self.images
            .push((Line { number: line, text }, description.to_owned()));
    }
}

/// The text of a link, without the attributes beside it and the `^` that asks for a new window.
fn link_text(content: &str) -> String {
    let list = AttributeList::parse(content);
    let text = if list.has_named() {
        list.positional(0)
    } else {
        content
    };
    text.strip_suffix('^').unwrap_or(text).to_owned()
}

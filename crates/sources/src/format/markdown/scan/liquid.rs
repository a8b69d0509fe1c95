//! Reads the tags of Liquid, which Jinja, Nunjucks, GitBook and Markdoc write alike.

use super::{
    Found, Scanner, containers::Shape, elements::StartTag, end_tags::name_at, output::Title,
};
use crate::format::markdown::{
    attributes::Attributes,
    box_kinds::{is_generic, kind_of},
    rewritten::{Marker, code, escaped, link},
};

/// These tags show nothing.
const SILENT_TAGS: &[&str] = &[
    "assign", "set", "import", "from", "extends", "liquid", "load",
];

/// The content of these tags is a pattern that the site's data fills in.
const PATTERN_TAGS: &[&str] = &["for", "tablerow", "macro", "case"];

const CONDITION_TAGS: &[&str] = &["if", "unless", "ifversion"];

const BRANCH_TAGS: &[&str] = &["else", "elsif", "elif"];

const INCLUDE_TAGS: &[&str] = &["include", "include_relative", "include-markdown", "render"];

/// The folder in which Jekyll keeps the files to include.
const INCLUDES_FOLDER: &str = "_includes";

impl<'a> Scanner<'a> {
    /// Reads `{% name arguments %}`.
    pub(super) fn liquid_tag(&mut self) -> Found {
        let inner = self.between(self.rest(), "{%", "%}")?;
        let length = inner.len() + "{%%}".len();
        let call = inner.trim_matches('-').trim();
        let name = name_at(call.trim_start_matches('/'));
        // A tag that lacks its end tag is not at work, but mentioned in a sentence.
        let needs_end = ["if", "unless", "for", "raw", "comment"].contains(&name);
        if needs_end && !self.paired_names.contains(name) && !self.stands_alone(length) {
            return None;
        }
        if name == "endraw" || name == "raw" {
            self.in_raw = name == "raw";
            self.skip(length);
            return Some(());
        }
        if self.in_raw || (name.is_empty() && !call.starts_with('#')) {
            return None;
        }
        let ended = if call.starts_with('/') {
            Some(name)
        } else {
            name.strip_prefix("end")
        };
        if let Some(ended) = ended {
            let ended = if CONDITION_TAGS.contains(&ended) {
                "if"
            } else {
                ended
            };
            if self.end_element(ended, length).is_none() {
                self.skip(length);
            }
        } else if call.starts_with('#') || SILENT_TAGS.contains(&name) {
            self.skip(length);
        } else if CONDITION_TAGS.contains(&name) {
            self.condition(name, call[name.len()..].trim(), length);
        } else if BRANCH_TAGS.contains(&name) {
            self.branch(call[name.len()..].trim(), length);
        } else if PATTERN_TAGS.contains(&name) {
            self.leave_out_content(name, length);
        } else if let Some(page) = self.linked_page(&Attributes::parse(call)) {
            self.replace(length, &link(&escaped(call[name.len()..].trim()), &page));
        } else {
            let tag = StartTag {
                name,
                attributes: Attributes::parse(call[name.len()..].trim_end_matches('/')),
                length,
                has_content: !call.ends_with('/') && self.paired_names.contains(name),
            };
            if !INCLUDE_TAGS.contains(&name) || self.liquid_include(&tag).is_none() {
                self.start_element(&tag);
            }
        }
        Some(())
    }

    fn leave_out_content(&mut self, name: &str, tag_length: usize) {
        let content = self.content_of(name, tag_length);
        let length = content.map_or(tag_length, |content| content.end);
        if self.stands_alone(length) && !self.in_paragraph {
            self.note_gap();
        }
        self.leave_gap(length);
    }

    /// Text that is shown only under a condition gets that condition as its label. Inside a
    /// sentence there is no room for a label, and the branches must not be joined.
    fn condition(&mut self, name: &str, condition: &str, length: usize) {
        if !self.stands_alone(length) {
            let end_name = if name == "unless" { name } else { "if" };
            self.leave_out_content(end_name, length);
            return;
        }
        if name == "if" && condition == "false" && self.skip_element(name, length).is_some() {
            return;
        }
        let word = if name == "unless" { "Unless" } else { "If" };
        self.push_container(Shape::Element { name: "if" });
        self.open_box(Title::Name(&format!("{word} {}", code(condition))));
        self.skip(length);
    }

    fn branch(&mut self, condition: &str, length: usize) {
        let open = self
            .containers
            .iter()
            .rposition(|container| matches!(container.shape, Shape::Element { name: "if" }));
        if let Some(index) = open {
            self.close_containers(index + 1);
            self.write_marker(Marker::CloseBox);
            if condition.is_empty() {
                self.start_box(Title::Name("Otherwise"));
            } else {
                self.start_box(Title::Name(&format!("If {}", code(condition))));
            }
        }
        self.skip(length);
    }

    /// Reads an included Markdown file, or a box such as `{% include note.html content="…" %}`.
    fn liquid_include(&mut self, tag: &StartTag<'a>) -> Found {
        let file = *tag.attributes.bare.first()?;
        if !self.stands_alone(tag.length) {
            return None;
        }
        let stem = project::RelPath::new(file).stem();
        let content = tag.attributes.first_of(&["content", "text"]);
        if let Some(content) = content
            && (kind_of(stem).is_some() || is_generic(stem))
        {
            let kind = tag
                .attributes
                .get("type")
                .and_then(kind_of)
                .or(kind_of(stem));
            let title = tag.attributes.get("title").unwrap_or_default();
            self.start_box(Title::or_kind(title, kind.unwrap_or("note")));
            // One word without quotes is the name of a variable.
            if content.contains(' ') {
                self.write_paragraph(content);
            }
            self.write_marker(Marker::CloseBox);
        } else if file.ends_with(".md") || file.ends_with(".markdown") {
            let in_folder = format!("{INCLUDES_FOLDER}/{file}");
            match self
                .context
                .find_upwards(self.file.folder(), &in_folder, &[""])
            {
                Some(path) if tag.name == "include" => self.include_whole(&path),
                _ => self.include_between(file, &tag.attributes),
            }
        } else {
            return None;
        }
        self.skip(tag.length);
        Some(())
    }

    /// Includes a file from after the text `start` up to the text `end`, where these are given.
    fn include_between(&mut self, file: &str, attributes: &Attributes<'_>) {
        let path = self.find_included(file);
        self.include_markdown(&path, |text| {
            let (_, mut text) = crate::format::frontmatter_fields::split_fields(text);
            if let Some(start) = attributes.get("start") {
                (_, text) = text.split_once(start)?;
            }
            if let Some(end) = attributes.get("end") {
                (text, _) = text.split_once(end)?;
            }
            Some(text.to_owned())
        });
    }
}

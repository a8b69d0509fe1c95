//! Writes cross references, and notes the anchors and the titles to which they refer.

use evidence::{Style, TextBuilder};

use super::{
    cursor::Cursor,
    inline::InlineWriter,
    macros::target_at,
    reader::id_in,
    syntax::{self, Line, is_word_character},
};
use crate::{format::ANCHOR_PREFIX, slug::slug};

/// A cross reference does not repeat a longer title.
const MAX_TITLE_BYTES: usize = 200;

impl InlineWriter<'_> {
    /// Notes the titles of all sections, which a cross reference without text shows.
    pub(super) fn note_section_titles(&mut self, lines: &[Line]) {
        let mut ids = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            if let Some(inner) = syntax::attribute_line(&line.text) {
                ids.extend(id_in(inner));
                continue;
            }
            let heading = syntax::heading(&lines[index..]).map(|heading| heading.title);
            if let Some(title) = heading.or(syntax::block_title(&line.text))
                && title.len() <= MAX_TITLE_BYTES
            {
                // Asciidoctor makes the first of these ids of a title, and most sites the second.
                ids.push(format!("_{}", slug(title).replace('-', "_")));
                ids.push(slug(title));
                for id in &ids {
                    self.section_titles
                        .entry(id.clone())
                        .or_insert_with(|| title.to_owned());
                }
            }
            if !line.is_blank() {
                ids.clear();
            }
        }
    }

    /// Writes `<<target>>` or `<<target,text>>`.
    pub(super) fn write_cross_reference(
        &mut self,
        cursor: &mut Cursor<'_>,
        out: &mut TextBuilder,
    ) -> Option<usize> {
        let starts_target = |c: char| is_word_character(c) || "#/.:{".contains(c);
        if !cursor.rest()[2..].starts_with(starts_target) {
            return None;
        }
        let content = cursor.until(2, ">>")?;
        let (target, text) = content.split_once(',').unwrap_or((content, ""));
        let target = self.attributes.expand(target.trim());
        self.write_reference(&target, text.trim().trim_matches('"'), cursor.line, out);
        Some(content.len() + 4)
    }

    pub(super) fn write_reference(
        &mut self,
        target: &str,
        text: &str,
        line: u32,
        out: &mut TextBuilder,
    ) {
        let (file, id) = match target.split_once('#') {
            Some(parts) => parts,
            None if target.ends_with(".adoc") || target.contains('$') => (target, ""),
            None => ("", target),
        };
        let title = if file.is_empty() {
            self.section_titles.get(id).cloned()
        } else {
            None
        };
        let style = Style::Link(match &title {
            Some(title) => format!("#{}", slug(title)),
            None if file.is_empty() => format!("{ANCHOR_PREFIX}{id}"),
            None => self.paths.link(file, "page"),
        });
        out.open(style.clone());
        if !text.is_empty() {
            self.write_markup(text, line, out);
        } else if let Some(title) = title {
            // The title's own references could lead back to it.
            self.write_markup(&title.replace("<<", "").replace("xref:", ""), line, out);
        } else if id.is_empty() {
            let name = file.rsplit([':', '$']).next().unwrap_or(file);
            out.push(name.trim_end_matches(".adoc"), line);
        } else {
            out.push(id.replace('_', " ").trim(), line);
        }
        out.close(&style);
    }

    /// Notes `[[id]]`, which shows nothing, or writes the `[[[id]]]` of a bibliography.
    pub(super) fn write_anchor(
        &mut self,
        cursor: &mut Cursor<'_>,
        out: &mut TextBuilder,
    ) -> Option<usize> {
        let is_entry = cursor.rest().starts_with("[[[");
        let closing = if is_entry { "]]]" } else { "]]" };
        let id = target_at(&cursor.rest()[closing.len()..], false)
            .split(',')
            .next()?;
        let after_id = &cursor.rest()[closing.len() + id.len()..];
        let is_id = id.starts_with(|c: char| c.is_alphabetic() || "_:{".contains(c));
        if self.is_in_code
            || !is_id
            || !(after_id.starts_with(',') || after_id.starts_with(closing))
        {
            return None;
        }
        let content = cursor.until(closing.len(), closing)?;
        self.anchors.push(id.to_owned());
        if is_entry {
            let label = content.rsplit(',').next().unwrap_or(id);
            out.push(&format!("[{}]", label.trim()), cursor.line);
        }
        Some(content.len() + 2 * closing.len())
    }
}

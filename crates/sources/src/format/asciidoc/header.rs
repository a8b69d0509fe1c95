//! Reads a document's header: its title, the lines for its author and revision, and its attributes.

use evidence::{TextBuilder, ends_sentence, length_in_words};

use super::{
    reader::Reader,
    syntax::{self, Line},
};

/// The attributes that describe a document, each with the key of its field.
const FIELD_ATTRIBUTES: &[(&str, &str)] = &[
    ("doctitle", "title"),
    ("author", "author"),
    ("authors", "authors"),
    ("revnumber", "version"),
    ("revdate", "date"),
    ("date", "date"),
    ("status", "status"),
    ("description", "description"),
    ("keywords", "keywords"),
];

/// Asciidoctor takes any line below the title for the authors. One with more words for an author is
/// text whose writer left out the blank line.
const MAX_AUTHOR_WORDS: usize = 4;

impl Reader<'_> {
    /// Reads the header, if there is one, and returns how many lines it has.
    pub(super) fn header(&mut self, lines: &[Line]) -> usize {
        let is_metadata = |line: &&Line| {
            line.is_blank()
                || line.is_comment()
                || syntax::attribute_entry(&line.text).is_some()
                || syntax::attribute_line(&line.text).is_some()
        };
        let start = lines.iter().take_while(is_metadata).count();
        let Some(heading) = syntax::heading(&lines[start..]).filter(|it| it.level == 1) else {
            return 0;
        };
        let (metadata, _) = self.metadata(&lines[..start]);
        let mut used = start + heading.line_count;
        let mut has_author = false;
        while let Some(line) = lines.get(used) {
            let attributes = &mut self.inline.attributes;
            if let Some((name, value)) = syntax::attribute_entry(&line.text) {
                attributes.set(name, value);
            } else if !has_author && is_author_line(line) {
                has_author = true;
                attributes.set("author", &line.text);
            } else if has_author && is_revision_line(&line.text) {
                let revision = line.text.split(": ").next().unwrap_or_default();
                match revision.split_once(',') {
                    Some((number, date)) => {
                        attributes.set("revnumber", number.trim_start_matches('v'));
                        attributes.set("revdate", date);
                    }
                    None if revision.starts_with('v') => {
                        attributes.set("revnumber", &revision[1..])
                    }
                    None => attributes.set("revdate", revision),
                }
            } else if !line.is_comment() {
                break;
            }
            used += 1;
        }
        // The title may refer to the attributes below it.
        self.heading(&heading, &lines[start], &metadata);
        self.add_fields(&lines[start]);
        self.inline.attributes.set("doctitle", heading.title);
        used
    }

    fn add_fields(&mut self, title_line: &Line) {
        for (name, key) in FIELD_ATTRIBUTES {
            let Some(value) = self.inline.attributes.get(name) else {
                continue;
            };
            let line = title_line.with_text(value);
            let mut text = TextBuilder::default();
            self.inline.write(&[line], &mut text);
            let field = ((*key).to_owned(), text.finish().plain().to_owned());
            self.collector.reading.fields.push(field);
        }
    }
}

fn is_author_line(line: &Line) -> bool {
    let is_name = |author: &str| {
        let name = author.split('<').next().unwrap_or_default();
        length_in_words(name) <= MAX_AUTHOR_WORDS
    };
    line.text.starts_with(char::is_alphabetic)
        && !line.text.contains("::")
        && !ends_sentence(&line.text)
        && line.text.split([';', ',']).all(is_name)
}

fn is_revision_line(line: &str) -> bool {
    let number = line.strip_prefix('v').unwrap_or(line);
    number.starts_with(|c: char| c.is_ascii_digit() || c == '{')
}

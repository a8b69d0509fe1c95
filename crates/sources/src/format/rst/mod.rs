//! Reads reStructuredText as docutils specifies it, with the roles and directives of Sphinx.
//!
//! Reading takes two steps. The `parser` turns lines into a `tree` of blocks and gathers all
//! definitions. Then the `writer` resolves the inline markup and fills the collector.

pub(super) mod directives;
pub(super) mod excerpt;
pub(super) mod roles;
pub(super) mod site;

mod detect;
mod directive;
mod entries;
mod explicit;
mod header;
mod include;
mod inline;
mod lines;
mod lists;
mod markers;
mod parser;
mod prose;
mod tables;
#[cfg(test)]
mod tests;
mod tree;
mod writer;

use diagnostic::text::decode;
use project::RelPath;

pub(super) use self::detect::is_restructured_text;
use self::{
    lines::expand_tabs,
    parser::Parser,
    prose::ProseWriter,
    site::Site,
    tree::{Node, Snippet},
    writer::Writer,
};
use super::{
    Format, Includes, Input, Reading,
    collector::{Collector, Kind},
    frontmatter_fields::split_fields,
    header_fields::header_fields,
};
use crate::frontmatter;

pub(super) const FORMAT: Format = Format {
    name: "reStructuredText",
    extensions: &["rst", "rest"],
    // Each level of nesting holds its own list of lines.
    max_bytes: 16 << 20,
    read: |input| Ok(read(&decode(input.bytes)?, input)),
};

/// Reads a whole document, whose text is `file`.
pub(super) fn read(file: &str, input: &Input<'_>) -> Reading {
    let (fields, body) = split_fields(file);
    let first_line = frontmatter::lines_before(body, file) + 1;
    let body = expand_tabs(body);
    let lines = lines::numbered(&body, first_line..);
    let header = header_fields(&body);
    let header_length = header
        .last()
        .map_or(0, |field| field.start + field.line_count);

    let mut collector = Collector::default();
    collector.reading.fields = fields;
    let site = Site::new(RelPath::new(input.path), input.includes);
    let mut parser = Parser::new(&site, &mut collector);
    if !header.is_empty() {
        // The header has the title, so no heading is one.
        parser.top_level = 2;
    }
    parser.read_shared_definitions();
    let mut nodes = parser.parse(&lines[header_length..]);
    let definitions = parser.definitions;

    let mut writer = Writer::new(ProseWriter::new(&site, &definitions), &mut collector);
    for field in &header {
        let lines = &lines[field.start..][..field.line_count];
        if field.is_brief() {
            let value = writer.text_of(&Snippet::on_line(&field.value, lines[0].number));
            let fields = &mut writer.collector.reading.fields;
            fields.push((field.key.to_owned(), value.plain().to_owned()));
        } else {
            writer.write(&[Node::Paragraph(Snippet::of(lines))]);
        }
    }
    header::take_opening_fields(&mut nodes, &mut writer);
    writer.write(&nodes);
    writer.finish();
    collector.into_reading()
}

/// Reads reStructuredText that stands in a file of another format, as in MyST's `eval-rst`.
/// `source` is the path of that file.
pub(super) fn read_fragment(
    text: &str,
    first_line: u32,
    source: &RelPath,
    includes: &Includes<'_>,
    collector: &mut Collector,
) {
    collector.begin(Kind::Paragraph);
    let site = Site::new(source, includes);
    let mut parser = Parser::new(&site, collector);
    // The file around the fragment has the title.
    parser.top_level = 2;
    let nodes = parser.parse(&lines::numbered(&expand_tabs(text), first_line..));
    let definitions = parser.definitions;
    let mut writer = Writer::new(ProseWriter::new(&site, &definitions), collector);
    writer.write(&nodes);
    writer.finish();
}

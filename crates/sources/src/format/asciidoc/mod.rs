//! Reads AsciiDoc as Asciidoctor does, with the file layout of Antora.
//!
//! Reading takes two steps. The `preprocessor` resolves includes and conditions, which work on
//! lines whatever block they stand in. Then the `reader` fills the collector from those lines.

mod attribute_list;
mod attributes;
mod conditions;
mod cursor;
mod delimited;
mod header;
mod inline;
mod lists;
mod macros;
mod pairs;
mod paths;
mod preprocessor;
mod reader;
mod references;
mod selection;
mod syntax;
mod table;
#[cfg(test)]
mod tests;

use diagnostic::text::decode;
use project::RelPath;

use self::{attributes::Attributes, paths::Paths, preprocessor::preprocess, reader::Reader};
use super::{Format, Input, Reading, collector::Collector, frontmatter_fields::split_fields};
use crate::frontmatter;

pub(super) const FORMAT: Format = Format {
    name: "AsciiDoc",
    extensions: &["adoc", "asciidoc"],
    // Each line is copied, which takes many times the size of a short one.
    max_bytes: 16 << 20,
    read: |input| Ok(read(&decode(input.bytes)?, input)),
};

fn read(file: &str, input: &Input<'_>) -> Reading {
    let (fields, body) = split_fields(file);
    let first_line = frontmatter::lines_before(body, file) + 1;
    let mut collector = Collector::default();
    collector.reading.fields = fields;

    let paths = Paths::new(RelPath::new(input.path), input.includes);
    let attributes = Attributes::new(&paths);
    let lines = preprocess(body, first_line, &paths, attributes.clone(), &mut collector);
    Reader::new(&paths, attributes, collector).read_document(&lines)
}

//! Reads DOCX: paragraphs, headings, lists, tables and notes.
//!
//! A DOCX has neither lines nor fixed pages, so its blocks are placed by paragraph number.

mod body;
mod styles;

use diagnostic::Result;

use self::{body::BodyReader, styles::Styles};
use super::{DEFAULT_MAX_BYTES, Format, Reading, image_only, office::Package};

pub(super) const FORMAT: Format = Format {
    name: "DOCX",
    extensions: &["docx"],
    max_bytes: DEFAULT_MAX_BYTES,
    read: |input| read(input.bytes),
};

fn read(bytes: &[u8]) -> Result<Reading> {
    let mut package = Package::open(bytes, FORMAT, "doc")?;
    let mut reader = BodyReader::new(Styles::read(&mut package)?);
    package.walk_required("word/document.xml", |node| reader.handle(node))?;
    for notes in ["word/footnotes.xml", "word/endnotes.xml"] {
        package.walk_optional(notes, |node| reader.handle(node))?;
    }
    let has_pictures = reader.has_pictures;
    let blocks = reader.finish();
    if blocks.is_empty() && has_pictures {
        return Err(image_only(FORMAT.name));
    }
    Ok(Reading {
        blocks,
        ..Reading::default()
    })
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use super::*;
    use crate::format::outline;

    fn docx(parts: &[(&str, &str)]) -> Vec<u8> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, xml) in parts {
            archive
                .start_file(
                    format!("word/{name}.xml"),
                    zip::write::SimpleFileOptions::default(),
                )
                .unwrap();
            archive.write_all(xml.as_bytes()).unwrap();
        }
        archive.finish().unwrap().into_inner()
    }

    #[test]
    fn reads_styles_lists_tables_and_notes() {
        let body = "<w:body><w:p><w:pStyle w:val='berschrift1'/><w:t>Titel</w:t></w:p>\
            <w:p><w:t>A &amp; B</w:t><w:del><w:delText>gone</w:delText></w:del></w:p>\
            <w:p><w:ilvl w:val='1'/><w:t>Punkt</w:t></w:p>\
            <w:tbl><w:tr><w:tc><w:p><w:t>a</w:t></w:p></w:tc>\
            <w:tc><w:p><w:t>b</w:t></w:p></w:tc></w:tr></w:tbl></w:body>";
        let file = docx(&[
            ("document", body),
            (
                "styles",
                "<w:style w:styleId='berschrift1'><w:name w:val='heading 1'/></w:style>",
            ),
            ("footnotes", "<w:p><w:t>Note.</w:t></w:p>"),
        ]);
        assert_eq!(
            outline(&read(&file).unwrap()),
            [
                "¶1 h1 Titel",
                "¶2 p A & B",
                "¶3 li1 Punkt",
                "¶4-5 table a | b",
                "¶6 p Note."
            ]
        );
    }

    #[test]
    fn formatting_that_changes_the_meaning_is_kept() {
        let run =
            |look: &str, text: &str| format!("<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>");
        let runs = [
            run("<w:strike/>", "50"),
            run("", " 10"),
            run("<w:vertAlign w:val='superscript'/>", "3"),
            run("<w:vanish/>", "x"),
        ];
        let reading = read(&docx(&[(
            "document",
            &format!("<w:p>{}</w:p>", runs.concat()),
        )]))
        .unwrap();
        let text = reading.blocks[0].prose().unwrap();
        assert_eq!(text.plain(), "50 10^3");
        let struck = evidence::Mark {
            range: 0..2,
            style: evidence::Style::Struck,
        };
        assert_eq!(text.marks(), [struck]);
    }

    #[test]
    fn each_fault_has_its_cause() {
        let cause = |bytes: &[u8]| read(bytes).unwrap_err().code;
        assert_eq!(cause(b"\xD0\xCF\x11\xE0 old container"), "encrypted");
        assert_eq!(cause(b"no archive"), "corrupt");
        assert_eq!(
            cause(&docx(&[("document", "<w:body><w:p><w:t>cut")])),
            "corrupt"
        );
        assert_eq!(
            cause(&docx(&[("document", "<w:p><w:drawing/></w:p>")])),
            "image-only"
        );
    }
}

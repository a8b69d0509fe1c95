mod numbering;
mod runs;
mod structure;

use proptest::prelude::*;

use super::*;
use crate::format::{
    office::testing::{archive, mangled, relationships},
    outline,
};

/// A file with this body, and with the content of other parts by their kinds.
fn docx(body: &str, others: &[(&str, &str)]) -> Vec<u8> {
    let mut parts = vec![
        (
            "word/document.xml".to_owned(),
            format!("<w:document><w:body>{body}</w:body></w:document>"),
        ),
        (
            "word/_rels/document.xml.rels".to_owned(),
            relationships(&[("hyperlink", "fares.md?a&amp;b")]),
        ),
    ];
    for (kind, xml) in others {
        parts.push((
            format!("word/{kind}.xml"),
            format!("<w:{kind}>{xml}</w:{kind}>"),
        ));
    }
    let parts: Vec<_> = parts
        .iter()
        .map(|(name, xml)| (name.as_str(), xml.as_str()))
        .collect();
    archive(&parts)
}

fn blocks(body: &str, others: &[(&str, &str)]) -> Vec<String> {
    outline(&read(&docx(body, others)).unwrap())
}

fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{}</w:p>", run("", text))
}

fn styled(style: &str, text: &str) -> String {
    paragraph(&format!("<w:pStyle w:val='{style}'/>"), text)
}

fn style(id: &str, content: &str) -> String {
    format!("<w:style w:styleId='{id}'>{content}</w:style>")
}

#[test]
fn each_fault_has_its_cause() {
    let cause = |bytes: &[u8]| read(bytes).unwrap_err().code;
    assert_eq!(cause(b"\xD0\xCF\x11\xE0 old container"), "encrypted");
    assert_eq!(cause(b"no archive"), "corrupt");
    assert_eq!(
        cause(&archive(&[("word/document.xml", "<w:document><w:p>")])),
        "corrupt"
    );
    assert_eq!(
        cause(&archive(&[("xl/workbook.xml", "<workbook/>")])),
        "corrupt"
    );
    assert_eq!(
        cause(&docx("<w:p><w:r><w:drawing/></w:r></w:p>", &[])),
        "image-only"
    );
    let deep = "<w:sdt>".repeat(1000) + &"</w:sdt>".repeat(1000);
    assert_eq!(cause(&docx(&deep, &[])), "corrupt");
}

#[test]
fn the_main_part_may_have_any_name() {
    let file = archive(&[
        (
            "_rels/.rels",
            &relationships(&[("officeDocument", "/word/document2.xml")]),
        ),
        (
            "word/Document2.xml",
            "<document><p><r><t>A &amp; B</t></r></p></document>",
        ),
    ]);
    assert_eq!(outline(&read(&file).unwrap()), ["¶1 p A & B"]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn mangled_markup_is_read_in_order(
        body in mangled(numbering::clauses() + &structure::fares() + &runs::fields()),
        lists in mangled(numbering::legal_lists()),
    ) {
        let reading = read(&docx(&body, &[("numbering", &lists)])).unwrap();
        prop_assert!(reading.blocks.is_sorted_by_key(|block| block.place.first));
    }
}

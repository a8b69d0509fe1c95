use evidence::Content;
use proptest::prelude::*;

use super::*;
use crate::format::{
    office::testing::{archive, mangled, relationships},
    outline,
};

const MASTER: &str = "<sldMaster><cSld><spTree><sp><nv><nvPr><ph type='body' idx='1'/></nvPr></nv>\
    <txBody><p><r><t>Click to edit</t></r></p></txBody></sp></spTree></cSld><txStyles><bodyStyle>\
    <lvl1pPr><buChar/></lvl1pPr><lvl2pPr><buChar/></lvl2pPr></bodyStyle></txStyles></sldMaster>";

const DIAGRAM: &str = "<dataModel><pt modelId='0' type='doc'/>\
    <pt modelId='1'><t><p><r><t>Sail</t></r></p></t></pt>\
    <pt modelId='2'><t><p><r><t>Board</t></r></p></t></pt>\
    <pt modelId='3'><t><p><r><t>Cars first</t></r></p></t></pt>\
    <cxn srcId='0' destId='1' srcOrd='1'/><cxn srcId='0' destId='2' srcOrd='0'/>\
    <cxn srcId='2' destId='3'/><cxn srcId='3' destId='2'/></dataModel>";

fn slide(attributes: &str, shapes: &str) -> String {
    format!("<sld {attributes}><cSld><spTree>{shapes}</spTree></cSld></sld>")
}

/// A presentation whose second slide is hidden. Its first slide has `shapes` and `notes`.
fn pptx(shapes: &str, notes: &str) -> Vec<u8> {
    let presentation = "<presentation><sldIdLst><sldId id='9' r:id='c.xml'/><sldId r:id='b.xml'/>\
        <sldId r:id='a.xml'/></sldIdLst><sldSz cx='9000000' cy='9000000'/></presentation>";
    let slides = relationships(&[("slide", "a.xml"), ("slide", "b.xml"), ("slide", "c.xml")]);
    let of_first = [
        ("slideLayout", "layout.xml"),
        ("notesSlide", "notes.xml"),
        ("diagramData", "data.xml"),
    ];
    archive(&[
        ("ppt/presentation.xml", presentation),
        ("ppt/_rels/presentation.xml.rels", &slides),
        ("ppt/c.xml", &slide("", shapes)),
        ("ppt/_rels/c.xml.rels", &relationships(&of_first)),
        ("ppt/layout.xml", "<sldLayout/>"),
        (
            "ppt/_rels/layout.xml.rels",
            &relationships(&[("slideMaster", "master.xml")]),
        ),
        ("ppt/master.xml", MASTER),
        ("ppt/notes.xml", &slide("", notes)),
        ("ppt/data.xml", DIAGRAM),
        (
            "ppt/b.xml",
            &slide("show='0'", &placeholder("title", &line("", "Hidden"))),
        ),
        (
            "ppt/a.xml",
            &slide("", &placeholder("title", &line("", "We sail every day"))),
        ),
    ])
}

fn line(properties: &str, text: &str) -> String {
    format!("<p>{properties}<r><t>{text}</t></r></p>")
}

fn placeholder(kind: &str, lines: &str) -> String {
    format!("<sp><nv><nvPr><ph type='{kind}'/></nvPr></nv><txBody>{lines}</txBody></sp>")
}

/// A text box whose left, top, width and height are given in tenths of the slide.
fn text_box(frame: [i32; 4], text: &str) -> String {
    let [x, y, width, height] = frame.map(|tenths| tenths * 900_000);
    format!(
        "<sp><nv><cNvPr id='1'/></nv><spPr><xfrm><off x='{x}' y='{y}'/>\
         <ext cx='{width}' cy='{height}'/></xfrm></spPr><txBody>{}</txBody></sp>",
        line("", text)
    )
}

fn graphic(content: &str) -> String {
    format!("<graphicFrame><graphic><graphicData>{content}</graphicData></graphic></graphicFrame>")
}

/// The blocks of the first slide, without their place.
fn first_slide(shapes: &str) -> Vec<String> {
    let blocks = outline(&read(&pptx(shapes, "")).unwrap());
    blocks
        .iter()
        .filter_map(|block| block.strip_prefix("slide 1 "))
        .map(String::from)
        .collect()
}

#[test]
fn a_bold_first_line_labels_the_rest_of_its_text_box() {
    let label = |bold: u8| {
        let title = format!("<p><r><rPr b='{bold}'/><t>Never do this</t></r></p>");
        let shape = format!("<sp><txBody>{title}{}</txBody></sp>", line("", "Jump off."));
        let blocks = read(&pptx(&shape, "")).unwrap().blocks;
        let block = blocks
            .iter()
            .find(|block| block.plain() == "Jump off.")
            .unwrap();
        block.label.as_ref().map(|label| label.plain().to_owned())
    };
    assert_eq!(label(1).as_deref(), Some("Never do this"));
    assert_eq!(label(0), None);
}

#[test]
fn slides_come_in_order_with_their_notes_and_without_what_is_hidden() {
    let shapes = [
        placeholder(
            "body",
            &(line("", "Cars") + &line("<pPr lvl='1'/>", "Vans")),
        ),
        placeholder("title", &line("", "Boarding")),
        placeholder("ftr", &line("", "Confidential")),
        placeholder("sldNum", &line("", "1")),
        text_box([1, 1, 1, 1], "Hidden").replace("id='1'", "hidden='1'"),
        text_box([-3, 1, 2, 1], "Beside the slide"),
    ];
    let notes =
        placeholder("body", &line("", "Speak slowly.")) + &placeholder("sldNum", &line("", "1"));
    assert_eq!(
        outline(&read(&pptx(&shapes.concat(), &notes)).unwrap()),
        [
            "slide 1 h2 Boarding",
            "slide 1 li0 Cars",
            "slide 1 li1 Vans",
            "slide 1 p [Speaker notes] Speak slowly.",
            "slide 3 h2 ",
            "slide 3 p We sail every day",
        ]
    );
}

fn columns() -> String {
    [
        text_box([6, 3, 3, 4], "Run."),
        text_box([1, 8, 8, 1], "Thank you."),
        text_box([1, 2, 3, 1], "Always"),
        text_box([6, 2, 3, 1], "Never"),
        text_box([1, 3, 3, 4], "Walk."),
    ]
    .concat()
}

#[test]
fn columns_are_read_one_by_one_under_their_titles() {
    let expected = ["p [Always] Walk.", "p [Never] Run.", "p Thank you."];
    assert_eq!(first_slide(&columns()), expected);
    assert_eq!(
        first_slide(&format!("<grpSp>{}</grpSp>", columns())),
        expected
    );
}

fn numbered() -> String {
    let outer = "<pPr><buAutoNum type='arabicPeriod' startAt='3'/></pPr>";
    let inner = "<pPr lvl='1'><buAutoNum type='alphaLcParenBoth'/></pPr>";
    let lines = [outer, inner, inner, outer, inner].map(|properties| line(properties, "x"));
    placeholder("body", &lines.concat())
}

#[test]
fn numbers_count_on_each_level() {
    assert_eq!(
        first_slide(&numbered()),
        ["li0 x", "li1 (a) x", "li1 (b) x", "li0 x", "li1 (a) x"]
    );
    let blocks = read(&pptx(&numbered(), "")).unwrap().blocks;
    assert!(matches!(
        blocks[3].content,
        Content::Item {
            number: Some(4),
            ..
        }
    ));
}

#[test]
fn exponents_symbols_and_equations_keep_their_meaning() {
    let runs = "<p><r><t>10</t></r><r><rPr baseline='30000'/><t>3</t></r>\
        <r><rPr><sym typeface='Symbol'/></rPr><t> \u{F06D}g or </t></r>\
        <a14:m><m:oMath><m:f><m:num><m:r><m:t>𝑥</m:t></m:r></m:num>\
        <m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath></a14:m></p>";
    let shape = format!(
        "<mc:AlternateContent><mc:Choice>{}</mc:Choice>\
         <mc:Fallback>{}</mc:Fallback></mc:AlternateContent>",
        placeholder("subTitle", runs),
        placeholder("subTitle", &line("", "Copy")),
    );
    assert_eq!(first_slide(&shape), ["p 10^3 μg or x/2"]);
}

fn table() -> String {
    let cell =
        |attributes, text| format!("<tc {attributes}><txBody>{}</txBody></tc>", line("", text));
    let top = [
        cell("rowSpan='2'", "Route"),
        cell("gridSpan='2'", "Fare"),
        cell("hMerge='1'", "x"),
    ];
    let bottom = [cell("vMerge='1'", "x"), cell("", ""), cell("", "Child")];
    graphic(&format!(
        "<tbl><tr>{}</tr><tr>{}</tr></tbl>",
        top.concat(),
        bottom.concat()
    ))
}

#[test]
fn tables_and_diagrams_are_read_and_a_chart_gets_a_warning() {
    assert_eq!(
        first_slide(&table()),
        ["table Route | Fare | Fare\nRoute |  | Child"]
    );
    assert_eq!(
        first_slide(&graphic("<relIds r:dm='data.xml'/>")),
        ["li0 Board", "li1 Cars first", "li0 Sail"]
    );
    let warnings = read(&pptx(&graphic("<c:chart/>"), "")).unwrap().warnings;
    assert_eq!(warnings[0].message, "a chart at slide 1 is left out");
}

#[test]
fn each_fault_has_its_cause() {
    let cause = |bytes: &[u8]| read(bytes).unwrap_err().code;
    assert_eq!(cause(b"\xD0\xCF\x11\xE0 old container"), "encrypted");
    assert_eq!(cause(&pptx("<sp>", "")), "corrupt");
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn mangled_markup_harms_no_other_slide(shapes in mangled(columns() + &numbered() + &table())) {
        let blocks = outline(&read(&pptx(&shapes, "")).unwrap());
        prop_assert_eq!(blocks.last().unwrap(), "slide 3 p We sail every day");
    }
}

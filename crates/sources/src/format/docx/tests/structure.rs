use super::*;

#[test]
fn headings_come_from_styles_and_outline_levels() {
    let styles = [
        style("berschrift1", "<w:name w:val='heading 1'/>"),
        style("Company", "<w:basedOn w:val='berschrift1'/>"),
        style(
            "Plain",
            "<w:basedOn w:val='Company'/><w:pPr><w:outlineLvl w:val='9'/></w:pPr>",
        ),
        style("Circle", "<w:basedOn w:val='Circle'/>"),
    ];
    let body = [
        styled("berschrift1", "Titel"),
        styled("Company", "Holidays"),
        styled("Plain", "Text"),
        paragraph("<w:outlineLvl w:val='1'/>", "Sick leave"),
        styled("Company", "Staff get thirty days of holiday."),
        styled("Circle", "Round"),
        styled("SourceCode", "a  = 1"),
        styled("Company", "No section"),
    ];
    assert_eq!(
        blocks(&body.concat(), &[("styles", &styles.concat())]),
        [
            "¶1 h1 Titel",
            "¶2 h1 Holidays",
            "¶3 p Text",
            "¶4 h2 Sick leave",
            "¶5 p Staff get thirty days of holiday.",
            "¶6 p Round",
            "¶7 code a  = 1",
            "¶8 p No section",
        ]
    );
}

#[test]
fn a_large_initial_joins_its_word() {
    let body = paragraph("<w:framePr w:dropCap='drop'/>", "N") + &paragraph("", "ever board.");
    assert_eq!(blocks(&body, &[]), ["¶1-2 p Never board."]);
}

fn cell(properties: &str, text: &str) -> String {
    format!(
        "<w:tc><w:tcPr>{properties}</w:tcPr>{}</w:tc>",
        paragraph("", text)
    )
}

fn table(rows: &[&[String]]) -> String {
    let rows: String = rows
        .iter()
        .map(|row| format!("<w:tr>{}</w:tr>", row.concat()))
        .collect();
    format!("<w:tbl>{rows}</w:tbl>")
}

pub(super) fn fares() -> String {
    let row_with = |properties: &str| format!("<w:trPr>{properties}</w:trPr>");
    table(&[
        &[cell("", "Route"), cell("", "Adult"), cell("", "Child")],
        &[
            cell("<w:vMerge w:val='restart'/>", "North"),
            cell("", ""),
            cell("", "4"),
        ],
        &[cell("<w:vMerge/>", "unseen"), cell("", "9"), cell("", "5")],
        &[row_with("<w:del/>"), cell("", "Gone")],
        &[cell("<w:gridSpan w:val='2'/>", "Trip"), cell("", "2")],
        &[row_with("<w:gridBefore w:val='2'/>"), cell("", "1")],
    ])
}

#[test]
fn each_value_stays_under_its_heading() {
    assert_eq!(
        blocks(&fares(), &[]),
        ["¶1-13 table Route | Adult | Child\nNorth |  | 4\n\
             North | 9 | 5\nTrip | Trip | 2\n |  | 1"]
    );
}

#[test]
fn a_table_in_a_table_keeps_its_columns() {
    let inner = table(&[
        &[cell("", "a"), cell("", "b")],
        &[cell("", ""), cell("", "Two.")],
    ]);
    let holder = format!("<w:tc>{inner}</w:tc>");
    assert_eq!(
        blocks(&table(&[&[cell("", "x"), holder.clone()]]), &[]),
        ["¶1-5 table x | [ a ; b ] [ ; Two. ]"]
    );
    assert_eq!(
        blocks(&table(&[&[holder]]), &[]),
        ["¶1-4 table a | b\n | Two."]
    );
}

#[test]
fn a_text_box_is_read_once_after_its_paragraph() {
    let content = format!(
        "<w:txbxContent>{}{}</w:txbxContent>",
        paragraph("", "Never do this"),
        paragraph("", "Board early.")
    );
    let body = format!(
        "<w:p>{}<w:r><mc:AlternateContent><mc:Choice><w:drawing>{content}</w:drawing></mc:Choice>\
         <mc:Fallback><w:pict>{content}</w:pict></mc:Fallback></mc:AlternateContent>\
         </w:r>{}</w:p>{}",
        run("", "Wait for "),
        run("", "the signal."),
        paragraph("", "Go."),
    );
    assert_eq!(
        blocks(&body, &[]),
        [
            "¶1 p Wait for the signal.",
            "¶3 p [Never do this] Board early.",
            "¶4 p Go."
        ]
    );
}

#[test]
fn the_title_of_a_framed_note_labels_it() {
    let note = table(&[&[cell("", "Never do this")], &[cell("", "Board early.")]]);
    assert_eq!(blocks(&note, &[]), ["¶2 p [Never do this] Board early."]);
}

#[test]
fn what_is_embedded_gets_a_warning() {
    let body = "<w:p><w:r><w:object><o:OLEObject ProgID='Excel.Sheet.12'/></w:object></w:r></w:p>\
        <w:altChunk/>";
    let warnings = read(&docx(body, &[])).unwrap().warnings;
    let messages: Vec<_> = warnings
        .iter()
        .map(|warning| warning.message.as_str())
        .collect();
    assert_eq!(
        messages,
        [
            "an embedded object at ¶1 is left out",
            "an embedded document at ¶2 is left out"
        ]
    );
}

#[test]
fn a_bold_line_labels_the_bordered_paragraphs_below_it() {
    let framed = |format: &str, text: &str| {
        let border = "<w:pBdr><w:left w:val='single'/></w:pBdr>";
        format!("<w:p><w:pPr>{border}</w:pPr>{}</w:p>", run(format, text))
    };
    let body = [
        framed("<w:b/>", "Never do this"),
        framed("", "Jump off."),
        framed("<w:b/>", "Do this"),
        framed("", "Wait."),
        paragraph("", "Go."),
    ];
    let blocks = read(&docx(&body.concat(), &[])).unwrap().blocks;
    let labels: Vec<_> = blocks
        .iter()
        .map(|block| block.label.as_deref().map(evidence::Text::plain))
        .collect();
    assert_eq!(labels, [Some("Never do this"), Some("Do this"), None]);
}

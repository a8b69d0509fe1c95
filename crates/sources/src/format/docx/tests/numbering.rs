use evidence::Content;

use super::*;

fn level(index: u8, format: &str, pattern: &str, more: &str) -> String {
    format!(
        "<w:lvl w:ilvl='{index}'><w:start w:val='1'/><w:numFmt w:val='{format}'/>\
         <w:lvlText w:val='{pattern}'/>{more}</w:lvl>"
    )
}

fn definition(id: u8, content: &[String]) -> String {
    format!(
        "<w:abstractNum w:abstractNumId='{id}'>{}</w:abstractNum>",
        content.concat()
    )
}

fn list(id: u8, definition: u8, overrides: &str) -> String {
    format!("<w:num w:numId='{id}'><w:abstractNumId w:val='{definition}'/>{overrides}</w:num>")
}

fn in_list(list: u8, level: u8) -> String {
    format!("<w:numPr><w:ilvl w:val='{level}'/><w:numId w:val='{list}'/></w:numPr>")
}

fn items(places: &[(u8, u8)]) -> String {
    places
        .iter()
        .map(|(list, level)| paragraph(&in_list(*list, *level), "x"))
        .collect()
}

pub(super) fn legal_lists() -> String {
    let levels = [
        level(0, "upperRoman", "Article %1", ""),
        level(1, "decimal", "%1.%2", "<w:isLgl/>"),
        level(2, "lowerLetter", "%2(%3)", ""),
        level(3, "lowerRoman", "(%4)", "<w:lvlRestart w:val='0'/>"),
    ];
    let restart = "<w:lvlOverride w:ilvl='0'><w:startOverride w:val='9'/></w:lvlOverride>";
    definition(0, &levels) + &list(1, 0, "") + &list(2, 0, "") + &list(3, 0, restart)
}

pub(super) fn clauses() -> String {
    items(&[
        (1, 0),
        (1, 1),
        (1, 2),
        (1, 3),
        (1, 2),
        (1, 3),
        (2, 0),
        (2, 1),
        (3, 0),
        (3, 0),
    ])
}

#[test]
fn levels_count_restart_and_continue() {
    assert_eq!(
        blocks(&clauses(), &[("numbering", &legal_lists())]),
        [
            "¶1 li0 Article I x",
            "¶2 li1 1.1 x",
            "¶3 li2 1(a) x",
            "¶4 li3 (i) x",
            "¶5 li2 1(b) x",
            "¶6 li3 (ii) x",
            "¶7 li0 Article II x",
            "¶8 li1 2.1 x",
            "¶9 li0 Article IX x",
            "¶10 li0 Article X x",
        ]
    );
}

#[test]
fn a_style_numbers_its_paragraphs_and_deleted_ones_do_not_count() {
    let lists = [
        definition(0, &[level(0, "decimal", "%1.", "")]),
        definition(1, &["<w:numStyleLink w:val='Terms'/>".to_owned()]),
        list(1, 0, ""),
        list(2, 1, ""),
    ];
    let styles = style("Terms", &format!("<w:pPr>{}</w:pPr>", in_list(1, 0)))
        + &style(
            "ListNumber",
            "<w:pPr><w:numPr><w:numId w:val='2'/></w:numPr></w:pPr>",
        );
    let body = [
        styled("ListNumber", "Pay."),
        format!(
            "<w:p><w:pPr>{}<w:rPr><w:del/></w:rPr></w:pPr><w:del>{}</w:del></w:p>",
            in_list(2, 0),
            run("", "Gone.")
        ),
        styled("ListNumber", "Ship."),
        paragraph(
            &format!("<w:pStyle w:val='ListNumber'/>{}", in_list(0, 0)),
            "By sea.",
        ),
        styled("ListNumber", "Rest."),
    ];
    let file = docx(
        &body.concat(),
        &[("numbering", &lists.concat()), ("styles", &styles)],
    );
    let reading = read(&file).unwrap();
    let numbers: Vec<_> = reading
        .blocks
        .iter()
        .map(|block| match block.content {
            Content::Item { number, .. } => number,
            _ => None,
        })
        .collect();
    assert_eq!(numbers, [Some(1), Some(2), None, Some(3)]);
    assert_eq!(outline(&reading)[1], "¶3 li0 Ship.");
}

#[test]
fn headings_and_cells_show_their_numbers() {
    let levels = [
        level(0, "decimal", "%1.", "<w:pStyle w:val='Heading1'/>"),
        level(1, "decimal", "%1.%2", "<w:pStyle w:val='Heading2'/>"),
    ];
    let lists = definition(0, &levels) + &list(1, 0, "");
    let numbered = "<w:pPr><w:numPr><w:numId w:val='1'/></w:numPr></w:pPr>";
    let styles = style("Heading1", numbered) + &style("Heading2", numbered);
    let body = [
        styled("Heading1", "Terms"),
        styled("Heading2", "Payment"),
        styled("Heading2", "The buyer pays within thirty days."),
        format!(
            "<w:tbl><w:tr><w:tc>{}</w:tc><w:tc>{}</w:tc></w:tr></w:tbl>",
            paragraph(&in_list(1, 0), ""),
            paragraph("", "Ship")
        ),
    ];
    assert_eq!(
        blocks(
            &body.concat(),
            &[("numbering", &lists), ("styles", &styles)]
        ),
        [
            "¶1 h1 1. Terms",
            "¶2 h2 1.1 Payment",
            "¶3 li1 1.2 The buyer pays within thirty days.",
            "¶4-5 table 2. | Ship",
        ]
    );
}

#[test]
fn unknown_numerals_get_a_warning() {
    let lists = definition(0, &[level(0, "thaiLetters", "%1.", "")]) + &list(1, 0, "");
    let reading = read(&docx(&items(&[(1, 0)]), &[("numbering", &lists)])).unwrap();
    assert_eq!(outline(&reading), ["¶1 li0 x"]);
    assert_eq!(
        reading.warnings[0].message,
        "the number of the paragraph at ¶1 is left out"
    );
}

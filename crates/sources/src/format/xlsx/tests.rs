use proptest::prelude::*;

use super::*;
use crate::format::{
    office::testing::{archive, mangled, relationships},
    outline,
};

/// The styles 1 to 4 are a date, a percentage, bold, and a format that shows nothing.
const STYLES: &str = "<styleSheet><numFmts><numFmt numFmtId='164' formatCode=';;;'/></numFmts>\
    <fonts><font/><font><b/></font></fonts><cellXfs><xf/><xf numFmtId='14'/><xf numFmtId='9'/>\
    <xf fontId='1'/><xf numFmtId='164'/></cellXfs></styleSheet>";

const STRINGS: &str = "<sst><si><r><t>10</t></r><r><rPr><vertAlign val='superscript'/></rPr>\
    <t>3</t></r><rPh><t>ten</t></rPh></si></sst>";

/// A workbook with a hidden sheet, and then the sheet "Fares".
fn xlsx(properties: &str, sheet: &str) -> Vec<u8> {
    let workbook = format!(
        "<workbook><workbookPr {properties}/><sheets>\
         <sheet name='Old' state='hidden' r:id='a.xml'/>\
         <sheet name='Fares' r:id='b.xml'/></sheets></workbook>"
    );
    let sheets = relationships(&[("worksheet", "a.xml"), ("worksheet", "b.xml")]);
    archive(&[
        ("xl/workbook.xml", &workbook),
        ("xl/_rels/workbook.xml.rels", &sheets),
        ("xl/styles.xml", STYLES),
        ("xl/sharedStrings.xml", STRINGS),
        (
            "xl/a.xml",
            &format!("<worksheet>{}</worksheet>", rows(&[(1, "Secret")])),
        ),
        ("xl/b.xml", &format!("<worksheet>{sheet}</worksheet>")),
    ])
}

/// Rows by their numbers, with `|` between the cells. A `*` makes a cell bold.
fn rows(rows: &[(u32, &str)]) -> String {
    let mut xml = String::from("<sheetData>");
    for (number, cells) in rows {
        xml += &format!("<row r='{number}'>");
        for (column, cell) in ('A'..).zip(cells.split('|')) {
            let style = if cell.starts_with('*') { 3 } else { 0 };
            let text = cell.trim_start_matches('*');
            xml += &format!(
                "<c r='{column}{number}' s='{style}' t='inlineStr'>\
                 <is><t>{text}</t></is></c>"
            );
        }
        xml += "</row>";
    }
    xml + "</sheetData>"
}

/// The blocks under the sheet's name.
fn blocks(sheet: &str) -> Vec<String> {
    let mut blocks = outline(&read(&xlsx("", sheet)).unwrap());
    assert_eq!(blocks[1], "sheet 2, row 1 h1 Fares");
    blocks.split_off(2)
}

const VALUES: &str = "<sheetData><row>\
    <c s='1'><v>45352</v></c><c s='2'><f>1/4</f><v>0.25</v></c>\
    <c t='b'><v>1</v></c><c t='e'><v>#DIV/0!</v></c><c t='s'><v>0</v></c><c s='4'><v>7</v></c>\
    <c t='str'><v>a_x000D_b</v></c><c t='d' s='1'><v>2024-03-02T00:00:00</v></c>\
    <c><f>A1</f><v/></c></row></sheetData>";

#[test]
fn values_are_shown_as_people_see_them() {
    let reading = read(&xlsx("", VALUES)).unwrap();
    assert_eq!(
        reading.blocks[2].plain(),
        "2024-03-01 | 25% | TRUE | #DIV/0! | 10^3 | a b | 2024-03-02 | […]"
    );
    assert_eq!(
        reading.warnings[0].message,
        "a formula without a saved result at sheet 2, row 1 is left out"
    );
    let from_1904 = read(&xlsx("date1904='1'", VALUES)).unwrap();
    assert!(from_1904.blocks[2].plain().starts_with("2028-03-02"));
}

#[test]
fn hidden_rows_and_columns_are_left_out() {
    let cells = rows(&[(1, "Route|Cost|Fare"), (2, "Old|1|2"), (3, "North|3|8")]);
    let sheet = "<cols><col min='2' max='2' hidden='1'/></cols>".to_owned()
        + &cells.replace("<row r='2'>", "<row r='2' hidden='1'>");
    assert_eq!(
        blocks(&sheet),
        ["sheet 2, row 1-3 table Route | Fare\nNorth | 8"]
    );
}

fn merged() -> String {
    let cells = rows(&[
        (1, "Fares in euros"),
        (2, "Route|Fare"),
        (3, "|Adult|Child"),
        (4, "North|8|4"),
        (5, "unseen||5"),
    ]);
    let merges =
        ["A1:C1", "A2:A3", "B2:C2", "A4:A5"].map(|range| format!("<mergeCell ref='{range}'/>"));
    format!("{cells}<mergeCells>{}</mergeCells>", merges.concat())
}

#[test]
fn merged_cells_keep_each_value_under_its_heading() {
    assert_eq!(
        blocks(&merged()),
        [
            "sheet 2, row 2-5 table [Fares in euros] Route | Fare › Adult | Fare › Child\n\
          North | 8 | 4\nNorth |  | 5"
        ]
    );
}

#[test]
fn a_bold_row_after_a_gap_starts_another_table() {
    let sheet = rows(&[
        (1, "*Route|*Ship"),
        (2, "North|Ada"),
        (4, "South|Bea"),
        (5, "East|Cleo"),
        (7, "*Port|*Master"),
        (8, "Kiel|Dan"),
    ]);
    assert_eq!(
        blocks(&sheet),
        [
            "sheet 2, row 1-5 table Route | Ship\nNorth | Ada\nSouth | Bea\nEast | Cleo",
            "sheet 2, row 7-8 table Port | Master\nKiel | Dan",
        ]
    );
}

#[test]
fn each_fault_has_its_cause() {
    let cause = |bytes: &[u8]| read(bytes).unwrap_err().code;
    assert_eq!(cause(b"\xD0\xCF\x11\xE0 old container"), "encrypted");
    assert_eq!(cause(b"a,b"), "corrupt");
    assert_eq!(cause(&xlsx("", "<sheetData>")), "corrupt");
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn mangled_markup_gives_tables_of_one_width(sheet in mangled(merged() + VALUES)) {
        for block in read(&xlsx("", &sheet)).unwrap().blocks {
            if let Content::Table(rows) = &block.content {
                prop_assert!(rows.iter().all(|row| row.len() == rows[0].len()));
            }
        }
    }
}

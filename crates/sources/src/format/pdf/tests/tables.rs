//! Each value of a table stays under its heading.

use super::builder::*;

/// Rows that are 14 points apart, with cells that are separated by `|` and start at `columns`.
fn rows(columns: &[u32], y: u32, rows: &[&str]) -> String {
    let mut content = String::new();
    for (row, y) in rows.iter().zip((y..).step_by(14)) {
        for (cell, x) in row.split('|').zip(columns) {
            content += &text(*x, y, cell);
        }
    }
    content
}

#[test]
fn empty_cells_keep_their_place() {
    let table = [
        "Item|Income|Expense",
        "Tickets|900|",
        "Fuel||400",
        "Wages||300",
    ];
    let pdf = Pdf::of_page(&[rows(&[60, 200, 300], 200, &table)]);
    assert_eq!(pdf.texts(), [table.join("\n").replace('|', " | ")]);
}

#[test]
fn values_at_the_right_edge_stay_under_a_heading_at_the_left_edge() {
    let pdf = Pdf::of_page(&[
        rows(&[60, 200, 300], 200, &["Item|In|Out"]),
        rows(&[60, 260, 360], 214, &["Tickets|900|", "Fuel||400"]),
    ]);
    assert_eq!(
        pdf.texts(),
        ["Item | In | Out\nTickets | 900 | \nFuel |  | 400"]
    );
}

#[test]
fn a_heading_over_several_columns_is_repeated_in_each() {
    let pdf = Pdf::of_page(&[
        rule((50, 188), (400, 188)),
        rows(&[160, 300], 200, &["Summer|Winter"]),
        rule((135, 204), (230, 204)),
        rule((275, 204), (370, 204)),
        rows(
            &[60, 140, 200, 280, 340],
            214,
            &["Route|Cars|Bikes|Cars|Bikes"],
        ),
        rule((50, 218), (400, 218)),
        rows(
            &[60, 140, 200, 280, 340],
            228,
            &["North|40|9|12|", "South||30||2"],
        ),
        rule((50, 247), (400, 247)),
    ]);
    let expected = "Route | Summer Cars | Summer Bikes | Winter Cars | Winter Bikes\n\
                    North | 40 | 9 | 12 | \nSouth |  | 30 |  | 2";
    assert_eq!(pdf.texts(), [expected]);
}

#[test]
fn a_grid_shows_which_cells_span_and_which_wrap() {
    let table = [
        "Route|Day|Note",
        "North|Monday|Sails only if the",
        "||sea is calm",
        "|Friday|Full",
        "South|Closed|",
    ];
    let mut page = vec![rows(&[60, 140, 220], 200, &table)];
    page.extend([190, 204, 246, 260].map(|y| rule((50, y), (300, y))));
    page.push(rule((130, 232), (300, 232)));
    page.extend([50, 130, 300].map(|x| rule((x, 190), (x, 260))));
    page.push(rule((210, 190), (210, 246)));
    let expected = "Route | Day | Note\nNorth | Monday | Sails only if the sea is calm\n\
                    North | Friday | Full\nSouth | Closed | Closed";
    assert_eq!(Pdf::of_page(&page).texts(), [expected]);
}

#[test]
fn terms_with_long_descriptions_are_a_table_and_no_columns() {
    let table = [
        "Term|Meaning",
        "Berth|The place at which a ferry is tied up while",
        "|it is loaded.",
        "Draught|The depth of water that a ferry needs when",
        "|it is full.",
    ];
    let expected = "Term | Meaning\n\
                    Berth | The place at which a ferry is tied up while it is loaded.\n\
                    Draught | The depth of water that a ferry needs when it is full.";
    assert_eq!(
        Pdf::of_page(&[rows(&[60, 140], 200, &table)]).texts(),
        [expected]
    );
}

#[test]
fn a_table_that_goes_on_overleaf_keeps_its_header() {
    let pdf = Pdf::of_pages(&[
        &[rows(
            &[60, 200],
            600,
            &["Port|Range", "Kiel|0.2", "Brest|7.5"],
        )],
        &[rows(&[60, 200], 200, &["Hull|6.4", "Oslo|0.3", "Cork|3.6"])],
    ]);
    let expected = "Port | Range\nKiel | 0.2\nBrest | 7.5\nHull | 6.4\nOslo | 0.3\nCork | 3.6";
    assert_eq!(pdf.texts(), [expected]);
}

#[test]
fn a_small_tight_table_keeps_its_empty_cells() {
    let table = ["Name|Debit|Credit", "Ann||5"];
    let pdf = Pdf::of_page(&[rows(&[60, 96, 130], 200, &table)]);
    assert_eq!(pdf.texts(), ["Name | Debit | Credit\nAnn |  | 5"]);
}

#[test]
fn a_cell_that_is_centred_over_two_rows_is_repeated_in_both() {
    let mut page = vec![text(60, 239, "Car"), rule((150, 236), (350, 236))];
    let printed = ["Item|Adult|Child", "Bike|2|1", "|5|3", "|6|4", "Bus|9|8"];
    for (row, y) in printed.into_iter().zip((194..).step_by(18)) {
        page.push(rows(&[60, 160, 260], y, &[row]));
    }
    page.extend([182, 200, 218, 254, 272].map(|y| rule((50, y), (350, y))));
    page.extend([50, 150, 250, 350].map(|x| rule((x, 182), (x, 272))));
    assert_eq!(
        Pdf::of_page(&page).texts(),
        ["Item | Adult | Child\nBike | 2 | 1\nCar | 5 | 3\nCar | 6 | 4\nBus | 9 | 8"]
    );
}

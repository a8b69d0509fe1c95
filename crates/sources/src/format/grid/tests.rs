use crate::format::{outline, testing::read_first};

fn blocks(csv: &str) -> Vec<String> {
    outline(&read_first(&[("fares.csv", csv.as_bytes())]).unwrap())
}

#[test]
fn a_long_table_repeats_its_title_and_its_header() {
    let rows: String = (1..=15)
        .map(|number| format!("r{number},{number}\n"))
        .collect();
    let blocks = blocks(&format!("Fares in euros\nRoute,Fare\n{rows}"));
    assert_eq!(blocks.len(), 2);
    assert!(blocks[0].starts_with("L1-16 table [Fares in euros] Route | Fare\nr1 | 1\n"));
    assert_eq!(
        blocks[1],
        "L17 table [Fares in euros] Route | Fare\nr15 | 15"
    );
}

#[test]
fn a_blank_row_parts_tables_only_before_a_header() {
    assert_eq!(
        blocks(
            "Route,Fare\nNorth,8\n\nIslands\nSouth,n/a\nEast,5\n\nShip,Seats\nAda,90\n\nAsk us."
        ),
        [
            "L1-6 table Route | Fare\nNorth | 8\nIslands | \nSouth | n/a\nEast | 5",
            "L8-9 table Ship | Seats\nAda | 90",
            "L11 p Ask us.",
        ]
    );
}

#[test]
fn sentences_and_fields_above_a_table_are_not_its_header() {
    assert_eq!(
        blocks("Fares may change.\nValid:,2024\nRoute,Adult,Child\nNorth,8,4"),
        [
            "L1 p Fares may change.",
            "L2-4 table [Valid: 2024] Route | Adult | Child\nNorth | 8 | 4",
        ]
    );
}

#[test]
fn a_header_may_have_gaps_and_two_rows() {
    assert_eq!(
        blocks("Route,Fare,\n,Adult,Child\nNorth,8,4"),
        ["L1-3 table Route | Fare › Adult | Fare › Child\nNorth | 8 | 4"]
    );
    assert_eq!(blocks(",Fare\nNorth,8"), ["L1-2 table  | Fare\nNorth | 8"]);
}

#[test]
fn tables_side_by_side_are_parted_but_a_spacing_column_parts_nothing() {
    assert_eq!(
        blocks("Route,Fare,,Ship,Seats\nNorth,8,,Ada,90\nSouth,5,,,"),
        [
            "L1-3 table Route | Fare\nNorth | 8\nSouth | 5",
            "L1-2 table Ship | Seats\nAda | 90"
        ]
    );
    assert_eq!(
        blocks("Route,Ship,,Adult,Child\nNorth,Ada,,8,4"),
        ["L1-2 table Route | Ship | Adult | Child\nNorth | Ada | 8 | 4"]
    );
}

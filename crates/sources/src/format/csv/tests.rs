use proptest::prelude::*;

use super::*;
use crate::format::outline;

fn blocks(text: &str) -> Vec<String> {
    outline(&read(text.as_bytes()).unwrap())
}

#[test]
fn every_way_of_saving_gives_the_same_table() {
    let expected = "Route | Fare\nNorth | 1,50\nSouth, far | 007";
    let with_commas = "Route,Fare\nNorth,\"1,50\"\n\"South, far\",007\n";
    let with_semicolons = "Route;Fare\nNorth;1,50\nSouth, far;007";
    let mut utf16 = vec![0xFF, 0xFE];
    utf16.extend(
        with_semicolons
            .replace(';', "\t")
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    for bytes in [
        with_commas.as_bytes(),
        with_semicolons.as_bytes(),
        format!("\u{FEFF}{}", with_commas.replace('\n', "\r\n")).as_bytes(),
        format!("sep=:\n{}", with_semicolons.replace(';', ":")).as_bytes(),
        b"Route, Fare,\nNorth, \"1,50\",\n,,\n\n\"South, far\" ,007,",
        b"Fares, all routes\nin euros, net\n\nRoute;Fare\nNorth;1,50\nSouth, far;007",
        &utf16,
    ] {
        let reading = read(bytes).unwrap();
        let tables: Vec<_> = reading.blocks.iter().map(evidence::Block::plain).collect();
        assert_eq!(tables, [expected], "{}", String::from_utf8_lossy(bytes));
        assert!(reading.warnings.is_empty());
    }
}

#[test]
fn quotation_marks_may_hold_line_breaks_and_each_other() {
    assert_eq!(
        blocks("a,b\n\"x\ny\",\"5\"\" disk\"\n\"Big\" Joe,3\" nail\n"),
        ["L1-4 table a | b\nx y | 5\" disk\n\"Big\" Joe | 3\" nail"]
    );
}

#[test]
fn an_unclosed_quote_is_an_error_with_its_line() {
    for text in [
        "a,b\n1,2\n\"x,3\n4,5\n",
        "Title\na,b\n1,\"x\n2,y",
        "a;b\n1;2\n\"x;3\n\"y\";5\n",
        "a,b\n\"1\n\",\"x\n",
    ] {
        let error = read(text.as_bytes()).unwrap_err();
        assert_eq!(error.code, "unclosed-quote");
        assert_eq!(error.line, Some(3));
    }
}

#[test]
fn one_column_is_not_split_at_the_commas_in_its_values() {
    assert_eq!(blocks("Fare\n1,5\n2,25\n"), ["L1-3 table Fare\n1,5\n2,25"]);
    assert_eq!(
        blocks("Port\nKiel\nHull, north\n"),
        ["L1-3 table Port\nKiel\nHull, north"]
    );
}

#[test]
fn ragged_rows_lose_nothing_and_a_long_one_gets_a_warning() {
    let reading = read(b"a,b,c\n1\n1,2\n1,2,3,4\n1,2,3").unwrap();
    assert_eq!(
        outline(&reading),
        ["L1-5 table a | b | c | \n1 |  |  | \n1 | 2 |  | \n1 | 2 | 3 | 4\n1 | 2 | 3 | "]
    );
    assert_eq!(reading.warnings[0].line, Some(4));
}

#[test]
fn too_many_cells_are_refused() {
    // Empty cells count too, since each row is as wide as the table.
    let text = "a,".repeat(1000) + &"\n1".repeat(MAX_CELLS / 1000 + 1) + ",2\n1,2";
    assert_eq!(read(text.as_bytes()).unwrap_err().code, "too-large");
}

proptest! {
    #![proptest_config(crate::testing::seeded(1000))]

    #[test]
    fn no_value_is_lost(text in "([,;\t\n\" 1é.]|,,|\n\n|x){0,40}") {
        let Ok(reading) = read(text.as_bytes()) else {
            prop_assert!(text.contains('"'));
            return Ok(());
        };
        let shown = outline(&reading).concat();
        prop_assert!(shown.matches('é').count() >= text.matches('é').count());
    }
}

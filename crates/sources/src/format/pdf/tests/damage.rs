//! The reader survives content that no program would write.

use proptest::prelude::*;

use super::builder::*;
use crate::format::pdf::page::{TANGLED, UNKNOWN};

/// Operators with their operands, from the ordinary to the absurd.
fn operation() -> impl Strategy<Value = String> {
    let words = prop::sample::select(vec![
        "ferry",
        "1.",
        "12",
        "Figure 1: A",
        r"\267",
        r"\302",
        "-",
        " ",
        r"\(1\)",
        NORTH[0],
        NORTH[1],
    ]);
    let fonts = prop::sample::select(vec![
        "R 10", "R 6", "B 14", "M 10", "S 10", "R 0", "R -9", "X 99999",
    ]);
    let others = prop::sample::select(vec![
        "q",
        "Q",
        "EMC",
        "0 0 0 0 0 0 cm",
        "0 Tz",
        "3 Ts",
        "W n",
        "h f",
        "/X Do",
        "(",
        "]",
        "/Span << /ActualText (x) >> BDC",
        "99999999999 0 0 99999999999 0 0 cm",
    ]);
    prop_oneof![
        30 => (0..8_u32, 0..30_u32, fonts, words)
            .prop_map(|(x, y, font, word)| styled(20 + 45 * x, 20 + 6 * y, font, word)),
        5 => (0..20_u32).prop_map(|y| rule((10, 12 * y), (400, 12 * y))),
        3 => (0..9_u32).prop_map(|x| rule((10 + 45 * x, 0), (10 + 45 * x, 240))),
        1 => others.prop_map(|operator| format!("{operator}\n")),
    ]
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn any_content_gives_text_without_gaps_or_a_named_error(
        page in prop::collection::vec(operation(), 0..60),
    ) {
        match Pdf::of_pages(&[&page, &page[page.len() / 2..]]).read() {
            Ok(reading) => {
                for block in reading.blocks {
                    let has_gap = block.plain().contains([UNKNOWN, TANGLED]);
                    prop_assert!(!has_gap);
                }
            }
            Err(error) => prop_assert!(error.is_error()),
        }
    }
}

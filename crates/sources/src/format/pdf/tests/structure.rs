//! Titles, headings, paragraphs, lists, listings and formulas.

use super::builder::*;

#[test]
fn size_gaps_and_indents_give_the_structure() {
    let pdf = Pdf::of_page(&[
        styled(70, 100, "R 17", "Tides"),
        lines(70, 140, &["The moon pulls the wa-", "ter twice a day."]),
        text(80, 164, "The sun helps."),
        text(70, 200, "1.1 Springs . . . . . . 1"),
        text(300, 760, "iv"),
    ]);
    let expected = [
        "p. 1 h1 Tides",
        "p. 1 p The moon pulls the water twice a day.",
        "p. 1 p The sun helps.",
    ];
    assert_eq!(pdf.outline(), expected);
}

#[test]
fn a_bold_line_that_states_something_or_heads_nothing_is_text() {
    let pdf = Pdf::of_page(&[
        styled(60, 60, "B 18", "Repair bill"),
        text(
            60,
            90,
            "The yard repaired the ramp and painted the hull in April.",
        ),
        styled(60, 120, "B 10", "Total due: 5,738 euros"),
        text(60, 150, "That includes the tax."),
        styled(60, 180, "B 10", "No refunds"),
        styled(60, 210, "B 10", "Payment"),
        text(
            60,
            230,
            "Please pay by bank transfer within two weeks of this letter.",
        ),
        styled(60, 260, "B 10", "Thank you"),
    ]);
    let outline = pdf.outline();
    let kinds: Vec<_> = outline
        .iter()
        .map(|block| block.split(' ').nth(2).unwrap())
        .collect();
    assert_eq!(kinds, ["h1", "p", "p", "p", "p", "h2", "p", "p"]);
    assert_eq!(outline[2], "p. 1 p Total due: 5,738 euros");
}

#[test]
fn authors_are_no_headings_and_numbers_give_the_levels() {
    let pdf = Pdf::of_page(&[
        styled(100, 60, "B 16", "Running Two Ferries"),
        styled(90, 80, "B 16", "from One Small Harbour"),
        styled(100, 110, "B 12", "First Author and Second Author"),
        styled(120, 124, "R 12", "Institute of Shipping"),
        styled(50, 170, "B 12", "1 Routes"),
        styled(50, 195, "B 12", "1.1 North"),
        lines(50, 215, NORTH),
        styled(50, 280, "I 10", "1.1.1 In winter"),
        lines(50, 300, SOUTH),
    ]);
    let mut headings = pdf.outline();
    headings.retain(|block| block.starts_with("p. 1 h"));
    let expected = [
        "p. 1 h1 Running Two Ferries from One Small Harbour",
        "p. 1 h2 1 Routes",
        "p. 1 h3 1.1 North",
        "p. 1 h4 1.1.1 In winter",
    ];
    assert_eq!(headings, expected);
}

#[test]
fn lists_keep_their_items_and_listings_their_indentation() {
    let pdf = Pdf::of_page(&[
        text(50, 100, "Before the crossing:"),
        text(50, 112, r"\267"),
        lines(
            70,
            112,
            &[
                "Check the ramp, the rails and all the",
                "lamps on the car deck.",
            ],
        ),
        lines(70, 136, &["1. Port side", "2. Starboard side"]),
        text(50, 160, r"\267"),
        text(70, 160, "Count the passengers."),
        styled(50, 190, "M 10", "if ready:"),
        styled(74, 202, "M 10", "sail  = 1"),
    ]);
    let expected = [
        "p. 1 p Before the crossing:",
        "p. 1 li0 Check the ramp, the rails and all the lamps on the car deck.",
        "p. 1 li1 Port side",
        "p. 1 li1 Starboard side",
        "p. 1 li0 Count the passengers.",
        "p. 1 code if ready:\n    sail  = 1",
    ];
    assert_eq!(pdf.outline(), expected);
}

#[test]
fn a_displayed_formula_is_left_out_and_the_text_is_not_joined_across_it() {
    let pdf = Pdf::of_page(&[
        text(50, 100, "The load on each of the two ramps is at most"),
        operators(100, 126, "/S 10 Tf (l = ) Tj"),
        operators(120, 119, "/S 10 Tf (a + b) Tj"),
        rule((120, 123), (142, 123)),
        text(128, 133, "2"),
        text(220, 126, r"\(1\)"),
        text(50, 152, "where both weights are given in metric tons."),
    ]);
    let expected = [
        "The load on each of the two ramps is at most",
        "where both weights are given in metric tons.",
    ];
    assert_eq!(pdf.texts(), expected);
    assert_eq!(
        pdf.warnings(),
        ["formula: formulas on page 1 cannot be written as text and are left out"]
    );
}

#[test]
fn the_title_of_a_box_stays_with_the_text_in_it_and_with_no_other() {
    let pdf = Pdf::of_page(&[
        styled(50, 60, "B 18", "Ramps"),
        "q 0.9 g 45 665 250 50 re f Q\n".to_owned(),
        styled(50, 100, "B 10", "Never do this"),
        text(50, 120, "Lower the ramp while the ferry moves."),
        text(50, 160, "Grease the hinges every week."),
    ]);
    let expected = [
        "p. 1 h1 Ramps",
        "p. 1 p [Never do this] Lower the ramp while the ferry moves.",
        "p. 1 p Grease the hinges every week.",
    ];
    assert_eq!(pdf.outline(), expected);
}

#[test]
fn a_sentence_with_a_stacked_formula_is_left_out() {
    let pdf = Pdf::of_page(&[
        text(
            50,
            100,
            "Weigh each car. The load is          for each ramp. Note it down.",
        ),
        operators(170, 94, "/S 7 Tf (a + b) Tj"),
        operators(176, 106, "/S 7 Tf (g) Tj"),
    ]);
    assert_eq!(pdf.texts(), ["Weigh each car.", "Note it down."]);
    assert!(pdf.warnings()[0].starts_with("formula: "));
}

#[test]
fn a_heading_that_runs_into_its_paragraph_stays_in_it() {
    let first = "/I 13 Tf (Winter crossings.) Tj /R 10 Tf ( They are rare and) Tj";
    let pdf = Pdf::of_page(&[
        operators(50, 100, first),
        lines(50, 112, &["seldom full."]),
        lines(50, 150, NORTH),
    ]);
    assert_eq!(
        pdf.outline()[0],
        "p. 1 p Winter crossings. They are rare and seldom full."
    );
}

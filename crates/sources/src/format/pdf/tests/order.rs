//! Reading order: columns, and paragraphs that something interrupts.

use super::builder::*;

#[test]
fn columns_with_a_narrow_gutter_are_read_one_after_the_other_however_they_are_drawn() {
    for gutter in [7, 10, 30] {
        let right = 50 + 178 + gutter;
        let mut row_by_row = Vec::new();
        for ((north, south), y) in NORTH.iter().zip(SOUTH).zip([100, 112, 124, 136]) {
            row_by_row.extend([text(50, y, north), text(right, y, south)]);
        }
        let right_first = [lines(right, 100, SOUTH), lines(50, 100, NORTH)];
        for page in [&row_by_row[..], &right_first] {
            let expected = [NORTH.join(" "), SOUTH.join(" ")];
            assert_eq!(Pdf::of_page(page).texts(), expected, "gutter {gutter}");
        }
    }
}

#[test]
fn three_columns_follow_a_title_that_is_drawn_in_two_halves() {
    let pdf = Pdf::of_page(&[
        styled(60, 60, "B 15", "Running Two Ferries"),
        lines(10, 100, NORTH),
        styled(203, 60, "B 15", "from One Small Harbour"),
        lines(203, 100, SOUTH),
        lines(400, 100, NORTH),
    ]);
    let title = "Running Two Ferries from One Small Harbour".to_owned();
    assert_eq!(
        pdf.texts(),
        [title, NORTH.join(" "), SOUTH.join(" "), NORTH.join(" ")]
    );
    assert!(pdf.outline()[0].starts_with("p. 1 h1"));
}

#[test]
fn a_line_across_the_columns_divides_the_page() {
    let across = "This notice runs across the whole page, and it stands between two stories.";
    let pdf = Pdf::of_page(&[
        lines(50, 100, NORTH),
        lines(50, 220, SOUTH),
        text(50, 180, across),
        lines(250, 100, SOUTH),
        lines(250, 220, NORTH),
    ]);
    let (north, south) = (NORTH.join(" "), SOUTH.join(" "));
    assert_eq!(pdf.texts(), [&north, &south, across, &south, &north]);
}

#[test]
fn a_sentence_goes_on_past_a_footnote_a_figure_and_its_caption() {
    let pdf = Pdf::of_page(&[
        lines(50, 200, &NORTH[..3]),
        operators(
            50,
            260,
            "/R 5 Tf 3 Ts (1) Tj 0 Ts /R 8 Tf (Dogs travel free.) Tj",
        ),
        image(250, 100, 170, 70),
        styled(300, 130, "B 14", "Island"),
        text(250, 190, "Figure 1: The route"),
        lines(250, 220, &NORTH[3..]),
        lines(250, 244, SOUTH),
    ]);
    let expected = [
        &NORTH.join(" "),
        "Dogs travel free.",
        "Figure 1: The route",
        &SOUTH.join(" "),
    ];
    assert_eq!(pdf.texts(), expected);
    assert_eq!(
        pdf.warnings(),
        ["figure-text: the labels inside figures on page 1 are left out"]
    );
}

#[test]
fn a_sentence_goes_on_past_the_footer_and_the_next_header() {
    let page = |number: u32, body: &[&str]| {
        [
            text(50, 40, "Harbour handbook"),
            lines(50, 300, body),
            text(50, 770, &format!("Edition 7, page {number}")),
        ]
    };
    let pdf = Pdf::of_pages(&[&page(1, &NORTH[..2]), &page(2, &NORTH[2..])]);
    let blocks = pdf.read().unwrap().blocks;
    assert_eq!(pdf.texts(), [NORTH.join(" ")]);
    assert_eq!((blocks[0].place.first, blocks[0].place.last), (1, 2));
}

#[test]
fn a_total_at_the_foot_of_each_page_is_no_footer() {
    let page = |total: &str| {
        [
            lines(50, 300, NORTH),
            text(50, 740, total),
            text(300, 780, "iv"),
        ]
    };
    let pdf = Pdf::of_pages(&[&page("Total 500"), &page("Total 720")]);
    let north = NORTH.join(" ");
    assert_eq!(pdf.texts(), [&north, "Total 500", &north, "Total 720"]);
}

#[test]
fn a_broken_sentence_is_not_joined_to_a_new_one_or_across_a_scan() {
    let start = [lines(50, 300, &NORTH[..3])];
    let pdf = Pdf::of_pages(&[&start, &[lines(50, 300, SOUTH)]]);
    assert_eq!(pdf.texts(), [NORTH[..3].join(" "), SOUTH.join(" ")]);

    let pdf = Pdf::of_pages(&[
        &start,
        &[image(0, 0, 600, 800)],
        &[lines(50, 300, &SOUTH[1..])],
    ]);
    assert_eq!(pdf.texts(), [NORTH[..3].join(" "), SOUTH[1..].join(" ")]);
    assert_eq!(
        pdf.warnings(),
        ["image-only: there is no text on page 2, only images"]
    );
}

#[test]
fn a_stamp_in_the_margin_and_a_watermark_stay_out_of_the_text() {
    let pdf = Pdf::of_page(&[
        operators(0, 0, "/R 20 Tf 0 1 -1 0 30 600 Tm (Preprint 2031.04521) Tj"),
        lines(50, 100, NORTH),
        operators(0, 0, "/R 40 Tf 0.7 0.7 -0.7 0.7 60 640 Tm (DRAFT) Tj"),
    ]);
    assert_eq!(pdf.texts(), [NORTH.join(" ")]);
    assert!(pdf.warnings().is_empty());
}

#[test]
fn a_sideways_page_is_read_and_a_sideways_block_is_reported() {
    let sideways = format!("q 0 1 -1 0 1000 0 cm {} Q\n", lines(300, 100, SOUTH));
    assert_eq!(
        Pdf::of_page(std::slice::from_ref(&sideways)).texts(),
        [SOUTH.join(" ")]
    );

    let pdf = Pdf::of_page(&[lines(50, 100, NORTH), lines(50, 160, NORTH), sideways]);
    assert_eq!(pdf.texts(), [NORTH.join(" "), NORTH.join(" ")]);
    assert_eq!(
        pdf.warnings(),
        ["rotated-text: text that runs sideways on page 1 is left out"]
    );
}

#[test]
fn numbers_that_count_the_lines_are_left_out() {
    let body = [
        &NORTH[..3],
        &SOUTH[1..3],
        &NORTH[1..3],
        &SOUTH[1..3],
        &NORTH[1..],
    ]
    .concat();
    let mut page = vec![lines(60, 200, &body)];
    page.extend((0..12).map(|line| text(30, 200 + 12 * line, &(line + 1).to_string())));
    assert_eq!(Pdf::of_page(&page).texts(), [body.join(" ")]);
}

#[test]
fn a_page_number_close_under_the_text_does_not_enter_its_sentence() {
    let page = |number: &str, body: &[&str]| [lines(50, 700, body), text(130, 725, number)];
    let (first, second) = (page("696", &NORTH[..2]), page("697", &NORTH[2..]));
    let third = [lines(50, 676, SOUTH), text(130, 725, "698")];
    let pdf = Pdf::of_pages(&[&first, &second, &third]);
    assert_eq!(pdf.texts(), [NORTH.join(" "), SOUTH.join(" ")]);
}

#[test]
fn a_sentence_goes_on_past_a_box_and_not_into_it() {
    let pdf = Pdf::of_pages(&[
        &[lines(50, 300, &NORTH[..2])],
        &[
            "45 560 200 60 re S\n".to_owned(),
            lines(50, 200, &SOUTH[1..]),
            lines(50, 300, &NORTH[2..]),
        ],
    ]);
    assert_eq!(pdf.texts(), [NORTH.join(" "), SOUTH[1..].join(" ")]);
}

#[test]
fn an_overlong_line_does_not_run_into_the_next_column() {
    let overlong = "The north ferry leaves the harbour at eighty-one";
    let pdf = Pdf::of_page(&[
        text(50, 100, overlong),
        lines(50, 112, &NORTH[1..]),
        lines(243, 100, SOUTH),
    ]);
    assert_eq!(
        pdf.texts(),
        [
            format!("{overlong} {}", NORTH[1..].join(" ")),
            SOUTH.join(" ")
        ]
    );
}

#[test]
fn a_line_across_the_columns_keeps_its_far_end() {
    let pdf = Pdf::of_page(&[
        text(
            50,
            70,
            "Figure 8: The routes of the two ferries in a usual summer:",
        ),
        text(320, 70, "north and south."),
        lines(50, 100, NORTH),
        lines(250, 100, SOUTH),
    ]);
    assert!(pdf.texts()[0].ends_with("summer: north and south."));
}

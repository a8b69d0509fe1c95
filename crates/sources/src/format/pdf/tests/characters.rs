//! Which characters are read: fonts, scripts, accents and hyphens.

use super::builder::*;

/// A composite font that numbers its glyphs in its own way.
const OPAQUE_FONT: &str = "/X << /Type /Font /Subtype /Type0 /BaseFont /Opaque \
    /Encoding /Identity-H /DescendantFonts [<< /Subtype /CIDFontType2 /BaseFont /Opaque /DW 500 \
    /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) /Supplement 0 >> >>] >>";

fn read_line(content: &str) -> String {
    Pdf::of_page(&[operators(50, 100, content)])
        .texts()
        .join("\n")
}

fn raised(text: &str) -> String {
    format!("/R 7 Tf 4 Ts ({text}) Tj 0 Ts /R 10 Tf")
}

#[test]
fn a_ligature_in_a_fonts_own_encoding_is_spelled_out() {
    // A CFF font with the one empty glyph "fi" (string 109), which its own encoding gives code 2.
    let program = concat!(
        "01000401",               // The header.
        "000101010246",           // The name, F.
        "0001010107A40FA710AA11", // The offsets of the last three tables: 25, 28 and 31.
        "00000000",               // No strings and no subroutines.
        "00006D",                 // The names of the glyphs.
        "000102",                 // Their codes.
        "0002010102030E0E>",      // Their outlines.
    );
    let pdf = Pdf {
        objects: vec![stream("/Subtype /Type1C /Filter /ASCIIHexDecode", program)],
        fonts: "/X << /Type /Font /Subtype /Type1 /BaseFont /F /FirstChar 2 /LastChar 2 \
                /Widths [556] /FontDescriptor << /FontName /F /Flags 4 /FontFile3 3 0 R >> >>",
        ..Pdf::of_page(&[operators(
            50,
            100,
            "(The ) Tj /X 10 Tf <02> Tj /R 10 Tf (rst aid kit.) Tj",
        )])
    };
    assert_eq!(pdf.texts(), ["The first aid kit."]);
}

#[test]
fn a_file_whose_font_cannot_be_decoded_is_an_error() {
    let pdf = Pdf {
        fonts: OPAQUE_FONT,
        ..Pdf::of_page(&[operators(50, 100, "/X 10 Tf <0035004900460001004F0050> Tj")])
    };
    let error = pdf.read().unwrap_err();
    assert!(error.is_error());
    assert_eq!(error.code, "undecodable");
}

#[test]
fn only_the_sentence_with_an_unknown_character_is_left_out() {
    let line = "(Shake it well. Take ) Tj /X 10 Tf <0035> Tj /R 10 Tf ( drops. Keep it cool.) Tj";
    let pdf = Pdf {
        fonts: OPAQUE_FONT,
        ..Pdf::of_page(&[operators(50, 100, line)])
    };
    assert_eq!(pdf.texts(), ["Shake it well.", "Keep it cool."]);
    assert!(pdf.warnings()[0].starts_with("undecodable: text on page 1 "));
}

#[test]
fn japanese_is_read_from_a_predefined_encoding_and_wraps_without_a_space() {
    let pdf = Pdf {
        fonts: "/X << /Type /Font /Subtype /Type0 /BaseFont /Ryumin /Encoding /90ms-RKSJ-H \
                /DescendantFonts [<< /Subtype /CIDFontType0 /BaseFont /Ryumin /CIDSystemInfo \
                << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>] >>",
        ..Pdf::of_page(&[operators(
            50,
            100,
            "/X 10 Tf <93FA967B8CEA> Tj 0 -12 Td <82C582B78142> Tj",
        )])
    };
    assert_eq!(pdf.texts(), ["日本語です。"]);
}

#[test]
fn exponents_and_fractions_keep_their_value() {
    let powers = format!(
        "(From 10) Tj {} ( to 10) Tj {} ( on the 1) Tj {} (.) Tj",
        raised("3"),
        raised("-12"),
        raised("st")
    );
    assert_eq!(read_line(&powers), "From 10^3 to 10^-12 on the 1st.");

    let half = "(Take 1) Tj /R 7 Tf 4 Ts [(1) 500] TJ -3 Ts (2) Tj 0 Ts /R 10 Tf ( tablets.) Tj";
    let pdf = Pdf::of_page(&[operators(50, 100, half), rule((77, 98), (81, 98))]);
    assert_eq!(pdf.texts(), ["Take 1 1/2 tablets."]);
}

#[test]
fn a_footnote_mark_does_not_become_part_of_a_number() {
    let sentence = format!(
        "(It opened in 2015) Tj {} ( with 90 m) Tj {} (.) Tj",
        raised("2"),
        raised("2")
    );
    assert_eq!(read_line(&sentence), "It opened in 2015^2 with 90 m^2.");

    let footnote = operators(50, 400, &format!("{} (Or a year later.) Tj", raised("2")));
    let pdf = Pdf::of_page(&[operators(50, 100, &sentence), footnote]);
    assert_eq!(
        pdf.texts(),
        ["It opened in 2015 with 90 m^2.", "Or a year later."]
    );
}

#[test]
fn an_accent_that_is_drawn_apart_joins_its_letter() {
    let line = r"[(The caf) -55 (\302) 388 (e is na) 27 (\310) 306 (\365ve.)] TJ";
    assert_eq!(read_line(line), "The café is naïve.");
}

#[test]
fn text_that_is_drawn_twice_is_read_once() {
    assert_eq!(
        read_line("(Fill all 100 tills.) Tj 0.3 0.2 Td (Fill all 100 tills.) Tj"),
        "Fill all 100 tills."
    );
}

#[test]
fn spaced_out_letters_and_a_large_initial_stay_in_their_word() {
    assert_eq!(
        read_line("2 Tc (HARBOUR RULES apply.) Tj"),
        "HARBOUR RULES apply."
    );
    let initial =
        "/R 26 Tf (T) Tj /R 10 Tf 17 12 Td (he ferry leaves at eight) Tj 0 -12 Td (each day.) Tj";
    assert_eq!(read_line(initial), "The ferry leaves at eight each day.");
}

#[test]
fn a_hyphen_at_the_end_of_a_line_stays_only_where_it_belongs() {
    let pdf = Pdf::of_page(&[lines(
        50,
        100,
        &[
            "A co-op runs the ferry across the wa-",
            "ter, and members of the local co-",
            "op can travel for nothing on pre-",
            "and postseason days, for about 10-",
            "20 days in all.",
        ],
    )]);
    let expected = "A co-op runs the ferry across the water, and members of the local co-op can \
                    travel for nothing on pre- and postseason days, for about 10-20 days in all.";
    assert_eq!(pdf.texts(), [expected]);
}

#[test]
fn glyphs_that_are_numbered_in_the_order_of_their_use_are_not_quoted() {
    let pdf = Pdf::of_page(&[text(50, 100, r##"!"#$%&'\(\)"$*#\(\(+$,#-.#/"##)]);
    assert_eq!(pdf.read().unwrap_err().code, "undecodable");
}

#[test]
fn a_bitmap_font_of_tex_is_read_by_its_codes() {
    let pdf = Pdf {
        fonts: "/X << /Type /Font /Subtype /Type3 /FontMatrix [0.01 0 0 0.01 0 0] /CharProcs << >> \
                /FirstChar 12 /LastChar 12 /Widths [55] /Encoding << /Differences \
                [12 /a12 46 /a46 97 /a97 100 /a100 /a101 110 /a110] >> >>",
        ..Pdf::of_page(&[operators(50, 100, r"/X 10 Tf 1 Tc (de\014ned.) Tj")])
    };
    assert_eq!(pdf.texts(), ["defined."]);
}

#[test]
fn a_sentence_with_a_sign_that_is_a_picture_is_left_out() {
    let sign = "q 6 0 0 7 129 700 cm BI /W 8 /H 2 /IM true ID xx EI Q\n".to_owned();
    let pdf = Pdf::of_page(&[
        text(50, 100, "Mind the ramp. Use"),
        sign,
        text(138, 100, "ropes."),
    ]);
    assert_eq!(pdf.texts(), ["Mind the ramp."]);
}

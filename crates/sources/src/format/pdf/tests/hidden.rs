//! Text that a person does not see is not read.

use super::builder::*;

#[test]
fn each_way_of_hiding_text_keeps_it_out() {
    let secret = text(50, 200, "Secret.");
    let ways = [
        format!("1 g {secret}"),
        format!("0 0 0 0 k {secret}"),
        format!("/DeviceRGB cs 0.99 1 1 sc {secret}"),
        format!("0 0 1 rg 40 590 100 30 re f {secret}"),
        format!("{secret} 40 590 100 30 re f"),
        format!("3 Tr {secret}"),
        format!("/Clear gs {secret}"),
        format!("0 0 10 10 re W n {secret}"),
        format!("/OC /Draft BDC {secret} EMC"),
        styled(50, 200, "R 1", "Secret."),
        text(700, 200, "Secret."),
    ];
    for way in ways {
        let pdf = Pdf {
            objects: vec![
                "<< /Type /OCG /Name (Draft) >>".to_owned(),
                stream("/Subtype /Form /BBox [0 0 600 800]", &secret),
            ],
            catalog: "/OCProperties << /OCGs [3 0 R] /D << /OFF [3 0 R] >> >>",
            resources: "/Properties << /Draft 3 0 R >> /ExtGState << /Clear << /ca 0 >> >>",
            page: "/Annots [<< /Subtype /FreeText /Contents (Secret.) /Rect [0 0 600 800] \
                   /AP << /N 4 0 R >> >>]",
            ..Pdf::of_page(&[text(50, 100, "Plain."), way.clone()])
        };
        assert_eq!(pdf.texts(), ["Plain."], "{way}");
    }
}

#[test]
fn white_text_on_a_dark_box_and_highlighted_text_are_read() {
    let pdf = Pdf {
        resources: "/ExtGState << /Marker << /BM /Multiply >> >>",
        ..Pdf::of_page(&[
            format!("q 40 690 100 30 re f 1 g {} Q\n", text(50, 100, "White.")),
            text(50, 200, "Marked."),
            "/Marker gs 1 1 0 rg 40 590 100 30 re f".to_owned(),
        ])
    };
    assert_eq!(pdf.texts(), ["White.", "Marked."]);
}

#[test]
fn the_invisible_text_over_a_scan_is_the_text() {
    let invisible = format!("q 3 Tr {} Q\n", lines(50, 100, &NORTH[..1]));
    let scan = Pdf::of_page(&[image(0, 0, 600, 800), invisible.clone()]);
    assert_eq!(scan.texts(), [NORTH[0]]);

    let with_background = Pdf::of_page(&[image(0, 0, 600, 800), invisible, lines(50, 200, SOUTH)]);
    assert_eq!(with_background.texts(), [SOUTH.join(" ")]);
}

#[test]
fn a_form_that_draws_itself_is_reported_as_damage() {
    let pdf = Pdf {
        objects: vec![stream(
            "/Subtype /Form /BBox [0 0 600 800]",
            &(text(50, 100, "Once.") + "/F Do"),
        )],
        resources: "/XObject << /F 3 0 R >>",
        ..Pdf::of_page(&["/F Do".to_owned()])
    };
    assert_eq!(pdf.texts(), ["Once."]);
    assert_eq!(
        pdf.warnings(),
        ["corrupt: some content on page 1 is damaged and is left out"]
    );
}

#[test]
fn a_filled_form_field_is_reported() {
    let pdf = Pdf {
        page: "/Annots [<< /Subtype /Widget /FT /Tx /V (Ann) /Rect [90 690 200 710] >>]",
        ..Pdf::of_page(&[text(50, 100, "Name:")])
    };
    assert!(pdf.warnings()[0].starts_with("form-fields: "));
}

#[test]
fn a_blacked_out_word_leaves_a_mark() {
    let around = |word: &str| text(50, 100, "Dogs are") + word + &text(106, 100, "allowed here.");
    let word = text(89, 100, "not");
    let bar = "88 697 15 12 re f\n";
    for page in [
        around(&word) + bar,
        bar.to_owned() + &around(&word),
        around("") + bar,
    ] {
        assert_eq!(
            Pdf::of_page(&[page]).texts(),
            ["Dogs are […] allowed here."]
        );
    }
}

#[test]
fn a_word_that_is_covered_and_written_anew_leaves_no_mark() {
    let pdf = Pdf::of_page(&[
        text(50, 100, "Dogs are not"),
        "q 1 g 87 697 20 12 re f Q\n".to_owned(),
        text(89, 100, "now allowed here."),
    ]);
    assert_eq!(pdf.texts(), ["Dogs are now allowed here."]);
}

#[test]
fn only_a_line_through_the_middle_of_words_strikes_them() {
    let struck = |from, to| {
        let pdf = Pdf::of_page(&[text(50, 100, "Dogs are not allowed here."), rule(from, to)]);
        let blocks = pdf.read().unwrap().blocks;
        let evidence::Content::Paragraph(text) = &blocks[0].content else {
            panic!("expected a paragraph");
        };
        assert_eq!(text.plain(), "Dogs are not allowed here.");
        let marks = text.marks().iter();
        marks
            .map(|mark| text.plain()[mark.range.clone()].to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(struck((73, 97), (101, 97)), ["are not"]);
    assert!(struck((73, 101), (101, 101)).is_empty());
    assert!(struck((20, 97), (400, 97)).is_empty());
}

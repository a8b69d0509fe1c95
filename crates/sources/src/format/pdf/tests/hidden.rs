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

use super::*;

const RAISED: &str = "<w:vertAlign w:val='superscript'/>";

fn read_runs(runs: &[String]) -> Reading {
    read(&docx(&format!("<w:p>{}</w:p>", runs.concat()), &[])).unwrap()
}

fn text_of(runs: &[String]) -> String {
    read_runs(runs).blocks[0].plain().into_owned()
}

#[test]
fn formatting_that_changes_the_meaning_is_kept() {
    let reading = read_runs(&[
        run("<w:strike/>", "50"),
        run("", " 10"),
        run(RAISED, "3"),
        run("<w:vanish/>", "x"),
    ]);
    let text = reading.blocks[0].prose().unwrap();
    assert_eq!(text.plain(), "50 10^3");
    let struck = evidence::Mark {
        range: 0..2,
        style: evidence::Style::Struck,
    };
    assert_eq!(text.marks(), [struck]);
}

#[test]
fn a_superscript_never_joins_a_number() {
    for (before, raised, expected) in [
        ("10", &["1", "2"][..], "10^12"),
        ("10", &["-", "6"], "10^-6"),
        ("2", &["n"], "2^n"),
        ("2", &["n-1"], "2^(n-1)"),
        ("(a+b)", &["2"], "(a+b)^2"),
        ("costs 5.", &["3"], "costs 5.^3"),
        ("1", &["st"], "1st"),
        ("Acme", &["®"], "Acme®"),
    ] {
        let mut runs = vec![run("", before)];
        runs.extend(raised.iter().map(|text| run(RAISED, text)));
        assert_eq!(text_of(&runs), expected);
    }
}

/// Writes `name(child child)` as elements, and any other word as a run.
fn math(shorthand: &str) -> String {
    let mut xml = String::new();
    let mut open = Vec::new();
    for token in shorthand
        .replace('(', "( ")
        .replace(')', " ) ")
        .split_whitespace()
    {
        if let Some(name) = token.strip_suffix('(') {
            xml += &format!("<m:{name}>");
            open.push(name.to_owned());
        } else if token == ")" {
            xml += &format!("</m:{}>", open.pop().unwrap());
        } else if let Some((name, value)) = token.split_once(":=") {
            xml += &format!("<m:{name} m:val='{value}'/>");
        } else {
            xml += &format!("<m:r><m:t>{token}</m:t></m:r>");
        }
    }
    format!("<m:oMath>{xml}</m:oMath>")
}

#[test]
fn equations_are_written_on_one_line() {
    for (shorthand, expected) in [
        ("f(num(1) den(2))", "1/2"),
        ("1 f(num(1) den(2))", "1 1/2"),
        ("f(num(1) den(2)) x", "(1/2)x"),
        ("f(num(a+b) den(2c))", "(a+b)/(2c)"),
        ("f(num(f(num(a) den(b))) den(c))", "(a/b)/c"),
        ("sSup(e(10) sup(3))", "10^3"),
        ("sSup(e(x) sup(2)) 5", "x^2 5"),
        ("sSup(e(d(e(a+b))) sup(n+1))", "(a+b)^(n+1)"),
        ("sSubSup(e(x) sub(i) sup(−2))", "x_i^−2"),
        ("rad(deg() e(x+1))", "√(x+1)"),
        ("rad(deg(n) e(x))", "((x)^(1/n))"),
        ("nary(naryPr(chr:=∑) sub(i=1) sup(n) e(i))", "∑_(i=1)^n i"),
        ("2 func(fName(sin) e(x))", "2 sin(x)"),
        ("m(mr(e(1) e(2)) mr(e(3) e(4)))", "[1, 2; 3, 4]"),
        ("d(e(f(fPr(type:=noBar) num(n) den(k))))", "(n atop k)"),
        ("𝑥 del(+1) phant(phantPr(show:=0) e(y))", "x"),
    ] {
        assert_eq!(text_of(&[math(shorthand)]), expected, "{shorthand}");
    }
    let half = math("f(num(1) den(2))");
    assert_eq!(
        text_of(&[run("", "Give 1"), half, run("", "tablet.")]),
        "Give 1 1/2 tablet."
    );
}

#[test]
fn symbol_fonts_are_translated() {
    let runs = [
        run("", "50 "),
        run("<w:rFonts w:ascii='Symbol'/>", "m"),
        run("", "g "),
        "<w:r><w:sym w:font='Symbol' w:char='F0A3'/><w:sym w:font='Wingdings' w:char='F0FC'/>\
         <w:noBreakHyphen/></w:r>"
            .to_owned(),
        run("<w:rFonts w:ascii='Wingdings'/>", "J"),
    ];
    assert_eq!(text_of(&runs), "50 μg ≤✓-☺");
}

#[test]
fn a_sentence_with_something_unknown_is_left_out() {
    for unknown in [
        "<w:r><w:sym w:font='Webdings' w:char='F061'/></w:r>".to_owned(),
        run("", "\u{F0B3}"),
        math("future(1)"),
        "<w:r><w:object><o:OLEObject ProgID='Equation.3'/></w:object></w:r>".to_owned(),
    ] {
        let reading = read_runs(&[
            run("", "Wait. Give "),
            unknown,
            run("", " 5 units. Then stop."),
        ]);
        assert_eq!(outline(&reading), ["¶1 p Wait. […] Then stop."]);
        assert!(reading.warnings[0].message.ends_with("at ¶1 is left out"));
    }
}

#[test]
fn hidden_and_deleted_text_is_not_read() {
    let styles = style("Secret", "<w:rPr><w:vanish/></w:rPr>")
        + &style("Aside", "<w:basedOn w:val='Secret'/>");
    let body = [
        styled("Aside", "Hidden."),
        "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>".to_owned(),
        run("", "Pay "),
        run("<w:rStyle w:val='Aside'/>", "never "),
        format!(
            "<w:moveFrom>{0}</w:moveFrom><w:del>{0}</w:del></w:p><w:p>",
            run("", "not ")
        ),
        format!(
            "<w:ins>{}</w:ins>",
            run(
                "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>",
                "in "
            )
        ),
        format!(
            "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>",
            run("", "Click here")
        ),
        run("<w:rStyle w:val='Secret'/><w:vanish w:val='0'/>", " days."),
        "</w:p>".to_owned(),
    ];
    let others = [
        ("styles", styles.as_str()),
        ("comments", &paragraph("", "Really?")),
    ];
    assert_eq!(blocks(&body.concat(), &others), ["¶2-3 p Pay in […] days."]);
}

fn field(code: &str, inner: &str, result: &str) -> String {
    let mark = |kind: &str| format!("<w:r><w:fldChar w:fldCharType='{kind}'/></w:r>");
    let code = format!("<w:r><w:instrText>{code}</w:instrText></w:r>");
    [
        mark("begin"),
        code,
        inner.to_owned(),
        mark("separate"),
        run("", result),
        mark("end"),
    ]
    .concat()
}

pub(super) fn fields() -> String {
    format!(
        "{}<w:p>{}</w:p><w:p>{}{}<w:hyperlink r:id='fares.md?a&amp;b'>{}</w:hyperlink></w:p>",
        styled("TOCHeading", "Contents"),
        field("TOC \\o", "", "Fares 3"),
        field("IF ", &field("REF a", "", "7"), "See "),
        field("HYPERLINK \"https://example.org\"", "", "this"),
        run("", " page."),
    )
}

#[test]
fn fields_show_their_results_and_links_keep_their_targets() {
    let reading = read(&docx(&fields(), &[])).unwrap();
    assert_eq!(outline(&reading), ["¶3 p See this page."]);
    let text = reading.blocks[0].prose().unwrap();
    let targets: Vec<_> = text.links().map(|(_, target)| target).collect();
    assert_eq!(targets, ["https://example.org", "fares.md?a&b"]);
}

#[test]
fn notes_follow_the_text_and_their_marks_join_no_number() {
    let body = [
        "<w:p>",
        &run("", "Pay 5"),
        "<w:r><w:footnoteReference w:id='1'/></w:r>",
        &run("", "6 or 10"),
        "<w:r><w:footnoteReference w:customMarkFollows='1' w:id='3'/><w:t>2</w:t></w:r>",
        "<w:del><w:r><w:footnoteReference w:id='2'/></w:r></w:del></w:p>",
    ];
    let note = |id: u8, text| {
        format!(
            "<w:footnote w:id='{id}'>{}</w:footnote>",
            paragraph("", text)
        )
    };
    let notes = [
        note(0, ""),
        note(1, "One."),
        note(2, "Gone."),
        note(3, "Two."),
    ];
    assert_eq!(
        blocks(&body.concat(), &[("footnotes", &notes.concat())]),
        ["¶1 p Pay 5 6 or 10 [2]", "¶3 p One.", "¶5 p Two."]
    );
}

#[test]
fn text_that_is_moved_by_hand_is_an_exponent_or_an_index() {
    let moved = |shift: i32, size: u32| {
        let format = format!("<w:position w:val='{shift}'/><w:sz w:val='{size}'/>");
        blocks(
            &format!("<w:p>{}{}</w:p>", run("", "Give 10"), run(&format, "3")),
            &[],
        )
    };
    assert_eq!(moved(8, 14), ["¶1 p Give 10^3"]);
    assert_eq!(moved(-4, 14), ["¶1 p Give 10_3"]);
    assert_eq!(moved(1, 20), ["¶1 p Give 103"]);
}

#[test]
fn white_text_is_left_out_only_where_nothing_can_lie_behind_it() {
    let shading = "<w:shd w:val='clear' w:fill='000080'/>";
    let white = |of_paragraph: &str, of_run: &str| {
        let run = run(&format!("<w:color w:val='FFFFFF'/>{of_run}"), "White.");
        format!("<w:p><w:pPr>{of_paragraph}</w:pPr>{run}</w:p>")
    };
    let is_read = |body: String| {
        let styles = style(
            "Dark",
            &format!("<w:tblStylePr><w:tcPr>{shading}</w:tcPr></w:tblStylePr>"),
        );
        blocks(&(body + &paragraph("", "Plain.")), &[("styles", &styles)])
            .concat()
            .contains("White")
    };
    let table = |of_table: &str, of_cell: &str| {
        let cell = format!("<w:tc><w:tcPr>{of_cell}</w:tcPr>{}</w:tc>", white("", ""));
        format!("<w:tbl><w:tblPr>{of_table}</w:tblPr><w:tr>{cell}</w:tr></w:tbl>")
    };
    assert!(!is_read(white("", "")));
    assert!(!is_read(table("", "")));
    assert!(is_read(white(shading, "")));
    assert!(is_read(white("", shading)));
    assert!(is_read(white("", "<w:highlight w:val='black'/>")));
    assert!(is_read(table("", shading)));
    assert!(is_read(table("<w:tblStyle w:val='Dark'/>", "")));
    assert!(is_read(
        white("", "") + "<w:p><w:r><w:drawing><wp:anchor/></w:drawing></w:r></w:p>"
    ));
}

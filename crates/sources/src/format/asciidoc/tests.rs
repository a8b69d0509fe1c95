//! Tests of whole documents in AsciiDoc.

use proptest::prelude::*;

use crate::format::{
    Reading, outline,
    testing::{links, read_texts},
};

fn read(text: &str) -> Reading {
    read_texts(&[("guide.adoc", text)])
}

fn blocks(text: &str) -> Vec<String> {
    outline(&read(text))
}

fn sentence(text: &str) -> String {
    let reading = read(text);
    reading
        .blocks
        .iter()
        .find_map(|block| block.prose())
        .unwrap()
        .with_backticks()
}

const GUIDE: &str = "\
= {name} guide
Harbour Office <office@example.org>
v2.1, 2024-05-01
:name: Ferry
:url: https://example.org

The *{name}* takes `seats`, see {url}/m[the manual^]
// The old price was 99 euros.
and <<limits>>.footnote:[Not in winter.]

[#limits]
== Its limits

WARNING: Never board while the ramp moves.

.Never do this
====
Jump.

[source,python]
----
:name: jump() // now
----
====

image::deck.png[The deck,200]
";

#[test]
fn a_guide_is_read_without_its_markup() {
    let reading = read(GUIDE);
    assert_eq!(
        outline(&reading),
        [
            "L1 h1 Ferry guide",
            "L7-9 p The Ferry takes seats, see the manual and Its limits. [1]",
            "L9 p [1] Not in winter.",
            "L12 h2 Its limits",
            "L14 p [Warning] Never board while the ramp moves.",
            "L16-18 p [Never do this] Jump.",
            "L22 code [Never do this] :name: jump() // now",
        ]
    );
    assert_eq!(links(&reading), ["https://example.org/m", "#its-limits"]);
    assert_eq!(reading.anchors, ["limits"]);
    assert_eq!(reading.images[0].description, "The deck");
    assert_eq!(reading.fields[1], ("version".into(), "2.1".into()));
    assert_eq!(reading.fields[2], ("date".into(), "2024-05-01".into()));
}

#[test]
fn signs_are_markup_only_where_the_rules_say_so() {
    for plain in [
        "2 * 3 * 4 and snake_case_name",
        "C++ and C++",
        "a << b >> c",
        r"C:\dir #1",
    ] {
        assert_eq!(sentence(plain), plain);
    }
    assert_eq!(
        sentence("**b**old _i_ H~2~O 10^3^ +*x*+ \\*y*"),
        "bold i H2O 10^3 *x* *y*"
    );
    assert_eq!(
        sentence("`+{a}+` `__init__` \"`q`\" {cpp} &copy;"),
        "`{a}` `__init__` “q” C++ ©"
    );
    assert_eq!(
        sentence("It is [.line-through]#9# 5(((fare)))."),
        "It is ~~9~~ 5."
    );
    assert_eq!(
        sentence("Use kbd:[F1] or menu:File[Save]"),
        "Use `F1` or File > Save"
    );
}

#[test]
fn an_unknown_attribute_is_named_in_a_warning() {
    let reading = read("Use {version}, see {url}/a[this].");
    assert_eq!(outline(&reading), ["L1 p Use {version}, see this."]);
    assert_eq!(reading.warnings.len(), 1);
    assert_eq!(
        reading.warnings[0].message,
        "the value of `{version}` is left out"
    );
}

#[test]
fn a_macro_that_includes_text_is_named_in_a_warning() {
    let reading = read("include-code::./Ferry[]\n\nxref::ports.adoc[Ports]");
    assert_eq!(outline(&reading), ["L3 p Ports"]);
    assert_eq!(links(&reading), ["ports.adoc"]);
    assert_eq!(
        reading.warnings[0].message,
        "the text that `include-code` includes is left out"
    );
}

#[test]
fn hidden_text_is_never_read() {
    let text = ":a:\n\n////\nSecret.\n////\n\n[comment]\nSecret.\n\n[comment]\n--\nSecret.\n--\n\n\
        ifdef::staff[]\nifdef::a[]\nSecret.\nendif::[]\nSecret.\nendif::[]\nifndef::staff[One]\n\
        ifeval::[2 > 10]\nSecret.\nendif::[]\ntwo pass:[<!-- Secret. -->]";
    assert_eq!(blocks(text), ["L21-25 p One two"]);
}

#[test]
fn lists_nest_by_their_markers() {
    let reading = read(
        ". one\nmore\n* inner\n\n. two\n+\n----\ncode\n----\n. three\n\n//\n\nTIMEOUT::\nWAIT::\n  \
         Seconds.\n+\nOr minutes.\nPORT:: Where.\n\nAfter.",
    );
    assert_eq!(
        outline(&reading),
        [
            "L1-2 li0 one more",
            "L3 li1 inner",
            "L5 li0 two",
            "L8 code code",
            "L10 li0 three",
            "L14-16 p [TIMEOUT, WAIT] Seconds.",
            "L18 p [TIMEOUT, WAIT] Or minutes.",
            "L19 p [PORT] Where.",
            "L21 p After.",
        ]
    );
    assert!(matches!(
        reading.blocks[4].content,
        evidence::Content::Item {
            number: Some(3),
            ..
        }
    ));
}

#[test]
fn each_value_stays_under_its_heading() {
    assert_eq!(
        blocks("|===\n|Port |Day |Fee\n\n.2+|North 2+|closed\n|\na|* 5 \\| 6\n3*|x\n|==="),
        ["L1-8 table Port | Day | Fee\nNorth | closed | closed\nNorth |  | 5 | 6\nx | x | x"]
    );
    assert_eq!(
        blocks(".Fares\n[cols=\"1,2\"]\n|===\n|A\n|B\n|1\n|2\n|==="),
        ["L1-8 table [Fares] A | B\n1 | 2"]
    );
    assert_eq!(
        blocks(",===\nA,B\n\"1,5\",2\n,==="),
        ["L1-4 table A | B\n1,5 | 2"]
    );
}

#[test]
fn includes_take_the_part_that_they_name() {
    let part = "No.\n// tag::a[]\n= Part\n\nYes.\n// tag::b[]\nNo.\n// end::b[]\n// end::a[]";
    let reading = read_texts(&[
        (
            "a.adoc",
            ":f: part\n\ninclude::{f}.adoc[tags=a;!b,leveloffset=+1]\n\n== Next\n\n\
             include::part.adoc[lines=5]\n\ninclude::part.adoc[tag=absent]\ninclude::a.adoc[]",
        ),
        ("part.adoc", part),
    ]);
    assert_eq!(
        outline(&reading),
        ["L3 h2 Part", "L3 p Yes.", "L5 h2 Next", "L7 p Yes."]
    );
    let lines: Vec<_> = reading
        .warnings
        .iter()
        .map(|warning| warning.line)
        .collect();
    assert_eq!(lines, [Some(9), Some(10)]);
}

#[test]
fn antora_names_files_by_module_and_family() {
    let reading = read_texts(&[
        (
            "modules/ROOT/pages/a/b.adoc",
            "include::partial$c.adoc[]\n\nxref:d.adoc[D] xref:admin:e.adoc#f[E] image:g.png[]",
        ),
        ("modules/ROOT/partials/c.adoc", "The {product}."),
        (
            "antora.yml",
            "asciidoc:\n  attributes:\n    product: Ferry@\n",
        ),
    ]);
    assert_eq!(outline(&reading), ["L1 p The Ferry.", "L3 p D E"]);
    assert_eq!(
        links(&reading),
        ["../d.adoc", "../../../admin/pages/e.adoc"]
    );
    assert_eq!(reading.images[0].target, "../../images/g.png");
}

#[test]
fn underlined_headings_are_no_delimiters() {
    assert_eq!(
        blocks("NAME\n----\n:a: b\n\nIt is {a}."),
        ["L1 h2 NAME", "L5 p It is b."]
    );
}

#[test]
fn growth_and_depth_are_limited() {
    let nested: String = (4..100).map(|length| "=".repeat(length) + "\n").collect();
    assert_eq!(
        read(&nested).warnings[0].message,
        "text that is nested more than 32 deep is left out"
    );
    let doubling = format!(":a: x\n{}\nIt is {{a}}", ":a: {a}{a}\n".repeat(64));
    assert!(sentence(&doubling).len() < 20 << 20);
}

/// Pieces of markup, parted by `¦`.
const PIECES: &str = "\n¦\n\n¦ ¦----\n¦====\n¦|===\n¦|¦2+¦.2+¦a¦::¦`¦*¦_¦+¦[¦]¦[[¦\
    <<¦>>¦{¦}¦\\¦. ¦é¦&¦;¦\
    link:¦footnote:[¦ifdef::a[]\n¦> ¦^¦((¦\"¦//";

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn mangled_input_is_cited_within_the_file(
        start in 0..GUIDE.len(),
        pieces in prop::collection::vec(
            prop::sample::select(PIECES.split('¦').collect::<Vec<_>>()),
            0..60,
        ),
    ) {
        let text = format!("{}{}{}", &GUIDE[..start], pieces.concat(), &GUIDE[start..]);
        for block in read(&text).blocks {
            prop_assert!(1 <= block.place.first && block.place.first <= block.place.last);
            prop_assert!(block.place.last as usize <= text.lines().count());
        }
    }
}

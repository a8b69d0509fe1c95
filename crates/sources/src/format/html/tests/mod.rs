//! Tests of the HTML reader, from a file's bytes to its blocks.

mod hidden;
mod pages;
mod structure;

use proptest::{collection::vec, prelude::*, sample::select};

use super::read_fragment;
use crate::format::{
    Reading,
    collector::Collector,
    testing::{outline, read_first},
};

fn read(html: &str) -> Reading {
    read_first(&[("page.html", html.as_bytes())]).unwrap()
}

/// The blocks of a page, without their places.
fn blocks(html: &str) -> Vec<String> {
    let described = outline(&read(html));
    let without_place = |block: &String| block.split_once(' ').unwrap().1.to_owned();
    described.iter().map(without_place).collect()
}

/// The text of a page's blocks, with a slash between them.
fn text(html: &str) -> String {
    let reading = read(html);
    let texts: Vec<_> = reading.blocks.iter().map(|block| block.plain()).collect();
    texts.join(" / ")
}

fn decoded(bytes: &[u8]) -> Result<String, String> {
    match read_first(&[("page.html", bytes)]) {
        Ok(reading) => Ok(reading.blocks[0].plain().into_owned()),
        Err(error) => Err(error.to_string()),
    }
}

#[test]
fn the_declared_character_set_is_honoured() {
    for page in [
        &b"<meta charset=windows-1252><p>F\xE4hre \x80"[..],
        b"<META HTTP-EQUIV=Content-Type CONTENT='text/html; charset=ISO-8859-1'>F\xE4hre \x80",
        b"<?xml version='1.0' encoding='iso-8859-15'?><p>F\xE4hre \xA4",
        b"<!-- <meta charset=koi8-r> --><meta charset=latin1><p>F\xE4hre \x80",
        "\u{FEFF}<meta charset=windows-1252><p>Fähre €".as_bytes(),
        "<meta charset=windows-1252><p>Fähre €".as_bytes(),
        "<meta charset=utf-16><p>Fähre €".as_bytes(),
    ] {
        assert_eq!(decoded(page).unwrap(), "Fähre €");
    }
    let japanese = b"<meta charset=Shift_JIS><p>\x93\x8C\x8B\x9E";
    assert_eq!(decoded(japanese).unwrap(), "東京");
}

#[test]
fn no_character_set_is_guessed() {
    for page in [
        &b"<p>F\xE4hre"[..],
        b"<meta charset=utf-8><p>F\xE4hre",
        b"<meta charset=unheard-of><p>F\xE4hre",
        b"<meta charset=shift_jis><p>\x93 ",
    ] {
        assert!(decoded(page).unwrap_err().contains("cannot decode"));
    }
}

#[test]
fn xhtml_has_empty_scripts_and_cdata() {
    let page = b"<script src='a.js'/><title/><p>If <![CDATA[a < b && b > c]]>, stop.</p>";
    let reading = read_first(&[("page.xhtml", page)]).unwrap();
    assert_eq!(outline(&reading), ["L1 p If a < b && b > c, stop."]);
}

#[test]
fn a_fragment_keeps_its_furniture_and_loses_what_is_hidden() {
    let mut blocks = Collector::default();
    let html = "<aside>Kept.<!-- Not this. --><b hidden>Nor this.</b></aside>\n\
                <footer><img src=map.png alt=Map>Also kept.</footer>";
    read_fragment(html, 10, &mut blocks);
    let reading = blocks.into_reading();
    assert_eq!(outline(&reading), ["L10 p Kept.", "L11 p Map Also kept."]);
    assert_eq!(reading.images[0].target, "map.png");
    assert_eq!(reading.images[0].description, "Map");
}

#[test]
fn lists_go_on_across_fragments_and_boxes_do_not() {
    let mut blocks = Collector::default();
    read_fragment(
        "<details>\n<summary>Never do this</summary>\n\nBoard now.",
        1,
        &mut blocks,
    );
    read_fragment("<ul><li>One", 8, &mut blocks);
    read_fragment("<ul><li>Inner</li></ul></li></ul>After.", 10, &mut blocks);
    assert_eq!(
        outline(&blocks.into_reading()),
        [
            "L2-4 p [Never do this] Board now.",
            "L8 li0 One",
            "L10 li1 Inner",
            "L10 p After."
        ]
    );
}

#[test]
fn deep_nesting_is_harmless() {
    let page = format!("{}Deep.", "<div><ul><li><b>".repeat(2_000));
    assert_eq!(blocks(&page), ["li8 Deep."]);
    for opening in [
        "<table><tr><td>",
        "<dl><dd>",
        "<details><sup>",
        "<div class=note>",
    ] {
        assert_eq!(text(&format!("{}Deep.", opening.repeat(300))), "Deep.");
    }
}

const PIECES: &str = "<p>|</p>|<div>|</div>|<table>|</table>|<tr>|<td rowspan=0>|</td>|<caption>|\
    <th colspan=999>|<ol start=-9223372036854775808 reversed>|<li>|</ol>|<dl>|<dt>|<dd>|<h1>|</h2>|\
    <details>|<summary>|</details>|<a href=#fn1>|</a>|<sup>|</sup>|<sub>|<s>|<pre>|</pre>|<main>|\
    <aside class=note>|<b role=tab>|<div role=tabpanel>|<math><mfrac>|<mn>|<style>.a{|}</style>|\
    <meta property=og:title content=ä>|<!--|-->|<|&#10;|\n|ä|12|\
    A sentence that counts as some prose.";

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn mangled_pages_are_cited_within_their_lines(
        pieces in vec(select(PIECES.split('|').collect::<Vec<_>>()), 0..60)
    ) {
        let page = pieces.concat();
        let mut fragment = Collector::default();
        read_fragment(&page, 1, &mut fragment);
        let line_count = page.matches('\n').count() as u32 + 1;
        for block in read(&page).blocks.iter().chain(&fragment.into_reading().blocks) {
            prop_assert!(block.place.first <= block.place.last);
            prop_assert!(block.place.last <= line_count);
        }
    }
}

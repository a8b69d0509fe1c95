//! Tests of whole documents in reStructuredText.

use evidence::Text;
use proptest::prelude::*;

use crate::format::{Reading, outline, testing::read_first};

fn read_among(text: &str, others: &[(&str, &str)]) -> Reading {
    let mut files = vec![("docs/guide/page.rst", text.as_bytes())];
    files.extend(others.iter().map(|(path, text)| (*path, text.as_bytes())));
    read_first(&files).unwrap()
}

fn read(text: &str) -> Reading {
    read_among(text, &[])
}

fn blocks(text: &str) -> Vec<String> {
    outline(&read(text))
}

fn first_text(reading: &Reading) -> &Text {
    reading
        .blocks
        .iter()
        .find_map(|block| block.prose())
        .unwrap()
}

fn sentence(text: &str) -> String {
    first_text(&read(text)).with_backticks()
}

fn links(reading: &Reading) -> Vec<&str> {
    first_text(reading)
        .links()
        .map(|(_, target)| target)
        .collect()
}

const GUIDE: &str = "\
.. _ferry-guide:

===========
Ferry guide
===========

.. This is a comment: the old price
   was 99 euros.

Call :func:`~ferry.book` with ``seats=2`` to book a *return*
trip, see `the manual <https://example.org/m>`_.

Limits
------

.. warning::

   Never board while the ramp is moving.

.. versionadded:: 2.1

.. code-block:: python
   :linenos:

   book(seats=2)
   pay()

=====  =====
Route  Price
=====  =====
North  8
South  5
=====  =====

.. toctree::
   :maxdepth: 2

   boats
   All ports <ports>
";

#[test]
fn a_guide_is_read_without_its_markup() {
    let reading = read(GUIDE);
    assert_eq!(
        outline(&reading),
        [
            "L4 h1 Ferry guide",
            "L10-11 p Call book() with seats=2 to book a return trip, see the manual.",
            "L13 h2 Limits",
            "L16-18 p [Warning] Never board while the ramp is moving.",
            "L20 p Added in version 2.1.",
            "L25-26 code book(seats=2)\npay()",
            "L28-33 table Route | Price\nNorth | 8\nSouth | 5",
        ]
    );
    assert_eq!(
        links(&reading),
        ["anchor:ferry.book", "https://example.org/m"]
    );
    assert_eq!(reading.anchors, ["ferry-guide"]);
    assert_eq!(reading.contents_links, ["boats", "ports"]);
}

#[test]
fn signs_are_markup_only_where_the_rules_say_so() {
    for plain in [
        "2 * 3 * 4 and a*b*c",
        "\"*\" or (*) of *args",
        "class_ and __init__",
        "a | b",
    ] {
        assert_eq!(sentence(plain), plain);
    }
    assert_eq!(
        sentence(r"\*a\* H\ :sub:`2`\ O ``a\b``\s"),
        r"*a* H2O `a\b`s"
    );
    assert_eq!(sentence(r"It is 10\ :sup:`3` m"), "It is 10^3 m");
    assert_eq!(sentence("**Use ``a``** in `b`:code:"), "Use `a` in `b`");
    assert_eq!(sentence("See :pep:`8`, :guilabel:`&Go`"), "See PEP 8, Go");
    assert_eq!(sentence("これは ``a``。"), "これは `a`。");
}

#[test]
fn references_find_their_targets() {
    let reading = read_among(
        ".. currentmodule:: ferry\n\nSee A_, `b c`_, d__, Fares_, :ref:`cost`, :doc:`E </e>`, \
         :class:`Boat`, :term:`Ramps <Ramp>`.\n\n.. _a: https://a.example/\n   x\n.. _B C: a_\n\
         __ https://d.example\n\n.. _cost:\n\nFares\n=====\n",
        &[("docs/conf.py", "")],
    );
    assert_eq!(
        first_text(&reading).plain(),
        "See A, b c, d, Fares, Fares, E, Boat, Ramps."
    );
    assert_eq!(
        links(&reading),
        [
            "https://a.example/x",
            "https://a.example/x",
            "https://d.example",
            "#fares",
            "anchor:cost",
            "../e",
            "anchor:ferry.Boat",
            "anchor:ramp"
        ]
    );
}

#[test]
fn substitutions_are_replaced_or_named_in_a_warning() {
    let reading = read_among(
        "|name| |tm| |copy| |shared| |release|\n\n.. |name| replace:: *Ferry*\n\
         .. |tm| unicode:: U+2122 .. mark\n.. include:: <isonum.txt>\n",
        &[(
            "docs/conf.py",
            "rst_epilog = '''\n.. |shared| replace:: Line\n'''",
        )],
    );
    assert_eq!(
        first_text(&reading).with_backticks(),
        "Ferry ™ © Line `|release|`"
    );
    assert_eq!(
        reading.warnings[0].message,
        "the value of `|release|` is left out"
    );
}

#[test]
fn footnotes_get_the_numbers_that_docutils_gives() {
    assert_eq!(
        blocks("A [#]_ b [#x]_ c [1]_.\n\n.. [1] One.\n.. [#x] Two.\n.. [#] Three."),
        [
            "L1 p A [3] b [2] c [1].",
            "L3 p [1] One.",
            "L4 p [2] Two.",
            "L5 p [3] Three."
        ]
    );
}

#[test]
fn hidden_text_is_never_read() {
    let text = "Shown.\n.. Secret.\n\n..\n   Secret.\n\n.. note: Secret.\n\n.. todo:: Secret.\n\n\
        .. only:: latex\n\n   Secret.\n\n.. raw:: latex\n\n   Secret.\n\n.. testcode::\n   :hide:\n\
        \n   secret()\n\n..\n\n   Quoted.\n\n.. only:: html or epub\n\n   Web.\n\n\
        .. only:: staff\n\n   Inside.";
    assert_eq!(
        blocks(text),
        [
            "L1 p Shown.",
            "L26 p Quoted.",
            "L30 p Web.",
            "L32-34 p [Only if staff] Inside."
        ]
    );
}

#[test]
fn an_entry_keeps_its_name() {
    let reading = read(
        ".. module:: ferry\n\n.. py:data:: TIMEOUT\n   :value: 30\n\n   Seconds to wait.\n\n   \
         .. versionchanged:: 2.0 It was\n      minutes.\n\n.. class:: Boat(size)\n\n   \
         .. method:: dock()\n\n      :param port: Where.\n\n\
         .. glossary::\n\n   Ramp\n   Gangway\n      \
         A bridge.\n",
    );
    assert_eq!(
        outline(&reading),
        [
            "L3-4 p [TIMEOUT] Value: 30",
            "L6 p [TIMEOUT] Seconds to wait.",
            "L8-9 p [TIMEOUT › Changed in version 2.0] It was minutes.",
            "L11-15 li0 [Boat(size) › dock()] Parameter port: Where.",
            "L19-21 p [Ramp, Gangway] A bridge.",
        ]
    );
    for anchor in [
        "ferry",
        "ferry.TIMEOUT",
        "ferry.Boat.dock",
        ".Boat",
        "gangway",
    ] {
        assert!(reading.anchors.contains(&anchor.to_owned()), "{anchor}");
    }
}

#[test]
fn lists_of_every_kind() {
    assert_eq!(
        blocks(
            "- one\n  more\n\n  #. two\n\n(a) first\n(b) second\n\nA. Smith came\nlate.\n\n\
             term\n   Meaning.\n\n-o FILE  Output.\n\n:Size: 3\n\n| verse\n| two"
        ),
        [
            "L1-2 li0 one more",
            "L4 li1 two",
            "L6 li0 (a) first",
            "L7 li0 (b) second",
            "L9-10 p A. Smith came late.",
            "L12-13 p [term] Meaning.",
            "L15 p [-o FILE] Output.",
            "L17 li0 Size: 3",
            "L19-20 p verse two",
        ]
    );
}

#[test]
fn listings_keep_their_text() {
    assert_eq!(
        blocks("Run::\n\n\ta *b*\n\t  c\n\nOr ::\n\n$ d\n\n>>> 1\n1\n"),
        [
            "L1 p Run:",
            "L3-4 code a *b*\n  c",
            "L6 p Or",
            "L8 code $ d",
            "L10-11 code >>> 1\n1"
        ]
    );
}

#[test]
fn a_listing_in_a_box_stays_a_listing() {
    assert_eq!(
        blocks(".. note::\n   Run::\n\n      a *b*"),
        ["L1-2 p [Note] Run:", "L4 code [Note] a *b*"]
    );
}

#[test]
fn each_value_stays_under_its_heading() {
    let grid = "\
+------+-----+-----+
| Port | Day | Fee |
+======+=====+=====+
| 東京 | closed    |
|      +-----+-----+
|      | -   | 5   |
+------+-----+-----+";
    assert_eq!(
        blocks(grid),
        ["L1-7 table Port | Day | Fee\n東京 | closed | closed\n東京 | - | 5"]
    );
    let simple = "\
===  ===  ===
  Fares   Tax
--------  ---
Day  Eve
===  ===  ===
1         long text
          goes on
===  ===  ===";
    assert_eq!(
        blocks(simple),
        ["L1-8 table Fares | Fares | Tax\nDay | Eve | \n1 |  | long text goes on"]
    );
    assert_eq!(
        blocks(".. list-table:: Fares\n\n   * - A\n     - B\n   * -\n     - ``2``"),
        ["L1-6 table [Fares] A | B\n | 2"]
    );
    assert_eq!(
        blocks(".. csv-table::\n   :header: \"A\", \"B\"\n\n   \"1, \"\"x\"\"\", 2"),
        ["L1-4 table A | B\n1, \"x\" | 2"]
    );
}

#[test]
fn a_table_whose_lines_do_not_fit_is_a_listing() {
    let table = "+---+---+\n| a | long |\n+---+---+";
    assert_eq!(blocks(table), [format!("L1-3 code {table}")]);
}

#[test]
fn includes_take_the_part_that_they_name() {
    let reading = read_among(
        ".. include:: ../part.inc\n   :start-after: START\n   :end-before: END\n\n\
         .. literalinclude:: /a.py\n   :pyobject: B.f\n\n\
         .. literalinclude:: /a.py\n   :lines: 1\n\n\
         .. literalinclude:: /a.py\n   :start-after: absent\n\n.. include:: page.rst\n",
        &[
            ("docs/part.inc", "No.\nSTART\nYes,\n*this*.\nEND\nNo."),
            (
                "docs/a.py",
                "import os\nclass B:\n  @x\n  def f():\n    pass\n  def g(): pass",
            ),
        ],
    );
    assert_eq!(
        outline(&reading),
        [
            "L1 p Yes, this.",
            "L5 code @x\ndef f():\n  pass",
            "L8 code import os"
        ]
    );
    let lines: Vec<_> = reading
        .warnings
        .iter()
        .map(|warning| warning.line)
        .collect();
    assert_eq!(lines, [Some(11), Some(14)]);
}

#[test]
fn a_figure_gives_an_image_and_a_caption() {
    let reading = read(".. figure:: plan.png\n   :alt: A plan\n\n   The deck.");
    assert_eq!(outline(&reading), ["L4 p The deck."]);
    assert_eq!(reading.images[0].target, "plan.png");
    assert_eq!(reading.images[0].description, "A plan");
}

#[test]
fn headers_become_fields() {
    let pep =
        "PEP: 333\nTitle: A long\n  title\nSuperseded-By: 3333\n\nAbstract\n========\n\nText.";
    for path in ["pep.rst", "pep.txt"] {
        let reading = read_first(&[(path, pep.as_bytes())]).unwrap();
        assert_eq!(
            Text::from_plain(&reading.fields[1].1).plain(),
            "A long title"
        );
        assert_eq!(reading.fields[2], ("Superseded-By".into(), "3333".into()));
        assert_eq!(reading.blocks.len(), 2);
    }
    let reading = read(":orphan:\n\nTitle\n=====\n\n:Status: Draft\n:Size: 3\n");
    assert_eq!(reading.fields[1], ("Status".into(), "Draft".into()));
    assert_eq!(outline(&reading), ["L3 h1 Title", "L7 li0 Size: 3"]);
}

#[test]
fn a_text_file_is_restructured_text_only_if_it_plainly_is() {
    let read_txt = |text: &str| outline(&read_first(&[("a.txt", text.as_bytes())]).unwrap());
    assert_eq!(read_txt(GUIDE), blocks(GUIDE));
    assert_eq!(
        read_txt("Take *two* of `these`."),
        ["L1 p Take *two* of `these`."]
    );
}

#[test]
fn growth_and_depth_are_limited() {
    let nested = read(&format!("{}deep", "- ".repeat(1000)));
    assert_eq!(
        nested.warnings[0].message,
        "text that is nested more than 32 deep is left out"
    );
    let long = "x".repeat(1 << 20);
    let recursive = read(&format!("|a|\n\n.. |a| replace:: {long} |a| |a| |a|"));
    assert!(first_text(&recursive).plain().len() < 20 << 20);
}

/// Pieces of markup, parted by `¦`.
const PIECES: &str = "\n¦\n\n¦   ¦\t¦.. ¦::¦`¦``¦*¦|¦_¦__ ¦:a:¦[#]¦\\¦- ¦1. ¦\
    +--+¦| a|¦== ==¦--¦é¦東¦\
    \u{301}¦<b>¦note:: ¦csv-table::¦list-table::¦glossary::¦class:: ¦\"";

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

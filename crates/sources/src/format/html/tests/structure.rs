//! Tests of lines, tables, lists, formulas and marks.

use evidence::{Content, Style};

use super::{blocks, outline, read, text};

#[test]
fn content_is_read_with_its_lines_and_the_site_around_it_is_not() {
    let reading = read(
        "<title>Tab &amp; more</title><style>p{}</style><p>Site banner\n\
         <main><nav><nav></nav>Home</nav>\n\
         <h1>Title<a href=#t>¶</a></h1><script>if (a<b) x()</script>\n<p>One\n\
         two &lt;b&gt;<ul><li>item</ul>\n\
         <pre><code class=language-sh>ls\n  -l</code></pre>\n\
         <table><tr><th>a<th>b<tr><td><p>1<td>2</table></main>Legal",
    );
    assert_eq!(reading.window_title.as_deref(), Some("Tab & more"));
    assert_eq!(
        outline(&reading),
        [
            "L3 h1 Title",
            "L4-5 p One two <b>",
            "L5 li0 item",
            "L6-7 code ls\n  -l",
            "L8 table a | b\n1 | 2"
        ]
    );
}

#[test]
fn each_value_stays_under_its_heading() {
    let page = "<table><caption>Fares</caption><tfoot><tr><td>All<td colspan=2>9</tfoot>\
                <thead><tr><th rowspan=2>Route<th colspan=2>Fare<tr><th>Adult<th>Child</thead>\
                <tbody><tr><td rowspan=0>North<td><td>4<tr><td class=sr-only>x<td hidden>y<td>5\
                <tbody><tr><td>South<td><img src=y.png alt=Yes><td>6</table>";
    assert_eq!(
        blocks(page),
        [
            "table [Fares] Route | Fare | Fare\nRoute | Adult | Child\nNorth |  | 4\nNorth |  | 5\n\
          South | Yes | 6\nAll | 9 | 9"
        ]
    );
}

#[test]
fn a_layout_table_is_no_table() {
    assert_eq!(
        blocks("<table><tr><td><td>Note<tr><td>Mind it.</table>"),
        ["p Note", "p Mind it."]
    );
    assert_eq!(
        blocks("<table role=presentation><tr><td>a<td>b</table>"),
        ["p a", "p b"]
    );
    let nested = "<table><tr><td>Left<td><h2>Fares</h2><table><tr><td>a<td>b</table></table>";
    assert_eq!(blocks(nested), ["p Left", "h2 Fares", "table a | b"]);
    let listing = "<table><tr><td class=linenos><pre>1\n2</pre><td><pre>a\n b</pre></table>";
    assert_eq!(blocks(listing), ["code a\n b"]);
}

#[test]
fn a_term_labels_its_definition() {
    let page = "<dl><dt>-q<dt>--quiet<dd>Says less.<div><dt>Alone</div></dl><dl><dd>Indented.</dl>";
    assert_eq!(
        blocks(page),
        ["p [-q, --quiet] Says less.", "p Alone", "p Indented."]
    );
}

#[test]
fn items_keep_the_numbers_that_the_page_shows() {
    let page = "<ol start=4><li>a<li hidden>x<li>b<li value=9>c<li>d</ol>\
                <ol reversed><li>e<li>f</ol>";
    let numbers: Vec<_> = read(page)
        .blocks
        .iter()
        .filter_map(|block| match block.content {
            Content::Item { number, .. } => number,
            _ => None,
        })
        .collect();
    assert_eq!(numbers, [4, 5, 9, 10, 2, 1]);
    let lettered = "<ol type=a start=27><li>x</ol><ol type=I start=14><li><p>y</ol>";
    assert_eq!(blocks(lettered), ["li0 (aa) x", "li0 (XIV) y"]);
}

#[test]
fn words_bullets_make_items() {
    let page = "<p style='mso-list:l0 level2 lfo1'><![if !supportLists]>\
                <span style='mso-list:Ignore'>o<span>&nbsp;</span></span><![endif]>Rope</p>";
    assert_eq!(blocks(page), ["li1 Rope"]);
}

#[test]
fn no_mark_changes_a_number() {
    for (html, plain) in [
        ("10<sup>3</sup> on the 1<sup>st</sup>", "10^3 on the 1st"),
        ("2<sup>n+1</sup> or (a+b)<sup>2</sup>", "2^(n+1) or (a+b)^2"),
        ("10<sup>–3</sup> or 10<sup>-3</sup>", "10^–3 or 10^-3"),
        ("101<sub>2</sub> in H<sub>2</sub>O", "101_2 in H2O"),
        ("1<sup>1</sup>&frasl;<sub>2</sub> cups", "1 1⁄2 cups"),
        (
            "1<span class=sr-only>+</span><span>1</span>⁄<span>2</span>",
            "1 1⁄2",
        ),
        ("<a class=fn href=#fn.new>new</a>", "new"),
        ("costs 5<sup><a href=#fn1>1</a></sup>", "costs 5[1]"),
        ("costs 5<a href=#n><sup>1</sup></a>", "costs 5[1]"),
        ("costs 5<a class=footnote-ref href=#n>1</a>", "costs 5[1]"),
        ("since 2019.<sup>3</sup>", "since 2019.[3]"),
        ("<sup>1</sup>5 mg", "1 5 mg"),
        (
            "<style>.c{vertical-align:super}</style>10<span class=c>6</span>",
            "10^6",
        ),
        ("5 <span style='font-family:Symbol'>m</span>g", "5 μg"),
    ] {
        assert_eq!(text(html), plain);
    }
}

#[test]
fn formulas_are_written_on_one_line() {
    let half = "<mfrac><mn>1</mn><mn>2</mn></mfrac>";
    assert_eq!(
        text(&format!("Take 1<math>{half}</math> tablets")),
        "Take 1 1/2 tablets"
    );
    assert_eq!(
        text(&format!("<math><mn>2</mn>{half}<mi>x</mi></math>")),
        "2 1/2 x"
    );
    let drawn = "<span><span style='display:none'><math><semantics><msqrt><msup><mi>x</mi>\
                 <mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></msup></msqrt>\
                 <annotation>tex</annotation></semantics></math></span>\
                 <span aria-hidden=true>xn+1</span></span>";
    assert_eq!(text(drawn), "√(x^(n+1))");
}

#[test]
fn a_formula_that_a_line_would_misstate_is_left_out_with_a_warning() {
    let reading = read("<p>Take\n<math><menclose><mn>12</mn></menclose></math> now.");
    assert_eq!(outline(&reading), ["L1-2 p Take […] now."]);
    assert_eq!(reading.warnings[0].line, Some(2));
}

#[test]
fn struck_text_stays_struck() {
    let page = "<del><p>One.<p>Two.</del><p style='text-decoration:line-through'>Three.<p>Four.";
    let reading = read(page);
    let texts = reading.blocks.iter().filter_map(|block| block.prose());
    let struck: Vec<_> = texts
        .map(|text| text.marks().iter().any(|mark| mark.style == Style::Struck))
        .collect();
    assert_eq!(struck, [true, true, true, false]);
}

#[test]
fn the_title_of_a_panel_a_card_or_a_fieldset_labels_its_text() {
    for html in [
        "<div class=panel><div class=panelHeader><b>Never</b></div>\
         <div class=panelContent><p>Jump.</p></div></div>",
        "<div class=card><div class=card-header>Never</div><div class=card-body>Jump.</div></div>",
        "<fieldset><legend>Never</legend><p>Jump.</p></fieldset>",
        "<blockquote><p><b>Never</b></p><p>Jump.</p></blockquote>",
    ] {
        assert_eq!(blocks(html), ["p [Never] Jump."], "in {html}");
    }
    assert_eq!(
        blocks("<div class=panel><div class=title>Guide</div><h2>Fares</h2><p>Pay.</p></div>"),
        ["p Guide", "h2 Fares", "p Pay."]
    );
}

#[test]
fn an_icon_in_a_sentence_is_read_as_its_description() {
    assert_eq!(
        text("<p>Dogs are <img alt=not> allowed <img alt=here>.</p><p><img alt=Dog></p>"),
        "Dogs are not allowed here."
    );
}

//! Tests of what is hidden and never read, and of what is folded away and read under its title.

use super::{blocks, text};

#[test]
fn hidden_text_is_never_read() {
    for hidden in [
        "<!-- Old. -->",
        "<span hidden>Old.</span>",
        "<span aria-hidden=true>Old.</span>",
        "<b style='DISPLAY : None !important'>Old.</b>",
        "<i style='visibility:hidden'>Old.</i>",
        "<span style='font-size:0px'>Old.</span>",
        "<span style='opacity:0'>Old.</span>",
        "<span style='position:absolute;left:-9999px'>Old.</span>",
        "<span style='height:0;overflow:hidden'>Old.</span>",
        "<span style='mso-hide:all'>Old.</span>",
        "<span class='x sr-only'>Old.</span>",
        "<template><p>Old.</p></template>",
        "<noscript>Old.</noscript>",
        "<button aria-controls=a>Open</button><template id=a>Old.</template>",
        "<style>/* } */ p, .a { display: none }</style><span class=a>Old.</span>",
        "<span id=a>Old.</span><style><!-- span#a{visibility:hidden} --></style>",
        "<a class=msocomanchor href=#_msocom_1>[A1]</a>",
        "<sup><a href=#cmnt1>[a]</a></sup>",
    ] {
        assert_eq!(
            text(&format!("<div>New {hidden} fare.")),
            "New fare.",
            "{hidden}"
        );
    }
}

#[test]
fn the_comments_of_reviewers_are_not_read() {
    let page = "<p>Text.</p><div style='mso-element:comment-list'><p>Too high?</div>\
                <div><p><a href=#cmnt_ref1>[a]</a>Too low?</p></div>";
    assert_eq!(text(page), "Text.");
}

#[test]
fn text_that_a_wide_screen_shows_is_read() {
    for shown in [
        "<style>@media print { .a { display: none } }</style><p class=a>",
        "<style media=print>.a { display: none }</style><p class=a>",
        "<style>.a.b { display: block } .a { display: none }</style><p class='a b'>",
        "<style>.a{display:none} @media (min-width:9em){.a{display:block}}</style><p class=a>",
        "<style>.other .a { display: none }</style><p class=a>",
        "<style>.a { display: none }</style><p class=a style='display:block'>",
        "<p class='hidden md:block'>",
        "<p hidden=until-found>",
        "<div style='font-size:0'><p>",
        "<div aria-hidden=true><main>",
    ] {
        assert_eq!(text(&format!("{shown}Seen.")), "Seen.", "{shown}");
    }
}

#[test]
fn a_hidden_element_ends_where_html_says() {
    assert_eq!(text("<ul><li hidden>Old<li>New</ul>After"), "New / After");
    assert_eq!(text("<p hidden>Old<div>New</div>"), "New");
    assert_eq!(
        text("<table><tr hidden><td>Old<tr><td>a<td>b</table>"),
        "a | b"
    );
    assert_eq!(text("<div><span hidden>Old</div>New"), "New");
}

#[test]
fn tabs_are_read_under_their_titles() {
    for page in [
        "<div><ul role=tablist><li role=tab>Linux<li role=tab>Windows</ul>\
         <div><div role=tabpanel>Use apt.</div><div role=tabpanel hidden>Use winget.</div></div>",
        "<div><button role=tab id=w>Windows</button><button role=tab id=l>Linux</button></div>\
         <div role=tabpanel aria-labelledby=l>Use apt.</div>\
         <div role=tabpanel aria-labelledby=w hidden>Use winget.</div>",
        "<div class=tabbed-set><div class=tabbed-labels><label>Linux</label><label>Windows</label>\
         </div><div class=tabbed-content><div class=tabbed-block>Use apt.</div>\
         <div class=tabbed-block>Use winget.</div></div></div>",
        "<ul class=nav><li><a data-toggle=tab href=#l>Linux</a>\
         <li><a data-toggle=tab href=#w>Windows</a></ul><div class=tab-pane id=l>Use apt.</div>\
         <div class=tab-pane id=w style='display:none'>Use winget.</div>",
        "<details open><summary>Linux</summary>Use apt.</details>\
         <details><summary>Windows</summary>Use winget.</details>",
    ] {
        assert_eq!(
            blocks(page),
            ["p [Linux] Use apt.", "p [Windows] Use winget."],
            "{page}"
        );
    }
}

#[test]
fn a_box_keeps_its_title() {
    for page in [
        "<div class='admonition danger'><p class=admonition-title>Never do this<p>Jump.</div>",
        "<aside class=warning><h3>Never do this</h3><p>Jump.</aside>",
        "<aside><strong>Never do this:</strong><p>Jump.</aside>",
        "<div class='theme-admonition alert alert--danger'><div class=admonitionHeading_a>\
         <span class=admonitionIcon_b></span>Never do this</div>\
         <div class=admonitionContent_c><p>Jump.</div></div>",
    ] {
        assert_eq!(blocks(page), ["p [Never do this] Jump."], "{page}");
    }
    let untitled = "<div class='confluence-information-macro confluence-information-macro-warning'>\
                    <div class=confluence-information-macro-body><p>Jump.</div></div>";
    assert_eq!(blocks(untitled), ["p [Warning] Jump."]);
    assert_eq!(blocks("<p class=note>Note: jump."), ["p Note: jump."]);
}

#[test]
fn a_title_with_nothing_under_it_is_text() {
    assert_eq!(
        blocks("<details><summary>Closed.</summary></details>"),
        ["p Closed."]
    );
    assert_eq!(
        blocks("<div class=warning><b>Do not jump.</b></div>"),
        ["p [Warning] Do not jump."]
    );
}

use super::*;
use crate::format::markdown::{markdown_as_plain, read};

#[test]
fn blocks_know_their_lines() {
    let file = "---\ntitle: A: b\ntags: [x, y]\n---\n# One {#id}\n\nA *wrapped*\nline `of\n\
            code`\n\n- first\n  - inner\n\n\
                    `ls -l`\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```rust,ignore\nlet x;\n```\n";
    let reading = read(file);
    assert_eq!(
        reading.fields,
        [
            ("title".into(), "A: b".into()),
            ("tags".into(), "x, y".into())
        ]
    );
    assert_eq!(
        outline(&reading),
        [
            "L5 h1 One",
            "L7-9 p A wrapped line of code",
            "L11 li0 first",
            "L12 li1 inner",
            "L14 code ls -l",
            "L16-18 table a | b\n1 | 2",
            "L20-22 code let x;",
        ]
    );
}

#[test]
fn formatting_tags_go_and_other_angle_brackets_stay() {
    let reading = read(
        "A <span class=\"x\">Vec<T></span> and <script>.<!-- no -->\n\n<div>\nBoxed.\n</div>\n",
    );
    assert_eq!(
        outline(&reading),
        ["L1 p A Vec<T> and <script>.", "L4 p Boxed."]
    );
}

#[test]
fn prose_that_looks_like_markup_stays() {
    for text in [
        "It rose by 50% and then by 20%.",
        "It is 100%% sure, or 50%% at least.",
        "%PATH% names the folders.",
        "Use %%time and %%bash in a cell.",
        "Put {braces} or {a=1} or {:?} or {{ name }} there.",
        "A Vec<T> holds a Box<Node>, and <input> is a file.",
        "It costs $5, or $10 with a car, or $3/$4 for a child.",
        "Look in $HOME/$USER and $A:$B.",
        "Either a == b and c == d, or a==b and c==d.",
        "C++ and C++17 have i++ and j++.",
        "See #12, the #general channel and #include lines.",
        "It left at 10:30:15 from a::x::b.",
        "import duties come from \"the state\" and others.",
        "export controls apply.",
        "Write {% if x %} or {% raw %} before {{ name }}, and 2^3^4.",
        "Read m[row][column] and [1][2] with x ^2",
        "Open https://example.org/a%%b==c==d%%e now.",
        "!!! Mind the ramp !!!",
    ] {
        assert_eq!(prose("a.md", text), text);
    }
    assert_eq!(
        prose("a.md", "It rose by 50\n% in a year."),
        "It rose by 50 % in a year."
    );
}

#[test]
fn markup_inside_code_stays() {
    let markup = "%% a %% {/* b */} <!-- c --> {{< d >}} {% e %} <F /> $g$ ==h== [[i]]";
    for path in ["a.md", "a.mdx", "a.qmd"] {
        let inline = format!("Write `{markup}` here.");
        assert_eq!(prose(path, &inline), inline);
        let fenced = format!("> - ~~~\n>   % {markup}\n>   :::note\n>   ~~~");
        assert_eq!(blocks(path, &fenced), [format!("code % {markup}\n:::note")]);
    }
    assert_eq!(
        blocks("a.md", &format!("- a\n\n      {markup}"))[1],
        format!("code {markup}")
    );
    assert_eq!(
        prose("a.md", "Write `a\n%% b %%` here."),
        "Write `a %% b %%` here."
    );
    assert_eq!(
        blocks("a.md", "<pre>\n% a\n\n%% b %%\n</pre>"),
        ["code % a\n\n%% b %%"]
    );
}

#[test]
fn comments_and_hidden_text_are_never_read() {
    for comment in [
        "<!-- secret\n\n```\nsecret -->",
        "{/* secret\n\nsecret */}",
        "{ /* secret } */ }",
        "%% secret %%",
        "%%\nsecret\n\n# secret\n%%",
        "% secret\n% secret",
        "[//]: # (secret (very))",
        "[comment]: <> (secret\nsecret)",
        "{% comment %}\nsecret\n\nsecret\n{% endcomment %}",
        "{%- comment -%}secret{%- endcomment -%}",
        "{% # secret %}",
        "{% if false %}\nsecret\n{% endif %}",
        "{# secret #}",
        "{{/* secret */}}",
        "{{< comment >}}\nsecret\n{{< /comment >}}",
        "{::comment}\nsecret\n{:/comment}",
        "{>> secret <<}",
        "<div hidden>\n\n<div>secret</div>\n\nsecret\n\n</div>",
        "<span style=\"display: none\">secret</span>",
        "<style>\nsecret\n\nsecret\n</style>",
        "::: {.hidden}\n::: a\nsecret\n:::\nsecret\n:::",
        "[secret]{.hidden}",
    ] {
        for path in ["a.md", "a.mdx"] {
            for gap in ["\n", "\n\n"] {
                let text = prose(path, &format!("Before.{gap}{comment}{gap}After."));
                assert_eq!(text.replace('\n', " "), "Before. After.", "{comment}");
            }
        }
    }
    assert_eq!(
        prose("a.md", "It <!-- a\n\nb --> leaves %%c%% at {/* d */} 8."),
        "It leaves at 8."
    );
}

#[test]
fn a_comment_that_is_never_closed_gets_a_warning() {
    for opening in ["<!--", "%%"] {
        let reading = read(&format!("Shown.\n\n{opening}\nHidden."));
        assert_eq!(outline(&reading), ["L1 p Shown."]);
        assert_eq!(reading.warnings[0].line, Some(3));
    }
}

#[test]
fn alerts_and_details_keep_their_titles() {
    let file = "> [!WARNING]\n> Mind the ramp.\n\n<details>\n<summary>Never <b>do</b> `this`\
        </summary>\nBoard *late*.\n\n</details>\nWait.";
    assert_eq!(
        outline(&read(file)),
        [
            "L1-2 p [Warning] Mind the ramp.",
            "L5-6 p [Never do this] Board late.",
            "L9 p Wait."
        ]
    );
}

#[test]
fn a_table_in_html_may_hold_markdown() {
    let file = "<table>\n<tr><th>Route</th><th>Fare</th></tr>\n\n<tr><td rowspan=\"2\">\n\n\
        **North**\n\n</td><td>5</td></tr>\n    <tr><td>6</td></tr>\n</table>\n\nAfter.";
    assert_eq!(
        outline(&read(file)),
        [
            "L1-10 table Route | Fare\nNorth | 5\nNorth | 6",
            "L12 p After."
        ]
    );
}

#[test]
fn tasks_footnotes_and_maths_lose_their_markup() {
    let file = "- [x] Book[^1]\n- [ ] Pay $a_1 * b_1$\n\n$$\nx^2\n- y\n$$\n\n[^1]: By phone.";
    assert_eq!(
        outline(&read(file)),
        [
            "L1 li0 ☑ Book",
            "L2 li0 ☐ Pay a_1 * b_1",
            "L4-7 code x^2\n- y",
            "L9 p By phone."
        ]
    );
}

#[test]
fn images_are_noted_and_not_quoted() {
    let reading = read("A <img src=\"a.png\" alt=\"Ramp\"> b\n\n![The `deck`](b.png){ width=9 }");
    assert_eq!(outline(&reading), ["L1 p A Ramp b"]);
    assert_eq!(images(&reading), ["a.png", "b.png"]);
    assert_eq!(reading.images[1].description, "The deck");
}

#[test]
fn a_link_from_the_root_of_a_site_finds_its_page() {
    let page = (
        "site/docs/a/b.md",
        "See [fares](/fares/#cars) and <a href=\"c.md\">more</a>.",
    );
    let reading = read_texts(&[page, ("site/docs/fares/index.md", "")]);
    assert_eq!(links(&reading), ["../fares/index.md", "c.md"]);
}

#[test]
fn text_that_beleg_wrote_has_no_dialect() {
    assert_eq!(
        markdown_as_plain("% a %% b %% $c$ {% d %}"),
        "% a %% b %% $c$ {% d %}"
    );
}

#[test]
fn an_icon_between_words_is_read_as_its_description() {
    for icon in ["![not](x.png)", "<img src=\"x.png\" alt=\"not\">"] {
        assert_eq!(
            prose("a.md", &format!("{icon} Dogs are {icon} allowed. {icon}\n")),
            "Dogs are not allowed."
        );
    }
}

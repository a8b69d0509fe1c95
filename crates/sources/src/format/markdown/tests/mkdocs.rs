use super::*;

#[test]
fn a_box_may_stand_in_a_list_item() {
    let file = "1.  Step\n\n    !!! tip\n\n        Go slowly.\n\n2.  Next";
    assert_eq!(
        outline(&read_texts(&[("a.md", file)])),
        ["L1 li0 Step", "L3-5 p [Tip] Go slowly.", "L7 li0 Next"]
    );
}

#[test]
fn a_box_holds_prose_and_code_stays_code() {
    let file = "???+ danger \"Never `rm`\"\n\tNever run it.\n\n    === \"On Linux\"\n\n\
        \x20       ```\n        !!! x\n        ```\n\n/// tab | Mac\n    select: true\nRest.\n\
        ///\nEnd.";
    assert_eq!(
        outline(&read_texts(&[("a.md", file)])),
        [
            "L1-2 p [Never rm] Never run it.",
            "L4-8 code [Never rm › On Linux] !!! x",
            "L10-12 p [Mac] Rest.",
            "L14 p End.",
        ]
    );
}

#[test]
fn a_box_with_only_a_title_keeps_it() {
    assert_eq!(
        blocks("a.md", "!!! note \"Dogs are free.\"\n\nEnd."),
        ["p Dogs are free.", "p End."]
    );
}

#[test]
fn attributes_keys_and_icons_go() {
    let file = "# Keys { #keys }\n\n\
        :material-ferry:{ .lg } Press ++ctrl+c++ or [stop](a.md){ .button }\n\
        and ==wait== for [`Ferry`][ferry.Ferry] {--not--}.\n{: .lead }\n\n*[HTML]: A language\n\n\
        [TOC]";
    assert_eq!(blocks("a.md", file)[0], "h1 Keys");
    assert_eq!(
        prose("a.md", file),
        "Press `Ctrl+C` or stop and wait for `Ferry` ~~not~~."
    );
}

#[test]
fn emphasis_may_start_with_an_icon() {
    assert_eq!(
        prose(
            "a.md",
            "__:material-star: Goal__ and **<img src=a.png> aim**"
        ),
        "Goal and aim"
    );
}

#[test]
fn wrappers_hold_markdown_and_mkdocstrings_shows_nothing() {
    let file = "<div class=\"grid\" markdown>\n- **One**\n</div>\n\n::: ferry.book\n    options:\n\
        \x20     heading: x\n\nEnd.";
    assert_eq!(blocks("a.md", file), ["li0 One", "p End."]);
}

#[test]
fn a_definition_keeps_its_term() {
    let file = "`timeout`\n\n:   In seconds.\n\n    At most 9.\n\nRetries\n: Three.\n: Or four.\n\
        Port\n: 80\n\nEnd.";
    assert_eq!(
        blocks("a.md", file),
        [
            "p [timeout] In seconds.",
            "p [timeout] At most 9.",
            "p [Retries] Three.",
            "p [Retries] Or four.",
            "p [Port] 80",
            "p End.",
        ]
    );
}

#[test]
fn snippets_and_the_includes_of_mdbook_stand_on_their_line() {
    let page = "--8<-- \"note.md\"\n\n```rust title=\"Main\"\n{{#include ../a.rs:body}}\n```\n\n\
        ```\n--8<-- \"a.rs:1:1\"\n```\n\n{{#include gone.md}}\n";
    let code = "use a;\n// ANCHOR: body\nrun();\n// ANCHOR_END: body\n";
    let reading = read_texts(&[
        ("docs/a.md", page),
        ("note.md", "!!! tip\n\n    Go.\n\nOn."),
        ("a.rs", code),
    ]);
    assert_eq!(
        outline(&reading),
        [
            "L1 p [Tip] Go.",
            "L1 p On.",
            "L3-5 code [Main] run();",
            "L7-9 code use a;"
        ]
    );
    assert_eq!(reading.warnings[0].line, Some(11));
}

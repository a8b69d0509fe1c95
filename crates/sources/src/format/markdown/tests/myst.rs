use super::*;

#[test]
fn roles_and_targets_become_links_and_anchors() {
    let file = "(Ferry-Guide)=\n# Guide\n\nCall {py:func}`~ferry.book`, as {ref}`the\n\
        fares <fares>`, {doc}`b` and [](#cars) [say](how:to).\n%Old.";
    let reading = read_texts(&[("a.md", file), ("b.md", "")]);
    assert_eq!(
        outline(&reading),
        [
            "L2 h1 Guide",
            "L4-5 p Call book(), as the fares, b and cars say."
        ]
    );
    assert_eq!(
        links(&reading),
        [
            "anchor:ferry.book",
            "anchor:fares",
            "b",
            "anchor:cars",
            "anchor:how:to"
        ]
    );
    assert_eq!(reading.anchors, ["ferry-guide"]);
}

#[test]
fn directives_hold_prose_or_code() {
    let file = "````{warning} Never\n:class: red\nboard.\n```{code-block} sh\n---\nlinenos: true\n\
        ---\n\
        ls\n```\n````\n\n::::{tab-set}\n:::{tab-item} Linux\n:sync: a\n\nRun.\n:::\n::::\n\n\
        ```{versionadded} 2.0\nCars.\n```\n\n```{todo}\nSecret.\n```\n\n\
        ```{code-cell} python\n:tags: [remove-cell]\nsecret()\n```\n\n\
        ```{py:data} TIMEOUT\nIn seconds.\n```";
    assert_eq!(
        blocks("a.md", file),
        [
            "p [Warning] Never board.",
            "code [Warning] ls",
            "p [Linux] Run.",
            "p [Added in version 2.0] Cars.",
            "p [TIMEOUT] In seconds.",
        ]
    );
}

#[test]
fn tables_glossaries_and_restructured_text_are_read() {
    let file = "```{list-table} Fares\n:header-rows: 1\n\n* - Route\n  - Car\n  - Dog\n\
        * - North\n  -\n  - 2\n```\n\n\
        ```{glossary}\nRamp\n  The way in.\n\nDeck\n  The floor.\n```\n\n\
        ```{eval-rst}\n.. note:: Use ``rst``.\n```";
    assert_eq!(
        outline(&read_texts(&[("a.md", file)])),
        [
            "L1-10 table [Fares] Route | Car | Dog\nNorth |  | 2",
            "L13-14 p [Ramp] The way in.",
            "L16-17 p [Deck] The floor.",
            "L21 p [Note] Use rst.",
        ]
    );
}

#[test]
fn contents_includes_and_substitutions_are_resolved() {
    let page = "---\nmyst:\n  substitutions:\n    ship: the **ferry**\n---\n\
        Take {{ ship }} at {{ hour }}.\n\n\
        ```{toctree}\n:hidden:\nFares <fares>\nb\n```\n\n```{include} b.md\n\
        :start-after: <!-- go -->\n```\n\n\
        ```{literalinclude} c.py\n:lines: 2\n```";
    let reading = read_texts(&[
        ("a.md", page),
        ("b.md", "No.\n<!-- go -->\nYes."),
        ("c.py", "a\nb\n"),
    ]);
    assert_eq!(
        outline(&reading),
        ["L6 p Take the ferry at […].", "L14 p Yes.", "L18 code b"]
    );
    assert_eq!(reading.contents_links, ["fares", "b"]);
}

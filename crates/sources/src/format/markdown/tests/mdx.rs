use super::*;

#[test]
fn statements_and_tags_go_and_labels_stay() {
    let file = r#"import {
  Tabs,
} from "@theme/Tabs";
export const a = {
  b: 1,

  c: 2,
};

<Tabs groupId="os" values={[{ label: "a > b" }]}>
  <TabItem
    label="Linux">
    - Install **it**.
      - Then run it.

    ```sh
    run
    ```
  </TabItem>
  <TabItem value="mac">Drag it.</TabItem>
</Tabs>

<Callout type="warning">Cars arrive <Em>early</Em>.</Callout>
<Video id="x" />
"#;
    assert_eq!(
        outline(&read_texts(&[("a.mdx", file)])),
        [
            "L11-13 li0 [Linux] Install it.",
            "L14 li1 [Linux] Then run it.",
            "L16-18 code [Linux] run",
            "L20 p [mac] Drag it.",
            "L23 p [Warning] Cars arrive early.",
        ]
    );
}

#[test]
fn an_expression_is_its_value_or_a_gap() {
    let file =
        "---\ntitle: Ferry\n---\nThe {frontMatter.title}{' '}costs {price * 2} or <Fare /> euros.";
    let reading = read_texts(&[("a.mdx", file)]);
    assert_eq!(
        outline(&reading),
        ["L4 p The Ferry costs […] or […] euros."]
    );
    assert_eq!(reading.warnings.len(), 1);
}

#[test]
fn colon_boxes_nest_and_have_titles() {
    let file = "::::danger[Not *here*]\nDogs.\n:::tip\nCats.\n:::\n::::\n\n\
        ::: details Why not\nRules.\n:::\n\n::: code-group\n```sh [npm]\nnpm i\n```\n:::\nEnd.";
    assert_eq!(
        blocks("a.md", file),
        [
            "p [Not here] Dogs.",
            "p [Not here › Tip] Cats.",
            "p [Why not] Rules.",
            "code [npm] npm i",
            "p End.",
        ]
    );
}

#[test]
fn partials_are_included_and_links_are_kept() {
    let page = "import Part from './_part.mdx'\n\n<Part />\n\nSee <Link to=\"b.md\">fares</Link>.";
    let reading = read_texts(&[("a.mdx", page), ("_part.mdx", "Shared text.")]);
    assert_eq!(outline(&reading), ["L3 p Shared text.", "L5 p See fares."]);
    assert_eq!(links(&reading), ["b.md"]);
}

#[test]
fn html_with_javascript_is_read() {
    let file = "<div style={{ margin: 0 }}>\n\
        A <span style={{ color: 'red' }}>**red**</span> flag.\n\
        </div>\n\n<p style={{ display: 'none' }}>Secret.</p>";
    assert_eq!(blocks("a.mdx", file), ["p A red flag."]);
}

#[test]
fn the_title_of_a_card_labels_its_description() {
    assert_eq!(
        blocks(
            "a.mdx",
            "<Card title=\"Never\" description=\"Jump.\" />\n\nSit.\n"
        ),
        ["p [Never] Jump.", "p Sit."]
    );
}

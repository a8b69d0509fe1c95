use super::*;

#[test]
fn shortcodes_give_links_boxes_code_and_images() {
    let page = r#"See [fares]({{< relref "/docs/fares" >}}) for {{< term id="a" text="cars" >}}.

{{% alert title="Never" color="warning" %}}
Board **late**.
{{% /alert %}}

{{< highlight go "linenos=table" >}}
a := *b*
{{< /highlight >}}

{{< figure src="map.png" caption="The route." >}}

{{< youtube abc >}}
"#;
    let reading = read_texts(&[("content/blog/a.md", page), ("content/docs/fares.md", "")]);
    assert_eq!(
        outline(&reading),
        [
            "L1 p See fares for cars.",
            "L3-4 p [Never] Board late.",
            "L7-9 code a := *b*",
            "L11 p The route."
        ]
    );
    assert_eq!(links(&reading), ["../docs/fares.md"]);
    assert_eq!(images(&reading), ["map.png"]);
}

#[test]
fn a_sentence_shows_where_unknown_text_is_missing() {
    for unknown in [
        "{{ site.limit }}",
        "{{< limit >}}",
        "\n{{% limit %}}\n",
        "{% include limit.html %}",
        "{% if a %}five{% else %}six{% endif %}",
    ] {
        let reading = read_texts(&[("a.md", &format!("Take at most {unknown} bags."))]);
        assert_eq!(
            reading.blocks[0].plain(),
            "Take at most […] bags.",
            "{unknown}"
        );
        assert_eq!(reading.warnings[0].code, "unread-text");
    }
}

#[test]
fn liquid_gives_links_values_and_code() {
    let page = r#"---
title: Ferry
---
* Contents
{:toc}

The {{ page.title }} has [fares]({{ site.baseurl }}{% link _docs/fares.md %}), [news][n]
and [cars]({{ "/cars/" | relative_url }}). {% assign a = 1 %}
{: .lead}

[n]: {% post_url 2031-04-05-news %}

{% highlight ruby %}
{% raw %}puts {{ a }}{% endraw %}
{% endhighlight %}

Write {% raw %}{{ name }}{% endraw %} there.

{% include part.md %}
"#;
    let reading = read_texts(&[
        ("a.md", page),
        ("_docs/fares.md", ""),
        ("_includes/part.md", "Shared."),
    ]);
    assert_eq!(
        outline(&reading),
        [
            "L7-8 p The Ferry has fares, news and cars.",
            "L13-15 code puts {{ a }}",
            "L17 p Write {{ name }} there.",
            "L19 p Shared.",
        ]
    );
    assert_eq!(
        links(&reading),
        ["_docs/fares.md", "2031-04-05-news", "/cars/"]
    );
    assert!(reading.warnings.is_empty());
}

#[test]
fn conditions_and_hints_label_their_text() {
    let file = "{% if summer %}\nFree.\n{% else %}\nFive.\n{% endif %}\n\n\
        {% hint style=\"danger\" %}\nWait.\n{% endhint %}\nEnd.";
    assert_eq!(
        blocks("a.md", file),
        [
            "p [If summer] Free.",
            "p [Otherwise] Five.",
            "p [Danger] Wait.",
            "p End."
        ]
    );
}

#[test]
fn a_tab_of_a_code_pane_holds_code() {
    let file = "{{< tabpane >}}\n{{< tab header=\"C\" >}}\n#include <a.h>\n{{< /tab >}}\n\
        {{% tab header=\"Why\" %}}\nIt is *fast*.\n{{% /tab %}}\n{{< /tabpane >}}";
    assert_eq!(
        blocks("a.md", file),
        ["code [C] #include <a.h>", "p [Why] It is fast."]
    );
}

#[test]
fn hugo_and_obsidian_have_no_variables() {
    for file in [
        "+++\na = 1\n+++\nUse {{title}} in Templates.",
        "---\ntitle: A\n---\nUse {{title}} in [[Templates]].",
    ] {
        assert_eq!(prose("a.md", file), "Use {{title}} in Templates.");
    }
}

#[test]
fn a_variable_alone_on_its_line_shows_that_the_file_is_a_template() {
    assert_eq!(
        prose("a.md", "{{ table }}\n\nUse {{ version }} here."),
        "Use […] here."
    );
}

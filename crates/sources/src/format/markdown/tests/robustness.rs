use proptest::prelude::*;

use super::*;

/// Pieces of every dialect's markup, separated by `¦`.
const PIECES: &str = "\n¦\n¦\n¦\n\n¦ ¦    ¦\t¦> ¦- ¦1. ¦# ¦: ¦ä¦word¦```¦~~~¦`¦:::¦///¦{note}¦\
    {list-table}¦{glossary}¦{eval-rst}¦{include} b.md¦:a: b¦---¦!!! note¦=== \"a\"¦\"¦'¦{¦}¦{{¦}}¦\
    {{< ¦ >}}¦{% ¦ %}¦if¦else¦endif¦raw¦endraw¦highlight¦/highlight¦<¦>¦<A>¦</A>¦<A ¦/>¦title=¦\
    <div>¦\
    </div>¦<details>¦</details>¦<summary>¦</summary>¦<table>¦<td>¦</table>¦<pre>¦</pre>¦<!--¦-->¦\
    %%¦%¦\
    [¦]¦(¦)¦[[¦]]¦![[b]]¦[!a]¦[^a]:¦^[¦$¦$$¦==¦++¦|¦\\¦\\begin{a}¦\\end{a}¦{.a}¦#a¦@a¦://¦import ¦\
    export const ¦--8<--¦{{#include b.md}}";

fn mangled() -> impl Strategy<Value = String> {
    let pieces: Vec<_> = PIECES.split('¦').collect();
    prop::collection::vec(prop::sample::select(pieces), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::testing::seeded(1000))]

    #[test]
    fn any_mix_of_markup_is_cited_within_the_file(file in mangled(), other in mangled()) {
        let line_count = file.split('\n').count() as u32;
        for path in ["a.md", "a.mdx", "a.qmd"] {
            for block in read_texts(&[(path, &file), ("b.md", &other)]).blocks {
                let place = block.place;
                prop_assert!(1 <= place.first && place.first <= place.last, "{path} {place}");
                prop_assert!(place.last <= line_count, "{path} {place}");
            }
        }
    }
}

#[test]
fn deep_nesting_is_harmless() {
    for opening in [":::note\n", "<Note>\n", "> ", "- "] {
        let file = format!("{}Deep.\n\n</Note>", opening.repeat(2000));
        assert_eq!(prose("a.md", &file), "Deep.", "{opening}");
    }
}

#[test]
fn a_flood_of_unclosed_markup_is_given_up_with_a_warning() {
    let reading = read_texts(&[("a.md", &"{% ".repeat(20_000))]);
    assert!(
        reading.warnings[0]
            .message
            .contains("too much unclosed markup")
    );
}

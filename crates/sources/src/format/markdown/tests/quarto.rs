use super::*;

#[test]
fn chunks_lose_their_options_and_hidden_ones_are_left_out() {
    let file = "```{r setup, include=FALSE}\nsecret()\n```\n\n```{python}\n#| echo: false\n\
        secret()\n```\n\n\
        ```{r}\n#| label: fig-a\nplot(a)\n```\n\n```{=latex}\n\\clearpage\n```";
    assert_eq!(blocks("a.Rmd", file), ["code plot(a)"]);
    let silent =
        "---\nexecute:\n  echo: false\n---\n```{r}\nsecret()\n```\n```{r echo=TRUE}\na\n```";
    assert_eq!(blocks("a.qmd", silent), ["code a"]);
}

#[test]
fn divisions_are_boxes_or_layout() {
    let file = "::: {.callout-warning}\n## Ramp\nWait.\n:::\n\n::: panel-tabset\n## R\nOne.\n\
        :::\n\n\
        :::: {.columns}\n::: {.column width=\"40%\"}\n## Left {.unnumbered}\n:::\n::::";
    assert_eq!(
        blocks("a.qmd", file),
        ["p [Warning › Ramp] Wait.", "p [R] One.", "h2 Left"]
    );
}

#[test]
fn spans_references_and_results_are_read() {
    let file =
        "As @fig-map and \\@ref(tab:fares) [show]{.smallcaps}, `r n` sail [see @knuth84, p. 3].";
    assert_eq!(
        prose("a.qmd", file),
        "As Figure `map` and `fares` show, […] sail (see knuth84, p. 3)."
    );
}

#[test]
fn numbers_may_be_raised_or_lowered() {
    assert_eq!(prose("a.md", "2^10^ litres of H~2~O"), "2^10 litres of H2O");
}

#[test]
fn entries_for_a_printed_index_are_left_out() {
    assert_eq!(
        prose("a.Rmd", "\\index{a|see {b}}\nFerries\\indexc{%>%} sail."),
        "Ferries sail."
    );
}

#[test]
fn speaker_notes_are_labelled() {
    for opening in ["notes", "{.notes}"] {
        assert_eq!(
            blocks("a.qmd", &format!("::: {opening}\nSmile.\n:::\n")),
            ["p [Speaker notes] Smile."]
        );
    }
}

#[test]
fn a_hidden_chunk_that_is_never_closed_gives_a_warning() {
    let warnings = |text| read_texts(&[("a.rmd", text)]).warnings.len();
    assert_eq!(warnings("```{r echo=FALSE}\nx\n\nText.\n"), 1);
    assert_eq!(warnings("```{r echo=FALSE}\nx\n```\n"), 0);
}

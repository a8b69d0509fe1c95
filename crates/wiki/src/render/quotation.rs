//! Writes a source's own words as Markdown.

use evidence::Text;

use crate::{
    bundle::page::{escape, markers::CUT_MARK},
    plan::quotation::{Excerpt, Item, Quotation},
};

/// Writes a text as Markdown, with whatever links it is to have.
pub(super) type WriteText<'a> = &'a dyn Fn(&Text) -> String;

pub(super) fn bold_label(label: &Text) -> String {
    format!("**{}:**", escape::styled(label))
}

pub(super) fn excerpt(excerpt: &Excerpt, write: WriteText<'_>) -> String {
    escape::at_line_start(write(&excerpt.text)) + if excerpt.is_cut { CUT_MARK } else { "" }
}

/// A block quote. Only neighbours in the source share a paragraph, so that nothing reads as if it
/// followed from a sentence that it does not follow.
pub(super) fn quoted(quotation: &Quotation, write: WriteText<'_>) -> String {
    let mut paragraphs = Vec::from_iter(quotation.label.as_deref().map(bold_label));
    paragraphs.extend(quotation.sentence.as_ref().map(|it| excerpt(it, write)));
    paragraphs.extend(list(&quotation.items, write));
    for further in &quotation.further {
        match (further.gap, paragraphs.last_mut()) {
            (Some(gap), Some(last)) => {
                *last += &format!("{gap}{}", excerpt(&further.sentence, write))
            }
            _ => paragraphs.push(excerpt(&further.sentence, write)),
        }
        paragraphs.extend(list(&further.items, write));
    }
    let in_quote = |paragraph: &String| format!("> {}", paragraph.replace('\n', "\n> "));
    Vec::from_iter(paragraphs.iter().map(in_quote)).join("\n>\n")
}

fn list(items: &[Item], write: WriteText<'_>) -> Option<String> {
    let outermost = items.first()?.depth;
    let mut lines = Vec::new();
    // Markdown can nest an item only one level below the item before it.
    let mut deepest_allowed = 0;
    for item in items {
        let depth = item.depth.saturating_sub(outermost).min(deepest_allowed);
        deepest_allowed = depth + 1;
        let marker = item
            .number
            .map_or("-".to_owned(), |number| format!("{number}."));
        let indent = "    ".repeat(depth.into());
        lines.push(format!("{indent}{marker} {}", excerpt(&item.text, write)));
    }
    Some(lines.join("\n"))
}

/// The quotation's first sentence and its list as one line, which can stand in a table's cell.
pub(super) fn inline(quotation: &Quotation, write: WriteText<'_>) -> String {
    let mut line = String::new();
    let items = quotation.items.iter().map(|item| &item.text);
    for (index, part) in quotation.sentence.iter().chain(items).enumerate() {
        let follows_item = index > usize::from(quotation.sentence.is_some());
        if follows_item && line.ends_with(|last: char| last.is_alphanumeric() || last == '`') {
            line.push(';');
        }
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(&excerpt(part, write));
    }
    line.replace('|', "\\|")
}

#[cfg(test)]
mod tests {
    use sources::document::Document;

    use super::*;

    fn chosen(markdown: &str) -> Quotation {
        let document = Document::from_markdown("file", markdown);
        Quotation::choose(document.passages().next().unwrap().1).unwrap()
    }

    #[test]
    fn only_neighbours_share_a_paragraph() {
        let quotation = chosen(
            "The pump moves water out. It must be primed first. Sailors like its sound. \
             We will buy:\n\n- a hose\n- a clamp",
        );
        assert_eq!(
            quoted(&quotation, &escape::styled),
            "> The pump moves water out. It must be primed first.\n>\n> We will buy:\n>\n\
             > - a hose\n> - a clamp"
        );
        assert_eq!(quotation.last_sentence(), None);
    }

    #[test]
    fn a_line_for_a_cell_has_no_break_and_no_bare_bar() {
        let quotation = chosen("We will allow:\n\n- `a | b`\n- any name");
        assert_eq!(
            inline(&quotation, &escape::styled),
            r"We will allow: `a \| b`; any name"
        );
    }
}

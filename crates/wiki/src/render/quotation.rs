//! Writes a source's own words as Markdown.

use evidence::Text;

use crate::{
    bundle::page::{escape, markers::CUT_MARK},
    plan::quotation::{Excerpt, Quotation},
};

pub(super) fn bold_label(label: &Text) -> String {
    format!("**{}:**", escape::styled(label))
}

pub(super) fn excerpt(excerpt: &Excerpt) -> String {
    escape::at_line_start(escape::styled(&excerpt.text))
        + if excerpt.is_cut { CUT_MARK } else { "" }
}

pub(super) fn quoted(quotation: &Quotation) -> String {
    let mut lines: Vec<_> = quotation
        .sentence
        .iter()
        .map(|sentence| format!("> {}", excerpt(sentence)))
        .collect();
    if !lines.is_empty() && !quotation.items.is_empty() {
        lines.push(">".to_owned());
    }
    // The label has a paragraph of its own, since the sentence need not follow it in the source.
    if let Some(label) = &quotation.label {
        lines.insert(0, format!("> {}\n>", bold_label(label)));
    }
    let outermost = quotation.items.first().map_or(0, |item| item.depth);
    // Markdown can nest an item only one level below the item before it.
    let mut deepest_allowed = 0;
    for item in &quotation.items {
        let depth = item.depth.saturating_sub(outermost).min(deepest_allowed);
        deepest_allowed = depth + 1;
        let marker = item
            .number
            .map_or("-".to_owned(), |number| format!("{number}."));
        lines.push(format!(
            "> {}{marker} {}",
            "    ".repeat(depth.into()),
            excerpt(&item.text)
        ));
    }
    lines.join("\n")
}

/// The quotation without its label as one line, which can stand in a table's cell.
pub(super) fn inline(quotation: &Quotation) -> String {
    let mut line = String::new();
    let items = quotation.items.iter().map(|item| &item.text);
    for part in quotation.sentence.iter().chain(items) {
        if line.ends_with(|last: char| last.is_alphanumeric() || last == '`') {
            line.push(';');
        }
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(&excerpt(part));
    }
    line.replace('|', "\\|")
}

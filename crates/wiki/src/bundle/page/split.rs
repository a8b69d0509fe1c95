//! Splits a page's body into blocks.
//!
//! A Markdown parser would not do here, because each block must keep its exact text.

use super::{
    Block,
    block::{defined_footnote, fence_of, shape_of},
    citation, escape,
    imprint::Shape,
};

/// Splits `body`, which starts on line `first_line` of its file.
pub(super) fn split(body: &str, first_line: u32) -> Vec<Block> {
    let lines: Vec<_> = body.lines().collect();
    let mut blocks: Vec<Block> = Vec::new();
    let mut start = 0;
    while start < lines.len() {
        if lines[start].trim().is_empty() {
            start += 1;
            continue;
        }
        let end = start + stretch_length(&lines[start..]);
        let stretch = lines[start..end].join("\n");
        let mut follows_text = start > 0 && !lines[start - 1].trim().is_empty();
        let mut line = first_line + start as u32;
        for part in cut_after_citations(&stretch) {
            let mut block = Block::new(part.strip_suffix('\n').unwrap_or(part.trim_end()));
            block.line = line;
            block.imprint.is_tight = match blocks.last() {
                Some(before) if block.can_continue(before) => follows_text,
                _ => block.is_list_item(),
            };
            blocks.push(block);
            line += part.matches('\n').count() as u32;
            follows_text = true;
        }
        start = end;
    }
    blocks
}

/// How many of `lines` belong to the listing, heading, item, table or paragraph that they start.
fn stretch_length(lines: &[&str]) -> usize {
    if let Some(fence) = fence_of(lines[0]) {
        let closing = lines[1..].iter().position(|line| closes_fence(line, fence));
        return closing.map_or(lines.len(), |code_lines| code_lines + 2);
    }
    let last = lines
        .windows(2)
        .position(|pair| is_boundary(pair[0], pair[1]));
    last.map_or(lines.len(), |last| last + 1)
}

fn closes_fence(line: &str, fence: &str) -> bool {
    let line = line.trim();
    line.starts_with(fence) && line.trim_start_matches(&fence[..1]).is_empty()
}

/// Whether a block ends between `line` and `next`.
fn is_boundary(line: &str, next: &str) -> bool {
    let opens_block = match shape_of(next) {
        Shape::Code => next.starts_with(['`', '~']),
        Shape::Section | Shape::Heading | Shape::Item => true,
        Shape::Row => is_cited_row(next),
        Shape::Text => {
            let opens_quotation = next.starts_with('>') && !line.starts_with('>');
            next.trim().is_empty() || opens_quotation || defined_footnote(next).is_some()
        }
    };
    let is_heading = matches!(shape_of(line), Shape::Section | Shape::Heading);
    opens_block || is_heading || (shape_of(next) == Shape::Row && is_cited_row(line))
}

fn is_cited_row(line: &str) -> bool {
    shape_of(line) == Shape::Row && !citation::runs(line).is_empty()
}

/// Cuts where citations end a line, and between the cited sentences of a paragraph that a formatter
/// has wrapped. Each part keeps the space or the line end after it.
fn cut_after_citations(stretch: &str) -> Vec<&str> {
    let shape = shape_of(stretch);
    if matches!(shape, Shape::Code | Shape::Row) {
        return vec![stretch];
    }
    let is_paragraph = shape == Shape::Text && !stretch.starts_with(['>', ' ']);
    let runs = citation::runs(stretch);
    let mut parts = Vec::new();
    let mut start = 0;
    for (index, run) in runs.iter().enumerate() {
        let rest = &stretch[run.range.end..];
        let next_words = rest.trim_start_matches(' ');
        let spaces = rest.len() - next_words.len();
        let has_next_sentence = is_paragraph && index + 1 < runs.len();
        let end = if next_words.starts_with('\n') {
            run.range.end + spaces + 1
        } else if has_next_sentence && spaces > 0 && can_start_line(next_words) {
            run.range.end + spaces
        } else {
            continue;
        };
        parts.push(&stretch[start..end]);
        start = end;
    }
    parts.push(&stretch[start..]);
    parts
}

/// Whether `words` stay ordinary text at the start of a line.
fn can_start_line(words: &str) -> bool {
    let first_word = words.split([' ', '\n']).next().unwrap_or_default();
    shape_of(words) == Shape::Text && escape::at_line_start(first_word.to_owned()) == first_word
}

#[cfg(test)]
mod tests {
    use crate::bundle::page::Page;

    /// In these pages `@1` cites line 1.
    fn cited(text: &str) -> String {
        text.replace("@1", "[^s] [L1](s.md#L1)")
    }

    fn texts(file: &str) -> Vec<String> {
        let blocks = Page::parse(&cited(file)).body;
        blocks.into_iter().map(|block| block.text).collect()
    }

    #[test]
    fn a_page_reads_back_byte_for_byte() {
        let file = cited(
            "---\ntype: T\n---\n\n# T\n\n> One:\n>\n> - a@1\n\n````\n```\n\n@1\n````\n\n\
             * x\n* y\n  more\n\n* z\n\nA.@1\nB.@1 @1\n\nC.@1\n\n| h |\n|---|\n| a@1 |\n| b |\n",
        );
        let page = Page::parse(&file);
        assert_eq!(page.to_markdown(), file);
        let (lines, citations): (Vec<_>, Vec<_>) = page
            .body
            .iter()
            .map(|block| (block.line, block.citations.len()))
            .unzip();
        assert_eq!(lines, [5, 7, 11, 17, 18, 21, 23, 24, 26, 28, 30, 31]);
        assert_eq!(citations, [0, 1, 0, 0, 0, 0, 1, 2, 1, 0, 1, 0]);
    }

    #[test]
    fn a_line_typed_right_below_a_claim_is_a_block_of_its_own() {
        assert_eq!(texts("> Claim.@1\nMy note.\n"), ["> Claim.", "My note."]);
    }

    #[test]
    fn the_sentences_of_a_wrapped_article_stay_apart() {
        assert_eq!(
            texts("One.@1\n@1 Two\nwords.@1 Three.@1 A remark."),
            ["One.", "Two\nwords.", "Three. A remark."]
        );
    }
}

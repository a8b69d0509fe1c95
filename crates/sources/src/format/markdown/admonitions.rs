//! Rewrites the boxes and tabs of MkDocs and Docusaurus, which CommonMark would misread.
//!
//! MkDocs opens a box with a line such as `!!! warning "Title"` and indents its content, which
//! CommonMark takes for code. Docusaurus puts a box between two lines that start with `:::`.

use std::borrow::Cow;

/// MkDocs indents the content of a box by this many spaces.
const INDENT: usize = 4;

/// A file that has none of these has no box or tab.
const BOX_SIGNS: &[&str] = &["!!! ", "??? ", "???+ ", "=== \"", ":::"];

const CODE_FENCES: [&str; 2] = ["```", "~~~"];

/// Turns each box's opening into a label and its content into ordinary Markdown. Every line keeps
/// its number, so that citations stay right.
pub(super) fn to_commonmark(markdown: &str) -> Cow<'_, str> {
    if !BOX_SIGNS.iter().any(|sign| markdown.contains(sign)) {
        return markdown.into();
    }
    let mut rewritten = String::with_capacity(markdown.len());
    // This holds the column at which each open box starts.
    let mut open_boxes: Vec<usize> = Vec::new();
    let mut open_fence: Option<&str> = None;
    for line in markdown.lines() {
        let column = line.len() - line.trim_start_matches(' ').len();
        if open_fence.is_none() && !line.trim().is_empty() {
            open_boxes.retain(|start| column >= start + INDENT);
        }
        let line = &line[column.min(open_boxes.len() * INDENT)..];
        let fence = CODE_FENCES
            .into_iter()
            .find(|fence| line.trim_start().starts_with(fence));
        if open_fence.is_some() {
            rewritten.push_str(line);
            if fence == open_fence {
                open_fence = None;
            }
        } else {
            if let Some(label) = label(line) {
                open_boxes.push(column);
                let indent = &line[..line.len() - line.trim_start().len()];
                // The comment makes the label a block of HTML, which ends without a blank line.
                rewritten.extend([indent, "<!-- -->", label, ":"]);
            } else if !line.starts_with(":::") {
                rewritten.push_str(line);
            }
            open_fence = fence;
        }
        rewritten.push('\n');
    }
    rewritten.into()
}

/// If `line` opens a box or tab of MkDocs, returns its title, or else its kind, such as "tip".
fn label(line: &str) -> Option<&str> {
    let (marker, rest) = line.trim().split_once(' ')?;
    let label = match marker {
        "!!!" | "???" | "???+" => rest.split_once(" \"").map_or(rest, |(_, title)| title),
        "===" if rest.starts_with('"') => rest,
        _ => return None,
    };
    Some(label.trim_matches('"'))
}

#[cfg(test)]
mod tests {
    use crate::format::{markdown::read, outline};

    #[test]
    fn a_box_may_stand_in_a_list_item() {
        let markdown = "1.  Step\n\n    !!! tip\n\n        Go slowly.\n";
        assert_eq!(
            outline(&read(markdown)),
            ["L1 li0 Step", "L3 p tip:", "L5 p Go slowly."]
        );
    }

    #[test]
    fn a_box_holds_prose_and_code_stays_code() {
        let markdown = concat!(
            "!!! warning\n    Never run it.\n\n",
            "    === \"On Linux\"\n\n",
            "        ```\n        !!! x\n        ```\n\n",
            ":::tip\nRest.\n:::\n",
        );
        assert_eq!(
            outline(&read(markdown)),
            [
                "L1 p warning:",
                "L2 p Never run it.",
                "L4 p On Linux:",
                "L6-8 code !!! x",
                "L11 p Rest."
            ]
        );
    }
}

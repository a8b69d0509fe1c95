//! The boxes and tabs of MkDocs and Docusaurus, which CommonMark would read as text and code.

use std::borrow::Cow;

const INDENT: usize = 4;

/// The same lines, with each box's opening as a label and its content as ordinary Markdown.
pub(super) fn unwrap(markdown: &str) -> Cow<'_, str> {
    if !["!!! ", "??? ", "???+ ", "=== \"", ":::"]
        .iter()
        .any(|marker| markdown.contains(marker))
    {
        return markdown.into();
    }
    let mut unwrapped = String::with_capacity(markdown.len());
    // The column at which each open box starts.
    let mut open_boxes: Vec<usize> = Vec::new();
    let mut fence: Option<&str> = None;
    for line in markdown.lines() {
        let column = line.len() - line.trim_start_matches(' ').len();
        if fence.is_none() && !line.trim().is_empty() {
            open_boxes.retain(|start| column >= start + INDENT);
        }
        let line = &line[column.min(open_boxes.len() * INDENT)..];
        let marker = ["```", "~~~"]
            .into_iter()
            .find(|marker| line.trim_start().starts_with(marker));
        match label(line).filter(|_| fence.is_none()) {
            Some(label) => {
                open_boxes.push(column);
                // As a block of HTML, it ends without a blank line.
                unwrapped.extend([
                    &line[..line.len() - line.trim_start().len()],
                    "<!-- -->",
                    label.trim_matches('"'),
                    ":",
                ]);
            }
            None if fence.is_none() && line.starts_with(":::") => {}
            None => unwrapped.push_str(line),
        }
        unwrapped.push('\n');
        fence = if fence.is_none() {
            marker
        } else {
            fence.filter(|open| Some(*open) != marker)
        };
    }
    unwrapped.into()
}

fn label(line: &str) -> Option<&str> {
    let (marker, rest) = line.trim().split_once(' ')?;
    let title = rest
        .split_once(" \"")
        .filter(|_| marker != "===")
        .map_or(rest, |(_, title)| title);
    (matches!(marker, "!!!" | "???" | "???+") || marker == "===" && rest.starts_with('"'))
        .then_some(title)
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
        let markdown = "!!! warning\n    Never run it.\n\n    === \"On Linux\"\n\n        ```\n        !!! x\n        ```\n\n:::tip\nRest.\n:::\n";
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

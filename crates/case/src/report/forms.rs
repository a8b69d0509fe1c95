//! A report's blocks, and their forms for a terminal and for Markdown.

use crate::window::one_line;

pub struct Report {
    pub title: String,
    pub blocks: Vec<Block>,
}

/// In texts and items, backticks mark code. Nothing else in them is markup.
pub enum Block {
    Heading(&'static str),
    Text(String),
    Item(String),
    Code {
        language: &'static str,
        text: String,
    },
}

impl Report {
    pub(super) fn heading(&mut self, heading: &'static str) {
        self.blocks.push(Block::Heading(heading));
    }

    pub(super) fn text(&mut self, text: impl AsRef<str>) {
        let paragraphs = text
            .as_ref()
            .split("\n\n")
            .filter(|paragraph| !paragraph.trim().is_empty());
        self.blocks
            .extend(paragraphs.map(|paragraph| Block::Text(paragraph.trim().to_owned())));
    }

    pub fn plain(&self) -> String {
        let indented = |text: &str, by: &str| {
            text.lines()
                .map(|line| format!("{by}{line}").trim_end().to_owned() + "\n")
                .collect::<String>()
        };
        let blocks = self.blocks.iter().map(|block| match block {
            Block::Heading(heading) => format!("\n{heading}\n"),
            Block::Text(text) => indented(text, "  "),
            Block::Item(text) => format!("  - {}\n", one_line(text)),
            Block::Code { text, .. } => indented(text, "      "),
        });
        format!("{}\n{}", self.title, blocks.collect::<String>().trim_end())
    }

    pub fn markdown(&self) -> String {
        let blocks = self.blocks.iter().map(|block| match block {
            Block::Heading(heading) => format!("## {heading}"),
            Block::Text(text) => inline(text),
            Block::Item(text) => format!("- {}", inline(text)),
            Block::Code { language, text } => {
                let longest_run = text
                    .split(|c| c != '`')
                    .map(str::len)
                    .max()
                    .unwrap_or_default();
                let fence = "`".repeat(longest_run.max(2) + 1);
                format!(
                    "{fence}{language}\n{}\n{fence}",
                    text.trim_end_matches('\n')
                )
            }
        });
        [format!("# {}", inline(&self.title))]
            .into_iter()
            .chain(blocks)
            .collect::<Vec<_>>()
            .join("\n\n")
            + "\n"
    }
}

impl Block {
    /// A text's pieces, each with whether it is code.
    pub fn spans(text: &str) -> Vec<(&str, bool)> {
        let pieces: Vec<&str> = text.split('`').collect();
        let is_paired = pieces.len() % 2 == 1 && !text.contains("``");
        if is_paired {
            pieces
                .into_iter()
                .zip([false, true].into_iter().cycle())
                .collect()
        } else {
            vec![(text, false)]
        }
    }
}

/// One line of Markdown that shows exactly `text`.
fn inline(text: &str) -> String {
    let escape = |c: char| {
        if "\\`*_<>[]&#|~!$".contains(c) {
            format!("\\{c}")
        } else {
            c.to_string()
        }
    };
    let text = one_line(text);
    let spans = Block::spans(&text).into_iter().map(|(piece, is_code)| {
        if is_code {
            format!("`{piece}`")
        } else {
            piece.chars().map(escape).collect()
        }
    });
    let mut line: String = spans.collect();
    // At the start of a line, these would begin a list or a rule.
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    if line[digits..].starts_with(if digits == 0 {
        &['-', '+', '='][..]
    } else {
        &['.', ')']
    }) {
        line.insert(digits, '\\');
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_models_text_stays_text_in_markdown() {
        let code = Block::Code {
            language: "text",
            text: "```\n# out".to_owned(),
        };
        let texts =
            ["1. `a<b>` <img> [x](y)\n# h", "`open <b>"].map(|text| Block::Text(text.to_owned()));
        let report = Report {
            title: "*t*".to_owned(),
            blocks: texts.into_iter().chain([code]).collect(),
        };
        let expected = "# \\*t\\*\n\n1\\. `a<b>` \\<img\\> \\[x\\](y) \\# h\n\n\\`open \\<b\\>\n\n````text\n```\n# out\n````\n";
        assert_eq!(report.markdown(), expected);
    }
}

//! Leaves out the comments of every dialect.

use super::{Found, Scanner, lines::is_heading};

/// The comments that may stand anywhere and cover any number of lines.
const COMMENTS: &[(&str, &str)] = &[
    ("{{/*", "*/}}"),
    ("{{- /*", "*/ -}}"),
    ("{{!--", "--}}"),
    ("{::comment}", "{:/comment}"),
    ("{::comment}", "{:/}"),
    ("{>>", "<<}"),
    ("{# ", "#}"),
    ("{#-", "#}"),
    ("{#\n", "#}"),
];

/// People hide a comment in the definition of a link that has one of these as its target.
const EMPTY_TARGETS: &[&str] = &["#", "<>"];

impl Scanner<'_> {
    pub(super) fn html_comment(&mut self) -> Found {
        // The dashes may be shared, as in `<!-->`.
        let after_opening = self.rest().strip_prefix("<!")?;
        if !after_opening.starts_with("--") {
            return None;
        }
        let Some(inner) = self.find(after_opening, "-->") else {
            if self.line_has_text {
                return None;
            }
            self.warn("the text after a comment that is never closed");
            self.go_to(self.text.len());
            return Some(());
        };
        let length = "<!".len() + inner + "-->".len();
        if self.stands_alone(length) {
            // Such a line ends a paragraph and a list, and people use it for that.
            self.write("<!-- -->");
            self.in_paragraph = false;
        }
        self.skip(length);
        Some(())
    }

    pub(super) fn comment_in_braces(&mut self) -> Found {
        if self.in_raw {
            return None;
        }
        let length = COMMENTS.iter().find_map(|(opening, closing)| {
            let comment = self.between(self.rest(), opening, closing)?;
            Some(opening.len() + comment.len() + closing.len())
        });
        self.skip(length.or_else(|| self.javascript_comment_length())?);
        Some(())
    }

    /// The length of `{/* … */}`, which may have spaces inside its braces.
    fn javascript_comment_length(&self) -> Option<usize> {
        let mut rest = self.rest().strip_prefix('{')?.trim_start();
        let mut has_comment = false;
        while let Some(comment) = self.between(rest, "/*", "*/") {
            rest = rest[comment.len() + "/**/".len()..].trim_start();
            has_comment = true;
        }
        let after = rest.strip_prefix('}')?;
        if !has_comment {
            return None;
        }
        Some(self.rest().len() - after.len())
    }

    /// Leaves out Obsidian's `%% … %%`.
    pub(super) fn obsidian_comment(&mut self) -> Found {
        let inner = self.rest().strip_prefix("%%")?;
        if self.previous().is_ascii_digit() {
            return None;
        }
        let is_block = !self.line_has_text || self.line_ends_after(2);
        let reach = if is_block || self.context.dialect.obsidian {
            self.rest()
        } else {
            self.rest_of_paragraph()
        };
        let Some(comment) = self.between(reach, "%%", "%%") else {
            if !self.stands_alone(2) {
                return None;
            }
            self.warn("the text after a comment that is never closed");
            self.go_to(self.text.len());
            return Some(());
        };
        // Both signs start words in a sentence about `%%time` and `%%bash`.
        let both_start_words = inner.starts_with(char::is_alphabetic)
            && comment.ends_with(char::is_whitespace)
            && inner[comment.len() + 2..].starts_with(char::is_alphabetic);
        if both_start_words {
            return None;
        }
        self.skip(comment.len() + "%%%%".len());
        Some(())
    }

    /// Leaves out a line that is a comment of MyST, or Pandoc's line for the title.
    pub(super) fn percent_line(&mut self) -> Found {
        let text = self.rest_of_line().strip_prefix('%')?;
        let is_myst = self.context.dialect.myst;
        // Elsewhere, the sign may start a word such as `%PATH%`, or follow a wrapped number.
        let follows_number = self.in_paragraph
            && self.text[..self.at]
                .trim_end()
                .ends_with(|c: char| c.is_ascii_digit());
        let is_separated = text.is_empty() || text.starts_with([' ', '\t']);
        let starts_obsidian_comment = text.starts_with('%') && !is_myst;
        if starts_obsidian_comment || !(is_myst || (is_separated && !follows_number)) {
            return None;
        }
        let is_pandoc_title = self.at == 0
            && self.nesting == 0
            && !is_myst
            && !text.trim_end().ends_with('.')
            && !self
                .text
                .lines()
                .any(|line| line.starts_with("# ") && is_heading(line));
        if is_pandoc_title && self.blocks.place.is_none() {
            self.blocks.reading.window_title = Some(text.trim().to_owned());
        }
        self.skip_line();
        Some(())
    }

    /// Leaves out `[//]: # (comment)`, even where CommonMark would show it.
    pub(super) fn comment_definition(&mut self) -> Found {
        let line = self.rest_of_line();
        let label = self.between(line, "[", "]")?;
        let rest = line[label.len() + 1..].strip_prefix("]:")?.trim_start();
        let comment = EMPTY_TARGETS
            .iter()
            .find_map(|target| rest.strip_prefix(target))
            .filter(|after| after.starts_with([' ', '(', '"', '\'']));
        if comment.is_none() && label != "//" {
            return None;
        }
        let comment = comment.unwrap_or(rest).trim();
        if comment.starts_with('(')
            && !comment.ends_with(')')
            && let Some(end) = self.find(self.rest_of_paragraph(), ")")
        {
            self.skip(end);
        }
        self.skip_line();
        Some(())
    }
}

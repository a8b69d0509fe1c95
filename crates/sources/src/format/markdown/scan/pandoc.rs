//! Reads what Pandoc, Quarto and kramdown add inside a line: attributes, maths and references.

use super::{Found, Scanner, inline::Closer, lines::is_heading};
use crate::format::{
    ANCHOR_PREFIX,
    markdown::{
        attributes::{Attributes, is_name},
        rewritten::{code, escaped, link},
    },
};

/// The prefix of a label in Quarto, and the word with which a reference to it starts.
const REFERENCE_WORDS: &[(&str, &str)] = &[
    ("cor-", "Corollary"),
    ("def-", "Definition"),
    ("eq-", "Equation"),
    ("exm-", "Example"),
    ("exr-", "Exercise"),
    ("fig-", "Figure"),
    ("lem-", "Lemma"),
    ("lst-", "Listing"),
    ("prp-", "Proposition"),
    ("sec-", "Section"),
    ("tbl-", "Table"),
    ("thm-", "Theorem"),
];

/// Inline code that starts with one of these is run, and its result is shown in its place.
const COMPUTED_PREFIXES: &[&str] = &["r ", "{r} ", "{python} ", "{julia} "];

/// The commands of LaTeX that only a printed book needs. A book's own variants start alike.
const PRINT_COMMANDS: &[&str] = &[
    "index",
    "label",
    "vspace",
    "hspace",
    "setlength",
    "pagestyle",
];

/// An attribute list directly after one of these belongs to the link, image or code before it.
const ATTRIBUTE_BEARERS: [char; 8] = [')', ']', '}', '`', '*', '_', ':', '>'];

impl<'a> Scanner<'a> {
    /// Leaves out a list such as `{ .class #id }`.
    pub(super) fn attribute_list(&mut self) -> Found {
        let rest = self.rest_of_paragraph();
        let inner = &rest[1..1 + self.balanced_length(&rest[1..], b'{', b'}')?];
        let length = inner.len() + "{}".len();
        let is_attached = ATTRIBUTE_BEARERS.contains(&self.previous());
        let ends_line = self.line_ends_after(length);
        let ends_heading = self.ends_heading(length);
        let is_special = (is_attached && inner.strip_prefix('=').is_some_and(is_name))
            || (ends_heading && inner == "-");
        if !is_special {
            let list = Attributes::parse_list(inner)?;
            // Without a class or a label, this could be a set or a formula in a sentence.
            let is_certain = inner.starts_with(':') || !list.bare.is_empty();
            let ends_cell = rest[length..].trim_start().starts_with('|');
            let is_placed = ends_line || ends_cell || inner.starts_with(": ");
            if !(is_attached
                || ends_heading
                || self.stands_alone(length)
                || (is_certain && is_placed))
            {
                return None;
            }
            if self.context.dialect.quarto || self.context.dialect.myst {
                let labels = list.bare.iter().filter_map(|word| word.strip_prefix('#'));
                self.blocks
                    .reading
                    .anchors
                    .extend(labels.map(str::to_lowercase));
            }
        }
        self.skip(length);
        Some(())
    }

    /// Whether the next `length` bytes are the last ones of a heading, where badges stand too.
    pub(super) fn ends_heading(&self, length: usize) -> bool {
        self.line_ends_after(length) && is_heading(self.start_of_line().trim_start())
    }

    pub(super) fn start_of_line(&self) -> &'a str {
        let before = &self.text[..self.at];
        let line = before.rsplit('\n').next().unwrap_or_default();
        self.count_search(line.len());
        line
    }

    /// Reads `[text]{.class}`.
    pub(super) fn span(&mut self) -> Found {
        if self.previous() == ']' {
            return None;
        }
        let rest = &self.rest_of_paragraph()[1..];
        let text_length = self.balanced_length(rest, b'[', b']')?;
        let list = self.between(&rest[text_length..], "]{", "}")?;
        let closing_length = list.len() + "]{}".len();
        if Attributes::parse_list(list)?.hide() {
            self.skip(1 + text_length + closing_length);
            return Some(());
        }
        self.skip(1);
        self.closers.push(Closer {
            at: self.at + text_length,
            length: closing_length,
            output: "",
        });
        Some(())
    }

    /// Puts the text of `^[a note]` in parentheses.
    pub(super) fn inline_footnote(&mut self) -> Found {
        let rest = self.rest_of_paragraph().strip_prefix("^[")?;
        let length = self.balanced_length(rest, b'[', b']')?;
        // A pattern such as `^[a-z]` has no space, and a link goes on after its bracket.
        if !rest[..length].contains(' ') || rest[length + 1..].starts_with(['(', '[', '+']) {
            return None;
        }
        self.replace(2, " &#40;");
        self.closers.push(Closer {
            at: self.at + length,
            length: 1,
            output: "&#41;",
        });
        Some(())
    }

    /// Puts a citation such as `[see @knuth84, p. 3]` in parentheses.
    pub(super) fn citation(&mut self) -> Found {
        if !self.context.dialect.quarto {
            return None;
        }
        let rest = self.rest_of_paragraph();
        let inner = self.between(rest, "[", "]")?;
        let is_key = |word: &str| word.trim_start_matches('-').starts_with('@');
        if !inner.split_whitespace().any(is_key)
            || rest[inner.len() + 2..].starts_with(['(', '[', '{'])
        {
            return None;
        }
        self.write_phrase(&format!("({})", inner.replace("-@", "@")));
        self.skip(inner.len() + "[]".len());
        Some(())
    }

    /// Reads `@fig-ferry`. Its number depends on the whole book, so its label stands in for it.
    pub(super) fn cross_reference(&mut self) -> Found {
        if !self.context.dialect.quarto || !" \n(;".contains(self.previous()) {
            return None;
        }
        let rest = &self.rest_of_line()[1..];
        let end = rest.find(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
        let label = rest[..end.unwrap_or(rest.len())].trim_end_matches(['-', '_']);
        if label.is_empty() {
            return None;
        }
        let lowercase = label.to_lowercase();
        let shown = REFERENCE_WORDS.iter().find_map(|(prefix, word)| {
            let name = code(lowercase.strip_prefix(prefix)?);
            Some(link(
                &format!("{word} {name}"),
                &format!("{ANCHOR_PREFIX}{lowercase}"),
            ))
        });
        self.replace(1 + label.len(), &shown.unwrap_or_else(|| escaped(label)));
        Some(())
    }

    /// Whether the content of a code span is run instead of shown.
    pub(super) fn is_computed(&self, code: &str) -> bool {
        self.context.dialect.quarto && COMPUTED_PREFIXES.iter().any(|sign| code.starts_with(sign))
    }

    /// Keeps `$x$` and `$$x$$` as code.
    pub(super) fn dollar_math(&mut self) -> Found {
        if self.rest().starts_with("$$") {
            if self.display_math("$$", "$$").is_none() {
                self.copy(2);
            }
            return Some(());
        }
        if self.previous().is_ascii_alphanumeric() {
            return None;
        }
        let rest = self.rest_of_paragraph();
        let formula = self.between(rest, "$", "$")?;
        let length = formula.len() + "$$".len();
        // GitHub also has $`x`$.
        let quoted = formula
            .strip_prefix('`')
            .and_then(|inner| inner.strip_suffix('`'));
        let formula = quoted.unwrap_or(formula);
        // Pandoc's rule keeps prices apart from maths. The other signs mark shell variables.
        if formula.starts_with(|c: char| c.is_whitespace() || ",.)\"'/".contains(c))
            || formula.ends_with(|c: char| c.is_whitespace() || "\\(/:\"[".contains(c))
            || formula.contains('`')
            || formula.contains("](")
            || rest[length..].starts_with(|c: char| c.is_ascii_alphanumeric() || "{(".contains(c))
        {
            return None;
        }
        self.replace(length, &code(formula));
        Some(())
    }

    /// Reads a formula as a block of code if it has its lines to itself, and else as inline code.
    fn display_math(&mut self, opening: &str, closing: &str) -> Found {
        let reach = if self.stands_alone(opening.len()) {
            self.rest()
        } else {
            self.rest_of_paragraph()
        };
        let formula = self.between(reach, opening, closing)?;
        if formula.contains('`') || !formula.contains(|c: char| !c.is_whitespace() && c != '$') {
            return None;
        }
        let length = opening.len() + formula.len() + closing.len();
        let after = self.rest()[length..].trim_start_matches(' ');
        let has_label =
            after.starts_with("{#") || (after.starts_with('(') && self.context.dialect.myst);
        if self.line_has_text || !(has_label || self.line_ends_after(length)) {
            self.replace(length, &code(formula.trim()));
            return Some(());
        }
        let first_line = self.line();
        let text = self.take_lines(opening.len(), formula.len());
        self.skip(closing.len());
        self.write_code("math", text.trim().to_owned(), first_line);
        self.skip_line();
        Some(())
    }

    /// Keeps `\(x^2\)` and `\[x^2\]` as code, and reads bookdown's `\@ref(label)`.
    pub(super) fn latex_markup(&mut self) -> Found {
        let rest = self.rest_of_paragraph();
        if let Some(label) = self.between(rest, "\\@ref(", ")") {
            let name = label.rsplit(':').next().unwrap_or(label);
            let target = format!("{ANCHOR_PREFIX}{}", label.to_lowercase());
            self.replace(label.len() + "\\@ref()".len(), &link(&code(name), &target));
            return Some(());
        }
        let (opening, closing) = [("\\(", "\\)"), ("\\[", "\\]")]
            .into_iter()
            .find(|(opening, _)| rest.starts_with(opening))?;
        // In CommonMark these are only escaped brackets, so the content must look like LaTeX.
        let formula = self.between(rest, opening, closing)?;
        let has_command = formula
            .split('\\')
            .skip(1)
            .any(|after| after.starts_with(|c: char| c.is_ascii_alphabetic()));
        if !has_command && !formula.contains('^') {
            return None;
        }
        self.display_math(opening, closing)
    }

    /// Leaves out `\index{word}` and its like.
    pub(super) fn print_command(&mut self) -> Found {
        let rest = &self.rest_of_paragraph()[1..];
        if !self.context.dialect.quarto || !PRINT_COMMANDS.iter().any(|name| rest.starts_with(name))
        {
            return None;
        }
        let after_name = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '*');
        let argument = after_name.strip_prefix('{')?;
        let length = self.balanced_length(argument, b'{', b'}')?;
        self.skip(1 + rest.len() - argument.len() + length + 1);
        Some(())
    }

    /// Keeps the lines from `\begin{name}` to `\end{name}` as code.
    pub(super) fn math_environment(&mut self) -> Found {
        let name = self.between(self.rest_of_line(), "\\begin{", "}")?;
        let closing = format!("\\end{{{name}}}");
        let length = self.find(self.rest(), &closing)? + closing.len();
        let first_line = self.line();
        let text = self.take_lines(0, length);
        self.write_code("math", text, first_line);
        self.scan_inline();
        Some(())
    }

    /// Moves past `skipped` bytes and `length` more. Returns the latter without the prefixes that
    /// the open containers give to their lines.
    pub(super) fn take_lines(&mut self, skipped: usize, length: usize) -> String {
        self.skip(skipped);
        let end = self.at + length;
        let mut text = self.text[self.at..end.min(self.line_end)].to_owned();
        while self.line_end < end {
            let (line, _) = self.line_in_containers(self.line_end + 1);
            let start = line.content_start().min(end);
            text.extend([
                "\n",
                &" ".repeat(line.indent()),
                &self.text[start..line.end.min(end)],
            ]);
            self.go_to(start);
        }
        self.go_to(end);
        text
    }
}

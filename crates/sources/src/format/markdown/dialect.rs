//! Looks for signs of the dialects whose markup could also be ordinary prose.

use project::RelPath;

/// Frontmatter with one of these keys belongs to MyST.
const MYST_KEYS: &[&str] = &["myst:", "jupytext:", "kernelspec:", "substitutions:"];

/// The dialects that a file shows signs of.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dialect {
    /// Braces hold JavaScript, and indentation makes no code.
    pub(super) mdx: bool,
    /// The file is Quarto or R Markdown, which has code chunks and cross-references.
    pub(super) quarto: bool,
    /// Every line that starts with `%` is a comment, and `#name` may link to another file.
    pub(super) myst: bool,
    /// A word after `#` is a tag.
    pub(super) obsidian: bool,
    /// The file has Hugo's shortcodes, so other text between `{{` and `}}` is shown as it is.
    pub(super) hugo: bool,
    /// A site generator fills in what stands between `{{` and `}}`.
    pub(super) templates: bool,
}

impl Dialect {
    /// `header` is the file's frontmatter, which may be empty.
    pub(super) fn of(path: &RelPath, header: &str, body: &str) -> Self {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let has_key = |key: &&str| header.lines().any(|line| line.starts_with(key));
        let mut dialect = Self {
            mdx: extension == "mdx",
            quarto: extension == "qmd" || extension == "rmd",
            myst: MYST_KEYS.iter().any(has_key),
            obsidian: false,
            hugo: header.trim_start().starts_with("+++"),
            // Jekyll and its like treat exactly the files with frontmatter as templates.
            templates: !header.is_empty(),
        };
        let mut open_fence: Option<&str> = None;
        for line in body.lines().map(str::trim) {
            if let Some(fence) = open_fence {
                if line.starts_with(fence) {
                    open_fence = None;
                }
            } else if line.starts_with("```") || line.starts_with("~~~") {
                let info = line.trim_start_matches(['`', '~']);
                dialect.myst |= starts_with_name_in_braces(info);
                if !info.contains('`') {
                    open_fence = Some(&line[..line.len() - info.len()]);
                }
            } else {
                dialect.look_at_prose(line);
            }
        }
        dialect.myst &= !dialect.quarto;
        dialect.obsidian &= !(dialect.hugo || dialect.mdx || dialect.myst || dialect.quarto);
        dialect.templates |= dialect.myst;
        dialect
    }

    fn look_at_prose(&mut self, line: &str) {
        let is_target = line.starts_with('(') && line.ends_with(")=");
        let is_directive =
            line.starts_with(":::") && starts_with_name_in_braces(line.trim_start_matches(':'));
        self.myst |= is_target || is_directive;
        self.templates |= line.starts_with("{{ ") && line.ends_with(" }}");
        // Every second piece between backticks is code.
        for prose in line.split('`').step_by(2) {
            self.myst |= prose.ends_with("{ref}") || prose.ends_with("{doc}");
            self.obsidian |= prose.contains("[[") && prose.contains("]]");
            self.hugo |= prose.contains("{{<") || prose.contains("{{%");
            // A sentence may mention one tag, but it rarely starts with one or has an end tag.
            self.templates |= line.starts_with("{%") || prose.contains("{% end");
        }
    }
}

fn starts_with_name_in_braces(text: &str) -> bool {
    text.strip_prefix('{')
        .is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))
}

//! Reads the JavaScript of MDX: statements on lines of their own, and expressions in braces.

use super::{Found, Scanner, elements::StartTag};
use crate::format::markdown::attributes::literal;

const EXPORTS: &[&str] = &[
    "export const ",
    "export default ",
    "export function ",
    "export async ",
    "export let ",
    "export var ",
    "export class ",
    "export {",
    "export *",
];

/// The names by which an expression reaches the frontmatter.
const FRONTMATTER_OBJECTS: &[&str] = &["frontMatter.", "frontmatter.", "metadata."];

/// No real file shows this many other files, and each component is looked up among them.
const MAX_PARTIALS: usize = 256;

impl<'a> Scanner<'a> {
    /// Leaves out `import` and `export`. Docusaurus allows them in any Markdown file.
    pub(super) fn module_statement(&mut self) -> Found {
        if self.in_paragraph {
            return None;
        }
        let line = self.rest_of_line();
        let is_export = EXPORTS.iter().any(|start| line.starts_with(start));
        let is_certain = self.context.dialect.mdx || line.contains(" = ") || line.ends_with('{');
        let length = if is_export && is_certain {
            self.export_length()
        } else {
            self.import_length()?
        };
        self.skip(length);
        self.skip_line();
        Some(())
    }

    /// An export ends at the first blank line outside brackets and template strings.
    fn export_length(&self) -> usize {
        let mut depth = 0_i64;
        let mut in_string = false;
        let mut length = 0;
        let mut first_paragraph = None;
        for line in self.rest().split_inclusive('\n') {
            if line.trim().is_empty() {
                if depth <= 0 && !in_string {
                    return length - 1;
                }
                first_paragraph.get_or_insert(length - 1);
            }
            for byte in line.bytes() {
                match byte {
                    b'`' => in_string = !in_string,
                    b'{' | b'(' | b'[' if !in_string => depth += 1,
                    b'}' | b')' | b']' if !in_string => depth -= 1,
                    _ => {}
                }
            }
            length += line.len();
        }
        self.count_search(length);
        if depth <= 0 && !in_string {
            return length;
        }
        // A bracket in a string has misled the count.
        first_paragraph.unwrap_or(length)
    }

    /// The length of an import up to the end of its module's name. Notes an imported partial.
    fn import_length(&mut self) -> Option<usize> {
        let rest = self.rest_of_paragraph().strip_prefix("import ")?;
        let is_in_names =
            |c: char| c.is_alphanumeric() || c.is_whitespace() || "{},*_$".contains(c);
        let names = &rest[..rest.find(|c| !is_in_names(c)).unwrap_or(rest.len())];
        self.count_search(names.len());
        if !names.is_empty() && !names.trim_end().ends_with("from") {
            return None;
        }
        let quoted = &rest[names.len()..];
        let module = self
            .between(quoted, "'", "'")
            .or_else(|| self.between(quoted, "\"", "\""))?;
        let length = "import ".len() + names.len() + module.len() + 2;
        if !self.rest()[length..].starts_with(';') && !self.line_ends_after(length) {
            return None;
        }
        if (module.ends_with(".md") || module.ends_with(".mdx"))
            && self.partials.len() < MAX_PARTIALS
        {
            let component = names.split([' ', ',']).next().unwrap_or_default();
            self.partials.push((component, module));
        }
        Some(length)
    }

    /// Reads the Markdown file that an imported component shows.
    pub(super) fn partial(&mut self, tag: &StartTag<'_>) -> Found {
        let (_, module) = self.partials.iter().find(|(name, _)| *name == tag.name)?;
        if tag.has_content || !self.stands_alone(tag.length) {
            return None;
        }
        let path = self.find_included(module.trim_start_matches("@site"));
        self.include_whole(&path);
        self.skip(tag.length);
        Some(())
    }

    /// Reads `{expression}`, whose value is known if it is a literal or a field of the frontmatter.
    pub(super) fn javascript(&mut self) -> Found {
        if !self.context.dialect.mdx {
            return None;
        }
        let rest = &self.rest()[1..];
        let expression = rest[..self.balanced_length(rest, b'{', b'}')?].trim_start();
        let length = self.rest().len() - rest.trim_start().len() + expression.len() + 1;
        let field = FRONTMATTER_OBJECTS
            .iter()
            .find_map(|object| expression.strip_prefix(object));
        let value = match field {
            Some(field) => self.context.variable(field.trim_end()),
            None if expression.is_empty() => Some(""),
            None => literal(expression),
        };
        self.write_variable(value, length);
        Some(())
    }
}

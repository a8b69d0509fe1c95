//! Resolves includes and conditions, drops comment blocks, and joins wrapped attribute entries.
//!
//! Conditions and paths depend on attributes, so this step follows the attribute entries. It also
//! leaves them in the lines, because text must get the value that holds where it stands.

use project::RelPath;

use super::{
    attribute_list::AttributeList,
    attributes::Attributes,
    conditions,
    paths::Paths,
    selection::select,
    syntax::{self, BlockMacro, Delimited, Line},
};
use crate::format::collector::Collector;

/// The lines that remain of `text`, with those that it includes. `collector` takes the warnings.
pub(super) fn preprocess(
    text: &str,
    first_line: u32,
    paths: &Paths<'_>,
    attributes: Attributes,
    collector: &mut Collector,
) -> Vec<Line> {
    let mut preprocessor = Preprocessor {
        paths,
        attributes,
        collector,
        lines: Vec::new(),
        open_conditions: 0,
        failed_condition: None,
        verbatim: None,
        wrapped_entry: None,
    };
    for (number, line) in (first_line..).zip(text.lines()) {
        preprocessor.take(line.trim_end(), number, paths.source);
    }
    if let Some(comment) = preprocessor.verbatim.filter(|block| block.is_comment) {
        let what = "the text after a comment block that is never closed";
        preprocessor
            .collector
            .warn_of_unread_text(what, comment.line);
    }
    if let Some(condition) = preprocessor.failed_condition {
        let what = "the text after a condition that is never closed";
        preprocessor
            .collector
            .warn_of_unread_text(what, condition.line);
    }
    preprocessor.lines
}

/// An open block in which no line is an attribute entry or a delimiter of another block.
struct VerbatimBlock {
    closing: String,
    is_comment: bool,
    line: u32,
}

/// The outermost open condition that does not hold.
struct FailedCondition {
    /// How many conditions are open around it.
    depth: usize,
    line: u32,
}

struct Preprocessor<'a> {
    paths: &'a Paths<'a>,
    attributes: Attributes,
    collector: &'a mut Collector,
    lines: Vec<Line>,
    open_conditions: usize,
    failed_condition: Option<FailedCondition>,
    verbatim: Option<VerbatimBlock>,
    /// The start of an attribute entry whose last line ended in a backslash.
    wrapped_entry: Option<String>,
}

impl Preprocessor<'_> {
    /// Takes the next line, which stands in `file`.
    fn take(&mut self, text: &str, number: u32, file: &RelPath) {
        if let Some(comment) = self.verbatim.as_ref().filter(|block| block.is_comment) {
            if comment.closing == text {
                self.verbatim = None;
                self.push("", number);
            }
            return;
        }
        let unescaped = text.strip_prefix('\\').unwrap_or(text);
        let directive = syntax::block_macro(unescaped).filter(|directive| {
            ["include", "ifdef", "ifndef", "ifeval", "endif"].contains(&directive.name)
        });
        match directive {
            Some(_) if unescaped != text => self.keep(unescaped, number),
            Some(directive) if directive.name == "include" => {
                self.include(&directive, number, file)
            }
            Some(directive) => self.condition(&directive, number, file),
            None => self.keep(text, number),
        }
    }

    fn condition(&mut self, directive: &BlockMacro<'_>, number: u32, file: &RelPath) {
        let holds = match directive.name {
            "ifdef" => conditions::are_set(directive.target, &self.attributes),
            "ifndef" => !conditions::are_set(directive.target, &self.attributes),
            "ifeval" => conditions::holds(directive.attributes, &mut self.attributes),
            _ => {
                self.open_conditions = self.open_conditions.saturating_sub(1);
                let depth = self.open_conditions;
                self.failed_condition
                    .take_if(|failed| failed.depth == depth);
                return;
            }
        };
        if directive.name == "ifeval" || directive.attributes.is_empty() {
            if !holds && self.failed_condition.is_none() {
                let depth = self.open_conditions;
                self.failed_condition = Some(FailedCondition {
                    depth,
                    line: number,
                });
            }
            self.open_conditions += 1;
        } else if holds {
            // The brackets hold the one line that depends on the condition.
            match syntax::block_macro(directive.attributes) {
                Some(inner) if inner.name == "include" => self.include(&inner, number, file),
                _ => self.keep(directive.attributes, number),
            }
        }
    }

    fn include(&mut self, directive: &BlockMacro<'_>, number: u32, file: &RelPath) {
        if self.failed_condition.is_some() {
            return;
        }
        let target = self.attributes.expand(directive.target);
        let options = AttributeList::parse(&self.attributes.expand(directive.attributes));
        let paths = self.paths;
        let mut path = paths.include(&target, file);
        // The attribute `docdir` stands for the source's folder, also in an included file.
        if directive.target.starts_with("{docdir}") {
            path = paths.include(&target, paths.source);
        }
        let outcome = paths.includes.with_text(&path, number, |text| {
            let Some(lines) = select(text, &options) else {
                let what = format!("`{path}`, which lacks the tag to include,");
                self.collector.warn_of_unread_text(&what, number);
                return;
            };
            self.take_included(&lines, options.named("leveloffset"), number, &path);
        });
        let is_optional = options.named("opts") == Some("optional");
        if let Err(warning) = outcome
            && !is_optional
        {
            self.collector.reading.warnings.push(warning);
        }
    }

    fn take_included(&mut self, lines: &[&str], offset: Option<&str>, number: u32, file: &RelPath) {
        let offset = if self.verbatim.is_none() {
            offset
        } else {
            None
        };
        let outer_offset = self.attributes.get("leveloffset").unwrap_or("0").to_owned();
        if let Some(offset) = offset {
            self.keep(&format!(":leveloffset: {offset}"), number);
            self.push("", number);
        }
        for line in lines {
            self.take(line.trim_end(), number, file);
        }
        if offset.is_some() {
            self.push("", number);
            self.keep(&format!(":leveloffset: {outer_offset}"), number);
        }
    }

    /// Adds a line that is no directive, unless a condition hides it.
    fn keep(&mut self, text: &str, number: u32) {
        if self.failed_condition.is_some() {
            return;
        }
        if self.verbatim.is_some() {
            self.verbatim.take_if(|block| block.closing == text);
        } else if self.wrapped_entry.is_some() || syntax::attribute_entry(text).is_some() {
            self.attribute_entry(text, number);
            return;
        } else if let Some((kind, closing)) = syntax::delimiter(text)
            && ![Delimited::Blocks, Delimited::Table].contains(&kind)
            && !self.is_underline(text)
        {
            let is_comment = kind == Delimited::Comment;
            let closing = closing.to_owned();
            self.verbatim = Some(VerbatimBlock {
                closing,
                is_comment,
                line: number,
            });
            if is_comment {
                return;
            }
        }
        self.push(text, number);
    }

    /// Whether `text` underlines the last line, which must start a block to be a heading.
    fn is_underline(&self, text: &str) -> bool {
        let Some((title, before)) = self.lines.split_last() else {
            return false;
        };
        let starts_block = before.last().is_none_or(|line| {
            line.is_blank() || line.is_comment() || line.text.starts_with(['[', ':', '-', '='])
        });
        starts_block && syntax::underlined_level(&title.text, text).is_some()
    }

    fn attribute_entry(&mut self, text: &str, number: u32) {
        let mut entry = self.wrapped_entry.take().unwrap_or_default();
        entry.push_str(text.trim_start());
        if text.ends_with(" \\") {
            entry.pop();
            self.wrapped_entry = Some(entry);
            return;
        }
        let Some((name, value)) = syntax::attribute_entry(&entry) else {
            return;
        };
        if name != "leveloffset" {
            self.attributes.set(name, value);
            self.push(&entry, number);
            return;
        }
        // An offset with a sign is added to the current one. The reader gets the sum.
        let mut offset: i8 = value.parse().unwrap_or(0);
        if value.starts_with(['+', '-']) {
            offset = offset.saturating_add(self.attributes.level_offset());
        }
        self.attributes.set(name, &offset.to_string());
        self.push(&format!(":leveloffset: {offset}"), number);
    }

    fn push(&mut self, text: &str, number: u32) {
        self.lines.push(Line {
            number,
            text: text.to_owned(),
        });
    }
}

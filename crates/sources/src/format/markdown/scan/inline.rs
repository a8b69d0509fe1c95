//! Reads the markup inside a line of prose.

use super::{Found, Scanner};
use crate::format::markdown::rewritten::{code, escaped, link};

/// Markup whose content is read like the text around it. Each has its opening and closing signs,
/// and what the output has in their place.
const WRAPPERS: &[Wrapper] = &[
    Wrapper::new("==", "==", "", ""),
    Wrapper::new("^^", "^^", "", ""),
    Wrapper::new("{==", "==}", "", ""),
    Wrapper::new("{++", "++}", "", ""),
    Wrapper::new("{--", "--}", "<del>", "</del>"),
];

struct Wrapper {
    opening: &'static str,
    closing: &'static str,
    before: &'static str,
    after: &'static str,
}

impl Wrapper {
    const fn new(
        opening: &'static str,
        closing: &'static str,
        before: &'static str,
        after: &'static str,
    ) -> Self {
        Self {
            opening,
            closing,
            before,
            after,
        }
    }
}

/// The end of a piece of inline markup whose start has been read.
pub(super) struct Closer {
    /// Its offset in the text.
    pub(super) at: usize,
    pub(super) length: usize,
    /// What the output has in its place.
    pub(super) output: &'static str,
}

impl<'a> Scanner<'a> {
    /// Reads up to the end of the line, or of a later one if markup reaches into that.
    pub(super) fn scan_inline(&mut self) {
        while self.at < self.line_end && self.stop_if_overworked().is_none() {
            if let Some(closer) = self.closers.pop_if(|closer| closer.at <= self.at) {
                self.write(closer.output);
                if closer.at == self.at {
                    self.skip(closer.length);
                }
                continue;
            }
            let rest = self.rest_of_line();
            let plain = rest
                .bytes()
                .take_while(|b| !b.is_ascii_punctuation())
                .count();
            if plain > 0 {
                self.copy(plain);
            } else if self.inline_markup().is_none() {
                self.copy(1);
            }
        }
    }

    fn inline_markup(&mut self) -> Found {
        match self.rest().as_bytes().first()? {
            b'\\' => self
                .latex_markup()
                .or_else(|| self.print_command())
                .or_else(|| self.escape()),
            b'`' => self.code_span(),
            b'<' => self
                .html_comment()
                .or_else(|| self.autolink())
                .or_else(|| self.angle_tag()),
            b'{' => self
                .comment_in_braces()
                .or_else(|| self.template())
                .or_else(|| self.myst_role())
                .or_else(|| self.wrapper())
                .or_else(|| self.substitution_of_critic())
                .or_else(|| self.attribute_list())
                .or_else(|| self.javascript()),
            b'[' => self
                .wiki_link()
                .or_else(|| self.link_without_text())
                .or_else(|| self.citation())
                .or_else(|| self.span()),
            b']' => self.link_destination(),
            b'!' => self.embed(),
            b'%' => self.obsidian_comment(),
            b'$' => self.dollar_math(),
            b'=' => self.wrapper(),
            b'^' => self
                .wrapper()
                .or_else(|| self.inline_footnote())
                .or_else(|| self.block_id())
                .or_else(|| self.raised_or_lowered("^", "sup")),
            b'~' => self.raised_or_lowered("~", "sub"),
            b'+' => self.keys(),
            b':' => self.rest_of_address().or_else(|| self.symbol()),
            b'#' => self.hashtag(),
            b'@' => self.cross_reference(),
            _ => None,
        }
    }

    fn escape(&mut self) -> Found {
        let after = &self.rest_of_line()[1..];
        if after.starts_with("{{#") {
            self.replace("\\{{".len(), &escaped("{{"));
        } else if after.starts_with(|c: char| c.is_ascii_punctuation()) {
            self.copy(2);
        } else {
            return None;
        }
        Some(())
    }

    fn code_span(&mut self) -> Found {
        let (length, content) = match self.code_span_at(self.rest_of_paragraph()) {
            Ok(span) => span,
            Err(backticks) => {
                self.copy(backticks);
                return Some(());
            }
        };
        if self.is_computed(content) {
            self.leave_gap(length);
        } else if let Some(shown) = self.unescape_templates(content) {
            self.replace(length, &code(&shown));
        } else if let Some(highlighted) = content.strip_prefix("#!")
            && let Some((language, shown)) = highlighted.split_once(' ')
            && language
                .bytes()
                .all(|b| b.is_ascii_alphanumeric() || b == b'+')
            && !language.is_empty()
        {
            // This is how MkDocs names the language of inline code.
            self.replace(length, &code(shown));
        } else if self.in_html {
            self.replace(length, &code(content));
        } else {
            self.copy(length);
        }
        Some(())
    }

    /// The length and the content of the code span that starts `text`. If it is never closed, the
    /// error is the number of its backticks.
    pub(super) fn code_span_at(&self, text: &'a str) -> Result<(usize, &'a str), usize> {
        let backticks = leading_backticks(text);
        let mut end = backticks;
        loop {
            end += self.find(&text[end..], "`").ok_or(backticks)?;
            let closing = leading_backticks(&text[end..]);
            if closing == backticks {
                return Ok((end + closing, &text[backticks..end]));
            }
            end += closing;
        }
    }

    /// Copies `<https://…>`, in which nothing is markup, and reads MyST's `<project:page.md>`.
    fn autolink(&mut self) -> Found {
        let rest = &self.rest_of_line()[1..];
        let address = &rest[..rest.find([' ', '<', '>'])?];
        if !rest[address.len()..].starts_with('>') || !project::link::is_url(address) {
            return None;
        }
        let length = address.len() + "<>".len();
        if address.starts_with("project:") || address.starts_with("path:") {
            self.replace(length, &link(&escaped(name_in(address)), address));
        } else if address.contains('{') {
            return None;
        } else {
            self.copy(length);
        }
        Some(())
    }

    /// Copies a bare web address from its `://` on, because signs such as `%%` are part of it.
    fn rest_of_address(&mut self) -> Found {
        let rest = self.rest_of_line();
        rest.strip_prefix("://")?;
        let ends = |c: char| c.is_whitespace() || "<{]`".contains(c);
        let length = rest.find(ends).unwrap_or(rest.len());
        let until_closer = self
            .closers
            .last()
            .map_or(length, |closer| closer.at - self.at);
        self.copy(length.min(until_closer));
        Some(())
    }

    /// Copies the `](target)` of a link, in which only templates are markup.
    fn link_destination(&mut self) -> Found {
        let destination = self.destination(self.rest_of_paragraph().strip_prefix(']')?)?;
        let length = destination.len() + "]()".len();
        if destination.contains('{') {
            let target = self.expand_target(&destination.replace('\n', " "));
            self.replace(length, &format!("]({target})"));
        } else {
            self.copy(length);
        }
        Some(())
    }

    /// What stands in the balanced parentheses that start `text`.
    fn destination(&self, text: &'a str) -> Option<&'a str> {
        let inner = text.strip_prefix('(')?;
        let length = self.balanced_length(inner, b'(', b')')?;
        Some(&inner[..length])
    }

    /// The offset of the sign that closes a bracket which was opened just before `text`.
    pub(super) fn balanced_length(&self, text: &str, opening: u8, closing: u8) -> Option<usize> {
        let mut depth = 0;
        let end = text.bytes().position(|byte| {
            depth += i64::from(byte == opening) - i64::from(byte == closing);
            depth < 0
        });
        self.count_search(end.unwrap_or(text.len()));
        end
    }

    /// Reads `[](page.md)`, for which MyST shows the page's title.
    fn link_without_text(&mut self) -> Found {
        if self.previous() == '!' || !self.context.dialect.myst {
            return None;
        }
        let target = self.destination(self.rest_of_line().strip_prefix("[]")?)?;
        let output = link(&escaped(name_in(target)), target);
        self.replace(target.len() + "[]()".len(), &output);
        Some(())
    }

    /// Reads `==highlighted==` text and its like. As with emphasis, the signs must hug words, so
    /// that `a == b` and `a==b` are no markup.
    fn wrapper(&mut self) -> Found {
        let rest = self.rest_of_paragraph();
        let wrapper = WRAPPERS
            .iter()
            .find(|known| rest.starts_with(known.opening))?;
        let content = self.between(rest, wrapper.opening, wrapper.closing)?;
        let end = wrapper.opening.len() + content.len();
        if wrapper.opening == wrapper.closing {
            let is_loose = |c: char| c.is_whitespace() || wrapper.opening.contains(c);
            let is_inside_word = |c: char| c.is_ascii_alphanumeric() || wrapper.opening.contains(c);
            if !content.contains(char::is_alphanumeric)
                || content.starts_with(is_loose)
                || content.starts_with(['>', ',', ')'])
                || content.ends_with(is_loose)
                || content.matches('`').count() % 2 == 1
                || is_inside_word(self.previous())
                || rest[end + wrapper.closing.len()..].starts_with(is_inside_word)
            {
                return None;
            }
        }
        self.closers.push(Closer {
            at: self.at + end,
            length: wrapper.closing.len(),
            output: wrapper.after,
        });
        self.replace(wrapper.opening.len(), wrapper.before);
        Some(())
    }

    /// Reads the digits in `2^10^` or `H~2~O` as the HTML element `name`.
    fn raised_or_lowered(&mut self, sign: &str, name: &str) -> Found {
        if !self.previous().is_alphanumeric() {
            return None;
        }
        let line = self.rest_of_line();
        let number = self.between(line, sign, sign)?;
        let length = number.len() + 2 * sign.len();
        // A further digit makes it a range such as `1~2~3`, or a power of a power.
        if number.parse::<i32>().is_err()
            || line[length..].starts_with(|c: char| c.is_ascii_digit())
        {
            return None;
        }
        self.replace(length, &format!("<{name}>{number}</{name}>"));
        Some(())
    }

    /// Reads CriticMarkup's `{~~old~>new~~}`.
    fn substitution_of_critic(&mut self) -> Found {
        let content = self.between(self.rest_of_paragraph(), "{~~", "~~}")?;
        let (old, new) = content.split_once("~>")?;
        self.write_phrase(&format!("<del>{old}</del> {new}"));
        self.skip(content.len() + "{~~~~}".len());
        Some(())
    }
}

fn leading_backticks(text: &str) -> usize {
    text.bytes().take_while(|byte| *byte == b'`').count()
}

/// The words to show for a link that has only a target: its label, or its file's name.
fn name_in(target: &str) -> &str {
    let name = target.rsplit(['#', '/', ':']).find(|part| !part.is_empty());
    let name = name.unwrap_or(target);
    name.strip_suffix(".md").unwrap_or(name)
}

//! Splits a paragraph into text and inline markup, by the recognition rules of the specification.

/// A longer word is neither a role nor the name of a reference.
const MAX_NAME_BYTES: usize = 128;

/// Markup does not start between the two halves of one of these pairs, as in `"*"`.
const QUOTE_PAIRS: &[&str] = &[
    "''", "\"\"", "<>", "()", "[]", "{}", "“”", "‘’", "«»", "（）",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// Plain or emphasised text, with its backslashes.
    Text(&'a str),
    Emphasis(&'a str),
    Literal(&'a str),
    /// Text in single backticks. The role is empty if none is named.
    Interpreted {
        role: &'a str,
        text: &'a str,
    },
    /// A hyperlink reference. A simple one is a single word without backticks.
    Reference {
        text: &'a str,
        is_anonymous: bool,
        is_simple: bool,
    },
    InlineTarget(&'a str),
    Footnote(&'a str),
    Substitution {
        name: &'a str,
        is_reference: bool,
    },
}

/// The markup that has a string at both ends.
#[derive(Clone, Copy)]
enum Enclosure {
    Strong,
    Emphasis,
    Literal,
    Backticks,
    InlineTarget,
    Substitution,
}

const ENCLOSURE_COUNT: usize = 6;

/// The tokens of `text`, each with the offset at which it starts.
pub(super) fn tokens(text: &str) -> Vec<(usize, Token<'_>)> {
    let mut scanner = Scanner {
        text,
        is_unclosed: [false; ENCLOSURE_COUNT],
    };
    let mut tokens = Vec::new();
    let mut text_start = 0;
    let mut at = 0;
    while let Some(character) = text[at..].chars().next() {
        if character == '\\' {
            at += 1 + text[at + 1..].chars().next().map_or(0, char::len_utf8);
        } else if let Some((token, end)) = scanner.markup_at(at) {
            tokens.push((text_start, Token::Text(&text[text_start..at])));
            tokens.push((at, token));
            text_start = end;
            at = end;
        } else {
            at += character.len_utf8();
        }
    }
    tokens.push((text_start, Token::Text(&text[text_start..])));
    tokens
}

struct Scanner<'a> {
    text: &'a str,
    /// The kinds of markup whose end was sought in vain. Seeking it again takes quadratic time.
    is_unclosed: [bool; ENCLOSURE_COUNT],
}

impl<'a> Scanner<'a> {
    /// The markup that starts at `at`, and its end.
    fn markup_at(&mut self, at: usize) -> Option<(Token<'a>, usize)> {
        if !self.text[..at].chars().next_back().is_none_or(may_precede) {
            return None;
        }
        match &self.text.as_bytes()[at..] {
            [b'*', b'*', ..] => {
                let (text, end) = self.enclosed(at, "**", "**", Enclosure::Strong)?;
                Some((Token::Emphasis(text), end))
            }
            [b'*', ..] => {
                let (text, end) = self.enclosed(at, "*", "*", Enclosure::Emphasis)?;
                Some((Token::Emphasis(text), end))
            }
            [b'`', b'`', ..] => {
                let (text, end) = self.enclosed(at, "``", "``", Enclosure::Literal)?;
                Some((Token::Literal(text), end))
            }
            [b'`', ..] => self.backticks(at, ""),
            [b'_', b'`', ..] => {
                let (text, end) = self.enclosed(at, "_`", "`", Enclosure::InlineTarget)?;
                Some((Token::InlineTarget(text), end))
            }
            [b'|', b'|', ..] => None,
            [b'|', ..] => {
                let (name, end) = self.enclosed(at, "|", "|", Enclosure::Substitution)?;
                let underscores = underscores(&self.text[end..]);
                let is_reference = underscores > 0;
                Some((
                    Token::Substitution { name, is_reference },
                    end + underscores,
                ))
            }
            [b':', ..] => {
                let role = role_at(&self.text[at..])?;
                let start = at + role.len() + 2;
                let rest = &self.text[start..];
                if !rest.starts_with('`') || rest.starts_with("``") {
                    return None;
                }
                self.backticks(start, role)
            }
            [b'[', ..] => self.footnote(at),
            _ => self.simple_reference(at),
        }
    }

    /// The text between `opening` at `at` and the next `closing` that can end it, and the offset
    /// after that.
    fn enclosed(
        &mut self,
        at: usize,
        opening: &str,
        closing: &str,
        kind: Enclosure,
    ) -> Option<(&'a str, usize)> {
        let start = at + opening.len();
        let first = self.text[start..].chars().next()?;
        let is_quoted = self.text[..at].chars().next_back().is_some_and(|before| {
            QUOTE_PAIRS
                .iter()
                .any(|pair| pair.starts_with(before) && pair.ends_with(first))
        });
        if first.is_whitespace() || is_quoted || self.is_unclosed[kind as usize] {
            return None;
        }
        let mut from = start + first.len_utf8();
        while let Some(found) = self.text[from..].find(closing) {
            let (content, end) = (
                &self.text[start..from + found],
                from + found + closing.len(),
            );
            if can_close(kind, content, &self.text[end..]) {
                return Some((content, end));
            }
            from += found + 1;
        }
        self.is_unclosed[kind as usize] = true;
        None
    }

    fn backticks(&mut self, at: usize, role: &'a str) -> Option<(Token<'a>, usize)> {
        let (text, end) = self.enclosed(at, "`", "`", Enclosure::Backticks)?;
        let rest = &self.text[end..];
        let underscores = underscores(rest);
        if role.is_empty() && underscores > 0 {
            let token = Token::Reference {
                text,
                is_anonymous: underscores == 2,
                is_simple: false,
            };
            return Some((token, end + underscores));
        }
        if role.is_empty()
            && let Some(role) = role_at(rest)
            && is_boundary(&rest[role.len() + 2..])
        {
            return Some((Token::Interpreted { role, text }, end + role.len() + 2));
        }
        Some((Token::Interpreted { role, text }, end + underscores))
    }

    fn footnote(&self, at: usize) -> Option<(Token<'a>, usize)> {
        let rest = &self.text[at + 1..];
        let sign = usize::from(rest.starts_with(['#', '*']));
        let label = &rest[..sign + name_at(&rest[sign..]).len()];
        let after = rest[label.len()..].strip_prefix("]_")?;
        let is_footnote = is_footnote_label(label) && is_boundary(after);
        is_footnote.then_some((Token::Footnote(label), self.text.len() - after.len()))
    }

    fn simple_reference(&self, at: usize) -> Option<(Token<'a>, usize)> {
        let text = name_at(&self.text[at..]);
        let underscores = underscores(&self.text[at + text.len()..]);
        let end = at + text.len() + underscores;
        if text.is_empty() || underscores == 0 || !is_boundary(&self.text[end..]) {
            return None;
        }
        Some((
            Token::Reference {
                text,
                is_anonymous: underscores == 2,
                is_simple: true,
            },
            end,
        ))
    }
}

/// Whether markup with this content can end before `rest`.
fn can_close(kind: Enclosure, content: &str, rest: &str) -> bool {
    if content.ends_with(char::is_whitespace) {
        return false;
    }
    let backslashes = content.len() - content.trim_end_matches('\\').len();
    match kind {
        Enclosure::Literal => is_boundary(rest),
        _ if backslashes % 2 == 1 => false,
        Enclosure::Backticks | Enclosure::Substitution => is_boundary(&rest[underscores(rest)..]),
        _ => is_boundary(rest),
    }
}

/// Beyond ASCII the specification allows punctuation, which this takes to be all but letters and
/// digits.
fn may_precede(character: char) -> bool {
    character.is_whitespace()
        || "-:/'\"<([{".contains(character)
        || !character.is_ascii() && !character.is_alphanumeric()
}

/// Whether markup can end before `rest`.
fn is_boundary(rest: &str) -> bool {
    rest.chars().next().is_none_or(|character| {
        character.is_whitespace()
            || "-.,:;!?\\/'\")]}>".contains(character)
            || !character.is_ascii() && !character.is_alphanumeric()
    })
}

/// How many of the one or two underscores that end a reference `text` starts with.
fn underscores(text: &str) -> usize {
    text.bytes()
        .take(2)
        .take_while(|byte| *byte == b'_')
        .count()
}

/// The name at the start of `text`: letters and digits with single signs between them.
fn name_at(text: &str) -> &str {
    let mut end = 0;
    for (offset, character) in text.char_indices() {
        if offset > MAX_NAME_BYTES {
            return "";
        }
        if character.is_alphanumeric() {
            end = offset + character.len_utf8();
        } else if offset != end || end == 0 || !"-._+:".contains(character) {
            break;
        }
    }
    &text[..end]
}

/// The name of the role at the start of `text`, which stands between colons.
fn role_at(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(':')?;
    let name = name_at(rest);
    (!name.is_empty() && rest[name.len()..].starts_with(':')).then_some(name)
}

pub(super) fn is_footnote_label(label: &str) -> bool {
    let name = label.strip_prefix('#').unwrap_or(label);
    label == "*" || !label.is_empty() && name_at(name) == name
}

/// Splits the text of a reference such as `the manual <https://example.org>`. The first part is
/// empty if there is only an address.
pub(super) fn split_address(text: &str) -> Option<(&str, &str)> {
    let (title, address) = text.strip_suffix('>')?.rsplit_once('<')?;
    // The specification demands a space before the bracket, which people often forget.
    let is_address = title.is_empty() || title.ends_with([' ', '\n']) || address.contains("://");
    is_address.then_some((title.trim_end(), address))
}

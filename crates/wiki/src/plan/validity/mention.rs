//! Reads the names of other documents in a line: links, numbers, paths and titles.

use project::{RelPath, link};
use sources::format::Format;

use super::{register::Register, words::Line};

/// A title is looked for in at most this many clauses, since it may hold a colon or a comma.
const MAX_CLAUSES_IN_TITLE: usize = 4;

/// The name of a document's part has at most this many words.
const MAX_WORDS_IN_PART_NAME: usize = 4;

const QUOTATION_MARKS: [char; 9] = ['"', '\'', '“', '”', '„', '‘', '«', '»', '['];

/// One name of a document.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    /// The source that it names, unless that document is not among the sources.
    pub(super) source: Option<usize>,
    /// Whether it names only a part of that document, as a link to a section does.
    pub(super) is_part: bool,
    /// The position after its last word.
    pub(super) end: usize,
}

/// Reads the names in one line of the source at `from`.
#[derive(Clone, Copy)]
pub(super) struct Mentions<'a> {
    pub(super) register: &'a Register<'a>,
    pub(super) from: usize,
    pub(super) line: &'a Line<'a>,
}

impl Mentions<'_> {
    /// The names in the list that starts at `at`. Where nothing but a document can be meant, as in
    /// a header field, a bare number or title is a name too, and `is_certain` says so.
    pub(super) fn list(self, mut at: usize, is_certain: bool) -> Vec<Mention> {
        let line = self.line;
        let mut found = Vec::new();
        while let Some(mut mention) = self.after_articles(at, is_certain || !found.is_empty()) {
            let next = line.tokens.get(mention.end);
            let before_next = next.map_or("", |token| token.before.trim());
            mention.is_part |= line.word(mention.end) == "s" && matches!(before_next, "'" | "’");
            found.push(mention);
            at = match line.after(mention.end, "and") {
                Some(after) => after,
                None if before_next.contains([',', '&']) => mention.end,
                None if before_next.is_empty() && line.link(mention.end).is_some() => mention.end,
                None => break,
            };
        }
        found
    }

    /// The first list of names from `at` on, up to the position `end`.
    pub(super) fn first_list(self, at: usize, end: usize) -> Vec<Mention> {
        let start = (at..end).find(|at| self.one(*at, false).is_some());
        start.map_or(Vec::new(), |start| self.list(start, false))
    }

    /// The name that follows words such as "the earlier decision in".
    fn after_articles(self, mut at: usize, is_certain: bool) -> Option<Mention> {
        let mut is_part = false;
        loop {
            if let Some(mut mention) = self.one(at, is_certain && !is_part) {
                mention.is_part |= is_part;
                return Some(mention);
            }
            if let Some(after) = self.line.after(at, "partly") {
                is_part = true;
                // The number in "section 3 of ADR 4" is that of the section.
                at = after + usize::from(self.line.number(after).is_some());
            } else if self.register.is_series(self.line.word(at)) {
                at += 1;
            } else {
                let lists = ["article", "document", "proposal"];
                let after = lists.iter().find_map(|name| self.line.after(at, name));
                at = after.or_else(|| self.after_name_of_part(at).filter(|_| is_part))?;
            }
        }
    }

    /// Where words such as "on expiry" end, which tell which section of a document is meant.
    fn after_name_of_part(self, at: usize) -> Option<usize> {
        let end = self
            .line
            .next_break(at)
            .min(at + MAX_WORDS_IN_PART_NAME + 1);
        let after = (at + 1..end).find(|next| self.line.has(*next, "article"));
        after.filter(|_| !self.line.is_break(at))
    }

    /// The name that starts at `at`.
    pub(super) fn one(self, at: usize, is_certain: bool) -> Option<Mention> {
        self.line.tokens.get(at)?;
        self.linked(at)
            .or_else(|| self.path(at))
            .or_else(|| self.numbered(at))
            .or_else(|| self.titled(at, is_certain))
            .or_else(|| {
                if is_certain {
                    self.bare_number(at)
                } else {
                    None
                }
            })
    }

    fn linked(self, at: usize) -> Option<Mention> {
        let (target, end) = self.line.link(at)?;
        // A link within the document names no other.
        if target.starts_with('#') {
            return None;
        }
        let by_target = self.register.by_link(self.from, target);
        // A link may lead to a pull request or a published copy, while its text has the number.
        let by_text = || {
            let is_local = !link::is_url(target);
            let mention = self.numbered(at).or_else(|| self.titled(at, is_local))?;
            let is_meant = |it: &usize| is_local || self.register.may_be_copy_of(target, *it);
            mention.source.filter(is_meant)
        };
        Some(Mention {
            source: by_target.or_else(by_text),
            is_part: by_target.is_some() && target.contains('#'),
            end,
        })
    }

    /// A file's path, also in a link that is not read as one, as in frontmatter.
    fn path(self, at: usize) -> Option<Mention> {
        let token = &self.line.tokens[at];
        let plain = self.line.text.plain();
        let mut start =
            token.start - (token.before.len() - token.before.trim_end_matches(['.', '/']).len());
        if token.before.ends_with('[') {
            start += plain[start..].find(']')?;
            start += plain[start..].starts_with("](").then_some("](".len())?;
        }
        let written = plain[start..].split([' ', ',', ';', ')', ']']).next()?;
        let target = written.trim_end_matches(['.', '"', '\'']);
        Format::of(RelPath::new(target))?;
        Some(Mention {
            source: self.register.by_link(self.from, target),
            is_part: false,
            end: self.line.position_from(start + target.len()).max(at + 1),
        })
    }

    /// A number with its series, as in "ADR #0004", "rfc2616" or "decision no. 4".
    fn numbered(self, at: usize) -> Option<Mention> {
        let line = self.line;
        let word = line.word(at);
        let letters = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '#');
        let series = [letters, letters.trim_end_matches('s')]
            .into_iter()
            .find(|series| self.register.is_series(series));
        let (number, end) = match word[letters.len()..].parse() {
            Ok(number) if series.is_some() => (number, at + 1),
            _ => {
                let after = line.after(at, "document").or(series.map(|_| at + 1))?;
                let after = line.after(after, "number").unwrap_or(after);
                (line.number(after)?, after + 1)
            }
        };
        let by_number = self.register.by_number(self.from, series, number);
        Some(match self.linked_number(at, end) {
            Some(linked) => Mention {
                source: linked.source.or(by_number),
                ..linked
            },
            None => Mention {
                source: by_number,
                is_part: false,
                end,
            },
        })
    }

    /// The link in "ADR [4](…)", which starts after the series.
    fn linked_number(self, at: usize, end: usize) -> Option<Mention> {
        if self.line.link(at).is_some() {
            return None;
        }
        self.linked(end - 1)
    }

    fn bare_number(self, at: usize) -> Option<Mention> {
        let number = self.line.number(at)?;
        // In "3 services" and "2020-01-31", the number is no document's.
        let is_alone = self.line.is_break(at + 1) || self.line.has(at + 1, "and");
        let is_padded = self.line.word(at).starts_with('0');
        if !(is_alone || is_padded) || self.line.number(at + 1).is_some() && !self.is_listed(at + 1)
        {
            return None;
        }
        Some(Mention {
            source: self.register.by_number(self.from, None, number),
            is_part: false,
            end: at + 1,
        })
    }

    fn is_listed(self, at: usize) -> bool {
        self.line.tokens[at].before.contains(',')
    }

    /// A source's title, which needs quotation marks where a thing of that name could be meant.
    fn titled(self, at: usize, is_certain: bool) -> Option<Mention> {
        let line = self.line;
        let first = &line.tokens[at];
        if !is_certain && !first.before.ends_with(QUOTATION_MARKS) {
            return None;
        }
        let ends = (at + 1..=line.len()).filter(|end| {
            line.is_break(*end)
                || line.has(*end, "and")
                || line.tokens[*end].before.contains(QUOTATION_MARKS)
        });
        let titles = ends.take(MAX_CLAUSES_IN_TITLE).filter_map(|end| {
            let title = &line.text.plain()[first.start..line.tokens[end - 1].end];
            Some(Mention {
                source: Some(self.register.by_title(title)?),
                is_part: false,
                end,
            })
        });
        titles.last()
    }
}

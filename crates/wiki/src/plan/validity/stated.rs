//! Finds the places where a source speaks of itself: header fields, its status, and notes.

use std::sync::LazyLock;

use evidence::{Block, Digest, Text, normalize, sentences};
use foldhash::HashSet;
use sources::document::{Document, Fact, Section};

use super::{
    Stage, Status,
    mention::Mentions,
    predicate::{Extent, Predicate, Remark},
    register::Register,
    words::{Line, list},
};

/// A notice about the whole document stands in one of this many first sections.
const OPENING_SECTIONS: usize = 2;

/// A longer sentence is no note, and reading it would take time for nothing.
const MAX_LINE_BYTES: usize = 1000;

/// A status with this many states and a sign of choice is a template's list of what to fill in.
const MIN_STATES_IN_TEMPLATE: usize = 3;

/// What a source says of itself.
#[derive(Debug, Default)]
pub(super) struct StatedStatus {
    pub(super) stage: Option<Stage>,
    pub(super) status: Status,
    /// The documents that have taken its place. `None` is one that is no source.
    pub(super) replaced_by: Vec<(Option<usize>, Extent)>,
    pub(super) replaces: Vec<(usize, Extent)>,
    /// The sources that it names as a successor without saying of what. They count only if it is
    /// known to be superseded, and no other successor is.
    pub(super) hints: Vec<usize>,
}

/// Where in a document a text stands, which decides what its words may be taken to mean.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    /// In a field or a section called "Status".
    Status,
    /// At the top, or under a heading such as "Links".
    Notice,
    Body,
}

/// Reads what the source at `from` says of itself.
pub(super) fn read(document: &Document, from: usize, register: &Register<'_>) -> StatedStatus {
    let mut reader = StatusReader {
        register,
        from,
        statement: StatedStatus::default(),
    };
    for fact in &document.facts {
        // A note that repeats a sentence of the text is read there, where its setting is known.
        let is_repeated = || {
            let mut texts = document.passages().flat_map(|(_, passage)| passage.texts());
            texts.any(|text| text.plain().contains(fact.value.plain()))
        };
        if !fact.key.is_empty() {
            reader.field(fact);
        } else if !is_repeated() {
            reader.status(&fact.value);
        }
    }
    for (index, section) in document.sections.iter().enumerate() {
        reader.section(section, index < OPENING_SECTIONS);
    }
    reader.statement
}

/// A digest of all that [`read`] looks at, and of the names by which others can mention the document.
pub(crate) fn digest_of(document: &Document) -> Digest {
    let mut texts: Vec<&Text> = document.facts.iter().map(|fact| &fact.value).collect();
    for (index, section) in document.sections.iter().enumerate() {
        let is_opening = index < OPENING_SECTIONS;
        let blocks = section.passages.iter().flat_map(|passage| &passage.blocks);
        let before = texts.len();
        for (position, text) in blocks.filter_map(Block::prose).enumerate() {
            if is_opening && position == 0 || may_speak_of_validity(text) {
                texts.push(text);
            }
        }
        if is_opening || texts.len() > before {
            texts.extend(&section.headings);
        }
    }
    let mut parts = Vec::from_iter(document.title.clone());
    parts.extend(document.anchors.iter().cloned());
    parts.extend(document.facts.iter().map(|fact| fact.key.clone()));
    for text in texts {
        parts.push(text.with_backticks());
        parts.extend(text.links().map(|(_, target)| target.to_owned()));
    }
    Digest::of_parts(parts)
}

struct StatusReader<'a> {
    register: &'a Register<'a>,
    from: usize,
    statement: StatedStatus,
}

impl StatusReader<'_> {
    fn predicate<'l>(&'l self, line: &'l Line<'l>, is_certain: bool) -> Predicate<'l> {
        Predicate {
            mentions: Mentions {
                register: self.register,
                from: self.from,
                line,
            },
            is_certain,
            remarks: Vec::new(),
        }
    }

    fn field(&mut self, fact: &Fact) {
        let key = Text::from_plain(&fact.key);
        if self.is_status_key(&Line::new(&key)) {
            return self.status(&fact.value);
        }
        let value = Line::new(&fact.value);
        let is_placeholder = fact.value.plain().starts_with(['<', '{']);
        if value.len() == 0 || value.is("nothing") || is_placeholder {
            return;
        }
        let remarks = self.predicate(&value, true).read_field(&Line::new(&key));
        self.record(&remarks);
    }

    fn is_status_key(&self, key: &Line<'_>) -> bool {
        let noun = self.after_noun(key, 0, true).unwrap_or(0);
        key.after(noun, "status key") == Some(key.len())
    }

    /// Reads a text in which each clause without a subject is about the document.
    fn status(&mut self, text: &Text) {
        if text.plain().len() > MAX_LINE_BYTES {
            return;
        }
        let line = Line::new(text).without_history();
        let mut predicate = self.predicate(&line, true);
        let mut at = 0;
        while at < line.len() && !line.has(at, "condition") {
            let start = self.after_self(&line, at, true).unwrap_or(at);
            let count = predicate.remarks.len();
            let end = predicate.read(start, false);
            // After a clause with another subject, the next ones may still be about that subject.
            let is_other_subject = predicate.remarks.len() == count
                && (at..line.next_break(at)).any(|at| predicate.mentions.one(at, false).is_some());
            at = if is_other_subject {
                (at + 1..line.len())
                    .find(|at| line.tokens[*at].before.contains(['.', ';']))
                    .unwrap_or(line.len())
            } else if end > at && line.is_break(end) {
                end
            } else {
                line.next_break(end)
            };
        }
        let remarks = predicate.remarks;
        if is_template(text, &remarks) {
            return;
        }
        let named = predicate.mentions.first_list(0, line.len());
        if remarks
            .iter()
            .all(|remark| matches!(remark, Remark::Status(_)))
        {
            let sources = named.iter().filter_map(|mention| mention.source);
            self.statement.hints.extend(sources);
        }
        self.record(&remarks);
    }

    fn section(&mut self, section: &Section, is_opening: bool) {
        let heading = section.headings.last().map(Line::new);
        let setting = match &heading {
            Some(heading) if self.is_status_key(heading) && section.headings.len() == 1 => {
                Setting::Status
            }
            Some(heading) if heading.is("about heading") => Setting::Notice,
            _ if is_opening => Setting::Notice,
            _ => Setting::Body,
        };
        if is_opening && let Some(heading) = section.headings.last() {
            self.paragraph(heading, Setting::Notice, false);
        }
        let blocks = section.passages.iter().flat_map(|passage| &passage.blocks);
        for (index, text) in blocks.filter_map(Block::prose).enumerate() {
            // Manuals have sections called "Status" too, which list the states of something else.
            if setting == Setting::Status && index == 0 && is_opening {
                self.status(text);
            } else {
                self.paragraph(text, setting, true);
            }
        }
    }

    /// Reads the sentences of `text` whose subject is the document. If `may_omit_subject`, the
    /// first may be a note such as "Superseded by ADR 7".
    fn paragraph(&mut self, text: &Text, setting: Setting, may_omit_subject: bool) {
        if !may_speak_of_validity(text) {
            return;
        }
        let mut follows_name = false;
        for (index, range) in sentences(text).into_iter().enumerate() {
            if range.len() > MAX_LINE_BYTES {
                continue;
            }
            let sentence = text.slice(range);
            let line = Line::new(&sentence);
            let mut remarks = self.sentence(&line, setting, follows_name);
            if index == 0 && may_omit_subject && setting != Setting::Body {
                remarks.extend(self.note(&line, setting));
            }
            // A stage in the text is mostly history, and a field knows better than the text.
            let has_state = self.statement.stage.is_some() || self.statement.status.is_void();
            let is_reinstated = matches!(remarks.last(), Some(Remark::Stage(_)));
            remarks.retain(|remark| match remark {
                Remark::Stage(_) => false,
                Remark::Status(_) => setting != Setting::Body && !has_state && !is_reinstated,
                Remark::ReplacedBy(..) | Remark::Replaces(..) => true,
            });
            self.record(&remarks);

            let mentions = self.predicate(&line, false).mentions;
            follows_name |= !mentions.first_list(0, line.len()).is_empty();
            let starts = (0..line.len()).filter_map(|at| line.after(at, "replaced by"));
            let named = starts.flat_map(|start| mentions.list(start, false));
            let hints: Vec<_> = named.filter_map(|mention| mention.source).collect();
            self.statement.hints.extend(hints);
        }
    }

    /// Reads a line that starts with its verb, perhaps after a label or a date.
    fn note(&self, line: &Line<'_>, setting: Setting) -> Vec<Remark> {
        let start = (0..line.len())
            .find(|at| !line.has(*at, "label") && line.number(*at).is_none())
            .unwrap_or(0);
        let is_field = line.has_any(0..start, "status key");
        let mut predicate = self.predicate(line, is_field || setting == Setting::Status);
        predicate.read(start, false);
        // The page of a function says "Deprecated" or "Replaced by [x](…)" of that function.
        let mut remarks = predicate.remarks;
        if !is_field {
            remarks.retain(|remark| {
                matches!(
                    remark,
                    Remark::ReplacedBy(Some(_), _) | Remark::Replaces(..)
                )
            });
        }
        remarks
    }

    /// Reads a sentence such as "This RFC supersedes RFC 4" or "RFC 4 is superseded by this RFC".
    /// After the name of another document, "this decision" may mean that one.
    fn sentence(&self, line: &Line<'_>, setting: Setting, follows_name: bool) -> Vec<Remark> {
        let mut predicate = self.predicate(line, false);
        let is_notice = setting != Setting::Body;
        let subject =
            (0..line.len()).find_map(|at| Some((at, self.after_self(line, at, is_notice)?)));
        let Some((start, end)) = subject else {
            return Vec::new();
        };
        // A condition stands before the statement, in its clause, or at the start of the next one.
        let next_clause = (end + 1..line.len()).find(|at| line.is_break(*at));
        let reach = next_clause.map_or(line.len(), |at| at + 1);
        let is_conditional =
            line.has_any(0..reach, "condition") || line.has(0, "opening condition");
        if is_conditional || line.text.plain().ends_with('?') {
            return Vec::new();
        }
        let clause = (0..=start).rfind(|at| line.is_break(*at)).unwrap_or(0);
        let is_lead_in = |at| line.has(at, "filler") || line.has(at, "label");
        if (clause..start).all(is_lead_in) {
            predicate.read(end, false);
        } else if line.has(clause, "partly") {
            predicate.read(end, true);
        } else {
            predicate.read_passive(clause, start);
        }
        let mut remarks = predicate.remarks;
        if follows_name && !self.register.is_series_of(self.from, line.word(end - 1)) {
            remarks.retain(|remark| matches!(remark, Remark::Replaces(..)));
        }
        remarks
    }

    /// Where a phrase such as "this document" ends that starts at `at`.
    fn after_self(&self, line: &Line<'_>, at: usize, is_notice: bool) -> Option<usize> {
        self.after_noun(line, line.after(at, "this")?, is_notice)
    }

    fn after_noun(&self, line: &Line<'_>, at: usize, is_notice: bool) -> Option<usize> {
        let is_series = self.register.is_series_of(self.from, line.word(at)) && at < line.len();
        line.after(at, "document")
            .or_else(|| {
                if is_notice {
                    line.after(at, "proposal")
                } else {
                    None
                }
            })
            .or(is_series.then_some(at + 1))
    }

    /// A status that keeps its history grows at the end, so a later stage undoes an earlier
    /// rejection. Of several statuses, the gravest counts.
    fn record(&mut self, remarks: &[Remark]) {
        let statement = &mut self.statement;
        for remark in remarks {
            match *remark {
                Remark::Stage(stage) => {
                    statement.stage = Some(stage);
                    if statement.status != Status::Superseded && statement.status.is_void() {
                        statement.status = Status::Current;
                    }
                }
                Remark::Status(status) => statement.status = statement.status.max(status),
                Remark::ReplacedBy(source, extent) => statement.replaced_by.push((source, extent)),
                Remark::Replaces(source, extent) => statement.replaces.push((source, extent)),
            }
        }
    }
}

fn is_template(text: &Text, remarks: &[Remark]) -> bool {
    let is_state = |remark: &&Remark| matches!(remark, Remark::Stage(_) | Remark::Status(_));
    let offers_choice =
        text.plain().contains(['|', '/', '{', '<']) || text.plain().contains(" or ");
    offers_choice && remarks.iter().filter(is_state).count() >= MIN_STATES_IN_TEMPLATE
}

/// Whether `text` has a word that a remark needs. Few paragraphs do, and splitting sentences is slow.
fn may_speak_of_validity(text: &Text) -> bool {
    static KEY_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| key_words().collect());
    static SHORTEST: LazyLock<usize> =
        LazyLock::new(|| key_words().map(str::len).min().unwrap_or_default());
    let (key_words, shortest) = (&*KEY_WORDS, *SHORTEST);
    let words = text.plain().split(|sign: char| !sign.is_alphabetic());
    let mut long_enough = words.filter(|word| word.len() >= shortest);
    long_enough.any(|word| key_words.contains(&*normalize::lowercase(word)))
}

/// The longest word of each phrase that a remark can have.
fn key_words() -> impl Iterator<Item = &'static str> {
    let verbs = ["replaced by", "replaces", "amended by", "amends"];
    let lists = verbs.into_iter().chain(Status::STATED.map(Status::words));
    let longest = |phrase: &'static Vec<&'static str>| phrase.iter().max_by_key(|word| word.len());
    lists.flat_map(list).filter_map(longest).copied()
}

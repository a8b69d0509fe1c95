//! Reads what is said of a document once it is known to be the subject: "… was approved, but later
//! withdrawn and in part replaced by RFC 7".
//!
//! The reader stops at the first word that it does not know. So "does not supersede" and "would be
//! replaced" say nothing, and no list of negations has to be complete.

use super::{
    Stage, Status,
    mention::{Mention, Mentions},
    words::Line,
};

/// How much of a document another one takes the place of. The later ones are the narrower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    Whole,
    Part,
    Amendment,
}

/// One thing that a document says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Remark {
    Stage(Stage),
    Status(Status),
    /// Another document has taken its place, which may be none of the sources.
    ReplacedBy(Option<usize>, Extent),
    Replaces(usize, Extent),
}

/// A way to say that one document takes the place of another.
struct Verb {
    /// The list that has its spellings.
    list: &'static str,
    /// Whether its subject is the older document.
    is_passive: bool,
    extent: Extent,
}

/// The passive ones come first, since "ersetzt durch" starts like "ersetzt".
const VERBS: [Verb; 4] = [
    Verb {
        list: "replaced by",
        is_passive: true,
        extent: Extent::Whole,
    },
    Verb {
        list: "amended by",
        is_passive: true,
        extent: Extent::Amendment,
    },
    Verb {
        list: "replaces",
        is_passive: false,
        extent: Extent::Whole,
    },
    Verb {
        list: "amends",
        is_passive: false,
        extent: Extent::Amendment,
    },
];

/// Collects the remarks in one line.
pub(super) struct Predicate<'a> {
    pub(super) mentions: Mentions<'a>,
    /// Whether the line is a field or stands under "Status", and so can only be about documents.
    pub(super) is_certain: bool,
    pub(super) remarks: Vec<Remark>,
}

impl Predicate<'_> {
    /// Reads from `at` for as long as the words are known, and returns where they end.
    pub(super) fn read(&mut self, mut at: usize, mut is_partial: bool) -> usize {
        let line = self.mentions.line;
        loop {
            if let Some(end) = self.verb(at, is_partial) {
                (at, is_partial) = (end, false);
            } else if let Some(end) = self.state(at, is_partial) {
                at = end;
            } else if let Some(end) = line.after(at, "partly") {
                (at, is_partial) = (end, true);
            } else if let Some(end) = line.after(at, "filler") {
                at = end;
            } else {
                return at;
            }
        }
    }

    /// Reads the line as the value of a field such as "Superseded-By" or "Deprecated".
    pub(super) fn read_field(mut self, key: &Line<'_>) -> Vec<Remark> {
        let partly = key.after(0, "partly");
        let is_key = |name| key.after(partly.unwrap_or(0), name) == Some(key.len());
        if let Some(verb) = VERBS.iter().find(|verb| is_key(verb.list)) {
            self.objects(verb, 0, partly.is_some());
        } else if is_key("superseded") {
            self.objects(&VERBS[0], 0, partly.is_some());
        } else if is_key("deprecated") && partly.is_none() {
            self.remarks.push(Remark::Status(Status::Deprecated));
        }
        self.remarks
    }

    /// Reads "ADR 4 is superseded by" from `at`, if the document names itself right after, at `end`.
    pub(super) fn read_passive(&mut self, at: usize, end: usize) {
        let line = self.mentions.line;
        let named = self.mentions.list(at, false);
        let Some(mut at) = named.last().map(|last| last.end) else {
            return;
        };
        let mut is_partial = false;
        while let Some(after) = line.after(at, "partly").or(line.after(at, "filler")) {
            is_partial |= line.has(at, "partly");
            at = after;
        }
        let mut verbs = VERBS.iter().filter(|verb| verb.is_passive);
        if let Some(verb) = verbs.find(|verb| line.after(at, verb.list) == Some(end)) {
            self.replaces(&named, verb.extent.narrowed(is_partial));
        }
    }

    /// Reads a verb such as "supersedes" and the documents after it.
    fn verb(&mut self, at: usize, is_partial: bool) -> Option<usize> {
        let line = self.mentions.line;
        let (verb, start) = VERBS
            .iter()
            .find_map(|verb| Some((verb, line.after(at, verb.list)?)))?;
        self.objects(verb, start, is_partial)
    }

    /// Reads the documents that follow a verb, and returns where their names end.
    fn objects(&mut self, verb: &Verb, start: usize, is_partial: bool) -> Option<usize> {
        let line = self.mentions.line;
        let mut named = self.mentions.list(start, self.is_certain);
        // A document that is "replaced by the approach of RFC 7" is replaced, whereas one that
        // "replaces the parser of RFC 7" does not replace RFC 7.
        if named.is_empty() && verb.is_passive {
            named = self.mentions.first_list(start, line.next_break(start));
        }
        let Some(end) = named.last().map(|last| last.end) else {
            // People amend documents too, so an amendment counts only if a document made it.
            if verb.is_passive && verb.extent == Extent::Whole {
                let status = verb.extent.narrowed(is_partial).status();
                self.remarks.push(Remark::Status(status));
            }
            return verb.is_passive.then_some(start);
        };
        if line.has(end, "negation") && !line.is_break(end) {
            return Some(end);
        }
        let is_limited = line.has(end, "partly") || line.has(end, "limit");
        let extent = verb.extent.narrowed(is_partial || is_limited);
        if verb.is_passive {
            let remark = |mention: &Mention| Remark::ReplacedBy(mention.source, extent);
            self.remarks.extend(named.iter().map(remark));
        } else if is_limited || !line.has(end, "instead") {
            self.replaces(&named, extent);
        }
        Some(end)
    }

    fn replaces(&mut self, named: &[Mention], extent: Extent) {
        for mention in named {
            if let Some(source) = mention.source {
                let extent = extent.narrowed(mention.is_part);
                self.remarks.push(Remark::Replaces(source, extent));
            }
        }
    }

    /// Reads a word such as "accepted" or "withdrawn".
    fn state(&mut self, at: usize, is_partial: bool) -> Option<usize> {
        let line = self.mentions.line;
        let (end, remark) = self.state_word(at)?;
        let stands_alone = line.is_break(end)
            || line.has(end, "after state")
            || line.has(end, "in favour of")
            || line.number(end).is_some()
            || self.state_word(end).is_some()
            || VERBS.iter().any(|verb| line.has(end, verb.list))
            || self.is_certain && (line.has(end, "partly") || line.link(end).is_some());
        if !stands_alone {
            return None;
        }
        let is_partial = is_partial || line.has(end, "partly");
        match remark {
            Remark::Status(Status::Superseded) if is_partial => {
                self.remarks.push(Remark::Status(Status::PartlySuperseded));
            }
            // The rest of a document that is "partly rejected" still holds.
            _ if is_partial => return Some(end),
            _ => self.remarks.push(remark),
        }
        if let (Remark::Status(_), Some(start)) = (remark, line.after(end, "in favour of")) {
            let extent = Extent::Whole.narrowed(is_partial);
            let named = self.mentions.list(start, self.is_certain);
            let sources = named.iter().filter(|mention| mention.source.is_some());
            self.remarks
                .extend(sources.map(|mention| Remark::ReplacedBy(mention.source, extent)));
        }
        Some(end)
    }

    fn state_word(&self, at: usize) -> Option<(usize, Remark)> {
        let stages = Stage::ALL.map(|stage| (stage.word(), Remark::Stage(stage)));
        let statuses = Status::STATED.map(|status| (status.words(), Remark::Status(status)));
        let mut states = stages.into_iter().chain(statuses);
        states.find_map(|(name, remark)| Some((self.mentions.line.after(at, name)?, remark)))
    }
}

impl Extent {
    fn narrowed(self, is_partial: bool) -> Self {
        if is_partial {
            self.max(Self::Part)
        } else {
            self
        }
    }

    /// The status of a document that has been replaced this far.
    pub(super) fn status(self) -> Status {
        match self {
            Self::Whole => Status::Superseded,
            Self::Part => Status::PartlySuperseded,
            Self::Amendment => Status::Amended,
        }
    }
}

//! Date, status and like header fields, and notes that a document no longer holds.

use evidence::{Block, Content, Text, length_in_words, sentences};

use super::Part;
use crate::vocabulary;

/// Words that make a `Key: value` line a fact about when and whether the document holds.
const STANDING_KEYS: &[&str] = &[
    "amends",
    "created",
    "date",
    "datum",
    "deprecated",
    "ersetzt",
    "erstellt",
    "modified",
    "obsoletes",
    "replaces",
    "stand",
    "state",
    "status",
    "superseded",
    "supersedes",
    "updated",
    "version",
    "日付",
];
const OTHER_KEYS: &[&str] = &[
    "author",
    "authors",
    "autor",
    "autoren",
    "deciders",
    "owner",
    "reviewers",
    "verfasser",
];
const REPLACEMENT_PHRASES: &[&str] = &[
    "superseded",
    "superceded",
    "obsoleted by",
    "amended by",
    "abgelöst durch",
    "ersetzt durch",
];
const MAX_FACT_WORDS: usize = 40;
const MAX_NOTES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    /// Empty for a note, which is a sentence of the source.
    pub key: String,
    pub value: Text,
}

impl Fact {
    pub fn label(&self) -> &str {
        if self.key.is_empty() {
            "Note"
        } else {
            &self.key
        }
    }

    /// Whether it says when or whether the document holds, which matters wherever it is quoted.
    pub fn is_about_standing(&self) -> bool {
        self.key.is_empty() || has_key_word(&self.key, STANDING_KEYS)
    }
}

fn has_key_word(key: &str, known: &[&str]) -> bool {
    vocabulary::normalize(key)
        .split(' ')
        .any(|word| known.contains(&word))
}

fn is_known_key(key: &str) -> bool {
    has_key_word(key, STANDING_KEYS) || has_key_word(key, OTHER_KEYS)
}

/// The key of a `Key: value` line, and where its value starts.
fn split_field(line: &str) -> Option<(&str, usize)> {
    let (key, value) = line.split_once([':', '：'])?;
    let is_field = (1..=3).contains(&length_in_words(key)) && !value.starts_with("//");
    is_field.then(|| (key.trim_end_matches([' ', '#']), line.len() - value.len()))
}

/// Whether a line reads like `Date: 2024-05-01`.
pub fn is_field(line: &str) -> bool {
    split_field(line).is_some_and(|(key, _)| is_known_key(key))
}

/// Gathers a document's facts, and removes the blocks that hold nothing else.
pub(super) fn take(frontmatter: &[(String, String)], parts: &mut [Part]) -> Vec<Fact> {
    let stated = frontmatter
        .iter()
        .filter(|(key, value)| is_known_key(key) && length_in_words(value) <= MAX_FACT_WORDS);
    let mut facts: Vec<_> = stated
        .map(|(key, value)| Fact {
            key: label(key),
            value: Text::from_plain(value),
        })
        .collect();
    let mut remaining: usize = parts.iter().map(|part| part.blocks.len()).sum();
    for (index, part) in parts.iter_mut().enumerate().take(4) {
        let (found, length) = if index == 0 {
            header_fields(&part.blocks)
        } else {
            status_section(part)
        };
        // A document that is nothing but fields keeps them as its text.
        if length < remaining {
            facts.extend(found);
            part.blocks.drain(..length);
            remaining -= length;
        }
    }
    facts.retain(|fact| !fact.value.is_empty() && !fact.value.plain().eq_ignore_ascii_case("n/a"));
    let prose = parts
        .iter()
        .flat_map(|part| &part.blocks)
        .filter_map(Block::prose);
    facts.extend(prose.flat_map(replacement_notes).take(MAX_NOTES));
    facts
}

/// `superseded_by` as "Superseded by".
fn label(key: &str) -> String {
    crate::names::capitalize(Text::from_plain(&key.replace(['_', '-'], " ")).plain())
}

/// The fields that open a document, and how many blocks they fill.
fn header_fields(blocks: &[Block]) -> (Vec<Fact>, usize) {
    let mut groups: Vec<Vec<Fact>> = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let Some(fields) = fields_of(block) else {
            break;
        };
        // "Note: …" opens many a paragraph, so an unknown key counts only in a list of fields.
        let continues_list = block.is_item() && (index == 0 || blocks[index - 1].is_item());
        if !continues_list && !fields.iter().any(|fact| is_known_key(&fact.key)) {
            break;
        }
        groups.push(fields);
    }
    let is_header = groups.iter().flatten().any(|fact| is_known_key(&fact.key));
    if is_header {
        (groups.concat(), groups.len())
    } else {
        (Vec::new(), 0)
    }
}

fn fields_of(block: &Block) -> Option<Vec<Fact>> {
    let fields = match &block.content {
        Content::Table(rows) => rows.iter().map(|row| table_field(row)).collect(),
        _ => line_fields(block.prose()?),
    };
    fields.filter(|fields| fields.len() <= 15 && fields.iter().all(|fact| is_brief(&fact.value)))
}

fn is_brief(value: &Text) -> bool {
    length_in_words(value.plain()) <= MAX_FACT_WORDS && sentences(value).len() <= 1
}

fn table_field(row: &[Text]) -> Option<Fact> {
    let [key, value] = row else { return None };
    let is_column_name = is_known_key(value.plain()) || vocabulary::is_generic(value.plain());
    (length_in_words(key.plain()) <= 3 && !is_column_name).then(|| Fact {
        key: key.plain().trim_end_matches(':').to_owned(),
        value: value.clone(),
    })
}

/// One field a line. A line without a key continues the one before.
fn line_fields(text: &Text) -> Option<Vec<Fact>> {
    let mut fields: Vec<(&str, std::ops::Range<usize>)> = Vec::new();
    for line in text.source_lines() {
        match split_field(&text.plain()[line.clone()]) {
            Some((key, value)) => fields.push((key, line.start + value..line.end)),
            None => fields.last_mut()?.1.end = line.end,
        }
    }
    Some(
        fields
            .into_iter()
            .map(|(key, value)| Fact {
                key: key.to_owned(),
                value: text.slice(value),
            })
            .collect(),
    )
}

/// The short lines under a heading such as "Status".
fn status_section(part: &Part) -> (Vec<Fact>, usize) {
    let Some(heading) = part
        .headings
        .last()
        .filter(|heading| vocabulary::is_one_of(heading.plain(), &["status", "date", "datum"]))
    else {
        return (Vec::new(), 0);
    };
    let values = part
        .blocks
        .iter()
        .take(3)
        .map_while(|block| block.prose().filter(|text| is_brief(text)));
    let key = |index: usize| {
        if index == 0 {
            heading.plain().to_owned()
        } else {
            String::new()
        }
    };
    let facts: Vec<_> = values
        .enumerate()
        .map(|(index, value)| Fact {
            key: key(index),
            value: value.clone(),
        })
        .collect();
    let length = facts.len();
    (facts, length)
}

/// Sentences that name the document which replaces this one.
fn replacement_notes(text: &Text) -> Vec<Fact> {
    let says_replaced = |text: &str| {
        let lowercase = text.to_lowercase();
        REPLACEMENT_PHRASES
            .iter()
            .any(|phrase| lowercase.contains(phrase))
    };
    if !says_replaced(text.plain()) {
        return Vec::new();
    }
    let names_document = |sentence: &Text| {
        sentence.links().next().is_some()
            || crate::references::numbered_references(sentence)
                .next()
                .is_some()
    };
    let all = sentences(text).into_iter().map(|range| text.slice(range));
    all.filter(|sentence| {
        says_replaced(sentence.plain()) && names_document(sentence) && is_brief(sentence)
    })
    .map(|value| Fact {
        key: String::new(),
        value,
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use crate::document::Document;

    fn facts_and_text(markdown: &str) -> (Vec<String>, String) {
        let document = Document::from_markdown("file", markdown);
        (
            document
                .facts
                .iter()
                .map(|fact| format!("{}={}", fact.key, fact.value.plain()))
                .collect(),
            document.text(),
        )
    }

    #[test]
    fn header_fields_and_a_status_section_are_facts() {
        let (facts, text) = facts_and_text(
            "# T\n\n- Feature: x\n- Start Date: 2014-01-01\n- Issue #: N/A\n\n## Status\n\nAccepted\n\n## Decision\n\nWe do it.",
        );
        assert_eq!(
            facts,
            ["Feature=x", "Start Date=2014-01-01", "Status=Accepted"]
        );
        assert_eq!(text, "We do it.");
    }

    #[test]
    fn a_note_of_replacement_is_kept_in_both_places() {
        let (facts, text) =
            facts_and_text("# T\n\nUse A. This was superseded by ADR 7. Foo is superseded by bar.");
        assert_eq!(facts, ["=This was superseded by ADR 7."]);
        assert!(text.contains("superseded by ADR 7"));
    }

    #[test]
    fn prose_with_a_colon_is_no_fact() {
        let (facts, text) =
            facts_and_text("# T\n\nDate: 2020\nOwner: Ops\n\nNote: this matters.\n\nMore.");
        assert_eq!(facts, ["Date=2020", "Owner=Ops"]);
        assert_eq!(text, "Note: this matters.\nMore.");
    }
}

//! A source as the compiler sees it: a title, facts, and passages under their headings.

mod facts;
mod filler;
mod title;

use evidence::{Block, Content, Digest, Language, Passage, Text};

pub use self::facts::{Fact, is_field};
use crate::format::Reading;

#[derive(Debug, Default)]
pub struct Document {
    pub title: Option<String>,
    /// What the frontmatter gives as a description.
    pub description: Option<String>,
    pub facts: Vec<Fact>,
    /// Only those with passages.
    pub sections: Vec<Section>,
    /// The link targets of tables of contents: no text to cite, but still links.
    pub listed: Vec<String>,
    pub language: Language,
}

#[derive(Debug)]
pub struct Section {
    /// From the outermost heading below the title to this section's own.
    pub headings: Vec<Text>,
    pub passages: Vec<Passage>,
}

/// The blocks under one heading, before they are cut into passages.
struct Part {
    headings: Vec<Text>,
    blocks: Vec<Block>,
}

impl Document {
    pub fn new(stem: &str, reading: Reading) -> Self {
        let Reading {
            fields,
            window_title,
            mut blocks,
            ..
        } = reading;
        let field = |keys: &[&str]| {
            let (_, value) = fields
                .iter()
                .find(|(key, _)| keys.iter().any(|wanted| key.eq_ignore_ascii_case(wanted)))?;
            one_line(value)
        };
        let is_brief = |title: &String| title.len() <= MAX_HEADING_BYTES;
        let stated = field(&["title", "titel"]).filter(is_brief);
        let heading = title::take(&mut blocks, stem, stated.as_deref());

        let mut parts = into_parts(blocks);
        let facts = facts::take(&fields, &mut parts);
        let listed = parts.iter_mut().flat_map(filler::remove).collect();
        let prose = parts
            .iter()
            .flat_map(|part| &part.blocks)
            .filter_map(Block::prose);
        let language = Language::detect(prose.map(Text::plain));
        let sections = parts.into_iter().filter(|part| !part.blocks.is_empty());
        Self {
            title: stated
                .or(heading)
                .or_else(|| one_line(&window_title?).filter(is_brief)),
            description: field(&["description", "summary"]),
            facts,
            sections: sections
                .map(|part| Section {
                    headings: part.headings,
                    passages: Passage::cut(part.blocks),
                })
                .collect(),
            listed,
            language,
        }
    }

    /// When and whether the document holds, as one plain line.
    pub fn facts_line(&self) -> String {
        let standing = self.facts.iter().filter(|fact| fact.is_about_standing());
        standing
            .map(|fact| format!("{}: {}", fact.label(), fact.value.plain()))
            .collect::<Vec<_>>()
            .join("; ")
    }

    pub fn facts_digest(&self) -> Digest {
        Digest::of_parts(
            self.facts
                .iter()
                .flat_map(|fact| [fact.key.as_str(), fact.value.plain()]),
        )
    }

    pub fn passages(&self) -> impl Iterator<Item = (&Section, &Passage)> {
        self.sections.iter().flat_map(|section| {
            section
                .passages
                .iter()
                .map(move |passage| (section, passage))
        })
    }
}

fn one_line(text: &str) -> Option<String> {
    Some(Text::from_plain(text).plain().to_owned()).filter(|line| !line.is_empty())
}

/// Anything longer is a paragraph that was formatted as a heading.
const MAX_HEADING_BYTES: usize = 400;

fn into_parts(blocks: Vec<Block>) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut current = Part {
        headings: Vec::new(),
        blocks: Vec::new(),
    };
    let mut open: Vec<(u8, Text)> = Vec::new();
    for Block { content, place } in blocks {
        match content {
            Content::Heading { text, .. } if text.plain().len() > MAX_HEADING_BYTES => {
                current.blocks.push(Block {
                    content: Content::Paragraph(text),
                    place,
                });
            }
            Content::Heading { level, text } => {
                open.retain(|(outer, _)| *outer < level);
                open.extend((!text.is_empty()).then_some((level, text)));
                let headings = open.iter().map(|(_, text)| text.clone()).collect();
                parts.push(std::mem::replace(
                    &mut current,
                    Part {
                        headings,
                        blocks: Vec::new(),
                    },
                ));
            }
            content => current.blocks.push(Block { content, place }),
        }
    }
    parts.push(current);
    parts
}

impl Document {
    /// Reads Markdown that is already in memory. `stem` is the file's name without its extension.
    pub fn from_markdown(stem: &str, markdown: &str) -> Self {
        Self::new(stem, crate::format::markdown::read(markdown))
    }

    #[cfg(test)]
    fn text(&self) -> String {
        self.passages()
            .map(|(_, passage)| passage.plain())
            .collect::<Vec<_>>()
            .join("\n")
    }
}

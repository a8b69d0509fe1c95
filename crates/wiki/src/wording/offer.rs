//! Passages as a model is shown them, and the check of a claim about them.

use evidence::{Content, Grounds, Passage, Quote, Statement, Text, length_in_words};
use model::{Fault, Message};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{corpus::Source, plan::quotation::is_short_exhibit};
use sources::document::Section;

/// How much of a long listing or table a model sees.
const EXHIBIT_SAMPLE_BYTES: usize = 300;

/// For a quote, and for a claim.
const MIN_WORDS: usize = 2;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Claims {
    #[schemars(length(max = 200))]
    pub(crate) claims: Vec<Proposed>,
}

/// The support comes first, so that a model finds its quote before it writes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Proposed {
    pub(crate) support: Vec<Support>,
    pub(crate) text: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Support {
    passage: String,
    quote: String,
}

#[derive(Clone, PartialEq, Eq, Serialize)]
pub(crate) struct Origin {
    pub(crate) file: String,
    pub(crate) title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) facts: String,
}

impl Origin {
    pub(crate) fn of(source: &Source, title: &str) -> Self {
        Self {
            file: source.path.clone(),
            title: title.to_owned(),
            facts: source.document.facts_line(),
        }
    }
}

/// One passage on offer.
pub(crate) struct Offered {
    pub(crate) origin: Origin,
    pub(crate) section: String,
    /// The page that it is offered for, where a request has several.
    pub(crate) page: Option<String>,
    pub(crate) text: String,
    /// More that a claim may draw on: the rest of long listings, and the targets of links.
    pub(crate) unshown: String,
}

impl Offered {
    pub(crate) fn new(origin: Origin, section: &Section, text: String) -> Self {
        let section = section
            .headings
            .iter()
            .map(Text::plain)
            .collect::<Vec<_>>()
            .join(" › ");
        Self {
            origin,
            section,
            page: None,
            text,
            unshown: String::new(),
        }
    }

    pub(crate) fn of_passage(origin: Origin, section: &Section, passage: &Passage) -> Self {
        let links = passage
            .texts()
            .flat_map(Text::links)
            .map(|(_, target)| target.to_owned());
        let listings = passage
            .blocks
            .iter()
            .filter(|block| block.is_exhibit() && !is_short_exhibit(block))
            .map(|block| block.plain().into_owned());
        let text = passage
            .blocks
            .iter()
            .map(as_shown)
            .collect::<Vec<_>>()
            .join("\n");
        Self {
            unshown: links.chain(listings).collect::<Vec<_>>().join("\n"),
            ..Self::new(origin, section, text)
        }
    }

    pub(crate) fn context(&self) -> String {
        let Origin { file, title, facts } = &self.origin;
        [
            file,
            title,
            facts,
            &self.section,
            self.page.as_deref().unwrap_or_default(),
            &self.unshown,
        ]
        .join("\n")
    }

    /// About what it adds to a request.
    pub(crate) fn bytes(&self) -> usize {
        self.text.len() + self.section.len() + 50
    }
}

fn as_shown(block: &evidence::Block) -> String {
    let sample = || {
        let plain = block.plain();
        if is_short_exhibit(block) {
            plain.into_owned()
        } else {
            format!(
                "{}…",
                &plain[..plain.floor_char_boundary(EXHIBIT_SAMPLE_BYTES)]
            )
        }
    };
    match &block.content {
        Content::Heading { text, .. } | Content::Paragraph(text) => text.with_backticks(),
        Content::Item {
            depth,
            number,
            text,
        } => {
            format!(
                "{}{} {}",
                "  ".repeat((*depth).into()),
                number.map_or("-".to_owned(), |number| format!("{number}.")),
                text.with_backticks()
            )
        }
        Content::Code { .. } => format!("```\n{}\n```", sample()),
        Content::Table(_) => sample(),
    }
}

/// A claim that has passed.
pub(crate) struct Checked {
    pub(crate) statement: Statement,
    /// Each quote with the index of its passage.
    pub(crate) support: Vec<(usize, Quote)>,
}

/// The passages of one request. A passage keeps its id when only some are asked for again.
pub(crate) struct Offer(pub(crate) Vec<Offered>);

impl Offer {
    pub(crate) fn id(index: usize) -> String {
        format!("p{}", index + 1)
    }

    /// The passage that a support names, if it was offered.
    pub(crate) fn named_by(&self, support: &Support) -> Option<usize> {
        (0..self.0.len()).find(|index| Self::id(*index) == support.passage)
    }

    /// The request for the passages that are `wanted`, after an answer with these `faults`.
    pub(crate) fn messages(
        &self,
        instructions: &str,
        question: Option<&str>,
        wanted: impl Fn(usize) -> bool,
        faults: &[Fault],
    ) -> Vec<Message> {
        let mut request = Request {
            question,
            problems: faults.iter().map(Fault::to_string).collect(),
            ..Request::default()
        };
        for (index, offered) in self
            .0
            .iter()
            .enumerate()
            .filter(|(index, _)| wanted(*index))
        {
            let is_listed = |listed: &Listed<'_>| {
                (listed.origin, listed.page) == (&offered.origin, offered.page.as_deref())
            };
            let position = request
                .documents
                .iter()
                .position(is_listed)
                .unwrap_or(request.documents.len());
            let document = format!("d{}", position + 1);
            if position == request.documents.len() {
                request.documents.push(Listed {
                    id: document.clone(),
                    page: offered.page.as_deref(),
                    origin: &offered.origin,
                });
            }
            request.passages.push(Shown {
                id: Self::id(index),
                document,
                section: &offered.section,
                text: &offered.text,
            });
        }
        Message::instruct(instructions, &request)
    }

    /// Checks the claim at `/claims/{position}` of an answer.
    pub(crate) fn check(
        &self,
        position: usize,
        text: &str,
        support: &[Support],
    ) -> Result<Checked, Fault> {
        let fault = |at: &str, rule: &str| Fault::new(format!("/claims/{position}{at}"), rule);
        let mut found = Vec::new();
        for (number, support) in support.iter().enumerate() {
            let index = self.named_by(support).ok_or_else(|| {
                fault(
                    &format!("/support/{number}/passage"),
                    "must be the id of a passage in the request",
                )
            })?;
            let offered = &self.0[index].text;
            let says_something =
                length_in_words(&support.quote) >= MIN_WORDS.min(length_in_words(offered)).max(1);
            let quote = Quote::find(&support.quote, offered).filter(|_| says_something);
            let rule = || {
                format!(
                    "must be several words exactly as {} has them",
                    Self::id(index)
                )
            };
            found.push((
                index,
                quote.ok_or_else(|| fault(&format!("/support/{number}/quote"), &rule()))?,
            ));
        }
        let (first, _) = found
            .first()
            .ok_or_else(|| fault("/support", "needs a quote"))?;
        if length_in_words(text) < MIN_WORDS {
            return Err(fault("/text", evidence::Objection::Empty.rule()));
        }
        let cited = || found.iter().map(|(index, _)| &self.0[*index]);
        let evidence = cited()
            .map(|offered| offered.text.as_str())
            .collect::<Vec<_>>()
            .join("\n");
        let context = cited().map(Offered::context).collect::<Vec<_>>().join("\n");
        let quotes: Vec<_> = found.iter().map(|(_, quote)| quote.clone()).collect();
        let statement = Statement::check(
            text,
            Grounds {
                evidence: &evidence,
                context: &context,
                quotes: &quotes,
            },
        );
        let statement = statement.map_err(|objection| {
            fault(
                "/text",
                &format!("the claim on {} {}", Self::id(*first), objection.rule()),
            )
        })?;
        Ok(Checked {
            statement,
            support: found,
        })
    }
}

#[derive(Default, Serialize)]
struct Request<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<&'a str>,
    documents: Vec<Listed<'a>>,
    passages: Vec<Shown<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<String>,
}

#[derive(Serialize)]
struct Listed<'a> {
    id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<&'a str>,
    #[serde(flatten)]
    origin: &'a Origin,
}

#[derive(Serialize)]
struct Shown<'a> {
    id: String,
    document: String,
    #[serde(skip_serializing_if = "str::is_empty")]
    section: &'a str,
    text: &'a str,
}

/// Deals items into requests, in order. One that is over `most_bytes` gets a request of its own.
pub(crate) fn batches<T>(
    items: Vec<T>,
    bytes: impl Fn(&T) -> usize,
    most_bytes: usize,
    most_items: usize,
) -> Vec<Vec<T>> {
    let mut batches: Vec<Vec<T>> = Vec::new();
    let mut filled = 0;
    for item in items {
        filled += bytes(&item);
        match batches
            .last_mut()
            .filter(|batch| filled <= most_bytes && batch.len() < most_items)
        {
            Some(batch) => batch.push(item),
            None => {
                filled = bytes(&item);
                batches.push(vec![item]);
            }
        }
    }
    batches
}

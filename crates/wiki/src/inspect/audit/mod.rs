//! Compares a page's claims with its sources as they are today, for `check`, `why`, `verify` and
//! the view.

mod passages;

use std::collections::{BTreeMap, BTreeSet};

use evidence::{Digest, Quote};
use project::{RelPath, RelPathBuf};
use serde::{Deserialize, Serialize};

pub(super) use self::passages::{Passages, Sources, read_sources};
use crate::bundle::{
    lock::{Record, Rendered},
    merge::{Origin, origins},
    page::{Block, Citation, Page},
};

/// Whose words a claim has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    /// The claim is a quotation.
    Source,
    /// A model worded it.
    Model,
    /// A person wrote or edited it.
    Person,
}

/// Whether a claim still agrees with its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// The cited passage is there, and holds what is quoted from it.
    Sound,
    /// The source has changed since the page was compiled.
    Stale,
    /// The citation leads nowhere, or not to what the claim rests on.
    Broken,
    /// A person changed a quotation into words that the passage does not hold.
    Misquoted,
    /// An overview that draws on a claim which a person has since changed or deleted.
    Overtaken,
    /// A person's text with no citation.
    Uncited,
}

/// A block of a page, with the result of checking it.
pub(super) struct AuditedClaim<'a> {
    pub(super) block: &'a Block,
    pub(super) author: Author,
    pub(super) standing: Standing,
    /// What is wrong, if anything is.
    pub(super) fault: Option<String>,
    /// The text at the cited place. For an overview, it is the claims that it draws on.
    pub(super) passage: Option<String>,
    /// The passage that the lock has for the claim.
    pub(super) digest: Option<Digest>,
    /// The claim's heading, and its sources' names, dates and status.
    pub(super) context: String,
}

/// Why a claim has no passage to be checked against.
struct Problem {
    standing: Standing,
    message: String,
}

impl Problem {
    fn broken(message: impl Into<String>) -> Self {
        Self {
            standing: Standing::Broken,
            message: message.into(),
        }
    }
}

/// Checks every cited block of a page, its overview, and every paragraph that a person added.
pub(super) fn claims<'a>(
    path: &RelPath,
    page: &'a Page,
    record: Option<&Record>,
    sources: &Sources,
) -> Vec<AuditedClaim<'a>> {
    let audit = PageAudit::new(path, page, record, sources);
    let mut heading = "";
    let mut claims = Vec::new();
    for (index, block) in page.body.iter().enumerate() {
        let author = audit.author(index);
        let mut claim = AuditedClaim {
            block,
            author,
            standing: Standing::Uncited,
            fault: None,
            passage: None,
            digest: audit.rendered(index).and_then(Rendered::passage),
            context: String::new(),
        };
        match audit.evidence(index, &claim) {
            Some(Ok(passage)) => claim.check_against(passage),
            Some(Err(problem)) => {
                claim.standing = problem.standing;
                claim.fault = Some(problem.message);
            }
            None if block.is_heading() => {
                heading = &block.text;
                continue;
            }
            // A person's note is listed, and stays uncited.
            None if author == Author::Person && block.defined_footnote().is_none() => {}
            None => continue,
        }
        claim.context = audit.context(block, heading);
        claims.push(claim);
    }
    claims
}

impl AuditedClaim<'_> {
    fn check_against(&mut self, passage: String) {
        if quotes_are_in(self.block, &passage) {
            self.standing = Standing::Sound;
        } else {
            self.standing = match self.author {
                Author::Person => Standing::Misquoted,
                Author::Source | Author::Model => Standing::Broken,
            };
            self.fault = Some("the cited passage does not hold this quotation".to_owned());
        }
        self.passage = Some(passage);
    }
}

/// A page beside its last rendering. Methods name a block by its index in the page.
struct PageAudit<'a> {
    path: &'a RelPath,
    sources: &'a Sources,
    is_generated: bool,
    /// The blocks last rendered, as the lock has them.
    rendered: Vec<&'a Rendered>,
    /// The same blocks as they stood on the page.
    base: Vec<Block>,
    /// The origin of each of the page's blocks. It is empty if the page has no record.
    origins: Vec<Origin>,
    /// The passages whose claims nobody has changed or deleted.
    unedited: BTreeSet<Digest>,
    /// The source that each footnote stands for.
    footnotes: BTreeMap<&'a str, RelPathBuf>,
}

impl<'a> PageAudit<'a> {
    fn new(
        path: &'a RelPath,
        page: &'a Page,
        record: Option<&'a Record>,
        sources: &'a Sources,
    ) -> Self {
        let footnotes = page
            .body
            .iter()
            .filter_map(|block| block.citation.as_ref())
            .map(|citation| (citation.id.as_str(), citation.source(path)))
            .collect();
        let mut audit = Self {
            path,
            sources,
            is_generated: page.is_generated(),
            rendered: Vec::new(),
            base: Vec::new(),
            origins: Vec::new(),
            unedited: BTreeSet::new(),
            footnotes,
        };
        if let Some(record) = record {
            audit.rendered = record.rendering.blocks().collect();
            audit.base = record.rendering.body();
            audit.origins = origins(&audit.base, &page.body);
        }
        for origin in &audit.origins {
            if let Origin::Rendered(old) = *origin
                && let Some(passage) = audit.base[old].passage
            {
                audit.unedited.insert(passage);
            }
        }
        audit
    }

    fn base_index(&self, index: usize) -> Option<usize> {
        self.origins.get(index)?.base()
    }

    fn rendered(&self, index: usize) -> Option<&'a Rendered> {
        Some(self.rendered[self.base_index(index)?])
    }

    fn author(&self, index: usize) -> Author {
        match self.origins.get(index) {
            Some(Origin::Edited(_) | Origin::Written) => Author::Person,
            Some(Origin::Rendered(old)) => match self.rendered[*old] {
                Rendered::Overview { .. } | Rendered::Claim { model: Some(_), .. } => Author::Model,
                _ => Author::Source,
            },
            None if self.is_generated => Author::Source,
            None => Author::Person,
        }
    }

    /// The text that a block rests on, or `None` if it claims to rest on nothing.
    fn evidence(&self, index: usize, claim: &AuditedClaim<'_>) -> Option<Result<String, Problem>> {
        let citation = claim.block.citation.as_ref();
        if let Some(old) = self.base_index(index)
            && let Some(original) = &self.base[old].citation
            && citation != Some(original)
        {
            let message = format!("the citation was changed or removed; it was {original}");
            return Some(Err(Problem::broken(message)));
        }
        if let Some(citation) = citation {
            return Some(self.locate(citation, claim));
        }
        match self.rendered(index)? {
            Rendered::Overview { draws_on, .. } => Some(self.claims_on(draws_on, claim.author)),
            _ => None,
        }
    }

    /// The text of the claims that an overview draws on.
    fn claims_on(&self, passages: &[Digest], author: Author) -> Result<String, Problem> {
        if author == Author::Model && passages.iter().any(|it| !self.unedited.contains(it)) {
            return Err(Problem {
                standing: Standing::Overtaken,
                message: "this overview draws on a claim that a person has changed".to_owned(),
            });
        }
        let texts: Vec<_> = self
            .base
            .iter()
            .filter(|block| block.passage.is_some_and(|it| passages.contains(&it)))
            .map(Block::plain)
            .collect();
        Ok(texts.join("\n"))
    }

    /// The text that a citation leads to.
    fn locate(&self, citation: &Citation, claim: &AuditedClaim<'_>) -> Result<String, Problem> {
        let Some(place) = citation.place() else {
            return Err(Problem::broken(
                "the citation names no lines, page or paragraphs",
            ));
        };
        let passages = match self.sources.get(&citation.source(self.path)) {
            Some(Ok(passages)) => passages,
            Some(Err(cause)) => {
                let file = cause.file.as_deref().unwrap_or_default();
                return Err(Problem::broken(format!("{file}: {}", cause.message)));
            }
            None => return Err(Problem::broken("the source was not read")),
        };
        if let Some(digest) = claim.digest {
            return passages.find_unchanged(place, digest);
        }
        if claim.author == Author::Person {
            return passages
                .overlapping(place)
                .ok_or_else(|| Problem::broken(format!("the source has no text at {place}")));
        }
        let candidates = passages.at(place);
        let quoted = candidates
            .iter()
            .find(|passage| quotes_are_in(claim.block, &passage.text));
        match quoted.or(candidates.first()) {
            Some(passage) => Ok(passage.text.clone()),
            None => Err(Problem::broken(format!(
                "the source has no passage at {place}"
            ))),
        }
    }

    /// The heading and the facts of the block's sources, a line for each.
    fn context(&self, block: &Block, heading: &str) -> String {
        let mut lines = BTreeSet::from([heading]);
        for id in block.footnotes() {
            if let Some(source) = self.footnotes.get(id)
                && let Some(Ok(passages)) = self.sources.get(source)
            {
                lines.insert(&passages.context);
            }
        }
        Vec::from_iter(lines).join("\n")
    }
}

/// Whether all that a block marks as quoted is in the passage. A block that quotes nothing passes.
fn quotes_are_in(block: &Block, passage: &str) -> bool {
    if !block.is_quotation() {
        return true;
    }
    // The quoted lines have no marks around struck words, but tildes can also be a source's text.
    let unmarked = |text: &str| text.replace(evidence::AROUND_STRUCK, "");
    let unmarked_passage = unmarked(passage);
    block.quoted_lines().iter().all(|line| {
        Quote::find(line, passage).is_some()
            || Quote::find(&unmarked(line), &unmarked_passage).is_some()
    })
}

//! Checks the blocks of one page against its record and its sources.

use std::collections::{BTreeMap, BTreeSet};

use evidence::{Digest, Quote};
use project::RelPath;

use super::{AuditedClaim, Author, Ground, Passages, Problem, Sources, Standing, quotes};
use crate::bundle::{
    lock::{Form, PartKind, Record},
    merge::{Origin, origins},
    page::{Anchor, Block, Citation, Location, Page, Role},
};

/// A page beside its last rendering. Methods name a block by its index in the page.
pub(super) struct PageAudit<'a> {
    path: &'a RelPath,
    record: Option<&'a Record>,
    sources: &'a Sources,
    is_generated: bool,
    /// The imprints of the blocks last rendered.
    base: Vec<Block>,
    /// The origin of each of the page's blocks. It is empty if the page has no record.
    origins: Vec<Origin>,
    /// The passages whose claims a person has changed or deleted.
    overruled: BTreeSet<Digest>,
    /// The passages that the page cites and that are still as they were, with today's citations.
    current: BTreeMap<Digest, (Citation, &'a str)>,
}

impl<'a> PageAudit<'a> {
    pub(super) fn new(
        location: Location<'a>,
        page: &Page,
        record: Option<&'a Record>,
        sources: &'a Sources,
    ) -> Self {
        let mut audit = Self {
            path: location.page,
            record,
            sources,
            is_generated: page.is_generated(),
            base: Vec::new(),
            origins: Vec::new(),
            overruled: BTreeSet::new(),
            current: BTreeMap::new(),
        };
        let Some(record) = record else {
            return audit;
        };
        let blocks = record.rendering.blocks();
        let cited: BTreeSet<_> = blocks.flat_map(|block| &block.passages).collect();
        let mut repeated = BTreeSet::new();
        for source in &record.rendering.sources {
            let resource = location.path_to_source(&source.path);
            if let Some(Ok(passages)) = sources.get(&location.page.folder().join(&resource)) {
                // A long source has many pages, so each looks up only its own passages.
                for passage in cited.iter().filter_map(|it| passages.with_digest(**it)) {
                    if passage.is_repeated || audit.current.contains_key(&passage.digest) {
                        repeated.insert(passage.digest);
                    }
                    let citation =
                        Citation::new(Some(&source.id), &resource, passage.anchor.clone());
                    let entry = audit.current.entry(passage.digest);
                    entry.or_insert((citation, &passage.text));
                }
            }
        }
        audit.base = record.rendering.base();
        for block in audit.base.iter_mut().filter(|block| block.is_cited()) {
            let passages = block.imprint.passages.iter();
            // The record does not tell which of several equal passages a block cites.
            if passages.clone().any(|it| repeated.contains(it)) {
                continue;
            }
            let citations = passages.map(|it| Some(audit.current.get(it)?.0.clone()));
            block.citations = citations.collect::<Option<_>>().unwrap_or_default();
        }
        audit.origins = origins(&audit.base, &page.body);
        let unedited = audit.origins.iter().filter(|origin| origin.is_unedited());
        let unedited: BTreeSet<_> = unedited.filter_map(|origin| origin.base()).collect();
        for (index, block) in audit.base.iter().enumerate() {
            if block.imprint.role.is_claim() && !unedited.contains(&index) {
                audit.overruled.extend(&block.imprint.passages);
            }
        }
        audit
    }

    /// The result for the block at `index`. One that claims to rest on nothing is uncited.
    pub(super) fn check<'b>(&self, index: usize, block: &'b Block) -> AuditedClaim<'b> {
        let rendered = self.origins.get(index).and_then(|origin| origin.base());
        let rendered = rendered.map(|old| &self.base[old]);
        let mut claim = AuditedClaim {
            block,
            author: self.author(index),
            role: rendered.map(|rendered| rendered.imprint.role),
            standing: Standing::Uncited,
            fault: None,
            grounds: Vec::new(),
            uncited_grounds: Vec::new(),
            passage: None,
            is_conflict: false,
            context: String::new(),
        };
        let digests = rendered.map_or(&[][..], |rendered| &rendered.imprint.passages);
        for (position, citation) in block.citations.iter().enumerate() {
            claim.grounds.push(Ground {
                citation,
                place: citation.place(),
                digest: digests.get(position).copied(),
                text: None,
                quotes: Vec::new(),
            });
        }
        if claim.grounds.is_empty() && digests.is_empty() {
            return claim;
        }
        self.add_quotes(&mut claim);
        if let Some(record) = self.record
            && rendered.is_some_and(|rendered| !rendered.is_cited())
        {
            let with_quotes = |passage: &Digest| (*passage, quotes::of_claims(record, *passage));
            claim.uncited_grounds = digests.iter().map(with_quotes).collect();
        }
        match self.judge(&mut claim, rendered) {
            Ok(()) => claim.standing = Standing::Sound,
            Err(problem) => {
                claim.standing = problem.standing;
                claim.fault = Some(problem.message);
            }
        }
        claim
    }

    fn author(&self, index: usize) -> Author {
        match self.origins.get(index) {
            Some(Origin::Edited(_) | Origin::Written) => Author::Person,
            Some(Origin::Rendered(old)) => match self.base[*old].imprint.role {
                Role::Claim | Role::Sentence => Author::Model,
                _ => Author::Source,
            },
            None if self.is_generated => Author::Source,
            None => Author::Person,
        }
    }

    fn add_quotes(&self, claim: &mut AuditedClaim<'_>) {
        let (Some(record), Author::Model) = (self.record, claim.author) else {
            return;
        };
        let first = claim.grounds.first().and_then(|ground| ground.digest);
        if claim.role == Some(Role::Claim) {
            for ground in &mut claim.grounds {
                if let Some(passage) = ground.digest {
                    ground.quotes = quotes::of_claims(record, passage);
                }
            }
        } else if let Some((part, sentence)) = quotes::sentence_of(record, claim.block, first) {
            claim.is_conflict = part.kind == PartKind::Conflict;
            // The citations stand in the order in which the sentence first quotes each passage.
            let mut passages = Vec::new();
            for support in sentence.support.iter().filter(|it| !it.quote.is_empty()) {
                if !passages.contains(&support.passage) {
                    passages.push(support.passage);
                }
                let by_digest = claim
                    .grounds
                    .iter()
                    .position(|it| it.digest == Some(support.passage));
                let by_order = passages.iter().position(|it| *it == support.passage);
                if let Some(ground) = by_digest
                    .or(by_order)
                    .and_then(|at| claim.grounds.get_mut(at))
                {
                    ground.quotes.push(support.quote.clone());
                }
            }
        }
    }

    /// Finds the text that the claim rests on, and what is wrong with it.
    fn judge(&self, claim: &mut AuditedClaim<'_>, rendered: Option<&Block>) -> Result<(), Problem> {
        let block = claim.block;
        if let Some(rendered) = rendered.filter(|rendered| rendered.is_cited())
            && (rendered.imprint.anchor != block.imprint.anchor
                || !block.citations.iter().all(Citation::is_consistent))
        {
            return Err(Problem::broken("the citation was changed or removed"));
        }
        let digests = rendered.map_or(&[][..], |rendered| &rendered.imprint.passages);
        let mut texts = Vec::new();
        for ground in &mut claim.grounds {
            let text = self.locate(ground, block, claim.author)?;
            texts.push(text.clone());
            ground.text = Some(text);
        }
        // The first release's overviews have footnotes, and no citations.
        if claim.grounds.is_empty() {
            let found = digests.iter().filter_map(|digest| self.current.get(digest));
            texts.extend(found.map(|(_, text)| text.to_string()));
        }
        let passage = claim.passage.insert(texts.join("\n"));
        let opening = self.record.and_then(|record| record.article.as_ref());
        if opening.is_some_and(|opening| opening.form == Form::Overview)
            && claim.role == Some(Role::Sentence)
            && claim.author == Author::Model
            && digests.iter().any(|it| self.overruled.contains(it))
        {
            return Err(Problem {
                standing: Standing::Overtaken,
                message: "this overview draws on a claim that a person has changed".to_owned(),
            });
        }
        if quotes_are_in(block, passage) {
            return Ok(());
        }
        Err(Problem {
            standing: match claim.author {
                Author::Person => Standing::Misquoted,
                Author::Source | Author::Model => Standing::Broken,
            },
            message: "the cited passage does not hold this quotation".to_owned(),
        })
    }

    /// The text that one of the block's citations leads to.
    fn locate(
        &self,
        ground: &mut Ground<'_>,
        block: &Block,
        author: Author,
    ) -> Result<String, Problem> {
        if let Some(symbol @ Anchor::Symbol(_)) = ground.citation.anchor() {
            let passages = self.passages_of(ground.citation)?;
            let (place, text) = passages.find_symbol(&symbol, ground.digest)?;
            ground.place = Some(place);
            return Ok(text);
        }
        let Some(place) = ground.citation.place() else {
            return Err(Problem::broken(
                "the citation names no lines, page or paragraphs",
            ));
        };
        let passages = self.passages_of(ground.citation)?;
        if let Some(digest) = ground.digest {
            return passages.find_unchanged(place, digest);
        }
        if author == Author::Person {
            return passages
                .overlapping(place)
                .ok_or_else(|| Problem::broken(format!("the source has no text at {place}")));
        }
        let candidates = passages.at(place);
        let quoted = candidates
            .iter()
            .find(|passage| quotes_are_in(block, &passage.text));
        match quoted.or(candidates.first()) {
            Some(passage) => Ok(passage.text.clone()),
            None => Err(Problem::broken(format!(
                "the source has no passage at {place}"
            ))),
        }
    }

    fn passages_of(&self, citation: &Citation) -> Result<&'a Passages, Problem> {
        match self.sources.get(&citation.source(self.path)) {
            Some(Ok(passages)) => Ok(passages),
            Some(Err(cause)) => {
                let file = cause.file.as_deref().unwrap_or_default();
                Err(Problem::broken(format!("{file}: {}", cause.message)))
            }
            None => Err(Problem::broken("the source was not read")),
        }
    }

    /// The heading and the facts of the block's sources, a line for each.
    pub(super) fn context(&self, block: &Block, heading: &str) -> String {
        let mut lines = BTreeSet::from([heading]);
        for citation in &block.citations {
            if let Ok(passages) = self.passages_of(citation) {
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

//! Gives each part of a very long source a page.

use std::collections::BTreeSet;

use project::RelPathBuf;
use rayon::prelude::*;
use sources::{document::Document, slug::slug};

use super::{
    PagePlan, Role,
    concepts::Addresses,
    quotation::Quotation,
    split::{self, Part},
    topics::Gathered,
};
use crate::corpus::Source;

/// A part's description names this many of its headings.
const MAX_NAMED_HEADINGS: usize = 8;

/// The pages for the parts of the sources on `pages`. Their names yield to all other pages'.
pub(super) fn plan<'a>(
    pages: &[PagePlan<'a>],
    sources: &'a [Source],
    addresses: &Addresses<'_>,
) -> Vec<PagePlan<'a>> {
    let written: BTreeSet<_> = addresses.persons_pages().map(|page| &page.path).collect();
    // A page that a person wrote, or that sets several sources side by side, stays whole.
    let parts_of = |page: &PagePlan<'a>| match page.own[..] {
        [source] if matches!(page.role, Role::Subject) && !written.contains(&page.path) => {
            split::parts(&sources[source].document)
        }
        _ => Vec::new(),
    };
    let parts: Vec<_> = pages.par_iter().map(parts_of).collect();
    if parts.iter().all(Vec::is_empty) {
        return Vec::new();
    }

    // Some file systems ignore case.
    let paths = pages.iter().map(|page| &page.path).chain(written.clone());
    let mut taken: BTreeSet<_> = paths.map(|path| path.to_lowercase()).collect();
    let mut planned = Vec::new();
    for (main, parts) in pages.iter().zip(parts) {
        for part in parts {
            let name = slug(&format!("{} {}", main.path.stem(), part.headings[0]));
            let mut path = format!("{name}.md");
            let mut number = 1;
            while !taken.insert(path.clone()) {
                number += 1;
                path = format!("{name}-{number}.md");
            }
            planned.push(page_of(
                part,
                path.into(),
                main,
                &sources[main.own[0]].document,
            ));
        }
    }
    planned
}

/// A part's headings or, if its title has them all, its first sentence.
fn describe(part: &Part<'_>, main: &PagePlan<'_>, document: &Document) -> String {
    let sections = document.sections[part.sections.clone()].iter();
    if part.headings.len() <= 2
        && let Some(opening) = sections.flat_map(|section| &section.passages).next()
        && let Some(quotation) = Quotation::choose(opening)
        && quotation.flaws <= Quotation::SOUND
    {
        return quotation.as_description();
    }
    let named = &part.headings[..part.headings.len().min(MAX_NAMED_HEADINGS)];
    let end = if named.len() < part.headings.len() {
        " …"
    } else {
        "."
    };
    format!("A part of “{}”: {}{end}", main.title, named.join("; "))
}

fn page_of<'a>(
    part: Part<'a>,
    path: RelPathBuf,
    main: &PagePlan<'a>,
    document: &Document,
) -> PagePlan<'a> {
    let description = describe(&part, main, document);
    let title = format!("{}: {}", main.title, part.label());
    PagePlan {
        own: main.own.clone(),
        gathered: Gathered {
            description: Some(description),
            ..Gathered::default()
        },
        ..PagePlan::new(path, title, Role::Part(part))
    }
}

//! A page's `verified` key: who checked its claims, for as long as those stay the same.

use evidence::Digest;
use jiff::Timestamp;

use crate::bundle::{lock::Record, page::Page};
use sources::frontmatter::{self, Entry, scalar};

pub const KEY: &str = "verified";

pub fn is_person(actor: &str) -> bool {
    actor
        .strip_prefix("human:")
        .is_some_and(|id| !id.is_empty() && !id.contains(char::is_whitespace))
}

/// Covers the words of every claim, and not where in the source they stand.
fn claims_digest(page: &Page) -> Digest {
    let claims = page
        .body
        .iter()
        .filter(|block| !block.footnotes().is_empty());
    Digest::of_parts(claims.map(|block| block.plain().split_whitespace().collect::<String>()))
}

/// The claims that the `verified` key of `file` is about: those that were signed, unless a person wrote the key.
fn signed_claims(file: &Page, record: Option<&Record>) -> Digest {
    let value = |page: &Page| frontmatter::find(&page.front, KEY).map(Entry::value);
    record
        .filter(|record| value(&record.page()) == value(file))
        .and_then(|record| record.verified)
        .unwrap_or_else(|| claims_digest(file))
}

/// Whether turning `file` into `new` ends the verification that `new` carries.
pub fn is_void(file: &Page, new: &Page, record: Option<&Record>) -> bool {
    frontmatter::find(&new.front, KEY).is_some()
        && signed_claims(file, record) != claims_digest(new)
}

pub fn remove(page: &mut Page) {
    page.front.retain(|entry| entry.key != KEY);
}

/// Adds a check to the page, and to its record, so that a restored page has it too.
pub fn sign(page: &mut Page, record: Option<&mut Record>, by: &str, now: Timestamp) {
    let earlier = frontmatter::find(&page.front, KEY)
        .filter(|_| !is_void(page, page, record.as_deref()))
        .map(Entry::value)
        .unwrap_or_default();
    let others = frontmatter::as_list(&earlier).iter().filter_map(|event| {
        Some((
            event["by"].as_str().filter(|other| *other != by)?,
            event["at"].as_str()?,
        ))
    });
    let now = frontmatter::time(now);
    let events: String = others
        .chain([(by, now.as_str())])
        .map(|(by, at)| format!("\n  - {{ by: {}, at: {} }}", scalar(by), scalar(at)))
        .collect();
    let entry = Entry::new(KEY, &events);
    remove(page);
    if let Some(record) = record {
        record.frontmatter.retain(|text| !text.starts_with(KEY));
        record.frontmatter.push(entry.text.clone());
        record.verified = Some(claims_digest(page));
    }
    page.front.push(entry);
}

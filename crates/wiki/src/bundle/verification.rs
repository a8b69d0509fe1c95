//! Keeps a page's `verified` key, which says who checked its claims. A check holds only for as long
//! as the claims stay the same.

use evidence::Digest;
use jiff::Timestamp;
use sources::frontmatter::{self, Entry, scalar};

use crate::bundle::{
    lock::{Record, Signature},
    page::Page,
};

/// The frontmatter key that lists the checks.
pub(crate) const KEY: &str = "verified";

/// Whether an actor is named as a person is, like `human:ada`.
pub(crate) fn is_person(actor: &str) -> bool {
    actor
        .strip_prefix("human:")
        .is_some_and(|id| !id.is_empty() && !id.contains(char::is_whitespace))
}

/// A digest of the words of every claim. It ignores where in the source they stand.
pub(crate) fn claims_digest(page: &Page) -> Digest {
    let claims = page
        .body
        .iter()
        .filter(|block| block.is_cited() || !block.footnotes().is_empty());
    Digest::of_parts(claims.map(|block| block.plain().split_whitespace().collect::<String>()))
}

/// The digest of the claims that the `verified` key of `file` is about.
///
/// If beleg wrote the key, the record says which claims were signed. A key that a person wrote is
/// about the claims beside it.
fn signed_claims(file: &Page, record: Option<&Record>) -> Digest {
    if let Some(record) = record
        && let Some(signature) = &record.signature
        && signature.entry().map(|entry| entry.value()) == Some(file.value(KEY))
    {
        return signature.claims;
    }
    claims_digest(file)
}

/// Whether turning `file` into `new` ends the verification that `new` carries.
pub(crate) fn is_void(file: &Page, new: &Page, record: Option<&Record>) -> bool {
    new.has_key(KEY) && signed_claims(file, record) != claims_digest(new)
}

pub(crate) fn remove(page: &mut Page) {
    page.front.retain(|entry| entry.key != KEY);
}

/// Adds a check to the page, and to its record, so that a restored page has it too. Other actors'
/// checks stay if they still hold.
pub(crate) fn sign(page: &mut Page, record: Option<&mut Record>, by: &str, now: Timestamp) {
    let mut checks = String::new();
    if !is_void(page, page, record.as_deref()) {
        for check in frontmatter::as_list(&page.value(KEY)) {
            if let (Some(other), Some(at)) = (check["by"].as_str(), check["at"].as_str())
                && other != by
            {
                checks.push_str(&list_item(other, at));
            }
        }
    }
    checks.push_str(&list_item(by, &frontmatter::time(now)));
    let entry = Entry::new(KEY, &checks);
    remove(page);
    if let Some(record) = record {
        record.signature = Some(Signature {
            yaml: entry.text.clone(),
            claims: claims_digest(page),
        });
    }
    page.front.push(entry);
}

fn list_item(by: &str, at: &str) -> String {
    format!("\n  - {{ by: {}, at: {} }}", scalar(by), scalar(at))
}

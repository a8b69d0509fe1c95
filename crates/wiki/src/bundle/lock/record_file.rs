//! Writes and reads the file of a page's record.
//!
//! The file is a JSON list with one entry on each line, and each line stands for itself. So git can
//! keep the lines of both sides wherever two branches differ, and the result is a record again: one
//! that has the wording and the history of both, and two versions of the page.

use std::{cmp::Reverse, collections::BTreeSet};

use diagnostic::Result;
use evidence::Digest;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{
    Article, FIRST_VERSION, FormerWording, LockFile, NEWEST_VERSION, Record, Rendering, Signature,
    Versioned, Worded, damaged, newer_format, unreadable, v1,
};
use crate::bundle::page::Imprint;

/// One line of the file.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Page(Box<Version>),
    /// A block under "See also". Two branches often add one each, which should be no conflict.
    See(Imprint),
    Log(String),
    Worded(Worded),
    FormerWording(FormerWording),
    Article(Article),
    Mention(String),
}

/// The parts of a [`Record`] that only make sense together.
#[derive(Clone, Serialize, Deserialize)]
struct Version {
    at: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    adopted: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    held: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    yielded_keys: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    signature: Option<Signature>,
    rendering: Rendering<Imprint>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    former: Vec<Imprint>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    deleted: BTreeSet<Digest>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    orphan_blocks: Vec<String>,
}

impl LockFile for Record {
    fn encode(&self) -> String {
        let mut file = format!("{{\"version\": {NEWEST_VERSION}, \"data\": [\n");
        let mut written = BTreeSet::new();
        for group in entries_of(self) {
            let length = file.len();
            for entry in group {
                let line = serde_json::to_string(&entry).expect("a record holds only plain data");
                if !written.contains(&line) {
                    file.extend([&line, ",\n"]);
                    written.insert(line);
                }
            }
            // Git takes changes to neighbouring lines for a conflict.
            if file.len() > length {
                file.push('\n');
            }
        }
        // With this, every entry ends in a comma.
        file + "null]}\n"
    }
}

/// A record's entries, by their kind.
fn entries_of(record: &Record) -> [Vec<Entry>; 7] {
    let page = |record: &Record| {
        Entry::Page(Box::new(Version {
            at: record.at.clone(),
            adopted: record.adopted,
            held: record.held,
            yielded_keys: record.yielded_keys.clone(),
            signature: record.signature.clone(),
            rendering: record.rendering.clone(),
            former: record.former.clone(),
            deleted: record.deleted.clone(),
            orphan_blocks: record.orphan_blocks.clone(),
        }))
    };
    let related = record.rendering.related.iter();
    let former_wording = record.former_wording.iter();
    [
        record.versions().map(page).collect(),
        related.cloned().map(Entry::See).collect(),
        record.history.iter().cloned().map(Entry::Log).collect(),
        record.wording.iter().cloned().map(Entry::Worded).collect(),
        former_wording.cloned().map(Entry::FormerWording).collect(),
        record.articles().cloned().map(Entry::Article).collect(),
        (record.mentions.iter().cloned().map(Entry::Mention)).collect(),
    ]
}

/// Reads a record of any version. If git has put two whole files one after the other, as it does
/// when only one branch has upgraded, the record holds both.
pub(crate) fn decode_record(bytes: &[u8]) -> Result<Record> {
    let mut records = Vec::new();
    for file in serde_json::Deserializer::from_slice(bytes).into_iter::<Versioned<&RawValue>>() {
        let Versioned { version, data } = file.map_err(|cause| unreadable(bytes, cause))?;
        records.push(match version {
            FIRST_VERSION => {
                let old: v1::Record = serde_json::from_str(data.get()).map_err(damaged)?;
                old.into()
            }
            NEWEST_VERSION => {
                let entries: Vec<Option<Entry>> =
                    serde_json::from_str(data.get()).map_err(damaged)?;
                record_of(entries.into_iter().flatten())?
            }
            _ => return Err(newer_format(version)),
        });
    }
    match <[Record; 1]>::try_from(records) {
        Ok([only]) => Ok(only),
        Err(several) => Record::union(&several),
    }
}

impl Record {
    /// The record that has all that any of `records` has.
    pub(crate) fn union<'a>(records: impl IntoIterator<Item = &'a Self>) -> Result<Self> {
        record_of(records.into_iter().flat_map(entries_of).flatten())
    }
}

fn record_of(entries: impl Iterator<Item = Entry>) -> Result<Record> {
    let (mut versions, mut related, mut history) = (Vec::new(), Vec::new(), Vec::new());
    let (mut wording, mut articles, mut mentions) = (Vec::new(), Vec::new(), BTreeSet::new());
    let mut former_wording = Vec::new();
    for entry in entries {
        match entry {
            Entry::Page(version) => versions.push(*version),
            Entry::See(imprint) => related.push(imprint),
            Entry::Log(line) => history.push(line),
            Entry::Worded(worded) => wording.push(worded),
            Entry::FormerWording(former) => former_wording.push(former),
            Entry::Article(article) => articles.push(article),
            Entry::Mention(name) => _ = mentions.insert(name),
        }
    }
    if versions.len() > 1 {
        versions.sort_by_key(|version| Reverse(version.at.clone()));
        history.sort();
        history.dedup();
        let signature = versions.iter().find_map(|it| it.signature.clone());
        for version in &mut versions {
            version.signature = version.signature.take().or(signature.clone());
        }
    }
    // Both branches may have added the heading or a link, and git may have kept both lines.
    let mut seen = BTreeSet::new();
    related.retain(|it| seen.insert(it.digest));
    articles.dedup();
    let mut articles = articles.into_iter();
    let mut records = versions.into_iter().map(|version| Record {
        at: version.at,
        adopted: version.adopted,
        held: version.held,
        yielded_keys: version.yielded_keys,
        signature: version.signature,
        rendering: Rendering {
            related: related.clone(),
            ..version.rendering
        },
        former: version.former,
        deleted: version.deleted,
        orphan_blocks: version.orphan_blocks,
        ..Record::default()
    });
    let newest = records.next().ok_or_else(|| damaged("it has no page"))?;
    Ok(Record {
        history,
        wording,
        former_wording,
        mentions,
        article: articles.next(),
        rival_articles: articles.collect(),
        rivals: records.collect(),
        ..newest
    })
}

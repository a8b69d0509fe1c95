//! Version 2 of a line in the log, which adds `observed` to version 1. This type is frozen.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Entry, v1};

#[derive(Deserialize)]
struct AddedInV2 {
    #[serde(default)]
    observed: BTreeMap<String, String>,
}

pub(super) fn decode(line: &[u8]) -> serde_json::Result<Entry> {
    let AddedInV2 { observed } = serde_json::from_slice(line)?;
    Ok(Entry {
        observed,
        ..v1::decode(line)?
    })
}

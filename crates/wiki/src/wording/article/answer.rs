//! The form in which a model writes an article.
//!
//! The names and doc comments of these types are sent to the model.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::wording::offer::{Proposed, Support};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(in crate::wording) struct Answer {
    #[schemars(length(max = 16))]
    pub(super) sections: Vec<ProposedSection>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ProposedSection {
    pub(super) heading: String,
    #[schemars(length(max = 24))]
    pub(super) blocks: Vec<ProposedBlock>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum ProposedBlock {
    Paragraph {
        #[schemars(length(max = 40))]
        sentences: Vec<Proposed>,
    },
    List {
        #[schemars(length(max = 40))]
        sentences: Vec<Proposed>,
    },
    Table {
        #[schemars(length(min = 2, max = 6))]
        columns: Vec<String>,
        #[schemars(length(max = 40))]
        rows: Vec<ProposedRow>,
    },
    Code {
        passage: String,
        listing: usize,
    },
    Conflict {
        support: Vec<Support>,
        text: String,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ProposedRow {
    pub(super) support: Vec<Support>,
    pub(super) cells: Vec<String>,
}

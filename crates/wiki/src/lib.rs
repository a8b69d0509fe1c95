//! Compiles sources into a cited wiki, and checks, compares and searches it.
//!
//! Internal to beleg: this crate has no stable interface. It knows no terminal and no model provider.

mod audit;
pub mod check;
pub mod compare;
pub mod compile;
mod concepts;
mod corpus;
mod document;
mod frontmatter;
mod index;
mod links;
mod lock;
mod log;
mod merge;
mod naming;
mod page;
mod paths;
mod plan;
mod project;
mod quotation;
mod read;
mod render;
pub mod search;
pub mod site;
mod slug;
mod store;
mod topics;
mod verification;
mod vocabulary;
pub mod why;
pub mod wording;

pub use self::project::{Progress, Project, Settings};
pub use read::pdf::{PdfReader, serve_pdf};
pub use slug::slug;

/// The version of the pages' layout and of the lock.
const FORMAT_VERSION: u32 = 1;

const DEFAULT_SOURCES: &str = "raw";

/// Whether `folder` is a compiled wiki or a site.
pub fn is_output(folder: &std::path::Path) -> bool {
    [lock::MANIFEST_FILE, site::LIST_FILE]
        .iter()
        .any(|sign| folder.join(sign).is_file())
}

#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

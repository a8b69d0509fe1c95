//! Turns a file into a `Document`: a title, facts, and passages under their headings.
//!
//! Internal to beleg: this crate has no stable interface.

pub mod document;
pub mod file;
pub mod format;
pub mod frontmatter;
pub mod names;
pub mod references;
pub mod slug;
pub mod vocabulary;

#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

//! Compiles sources into a cited wiki, and checks, compares and searches it.
//!
//! Internal to beleg: this crate has no stable interface. It knows no terminal and no provider.

mod bundle;
pub mod compile;
mod corpus;
mod inspect;
mod paths;
mod plan;
mod render;
pub mod search;
mod settings;
pub mod wording;

pub use bundle::is_wiki;
pub use inspect::{ask, check, compare, verify, view, why};
pub use settings::{Progress, Project, Settings};

#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

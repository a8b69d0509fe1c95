//! Errors and warnings as data, and readers of text and YAML that report through them.
//!
//! Internal to beleg: this crate has no stable interface.

#![warn(missing_docs)]

mod diagnostic;
mod suggest;
pub mod text;
pub mod yaml;

pub use diagnostic::{Diagnostic, Result, Severity};
pub use suggest::closest;

//! Understands source code: what a file is for, and what it defines.
//!
//! Everything here is a pure function of a path and a text, so the same file gives the same result
//! on every machine. The rules may improve between releases. A caller whose stored data depends on
//! a result must therefore store that result, and not compute it again.
//!
//! Internal to beleg: this crate has no stable interface.

#![warn(missing_docs)]

mod outline;
mod role;
mod symbol;
mod syntax;

pub use outline::outline;
pub use role::{Role, SOURCE_EXTENSIONS, is_source_extension};
pub use symbol::{Symbol, SymbolKind};

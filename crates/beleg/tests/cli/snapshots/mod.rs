//! Pins what each command prints and how it exits, so that no change to either goes unnoticed.
//!
//! Each scenario is compared with its transcript in `expected/`. Most run twice: once as they are
//! written, and once with `--json` added to each command. After a deliberate change, rewrite the
//! transcripts and read their diff:
//!
//! ```sh
//! INSTA_UPDATE=always cargo test --test cli snapshots
//! ```
//!
//! Programs rely on the flags, the exit codes and the JSON fields, so those may only be added to.
#![cfg(unix)]

mod case;
mod code;
mod guard;
mod help;
mod setup;
mod transcript;
mod wiki;

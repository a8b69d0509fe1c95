//! The guard. It only judges the shell lines in these tests: none of them is run.

mod commands;
mod conditions;
mod hook;
mod losses;
mod other_senders;
mod propose;
mod reach;
mod scripts;
#[cfg(unix)]
mod undo;

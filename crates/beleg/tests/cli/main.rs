//! The program as users run it, in scratch projects with an empty environment.
#![allow(clippy::unwrap_used, reason = "a test's helpers may panic")]

mod awkward_inputs;
mod bad_sources;
mod case_commands;
mod case_durability;
mod case_harness;
mod case_sandbox;
mod check;
mod compare;
mod compile;
mod durability;
mod edits;
mod guard_commands;
mod guard_harness;
mod guard_hook;
mod harness;
mod lookup;
mod reproducible;
mod scripted_model;
mod setup;
mod site;
mod topics;
mod wording;
mod wording_commands;
mod wording_faults;

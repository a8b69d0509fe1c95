//! Compiling a wiki, and the commands that read one.

mod add;
mod answers;
mod articles;
mod awkward_inputs;
mod bad_sources;
mod check;
mod code;
mod compare;
mod compile;
mod context;
mod context_for;
mod durability;
mod edits;
mod embed;
mod formats;
mod lookup;
#[cfg(unix)]
mod merge_histories;
#[cfg(unix)]
mod merged_edits;
mod merges;
mod pdf;
mod purge;
mod random_sources;
mod reading_order;
#[cfg(unix)]
mod repository;
mod reproducible;
mod sentence_checks;
mod site;
mod site_reading;
mod topics;
mod validity;
mod verified;
mod warm;
mod wording;
mod wording_commands;

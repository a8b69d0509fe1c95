//! Investigating bugs.

mod commands;
mod durability;
mod sandbox;

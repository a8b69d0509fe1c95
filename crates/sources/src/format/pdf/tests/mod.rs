//! Tests that build a small PDF and check what is read from it.

mod builder;
mod characters;
mod damage;
mod hidden;
mod order;
mod structure;
mod tables;

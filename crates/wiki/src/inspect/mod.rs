//! Answers questions about a compiled wiki.

pub mod ask;
pub mod audit;
pub mod check;
pub mod compare;
pub mod verify;
pub mod view;
pub mod why;

//! Contracts on an agent's tool calls: events in, verdicts out.
//!
//! Internal to beleg: this crate has no stable interface.

//! Bug investigations: triage, tools, and the state machine of a case.
//!
//! Internal to beleg: this crate has no stable interface.

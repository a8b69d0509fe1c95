//! One checked exchange with a model: a job hands over messages and an answer type, and gets back
//! a checked answer or a reason.
//!
//! Internal to beleg: this crate has no stable interface. It knows no wiki and no case.

mod backend;
mod budget;
mod exchange;
mod http;
mod line;
mod provider;
mod schema;
mod store;

pub use backend::{Backend, Failure, Message, Prompt, Reply, Role, Usage};
pub use budget::{Account, Limits, Price, SaveAccount, Spent};
pub use exchange::{Ending, Exchange, MAX_BAD_ANSWERS, Stop, Task};
pub use http::Server;
pub use provider::Provider;
pub use schema::{Fault, Schema};

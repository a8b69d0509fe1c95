//! One checked exchange with a model: a job hands over messages and an answer type, and gets back
//! a checked answer or a reason.
//!
//! A request passes through these layers:
//!
//! 1. [`Exchange`] reuses a stored answer if there is one, checks each answer against its
//!    [`Schema`], and asks again after a bad one.
//! 2. The retrying client keeps each call within the [`Limits`], and repeats calls that fail.
//! 3. A [`Backend`] makes one call. [`Server`] does so over HTTP, in the format of a [`Provider`].
//!
//! Internal to beleg: this crate has no stable interface. It knows no wiki and no case.

#![warn(missing_docs)]

mod account;
mod backend;
mod budget;
mod choice;
mod clock;
mod exchange;
mod price;
mod prompt;
mod provider;
mod retry;
mod retry_after;
mod schema;
mod server;
mod stop;
mod store;
mod task;

pub use account::{Account, Limits, Spent};
pub use backend::{Backend, Failure, Reply, Usage};
pub use budget::SaveAccount;
pub use choice::{ModelName, ServerChoice};
pub use exchange::{AGENT, Exchange, MAX_BAD_ANSWERS};
pub use price::Price;
pub use prompt::{AgentRequest, Message, Prompt, Role};
pub use provider::Provider;
pub use schema::{Fault, Schema};
pub use server::Server;
pub use stop::Stop;
pub use task::{Ending, Task};

//! Other names for the items of [`crate::case_context`].

pub(crate) use case::LocalChoices as Choices;

pub(crate) use crate::case_context::{CaseContext as Desk, SUPERVISOR};

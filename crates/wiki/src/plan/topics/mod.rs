//! Topics: terms whose pages gather passages from many sources.

mod discover;
mod gather;
mod phrases;
mod terms;

pub(crate) use self::{
    discover::discover,
    gather::{Gathered, Pick, gather, sources_using},
    phrases::phrase_key,
    terms::{Term, Terms},
};

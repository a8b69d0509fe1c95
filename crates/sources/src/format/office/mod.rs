//! What the readers of DOCX, PPTX and XLSX share. ECMA-376 defines all three.

mod equation;
mod inline;
mod numerals;
mod package;
mod symbols;
#[cfg(test)]
pub(super) mod testing;
mod xml;

pub(super) use self::{
    inline::{Inline, Look, Position, append},
    numerals::Numerals,
    package::{MAX_ADDRESS_BYTES, Package, Relationships},
    symbols::SymbolFont,
    xml::{Element, Tree},
};

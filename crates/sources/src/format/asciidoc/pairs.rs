//! The pairs of signs that format inline text, such as `*bold*`, and the rules for where they work.

use super::{cursor::Cursor, syntax::is_word_character};
use crate::format::scripts::Script;

/// What a pair of signs does to the text between them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    /// Emphasis and the like, which beleg does not keep.
    None,
    Code,
    /// No markup is read inside.
    Literal,
    LiteralCode,
    Html,
    Quoted(&'static str, &'static str),
    Script(Script),
    Hidden,
}

pub(super) struct Pair {
    pub(super) opening: &'static str,
    pub(super) closing: &'static str,
    /// A constrained pair works only around whole words.
    is_constrained: bool,
    pub(super) effect: Effect,
}

const fn pair(opening: &'static str, closing: &'static str, effect: Effect) -> Pair {
    let is_constrained = opening.len() == 1 && !matches!(effect, Effect::Script(_));
    Pair {
        opening,
        closing,
        is_constrained,
        effect,
    }
}

/// A pair whose opening starts with that of another comes first.
pub(super) const PAIRS: &[Pair] = &[
    pair("+++", "+++", Effect::Html),
    pair("++", "++", Effect::Literal),
    pair("$$", "$$", Effect::Literal),
    pair("+", "+", Effect::Literal),
    pair("`+++", "+++`", Effect::LiteralCode),
    pair("`++", "++`", Effect::LiteralCode),
    pair("`+", "+`", Effect::LiteralCode),
    pair("\"`", "`\"", Effect::Quoted("“", "”")),
    pair("'`", "`'", Effect::Quoted("‘", "’")),
    pair("``", "``", Effect::Code),
    pair("`", "`", Effect::Code),
    pair("**", "**", Effect::None),
    pair("*", "*", Effect::None),
    pair("__", "__", Effect::None),
    pair("_", "_", Effect::None),
    pair("##", "##", Effect::None),
    pair("#", "#", Effect::None),
    pair("^", "^", Effect::Script(Script::Raised)),
    pair("~", "~", Effect::Script(Script::Lowered)),
    pair("(((", ")))", Effect::Hidden),
    pair("((", "))", Effect::None),
];

/// The text that `pair` encloses, if its opening `skip` bytes ahead of the cursor is markup.
pub(super) fn enclosed<'t>(cursor: &mut Cursor<'t>, skip: usize, pair: &Pair) -> Option<&'t str> {
    let start = skip + pair.opening.len();
    let after_opening = &cursor.rest()[start..];
    let follows_word = cursor.previous().is_some_and(is_word_character);
    if matches!(pair.effect, Effect::Script(_)) {
        let end = after_opening.find(|c: char| c.is_whitespace() || pair.closing.contains(c))?;
        let is_closed = end > 0 && after_opening[end..].starts_with(pair.closing);
        return is_closed.then_some(&after_opening[..end]);
    }
    // Asciidoctor takes the signs in "C++ and C++" for a pair, which drops them from the text.
    let is_sign_of_name = follows_word && pair.opening == "++";
    let starts_with_space = after_opening.starts_with(|c: char| c.is_whitespace() || c == ',');
    let starts_no_word = follows_word || after_opening.starts_with(char::is_whitespace);
    // Code may itself start with a plus sign.
    let is_plus_in_code =
        pair.effect == Effect::LiteralCode && (starts_with_space || after_opening.starts_with('`'));
    if (pair.is_constrained && starts_no_word)
        || (is_sign_of_name && starts_with_space)
        || is_plus_in_code
    {
        return None;
    }
    cursor.until_accepted(start, pair.closing, |content, after| {
        let ends_word =
            !content.ends_with(char::is_whitespace) && !after.starts_with(is_word_character);
        !content.is_empty() && (ends_word || !pair.is_constrained)
    })
}

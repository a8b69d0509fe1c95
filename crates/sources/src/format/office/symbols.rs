//! Translates text in symbol fonts, which draw other signs than their characters stand for.
//!
//! In the font Symbol, "m" is drawn as "μ", so 50 μg would otherwise be quoted as 50 mg.

use std::ops::RangeInclusive;

/// Office stores the codes of a symbol font either as they are, or moved to this private range.
const MOVED_CODES: RangeInclusive<u32> = 0xF020..=0xF0FF;

/// The characters of this range mean whatever a font wants them to.
const PRIVATE_USE: RangeInclusive<char> = '\u{E000}'..='\u{F8FF}';

/// The bullet of the font Symbol survives copying into any other font.
const COPIED_BULLET: char = '\u{F0B7}';

/// Each entry holds a code, and the signs of the codes from there on.
type Signs = &'static [(u32, &'static str)];

const SYMBOL: Signs = &[
    (0x21, "!∀#∃%&∋()*+,−./0123456789:;<=>?"),
    (0x40, "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"),
    (0x60, "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~"),
    (0xA1, "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵"),
    (0xC0, "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓"),
    (0xE0, "◊⟨®©™∑"),
    (0xF1, "⟩∫"),
];

/// These are the signs that people use in text: faces, ticks, boxes, bullets, digits and arrows.
const WINGDINGS: Signs = &[
    (0x21, "✏✂✁"),
    (0x28, "☎✆✉✉"),
    (0x36, "⌛⌨"),
    (0x3F, "✍"),
    (0x41, "✌👌👍👎☜☞☝☟✋☺😐☹💣☠⚐"),
    (0x51, "✈☼💧❄"),
    (0x6C, "●❍■□□❑❒⬧⧫◆❖⬥⌧"),
    (0x7A, "⌘❀✿❝❞"),
    (0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    (0x9E, "·•▪○○○◉◎○▪☐"),
    (0xAA, "✦★✶✴✹✵"),
    (0xD5, "⌫⌦⮘➢⮙⮛⮈➲⮉⮋←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳"),
    (0xFB, "✗✓☒☑"),
];

const WINGDINGS_2: Signs = &[
    (0x4F, "✗✓☒☑☒☒"),
    (0x69, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"),
    (0x95, "••●●○○○"),
    (0xA0, "▪■■☐"),
];

/// The symbol fonts, by their names in lower case. No sign of the last ones is known.
const FONTS: &[(&str, Signs)] = &[
    ("symbol", SYMBOL),
    ("symbolmt", SYMBOL),
    ("symbol mt", SYMBOL),
    ("wingdings", WINGDINGS),
    ("wingdings 2", WINGDINGS_2),
    ("wingdings 3", &[]),
    ("webdings", &[]),
    ("marlett", &[]),
    ("mt extra", &[]),
    ("monotype sorts", &[]),
    ("zapf dingbats", &[]),
    ("zapfdingbats", &[]),
    ("bookshelf symbol 7", &[]),
    ("ms outlook", &[]),
    ("ms reference specialty", &[]),
];

/// A font that draws signs in place of letters.
#[derive(Clone, Copy)]
pub(in crate::format) struct SymbolFont(Signs);

impl SymbolFont {
    /// The symbol font with this name, or `None` for an ordinary font.
    pub(in crate::format) fn named(name: &str) -> Option<Self> {
        FONTS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, signs)| Self(signs))
    }

    /// Whether a character can only come from a symbol font.
    pub(in crate::format) fn owns(character: char) -> bool {
        MOVED_CODES.contains(&character.into())
    }

    fn sign(self, code: u32) -> Option<char> {
        let (first, signs) = self.0.iter().rfind(|(first, _)| *first <= code)?;
        signs.chars().nth((code - first) as usize)
    }
}

/// What a reader sees of a character in a font, or `None` if that is not known.
pub(super) fn shown(character: char, font: Option<SymbolFont>) -> Option<char> {
    let mut code = u32::from(character);
    if SymbolFont::owns(character) {
        code &= 0xFF;
    }
    match font {
        _ if code == u32::from(' ') => Some(' '),
        _ if character.is_whitespace() => Some(character),
        Some(font) if code <= 0xFF => font.sign(code),
        _ if character == COPIED_BULLET => Some('•'),
        _ if PRIVATE_USE.contains(&character) => None,
        _ => Some(character),
    }
}

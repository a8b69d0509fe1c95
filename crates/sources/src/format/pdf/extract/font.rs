//! Turns the bytes of a string into characters and widths.

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use hayro_cmap::{BfString, CMap, CMapName, CidFamily};
use hayro_font::{
    CMapResolverFn, FontCache, FontGlyph, FontQuery, FontResolverFn, StandardFont, UNITS_PER_EM,
    kurbo::Vec2,
};
use hayro_syntax::object::{self, Array, Dict, Name};
use unicode_normalization::UnicodeNormalization;

use super::bitmap::{self, TexEncoding, USUAL_GLYPH_WIDTH};
use crate::format::pdf::page::{Style, UNKNOWN};

// Parts of font names, in lower case. Most fonts state their style nowhere else. The short ones
// are the names of TeX's fonts and of the URW fonts that stand in for the standard ones.
const BOLD_NAMES: &[&str] = &[
    "bold", "black", "heavy", "demi", "-medi", "cmbx", "cmb10", "cmssbx", "sfbx", "sfsx", "-bd",
    ".b",
];
const ITALIC_NAMES: &[&str] = &["ital", "obli", "-it", "cmti", "cmsl", "cmbxti", "sfti"];
const MONOSPACE_NAMES: &[&str] = &[
    "courier",
    "mono",
    "consol",
    "menlo",
    "monaco",
    "nimbusmon",
    "typewriter",
    "sourcecode",
    "cmtt",
    "sftt",
    "txtt",
];
const MATH_NAMES: &[&str] = &[
    "math", "symbol", "cmmi", "cmsy", "cmbsy", "cmex", "msam", "msbm", "mtmi", "mtsy", "mtex",
    "txmi", "txsy", "txex", "pxmi", "pxsy", "pxex", "eufm", "rsfs",
];

// Bits of a font descriptor's flags.
const ITALIC_FLAG: u32 = 1 << 6;
const FORCE_BOLD_FLAG: u32 = 1 << 18;

/// The fonts of one document, each loaded once.
pub(super) struct Fonts<'a> {
    loaded: BTreeMap<&'a [u8], Rc<Font<'a>>>,
    programs: FontCache<'a>,
    substitutes: FontResolverFn,
    cmaps: CMapResolverFn,
}

pub(super) struct Font<'a> {
    /// Missing if the font is damaged or of an unknown type.
    program: Option<hayro_font::Font<'a>>,
    collection: Option<Collection>,
    tex_encoding: Option<TexEncoding>,
    pub(super) style: Style,
    /// The visible size at a nominal size of 1. Only bitmap fonts differ from 1.
    pub(super) scale: f64,
}

/// One of Adobe's Chinese, Japanese and Korean glyph sets, whose characters are known by number.
struct Collection {
    codes: CMap,
    characters: CMap,
}

/// One character code of a string.
pub(super) struct Character {
    pub(super) text: String,
    /// How far it moves the pen, as a share of the font size.
    pub(super) advance: Vec2,
    /// Whether word spacing applies, which it does only to the single byte 32.
    pub(super) takes_word_spacing: bool,
}

impl<'a> Fonts<'a> {
    pub(super) fn new() -> Self {
        Self {
            loaded: BTreeMap::new(),
            programs: FontCache::new(),
            substitutes: Arc::new(|query| match query {
                FontQuery::Standard(font) => Some(font.get_font_data()),
                FontQuery::Fallback(font) => Some(font.pick_standard_font().get_font_data()),
            }),
            cmaps: Arc::new(hayro_cmap::load_embedded),
        }
    }

    /// Loads a font. As in PDF viewers, Helvetica stands in for one that is not defined at all.
    pub(super) fn load(&mut self, dict: &Dict<'a>) -> Rc<Font<'a>> {
        if let Some(font) = self.loaded.get(dict.data()) {
            return font.clone();
        }
        let program = if dict.is_empty() {
            self.programs
                .standard_font(StandardFont::Helvetica, &self.substitutes)
        } else {
            self.programs.font(dict, &self.substitutes, &self.cmaps)
        };
        let font = Rc::new(Font {
            program,
            collection: Collection::of(dict),
            tex_encoding: TexEncoding::of(dict),
            style: style_of(dict),
            scale: bitmap::scale(dict).unwrap_or(1.0),
        });
        self.loaded.insert(dict.data(), font.clone());
        font
    }
}

impl Font<'_> {
    pub(super) fn is_vertical(&self) -> bool {
        let program = self.program.as_ref();
        program.is_some_and(|program| !program.is_horizontal())
    }

    pub(super) fn decode(&self, bytes: &[u8]) -> Vec<Character> {
        let Some(program) = &self.program else {
            let unknown = |_| Character {
                text: UNKNOWN.into(),
                advance: Vec2::new(USUAL_GLYPH_WIDTH, 0.0),
                takes_word_spacing: false,
            };
            return bytes.iter().map(unknown).collect();
        };
        let mut characters = Vec::new();
        let mut offset = 0;
        while offset < bytes.len() {
            let (code, length) = program.read_code(bytes, offset);
            offset += length.max(1);
            let stated = match program.glyph(program.map_code(code), code) {
                FontGlyph::Outline(glyph) => glyph.as_unicode(),
                FontGlyph::Type3(glyph) => glyph.as_unicode(),
            };
            let text = match stated.or_else(|| self.collection.as_ref()?.look_up(code, length)) {
                Some(BfString::Char(character)) => normalize([character]),
                Some(BfString::String(text)) => normalize(text.chars()),
                None => {
                    let known = self.tex_encoding.as_ref().and_then(|tex| tex.look_up(code));
                    known.unwrap_or_else(|| UNKNOWN.into())
                }
            };
            characters.push(Character {
                text,
                advance: program.code_advance(code) / f64::from(UNITS_PER_EM),
                takes_word_spacing: code == 32 && length == 1,
            });
        }
        characters
    }
}

/// Spells out ligatures and other presentation forms, and marks what is no character of any text.
pub(super) fn normalize(characters: impl IntoIterator<Item = char>) -> String {
    let mut text = String::new();
    for character in characters {
        match character {
            // Latin ligatures, Arabic letter shapes, and the radicals that some fonts give for the
            // Chinese characters that look the same.
            '\u{FB00}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' | '\u{2F00}'..='\u{2FD5}' => {
                text.extend(character.nfkc());
            }
            // Word's bullets, in the private codes of the Symbol and Wingdings fonts.
            '\u{F0B7}' | '\u{F0A7}' | '\u{F0D8}' | '\u{F076}' => text.push('•'),
            '\u{E000}'..='\u{F8FF}' => text.push(UNKNOWN),
            _ if character.is_whitespace() => text.push(' '),
            _ if character.is_control() => text.push(UNKNOWN),
            _ => text.push(character),
        }
    }
    text
}

impl Collection {
    fn of(font: &Dict<'_>) -> Option<Self> {
        let info: Dict<'_> = descendant(font)?.get("CIDSystemInfo")?;
        let family = CidFamily::from_registry_ordering(
            &info.get::<object::String<'_>>("Registry")?,
            &info.get::<object::String<'_>>("Ordering")?,
        );
        let load = |name| CMap::parse(hayro_cmap::load_embedded(name)?, hayro_cmap::load_embedded);
        let encoding: Name<'_> = font.get("Encoding")?;
        Some(Self {
            characters: load(family.ucs2_cmap()?)?,
            codes: load(CMapName::from_bytes(&encoding))?,
        })
    }

    fn look_up(&self, code: u32, length: usize) -> Option<BfString> {
        let number = self.codes.lookup_cid_code(code, length as u8)?;
        self.characters.lookup_bf_string(number)
    }
}

/// The font that holds the glyphs of a composite font.
fn descendant<'a>(font: &Dict<'a>) -> Option<Dict<'a>> {
    font.get::<Array<'a>>("DescendantFonts")?.iter().next()
}

fn style_of(font: &Dict<'_>) -> Style {
    let font = descendant(font).unwrap_or_else(|| font.clone());
    let descriptor: Dict<'_> = font.get("FontDescriptor").unwrap_or_default();
    let name: Option<Name<'_>> = font.get("BaseFont").or_else(|| descriptor.get("FontName"));
    let name = name.map_or(String::new(), |name| name.as_str().to_lowercase());
    // A subset's name starts with six random letters and a plus sign.
    let name = name.rsplit('+').next().unwrap_or_default();
    let is_named = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let flags: u32 = descriptor.get("Flags").unwrap_or(0);
    let weight: f64 = descriptor.get("FontWeight").unwrap_or(400.0);
    Style {
        is_struck: false,
        is_bold: is_named(BOLD_NAMES) || flags & FORCE_BOLD_FLAG != 0 || weight >= 600.0,
        is_italic: is_named(ITALIC_NAMES) || flags & ITALIC_FLAG != 0,
        is_monospace: is_named(MONOSPACE_NAMES) && !name.contains("monotype"),
        is_math: is_named(MATH_NAMES),
    }
}

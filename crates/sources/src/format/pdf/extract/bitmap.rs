//! TeX's bitmap fonts, which state neither their size nor their characters.

use std::collections::BTreeSet;

use hayro_syntax::object::{Array, Dict, Object};

/// The mean width of the glyphs of a text font, as a share of its size.
pub(super) const USUAL_GLYPH_WIDTH: f64 = 0.55;

/// TeX's two text encodings have these ligatures from code 11 (OT1) or from code 27 (T1).
const LIGATURES: [&str; 5] = ["ff", "fi", "fl", "ffi", "ffl"];

/// The punctuation that both of TeX's text encodings have at its ASCII code.
const ASCII_PUNCTUATION: &[u8] = b"!#%&'()*+,-./:;=?@[]";

/// Estimates the size of a Type 3 font that measures its glyphs in pixels from their widths.
pub(super) fn scale(font: &Dict<'_>) -> Option<f64> {
    let [unit, ..] = font.get::<[f64; 6]>("FontMatrix")?;
    let mut widths: Vec<f64> = font.get("Widths")?;
    widths.retain(|width| *width > 0.0);
    let mean = unit.abs() * widths.iter().sum::<f64>() / widths.len() as f64;
    if widths.is_empty() || (0.2..1.2).contains(&mean) {
        return None;
    }
    Some(mean / USUAL_GLYPH_WIDTH)
}

/// A bitmap font of letters in which pdfTeX has named each glyph after its code, such as `a65`.
pub(super) struct TexEncoding {
    codes: BTreeSet<u8>,
}

impl TexEncoding {
    pub(super) fn of(font: &Dict<'_>) -> Option<Self> {
        font.get::<Dict<'_>>("CharProcs")?;
        let names: Array<'_> = font.get::<Dict<'_>>("Encoding")?.get("Differences")?;
        let mut codes = BTreeSet::new();
        for name in names.iter::<Object<'_>>().filter_map(Object::into_name) {
            if name.as_str() != ".notdef" {
                codes.insert(name.as_str().strip_prefix('a')?.parse().ok()?);
            }
        }
        // A font of symbols uses the codes of letters too, but hardly those of several vowels.
        let vowels = b"aeiou".iter().filter(|vowel| codes.contains(*vowel));
        if vowels.count() >= 2 {
            Some(Self { codes })
        } else {
            None
        }
    }

    pub(super) fn look_up(&self, code: u32) -> Option<String> {
        let code = u8::try_from(code).ok()?;
        // Mathematical italics have other signs at all codes but those of letters and digits. They
        // are known by having no full stop or comma at the usual code.
        let is_text = self.codes.contains(&b'.') || self.codes.contains(&b',');
        let is_t1 = self.codes.contains(&28);
        match code {
            _ if code.is_ascii_alphanumeric() => Some(char::from(code).into()),
            _ if !is_text => None,
            11..=15 if !is_t1 => Some(LIGATURES[usize::from(code - 11)].to_owned()),
            27..=31 if is_t1 => Some(LIGATURES[usize::from(code - 27)].to_owned()),
            _ if ASCII_PUNCTUATION.contains(&code) => Some(char::from(code).into()),
            _ => None,
        }
    }
}

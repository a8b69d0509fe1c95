//! Gives the text that a cell shows, from its value, its style and the workbook's shared strings.

use std::{collections::BTreeMap, rc::Rc};

use evidence::Text;

use super::number_format::{DateSystem, NumberFormat, built_in_code};
use crate::format::office::{Element, Inline, Look, Position, SymbolFont};

/// Excel allows no more styles.
const MAX_STYLES: usize = 65_490;

#[derive(Clone, Default)]
struct Font {
    symbols: Option<SymbolFont>,
    look: Look,
    is_bold: bool,
}

impl Font {
    /// Reads a style's `font`, or the `rPr` of a run in a string.
    fn read(font: Element<'_>) -> Self {
        let name = font.property("name").or(font.property("rFont"));
        let position = match font.property("vertAlign").as_deref() {
            Some("superscript") => Position::Raised,
            Some("subscript") => Position::Lowered,
            _ => Position::Baseline,
        };
        Self {
            symbols: name.and_then(|name| SymbolFont::named(&name)),
            look: Look {
                position,
                is_struck: font.switch("strike") == Some(true),
                link: None,
            },
            is_bold: font.switch("b") == Some(true),
        }
    }
}

struct CellStyle {
    font: Font,
    format: Rc<NumberFormat>,
}

/// What a cell shows.
#[derive(Clone)]
pub(super) struct Shown {
    pub(super) text: Rc<Text>,
    pub(super) is_bold: bool,
    /// What is left out of it, as the subject of a warning.
    pub(super) unread: Option<&'static str>,
}

/// What all sheets of a workbook share.
pub(super) struct Values<'a> {
    styles: Vec<CellStyle>,
    default_style: CellStyle,
    strings: Vec<Element<'a>>,
    date_system: DateSystem,
    /// How many bytes of strings the cells so far have drawn on. One long string can be shown in
    /// any number of cells.
    pub(super) string_bytes: usize,
}

impl<'a> Values<'a> {
    pub(super) fn new(
        styles: Option<Element<'_>>,
        strings: Option<Element<'a>>,
        date_system: DateSystem,
    ) -> Self {
        Self {
            styles: styles.map(read_styles).unwrap_or_default(),
            default_style: CellStyle {
                font: Font::default(),
                format: Rc::new(NumberFormat::parse("General")),
            },
            strings: strings
                .map(|root| root.children_named("si").collect())
                .unwrap_or_default(),
            date_system,
            string_bytes: 0,
        }
    }

    /// What a cell (`c`) shows, or `None` if it is blank.
    pub(super) fn show(&mut self, cell: Element<'_>) -> Option<Shown> {
        cell.children().next()?;
        let style = self.styles.get(cell.number("s").unwrap_or(0_usize));
        let CellStyle { font, format } = style.unwrap_or(&self.default_style);
        let value = cell.child("v").map_or("", Element::text);
        let kind = cell.attribute("t").unwrap_or_default();
        let mut inline = Inline::default();
        let mut unread = None;
        let mut push = |text: &str| inline.push(text, font.symbols, &font.look);
        // Only a formula that gives a string can have an empty result.
        let has_result = !value.is_empty()
            || cell.child("is").is_some()
            || (kind == "str" && cell.child("v").is_some());
        match &*kind {
            _ if !has_result && cell.child("f").is_some() => {
                unread = Some("a formula without a saved result")
            }
            "s" | "inlineStr" | "str" => {
                let (before, after) = format.around_text()?;
                push(&before);
                let string = match &*kind {
                    "s" => self
                        .strings
                        .get(value.trim().parse::<usize>().ok()?)
                        .copied(),
                    _ => cell.child("is"),
                };
                match string {
                    Some(string) => self.string_bytes += push_string(string, font, &mut inline),
                    None if kind == "s" => unread = Some("a value that the file lacks"),
                    None => push(&unescaped(value)),
                }
                if !inline.is_empty() {
                    inline.push(&after, font.symbols, &font.look);
                }
            }
            "b" => push(if matches!(value, "1" | "true") {
                "TRUE"
            } else {
                "FALSE"
            }),
            "d" => match self.date_system.days(value) {
                Some(days) if format.is_date() => push(&format.show(days, self.date_system)),
                _ => push(value),
            },
            _ => match value.trim().parse::<f64>() {
                Ok(number) if number.is_finite() => push(&format.show(number, self.date_system)),
                _ => push(value),
            },
        }
        if unread.is_some() {
            inline.push_gap();
        }
        let text = inline.to_text();
        if text.is_empty() {
            return None;
        }
        Some(Shown {
            text: Rc::new(text),
            is_bold: font.is_bold,
            unread: unread.or(inline.unread),
        })
    }
}

/// Appends a string that may have runs of its own, and returns how much XML that took. Hints on
/// pronunciation (`rPh`) are left out.
fn push_string(string: Element<'_>, cell_font: &Font, inline: &mut Inline) -> usize {
    for child in string.children() {
        let text = match child.name() {
            "t" => child.text(),
            "r" => child.child("t").map_or("", Element::text),
            _ => continue,
        };
        let own_font = child.child("rPr").map(Font::read);
        let font = own_font.as_ref().unwrap_or(cell_font);
        inline.push(&unescaped(text), font.symbols, &font.look);
    }
    string.size()
}

/// Undoes escapes such as `_x000D_`, with which Excel writes characters that XML forbids.
fn unescaped(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = text.split_once("_x") {
        plain.push_str(before);
        let digits = after.get(..5).and_then(|escape| escape.strip_suffix('_'));
        match digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)) {
            Some(character) => {
                plain.push(character);
                text = &after[5..];
            }
            None => {
                plain.push_str("_x");
                text = after;
            }
        }
    }
    plain + text
}

fn read_styles(root: Element<'_>) -> Vec<CellStyle> {
    let entries = |list| root.child(list).into_iter().flat_map(Element::children);
    let fonts: Vec<Font> = entries("fonts").map(Font::read).collect();
    let codes: BTreeMap<u32, _> = entries("numFmts")
        .filter_map(|format| Some((format.number("numFmtId")?, format.attribute("formatCode")?)))
        .collect();
    let mut formats = BTreeMap::new();
    let mut styles = Vec::new();
    for style in entries("cellXfs").take(MAX_STYLES) {
        let id = style.number("numFmtId").unwrap_or(0);
        let code = codes.get(&id).map_or(built_in_code(id), |code| code);
        let format = formats
            .entry(id)
            .or_insert_with(|| Rc::new(NumberFormat::parse(code)));
        styles.push(CellStyle {
            font: fonts
                .get(style.number("fontId").unwrap_or(0_usize))
                .cloned()
                .unwrap_or_default(),
            format: Rc::clone(format),
        });
    }
    styles
}

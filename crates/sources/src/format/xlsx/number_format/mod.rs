//! Shows a cell's value as its number format says (ECMA-376 part 1, 18.8.30 and 18.8.31).
//!
//! A file does not say in which language it is viewed. So numbers have a decimal point, names of
//! months are English, and a date in the viewer's own format is written as 2024-03-01.

mod dates;
mod numbers;
#[cfg(test)]
mod tests;
mod tokens;

pub(super) use self::dates::DateSystem;
use self::tokens::{Section, Token};

/// Excel allows no longer code.
const MAX_CODE_CHARS: usize = 255;

/// The code of a format that a file names only by its id.
pub(super) fn built_in_code(id: u32) -> &'static str {
    match id {
        1 | 59 => "0",
        2 | 60 => "0.00",
        3 | 61 => "#,##0",
        4 | 62 => "#,##0.00",
        9 | 67 => "0%",
        10 | 68 => "0.00%",
        11 => "0.00E+00",
        12 | 69 => "# ?/?",
        13 | 70 => "# ??/??",
        14 | 27..=31 | 36 | 50..=58 | 71..=74 | 81 => dates::ISO_DATE,
        15 => "d-mmm-yy",
        16 => "d-mmm",
        17 => "mmm-yy",
        18 => "h:mm AM/PM",
        19 => "h:mm:ss AM/PM",
        20 | 32 | 34 | 75 => "h:mm",
        21 | 33 | 35 | 76 => "h:mm:ss",
        22 | 77 => "yyyy-mm-dd h:mm",
        // Some of these show the currency of the viewer's country, which is not known.
        5 | 6 | 37 | 38 | 41 | 42 => "#,##0;(#,##0)",
        7 | 8 | 39 | 40 | 43 | 44 => "#,##0.00;(#,##0.00)",
        45 | 78 => "mm:ss",
        46 | 79 => "[h]:mm:ss",
        47 | 80 => "mm:ss.0",
        48 => "##0.0E+0",
        _ => "General",
    }
}

/// A parsed format code.
pub(super) struct NumberFormat {
    /// The sections for positive numbers, negative ones and zero, unless they have conditions.
    for_numbers: Vec<Section>,
    for_text: Option<Section>,
}

impl NumberFormat {
    pub(super) fn parse(code: &str) -> Self {
        let is_valid = !code.is_empty() && code.chars().count() <= MAX_CODE_CHARS;
        let mut for_numbers = tokens::sections(if is_valid { code } else { "General" });
        let ends_with_text = for_numbers.len() > 3
            || for_numbers
                .last()
                .is_some_and(|last| last.tokens.contains(&Token::Text));
        let for_text = if ends_with_text {
            for_numbers.pop()
        } else {
            None
        };
        Self {
            for_numbers,
            for_text,
        }
    }

    /// What stands before and after a text, or `None` if the format does not show the text.
    pub(super) fn around_text(&self) -> Option<(String, String)> {
        let Some(section) = &self.for_text else {
            return Some(Default::default());
        };
        let position = section
            .tokens
            .iter()
            .position(|token| *token == Token::Text)?;
        let (before, after) = section.tokens.split_at(position);
        Some((literals(before), literals(after)))
    }

    /// Whether the format shows a date or a time.
    pub(super) fn is_date(&self) -> bool {
        self.for_numbers.first().is_some_and(Section::is_date)
    }

    /// Shows a finite number.
    pub(super) fn show(&self, value: f64, system: DateSystem) -> String {
        let Some((section, shows_minus)) = self.section_for(value) else {
            return numbers::general(value);
        };
        if section.is_date() {
            let shown = dates::show(value.abs(), section, system);
            return match shown {
                Some(shown) if value >= 0.0 || !shows_minus => shown,
                Some(shown) if !dates::has_day(section) => format!("-{shown}"),
                _ => numbers::general(value),
            };
        }
        let shown = numbers::show(value.abs(), &section.tokens);
        let is_zero = shown == numbers::show(0.0, &section.tokens);
        if value < 0.0 && shows_minus && !is_zero {
            format!("-{}", shown.trim_start())
        } else {
            shown
        }
    }

    /// The section for a value, and whether it needs a minus before a negative one.
    fn section_for(&self, value: f64) -> Option<(&Section, bool)> {
        let count = self.for_numbers.len();
        for (index, section) in self.for_numbers.iter().enumerate() {
            let applies = match &section.condition {
                Some(condition) => condition.holds(value),
                None if index + 1 == count => true,
                None if index == 0 => value > 0.0 || (value == 0.0 && count == 2),
                None => value < 0.0,
            };
            if applies {
                return Some((section, !self.replaces_minus(index)));
            }
        }
        None
    }

    /// Whether a section is only for negative numbers, and marks them in its own way or on purpose
    /// not at all. A colour does not count as a mark, since a quotation has none.
    fn replaces_minus(&self, index: usize) -> bool {
        let section = &self.for_numbers[index];
        let first = &self.for_numbers[0];
        let signs = literals(&section.tokens);
        if let Some(condition) = &section.condition {
            let is_negative = !condition.operator.contains('>') && condition.limit <= 0.0;
            return is_negative && signs.contains(['-', '(']);
        }
        let is_negative = first.condition.is_none() || self.for_numbers.len() > 2;
        let only_colour_differs =
            section.has_colour && signs.trim() == literals(&first.tokens).trim();
        index == 1 && is_negative && !only_colour_differs
    }
}

fn literals(tokens: &[Token]) -> String {
    tokens.iter().filter_map(Token::as_literal).collect()
}

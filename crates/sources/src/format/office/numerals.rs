//! Writes the numbers of list items and headings.

/// No list is longer. Letters and Roman numerals grow with the number, so larger ones get digits.
const MAX_SPELLED: u32 = 999;

const ROMAN: &[(u32, &str)] = &[
    (900, "CM"),
    (500, "D"),
    (400, "CD"),
    (100, "C"),
    (90, "XC"),
    (50, "L"),
    (40, "XL"),
    (10, "X"),
    (9, "IX"),
    (5, "V"),
    (4, "IV"),
    (1, "I"),
];

/// A way to write numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::format) enum Numerals {
    Digits,
    /// Digits, with a zero before a single one.
    TwoDigits,
    LowerRoman,
    UpperRoman,
    /// These letters in turn, and then each of them twice: y, z, aa, bb.
    Letters(&'static str),
    /// These signs in turn, and then digits.
    Signs(&'static str),
    /// Chinese and Japanese numerals.
    Ideographs,
}

impl Numerals {
    pub(in crate::format) const LOWER_LATIN: Self = Self::Letters("abcdefghijklmnopqrstuvwxyz");
    pub(in crate::format) const UPPER_LATIN: Self = Self::Letters("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    pub(in crate::format) const CIRCLED: Self = Self::Signs("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳");

    pub(in crate::format) fn write(self, number: u32) -> String {
        match self {
            Self::TwoDigits => format!("{number:02}"),
            _ if number == 0 || number > MAX_SPELLED => number.to_string(),
            Self::Digits => number.to_string(),
            Self::LowerRoman => roman(number).to_lowercase(),
            Self::UpperRoman => roman(number),
            Self::Letters(alphabet) => {
                let letters: Vec<char> = alphabet.chars().collect();
                let index = number as usize - 1;
                let letter = letters[index % letters.len()];
                letter.to_string().repeat(index / letters.len() + 1)
            }
            Self::Signs(signs) => match signs.chars().nth(number as usize - 1) {
                Some(sign) => sign.to_string(),
                None => number.to_string(),
            },
            Self::Ideographs => ideographs(number),
        }
    }
}

fn roman(mut number: u32) -> String {
    let mut written = String::new();
    for (value, letters) in ROMAN {
        while number >= *value {
            written.push_str(letters);
            number -= value;
        }
    }
    written
}

/// From 100 on, the languages differ, so those numbers get digits.
fn ideographs(number: u32) -> String {
    const DIGITS: [&str; 10] = ["", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
    let ones = DIGITS[number as usize % 10];
    match number as usize / 10 {
        0 => ones.to_owned(),
        1 => format!("十{ones}"),
        tens @ 2..=9 => format!("{}十{ones}", DIGITS[tens]),
        _ => number.to_string(),
    }
}

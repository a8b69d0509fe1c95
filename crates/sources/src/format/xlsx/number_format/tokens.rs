//! Splits a format code into sections, and each section into tokens.

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Literal(char),
    /// A place for a digit: `0`, `#` or `?`.
    Digit(char),
    Point,
    Comma,
    Percent,
    Slash,
    /// `E+` or `E-`. With the plus, a positive exponent shows its sign too.
    Exponent {
        shows_plus: bool,
    },
    General,
    /// `@`, which stands for a cell's text.
    Text,
    /// A letter of a date or a time in lower case, and how often it is repeated.
    Clock {
        letter: char,
        count: usize,
    },
    /// Hours, minutes or seconds that do not start again at zero, such as `[h]`.
    Elapsed {
        letter: char,
        count: usize,
    },
    /// `AM/PM`, or `A/P` if it is short.
    HalfOfDay {
        is_short: bool,
    },
}

/// A test such as `[>=1000]`.
#[derive(Clone, Debug)]
pub(super) struct Condition {
    pub(super) operator: String,
    pub(super) limit: f64,
}

impl Condition {
    pub(super) fn holds(&self, value: f64) -> bool {
        (self.operator.contains('<') && value < self.limit)
            || (self.operator.contains('>') && value > self.limit)
            || (self.operator.contains('=') && value == self.limit)
    }
}

/// One of the parts of a code that semicolons divide.
#[derive(Clone, Debug, Default)]
pub(super) struct Section {
    pub(super) tokens: Vec<Token>,
    pub(super) condition: Option<Condition>,
    pub(super) has_colour: bool,
    /// Its dates are in a calendar that is not the Gregorian one.
    pub(super) has_other_calendar: bool,
}

pub(super) fn sections(code: &str) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut section = Section::default();
    let mut rest = code;
    while !rest.is_empty() {
        if let Some(after) = rest.strip_prefix(';') {
            sections.push(std::mem::take(&mut section));
            rest = after;
        } else {
            rest = section.read_token(rest);
        }
    }
    sections.push(section);
    sections
}

impl Section {
    /// Whether the section shows a date or a time.
    pub(super) fn is_date(&self) -> bool {
        self.tokens.iter().any(|token| {
            matches!(
                token,
                Token::Clock { .. } | Token::Elapsed { .. } | Token::HalfOfDay { .. }
            )
        })
    }

    /// Reads what `code` starts with, and returns the rest.
    fn read_token<'a>(&mut self, code: &'a str) -> &'a str {
        for (word, token) in [
            ("general", Token::General),
            ("am/pm", Token::HalfOfDay { is_short: false }),
            ("a/p", Token::HalfOfDay { is_short: true }),
            ("e+", Token::Exponent { shows_plus: true }),
            ("e-", Token::Exponent { shows_plus: false }),
        ] {
            if code
                .get(..word.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(word))
            {
                self.tokens.push(token);
                return &code[word.len()..];
            }
        }
        let mut characters = code.chars();
        let Some(first) = characters.next() else {
            return "";
        };
        let rest = characters.as_str();
        match first.to_ascii_lowercase() {
            '"' => {
                let (text, after) = rest.split_once('"').unwrap_or((rest, ""));
                self.tokens.extend(text.chars().map(Token::Literal));
                return after;
            }
            '[' => {
                let (inner, after) = rest.split_once(']').unwrap_or((rest, ""));
                self.read_brackets(inner);
                return after;
            }
            letter @ ('y' | 'm' | 'd' | 'h' | 's' | 'e' | 'g' | 'b') => {
                let after = code.trim_start_matches([letter, letter.to_ascii_uppercase()]);
                let count = code.len() - after.len();
                // These three letters count years by eras or from the Buddha.
                self.has_other_calendar |= matches!(letter, 'e' | 'g' | 'b');
                self.tokens.push(Token::Clock { letter, count });
                return after;
            }
            '\\' => self.tokens.extend(characters.next().map(Token::Literal)),
            // These pad the cell with the width of the next character, or fill it with that.
            '_' | '*' => {
                characters.next();
            }
            '0' | '#' | '?' => self.tokens.push(Token::Digit(first)),
            '.' => self.tokens.push(Token::Point),
            ',' => self.tokens.push(Token::Comma),
            '%' => self.tokens.push(Token::Percent),
            '/' => self.tokens.push(Token::Slash),
            '@' => self.tokens.push(Token::Text),
            _ => self.tokens.push(Token::Literal(first)),
        }
        characters.as_str()
    }

    /// Reads a currency, a condition, an elapsed time or a colour.
    fn read_brackets(&mut self, inner: &str) {
        let limit = inner.trim_start_matches(['<', '>', '=']);
        let lower = inner.to_lowercase();
        if let Some(currency) = inner.strip_prefix('$') {
            let (sign, locale) = currency.split_once('-').unwrap_or((currency, ""));
            self.tokens.extend(sign.chars().map(Token::Literal));
            // The third byte from the right of a locale's number names its calendar.
            let calendar = u32::from_str_radix(locale, 16).map_or(0, |id| (id >> 16) & 0xFF);
            self.has_other_calendar |= calendar > 2;
        } else if limit.len() < inner.len() {
            let operator = inner[..inner.len() - limit.len()].to_owned();
            self.condition = limit
                .trim()
                .parse()
                .ok()
                .map(|limit| Condition { operator, limit });
        } else if let Some(letter @ ('h' | 'm' | 's')) = lower.chars().next()
            && lower.chars().all(|other| other == letter)
        {
            self.tokens.push(Token::Elapsed {
                letter,
                count: lower.len(),
            });
        } else {
            self.has_colour = true;
        }
    }
}

impl Token {
    /// What the token shows where it has no special meaning.
    pub(super) fn as_literal(&self) -> Option<char> {
        match self {
            Self::Literal(character) => Some(*character),
            Self::Point => Some('.'),
            Self::Comma => Some(','),
            Self::Percent => Some('%'),
            Self::Slash => Some('/'),
            _ => None,
        }
    }

    pub(super) fn is_digit(&self) -> bool {
        matches!(self, Self::Digit(_))
    }
}

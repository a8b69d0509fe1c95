//! Shows a number with digits, as a fraction or with an exponent.

use super::{literals, tokens::Token};

/// Excel keeps this many digits of a number, and rounds from those.
const SIGNIFICANT_DIGITS: usize = 15;

/// The format "General" shows at most this many digits of a number that is not whole.
const GENERAL_DIGITS: usize = 10;

/// A denominator has at most this many digits, which limits the search for it.
const MAX_DENOMINATOR_DIGITS: u32 = 7;

/// A rounded number that is not negative.
struct Rounded {
    /// The digits before the point. A number below 1 has none.
    whole: String,
    decimals: String,
}

/// The significant digits of a number, and the power of ten of the first.
fn digits_and_power(value: f64) -> (Vec<u8>, i32) {
    let written = format!("{value:.*e}", SIGNIFICANT_DIGITS - 1);
    let (digits, power) = written.split_once('e').unwrap_or_default();
    let digits = digits.bytes().filter(u8::is_ascii_digit).collect();
    (digits, power.parse().unwrap_or(0))
}

/// Rounds `value` times ten to the power of `shift`. It works on the decimal digits, so that 1.005
/// becomes 1.01 as it does in Excel.
fn round(value: f64, shift: i32, places: usize) -> Rounded {
    let (mut digits, power) = digits_and_power(value);
    let kept = power + shift + 1 + places as i32;
    let rounds_up = usize::try_from(kept).is_ok_and(|kept| digits.get(kept) >= Some(&b'5'));
    digits.resize(kept.max(0) as usize, b'0');
    if rounds_up {
        let nines = digits
            .iter()
            .rev()
            .take_while(|digit| **digit == b'9')
            .count();
        let others = digits.len() - nines;
        digits[others..].fill(b'0');
        match others.checked_sub(1) {
            Some(last) => digits[last] += 1,
            None => digits.insert(0, b'1'),
        }
    }
    let digits = format!("{:0>places$}", String::from_utf8_lossy(&digits));
    let (whole, decimals) = digits.split_at(digits.len() - places);
    Rounded {
        whole: whole.trim_start_matches('0').to_owned(),
        decimals: decimals.to_owned(),
    }
}

/// Shows a number that has no format. A long whole number keeps all its digits, since it is often
/// an identifier, where Excel would show an exponent.
pub(super) fn general(value: f64) -> String {
    let sign = if value < 0.0 { "-" } else { "" };
    let size = value.abs();
    let (_, power) = digits_and_power(size);
    let places = (GENERAL_DIGITS as i32 - 1 - power.max(0)).max(0) as usize;
    let exact = round(size, 0, places + SIGNIFICANT_DIGITS).decimals;
    let loses_digits = power < -4 && (power < -9 || exact.trim_end_matches('0').len() > places);
    let shown = if power >= SIGNIFICANT_DIGITS as i32 || loses_digits {
        let mantissa = round(size, -power, 5);
        format!("{}E{power:+03}", without_zeros(&mantissa))
    } else {
        without_zeros(&round(size, 0, places))
    };
    format!("{sign}{shown}")
}

fn without_zeros(number: &Rounded) -> String {
    let written = format!("{:0>1}.{}", number.whole, number.decimals);
    written
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

/// Shows a number that is not negative.
pub(super) fn show(value: f64, tokens: &[Token]) -> String {
    if let Some(position) = tokens.iter().position(|token| *token == Token::General) {
        let (before, after) = tokens.split_at(position);
        return literals(before) + &general(value) + &literals(after);
    }
    if !tokens.iter().any(Token::is_digit) {
        return literals(tokens);
    }
    if let Some(shown) = fraction(value, tokens) {
        return shown;
    }
    match tokens
        .iter()
        .position(|token| matches!(token, Token::Exponent { .. }))
    {
        Some(position) => with_exponent(value, tokens, position),
        None => decimal(value, 0, tokens),
    }
}

fn count_digits(tokens: &[Token]) -> usize {
    tokens.iter().filter(|token| token.is_digit()).count()
}

fn split_at_point(tokens: &[Token]) -> (&[Token], &[Token]) {
    let point = tokens.iter().position(|token| *token == Token::Point);
    tokens.split_at(point.unwrap_or(tokens.len()))
}

fn decimal(value: f64, mut shift: i32, tokens: &[Token]) -> String {
    // A comma between digits groups thousands, and one after the digits divides by a thousand.
    let mut groups_thousands = false;
    let mut kept: Vec<Token> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if *token == Token::Comma && kept.last().is_some_and(Token::is_digit) {
            let mut later = tokens[index..].iter();
            if later
                .find(|later| **later != Token::Comma)
                .is_some_and(Token::is_digit)
            {
                groups_thousands = true;
            } else {
                shift -= 3;
            }
            continue;
        }
        if *token == Token::Percent {
            shift += 2;
        }
        kept.push(token.clone());
    }
    let (whole_tokens, decimal_tokens) = split_at_point(&kept);
    let number = round(value, shift, count_digits(decimal_tokens));
    let mut shown = fill_whole(&number.whole, whole_tokens, groups_thousands);
    let significant = number.decimals.trim_end_matches('0').len();
    let mut digits = number.decimals.chars().enumerate();
    for token in decimal_tokens {
        let Token::Digit(placeholder) = token else {
            shown.extend(token.as_literal());
            continue;
        };
        if let Some((index, digit)) = digits.next()
            && (index < significant || *placeholder == '0')
        {
            shown.push(digit);
        }
    }
    shown
}

/// Fills the places before the point from the right. The first place takes all remaining digits.
fn fill_whole(whole: &str, tokens: &[Token], groups_thousands: bool) -> String {
    let mut digits = whole.chars().rev().peekable();
    let mut places_left = count_digits(tokens);
    if places_left == 0 {
        return literals(tokens) + whole;
    }
    let mut reversed = Vec::new();
    let mut written = 0;
    for token in tokens.iter().rev() {
        let Token::Digit(placeholder) = token else {
            reversed.extend(token.as_literal());
            continue;
        };
        places_left -= 1;
        if digits.peek().is_none() && *placeholder != '0' {
            continue;
        }
        loop {
            if groups_thousands && written > 0 && written % 3 == 0 {
                reversed.push(',');
            }
            reversed.push(digits.next().unwrap_or('0'));
            written += 1;
            if places_left > 0 || digits.peek().is_none() {
                break;
            }
        }
    }
    reversed.into_iter().rev().collect()
}

fn with_exponent(value: f64, tokens: &[Token], position: usize) -> String {
    let (mantissa, exponent) = tokens.split_at(position);
    let (whole_tokens, decimal_tokens) = split_at_point(mantissa);
    // With several places before the point, the exponent is a multiple of their number.
    let step = count_digits(whole_tokens).max(1) as i32;
    let mut power = digits_and_power(value).1.div_euclid(step) * step;
    if round(value, -power, count_digits(decimal_tokens))
        .whole
        .len()
        > step as usize
    {
        power += step;
    }
    let sign = match exponent[0] {
        _ if power < 0 => "-",
        Token::Exponent { shows_plus: true } => "+",
        _ => "",
    };
    let digits = fill_whole(&power.abs().to_string(), exponent, false);
    format!("{}E{sign}{digits}", decimal(value, -power, mantissa))
}

/// Shows a number as a fraction, if the tokens ask for one, as `# ?/?` and `?/8` do.
fn fraction(value: f64, tokens: &[Token]) -> Option<String> {
    let written_slash = tokens.iter().position(|token| *token == Token::Slash)?;
    let is_space = |token: &&Token| **token == Token::Literal(' ');
    let slash = written_slash
        - tokens[..written_slash]
            .iter()
            .rev()
            .take_while(is_space)
            .count();
    let spaces_after = tokens[written_slash + 1..]
        .iter()
        .take_while(is_space)
        .count();
    let below = &tokens[written_slash + 1 + spaces_after..];
    let numerator_places = tokens[..slash]
        .iter()
        .rev()
        .take_while(|token| token.is_digit())
        .count();
    let mut written_denominator = String::new();
    for token in below {
        match token {
            Token::Digit(digit) | Token::Literal(digit @ '1'..='9') => {
                written_denominator.push(*digit)
            }
            _ => break,
        }
    }
    if numerator_places == 0 || written_denominator.is_empty() {
        return None;
    }
    let before = &tokens[..slash - numerator_places];
    let after = literals(&below[written_denominator.len()..]);
    let has_whole = before.iter().any(Token::is_digit);
    let denominator = match written_denominator.parse::<u32>() {
        Ok(fixed @ 1..) => f64::from(fixed),
        _ => {
            let digits = (written_denominator.len() as u32).min(MAX_DENOMINATOR_DIGITS);
            best_denominator(value.fract(), f64::from(10_u32.pow(digits) - 1))
        }
    };
    let mut numerator = (value * denominator).round();
    if !has_whole {
        return Some(format!(
            "{}{numerator}/{denominator}{after}",
            literals(before)
        ));
    }
    let whole = (numerator / denominator).floor();
    numerator -= whole * denominator;
    let digits = if whole == 0.0 && numerator != 0.0 {
        String::new()
    } else {
        whole.to_string()
    };
    let whole = fill_whole(&digits, before, false);
    Some(if numerator == 0.0 {
        format!("{whole}{after}")
    } else {
        format!("{whole}{numerator}/{denominator}{after}")
    })
}

/// The last denominator within `limit` that the continued fraction of `fraction` gives.
fn best_denominator(mut fraction: f64, limit: f64) -> f64 {
    let mut previous = 0.0;
    let mut current = 1.0;
    while fraction > 0.0 {
        let inverse = 1.0 / fraction;
        let next = inverse.floor() * current + previous;
        if next > limit {
            break;
        }
        previous = current;
        current = next;
        fraction = inverse.fract();
    }
    current
}

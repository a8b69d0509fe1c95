//! Writes an equation (Office Math Markup) on one line, such as `(a+b)/c` or `10^3`.
//!
//! Wherever the line could be read in two ways, it gets parentheses. Each function gives `None` for
//! an equation that it cannot write with confidence.

use unicode_normalization::UnicodeNormalization;

use super::{
    symbols::{self, SymbolFont},
    xml::Element,
};

/// These elements hold deleted text, or mark a position. Properties, whose names end in `Pr`, hold
/// no text either.
const WITHOUT_TEXT: &[&str] = &[
    "del",
    "moveFrom",
    "bookmarkStart",
    "bookmarkEnd",
    "commentRangeStart",
    "commentRangeEnd",
    "commentReference",
    "footnoteReference",
    "endnoteReference",
    "moveFromRangeStart",
    "moveFromRangeEnd",
    "moveToRangeStart",
    "moveToRangeEnd",
    "permStart",
    "permEnd",
    "proofErr",
    "lastRenderedPageBreak",
    "fldChar",
    "instrText",
];

/// These elements only group what is inside them.
const GROUPS: &[&str] = &["oMath", "e", "box", "ins", "moveTo", "sdt", "sdtContent"];

/// Writes the children of an equation, or of one of its arguments, in a row.
pub(super) fn linear(parent: Element<'_>) -> Option<String> {
    let mut terms = Vec::new();
    for child in parent.children() {
        let text = term(child)?;
        if !text.is_empty() {
            terms.push((child.name(), text));
        }
    }
    let mut line = String::new();
    for (index, (name, text)) in terms.iter().enumerate() {
        let next = terms.get(index + 1).map_or("", |(_, text)| text.as_str());
        match *name {
            "f" => push_fraction(&mut line, text, next),
            "r" | "t" | "d" | "acc" | "ins" => line.push_str(text),
            _ => {
                let starts_with_word = matches!(*name, "func" | "limLow" | "nary" | "oMath");
                if starts_with_word && line.ends_with(char::is_alphanumeric) {
                    line.push(' ');
                }
                line.push_str(text);
                // Without a space, what follows would seem to belong to an exponent or a root.
                if next.starts_with(char::is_alphanumeric) {
                    line.push(' ');
                }
            }
        }
    }
    Some(line)
}

fn push_fraction(line: &mut String, fraction: &str, next: &str) {
    let is_numeric = fraction.chars().all(|c| c.is_ascii_digit() || c == '/');
    let is_mixed_number = is_numeric && line.ends_with(|c: char| c.is_ascii_digit());
    let binds = |c: char| c.is_alphanumeric() || "/÷√∑∏∫^_!".contains(c);
    if is_mixed_number {
        line.push(' ');
        line.push_str(fraction);
        if next.starts_with(binds) {
            line.push(' ');
        }
    } else if line.ends_with(|c| binds(c) || c == ')') || next.starts_with(|c| binds(c) || c == '(')
    {
        line.push_str(&format!("({fraction})"));
    } else {
        line.push_str(fraction);
    }
}

fn term(element: Element<'_>) -> Option<String> {
    let name = element.name();
    if name.ends_with("Pr") || WITHOUT_TEXT.contains(&name) {
        return Some(String::new());
    }
    let properties = element.child(&format!("{name}Pr"));
    if properties.is_some_and(|properties| properties.at(&["ctrlPr", "del"]).is_some()) {
        // The structure was deleted as a tracked change, and only its arguments can remain.
        return element.children().map(argument_of_deleted).collect();
    }
    let setting = |name| properties?.property(name);
    let switch = |name| properties?.switch(name);
    let part = |name| argument(element, name);
    Some(match name {
        "r" => run(element)?,
        "t" => element.text().to_owned(),
        "br" | "tab" => " ".to_owned(),
        "f" if setting("type").as_deref() == Some("noBar") => {
            format!("{} atop {}", operand(&part("num")?), operand(&part("den")?))
        }
        "f" => format!("{}/{}", base(&part("num")?), operand(&part("den")?)),
        "sSup" | "sSub" | "sSubSup" => base(&part("e")?) + &scripts(element)?,
        "sPre" => format!("({}){}", scripts(element)?, base(&part("e")?)),
        "limLow" => base(&part("e")?) + &script('_', &part("lim")?),
        "limUpp" => base(&part("e")?) + &script('^', &part("lim")?),
        "rad" if switch("degHide") == Some(true) => root("", &part("e")?),
        "rad" => root(&part("deg")?, &part("e")?),
        "nary" => {
            let sign = setting("chr").unwrap_or("∫".into());
            format!("{sign}{} {}", scripts(element)?, operand(&part("e")?))
        }
        "func" => part("fName")? + &enclosed(&part("e")?),
        "d" => {
            let open = setting("begChr").unwrap_or("(".into());
            let close = setting("endChr").unwrap_or(")".into());
            let separator = setting("sepChr").unwrap_or("|".into());
            format!("{open}{}{close}", joined(element, "e", &separator)?)
        }
        "m" => format!("[{}]", joined(element, "mr", "; ")?),
        "mr" => joined(element, "e", ", ")?,
        // An ampersand marks the point at which the lines are aligned.
        "eqArr" => joined(element, "e", "; ")?.replace('&', ""),
        "oMathPara" => joined(element, "oMath", "; ")?,
        "acc" => operand(&part("e")?) + &setting("chr").unwrap_or("\u{302}".into()),
        "bar" if setting("pos").as_deref() == Some("top") => format!("overline({})", part("e")?),
        "bar" => format!("underline({})", part("e")?),
        "groupChr" => setting("chr").unwrap_or("⏟".into()).into_owned() + &enclosed(&part("e")?),
        "phant" if switch("show") == Some(false) => String::new(),
        "borderBox" if properties.is_some_and(strikes_out) => return None,
        "phant" | "borderBox" => part("e")?,
        _ if GROUPS.contains(&name) => linear(element)?,
        _ => return None,
    })
}

fn argument_of_deleted(child: Element<'_>) -> Option<String> {
    if child.name().ends_with("Pr") {
        Some(String::new())
    } else {
        linear(child)
    }
}

fn strikes_out(properties: Element<'_>) -> bool {
    properties
        .children()
        .any(|line| line.name().starts_with("strike") && line.flag("val") != Some(false))
}

fn run(run: Element<'_>) -> Option<String> {
    let mut font = None;
    for properties in run.children_named("rPr") {
        if properties.switch("vanish") == Some(true) {
            return Some(String::new());
        }
        if properties.switch("strike") == Some(true) {
            return None;
        }
        let fonts = properties.child("rFonts");
        if let Some(name) = fonts.and_then(|fonts| fonts.attribute("ascii")) {
            font = SymbolFont::named(&name);
        }
    }
    let mut text = String::new();
    for character in linear(run)?.chars() {
        match symbols::shown(character, font)? {
            // PowerPoint stores italic letters as characters of their own, which no search finds.
            italic @ ('𝐴'..='𝑧' | '𝛢'..='𝜛' | 'ℎ') => text.extend(italic.nfkc()),
            // These are the invisible signs for applying a function and for multiplying.
            '\u{2061}' | '\u{2062}' => {}
            other => text.push(other),
        }
    }
    Some(text)
}

/// The argument with this name. A missing one is empty.
fn argument(element: Element<'_>, name: &str) -> Option<String> {
    match element.child(name) {
        Some(argument) => Some(linear(argument)?.trim().to_owned()),
        None => Some(String::new()),
    }
}

fn joined(element: Element<'_>, name: &str, separator: &str) -> Option<String> {
    let parts: Option<Vec<String>> = element.children_named(name).map(term).collect();
    Some(parts?.join(separator))
}

fn scripts(element: Element<'_>) -> Option<String> {
    Some(script('_', &argument(element, "sub")?) + &script('^', &argument(element, "sup")?))
}

fn script(sign: char, text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else if is_number(text.trim_start_matches(['-', '−'])) {
        format!("{sign}{text}")
    } else {
        format!("{sign}{}", operand(text))
    }
}

fn root(degree: &str, radicand: &str) -> String {
    match degree {
        "" | "2" => format!("√{}", operand(radicand)),
        "3" => format!("∛{}", operand(radicand)),
        _ => format!("({}^(1/{}))", enclosed(radicand), operand(degree)),
    }
}

/// What stands before a slash or a script. A word needs no parentheses there.
fn base(text: &str) -> String {
    if text.chars().all(char::is_alphanumeric) {
        text.to_owned()
    } else {
        operand(text)
    }
}

/// What stands after a slash, a root or a script's sign. Only a number or one sign goes bare.
fn operand(text: &str) -> String {
    if is_number(text) || text.chars().nth(1).is_none() {
        text.to_owned()
    } else {
        enclosed(text)
    }
}

fn is_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || c == '.')
}

/// `text` in parentheses, unless one pair of brackets is around all of it already.
fn enclosed(text: &str) -> String {
    let mut depth = 0;
    for (offset, character) in text.char_indices() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth == 1 && offset + 1 == text.len() => return text.to_owned(),
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        if depth <= 0 {
            break;
        }
    }
    format!("({text})")
}

//! Reads the paragraphs of a shape or a cell, with their bullets and numbers.

use crate::format::{
    collector::Kind,
    office::{Element, Inline, Look, Numerals, Position, Relationships, SymbolFont},
};

const LEVELS: usize = 9;

/// The name of a numbering scheme starts with its numerals. Any other scheme is written in digits.
const NUMERALS: &[(&str, Numerals)] = &[
    ("alphaLc", Numerals::LOWER_LATIN),
    ("alphaUc", Numerals::UPPER_LATIN),
    ("romanLc", Numerals::LowerRoman),
    ("romanUc", Numerals::UpperRoman),
    ("circleNum", Numerals::CIRCLED),
    ("ea1", Numerals::Ideographs),
];

/// The name of a scheme ends with what stands before and after the number.
const PUNCTUATION: &[(&str, (&str, &str))] = &[
    ("ParenBoth", ("(", ")")),
    ("ParenR", ("", ")")),
    ("Period", ("", ".")),
];

#[derive(Clone, Copy, PartialEq, Eq)]
struct Scheme {
    numerals: Numerals,
    punctuation: (&'static str, &'static str),
    start: u32,
}

#[derive(Clone, Copy)]
enum Bullet {
    None,
    Sign,
    Number(Scheme),
}

impl Bullet {
    /// The bullet that the properties of a paragraph or a level set, if they set one.
    fn read(properties: Element<'_>) -> Option<Self> {
        properties.children().find_map(|child| match child.name() {
            "buNone" => Some(Self::None),
            "buChar" | "buBlip" => Some(Self::Sign),
            "buAutoNum" => {
                let name = child.attribute("type").unwrap_or_default();
                let numerals = NUMERALS.iter().find(|(start, _)| name.starts_with(start));
                let punctuation = PUNCTUATION.iter().find(|(end, _)| name.ends_with(end));
                Some(Self::Number(Scheme {
                    numerals: numerals.map_or(Numerals::Digits, |(_, numerals)| *numerals),
                    punctuation: punctuation.map_or(("", ""), |(_, signs)| *signs),
                    start: child.number("startAt").unwrap_or(1),
                }))
            }
            _ => None,
        })
    }
}

/// The bullet of each level. One that is `None` is inherited.
#[derive(Clone, Copy, Default)]
pub(super) struct Bullets([Option<Bullet>; LEVELS]);

impl Bullets {
    pub(super) fn read(list_style: Option<Element<'_>>) -> Self {
        let Some(list_style) = list_style else {
            return Self::default();
        };
        Self(std::array::from_fn(|level| {
            Bullet::read(list_style.child(&format!("lvl{}pPr", level + 1))?)
        }))
    }

    pub(super) fn or(self, inherited: Self) -> Self {
        Self(std::array::from_fn(|level| {
            self.0[level].or(inherited.0[level])
        }))
    }
}

pub(super) struct Paragraph {
    pub(super) kind: Kind,
    /// The number as it is shown, such as "3." or "(c)".
    pub(super) label: Option<String>,
    pub(super) text: Inline,
    pub(super) is_bold: bool,
}

/// The paragraphs of a text body that hold anything.
pub(super) fn paragraphs(
    body: Element<'_>,
    inherited: Bullets,
    relationships: &Relationships,
) -> Vec<Paragraph> {
    let bullets = Bullets::read(body.child("lstStyle")).or(inherited);
    let mut counters: [Option<(Scheme, u32)>; LEVELS] = [None; LEVELS];
    let mut paragraphs = Vec::new();
    for element in body.children_named("p") {
        let mut text = Inline::default();
        read_runs(element, relationships, &mut text);
        if text.to_text().is_empty() {
            continue;
        }
        let properties = element.child("pPr");
        let level = properties.and_then(|properties| properties.number("lvl"));
        let level = level.unwrap_or(0_usize).min(LEVELS - 1);
        let depth = level as u8;
        // A paragraph ends the lists below its level, and the one on its level unless it joins it.
        let previous = counters[level];
        counters[level..].fill(None);
        let mut label = None;
        let kind = match properties.and_then(Bullet::read).or(bullets.0[level]) {
            None | Some(Bullet::None) => Kind::Paragraph,
            Some(Bullet::Sign) => Kind::Item {
                depth,
                number: None,
            },
            Some(Bullet::Number(scheme)) => {
                let count = match previous {
                    Some((same, count)) if same == scheme => count.saturating_add(1),
                    _ => scheme.start,
                };
                counters[level] = Some((scheme, count));
                let (before, after) = scheme.punctuation;
                label = Some(format!("{before}{}{after}", scheme.numerals.write(count)));
                let is_plain = scheme.numerals == Numerals::Digits && before.is_empty();
                let number = if is_plain { Some(count) } else { None };
                Kind::Item { depth, number }
            }
        };
        paragraphs.push(Paragraph {
            kind,
            label,
            text,
            is_bold: is_bold(element),
        });
    }
    paragraphs
}

/// Whether all words of a paragraph are set in bold.
fn is_bold(paragraph: Element<'_>) -> bool {
    let has_words = |run: &Element<'_>| {
        run.child("t")
            .is_some_and(|text| !text.text().trim().is_empty())
    };
    let mut runs = paragraph.children_named("r").filter(has_words).peekable();
    runs.peek().is_some()
        && runs
            .all(|run| run.child("rPr").and_then(|properties| properties.flag("b")) == Some(true))
}

fn read_runs(parent: Element<'_>, relationships: &Relationships, text: &mut Inline) {
    for child in parent.children().map(Element::first_alternative) {
        match child.name() {
            "fld" if child.attribute_is("type", "slidenum") => {}
            "r" | "fld" => read_run(child, relationships, text),
            "br" => text.push("\n", None, &Look::default()),
            "oMath" | "oMathPara" => text.push_equation(child),
            _ => read_runs(child, relationships, text),
        }
    }
}

fn read_run(run: Element<'_>, relationships: &Relationships, text: &mut Inline) {
    let written = run.child("t").map_or("", Element::text);
    let Some(properties) = run.child("rPr") else {
        text.push(written, None, &Look::default());
        return;
    };
    // Letters with neither a fill nor an outline cannot be seen.
    let has_outline = properties
        .child("ln")
        .is_some_and(|line| line.child("noFill").is_none());
    if properties.child("noFill").is_some() && !has_outline {
        return;
    }
    // The strict dialect writes this shift with a percent sign.
    let shift = properties.attribute("baseline").unwrap_or_default();
    let position = match shift.trim_end_matches('%').parse::<f64>() {
        Ok(shift) if shift > 0.0 => Position::Raised,
        Ok(shift) if shift < 0.0 => Position::Lowered,
        _ => Position::Baseline,
    };
    let look = Look {
        position,
        is_struck: properties
            .attribute("strike")
            .is_some_and(|strike| strike != "noStrike"),
        link: properties
            .child("hlinkClick")
            .and_then(|link| relationships.link(link)),
    };
    let font = |name| SymbolFont::named(&properties.child(name)?.attribute("typeface")?);
    let for_letters = font("latin");
    let for_symbols = font("sym").or(for_letters);
    for character in written.chars() {
        let font = if SymbolFont::owns(character) {
            for_symbols
        } else {
            for_letters
        };
        text.push_symbol(Some(character.into()), font, &look);
    }
}

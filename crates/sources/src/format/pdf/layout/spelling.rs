//! Writes a line as plain text in which exponents, indices and footnote marks keep their meaning.

use super::{line::Line, span::Span, table::Rule};
use crate::format::pdf::page::{Rect, STRIKE};

/// Raised text that reads the same on the baseline: the endings of ordinals, and signs.
const PLAIN_WHEN_RAISED: &[&str] = &[
    "st", "nd", "rd", "th", "er", "re", "ème", "®", "™", "TM", "©", "°", "′", "′′", "*", "∗", "†",
    "‡",
];

/// A raised number after a word this short may be a power, as in m², even beside a footnote.
const MAX_UNIT_LENGTH: usize = 2;

/// A number in full size is raised if it stands this many font sizes above the baseline.
const MIN_LIFT: f64 = 0.25;

/// What the rest of a page says about the raised text in its lines.
#[derive(Default)]
pub(super) struct Spelling {
    /// The marks that start the page's footnotes.
    pub(super) footnote_marks: Vec<String>,
    /// The page's horizontal rules, some of which are the bars of fractions.
    pub(super) rules: Vec<Rule>,
}

#[derive(Clone, Copy, PartialEq)]
enum Height {
    Baseline,
    Raised,
    Lowered,
}

/// Neighbouring spans at one height.
struct Run {
    text: String,
    height: Height,
    bounds: Rect,
    follows_space: bool,
}

/// The raised mark with which a footnote starts.
pub(super) fn footnote_mark(line: &Line) -> Option<String> {
    let [first, second, ..] = &line.spans[..] else {
        return None;
    };
    let is_mark = line.is_raised(first) && first.text.chars().count() <= 3;
    // The numerator of a fraction is raised too.
    if is_mark && !line.is_lowered(second) {
        Some(first.text.clone())
    } else {
        None
    }
}

impl Spelling {
    /// Spells the first line of a footnote, without its mark.
    pub(super) fn spell_footnote(&self, line: &Line) -> String {
        self.spell(&Line::new(line.spans[1..].to_vec()))
    }

    pub(super) fn spell(&self, line: &Line) -> String {
        let mut text = String::new();
        let mut runs = runs(line).into_iter().peekable();
        let mut follows_script = false;
        while let Some(run) = runs.next() {
            // Without a space, the y of x²y would read as part of the exponent.
            if run.follows_space || (follows_script && run.text.starts_with(char::is_alphanumeric))
            {
                text.push(' ');
            }
            follows_script = false;
            if let Some(below) = runs.next_if(|next| self.is_fraction(&run, next)) {
                if text.ends_with(char::is_alphanumeric) {
                    text.push(' ');
                }
                text += &format!("{}/{}", grouped(&run.text), grouped(&below.text));
                follows_script = true;
                continue;
            }
            let is_last_script = runs
                .peek()
                .is_none_or(|next| next.height == Height::Baseline);
            match run.height {
                Height::Baseline => text.push_str(&run.text),
                Height::Raised => {
                    // After a space, as in ¹H, it belongs to what follows.
                    let is_prefix = text.ends_with(' ');
                    self.push_raised(&mut text, &run.text);
                    follows_script = is_last_script && !is_prefix;
                }
                // Chemistry is written H2O and CO2 in plain text, too.
                Height::Lowered if text.ends_with(char::is_uppercase) && is_number(&run.text) => {
                    text.push_str(&run.text);
                }
                Height::Lowered => {
                    text += &format!("_{}", grouped(&run.text));
                    follows_script = is_last_script;
                }
            }
        }
        in_reading_direction(text.trim())
    }

    fn is_fraction(&self, above: &Run, below: &Run) -> bool {
        let middle = above.bounds.center().midpoint(below.bounds.center());
        let width = above.bounds.width().max(below.bounds.width());
        let is_bar = |rule: &Rule| {
            (rule.from..rule.to).contains(&middle.x)
                && (above.bounds.y0..below.bounds.y0).contains(&rule.at)
                && rule.to - rule.from < 2.0 * width
        };
        above.height == Height::Raised
            && below.height == Height::Lowered
            && self.rules.iter().any(is_bar)
    }

    fn push_raised(&self, text: &mut String, raised: &str) {
        if PLAIN_WHEN_RAISED.contains(&raised) {
            text.push_str(raised);
        } else if raised == "◦" {
            text.push('°');
        } else if !self.is_note_mark(text, raised) {
            *text += &format!("^{}", grouped(raised));
        }
    }

    /// Whether raised text after `before` only points to a footnote or a reference.
    fn is_note_mark(&self, before: &str, raised: &str) -> bool {
        let mut marks = raised.split([',', '–', '-']).map(str::trim);
        if before.ends_with(['.', ',', ';', ':', '!', '?', '”', '"']) {
            return marks.all(is_number) || self.has_footnote(raised);
        }
        let word = before.rsplit(|c: char| !c.is_alphanumeric()).next();
        let length = word.unwrap_or_default().chars().count();
        length > MAX_UNIT_LENGTH && marks.all(|mark| self.has_footnote(mark))
    }

    fn has_footnote(&self, mark: &str) -> bool {
        self.footnote_marks.iter().any(|known| known == mark)
    }
}

fn runs(line: &Line) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for span in &line.spans {
        let height = height_of(span, line);
        let bounds = Rect::new(span.left, span.baseline, span.right, span.baseline);
        match runs.last_mut() {
            Some(run) if run.height == height => {
                if span.follows_space {
                    run.text.push(' ');
                }
                run.text.push_str(&written(span));
                run.bounds = run.bounds.union(bounds);
            }
            last => {
                let is_stacked = last.is_some_and(|last| span.left < last.bounds.x1 - 1.0);
                runs.push(Run {
                    text: written(span),
                    height,
                    bounds,
                    follows_space: span.follows_space && !is_stacked,
                });
            }
        }
    }
    runs
}

/// A span's text with its strike. A last hyphen stays outside, since it may only break a word.
fn written(span: &Span) -> String {
    if !span.style.is_struck {
        return span.text.clone();
    }
    match span.text.strip_suffix('-') {
        Some(head) if !head.is_empty() => format!("{STRIKE}{head}{STRIKE}-"),
        _ => format!("{STRIKE}{}{STRIKE}", span.text),
    }
}

fn height_of(span: &Span, line: &Line) -> Height {
    // Some programs raise a number without making it smaller.
    let is_lifted = span.baseline < line.baseline - MIN_LIFT * line.size && is_number(&span.text);
    if line.is_raised(span) || is_lifted {
        Height::Raised
    } else if line.is_lowered(span) {
        Height::Lowered
    } else {
        Height::Baseline
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Puts brackets around a script or a part of a fraction that has several terms.
fn grouped(text: &str) -> String {
    let unsigned = text.trim_start_matches(['-', '−', '+']);
    let is_bracketed = text.starts_with(['(', '[']) && text.ends_with([')', ']']);
    if is_bracketed || unsigned.chars().count() == 1 || unsigned.chars().all(char::is_alphanumeric)
    {
        text.to_owned()
    } else {
        format!("({text})")
    }
}

/// Reverses Hebrew and Arabic, which a page holds from left to right like all other text.
fn in_reading_direction(text: &str) -> String {
    let is_backward = |c: char| ('\u{590}'..='\u{8FF}').contains(&c) && !c.is_numeric();
    let is_forward = |c: char| c.is_alphanumeric() && !is_backward(c);
    if !text.contains(is_backward) {
        return text.to_owned();
    }
    let mut characters: Vec<char> = text.chars().collect();
    if text.matches(is_backward).count() > text.matches(is_forward).count() {
        characters.reverse();
        reverse_stretches(&mut characters, is_forward, is_backward);
    } else {
        reverse_stretches(&mut characters, is_backward, is_forward);
    }
    characters.into_iter().collect()
}

/// Reverses each stretch from one member to the last member before the next stop.
fn reverse_stretches(
    characters: &mut [char],
    is_member: impl Fn(char) -> bool,
    is_stop: impl Fn(char) -> bool,
) {
    for part in characters.split_mut(|c| is_stop(*c)) {
        let first = part.iter().position(|c| is_member(*c));
        let last = part.iter().rposition(|c| is_member(*c));
        if let (Some(first), Some(last)) = (first, last) {
            part[first..=last].reverse();
        }
    }
}

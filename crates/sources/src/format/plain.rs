//! Plain text: paragraphs, underlined headings, bullets and indented listings.

use evidence::{ends_sentence, introduces, length_in_words};

use super::{
    Reading,
    collector::{Collector, Kind},
    markdown::split_fields,
};
use crate::frontmatter;

const MAX_TITLE_WORDS: usize = 12;

pub(super) fn read(file: &str) -> Reading {
    let (fields, body) = split_fields(file);
    let first_line = frontmatter::lines_before(body, file) + 1;
    let lines: Vec<(u32, &str)> = (first_line..)
        .zip(body.lines().map(str::trim_end))
        .collect();
    let mut paragraphs = lines
        .split(|(_, line)| line.is_empty())
        .filter(|lines| !lines.is_empty())
        .peekable();

    let mut reader = Reader::default();
    let mut previous: Option<(u32, &str)> = None;
    while let Some(paragraph) = paragraphs.next() {
        let continues_listing = !reader.listing.is_empty();
        let is_listing = previous.is_some_and(|(_, lead_in)| {
            let is_set_off =
                |(_, line): &(u32, &str)| indent(line) > indent(lead_in) && bullet(line).is_none();
            (continues_listing || introduces(lead_in)) && paragraph.iter().all(is_set_off)
        });
        if is_listing {
            reader.listing.extend(paragraph);
            continue;
        }
        reader.end_listing();
        match paragraph {
            [(number, line)]
                if previous.is_none() && paragraphs.peek().is_some() && is_title(line) =>
            {
                reader.add_heading(1, line, *number);
            }
            _ => reader.add_paragraph(paragraph),
        }
        previous = paragraph.last().copied();
    }
    reader.end_listing();
    Reading {
        fields,
        blocks: reader.blocks.finish(),
        ..Reading::default()
    }
}

#[derive(Default)]
struct Reader<'a> {
    blocks: Collector,
    listing: Vec<(u32, &'a str)>,
    /// The signs that underline headings, in the order met. The order gives their level.
    underlines: Vec<char>,
}

impl Reader<'_> {
    fn add_paragraph(&mut self, mut lines: &[(u32, &str)]) {
        let mut may_be_heading = true;
        while let [(number, line), rest @ ..] = lines {
            lines = rest;
            let underline = rest.first().and_then(|(_, next)| rule(next));
            if rule(line).is_some() {
                self.blocks.begin(Kind::Paragraph);
                may_be_heading = true;
            } else if let Some(sign) = underline.filter(|_| may_be_heading) {
                let level = self.level_of(sign);
                self.add_heading(level, line, *number);
            } else if let Some((level, title)) = hash_heading(line).filter(|_| may_be_heading) {
                self.add_heading(level, title, *number);
            } else {
                let item = bullet(line);
                if let Some((number, _)) = item {
                    self.blocks.begin(Kind::Item { depth: 0, number });
                }
                self.blocks
                    .text
                    .push(item.map_or(line, |(_, text)| text), *number);
                self.blocks.text.space();
                may_be_heading = false;
            }
        }
        self.blocks.begin(Kind::Paragraph);
    }

    fn level_of(&mut self, sign: char) -> u8 {
        if !self.underlines.contains(&sign) {
            self.underlines.push(sign);
        }
        self.underlines
            .iter()
            .take_while(|known| **known != sign)
            .count() as u8
            + 1
    }

    fn add_heading(&mut self, level: u8, text: &str, line: u32) {
        self.blocks.begin(Kind::Heading(level));
        self.blocks.text.push(text, line);
        self.blocks.begin(Kind::Paragraph);
    }

    fn end_listing(&mut self) {
        let lines = std::mem::take(&mut self.listing);
        let (Some((first, _)), Some((last, _))) = (lines.first(), lines.last()) else {
            return;
        };
        let margin = lines
            .iter()
            .map(|(_, line)| indent(line))
            .min()
            .unwrap_or(0);
        let mut code = vec![""; (last - first + 1) as usize];
        lines
            .iter()
            .for_each(|(number, line)| code[(number - first) as usize] = &line[margin..]);
        self.blocks.add_code("", &code.join("\n"), *first, *last);
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// Whether a line that stands alone at the top reads as a title.
pub(super) fn is_title(line: &str) -> bool {
    (1..=MAX_TITLE_WORDS).contains(&length_in_words(line))
        && !ends_sentence(line)
        && !line.ends_with([',', ';', ':'])
        && !crate::document::is_field(line)
        && hash_heading(line).is_none()
        && !line.trim_start().starts_with(['-', '*', '.', '•'])
}

/// The sign that a line repeats, if it is nothing else.
fn rule(line: &str) -> Option<char> {
    let line = line.trim_start();
    line.chars().next().filter(|sign| {
        "=-~^*#_".contains(*sign) && line.len() >= 3 && line.chars().all(|c| c == *sign)
    })
}

fn hash_heading(line: &str) -> Option<(u8, &str)> {
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    ((1..=6).contains(&level) && title.starts_with(' ')).then_some((level as u8, title))
}

/// A list item's number, if it has one, and its text.
pub(super) fn bullet(line: &str) -> Option<(Option<u32>, &str)> {
    let (marker, text) = line.trim_start().split_once([' ', '\t'])?;
    match marker {
        "-" | "*" | "•" | "◦" | "▪" | "\u{F0B7}" => Some((None, text)),
        _ if marker.len() <= 3 => {
            Some((Some(marker.strip_suffix(['.', ')'])?.parse().ok()?), text))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::{super::outline, *};

    #[test]
    fn finds_the_structure_that_people_type() {
        let file = "Field notes\n\nSetup\n-----\nRun <this>\nas *root*:\n\n    make\n\n      all\n\n- one\n  more\n- two\n";
        assert_eq!(
            outline(&read(file)),
            [
                "L1 h1 Field notes",
                "L3 h1 Setup",
                "L5-6 p Run <this> as *root*:",
                "L8-10 code make\n\n  all",
                "L12-13 li0 one more",
                "L14 li0 two"
            ]
        );
    }

    #[test]
    fn an_opening_sentence_is_no_title() {
        assert_eq!(
            outline(&read("It rains.\n\n   It pours.\n")),
            ["L1 p It rains.", "L3 p It pours."]
        );
    }
}

//! Reads what a reader sees of one paragraph: the text of its runs (`r`), and what is set in it.

use std::{collections::BTreeSet, rc::Rc};

use super::{
    fields::Fields,
    styles::{RunFormat, Style, Styles},
};
use crate::format::office::{Element, Inline, Look, Position, Relationships, SymbolFont};

/// These elements hold deleted text, the old place of moved text, the pronunciation above East
/// Asian characters, and the settings of a paragraph or a content control.
const UNSEEN: &[&str] = &["del", "moveFrom", "rt", "pPr", "sdtPr", "sdtEndPr"];

/// What a drawing can hold besides pictures and text boxes, and what a warning calls it.
const UNREAD_DRAWINGS: &[(&str, &str)] = &[("chart", "a chart"), ("relIds", "a SmartArt diagram")];

/// The size of a font, in half points, where no style gives one.
const DEFAULT_SIZE: u16 = 20;

/// Text that is moved by this share of the line's font size is an exponent or an index. Smaller
/// text needs less. Slighter shifts only align one font with another.
const MIN_SHIFT: f64 = 0.25;
const MIN_SHIFT_OF_SMALLER: f64 = 0.08;

/// What one paragraph holds.
#[derive(Default)]
pub(super) struct Contents<'a> {
    pub(super) text: Inline,
    /// The content of each text box that is anchored in the paragraph.
    pub(super) text_boxes: Vec<Element<'a>>,
    /// What is left out although the text around it is whole, as the subject of a warning.
    pub(super) unread_objects: BTreeSet<&'static str>,
    pub(super) has_pictures: bool,
    /// The element name and the id of each reference to a footnote or an endnote.
    pub(super) note_references: Vec<(&'a str, String)>,
    /// Whether any of its text is not bold.
    pub(super) has_regular_text: bool,
    /// The format of the last text on the baseline.
    baseline: Option<RunFormat>,
}

/// Reads the runs of one paragraph.
pub(super) struct RunReader<'a, 'r> {
    pub(super) styles: &'r Styles,
    pub(super) paragraph_style: &'r Style,
    pub(super) relationships: &'r Relationships,
    /// Whether the page and the table behind the paragraph are certain to be white.
    pub(super) is_on_white: bool,
    pub(super) fields: &'r mut Fields,
    pub(super) contents: &'r mut Contents<'a>,
}

impl<'a> RunReader<'a, '_> {
    /// Reads all runs within `parent`, which is part of a link if `link` is given.
    pub(super) fn read(&mut self, parent: Element<'a>, link: Option<&Rc<str>>) {
        for child in parent.children().map(Element::first_alternative) {
            match child.name() {
                name if UNSEEN.contains(&name) => {}
                "r" => self.read_run(child, link),
                "oMath" | "oMathPara" if self.fields.hide_text() => {}
                "oMath" | "oMathPara" => self.contents.text.push_equation(child),
                "hyperlink" => self.read(child, self.relationships.link(child).as_ref()),
                "sdt" if shows_placeholder(child) => self.contents.text.push_gap(),
                "fldSimple" => {
                    self.fields.begin(child);
                    self.fields
                        .push_code(&child.attribute("instr").unwrap_or_default());
                    if child.children().next().is_some() {
                        self.fields.begin_result();
                    }
                    self.read(child, link);
                    self.fields.end(&mut self.contents.text);
                }
                _ => self.read(child, link),
            }
        }
    }

    fn read_run(&mut self, run: Element<'a>, link: Option<&Rc<str>>) {
        let format = self.styles.of_run(run.child("rPr"), self.paragraph_style);
        let is_hidden = format.hidden == Some(true);
        let blends_in = self.is_on_white && format.white == Some(true) && !format.has_contrast;
        let position = match format.position.unwrap_or_default() {
            Position::Baseline => position_by_shift(format, self.contents.baseline),
            position => position,
        };
        let has_text = run
            .children_named("t")
            .any(|text| !text.text().trim().is_empty());
        if has_text && !is_hidden && !blends_in {
            self.contents.has_regular_text |= format.bold != Some(true);
            if position == Position::Baseline {
                self.contents.baseline = Some(format);
            }
        }
        let mut look = Look {
            position,
            is_struck: format.struck == Some(true) || format.struck_twice == Some(true),
            link: link.or(self.fields.link.as_ref()).cloned(),
        };
        if format.is_note_mark && look.position == Position::Raised {
            look.position = Position::NoteMark;
        }
        for child in run.children() {
            match child.name() {
                "fldChar" => match child.attribute("fldCharType").as_deref() {
                    Some("begin") => self.fields.begin(child),
                    Some("separate") => self.fields.begin_result(),
                    _ if is_hidden => self.fields.end(&mut Inline::default()),
                    _ => self.fields.end(&mut self.contents.text),
                },
                "instrText" => self.fields.push_code(child.text()),
                _ if is_hidden || self.fields.hide_text() => {}
                // White letters still take up room, and so keep their neighbours apart.
                "t" | "sym" | "symEx" | "noBreakHyphen" if blends_in => {
                    self.contents.text.push(" ", None, &Look::default());
                }
                name @ ("footnoteReference" | "endnoteReference") => {
                    let id = child.attribute("id").unwrap_or_default().into_owned();
                    self.contents.note_references.push((name, id));
                    self.contents.text.push_note_reference();
                    if child.flag("customMarkFollows") == Some(true) {
                        look.position = Position::NoteMark;
                    }
                }
                _ => self.read_run_child(child, format.font.flatten(), &look),
            }
        }
    }

    fn read_run_child(&mut self, element: Element<'a>, font: Option<SymbolFont>, look: &Look) {
        let text = &mut self.contents.text;
        match element.name() {
            "t" => text.push(element.text(), font, look),
            "tab" | "ptab" => text.push(" ", None, look),
            "br" | "cr" => text.push("\n", None, look),
            "noBreakHyphen" => text.push("-", None, look),
            "sym" | "symEx" => {
                let digits = element.attribute("char").unwrap_or_default();
                let font = SymbolFont::named(&element.attribute("font").unwrap_or_default());
                text.push_symbol(u32::from_str_radix(&digits, 16).ok(), font, look);
            }
            "ruby" => self.read(element, look.link.as_ref()),
            "drawing" | "pict" | "object" => {
                self.contents.has_pictures = true;
                self.read_drawing(element);
            }
            "AlternateContent" => {
                for child in element.first_alternative().children() {
                    self.read_run_child(child, font, look);
                }
            }
            _ => {}
        }
    }

    fn read_drawing(&mut self, parent: Element<'a>) {
        for child in parent.children().map(Element::first_alternative) {
            let name = child.name();
            if is_hidden_drawing(child) {
                continue;
            }
            if name == "txbxContent" {
                self.contents.text_boxes.push(child);
            } else if name == "OLEObject" || name == "objectEmbed" {
                let program = child.attribute("ProgID").or(child.attribute("progId"));
                if program.is_some_and(|program| program.contains("Equation")) {
                    self.contents.text.push_unread_equation();
                } else {
                    self.contents.unread_objects.insert("an embedded object");
                }
            } else if let Some((_, what)) = UNREAD_DRAWINGS.iter().find(|(known, _)| *known == name)
            {
                self.contents.unread_objects.insert(what);
            } else {
                self.read_drawing(child);
            }
        }
    }
}

/// Where a run stands that is moved up or down by hand, as seen from the text before it.
fn position_by_shift(run: RunFormat, baseline: Option<RunFormat>) -> Position {
    let Some(baseline) = baseline else {
        return Position::Baseline;
    };
    let size = |format: RunFormat| f64::from(format.size.unwrap_or(DEFAULT_SIZE));
    let shift = |format: RunFormat| f64::from(format.shift.unwrap_or(0));
    let least = if size(run) < size(baseline) {
        MIN_SHIFT_OF_SMALLER
    } else {
        MIN_SHIFT
    };
    let rise = (shift(run) - shift(baseline)) / size(baseline);
    if shift(run) > 0.0 && rise >= least {
        Position::Raised
    } else if shift(run) < 0.0 && rise <= -least {
        Position::Lowered
    } else {
        Position::Baseline
    }
}

/// Whether a content control is not filled in, and shows a prompt such as "Click to enter text".
pub(super) fn shows_placeholder(control: Element<'_>) -> bool {
    let properties = control.child("sdtPr");
    properties.is_some_and(|properties| properties.switch("showingPlcHdr") == Some(true))
}

/// A drawing is hidden by an attribute of its properties, or by its style in the older markup.
fn is_hidden_drawing(element: Element<'_>) -> bool {
    let properties = element.child("docPr").or(element.child("cNvPr"));
    let style = element.attribute("style").unwrap_or_default();
    properties.is_some_and(|properties| properties.flag("hidden") == Some(true))
        || style.contains("visibility:hidden")
}

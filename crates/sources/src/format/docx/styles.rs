//! Works out the formatting that paragraphs and runs get from their styles.

use std::collections::BTreeMap;

use super::backdrop::{has_shading, is_white};
use crate::format::office::{Element, Position, SymbolFont};

/// The style "Title" stands above "Heading 1".
const TITLE_LEVEL: u8 = 0;

/// Outline levels count from 0, and this one means body text.
const BODY_OUTLINE_LEVEL: u8 = 9;

/// A style is followed through this many others, which ends a circle of styles too.
const MAX_ANCESTORS: usize = 32;

/// What the built-in styles are for, by their names in lower case and without spaces. The styles
/// for code are those of Word, LibreOffice and Pandoc.
const ROLES: &[(&str, Role)] = &[
    ("title", Role::Heading(TITLE_LEVEL)),
    ("subtitle", Role::Body),
    ("tocheading", Role::ContentsTitle),
    ("code", Role::Code),
    ("sourcecode", Role::Code),
    ("htmlpreformatted", Role::Code),
    ("preformattedtext", Role::Code),
];

/// These properties of a run make white letters visible.
const EFFECTS: &[&str] = &[
    "highlight",
    "outline",
    "shadow",
    "emboss",
    "imprint",
    "glow",
    "textOutline",
    "textFill",
];

const NOTE_MARK_STYLES: &[&str] = &["footnotereference", "endnotereference"];

/// What a paragraph is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Body,
    /// It has one of the built-in styles for headings.
    Heading(u8),
    /// It has an outline level, or a style that is based on a heading's.
    Outlined(u8),
    Item,
    Code,
    /// It stands above a table of contents that Word generates.
    ContentsTitle,
}

/// The properties of a paragraph. Those that are `None` are inherited.
#[derive(Clone, Copy, Default)]
pub(super) struct ParagraphFormat {
    pub(super) role: Option<Role>,
    /// The id of its list. The id 0 takes it out of an inherited list.
    pub(super) list: Option<u32>,
    pub(super) list_level: Option<usize>,
    /// Whether it has a border at its side, as a box has and a mere dividing line has not.
    pub(super) framed: Option<bool>,
}

impl ParagraphFormat {
    /// Reads a `pPr`.
    fn read(properties: Element<'_>) -> Self {
        let role = match properties.number_property::<u8>("outlineLvl") {
            Some(BODY_OUTLINE_LEVEL..) => Some(Role::Body),
            Some(level) => Some(Role::Outlined(level + 1)),
            None => None,
        };
        let numbering = properties.child("numPr");
        Self {
            role,
            list: numbering.and_then(|numbering| numbering.number_property("numId")),
            list_level: numbering.and_then(|numbering| numbering.number_property("ilvl")),
            framed: properties.child("pBdr").map(|borders| {
                let side = borders.property("left").or(borders.property("start"));
                side.is_some_and(|line| !matches!(&*line, "none" | "nil"))
            }),
        }
    }

    fn or(self, inherited: Self) -> Self {
        Self {
            role: self.role.or(inherited.role),
            list: self.list.or(inherited.list),
            list_level: self.list_level.or(inherited.list_level),
            framed: self.framed.or(inherited.framed),
        }
    }
}

/// The properties of a run. Those that are `None` are inherited.
#[derive(Clone, Copy, Default)]
pub(super) struct RunFormat {
    pub(super) hidden: Option<bool>,
    pub(super) struck: Option<bool>,
    pub(super) struck_twice: Option<bool>,
    pub(super) bold: Option<bool>,
    pub(super) white: Option<bool>,
    /// Whether shading or an effect, at any level of its styles, may make white letters visible.
    pub(super) has_contrast: bool,
    pub(super) position: Option<Position>,
    /// How far it is moved above the baseline, in half points.
    pub(super) shift: Option<i16>,
    /// The size of its font in half points.
    pub(super) size: Option<u16>,
    /// The inner `None` is an ordinary font.
    pub(super) font: Option<Option<SymbolFont>>,
    pub(super) is_note_mark: bool,
}

impl RunFormat {
    /// Reads an `rPr`.
    fn read(properties: Element<'_>) -> Self {
        let position = match properties.property("vertAlign").as_deref() {
            Some("superscript") => Some(Position::Raised),
            Some("subscript") => Some(Position::Lowered),
            Some(_) => Some(Position::Baseline),
            None => None,
        };
        let font = properties.child("rFonts").and_then(|fonts| {
            let name = fonts.attribute("asciiTheme").or(fonts.attribute("ascii"))?;
            Some(SymbolFont::named(&name))
        });
        Self {
            hidden: properties.switch("vanish"),
            struck: properties.switch("strike"),
            struck_twice: properties.switch("dstrike"),
            bold: properties.switch("b"),
            white: properties.property("color").map(|color| is_white(&color)),
            has_contrast: has_shading(properties)
                || properties
                    .children()
                    .any(|child| EFFECTS.contains(&child.name())),
            position,
            shift: properties.number_property("position"),
            size: properties.number_property("sz"),
            font,
            is_note_mark: false,
        }
    }

    fn or(self, inherited: Self) -> Self {
        Self {
            hidden: self.hidden.or(inherited.hidden),
            struck: self.struck.or(inherited.struck),
            struck_twice: self.struck_twice.or(inherited.struck_twice),
            bold: self.bold.or(inherited.bold),
            white: self.white.or(inherited.white),
            has_contrast: self.has_contrast || inherited.has_contrast,
            position: self.position.or(inherited.position),
            shift: self.shift.or(inherited.shift),
            size: self.size.or(inherited.size),
            font: self.font.or(inherited.font),
            is_note_mark: self.is_note_mark || inherited.is_note_mark,
        }
    }

    /// Puts a character style on top of a paragraph style. Some properties are toggles there: if
    /// both styles set one, it is off (ECMA-376 part 1, 17.7.3).
    fn toggling(self, paragraph: Self) -> Self {
        let toggle = |own: Option<bool>, other: Option<bool>| match (own, other) {
            (Some(own), Some(other)) => Some(own != other),
            _ => own.or(other),
        };
        Self {
            hidden: toggle(self.hidden, paragraph.hidden),
            bold: toggle(self.bold, paragraph.bold),
            struck: toggle(self.struck, paragraph.struck),
            ..self.or(paragraph)
        }
    }
}

/// A paragraph style or a character style.
#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    pub(super) paragraph: ParagraphFormat,
    pub(super) run: RunFormat,
}

impl Style {
    fn read(style: Element<'_>, id: &str) -> Self {
        let name = simplified(&style.property("name").unwrap_or_default());
        let mut paragraph = style
            .child("pPr")
            .map(ParagraphFormat::read)
            .unwrap_or_default();
        let mut run = style.child("rPr").map(RunFormat::read).unwrap_or_default();
        // A built-in style's id follows the user's language, but its name is always English.
        let named_role = role_of_name(&name).or_else(|| role_of_name(&simplified(id)));
        paragraph.role = named_role.or(paragraph.role);
        run.is_note_mark = NOTE_MARK_STYLES.contains(&name.as_str());
        run.has_contrast |= has_shading(style);
        Self { paragraph, run }
    }

    fn based_on(self, mut base: Self) -> Self {
        if let Some(Role::Heading(level)) = base.paragraph.role {
            base.paragraph.role = Some(Role::Outlined(level));
        }
        Self {
            paragraph: self.paragraph.or(base.paragraph),
            run: self.run.or(base.run),
        }
    }
}

/// A document's styles, each with all that it inherits.
#[derive(Default)]
pub(super) struct Styles {
    by_id: BTreeMap<String, Style>,
    /// The style of a paragraph that names none.
    default_paragraph: Style,
    default_run: RunFormat,
}

impl Styles {
    pub(super) fn read(root: Element<'_>) -> Self {
        let mut declared = BTreeMap::new();
        let mut default_id = None;
        for element in root.children_named("style") {
            let id = element.attribute("styleId").unwrap_or_default();
            if element.attribute_is("type", "paragraph") && element.flag("default") == Some(true) {
                default_id = Some(id.clone());
            }
            let style = Style::read(element, &id);
            declared.insert(id, (style, element.property("basedOn")));
        }
        let mut by_id = BTreeMap::new();
        for (id, (own, base_id)) in &declared {
            let mut style = *own;
            let mut base_id = base_id;
            for _ in 0..MAX_ANCESTORS {
                let Some((base, next_id)) = base_id.as_ref().and_then(|id| declared.get(id)) else {
                    break;
                };
                style = style.based_on(*base);
                base_id = next_id;
            }
            by_id.insert(id.to_string(), style);
        }
        let default_paragraph = default_id.and_then(|id| by_id.get(&*id).copied());
        let default_run = root.at(&["docDefaults", "rPrDefault", "rPr"]);
        let mut default_run = default_run.map(RunFormat::read).unwrap_or_default();
        default_run.has_contrast |= root.child("docDefaults").is_some_and(has_shading);
        Self {
            by_id,
            default_paragraph: default_paragraph.unwrap_or_default(),
            default_run,
        }
    }

    /// The style with this id. If the document lacks it, an id such as `Heading1` still has a role.
    pub(super) fn get(&self, id: &str) -> Style {
        if let Some(style) = self.by_id.get(id) {
            return *style;
        }
        let mut style = self.default_paragraph;
        style.paragraph.role = role_of_name(&simplified(id));
        style
    }

    /// The style of a paragraph, with the paragraph's own properties on top.
    pub(super) fn of_paragraph(&self, paragraph: Element<'_>) -> Style {
        let Some(properties) = paragraph.child("pPr") else {
            return self.default_paragraph;
        };
        let mut style = match properties.property("pStyle") {
            Some(id) => self.get(&id),
            None => self.default_paragraph,
        };
        let mut own = ParagraphFormat::read(properties);
        // An outline level changes neither a built-in heading nor code.
        if matches!(style.paragraph.role, Some(Role::Heading(_) | Role::Code)) {
            own.role = None;
        }
        style.paragraph = own.or(style.paragraph);
        style.run.has_contrast |= has_shading(properties);
        style
    }

    /// The format of a run with the `rPr` `properties`, in a paragraph of the given style.
    pub(super) fn of_run(&self, properties: Option<Element<'_>>, paragraph: &Style) -> RunFormat {
        let Some(properties) = properties else {
            return paragraph.run.or(self.default_run);
        };
        let style_id = properties.property("rStyle");
        let from_styles = match style_id.and_then(|id| self.by_id.get(&*id)) {
            Some(style) => style.run.toggling(paragraph.run),
            None => paragraph.run,
        };
        RunFormat::read(properties)
            .or(from_styles)
            .or(self.default_run)
    }
}

fn simplified(name: &str) -> String {
    name.to_lowercase().replace(' ', "")
}

fn role_of_name(name: &str) -> Option<Role> {
    if let Some((_, role)) = ROLES.iter().find(|(known, _)| *known == name) {
        return Some(*role);
    }
    if name.starts_with("listbullet") || name.starts_with("listnumber") {
        return Some(Role::Item);
    }
    Some(Role::Heading(name.strip_prefix("heading")?.parse().ok()?))
}

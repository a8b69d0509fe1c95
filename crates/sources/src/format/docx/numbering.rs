//! Works out the numbers that Word shows before list items and headings, but does not store.
//!
//! A paragraph names a list (`num`) and a level. The list takes its nine levels from a definition
//! (`abstractNum`), and may override some. All lists with one definition count on together, unless
//! a list overrides the start of a level.

use std::{collections::BTreeMap, rc::Rc};

use super::styles::Styles;
use crate::format::office::{Element, Numerals};

const LEVELS: usize = 9;

/// Every item repeats its level's pattern, so a longer one is cut.
const MAX_PATTERN_CHARS: usize = 100;

/// The numerals of each number format. The formats that spell a number out, as "First" does,
/// depend on the language and get digits.
const NUMERALS: &[(&str, Numerals)] = &[
    ("decimal", Numerals::Digits),
    ("decimalHalfWidth", Numerals::Digits),
    ("decimalFullWidth", Numerals::Digits),
    ("ordinal", Numerals::Digits),
    ("ordinalText", Numerals::Digits),
    ("cardinalText", Numerals::Digits),
    ("decimalZero", Numerals::TwoDigits),
    ("lowerRoman", Numerals::LowerRoman),
    ("upperRoman", Numerals::UpperRoman),
    ("lowerLetter", Numerals::LOWER_LATIN),
    ("upperLetter", Numerals::UPPER_LATIN),
    (
        "russianLower",
        Numerals::Letters("абвгдежзиклмнопрстуфхцчшщыэюя"),
    ),
    (
        "russianUpper",
        Numerals::Letters("АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ"),
    ),
    ("chicago", Numerals::Letters("*†‡§")),
    ("decimalEnclosedCircle", Numerals::CIRCLED),
    ("decimalEnclosedCircleChinese", Numerals::CIRCLED),
    (
        "ideographTraditional",
        Numerals::Signs("甲乙丙丁戊己庚辛壬癸"),
    ),
    ("ganada", Numerals::Signs("가나다라마바사아자차카타파하")),
    (
        "aiueoFullWidth",
        Numerals::Signs("アイウエオカキクケコサシスセソタチツテト"),
    ),
    (
        "irohaFullWidth",
        Numerals::Signs("イロハニホヘトチリヌルヲワカヨタレソツネ"),
    ),
    ("chineseCounting", Numerals::Ideographs),
    ("chineseCountingThousand", Numerals::Ideographs),
    ("japaneseCounting", Numerals::Ideographs),
    ("taiwaneseCounting", Numerals::Ideographs),
    ("taiwaneseCountingThousand", Numerals::Ideographs),
];

/// These bullets say whether an item is done or chosen, so they are kept.
const VERDICT_BULLETS: &[char] = &['☐', '☑', '☒', '✗', '✘', '❌'];

/// What stands before a paragraph.
pub(super) enum Marker {
    /// The level shows nothing.
    Blank,
    Bullet,
    /// A plain number, as in "3." or "3)".
    Number {
        number: u32,
        label: String,
    },
    /// Any other label, such as "2.1", "(a)" or "Article IV".
    Label(String),
    /// A number in numerals that are not known.
    Unknown,
}

impl Marker {
    pub(super) fn label(&self) -> Option<&str> {
        match self {
            Self::Number { label, .. } | Self::Label(label) => Some(label),
            Self::Blank | Self::Bullet | Self::Unknown => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Counting {
    Nothing,
    Bullets,
    With(Numerals),
    Unknown,
}

struct Level {
    start: u32,
    counting: Counting,
    /// The label, in which `%1` stands for the number of the first level.
    pattern: String,
    /// The label writes the numbers of all levels as digits, so that "IV" is followed by "4.1".
    is_legal: bool,
    /// An item on one of this many outermost levels makes this level start again.
    restarting_levels: usize,
    /// The id of the paragraph style that stands for this level.
    style: Option<String>,
}

impl Level {
    fn read(level: Element<'_>) -> Self {
        // A custom format stands in an alternative, whose fallback would name other numerals.
        let format = level
            .descendant("numFmt")
            .and_then(|format| format.attribute("val"));
        let counting = match format.as_deref().unwrap_or("decimal") {
            "none" => Counting::Nothing,
            "bullet" => Counting::Bullets,
            name => match NUMERALS.iter().find(|(known, _)| *known == name) {
                Some((_, numerals)) => Counting::With(*numerals),
                None => Counting::Unknown,
            },
        };
        let pattern = level.property("lvlText").unwrap_or_default();
        Self {
            start: level.number_property("start").unwrap_or(0),
            counting,
            pattern: pattern.chars().take(MAX_PATTERN_CHARS).collect(),
            is_legal: level.switch("isLgl") == Some(true),
            restarting_levels: level.number_property("lvlRestart").unwrap_or(LEVELS),
            style: level.property("pStyle").map(String::from),
        }
    }
}

type Levels = [Option<Rc<Level>>; LEVELS];

struct List {
    definition: u32,
    levels: Levels,
    /// The starts that this list overrides.
    starts: [Option<u32>; LEVELS],
    has_used_level: [bool; LEVELS],
}

impl List {
    fn start(&self, level: usize) -> u32 {
        let defined = self.levels[level].as_ref().map_or(0, |level| level.start);
        self.starts[level].unwrap_or(defined)
    }
}

/// A document's lists, and how far each has counted.
#[derive(Default)]
pub(super) struct Numbering {
    lists: BTreeMap<u32, List>,
    /// The latest number on each level, by the id of the definition.
    counters: BTreeMap<u32, [Option<u32>; LEVELS]>,
}

impl Numbering {
    pub(super) fn read(root: Element<'_>, styles: &Styles) -> Self {
        let definition_ids: BTreeMap<u32, u32> = root
            .children_named("num")
            .filter_map(|list| {
                Some((
                    list.number("numId")?,
                    list.number_property("abstractNumId")?,
                ))
            })
            .collect();
        let mut definitions = BTreeMap::new();
        // A definition may only point to a list style, whose own list has the real definition.
        let mut redirections = BTreeMap::new();
        for definition in root.children_named("abstractNum") {
            let Some(id) = definition.number::<u32>("abstractNumId") else {
                continue;
            };
            definitions.insert(id, read_levels(definition));
            if let Some(style) = definition.property("numStyleLink")
                && let Some(list) = styles.get(&style).paragraph.list
                && let Some(real_id) = definition_ids.get(&list)
            {
                redirections.insert(id, *real_id);
            }
        }
        let mut lists = BTreeMap::new();
        for element in root.children_named("num") {
            if let Some(id) = element.number("numId")
                && let Some(named) = definition_ids.get(&id)
            {
                let definition = *redirections.get(named).unwrap_or(named);
                let levels = definitions.get(&definition).cloned().unwrap_or_default();
                lists.insert(id, read_list(element, definition, levels));
            }
        }
        Self {
            lists,
            counters: BTreeMap::new(),
        }
    }

    /// The level of a list that a paragraph style stands for.
    pub(super) fn level_of_style(&self, list: u32, style: &str) -> Option<usize> {
        self.lists.get(&list)?.levels.iter().position(|level| {
            level
                .as_ref()
                .is_some_and(|level| level.style.as_deref() == Some(style))
        })
    }

    /// Counts a paragraph, and returns its marker. A level that is not defined gets a bullet.
    pub(super) fn count(&mut self, list: u32, depth: usize) -> Marker {
        let Some(list) = self.lists.get_mut(&list) else {
            return Marker::Bullet;
        };
        let Some(Some(level)) = list.levels.get(depth).cloned() else {
            return Marker::Bullet;
        };
        let counters = self.counters.entry(list.definition).or_default();
        for (index, counter) in counters.iter_mut().enumerate() {
            if index > depth {
                if list.levels[index]
                    .as_ref()
                    .is_none_or(|inner| depth < inner.restarting_levels)
                {
                    *counter = None;
                }
                continue;
            }
            if !list.has_used_level[index] && list.starts[index].is_some() {
                *counter = None;
            }
            list.has_used_level[index] = true;
            // An outer level that was skipped counts as having had its first item.
            *counter = match *counter {
                None => Some(list.start(index)),
                Some(number) if index == depth => Some(number.saturating_add(1)),
                Some(number) => Some(number),
            };
        }
        if level.counting == Counting::Bullets {
            if level.pattern.starts_with(VERDICT_BULLETS) {
                return Marker::Label(level.pattern.clone());
            }
            return Marker::Bullet;
        }
        let Some(label) = label(&level, list, &counters[..=depth]) else {
            return Marker::Unknown;
        };
        let number = counters[depth].unwrap_or_default();
        if label.is_empty() {
            Marker::Blank
        } else if label.strip_suffix(['.', ')']) == Some(number.to_string().as_str()) {
            Marker::Number { number, label }
        } else {
            Marker::Label(label)
        }
    }
}

fn level_index(element: Element<'_>) -> Option<usize> {
    element.number("ilvl").filter(|index| *index < LEVELS)
}

fn read_levels(definition: Element<'_>) -> Levels {
    let mut levels = Levels::default();
    for level in definition.children_named("lvl") {
        if let Some(index) = level_index(level) {
            levels[index] = Some(Rc::new(Level::read(level)));
        }
    }
    levels
}

fn read_list(element: Element<'_>, definition: u32, mut levels: Levels) -> List {
    let mut starts = [None; LEVELS];
    for change in element.children_named("lvlOverride") {
        let Some(index) = level_index(change) else {
            continue;
        };
        starts[index] = change.number_property("startOverride");
        if let Some(level) = change.child("lvl") {
            levels[index] = Some(Rc::new(Level::read(level)));
        }
    }
    List {
        definition,
        levels,
        starts,
        has_used_level: [false; LEVELS],
    }
}

/// Fills in a level's pattern, or gives `None` if it needs numerals that are not known.
fn label(level: &Level, list: &List, counters: &[Option<u32>]) -> Option<String> {
    let mut label = level.pattern.clone();
    for index in 0..LEVELS {
        let placeholder = format!("%{}", index + 1);
        if !level.pattern.contains(&placeholder) {
            continue;
        }
        let counting = list.levels[index].as_ref().map(|level| level.counting);
        let written = match (counters.get(index).copied().flatten(), counting) {
            (None, _) | (_, None | Some(Counting::Nothing | Counting::Bullets)) => String::new(),
            (Some(number), Some(Counting::With(Numerals::TwoDigits))) => format!("{number:02}"),
            (Some(number), _) if level.is_legal => number.to_string(),
            (Some(number), Some(Counting::With(numerals))) => numerals.write(number),
            (_, Some(Counting::Unknown)) => return None,
        };
        label = label.replace(&placeholder, &written);
    }
    Some(label.trim().to_owned())
}

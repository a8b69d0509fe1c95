//! Reads what a slide's placeholders inherit from its layout and its master: frames and bullets.
//!
//! The text of layouts and masters is never read. It is a prompt, or decorates every slide.

use std::{collections::BTreeMap, rc::Rc};

use diagnostic::Result;

use super::{order::Frame, text::Bullets};
use crate::format::office::{Element, Package, Relationships};

/// The types of layout for a slide that opens a part of the presentation.
const OPENING_LAYOUTS: &[&str] = &["title", "secHead"];

/// What a placeholder is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    Title,
    Subtitle,
    Body,
    /// A date, a header, a footer, a slide number or the picture of a slide above its notes.
    Furniture,
}

/// A shape that takes its place from the layout.
#[derive(Clone, Copy)]
pub(super) struct Placeholder {
    pub(super) purpose: Purpose,
    index: u32,
}

impl Placeholder {
    pub(super) fn of(shape: Element<'_>) -> Option<Self> {
        let placeholder = shape.children().next()?.at(&["nvPr", "ph"])?;
        let purpose = match placeholder.attribute("type").as_deref() {
            Some("title" | "ctrTitle") => Purpose::Title,
            Some("subTitle") => Purpose::Subtitle,
            Some("dt" | "hdr" | "ftr" | "sldNum" | "sldImg") => Purpose::Furniture,
            _ => Purpose::Body,
        };
        let index = placeholder.number("idx").unwrap_or(0);
        Some(Self { purpose, index })
    }
}

/// What one placeholder inherits.
#[derive(Clone, Copy, Default)]
pub(super) struct Inherited {
    pub(super) frame: Option<Frame>,
    pub(super) bullets: Bullets,
}

/// A layout or a master.
#[derive(Clone, Default)]
pub(super) struct Layout {
    /// Whether its slides open the presentation or a part of it.
    pub(super) is_opening: bool,
    by_index: BTreeMap<u32, Inherited>,
    by_purpose: BTreeMap<Purpose, Inherited>,
}

impl Layout {
    fn read(root: Element<'_>, master: &Self) -> Self {
        let kind = root.attribute("type").unwrap_or_default();
        let mut layout = Self {
            is_opening: OPENING_LAYOUTS.contains(&&*kind),
            by_index: BTreeMap::new(),
            by_purpose: master.by_purpose.clone(),
        };
        let body_bullets = Bullets::read(root.at(&["txStyles", "bodyStyle"]));
        for shape in root.descendants().filter(|shape| shape.name() == "sp") {
            let Some(Placeholder { purpose, index }) = Placeholder::of(shape) else {
                continue;
            };
            let base = master.by_purpose.get(&purpose).copied().unwrap_or_default();
            let mut bullets = Bullets::read(shape.at(&["txBody", "lstStyle"])).or(base.bullets);
            if purpose == Purpose::Body {
                bullets = bullets.or(body_bullets);
            }
            let frame = Frame::of_shape(shape).or(base.frame);
            let inherited = Inherited { frame, bullets };
            layout.by_index.insert(index, inherited);
            layout.by_purpose.entry(purpose).or_insert(inherited);
        }
        layout
    }

    pub(super) fn inherited(&self, placeholder: Placeholder) -> Inherited {
        let by_index = self.by_index.get(&placeholder.index);
        let found = by_index.or(self.by_purpose.get(&placeholder.purpose));
        found.copied().unwrap_or_default()
    }
}

/// The layouts and masters that were read so far, by the names of their parts.
#[derive(Default)]
pub(super) struct Layouts(BTreeMap<String, Rc<Layout>>);

impl Layouts {
    pub(super) fn of_slide(
        &mut self,
        package: &mut Package<'_>,
        slide: &Relationships,
    ) -> Result<Rc<Layout>> {
        let Some(name) = slide.part_of_kind("slideLayout") else {
            return Ok(Rc::default());
        };
        if let Some(known) = self.0.get(name) {
            return Ok(Rc::clone(known));
        }
        let master = match package.relationships(name)?.part_of_kind("slideMaster") {
            Some(master) => self.load(package, master, &Layout::default())?,
            None => Rc::default(),
        };
        self.load(package, name, &master)
    }

    fn load(
        &mut self,
        package: &mut Package<'_>,
        name: &str,
        master: &Layout,
    ) -> Result<Rc<Layout>> {
        if !self.0.contains_key(name) {
            let layout = match package.part(name)? {
                Some(part) => Layout::read(part.root(), master),
                None => Layout::default(),
            };
            self.0.insert(name.to_owned(), Rc::new(layout));
        }
        Ok(Rc::clone(&self.0[name]))
    }
}

//! Holds one XML part as a compact tree.
//!
//! Elements and attributes go by their local names, which the strict and the transitional dialect
//! share. Only an element without children has text, since Office never mixes the two.

use std::{borrow::Cow, iter, str::FromStr};

use quick_xml::{
    escape::unescape,
    events::{BytesStart, Event, attributes::Attributes},
};

/// The readers descend by recursion, so this limit protects the stack. A table within a table
/// takes three levels, and a text box about twelve.
const MAX_DEPTH: usize = 200;

/// The elements of a part, in the order of their start tags.
pub(in crate::format) struct Tree {
    nodes: Vec<Node>,
    /// The name, the attributes and the text of each element, one after the other.
    strings: String,
}

/// The first four fields are offsets in `Tree::strings`.
struct Node {
    name_start: u32,
    attributes_start: u32,
    text_start: u32,
    text_end: u32,
    /// The index of the first node that is not inside this one.
    subtree_end: u32,
}

impl Tree {
    /// Parses a part of less than 4 GiB. The error says what is wrong with it.
    pub(super) fn parse(xml: &str) -> Result<Self, String> {
        let mut tree = Self {
            nodes: Vec::new(),
            strings: String::new(),
        };
        let mut events = quick_xml::Reader::from_str(xml);
        events.config_mut().expand_empty_elements = true;
        let mut open: Vec<usize> = Vec::new();
        loop {
            match events.read_event().map_err(|cause| cause.to_string())? {
                Event::Start(_) if open.len() == MAX_DEPTH => {
                    return Err(format!("its XML is nested over {MAX_DEPTH} levels deep"));
                }
                Event::Start(tag) => {
                    open.push(tree.nodes.len());
                    tree.push_element(&tag);
                }
                Event::End(_) => {
                    if let Some(index) = open.pop() {
                        tree.nodes[index].subtree_end = tree.nodes.len() as u32;
                    }
                }
                Event::Text(text) => tree.push_text(&text),
                Event::CData(text) => tree.push_text(&text),
                Event::GeneralRef(entity) => {
                    let escaped = format!("&{};", &*entity);
                    tree.push_text(&unescape(&escaped).map_err(|cause| cause.to_string())?);
                }
                Event::Eof if !open.is_empty() || tree.nodes.is_empty() => {
                    return Err("its text is cut off".to_owned());
                }
                Event::Eof => return Ok(tree),
                _ => {}
            }
        }
    }

    fn push_element(&mut self, tag: &BytesStart<'_>) {
        let name_start = self.strings.len() as u32;
        self.strings.push_str(tag.local_name().as_ref());
        let attributes_start = self.strings.len() as u32;
        self.strings.push_str(tag.attributes_raw());
        let text_start = self.strings.len() as u32;
        self.nodes.push(Node {
            name_start,
            attributes_start,
            text_start,
            text_end: text_start,
            subtree_end: 0,
        });
    }

    fn push_text(&mut self, text: &str) {
        if let Some(node) = self.nodes.last_mut()
            && node.subtree_end == 0
        {
            self.strings.push_str(text);
            node.text_end = self.strings.len() as u32;
        }
    }

    pub(in crate::format) fn root(&self) -> Element<'_> {
        self.element(0)
    }

    fn element(&self, index: u32) -> Element<'_> {
        Element { tree: self, index }
    }

    fn string(&self, start: u32, end: u32) -> &str {
        &self.strings[start as usize..end as usize]
    }
}

/// One element of a [`Tree`].
#[derive(Clone, Copy)]
pub(in crate::format) struct Element<'a> {
    tree: &'a Tree,
    /// How many elements start before this one.
    pub(in crate::format) index: u32,
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node {
        &self.tree.nodes[self.index as usize]
    }

    pub(in crate::format) fn name(self) -> &'a str {
        let node = self.node();
        self.tree.string(node.name_start, node.attributes_start)
    }

    pub(in crate::format) fn text(self) -> &'a str {
        let node = self.node();
        self.tree.string(node.text_start, node.text_end)
    }

    /// The index of the first element after this one and all that is inside it.
    pub(in crate::format) fn end_index(self) -> u32 {
        self.node().subtree_end
    }

    /// About how many bytes of XML the element and all that is inside it take.
    pub(in crate::format) fn size(self) -> usize {
        let last = self.tree.element(self.end_index() - 1);
        (last.node().text_end - self.node().name_start) as usize
    }

    pub(in crate::format) fn children(self) -> impl Iterator<Item = Element<'a>> {
        let mut next = self.index + 1;
        iter::from_fn(move || {
            if next >= self.end_index() {
                return None;
            }
            let child = self.tree.element(next);
            next = child.end_index();
            Some(child)
        })
    }

    pub(in crate::format) fn children_named(self, name: &str) -> impl Iterator<Item = Element<'a>> {
        self.children().filter(move |child| child.name() == name)
    }

    pub(in crate::format) fn child(self, name: &str) -> Option<Self> {
        self.children_named(name).next()
    }

    /// Follows a path of names, each time to the first child that has the name.
    pub(in crate::format) fn at(self, path: &[&str]) -> Option<Self> {
        path.iter()
            .try_fold(self, |parent, name| parent.child(name))
    }

    pub(in crate::format) fn descendants(self) -> impl Iterator<Item = Element<'a>> {
        (self.index + 1..self.end_index()).map(move |index| self.tree.element(index))
    }

    pub(in crate::format) fn descendant(self, name: &str) -> Option<Self> {
        self.descendants().find(|inner| inner.name() == name)
    }

    /// An `AlternateContent` holds the same content once for new programs and once for old ones.
    /// This gives the first copy, and any other element as it is.
    pub(in crate::format) fn first_alternative(self) -> Self {
        if self.name() == "AlternateContent" {
            self.children().next().unwrap_or(self)
        } else {
            self
        }
    }

    pub(in crate::format) fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        self.find_attribute(|key| key.rsplit(':').next() == Some(name))
    }

    /// The attribute `r:id`, which may stand beside a plain `id` that means something else.
    pub(in crate::format) fn relationship_id(self) -> Option<Cow<'a, str>> {
        self.find_attribute(|key| key.ends_with(":id"))
    }

    fn find_attribute(self, is_wanted: impl Fn(&str) -> bool) -> Option<Cow<'a, str>> {
        let node = self.node();
        let written = self.tree.string(node.attributes_start, node.text_start);
        let mut attributes = Attributes::new(written, 0);
        // The check for repeated names takes quadratic time.
        attributes.with_checks(false);
        let found = attributes
            .map_while(Result::ok)
            .find(|attribute| is_wanted(attribute.key.as_ref()))?;
        found
            .normalized_value(quick_xml::XmlVersion::Implicit1_0)
            .ok()
    }

    pub(in crate::format) fn attribute_is(self, name: &str, value: &str) -> bool {
        self.attribute(name).as_deref() == Some(value)
    }

    pub(in crate::format) fn number<T: FromStr>(self, attribute: &str) -> Option<T> {
        self.attribute(attribute)?.trim().parse().ok()
    }

    /// The value of a boolean attribute, if the element has it.
    pub(in crate::format) fn flag(self, attribute: &str) -> Option<bool> {
        let value = self.attribute(attribute)?;
        Some(!matches!(&*value, "0" | "false" | "off"))
    }

    /// The value of a property that is written as a child, such as `<w:name w:val="Title"/>`.
    pub(in crate::format) fn property(self, name: &str) -> Option<Cow<'a, str>> {
        self.child(name)?.attribute("val")
    }

    pub(in crate::format) fn number_property<T: FromStr>(self, name: &str) -> Option<T> {
        self.child(name)?.number("val")
    }

    /// The value of a boolean property, if it is set. One without a value, like `<w:b/>`, is on.
    pub(in crate::format) fn switch(self, name: &str) -> Option<bool> {
        Some(self.child(name)?.flag("val").unwrap_or(true))
    }
}

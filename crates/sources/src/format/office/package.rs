//! Opens an Office file, which is a ZIP archive of XML parts that refer to each other.

use std::{
    cell::Cell,
    collections::BTreeMap,
    io::{Cursor, Read},
    rc::Rc,
};

use diagnostic::{Diagnostic, Result, text::decode};
use project::RelPath;
use zip::ZipArchive;

use super::xml::{Element, Tree};
use crate::format::{corrupt, encrypted, too_large};

/// The first bytes of Office's old container format, in which it also stores encrypted files.
const OLD_CONTAINER: &[u8] = b"\xD0\xCF\x11\xE0";

/// A part can use one long address any number of times. Its links may copy this many times the
/// bytes of all its addresses, and further ones are read as plain text.
const MAX_LINK_GROWTH: usize = 100;

/// These parts usually lie beside the main part, and have their kind as their name.
const PARTS_NAMED_BY_KIND: &[&str] = &[
    "styles",
    "numbering",
    "footnotes",
    "endnotes",
    "sharedStrings",
];

/// Every relationship repeats the folder of its part, so names and relationships are limited. No
/// program comes near either limit.
const MAX_NAME_BYTES: usize = 255;
const MAX_RELATIONSHIPS: usize = 100_000;

/// Each stretch of a link's text copies its address, so a longer address makes no link.
pub(in crate::format) const MAX_ADDRESS_BYTES: usize = 2048;

/// An open Office file.
pub(in crate::format) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The position of each part in the archive, by its name in lower case.
    indexes: BTreeMap<String, usize>,
    /// The name of the format, for errors.
    format: &'static str,
    max_unpacked_bytes: u64,
    unpacked_bytes: u64,
}

impl<'a> Package<'a> {
    /// Opens a file. `old_extension` is that of the format's binary forerunner, such as `doc`, and
    /// `max_unpacked_bytes` limits all parts that are read, taken together.
    pub(in crate::format) fn open(
        bytes: &'a [u8],
        format: &'static str,
        old_extension: &str,
        max_unpacked_bytes: u64,
    ) -> Result<Self> {
        if bytes.starts_with(OLD_CONTAINER) {
            return Err(encrypted(format).with_hint(format!(
                "save it as {format} without a password; \
                 a renamed .{old_extension} also looks like this"
            )));
        }
        let archive =
            ZipArchive::new(Cursor::new(bytes)).map_err(|cause| corrupt(format, cause))?;
        let mut indexes = BTreeMap::new();
        for index in 0..archive.len() {
            if let Some(Ok(name)) = archive.name_for_index(index)
                && name.len() <= MAX_NAME_BYTES
            {
                indexes.insert(name.replace('\\', "/").to_lowercase(), index);
            }
        }
        Ok(Self {
            archive,
            indexes,
            format,
            max_unpacked_bytes,
            unpacked_bytes: 0,
        })
    }

    /// Reads the part from which all others are reached, whose root must have the name `root`.
    /// Scripts often write no relationships, so the parts are also looked for by their usual names.
    pub(in crate::format) fn main_part(
        &mut self,
        usual_name: &str,
        root: &str,
    ) -> Result<(Tree, Relationships)> {
        let of_package = self.relationships("")?;
        let name = of_package
            .part_of_kind("officeDocument")
            .unwrap_or(usual_name);
        let tree = self.required_part(name)?;
        if tree.root().name() != root {
            return Err(self.corrupt(format!("{name} holds no {root}")));
        }
        let mut relationships = self.relationships(name)?;
        for kind in PARTS_NAMED_BY_KIND {
            let usual_name = RelPath::new(name).folder().join(&format!("{kind}.xml"));
            let entry = relationships.parts_by_kind.entry(kind.to_string());
            entry.or_insert(usual_name.to_string());
        }
        Ok((tree, relationships))
    }

    /// Reads a part without which text would be lost.
    pub(in crate::format) fn required_part(&mut self, name: &str) -> Result<Tree> {
        match self.part(name)? {
            Some(tree) => Ok(tree),
            None => Err(self.corrupt(format!("{name} is missing"))),
        }
    }

    /// Reads the first related part of a kind, such as `styles`, if there is one.
    pub(in crate::format) fn related_part(
        &mut self,
        relationships: &Relationships,
        kind: &str,
    ) -> Result<Option<Tree>> {
        match relationships.part_of_kind(kind) {
            Some(name) => self.part(name),
            None => Ok(None),
        }
    }

    /// Reads a part, if the file has it.
    pub(in crate::format) fn part(&mut self, name: &str) -> Result<Option<Tree>> {
        let format = self.format;
        let Some(&index) = self.indexes.get(&name.to_lowercase()) else {
            return Ok(None);
        };
        let file = self
            .archive
            .by_index(index)
            .map_err(|cause| corrupt(format, cause))?;
        let size = file.size();
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
        if self.unpacked_bytes > self.max_unpacked_bytes {
            return Err(too_large("the unpacked text", self.max_unpacked_bytes));
        }
        // The stated size may be false. Asking for one byte more lets an honest part reach its
        // end, where its checksum is tested.
        let mut bytes = Vec::new();
        file.take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| corrupt(format, cause))?;
        if bytes.is_empty() {
            return Ok(None);
        }
        let xml = decode(&bytes).map_err(|error| corrupt(format, error.message))?;
        drop(bytes);
        let tree = Tree::parse(&xml).map_err(|cause| corrupt(format, cause))?;
        Ok(Some(tree))
    }

    /// Reads what the part with this name refers to. The package itself has the empty name.
    pub(in crate::format) fn relationships(&mut self, part: &str) -> Result<Relationships> {
        let (folder, file) = part.rsplit_once('/').unwrap_or(("", part));
        let name = format!("{folder}/_rels/{file}.rels");
        let mut relationships = Relationships::default();
        if let Some(tree) = self.part(name.trim_start_matches('/'))? {
            for relationship in tree.root().children().take(MAX_RELATIONSHIPS) {
                relationships.add(relationship, folder);
            }
        }
        Ok(relationships)
    }

    /// The error for a file that is damaged.
    pub(in crate::format) fn corrupt(&self, cause: impl std::fmt::Display) -> Diagnostic {
        corrupt(self.format, cause)
    }
}

/// The parts and the addresses that one part refers to.
#[derive(Default)]
pub(in crate::format) struct Relationships {
    parts_by_id: BTreeMap<String, String>,
    parts_by_kind: BTreeMap<String, String>,
    links_by_id: BTreeMap<String, Rc<str>>,
    link_bytes_left: Cell<usize>,
}

impl Relationships {
    fn add(&mut self, relationship: Element<'_>, folder: &str) {
        let attribute = |name| relationship.attribute(name).unwrap_or_default();
        let id = attribute("Id").into_owned();
        let target = attribute("Target").replace('\\', "/");
        if target.len() > MAX_ADDRESS_BYTES {
            return;
        }
        if attribute("TargetMode") == "External" {
            *self.link_bytes_left.get_mut() += target.len() * MAX_LINK_GROWTH;
            self.links_by_id.insert(id, target.into());
            return;
        }
        let path = match target.strip_prefix('/') {
            Some(from_root) => from_root.to_owned(),
            None => RelPath::new(folder).join(&target).to_string(),
        };
        // The two dialects have different addresses for a kind, which end in the same word.
        if let Some(kind) = attribute("Type").rsplit('/').next() {
            let first_of_kind = self.parts_by_kind.entry(kind.to_owned());
            first_of_kind.or_insert_with(|| path.clone());
        }
        self.parts_by_id.insert(id, path);
    }

    /// The name of the part that a relationship leads to.
    pub(in crate::format) fn part(&self, id: &str) -> Option<&str> {
        self.parts_by_id.get(id).map(String::as_str)
    }

    pub(in crate::format) fn part_of_kind(&self, kind: &str) -> Option<&str> {
        self.parts_by_kind.get(kind).map(String::as_str)
    }

    /// The address outside the file that an element links to with its `r:id`.
    pub(in crate::format) fn link(&self, element: Element<'_>) -> Option<Rc<str>> {
        let target = self.links_by_id.get(&*element.relationship_id()?)?;
        let bytes_left = self.link_bytes_left.get().checked_sub(target.len())?;
        self.link_bytes_left.set(bytes_left);
        Some(Rc::clone(target))
    }
}

//! Opens Office Open XML files, such as DOCX, which are ZIP archives of XML parts.

use std::io::{Cursor, Read};

use diagnostic::{Result, text::decode};
use quick_xml::events::{BytesStart, Event};
use zip::{ZipArchive, result::ZipError};

use super::{Format, corrupt, encrypted, too_large};

/// The first bytes of Office's old container format, in which it also stores encrypted files.
const OLD_CONTAINER: &[u8] = b"\xD0\xCF\x11\xE0";

/// One step through an XML part. Elements go by their local names, which the strict and the
/// transitional dialect share.
pub(super) enum Node<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Close(&'a str),
    Text(&'a str),
}

/// An open Office file.
pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Gives the name for errors, and the most that one part may unpack to.
    format: Format,
}

impl<'a> Package<'a> {
    /// Opens a file. `old_extension` is that of the format's binary forerunner, such as `doc`.
    pub(super) fn open(bytes: &'a [u8], format: Format, old_extension: &str) -> Result<Self> {
        let name = format.name;
        if bytes.starts_with(OLD_CONTAINER) {
            return Err(encrypted(name).with_hint(format!(
                "save it as {name} without a password; \
                 a renamed .{old_extension} also looks like this"
            )));
        }
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| corrupt(name, cause))?;
        Ok(Self { archive, format })
    }

    /// Visits the nodes of a part that every file of the format has.
    pub(super) fn walk_required(&mut self, part: &str, visit: impl FnMut(Node<'_>)) -> Result<()> {
        match self.unpack(part)? {
            Some(xml) => walk(&xml, self.format.name, visit),
            None => Err(corrupt(self.format.name, format!("{part} is missing"))),
        }
    }

    /// Visits the nodes of a part, if the file has it.
    pub(super) fn walk_optional(&mut self, part: &str, visit: impl FnMut(Node<'_>)) -> Result<()> {
        match self.unpack(part)? {
            Some(xml) => walk(&xml, self.format.name, visit),
            None => Ok(()),
        }
    }

    fn unpack(&mut self, part: &str) -> Result<Option<String>> {
        let Format {
            name, max_bytes, ..
        } = self.format;
        let file = match self.archive.by_name(part) {
            Ok(file) => file,
            Err(ZipError::FileNotFound) => return Ok(None),
            Err(cause) => return Err(corrupt(name, cause)),
        };
        let size = file.size();
        if size > max_bytes {
            return Err(too_large("the unpacked text", max_bytes));
        }
        // The stated size may be false. Asking for one byte more lets an honest part reach its
        // end, where its checksum is tested.
        let mut bytes = Vec::new();
        file.take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| corrupt(name, cause))?;
        let xml = decode(&bytes).map_err(|error| corrupt(name, error.message))?;
        Ok(Some(xml))
    }
}

fn walk(xml: &str, format: &str, mut visit: impl FnMut(Node<'_>)) -> Result<()> {
    let mut events = quick_xml::Reader::from_str(xml);
    events.config_mut().expand_empty_elements = true;
    let mut depth = 0_usize;
    loop {
        match events
            .read_event()
            .map_err(|cause| corrupt(format, cause))?
        {
            Event::Start(tag) => {
                depth += 1;
                visit(Node::Open(tag.local_name().as_ref(), &tag));
            }
            Event::End(tag) => {
                depth -= 1;
                visit(Node::Close(tag.local_name().as_ref()));
            }
            Event::Text(text) => visit(Node::Text(&text)),
            Event::GeneralRef(entity) => {
                let escaped = format!("&{};", &*entity);
                let text = quick_xml::escape::unescape(&escaped)
                    .map_err(|cause| corrupt(format, cause))?;
                visit(Node::Text(&text));
            }
            Event::Eof if depth > 0 => return Err(corrupt(format, "its text is cut off")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// The value of the attribute with this local name, as it is written.
pub(super) fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = tag
        .attributes()
        .flatten()
        .find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(found.value.into_owned())
}

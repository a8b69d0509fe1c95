//! DOCX: paragraphs, headings, lists, tables and notes, placed by paragraph number.

use std::{
    collections::BTreeMap,
    io::{Cursor, Read},
};

use diagnostic::{Diagnostic, Result};
use evidence::{Place, Style, Unit};
use quick_xml::events::{BytesStart, Event};
use zip::{ZipArchive, result::ZipError};

use super::{
    MAX_SOURCE_BYTES, Reading,
    collector::{Collector, Kind},
    encrypted, image_only, too_large,
};

/// Word stores an encrypted document in its old container format, not in a ZIP file.
const OLD_CONTAINER: &[u8] = b"\xD0\xCF\x11\xE0";

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn read(bytes: &[u8]) -> Result<Reading> {
    if bytes.starts_with(OLD_CONTAINER) {
        return Err(encrypted("DOCX")
            .with_hint("save it as DOCX without a password; a renamed .doc also looks like this"));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(corrupt)?;
    let styles = read_styles(&part(&mut archive, "word/styles.xml")?.unwrap_or_default())?;
    let mut reader = Reader {
        styles,
        ..Reader::default()
    };
    let body = part(&mut archive, "word/document.xml")?
        .ok_or_else(|| corrupt("word/document.xml is missing"))?;
    walk(&body, |node| reader.take(node))?;
    for notes in ["word/footnotes.xml", "word/endnotes.xml"] {
        walk(&part(&mut archive, notes)?.unwrap_or_default(), |node| {
            reader.take(node)
        })?;
    }
    let blocks = reader.blocks.finish();
    if blocks.is_empty() && reader.has_pictures {
        return Err(image_only("DOCX"));
    }
    Ok(Reading {
        blocks,
        ..Reading::default()
    })
}

fn corrupt(cause: impl std::fmt::Display) -> Diagnostic {
    super::corrupt("DOCX", cause)
}

fn part(archive: &mut Archive<'_>, name: &str) -> Result<Option<String>> {
    let file = match archive.by_name(name) {
        Err(ZipError::FileNotFound) => return Ok(None),
        found => found.map_err(corrupt)?,
    };
    let size = file.size();
    if size > MAX_SOURCE_BYTES {
        return Err(too_large("the unpacked text"));
    }
    let mut bytes = Vec::new();
    file.take(size + 1)
        .read_to_end(&mut bytes)
        .map_err(corrupt)?;
    diagnostic::text::decode(&bytes)
        .map(Some)
        .map_err(|error| corrupt(error.message))
}

enum Node<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Close(&'a str),
    Text(&'a str),
}

/// Visits the elements of `xml` by their local names, which both dialects of the format share.
fn walk(xml: &str, mut visit: impl FnMut(Node<'_>)) -> Result<()> {
    let mut events = quick_xml::Reader::from_str(xml);
    events.config_mut().expand_empty_elements = true;
    let mut depth = 0_usize;
    loop {
        match events.read_event().map_err(corrupt)? {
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
                visit(Node::Text(
                    &quick_xml::escape::unescape(&format!("&{};", &*entity)).map_err(corrupt)?,
                ));
            }
            Event::Eof if depth > 0 => return Err(corrupt("its text is cut off")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = tag
        .attributes()
        .flatten()
        .find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(found.value.into_owned())
}

#[derive(Clone, Copy)]
enum Role {
    Text(Kind),
    Code,
}

/// What each style means. Its id follows the user's language, but a built-in style's name does not.
fn read_styles(xml: &str) -> Result<BTreeMap<String, Role>> {
    let mut styles = BTreeMap::new();
    let mut id = String::new();
    walk(xml, |node| match node {
        Node::Open("style", tag) => id = attribute(tag, "styleId").unwrap_or_default(),
        Node::Open("name", tag) => styles
            .extend(attribute(tag, "val").and_then(|name| Some((id.clone(), role_of(&name)?)))),
        _ => {}
    })?;
    Ok(styles)
}

fn role_of(style: &str) -> Option<Role> {
    let style = style.to_lowercase().replace(' ', "");
    match style.as_str() {
        "title" => Some(Role::Text(Kind::Heading(0))),
        "code" | "sourcecode" | "htmlpreformatted" | "preformattedtext" => Some(Role::Code),
        _ if style.starts_with("listbullet") || style.starts_with("listnumber") => {
            Some(Role::Text(Kind::Item {
                depth: 0,
                number: None,
            }))
        }
        _ => Some(Role::Text(Kind::Heading(
            style.strip_prefix("heading")?.parse().ok()?,
        ))),
    }
}

/// A stretch of text with one look.
#[derive(Default)]
struct Run {
    text: String,
    is_struck: bool,
    is_raised: bool,
    is_hidden: bool,
}

#[derive(Default)]
struct Reader {
    styles: BTreeMap<String, Role>,
    blocks: Collector,
    paragraph: u32,
    role: Option<Role>,
    /// The runs of the open paragraph.
    runs: Vec<Run>,
    in_run: bool,
    in_text: bool,
    /// Inside moved text's old place, or a second copy kept for older programs.
    open_copies: usize,
    open_tables: usize,
    has_pictures: bool,
}

impl Reader {
    fn take(&mut self, node: Node<'_>) {
        match node {
            Node::Open("Fallback" | "moveFrom" | "pPrChange", _) => self.open_copies += 1,
            Node::Close("Fallback" | "moveFrom" | "pPrChange") => self.open_copies -= 1,
            _ if self.open_copies > 0 => {}
            Node::Open(name, tag) => self.open(name, tag),
            Node::Close("t") => self.in_text = false,
            Node::Close("p") => self.end_paragraph(),
            Node::Close("tbl") => {
                self.open_tables -= 1;
                if self.open_tables == 0 {
                    self.blocks.close_table(self.paragraph);
                }
            }
            Node::Close("r") => self.in_run = false,
            Node::Text(text) if self.in_text => self.push(text),
            _ => {}
        }
    }

    fn open(&mut self, name: &str, tag: &BytesStart<'_>) {
        match name {
            "p" => {
                self.end_paragraph();
                self.paragraph += 1;
                self.blocks.place = Some(Place {
                    unit: Unit::Paragraph,
                    first: self.paragraph,
                    last: self.paragraph,
                });
            }
            "pStyle" => {
                self.role = attribute(tag, "val")
                    .and_then(|id| self.styles.get(&id).copied().or_else(|| role_of(&id)));
            }
            "ilvl" if !matches!(self.role, Some(Role::Text(Kind::Heading(_)))) => {
                let depth = attribute(tag, "val")
                    .and_then(|level| level.parse().ok())
                    .unwrap_or(0);
                self.role = Some(Role::Text(Kind::Item {
                    depth: u8::min(depth, 8),
                    number: None,
                }));
            }
            "t" => self.in_text = true,
            "r" => {
                self.in_run = true;
                self.runs.push(Run::default());
            }
            "strike" | "dstrike" | "vanish" | "vertAlign" if self.in_run => {
                self.format_run(name, attribute(tag, "val").as_deref())
            }
            "tab" => self.push(" "),
            "br" | "cr" => self.push("\n"),
            "noBreakHyphen" => self.push("-"),
            "drawing" | "pict" => self.has_pictures = true,
            "tbl" => {
                self.open_tables += 1;
                self.blocks.open_table(self.paragraph + 1);
            }
            "tr" if self.open_tables == 1 => self.blocks.begin_row(),
            "tc" if self.open_tables == 1 => self.blocks.begin_cell(),
            _ => {}
        }
    }

    fn push(&mut self, text: &str) {
        self.runs
            .last_mut()
            .into_iter()
            .for_each(|run| run.text.push_str(text));
    }

    fn format_run(&mut self, property: &str, value: Option<&str>) {
        let Some(run) = self.runs.last_mut() else {
            return;
        };
        let is_on = !matches!(value, Some("0" | "false" | "off"));
        match property {
            "vertAlign" => run.is_raised = value == Some("superscript"),
            "vanish" => run.is_hidden = is_on,
            _ => run.is_struck |= is_on,
        }
    }

    fn end_paragraph(&mut self) {
        // A text box puts paragraphs inside a run, which goes on after them.
        let runs = std::mem::replace(&mut self.runs, vec![Run::default()])
            .into_iter()
            .filter(|run| !run.is_hidden && !run.text.is_empty());
        let kind = match self.role.take().unwrap_or(Role::Text(Kind::Paragraph)) {
            Role::Code => {
                return self.blocks.add_code(
                    "",
                    &runs.map(|run| run.text).collect::<String>(),
                    1,
                    1,
                );
            }
            Role::Text(kind) => kind,
        };
        self.blocks.begin(kind);
        let (text, mut line) = (&mut self.blocks.text, 1);
        for run in runs {
            if run.is_struck {
                text.open(Style::Struck)
            } else {
                text.close(&Style::Struck)
            }
            if run.is_raised {
                text.raise();
            }
            text.push(&run.text, line);
            line += run.text.matches('\n').count() as u32;
        }
        self.blocks.begin(Kind::Paragraph);
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::{super::outline, *};

    fn docx(parts: &[(&str, &str)]) -> Vec<u8> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, xml) in parts {
            archive
                .start_file(
                    format!("word/{name}.xml"),
                    zip::write::SimpleFileOptions::default(),
                )
                .unwrap();
            archive.write_all(xml.as_bytes()).unwrap();
        }
        archive.finish().unwrap().into_inner()
    }

    #[test]
    fn reads_styles_lists_tables_and_notes() {
        let body = "<w:body><w:p><w:pStyle w:val='berschrift1'/><w:t>Titel</w:t></w:p>\
            <w:p><w:t>A &amp; B</w:t><w:del><w:delText>gone</w:delText></w:del></w:p>\
            <w:p><w:ilvl w:val='1'/><w:t>Punkt</w:t></w:p>\
            <w:tbl><w:tr><w:tc><w:p><w:t>a</w:t></w:p></w:tc><w:tc><w:p><w:t>b</w:t></w:p></w:tc></w:tr></w:tbl></w:body>";
        let file = docx(&[
            ("document", body),
            (
                "styles",
                "<w:style w:styleId='berschrift1'><w:name w:val='heading 1'/></w:style>",
            ),
            ("footnotes", "<w:p><w:t>Note.</w:t></w:p>"),
        ]);
        assert_eq!(
            outline(&read(&file).unwrap()),
            [
                "¶1 h1 Titel",
                "¶2 p A & B",
                "¶3 li1 Punkt",
                "¶4-5 table a | b",
                "¶6 p Note."
            ]
        );
    }

    #[test]
    fn formatting_that_changes_the_meaning_is_kept() {
        let run =
            |look: &str, text: &str| format!("<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>");
        let runs = [
            run("<w:strike/>", "50"),
            run("", " 10"),
            run("<w:vertAlign w:val='superscript'/>", "3"),
            run("<w:vanish/>", "x"),
        ];
        let reading = read(&docx(&[(
            "document",
            &format!("<w:p>{}</w:p>", runs.concat()),
        )]))
        .unwrap();
        let text = reading.blocks[0].prose().unwrap();
        assert_eq!(text.plain(), "50 10^3");
        let struck = evidence::Mark {
            range: 0..2,
            style: evidence::Style::Struck,
        };
        assert_eq!(text.marks(), [struck]);
    }

    #[test]
    fn each_fault_has_its_cause() {
        let cause = |bytes: &[u8]| read(bytes).unwrap_err().code;
        assert_eq!(cause(b"\xD0\xCF\x11\xE0 old container"), "encrypted");
        assert_eq!(cause(b"no archive"), "corrupt");
        assert_eq!(
            cause(&docx(&[("document", "<w:body><w:p><w:t>cut")])),
            "corrupt"
        );
        assert_eq!(
            cause(&docx(&[("document", "<w:p><w:drawing/></w:p>")])),
            "image-only"
        );
    }
}

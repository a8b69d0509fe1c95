//! Builds PDFs for the tests, and reads them in this process.

use diagnostic::Result;

use crate::format::{
    Reading, outline,
    pdf::{extract, layout},
};

/// Each page has these fonts: `R` regular, `B` bold, `I` italic, `M` monospaced and `S` symbols.
const FONTS: &[(&str, &str)] = &[
    ("R", "Times-Roman"),
    ("B", "Times-Bold"),
    ("I", "Times-Italic"),
    ("M", "Courier"),
    ("S", "Symbol"),
];

const PAGE_HEIGHT: u32 = 800;

pub(super) const NORTH: &[&str] = &[
    "The north ferry leaves the harbour at eight",
    "and reaches the island after an hour or so,",
    "with forty cars and three hundred people on",
    "board in the summer.",
];

pub(super) const SOUTH: &[&str] = &[
    "The south ferry sails only on the weekends",
    "and takes no cars at all, because the ramp at",
    "the lighthouse is far too steep and narrow for",
    "any of them.",
];

/// A document whose further objects are numbered from 3.
#[derive(Default)]
pub(super) struct Pdf {
    /// The content stream of each page.
    pub(super) pages: Vec<String>,
    pub(super) objects: Vec<String>,
    /// More entries for each of these dictionaries.
    pub(super) fonts: &'static str,
    pub(super) resources: &'static str,
    pub(super) page: &'static str,
    pub(super) catalog: &'static str,
}

impl Pdf {
    pub(super) fn of_page(content: &[String]) -> Self {
        Self::of_pages(&[content])
    }

    pub(super) fn of_pages(pages: &[&[String]]) -> Self {
        Self {
            pages: pages.iter().map(|parts| parts.concat()).collect(),
            ..Self::default()
        }
    }

    fn bytes(&self) -> Vec<u8> {
        let mut fonts = self.fonts.to_owned();
        for (key, name) in FONTS {
            fonts += &format!("/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} >>");
        }
        let first_page = 3 + self.objects.len();
        let count = self.pages.len();
        let kids: String = (0..count)
            .map(|page| format!("{} 0 R ", first_page + 2 * page))
            .collect();
        let mut objects = vec![
            format!("<< /Type /Catalog /Pages 2 0 R {} >>", self.catalog),
            format!("<< /Type /Pages /Kids [{kids}] /Count {count} >>"),
        ];
        objects.extend(self.objects.iter().cloned());
        for content in &self.pages {
            objects.push(format!(
                "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 {PAGE_HEIGHT}] {} \
                 /Resources << /Font << {fonts} >> {} >> /Contents {} 0 R >>",
                self.page,
                self.resources,
                objects.len() + 2
            ));
            objects.push(stream("", content));
        }
        let size = objects.len() + 1;
        let mut file = "%PDF-1.7\n".to_owned();
        let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
        for (object, number) in objects.iter().zip(1..) {
            table += &format!("{:010} 00000 n \n", file.len());
            file += &format!("{number} 0 obj\n{object}\nendobj\n");
        }
        let trailer = format!("trailer\n<< /Size {size} /Root 1 0 R >>");
        format!("{file}{table}{trailer}\nstartxref\n{}\n%%EOF\n", file.len()).into_bytes()
    }

    pub(super) fn read(&self) -> Result<Reading> {
        let pdf = extract::open(self.bytes())?;
        layout::read(extract::pages(&pdf), |_| {}).into_reading()
    }

    /// Each block as its place, its kind and its text.
    pub(super) fn outline(&self) -> Vec<String> {
        outline(&self.read().unwrap())
    }

    pub(super) fn texts(&self) -> Vec<String> {
        let blocks = self.read().unwrap().blocks;
        blocks
            .iter()
            .map(|block| block.plain().into_owned())
            .collect()
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let warnings = self.read().unwrap().warnings;
        warnings
            .iter()
            .map(|warning| format!("{}: {}", warning.code, warning.message))
            .collect()
    }
}

pub(super) fn stream(entries: &str, content: &str) -> String {
    format!(
        "<< {entries} /Length {} >>\nstream\n{content}\nendstream",
        content.len()
    )
}

/// Text operators, starting in the regular font at `x` and at `y` points from the top.
pub(super) fn operators(x: u32, y: u32, operators: &str) -> String {
    format!(
        "q BT /R 10 Tf {x} {} Td {operators} ET Q\n",
        PAGE_HEIGHT - y
    )
}

pub(super) fn text(x: u32, y: u32, text: &str) -> String {
    styled(x, y, "R 10", text)
}

/// Text in a font and a size, such as `B 14`.
pub(super) fn styled(x: u32, y: u32, font: &str, text: &str) -> String {
    operators(x, y, &format!("/{font} Tf ({text}) Tj"))
}

/// Lines that are 12 points apart.
pub(super) fn lines(x: u32, y: u32, lines: &[&str]) -> String {
    let placed = lines.iter().zip((y..).step_by(12));
    placed.map(|(line, y)| text(x, y, line)).collect()
}

pub(super) fn rule(from: (u32, u32), to: (u32, u32)) -> String {
    let (start, end) = (PAGE_HEIGHT - from.1, PAGE_HEIGHT - to.1);
    format!("{} {start} m {} {end} l S\n", from.0, to.0)
}

/// An image whose top left corner is at `x` and `y`.
pub(super) fn image(x: u32, y: u32, width: u32, height: u32) -> String {
    let bottom = PAGE_HEIGHT - y - height;
    format!("q {width} 0 0 {height} {x} {bottom} cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n")
}

//! Reads Jupyter notebooks of the formats 3 and 4, cell by cell.
//!
//! Outputs are left out. They are what one run happened to print, not what the author wrote.

#[cfg(test)]
mod tests;

use diagnostic::{Diagnostic, Result, text::decode};
use evidence::{Place, Unit};
use serde::Deserialize;
use serde_json::Value;

use super::{
    DEFAULT_MAX_BYTES, Format, Input, Reading,
    code::language_name,
    collector::Collector,
    corrupt,
    frontmatter_fields::split_fields,
    markdown::{self, HIDING_TAGS, shown_cell_code},
};

const NAME: &str = "Jupyter notebook";

pub(super) const FORMAT: Format = Format {
    name: NAME,
    extensions: &["ipynb"],
    max_bytes: DEFAULT_MAX_BYTES,
    read,
};

/// These tags hide only the code of a cell, so they mean nothing for a cell of text.
const INPUT_SUFFIX: &str = "input";

/// Colab shows a form in place of the code of a cell that has this view.
const FORM_VIEW: &str = "form";

#[derive(Deserialize)]
struct Notebook {
    nbformat: u32,
    #[serde(default)]
    metadata: NotebookMetadata,
    cells: Option<Vec<Cell>>,
    /// Format 3 keeps its cells in these.
    #[serde(default)]
    worksheets: Vec<Worksheet>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NotebookMetadata {
    title: Value,
    kernelspec: Value,
    language_info: Value,
}

#[derive(Deserialize)]
struct Worksheet {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    /// Format 3 calls the source of a code cell its input.
    #[serde(default, alias = "input")]
    source: Source,
    /// The level of a heading cell, which only format 3 has.
    level: Option<usize>,
    #[serde(default)]
    metadata: CellMetadata,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a cell's source must be a text or a list of texts"
)]
enum Source {
    Whole(String),
    Lines(Vec<String>),
}

impl Default for Source {
    fn default() -> Self {
        Source::Whole(String::new())
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CellMetadata {
    tags: Vec<String>,
    jupyter: Value,
    slideshow: Value,
    nbsphinx: Value,
    hide_input: Value,
    #[serde(rename = "cellView")]
    cell_view: Value,
}

impl Cell {
    fn is_hidden(&self) -> bool {
        let metadata = &self.metadata;
        let is_code = self.cell_type == "code";
        let hides = |tag: &String| {
            HIDING_TAGS.contains(&tag.as_str()) && (is_code || !tag.ends_with(INPUT_SUFFIX))
        };
        let hides_code = metadata.hide_input == true || metadata.cell_view == FORM_VIEW;
        metadata.tags.iter().any(hides)
            || metadata.jupyter["source_hidden"] == true
            || metadata.nbsphinx == "hidden"
            || metadata.slideshow["slide_type"] == "notes"
            || (is_code && hides_code)
    }

    fn text(&self) -> String {
        let text = match &self.source {
            Source::Whole(text) => text.clone(),
            Source::Lines(lines) => lines.concat(),
        };
        text.replace("\r\n", "\n").replace('\r', "\n")
    }
}

fn read(input: &Input<'_>) -> Result<Reading> {
    let notebook: Notebook =
        serde_json::from_str(&decode(input.bytes)?).map_err(|cause| corrupt(NAME, cause))?;
    let cells = match notebook.nbformat {
        3 => notebook
            .worksheets
            .into_iter()
            .flat_map(|sheet| sheet.cells)
            .collect(),
        4 => notebook
            .cells
            .ok_or_else(|| corrupt(NAME, "it has no list of cells"))?,
        other => return Err(unsupported(other)),
    };
    let metadata = &notebook.metadata;
    let language = metadata.language_info["name"].as_str();
    let language = language.or(metadata.kernelspec["language"].as_str());
    let language = language_name(language.unwrap_or_default());

    let mut blocks = Collector::default();
    blocks.reading.window_title = metadata.title.as_str().map(str::to_owned);
    for (cell, number) in cells.iter().zip(1..) {
        if cell.is_hidden() {
            continue;
        }
        let place = Place {
            unit: Unit::Cell,
            first: number,
            last: number,
        };
        blocks.place = Some(place);
        let warnings_before = blocks.reading.warnings.len();
        read_cell(cell, language, input, &mut blocks);
        for warning in &mut blocks.reading.warnings[warnings_before..] {
            // A line within a cell is no line of the file.
            if warning.line.take().is_some() {
                warning.message.push_str(&format!(" ({place})"));
            }
        }
    }
    Ok(blocks.into_reading())
}

fn read_cell(cell: &Cell, language: &str, input: &Input<'_>, blocks: &mut Collector) {
    let text = cell.text();
    let mut body = text.as_str();
    // Quarto and Jupytext keep frontmatter in the first cell, which is a raw or a Markdown one.
    if blocks.reading.blocks.is_empty()
        && blocks.reading.fields.is_empty()
        && cell.cell_type != "code"
    {
        (blocks.reading.fields, body) = split_fields(&text);
    }
    match cell.cell_type.as_str() {
        "markdown" => markdown::read_part(body, input, blocks),
        "heading" => {
            let signs = "#".repeat(cell.level.unwrap_or(1).clamp(1, 6));
            markdown::read_part(
                &format!("{signs} {}", body.replace('\n', " ")),
                input,
                blocks,
            );
        }
        "code" => blocks.add_code(language, shown_cell_code(body).unwrap_or_default(), 1, 1),
        // A raw cell is meant for one converter, and no reader sees it as it is.
        _ => {}
    }
}

fn unsupported(version: u32) -> Diagnostic {
    let message = format!("the notebook has format {version}, and only 3 and 4 can be read");
    Diagnostic::error("unsupported-version", message)
        .with_hint("convert it with `jupyter nbconvert --to notebook --nbformat 4`")
}

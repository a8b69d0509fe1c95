//! Cuts the columns of one page into paragraphs, list items, listings, formulas and tables.

use super::{
    breaks::continues,
    columns::{self, Element},
    formulas, fragments, frames,
    hyphens::Vocabulary,
    line::{Line, into_rows},
    markers::{caption, is_contents_entry, list_marker},
    paragraph::{Item, Margins, Paragraph, Role, Row, WrittenTable},
    sheet::{Body, Sheet},
    spelling::{Spelling, footnote_mark},
    table::{self, Rules, Table},
};
use crate::format::pdf::page::Rect;

/// How many rows above and below a row show where its margins are.
const MARGIN_REACH: usize = 6;

/// Justified lines end within this many font sizes of each other.
const JUSTIFIED_TOLERANCE: f64 = 0.1;

/// What is known about the whole document while one page is read.
pub(super) struct Context<'a> {
    pub(super) body: &'a Body,
    pub(super) vocabulary: &'a Vocabulary,
    pub(super) pages: usize,
}

/// The page's items in reading order.
pub(super) fn items(mut sheet: Sheet, context: &Context<'_>) -> Vec<Item> {
    let rules = Rules::of(&sheet.shapes);
    let marks = sheet
        .lines
        .iter()
        .filter(|line| context.body.starts_footnote(line));
    let spelling = Spelling {
        footnote_marks: marks.filter_map(footnote_mark).collect(),
        rules: rules.horizontal.clone(),
    };
    let frames = frames::find(&sheet, &rules);
    let tables = table::take_ruled_tables(&mut sheet.lines, &rules);
    let mut elements: Vec<Element> = sheet.lines.into_iter().map(Element::Line).collect();
    elements.extend(tables.into_iter().map(Element::Table));

    let mut reader = PageReader {
        context,
        page: sheet.number,
        spelling,
        rules,
        frames,
        items: Vec::new(),
    };
    for region in columns::regions(elements) {
        let mut lines = Vec::new();
        for element in region {
            match element {
                Element::Line(line) => lines.push(line),
                Element::Table(table) => {
                    reader.add_lines(std::mem::take(&mut lines));
                    reader.add_table(table);
                }
            }
        }
        reader.add_lines(lines);
    }
    reader.items
}

struct PageReader<'a> {
    context: &'a Context<'a>,
    page: u32,
    spelling: Spelling,
    rules: Rules,
    frames: Vec<Rect>,
    items: Vec<Item>,
}

impl PageReader<'_> {
    /// Adds the lines of one column.
    fn add_lines(&mut self, lines: Vec<Line>) {
        let mut parts = into_rows(lines);
        parts.retain(|row| !is_contents_entry(&Line::join(row).text, self.context.pages));
        fragments::absorb(&mut parts);
        let joined: Vec<Line> = parts.iter().map(Line::join).collect();
        let row_at = |index: usize| self.row(joined[index].clone(), margins(index, &joined));
        let rows: Vec<Row> = (0..joined.len()).map(row_at).collect();
        let is_formula = formulas::find(&rows, self.context.body);

        let mut strangers = Vec::new();
        let mut table_end = 0;
        for (index, row) in rows.into_iter().enumerate() {
            if index < table_end {
                continue;
            }
            if is_formula[index] {
                self.add_row(row, Role::Formula);
            } else if self.is_code(&row) {
                self.add_row(row, Role::Code);
            } else if let Some((table, length)) = table::aligned_table(&parts[index..], &self.rules)
            {
                self.add_table(table);
                table_end = index + length;
            } else {
                let (own, others) = fragments::split_off_strangers(&parts[index]);
                let own = Line::join(&own);
                // Outside running text, the parts of a row belong together, as in "Total   12".
                let next_goes_on = joined
                    .get(index + 1)
                    .is_some_and(Line::starts_in_lower_case);
                let has_caption = parts[index][1..]
                    .iter()
                    .any(|line| caption(&line.text).is_some());
                if !others.is_empty() && (own.starts_in_lower_case() || next_goes_on || has_caption)
                {
                    strangers.extend(others);
                    let margins = Margins {
                        left: own.left,
                        right: own.right,
                    };
                    self.add_row(self.row(own, margins), Role::Text);
                } else {
                    self.add_row(row, Role::Text);
                }
            }
        }
        if !strangers.is_empty() {
            self.add_lines(strangers);
        }
    }

    fn row(&self, line: Line, margins: Margins) -> Row {
        let mut frames = self.frames.iter().copied();
        Row {
            text: self.spelling.spell(&line),
            frame: frames.find(|frame| frame.inflate(2.0, 2.0).contains_rect(line.bounds())),
            margins,
            line,
            page: self.page,
        }
    }

    /// A monospaced row is code, unless it is an address or a name that a sentence wraps into.
    fn is_code(&self, row: &Row) -> bool {
        let body = self.context.body;
        if !row.line.style.is_monospace || body.is_monospace || body.starts_footnote(&row.line) {
            return false;
        }
        match self.items.last() {
            Some(Item::Paragraph(open)) if open.role != Role::Code => {
                let last = open.last();
                (last.line.text.ends_with(':') && row.line.right < last.line.right - 1.0)
                    || !last.line.is_full(&row.line, last.margins.right)
                    || !continues(open, row, body)
            }
            _ => true,
        }
    }

    fn add_row(&mut self, mut row: Row, role: Role) {
        let body = self.context.body;
        if let Some(Item::Paragraph(open)) = self.items.last_mut() {
            let belongs = match role {
                Role::Text => {
                    !matches!(open.role, Role::Code | Role::Formula) && continues(open, &row, body)
                }
                _ => open.role == role && row.line.baseline > open.last().line.baseline,
            };
            if belongs {
                return open.rows.push(row);
            }
        }
        let role = match role {
            Role::Text if caption(&row.text).is_some() => Role::Caption,
            Role::Text if body.starts_footnote(&row.line) => {
                row.text = self.spelling.spell_footnote(&row.line);
                Role::Footnote
            }
            Role::Text if list_marker(&row.text).is_some() => Role::Item,
            role => role,
        };
        self.items.push(Item::Paragraph(Paragraph {
            role,
            rows: vec![row],
        }));
    }

    fn add_table(&mut self, table: Table) {
        let write = |cell: &Vec<Line>| {
            let lines: Vec<String> = cell.iter().map(|line| self.spelling.spell(line)).collect();
            self.context
                .vocabulary
                .join(lines.iter().map(String::as_str))
        };
        let rows = table.rows.iter().map(|row| row.iter().map(write).collect());
        self.items.push(Item::Table(WrittenTable {
            rows: rows.collect(),
            bounds: table.bounds,
            first_page: self.page,
            last_page: self.page,
        }));
    }
}

/// The margins of a long line are those of the nearby lines of its size, since an abstract or a
/// quotation is narrower than its column. A short line is measured against the whole column.
fn margins(index: usize, lines: &[Line]) -> Margins {
    let own = &lines[index];
    let mut around: Vec<&Line> = lines.iter().collect();
    if own.is_prose() && own.words > 4 {
        let end = lines.len().min(index + MARGIN_REACH + 1);
        around = lines[index.saturating_sub(MARGIN_REACH)..end]
            .iter()
            .collect();
        around.retain(|line| line.has_size(own.size));
    }
    // A margin at which three justified lines end holds even if a longer line stands nearby.
    let ends_with_own =
        |line: &&&Line| (line.right - own.right).abs() < JUSTIFIED_TOLERANCE * own.size;
    let is_justified = own.is_prose() && around.iter().filter(ends_with_own).count() >= 3;
    let right = around
        .iter()
        .map(|line| line.right)
        .fold(f64::MIN, f64::max);
    Margins {
        left: around.iter().map(|line| line.left).fold(f64::MAX, f64::min),
        right: if is_justified { own.right } else { right },
    }
}

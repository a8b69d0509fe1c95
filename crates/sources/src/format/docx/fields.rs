//! Follows Word's fields, such as cross-references, links and tables of contents.
//!
//! A field has a code, which readers do not see, and then its latest result. Marks in the text say
//! where it begins, where its result starts, and where it ends. Fields nest and span paragraphs.

use std::rc::Rc;

use crate::format::office::{Element, Inline, Look, MAX_ADDRESS_BYTES, SymbolFont};

#[derive(Default)]
struct Field {
    code: String,
    /// What a check box or a drop-down list shows. It is stored with the field's first mark.
    form_value: Option<String>,
    has_result: bool,
    hides_text: bool,
}

/// The fields that are open, with the outermost first.
#[derive(Default)]
pub(super) struct Fields {
    open: Vec<Field>,
    /// How many of them are in their code, or are a table of contents.
    hiding: usize,
    /// The address of the open hyperlink field.
    pub(super) link: Option<Rc<str>>,
}

impl Fields {
    /// Whether the text at this point is part of a code or of a table of contents.
    pub(super) fn hide_text(&self) -> bool {
        self.hiding > 0
    }

    pub(super) fn begin(&mut self, mark: Element<'_>) {
        self.hiding += 1;
        self.open.push(Field {
            form_value: mark.child("ffData").and_then(form_value),
            hides_text: true,
            ..Field::default()
        });
    }

    pub(super) fn push_code(&mut self, code: &str) {
        if let Some(field) = self.open.last_mut() {
            field.code.push_str(code);
        }
    }

    pub(super) fn begin_result(&mut self) {
        let Some(field) = self.open.last_mut().filter(|field| !field.has_result) else {
            return;
        };
        field.has_result = true;
        let words = words(&field.code);
        if !is_kind(&words, "TOC") {
            field.hides_text = false;
            self.hiding -= 1;
        }
        if is_kind(&words, "HYPERLINK")
            && let Some(address) = words.get(1)
            && !address.starts_with('\\')
            && address.len() <= MAX_ADDRESS_BYTES
        {
            self.link = Some(address.replace("\\\\", "/").into());
        }
    }

    /// Ends the innermost field. A few kinds store no result, and what they show goes to `text`.
    pub(super) fn end(&mut self, text: &mut Inline) {
        let Some(field) = self.open.pop() else {
            return;
        };
        if field.hides_text {
            self.hiding -= 1;
        }
        let words = words(&field.code);
        if is_kind(&words, "HYPERLINK") {
            self.link = None;
        }
        if self.hide_text() {
            return;
        }
        if let Some(value) = &field.form_value {
            text.push(value, None, &Look::default());
        } else if is_kind(&words, "EQ") && !field.has_result {
            text.push_unread_equation();
        } else if is_kind(&words, "SYMBOL") && !field.has_result {
            push_symbol(&words, text);
        }
    }
}

/// The words of a code. Text in quotation marks is one word.
fn words(code: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, part) in code.split('"').enumerate() {
        if index % 2 == 0 {
            words.extend(part.split_whitespace());
        } else {
            words.push(part);
        }
    }
    words
}

fn is_kind(words: &[&str], kind: &str) -> bool {
    words
        .first()
        .is_some_and(|first| first.eq_ignore_ascii_case(kind))
}

/// Appends the sign of a code such as `SYMBOL 109 \f "Symbol"`.
fn push_symbol(words: &[&str], text: &mut Inline) {
    let code = words.get(1).and_then(|code| match code.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => code.parse().ok(),
    });
    let font_name = words.iter().skip_while(|word| **word != "\\f").nth(1);
    text.push_symbol(
        code,
        font_name.and_then(|name| SymbolFont::named(name)),
        &Look::default(),
    );
}

fn form_value(form: Element<'_>) -> Option<String> {
    if let Some(check_box) = form.child("checkBox") {
        let is_checked = check_box.switch("checked").or(check_box.switch("default"));
        let sign = if is_checked == Some(true) {
            "☒"
        } else {
            "☐"
        };
        return Some(sign.to_owned());
    }
    let list = form.child("ddList")?;
    let chosen = list
        .number_property("result")
        .or(list.number_property("default"));
    let entry = list.children_named("listEntry").nth(chosen.unwrap_or(0))?;
    entry.attribute("val").map(String::from)
}

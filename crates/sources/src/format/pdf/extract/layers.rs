//! Which layers (optional content groups) are switched off when the file is opened.

use hayro_syntax::{
    Pdf,
    object::{Array, Dict, Name, ObjRef},
};

#[derive(Default)]
pub(super) struct Layers {
    hidden: Vec<ObjRef>,
}

impl Layers {
    pub(super) fn of(pdf: &Pdf) -> Self {
        let catalog: Dict<'_> = pdf.xref().get(pdf.xref().root_id()).unwrap_or_default();
        let properties: Dict<'_> = catalog.get("OCProperties").unwrap_or_default();
        let defaults: Dict<'_> = properties.get("D").unwrap_or_default();
        let mut hidden = Vec::new();
        if defaults.get::<Name<'_>>("BaseState").as_deref() == Some(b"OFF") {
            let shown = references(&defaults, b"ON");
            hidden = references(&properties, b"OCGs");
            hidden.retain(|layer| !shown.contains(layer));
        }
        hidden.extend(references(&defaults, b"OFF"));
        Self { hidden }
    }

    /// Whether the entry `key` of `owner` names a hidden layer, or a rule over layers that hides.
    pub(super) fn hides(&self, owner: &Dict<'_>, key: &[u8]) -> bool {
        let entry: Dict<'_> = owner.get(key).unwrap_or_default();
        let members = references(&entry, b"OCGs");
        if members.is_empty() {
            return owner
                .get_ref(key)
                .is_some_and(|layer| self.hidden.contains(&layer));
        }
        let is_off = |layer: &&ObjRef| self.hidden.contains(layer);
        let off = members.iter().filter(is_off).count();
        match entry.get::<Name<'_>>("P").as_deref() {
            Some(b"AllOn") => off > 0,
            Some(b"AnyOff") => off == 0,
            Some(b"AllOff") => off < members.len(),
            _ => off == members.len(),
        }
    }
}

/// The objects that an entry refers to, whether it is one reference or an array of them.
fn references(dict: &Dict<'_>, key: &[u8]) -> Vec<ObjRef> {
    match dict.get::<Array<'_>>(key) {
        Some(array) => array
            .raw_iter()
            .filter_map(|item| item.as_obj_ref())
            .collect(),
        None => Vec::from_iter(dict.get_ref(key)),
    }
}

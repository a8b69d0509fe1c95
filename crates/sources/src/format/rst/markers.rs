//! Recognises the markers with which a line starts a list item, a field or an option.

const BULLETS: &[char] = &['-', '*', '+', '•', '‣', '⁃'];

/// A longer marker is a word or an amount. This admits `(xviii)`.
const MAX_ENUMERATOR_BYTES: usize = 7;

/// The marker of a list item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ItemMarker<'a> {
    Bullet(char),
    /// A number, or `#` for the next one.
    Number(Option<u32>),
    /// A letter or a Roman numeral with its punctuation, such as `(b)`.
    Letter(&'a str),
}

impl ItemMarker<'_> {
    /// Whether this marks a further item of the list whose item number `count + 1` it would be.
    pub(super) fn continues(self, first: Self, count: usize) -> bool {
        match (first, self) {
            (Self::Bullet(first), Self::Bullet(next)) => first == next,
            (Self::Number(_), Self::Number(None)) | (Self::Letter(_), Self::Letter(_)) => true,
            (Self::Number(first), Self::Number(Some(next))) => {
                first.unwrap_or(1) as usize + count == next as usize
            }
            _ => false,
        }
    }

    /// Whether this can directly follow `previous` in one list.
    pub(super) fn follows(self, previous: Self) -> bool {
        self.continues(previous, 1)
    }
}

/// The marker of the list item that `line` starts, and the text after it.
pub(super) fn item(line: &str) -> Option<(ItemMarker<'_>, &str)> {
    let (marker, rest) = line.split_once(' ').unwrap_or((line, ""));
    let rest = rest.trim_start();
    if marker.strip_prefix(BULLETS) == Some("") {
        return Some((ItemMarker::Bullet(marker.chars().next()?), rest));
    }
    if marker.len() > MAX_ENUMERATOR_BYTES {
        return None;
    }
    let value = match marker.strip_prefix('(') {
        Some(inner) => inner.strip_suffix(')')?,
        None => marker.strip_suffix(['.', ')'])?,
    };
    let consists_of = |signs: &str| !value.is_empty() && value.chars().all(|c| signs.contains(c));
    let is_letter = value.len() == 1 && value.starts_with(|c: char| c.is_ascii_alphabetic());
    if value == "#" {
        Some((ItemMarker::Number(None), rest))
    } else if consists_of("0123456789") {
        Some((ItemMarker::Number(value.parse().ok()), rest))
    } else if is_letter || consists_of("ivx") || consists_of("IVX") {
        Some((ItemMarker::Letter(marker), rest))
    } else {
        None
    }
}

/// The name of the field that `line` starts, as in `:name: text`, and the text after it.
pub(super) fn field(line: &str) -> Option<(&str, &str)> {
    let rest = line.strip_prefix(':')?;
    if rest.starts_with([':', ' ']) {
        return None;
    }
    for (offset, _) in rest.match_indices(':') {
        let (name, after) = (&rest[..offset], &rest[offset + 1..]);
        if name.ends_with('\\') {
            continue;
        }
        if after.starts_with('`') {
            return None;
        }
        if after.is_empty() || after.starts_with(' ') {
            return (!name.ends_with(' ')).then_some((name, after.trim_start()));
        }
    }
    None
}

/// The options of a program that `line` starts with, as in `-o FILE, --out=FILE  text`, and the
/// text after them.
pub(super) fn program_options(line: &str) -> Option<(&str, &str)> {
    if !line.starts_with(['-', '/', '+']) {
        return None;
    }
    let (options, rest) = line.split_once("  ").unwrap_or((line, ""));
    let is_option = |option: &str| {
        let name = option.strip_prefix("--");
        let name = name.or_else(|| option.strip_prefix(['-', '/', '+']));
        name.is_some_and(|name| name.starts_with(char::is_alphanumeric))
            && (option.split(' ').count() <= 2 || option.ends_with('>'))
    };
    options
        .split(", ")
        .all(is_option)
        .then_some((options, rest))
}

/// The text after `marker`, if `line` starts with that marker as a word of its own.
pub(super) fn after<'a>(marker: &str, line: &'a str) -> Option<&'a str> {
    let rest = line.strip_prefix(marker)?;
    (rest.is_empty() || rest.starts_with(' ')).then_some(rest)
}

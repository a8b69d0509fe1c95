//! Reads the arguments of tags, shortcodes, fences and attribute lists, which are all written
//! alike: words and `key=value` pairs, either of which may be in quotes.

#[derive(Debug, Default)]
pub(super) struct Attributes<'a> {
    /// The keys and their values. A value in braces, which is JavaScript, keeps its braces.
    pub(super) named: Vec<(&'a str, &'a str)>,
    /// The words and quoted texts that have no key, such as `.class` or `"page.md"`.
    pub(super) bare: Vec<&'a str>,
}

impl<'a> Attributes<'a> {
    pub(super) fn parse(text: &'a str) -> Self {
        let mut attributes = Self::default();
        let mut rest = text.trim_start_matches(is_separator);
        while !rest.is_empty() {
            let (key, after_key) = split_value(rest, |c| is_separator(c) || c == '=');
            rest = after_key;
            if let Some(after_sign) = after_key.trim_start().strip_prefix('=') {
                let (value, after_value) = split_value(after_sign.trim_start(), is_separator);
                attributes.named.push((key, value));
                rest = after_value;
            } else {
                attributes.bare.push(key);
            }
            rest = rest.trim_start_matches(is_separator);
        }
        attributes
    }

    /// Reads a list such as `{: .class #id key=value }` from what stands between its braces. Other
    /// text in braces is no such list.
    pub(super) fn parse_list(text: &'a str) -> Option<Self> {
        if let Some(kramdown) = text.strip_prefix(':') {
            let is_format_string = kramdown.len() < 3 || kramdown.starts_with(['?', '>', '<', '^']);
            if is_format_string {
                return None;
            }
            return Some(Self::parse(kramdown));
        }
        let list = Self::parse(text);
        let is_selector =
            |word: &&str| *word == "-" || word.strip_prefix(['.', '#']).is_some_and(is_name);
        let is_valid = list.bare.iter().all(is_selector)
            && list.named.iter().all(|(key, _)| is_name(key))
            && !(list.bare.is_empty() && list.named.is_empty())
            && (!text.contains(',') || text.contains(['"', '\'']));
        if is_valid { Some(list) } else { None }
    }

    /// The value of `key`, unless it is empty or only JavaScript could tell it.
    pub(super) fn get(&self, key: &str) -> Option<&'a str> {
        let (_, value) = self.named.iter().find(|(known, _)| *known == key)?;
        let text = match value.strip_prefix('{') {
            Some(rest) if !rest.starts_with(['{', '%']) => literal(rest.strip_suffix('}')?)?,
            _ => value,
        };
        if text.is_empty() { None } else { Some(text) }
    }

    /// The value of the first of `keys` that has one.
    pub(super) fn first_of(&self, keys: &[&str]) -> Option<&'a str> {
        keys.iter().find_map(|key| self.get(key))
    }

    /// Whether `key` is there, with or without a value.
    pub(super) fn has(&self, key: &str) -> bool {
        self.bare.contains(&key) || self.named.iter().any(|(known, _)| *known == key)
    }

    /// The classes, whether they are written as in HTML or as `.name`.
    pub(super) fn classes(&self) -> impl Iterator<Item = &'a str> {
        let listed = self.first_of(&["class", "className"]).unwrap_or_default();
        let dotted = self.bare.iter().filter_map(|word| word.strip_prefix('.'));
        listed.split_whitespace().chain(dotted)
    }

    /// Whether these attributes keep readers from seeing what they belong to.
    pub(super) fn hide(&self) -> bool {
        let style = self.named.iter().find(|(key, _)| *key == "style");
        let style = style.map_or("", |(_, style)| style);
        let style = style.replace([' ', '"', '\''], "");
        let is_conditional = self.named.iter().any(|(key, _)| key.starts_with("unless-"))
            || self
                .get("when-format")
                .is_some_and(|name| !name.starts_with("html"));
        let hides = |class| class == "hidden" || (class == "content-hidden" && !is_conditional);
        self.has("hidden")
            || style.contains("display:none")
            || style.contains("visibility:hidden")
            || self.classes().any(hides)
    }
}

/// The text of a JavaScript or Liquid expression that is only a string or a number.
pub(super) fn literal(expression: &str) -> Option<&str> {
    let expression = expression.trim();
    if expression.parse::<u64>().is_ok() {
        return Some(expression);
    }
    let quote = expression.chars().next().filter(|c| is_quote(*c))?;
    let text = expression[1..].strip_suffix(quote)?;
    if text.contains(quote) || text.contains("${") {
        return None;
    }
    Some(text)
}

/// The length of the balanced braces at the start of `text`.
pub(super) fn braces_length(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'{' => depth += 1,
            b'}' if depth <= 1 => return Some(offset + 1),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Whether `text` could be the name of a class, a key or a label.
pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "-_:.".contains(c))
}

/// Takes a value off the start of `text`. One without quotes or braces runs until `ends` says so.
fn split_value(text: &str, ends: impl Fn(char) -> bool) -> (&str, &str) {
    if text.starts_with('{') {
        return text.split_at(braces_length(text).unwrap_or(text.len()));
    }
    let Some(quote) = text.chars().next().filter(|c| is_quote(*c)) else {
        return text.split_at(text.find(ends).unwrap_or(text.len()));
    };
    let inner = &text[1..];
    let mut quotes = inner.match_indices(quote).map(|(offset, _)| offset);
    match quotes.find(|offset| !inner[..*offset].ends_with('\\')) {
        Some(end) => (&inner[..end], &inner[end + 1..]),
        None => (inner, ""),
    }
}

fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '`')
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ','
}

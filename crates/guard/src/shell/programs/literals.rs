//! Finds the string literals in a piece of Python, JavaScript, Ruby, Perl or PHP, with what stands
//! around each.

pub(super) const QUOTES: [char; 3] = ['\'', '"', '`'];
const TRIPLE_QUOTES: [&str; 2] = ["'''", "\"\"\""];
/// The letters that Python allows in front of a literal.
const LITERAL_PREFIXES: [char; 3] = ['r', 'f', 'b'];
/// These functions only make a path of their arguments, so the call around them is what matters.
const PATH_FUNCTIONS: [&str; 6] = [
    "Path",
    "expanduser",
    "join",
    "resolve",
    "abspath",
    "expand_path",
];
/// A literal after one of these is a path within the home folder.
const HOME_PREFIXES: [&str; 2] = ["Path.home() /", "Path.home()/"];

pub(super) struct Literal<'a> {
    /// Its text, with that of the literals that are joined to it as parts of one path.
    pub(super) text: String,
    /// The function whose first argument it is, like `os.remove`, or else an empty text.
    pub(super) function: &'a str,
    /// It is assigned to a variable, or stands in a list that a loop goes through.
    pub(super) is_stored: bool,
    /// Only a comma separates it from the literal before it.
    pub(super) is_next_argument: bool,
    /// It is the first item of a list.
    opens_list: bool,
    /// The code after it, past commas and closing brackets.
    pub(super) after: &'a str,
}

impl Literal<'_> {
    /// Whether it is the first argument of one of `functions`, in whatever module.
    pub(super) fn is_given_to(&self, functions: &[&str]) -> bool {
        let mut modules = functions
            .iter()
            .filter_map(|name| self.function.strip_suffix(name));
        modules.any(|module| module.is_empty() || module.ends_with('.'))
    }

    /// Its text, and those of the list that it starts. `later` are the literals after it.
    pub(super) fn with_its_list(&self, later: &[Self]) -> Vec<String> {
        let mut texts = vec![self.text.clone()];
        if self.opens_list {
            let items = later.iter().take_while(|next| next.is_next_argument);
            texts.extend(items.map(|item| item.text.clone()));
        }
        texts
    }
}

pub(super) fn find_literals(mut code: &str) -> Vec<Literal<'_>> {
    let mut literals: Vec<Literal<'_>> = Vec::new();
    let mut is_in_path_join = false;
    while let Some(start) = code.find(QUOTES) {
        let (before, from_quote) = code.split_at(start);
        let Some((text, rest)) = split_off_literal(from_quote) else {
            code = &from_quote[opening_quote(from_quote).len()..];
            continue;
        };
        code = rest;
        let after = rest
            .trim_start_matches([',', ')', ' '])
            .trim_start_matches("mode=");

        // Both `Path("a") / "b"` and `path.join("a", "b")` name the one path `a/b`.
        let continues_path =
            before.trim_matches([')', ' ']) == "/" || (is_in_path_join && before.trim() == ",");
        if continues_path && let Some(last) = literals.last_mut() {
            last.text.extend(["/", text]);
            last.after = after;
            continue;
        }
        let before = before.trim_end_matches(LITERAL_PREFIXES).trim_end();
        is_in_path_join = split_call(before).is_some_and(|(_, name)| name.ends_with("path.join"));
        let follows_stored = literals.last().is_some_and(|last| last.is_stored);
        literals.push(describe_literal(before, text, after, follows_stored));
    }
    literals
}

/// `before` is the code since the previous literal, and `follows_stored` says whether that one is
/// stored in a variable.
fn describe_literal<'a>(
    mut before: &'a str,
    text: &str,
    after: &'a str,
    follows_stored: bool,
) -> Literal<'a> {
    let mut text = text.to_owned();
    if let Some(outer) = HOME_PREFIXES
        .iter()
        .find_map(|home| before.strip_suffix(home))
    {
        text.insert_str(0, "~/");
        before = outer.trim_end_matches("pathlib.").trim_end();
    }
    while let Some((outer, name)) = split_call(before)
        && PATH_FUNCTIONS.contains(&name.rsplit('.').next().unwrap_or(name))
    {
        before = outer.trim_end();
    }
    let is_next_argument = before == ",";
    let is_assigned = before.ends_with('=') && !before.ends_with("==") && !before.ends_with("!=");
    let is_listed = before.ends_with(" in [") || (is_next_argument && follows_stored);
    let (_, function) = split_call(before.trim_end_matches('[')).unwrap_or_default();
    Literal {
        text,
        function,
        is_stored: is_assigned || is_listed,
        is_next_argument,
        opens_list: before.ends_with('['),
        after,
    }
}

/// Splits code that ends in `name(` into what is before the name, and the name.
fn split_call(code: &str) -> Option<(&str, &str)> {
    let call = code.strip_suffix('(')?;
    let before_name = call.trim_end_matches(|c: char| c.is_alphanumeric() || "_.".contains(c));
    Some(call.split_at(before_name.len()))
}

fn opening_quote(from_quote: &str) -> &str {
    let triple = TRIPLE_QUOTES
        .into_iter()
        .find(|triple| from_quote.starts_with(triple));
    triple.unwrap_or(&from_quote[..1])
}

/// Splits code that starts with a quote into the literal's text and the code after it. Returns
/// `None` if the quote opens no literal.
fn split_off_literal(from_quote: &str) -> Option<(&str, &str)> {
    let quote = opening_quote(from_quote);
    let inside = &from_quote[quote.len()..];
    let mut quotes = inside.match_indices(quote).map(|(at, _)| at);
    let end = quotes.find(|at| !inside[..*at].ends_with('\\'))?;
    let text = &inside[..end];
    // A plain quote that is not closed on its line is an apostrophe in a comment.
    if matches!(quote, "'" | "\"") && text.contains('\n') {
        return None;
    }
    Some((text, &inside[end + quote.len()..]))
}

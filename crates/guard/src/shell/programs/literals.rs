//! The string literals in a piece of Python, JavaScript, Ruby, Perl or PHP, with what stands around each.

/// Calls that only make a path of their arguments.
const PATH_MAKERS: [&str; 6] = [
    "Path",
    "expanduser",
    "join",
    "resolve",
    "abspath",
    "expand_path",
];
const HOME_FOLDERS: [&str; 2] = ["Path.home() /", "Path.home()/"];

pub(super) struct Literal<'a> {
    /// With the literals that are joined to it as parts of one path.
    pub(super) text: String,
    /// The function whose first argument it is, like `os.remove`. Empty if there is none.
    pub(super) callee: &'a str,
    /// It is assigned to a variable, or stands in a list that a loop goes through.
    pub(super) is_kept: bool,
    /// Only a comma parts it from the literal before it.
    pub(super) is_next_argument: bool,
    opens_list: bool,
    /// The code after it, past commas and closing brackets.
    pub(super) after: &'a str,
}

impl Literal<'_> {
    pub(super) fn is_given_to(&self, functions: &str) -> bool {
        let is_it = |name: &str| {
            self.callee
                .strip_suffix(name)
                .is_some_and(|owner| owner.is_empty() || owner.ends_with('.'))
        };
        functions.split(' ').any(is_it)
    }

    /// Its text, and those of the list that it starts.
    pub(super) fn with_its_list(&self, later: &[Self]) -> Vec<String> {
        let rest = later
            .iter()
            .take_while(|next| self.opens_list && next.is_next_argument);
        [self]
            .into_iter()
            .chain(rest)
            .map(|literal| literal.text.clone())
            .collect()
    }
}

pub(super) fn literals(mut code: &str) -> Vec<Literal<'_>> {
    let mut literals: Vec<Literal<'_>> = Vec::new();
    let mut is_joining = false;
    while let Some((before, text, rest)) = next_literal(code) {
        code = rest;
        let Some(text) = text else { continue };
        let after = rest
            .trim_start_matches([',', ')', ' '])
            .trim_start_matches("mode=");
        let between = before.trim_matches([')', ' ']);
        if let Some(last) = literals
            .last_mut()
            .filter(|_| between == "/" || (is_joining && before.trim() == ","))
        {
            last.text.extend(["/", text]);
            last.after = after;
            continue;
        }

        let before = before.trim_end_matches(['r', 'f', 'b']).trim_end();
        is_joining = callee(before).is_some_and(|(_, name)| name.ends_with("path.join"));
        let from_home = HOME_FOLDERS
            .iter()
            .find_map(|home| before.strip_suffix(home));
        let mut before = from_home.map_or(before, |before| {
            before.trim_end_matches("pathlib.").trim_end()
        });
        let makes_a_path =
            |name: &str| PATH_MAKERS.contains(&name.rsplit('.').next().unwrap_or(name));
        while let Some((outer, _)) = callee(before).filter(|(_, name)| makes_a_path(name)) {
            before = outer.trim_end();
        }
        let (is_next_argument, opens_list) = (before == ",", before.ends_with('['));
        let is_assigned =
            before.ends_with('=') && !before.ends_with("==") && !before.ends_with("!=");
        let is_listed = before.ends_with(" in [")
            || (is_next_argument && literals.last().is_some_and(|last| last.is_kept));
        literals.push(Literal {
            text: if from_home.is_some() {
                format!("~/{text}")
            } else {
                text.to_owned()
            },
            callee: callee(before.trim_end_matches('[')).map_or("", |(_, name)| name),
            is_kept: is_assigned || is_listed,
            is_next_argument,
            opens_list,
            after,
        });
    }
    literals
}

/// Splits code that ends in `name(` into what is before the name, and the name.
fn callee(code: &str) -> Option<(&str, &str)> {
    let call = code.strip_suffix('(')?;
    Some(
        call.split_at(
            call.trim_end_matches(|c: char| c.is_alphanumeric() || "_.".contains(c))
                .len(),
        ),
    )
}

/// The code before the next quote, the literal if one starts there, and the rest.
fn next_literal(code: &str) -> Option<(&str, Option<&str>, &str)> {
    let (before, opened) = code.split_at(code.find(['\'', '"', '`'])?);
    let triple = opened
        .get(..3)
        .filter(|start| matches!(*start, "'''" | "\"\"\""));
    let (quote, inside) = opened.split_at(triple.map_or(1, str::len));
    let mut ends = inside
        .match_indices(quote)
        .map(|(at, _)| at)
        .filter(|at| !inside[..*at].ends_with('\\'));
    // An apostrophe in a comment opens nothing.
    let is_literal =
        |end: &usize| triple.is_some() || quote == "`" || !inside[..*end].contains('\n');
    let Some(end) = ends.next().filter(is_literal) else {
        return Some((before, None, inside));
    };
    Some((before, Some(&inside[..end]), &inside[end + quote.len()..]))
}

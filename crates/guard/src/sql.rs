//! Cuts text for a database into statements, in a form that a regular expression can match.
//!
//! In that form, a statement is in capitals, its words and signs are separated by single spaces,
//! comments are gone, a string is `''`, and a quoted name is `""`.

/// The statements of `text`. Dialects differ on whether a backslash escapes a quote, so if there is
/// one, both readings are given.
pub(crate) fn statements(text: &str) -> Vec<String> {
    let mut statements = split(text, false);
    if text.contains("\\'") || text.contains("\\\"") {
        statements.extend(split(text, true));
    }
    statements
}

fn split(text: &str, backslash_escapes: bool) -> Vec<String> {
    let mut statements = Vec::new();
    let mut words: Vec<String> = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        let mut ends_statement = first == ';';
        if rest.starts_with("--") || rest.starts_with("//") || rest.starts_with("# ") {
            length = length_through(rest, "\n");
        } else if rest.starts_with("/*") {
            length = length_through(rest, "*/");
        } else if words.is_empty() && matches!(first, '\\' | '.') {
            // A client's own command, such as `\c app` or `.open app`, ends with its line.
            length = length_through(rest, "\n");
        } else if matches!(first, '\'' | '"' | '`') {
            length = quoted_length(rest, first, backslash_escapes);
            words.push(if first == '\'' { "''" } else { "\"\"" }.to_owned());
        } else if let Some(tag) = dollar_tag(rest) {
            // The body of `DO` runs at once. Any other is a string, or a function to be run later.
            if words.first().is_some_and(|word| word == "DO") {
                length = tag.len();
                ends_statement = true;
            } else if words.first().is_none_or(|word| word == "END") {
                length = tag.len();
            } else {
                length = tag.len() + length_through(&rest[tag.len()..], tag);
                words.push("''".to_owned());
            }
        } else if is_word_letter(first) {
            length = rest.find(|c| !is_word_letter(c)).unwrap_or(rest.len());
            let word = rest[..length].to_uppercase();
            // These words stand in front of a statement, or between two, without a semicolon.
            if (words.is_empty() && word == "BEGIN")
                || word == "GO" && rest[length..].starts_with(['\n', '\r'])
            {
                ends_statement = true;
            } else {
                words.push(word);
            }
        } else if !first.is_whitespace() && !ends_statement {
            words.push(first.to_string());
        }
        rest = &rest[length..];
        if (ends_statement || rest.is_empty()) && !words.is_empty() {
            statements.push(words.join(" "));
            words.clear();
        }
    }
    statements
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The length of `text` up to the end of the first `end`, or all of it.
fn length_through(text: &str, end: &str) -> usize {
    text.find(end).map_or(text.len(), |at| at + end.len())
}

fn quoted_length(text: &str, quote: char, backslash_escapes: bool) -> usize {
    let mut letters = text.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        if letter == quote {
            return at + 1;
        }
        if letter == '\\' && backslash_escapes {
            letters.next();
        }
    }
    text.len()
}

/// The `$$` or `$name$` that `text` starts with.
fn dollar_tag(text: &str) -> Option<&str> {
    let name = text.strip_prefix('$')?;
    let length = name.find(|c: char| !c.is_ascii_alphabetic() && c != '_')?;
    name[length..].starts_with('$').then(|| &text[..length + 2])
}

#[cfg(test)]
mod tests {
    use super::statements;

    #[test]
    fn strings_names_and_comments_hide_their_words() {
        assert_eq!(
            statements(
                "select 'a; drop', \"b;\" -- c;\n/* d; */ from t;;\n\\c app\nDrop  table`x`"
            ),
            ["SELECT '' , \"\" FROM T", "DROP TABLE \"\""]
        );
        assert_eq!(
            statements("create function f() as $x$ truncate a; $x$"),
            ["CREATE FUNCTION F ( ) AS ''"]
        );
    }

    #[test]
    fn a_block_that_runs_at_once_shows_its_statements() {
        assert_eq!(
            statements("DO $$ BEGIN TRUNCATE a; END $$; drop table b"),
            ["DO", "TRUNCATE A", "END", "DROP TABLE B"]
        );
    }

    #[test]
    fn a_backslash_is_read_both_ways() {
        for text in [r"select 'a\'; drop table b", r"select 'a\''; drop table b"] {
            assert!(
                statements(text).contains(&"DROP TABLE B".to_owned()),
                "{text}"
            );
        }
    }
}

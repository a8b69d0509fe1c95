//! The wildcards `*`, `?`, `[…]` and `{a,b}`, as both contracts and shells use them.

const WILDCARD_STARTS: [char; 3] = ['*', '?', '['];
const WILDCARD_ENDS: [char; 3] = ['*', '?', ']'];

pub(crate) fn is_pattern(text: &str) -> bool {
    text.contains(WILDCARD_STARTS)
}

/// Whether all of `text` fits `pattern`. Here `*` also matches slashes, so a caller must match a
/// path part by part.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    let Some(first_wildcard) = pattern.find(WILDCARD_STARTS) else {
        return pattern == text;
    };
    // Most texts fail on the fixed ends, which saves compiling the pattern.
    let fixed_start = &pattern[..first_wildcard];
    let fixed_end = pattern.rsplit(WILDCARD_ENDS).next().unwrap_or_default();
    text.starts_with(fixed_start)
        && text.ends_with(fixed_end)
        && compile(pattern).is_ok_and(|pattern| pattern.matches(text))
}

/// Says what is wrong with `pattern`, if anything is.
pub(crate) fn validate(pattern: &str) -> Result<(), String> {
    match compile(pattern) {
        Ok(_) => Ok(()),
        Err(error) => Err(error.msg.to_owned()),
    }
}

fn compile(pattern: &str) -> Result<glob::Pattern, glob::PatternError> {
    // The glob library refuses `**` within a name, where a shell takes it for `*`.
    let mut letters: Vec<char> = pattern.chars().collect();
    letters.dedup_by(|a, b| *a == '*' && *b == '*');
    glob::Pattern::new(&letters.into_iter().collect::<String>())
}

/// A text that is split around one pair of braces.
struct Braces<'a> {
    before: &'a str,
    /// What is inside the braces, with its commas.
    choices: &'a str,
    after: &'a str,
}

/// Finds the first pair of braces that holds a comma and no other braces.
fn first_braces(text: &str) -> Option<Braces<'_>> {
    let mut open = None;
    let mut has_comma = false;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'{' => {
                open = Some(at);
                has_comma = false;
            }
            b',' => has_comma = true,
            b'}' => {
                if let Some(open) = open.take()
                    && has_comma
                {
                    let choices = &text[open + 1..at];
                    return Some(Braces {
                        before: &text[..open],
                        choices,
                        after: &text[at + 1..],
                    });
                }
            }
            _ => {}
        }
    }
    None
}

/// Every text that the braces in `text` stand for. Their number can grow exponentially, so
/// `charge` gets the most bytes that each new text can have, and can end the work with an error.
pub(crate) fn expand_braces<E>(
    text: String,
    mut charge: impl FnMut(usize) -> Result<(), E>,
) -> Result<Vec<String>, E> {
    let mut done = Vec::new();
    let mut stack = vec![text];
    while let Some(text) = stack.pop() {
        let Some(braces) = first_braces(&text) else {
            done.push(text);
            continue;
        };
        // The first choice goes on the stack last, so that it comes out first.
        for choice in braces.choices.rsplit(',') {
            charge(text.len())?;
            stack.push([braces.before, choice, braces.after].concat());
        }
    }
    Ok(done)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_fit_whole_texts() {
        assert!(fits("+*", "+HEAD:refs/heads/main"));
        assert!(fits("id_[dr]sa", "id_rsa"));
        assert!(fits("a**b", "ab"));
        assert!(!fits("*.pem", "a.pem.txt"));
        assert!(!fits("a?", "a"));
    }

    #[test]
    fn braces_multiply_in_order() {
        let expand = |text: &str| expand_braces(text.into(), |_| Ok::<_, ()>(())).unwrap();
        assert_eq!(expand("{a,b}/{,c}"), ["a/", "a/c", "b/", "b/c"]);
        assert_eq!(expand("stash@{2} {}"), ["stash@{2} {}"]);
    }
}

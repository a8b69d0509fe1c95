//! `*`, `?`, `[…]` and `{a,b}`, as both contracts and shells use them.

const SIGNS: [char; 3] = ['*', '?', '['];

pub(crate) fn is_pattern(text: &str) -> bool {
    text.contains(SIGNS)
}

/// Whether all of `text` fits `pattern`. `*` also crosses slashes, so paths are matched part by part.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    let Some(first) = pattern.find(SIGNS) else {
        return pattern == text;
    };
    // Most texts fail on the fixed ends, which saves compiling the pattern.
    let tail = pattern.rsplit(['*', '?', ']']).next().unwrap_or_default();
    text.starts_with(&pattern[..first])
        && text.ends_with(tail)
        && compile(pattern).is_ok_and(|pattern| pattern.matches(text))
}

pub(crate) fn compile(pattern: &str) -> Result<glob::Pattern, glob::PatternError> {
    let mut letters: Vec<char> = pattern.chars().collect();
    letters.dedup_by(|a, b| (*a, *b) == ('*', '*'));
    glob::Pattern::new(&letters.into_iter().collect::<String>())
}

/// Splits `text` at its first `{a,b}`: what is before, the choices, and what is after.
fn first_choice(text: &str) -> Option<(&str, impl Iterator<Item = &str>, &str)> {
    let mut open = None;
    let mut has_comma = false;
    for (at, byte) in text.bytes().enumerate() {
        match (byte, open) {
            (b'{', _) => (open, has_comma) = (Some(at), false),
            (b',', Some(_)) => has_comma = true,
            (b'}', Some(open)) if has_comma => {
                return Some((
                    &text[..open],
                    text[open + 1..at].split(','),
                    &text[at + 1..],
                ));
            }
            (b'}', _) => open = None,
            _ => {}
        }
    }
    None
}

/// Every text that the braces in `text` stand for. `charge` is told each length, and can end the work.
pub(crate) fn expand_braces<E>(
    text: String,
    mut charge: impl FnMut(usize) -> Result<(), E>,
) -> Result<Vec<String>, E> {
    let (mut done, mut ahead) = (Vec::new(), vec![text]);
    while let Some(text) = ahead.pop() {
        let start = ahead.len();
        if let Some((before, choices, after)) = first_choice(&text) {
            for choice in choices {
                charge(text.len())?;
                ahead.push([before, choice, after].concat());
            }
        }
        ahead[start..].reverse();
        if ahead.len() == start {
            done.push(text);
        }
    }
    Ok(done)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_fit_whole_texts() {
        assert!(
            fits("+*", "+HEAD:refs/heads/main")
                && fits("id_[dr]sa", "id_rsa")
                && fits("a**b", "ab")
        );
        assert!(!fits("*.pem", "a.pem.txt") && !fits("a?", "a"));
    }

    #[test]
    fn braces_multiply_in_order() {
        let expand = |text: &str| expand_braces(text.into(), |_| Ok::<_, ()>(())).unwrap();
        assert_eq!(expand("{a,b}/{,c}"), ["a/", "a/c", "b/", "b/c"]);
        assert_eq!(expand("stash@{2} {}"), ["stash@{2} {}"]);
    }
}

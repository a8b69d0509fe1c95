//! Sorts a command's words into flags and operands.

use crate::text::split_at_equals;

/// What is known of a program's options, separated by spaces. `-f|--force` is one option with two
/// spellings, `-m=` takes a value, and `-i?` takes a value only within the same word.
pub(crate) type Options = &'static str;

/// More letters than this after one dash are a word, as in `-auto-approve`, or hold a value.
const MAX_CLUSTER: usize = 12;
/// A long option can be abbreviated down to this many bytes, which is two letters after `--`.
const MIN_ABBREVIATION: usize = 4;

/// The words of a command after its program.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments {
    /// A known option is here under all of its spellings, whichever one was given.
    pub(crate) flags: Vec<Flag>,
    pub(crate) operands: Vec<Operand>,
}

#[derive(Clone, Debug)]
pub(crate) struct Flag {
    /// The name with its dashes.
    pub(crate) name: String,
    pub(crate) value: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Operand {
    pub(crate) text: String,
    /// It follows a flag that is not known, and so may be that flag's value.
    pub(crate) may_be_value: bool,
}

impl Arguments {
    /// Sorts all of `words`. Flags may stand anywhere before `--`.
    pub(crate) fn parse(options: Options, mut words: &[String]) -> Self {
        let mut arguments = Self::default();
        loop {
            let may_be_value = arguments.read_flags(options, &mut words);
            let Some(word) = words.split_off_first() else {
                return arguments;
            };
            if word == "--" {
                arguments.add_flag("--", None);
                for word in words {
                    arguments.add_operand(word);
                }
                return arguments;
            }
            if may_be_value && let Some(flag) = arguments.flags.last_mut() {
                flag.value = Some(word.clone());
            }
            arguments.operands.push(Operand {
                text: word.clone(),
                may_be_value,
            });
        }
    }

    /// Reads only the flags before the first operand. Returns them and the remaining words.
    pub(crate) fn parse_leading(options: Options, mut words: &[String]) -> (Self, &[String]) {
        let mut arguments = Self::default();
        arguments.read_flags(options, &mut words);
        if words.first().is_some_and(|word| word == "--") {
            words = &words[1..];
        }
        (arguments, words)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.flags.iter().any(|flag| flag.name == name)
    }

    pub(crate) fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    /// Whether `--dry-run` is given, and is not taken back by its value or by a later flag.
    pub(crate) fn is_dry_run(&self) -> bool {
        let mut latest_first = self.flags.iter().rev();
        let last = latest_first.find(|flag| matches!(&*flag.name, "--dry-run" | "--no-dry-run"));
        last.is_some_and(|flag| {
            flag.name == "--dry-run"
                && !matches!(flag.value.as_deref(), Some("false" | "none" | "0"))
        })
    }

    /// The values of a flag that may be given several times.
    pub(crate) fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let named = self.flags.iter().filter(move |flag| flag.name == name);
        named.filter_map(|flag| flag.value.as_deref())
    }

    /// The last value of a flag.
    pub(crate) fn value<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.values(name).last()
    }

    pub(crate) fn operand_texts(&self) -> Vec<&str> {
        self.operands
            .iter()
            .map(|operand| operand.text.as_str())
            .collect()
    }

    pub(crate) fn add_flag(&mut self, name: &str, value: Option<&str>) {
        self.flags.push(Flag {
            name: name.to_owned(),
            value: value.map(str::to_owned),
        });
    }

    pub(crate) fn add_operand(&mut self, text: &str) {
        self.operands.push(Operand {
            text: text.to_owned(),
            may_be_value: false,
        });
    }

    /// Takes the flags off the front of `words`. Returns whether the last one is not known and has
    /// no value, so that the next word may be its value.
    fn read_flags(&mut self, options: Options, words: &mut &[String]) -> bool {
        let mut may_want_value = false;
        while let Some((word, rest)) = words.split_first()
            && word.starts_with('-')
            && !matches!(word.as_str(), "-" | "--")
        {
            *words = rest;
            let (name, value) = split_at_equals(word);
            let is_known = if let Some(option) = find_option(options, name) {
                self.add_option(option, value, words);
                true
            } else if name.starts_with("--") {
                false
            } else {
                self.read_cluster(options, word, words)
            };
            // An unknown `-abc` may be three flags or one, so it is kept both ways.
            if !is_known {
                self.add_flag(name, value);
            }
            may_want_value = !is_known && value.is_none();
        }
        may_want_value
    }

    /// Reads `-abc` letter by letter. Returns whether the last flag in it is a known one.
    fn read_cluster(&mut self, options: Options, word: &str, words: &mut &[String]) -> bool {
        let mut is_known = false;
        for (at, letter) in word.char_indices().skip(1).take(MAX_CLUSTER) {
            if !letter.is_ascii_alphanumeric() {
                break;
            }
            let name = format!("-{letter}");
            let Some(option) = find_option(options, &name) else {
                self.add_flag(&name, None);
                is_known = false;
                continue;
            };
            if option.ends_with(['=', '?']) {
                let attached = &word[at + 1..];
                let value = if attached.is_empty() {
                    None
                } else {
                    Some(attached)
                };
                self.add_option(option, value, words);
                return true;
            }
            self.add_option(option, None, words);
            is_known = true;
        }
        is_known
    }

    /// Adds a known option. If it needs a value and has none attached, it takes the next word.
    fn add_option(&mut self, option: &str, attached: Option<&str>, words: &mut &[String]) {
        let mut value = attached;
        if value.is_none() && option.ends_with('=') {
            value = words.split_off_first().map(String::as_str);
        }
        for name in spellings(option) {
            self.add_flag(name, value);
        }
    }
}

fn spellings(option: &str) -> impl Iterator<Item = &str> {
    option.trim_end_matches(['=', '?']).split('|')
}

/// The option that `name` spells, or else the only one that it abbreviates.
fn find_option(options: Options, name: &str) -> Option<&'static str> {
    let mut all = options.split_whitespace();
    if let Some(option) = all.find(|option| spellings(option).any(|known| known == name)) {
        return Some(option);
    }
    if !name.starts_with("--") || name.len() < MIN_ABBREVIATION {
        return None;
    }
    let mut candidates = options
        .split_whitespace()
        .filter(|option| spellings(option).any(|known| known.starts_with(name)));
    match (candidates.next(), candidates.next()) {
        (Some(only), None) => Some(only),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(options: Options, line: &str) -> Arguments {
        Arguments::parse(
            options,
            &line.split(' ').map(str::to_owned).collect::<Vec<_>>(),
        )
    }

    #[test]
    fn a_flag_has_all_its_spellings() {
        let arguments = parse("-f|--force -n|--dry-run", "-xf a --dry");
        for name in ["-x", "-f", "--force", "-n", "--dry-run"] {
            assert!(arguments.has(name), "{name}");
        }
        assert_eq!(arguments.operand_texts(), ["a"]);
    }

    #[test]
    fn a_value_is_neither_flag_nor_operand() {
        for line in ["-am -n", "-am-n", "--message -n", "--message=-n"] {
            let arguments = parse("-m|--message= -n", line);
            assert_eq!(arguments.value("-m"), Some("-n"), "{line}");
            assert!(!arguments.has("-n"), "{line}");
            assert!(arguments.operands.is_empty());
        }
    }

    #[test]
    fn the_word_after_an_unknown_flag_may_be_either() {
        let arguments = parse("", "-n prod delete -- -f");
        assert_eq!(arguments.value("-n"), Some("prod"));
        assert_eq!(arguments.operand_texts(), vec!["prod", "delete", "-f"]);
        assert_eq!(
            arguments
                .operands
                .iter()
                .filter(|operand| operand.may_be_value)
                .count(),
            1
        );
    }
}

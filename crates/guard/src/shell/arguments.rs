//! A command's words, sorted into flags and operands.

/// What is known of a program's options, separated by spaces. `-f|--force` is one option with two
/// spellings, `-m=` takes a value, and `-i?` takes one only within the same word.
pub(crate) type Options = &'static str;

#[derive(Clone, Debug, Default)]
pub(crate) struct Arguments {
    /// One for each spelling of each flag that was given.
    pub(crate) flags: Vec<Flag>,
    pub(crate) operands: Vec<Operand>,
}

#[derive(Clone, Debug)]
pub(crate) struct Flag {
    pub(crate) name: String,
    pub(crate) value: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Operand {
    pub(crate) text: String,
    /// It follows a flag that is not known, and so may be that flag's value.
    pub(crate) may_be_value: bool,
}

/// More letters than this after one dash are a word, as in `-auto-approve`, or hold a value.
const MAX_CLUSTER: usize = 12;

impl Arguments {
    /// Flags may stand anywhere before `--`.
    pub(crate) fn parse(options: Options, words: &[String]) -> Self {
        let (mut arguments, mut rest) = (Self::default(), words);
        loop {
            let may_be_value;
            (rest, may_be_value) = arguments.read_flags(options, rest);
            let Some((first, others)) = rest.split_first() else {
                return arguments;
            };
            if first == "--" {
                arguments.add_flag("--", None);
                others.iter().for_each(|word| arguments.add_operand(word));
                return arguments;
            }
            if let Some(flag) = arguments.flags.last_mut().filter(|_| may_be_value) {
                flag.value = Some(first.clone());
            }
            arguments.operands.push(Operand {
                text: first.clone(),
                may_be_value,
            });
            rest = others;
        }
    }

    /// The flags before the first operand, and the words from there on.
    pub(crate) fn leading(options: Options, words: &[String]) -> (Self, &[String]) {
        let mut arguments = Self::default();
        let (rest, _) = arguments.read_flags(options, words);
        (
            arguments,
            if rest.first().is_some_and(|word| word == "--") {
                &rest[1..]
            } else {
                rest
            },
        )
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.flags.iter().any(|flag| flag.name == name)
    }

    pub(crate) fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.flags
            .iter()
            .filter(move |flag| flag.name == name)
            .filter_map(|flag| flag.value.as_deref())
    }

    pub(crate) fn value<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.values(name).last()
    }

    pub(crate) fn texts(&self) -> Vec<&str> {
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

    /// Returns the words after the flags, and whether the last flag may still want a value.
    fn read_flags<'a>(
        &mut self,
        options: Options,
        mut words: &'a [String],
    ) -> (&'a [String], bool) {
        let mut is_open = false;
        while let Some((word, rest)) = words.split_first()
            && word.starts_with('-')
            && !matches!(word.as_str(), "-" | "--")
        {
            words = rest;
            let (name, value) = word
                .split_once('=')
                .map_or((word.as_str(), None), |(name, value)| (name, Some(value)));
            is_open = if let Some(option) = find(options, name) {
                self.add_option(option, value, &mut words);
                false
            } else if name.starts_with("--") {
                self.add_flag(name, value);
                value.is_none()
            } else {
                self.read_cluster(options, word, &mut words) && {
                    self.add_flag(name, value);
                    value.is_none()
                }
            };
        }
        (words, is_open)
    }

    /// Reads `-abc` letter by letter. Returns whether it ends in a letter that is not known.
    fn read_cluster(&mut self, options: Options, word: &str, words: &mut &[String]) -> bool {
        let mut is_unknown = true;
        let letters = word.char_indices().skip(1).take(MAX_CLUSTER);
        for (at, letter) in letters.take_while(|(_, letter)| letter.is_ascii_alphanumeric()) {
            let name = format!("-{letter}");
            let option = find(options, &name);
            is_unknown = option.is_none();
            match option {
                Some(option) if option.ends_with(['=', '?']) => {
                    self.add_option(
                        option,
                        Some(&word[at + 1..]).filter(|value| !value.is_empty()),
                        words,
                    );
                    break;
                }
                Some(option) => self.add_option(option, None, words),
                None => self.add_flag(&name, None),
            }
        }
        is_unknown
    }

    fn add_option(&mut self, option: &str, value: Option<&str>, words: &mut &[String]) {
        let value = value.or_else(|| {
            option
                .ends_with('=')
                .then(|| words.split_off_first())?
                .map(String::as_str)
        });
        spellings(option).for_each(|name| self.add_flag(name, value));
    }
}

fn spellings(option: &str) -> impl Iterator<Item = &str> {
    option.trim_end_matches(['=', '?']).split('|')
}

/// The option with this spelling, or the only one of which it is a long spelling's start.
fn find(options: Options, name: &str) -> Option<&'static str> {
    options
        .split_whitespace()
        .find(|option| spellings(option).any(|spelling| spelling == name))
        .or_else(|| {
            let abbreviates = |option: &&str| {
                name.len() > 3 && spellings(option).any(|long| long.starts_with(name))
            };
            let mut candidates = options.split_whitespace().filter(abbreviates);
            candidates
                .next()
                .filter(|_| name.starts_with("--") && candidates.next().is_none())
        })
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
        assert!(
            ["-x", "-f", "--force", "-n", "--dry-run"]
                .iter()
                .all(|name| arguments.has(name))
        );
        assert_eq!(arguments.texts(), ["a"]);
    }

    #[test]
    fn a_value_is_neither_flag_nor_operand() {
        for line in ["-am -n", "-am-n", "--message -n", "--message=-n"] {
            let arguments = parse("-m|--message= -n", line);
            assert_eq!(
                (arguments.value("-m"), arguments.has("-n")),
                (Some("-n"), false),
                "{line}"
            );
            assert!(arguments.operands.is_empty());
        }
    }

    #[test]
    fn the_word_after_an_unknown_flag_may_be_either() {
        let arguments = parse("", "-n prod delete -- -f");
        assert_eq!(
            (arguments.value("-n"), arguments.texts()),
            (Some("prod"), vec!["prod", "delete", "-f"])
        );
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

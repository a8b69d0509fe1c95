//! Turns a trigger as it is written into one that can be matched. Whatever could never match is an
//! error, because a contract that silently does nothing is worse than none.

use diagnostic::{Diagnostic, Result};

use super::{
    CallRule, ContentRule, MessageRule, Packed, Programs, Speaker, SqlRule, Total, Trigger,
    command::{CommandPattern, CommandRule},
    expression::{Case, Expression},
    mistakes::{choose, choose_or, invalid, mistake, parse_list, parse_optional_list},
    path::{PathPattern, PathRule},
    written::{self, Spanned, Texts},
};
use crate::{
    effects::Use,
    host::{self, Host},
    wildcard,
};

/// One value of a trigger's `type`.
#[derive(Clone, Copy)]
struct TriggerType {
    name: &'static str,
    /// The keys that it takes beside `type`.
    keys: &'static [&'static str],
    check: fn(&written::Trigger) -> Result<Trigger>,
}

const TRIGGER_TYPES: &[TriggerType] = &[
    TriggerType {
        name: "tool",
        keys: &["pattern", "input", "count"],
        check: check_tool,
    },
    TriggerType {
        name: "command",
        keys: &[
            "pattern",
            "flags",
            "exceptFlags",
            "args",
            "matchArgs",
            "exceptArgs",
            "requireArgs",
            "matchEnv",
            "exceptEnv",
            "variables",
            "onlyIfLost",
            "onlyIfPrinted",
            "count",
        ],
        check: check_command,
    },
    TriggerType {
        name: "path",
        keys: &[
            "pattern",
            "access",
            "except",
            "recursive",
            "outside",
            "exceptTemporary",
            "exceptCopyOf",
            "count",
        ],
        check: check_path,
    },
    TriggerType {
        name: "content",
        keys: &[
            "pattern", "require", "change", "path", "except", "access", "count",
        ],
        check: check_content,
    },
    TriggerType {
        name: "sql",
        keys: &["pattern", "except", "count"],
        check: check_sql,
    },
    TriggerType {
        name: "message",
        keys: &["pattern", "from", "require", "requireSource"],
        check: check_message,
    },
    TriggerType {
        name: "state",
        keys: &["pattern", "count"],
        check: check_state,
    },
    TriggerType {
        name: "stop",
        keys: &["after"],
        check: check_stop,
    },
];

// These tables give the words that a key takes, with their meanings.
const CHANGES: [(&str, bool); 2] = [("added", false), ("removed", true)];
const ACCESSES: [(&str, Option<Use>); 5] = [
    (CREATE, Some(Use::Write)),
    ("read", Some(Use::Read)),
    ("write", Some(Use::Write)),
    ("delete", Some(Use::Delete)),
    ("any", None),
];
const SPEAKERS: [(&str, Speaker); 3] = [
    ("user", Speaker::User),
    ("agent", Speaker::Agent),
    ("both", Speaker::Both),
];

/// The `access` that is a write to a path where there is no file.
const CREATE: &str = "create";
/// An unknown tool name that is at most this many edits from a known one is taken for a typo.
const MAX_TYPO_DISTANCE: usize = 1;

pub(super) fn check_trigger(
    written: &written::Trigger,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Trigger> {
    let types: Vec<_> = TRIGGER_TYPES.iter().map(|kind| (kind.name, kind)).collect();
    let kind = choose(&written.r#type, "trigger type", &types)?;
    kind.refuse_other_keys(written)?;
    let trigger = (kind.check)(written)?;
    if let Trigger::Call {
        rule: CallRule::Tool { names, .. },
        ..
    } = &trigger
    {
        let pattern = required_pattern(written)?;
        warnings.extend(
            names
                .iter()
                .filter_map(|name| unknown_tool_warning(name, pattern)),
        );
    }
    Ok(trigger)
}

impl TriggerType {
    fn refuse_other_keys(&self, written: &written::Trigger) -> Result<()> {
        // The pattern `*` restricts nothing, so any type may have it.
        if !written
            .pattern
            .as_ref()
            .is_some_and(|pattern| pattern.value.is_match_all())
        {
            self.check_key("pattern", &written.pattern)?;
        }
        self.check_key("count", &written.count)?;
        self.check_key("flags", &written.flags)?;
        self.check_key("exceptFlags", &written.except_flags)?;
        self.check_key("args", &written.args)?;
        self.check_key("matchArgs", &written.match_args)?;
        self.check_key("exceptArgs", &written.except_args)?;
        self.check_key("requireArgs", &written.require_args)?;
        self.check_key("matchEnv", &written.match_env)?;
        self.check_key("exceptEnv", &written.except_env)?;
        self.check_key("onlyIfLost", &written.only_if_lost)?;
        self.check_key("onlyIfPrinted", &written.only_if_printed)?;
        self.check_key("variables", &written.variables)?;
        self.check_key("input", &written.input)?;
        self.check_key("change", &written.change)?;
        self.check_key("exceptTemporary", &written.except_temporary)?;
        self.check_key("exceptCopyOf", &written.except_copy_of)?;
        self.check_key("access", &written.access)?;
        self.check_key("except", &written.except)?;
        self.check_key("recursive", &written.recursive)?;
        self.check_key("outside", &written.outside)?;
        self.check_key("path", &written.path)?;
        self.check_key("from", &written.from)?;
        self.check_key("require", &written.require)?;
        self.check_key("requireSource", &written.require_source)?;
        self.check_key("after", &written.after)
    }

    /// Fails if the key is given, but this type does not take it.
    fn check_key<T>(&self, key: &str, value: &Option<Spanned<T>>) -> Result<()> {
        if let Some(value) = value
            && !self.keys.contains(&key)
        {
            let message = format!("a `{}` trigger does nothing with `{key}`", self.name);
            let hint = format!("it takes: {}", self.keys.join(", "));
            return Err(mistake(value, message).with_hint(hint));
        }
        Ok(())
    }
}

fn check_tool(written: &written::Trigger) -> Result<Trigger> {
    let names = parse_list(required_pattern(written)?, "tool name", parse_tool_name)?;
    let input = optional_expressions(&written.input)?;
    Ok(call_trigger(written, CallRule::Tool { names, input }))
}

fn parse_tool_name(name: &str) -> Result<String, String> {
    // A later host's tools are left out, since a file that has once loaded must go on loading.
    if !is_known_tool(name)
        && let Some(known) = host::tool_names(Host::FIRST).find(|known| is_typo_of(name, known))
    {
        return Err(format!("no host has it; did you mean `{known}`?"));
    }
    // A host's own settings take regular expressions here, which people may try too.
    if name.is_empty() || name.contains([' ', '|', '(']) || name.contains(".*") {
        return Err("it must be one name, with `*` as a wildcard; a list gives several".to_owned());
    }
    parse_wildcard(name)
}

fn is_typo_of(name: &str, known: &str) -> bool {
    strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase()) <= MAX_TYPO_DISTANCE
}

fn is_known_tool(pattern: &str) -> bool {
    pattern.starts_with("mcp_")
        || host::tool_names(Host::ALL).any(|known| wildcard::fits(pattern, known))
}

pub(super) fn unknown_tool_warning<T>(name: &str, place: &Spanned<T>) -> Option<Diagnostic> {
    if is_known_tool(name) {
        return None;
    }
    let message = format!("no host is known to have a tool `{name}`");
    let hint = "that is right for a tool of a plugin or an MCP server; the portable names are \
                shell, read, write and edit";
    Some(mistake(place, message).into_warning().with_hint(hint))
}

fn check_command(written: &written::Trigger) -> Result<Trigger> {
    let mut patterns = command_patterns(required_pattern(written)?, &written.except_flags)?;
    let flags = parse_optional_list(&written.flags, "flag", parse_flag)?;
    let arguments = parse_optional_list(&written.args, "argument", parse_wildcard)?;
    for pattern in &mut patterns {
        pattern.any_flag.clone_from(&flags);
        pattern.any_argument.clone_from(&arguments);
    }
    let programs = Programs::of(&patterns);
    let rule = CommandRule {
        patterns,
        match_args: optional_expressions(&written.match_args)?,
        except_args: optional_expressions(&written.except_args)?,
        required_args: optional_expressions(&written.require_args)?,
        match_env: optional_expressions(&written.match_env)?,
        except_env: optional_expressions(&written.except_env)?,
        only_if_lost: is_true(&written.only_if_lost),
        only_if_printed: is_true(&written.only_if_printed),
        variables: parse_optional_list(&written.variables, "name", parse_wildcard)?,
    };
    Ok(call_trigger(
        written,
        CallRule::Command {
            programs,
            rule: Packed::new(rule),
        },
    ))
}

pub(super) fn command_patterns(
    patterns: &Spanned<Texts>,
    except_flags: &Option<Spanned<Texts>>,
) -> Result<Vec<CommandPattern>> {
    let mut patterns = parse_list(patterns, "command pattern", CommandPattern::new)?;
    let except_flags = parse_optional_list(except_flags, "flag", parse_flag)?;
    for pattern in &mut patterns {
        pattern.except_flags.clone_from(&except_flags);
    }
    Ok(patterns)
}

fn parse_flag(flag: &str) -> Result<String, String> {
    if !flag.starts_with('-') {
        return Err("it must start with `-`".to_owned());
    }
    Ok(flag.to_owned())
}

pub(super) fn parse_wildcard(pattern: &str) -> Result<String, String> {
    wildcard::validate(pattern)?;
    Ok(pattern.to_owned())
}

fn check_path(written: &written::Trigger) -> Result<Trigger> {
    let only_outside = is_true(&written.outside);
    // `outside` says which paths are meant, so it needs no pattern.
    if !only_outside {
        required_pattern(written)?;
    }
    let rule = PathRule {
        patterns: parse_globs(&written.pattern)?,
        except: parse_globs(&written.except)?,
        access: choose_or(&written.access, "access", &ACCESSES, None)?,
        only_recursive: is_true(&written.recursive),
        only_outside,
        except_temporary: is_true(&written.except_temporary),
        only_new: written
            .access
            .as_ref()
            .is_some_and(|access| access.value == CREATE),
        except_copy_of: parse_globs(&written.except_copy_of)?,
    };
    Ok(call_trigger(written, CallRule::Path(rule)))
}

fn check_content(written: &written::Trigger) -> Result<Trigger> {
    let files = PathRule {
        patterns: parse_globs(&written.path)?,
        except: parse_globs(&written.except)?,
        only_new: choose_or(
            &written.access,
            "access for a text",
            &[(CREATE, true), ("write", false)],
            false,
        )?,
        ..PathRule::default()
    };
    let required = match &written.require {
        Some(text) => Some(parse_expression(&text.value, text, Case::Sensitive)?),
        None => {
            required_pattern(written)?;
            None
        }
    };
    let is_about_removal = choose_or(&written.change, "change", &CHANGES, false)?;
    if is_about_removal && let Some(require) = &written.require {
        return Err(mistake(
            require,
            "`require` is about added text, and not about `change: removed`",
        ));
    }
    let pattern = optional_expressions(&written.pattern)?;
    let rule = ContentRule {
        pattern,
        required,
        is_about_removal,
        files,
    };
    Ok(call_trigger(written, CallRule::Content(Box::new(rule))))
}

fn check_sql(written: &written::Trigger) -> Result<Trigger> {
    let pattern = parse_expressions(required_pattern(written)?, Case::Ignored)?;
    let except = match &written.except {
        Some(texts) => Some(parse_expressions(texts, Case::Ignored)?),
        None => None,
    };
    Ok(call_trigger(
        written,
        CallRule::Sql(Packed::new(SqlRule { pattern, except })),
    ))
}

fn optional_expressions(texts: &Option<Spanned<Texts>>) -> Result<Option<Expression>> {
    texts
        .as_ref()
        .map(|texts| parse_expressions(texts, Case::Sensitive))
        .transpose()
}

fn check_message(written: &written::Trigger) -> Result<Trigger> {
    let requires_source = is_true(&written.require_source);
    // A trigger that requires something needs no pattern, and by default is about answers only.
    let has_requirement = requires_source || written.require.is_some();
    if !has_requirement {
        required_pattern(written)?;
    }
    let default_speaker = if has_requirement {
        Speaker::Agent
    } else {
        Speaker::Both
    };
    let speaker = choose_or(&written.from, "speaker", &SPEAKERS, default_speaker)?;
    let pattern = match &written.pattern {
        Some(texts) if !texts.value.is_match_all() => {
            Some(parse_expressions(texts, Case::Ignored)?)
        }
        _ => None,
    };
    let required = match &written.require {
        Some(text) => Some(parse_expression(&text.value, text, Case::Ignored)?),
        None => None,
    };
    Ok(Trigger::Message(MessageRule {
        speaker,
        pattern,
        required,
        requires_source,
    }))
}

fn check_state(written: &written::Trigger) -> Result<Trigger> {
    let pattern = required_pattern(written)?;
    let name = Spanned::new(
        pattern.value.0.join(", "),
        pattern.referenced,
        pattern.defined,
    );
    let total = match Total::named(&name.value) {
        Some(total) => total,
        // No total has this name, so `choose` gives the error, with a suggestion.
        None => choose(&name, "session total", &Total::NAMES)?,
    };
    let Some(count) = &written.count else {
        return Err(mistake(
            &written.r#type,
            "a `state` trigger needs a `count`",
        ));
    };
    Ok(Trigger::State {
        total,
        count: count.value,
    })
}

fn check_stop(written: &written::Trigger) -> Result<Trigger> {
    let only_after_edit = choose_or(&written.after, "occasion", &[("edit", true)], false)?;
    Ok(Trigger::Stop { only_after_edit })
}

fn call_trigger(written: &written::Trigger, rule: CallRule) -> Trigger {
    Trigger::Call {
        rule,
        count: written.count.as_ref().map(|count| count.value),
    }
}

fn is_true(switch: &Option<Spanned<bool>>) -> bool {
    switch.as_ref().is_some_and(|switch| switch.value)
}

fn required_pattern(written: &written::Trigger) -> Result<&Spanned<Texts>> {
    let kind = &written.r#type;
    match &written.pattern {
        Some(pattern) => Ok(pattern),
        None => Err(mistake(
            kind,
            format!("a `{}` trigger needs a `pattern`", kind.value),
        )),
    }
}

pub(super) fn parse_globs(texts: &Option<Spanned<Texts>>) -> Result<Vec<PathPattern>> {
    let patterns = parse_optional_list(texts, "glob", PathPattern::parse)?;
    Ok(patterns.into_iter().flatten().collect())
}

/// One expression that matches where any of `texts` does.
fn parse_expressions(texts: &Spanned<Texts>, case: Case) -> Result<Expression> {
    // Each is checked alone first, so that an error names the one that is wrong.
    let mut single = parse_list(texts, "regular expression", |text| {
        Expression::new(text, case)
    })?;
    if single.len() == 1 {
        return Ok(single.remove(0));
    }
    parse_expression(&format!("(?:{})", texts.value.0.join(")|(?:")), texts, case)
}

fn parse_expression<T>(text: &str, place: &Spanned<T>, case: Case) -> Result<Expression> {
    Expression::new(text, case).map_err(|cause| invalid(place, "regular expression", text, &cause))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_schema_lists_every_trigger_type_and_every_key() {
        let schema = schemars::schema_for!(written::Trigger).to_value();
        let properties = &schema["properties"];
        let names: Vec<&str> = TRIGGER_TYPES.iter().map(|kind| kind.name).collect();
        assert_eq!(properties["type"]["enum"], json!(names));
        for key in TRIGGER_TYPES.iter().flat_map(|kind| kind.keys) {
            assert!(properties.get(key).is_some(), "{key}");
        }
    }
}

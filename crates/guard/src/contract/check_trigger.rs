//! From a trigger as it is written to one that can be matched. Whatever could never match is an error.

use diagnostic::{Diagnostic, Result};

use super::{
    CallRule, MessageRule, PathRule, Total, Trigger,
    command::CommandPattern,
    expression::Expression,
    path::PathPattern,
    written::{self, Spanned, Texts, choose, mistake},
};
use crate::{effects::Use, host, wildcard};

type Check = fn(&written::Trigger) -> Result<Trigger>;

/// Each type with the keys that it takes.
const TYPES: [(&str, (&str, Check)); 7] = [
    ("tool", ("pattern, count", tool)),
    (
        "command",
        ("pattern, flags, exceptFlags, args, count", command),
    ),
    (
        "path",
        ("pattern, access, except, recursive, outside, count", path),
    ),
    ("content", ("pattern, path, except, count", content)),
    (
        "message",
        ("pattern, from, require, requireSource", message),
    ),
    ("state", ("pattern, count", state)),
    ("stop", ("after", stop)),
];

pub(super) fn check(trigger: &written::Trigger, warnings: &mut Vec<Diagnostic>) -> Result<Trigger> {
    let (keys, check) = choose(&trigger.r#type, "trigger type", &TYPES)?;
    let matches_all = trigger
        .pattern
        .as_ref()
        .is_some_and(|pattern| pattern.value.0 == ["*"]);
    for (key, place) in given_keys(trigger) {
        let is_taken =
            keys.split(", ").any(|taken| taken == key) || (key == "pattern" && matches_all);
        if !is_taken {
            let message = format!(
                "a `{}` trigger does nothing with `{key}`",
                trigger.r#type.value
            );
            return Err(Diagnostic { message, ..place }.with_hint(format!("it takes: {keys}")));
        }
    }
    let checked = check(trigger)?;
    if let (
        Trigger::Call {
            rule: CallRule::Tool(names),
            ..
        },
        Some(pattern),
    ) = (&checked, &trigger.pattern)
    {
        warnings.extend(names.iter().filter_map(|name| unknown_tool(name, pattern)));
    }
    Ok(checked)
}

fn given_keys(trigger: &written::Trigger) -> impl Iterator<Item = (&'static str, Diagnostic)> {
    fn given<T>(
        key: &'static str,
        value: &Option<Spanned<T>>,
    ) -> Option<(&'static str, Diagnostic)> {
        value.as_ref().map(|value| (key, mistake(value, "")))
    }
    [
        given("pattern", &trigger.pattern),
        given("count", &trigger.count),
        given("flags", &trigger.flags),
        given("exceptFlags", &trigger.except_flags),
        given("args", &trigger.args),
        given("access", &trigger.access),
        given("except", &trigger.except),
        given("recursive", &trigger.recursive),
        given("outside", &trigger.outside),
        given("path", &trigger.path),
        given("from", &trigger.from),
        given("require", &trigger.require),
        given("requireSource", &trigger.require_source),
        given("after", &trigger.after),
    ]
    .into_iter()
    .flatten()
}

pub(super) fn unknown_tool<T>(name: &str, place: &Spanned<T>) -> Option<Diagnostic> {
    let is_known =
        name.starts_with("mcp_") || host::tool_names().any(|known| wildcard::fits(name, known));
    (!is_known).then(|| {
        let hint = "that is right for a tool of a plugin or an MCP server; the portable names are shell, read, write and edit";
        mistake(place, format!("no host is known to have a tool `{name}`")).tolerated().with_hint(hint)
    })
}

fn tool(trigger: &written::Trigger) -> Result<Trigger> {
    let pattern = pattern(trigger)?;
    let names = each(pattern, "tool name", |name| {
        let is_a_slip =
            |known: &&str| strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase()) <= 1;
        match host::tool_names()
            .find(is_a_slip)
            .filter(|_| unknown_tool(name, pattern).is_some())
        {
            Some(known) => Err(format!("no host has it; did you mean `{known}`?")),
            None if name.is_empty() || name.contains([' ', '|', '(']) || name.contains(".*") => {
                Err("it must be one name, with `*` as a wildcard; a list gives several".to_owned())
            }
            None => wildcard::compile(name)
                .map(|_| name.to_owned())
                .map_err(|error| error.msg.to_owned()),
        }
    })?;
    Ok(call(trigger, CallRule::Tool(names)))
}

fn command(trigger: &written::Trigger) -> Result<Trigger> {
    let mut patterns = commands(pattern(trigger)?, &trigger.except_flags)?;
    for pattern in &mut patterns {
        pattern.any_flag = each_of(&trigger.flags, "flag", flag)?;
        pattern.any_argument = each_of(&trigger.args, "argument", |text| {
            wildcard::compile(text)
                .map(|_| text.to_owned())
                .map_err(|error| error.msg.to_owned())
        })?;
    }
    Ok(call(trigger, CallRule::Command(patterns)))
}

pub(super) fn commands(
    patterns: &Spanned<Texts>,
    except_flags: &Option<Spanned<Texts>>,
) -> Result<Vec<CommandPattern>> {
    let mut patterns = each(patterns, "command pattern", CommandPattern::new)?;
    for pattern in &mut patterns {
        pattern.no_flag = each_of(except_flags, "flag", flag)?;
    }
    Ok(patterns)
}

fn flag(flag: &str) -> Result<String, String> {
    if flag.starts_with('-') {
        Ok(flag.to_owned())
    } else {
        Err("it must start with `-`".to_owned())
    }
}

fn path(trigger: &written::Trigger) -> Result<Trigger> {
    let only_outside = is_on(&trigger.outside);
    if !only_outside {
        pattern(trigger)?;
    }
    let kinds = [
        ("read", Some(Use::Read)),
        ("write", Some(Use::Write)),
        ("delete", Some(Use::Delete)),
        ("any", None),
    ];
    let rule = PathRule {
        patterns: globs(&trigger.pattern)?,
        except: globs(&trigger.except)?,
        access: trigger
            .access
            .as_ref()
            .map(|access| choose(access, "access", &kinds))
            .transpose()?
            .flatten(),
        only_recursive: is_on(&trigger.recursive),
        only_outside,
    };
    Ok(call(trigger, CallRule::Path(rule)))
}

fn content(trigger: &written::Trigger) -> Result<Trigger> {
    let files = PathRule {
        patterns: globs(&trigger.path)?,
        except: globs(&trigger.except)?,
        ..PathRule::default()
    };
    Ok(call(
        trigger,
        CallRule::Content {
            expression: expression(pattern(trigger)?, false)?,
            files,
        },
    ))
}

fn message(trigger: &written::Trigger) -> Result<Trigger> {
    let requires_source = is_on(&trigger.require_source);
    let required = trigger.require.as_ref().map(|text| {
        Expression::new(&text.value, true)
            .map_err(|cause| invalid(text, "regular expression", &text.value, &cause))
    });
    let is_a_demand = requires_source || required.is_some();
    let pattern = if is_a_demand {
        trigger.pattern.as_ref()
    } else {
        Some(pattern(trigger)?)
    };
    let speakers = [
        ("user", (true, false)),
        ("agent", (false, true)),
        ("both", (true, true)),
    ];
    let (of_user, of_agent) = match &trigger.from {
        Some(from) => choose(from, "speaker", &speakers)?,
        None => (!is_a_demand, true),
    };
    let pattern = pattern
        .filter(|pattern| pattern.value.0 != ["*"])
        .map(|pattern| expression(pattern, true));
    Ok(Trigger::Message(MessageRule {
        of_user,
        of_agent,
        pattern: pattern.transpose()?,
        required: required.transpose()?,
        requires_source,
    }))
}

fn state(trigger: &written::Trigger) -> Result<Trigger> {
    let pattern = pattern(trigger)?;
    let name = Spanned::new(
        pattern.value.0.join(", "),
        pattern.referenced,
        pattern.defined,
    );
    let total = total_named(&name.value)
        .map_or_else(|| choose(&name, "session total", &Total::NAMES), Ok)?;
    let count = trigger
        .count
        .as_ref()
        .ok_or_else(|| mistake(&trigger.r#type, "a `state` trigger needs a `count`"))?;
    Ok(Trigger::State {
        total,
        count: count.value,
    })
}

/// `tool_calls` and `tool calls` mean `toolCalls`.
pub(super) fn total_named(name: &str) -> Option<Total> {
    let letters = name.replace([' ', '_', '-'], "");
    Total::NAMES
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(&letters))
        .map(|(_, total)| *total)
}

fn stop(trigger: &written::Trigger) -> Result<Trigger> {
    let after = trigger
        .after
        .as_ref()
        .map(|after| choose(after, "occasion", &[("edit", ())]))
        .transpose()?;
    Ok(Trigger::Stop {
        only_after_edit: after.is_some(),
    })
}

fn call(trigger: &written::Trigger, rule: CallRule) -> Trigger {
    Trigger::Call {
        rule,
        count: trigger.count.as_ref().map(|count| count.value),
    }
}

fn is_on(switch: &Option<Spanned<bool>>) -> bool {
    switch.as_ref().is_some_and(|switch| switch.value)
}

fn pattern(trigger: &written::Trigger) -> Result<&Spanned<Texts>> {
    let kind = &trigger.r#type;
    trigger.pattern.as_ref().ok_or_else(|| {
        mistake(
            kind,
            format!("a `{}` trigger needs a `pattern`", kind.value),
        )
    })
}

fn globs(patterns: &Option<Spanned<Texts>>) -> Result<Vec<PathPattern>> {
    Ok(each_of(patterns, "glob", PathPattern::parse)?
        .into_iter()
        .flatten()
        .collect())
}

fn expression(patterns: &Spanned<Texts>, ignores_case: bool) -> Result<Expression> {
    let mut each_alone = each(patterns, "regular expression", |text| {
        Expression::new(text, ignores_case)
    })?;
    if each_alone.len() == 1 {
        return Ok(each_alone.remove(0));
    }
    let joined = format!("(?:{})", patterns.value.0.join(")|(?:"));
    Expression::new(&joined, ignores_case)
        .map_err(|cause| invalid(patterns, "regular expression", &joined, &cause))
}

fn each<T>(
    texts: &Spanned<Texts>,
    what: &str,
    check: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>> {
    if texts.value.0.is_empty() {
        return Err(mistake(
            texts,
            format!("this list needs at least one {what}"),
        ));
    }
    texts
        .value
        .0
        .iter()
        .map(|text| check(text).map_err(|cause| invalid(texts, what, text, &cause)))
        .collect()
}

fn each_of<T>(
    texts: &Option<Spanned<Texts>>,
    what: &str,
    check: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>> {
    texts
        .as_ref()
        .map_or_else(|| Ok(Vec::new()), |texts| each(texts, what, check))
}

fn invalid<T>(place: &Spanned<T>, what: &str, text: &str, cause: &str) -> Diagnostic {
    mistake(place, format!("`{text}` is no {what}: {cause}"))
}

//! What the roles of docutils and Sphinx show, such as `` :func:`~ferry.book` ``. MyST has the same
//! roles.

use crate::format::{ANCHOR_PREFIX, scripts::Script};

/// What a role shows in a sentence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::format) struct Role {
    /// The text. It is empty if the role shows nothing.
    pub(in crate::format) text: String,
    pub(in crate::format) is_code: bool,
    /// Whether the text is raised or lowered.
    pub(in crate::format) script: Option<Script>,
    /// Whether the text is struck through.
    pub(in crate::format) is_struck: bool,
    /// The link's target. A path that starts with `/` starts at the folder of Sphinx's `conf.py`.
    pub(in crate::format) link: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RoleKind {
    Words,
    /// Code in which a backslash stands for itself.
    Verbatim,
    Code,
    /// Code with `{placeholders}`.
    Sample,
    /// The name of a button or a menu, where `&` marks the key that selects it.
    Interface,
    Script(Script),
    Struck,
    Hidden,
    /// A link to a file.
    Path,
    /// A link to a label or to a term of a glossary.
    Label,
    /// A link to a function, a class or another entry of a reference.
    Object,
    /// A document of a numbered series, whose name is the role in capitals.
    Series,
    /// A number in a project's issue tracker.
    Ticket,
    /// Words that may be followed by a target which the reader does not see.
    Titled,
}

/// The names of the roles of each kind, without their domain.
const ROLES: &[(RoleKind, &str)] = &[
    (
        RoleKind::Words,
        "abbr abbreviation ab acronym ac dfn emphasis strong title-reference title t \
         mailheader mimetype newsgroup manpage program bold italic underline small",
    ),
    (RoleKind::Verbatim, "code math m regexp"),
    (
        RoleKind::Code,
        "literal command kbd makevar expr texpr token",
    ),
    (RoleKind::Sample, "samp file"),
    (RoleKind::Interface, "guilabel menuselection"),
    (RoleKind::Script(Script::Raised), "sup superscript"),
    (RoleKind::Script(Script::Lowered), "sub subscript"),
    (RoleKind::Struck, "strike del strikethrough"),
    (
        RoleKind::Hidden,
        "raw raw-html raw-latex hidden comment octicon fa fas fab far icon material-regular \
         material-outlined cspan rspan",
    ),
    (RoleKind::Path, "doc download"),
    (RoleKind::Label, "ref numref term eq keyword"),
    (
        RoleKind::Object,
        "any attr class const confval data enum enumerator envvar exc func macro member meth mod \
         obj option struct type union var deco dir role",
    ),
    (RoleKind::Series, "pep rfc cve cwe"),
    (
        RoleKind::Ticket,
        "issue pr pull ticket bug gh bpo ghissue ghpull",
    ),
    (RoleKind::Titled, "index user ghuser pypi wikipedia"),
];

fn kind_of(name: &str) -> Option<RoleKind> {
    let has_name = |names: &str| names.split(' ').any(|known| known == name);
    let (kind, _) = ROLES.iter().find(|(_, names)| has_name(names))?;
    Some(*kind)
}

/// What the role called `role` shows for `content`, which is the text between its backticks.
pub(in crate::format) fn render(role: &str, content: &str) -> Role {
    let role = role.to_lowercase();
    let name = role.rsplit(':').next().unwrap_or_default();
    let mut shown = match kind_of(name) {
        Some(RoleKind::Words) => words(unescape(content)),
        Some(RoleKind::Verbatim) => code(content.to_owned()),
        Some(RoleKind::Code) => code(unescape(content)),
        Some(RoleKind::Sample) => code(unescape(content).replace("{{", "{").replace("}}", "}")),
        Some(RoleKind::Interface) => words(interface_text(content)),
        Some(RoleKind::Script(script)) => Role {
            script: Some(script),
            ..words(unescape(content))
        },
        Some(RoleKind::Struck) => Role {
            is_struck: true,
            ..words(unescape(content))
        },
        Some(RoleKind::Hidden) => Role::default(),
        Some(RoleKind::Path) => path(content),
        Some(RoleKind::Label) => label(content),
        Some(RoleKind::Object) => object(name, content),
        Some(RoleKind::Series) => series(name, content),
        Some(RoleKind::Ticket) => ticket(content),
        Some(RoleKind::Titled) => {
            let (title, target) = split_title(content);
            words(title.unwrap_or(target))
        }
        None => unknown(content),
    };
    // Intersphinx finds these targets in another project.
    if role.starts_with("external") {
        shown.link = None;
    }
    shown
}

/// The name under which a label or a term is an anchor. Case and wrapping do not matter in it.
pub(in crate::format) fn label_name(label: &str) -> String {
    let words: Vec<_> = label.split_whitespace().collect();
    words.join(" ").to_lowercase()
}

/// Whether a role names an entry of a reference that may belong to the current Python module.
pub(super) fn is_in_module(role: &str) -> bool {
    let name = role.strip_prefix("py:").unwrap_or(role);
    kind_of(name) == Some(RoleKind::Object)
        && !["mod", "envvar", "option", "confval", "any"].contains(&name)
}

/// Splits `Title <target>`. Content of another form is all target.
pub(in crate::format) fn split_title(content: &str) -> (Option<String>, String) {
    if let Some(inner) = content.strip_suffix('>')
        && let Some((title, target)) = inner.rsplit_once('<')
        && !title.trim().is_empty()
        && !title.ends_with('\\')
    {
        return (Some(unescape(title.trim_end())), unescape(target));
    }
    (None, unescape(content))
}

/// `text` without the backslashes that escape characters. An escaped space vanishes.
pub(super) fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            plain.push(character);
        } else if let Some(escaped) = characters.next()
            && !escaped.is_whitespace()
        {
            plain.push(escaped);
        }
    }
    plain
}

fn words(text: String) -> Role {
    Role {
        text,
        ..Role::default()
    }
}

fn code(text: String) -> Role {
    Role {
        is_code: true,
        ..words(text)
    }
}

fn interface_text(content: &str) -> String {
    let text = unescape(content).replace("-->", "‣");
    let mut plain = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let marks_key = character == '&' && characters.peek().is_some_and(|c| !c.is_whitespace());
        if marks_key {
            plain.extend(characters.next());
        } else {
            plain.push(character);
        }
    }
    plain
}

fn path(content: &str) -> Role {
    let (title, target) = split_title(content);
    // A target such as `python:library/os` lies in another project.
    let project_and_path = target.split_once(':').filter(|_| !target.contains("://"));
    let path = project_and_path.map_or(target.as_str(), |(_, path)| path);
    let mut role = words(title.unwrap_or_else(|| path.trim_start_matches(['/', '.']).to_owned()));
    if project_and_path.is_none() {
        role.link = Some(target);
    }
    role
}

fn label(content: &str) -> Role {
    let (title, target) = split_title(content);
    if let Some(unlinked) = target.strip_prefix('!') {
        return words(unlinked.to_owned());
    }
    Role {
        link: Some(format!("{ANCHOR_PREFIX}{}", label_name(&target))),
        ..words(title.unwrap_or(target))
    }
}

fn object(role: &str, content: &str) -> Role {
    let (title, target) = split_title(content.trim_start_matches('!'));
    let name = target.trim_start_matches('~');
    let text = title.unwrap_or_else(|| {
        let mut text = name.trim_start_matches('.');
        if target.trim_start_matches('.').starts_with('~') {
            text = text.rsplit(['.', ':']).next().unwrap_or(text);
        }
        match role {
            "func" | "meth" if !text.ends_with(')') => format!("{text}()"),
            "deco" => format!("@{text}"),
            _ => text.to_owned(),
        }
    });
    let mut shown = code(text);
    if !content.starts_with('!') {
        shown.link = Some(format!("{ANCHOR_PREFIX}{}", name.trim_end_matches("()")));
    }
    shown
}

fn series(role: &str, content: &str) -> Role {
    let (title, target) = split_title(content.trim_start_matches('!'));
    let (number, part) = target.split_once('#').unwrap_or((&target, ""));
    let series = role.to_uppercase();
    let text = match (title, part.strip_prefix("section-")) {
        (Some(title), _) => title,
        (None, Some(section)) => format!("{series} {number} Section {section}"),
        (None, None) => format!("{series} {number}"),
    };
    words(text)
}

fn ticket(content: &str) -> Role {
    match split_title(content) {
        (Some(title), _) => words(title),
        (None, number) if number.starts_with(|c: char| c.is_ascii_digit()) => {
            words(format!("#{number}"))
        }
        (None, other) => words(other),
    }
}

/// A role that a project defines mostly refers to one of its own kinds of entry, such as a setting.
fn unknown(content: &str) -> Role {
    // `Vec<T>` is no title with a target.
    let has_title = content.contains(" <") || content.contains("\n<");
    if !has_title && content.contains([' ', '\n', '<']) {
        return words(unescape(content));
    }
    Role {
        is_code: !has_title,
        ..object("", content)
    }
}

//! The errors that readers share. `format` is always the name of a format, such as "PDF".

use diagnostic::Diagnostic;

/// Says that `what`, which is the subject of the sentence, is larger than `max_bytes`.
pub(crate) fn too_large(what: &str, max_bytes: u64) -> Diagnostic {
    let limit = max_bytes >> 20;
    Diagnostic::error(
        "too-large",
        format!("{what} is over the size limit of {limit} MiB"),
    )
    .with_hint("split it, or list it under `compile.exclude` in beleg.yaml")
}

/// Says that the file is damaged, or is not what its extension claims.
pub(super) fn corrupt(format: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        "corrupt",
        format!("the file is corrupt or is no {format}: {cause}"),
    )
    .with_hint("export it again from the program that made it")
}

/// Says that the file cannot be opened without a password.
pub(super) fn encrypted(format: &str) -> Diagnostic {
    Diagnostic::error("encrypted", format!("the {format} is encrypted"))
        .with_hint("save a copy without the password")
}

/// Says that the file holds pictures but no text, as a scan does.
pub(super) fn image_only(format: &str) -> Diagnostic {
    Diagnostic::error(
        "image-only",
        format!("the {format} has no text, only images"),
    )
    .with_hint("add a text layer with an OCR program")
}

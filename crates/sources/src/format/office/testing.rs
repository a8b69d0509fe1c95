//! Builds Office files for tests.

use std::io::{Cursor, Write};

use proptest::{collection::vec, prelude::*, sample::Index};

/// An archive of named parts.
pub(in crate::format) fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive.start_file(*name, options).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A part with one relationship for each kind and target. The target serves as its id.
pub(in crate::format) fn relationships(targets: &[(&str, &str)]) -> String {
    let mut xml = String::from("<Relationships>");
    for (kind, target) in targets {
        let mode = if *kind == "hyperlink" {
            "External"
        } else {
            "Internal"
        };
        xml += &format!(
            "<Relationship Id='{target}' Type='x/{kind}' Target='{target}' TargetMode='{mode}'/>"
        );
    }
    xml + "</Relationships>"
}

/// Copies of `xml` with some attribute values replaced by extreme ones and some empty elements
/// taken out. They stay well-formed, so that they reach the reader.
pub(in crate::format) fn mangled(xml: String) -> impl Strategy<Value = String> {
    const VALUES: &[&str] = &[
        "",
        "0",
        "1",
        "-1",
        "9",
        "255",
        "4294967295",
        "9223372036854775807",
        "1e308",
        "é%9%",
        "XFD1048576",
        "A1:XFD1048576",
        "end",
    ];
    vec((any::<Index>(), any::<Index>(), any::<bool>()), 1..8).prop_map(move |changes| {
        let mut xml = xml.clone();
        for (position, value, removes) in changes {
            if removes {
                let ends: Vec<_> = xml.match_indices("/>").map(|(end, _)| end).collect();
                if !ends.is_empty() {
                    let end = *position.get(&ends);
                    xml.replace_range(xml[..end].rfind('<').unwrap()..end + 2, "");
                }
            } else {
                let mut pieces: Vec<&str> = xml.split('\'').collect();
                let index = position.index(pieces.len() / 2) * 2 + 1;
                pieces[index] = *value.get(VALUES);
                xml = pieces.join("'");
            }
        }
        xml
    })
}

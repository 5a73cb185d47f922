//! Finds the constants of a mapping that look like a path whose `$.` was forgotten.

use std::collections::BTreeMap;
use std::path::Path;

use deciding::Error;
use deciding::files::read_text;
use deciding::settings::read_toml;
use serde::Deserialize;
use toml::Spanned;

/// The parts that a mapping may give a constant.
const PARTS: [&str; 9] =
    ["property", "source", "subject", "revision", "request", "origin", "model", "prompt", "at"];
/// How the name of a member that holds a property ends. A property itself may well be called `name` or `date`.
const OF_PROPERTIES: [&str; 7] = ["field", "field_name", "property", "attribute", "key", "column", "label"];
/// How that of any other part ends.
const OF_OTHERS: [&str; 16] = [
    "id",
    "name",
    "key",
    "path",
    "file",
    "filename",
    "url",
    "doc",
    "document",
    "source",
    "subject",
    "entity",
    "revision",
    "version",
    "timestamp",
    "at",
];

type Table = BTreeMap<String, Spanned<toml::Value>>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tables {
    reply: Table,
    rows: Table,
}

/// A warning for each such constant. It gives every claim the same subject or source, and nothing else complains.
///
/// ```
/// let folder = tempfile::tempdir().unwrap();
/// std::fs::write(folder.path().join("map.toml"), "[rows]\nsubject = 'patient_id'").unwrap();
///
/// let warnings = groundrules::authoring::mapping_warnings(&folder.path().join("map.toml"))?;
/// assert!(warnings[0].contains("$.patient_id"));
/// # Ok::<(), groundrules::Error>(())
/// ```
pub fn mapping_warnings(file: &Path) -> Result<Vec<String>, Error> {
    let (Tables { reply, rows }, text) = (read_toml(file)?, read_text(file).map_err(Error::input)?);
    let mut constants: Vec<_> =
        reply.iter().chain(&rows).filter(|(part, _)| PARTS.contains(&part.as_str())).collect();
    constants.sort_by_key(|(_, written)| written.span().start);
    let warning = |(part, written): (&String, &Spanned<toml::Value>)| {
        let constant = written.get_ref().as_str().filter(|constant| looks_like_a_path(part, constant))?;
        let (line, path) =
            (1 + text[..written.span().start].matches('\n').count(), constant.trim_start_matches('.'));
        let above = text.lines().take(line - 1).last().unwrap_or_default();
        (!above.contains("allow(constant_as_path)")).then(|| format!(
            "warning[constant_as_path]: every `{part}` will be the very text `{constant}`\n --> {}:{line}\n  = help: to \
             read a member of that name, write `$.{path}`",
            file.display()
        ))
    };
    Ok(constants.into_iter().filter_map(warning).collect())
}

fn looks_like_a_path(part: &str, constant: &str) -> bool {
    if constant.starts_with('$') || constant.contains([' ', '/']) || (part, constant) == ("origin", "model") {
        return false;
    }
    let mut words = String::new();
    for (letter, last) in constant.chars().zip([' '].into_iter().chain(constant.chars())) {
        words.extend((letter.is_uppercase() && last.is_lowercase()).then_some('_'));
        words.extend(letter.to_lowercase());
    }
    let ends_with =
        |end: &str| words.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with(['_', '.']));
    let ends: &[&str] = if part == "property" { &OF_PROPERTIES } else { &OF_OTHERS };
    constant.starts_with('.')
        || constant.ends_with(']')
        || ends_with(part)
        || ends.iter().any(|end| ends_with(end))
}

//! Turns text files into the `source` events that a ledger lacks.

use std::path::{Component, Path, PathBuf};

use encoding_rs::Encoding;
use words::describe;

use crate::Error;
use crate::files::{Json, decode, read_bytes};
use crate::judge::Database;
use crate::ledger::now;

/// An event for each file whose text is not the current revision of the source with its path as id.
pub fn new_sources(
    files: &[PathBuf],
    encoding: Option<&'static Encoding>,
    database: &Database,
    warn: impl Fn(String),
) -> Result<Vec<Json<'static>>, Error> {
    let (log, at, mut events) = (database.log(), now(), Vec::new());
    for file in files {
        let unread = |cause: String| Error::input(format!("cannot add `{}`: {cause}", file.display()));
        let bytes = read_bytes(file).map_err(|error| unread(describe(&error)))?;
        if bytes.starts_with(b"%PDF-") || bytes.starts_with(b"PK\x03\x04") {
            return Err(unread("a source is plain text, so convert it first".into()));
        }
        let text = decode(&bytes, encoding).map_err(|error| unread(format!("{error}; pass `--encoding`")))?;
        if text.contains('\0') {
            return Err(unread("it has NUL bytes, so it is no plain text".into()));
        } else if text.trim().is_empty() {
            warn(format!("`{}` has no text", file.display()));
        }
        let id = id_of(file);
        let current = log.symbols.find(&id).and_then(|id| database.measured().current_source(id));
        if current.is_none_or(|source| source.text.as_deref() != Ok(&text)) {
            let kind = current.map(|source| log.text(source.kind)).filter(|&kind| kind != "document");
            let members = [
                ("type", "source".into()),
                ("id", id.into()),
                ("kind", kind.into()),
                ("at", at.as_str().into()),
            ];
            events.push(Json::object(members.into_iter().chain([("text", Json::Text(text))])).owned());
        }
    }
    Ok(events)
}

/// `./notes/a.txt` and `notes/a.txt` are one source.
fn id_of(file: &Path) -> String {
    let path: PathBuf = file.components().filter(|part| *part != Component::CurDir).collect();
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

//! Turns files into the `source` events that a ledger lacks.

use std::path::{Component, Path, PathBuf};

use encoding_rs::Encoding;
use words::describe;

use crate::Error;
use crate::files::{Json, read_bytes};
use crate::judge::Database;
use crate::ledger::now;
use crate::log::Folders;
use crate::log::document::{Shelf, Text, read_documents};
use crate::log::source::store;

/// An event for each file whose text is not the current revision of the source with its path as id.
pub fn new_sources(
    files: &[PathBuf],
    encoding: Option<&'static Encoding>,
    database: &Database,
    warn: impl Fn(String),
) -> Result<Vec<Json<'static>>, Error> {
    let (log, at, shelf) = (database.log(), now(), Shelf::default());
    let folders = Folders { log: Path::new(""), sources: None, encoding, shelf: &shelf };
    let mut new = Vec::new();
    for file in files {
        let unread = |cause: String| Error::input(format!("cannot add `{}`: {cause}", file.display()));
        let bytes = read_bytes(file).map_err(|error| unread(describe(&error)))?;
        let loaded = folders.open(bytes, Some(file.clone()));
        let (id, text) =
            (id_of(file), loaded.map_err(|error| unread(format!("{error}; pass `--encoding`")))?.text);
        if matches!(&text, Text::Plain(Ok(text)) if text.contains('\0')) {
            return Err(unread("it has NUL bytes, so it is no plain text".into()));
        }
        let current = log.symbols.find(&id).and_then(|id| database.measured().current_source(id));
        if current.is_none_or(|source| !is_same(&source.text, &text)) {
            new.push((
                id,
                current.map(|source| log.text(source.kind)).filter(|&kind| kind != "document"),
                text,
            ));
        }
    }
    read_documents(new.iter().map(|(.., text)| text));
    let event = |(id, kind, text): &(String, Option<&str>, Text)| {
        match (text.as_deref(), text.document().and_then(|_| text.map().unread().first().copied())) {
            (Err(cause), _) => warn(format!("`{id}` has no text at hand: {cause}")),
            (_, Some(unread)) => warn(format!("`{id}` was not read in full: {unread}")),
            (Ok(text), _) if text.trim().is_empty() => warn(format!("`{id}` has no text")),
            _ => {}
        }
        let members = [
            ("type", "source".into()),
            ("id", id.as_str().into()),
            ("kind", (*kind).into()),
            ("at", at.as_str().into()),
        ];
        let mut event = Json::object(members);
        store(text, if text.document().is_some() { id } else { "" }, &mut event);
        event.owned()
    };
    Ok(new.iter().map(event).collect())
}

/// A document is the same while its bytes are, however a later release would read them.
fn is_same(old: &Text, new: &Text) -> bool {
    match (old.document(), new.document()) {
        (Some(old), Some(new)) => old.sha256 == new.sha256,
        (None, None) => **old == **new,
        _ => false,
    }
}

/// `./notes/a.txt` and `notes/a.txt` are one source.
fn id_of(file: &Path) -> String {
    let path: PathBuf = file.components().filter(|part| *part != Component::CurDir).collect();
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

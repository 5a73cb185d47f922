//! Turns files into the `source` events that a ledger lacks.

use std::io;
use std::path::{Component, Path, PathBuf};

use deciding::Error;
use deciding::files::{Json, read_bytes};
use deciding::import::ReadOptions;
use deciding::ledger::now;
use deciding::log::Folders;
use deciding::log::document::{Shelf, Text, read_documents};
use deciding::log::scans::has_more;
use deciding::log::source::store;
use deciding::verdicts::Database;
use words::describe;

/// An event for each file whose text is not the current revision of the source with its path as id.
pub fn new_sources(
    files: &[PathBuf],
    options: &ReadOptions,
    database: &Database,
    warn: impl Fn(String),
) -> Result<Vec<Json<'static>>, Error> {
    let (log, at, shelf) = (database.log(), now(), Shelf::default());
    let logs = &Vec::from_iter(log.files.iter().filter_map(|name| Path::new(name).canonicalize().ok()));
    let folders =
        Folders { log: Path::new(""), sources: None, logs, encoding: options.encoding, shelf: &shelf };
    let mut new = Vec::new();
    for file in files {
        let unread = |cause: String| Error::input(format!("cannot add `{}`: {cause}", file.display()));
        let bytes = read_bytes(file).map_err(|error| unread(describe(&error)))?;
        let loaded = folders.open(bytes, file.canonicalize().ok()).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData => unread(format!("{error}; pass `--encoding`")),
            _ => unread(error.to_string()),
        });
        let (id, text) = (id_of(file), loaded?.text);
        if matches!(&text, Text::Plain(Ok(text)) if text.contains('\0')) {
            return Err(unread("it has NUL bytes, so it is no plain text".into()));
        }
        let current = log.symbols.find(&id).and_then(|id| database.measured().current_source(id));
        let awaits_ocr =
            |old: &Text| options.scanner.ocr.is_some() && old.document().is_some_and(|it| has_more(it));
        if current.is_none_or(|source| !is_same(&source.text, &text) || awaits_ocr(&source.text)) {
            new.push((
                id,
                current.map(|source| log.text(source.kind)).filter(|&kind| kind != "document"),
                text,
            ));
        }
    }
    read_documents(new.iter().map(|(.., text)| text));
    let mut documents = new.iter().filter_map(|(.., text)| text.document());
    documents
        .try_for_each(|it| options.scanner.read_all(it))
        .map_err(|error| Error::input(error.to_string()))?;
    let event = |(id, kind, text): &(String, Option<&str>, Text)| {
        match (text.as_deref(), text.unread()) {
            (Err(cause), _) => warn(format!("`{id}` has no text at hand: {cause}")),
            (_, Some(unread)) => warn(format!("`{id}` was not read in full: {unread}")),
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

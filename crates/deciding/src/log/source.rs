//! Checks a `source` event, and finds its text: in the event, in its bytes, or in the file that it names.

use std::borrow::Cow;
use std::sync::Arc;

use data_encoding::BASE64_MIME;

use super::document::{DocumentFile, Text};
use super::identity::{self, Digest, hex_sha256};
use super::members::{Members, Pairs};
use super::source_file::{Folders, Loaded, Unread};
use crate::files::Json;

/// In place of `text` or `path`: why the text is not at hand.
pub const ABSENT: &str = "_absent";
/// Beside the text of a PDF or a DOCX: the hash of its bytes, and its map.
const DOCUMENT: &str = "_document";
/// The name of the file that the text came from.
pub const FILE: &str = "_file";

pub struct SourceBody<'a> {
    pub id: &'a str,
    pub revision: Cow<'a, str>,
    pub kind: &'a str,
    pub file: &'a str,
    pub text: Text,
    /// The digest without `at`, which may differ between two lines for one revision.
    pub content: Digest,
}

impl<'a> SourceBody<'a> {
    pub fn check(members: &Members<'a>, fields: &Pairs, folders: Folders) -> Result<Self, String> {
        let id = members.required("id")?;
        let file = members.filled("path")?.or(members.filled(FILE)?).unwrap_or_default();
        let promised = members.optional("sha256")?.to_ascii_lowercase();
        let Loaded { text, bytes_sha256 } = load(members, file, folders)?;
        let hash = match &text {
            Text::Document(document) => document.sha256.clone(),
            plain => plain.as_ref().map_or_else(|_| promised.clone(), |text| hex_sha256(text.as_bytes())),
        };
        let (text, hash) =
            match promised.is_empty() || promised == hash || bytes_sha256.as_ref() == Some(&promised) {
                true => (text, hash),
                false => (Text::Plain(Err("the text differs from its `sha256`".to_owned())), promised),
            };
        let revision = members.filled("revision")?.map_or_else(|| Cow::Owned(hash.clone()), Cow::Borrowed);
        let kind = members.filled("kind")?.unwrap_or("document");
        let held = match &text {
            Text::Document(_) => ["document", &hash],
            Text::Plain(Err(cause)) => ["absent", cause],
            _ => ["text", &hash],
        };
        let data = fields.iter().flat_map(|(name, value)| [&**name, &**value]);
        let content = identity::of_texts(["source", id, &revision, kind].into_iter().chain(held).chain(data));
        Ok(Self { id, revision, kind, file, text, content })
    }

    /// Makes `event` need no file: a log may be written anywhere, so it takes the texts with it.
    pub fn store_in<'e>(&'e self, event: &mut Json<'e>) {
        self.strip(event);
        store(&self.text, self.file, event);
    }

    /// Leaves of `event` what names the source.
    pub fn strip<'e>(&'e self, event: &mut Json<'e>) {
        ["path", "text", "base64", "sha256"].into_iter().for_each(|name| event.remove(name));
        event.set("revision", Json::from(&*self.revision));
    }
}

/// Puts a text into a source's event, with all that is needed to judge by it.
pub fn store<'e>(text: &'e Text, file: &'e str, event: &mut Json<'e>) {
    if !file.is_empty() {
        event.set(FILE, file.into());
    }
    match &**text {
        Ok(text) => event.set("text", Json::from(&**text)),
        Err(cause) => event.set(ABSENT, cause.as_str().into()),
    }
    if let Some(document) = text.document() {
        event.set(DOCUMENT, document.to_stored());
    }
}

fn load(members: &Members, file: &str, folders: Folders) -> Result<Loaded, String> {
    let given = match (members.scalar("text")?, members.filled("path")?, members.filled(ABSENT)?) {
        (Some("") | None, Some(path), _) => {
            return match folders.load(path) {
                Ok(loaded) => Ok(loaded),
                Err(Unread::Absent(cause)) => Ok(Text::Plain(Err(cause)).into()),
                Err(Unread::Outside(cause)) => Err(cause),
            };
        }
        (Some(_), Some(_), _) => return Err("the source has both `text` and `path`".into()),
        (Some(text), None, _) => Ok(text.into()),
        (None, None, Some(cause)) => Err(cause.to_owned()),
        (None, None, None) => {
            let encoded = members.filled("base64")?.ok_or("the source has neither `text` nor `path`")?;
            let bytes =
                BASE64_MIME.decode(encoded.as_bytes()).map_err(|_| "the source's `base64` is no base64")?;
            return Ok(folders
                .open(bytes, None)
                .unwrap_or_else(|error| Text::Plain(Err(error.to_string())).into()));
        }
    };
    Ok(match members.get(DOCUMENT) {
        Json::Null => Text::Plain(given).into(),
        stored => {
            Text::Document(Arc::new(DocumentFile::stored(stored, given, folders.find(file).ok())?)).into()
        }
    })
}

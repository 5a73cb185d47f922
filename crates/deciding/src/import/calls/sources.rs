//! Gives the documents of a request their ids, and tells which of them a claim is drawn from.

use std::cell::OnceCell;

use data_encoding::BASE64;

use super::caveats::has_evidence;
use super::{Asked, Joiner, Name, SentText};
use crate::files::Json;
use crate::import::emitted::Emitted;
use crate::log::document::{Bytes, Text};
use crate::log::identity::hex_sha256;
use crate::log::reply::{Item, Reading, Statement};
use crate::log::source::FILE;

/// A source that a request was shown.
pub struct Shown<'a> {
    pub id: String,
    pub document: Option<&'a SentText>,
    /// Empty where the text comes from elsewhere, which then decides the revision.
    pub revision: String,
    /// Whether a file of `--sources` stands in place of what the request has.
    is_replaced: bool,
    /// That of its PDF or DOCX, if the request has one inside it.
    read: Option<Text>,
    /// Its message with spaces in place of all that is not the document, so that offsets and answers stay.
    blanked: Option<String>,
    /// What those spaces stand for.
    pub left_out: String,
    letters: OnceCell<String>,
}

impl Shown<'_> {
    pub fn text(&self) -> Option<&str> {
        let written = self.blanked.as_deref().or(self.document?.text.as_deref().ok());
        self.read.as_ref().map_or(written, |read| read.as_deref().ok())
    }

    pub fn has(&self, claim: &Statement) -> bool {
        has_evidence(claim, self.text().unwrap_or_default(), || self.letters())
    }

    pub fn is_from_a_file(&self) -> bool {
        self.is_replaced
    }

    pub fn letters(&self) -> &str {
        self.letters.get_or_init(|| letters(self.text().unwrap_or_default()))
    }

    pub fn input(&self) -> Json<'_> {
        Json::object([("source", self.id.as_str().into()), ("revision", Json::filled(&self.revision))])
    }
}

impl Joiner<'_> {
    /// A single document takes its request's name. Several are `NAME/TITLE`, or `NAME/N`.
    pub(super) fn shown<'a>(&self, asked: &'a Asked) -> Vec<Shown<'a>> {
        let name = if asked.source.is_empty() { asked.name.text() } else { &asked.source };
        let is_named = !asked.source.is_empty() || matches!(asked.name, Name::Given(_));
        let is_replaced = self.folder.is_some()
            && (is_named && asked.provider.is_batch() || self.folder.is_some_and(|folder| folder.has(name)));
        let shown = |id: String, document: Option<&'a SentText>| {
            let text = document.and_then(|document| document.text.as_ref().ok()).filter(|_| !is_replaced);
            let is_in_folder = self.folder.is_some_and(|folder| folder.has(name) || folder.has(&id));
            let file = document.and_then(|document| document.file.as_ref()).filter(|_| !is_in_folder);
            let revision =
                file.map(|file| &**file).or(text.map(String::as_bytes)).map(hex_sha256).unwrap_or_default();
            let read = file.map(|file| {
                Text::Document(self.shelf.get(revision.clone(), || Bytes::Given(file[..].into())))
            });
            // Which of several pictures a claim is drawn from shows only once they are read. A failure shows later.
            if let Some(document) =
                read.as_ref().and_then(Text::document).filter(|_| asked.documents.len() > 1)
            {
                _ = self.scanner.read_all(document);
            }
            let (blanked, left_out) =
                document.filter(|_| text.is_some()).and_then(|it| self.blanked(it)).unzip();
            let (left_out, letters) = (left_out.unwrap_or_default(), OnceCell::new());
            Shown { id, document, revision, is_replaced, read, blanked, left_out, letters }
        };
        match &asked.documents[..] {
            [] if !is_named => Vec::new(),
            [only] if is_named => vec![shown(name.to_owned(), Some(only))],
            all if all.is_empty() || self.folder.is_some_and(|folder| folder.has(name)) => {
                vec![shown(name.to_owned(), None)]
            }
            all => {
                let titles: hashbrown::HashSet<_> =
                    all.iter().map(|document| document.title.as_str()).collect();
                let has_titles = titles.len() == all.len() && !titles.contains("");
                let id = |number: usize, document: &SentText| match (is_named, has_titles) {
                    (true, true) => self.unused(format!("{name}/{}", document.title)),
                    (false, true) => document.title.clone(),
                    (false, false) if all.len() == 1 => name.to_owned(),
                    (_, false) => self.unused(format!("{name}/{number}")),
                };
                all.iter()
                    .enumerate()
                    .map(|(number, document)| shown(id(number, document), Some(document)))
                    .collect()
            }
        }
    }

    /// A text without its instructions and its doubtful end, and those parts; `None` if it has neither.
    fn blanked(&self, document: &SentText) -> Option<(String, String)> {
        let text = document.text.as_deref().ok()?;
        let kept =
            if document.is_message { self.templates.document(text, &document.blocks) } else { 0..text.len() };
        let end = kept.end.min(text.len() - document.doubtful_end).max(kept.start);
        let (before, after) = (&text[..kept.start], &text[end..]);
        let blank =
            |part: &str| String::from_iter(part.chars().map(|c| if c.is_whitespace() { c } else { ' ' }));
        let blanked = || {
            (
                blank(before) + &text[kept.start..end] + &blank(after),
                format!("{before}\n{}", &text[kept.end..]),
            )
        };
        (!before.is_empty() || !after.is_empty()).then(blanked)
    }

    /// The source's event, or a warning that it has no text.
    pub(super) fn source(&self, shown: &Shown) -> Option<Emitted<'static>> {
        let document = shown.document?;
        let content = match (&document.file, &document.text) {
            (Some(file), _) if shown.read.is_some() => {
                [("base64", BASE64.encode(file).into()), (FILE, Json::filled(&document.title))]
            }
            (_, Ok(_)) if !shown.revision.is_empty() => {
                let revision = shown.blanked.is_some().then_some(shown.revision.as_str());
                [("text", shown.text().into()), ("revision", revision.into())]
            }
            (_, Err(cause)) if self.folder.is_none() => return Some(Emitted::Warning((*cause).into())),
            _ => return None,
        };
        let kind = self.mapping.source.kind.as_deref().into();
        let names = [("type", "source".into()), ("id", shown.id.as_str().into()), ("kind", kind)];
        Some(Emitted::Event(Json::object(names.into_iter().chain(content)).owned()))
    }
}

/// Puts a source's id in place of a document's title, and gives a claim that names none of several
/// documents the one that has its quote. That only tells where to look: the evidence still decides.
/// Gives whether anything changed.
pub fn attribute(reading: &mut Reading, shown: &[Shown]) -> bool {
    let mut has_changed = false;
    for item in &mut reading.items {
        let Item::Claim(claim) = item else { continue };
        let found = if !claim.source.is_empty() {
            let mut titled =
                shown.iter().filter(|each| each.document.is_some_and(|it| it.title == claim.source));
            titled.next().filter(|_| titled.next().is_none())
        } else if shown.len() > 1 {
            holder(claim, shown)
        } else {
            None
        };
        if let Some(found) = found {
            claim.source = found.id.clone().into();
            has_changed = true;
        }
    }
    has_changed
}

fn holder<'s, 'a>(claim: &Statement, shown: &'s [Shown<'a>]) -> Option<&'s Shown<'a>> {
    let quote = &claim.quote;
    let loosely = || {
        let start = letters(
            quote.split(['…']).flat_map(|piece| piece.split("...")).find(|piece| !piece.trim().is_empty())?,
        );
        shown.iter().find(|each| each.letters().contains(&start))
    };
    let is_verbatim = |each: &&Shown| each.text().is_some_and(|text| text.contains(quote.trim()));
    let found = match claim.is_searched {
        true => shown.iter().find(|each| each.has(claim)),
        false => shown.iter().find(is_verbatim).or_else(loosely),
    };
    found.or_else(|| shown.iter().find(|each| each.text().is_none())).or(shown.first())
}

pub fn letters(text: &str) -> String {
    let mut letters = String::with_capacity(text.len());
    for letter in text.chars().filter(|letter| letter.is_alphanumeric()) {
        if letter.is_ascii() {
            letters.push(letter.to_ascii_lowercase())
        } else {
            letters.extend(letter.to_lowercase())
        }
    }
    letters
}

//! The passages that a query found, and those of them that a model selected.

use std::fmt;
use std::io::Read;

use deciding::files::decode;
use deciding::limits::REPLY_BYTES;
use deciding::{Error, Input};
use serde::Serialize;
use words::page::{DIM, Page, STRONG, paint};
use words::{counted, describe};

use crate::folder::{Folder, LeftOut};
use crate::ranking::{Passage, Query};
use crate::selection::{Offer, Selection};

const NOTICE: &str = "Passages are copied from their sources. This command does not summarize.";

/// Passages, copied from their sources. It displays as the text of `cite`, and serializes as its JSON.
#[derive(Serialize)]
pub struct Citations {
    query: String,
    notice: &'static str,
    passages: Vec<Passage>,
    searched: usize,
    left_out: Vec<LeftOut>,
    #[serde(skip_serializing_if = "Option::is_none")]
    selection: Option<Selection>,
    #[serde(skip)]
    offered: Vec<Passage>,
    #[serde(skip)]
    reply: Option<String>,
}

impl Folder {
    /// The `most` best passages that have one of the query's words.
    pub fn cite(&self, query: &str, most: usize) -> Result<Citations, Error> {
        let passages = Query::new(query)?.rank(&self.documents, most);
        if self.documents.is_empty() {
            return Err(Error::input(format!("the folder `{}` has no text to search", self.name)));
        }
        Ok(Citations {
            query: query.to_owned(),
            notice: NOTICE,
            offered: passages.clone(),
            passages,
            searched: self.documents.len(),
            left_out: self.left_out.clone(),
            selection: None,
            reply: None,
        })
    }
}

impl Citations {
    /// A prompt that asks a model to select among the passages.
    pub fn prompt(&self) -> String {
        self.offer().prompt()
    }

    /// The passages, that prompt and any reply, as a log for `std.verbatim`.
    pub fn log(&self) -> String {
        self.offer().log(self.reply.as_deref())
    }

    /// Keeps only the passages that a model's reply to the prompt selects.
    pub fn select(self, reply: &Input) -> Result<Self, Error> {
        let read = || {
            let mut bytes = Vec::new();
            reply.open()?.take(REPLY_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            decode(&bytes, None).map(String::from)
        };
        let reply = read().map_err(|error| {
            Error::input(format!("cannot read the reply `{}`: {}", reply.name(), describe(&error)))
        })?;
        let (passages, selection) = self.offer().judge(&reply)?;
        Ok(Self { passages, selection: Some(selection), reply: Some(reply), ..self })
    }

    /// Why the reply was not accepted whole, or `None` if it was.
    pub fn faults(&self) -> Option<Vec<String>> {
        let selection = self.selection.as_ref().filter(|selection| !selection.is_clean())?;
        let shape = r#"the reply is malformed; it should be like `[{"property": "passage", "value": "ID"}]`"#;
        let items = selection.not_accepted.iter().map(|item| match item.reasons.as_slice() {
            [] => format!("`{}` is a bad item", item.claim),
            reasons => format!("`{}` is {}: {}", item.claim, item.status, reasons.join(", ")),
        });
        Some((selection.outcome == "malformed").then(|| shape.to_owned()).into_iter().chain(items).collect())
    }

    fn offer(&self) -> Offer<'_> {
        Offer { query: &self.query, passages: &self.offered }
    }
}

impl fmt::Display for Citations {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut page = Page::default();
        for (passage, rank) in self.passages.iter().zip(1..) {
            let Passage { source, revision, start, end, score, .. } = passage;
            let on_page = passage.page.map(|number| format!("page {number}, ")).unwrap_or_default();
            let place =
                format!("  {on_page}characters {start}-{end}, revision {revision:.12}, score {score:.2}");
            page.line(0, [paint(STRONG, format!("{rank}. {source}")), paint(DIM, place)]);
            for line in passage.text.lines().flat_map(|line| line.split('\r')) {
                page.text(3, format!("> {}", line.replace('\t', "    ")));
            }
            page.blank();
        }
        let (found, files) = (counted(self.passages.len(), "passage"), counted(self.searched, "file"));
        let verb = if self.selection.is_some() { "selected from" } else { "found in" };
        let left_out = match self.left_out.len() {
            0 => String::new(),
            count => format!("; {} left out", counted(count, "more file")),
        };
        page.text(0, format!("{found} {verb} {files}{left_out}."));
        page.line(0, [paint(DIM, NOTICE)]);
        page.fmt(formatter)
    }
}

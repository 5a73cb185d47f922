//! Writes whatever was read as our own log. It needs no other file and no mapping to be judged alike.

use datalog::symbols::Symbols;
use hashbrown::HashSet;
use words::natural_order;

use super::read::{Kept, ReadError, gather};
use super::{Input, ReadOptions};
use crate::files::Json;
use crate::log::Log;
use crate::log::document::{Text, read_documents};
use crate::log::event::{Body, Event, Kind, ReceiptBody};
use crate::log::identity::Digest;
use crate::log::source::store;

/// An event as it will be written.
#[derive(Debug)]
struct Line {
    kind: Kind,
    /// Its id and, for a source, its revision.
    key: [String; 2],
    digest: Digest,
    text: String,
    /// A document that OCR may yet read more of, once all claims are known, with its event and its file's name.
    document: Option<(Json<'static>, Text, String)>,
}

impl Kept for Line {
    fn of_event(event: &Event, object: &Json) -> Option<Self> {
        let (kind, key) = match &event.body {
            Body::Source(source) => (Kind::Source, [source.id, &source.revision]),
            Body::Request(request) => (Kind::Request, [request.id, ""]),
            Body::Receipt(receipt) => (Kind::Receipt, [receipt.request, ""]),
            Body::Claim(claim) => (Kind::Claim, [&*claim.id, ""]),
            Body::Answer(answer) => (Kind::Answer, [answer.question, ""]),
        };
        let (text, document) = match &event.body {
            Body::Source(source) if source.text.document().is_some() => {
                let mut bare = object.borrowed();
                source.strip(&mut bare);
                (String::new(), Some((bare.owned(), source.text.clone(), source.file.to_owned())))
            }
            _ => (standing_alone(event, object), None),
        };
        Some(Self { kind, key: key.map(str::to_owned), digest: event.digest, text, document })
    }
}

/// The event as one line that needs no file.
pub fn standing_alone(event: &Event, object: &Json) -> String {
    let mut line = object.borrowed();
    match &event.body {
        Body::Source(source) => source.store_in(&mut line),
        Body::Receipt(ReceiptBody { reading: Some(reading), is_reading_given: true, .. }) => {
            line = reading.stored_in(object)
        }
        _ => {}
    }
    line.to_string()
}

/// The log, and its lines: sources, requests, receipts, claims and answers, each in natural order of id.
pub fn export(inputs: &[Input], options: &ReadOptions) -> Result<(Log, Vec<String>), ReadError> {
    let (gathered, lines) = gather::<Line>(inputs, options, Symbols::default())?;
    let mut lines: Vec<_> = lines.into_iter().map(|(_, line)| line).collect();
    let log = gathered.into_log(options)?;
    read_documents(lines.iter().filter_map(|line| Some(&line.document.as_ref()?.1)));
    for line in &mut lines {
        if let Some((event, text, file)) = line.document.take() {
            let mut event = event.borrowed();
            store(&text, &file, &mut event);
            line.text = event.to_string();
        }
    }
    if !log.bad_lines.is_empty() {
        let standing = standing(&log);
        lines.retain(|line| {
            line.kind == Kind::Answer || standing.contains(&(line.kind, &*line.key[0], &*line.key[1]))
        });
    }
    lines.sort_unstable_by(|a, b| {
        let order = a.kind.cmp(&b.kind).then_with(|| natural_order(&a.key[0], &b.key[0]));
        order.then_with(|| (a.digest, &a.text).cmp(&(b.digest, &b.text)))
    });
    lines.dedup_by_key(|line| line.digest);
    Ok((log, lines.into_iter().map(|line| line.text).collect()))
}

/// The keys of the events that no conflict has left out.
fn standing(log: &Log) -> HashSet<(Kind, &str, &str)> {
    let sources =
        log.sources.iter().map(|source| (Kind::Source, log.text(source.id), log.text(source.revision)));
    let requests = log.requests.iter().map(|request| (Kind::Request, log.text(request.id), ""));
    let received = log.requests.iter().filter(|request| request.receipt.is_some());
    let receipts = received.map(|request| (Kind::Receipt, log.text(request.id), ""));
    let claims =
        log.claims.iter().map(|claim| log.text(claim.id)).chain(log.bad_items.iter().map(|item| &*item.id));
    sources.chain(requests).chain(receipts).chain(claims.map(|id| (Kind::Claim, id, ""))).collect()
}

//! What a person should hear of a log, though it stops nothing.

use std::borrow::Cow;
use std::collections::BTreeMap;

use words::{counted, listed};

use super::mapping::{suggested_marks, suggestion, unjudged};
use crate::log::members::excerpt;
use crate::log::reply::is_boolean;
use crate::log::{Log, LogLine, Outcome};

/// How many malformed replies are looked at for one that a mapping would read.
const SAMPLES: usize = 50;

/// What the reading noticed.
#[derive(Default)]
pub struct Notes {
    /// For each warning, the lines that it is about.
    pub remarks: BTreeMap<Cow<'static, str>, Vec<LogLine>>,
    /// Each source that the folder of sources has no file for, with the cause.
    pub unfound_sources: Vec<(String, String)>,
    /// How many spans and records are no model calls, or were filtered out.
    pub left_aside: usize,
    pub has_reply_mapping: bool,
    /// Whether a mapping's marks or a folder say what the documents are.
    pub knows_documents: bool,
}

impl Notes {
    pub fn warnings(self, log: &Log) -> Vec<String> {
        let mut warnings: Vec<_> = of_lines(self.remarks, log)
            .chain(of_unquoted_records(log))
            .chain(of_unfit_replies(log, self.has_reply_mapping, self.knows_documents))
            .collect();
        if warnings.is_empty() {
            warnings.extend(of_missing_sources(log));
        }
        warnings.extend((self.left_aside > 0).then(|| {
            format!("left aside {} with no model call to judge", counted(self.left_aside, "record"))
        }));
        warnings
    }
}

fn of_lines(remarks: BTreeMap<Cow<'static, str>, Vec<LogLine>>, log: &Log) -> impl Iterator<Item = String> {
    remarks.into_iter().filter_map(|(warning, mut places)| {
        places.sort_unstable();
        places.dedup();
        let first = log.locate(*places.first()?);
        Some(match places.len() - 1 {
            0 => format!("{first}: {warning}"),
            more => format!("{first} and {}: {warning}", counted(more, "more line")),
        })
    })
}

fn of_unquoted_records(log: &Log) -> Option<String> {
    let mut leaves = log
        .claims
        .iter()
        .filter(|claim| !claim.path.is_empty() && !is_boolean(log.text(claim.value)))
        .peekable();
    (leaves.peek().is_some() && leaves.all(|leaf| leaf.quote.is_empty() && !leaf.is_searched)).then(|| {
        r#"no value of the records has a quote; `quote = "$"` under `[reply]` looks for them in the source"#.into()
    })
}

/// Rows name their sources, but seldom hold them.
fn of_missing_sources(log: &Log) -> Option<String> {
    let is_due = log.sources.is_empty() && log.unfound_sources.is_empty() && !log.claims.is_empty();
    is_due
        .then(|| "the log has no sources; `--sources DIR` takes them from files named after their ids".into())
}

/// Shows a reply that fits no shape, and a mapping that would read it. Where any reply gave claims, one
/// in prose is the model's slip and not a shape.
fn of_unfit_replies(log: &Log, has_mapping: bool, knows_documents: bool) -> Option<String> {
    let malformed = || log.requests.iter().filter(|request| request.outcome == Outcome::Malformed);
    let has_successes = log.requests.iter().any(|request| request.outcome == Outcome::Succeeded);
    if has_mapping && has_successes {
        return None;
    }
    let samples = malformed().take(SAMPLES).filter_map(|request| {
        let receipt = request.receipt.as_ref()?;
        let reply = receipt.reply.as_deref().filter(|reply| !has_successes || reply.contains('{'))?;
        let advice = match has_mapping {
            true => receipt.fault.as_deref()?.to_owned(),
            false => suggestion(reply)?,
        };
        Some((receipt.place, reply, advice))
    });
    let (place, reply, advice) = samples.min_by_key(|(_, reply, _)| !reply.contains('{'))?;
    let advice = if has_mapping { advice } else { with_its_limits(advice, reply, log, knows_documents) };
    let reply = excerpt(&reply.split_whitespace().take(200).collect::<Vec<_>>().join(" "));
    let shape = if has_mapping { "does not fit the mapping" } else { "fits no known shape" };
    Some(format!("{}: the reply `{reply}` {shape}; {advice}", log.locate(place)))
}

/// A suggestion says what it leaves unjudged, and keeps a prompt's instructions from passing for the document.
fn with_its_limits(mut mapping: String, reply: &str, log: &Log, knows_documents: bool) -> String {
    let mut limits = String::new();
    let names = unjudged(reply, &mapping);
    if !names.is_empty() {
        limits += &format!("; it leaves {} unjudged", excerpt(&listed(names)));
    }
    let is_from_prompts =
        log.requests.iter().any(|request| !matches!(log.field(&request.fields, "format"), "" | "rows"));
    let mut messages: Vec<_> =
        log.sources.iter().filter_map(|source| source.text.as_deref().ok()).take(SAMPLES).collect();
    messages.sort_unstable();
    messages.dedup();
    if is_from_prompts && !knows_documents && !messages.is_empty() {
        limits += match suggested_marks(&messages) {
            Some(marks) => {
                mapping = format!("{mapping}\n{marks}");
                "; check that its `[source]` leaves the whole document and none of the instructions"
            }
            None => {
                "; a value from instructions or examples beside the document would be accepted too, so cut any off with `after` and `before` under `[source]`"
            }
        };
    }
    format!("to read it, save `{mapping}` as a file for `--map`{limits}")
}

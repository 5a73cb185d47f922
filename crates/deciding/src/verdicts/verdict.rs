//! One claim's verdict, as the outputs show it.

use std::borrow::Cow;

use datalog::engine::{self, Wanted};
use datalog::symbols::Sym;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Database, Evaluation, Status};
use crate::log::{Claim, Outcome};
use crate::measure::pieces::LongGap;
use crate::measure::sighting::Sighting;

/// A claim and what the rules made of it. It serializes as a line of `eval --format jsonl`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict<'a> {
    /// The claim's id.
    pub claim: &'a str,
    /// Accepted, refused or unknown.
    pub status: Status,
    /// What the claim is about.
    pub subject: &'a str,
    /// What it says of the subject.
    pub property: &'a str,
    /// The value, as it was claimed.
    pub value: &'a str,
    /// The quote, as it was claimed.
    pub quote: &'a str,
    /// The id of the source that the quote should be in.
    pub source: &'a str,
    /// The revision of that source.
    pub revision: &'a str,
    /// The id of the request that it answers, or nothing.
    pub request: &'a str,
    /// What became of that request, if it names one.
    pub outcome: Option<&'static str>,
    /// Who gave the value: `model`, or else what stood in for one.
    pub origin: &'static str,
    /// Why it is refused.
    pub reasons: Vec<&'a str>,
    /// What holds it back, or may, if it is unknown.
    pub holds: Vec<&'a str>,
    /// What would settle it, if it is unknown.
    pub needs: Vec<Need<'a>>,
    /// The evidence as it was measured.
    #[serde(rename = "match")]
    pub evidence: Match<'a>,
    /// The claim's other fields by name. A list gives one pair for each item.
    #[serde(serialize_with = "as_object")]
    pub fields: Vec<(&'a str, &'a str)>,
    /// For a leaf of a record, its JSON Pointer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<&'a str>,
    /// The name of the source's file, if it came from one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<&'a str>,
    /// The people who upheld it on appeal, though its evidence only nearly fits.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub upheld_by: Vec<&'a str>,
    /// What speaks against it, in the document's words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<&'a str>,
}

/// An open question that keeps a claim unknown.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Need<'a> {
    /// The question's name, or `arithmetic` for a condition that could not be computed.
    pub question: &'a str,
    /// The name and value of each column of its key.
    #[serde(serialize_with = "as_object")]
    pub key: Vec<(&'a str, Cow<'a, str>)>,
    /// Why it is open, such as `unanswered`, `conflict` or `error`.
    pub cause: &'static str,
}

/// How a claim's quote stands in its source, and its value in its quote.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Match<'a> {
    /// The level of the quote, unless the source's text is not at hand.
    pub quote: Option<&'static str>,
    /// The level of the value.
    pub value: &'static str,
    /// Where the quote starts in the source, in code points.
    pub start: Option<u32>,
    /// Where it ends, exclusive.
    pub end: Option<u32>,
    /// How often it occurs at that level.
    pub count: u32,
    /// What an elided quote skips. A gap of more than 2,000 characters is given as its two ends.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) long_gaps: Vec<LongGap>,
    /// For a stale claim, the level of the quote in the current revision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current: Option<&'static str>,
    /// Whether the model gave no quote, so that any place here was found by a search for the value.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub searched: bool,
    /// The page on which the quote starts, counted from 1, if the source has pages. For one that OCR did not
    /// find, this and `box` give the place of what it read instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// The page that the model cites, if the quote is not on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wrong_page: Option<u32>,
    /// Where the quote stands on its page: left, top, right and bottom, in points.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub area: Option<[i32; 4]>,
    /// The words that say what the value is, such as its row's label and its column's headers. The nearest come first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<&'a str>,
    /// The furniture, footnote marks and hidden text that stand inside the quote's passage and not in the quote.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passed_over: Vec<&'a str>,
    /// Whether the quote is only in text that a reader cannot see.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
}

impl<'a> Verdict<'a> {
    /// To follow its status in a sentence.
    #[doc(hidden)]
    pub fn upheld_clause(&self) -> String {
        if self.upheld_by.is_empty() {
            String::new()
        } else {
            format!(", upheld by {}", self.upheld_by.join(" and "))
        }
    }

    #[doc(hidden)]
    pub fn of(evaluation: &'a Evaluation, position: usize, needs: &[engine::Need]) -> Self {
        let (database, log) = (evaluation.database(), evaluation.log());
        let claim = &log.claims[position];
        let source = database.measured().source(claim.source, claim.revision);
        // A correction is judged in its original's place, but no reply has it.
        let is_own = evaluation.original_of(position).is_none();
        let [request, path] = if is_own { [claim.request, claim.path] } else { [Sym::EMPTY; 2] };
        let outcome =
            database.measured().request(request).map_or(Outcome::Missing, |request| request.outcome);
        Self {
            claim: log.text(claim.id),
            status: evaluation.status(position),
            subject: log.text(claim.subject),
            property: log.text(claim.property),
            value: log.text(claim.value),
            quote: log.text(claim.quote),
            source: log.text(claim.source),
            revision: log.text(claim.revision),
            request: log.text(request),
            outcome: (!request.is_empty()).then(|| outcome.into()),
            origin: claim.origin.into(),
            upheld_by: evaluation.reviews.upheld_by(position, log),
            remarks: evaluation.remarks(position),
            reasons: evaluation.reasons(position),
            holds: evaluation.holds(position),
            needs: needs.iter().map(|need| Need::of(database, need)).collect(),
            evidence: Match::of(database, claim, position),
            fields: claim.fields.iter().map(|&(name, value)| (log.text(name), log.text(value))).collect(),
            path: (!path.is_empty()).then(|| log.text(path)),
            document: source.filter(|source| !source.file.is_empty()).map(|source| log.text(source.file)),
        }
    }
}

impl<'a> Need<'a> {
    #[doc(hidden)]
    pub fn of(database: &'a Database, need: &engine::Need) -> Self {
        let (program, symbols) = (database.program(), &database.model.symbols);
        let question = Self::question_of(database, need);
        match &need.wanted {
            Wanted::Answer { question: id, key } => {
                let key =
                    program.relations[*id].column_names().zip(key.iter().map(|value| value.plain(symbols)));
                Self { question, key: key.collect(), cause: need.cause }
            }
            Wanted::Repair(span) => {
                let key = vec![("rule", program.files.locate(*span).into()), ("error", need.cause.into())];
                Self { question, key, cause: "error" }
            }
        }
    }

    pub(super) fn question_of(database: &'a Database, need: &engine::Need) -> &'a str {
        match need.wanted {
            Wanted::Answer { question, .. } => &database.program().relations[question].name,
            Wanted::Repair(_) => "arithmetic",
        }
    }
}

impl<'a> Match<'a> {
    fn of(database: &'a Database, claim: &Claim, position: usize) -> Self {
        let measured = database.measured();
        let found = measured.quotes()[position];
        let span = found.and_then(|found| found.span);
        let (left_out, long_gaps) = measured.gaps(position).unwrap_or_default();
        let sighting = measured.sighting(position);
        let passed_over = sighting.and_then(|sighting| {
            let source = measured.source_text(claim)?;
            Some(sighting.passed_over().map(|bytes| source[bytes].trim()).collect())
        });
        let bytes = sighting
            .map(Sighting::bytes)
            .or(span.map(|span| span.bytes()))
            .or_else(|| measured.read_instead(position));
        let current = measured.is_stale(claim).then(|| measured.current_quote(position)).flatten();
        Self {
            quote: found.map(|found| found.level.into()),
            value: measured.values()[position].level.into(),
            start: span.map(|span| span.start),
            end: span.map(|span| span.end),
            count: found.map_or(0, |found| found.count),
            left_out,
            long_gaps,
            current: current.map(|found| found.level.into()),
            searched: claim.is_searched,
            page: bytes.as_ref().and_then(|bytes| measured.page(claim, bytes.start)),
            wrong_page: measured.wrong_page(position),
            area: bytes.and_then(|bytes| measured.box_of(position, bytes)),
            labels: measured.labels(position).map(|(_, words)| words).collect(),
            passed_over: passed_over.unwrap_or_default(),
            hidden: sighting.is_some_and(|sighting| sighting.is_hidden),
        }
    }
}

/// Neighbours that share a name become one list.
pub fn as_object<S: Serializer>(
    pairs: &[(impl Serialize + PartialEq, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut object = serializer.serialize_map(None)?;
    for same_name in pairs.chunk_by(|a, b| a.0 == b.0) {
        match same_name {
            [(name, value)] => object.serialize_entry(name, value)?,
            _ => object.serialize_entry(
                &same_name[0].0,
                &same_name.iter().map(|pair| &pair.1).collect::<Vec<_>>(),
            )?,
        }
    }
    object.end()
}

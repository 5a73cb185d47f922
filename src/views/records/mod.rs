//! Gives each record back in its own shape, with only what was accepted.

mod columns;
pub mod overview;
#[cfg(feature = "parquet")]
mod parquet;
mod sift;
mod write;

use datalog::symbols::Sym;
use hashbrown::{HashMap, HashSet};
use serde::{Serialize, Serializer};

use self::sift::{Fate, Sieve};
use crate::files::Json;
use crate::log::{self, CORRECTS, Claim, Log, Origin, Outcome, Request};
use crate::{Evaluation, Status};

/// How far a chain of corrections is followed, so that a cycle ends.
const MOST_CORRECTIONS: usize = 16;

/// What was accepted of one nested reply. It serializes as a line of `eval --records`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Record<'a> {
    /// What the record is about.
    pub subject: &'a str,
    /// The id of the request that it answers.
    pub request: &'a str,
    /// What became of that request. A record that is `truncated` lacks its end.
    pub outcome: &'static str,
    /// Its values as JSON, in its own shape and without quotes. Each leaf that was not accepted is null.
    #[serde(serialize_with = "as_json")]
    pub record: String,
    /// The JSON Pointers of the leaves that were refused, or that break the schema.
    pub refused: Vec<String>,
    /// Those of the leaves that are undecided.
    pub unknown: Vec<String>,
    /// Those of the leaves for which the model gave null or a blank text.
    pub empty: Vec<String>,
    /// Those of the leaves whose value is a person's correction, and not the model's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub corrected: Vec<String>,
    /// For each leaf that a person upheld on appeal, its pointer and who did, as in `/total by ada`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub upheld: Vec<String>,
    /// As [`record`](Self::record), but with the quotes of what was accepted, where the model put them.
    #[serde(skip)]
    pub with_quotes: String,
}

impl Evaluation {
    /// Each reply that was read as a record, in natural order of its request's id. One that a later attempt replaced
    /// is left out.
    ///
    /// ```
    /// # use groundrules::{Input, Options, Policy};
    /// let reply = Input::text("reply.json", r#"{"city": "Bern", "rooms": 7}"#);
    /// let options = Options::default().against("fixtures/formats/rows/sources/lease.txt");
    /// let evaluation = Policy::standard()?.evaluate(&[reply], &options)?;
    ///
    /// let record = evaluation.records().next().unwrap();
    /// assert_eq!(record.refused, ["/city", "/rooms"]);
    /// assert_eq!(record.record, r#"{"city":null,"rooms":null}"#);
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let (log, corrections) = (self.log(), corrections(self));
        let mut leaves: HashMap<Sym, Vec<(&Claim, Fate)>> = HashMap::new();
        for (position, leaf) in log.claims.iter().enumerate().filter(|(_, claim)| !claim.path.is_empty()) {
            let (status, correction) = (self.status(position), corrections.get(&leaf.id));
            let correction =
                correction.filter(|_| status == Status::Refused).map(|value| Fate::Corrected(value));
            leaves.entry(leaf.request).or_default().push((leaf, correction.unwrap_or(Fate::Judged(status))));
        }
        last_records(self).filter_map(move |(request, written)| {
            let leaves = leaves.remove(&request.id).unwrap_or_default();
            let mut record = Record {
                subject: leaves
                    .first()
                    .map_or_else(|| asked_about(log, request), |(leaf, _)| log.record_subject(leaf)),
                request: log.text(request.id),
                outcome: request.outcome.into(),
                upheld: leaves.iter().flat_map(|(leaf, _)| upheld(self, leaf)).collect(),
                ..Record::default()
            };
            let fates = leaves.into_iter().map(|(leaf, fate)| (log.text(leaf.path), fate)).collect();
            let json = Json::parse(&written.json).ok()?;
            let sifted = Sieve { keys: &written.keys, fates, record: &mut record }.sift(&json, "");
            Some(Record {
                record: sifted.plain.to_string(),
                with_quotes: sifted.quoted.to_string(),
                ..record
            })
        })
    }
}

/// The records, less those that a later attempt at the same subject and sources replaced with a whole one.
fn last_records(evaluation: &Evaluation) -> impl Iterator<Item = (&Request, &log::record::Record)> {
    let (log, measured, mut replaced) = (evaluation.log(), evaluation.database().measured(), HashSet::new());
    for (last, _) in log.records().filter(|(request, _)| request.outcome == Outcome::Succeeded) {
        // Of requests that retry each other, one must stay.
        if replaced.contains(&last.id) {
            continue;
        }
        let mut later = last;
        while let Some(earlier) = measured.request(later.retry_of)
            && (earlier.subject, &earlier.inputs) == (last.subject, &last.inputs)
            && earlier.id != last.id
            && replaced.insert(earlier.id)
        {
            later = earlier;
        }
    }
    log.records().filter(move |(request, _)| !replaced.contains(&request.id))
}

fn upheld(evaluation: &Evaluation, leaf: &Claim) -> Vec<String> {
    let (log, position) = (evaluation.log(), evaluation.database().measured().position(leaf.id));
    let names = position.into_iter().flat_map(|position| evaluation.reviews.upheld_by(position, log));
    names.map(|by| format!("{} by {by}", log.text(leaf.path))).collect()
}

fn asked_about<'a>(log: &'a Log, request: &Request) -> &'a str {
    match request.inputs.as_deref() {
        Some(&[(only, _)]) if request.subject.is_empty() => log.text(only),
        _ => log.text(request.subject),
    }
}

/// For each claim that people corrected, the value that was accepted in its place, unless they disagree.
fn corrections(evaluation: &Evaluation) -> HashMap<Sym, &str> {
    let (log, mut values) = (evaluation.log(), HashMap::<Sym, Option<&str>>::new());
    let corrected = |claim: &Claim| {
        let old =
            evaluation.position(log.field(&claim.fields, CORRECTS)).map(|position| &log.claims[position]);
        old.filter(|old| {
            claim.origin == Origin::Person && (old.subject, old.property) == (claim.subject, claim.property)
        })
    };
    for (position, claim) in log.claims.iter().enumerate().filter(|(_, claim)| claim.origin == Origin::Person)
    {
        // A correction may itself have been corrected.
        let first =
            std::iter::successors(corrected(claim), |old| corrected(old)).take(MOST_CORRECTIONS).last();
        if let Some(first) = first.filter(|_| evaluation.status(position) == Status::Accepted) {
            let value = Some(log.text(claim.value));
            values
                .entry(first.id)
                .and_modify(|other| *other = other.filter(|_| *other == value))
                .or_insert(value);
        }
    }
    values.into_iter().filter_map(|(claim, value)| Some((claim, value?))).collect()
}

/// The text is JSON already, and its numbers keep their digits.
fn as_json<S: Serializer>(json: &str, serializer: S) -> Result<S::Ok, S::Error> {
    let raw: &serde_json::value::RawValue = serde_json::from_str(json).map_err(serde::ser::Error::custom)?;
    raw.serialize(serializer)
}

//! Gives each record back in its own shape, with only what was accepted.

mod columns;
pub mod overview;
#[cfg(feature = "parquet")]
mod parquet;
mod write;

use datalog::symbols::Sym;
use hashbrown::HashMap;
use serde::{Serialize, Serializer};

use crate::files::Json;
use crate::log::Request;
use crate::log::record::{RecordKeys, pointer_to};
use crate::{Evaluation, Status};

/// What was accepted of one nested reply. It serializes as a line of `eval --records`.
#[derive(Clone, Debug, Serialize)]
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
    /// As [`record`](Self::record), but with the quotes of what was accepted, where the model put them.
    #[serde(skip)]
    pub with_quotes: String,
}

/// A record as it was written, and the claims that its leaves became.
pub struct Judged<'a> {
    pub evaluation: &'a Evaluation,
    pub request: &'a Request,
    pub subject: &'a str,
    pub written: Json<'a>,
    pub keys: &'a RecordKeys,
    /// The position of each leaf's claim, by its path.
    pub claims: HashMap<&'a str, usize>,
}

impl Evaluation {
    /// Each reply that was read as a record, in natural order of its request's id.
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
        judged(self).map(|judged| judged.accepted())
    }
}

pub fn judged(evaluation: &Evaluation) -> impl Iterator<Item = Judged<'_>> {
    let log = evaluation.log();
    let mut leaves: HashMap<Sym, Vec<usize>> = HashMap::new();
    for (position, claim) in log.claims.iter().enumerate().filter(|(_, claim)| !claim.path.is_empty()) {
        leaves.entry(claim.request).or_default().push(position);
    }
    log.records().filter_map(move |(request, record)| {
        let leaves = leaves.remove(&request.id).unwrap_or_default();
        let asked_about = || match request.inputs.as_deref() {
            Some(&[(only, _)]) if request.subject.is_empty() => log.text(only),
            _ => log.text(request.subject),
        };
        Some(Judged {
            evaluation,
            request,
            subject: leaves.first().map_or_else(asked_about, |&first| log.record_subject(&log.claims[first])),
            written: Json::parse(&record.json).ok()?,
            keys: &record.keys,
            claims: leaves
                .into_iter()
                .map(|position| (log.text(log.claims[position].path), position))
                .collect(),
        })
    })
}

impl<'a> Judged<'a> {
    fn accepted(&self) -> Record<'a> {
        let mut record = Record {
            subject: self.subject,
            request: self.evaluation.log().text(self.request.id),
            outcome: self.request.outcome.into(),
            record: String::new(),
            refused: Vec::new(),
            unknown: Vec::new(),
            empty: Vec::new(),
            with_quotes: String::new(),
        };
        let Sifted { plain, quoted, .. } = self.sift(&self.written, "", &mut record);
        Record { record: plain.to_string(), with_quotes: quoted.to_string(), ..record }
    }

    /// Lists the leaves under `node` that are left out in `record`.
    fn sift<'j>(&self, node: &'j Json<'j>, path: &str, record: &mut Record) -> Sifted<'j> {
        if let Some(value) = self.keys.unwrapped(node).filter(|_| !path.is_empty()) {
            let inner = self.sift(value, path, record);
            let mut wrapper = node.borrowed();
            if let Json::Object(members) = &mut wrapper
                && let Some((_, value)) = members.iter_mut().find(|(name, _)| *name == self.keys.value)
            {
                *value = inner.quoted;
            }
            // The model's own way to say that it found nothing may be a wrapper around null.
            let is_kept = inner.has_accepted || value.is_null();
            return Sifted { quoted: if is_kept { wrapper } else { Json::Null }, ..inner };
        }
        let (mut plain, mut quoted, mut has_accepted) = (Vec::new(), Vec::new(), false);
        match node {
            Json::List(elements) => {
                for (index, element) in elements.iter().enumerate() {
                    let inner = self.sift(element, &pointer_to(path, &index.to_string()), record);
                    has_accepted |= inner.has_accepted;
                    plain.push(inner.plain);
                    quoted.push(inner.quoted);
                }
                Sifted { plain: Json::List(plain), quoted: Json::List(quoted), has_accepted }
            }
            Json::Object(members) => {
                let (quotes, data): (Vec<_>, Vec<_>) =
                    members.iter().partition(|(name, _)| self.keys.is_quote(node, name));
                for (name, member) in &data {
                    let inner = self.sift(member, &pointer_to(path, name), record);
                    has_accepted |= inner.has_accepted;
                    plain.push(inner.plain);
                    quoted.push(inner.quoted);
                }
                quoted.extend(
                    quotes.iter().map(|(_, quote)| if has_accepted { quote.borrowed() } else { Json::Null }),
                );
                let named = |values: Vec<Json<'j>>| {
                    Json::Object(
                        data.iter().chain(&quotes).map(|(name, _)| (&**name).into()).zip(values).collect(),
                    )
                };
                Sifted { plain: named(plain), quoted: named(quoted), has_accepted }
            }
            leaf => {
                match self.claims.get(path).map(|&position| self.evaluation.status(position)) {
                    Some(Status::Accepted) => {
                        return Sifted {
                            plain: leaf.borrowed(),
                            quoted: leaf.borrowed(),
                            has_accepted: true,
                        };
                    }
                    Some(Status::Unknown) => record.unknown.push(path.to_owned()),
                    None if leaf.text().trim().is_empty() => record.empty.push(path.to_owned()),
                    _ => record.refused.push(path.to_owned()),
                }
                Sifted::default()
            }
        }
    }
}

/// A node with only its accepted leaves: without their quotes, and with them.
#[derive(Default)]
struct Sifted<'j> {
    plain: Json<'j>,
    quoted: Json<'j>,
    has_accepted: bool,
}

/// The text is JSON already, and its numbers keep their digits.
fn as_json<S: Serializer>(json: &str, serializer: S) -> Result<S::Ok, S::Error> {
    let raw: &serde_json::value::RawValue = serde_json::from_str(json).map_err(serde::ser::Error::custom)?;
    raw.serialize(serializer)
}

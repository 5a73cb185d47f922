//! Describes each claim that the page holds for the scripts.

use datalog::value::Value;
use deciding::policy::Standard;
use deciding::review::{QuestionKey, label_questions};
use deciding::views::explain::{brief_text, remedy};
use deciding::{Evaluation, Status};
use evidence::meaning;
use hashbrown::HashSet;
use serde::Serialize;

use crate::near_misses::{Miss, Search};
use crate::omissions::{MOST_FIELDS, Omissions};
use crate::pool::{Text, Texts};
use crate::proofs::Proof;
use crate::questions::{Question, said};
use crate::review::{Spots, is_in_doubt};
use crate::room::labels;
use crate::sources::QuoteSpan;

const MOST_LABELS: usize = 2;

#[derive(Serialize)]
pub struct Claim {
    #[serde(skip)]
    pub position: usize,
    status: Status,
    /// Its id, subject, property, value, quote, source, revision, request, outcome, origin and line.
    cells: Vec<Text>,
    /// Why it is not accepted.
    labels: Vec<Text>,
    /// The levels of its quote, of its value, and of its quote in the current revision.
    levels: Vec<Text>,
    occurrences: u32,
    /// Where it is in its record.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Text>,
    /// Whether it has no quote, and its value was looked for.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    sought: bool,
    /// The id of its review, under which it can be corrected, and what people said to that.
    #[serde(skip_serializing_if = "Option::is_none")]
    review: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    said: Vec<Vec<Text>>,
    /// Whether it is one of the values that wait for a person.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    doubt: bool,
    /// For a correction, the id of the claim whose place it takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    original: Option<Text>,
    /// Whether another claim stands in its place.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    displaced: bool,
    /// What speaks against it, in the document's words, and the labels of its place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<Text>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stands_at: Vec<Text>,
    /// The question whether its label names its field.
    #[serde(skip_serializing_if = "Option::is_none")]
    naming: Option<Question>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    upheld_by: Vec<Text>,
    /// Where its property takes one value: the same for all values that say the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    meaning: Option<Text>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fields: Vec<[Text; 2]>,
    /// What to do about the needs that no answer settles.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remedies: Vec<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    miss: Option<Miss>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unsearched: bool,
    /// The name of its source's file, and the page of its quote.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<u32>,
    #[serde(flatten)]
    spots: Spots,
    /// Whether its quote is only in text that a reader cannot see.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
    #[serde(flatten)]
    place: Option<QuoteSpan>,
    #[serde(flatten)]
    proof: Option<Proof>,
}

/// One entry for each chosen claim, in the same order. The proofs may end early.
pub struct Findings {
    pub near_misses: Vec<Search>,
    pub places: Vec<Option<QuoteSpan>>,
    pub proofs: Vec<Proof>,
    pub spots: Vec<Spots>,
}

/// In natural order of ids.
pub fn describe(
    evaluation: &Evaluation,
    chosen: &[usize],
    Findings { near_misses, places, proofs, spots }: Findings,
    texts: &mut Texts,
    omissions: &mut Omissions,
) -> Vec<Claim> {
    let (log, verdict_of) = (evaluation.log(), evaluation.verdict_maker());
    let (database, mut claims) = (evaluation.database(), Vec::new());
    let single_valued = Standard::SingleValued.find(database.program()).map(|id| database.model.table(id));
    let single_valued: HashSet<Value> =
        single_valued.iter().flat_map(|table| (0..table.len()).map(|row| table.row(row)[0])).collect();
    let (mut proofs, namings) = (proofs.into_iter(), label_questions(database));
    let findings = near_misses.into_iter().zip(places).zip(spots);
    for (&position, ((search, place), spots)) in chosen.iter().zip(findings) {
        let verdict = verdict_of(position);
        let (found, fields) = (&verdict.evidence, verdict.fields.iter().take(MOST_FIELDS));
        omissions.fields += verdict.fields.len() - fields.len();
        let needs = evaluation.needs(position).iter();
        let mut remedies = texts.add_all(needs.filter_map(|need| remedy(database, need)));
        remedies.dedup();
        let review = QuestionKey::review_of(&log.claims[position], database);
        let original = evaluation.original_of(position);
        let displaced = evaluation.in_place_of(original.unwrap_or(position)) != position;
        let has_one_value = single_valued.contains(&Value::from(log.claims[position].property));
        claims.push(Claim {
            position,
            status: verdict.status,
            cells: texts.add_all([
                verdict.claim,
                verdict.subject,
                verdict.property,
                verdict.value,
                verdict.quote,
                verdict.source,
                &brief_text(verdict.revision),
                verdict.request,
                verdict.outcome.unwrap_or_default(),
                verdict.origin,
                &log.locate(log.claims[position].place),
            ]),
            labels: texts.add_all(labels(evaluation, position)),
            levels: texts
                .add_all([found.quote, Some(found.value), found.current].map(Option::unwrap_or_default)),
            occurrences: found.count,
            upheld_by: texts.add_all(&verdict.upheld_by),
            path: Some(log.text(log.claims[position].path))
                .filter(|path| !path.is_empty())
                .map(|path| texts.add(path)),
            sought: found.searched,
            said: review.as_ref().map(|review| said(review, database, texts)).unwrap_or_default(),
            doubt: !displaced && is_in_doubt(evaluation, position),
            original: original.map(|at| texts.add(log.text(log.claims[at].id))),
            displaced,
            remarks: texts.add_all(&verdict.remarks),
            stands_at: texts.add_all(found.labels.iter().take(MOST_LABELS)),
            naming: namings.get(&log.claims[position].id).map(|key| Question::of(key, database, texts)),
            review: review.map(|review| review.id(database)),
            meaning: has_one_value.then(|| texts.add(&meaning(verdict.value))),
            fields: fields.map(|(name, value)| [texts.add(name), texts.add(value)]).collect(),
            miss: search.found().map(|near| Miss::of(near, texts)),
            unsearched: matches!(search, Search::PastLimit),
            file: verdict.document.map(|name| texts.add(name)),
            page: found.page,
            spots,
            hidden: found.hidden,
            remedies,
            place,
            proof: proofs.next(),
        });
    }
    claims.sort_unstable_by_key(|claim| claim.position);
    claims
}

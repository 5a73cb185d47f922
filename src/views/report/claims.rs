//! Describes each claim that the page holds for the scripts.

use datalog::value::Value;
use evidence::meaning;
use hashbrown::HashSet;
use serde::Serialize;

use super::near_misses::{Miss, Search};
use super::omissions::{MOST_FIELDS, Omissions};
use super::pictures::Picture;
use super::pool::{Text, Texts};
use super::proofs::Proof;
use super::room::labels;
use super::sources::Place;
use crate::review::QuestionKey;
use crate::views::explain::{brief_text, remedy};
use crate::{Evaluation, Status};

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
    /// The id of its review, under which it can be corrected, and whether somebody approved it.
    #[serde(skip_serializing_if = "Option::is_none")]
    review: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    approved: bool,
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
    document: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pictures: Vec<Picture>,
    /// Whether its quote is only in text that a reader cannot see.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hidden: bool,
    #[serde(flatten)]
    place: Option<Place>,
    #[serde(flatten)]
    proof: Option<Proof>,
}

/// One entry for each chosen claim, in the same order.
pub struct Findings {
    pub near_misses: Vec<Search>,
    pub places: Vec<Option<Place>>,
    pub proofs: Vec<Option<Proof>>,
    pub pictures: Vec<Vec<Picture>>,
}

/// In natural order of ids.
pub fn describe(
    evaluation: &Evaluation,
    chosen: &[usize],
    Findings { near_misses, places, proofs, pictures }: Findings,
    texts: &mut Texts,
    omissions: &mut Omissions,
) -> Vec<Claim> {
    let (log, verdict_of) = (evaluation.log(), evaluation.verdict_maker());
    let (database, mut claims) = (evaluation.database(), Vec::new());
    let single_valued = database.program().find_in_packs("single_valued").map(|id| database.model.table(id));
    let single_valued: HashSet<Value> =
        single_valued.iter().flat_map(|table| (0..table.len()).map(|row| table.row(row)[0])).collect();
    let findings = near_misses.into_iter().zip(places).zip(proofs).zip(pictures);
    for (&position, (((search, place), proof), pictures)) in chosen.iter().zip(findings) {
        let verdict = verdict_of(position);
        let (found, fields) = (&verdict.evidence, verdict.fields.iter().take(MOST_FIELDS));
        omissions.fields += verdict.fields.len() - fields.len();
        let needs = evaluation.needs(position).iter();
        let mut remedies = texts.add_all(needs.filter_map(|need| remedy(database, need)));
        remedies.dedup();
        let review = QuestionKey::review_of(&log.claims[position], database);
        let said = review.iter().flat_map(|review| review.standing(database));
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
            path: verdict.path.map(|path| texts.add(path)),
            sought: found.searched,
            approved: said.into_iter().any(|one| one.answer.plain(&log.symbols) == "approved"),
            review: review.map(|review| review.id(database)),
            meaning: has_one_value.then(|| texts.add(&meaning(verdict.value))),
            fields: fields.map(|(name, value)| [texts.add(name), texts.add(value)]).collect(),
            miss: search.found().map(|near| Miss::of(near, texts)),
            unsearched: matches!(search, Search::PastLimit),
            document: verdict.document.map(|name| texts.add(name)),
            page: found.page,
            pictures,
            hidden: found.hidden,
            remedies,
            place,
            proof,
        });
    }
    claims.sort_unstable_by_key(|claim| claim.position);
    claims
}

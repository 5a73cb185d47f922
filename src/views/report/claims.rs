//! Chooses the claims that the page holds, and describes each for the scripts.

use evidence::Change;
use hashbrown::HashSet;
use serde::Serialize;

use super::near_misses::Search;
use super::omissions::{MOST_FIELDS, Omissions};
use super::pool::{Text, Texts};
use super::proofs::Proof;
use super::sources::Place;
use crate::log::Origin;
use crate::review::OpenQuestion;
use crate::views::explain::{brief_text, remedy};
use crate::{Evaluation, Status};

#[derive(Serialize)]
pub struct Claim {
    #[serde(skip)]
    pub position: usize,
    status: Status,
    /// Its id, subject, property, value, quote, source, revision, request, outcome, origin and line.
    cells: Vec<Text>,
    /// Its reasons if it is refused, and its holds if it is unknown.
    labels: Vec<Text>,
    /// The levels of its quote, of its value, and of its quote in the current revision.
    levels: Vec<Text>,
    occurrences: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    skipped: Vec<Text>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fields: Vec<[Text; 2]>,
    /// What to do about the needs that no answer settles.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remedies: Vec<Text>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diff: Vec<(&'static str, Text)>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unsearched: bool,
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
}

/// The positions of the claims that most need a reader, first to last. Every limit is spent in this order.
pub fn choose(
    evaluation: &Evaluation,
    asked: &[OpenQuestion],
    most: usize,
    omissions: &mut Omissions,
) -> Vec<usize> {
    let asked_about: HashSet<usize> =
        asked.iter().filter_map(|open| open.own_claim(evaluation.database())).collect();
    let mut positions: Vec<usize> = (0..evaluation.claim_count()).collect();
    positions.sort_by_cached_key(|position| {
        let is_models = evaluation.log().claims[*position].origin == Origin::Model;
        let status = evaluation.status(*position);
        (!asked_about.contains(position), std::cmp::Reverse(status), is_models)
    });
    let rest = positions.split_off(most.min(positions.len()));
    omissions.claims = [Status::Unknown, Status::Refused, Status::Accepted]
        .map(|status| (status, rest.iter().filter(|&&at| evaluation.status(at) == status).count()))
        .into();
    positions
}

/// In natural order of ids.
pub fn describe(
    evaluation: &Evaluation,
    chosen: &[usize],
    Findings { near_misses, places, proofs }: Findings,
    texts: &mut Texts,
    omissions: &mut Omissions,
) -> Vec<Claim> {
    let (log, verdict_of) = (evaluation.log(), evaluation.verdict_maker());
    let mut claims = Vec::new();
    for (((&position, search), place), proof) in chosen.iter().zip(near_misses).zip(places).zip(proofs) {
        let verdict = verdict_of(position);
        let (found, fields) = (&verdict.evidence, verdict.fields.iter().take(MOST_FIELDS));
        omissions.fields += verdict.fields.len() - fields.len();
        let needs = evaluation.needs(position).iter();
        let mut remedies = texts.add_all(needs.filter_map(|need| remedy(evaluation.database(), need)));
        remedies.dedup();
        let diff = search.found().into_iter().flat_map(|near| &near.words);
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
            labels: texts.add_all(verdict.reasons.iter().chain(&verdict.holds)),
            levels: texts
                .add_all([found.quote, Some(found.value), found.current].map(Option::unwrap_or_default)),
            occurrences: found.count,
            skipped: texts.add_all(&found.left_out),
            fields: fields.map(|(name, value)| [texts.add(name), texts.add(value)]).collect(),
            diff: diff.map(|(change, words)| (side(*change), texts.add(words))).collect(),
            unsearched: matches!(search, Search::PastLimit),
            remedies,
            place,
            proof,
        });
    }
    claims.sort_unstable_by_key(|claim| claim.position);
    claims
}

fn side(change: Change) -> &'static str {
    match change {
        Change::Same => "both",
        Change::OnlyInQuote => "quote",
        Change::OnlyInSource => "source",
    }
}

//! All that the scripts read.

use deciding::certify::SampledClaim;
use deciding::review::open_questions;
use deciding::{Error, Evaluation};
use serde::Serialize;

use crate::omissions::{MOST_UNQUOTED_SOURCES, Omissions};
use crate::pool::Texts;
use crate::review::{DocumentKey, Documents};
use crate::{ReportSettings, claims, near_misses, proofs, questions, review, room, sources};

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// All that fits in a file.
    All,
    /// The same without proofs, and with only the names of the documents.
    Index,
    /// One document, without its pictures.
    Document(DocumentKey),
}

#[derive(Serialize)]
pub struct Data {
    served: bool,
    texts: Texts,
    claims: Vec<claims::Claim>,
    nodes: proofs::Nodes,
    sources: Vec<sources::Source>,
    documents: Vec<review::Document>,
    pub questions: Vec<questions::Question>,
    sample: Vec<SampledClaim>,
}

impl Data {
    pub fn of(
        evaluation: &Evaluation,
        scope: Scope,
        settings: &ReportSettings,
        omissions: &mut Omissions,
    ) -> Result<Self, Error> {
        let (database, most, mut texts) = (evaluation.database(), settings.most_claims, Texts::default());
        let is_wanted = |at: &usize| scope.has(review::key_of(&evaluation.log().claims[*at]));
        let sampled =
            settings.sample.iter().filter_map(|row| database.position(&row.claim)).filter(is_wanted);
        let open = open_questions(evaluation)?;
        let chosen = room::choose_claims(evaluation, &open, sampled.collect(), is_wanted, most, omissions);
        let asked = room::choose_questions(evaluation, &open, &chosen, most);
        omissions.questions = open.len() - asked.len();

        let near_misses = near_misses::find(database, &chosen, omissions);
        let (unquoted, sample) = match scope {
            Scope::Document(_) => (0, Vec::new()),
            Scope::All | Scope::Index => (MOST_UNQUOTED_SOURCES, settings.sample.clone()),
        };
        let (sources, places) =
            sources::gather(database, &chosen, &near_misses, unquoted, &mut texts, omissions);
        let to_prove = if scope == Scope::Index { &[] } else { &chosen[..] };
        let (nodes, proofs) = proofs::share(evaluation, to_prove, &mut texts, omissions);
        let (documents, spots) = Documents::of(evaluation, scope, &chosen, &near_misses).describe(
            sample.len(),
            &mut texts,
            omissions,
        );
        let findings = claims::Findings { near_misses, places, proofs, spots };
        let claims = claims::describe(evaluation, &chosen, findings, &mut texts, omissions);
        let questions = questions::describe(database, &asked, &claims, &mut texts);
        omissions.long_texts = texts.shortened();
        Ok(Self { served: scope != Scope::All, texts, claims, nodes, sources, documents, questions, sample })
    }
}

impl Scope {
    pub fn has(self, document: DocumentKey) -> bool {
        !matches!(self, Self::Document(only) if only != document)
    }
}

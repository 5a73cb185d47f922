//! Each revision of a source that claims are about, with its layout and its records, for the review.

use std::collections::BTreeMap;
use std::ops::Range;

use datalog::symbols::Sym;
use deciding::log::{Claim, Request, Source};
use deciding::review::QuestionKey;
use deciding::verdicts::passage::quoted_pieces;
use deciding::{Evaluation, Status};
use evidence::Span;
use hashbrown::{HashMap, HashSet};
use serde::Serialize;
use words::natural_order;

use crate::data::Scope;
use crate::layout::{Layout, Paper, Spot};
use crate::near_misses::Search;
use crate::omissions::{MOST_LEAVES, Omissions, SOURCE_BYTES, spend};
use crate::pictures::{self, Picture};
use crate::pool::{Text, Texts};
use crate::records::{Record, Reply};

/// A source's id, and its revision.
pub type DocumentKey = (Sym, Sym);

#[derive(Serialize)]
pub struct Document {
    source: Text,
    revision: Text,
    /// How many of its values wait for a person, and how many rows its records lack.
    doubts: usize,
    gaps: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<Layout>,
    /// By page.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pictures: BTreeMap<u32, Picture>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    records: Vec<Record>,
}

/// Where a claim stands in the review.
#[derive(Default, Serialize)]
pub struct Spots {
    /// Its place among the documents.
    document: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    spot: Option<Spot>,
    /// The value that stands at its field's label, as the document writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    rival: Option<(Text, Spot)>,
}

pub struct Documents<'a> {
    evaluation: &'a Evaluation,
    scope: Scope,
    chosen: &'a [usize],
    near_misses: &'a [Search],
    documents: Vec<Document>,
    keys: Vec<DocumentKey>,
}

pub fn key_of(claim: &Claim) -> DocumentKey {
    (claim.source, claim.revision)
}

/// Whether a claim is not accepted, and nobody has rejected it.
pub fn is_in_doubt(evaluation: &Evaluation, position: usize) -> bool {
    let (database, log) = (evaluation.database(), evaluation.log());
    let is_rejected = || {
        let review = QuestionKey::review_of(&log.claims[position], database);
        review.is_some_and(|it| {
            it.standing(database).iter().any(|one| one.answer.plain(&log.symbols) == "rejected")
        })
    };
    evaluation.status(position) != Status::Accepted && !is_rejected()
}

impl<'a> Documents<'a> {
    pub fn of(
        evaluation: &'a Evaluation,
        scope: Scope,
        chosen: &'a [usize],
        near_misses: &'a [Search],
    ) -> Self {
        Self { evaluation, scope, chosen, near_misses, documents: Vec::new(), keys: Vec::new() }
    }

    /// The documents in natural order, and an entry for each chosen claim.
    pub fn describe(
        mut self,
        sampled: usize,
        texts: &mut Texts,
        omissions: &mut Omissions,
    ) -> (Vec<Document>, Vec<Spots>) {
        let (log, mut leaves) = (self.evaluation.log(), HashMap::<Sym, Vec<usize>>::new());
        for position in self.evaluation.in_place().filter(|&at| log.claims[at].leaf.is_some()) {
            leaves.entry(log.claims[position].request).or_default().push(position);
        }
        let home = |request: &Request| {
            let shown = || request.inputs.iter().flatten().next().copied().unwrap_or_default();
            leaves.get(&request.id).map_or_else(shown, |own| key_of(&log.claims[own[0]]))
        };
        let homes =
            Vec::from_iter(self.evaluation.last_records().map(|(request, _)| (request.id, home(request))));
        let places = self.list(&homes, &leaves, texts);
        let spot = |&at: &usize| Spots { document: places[&key_of(&log.claims[at])], ..Spots::default() };
        let mut spots = Vec::from_iter(self.chosen.iter().map(spot));
        if self.scope != Scope::Index {
            let papers = self.lay_out(&mut spots, texts, omissions);
            self.add_records(&homes, leaves, &places, &papers, texts, omissions);
            if self.scope == Scope::All {
                self.add_pictures(&spots, sampled, &papers, omissions);
            }
        }
        (self.documents, spots)
    }

    /// Gives the place of each. A file lists only those of which it has a claim, or whose record has none.
    fn list(
        &mut self,
        homes: &[(Sym, DocumentKey)],
        leaves: &HashMap<Sym, Vec<usize>>,
        texts: &mut Texts,
    ) -> HashMap<DocumentKey, usize> {
        let (evaluation, log) = (self.evaluation, self.evaluation.log());
        let mut keys: HashSet<DocumentKey> = match self.scope {
            Scope::All => self.chosen.iter().map(|&at| key_of(&log.claims[at])).collect(),
            Scope::Index => log.claims.iter().map(key_of).collect(),
            Scope::Document(only) => [only].into(),
        };
        keys.extend(
            homes
                .iter()
                .filter(|(request, key)| !leaves.contains_key(request) && self.scope.has(*key))
                .map(|home| home.1),
        );
        self.keys = keys.into_iter().collect();
        let order = |a: Sym, b: Sym| natural_order(log.text(a), log.text(b));
        self.keys.sort_unstable_by(|a, b| order(a.0, b.0).then_with(|| order(a.1, b.1)));
        let places: HashMap<DocumentKey, usize> = self.keys.iter().copied().zip(0..).collect();
        for &(source, revision) in &self.keys {
            let [source, revision] = [source, revision].map(|name| texts.add_whole(log.text(name)));
            let (doubts, gaps, layout, pictures, records) = Default::default();
            self.documents.push(Document { source, revision, doubts, gaps, layout, pictures, records });
        }
        let doubts = evaluation.in_place().filter(|&at| is_in_doubt(evaluation, at));
        doubts
            .filter_map(|at| places.get(&key_of(&log.claims[at])))
            .for_each(|&place| self.documents[place].doubts += 1);
        for (request, place) in homes.iter().filter_map(|(request, key)| Some((*request, *places.get(key)?)))
        {
            self.documents[place].gaps += evaluation.database().measured().left_out(request).len();
        }
        places
    }

    fn source(&self, place: usize) -> Option<&'a Source> {
        self.evaluation.database().measured().source(self.keys[place].0, self.keys[place].1)
    }

    /// Gives the papers of the documents that have room, by their places.
    fn lay_out(
        &mut self,
        spots: &mut [Spots],
        texts: &mut Texts,
        omissions: &mut Omissions,
    ) -> HashMap<usize, Paper<'a>> {
        let (database, log) = (self.evaluation.database(), self.evaluation.log());
        let mut budget = if self.scope == Scope::All { SOURCE_BYTES } else { usize::MAX };
        let (mut papers, mut seen) = (HashMap::new(), HashSet::new());
        for place in
            spots.iter().map(|it| it.document).chain(0..self.keys.len()).filter(|&place| seen.insert(place))
        {
            let Some((source, text)) = self.source(place).and_then(|it| Some((it, it.text.as_deref().ok()?)))
            else {
                continue;
            };
            if spend(&mut budget, text.len()) {
                let paper = Paper::of(text, log.map_of(source), source.text.document().is_some());
                self.documents[place].layout = Some(paper.layout(texts));
                papers.insert(place, paper);
            } else {
                omissions.layouts += 1;
            }
        }
        let others = database
            .measured()
            .settings()
            .filter_map(|(claim, it)| Some((claim.id, it.standing.other.as_ref()?)));
        let others: HashMap<Sym, _> = others.collect();
        for ((spots, &position), search) in spots.iter_mut().zip(self.chosen).zip(self.near_misses) {
            if let Some(paper) = papers.get(&spots.document) {
                spots.spot = Some(paper.spot(self.pieces(position, search)));
                let other = others
                    .get(&log.claims[position].id)
                    .filter(|_| self.evaluation.status(position) != Status::Accepted);
                spots.rival = other.map(|other| (texts.add(&other.value), paper.measured_spot(&other.bytes)));
            }
        }
        papers
    }

    /// Those of the value, or else of the quote, or else of what comes nearest.
    fn pieces(&self, position: usize, search: &Search) -> Vec<Range<usize>> {
        let database = self.evaluation.database();
        let value =
            database.measured().values()[position].place().and(database.measured().value_bytes(position));
        match (value, search.found()) {
            (Some(bytes), _) => vec![bytes],
            (None, Some(near)) => near.pieces.iter().map(Span::bytes).collect(),
            (None, None) => quoted_pieces(database, position),
        }
    }

    fn add_records(
        &mut self,
        homes: &[(Sym, DocumentKey)],
        mut leaves: HashMap<Sym, Vec<usize>>,
        places: &HashMap<DocumentKey, usize>,
        papers: &HashMap<usize, Paper>,
        texts: &mut Texts,
        omissions: &mut Omissions,
    ) {
        let (evaluation, mut sorted, mut budget) = (self.evaluation, self.chosen.to_vec(), MOST_LEAVES);
        sorted.sort_unstable();
        let mut faults = HashMap::<&str, HashMap<usize, &str>>::new();
        for item in &evaluation.log().bad_items {
            let number = item.id.rsplit('#').next().and_then(|number| number.parse().ok());
            faults.entry(item.request()).or_default().extend(number.map(|number| (number, &*item.cause)));
        }
        for ((row, (_, tree)), (request, key)) in
            evaluation.records().zip(evaluation.last_records()).zip(homes)
        {
            let (claims, faults) =
                (leaves.remove(request).unwrap_or_default(), faults.remove(row.request).unwrap_or_default());
            match places.get(key).filter(|_| spend(&mut budget, claims.len() + faults.len())) {
                Some(place) => {
                    let place_of = |position: usize| sorted.binary_search(&position).ok();
                    let record = Reply { row, tree, claims, faults }.describe(
                        evaluation,
                        papers.get(place),
                        place_of,
                        texts,
                    );
                    self.documents[*place].records.push(record);
                }
                None => omissions.records += 1,
            }
        }
    }

    /// First come the pages of a sample and of doubts, then those of other claims, and then all others.
    fn add_pictures(
        &mut self,
        spots: &[Spots],
        sampled: usize,
        papers: &HashMap<usize, Paper>,
        omissions: &mut Omissions,
    ) {
        let pages_of =
            |place: usize, spot: &Spot| Vec::from_iter(spot.boxes.iter().map(|&(page, _)| (place, page)));
        let of_claim = |it: &Spots| {
            let own = it.spot.iter().chain(it.rival.iter().map(|(_, spot)| spot));
            // A claim without a place opens at the first page.
            let pages = Vec::from_iter(own.flat_map(|spot| pages_of(it.document, spot)));
            if pages.is_empty() { vec![(it.document, 1)] } else { pages }
        };
        let is_urgent =
            |&at: &usize| at < sampled || self.evaluation.status(self.chosen[at]) != Status::Accepted;
        let (urgent, others): (Vec<usize>, Vec<usize>) = (0..spots.len()).partition(is_urgent);
        let gaps = self.documents.iter().enumerate().flat_map(|(place, document)| {
            document
                .records
                .iter()
                .flat_map(|record| &record.gaps)
                .flat_map(move |gap| pages_of(place, &gap.spot))
        });
        let [urgent, others] =
            [urgent, others].map(|some| some.into_iter().flat_map(|at| of_claim(&spots[at])));
        let (count, mut seen) =
            (|place: usize| papers.get(&place).map_or(0, Paper::page_count), HashSet::new());
        let mut is_new = |&(place, page): &(usize, u32)| page <= count(place) && seen.insert((place, page));
        let mut pages = Vec::from_iter(urgent.chain(gaps).chain(others).filter(&mut is_new));
        let needed = pages.len();
        pages.extend(
            (0..self.keys.len())
                .flat_map(|place| (1..=count(place)).map(move |page| (place, page)))
                .filter(is_new),
        );
        let wanted =
            Vec::from_iter(pages.iter().filter_map(|&(place, page)| Some((self.source(place)?, page))));
        for ((place, page), picture) in pages.into_iter().zip(pictures::draw(&wanted, needed, omissions)) {
            self.documents[place].pictures.extend(picture.map(|picture| (page, picture)));
        }
    }
}

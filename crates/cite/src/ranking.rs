//! Ranks the passages of some documents for a query.

use bm25::{EmbedderBuilder, Scorer};
use data_encoding::HEXLOWER;
use deciding::Error;
use documents::Pages;
use rayon::prelude::*;
use serde::Serialize;
use sha2::{Digest, Sha256};
use words::shortened;

use crate::folder::CitedFile;
use crate::passages;
use crate::terms::Terms;

/// How many hexadecimal digits a passage's id has: too many to guess, and few enough to copy.
const ID_DIGITS: usize = 12;

/// A piece of a document, as it stands there.
#[derive(Clone, Debug, Serialize)]
pub struct Passage {
    /// It changes with the document, so an old selection never points at new text.
    pub id: String,
    pub source: String,
    pub revision: String,
    /// In code points, the end exclusive.
    pub start: usize,
    pub end: usize,
    /// Where it starts, in a document that has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    pub score: f64,
    pub text: String,
}

/// The words to look for.
pub struct Query(Terms);

impl Query {
    pub fn new(text: &str) -> Result<Self, Error> {
        let no_words =
            || Error::input(format!("the query `{}` has no word to look for", shortened(text, 60)));
        Terms::of_query(text).map(Self).ok_or_else(no_words)
    }

    /// The `most` best passages that have one of the words. Ties go by source, and then by place.
    pub fn rank<'a>(&self, documents: &'a [CitedFile], most: usize) -> Vec<Passage> {
        let cut = |document: &'a CitedFile| {
            document.map.unhidden(document.text.len()).flat_map(move |part| {
                let passages = passages::cut(&document.text[part.clone()]);
                passages.map(move |bytes| (document, part.start + bytes.start..part.start + bytes.end))
            })
        };
        let places: Vec<_> = documents.par_iter().flat_map_iter(cut).collect();
        let texts: Vec<&str> = places.iter().map(|(document, bytes)| &document.text[bytes.clone()]).collect();
        let mut scores = self.scores(&texts);
        scores.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let passage = |&(at, score): &(usize, f64)| {
            let (document, bytes) = &places[at];
            Passage::new(document, bytes.start, texts[at], score)
        };
        scores.iter().take(most).map(passage).collect()
    }

    /// The position and the BM25 score of each text that has a term.
    fn scores(&self, texts: &[&str]) -> Vec<(usize, f64)> {
        let embedder = EmbedderBuilder::<Terms, _>::with_tokenizer_and_fit_to_corpus(&self.0, texts).build();
        let embed = |text: &&str| {
            let terms = embedder.embed(text).0.into_iter().filter(|term| !term.index.is_empty());
            bm25::Embedding(terms.collect::<Box<[_]>>().into())
        };
        let mut scorer = Scorer::new();
        for (at, embedding) in texts.par_iter().map(embed).collect::<Vec<_>>().into_iter().enumerate() {
            scorer.upsert(&at, embedding);
        }
        // The last digits of a logarithm may differ between machines.
        let rounded = |score: f32| (f64::from(score) * 1e4).round() / 1e4;
        scorer
            .matches(&self.0.embedding())
            .into_iter()
            .map(|found| (found.id, rounded(found.score)))
            .collect()
    }
}

impl Passage {
    fn new(document: &CitedFile, byte: usize, text: &str, score: f64) -> Self {
        let (start, pages) = (document.text[..byte].chars().count(), Pages::of(&document.text));
        let (source, revision, end) = (&document.name, &document.revision, start + text.chars().count());
        let digest = HEXLOWER.encode(&Sha256::digest(format!("{revision} {start} {end} {source}")));
        Self {
            id: format!("p{}", &digest[..ID_DIGITS]),
            source: source.clone(),
            revision: revision.clone(),
            start,
            end,
            page: pages.are_several().then(|| pages.at(byte)),
            score,
            text: text.to_owned(),
        }
    }
}

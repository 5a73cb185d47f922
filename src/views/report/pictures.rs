//! Pictures of the parts of pages on which quotes stand, as far as the limits go.

use std::collections::BTreeSet;

use data_encoding::BASE64;
use documents::{Crop, Pages, Pictures};
use evidence::Span;
use hashbrown::HashMap;
use rayon::prelude::*;
use serde::Serialize;

use super::near_misses::Search;
use super::omissions::{MOST_PICTURES, Omissions, PICTURE_BYTES, spend};
use crate::judge::passage::quoted_pieces;
use crate::log::document::Document;
use crate::{Evaluation, Status};

/// A quote in many pieces shows only its first.
const MOST_OF_ONE_CLAIM: usize = 3;

type Area = [i32; 4];

/// A document's hash, a page of it and an area of that.
type Key<'a> = (&'a str, u32, Area);

/// One picture as a claim shows it. Several claims may share the image.
#[derive(Serialize)]
pub struct Picture {
    /// Its place among the images.
    image: usize,
    page: u32,
    area: Area,
    boxes: Vec<Area>,
}

/// The images as PNG in base64, and the pictures of each chosen claim.
pub fn draw(
    evaluation: &Evaluation,
    chosen: &[usize],
    near_misses: &[Search],
    omissions: &mut Omissions,
) -> (Vec<String>, Vec<Vec<Picture>>) {
    let mut wanted = crops(evaluation, chosen, near_misses);
    // Those that wait for a person come first.
    wanted.sort_by_key(|&(index, ..)| {
        let status = evaluation.status(chosen[index]);
        (status != Status::Unknown, status != Status::Refused)
    });
    let (mut keys, mut documents) = (BTreeSet::<Key>::new(), HashMap::new());
    for (_, document, crops) in wanted.iter().filter(|(.., crops)| !crops.is_empty()) {
        if keys.len() + crops.len() <= MOST_PICTURES {
            keys.extend(crops.iter().map(|crop| (&*document.sha256, crop.page, crop.area)));
            documents.insert(&*document.sha256, *document);
        }
    }
    let drawn = images(&Vec::from_iter(keys), &documents);

    let (mut images, mut places, mut budget) = (Vec::new(), HashMap::new(), PICTURE_BYTES);
    let mut pictures: Vec<Vec<Picture>> = chosen.iter().map(|_| Vec::new()).collect();
    for (index, document, crops) in wanted {
        let picture = |Crop { page, area, boxes }: Crop| {
            let key = (&*document.sha256, page, area);
            let image = *places.entry(key).or_insert_with(|| {
                let image = drawn.get(&key).filter(|image| spend(&mut budget, image.len()))?;
                images.push(image.clone());
                Some(images.len() - 1)
            });
            Some(Picture { image: image?, page, area, boxes })
        };
        match crops.into_iter().map(picture).collect() {
            Some(own) => pictures[index] = own,
            None => omissions.pictures += 1,
        }
    }
    (images, pictures)
}

/// For each chosen claim about a document, what shows its quote or the passage that comes nearest.
fn crops<'a>(
    evaluation: &'a Evaluation,
    chosen: &[usize],
    near_misses: &[Search],
) -> Vec<(usize, &'a Document, Vec<Crop>)> {
    let (database, mut pages) = (evaluation.database(), HashMap::new());
    let of_claim = |(index, (&position, search)): (usize, (&usize, &Search))| {
        let claim = &database.log().claims[position];
        let source = &database.measured().source(claim.source, claim.revision)?.text;
        let (document, text) = (source.document()?, source.as_deref().ok()?);
        let passage = search.found().map_or_else(
            || quoted_pieces(database, position),
            |near| near.pieces.iter().map(Span::bytes).collect(),
        );
        let pages = pages.entry((claim.source, claim.revision)).or_insert_with(|| Pages::of(text));
        let mut crops = source.map().crops(text, pages, &passage);
        crops.truncate(MOST_OF_ONE_CLAIM);
        Some((index, &**document, crops))
    };
    chosen.iter().zip(near_misses).enumerate().filter_map(of_claim).collect()
}

/// Opens each file once, and draws each page once.
fn images<'a>(sorted: &[Key<'a>], documents: &HashMap<&str, &Document>) -> HashMap<Key<'a>, String> {
    let of_document = |keys: &[Key<'a>]| {
        let pdf = documents[keys[0].0].bytes().ok().and_then(|bytes| Pictures::open(&bytes));
        let of_page = |keys: &[Key<'a>]| {
            let areas: Vec<Area> = keys.iter().map(|key| key.2).collect();
            let pngs = pdf.as_ref().and_then(|pdf| pdf.of(keys[0].1, &areas)).unwrap_or_default();
            keys.iter().copied().zip(pngs.iter().map(|png| BASE64.encode(png))).collect::<Vec<_>>()
        };
        keys.par_chunk_by(|a, b| a.1 == b.1).flat_map_iter(of_page).collect::<Vec<_>>()
    };
    sorted
        .par_chunk_by(|a, b| a.0 == b.0)
        .flat_map_iter(of_document)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}

//! Reads Amazon Textract's responses. What it inferred, such as keys and answers, is no evidence: only words count.

use hashbrown::HashMap;
use serde::Deserialize;

use super::saved::{Scans, box_sign};
use super::{Scan, Word};
use crate::Error;

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct Response {
    blocks: Vec<Block>,
    #[serde(alias = "IdentityDocuments")]
    expense_documents: Vec<Response>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct Block {
    block_type: String,
    id: String,
    text: Option<String>,
    /// In percent.
    confidence: Option<f32>,
    page: Option<u32>,
    geometry: Option<Geometry>,
    relationships: Option<Vec<Relationship>>,
    selection_status: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Geometry {
    bounding_box: BoundingBox,
    #[serde(default)]
    polygon: Vec<Corner>,
}

/// As shares of the page's sides, whose lengths are not given.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct BoundingBox {
    left: f32,
    top: f32,
    width: f32,
    height: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Corner {
    x: f32,
    y: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Relationship {
    ids: Vec<String>,
}

/// One response, or the list of a job's responses.
pub fn read(json: &str) -> Result<Scans, Error> {
    let responses: Result<Vec<Response>, _> = match json.trim_start().starts_with('[') {
        true => serde_json::from_str(json),
        false => serde_json::from_str(json).map(|one| vec![one]),
    };
    let responses = responses.map_err(|_| Error::Broken)?;
    let all =
        responses.iter().flat_map(|it| it.expense_documents.iter().chain([it])).flat_map(|it| &it.blocks);
    let blocks = Vec::from_iter(all);
    let mut words: HashMap<&str, &Block> =
        blocks.iter().filter(|it| it.block_type == "WORD").map(|&word| (&*word.id, word)).collect();
    let (mut pages, mut number) = (std::collections::BTreeMap::<u32, Vec<Vec<&Block>>>::new(), 0);
    for &block in &blocks {
        // Single pages that were asked for one by one all call themselves the first.
        if block.block_type == "PAGE" {
            number = block.page.filter(|page| !pages.contains_key(page)).unwrap_or(number + 1);
        }
        let lines = pages.entry(number.max(1)).or_default();
        if matches!(&*block.block_type, "LINE" | "SELECTION_ELEMENT") {
            let ids = block.relationships.iter().flatten().flat_map(|related| &related.ids);
            let own = ids.map(|id| words.remove(&**id)).collect::<Option<Vec<_>>>();
            lines.push(own.filter(|own| !own.is_empty()).unwrap_or_else(|| vec![block]));
        }
    }
    Ok(pages.into_iter().map(|(number, lines)| (number, scan(&lines))).collect())
}

fn scan(lines: &[Vec<&Block>]) -> Scan {
    let width = width_of_page(lines.iter().flatten().copied());
    let lines = lines.iter().map(|line| line.iter().filter_map(|block| word(block, width)).collect());
    Scan { size: [width, 1.0], lines: lines.collect() }.in_picture_points()
}

/// In heights of the page, which follows from a letter's being about 0.6 times as wide as its word is high.
fn width_of_page<'a>(blocks: impl Iterator<Item = &'a Block>) -> f32 {
    let of_word = |word: Word| {
        let [across, down] = [0, 1].map(|axis| (word.ends[1][axis] - word.ends[0][axis]).abs());
        let length = 0.6 * word.height * word.text.chars().count() as f32;
        (word.text.len() > 3).then(|| if across > down { length / across } else { down / length })
    };
    let mut widths = Vec::from_iter(blocks.filter_map(|block| of_word(word(block, 1.0)?)));
    widths.sort_by(f32::total_cmp);
    widths.get(widths.len() / 2).map_or(0.75, |width| width.clamp(0.1, 3.0))
}

fn word(block: &Block, page_width: f32) -> Option<Word> {
    let text =
        block.text.clone().or_else(|| Some(box_sign(block.selection_status.as_ref()? == "SELECTED")))?;
    let Geometry { bounding_box: BoundingBox { left, top, width, height }, polygon } =
        block.geometry.as_ref()?;
    let confidence = block.confidence.map_or(1.0, |percent| percent / 100.0);
    Some(match Vec::from_iter(polygon.iter().map(|it| [it.x * page_width, it.y])).try_into() {
        Ok(corners) => Word::inside(text, corners, confidence),
        Err(_) => Word::level(
            text,
            [left * page_width, *top, (left + width) * page_width, top + height],
            confidence,
        ),
    })
}

//! Reads the results of Azure Document Intelligence, from its API or its SDKs. Only words count, and no inferred field.

use serde::Deserialize;

use super::saved::{Scans, box_sign};
use super::{Scan, Word};
use crate::Error;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Analysis {
    analyze_result: Option<Box<Analysis>>,
    pages: Vec<Page>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Page {
    #[serde(alias = "page_number")]
    page_number: u32,
    width: Option<f32>,
    height: Option<f32>,
    unit: Option<String>,
    words: Vec<Mark>,
    #[serde(alias = "selection_marks")]
    selection_marks: Vec<Mark>,
    lines: Vec<Line>,
}

/// A word, or the box of a form.
#[derive(Deserialize)]
struct Mark {
    content: Option<String>,
    state: Option<String>,
    /// Clockwise from its top left. A file that is no scan, such as a DOCX, has none.
    polygon: Polygon,
    confidence: Option<f32>,
    span: Span,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Polygon {
    Numbers([f32; 8]),
    Corners([Corner; 4]),
}

#[derive(Deserialize)]
struct Corner {
    x: f32,
    y: f32,
}

#[derive(Deserialize)]
struct Line {
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    offset: usize,
}

pub fn read(json: &str) -> Result<Scans, Error> {
    let outer: Analysis = serde_json::from_str(json).map_err(|_| Error::Broken)?;
    let pages = outer.analyze_result.map_or(outer.pages, |inner| inner.pages);
    Ok(pages.into_iter().map(|page| (page.page_number, scan(page))).collect())
}

fn scan(page: Page) -> Scan {
    let mut starts = Vec::from_iter(page.lines.iter().flat_map(|line| &line.spans).map(|span| span.offset));
    starts.sort_unstable();
    let line_of = |word: &Mark| starts.partition_point(|&start| start <= word.span.offset);
    let lines = page.words.chunk_by(|a, b| line_of(a) == line_of(b)).chain(page.selection_marks.chunks(1));
    let scan = Scan {
        size: [page.width, page.height].map(Option::unwrap_or_default),
        lines: lines.map(|line| line.iter().map(word).collect()).collect(),
    };
    if page.unit.as_deref() == Some("inch") { scan.scaled(72.0) } else { scan.in_picture_points() }
}

fn word(mark: &Mark) -> Word {
    let corners = match &mark.polygon {
        Polygon::Numbers(numbers) => [0, 2, 4, 6].map(|at| [numbers[at], numbers[at + 1]]),
        Polygon::Corners(corners) => corners.each_ref().map(|corner| [corner.x, corner.y]),
    };
    let text = mark.state.as_ref().map(|state| box_sign(state == "selected")).or(mark.content.clone());
    Word::inside(text.unwrap_or_default(), corners, mark.confidence.unwrap_or(1.0))
}

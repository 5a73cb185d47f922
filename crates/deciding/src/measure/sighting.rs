//! Finds quotes in a source that has a map: through its markup, across its furniture, and last in its hidden text.
//!
//! The matcher knows only plain text, so it is given one view of the source after another. A later view counts
//! only for what an earlier one left out. Otherwise `refundable` would be whole after `non-` and a running head.

use std::cell::{LazyCell, OnceCell};
use std::ops::Range;
use std::sync::Arc;

use documents::{Aligner, Alignment, Cause, Map, Structure, View};
use evidence::{
    CodePoints, Miss, PassageFinder, Quote, QuoteLevel, QuoteMatch, Sought, Span, find_places, match_pieces,
    match_quotes,
};

/// Where a quote stands in the text as a reader sees it.
#[derive(Clone)]
pub struct Sighting {
    pub view: Arc<View>,
    /// In the view.
    pub span: Span,
    /// Those of an elided quote, until its match is noted.
    pub(super) pieces: Vec<Range<usize>>,
    /// The quote is only in hidden text. Its match is then absent, so that no policy can accept it.
    pub is_hidden: bool,
    /// The quote and the value with their raised glyphs spelt as the source has them, where that differs.
    pub quote: Option<String>,
    pub value: Option<String>,
}

impl Sighting {
    /// The bytes of the source from its start to its end.
    pub fn bytes(&self) -> Range<usize> {
        self.view.source(self.span.bytes())
    }

    /// Those of them that the quote passes over.
    pub fn passed_over(&self) -> impl Iterator<Item = Range<usize>> {
        self.view.omitted(self.bytes())
    }
}

/// The match in the source's own offsets, or why nothing can be said of the quote.
pub type Sighted = Result<(QuoteMatch, Option<Sighting>), Cause>;

type Best = (QuoteMatch, Option<Sighting>);

/// Leads matches in the views of one source back to it.
pub struct Tracer<'a> {
    text: &'a str,
    map: &'a Map,
    code_points: CodePoints<'a>,
}

/// Measures all quotes of one source, each with its claim's value. No result depends on the other quotes.
pub fn sight_quotes(text: &str, map: &Map, quotes: &[Quote], values: &[&str]) -> Vec<Sighted> {
    let tracer = Tracer::new(text, map);
    let shown = Arc::new(View::shown(text, map));
    let mut best = tracer.in_view(&shown, quotes);
    if map.has_furniture() {
        let flow = Arc::new(View::flow(text, map));
        for ((best, in_flow), quote) in best.iter_mut().zip(tracer.in_view(&flow, quotes)).zip(quotes) {
            let is_furniture = best.0.span.is_some_and(|span| !flow.keeps(span.bytes()));
            let count = if best.0.level == in_flow.0.level { best.0.count.max(in_flow.0.count) } else { 0 };
            if !is_furniture || rank(&in_flow, quote) <= rank(best, quote) {
                *best = in_flow;
            }
            best.0.count = best.0.count.max(count);
        }
    }
    let aligner = LazyCell::new(|| Aligner::new(text, map, &shown));
    let mut is_in_doubt = vec![false; quotes.len()];
    for at in unfound(&best) {
        let readings = aligner.iter().flat_map(|aligner| aligner.readings(quotes[at].text));
        let (doubtful, sure): (Vec<_>, Vec<_>) = readings.partition(|reading| reading.is_in_doubt);
        is_in_doubt[at] = !doubtful.is_empty();
        let found: Vec<Best> = sure.into_iter().filter_map(|reading| tracer.in_reading(reading)).collect();
        let count = found.len() as u32;
        if let Some((found, sighting)) = found.into_iter().min_by_key(|found| rank(found, &quotes[at])) {
            best[at] = (QuoteMatch { count, ..found }, sighting);
        }
    }
    if !shown.is_original() {
        tracer.in_the_unshown(&shown, quotes, &mut best);
    }
    tracer.keep_values_out_of_asides(&shown, &mut best);
    tracer.in_cells(&shown, quotes, values, &mut best);
    // A quote that is nearly in the text is an altered one, and no quote of a picture.
    let finder = LazyCell::new(|| PassageFinder::new(shown.text()));
    let is_altered =
        |quote: &Quote| finder.nearest(quote.text).is_some_and(|near| near.kind != Miss::Invented);
    let conclude =
        |((((found, mut sighting), is_in_doubt), value), quote): (((Best, bool), &&str), &Quote)| {
            let span = found.span.map(|span| span.bytes());
            if let (Some(sighting), Some(span)) =
                (&mut sighting, span.clone().filter(|span| map.has_scripts(span.clone())))
            {
                sighting.value = aligner.as_ref().and_then(|aligner| spelling(aligner, value, span));
            }
            let is_missing = matches!(found.level, QuoteLevel::Absent | QuoteLevel::Fragment);
            match map.unread().first() {
                _ if sighting.as_ref().is_some_and(|sighting| sighting.is_hidden) => {
                    Ok((QuoteMatch { level: QuoteLevel::Absent, span: None, count: 0 }, sighting))
                }
                _ if is_missing && is_in_doubt => Err(Cause::UnmappedFont),
                Some(unread)
                    if is_missing
                        && (unread.cause != Cause::Picture || span.is_none() && !is_altered(quote)) =>
                {
                    Err(unread.cause)
                }
                _ if span.clone().is_some_and(|span| map.doubts(span)) => Err(Cause::DoubtfulText),
                _ if span.is_some_and(|span| has_unread_sign(text, span)) => Err(Cause::UnmappedFont),
                _ => Ok((found, sighting)),
            }
        };
    best.into_iter().zip(is_in_doubt).zip(values).zip(quotes).map(conclude).collect()
}

/// False where a text surely has no table.
pub fn may_have_cells(text: &str) -> bool {
    memchr::memchr2(b'\t', b'|', text.as_bytes()).is_some() || text.contains("  ")
}

fn unfound(best: &[Best]) -> Vec<usize> {
    (0..best.len())
        .filter(|&at| matches!(best[at].0.level, QuoteLevel::Fragment | QuoteLevel::Absent))
        .collect()
}

/// The better match first, and of two alike the one nearer to the claimed start.
fn rank((found, _): &Best, quote: &Quote) -> (QuoteLevel, Option<u32>) {
    (found.level, found.span.map(|span| span.start.abs_diff(quote.near.unwrap_or(0))))
}

/// A value with words is respelt as its quote is. A bare figure never is, so that `10 6` gives no 6.
fn spelling(aligner: &Aligner, value: &str, span: Range<usize>) -> Option<String> {
    let readings = value.contains(char::is_alphabetic).then(|| aligner.readings_within(value, span))?;
    let respelt = readings.into_iter().filter(|reading| !reading.alters_figure).map(|reading| reading.quote);
    respelt.into_iter().find(|respelt| {
        !respelt.starts_with(char::is_numeric) || respelt.chars().next() == value.chars().next()
    })
}

/// Whether a glyph with no mapping stands right before a figure in or at the span. It may be its sign.
fn has_unread_sign(text: &str, span: Range<usize>) -> bool {
    let around = &text[text.floor_char_boundary(span.start.saturating_sub(1))..span.end];
    around.split(char::REPLACEMENT_CHARACTER).skip(1).any(|after| after.starts_with(char::is_numeric))
}

impl<'a> Tracer<'a> {
    pub fn new(text: &'a str, map: &'a Map) -> Self {
        Self { text, map, code_points: CodePoints::new(text) }
    }

    fn in_view(&self, view: &Arc<View>, quotes: &[Quote]) -> Vec<Best> {
        let code_points = OnceCell::new();
        let near = |near: u32| {
            let byte = view.offset(self.code_points.byte(near as usize));
            code_points.get_or_init(|| CodePoints::new(view.text())).before(byte) as u32
        };
        let quotes: Vec<Quote> =
            quotes.iter().map(|quote| Quote { near: quote.near.map(near), ..*quote }).collect();
        let trace = |((found, pieces), quote): (_, &Quote)| {
            let (found, sighting) = self.trace(view, found, quote.text);
            (found, sighting.map(|sighting| Sighting { pieces, ..sighting }))
        };
        match_pieces(view.text(), &quotes).into_iter().zip(&quotes).map(trace).collect()
    }

    fn in_reading(&self, Alignment { view, quote, start, .. }: Alignment) -> Option<Best> {
        let near = Some(view.text()[..start].chars().count() as u32);
        let found = *match_quotes(view.text(), &[Quote { text: &quote, near }]).first()?;
        let (found, sighting) = self.trace(&Arc::new(view), found, "");
        let sighting = sighting.map(|sighting| Sighting { quote: Some(quote), ..sighting });
        (found.level <= QuoteLevel::Recased).then_some((found, sighting))
    }

    /// Looks for the quotes that hold markup, or hidden text.
    fn in_the_unshown(&self, shown: &View, quotes: &[Quote], best: &mut [Best]) {
        let maps = [self.map.has_hidden_text().then_some(self.map), Some(&Map::default())];
        for map in maps.into_iter().flatten() {
            let open = unfound(best);
            if open.is_empty() {
                return;
            }
            let quotes: Vec<Quote> = open.iter().map(|&at| quotes[at]).collect();
            for (at, found) in
                open.into_iter().zip(self.in_view(&Arc::new(View::revealed(self.text, map)), &quotes))
            {
                let is_new = |span: Span| {
                    if map.is_empty() { !shown.keeps(span.bytes()) } else { map.hides(span.bytes()) }
                };
                if found.0.level < best[at].0.level && found.0.span.is_some_and(is_new) {
                    best[at] = found;
                }
            }
        }
    }

    /// Looks for the quotes that are a cell with its labels. Such a quote's passage is the cell that has its value.
    fn in_cells(&self, shown: &Arc<View>, quotes: &[Quote], values: &[&str], best: &mut [Best]) {
        let open = Vec::from_iter((0..best.len()).filter(|&at| best[at].0.level == QuoteLevel::Absent));
        if open.is_empty() || !may_have_cells(shown.text()) {
            return;
        }
        let (structure, code_points) = (Structure::of(shown, self.map), CodePoints::new(shown.text()));
        let sought = Vec::from_iter(open.iter().map(|&at| Sought { value: values[at], spellings: &[] }));
        for (at, places) in open.into_iter().zip(find_places(shown.text(), &sought, |_| true)) {
            let places = places.into_iter().map(|place| place.bytes);
            if let Some(cell) = fields::quoted_cell(&structure, quotes[at].text, places) {
                let found = QuoteMatch {
                    level: QuoteLevel::Normalized,
                    span: Some(code_points.span(&cell)),
                    count: 1,
                };
                best[at] = self.trace(shown, found, quotes[at].text);
            }
        }
    }

    /// A quote may have a line's number, a link's title or the commas of a CSV in it, but its value must stand without them.
    fn keep_values_out_of_asides(&self, shown: &Arc<View>, best: &mut [Best]) {
        let unnumbered = LazyCell::new(|| Arc::new(View::unnumbered(self.text, self.map)));
        let untitled = LazyCell::new(|| Arc::new(View::without_attributes(self.text, self.map)));
        for (found, sighting) in best.iter_mut().filter(|(found, _)| found.level <= QuoteLevel::Elided) {
            let Some(sighting) = sighting.as_mut().filter(|sighting| !sighting.is_hidden) else { continue };
            let bytes = sighting.bytes();
            let in_view = |view: &View| view.offset(bytes.start)..view.offset(bytes.end);
            let has_number = || unnumbered.omitted(bytes.clone()).any(|number| sighting.view.keeps(number));
            let view = if sighting.view.is_original() && self.map.has_attributes(bytes.clone()) {
                sighting.is_hidden =
                    found.level == QuoteLevel::Elided || shown.text()[in_view(shown)].trim().is_empty();
                &*untitled
            } else if sighting.view.is_original()
                && self.map.is_delimited()
                && found.level != QuoteLevel::Elided
            {
                shown
            } else if self.map.has_furniture() && found.level != QuoteLevel::Elided && has_number() {
                &*unnumbered
            } else {
                continue;
            };
            let words = view.text()[in_view(view)].trim_start();
            let start = in_view(view).end - words.len();
            if !sighting.is_hidden && !words.is_empty() {
                sighting.span = CodePoints::new(view.text()).span(&(start..start + words.trim_end().len()));
                (sighting.view, sighting.quote) = (Arc::clone(view), Some(words.trim_end().to_owned()));
            }
        }
    }

    /// A match in a view, as one in the source. It is exact only if the source itself reads so.
    pub fn trace(&self, view: &Arc<View>, found: QuoteMatch, quote: &str) -> Best {
        let Some(span) = found.span else { return (found, None) };
        let bytes = view.source(span.bytes());
        let level = match found.level {
            QuoteLevel::Exact | QuoteLevel::Normalized if self.text[bytes.clone()] == *quote.trim() => {
                QuoteLevel::Exact
            }
            level => level.max(QuoteLevel::Normalized),
        };
        let is_hidden = level < QuoteLevel::Fragment
            && self.map.hides(bytes.clone())
            && view.omitted(bytes.clone()).next().is_none();
        let sighting = Sighting {
            view: Arc::clone(view),
            span,
            pieces: Vec::new(),
            is_hidden,
            quote: None,
            value: None,
        };
        (QuoteMatch { level, span: Some(self.code_points.span(&bytes)), ..found }, Some(sighting))
    }
}

//! The claims that were drawn, each as a person is shown it.

use evidence::{Span, sentence};
use serde::Serialize;
use words::on_one_line;

use super::draw::drawn;
use super::stamp::Stamp;
use crate::review::{Answer, QuestionKey};
use crate::{Error, Evaluation};

/// A passage has at least this many bytes on each side of its quote, and goes on to the ends of their sentences.
const CONTEXT: u32 = 80;

/// Accepted claims that were drawn at random, and what a person has said of them so far.
pub struct Sample<'e> {
    pub(super) evaluation: &'e Evaluation,
    pub(super) stamp: Stamp,
    /// The claims' positions in the log, in the order of the draw.
    pub(super) drawn: Vec<usize>,
    pub(super) rows: Vec<SampledClaim>,
}

/// A claim to check. It serializes as a row of the sheet.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SampledClaim {
    /// Its place in the draw, from 1.
    pub row: usize,
    /// The claim's id.
    pub claim: String,
    /// Whether the claim is right, once somebody has said so.
    pub correct: Option<bool>,
    /// What the claim is about.
    pub subject: String,
    /// What it says of the subject.
    pub property: String,
    /// The value, as it was claimed.
    pub value: String,
    /// The source's own text on one line, with the quote between `«` and `»`. A derived claim has none.
    pub passage: String,
    /// The id of that source.
    pub source: String,
    /// The page on which the quote starts, if the source has pages.
    pub page: Option<u32>,
    /// Why the claim is wrong. It is kept with a rejection.
    pub reason: String,
    /// The size, the seed, and the hashes of the log and the rules.
    pub drawn_from: String,
}

impl<'e> Sample<'e> {
    pub(crate) fn new(evaluation: &'e Evaluation, stamp: Stamp) -> Self {
        let (log, drawn) = (evaluation.log(), drawn(&stamp, evaluation));
        let row = |(&position, row): (&usize, usize)| {
            let (claim, text) = (&log.claims[position], |symbol| log.text(symbol).to_owned());
            let measured = evaluation.database().measured();
            let (found, span) =
                (measured.reading(position), measured.quotes()[position].and_then(|found| found.span));
            SampledClaim {
                row,
                claim: text(claim.id),
                correct: None,
                subject: text(claim.subject),
                property: text(claim.property),
                value: text(claim.value),
                passage: found.map(|(source, quote)| passage(source, quote)).unwrap_or_default(),
                source: text(claim.source),
                page: span.and_then(|span| measured.page(claim, span.bytes().start)),
                reason: String::new(),
                drawn_from: stamp.to_string(),
            }
        };
        Self { evaluation, rows: drawn.iter().zip(1..).map(row).collect(), drawn, stamp }
    }

    /// The claims, in the order of the draw.
    pub fn rows(&self) -> &[SampledClaim] {
        &self.rows
    }

    /// The same, to fill in `correct` and `reason`. Nothing else in a row is read back.
    pub fn rows_mut(&mut self) -> &mut [SampledClaim] {
        &mut self.rows
    }

    /// How many accepted claims it was drawn from.
    pub fn accepted(&self) -> usize {
        self.stamp.accepted
    }

    /// For each claim that was found wrong, the answer `rejected` to its `review`, for a
    /// [`Reviewer`](crate::review::Reviewer) to record.
    pub fn rejections(&self) -> Result<Vec<Answer>, Error> {
        let database = self.evaluation.database();
        let rejection = |(position, row): (usize, &SampledClaim)| {
            let review =
                QuestionKey::review_of(&database.log().claims[position], database).ok_or_else(|| {
                    Error::input(
                        "the rules do not use `std.grounded`, so they have no `review` to reject a claim in",
                    )
                })?;
            Ok(Answer::new(review.id(database), "rejected").because(&row.reason))
        };
        self.answered().filter(|(_, row)| row.correct == Some(false)).map(rejection).collect()
    }

    /// Each row, with the position of its claim in the log.
    pub(super) fn answered(&self) -> impl Iterator<Item = (usize, &SampledClaim)> {
        self.rows.iter().filter_map(|row| Some((*self.drawn.get(row.row.checked_sub(1)?)?, row)))
    }
}

fn passage(source: &str, quote: Span) -> String {
    let (byte_start, byte_end) =
        (quote.byte_start.saturating_sub(CONTEXT), quote.byte_end.saturating_add(CONTEXT));
    let (shown, quote) = (sentence(source, Span { byte_start, byte_end, ..quote }), quote.bytes());
    let (before, after) = (&source[shown.start..quote.start], &source[quote.end..shown.end]);
    // The source's own marks must not pass for those of the quote.
    let [before, quote, after] = [before, &source[quote], after].map(|part| part.replace(['«', '»'], "\""));
    on_one_line(&format!("{before}«{quote}»{after}"))
}

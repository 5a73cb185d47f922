//! Turns a summary's counts into bars.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use deciding::{ClaimCounts, Evaluation, Summary};
use serde::Serialize;
use words::percent;

use crate::omissions::MOST_BARS;
use crate::room::waits;

#[derive(Serialize)]
pub struct Charts {
    /// All claims, by status.
    statuses: Bar,
    reasons: Chart,
    holds: Chart,
    needs: Chart,
    outcomes: Chart,
    origins: Chart,
    properties: Chart,
}

/// The longest bar comes first, and sets the scale.
#[derive(Serialize)]
struct Chart {
    bars: Vec<Bar>,
    /// How many shorter ones are left out.
    more: usize,
}

#[derive(Serialize)]
struct Bar {
    label: String,
    count: usize,
    parts: Vec<Part>,
}

#[derive(Serialize)]
struct Part {
    /// A status, or `neutral`.
    tone: &'static str,
    start: usize,
    count: usize,
    /// Of its bar.
    share: String,
}

impl Charts {
    pub fn of(evaluation: &Evaluation, summary: &Summary) -> Self {
        let mut needs = BTreeMap::new();
        for wait in (0..evaluation.claim_count()).flat_map(|position| waits(evaluation, position)) {
            *needs.entry(wait.into_owned()).or_default() += 1;
        }
        let (counts, properties) = (&summary.counts, summary.by.iter().flatten());
        let outcome_tone = |outcome: &str| match outcome {
            "succeeded" => "accepted",
            "empty" => "neutral",
            "truncated" | "skipped" | "missing" => "unknown",
            _ => "refused",
        };
        Self {
            statuses: Bar::by_status("", counts.claims),
            reasons: Chart::plain(&counts.reasons, |_| "refused"),
            holds: Chart::plain(&counts.holds, |_| "unknown"),
            needs: Chart::plain(&needs, |_| "unknown"),
            outcomes: Chart::plain(&counts.requests, outcome_tone),
            origins: Chart::plain(&counts.origins, |_| "neutral"),
            properties: Chart::of(
                properties.map(|(name, counts)| Bar::by_status(name, counts.claims)).collect(),
            ),
        }
    }
}

impl Chart {
    fn of(mut bars: Vec<Bar>) -> Self {
        bars.sort_by_key(|bar| Reverse(bar.count));
        let more = bars.len().saturating_sub(MOST_BARS);
        bars.truncate(MOST_BARS);
        Self { bars, more }
    }

    fn plain(counts: &BTreeMap<String, usize>, tone: impl Fn(&str) -> &'static str) -> Self {
        Self::of(counts.iter().map(|(label, &count)| Bar::of(label, &[(tone(label), count)])).collect())
    }
}

impl Bar {
    fn of(label: &str, counts: &[(&'static str, usize)]) -> Self {
        let (total, mut start) = (counts.iter().map(|(_, count)| count).sum(), 0);
        let part = |&(tone, count): &(&'static str, usize)| {
            start += count;
            Part { tone, start: start - count, count, share: percent(count, usize::max(total, 1)) }
        };
        Self { label: label.to_owned(), count: total, parts: counts.iter().map(part).collect() }
    }

    fn by_status(label: &str, ClaimCounts { accepted, refused, unknown, .. }: ClaimCounts) -> Self {
        Self::of(label, &[("accepted", accepted), ("refused", refused), ("unknown", unknown)])
    }
}

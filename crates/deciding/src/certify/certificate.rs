//! The bound that a checked sample gives, and the words for it.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use words::page::{DIM, Page, STRONG, paint};
use words::{grouped, shortened};

use super::bound::{most_wrong, risk};
use super::draw::{accepted_by, group_of};
use super::sample::Sample;
use super::sheet::some_of;
use crate::{Error, GroupBy};

/// How many of the accepted claims can be wrong. It serializes as the output of `certify --format json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Certificate {
    /// The bound for all accepted claims.
    #[serde(flatten)]
    pub all: Bound,
    /// At least this share of all draws gives a bound that is true.
    pub confidence: f64,
    /// A bound for each group, if groups were asked for. The confidence is that all of them are true.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub by: BTreeMap<String, Bound>,
    /// The ids of the claims that were found wrong.
    pub wrong_claims: Vec<String>,
    /// The size, the seed, and the hashes of the log and the rules.
    pub drawn_from: String,
    #[serde(skip)]
    grouping: &'static str,
}

/// What a sample shows of some accepted claims.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bound {
    /// How many they are.
    pub accepted: usize,
    /// How many of them were checked.
    pub sampled: usize,
    /// How many of those were wrong.
    pub wrong: usize,
    /// The exact one-sided bound on the share of them that is wrong.
    pub at_most: f64,
    /// The same, as a number of claims.
    pub at_most_claims: usize,
}

impl Sample<'_> {
    /// The bound at this confidence, such as 0.95, and one for each group of `by`. Every row must be answered.
    pub fn certify(&self, confidence: f64, by: Option<GroupBy>) -> Result<Certificate, Error> {
        let risk = risk(confidence)?;
        if let Some(open) = some_of(&Vec::from_iter(self.rows.iter().filter(|row| row.correct.is_none()))) {
            return Err(Error::input(format!(
                "there is no certificate while `correct` is unanswered for {open}; where you cannot tell, write `no`"
            )));
        }
        let (all, groups) = match (self.stamp.by, by) {
            (None, None) => (Bound::sum(self.bounds(None, risk).values()), BTreeMap::new()),
            (None, by) => (Bound::sum(self.bounds(None, risk).values()), self.bounds(by, risk)),
            (Some(drawn), Some(by)) if drawn != by => {
                let [drawn, by] = [drawn, by].map(<&str>::from);
                return Err(Error::input(format!(
                    "the sample was drawn by {drawn}, so it gives no bounds by {by}"
                )));
            }
            // Such a sample is uniform only within each group.
            (drawn, _) => {
                let groups = self.bounds(drawn, risk);
                (Bound::sum(groups.values()), groups)
            }
        };
        let wrong = self.rows.iter().filter(|row| row.correct == Some(false));
        Ok(Certificate {
            all,
            confidence,
            by: groups,
            wrong_claims: wrong.map(|row| row.claim.clone()).collect(),
            drawn_from: self.stamp.to_string(),
            grouping: self.stamp.by.or(by).map_or("", Into::into),
        })
    }

    /// The groups share the risk in equal parts, so that their bounds hold together.
    fn bounds(&self, by: Option<GroupBy>, risk: f64) -> BTreeMap<String, Bound> {
        let mut found = BTreeMap::<&str, (usize, usize)>::new();
        for (position, row) in self.answered() {
            let (sampled, wrong) = found.entry(group_of(position, by, self.evaluation)).or_default();
            (*sampled, *wrong) = (*sampled + 1, *wrong + usize::from(row.correct != Some(true)));
        }
        let groups = accepted_by(by, self.evaluation);
        let bound = |(&group, claims): (&&str, &Vec<usize>)| {
            let (sampled, wrong) = found.get(group).copied().unwrap_or_default();
            let most = most_wrong(claims.len(), sampled, wrong, risk / groups.len() as f64);
            (group.to_owned(), Bound::new(claims.len(), sampled, wrong, most))
        };
        groups.iter().map(bound).collect()
    }
}

impl Certificate {
    /// Whether the bound for all claims, and that of each group, is this share or lower.
    pub fn shows(&self, at_most: f64) -> bool {
        self.by.values().chain([&self.all]).all(|bound| bound.at_most <= at_most)
    }
}

impl Bound {
    fn new(accepted: usize, sampled: usize, wrong: usize, at_most_claims: usize) -> Self {
        Self { accepted, sampled, wrong, at_most: at_most_claims as f64 / accepted as f64, at_most_claims }
    }

    fn sum<'a>(bounds: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let sum = |count: fn(&Self) -> usize| bounds.clone().map(count).sum();
        Self::new(
            sum(|one| one.accepted),
            sum(|one| one.sampled),
            sum(|one| one.wrong),
            sum(|one| one.at_most_claims),
        )
    }

    /// Rounded up, so that the words promise no more than the figure.
    fn percent(&self) -> String {
        let in_units = |places: u32| {
            (self.at_most_claims as u128 * 100 * 10u128.pow(places)).div_ceil(self.accepted as u128)
        };
        let places = (1..10).find(|&places| in_units(places) >= 10).unwrap_or(1);
        let (units, one) = (in_units(places), 10u128.pow(places));
        format!("{}.{:0width$}%", units / one, units % one, width = places as usize)
    }
}

/// `{:#}` has the colours.
impl fmt::Display for Certificate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (Self { all, confidence, grouping, .. }, mut page) = (self, Page::default());
        let [accepted, sampled, wrong, most] =
            [all.accepted, all.sampled, all.wrong, all.at_most_claims].map(grouped);
        let (sure, share) = (without_noise(confidence * 100.0), all.percent());
        let headline = format!(
            "With {sure}% confidence, at most {share} of these {accepted} accepted claims are wrong."
        );
        page.line(0, [paint(STRONG, headline)]);
        page.text(
            0,
            format!(
                "That is at most {most} of them. Of {sampled} drawn at random and checked, {wrong} failed."
            ),
        );
        page.some(2, self.wrong_claims.iter().map(|claim| shortened(claim, 100).into()), 10);
        if !self.by.is_empty() {
            page.blank();
            page.text(0, format!("With {sure}% confidence, all of these hold together:"));
            let row = |[accepted, sampled, wrong, most]: [&str; 4], group: &str| {
                format!("{accepted:>10}{sampled:>9}{wrong:>7}{most:>9}  {}", shortened(group, 60))
            };
            page.line(0, [paint(DIM, row(["accepted", "checked", "wrong", "at most"], grouping))]);
            for (group, bound) in &self.by {
                let [accepted, sampled, wrong] = [bound.accepted, bound.sampled, bound.wrong].map(grouped);
                let group = if group.is_empty() { "(none)" } else { group };
                page.text(0, row([&accepted, &sampled, &wrong, &bound.percent()], group));
            }
        }
        if all.sampled < all.accepted {
            let (twice, each) =
                (without_noise(200.0 * confidence - 100.0), without_noise(confidence.midpoint(1.0)));
            page.blank();
            page.text(0, format!("This holds for one look. If you draw again and keep the better result, {sure}% becomes {twice}%."));
            page.text(0, format!("To look twice, certify both with `--confidence {each}`."));
        }
        page.fmt(formatter)
    }
}

/// Without the last digits that binary arithmetic adds.
fn without_noise(number: f64) -> f64 {
    (number * 1e10).round() / 1e10
}

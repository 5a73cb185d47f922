//! Counts how verdicts agree with the gold. Every claim and every row of the gold is counted once.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::gold::{Fate, Gold};
use crate::log::Origin;
use crate::{Error, Evaluation, Status, Verdict};

/// How verdicts agree with the gold. It displays as the text of `score`, and serializes as its JSON.
#[derive(Default, Serialize)]
pub struct Score<'a> {
    pub(super) wrong_accepts: usize,
    pub(super) wrong_refusals: usize,
    /// The claims that are unknown, with gold or without.
    pub(super) review_load: usize,
    pub(super) claims: Split,
    pub(super) accepted: Split,
    pub(super) refused: Split,
    pub(super) unknown: Split,
    pub(super) reasons: BTreeMap<&'a str, Split>,
    /// For each reason, the claims that no other reason refuses.
    pub(super) sole_reasons: BTreeMap<&'a str, Split>,
    pub(super) holds: BTreeMap<&'a str, Split>,
    pub(super) needs: BTreeMap<&'a str, Split>,
    /// They are refused whatever they say, so they count here and nowhere else.
    pub(super) advisories: Split,
    pub(super) gold: GoldRows,
    #[serde(serialize_with = "as_ids")]
    pub(super) wrongly_accepted: Vec<Verdict<'a>>,
    #[serde(serialize_with = "as_ids")]
    pub(super) wrongly_refused: Vec<Verdict<'a>>,
}

/// Some claims, by what the gold says of them.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Split {
    pub right: usize,
    pub wrong: usize,
    pub without_gold: usize,
}

#[derive(Default, Serialize)]
pub struct GoldRows {
    pub label_column: Option<&'static str>,
    pub rows: usize,
    pub matched: usize,
    pub unlabelled: usize,
    pub unmatched: usize,
    pub outdated: usize,
    pub unmatched_rows: Vec<StrayRow>,
    pub outdated_rows: Vec<StrayRow>,
}

#[derive(Serialize)]
pub struct StrayRow {
    pub line: u32,
    pub about: String,
}

impl<'a> Score<'a> {
    /// Fails where two rows of the gold disagree about a claim.
    pub fn of(evaluation: &'a Evaluation, gold: &Gold) -> Result<Self, Error> {
        let verdicts: Vec<Verdict> = evaluation.verdicts().collect();
        let matching = gold.match_with(&verdicts)?;
        let mut score = Self { gold: GoldRows::of(gold, &matching.fates), ..Self::default() };
        for (verdict, label) in verdicts.iter().zip(matching.labels) {
            match verdict.origin.parse() {
                Ok(Origin::Advisory) => score.advisories.add(label),
                _ => score.add(verdict, label),
            }
        }
        (score.wrong_accepts, score.wrong_refusals) = (score.accepted.wrong, score.refused.right);
        score.review_load = score.unknown.total();
        Ok(score)
    }

    /// How many claims the gold calls right or wrong.
    pub fn labelled_claims(&self) -> usize {
        self.claims.with_gold()
    }

    fn add(&mut self, verdict: &Verdict<'a>, label: Option<bool>) {
        self.claims.add(label);
        match verdict.status {
            Status::Accepted => self.accepted.add(label),
            Status::Refused => self.refused.add(label),
            Status::Unknown => self.unknown.add(label),
        }
        match (verdict.status, label) {
            (Status::Accepted, Some(false)) => self.wrongly_accepted.push(verdict.clone()),
            (Status::Refused, Some(true)) => self.wrongly_refused.push(verdict.clone()),
            _ => {}
        }
        let count = |splits: &mut BTreeMap<&'a str, Split>, names: &[&'a str]| {
            names.iter().for_each(|&name| splits.entry(name).or_default().add(label));
        };
        let needs: BTreeSet<&str> = verdict.needs.iter().map(|need| need.question).collect();
        count(&mut self.reasons, &verdict.reasons);
        count(&mut self.sole_reasons, if verdict.reasons.len() == 1 { &verdict.reasons } else { &[] });
        count(&mut self.holds, &verdict.holds);
        count(&mut self.needs, &Vec::from_iter(needs));
    }
}

impl Split {
    pub fn with_gold(self) -> usize {
        self.right + self.wrong
    }

    pub fn total(self) -> usize {
        self.with_gold() + self.without_gold
    }

    fn add(&mut self, label: Option<bool>) {
        match label {
            Some(true) => self.right += 1,
            Some(false) => self.wrong += 1,
            None => self.without_gold += 1,
        }
    }
}

impl GoldRows {
    fn of(gold: &Gold, fates: &[Fate]) -> Self {
        let with = |fate: Fate| {
            gold.rows.iter().zip(fates).filter(move |(_, other)| **other == fate).map(|(row, _)| row)
        };
        let strays =
            |fate| with(fate).map(|row| StrayRow { line: row.line, about: row.describe() }).collect();
        Self {
            label_column: gold.label_column,
            rows: gold.rows.len(),
            matched: with(Fate::Matched).count(),
            unlabelled: with(Fate::Unlabelled).count(),
            unmatched: with(Fate::Unmatched).count(),
            outdated: with(Fate::Outdated).count(),
            unmatched_rows: strays(Fate::Unmatched),
            outdated_rows: strays(Fate::Outdated),
        }
    }
}

fn as_ids<S: serde::Serializer>(verdicts: &[Verdict], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(verdicts.iter().map(|verdict| verdict.claim))
}

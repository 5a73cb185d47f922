//! Which of the accepted claims go into a sample.
//!
//! Each claim gets a lot: the SHA-256 of its id, the seed, and the log and the rules. The lowest lots are taken.
//! So every set of claims is as likely as any other, whatever documents they come from, and the draw is the
//! same on every machine. Once a wrong claim is rejected the log is another, and so is the sample of the same seed.

use std::collections::BTreeMap;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::bound::{risk, size_for};
use super::stamp::Stamp;
use crate::{Error, Evaluation, GroupBy, Status};

/// How to draw a sample.
///
/// ```
/// use groundrules::{GroupBy, certify::Draw};
///
/// let draw = Draw::for_bound(0.01, 0.95, 0).by(GroupBy::Property).seed(7);
/// ```
#[derive(Clone, Debug)]
pub struct Draw {
    size: Size,
    seed: u64,
    by: Option<GroupBy>,
}

#[derive(Clone, Copy, Debug)]
enum Size {
    Claims(usize),
    ForBound { at_most: f64, confidence: f64, wrong: usize },
}

impl Draw {
    /// This many claims, or all if there are fewer.
    pub fn of_size(claims: usize) -> Self {
        Self { size: Size::Claims(claims), seed: 0, by: None }
    }

    /// As many claims as it takes to show that at most this share is wrong, if `wrong` of them turn out to be.
    pub fn for_bound(at_most: f64, confidence: f64, wrong: usize) -> Self {
        Self { size: Size::ForBound { at_most, confidence, wrong }, seed: 0, by: None }
    }

    /// Another seed draws other claims. Without one, it is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Draws that many from each group, so that a rare one gets a bound too.
    #[must_use]
    pub fn by(self, by: GroupBy) -> Self {
        Self { by: Some(by), ..self }
    }

    pub(crate) fn stamp(&self, evaluation: &Evaluation) -> Result<Stamp, Error> {
        let groups = accepted_by(self.by, evaluation);
        let largest = groups.values().map(Vec::len).max();
        let largest =
            largest.ok_or_else(|| Error::input("no claim is accepted, so there is none to draw"))?;
        let size = match self.size {
            Size::Claims(0) => return Err(Error::input("a sample needs at least one claim")),
            Size::Claims(size) => size.min(largest),
            Size::ForBound { at_most, .. } if !(0.0..1.0).contains(&at_most) => {
                return Err(Error::input(format!(
                    "a bound is a share below 1, such as 0.01, and not {at_most}"
                )));
            }
            Size::ForBound { at_most, confidence, wrong } => {
                size_for(at_most, wrong, risk(confidence)? / groups.len() as f64, largest)
            }
        };
        Ok(Stamp::new(size, self.seed, self.by, evaluation))
    }
}

/// The name of a claim's group. Without `by`, all are in one.
pub fn group_of(position: usize, by: Option<GroupBy>, evaluation: &Evaluation) -> &str {
    let (log, measured) = (evaluation.log(), evaluation.database().measured());
    let claim = &log.claims[position];
    by.map_or("", |by| log.text(by.of_claim(claim, measured.request(claim.request))))
}

/// The positions of the accepted claims, by group.
pub fn accepted_by(by: Option<GroupBy>, evaluation: &Evaluation) -> BTreeMap<&str, Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for position in (0..evaluation.claim_count()).filter(|&at| evaluation.status(at) == Status::Accepted) {
        groups.entry(group_of(position, by, evaluation)).or_default().push(position);
    }
    groups
}

/// The positions of the claims that were drawn, by group and then in the order of their lots.
pub fn drawn(stamp: &Stamp, evaluation: &Evaluation) -> Vec<usize> {
    let (log, urn) = (evaluation.log(), Sha256::new_with_prefix(stamp.urn()));
    let lot = |position: usize| {
        let lot: [u8; 32] = urn.clone().chain_update(log.text(log.claims[position].id)).finalize().into();
        (lot, position)
    };
    let lowest = |group: Vec<usize>| {
        let mut lots: Vec<_> = group.into_par_iter().map(lot).collect();
        lots.par_sort_unstable();
        lots.into_iter().take(stamp.size).map(|(_, position)| position)
    };
    accepted_by(stamp.by, evaluation).into_values().flat_map(lowest).collect()
}

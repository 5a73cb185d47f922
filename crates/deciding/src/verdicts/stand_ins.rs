//! Which claim stands for a field that people corrected.

use evidence::meaning;
use hashbrown::HashMap;

use super::{Evaluation, Status};
use crate::measure::Measured;

/// Claims are given by their positions in the log's list.
pub struct StandIns {
    /// By correction.
    originals: HashMap<usize, usize>,
    /// By original.
    chosen: HashMap<usize, usize>,
}

impl StandIns {
    /// A refused claim gives way to the corrections that were accepted, if they agree, or else to one that waits.
    pub(super) fn of(measured: &Measured, statuses: &[Status]) -> Self {
        let pairs = measured.log.corrections.iter();
        let mut pairs = Vec::from_iter(
            pairs.filter_map(|&[new, old]| measured.position(old).zip(measured.position(new))),
        );
        pairs.sort_unstable();
        let choose = |pairs: &[(usize, usize)]| {
            let with =
                |status: Status| pairs.iter().copied().filter(move |&(_, new)| statuses[new] == status);
            let value = |(_, new): (usize, usize)| meaning(measured.log.text(measured.log.claims[new].value));
            let agreed = with(Status::Accepted)
                .next()
                .filter(|&first| with(Status::Accepted).all(|it| value(it) == value(first)));
            agreed
                .or_else(|| with(Status::Unknown).next())
                .filter(|&(old, _)| statuses[old] == Status::Refused)
        };
        Self {
            chosen: pairs.chunk_by(|a, b| a.0 == b.0).filter_map(choose).collect(),
            originals: pairs.iter().map(|&(old, new)| (new, old)).collect(),
        }
    }
}

impl Evaluation {
    /// The claim at `position`, or the correction that stands in its place.
    #[doc(hidden)]
    pub fn in_place_of(&self, position: usize) -> usize {
        self.stand_ins.chosen.get(&position).copied().unwrap_or(position)
    }

    /// The claim that the one at `position` corrects.
    #[doc(hidden)]
    pub fn original_of(&self, position: usize) -> Option<usize> {
        self.stand_ins.originals.get(&position).copied()
    }

    /// One claim for each place, in the order of the originals.
    #[doc(hidden)]
    pub fn in_place(&self) -> impl Iterator<Item = usize> {
        (0..self.claim_count()).filter(|&at| self.original_of(at).is_none()).map(|at| self.in_place_of(at))
    }
}

//! Finds an event by its id, mostly with one read.

use datalog::symbols::Sym;
use hashbrown::HashMap;

const NONE: u32 = u32::MAX;
/// Beyond so many ids for each event, a list is more gaps than it is worth.
const SPARSEST: usize = 16;

pub enum Positions {
    /// It starts at the lowest id, so that the texts of a policy's tables, which come before, cost nothing.
    Dense { lowest: usize, by_id: Vec<u32> },
    /// The events of a part may come from all over its log.
    Sparse(HashMap<Sym, u32>),
}

impl Positions {
    pub fn of(ids: impl ExactSizeIterator<Item = Sym> + Clone) -> Self {
        let indexes = ids.clone().map(Sym::index);
        let lowest = indexes.clone().min().unwrap_or(0);
        let width = indexes.clone().max().map_or(0, |highest| highest + 1 - lowest);
        if width > SPARSEST * ids.len() {
            return Self::Sparse(ids.zip(0..).collect());
        }
        let mut by_id = vec![NONE; width];
        indexes.zip(0..).for_each(|(index, at)| by_id[index - lowest] = at);
        Self::Dense { lowest, by_id }
    }

    #[inline]
    pub fn get(&self, id: Sym) -> Option<usize> {
        let found = match self {
            Self::Dense { lowest, by_id } => {
                by_id.get(id.index().wrapping_sub(*lowest)).filter(|&&at| at != NONE)
            }
            Self::Sparse(by_id) => by_id.get(&id),
        };
        found.map(|&at| at as usize)
    }
}

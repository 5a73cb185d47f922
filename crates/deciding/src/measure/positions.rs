//! Finds an event by its id with one read.

use datalog::symbols::Sym;

const NONE: u32 = u32::MAX;

/// It starts at the lowest id, so that the texts of a policy's tables, which come before, cost nothing.
pub struct Positions {
    lowest: usize,
    by_id: Vec<u32>,
}

impl Positions {
    pub fn of(ids: impl Iterator<Item = Sym> + Clone) -> Self {
        let indexes = ids.map(Sym::index);
        let lowest = indexes.clone().min().unwrap_or(0);
        let mut by_id = vec![NONE; indexes.clone().max().map_or(0, |highest| highest + 1 - lowest)];
        indexes.zip(0..).for_each(|(index, at)| by_id[index - lowest] = at);
        Self { lowest, by_id }
    }

    #[inline]
    pub fn get(&self, id: Sym) -> Option<usize> {
        self.by_id.get(id.index().wrapping_sub(self.lowest)).filter(|&&at| at != NONE).map(|&at| at as usize)
    }
}

//! Puts each person's correction in the place of the claim that it corrects, where it faces the same checks.

use datalog::symbols::Sym;
use hashbrown::HashMap;

use super::model::{CORRECTS, Claim, Log, Origin};

/// How far a chain of corrections is followed, so that a cycle ends.
const LONGEST_CHAIN: usize = 16;

impl Log {
    /// Gives each correction the request and the path of its original, and lists them in [`Log::corrections`].
    pub fn seat_corrections(&mut self) {
        let named = |claim: &Claim| {
            (claim.origin == Origin::Person)
                .then(|| self.symbols.find(self.field(&claim.fields, CORRECTS)))?
        };
        let mut positions =
            HashMap::<Sym, usize>::from_iter(self.claims.iter().filter_map(named).map(|id| (id, usize::MAX)));
        if positions.is_empty() {
            return;
        }
        for (position, claim) in self.claims.iter().enumerate() {
            positions.entry(claim.id).and_modify(|known| *known = position);
        }
        let field = |claim: &Claim| (claim.subject, claim.property, claim.source, claim.revision);
        let corrected = |claim: &Claim| {
            self.claims.get(positions[&named(claim)?]).filter(|old| field(old) == field(claim))
        };
        let seat = |(position, claim): (usize, &Claim)| {
            let chain = std::iter::successors(corrected(claim), |old| corrected(old)).take(LONGEST_CHAIN);
            Some((position, chain.last().filter(|first| corrected(first).is_none())?.clone()))
        };
        let seats = Vec::from_iter(self.claims.iter().enumerate().filter_map(seat));
        self.corrections =
            seats.iter().map(|(position, first)| [self.claims[*position].id, first.id]).collect();
        for (position, Claim { request, leaf, path, .. }) in seats {
            let claim = &mut self.claims[position];
            (claim.request, claim.leaf, claim.path) = (request, leaf, path);
        }
    }
}

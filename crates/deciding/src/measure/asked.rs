//! Gathers the claims about one source into the records that are measured together.

use std::sync::Arc;

use datalog::symbols::Sym;
use fields::{Field, Leaf, Record};
use hashbrown::HashMap;

use super::Measured;
use crate::log::Claim;
use crate::records::{Described, Path, Tree};

/// The leaves of one reply, or its flat claims about one subject.
pub struct Asked<'a> {
    measured: &'a Measured,
    pub positions: &'a [u32],
    spellings: Vec<Vec<String>>,
    tree: Option<&'a Tree>,
    /// Where the model gave null.
    pub blanks: Vec<Path>,
    /// Those that its record borrows.
    fields: boxcar::Vec<Arc<Field>>,
}

/// What the claims of one record share. A part of a log has all of them, however it was cut.
pub fn record_key(claim: &Claim) -> (usize, usize) {
    (claim.request.index(), if claim.leaf.is_some() { Sym::EMPTY } else { claim.subject }.index())
}

impl<'a> Asked<'a> {
    /// `positions` are sorted by [`record_key`]. Only a search looks at spellings and blanks.
    pub fn all(measured: &'a Measured, positions: &'a [u32], is_search: bool) -> Vec<Self> {
        let claim = |&position: &u32| &measured.log.claims[position as usize];
        let one = |positions: &'a [u32]| {
            let request = Some(claim(&positions[0]))
                .filter(|it| it.leaf.is_some())
                .and_then(|it| measured.request(it.request));
            let tree = request.and_then(|request| request.receipt.as_ref()?.record.as_deref());
            let searched = positions.iter().filter(|_| is_search).map(claim);
            let spellings = searched.map(|claim| measured.search.spellings(&measured.log, claim)).collect();
            let blanks = tree.filter(|_| is_search).map(Tree::blanks).unwrap_or_default();
            Self { measured, positions, spellings, tree, blanks, fields: boxcar::Vec::new() }
        };
        positions.chunk_by(|a, b| record_key(claim(a)) == record_key(claim(b))).map(one).collect()
    }

    pub fn claim(&self, leaf: usize) -> &'a Claim {
        &self.measured.log.claims[self.positions[leaf] as usize]
    }

    pub fn record(&self) -> Record<'_> {
        let (log, names) = (&self.measured.log, self.measured.search.names());
        let mut described: Vec<(String, &Described)> = self
            .tree
            .iter()
            .flat_map(|tree| &*tree.described)
            .map(|it| (it.path.replace("[]", ""), it))
            .collect();
        let keep = |field: Arc<Field>| &*self.fields[self.fields.push(field)];
        let mut field = |property: &str, path: Option<&Path>| {
            let (steps, to_list) = path.map_or_else(|| (property.split('.').collect(), None), Path::names);
            let own =
                described.iter().position(|(other, _)| other == property).map(|at| described.remove(at).1);
            keep(names.field(&steps, to_list, own.map_or(["", ""], |it| [&it.title, &it.description])))
        };
        let mut record = Record::with_capacity(self.positions.len());
        let mut members = HashMap::<Sym, usize>::with_capacity(self.positions.len().min(64));
        record.date_orders = self.measured.date_orders(self.claim(0));
        for at in 0..self.positions.len() {
            let (claim, value) = (self.claim(at), log.text(self.claim(at).value));
            let member = *members.entry(claim.property).or_insert_with(|| {
                let own = match self.tree.is_none() && claim.leaf.is_none() {
                    true => &self.measured.flat_fields()[&claim.property],
                    false => field(log.text(claim.property), claim.leaf.as_deref()),
                };
                record.add_member(own, value)
            });
            record.leaves.push(Leaf {
                value,
                spellings: self.spellings.get(at).map_or(&[], Vec::as_slice),
                path: claim.leaf.as_ref().map_or(&[], |path| path.steps()),
                member,
                is_searched: claim.is_searched,
                page: self.measured.cited_page(claim),
            });
        }
        let mut unclaimed = HashMap::new();
        for path in &self.blanks {
            let property = path.property();
            let claimed = log.symbols.find(&property).and_then(|property| members.get(&property).copied());
            let add = |property: &String| record.add_member(field(property, Some(path)), "");
            let member = claimed.unwrap_or_else(|| *unclaimed.entry(property).or_insert_with_key(add));
            record.blanks.push(Leaf { path: path.steps(), member, ..Leaf::default() });
        }
        for (property, Described { path, title, description }) in described {
            let to_list = path.rsplit_once("[]").map(|(list, _)| list.split('.').count());
            record.add_member(
                keep(names.field(&Vec::from_iter(property.split('.')), to_list, [title, description])),
                "",
            );
        }
        record
    }
}

impl Measured {
    /// By property, the field of each claim that is no leaf.
    fn flat_fields(&self) -> &HashMap<Sym, Arc<Field>> {
        self.flat_fields.get_or_init(|| {
            let mut all = HashMap::new();
            for claim in self.log.claims.iter().filter(|claim| claim.leaf.is_none()) {
                let steps = || Vec::from_iter(self.log.text(claim.property).split('.'));
                all.entry(claim.property)
                    .or_insert_with(|| self.search.names().field(&steps(), None, ["", ""]));
            }
            all
        })
    }
}

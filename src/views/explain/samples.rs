//! Remembers what each aggregate came to. Else each of a thousand rivals would count all the others again.

use std::ptr;

use datalog::check::Aggregate;
use datalog::engine::{Pattern, Prover, Tally, fill};
use datalog::value::Value;
use hashbrown::HashMap;

const MOST_MEMBERS: usize = 5;

/// An aggregate's result for one group, and its first few matches.
#[derive(Clone)]
pub struct Sample {
    pub tally: Option<Tally>,
    pub members: Vec<Pattern>,
    /// How many matches are not among `members`.
    pub more: usize,
}

#[derive(Default)]
pub struct Samples {
    /// By the addresses of the model and the aggregate, which do not move while they are borrowed, and by group.
    known: HashMap<(usize, usize, Pattern), Sample>,
    /// How many matches have been gone through.
    pub matches: usize,
}

impl Samples {
    pub fn of<'m>(&mut self, prover: &Prover<'m>, aggregate: &'m Aggregate, values: &Pattern) -> Sample {
        let group = aggregate.group.iter().map(|&variable| values[variable]).collect();
        let key = (ptr::from_ref(prover.model).addr(), ptr::from_ref(aggregate).addr(), group);
        let sample = self.known.entry(key).or_insert_with(|| {
            let with_tuple = |(values, _): (Pattern, bool)| {
                (fill(&aggregate.tuple, &values).into_iter().flatten().collect::<Vec<Value>>(), values)
            };
            let mut all: Vec<_> = prover.members(aggregate, values).into_iter().map(with_tuple).collect();
            all.sort_by(|(a, _), (b, _)| Value::compare_rows(a, b, &prover.model.symbols));
            self.matches += all.len();
            Sample {
                tally: prover.tally(aggregate, values),
                more: all.len().saturating_sub(MOST_MEMBERS),
                members: all.into_iter().take(MOST_MEMBERS).map(|(_, values)| values).collect(),
            }
        });
        sample.clone()
    }
}

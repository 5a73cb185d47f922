//! Remembers what each aggregate came to. Else each of a thousand rivals would count all the others again.

use std::ptr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use datalog::check::Aggregate;
use datalog::engine::{Model, Pattern, Prover, Tally, fill};
use datalog::syntax::ast::Fold;
use datalog::value::Value;
use hashbrown::HashMap;
use words::counted;

use super::statement::brief;

const MOST_MEMBERS: usize = 5;
const MOST_TERMS: usize = 30;

/// What an aggregate comes to for one group, in words, and its first few matches.
#[derive(Clone)]
pub struct Sample {
    pub outcome: Option<String>,
    pub members: Vec<Pattern>,
}

struct Member {
    tuple: Vec<Value>,
    values: Pattern,
    is_certain: bool,
}

/// Its clones share what they know, across threads.
#[derive(Clone, Default)]
pub struct Samples(Arc<Mutex<Known>>);

#[derive(Default)]
struct Known {
    /// By the addresses of the model and the aggregate, which do not move while they are borrowed, and by group.
    samples: HashMap<(usize, usize, Pattern), Sample>,
    matches: usize,
}

impl Samples {
    pub fn of<'m>(&self, prover: &Prover<'m>, aggregate: &'m Aggregate, values: &Pattern) -> Sample {
        let group = aggregate.group.iter().map(|&variable| values[variable]).collect();
        let key = (ptr::from_ref(prover.model).addr(), ptr::from_ref(aggregate).addr(), group);
        if let Some(sample) = self.known().samples.get(&key) {
            return sample.clone();
        }
        let member = |(values, is_certain): (Pattern, bool)| {
            let tuple = fill(&aggregate.tuple, &values).into_iter().flatten().collect();
            Member { tuple, values, is_certain }
        };
        let mut all: Vec<Member> = prover.members(aggregate, values).into_iter().map(member).collect();
        all.sort_by(|a, b| Value::compare_rows(&a.tuple, &b.tuple, &prover.model.symbols));
        let (matches, tally) = (all.len(), prover.tally(aggregate, values));
        let outcome = tally.map(|tally| outcome(prover.model, aggregate.fold, tally, &all));
        if matches!(tally, Some(Tally::Open)) {
            // The few that are shown should be those that it waits for.
            all.sort_by_key(|member| member.is_certain);
        }
        let members = all.into_iter().take(MOST_MEMBERS).map(|member| member.values).collect();
        let (sample, mut known) = (Sample { outcome, members }, self.known());
        if known.samples.insert(key, sample.clone()).is_none() {
            known.matches += matches;
        }
        sample
    }

    /// How many matches have been gone through, which no count of steps shows. Each group counts once.
    pub fn matches(&self) -> usize {
        self.known().matches
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn outcome(model: &Model, fold: Fold, tally: Tally, all: &[Member]) -> String {
    let more = match all.len().saturating_sub(MOST_MEMBERS) {
        0 => String::new(),
        more => format!(", with {} not shown", counted(more, "more row")),
    };
    let term = |member: &Member| {
        let value = member.tuple.first().map_or_else(String::new, |&value| brief(model, value));
        if member.is_certain { value } else { format!("perhaps {value}") }
    };
    let terms = || {
        let rest = (all.len() > MOST_TERMS).then(|| "…".to_owned());
        all.iter().take(MOST_TERMS).map(term).chain(rest).collect::<Vec<_>>().join(" + ")
    };
    match tally {
        Tally::Count { least, most } if least == most => format!("the count is {least}{more}"),
        Tally::Count { least, most } => format!("the count is from {least} to {most}{more}"),
        Tally::Value(sum) if fold == Fold::Sum && all.len() > 1 => {
            format!("it comes to {} = {}{more}", brief(model, sum), terms())
        }
        Tally::Value(value) => format!("it comes to {}{more}", brief(model, value)),
        Tally::Open if fold == Fold::Sum => format!("it has no value yet: {}{more}", terms()),
        Tally::Open => format!("it has no value yet{more}"),
        Tally::Nothing => "there are no such rows".to_owned(),
        Tally::Failed(fault) => format!("error: {fault}"),
    }
}

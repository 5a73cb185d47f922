//! Cuts a log into parts that share no id and no subject.

use datalog::symbols::Sym;
use hashbrown::HashMap;

use super::model::Log;

/// Positions in the lists of a log, in order.
#[derive(Default)]
pub struct Part {
    sources: Vec<usize>,
    requests: Vec<usize>,
    claims: Vec<usize>,
    bad_items: Vec<usize>,
}

/// The parts of one log.
pub struct Parts {
    links: Links,
    /// By the name that stands for each.
    parts: HashMap<Sym, Part>,
}

/// For some names, another of the same part.
#[derive(Default)]
struct Links(HashMap<Sym, Sym>);

impl Links {
    fn root(&self, name: Sym) -> Sym {
        std::iter::successors(Some(name), |name| self.0.get(name).copied()).last().unwrap_or(name)
    }

    /// The lower root wins, and each name is led straight to it, which keeps the chains short.
    fn join(&mut self, first: Sym, others: impl Iterator<Item = Sym>) {
        for other in others {
            let [one, two] = [self.root(first), self.root(other)];
            let root = if one.index() < two.index() { one } else { two };
            self.0.extend(
                [first, other, one, two].into_iter().filter(|&name| name != root).map(|name| (name, root)),
            );
        }
    }
}

impl Parts {
    pub fn of(log: &Log) -> Self {
        let (mut links, is_filled) = (Links::default(), |name: &Sym| !name.is_empty());
        for request in &log.requests {
            let inputs = request.inputs.iter().flatten().map(|&(source, _)| source);
            links.join(
                request.id,
                [request.retry_of, request.subject].into_iter().filter(is_filled).chain(inputs),
            );
        }
        for claim in &log.claims {
            let around = log.subjects_around(claim).map(|subject| log.symbols.intern_shared(subject));
            // Rules may compare even an empty subject or source.
            links.join(
                claim.source,
                around.chain([claim.subject]).chain(Some(claim.request).filter(is_filled)),
            );
        }
        let mut parts = HashMap::<Sym, Part>::new();
        let mut add = |names: &mut dyn Iterator<Item = Sym>, list: fn(&mut Part) -> &mut Vec<usize>| {
            names
                .enumerate()
                .for_each(|(at, name)| list(parts.entry(links.root(name)).or_default()).push(at));
        };
        add(&mut log.sources.iter().map(|source| source.id), |part| &mut part.sources);
        add(&mut log.requests.iter().map(|request| request.id), |part| &mut part.requests);
        add(&mut log.claims.iter().map(|claim| claim.source), |part| &mut part.claims);
        add(&mut log.bad_items.iter().map(|item| log.symbols.intern_shared(item.request())), |part| {
            &mut part.bad_items
        });
        Self { links, parts }
    }

    /// Whether two ids or subjects are of one part.
    pub fn are_linked(&self, one: Sym, other: Sym) -> bool {
        self.links.root(one) == self.links.root(other)
    }

    /// The part of `log` that has this id or subject, without answers.
    pub fn with(&self, name: Sym, log: &Log) -> Log {
        fn some<T: Clone>(all: &[T], positions: &[usize]) -> Vec<T> {
            positions.iter().map(|&at| all[at].clone()).collect()
        }
        let none = Part::default();
        let part = self.parts.get(&self.links.root(name)).unwrap_or(&none);
        Log {
            symbols: log.symbols.clone(),
            files: log.files.clone(),
            sources: some(&log.sources, &part.sources),
            requests: some(&log.requests, &part.requests),
            claims: some(&log.claims, &part.claims),
            bad_items: some(&log.bad_items, &part.bad_items),
            ..Log::default()
        }
    }
}

//! Cuts a log into parts that share no id and no subject.

use std::sync::Arc;

use datalog::symbols::{Sym, Symbols};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::document::{Shelf, Text};
use super::model::{Log, Request, Source};
use super::waiting::Waiting;

/// In a part's weight, these count as one claim each.
const TEXT_BYTES: usize = 1024;
const CLAIMS_PER_DOCUMENT: usize = 64;

/// Most parts have one source and one request.
pub type Positions = SmallVec<[u32; 2]>;

/// Positions in the lists of a log, in order.
#[derive(Default)]
pub struct Part {
    sources: Positions,
    pub requests: Positions,
    pub claims: Positions,
    bad_items: Positions,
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
        log.requests.iter().for_each(|request| links.join(request.id, named_by(request)));
        let alike = || {
            log.claims.chunk_by(|a, b| (a.source, a.subject, a.request) == (b.source, b.subject, b.request))
        };
        let mut records = HashMap::new();
        for claim in alike().map(|run| &run[0]) {
            let record = claim.leaf.as_ref().map(|_| log.record_subject(claim));
            let subject = record.map_or(claim.subject, |record| {
                *records.entry(record).or_insert_with(|| log.symbols.intern_shared(record))
            });
            // Rules may compare even an empty subject or source.
            links.join(claim.source, [subject].into_iter().chain(Some(claim.request).filter(is_filled)));
        }
        // Any other name may be that of a record's element.
        let of_requests =
            log.requests.iter().flat_map(|request| [request.id].into_iter().chain(named_by(request)));
        let of_claims = alike().flat_map(|run| [run[0].subject, run[0].source, run[0].request]);
        let names = of_requests.chain(of_claims).chain(log.sources.iter().map(|source| source.id));
        for name in names.take_while(|_| !records.is_empty()) {
            links.join(name, outer_names(log.text(name)).filter_map(|outer| records.get(outer).copied()));
        }
        // What OCR reads of a file for one of its names shows under all of them.
        let mut files = HashMap::new();
        for (source, document) in log.sources.iter().filter_map(|it| Some((it.id, it.text.document()?))) {
            links.join(*files.entry(&document.sha256).or_insert(source), [source].into_iter());
        }
        let mut parts = HashMap::<Sym, Part>::new();
        let mut add = |runs: &mut dyn Iterator<Item = (Sym, usize)>,
                       list: fn(&mut Part) -> &mut Positions| {
            let mut positions = 0..;
            for (name, length) in runs {
                list(parts.entry(links.root(name)).or_default()).extend(positions.by_ref().take(length));
            }
        };
        add(&mut log.sources.iter().map(|source| (source.id, 1)), |part| &mut part.sources);
        add(&mut log.requests.iter().map(|request| (request.id, 1)), |part| &mut part.requests);
        add(&mut alike().map(|run| (run[0].source, run.len())), |part| &mut part.claims);
        add(&mut log.bad_items.iter().map(|item| (log.symbols.intern_shared(item.request()), 1)), |part| {
            &mut part.bad_items
        });
        Self { links, parts }
    }

    /// Whether two ids or subjects are of one part.
    pub fn are_linked(&self, one: Sym, other: Sym) -> bool {
        self.links.root(one) == self.links.root(other)
    }

    /// The part that has this id or subject.
    pub fn with(&self, name: Sym) -> Option<&Part> {
        self.parts.get(&self.links.root(name))
    }

    /// The part that has this subject, or a record that it may be an element of.
    pub fn about(&self, subject: &str, symbols: &Symbols) -> Option<&Part> {
        [subject].into_iter().chain(outer_names(subject)).find_map(|name| self.with(symbols.find(name)?))
    }

    /// All parts, put together until each weighs this much. Those whose requests and claims come first do so too.
    pub fn gathered(&self, weight: usize, log: &Log) -> Vec<Part> {
        let mut parts = Vec::from_iter(self.parts.values());
        parts.sort_by_cached_key(|it| {
            [&it.requests, &it.claims, &it.sources, &it.bad_items].map(|it| it.first().copied())
        });
        let (mut groups, mut room) = (Vec::<Part>::new(), 0);
        for part in parts {
            if room == 0 {
                groups.push(Part::default());
                room = weight;
            }
            room = room.saturating_sub(part.weight(log));
            groups.last_mut().into_iter().for_each(|group| group.add(part));
        }
        groups.iter_mut().flat_map(Part::lists).for_each(|list| list.sort_unstable());
        groups
    }
}

fn named_by(request: &Request) -> impl Iterator<Item = Sym> {
    let inputs = request.inputs.iter().flatten().map(|&(source, _)| source);
    [request.retry_of, request.subject].into_iter().filter(|name| !name.is_empty()).chain(inputs)
}

/// `a/lines` and `a` for `a/lines/0`.
fn outer_names(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices('/').map(|(at, _)| &name[..at])
}

impl Part {
    pub fn whole(log: &Log) -> Self {
        let all = |count: usize| Positions::from_iter(0..count as u32);
        let [sources, requests, claims, bad_items] =
            [log.sources.len(), log.requests.len(), log.claims.len(), log.bad_items.len()].map(all);
        Self { sources, requests, claims, bad_items }
    }

    /// About how much memory it takes to judge, in claims.
    pub fn weight(&self, log: &Log) -> usize {
        let of_source = |&at: &u32| match &log.sources[at as usize].text {
            Text::Plain(text) => text.as_deref().map_or(0, str::len) / TEXT_BYTES,
            Text::Spooled(text, _) => text.length / TEXT_BYTES,
            Text::Document(_) => CLAIMS_PER_DOCUMENT,
        };
        let of_request =
            |&at: &u32| 1 + log.waiting.get(&log.requests[at as usize].id).map_or(0, Waiting::count);
        self.claims.len()
            + self.requests.iter().map(of_request).chain(self.sources.iter().map(of_source)).sum::<usize>()
    }

    /// Whether it has all of a part that went into one group or another.
    pub fn has(&self, other: &Self) -> bool {
        let lists = [
            (&self.requests, &other.requests),
            (&self.claims, &other.claims),
            (&self.sources, &other.sources),
        ];
        lists.into_iter().all(|(own, other)| other.first().is_none_or(|at| own.binary_search(at).is_ok()))
    }

    /// It as a log without answers. `symbols` must have those of `whole`.
    pub fn of_log(&self, whole: &Log, symbols: Arc<Symbols>) -> Log {
        fn some<T>(all: &[T], positions: &[u32], copy: impl Fn(&T) -> T) -> Vec<T> {
            positions.iter().map(|&at| copy(&all[at as usize])).collect()
        }
        let claims = some(&whole.claims, &self.claims, Clone::clone);
        whole.symbols.warm(claims.iter().flat_map(|claim| [claim.id, claim.value, claim.quote]));
        let shelf = Shelf::default();
        let lend = |source: &Source| Source {
            text: source.text.lent(&shelf),
            markup: source.markup.clone(),
            fields: source.fields.clone(),
            ..*source
        };
        let requests = some(&whole.requests, &self.requests, Clone::clone);
        let waiting = |request: &Request| Some((request.id, whole.waiting.get(&request.id)?.clone()));
        Log {
            symbols,
            waiting: requests.iter().filter_map(waiting).collect(),
            files: whole.files.clone(),
            sources: some(&whole.sources, &self.sources, lend),
            requests,
            claims,
            bad_items: some(&whole.bad_items, &self.bad_items, Clone::clone),
            sha256: whole.sha256.clone(),
            ..Log::default()
        }
    }

    fn add(&mut self, other: &Self) {
        let others = [&other.sources, &other.requests, &other.claims, &other.bad_items];
        self.lists().into_iter().zip(others).for_each(|(list, other)| list.extend_from_slice(other));
    }

    fn lists(&mut self) -> [&mut Positions; 4] {
        [&mut self.sources, &mut self.requests, &mut self.claims, &mut self.bad_items]
    }
}

//! The middle stages: calls go to the shards of their subjects, and sources to the shards that need them.

use std::collections::{BTreeMap, BTreeSet};

use datalog::symbols::{Sym, Symbols};
use deciding::log::{Answer, Claim, Log, LogLine, Origin, Request};
use deciding::policy::Audience;
use deciding::verdicts::count_requests;
use deciding::{Error, Options, Policy, import};
use hashbrown::{HashMap, HashSet};
use serde_json::json;

use crate::row::{Lines, Role, Row, claim_of_key, copy_key};
use crate::{ELSEWHERE, Plan};

/// Where the things of one group are needed. Sets, since each goes to a shard once.
#[derive(Default)]
struct Routes {
    events: BTreeSet<(LogLine, u32)>,
    sources: HashSet<(Sym, u32)>,
    /// For each request, the shards of its claims.
    requests: HashMap<Sym, BTreeSet<u32>>,
    /// The requests that a model's claim comes from.
    claimed: HashSet<Sym>,
}

impl Plan {
    /// Takes all requests, receipts, claims and answers of a group.
    pub fn route(&self, group: u32, rows: &[Row]) -> Result<Vec<Row>, Error> {
        let lines = Lines::of(rows, &[Role::Call, Role::Copy]);
        let database = Policy::clone(&self.policy).logged(
            &lines.input(),
            &Options::default().keep_going(true),
            None,
            |_| {},
        )?;
        let (log, mut routes) = (database.log(), Routes::default());
        for claim in &log.claims {
            let (id, row) = (log.text(claim.id), lines.at(claim.place));
            let is_out =
                self.is_contested(id) || row.role == Role::Copy && self.contested.contains(&copy_key(id));
            if self.group_of_claim(id, log.text(claim.request)) == group && !is_out {
                self.route_claim(claim, database.measured().request(claim.request), log, &mut routes);
            }
        }
        log.requests.iter().for_each(|request| self.route_request(request, log, &mut routes));
        let bad: BTreeSet<LogLine> = log.bad_lines.iter().map(|line| line.place).collect();
        for answer in log.answers.iter().filter(|answer| !bad.contains(&answer.place)) {
            // An answer that cites a request counts only beside its receipt.
            let cited = database.measured().request(answer.request).into_iter().flat_map(lines_of);
            for place in cited.chain([answer.place]) {
                routes.events.extend(self.shards_of(answer, log).into_iter().map(|shard| (place, shard)));
            }
        }

        let mut sent: Vec<Row> =
            routes.events.iter().map(|&(at, shard)| lines.at(at).to_shard(shard)).collect();
        sent.extend(self.announce_elements(log));
        for request in
            log.requests.iter().filter(|it| it.subject.is_empty() && routes.claimed.contains(&it.id))
        {
            let claimed = |&group: &u32| Row { group, ..Row::new(Role::Claimed, log.text(request.id)) };
            sent.extend(routes.requests[&request.id].iter().map(claimed));
        }
        sent.extend(routes.sources.iter().map(|&(source, shard)| {
            let id = log.text(source);
            Row { group: self.group_of(id), key: id.into(), ..Row::new(Role::Want, shard.to_string()) }
        }));
        for retry in rows.iter().filter(|row| row.role == Role::Retry && !self.contested.contains(&row.key)) {
            let shards = log.symbols.find(&retry.text).and_then(|id| routes.requests.get(&id));
            sent.extend(shards.into_iter().flatten().map(|&shard| stand_in(&retry.text).to_shard(shard)));
        }
        // The group that has the original of a copy answers for it.
        let is_ours = |place: LogLine| lines.at(place).role == Role::Call;
        for mut bad in
            log.bad_lines.iter().filter(|line| is_ours(line.place)).map(|line| lines.bad_line(line))
        {
            // Events that conflict with each other leave a reply's claim of the same id standing.
            let stands =
                |id: &&str| log.symbols.find(id).and_then(|id| database.measured().claim(id)).is_some();
            if let Some(id) = claim_of_key(&bad.key).filter(stands) {
                bad.key = copy_key(id);
            }
            sent.push(bad);
        }
        let bad_items = log.bad_items.iter().filter(|item| is_ours(item.place)).count();
        let (requests, lacking) = count_requests(log);
        let counts = json!({"requests": requests, "requests_lacking": lacking, "bad_items": bad_items});
        sent.push(Row::new(Role::Counts, counts.to_string()));
        Ok(sent)
    }

    fn route_claim(&self, claim: &Claim, request: Option<&Request>, log: &Log, routes: &mut Routes) {
        // Inputs that differ only in revision may prove to be one, once the source's revisions are known.
        // That source is then the claim's, and perhaps its subject.
        let inputs = request.and_then(|request| request.inputs.as_deref()).unwrap_or_default();
        let subject = log.record_subject(claim);
        let may_be = inputs
            .first()
            .map(|&(source, _)| source)
            .filter(|&first| subject.is_empty() && inputs.iter().all(|&(source, _)| source == first));
        let own =
            [subject].into_iter().chain(may_be.map(|source| log.text(source))).map(|it| self.group_of(it));
        let of_records = (claim.origin == Origin::Person).then(|| self.shards_of_subject(subject));
        for shard in own.chain(of_records.into_iter().flatten()) {
            routes.events.insert((claim.place, shard));
            routes.sources.extend((!claim.source.is_empty()).then_some((claim.source, shard)));
            if let Some(request) = request {
                routes.requests.entry(request.id).or_default().insert(shard);
                routes.claimed.extend((claim.origin == Origin::Model).then_some(request.id));
            }
        }
    }

    /// A request also goes to the subjects whose values would be missing for its sake, and to those that
    /// rules may make claims about because of it.
    fn route_request(&self, request: &Request, log: &Log, routes: &mut Routes) {
        let shard_of = |subject: Sym| self.group_of(log.text(subject));
        let inputs = || request.inputs.iter().flatten().map(|&(source, _)| source);
        let shards = routes.requests.entry(request.id).or_default();
        if !request.subject.is_empty() {
            shards.extend(self.shards_of_subject(log.text(request.subject)));
        } else if !routes.claimed.contains(&request.id) {
            shards.extend(inputs().map(shard_of));
        }
        if self.locality.reads_by_name {
            shards.extend(inputs().flat_map(|source| self.shards_of_subject(log.text(source))));
            shards.extend(shards.is_empty().then(|| self.group_of("")));
        }
        for &shard in &*shards {
            routes.events.extend(lines_of(request).map(|place| (place, shard)));
            routes.sources.extend(inputs().map(|source| (source, shard)));
        }
    }

    fn shards_of(&self, answer: &Answer, log: &Log) -> HashSet<u32> {
        match self.locality.audience(log.text(answer.question), &self.policy.program) {
            Audience::Nobody => HashSet::new(),
            Audience::Everybody => (0..self.shards).collect(),
            Audience::Owner(column) => {
                let cell = answer.key.iter().find(|&&(name, _)| log.text(name) == column);
                self.shards_of_subject(cell.map_or("", |&(_, subject)| log.text(subject)))
            }
        }
    }

    /// Takes all sources of a group, and all wants for them. One that nobody wants is its own subject.
    pub fn supply(&self, rows: &[Row]) -> Result<Vec<Row>, Error> {
        let mut wants: BTreeMap<&str, BTreeSet<u32>> = BTreeMap::new();
        for want in rows.iter().filter(|row| row.role == Role::Want) {
            wants.entry(&want.key).or_default().insert(want.text.parse().map_err(Error::input)?);
        }
        let lines = Lines::of(rows, &[Role::Source]);
        let log =
            import::read(&lines.input(), &self.options.read, Symbols::default()).map_err(Error::input)?;
        let mut sent: Vec<Row> = log.bad_lines.iter().map(|line| lines.bad_line(line)).collect();
        for source in &log.sources {
            let id = log.text(source.id);
            let mut shards = wants.get(id).cloned().unwrap_or_else(|| [self.group_of(id)].into());
            if self.locality.reads_by_name {
                shards.extend(self.shards_of_subject(id));
                let claimed = Row { group: self.group_of(id), key: id.into(), ..Row::new(Role::Claimed, "") };
                sent.extend(wants.contains_key(id).then_some(claimed));
            }
            sent.extend(shards.iter().map(|&shard| lines.at(source.place).to_shard(shard)));
        }
        Ok(sent)
    }
}

/// The request's own, and its receipt's.
fn lines_of(request: &Request) -> impl Iterator<Item = LogLine> {
    [request.place].into_iter().chain(request.receipt.as_ref().map(|receipt| receipt.place))
}

/// All that a shard must know of a retry is that there is one. The retry itself would bring its subjects.
fn stand_in(retried: &str) -> Row {
    let id = format!("\u{e000}retry of {retried}");
    Row::new(
        Role::Event,
        json!({"type": "request", "id": id, "subject": ELSEWHERE, "retry_of": retried, "expects": "data"})
            .to_string(),
    )
}

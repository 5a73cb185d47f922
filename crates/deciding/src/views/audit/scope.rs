//! The part of a log that a measure covers, and the split into groups that had the same inputs.

use datalog::symbols::Sym;
use hashbrown::{HashMap, HashSet};
use words::natural_order;

use crate::log::event::PROMPT_START;
use crate::log::{Claim, Expects, Log, Origin, Request};
use crate::verdicts::GroupBy;
use crate::{Error, Evaluation};

/// Each group gets a letter.
const MOST_GROUPS: usize = 26;

pub struct Scope<'e> {
    pub evaluation: &'e Evaluation,
    pub log: &'e Log,
    /// `None` for the whole log.
    requests: Option<HashSet<Sym>>,
}

pub struct Split<'e> {
    pub groups: Vec<(String, Scope<'e>)>,
    pub shared_inputs: usize,
    pub requests_left_out: usize,
}

/// What a request was about: its subject, and each source and revision that it was shown. A batch's ids name
/// its requests rather than its documents, so there the first source with a text stands for all that have it.
type Inputs = (Sym, Vec<(Sym, Sym)>);

impl<'e> Scope<'e> {
    pub fn whole(evaluation: &'e Evaluation) -> Self {
        Self { evaluation, log: evaluation.log(), requests: None }
    }

    pub fn is_whole(&self) -> bool {
        self.requests.is_none()
    }

    /// What names no request belongs to the whole log alone.
    pub fn has(&self, request: Sym) -> bool {
        self.requests.as_ref().is_none_or(|requests| requests.contains(&request))
    }

    pub fn requests(&self) -> impl Iterator<Item = &'e Request> {
        self.log.requests.iter().filter(|request| self.has(request.id))
    }

    /// Each claim with its position. Advisories are left out, since they decide nothing.
    pub fn claims(&self) -> impl Iterator<Item = (usize, &'e Claim)> {
        let all = self.log.claims.iter().enumerate();
        all.filter(|(_, claim)| claim.origin != Origin::Advisory && self.has(claim.request))
    }

    /// The file of the first request and its prompt's first words, where the prompt itself is only a hash.
    pub fn prompt_label(&self) -> Option<String> {
        let first = self.requests().min_by_key(|request| &self.log.files[request.place.file as usize])?;
        let words = self.log.field(&first.fields, PROMPT_START);
        (!words.is_empty()).then(|| format!("{}: {words}", self.log.files[first.place.file as usize]))
    }

    pub fn models_claims(&self) -> impl Iterator<Item = (usize, &'e Claim)> {
        self.claims().filter(|(_, claim)| claim.origin == Origin::Model)
    }
}

/// Each request for claims, with what it was shown. Where it lists nothing, its claims tell.
pub fn readings(log: &Log) -> Vec<(&Request, Vec<(Sym, Sym)>)> {
    let asked = || log.requests.iter().filter(|request| request.expects == Expects::Claims);
    let mut quoted: HashMap<Sym, Vec<(Sym, Sym)>> =
        asked().filter(|request| request.inputs.is_none()).map(|request| (request.id, Vec::new())).collect();
    for claim in log.claims.iter().filter(|claim| !claim.source.is_empty()) {
        quoted
            .get_mut(&claim.request)
            .into_iter()
            .for_each(|shown| shown.push((claim.source, claim.revision)));
    }
    let with_inputs = |Request { id, inputs, .. }: &Request| {
        let mut shown = quoted.remove(id).unwrap_or_else(|| inputs.as_deref().unwrap_or_default().to_vec());
        shown.sort_unstable_by_key(|(source, revision)| (source.index(), revision.index()));
        shown.dedup();
        shown
    };
    asked().zip(asked().map(with_inputs)).collect()
}

/// The requests for claims by prompt or model, narrowed to the inputs that all groups have, if any.
pub fn split(evaluation: &Evaluation, by: GroupBy) -> Result<Split<'_>, Error> {
    let (log, field) = (evaluation.log(), <&str>::from(by));
    let readings = readings(log);
    let asked = readings.len();
    let mut groups: HashMap<Sym, Vec<(Sym, Inputs)>> = HashMap::new();
    let mut firsts = HashMap::new();
    let texts = log.sources.iter().filter_map(|it| Some(((it.id, it.revision), it.text.as_deref().ok()?)));
    let twins: HashMap<_, _> = texts.map(|(key, text)| (key, *firsts.entry(text).or_insert(key))).collect();
    for (request, mut shown) in readings {
        if !log.field(&request.fields, "custom_id").is_empty() {
            shown.iter_mut().for_each(|input| *input = twins.get(input).copied().unwrap_or(*input));
            shown.sort_unstable_by_key(|(source, revision)| (source.index(), revision.index()));
        }
        if let Some(name) = by.of_request(request).into_iter().find(|name| !name.is_empty()) {
            groups.entry(name).or_default().push((request.id, (request.subject, shown)));
        }
    }
    match groups.len() {
        0 => {
            return Err(Error::input(format!(
                "no request for claims records a `{field}`, so there is nothing to compare"
            )));
        }
        1..=MOST_GROUPS => {}
        count => {
            return Err(Error::input(format!(
                "the log has {count} {field}s, and at most {MOST_GROUPS} fit side by side; log a name as each \
                 request's `{field}`, or audit fewer logs"
            )));
        }
    }
    let mut askers: HashMap<&Inputs, HashSet<Sym>> = HashMap::new();
    for (&name, requests) in &groups {
        let known = requests.iter().filter(|(_, (subject, shown))| !subject.is_empty() || !shown.is_empty());
        known.for_each(|(_, inputs)| _ = askers.entry(inputs).or_default().insert(name));
    }
    askers.retain(|_, names| names.len() == groups.len());
    let mut split = Split { groups: Vec::new(), shared_inputs: askers.len(), requests_left_out: asked };
    for (&name, requests) in &groups {
        let shared = requests.iter().filter(|(_, inputs)| askers.is_empty() || askers.contains_key(inputs));
        let requests: HashSet<Sym> = shared.map(|&(id, _)| id).collect();
        split.requests_left_out -= requests.len();
        split.groups.push((log.text(name).to_owned(), Scope { evaluation, log, requests: Some(requests) }));
    }
    split.groups.sort_by(|a, b| natural_order(&a.0, &b.0));
    Ok(split)
}

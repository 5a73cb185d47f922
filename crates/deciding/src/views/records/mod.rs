//! Gives each record back in its own shape, with only what was accepted.

pub mod summary;
pub mod writer;

use datalog::symbols::Sym;
use hashbrown::HashMap;

use crate::log::{Claim, Log, Origin, Request};
use crate::records::{Fate, Record};
use crate::{Evaluation, Status};

pub fn records(evaluation: &Evaluation) -> impl Iterator<Item = Record<'_>> {
    let (log, mut leaves) = (evaluation.log(), HashMap::<Sym, Vec<(&Claim, Fate)>>::new());
    for position in evaluation.in_place().filter(|&at| !log.claims[at].path.is_empty()) {
        let leaf = &log.claims[position];
        let fate = match evaluation.status(position) {
            Status::Accepted if leaf.origin == Origin::Person => Fate::Corrected(log.text(leaf.value)),
            Status::Accepted => Fate::Accepted,
            Status::Unknown => Fate::Unknown,
            Status::Refused => Fate::Refused,
        };
        leaves.entry(leaf.request).or_default().push((leaf, fate));
    }
    evaluation.last_records().map(move |(request, tree)| {
        let leaves = leaves.remove(&request.id).unwrap_or_default();
        let open = leaves.iter().filter(|(_, fate)| matches!(fate, Fate::Refused | Fate::Unknown));
        let record = Record {
            subject: leaves
                .first()
                .map_or_else(|| asked_about(log, request), |(leaf, _)| log.record_subject(leaf)),
            request: log.text(request.id),
            outcome: request.outcome.into(),
            upheld: leaves.iter().flat_map(|(leaf, _)| upheld(evaluation, leaf)).collect(),
            left_out: evaluation.database().measured().left_out(request.id).to_vec(),
            feedback: evaluation.feedback(request.id, &Vec::from_iter(open.map(|(leaf, _)| *leaf))),
            ..Record::default()
        };
        tree.sifted(leaves.into_iter().map(|(leaf, fate)| (log.text(leaf.path), fate)).collect(), record)
    })
}

fn upheld(evaluation: &Evaluation, leaf: &Claim) -> Vec<String> {
    let (log, position) = (evaluation.log(), evaluation.database().measured().position(leaf.id));
    let names = position.into_iter().flat_map(|position| evaluation.reviews.upheld_by(position, log));
    names.map(|by| format!("{} by {by}", log.text(leaf.path))).collect()
}

fn asked_about<'a>(log: &'a Log, request: &Request) -> &'a str {
    match request.inputs.as_deref() {
        Some(&[(only, _)]) if request.subject.is_empty() => log.text(only),
        _ => log.text(request.subject),
    }
}

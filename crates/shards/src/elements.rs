//! A record stays in the shard of its own subject, with the subjects that its elements are.
//!
//! That is sound only while no other claim is about such a subject, since that one would go elsewhere. So each
//! element is made known to the shard that its name leads to, which checks that it has no such claim. People's
//! corrections are few, so they go to every shard that could have their subject, and the one that has it keeps them.

use std::sync::Arc;

use deciding::Error;
use deciding::log::{Claim, Log, Origin};
use hashbrown::{HashMap, HashSet};

use crate::row::{Role, Row};
use crate::{ELSEWHERE, Plan, group_of};

impl Plan {
    /// A row for each element of the records in `log`.
    pub(super) fn announce_elements(&self, log: &Log) -> Vec<Row> {
        let elements = log.claims.iter().filter(|claim| !claim.element().is_empty()).flat_map(|leaf| {
            log.subjects_around(leaf).skip(1).map(|element| (element, log.record_subject(leaf)))
        });
        let row = |(element, record): (&str, &str)| Row {
            group: self.group_of(element),
            key: record.into(),
            ..Row::new(Role::Element, element)
        };
        HashSet::<_>::from_iter(elements).into_iter().map(row).collect()
    }

    /// Leaves out the claims that other shards judge, and those that rules will make for them.
    pub(super) fn keep_own_claims(&self, shard: u32, rows: &[Row], log: &mut Log) {
        let mut claims = std::mem::take(&mut log.claims);
        claims.retain(|claim| !self.is_contested(log.text(claim.id)));
        let is_here = |claim: &Claim| self.group_of(log.record_subject(claim)) == shard;
        let own_leaves = claims.iter().filter(|claim| !claim.element().is_empty() && is_here(claim));
        let own_elements: HashSet<String> =
            own_leaves.flat_map(|leaf| log.subjects_around(leaf)).map(String::from).collect();
        let elements = rows.iter().filter(|row| row.role == Role::Element).map(|row| row.text.clone());
        let (elements, shards) = (HashSet::<_>::from_iter(elements.chain([ELSEWHERE.into()])), self.shards);
        let is_own = move |subject: &str| {
            own_elements.contains(subject)
                || (group_of(subject, shards) == shard && !elements.contains(subject))
        };
        claims.retain(|claim| {
            if claim.origin == Origin::Person { is_own(log.text(claim.subject)) } else { is_here(claim) }
        });
        // A claim about nothing is kept so that it is noticed.
        log.share = Some(Arc::new(move |subject: &str| subject.is_empty() || is_own(subject)));
        log.claims = claims;
    }

    /// The shards that may have claims about a subject: its own, and that of each record that it could be in.
    pub(super) fn shards_of_subject(&self, subject: &str) -> HashSet<u32> {
        let is_element = subject.rsplit_once('/').is_some_and(|(_, index)| index.parse::<u32>().is_ok());
        let records = subject.match_indices('/').filter(|_| is_element).map(|(end, _)| &subject[..end]);
        records.chain([subject]).map(|subject| self.group_of(subject)).collect()
    }
}

/// Fails if an element among `rows` has the name of another subject, be it one of `log` or another element.
pub fn check_elements(rows: &[Row], log: &Log, is_proposed: impl Fn(&Claim) -> bool) -> Result<(), Error> {
    let elements = || rows.iter().filter(|row| row.role == Role::Element);
    let records: HashMap<&str, &str> = elements().map(|row| (&*row.text, &*row.key)).collect();
    let in_two = elements().filter(|row| records[&*row.text] != row.key).map(|row| &*row.text);
    let also_own = log
        .claims
        .iter()
        .filter(|claim| claim.origin != Origin::Person && !is_proposed(claim))
        .map(|claim| log.record_subject(claim))
        .filter(|it| records.contains_key(it));
    in_two.chain(also_own).min().map_or(Ok(()), |subject| {
        Err(Error::input(format!(
            "`{subject}` is an element of a record and also a subject of its own, so its claims would be in two \
             partitions; judge the log on one machine"
        )))
    })
}

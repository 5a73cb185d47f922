//! Puts the attempts at one name in order, and gives each an id of its own.
//!
//! Each model has a chain to itself, so that one's success never hides another's failure.

use data_encoding::HEXLOWER;
use hashbrown::HashSet;
use words::natural_order;

use super::attempt::Attempt;
use super::join::Parts;
use super::{Asked, Joiner};
use crate::import::Format;
use crate::log::{Outcome, Place};

/// A request that no attempt has answered.
#[derive(Debug)]
pub struct Again {
    pub name: String,
    pub place: Place,
    pub provider: Format,
    /// That of its last attempt.
    pub outcome: Outcome,
    pub line: Option<String>,
}

pub fn parts(
    mut attempts: Vec<Attempt>,
    requests: &[Asked],
    joiner: &Joiner,
    unanswered: &mut Vec<Again>,
) -> Parts {
    let (mut parts, mut ids, is_alone) = (Parts::new(), HashSet::new(), attempts.len() == 1);
    attempts.sort_by_key(|attempt| addressee(attempt.asked));
    for chain in attempts.chunk_by_mut(|a, b| addressee(a.asked) == addressee(b.asked)) {
        put_in_order(chain);
        let mut retry_of = None;
        for (number, attempt) in (1..).zip(&*chain) {
            let mut id = attempt.asked.name.text().to_owned();
            if !is_alone {
                id = joiner.unused(format!("{id}~{}", HEXLOWER.encode(&attempt.digest()[..4])));
                while !ids.insert(id.clone()) {
                    id = joiner.unused(id + "~");
                }
            }
            parts.extend(attempt.parts(&id, number, retry_of.as_deref(), joiner));
            retry_of = (!attempt.is_answered()).then_some(id);
        }
        unanswered.extend(again(chain, requests));
    }
    parts
}

fn addressee(asked: &Asked) -> (Format, &str) {
    (asked.provider, &asked.model)
}

/// Attempts follow their times. Without a time for each, failures come first, since a retry follows one.
fn put_in_order(chain: &mut [Attempt]) {
    let is_dated = chain.iter().all(|attempt| attempt.returned.is_none() || attempt.at().is_some());
    chain.sort_by_key(|it| {
        (it.returned.is_none(), it.at().filter(|_| is_dated), it.is_answered(), it.at(), it.digest())
    });
}

fn again(chain: &[Attempt], requests: &[Asked]) -> Option<Again> {
    let last =
        chain.last().filter(|last| last.returned.is_none() || !chain.iter().any(Attempt::is_answered))?;
    // Of requests that differ in a number, such as their limit on tokens, this is the larger.
    let alike =
        requests.iter().filter(|asked| last.returned.is_some() && addressee(asked) == addressee(last.asked));
    let line = alike.filter_map(|asked| asked.line.as_ref()).max_by(|a, b| natural_order(a, b));
    Some(Again {
        name: last.asked.name.text().to_owned(),
        place: last.asked.place,
        provider: last.asked.provider,
        outcome: last.outcome,
        line: line.or(last.asked.line.as_ref()).cloned(),
    })
}

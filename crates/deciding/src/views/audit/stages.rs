//! Tells the calls that ran from those that were skipped, failed or fell back.

use std::collections::BTreeMap;

use datalog::symbols::Sym;
use hashbrown::HashSet;
use serde::Serialize;

use super::Cases;
use super::scope::{Scope, readings};
use crate::Status;
use crate::log::{Claim, Origin, Outcome};

/// The requests to one tool for one kind of result. Each is counted once.
#[derive(Debug, Default, Serialize)]
pub struct Stage {
    pub tool: String,
    pub expects: &'static str,
    pub ran: usize,
    /// A fallback was accepted in its place.
    pub fell_back: Cases,
    pub skipped: Cases,
    /// Truncated, malformed, declined or failed, and nothing stood in.
    pub failed: Cases,
    /// Without a receipt.
    pub missing: Cases,
}

pub fn by_tool(scope: &Scope) -> Vec<Stage> {
    let stood_in = |&(position, claim): &(usize, &Claim)| {
        claim.origin == Origin::Fallback && scope.evaluation.status(position) == Status::Accepted
    };
    let fell_back: HashSet<Sym> = scope.claims().filter(stood_in).map(|(_, claim)| claim.request).collect();
    let mut stages: BTreeMap<(&str, &str), Stage> = BTreeMap::new();
    for request in scope.requests() {
        let (id, tool, expects) =
            (scope.log.text(request.id), scope.log.text(request.tool), request.expects.into());
        let stage = stages.entry((tool, expects)).or_insert_with(|| Stage {
            tool: tool.to_owned(),
            expects,
            ..Stage::default()
        });
        match request.outcome {
            Outcome::Skipped => stage.skipped.add(id),
            _ if fell_back.contains(&request.id) => stage.fell_back.add(id),
            Outcome::Succeeded | Outcome::Empty => stage.ran += 1,
            Outcome::Truncated | Outcome::Malformed | Outcome::Declined | Outcome::Failed => {
                stage.failed.add(id)
            }
            Outcome::Missing => stage.missing.add(id),
        }
    }
    stages.into_values().collect()
}

/// The current sources that no model was asked about: a skip that left no request behind.
/// A log that lists no request's inputs cannot tell.
pub fn unread_sources(scope: &Scope) -> Cases {
    let (log, mut unread) = (scope.log, Cases::default());
    if scope.is_whole() && log.requests.iter().any(|request| request.inputs.is_some()) {
        let mut read: HashSet<(Sym, Sym)> = readings(log).into_iter().flat_map(|(_, shown)| shown).collect();
        read.extend(scope.models_claims().map(|(_, claim)| (claim.source, claim.revision)));
        let current = log.sources.iter().filter(|source| source.is_current != Some(false));
        current
            .filter(|source| !read.contains(&(source.id, source.revision)))
            .for_each(|source| unread.add(log.text(source.id)));
    }
    unread
}

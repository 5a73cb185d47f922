//! Proves that a part of a log gives what the whole log would: its claims' verdicts, the claims that rules make
//! about its subjects, or only calls that are really wanted.
//!
//! The proof follows each of those down to the log. It works out which variables can only name the part's own
//! things, and demands that each read of the log has such a variable in a column by which the part has all rows.
//! Every condition is then as true in the part as in the whole log. It is sound, not complete: a policy that it
//! cannot follow is refused.

mod access;
mod prover;

use std::collections::BTreeMap;

use datalog::check::{Program, RelationId};
use datalog::syntax::{Diagnostic, Span};
use words::listed;

use super::calls::calls;
use super::dialect::HEADS;
use super::proposals::{claim_columns, proposers};
use super::{Policy, Standard};
use crate::Error;
use access::{CLAIM, Columns, Cut, MADE, NAMED, REQUEST, SOURCE, SUBJECT, own_of};
use prover::{Demand, Prover, Read};

/// The proof's result: what each part must be given.
#[derive(Debug, Default)]
pub struct Locality {
    /// For each question that is read, the key's columns that hold one of the part's own wherever it is.
    questions: BTreeMap<RelationId, Vec<usize>>,
    /// Whether a subject's shard also needs the source of that name, and each request that was shown it.
    pub reads_by_name: bool,
}

/// Where an answer is needed.
pub enum Audience<'a> {
    Nobody,
    /// The part that owns what is in this column of its key.
    Owner(&'a str),
    Everybody,
}

impl Locality {
    /// For shards by subject. Fails with the first condition that may reach past one.
    pub fn by_subject(policy: &Policy) -> Result<Self, Error> {
        let program = &*policy.program;
        let proposals = Vec::from_iter(proposers(program).map(|(id, _)| proposal(program, id)));
        let mut prover = Prover::new(program, Cut::BySubject, verdicts(program).chain(proposals));
        let proved = prover.check_reads().map_err(|read| far_read(&read, program));
        proved.and_then(|proved| proved.with_proposals(program, &prover)).map_err(|fault| {
            let fault = fault.help("judge the log on one machine, or keep each rule to one subject's claims");
            Error::rules(vec![crate::Diagnostic::new(&fault, &program.files)], 0)
        })
    }

    /// For parts that share no id and no subject. A claim that a rule makes might join two of them.
    pub fn by_links(program: &Program) -> Option<Self> {
        let wanted =
            calls(program).into_iter().map(|call| Demand { is_whole: false, ..Demand::all(program, call) });
        let mut prover = Prover::new(program, Cut::ByLinks, verdicts(program).chain(wanted));
        prover.check_reads().ok().filter(|_| proposers(program).next().is_none())
    }

    /// Whether parts by links also say all else that `eval` tells as the whole log would. Calls that are wanted can
    /// only be counted in the whole.
    pub fn holds_for_all_told(program: &Program) -> bool {
        const OF_CLAIM: Columns = &[("claim", CLAIM)];
        let told: [(_, Columns); _] = [
            (Standard::ApprovedWithRival, OF_CLAIM),
            (Standard::FeedbackLine, &[("request", REQUEST | MADE)]),
            (Standard::MissingValue, &[("subject", SUBJECT | NAMED)]),
            (Standard::Remark, OF_CLAIM),
            (Standard::Upheld, OF_CLAIM),
            (Standard::WouldSettle, OF_CLAIM),
        ];
        let told = told.into_iter().filter_map(|(it, own)| Some(Demand::of(program, it.find(program)?, own)));
        calls(program).is_empty()
            && proposers(program).next().is_none()
            && Prover::new(program, Cut::ByLinks, verdicts(program).chain(told)).check_reads().is_ok()
    }

    /// A claim that a rule makes is judged in its subject's shard, which must have its source and its request.
    fn with_proposals(mut self, program: &Program, prover: &Prover) -> Result<Self, Box<Diagnostic>> {
        for (id, origin) in proposers(program) {
            let relation = &program.relations[id];
            let columns = relation.column_names().zip(prover.holds(&proposal(program, id)));
            for (column, own) in columns.filter(|(column, _)| claim_columns(origin).contains(column)) {
                let needed = own_of(&[("source", SOURCE | NAMED), ("request", REQUEST)], column);
                if needed != 0 && own & needed == 0 {
                    let message =
                        format!("the `{column}` of `{}` may belong to another subject", relation.name);
                    return Err(refusal(relation.span, message).into());
                }
                self.reads_by_name |= own & needed & NAMED != 0;
            }
        }
        Ok(self)
    }

    pub fn audience<'a>(&self, question: &str, program: &'a Program) -> Audience<'a> {
        match program.find(question).and_then(|id| Some((id, self.questions.get(&id)?.first()))) {
            // No rule reads it, but every search does.
            None if question == Standard::FieldName.name() => Audience::Everybody,
            None => Audience::Nobody,
            Some((id, Some(&column))) => Audience::Owner(&program.relations[id].columns[column].name),
            Some((_, None)) => Audience::Everybody,
        }
    }
}

fn verdicts(program: &Program) -> impl Iterator<Item = Demand> {
    HEADS.into_iter().map(|head| Demand::of(program, head, &[("claim", CLAIM)]))
}

fn proposal(program: &Program, relation: RelationId) -> Demand {
    Demand::of(program, relation, &[("subject", SUBJECT | NAMED)])
}

fn far_read(read: &Read, program: &Program) -> Box<Diagnostic> {
    let (head, name) = (&program.relations[read.head].name, &program.relations[read.demand.relation].name);
    let message =
        format!("this rule for `{head}` may read `{name}` beyond the subject of the claim that it judges");
    let (keys, _) = Cut::BySubject.access(&program.relations[read.demand.relation]);
    let columns = keys.iter().filter(|&&(_, own)| own != NAMED).map(|(column, _)| column);
    let columns = listed(columns).replace(", ", " or ");
    Box::new(refusal(read.span, message).note(match keys.first() {
        None => format!("no partition has all rows of `{name}`"),
        Some((_, CLAIM)) => {
            format!("a partition has only its subjects' claims, so {columns} must come from one")
        }
        Some((_, REQUEST)) => {
            format!("a partition has only its claims' requests, so {columns} must come from a claim")
        }
        Some(_) => format!(
            "a partition has only its claims' sources, so {columns} must come from a claim or `shown`"
        ),
    }))
}

fn refusal(span: Span, message: String) -> Diagnostic {
    Diagnostic::error("not_partitionable", span, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_packs_that_only_judge_tell_all_by_parts() {
        for pack in ["std.grounded", "std.cautious"] {
            assert!(Locality::holds_for_all_told(&Policy::load(pack).unwrap().program), "{pack}");
        }
    }

    #[test]
    fn the_packs_that_call_can_be_cut_by_links() {
        for pack in ["std.grounded", "std.cautious", "std.extract"] {
            assert!(Locality::by_links(&Policy::load(pack).unwrap().program).is_some(), "{pack}");
        }
    }
}

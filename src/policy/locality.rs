//! Proves that a claim's verdict depends on nothing but what its subject's shard is given.
//!
//! A shard has all claims about its subjects, their requests with the receipts, every revision of the
//! sources that those name, all tables, and the answers that may concern it. It may hold more, so a rule
//! must neither miss a row there nor see one too many.
//!
//! The proof follows `accept`, `refuse` and `hold` down from the claim that they are asked about. It works
//! out which variables can only name that subject's own things, and demands that each read of the log has
//! such a variable in the column by which the shard has all rows. Every condition is then as true in the
//! shard as in the whole log. It is sound, not complete: a policy that it cannot follow is refused.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use datalog::check::{Atom, Condition, Expr, Kind, Literal, Program, Relation, RelationId, Rule, Term};
use datalog::syntax::ast::Comparison;
use datalog::syntax::{Diagnostic, Span};
use words::listed;

use super::Policy;
use super::dialect::HEADS;
use super::proposals::proposers;
use crate::Error;

/// What a value is known to be, as a set of the four below.
type Own = u8;
/// The subject of the claim that is judged.
const SUBJECT: Own = 1;
/// The id of a claim about that subject.
const CLAIM: Own = 2;
/// The request of such a claim.
const REQUEST: Own = 4;
/// A source that such a claim or request names.
const SOURCE: Own = 8;

type Columns = &'static [(&'static str, Own)];

/// For a built-in relation: the columns of which one must be the subject's own, and those that then are.
/// One that is not listed cannot be read.
fn access(name: &str) -> (Columns, Columns) {
    match name {
        "claim" => (
            &[("id", CLAIM), ("subject", SUBJECT)],
            &[("id", CLAIM), ("subject", SUBJECT), ("request", REQUEST), ("source", SOURCE)],
        ),
        "claim_field" | "quote_span" | "quote_context" | "repeated_quote" | "cue_in_scope"
        | "quote_match" | "current_match" | "value_match" | "proposal" | "unquoted" | "hidden_quote"
        | "near_miss" | "miss_kind" | "value_reading" | "value_doubt" | "bracketed_value"
        | "spelling_match" => (&[("claim", CLAIM)], &[]),
        // A record is in one shard with all of its elements.
        "leaf" => (&[("claim", CLAIM), ("record", SUBJECT)], &[("claim", CLAIM), ("record", SUBJECT)]),
        "within" => (&[("claim", CLAIM), ("subject", SUBJECT)], &[("claim", CLAIM), ("subject", SUBJECT)]),
        "searched" | "row_match" => (&[("claim", CLAIM)], &[]),
        "request" => (&[("id", REQUEST)], &[]),
        "shown" => (&[("request", REQUEST)], &[("source", SOURCE)]),
        "lists_inputs" | "request_field" | "request_arg" | "receipt" | "receipt_field" | "outcome"
        | "reply" | "reply_field" | "reply_fault" => (&[("request", REQUEST)], &[]),
        "source" => (&[("id", SOURCE)], &[]),
        "source_text" | "source_time" | "source_field" | "is_current" => (&[("source", SOURCE)], &[]),
        _ => (&[], &[]),
    }
}

/// The proof's result: which shards need which answers.
#[derive(Debug)]
pub struct Locality {
    /// For each question that verdicts depend on, the key's columns that hold the subject wherever it is read.
    questions: BTreeMap<RelationId, Vec<usize>>,
}

/// Where an answer is needed.
pub enum Audience<'a> {
    Nobody,
    /// The shard of the subject in this column of its key.
    Subject(&'a str),
    Everybody,
}

impl Locality {
    /// Fails with the first condition that may reach past one subject.
    pub fn prove(policy: &Policy) -> Result<Self, Error> {
        let program = &*policy.program;
        let mut prover = Prover { program, known: BTreeMap::new() };
        let questions = check_proposers(program).and_then(|()| {
            prover.narrow();
            prover.check_reads()
        });
        questions.map(|questions| Self { questions }).map_err(|fault| {
            let fault = fault.help("judge the log on one machine, or keep each rule to one subject's claims");
            Error::rules(vec![crate::Diagnostic::new(&fault, &program.files)], 0)
        })
    }

    pub fn audience<'a>(&self, question: &str, program: &'a Program) -> Audience<'a> {
        match program.find(question).and_then(|id| Some((id, self.questions.get(&id)?.first()))) {
            None => Audience::Nobody,
            Some((id, Some(&column))) => Audience::Subject(&program.relations[id].columns[column].name),
            Some((_, None)) => Audience::Everybody,
        }
    }
}

/// A relation, and what is known of each column where it is read.
type Demand = (RelationId, Vec<Own>);

struct Prover<'p> {
    program: &'p Program,
    /// For each demand on a derived relation, what then holds of each column in all of its rows.
    known: BTreeMap<Demand, Vec<Own>>,
}

/// A condition that reads a relation.
struct Read {
    head: RelationId,
    span: Span,
    demand: Demand,
}

impl Prover<'_> {
    /// Assumes all of a relation that it first meets, and takes back what a rule does not bear out. What is
    /// left holds by induction over derivations, so recursion needs no care of its own.
    fn narrow(&mut self) {
        self.goals().into_iter().for_each(|goal| _ = self.assume(goal));
        loop {
            let before = self.known.clone();
            for (demand, held) in &before {
                let mut held = held.clone();
                for &rule in &self.program.relations[demand.0].rules {
                    let (row, _) = self.follow_rule(&self.program.rules[rule], &demand.1);
                    held.iter_mut().zip(row).for_each(|(all, this)| *all &= this);
                }
                self.known.insert(demand.clone(), held);
            }
            if self.known == before {
                return;
            }
        }
    }

    fn goals(&self) -> [Demand; 3] {
        let columns = |head: RelationId| 0..self.program.relations[head].columns.len();
        HEADS.map(|head| (head, columns(head).map(|column| if column == 0 { CLAIM } else { 0 }).collect()))
    }

    /// Visits each read that a verdict depends on, with what is finally known there.
    fn check_reads(&mut self) -> Result<BTreeMap<RelationId, Vec<usize>>, Box<Diagnostic>> {
        let (program, mut questions) = (self.program, BTreeMap::new());
        let mut waiting = VecDeque::from(self.goals());
        let mut seen = BTreeSet::new();
        while let Some((head, given)) = waiting.pop_front() {
            let rules = program.relations[head].rules.iter().map(|&rule| &program.rules[rule]);
            for read in rules.flat_map(|rule| self.follow_rule(rule, &given).1) {
                let (id, given) = &read.demand;
                let relation = &program.relations[*id];
                let question = match relation.kind {
                    Kind::Derived => {
                        waiting.extend(seen.insert(read.demand.clone()).then_some(read.demand));
                        continue;
                    }
                    _ if relation.is_built_in && !is_at_hand(relation, given) => {
                        return Err(far_read(&read, program).into());
                    }
                    // What it is computed from must be the same in every shard.
                    Kind::Input => {
                        let whole =
                            |&read: &RelationId| (read, vec![0; program.relations[read].columns.len()]);
                        waiting.extend(
                            relation.reads.iter().map(whole).filter(|demand| seen.insert(demand.clone())),
                        );
                        continue;
                    }
                    Kind::Question if !relation.is_built_in => *id,
                    Kind::Answered(question) => question,
                    _ => continue,
                };
                let key = 0..program.relations[question].key().len();
                let columns: &mut Vec<usize> = questions.entry(question).or_insert_with(|| key.collect());
                columns.retain(|&column| given[column] & SUBJECT != 0);
            }
        }
        Ok(questions)
    }

    fn assume(&mut self, demand: Demand) -> &[Own] {
        let columns = demand.1.len();
        self.known.entry(demand).or_insert_with(|| vec![Own::MAX; columns])
    }

    /// What holds of each column of the rows that a rule derives, and its reads, given what is known of it.
    fn follow_rule(&mut self, rule: &Rule, given: &[Own]) -> (Vec<Own>, Vec<Read>) {
        let mut variables = vec![0; rule.variables.len()];
        learn(&mut variables, &rule.terms, given);
        let reads = self.follow_body(rule.head, &rule.body, &mut variables);
        (owns(&rule.terms, &variables).iter().zip(given).map(|(found, given)| found | given).collect(), reads)
    }

    fn follow_body(&mut self, head: RelationId, body: &[Literal], variables: &mut Vec<Own>) -> Vec<Read> {
        loop {
            let before = variables.clone();
            body.iter().for_each(|literal| self.spread(literal, variables));
            if *variables == before {
                break;
            }
        }
        let reads = body.iter().flat_map(|literal| match &literal.condition {
            Condition::Row(atom) | Condition::Question(atom) => {
                vec![Read { head, span: literal.span, demand: (atom.relation, owns(&atom.terms, variables)) }]
            }
            // What holds inside an aggregate need not hold outside it.
            Condition::Aggregate(inner) => self.follow_body(head, &inner.body, &mut variables.clone()),
            _ => Vec::new(),
        });
        reads.collect()
    }

    /// Adds what follows from a condition's being true.
    fn spread(&mut self, literal: &Literal, variables: &mut [Own]) {
        match &literal.condition {
            Condition::Row(atom) | Condition::Question(atom) => {
                let implied = self.implied(atom, variables);
                learn(variables, &atom.terms, if atom.is_negated { &[] } else { &implied });
            }
            &Condition::Compare {
                left: Expr::Var(a),
                comparison: Comparison::Equal,
                right: Expr::Var(b),
            } => {
                variables[a] |= variables[b];
                variables[b] = variables[a];
            }
            _ => {}
        }
    }

    fn implied(&mut self, atom: &Atom, variables: &[Own]) -> Vec<Own> {
        let (relation, given) = (&self.program.relations[atom.relation], owns(&atom.terms, variables));
        if relation.kind == Kind::Derived {
            return self.assume((atom.relation, given)).to_vec();
        }
        let is_reached = relation.is_built_in && is_at_hand(relation, &given);
        let implied = if is_reached { access(&relation.name).1 } else { &[] };
        relation.column_names().map(|column| own_of(implied, column)).collect()
    }
}

fn owns(terms: &[Term], variables: &[Own]) -> Vec<Own> {
    terms.iter().map(|term| term.variable().map_or(0, |variable| variables[variable])).collect()
}

fn learn(variables: &mut [Own], terms: &[Term], columns: &[Own]) {
    for (term, own) in terms.iter().zip(columns) {
        term.variable().into_iter().for_each(|variable| variables[variable] |= own);
    }
}

fn own_of(columns: Columns, name: &str) -> Own {
    columns.iter().find(|(column, _)| *column == name).map_or(0, |&(_, own)| own)
}

/// Whether a shard has all rows of a built-in relation that fit what is known.
fn is_at_hand(relation: &Relation, given: &[Own]) -> bool {
    let (keys, _) = access(&relation.name);
    relation.column_names().zip(given).any(|(column, own)| own_of(keys, column) & own != 0)
}

fn far_read(read: &Read, program: &Program) -> Diagnostic {
    let (head, name) = (&program.relations[read.head].name, &program.relations[read.demand.0].name);
    let message =
        format!("this rule for `{head}` may read `{name}` beyond the subject of the claim that it judges");
    let (keys, _) = access(name);
    let columns = listed(keys.iter().map(|(column, _)| column)).replace(", ", " or ");
    refusal(read.span, message).note(match keys.first() {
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
    })
}

/// A rule that makes claims may make them about any subject, in any shard that has a copy of its source.
fn check_proposers(program: &Program) -> Result<(), Box<Diagnostic>> {
    proposers(program).next().map_or(Ok(()), |(id, _)| {
        let Relation { name, keyword, span, .. } = &program.relations[id];
        let note = "events are sent to partitions by the subjects of the claims in the log";
        Err(refusal(*span, format!("the {keyword} `{name}` makes claims of its own")).note(note).into())
    })
}

fn refusal(span: Span, message: String) -> Diagnostic {
    Diagnostic::error("not_partitionable", span, message)
}

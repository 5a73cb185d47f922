//! Finds what would settle a possible row: for each way to it, the first open question in written order.
//!
//! Rows and counts form a graph whose leaves are needs. Each node's needs are computed once and cut to
//! the first few, so that a hundred thousand rows that hang on one count cost no more than the count.

use std::cmp::Ordering;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::join::{Flow, Match};
use super::model::Model;
use super::planner;
use super::prover::{Pattern, Prover, Search, Truth, all_variables, bind_head, fill};
use crate::check::{Condition, Kind, Literal, RelationId, RuleId};
use crate::syntax::Span;
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Need {
    pub wanted: Wanted,
    /// Why the question is open, or what the arithmetic error was.
    pub cause: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Wanted {
    Answer {
        question: RelationId,
        key: Arc<[Value]>,
    },
    /// A condition that could not be computed.
    Repair(Span),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    /// The rows of a relation that fit a pattern, none of them certain.
    Rows(RelationId, Pattern),
    /// The aggregate at a position in a rule, for one group.
    Count(RuleId, usize, Pattern),
}

#[derive(Default)]
struct Edges {
    needs: Vec<Need>,
    nodes: Vec<Node>,
}

pub struct NeedFinder<'m> {
    prover: Prover<'m>,
    limit: usize,
    known: HashMap<Node, Vec<Need>>,
}

impl<'m> NeedFinder<'m> {
    /// Of the needs that come through other rows than the owner's, it keeps the first `limit`.
    pub fn new(model: &'m Model, limit: usize) -> Self {
        Self { prover: Prover::new(model), limit, known: HashMap::new() }
    }

    /// The needs of some possible rows. Those reached through rows that mention `owner` come first.
    pub fn needs(
        &mut self,
        rows: impl Iterator<Item = (RelationId, Pattern)>,
        owner: Option<Value>,
    ) -> Vec<Need> {
        let mut waiting: Vec<Node> = rows.map(|(relation, row)| Node::Rows(relation, row)).collect();
        let (mut own, mut others, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        while let Some(node) = waiting.pop() {
            let (Node::Rows(_, values) | Node::Count(_, _, values)) = &node;
            if owner.is_none() || !values.contains(&owner) {
                self.settle(&node);
                others.extend_from_slice(&self.known[&node]);
            } else if !seen.contains(&node) {
                let edges = self.edges(&node);
                own.extend(edges.needs);
                waiting.extend(edges.nodes);
                seen.insert(node);
            }
        }
        self.tidy(&mut own, usize::MAX);
        self.tidy(&mut others, self.limit);
        others.retain(|need| !own.contains(need));
        own.extend(others);
        own
    }

    /// Computes the needs of `root` and of all below it. Needs flow upwards until none changes,
    /// which also settles cycles.
    fn settle(&mut self, root: &Node) {
        let mut found: Vec<(Node, Vec<Need>, Vec<usize>)> = Vec::new();
        let mut position: HashMap<Node, usize> = HashMap::new();
        let mut waiting = vec![(root.clone(), None::<usize>)];
        while let Some((node, parent)) = waiting.pop() {
            if let Some(needs) = self.known.get(&node) {
                parent.into_iter().for_each(|parent| found[parent].1.extend_from_slice(needs));
            } else if let Some(&at) = position.get(&node) {
                found[at].2.extend(parent);
            } else {
                let edges = self.edges(&node);
                waiting.extend(edges.nodes.into_iter().map(|child| (child, Some(found.len()))));
                position.insert(node.clone(), found.len());
                found.push((node, edges.needs, parent.into_iter().collect()));
            }
        }
        found.iter_mut().for_each(|(_, needs, _)| self.tidy(needs, self.limit));
        // Children were found after their parents, so going from the back seldom visits a node twice.
        let mut changed: std::collections::BTreeSet<usize> = (0..found.len()).collect();
        while let Some(child) = changed.pop_last() {
            for parent in found[child].2.clone() {
                let mut merged = [&found[parent].1[..], &found[child].1[..]].concat();
                self.tidy(&mut merged, self.limit);
                if merged != found[parent].1 {
                    found[parent].1 = merged;
                    changed.insert(parent);
                }
            }
        }
        self.known.extend(found.into_iter().map(|(node, needs, _)| (node, needs)));
    }

    fn edges(&self, node: &Node) -> Edges {
        let program = &self.prover.model.program;
        let mut edges = Edges::default();
        match node {
            // An answer that is only possibly on record waits for one that is.
            Node::Rows(relation, columns)
                if let Kind::Answered(question) = program.relations[*relation].kind =>
            {
                let (model, table) = (self.prover.model, self.prover.model.table(*relation));
                let key = |row| &table.row(row)[..program.relations[question].key().len()];
                edges.needs.extend(table.matching(columns).filter_map(|row| {
                    let cause = model.answer(question, key(row)).err()?;
                    Some(Need { wanted: Wanted::Answer { question, key: key(row).into() }, cause })
                }));
            }
            Node::Rows(relation, columns) if program.relations[*relation].kind == Kind::Input => {
                let (host, table) = (&self.prover.model.host, self.prover.model.table(*relation));
                edges
                    .needs
                    .extend(table.matching(columns).flat_map(|row| host.needs(table.row(row))).cloned());
            }
            Node::Rows(relation, columns) => {
                for &id in &program.relations[*relation].rules {
                    let Some(head) = bind_head(&program.rules[id], columns) else { continue };
                    let body = &program.rules[id].body;
                    self.each_way(body, &head, Vec::new(), |values, _| {
                        self.follow(id, body, &values, &mut edges)
                    });
                }
            }
            Node::Count(id, position, group) => {
                let Condition::Aggregate(aggregate) = &program.rules[*id].body[*position].condition else {
                    return edges;
                };
                let (mut certain, mut possible) = (HashSet::new(), Vec::new());
                let counted = aggregate.tuple.iter().filter_map(|term| term.variable()).collect();
                self.each_way(&aggregate.body, group, counted, |values, is_certain| match is_certain {
                    true => _ = certain.insert(fill(&aggregate.tuple, &values)),
                    false => possible.push(values),
                });
                for values in
                    possible.iter().filter(|values| !certain.contains(&fill(&aggregate.tuple, values)))
                {
                    self.follow(*id, &aggregate.body, values, &mut edges);
                }
            }
        }
        edges
    }

    /// Ways differ in the variables that join conditions. One that is mentioned once tells none apart.
    fn each_way(
        &self,
        body: &'m [Literal],
        given: &Pattern,
        mut wanted: Vec<usize>,
        mut visit: impl FnMut(Pattern, bool),
    ) {
        let mentions = all_variables(body);
        wanted
            .extend(mentions.iter().filter(|&one| mentions.iter().filter(|&other| other == one).count() > 1));
        self.prover.search(Search::new(planner::whole(body), given, wanted), &mut |found: Match| {
            visit(found.values(), found.is_certain);
            Flow::Next
        });
    }

    /// Adds what the first unsure condition of one way leads to.
    fn follow(&self, rule: RuleId, body: &'m [Literal], values: &Pattern, edges: &mut Edges) {
        let mut truths =
            body.iter().enumerate().map(|(at, literal)| (at, literal, self.prover.truth(literal, values)));
        let Some((position, literal, truth)) =
            truths.find(|(.., truth)| matches!(truth, Truth::Possible | Truth::Error(_)))
        else {
            return;
        };
        match (&literal.condition, truth) {
            (_, Truth::Error(cause)) => {
                edges.needs.push(Need { wanted: Wanted::Repair(literal.span), cause })
            }
            (Condition::Row(atom), _) => {
                edges.nodes.push(Node::Rows(atom.relation, fill(&atom.terms, values)))
            }
            (Condition::Question(atom), _) => {
                let key: Arc<[Value]> =
                    fill(&atom.terms[..atom.terms.len() - 1], values).into_iter().flatten().collect();
                let cause = self.prover.model.answer(atom.relation, &key).err();
                edges.needs.extend(
                    cause
                        .map(|cause| Need { wanted: Wanted::Answer { question: atom.relation, key }, cause }),
                );
            }
            (Condition::Aggregate(aggregate), _) => {
                let mut group = vec![None; values.len()];
                aggregate.group.iter().for_each(|&variable| group[variable] = values[variable]);
                edges.nodes.push(Node::Count(rule, position, group));
            }
            _ => {}
        }
    }

    /// Sorts by content, so that which needs are kept never depends on the order of the input.
    fn tidy(&self, needs: &mut Vec<Need>, limit: usize) {
        needs.sort_by(|a, b| self.order(&a.wanted, &b.wanted).then(a.cause.cmp(b.cause)));
        needs.dedup();
        needs.truncate(limit);
    }

    fn order(&self, a: &Wanted, b: &Wanted) -> Ordering {
        let Model { program, symbols, .. } = self.prover.model;
        match (a, b) {
            (Wanted::Repair(a), Wanted::Repair(b)) => a.cmp(b),
            (Wanted::Repair(_), Wanted::Answer { .. }) => Ordering::Less,
            (Wanted::Answer { .. }, Wanted::Repair(_)) => Ordering::Greater,
            (Wanted::Answer { question: a, key: these }, Wanted::Answer { question: b, key: those }) => {
                let by_key = || Value::compare_rows(these, those, symbols);
                program.relations[*a].name.cmp(&program.relations[*b].name).then_with(by_key)
            }
        }
    }
}

//! Shares the page's room, so that many cases of one kind leave some for the few of another.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::hash::Hash;

use datalog::engine::{Need, Wanted};
use deciding::review::OpenQuestion;
use deciding::{Evaluation, Status};
use hashbrown::{HashMap, HashSet};

use crate::omissions::Omissions;

/// An accepted claim least needs a reader, so it gets one turn where an unknown and a refused one get these.
const TURNS_FOR_AN_ACCEPTED: usize = 8;

/// Each item with its number among those of its kind, from 1.
fn numbered<T, K: Eq + Hash>(items: impl IntoIterator<Item = T>, kind: impl Fn(&T) -> K) -> Vec<(usize, T)> {
    let mut counts: HashMap<K, usize> = HashMap::new();
    let number = |item: T| (*counts.entry(kind(&item)).and_modify(|count| *count += 1).or_insert(1), item);
    items.into_iter().map(number).collect()
}

/// The first item of each kind, then the second of each, and so on.
pub fn in_turns<T, K: Eq + Hash>(items: impl IntoIterator<Item = T>, kind: impl Fn(&T) -> K) -> Vec<T> {
    let mut items = numbered(items, kind);
    items.sort_by_key(|&(turn, _)| turn);
    items.into_iter().map(|(_, item)| item).collect()
}

/// The positions of the claims that the page holds: the `sampled` ones, and then others that are wanted. Every other limit is spent in this order too.
pub fn choose_claims(
    evaluation: &Evaluation,
    open: &[OpenQuestion],
    sampled: Vec<usize>,
    is_wanted: impl Fn(&usize) -> bool,
    most: usize,
    omissions: &mut Omissions,
) -> Vec<usize> {
    let (status, claims) = (|at: &usize| evaluation.status(*at), &evaluation.log().claims);
    let (mut seen, asked) = (
        HashSet::<usize>::from_iter(sampled.iter().copied()),
        open.iter().filter_map(|open| open.own_claim(evaluation.database())),
    );
    let asked: Vec<usize> = asked.filter(|&at| seen.insert(at)).collect();
    let positions =
        asked.into_iter().chain((0..claims.len()).filter(|at| !seen.contains(at))).filter(is_wanted);
    let kind = |at: &usize| (status(at), <&str>::from(claims[*at].origin), labels(evaluation, *at));
    let mut turns = numbered(in_turns(positions, kind), status);
    turns.sort_by_key(|(turn, at)| {
        let pace = if status(at) == Status::Accepted { TURNS_FOR_AN_ACCEPTED } else { 1 };
        (turn * pace, Reverse(status(at)))
    });
    let rest = turns.split_off(most.saturating_sub(sampled.len()).min(turns.len()));
    omissions.claims = [Status::Unknown, Status::Refused, Status::Accepted]
        .map(|wanted| (wanted, rest.iter().filter(|(_, at)| status(at) == wanted).count()))
        .into();
    sampled.into_iter().chain(turns.into_iter().map(|(_, at)| at)).collect()
}

/// Without its claim, a question could not show its evidence.
pub fn choose_questions<'a>(
    evaluation: &Evaluation,
    open: &'a [OpenQuestion],
    chosen: &[usize],
    most: usize,
) -> Vec<&'a OpenQuestion> {
    let chosen: HashSet<usize> = chosen.iter().copied().collect();
    let has_claim =
        |open: &&OpenQuestion| open.own_claim(evaluation.database()).is_none_or(|at| chosen.contains(&at));
    open.iter().filter(has_claim).take(most).collect()
}

/// Why a claim is not accepted: its reasons, or its holds and what it waits for.
pub fn labels(evaluation: &Evaluation, position: usize) -> Vec<Cow<'_, str>> {
    let given = evaluation.reasons(position).into_iter().chain(evaluation.holds(position));
    let mut labels: Vec<Cow<str>> = given.map(Cow::from).collect();
    for wait in waits(evaluation, position) {
        labels.extend((!labels.contains(&wait)).then_some(wait));
    }
    if labels.is_empty() && evaluation.status(position) == Status::Unknown {
        labels.push("no_rule_admits_it".into());
    }
    labels
}

/// For a measurement, the cause says more than the question's name.
pub fn waits(evaluation: &Evaluation, position: usize) -> Vec<Cow<'static, str>> {
    let relations = &evaluation.database().program().relations;
    let wait = |need: &Need| match need.wanted {
        Wanted::Answer { question, .. } if relations[question].is_built_in => need.cause.into(),
        Wanted::Answer { question, .. } => format!("needs_{}", relations[question].name).into(),
        Wanted::Repair(_) => "arithmetic_error".into(),
    };
    let mut waits: Vec<Cow<str>> = evaluation.needs(position).iter().map(wait).collect();
    waits.sort_unstable();
    waits.dedup();
    waits
}

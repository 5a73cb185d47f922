//! Counts an evaluation's claims and requests, as a whole or by group.

use std::collections::{BTreeMap, BTreeSet};

use datalog::symbols::Sym;
use serde::Serialize;
use strum::{EnumString, IntoStaticStr, VariantArray};
use words::natural_order;

use super::remarks::advice;
use super::{Evaluation, Need, Status};
use crate::log::{Claim, Log, Origin, Request};
use crate::policy::Standard;

/// What a log came to. It serializes as the output of `eval --format json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The claims and requests of the whole log.
    #[serde(flatten)]
    pub counts: Counts,
    /// The items of replies that could not become claims.
    pub bad_items: usize,
    /// The lines that were left out.
    pub bad_lines: usize,
    /// Covers the rules and the tables.
    pub rules_sha256: String,
    /// Covers the events and the files that they name.
    pub log_sha256: String,
    /// Whether every source was permitted, because no `permits` table was given.
    pub default_permits: bool,
    /// How many requests do not record a `model`, a `prompt` or a `time`.
    pub requests_lacking: BTreeMap<String, usize>,
    /// The required values that no accepted claim gives.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    #[doc(hidden)]
    pub missing_values: BTreeSet<MissingValue>,
    /// For each row that a table lacks, how many refused or unknown claims it may settle.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) would_settle: BTreeMap<String, usize>,
    /// For each of those, the id, the value and the source of the first such claim.
    #[serde(skip)]
    pub(crate) examples: BTreeMap<String, [String; 3]>,
    /// They are among the claims, but stop no pipeline.
    #[serde(skip)]
    pub(super) advisories: ClaimCounts,
    /// The rows and fields that documents have, and their records lack.
    #[serde(skip_serializing_if = "is_zero")]
    pub left_out: usize,
    /// The claims that cite a page which their quote is not on.
    #[serde(skip_serializing_if = "is_zero")]
    pub wrong_pages: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub by: Option<BTreeMap<String, Counts>>,
}

/// How some claims and requests fared. A name that would count nothing is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// The claims by status.
    pub claims: ClaimCounts,
    /// How many refused claims have each reason.
    pub reasons: BTreeMap<String, usize>,
    /// How many unknown claims have each hold.
    pub holds: BTreeMap<String, usize>,
    /// How many unknown claims need each question answered.
    pub needs: BTreeMap<String, usize>,
    /// The requests by outcome.
    pub requests: BTreeMap<String, usize>,
    /// The claims whose value no model gave, by origin.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub origins: BTreeMap<String, usize>,
    /// How many claims each person upheld on appeal.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub upheld_by: BTreeMap<String, usize>,
}

/// Claims by status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ClaimCounts {
    /// Those that may become facts.
    pub accepted: usize,
    /// Those that may not.
    pub refused: usize,
    /// Those that are undecided.
    pub unknown: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct MissingValue {
    pub subject: String,
    pub property: String,
    pub cause: String,
}

/// What a summary can be split by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum GroupBy {
    /// The model that answered, else the one that was asked.
    Model,
    /// The request's prompt.
    Prompt,
    /// The claim's property.
    Property,
    /// The claim's source, and each that a request was shown.
    Source,
}

impl Summary {
    #[doc(hidden)]
    pub fn of(evaluation: &Evaluation, by: Option<GroupBy>) -> Self {
        let (database, log) = (evaluation.database(), evaluation.log());
        let (requests, requests_lacking) = count_requests(log);
        let mut counts = Counts { requests, ..Counts::default() };
        (0..log.claims.len()).for_each(|position| counts.add_claim(evaluation, position));
        let mut advisories = Counts::default();
        let positions = (0..log.claims.len()).filter(|&at| log.claims[at].origin == Origin::Advisory);
        positions.for_each(|position| advisories.add_claim(evaluation, position));
        let has_others = counts.claims.accepted < counts.claims.total();
        let hints = if has_others { would_settle(evaluation) } else { BTreeMap::new() };
        let measured = database.measured();
        Self {
            would_settle: hints.iter().map(|(row, &(count, _))| (row.clone(), count)).collect(),
            examples: hints
                .into_iter()
                .map(|(row, (_, first))| (row, &log.claims[first]))
                .map(|(row, claim)| {
                    (row, [claim.id, claim.value, claim.source].map(|it| log.text(it).into()))
                })
                .collect(),
            advisories: advisories.claims,
            left_out: evaluation.left_out().count(),
            wrong_pages: (0..log.claims.len()).filter(|&at| measured.wrong_page(at).is_some()).count(),
            counts,
            bad_items: log.bad_items.len(),
            bad_lines: log.bad_lines.len(),
            rules_sha256: database.host.tables.sha256_with(database.program(), &log.symbols),
            log_sha256: log.sha256.clone(),
            default_permits: database.host.tables.has_default_permits,
            requests_lacking,
            missing_values: evaluation.missing_values(),
            by: by.map(|by| by.split(evaluation)),
        }
    }

    /// Takes in another part of the same log.
    pub(crate) fn add(&mut self, part: Self) {
        self.counts.add(part.counts);
        self.advisories.add(part.advisories);
        self.bad_items += part.bad_items;
        self.left_out += part.left_out;
        self.wrong_pages += part.wrong_pages;
        add_counts(&mut self.requests_lacking, part.requests_lacking);
        add_counts(&mut self.would_settle, part.would_settle);
        for (row, claim) in part.examples {
            let first = self.examples.entry(row).or_insert_with(|| claim.clone());
            *first = std::cmp::min_by(claim, std::mem::take(first), |a, b| natural_order(&a[0], &b[0]));
        }
        self.missing_values.extend(part.missing_values);
        for (groups, others) in self.by.iter_mut().zip(part.by) {
            others.into_iter().for_each(|(group, counts)| groups.entry(group).or_default().add(counts));
        }
    }
}

impl ClaimCounts {
    /// All claims.
    pub fn total(&self) -> usize {
        self.accepted + self.refused + self.unknown
    }

    fn add(&mut self, other: Self) {
        self.accepted += other.accepted;
        self.refused += other.refused;
        self.unknown += other.unknown;
    }
}

impl Counts {
    fn add(&mut self, Self { claims, reasons, holds, needs, requests, origins, upheld_by }: Self) {
        self.claims.add(claims);
        add_counts(&mut self.reasons, reasons);
        add_counts(&mut self.holds, holds);
        add_counts(&mut self.needs, needs);
        add_counts(&mut self.requests, requests);
        add_counts(&mut self.origins, origins);
        add_counts(&mut self.upheld_by, upheld_by);
    }

    fn add_claim(&mut self, evaluation: &Evaluation, position: usize) {
        match evaluation.status(position) {
            Status::Accepted => self.claims.accepted += 1,
            Status::Refused => {
                self.claims.refused += 1;
                evaluation.reasons(position).iter().for_each(|reason| tally(&mut self.reasons, reason));
            }
            Status::Unknown => {
                self.claims.unknown += 1;
                evaluation.holds(position).iter().for_each(|hold| tally(&mut self.holds, hold));
                let needs = evaluation.needs(position).iter();
                let mut questions: Vec<&str> =
                    needs.map(|need| Need::question_of(evaluation.database(), need)).collect();
                questions.sort_unstable();
                questions.dedup();
                questions.iter().for_each(|question| tally(&mut self.needs, question));
            }
        }
        evaluation
            .reviews
            .upheld_by(position, evaluation.log())
            .iter()
            .for_each(|by| tally(&mut self.upheld_by, by));
        let origin = evaluation.log().claims[position].origin;
        if origin != Origin::Model {
            tally(&mut self.origins, origin.into());
        }
    }
}

impl GroupBy {
    /// The group of a claim; empty where the log does not say.
    pub(crate) fn of_claim(self, claim: &Claim, request: Option<&Request>) -> Sym {
        let request = request.filter(|_| claim.origin != Origin::Person);
        match self {
            Self::Model => request.map(model_of).unwrap_or_default(),
            Self::Prompt => request.map(|request| request.prompt).unwrap_or_default(),
            Self::Property => claim.property,
            Self::Source => claim.source,
        }
    }

    /// The groups of a request. It has no property, and may have been shown several sources.
    pub(crate) fn of_request(self, request: &Request) -> Vec<Sym> {
        match self {
            Self::Model => vec![model_of(request)],
            Self::Prompt => vec![request.prompt],
            Self::Property => Vec::new(),
            Self::Source => {
                let mut sources: Vec<Sym> =
                    request.inputs.iter().flatten().map(|&(source, _)| source).collect();
                sources.dedup();
                if sources.is_empty() { vec![Sym::EMPTY] } else { sources }
            }
        }
    }

    fn split(self, evaluation: &Evaluation) -> BTreeMap<String, Counts> {
        let log = evaluation.log();
        let mut groups: hashbrown::HashMap<Sym, Counts> = hashbrown::HashMap::new();
        for (position, claim) in log.claims.iter().enumerate() {
            let group = self.of_claim(claim, evaluation.database().measured().request(claim.request));
            groups.entry(group).or_default().add_claim(evaluation, position);
        }
        for request in &log.requests {
            for group in self.of_request(request) {
                tally(&mut groups.entry(group).or_default().requests, request.outcome.into());
            }
        }
        groups.into_iter().map(|(group, counts)| (log.text(group).to_owned(), counts)).collect()
    }
}

/// For each row that the standard policy suggests: how many claims it may settle, and one of them.
fn would_settle(evaluation: &Evaluation) -> BTreeMap<String, (usize, usize)> {
    let mut rows = BTreeMap::new();
    for (claim, own) in advice(evaluation.database(), Standard::WouldSettle) {
        let Some(position) = evaluation.database().measured().position(claim) else { continue };
        for row in own.into_iter().flatten() {
            let (count, first) = rows.entry(row).or_insert((0, position));
            (*count, *first) = (*count + 1, position.min(*first));
        }
    }
    rows
}

/// The requests by outcome, and by what they do not record.
pub fn count_requests(log: &Log) -> (BTreeMap<String, usize>, BTreeMap<String, usize>) {
    let (mut by_outcome, mut requests_lacking) = (BTreeMap::new(), BTreeMap::new());
    for request in &log.requests {
        tally(&mut by_outcome, request.outcome.into());
        let time = request.at.or(request.receipt.as_ref().and_then(|receipt| receipt.at));
        let lacks = [
            ("model", model_of(request).is_empty()),
            ("prompt", request.prompt.is_empty()),
            ("time", time.is_none()),
        ];
        lacks.iter().filter(|(_, lacks)| *lacks).for_each(|(name, _)| tally(&mut requests_lacking, name));
    }
    (by_outcome, requests_lacking)
}

/// The model that answered, else the one that was asked.
fn model_of(request: &Request) -> Sym {
    request
        .receipt
        .as_ref()
        .map(|receipt| receipt.model)
        .filter(|model| !model.is_empty())
        .unwrap_or(request.model)
}

fn tally(counts: &mut BTreeMap<String, usize>, name: &str) {
    match counts.get_mut(name) {
        Some(count) => *count += 1,
        None => _ = counts.insert(name.to_owned(), 1),
    }
}

fn add_counts(counts: &mut BTreeMap<String, usize>, others: BTreeMap<String, usize>) {
    others.into_iter().for_each(|(name, count)| *counts.entry(name).or_default() += count);
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

//! Lists what became no claim at all, so that none of it reads as "nothing was found".

use std::collections::BTreeMap;

use datalog::symbols::Sym;
use deciding::log::{Outcome, Request};
use deciding::views::explain::brief_text;
use deciding::{Evaluation, Summary};
use hashbrown::HashSet;
use serde::Serialize;
use words::counted;

use crate::omissions::MOST_PROBLEMS;
use crate::room::in_turns;

#[derive(Serialize)]
pub struct Listing {
    title: String,
    meaning: &'static str,
    columns: Vec<&'static str>,
    rows: Vec<Vec<String>>,
    /// How many requests have each outcome, or how many values each cause.
    kinds: Vec<(String, usize)>,
    /// Those in `rows`, and those past the limit.
    count: usize,
}

/// The kinds of problem that there are, the gravest first.
pub fn list(evaluation: &Evaluation, summary: &Summary) -> Vec<Listing> {
    let log = evaluation.log();
    let unfinished: HashSet<Sym> =
        evaluation.database().unfinished_requests().map(|request| request.id).collect();
    let failed =
        log.requests.iter().filter(|request| !matches!(request.outcome, Outcome::Succeeded | Outcome::Empty));
    let (unfinished, retried): (Vec<_>, Vec<_>) =
        failed.partition(|request| unfinished.contains(&request.id));
    let requests = |noun, meaning, requests: Vec<&Request>| {
        let rows = requests.into_iter().map(|request| request_row(evaluation, request));
        Listing::of(noun, meaning, ["Request", "Outcome", "About", "Cause", "Line"], rows).counted_by(1)
    };
    let unread = log.sources.iter().filter_map(|source| {
        let (cause, revision) = (source.text.as_ref().err()?.clone(), brief_text(log.text(source.revision)));
        Some([log.text(source.id).to_owned(), revision, cause, log.locate(source.place)])
    });
    let mut listings = vec![
        Listing::of(
            "left-out line",
            "These lines of the log could not be read. Any of them might have changed a verdict.",
            ["Line", "Cause"],
            log.bad_lines.iter().map(|line| [log.locate(line.place), line.cause.clone()]),
        ),
        requests(
            "unfinished request",
            "The model gave no whole answer, and was not asked again. Claims may be missing.",
            unfinished,
        ),
        Listing::of(
            "bad item",
            "The model returned these, but they could not be read as claims.",
            ["Item", "Cause", "Line"],
            log.bad_items.iter().map(|item| [item.id.clone(), item.cause.clone(), log.locate(item.place)]),
        ),
        Listing::of(
            "missing value",
            "The rules require these values, and no accepted claim gives them.",
            ["Subject", "Property", "Cause"],
            summary
                .missing_values
                .iter()
                .map(|value| [&value.subject, &value.property, &value.cause].map(String::clone)),
        )
        .counted_by(2),
        Listing::of(
            "unreadable source",
            "The text is not at hand, so no quote from it can be checked.",
            ["Source", "Revision", "Cause", "Line"],
            unread,
        ),
        Listing::of(
            "warning",
            "These stopped nothing, but may point to a mistake in the log or the rules.",
            ["Warning"],
            evaluation.warnings().into_iter().map(|warning| [warning]),
        ),
        requests(
            "retried request",
            "These gave no whole answer, and a later request took their place.",
            retried,
        ),
    ];
    listings.retain(|listing| listing.count > 0);
    listings.iter_mut().for_each(|listing| listing.rows.truncate(MOST_PROBLEMS));
    listings
}

fn request_row(evaluation: &Evaluation, request: &Request) -> [String; 5] {
    let (log, receipt) = (evaluation.log(), request.receipt.as_ref());
    let cause = receipt.map_or("no receipt is on record", |receipt| {
        receipt.fault.as_deref().unwrap_or(log.text(receipt.error))
    });
    let inputs = request.inputs.iter().flatten().map(|&(source, _)| source);
    let mut about: Vec<&str> =
        [request.subject].into_iter().chain(inputs).map(|name| log.text(name)).collect();
    about.retain(|name| !name.is_empty());
    about.dedup();
    let line = log.locate(receipt.map_or(request.place, |receipt| receipt.place));
    [log.text(request.id), request.outcome.into(), &about.join(", "), cause, &line].map(str::to_owned)
}

impl Listing {
    /// Causes that differ only in their numbers are one, and each has its turn.
    fn of<const N: usize>(
        noun: &str,
        meaning: &'static str,
        columns: [&'static str; N],
        all: impl Iterator<Item = [String; N]>,
    ) -> Self {
        let cause = columns.iter().position(|&column| column == "Cause");
        let kind = |row: &Vec<String>| cause.map(|at| row[at].replace(|it: char| it.is_ascii_digit(), ""));
        let rows = in_turns(all.map(Vec::from), kind);
        let (count, kinds) = (rows.len(), Vec::new());
        Self { title: counted(count, noun), meaning, columns: columns.into(), rows, kinds, count }
    }

    /// Counts the rows by one column, and gives each of its values its turn.
    fn counted_by(self, column: usize) -> Self {
        let mut kinds: BTreeMap<String, usize> = BTreeMap::new();
        self.rows.iter().for_each(|row| *kinds.entry(row[column].clone()).or_default() += 1);
        Self {
            rows: in_turns(self.rows, |row| row[column].clone()),
            kinds: kinds.into_iter().collect(),
            ..self
        }
    }
}

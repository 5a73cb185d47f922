//! One try's verdict and failures, in a form to hand to the next try. Their words come from the rules.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use deciding::policy::{HOLD, Standard};
use deciding::verdicts::Database;
use deciding::{Error, Evaluation, Status};
use serde::Serialize;
use words::counted;
use words::page::{BAD, DIM, GOOD, OPEN, Page, STRONG, paint};

/// One try's verdict and failures. It displays as the text of `gate`, and serializes as its JSON.
#[derive(Serialize)]
pub struct GateReport {
    /// The id of the try's claim.
    pub claim: String,
    /// Its status.
    pub status: Status,
    task: String,
    base: String,
    revision: String,
    changed: Vec<String>,
    failures: Vec<Failure>,
    /// The ledger that it was added to.
    pub ledger: String,
}

#[derive(Serialize)]
struct Failure {
    reason: String,
    /// `refused` for a refusal, and `unknown` for a hold.
    status: Status,
    advice: String,
    details: BTreeMap<String, String>,
}

impl GateReport {
    pub(super) fn of(
        evaluation: &Evaluation,
        claim: &str,
        base: &str,
        ledger: &Path,
        changed: Vec<String>,
    ) -> Result<Self, Error> {
        let verdict =
            evaluation.verdict(claim).ok_or_else(|| Error::input(format!("the ledger lacks `{claim}`")))?;
        let mut database = evaluation.database().clone();
        let (advice, details) =
            (rows(&mut database, Standard::Advice)?, rows(&mut database, Standard::Detail)?);
        let failure = |reason: &str, status| {
            let mut by_name: BTreeMap<String, String> = BTreeMap::new();
            for row in details.iter().filter(|row| row[0] == claim && row[1] == reason) {
                by_name
                    .entry(row[2].clone())
                    .and_modify(|text| *text += &format!("\n{}", row[3]))
                    .or_insert(row[3].clone());
            }
            let advice: Vec<&str> =
                advice.iter().filter(|row| row[0] == reason).map(|row| &*row[1]).collect();
            Failure { reason: reason.to_owned(), status, advice: advice.join(" "), details: by_name }
        };
        // A refused claim lists no holds, but the next try should hear of those too.
        let (log, holds) = (evaluation.log(), database.model.table(HOLD));
        let cell = |row: usize, column: usize| log.text(holds.row(row)[column].symbol());
        let certain_holds =
            (0..holds.certain_len()).filter(|&row| cell(row, 0) == claim).map(|row| cell(row, 1));
        let holds: BTreeSet<&str> = certain_holds.chain(verdict.holds.iter().copied()).collect();
        let refusals = verdict.reasons.iter().map(|reason| failure(reason, Status::Refused));
        Ok(Self {
            claim: claim.to_owned(),
            status: verdict.status,
            task: verdict.value.to_owned(),
            base: base.to_owned(),
            revision: verdict.revision.to_owned(),
            changed,
            failures: refusals.chain(holds.into_iter().map(|hold| failure(hold, Status::Unknown))).collect(),
            ledger: ledger.display().to_string(),
        })
    }
}

impl fmt::Display for GateReport {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let colour = |status| match status {
            Status::Accepted => GOOD.bold(),
            Status::Refused => BAD.bold(),
            Status::Unknown => OPEN.bold(),
        };
        let mut page = Page::default();
        let reasons: Vec<&str> = self.failures.iter().map(|failure| &*failure.reason).collect();
        let why = if reasons.is_empty() { String::new() } else { format!(": {}", reasons.join(", ")) };
        page.line(
            0,
            [paint(colour(self.status), format!("{} is {}", self.claim, self.status)), paint(STRONG, why)],
        );
        labelled(&mut page, "task", &self.task);
        let (files, Self { base, revision, .. }) = (counted(self.changed.len(), "file"), self);
        labelled(&mut page, "diff", &format!("{files} changed since {base:.12}, at revision {revision:.12}"));
        for failure in &self.failures {
            page.blank();
            let advice =
                if failure.advice.is_empty() { String::new() } else { format!(": {}", failure.advice) };
            page.line(
                0,
                [paint(colour(failure.status), &failure.reason), paint(anstyle::Style::new(), advice)],
            );
            failure.details.iter().for_each(|(name, text)| labelled(&mut page, name, text));
        }
        page.fmt(formatter)
    }
}

/// Lines of a command's output stand behind a bar, so that none can pass for the gate's own.
fn labelled(page: &mut Page, name: &str, text: &str) {
    let label = format!("{}:", name.replace('_', " "));
    let plain = |line: &str| paint(anstyle::Style::new(), line.replace('\t', "    "));
    if text.contains('\n') {
        page.line(2, [paint(DIM, label)]);
        text.lines().for_each(|line| page.line(4, [paint(DIM, "| "), plain(line)]));
    } else {
        page.line(2, [paint(DIM, label), " ".into(), plain(text)]);
    }
}

/// The certain rows of one of the pack's relations, sorted.
fn rows(database: &mut Database, relation: Standard) -> Result<Vec<Vec<String>>, Error> {
    let rows = database.certain_rows(relation)?;
    let texts = |row: &Vec<_>| row.iter().map(|&cell| database.log().text(cell).to_owned()).collect();
    let mut rows: Vec<Vec<String>> = rows.iter().map(texts).collect();
    rows.sort();
    Ok(rows)
}

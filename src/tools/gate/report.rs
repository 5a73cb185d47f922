//! One try's verdict and failures, in a form to hand to the next try. Their words come from the rules.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use serde::Serialize;
use words::counted;
use words::page::{BAD, DIM, GOOD, OPEN, Page, STRONG, paint};

use crate::judge::Database;
use crate::{Error, Evaluation, Status};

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
        let (advice, details) = (rows(&mut database, "advice")?, rows(&mut database, "detail")?);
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
        let certain_holds = rows(&mut database, "hold")?;
        let certain_holds = certain_holds.iter().filter(|row| row[0] == claim).map(|row| &*row[1]);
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
fn rows(database: &mut Database, name: &str) -> Result<Vec<Vec<String>>, Error> {
    let id = database.program().find_in_packs(name).map_or_else(|| database.relation(name), Ok)?;
    database.evaluate(&[id])?;
    let (table, symbols) = (database.model.table(id), &database.model.symbols);
    let texts = |row| table.row(row).iter().map(|value| value.plain(symbols).into_owned()).collect();
    let mut rows: Vec<Vec<String>> = (0..table.certain_len()).map(texts).collect();
    rows.sort();
    Ok(rows)
}

//! A summary for a person: the counts, and what went wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use words::page::{DIM, Page, STRONG, paint};
use words::{counted, natural_order, percent, shortened};

use super::tally::Tally;
use crate::verdicts::MissingValue;
use crate::{Counts, Database, Status, Summary};

/// Of a longer list, the rest is counted.
const MOST_EXAMPLES: usize = 5;
const MOST_LABELS: usize = 20;

/// The summary that `eval` prints for a person.
pub struct Overview {
    page: Page,
    has_questions: bool,
    examples: Vec<(Status, String)>,
}

pub fn overview(database: &Database, tally: &Tally) -> Overview {
    let (summary, mut page) = (&tally.summary, Page::default());
    write_claims(&mut page, &summary.counts);
    write_appeals(&mut page, &summary.counts);
    if summary.wrong_pages > 0 {
        page.text(2, format!("{} with a wrong page number", counted(summary.wrong_pages, "claim")));
    }
    write_hints(&mut page, summary);
    tally.records.write(&mut page);
    write_requests(&mut page, database, summary);
    write_bad_input(&mut page, database);
    write_missing_values(&mut page, &summary.missing_values);
    summary.by.iter().for_each(|groups| write_groups(&mut page, groups));
    page.blank();
    if summary.default_permits {
        page.text(
            0,
            r#"No `permits` table was given, so any source may establish anything: permits("*", "*")."#,
        );
    }
    let program = database.program();
    let is_answerable =
        |name: &String| program.find(name).is_some_and(|id| !program.relations[id].is_built_in);
    Overview {
        page,
        has_questions: tally.has_approved_rivals || summary.counts.needs.keys().any(is_answerable),
        examples: tally
            .claims
            .iter()
            .filter_map(|(status, ids)| Some((*status, ids.first()?.0.into())))
            .collect(),
    }
}

impl Overview {
    /// Whether a person's answer could settle a claim.
    pub fn has_questions(&self) -> bool {
        self.has_questions
    }

    /// The id of the first claim with each status, the gravest first.
    #[doc(hidden)]
    pub fn examples(&self) -> &[(Status, String)] {
        &self.examples
    }
}

impl fmt::Display for Overview {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.page.fmt(formatter)
    }
}

fn heading(page: &mut Page, text: String) {
    page.line(0, [paint(STRONG, text)]);
}

fn write_claims(page: &mut Page, counts: &Counts) {
    let (claims, width) = (counts.claims, counts.claims.total().to_string().len());
    heading(page, counted(claims.total(), "claim"));
    for (status, count) in [
        (Status::Accepted, claims.accepted),
        (Status::Refused, claims.refused),
        (Status::Unknown, claims.unknown),
    ] {
        let share = if claims.total() == 0 {
            String::new()
        } else {
            paint(DIM, format!("  {:>6}", percent(count, claims.total())))
        };
        page.line(2, [paint(status.style(), format!("{count:>width$} {status:<8}")), share]);
        if status == Status::Refused {
            write_labels(page, width + 5, "", &counts.reasons);
        } else if status == Status::Unknown {
            write_labels(page, width + 5, "held: ", &counts.holds);
            write_labels(page, width + 5, "needs: ", &counts.needs);
        }
    }
    for (origin, &count) in &counts.origins {
        page.text(2, format!("{count:>width$} with a value that no model gave ({origin})"));
    }
}

/// One claim alone is more likely wrong than a sign of how its source is written.
fn write_hints(page: &mut Page, summary: &Summary) {
    let mut hints = Vec::from_iter(summary.would_settle.iter().filter(|hint| *hint.1 > 1));
    hints.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
    let Some(width) = hints.first().map(|(_, count)| count.to_string().len()) else { return };
    page.blank();
    heading(page, "If it is true of your sources, a row in a table may settle this many".to_owned());
    let lines = hints.iter().take(MOST_LABELS).map(|&(row, count)| {
        let [_, value, source] = summary.examples[row].each_ref().map(|text| shortened(text, 40));
        format!("{count:>width$} {}.  // such as {value} in {source}", shortened(row, 200))
    });
    page.some_of(2, hints.len(), lines);
}

fn write_appeals(page: &mut Page, counts: &Counts) {
    let width = counts.claims.total().to_string().len();
    let lines = counts
        .upheld_by
        .iter()
        .map(|(by, count)| format!("{count:>width$} upheld on appeal by {}", shortened(by, 60)));
    page.some(2, lines, MOST_EXAMPLES);
}

/// The most frequent first.
fn write_labels(page: &mut Page, indent: usize, prefix: &str, counts: &BTreeMap<String, usize>) {
    let mut counts: Vec<(&String, &usize)> = counts.iter().collect();
    counts.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
    let width = counts.first().map_or(0, |(_, count)| count.to_string().len());
    let lines =
        counts.iter().map(|(label, count)| format!("{count:>width$} {prefix}{}", shortened(label, 80)));
    page.some(indent, lines, MOST_LABELS);
}

fn write_requests(page: &mut Page, database: &Database, summary: &Summary) {
    let log = database.log();
    if log.requests.is_empty() {
        return;
    }
    page.blank();
    heading(page, counted(log.requests.len(), "request"));
    write_labels(page, 2, "", &summary.counts.requests);
    let unfinished: Vec<_> = database.unfinished_requests().collect();
    if !unfinished.is_empty() {
        page.blank();
        heading(page, counted(unfinished.len(), "unfinished request"));
    }
    let lines = unfinished.iter().map(|request| {
        let cause = request
            .receipt
            .as_ref()
            .map_or("", |receipt| receipt.fault.as_deref().unwrap_or(log.text(receipt.error)));
        let cause = if cause.is_empty() { String::new() } else { format!(": {}", shortened(cause, 100)) };
        format!("{} {}{cause}", shortened(log.text(request.id), 80), <&str>::from(request.outcome))
    });
    page.some(2, lines, MOST_EXAMPLES);
}

fn write_bad_input(page: &mut Page, database: &Database) {
    let log = database.log();
    if !log.bad_items.is_empty() {
        page.blank();
        heading(page, counted(log.bad_items.len(), "bad item"));
        let lines = log
            .bad_items
            .iter()
            .map(|item| format!("{} ({}): {}", item.id, log.locate(item.place), item.cause));
        page.some(2, lines, MOST_EXAMPLES);
    }
    if !log.bad_lines.is_empty() {
        page.blank();
        heading(
            page,
            format!(
                "{} left out, which might have changed any verdict",
                counted(log.bad_lines.len(), "bad line")
            ),
        );
    }
}

fn write_missing_values(page: &mut Page, missing: &BTreeSet<MissingValue>) {
    if !missing.is_empty() {
        page.blank();
        heading(page, format!("{} missing", counted(missing.len(), "required value")));
        let lines =
            missing.iter().map(|value| format!("{} of {}: {}", value.property, value.subject, value.cause));
        page.some(2, lines, MOST_LABELS);
    }
}

fn write_groups(page: &mut Page, groups: &BTreeMap<String, Counts>) {
    let mut groups: Vec<(&String, &Counts)> = groups.iter().collect();
    groups.sort_by(|a, b| natural_order(a.0, b.0));
    page.blank();
    heading(page, format!("{:>8} {:>8} {:>8}", "accepted", "refused", "unknown"));
    for (name, counts) in groups {
        let name = if name.is_empty() { "(not recorded)".into() } else { shortened(name, 70) };
        let labels = |counts: &BTreeMap<String, usize>| {
            counts.iter().map(|(label, count)| format!("{count} {label}")).collect::<Vec<_>>().join(", ")
        };
        page.text(
            0,
            format!(
                "{:>8} {:>8} {:>8}  {name}",
                counts.claims.accepted, counts.claims.refused, counts.claims.unknown
            ),
        );
        for (what, counts) in
            [("refused", &counts.reasons), ("held", &counts.holds), ("requests", &counts.requests)]
        {
            if !counts.is_empty() {
                page.line(30, [paint(DIM, format!("{what}: {}", labels(counts)))]);
            }
        }
    }
}

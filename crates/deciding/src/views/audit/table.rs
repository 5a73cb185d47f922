//! Lays an audit out for a person: a column for each group and one for the whole log, in sections.

use serde::Serialize;
use words::{counted, shortened};

use super::people::Intervention;
use super::rate::percent;
use super::receipts::Suspects;
use super::refusals::Refusal;
use super::rules::{Quiet, RuleRecord};
use super::stages::Stage;
use super::{Audit, Cases, Comparison, Findings};

const MOST_EXAMPLES: usize = 3;
/// Of more entries in a section, the rest is counted. The JSON has them all.
const MOST_ENTRIES: usize = 40;

#[derive(Debug, Serialize)]
pub struct Table {
    pub title: String,
    /// What the columns are.
    pub legend: Vec<String>,
    /// One for each column, or none if the whole log is the only one.
    pub headings: Vec<String>,
    pub sections: Vec<Section>,
}

#[derive(Debug, Serialize)]
pub struct Section {
    pub title: &'static str,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Row {
    pub depth: usize,
    pub label: String,
    /// One for each column, or none for a row that heads others.
    pub cells: Vec<String>,
    /// A few ids to explain.
    pub examples: Vec<String>,
}

/// The entries of one section that stand for the same thing, by column. The whole log's is last.
type Across<'a, T> = [Option<&'a T>];

impl Audit {
    #[doc(hidden)]
    pub fn table(&self) -> Table {
        let groups = self.by.iter().flat_map(|by| &by.groups).map(|group| &group.findings);
        let columns: Vec<&Findings> = groups.chain([&self.findings]).collect();
        let Findings { claims, requests, unread_sources, .. } = &self.findings;
        let mut rules = section(
            "Guards and advisories",
            &columns,
            |all| &all.rules,
            |rule| (&rule.rule, &rule.at),
            rule_rows,
        );
        rules.notes.extend(self.quiet_guards());
        let mut stages =
            section("Stages", &columns, |all| &all.stages, |stage| (&stage.tool, stage.expects), stage_rows);
        if unread_sources.count > 0 {
            let ids = examples(unread_sources).join(", ");
            stages.notes.push(format!(
                "No model was asked about {}, such as {ids}.",
                counted(unread_sources.count, "source")
            ));
        }
        let unread = section(
            "Fields that no rule reads",
            &columns,
            |all| &all.unread_fields,
            |field| (&field.field, field.of),
            |field, across| {
                let label = format!("{} (of a {})", shortened(&field.field, 40), field.of);
                vec![cases_row(0, &label, across, |field| &field.cases)]
            },
        );
        let suspects = |title, list: fn(&Findings) -> &Vec<Suspects>| {
            section(title, &columns, list, |suspects| (suspects.cause, ""), suspect_rows)
        };
        let groups = self.by.iter().flat_map(|by| by.groups.iter().zip('A'..));
        Table {
            title: format!("Audit of {} and {}", counted(*claims, "claim"), counted(*requests, "request")),
            legend: self.by.iter().flat_map(legend).collect(),
            headings: groups
                .map(|(_, letter)| letter.into())
                .chain(self.by.iter().map(|_| "whole log".into()))
                .collect(),
            sections: vec![
                rules,
                unread,
                suspects("Logged as the model's, but not in its reply", |all| &all.not_in_reply),
                stages,
                suspects("Passing as a model's, with no receipt behind it", |all| &all.without_receipt),
                section(
                    "Refusals",
                    &columns,
                    |all| &all.refusals,
                    |refusal| (&refusal.reason, ""),
                    refusal_rows,
                ),
                section(
                    "Overruled by people",
                    &columns,
                    |all| &all.by_people,
                    |one| (one.kind, ""),
                    people_rows,
                ),
            ],
        }
    }

    fn quiet_guards(&self) -> Vec<String> {
        let groups = self.by.iter().flat_map(|by| by.groups.iter().zip('A'..));
        let groups = groups.map(|(group, letter)| (&group.findings, format!(" under {letter}")));
        let quiet = |(findings, under): (&Findings, String)| {
            let sentence =
                |record: &RuleRecord| Some(quiet_sentence(&record.rule, record.quiet.as_ref()?, &under));
            findings.rules.iter().filter_map(sentence).collect::<Vec<_>>()
        };
        groups.chain([(&self.findings, String::new())]).flat_map(quiet).collect()
    }
}

fn legend(by: &Comparison) -> Vec<String> {
    let Comparison { field, shared_inputs, requests_left_out, groups } = by;
    let mut lines = vec![match shared_inputs {
        0 => format!("The {field}s have no input in common, so a difference may come from their inputs."),
        count => format!("By {field}, on the same {}.", counted(*count, "input")),
    }];
    lines.extend(groups.iter().zip('A'..).map(|(group, letter)| {
        format!(
            "{letter} is {} ({})",
            group.label.as_deref().map_or_else(
                || shortened(&group.name, 80).to_string(),
                |label| shortened(label, 240).to_string()
            ),
            counted(group.findings.requests, "request")
        )
    }));
    lines.extend((*requests_left_out > 0).then(|| {
        format!(
            "In the whole log only: {} with other inputs or no {field}.",
            counted(*requests_left_out, "request")
        )
    }));
    lines
}

/// Every group's entries are among the whole log's, so those give the rows.
fn section<'a, T>(
    title: &'static str,
    columns: &[&'a Findings],
    list: impl Fn(&'a Findings) -> &'a Vec<T>,
    key: impl Fn(&'a T) -> (&'a str, &'a str),
    rows: impl Fn(&T, &Across<T>) -> Vec<Row>,
) -> Section
where
    T: 'a,
{
    let entries = columns.last().map_or(&[][..], |&whole| list(whole));
    let rows = entries.iter().take(MOST_ENTRIES).flat_map(|entry| {
        let same = |&column: &&'a Findings| list(column).iter().find(|other| key(other) == key(entry));
        rows(entry, &columns.iter().map(same).collect::<Vec<_>>())
    });
    let notes = match entries.len() {
        0 => vec!["None.".to_owned()],
        count if count > MOST_ENTRIES => {
            vec![format!("And {} more, which the JSON lists.", count - MOST_ENTRIES)]
        }
        _ => Vec::new(),
    };
    Section { title, rows: rows.collect(), notes }
}

fn rule_rows(record: &RuleRecord, across: &Across<RuleRecord>) -> Vec<Row> {
    let loss = record.prevents.as_ref().map(|loss| format!(", prevents {loss}")).unwrap_or_default();
    let mut rows = vec![
        heading(format!("{} {} ({}){loss}", record.origin, record.rule, record.at)),
        row(1, "chances", across, |record| record.chances),
        cases_row(1, "firings", across, |record| &record.firings),
    ];
    rows.extend(
        (record.overrides > 0)
            .then(|| row(2, "over a value of the model's", across, |record| record.overrides)),
    );
    rows.push(cases_row(1, "suppressions", across, |record| &record.suppressions));
    rows.extend((record.pending > 0).then(|| row(1, "still unknown", across, |record| record.pending)));
    rows.push(row(1, "disagreed with the model", across, |record| record.disagreement));
    rows.extend(
        (record.without_model > 0)
            .then(|| row(1, "landed without a model", across, |record| record.without_model)),
    );
    rows
}

fn quiet_sentence(rule: &str, quiet: &Quiet, under: &str) -> String {
    let (chances, most) = (counted(quiet.chances, "chance"), percent(quiet.rate_at_most));
    match &quiet.last_fired {
        None if quiet.chances == 0 => {
            format!("`{rule}` had no chance to fire{under}, so nothing tells whether it is needed.")
        }
        None => {
            format!("`{rule}` never fired{under} in {chances}: its true rate may still be up to {most}%.")
        }
        Some(at) => format!(
            "`{rule}` no longer fires{under}: not in {chances} since {at}, so its rate is now up to {most}%."
        ),
    }
}

fn stage_rows(stage: &Stage, across: &Across<Stage>) -> Vec<Row> {
    let tool = if stage.tool.is_empty() { "no tool named".into() } else { shortened(&stage.tool, 60) };
    vec![
        heading(format!("asked for {} ({tool})", stage.expects)),
        row(1, "ran", across, |stage| stage.ran),
        cases_row(1, "fell back", across, |stage| &stage.fell_back),
        cases_row(1, "skipped", across, |stage| &stage.skipped),
        cases_row(1, "failed", across, |stage| &stage.failed),
        cases_row(1, "no receipt", across, |stage| &stage.missing),
    ]
}

fn suspect_rows(suspects: &Suspects, across: &Across<Suspects>) -> Vec<Row> {
    let accepted = (suspects.accepted > 0)
        .then(|| row(1, "accepted all the same", across, |suspects| suspects.accepted));
    [cases_row(0, suspects.cause, across, |suspects| &suspects.cases)].into_iter().chain(accepted).collect()
}

fn refusal_rows(refusal: &Refusal, across: &Across<Refusal>) -> Vec<Row> {
    let mut rows = vec![row(0, &shortened(&refusal.reason, 40), across, |refusal| refusal.fires)];
    if refusal.fires.count > 0 {
        let examples = refusal.disputed.iter().take(MOST_EXAMPLES).cloned().collect();
        rows.push(row(1, "the only reason", across, |refusal| refusal.only_reason));
        rows.push(Row {
            examples,
            ..row(1, "a person disagreed", across, |refusal| refusal.person_disagreed)
        });
    }
    rows
}

fn people_rows(one: &Intervention, across: &Across<Intervention>) -> Vec<Row> {
    let by = one.by.keys().filter(|name| !name.is_empty()).take(MOST_ENTRIES).map(|name| {
        row(1, &format!("by {}", shortened(name, 40)), across, |one| one.by.get(name).copied().unwrap_or(0))
    });
    let counts =
        [cases_row(0, one.kind, across, |one| &one.cases), row(1, "accepted", across, |one| one.accepted)];
    counts.into_iter().chain(by).collect()
}

fn heading(label: String) -> Row {
    Row { depth: 0, label, cells: Vec::new(), examples: Vec::new() }
}

fn row<T, C: ToString>(depth: usize, label: &str, across: &Across<T>, cell: impl Fn(&T) -> C) -> Row {
    let cells = across.iter().map(|entry| entry.map_or("0".to_owned(), |entry| cell(entry).to_string()));
    Row { depth, label: label.to_owned(), cells: cells.collect(), examples: Vec::new() }
}

fn cases_row<T>(depth: usize, label: &str, across: &Across<T>, cases: impl Fn(&T) -> &Cases) -> Row {
    let examples = across.last().copied().flatten().map(|whole| examples(cases(whole))).unwrap_or_default();
    Row { examples, ..row(depth, label, across, |entry| cases(entry).count) }
}

fn examples(cases: &Cases) -> Vec<String> {
    cases.examples.iter().take(MOST_EXAMPLES).map(|id| shortened(id, 60).into_owned()).collect()
}

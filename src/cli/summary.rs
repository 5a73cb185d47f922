//! Prints a log's overview, and the commands to type next.

use std::path::Path;

use anstyle::Style;
use groundrules::{Overview, Settings, Summary};
use serde::Serialize;
use words::page::{DIM, Page, paint};

use super::Failure;
use super::args::Shared;
use super::output::{print_json, print_page, shell_word};

/// `logs` are the words that make another command read the same logs.
pub fn print(
    overview: &Overview,
    logs: &str,
    shared: &Shared,
    saved_to: Option<&Path>,
) -> Result<(), Failure> {
    let mut page = Page::default();
    let (flags, settings) = (&*shared.flags(), shared.settings()?);
    used(&settings).iter().for_each(|line| page.text(0, line));
    saved_to.iter().for_each(|path| page.text(0, format!("The verdicts are in {}.", path.display())));
    let mut next = |label: &str, command: String| {
        page.line(0, [paint(DIM, format!("{label:<14}")), paint(Style::new(), command)]);
    };
    for (status, id) in overview.examples().iter().take(2) {
        // An id is a model's or a user's text, and must not pass for a flag.
        let (before, after) =
            if id.starts_with('-') { (format!("{flags} --"), "") } else { (String::new(), flags) };
        next(
            &format!("Why {status}?"),
            format!("groundrules explain{before} {} {logs}{after}", shell_word(id)),
        );
    }
    if overview.has_questions() {
        next("Settle them", format!("groundrules serve {logs}{flags}"));
    }
    if saved_to.is_none() {
        next("Every verdict", format!("groundrules eval {logs}{flags} -o verdicts.csv"));
    }
    print_page(overview).and_then(|()| print_page(&page))
}

/// The summary as JSON, with the settings that were used.
pub fn print_as_json(summary: &Summary, shared: &Shared) -> Result<(), Failure> {
    #[derive(Serialize)]
    struct Printed<'a> {
        #[serde(flatten)]
        summary: &'a Summary,
        #[serde(skip_serializing_if = "Option::is_none")]
        settings: Option<Settings>,
    }
    print_json(&Printed {
        summary,
        settings: Some(shared.settings()?).filter(|settings| used(settings).is_some()),
    })
}

fn used(Settings { file, rules, facts, sources, map, .. }: &Settings) -> Option<String> {
    let named = [
        ("rules", rules.as_slice()),
        ("facts", facts),
        ("sources", sources.as_slice()),
        ("map", map.as_slice()),
    ];
    let each = named
        .into_iter()
        .flat_map(|(name, paths)| paths.iter().map(move |path| format!("{name} {}", shell_word(path))));
    let each = each.collect::<Vec<_>>().join(", ");
    (!each.is_empty()).then(|| format!("From {}: {each}.", file.display()))
}

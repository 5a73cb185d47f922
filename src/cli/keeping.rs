//! Where answers can be kept without harm to a file, or to earlier answers.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::args::Shared;
use super::{Failure, output};

/// Where answers go if no flag says.
pub const LEDGER: &str = "answers.jsonl";

/// Whether a file of answers is a sheet that a person filled in, and no ledger.
pub fn is_sheet(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| ["csv", "tsv", "txt"].iter().any(|sheet| own.eq_ignore_ascii_case(sheet)))
}

/// The command that records a sheet. It appends, since a later round must not replace an earlier one.
pub fn way_to_answer(sheet: &Path, logs: &[PathBuf], shared: &Shared) -> String {
    let ledger = match logs {
        _ if shared.log.answers.iter().any(|path| !is_sheet(path)) => String::new(),
        [only] if shared.log.against.is_none() && is_event(&first_object(only)) => " --ledger".to_owned(),
        _ => format!(" --answers {LEDGER}"),
    };
    let (sheet, logs) = (output::shell_word(sheet), output::shell_words(logs));
    format!("groundrules answer {sheet} {logs}{} --by NAME{ledger}", shared.flags())
}

/// Fails if `ledger` could no longer be read once it had an answer.
pub fn check_ledger(ledger: &Path, is_log: bool, shared: &Shared) -> Result<(), Failure> {
    let first = first_object(ledger);
    let is_row = !first.contains_key("type") && first.keys().any(|name| name.eq_ignore_ascii_case("value"));
    let holds = match is_log {
        true if shared.log.against.is_some() => "records",
        true if is_row && !maps_rows(shared)? => "plain rows",
        false if !first.is_empty() && !is_event(&first) => "something else than events",
        _ => return Ok(()),
    };
    Err(Failure::new(format!(
        "`{}` has {holds}; give answers a file of their own: `--answers FILE`",
        ledger.display()
    )))
}

/// Rows that a mapping describes may stand among events.
fn maps_rows(shared: &Shared) -> Result<bool, Failure> {
    let text = shared.log.map.clone().or(shared.settings()?.map).and_then(|map| fs::read_to_string(map).ok());
    Ok(text.and_then(|text| text.parse::<toml::Table>().ok()).is_some_and(|map| map.contains_key("rows")))
}

fn is_event(object: &Map<String, Value>) -> bool {
    let kind = object.get("type").and_then(Value::as_str);
    matches!(kind, Some("source" | "request" | "receipt" | "claim" | "answer"))
}

fn first_object(path: &Path) -> Map<String, Value> {
    object(&lines(path).next().unwrap_or_default())
}

/// Empty unless the line is a JSON object.
fn object(line: &str) -> Map<String, Value> {
    serde_json::from_str(line.trim_start_matches('\u{feff}')).unwrap_or_default()
}

/// Those that are not blank. A pipe has none, since it can be read only once.
fn lines(path: &Path) -> impl Iterator<Item = String> {
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    let all = file.into_iter().flat_map(|file| BufReader::new(file).lines().map_while(Result::ok));
    all.filter(|line| !line.trim().is_empty())
}

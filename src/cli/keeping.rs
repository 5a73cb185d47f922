//! Where answers can be kept without harm to a file, or to earlier answers.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::args::Shared;
use super::{Failure, output};

/// The command that records a sheet. It appends, since a later round must not replace an earlier one.
pub fn way_to_answer(sheet: &Path, logs: &[PathBuf], shared: &Shared) -> String {
    let sheet = output::shell_word(sheet);
    if shared.log.against.is_some() {
        let (import, rules) = (way_to_import(logs, shared), shared.policy_flags());
        return format!("{import} && groundrules answer {sheet} NEW_LOG{rules} --by NAME --ledger");
    }
    let ledger = if matches!(logs, [only] if is_event(&first_object(only))) { "" } else { " answers.jsonl" };
    format!(
        "groundrules answer {sheet} {}{} --by NAME --ledger{ledger}",
        output::shell_words(logs),
        shared.flags()
    )
}

/// Fails if `ledger` could no longer be read once it had an answer.
pub fn check_ledger(ledger: &Path, logs: &[PathBuf], shared: &Shared) -> Result<(), Failure> {
    if shared.log.against.is_some() {
        return Err(Failure::new(format!(
            "with `--against` no file can hold answers; run `{}`, and name that log in their place from then on",
            way_to_import(logs, shared)
        )));
    }
    let first = first_object(ledger);
    let is_row = !first.contains_key("type") && first.keys().any(|name| name.eq_ignore_ascii_case("value"));
    match is_row && !maps_rows(shared)? {
        true => Err(Failure::new(format!(
            "`{}` has plain rows; give answers a file of their own: `--ledger FILE`",
            ledger.display()
        ))),
        false => Ok(()),
    }
}

/// Fails if `output` has a line of a ledger that is not among the `new` ones, and so could not be had again.
pub fn protect_ledger(output: &Path, new: &[String]) -> Result<(), Failure> {
    let new = LazyCell::new(|| HashSet::<&String>::from_iter(new));
    let is_chained = |line: &str| line.contains("_chain") && object(line).contains_key("_chain");
    match lines(output).any(|line| is_chained(&line) && !new.contains(&line)) {
        true => Err(Failure::new(format!(
            "`{}` is a ledger, and may hold answers; name it as a log, or write to another file",
            output.display()
        ))),
        false => Ok(()),
    }
}

fn way_to_import(logs: &[PathBuf], shared: &Shared) -> String {
    format!("groundrules import {}{} -o NEW_LOG", output::shell_words(logs), shared.log.flags())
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

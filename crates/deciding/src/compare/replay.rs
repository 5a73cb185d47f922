//! Holds stored verdicts against those that a log gives today.

use std::collections::BTreeMap;
use std::path::Path;

use words::{natural_order, shortened};

use crate::files::{Json, Table, name_and_extension, read_rows};
use crate::{Error, Evaluation, RowFormat};

const HEADERS: &[&[&str]] = &[&["claim", "status"], &[]];

/// By claim: the name and text of each of its cells.
type Rows = BTreeMap<String, BTreeMap<String, String>>;

/// How the verdicts that `eval -o` once wrote to `path` differ from those of `evaluation`, in words.
///
/// Only the cells that both sides have are compared, since outputs may gain some.
pub fn differences(path: &Path, evaluation: &Evaluation) -> Result<Vec<String>, Error> {
    let is_table = name_and_extension(path).is_some_and(|(_, extension)| extension == "csv");
    let mut written = Vec::new();
    let format = if is_table { RowFormat::Csv } else { RowFormat::Jsonl };
    evaluation.write(format, &mut written).map_err(Error::input)?;
    let (mut saved, mut derived) = (Rows::new(), Rows::new());
    read_rows(path, HEADERS, None, |_, row| add(&mut saved, row))?;
    Table::of(Box::new(written.as_slice()), HEADERS, "")
        .and_then(|table| table.each_row(|_, row| add(&mut derived, row)))
        .map_err(|fault| Error::input(fault.in_file("the verdicts")))?;
    let lost = saved.keys().filter(|claim| !derived.contains_key(*claim));
    let mut found: Vec<String> = lost.map(|claim| format!("`{claim}` is no claim of the ledger")).collect();
    for (claim, now) in &derived {
        let Some(then) = saved.get(claim) else {
            found.push(format!("`{claim}` is missing from {}", path.display()));
            continue;
        };
        let differs =
            |name: &&str| then.get(*name).zip(now.get(*name)).is_some_and(|(then, now)| then != now);
        if let Some(name) = ["status"].into_iter().chain(now.keys().map(String::as_str)).find(differs) {
            let [then, now] = [then, now].map(|cells| shortened(&cells[name], 80));
            found.push(format!("`{claim}`: its {name} is `{now}`, but {} has `{then}`", path.display()));
        }
    }
    found.sort_by(|a, b| natural_order(a, b));
    Ok(found)
}

fn add(rows: &mut Rows, row: &Json) -> Result<(), String> {
    let claim = row.get("claim").scalar().filter(|_| row.has("status"));
    let claim = claim.ok_or("a verdict has a `claim` and a `status`")?;
    let measured = row.get("match").members().iter().map(|(name, value)| (format!("match.{name}"), value));
    let others = row
        .members()
        .iter()
        .filter(|(name, _)| name != "match")
        .map(|(name, value)| (name.to_string(), value));
    let cells = others.chain(measured).map(|(name, value)| (name, value.to_text().into_owned()));
    match rows.insert(claim.to_owned(), cells.collect()) {
        None => Ok(()),
        Some(_) => Err(format!("`{}` has a second verdict", shortened(claim, 80))),
    }
}

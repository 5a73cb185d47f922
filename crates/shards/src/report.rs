//! Puts together what the stages have reported: one error, or one summary.

use std::collections::BTreeSet;

use data_encoding::HEXLOWER;
use deciding::Error;
use deciding::limits::BAD_LINES;
use deciding::log::{first_bad_lines, identity};
use deciding::verdicts::bad_lines_error;
use serde_json::Value;
use words::{counted, natural_order};

use crate::Plan;
use crate::row::{Role, Row};

/// So many reports, in order of role, hold all counts, or else more bad lines than a run may have.
pub const MOST_REPORTS: usize = 10 * BAD_LINES;
/// The log's hash takes each event's digest in one place, at 32 bytes each.
pub const MOST_HASHED_EVENTS: usize = 10_000_000;
const MOST_WARNINGS: usize = 20;

impl Plan {
    /// Fails if bad lines stop the run. Gives the keys that a second pass must leave out, if any.
    pub fn screen(&self, reports: &[Row]) -> Result<Vec<String>, Error> {
        let bad = bad_lines(reports);
        if let Some(first) = bad.first().filter(|_| bad.len() > BAD_LINES) {
            let Row { place, text, .. } = first;
            return Err(Error::input(format!(
                "{place}: {text}; the log is past the limit of {BAD_LINES} bad lines"
            )));
        }
        if !bad.is_empty() && !self.options.keep_going {
            return Err(bad_lines_error(bad.len(), messages(&bad)));
        }
        let keys: BTreeSet<&String> = bad.iter().map(|row| &row.key).filter(|key| !key.is_empty()).collect();
        Ok(keys.into_iter().cloned().collect())
    }

    /// The summary of the whole log, and its warnings.
    pub fn conclude(
        &self,
        reports: &[Row],
        log_sha256: Option<String>,
    ) -> Result<(Value, Vec<String>), Error> {
        let nothing = self.policy.evaluate(&[], &self.options)?.summary();
        let mut summary = serde_json::to_value(nothing).map_err(Error::input)?;
        for counts in reports.iter().filter(|row| row.role == Role::Counts) {
            add(&mut summary, serde_json::from_str(&counts.text).map_err(Error::input)?);
        }
        let bad = bad_lines(reports);
        summary["bad_lines"] = bad.len().into();
        summary["log_sha256"] = log_sha256.into();
        for name in [
            "reasons",
            "holds",
            "needs",
            "requests",
            "origins",
            "upheld_by",
            "requests_lacking",
            "would_settle",
        ] {
            summary.get_mut(name).into_iter().for_each(Value::sort_all_objects);
        }
        if let Some(Value::Array(missing)) = summary.get_mut("missing_values") {
            missing.sort_by_cached_key(|it| {
                ["subject", "property", "cause"].map(|name| it[name].as_str().map(String::from))
            });
        }

        let mut warnings: Vec<String> = messages(&bad).map(|line| format!("left out {line}")).collect();
        let others: BTreeSet<&String> =
            reports.iter().filter(|row| row.role == Role::Warning).map(|row| &row.text).collect();
        warnings.extend(others.iter().take(MOST_WARNINGS).map(|&warning| warning.clone()));
        warnings.extend(
            (others.len() > MOST_WARNINGS).then(|| counted(others.len() - MOST_WARNINGS, "more warning")),
        );
        let bad_items = summary["bad_items"].as_u64().filter(|&count| count > 0);
        warnings.extend(bad_items.map(|count| format!("bad items were not judged: {count}")));
        Ok((summary, warnings))
    }
}

/// The hash of the whole log, from the texts of all rows of digests.
pub fn log_sha256(digests: &[String]) -> Result<String, Error> {
    let mut all = Vec::new();
    for some in digests {
        all.extend_from_slice(HEXLOWER.decode(some.as_bytes()).map_err(Error::input)?.as_chunks().0);
    }
    Ok(identity::of_set(all))
}

fn bad_lines(reports: &[Row]) -> Vec<&Row> {
    let mut bad: Vec<&Row> = reports.iter().filter(|row| row.role == Role::BadLine).collect();
    bad.sort_by(|a, b| natural_order(&a.place, &b.place).then_with(|| a.text.cmp(&b.text)));
    bad.dedup();
    bad
}

fn messages(bad: &[&Row]) -> impl Iterator<Item = String> {
    first_bad_lines(bad.iter().map(|row| format!("{}: {}", row.place, row.text)))
}

/// Numbers add up and lists are joined. Anything else is the same in every part, or is set afterwards.
fn add(total: &mut Value, part: Value) {
    match (total, part) {
        (total @ Value::Null, part) => *total = part,
        (Value::Number(total), Value::Number(part)) => {
            *total = (total.as_u64().unwrap_or_default() + part.as_u64().unwrap_or_default()).into();
        }
        (Value::Array(total), Value::Array(part)) => total.extend(part),
        (Value::Object(total), Value::Object(part)) => {
            part.into_iter().for_each(|(name, part)| add(total.entry(name).or_insert(Value::Null), part));
        }
        _ => {}
    }
}

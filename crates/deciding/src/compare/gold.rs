//! Reads a file that says which claims are right, and finds the claims that its rows mean.

use std::collections::BTreeSet;
use std::path::Path;

use evidence::{ValueLevel, match_value};
use hashbrown::HashMap;
use words::{listed, shortened};

use crate::files::{Fault, Json, cell, read_label, read_rows};
use crate::{Error, Options, Verdict};

const ID_COLUMNS: [&str; 3] = ["claim", "claim_id", "id"];
const LABEL_COLUMNS: [&str; 5] = ["gold", "correct", "is_correct", "label", "expected"];
/// It holds the labels only where no other column does, since `eval` writes one of that name.
const STATUS: &str = "status";

/// Which claims are right.
pub struct Gold {
    file: String,
    /// Without one, the rows are the true values, and any other value for the same field is wrong.
    pub(super) label_column: Option<&'static str>,
    pub(super) rows: Vec<Row>,
}

pub struct Row {
    pub line: u32,
    /// Whether the claim is right, unless the row leaves that open.
    pub label: Option<bool>,
    id: Option<String>,
    subject: Option<String>,
    source: Option<String>,
    property: Option<String>,
    value: Option<String>,
}

/// Which claims the rows are about.
pub struct Matching {
    /// By claim: whether it is right.
    pub labels: Vec<Option<bool>>,
    /// By row.
    pub fates: Vec<Fate>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Matched,
    Unlabelled,
    Unmatched,
    /// A claim has its id, but says something else now.
    Outdated,
}

impl Gold {
    /// Reads CSV, TSV or JSON Lines, in the [encoding](Options::encoding) that `options` name.
    pub fn read(path: &Path, options: &Options) -> Result<Self, Error> {
        let mut headers: Vec<&[&str]> = LABEL_COLUMNS.iter().map(std::slice::from_ref).collect();
        headers.extend([&[STATUS][..], &["property", "value"], &[]]);
        let mut records = Vec::new();
        read_rows(path, &headers, options.read.encoding, |line, record| {
            records.push((line, record.owned()));
            Ok(())
        })?;
        let file = path.display().to_string();
        let read = || {
            let label_column = label_column(&records).map_err(Fault::whole)?;
            let row = |(line, record): &(u32, Json)| {
                Row::of(*line, record, label_column).map_err(|cause| Fault::at(*line, cause))
            };
            Ok(Self {
                file: file.clone(),
                label_column,
                rows: records.iter().map(row).collect::<Result<_, _>>()?,
            })
        };
        read().map_err(|fault: Fault| Error::input(fault.in_file(&file)))
    }

    /// Fails where two rows disagree about a claim.
    pub(super) fn match_with(&self, verdicts: &[Verdict]) -> Result<Matching, Error> {
        let mut by_key: HashMap<Key, Vec<usize>> = HashMap::new();
        self.rows.iter().enumerate().for_each(|(at, row)| by_key.entry(row.key()).or_default().push(at));
        let unseen = |row: &Row| if row.label.is_some() { Fate::Unmatched } else { Fate::Unlabelled };
        let mut matching = Matching { labels: Vec::new(), fates: self.rows.iter().map(unseen).collect() };
        for verdict in verdicts {
            let (mut first, mut has_other_value): (Option<&Row>, bool) = (None, false);
            for &at in Key::all_of(verdict).iter().filter_map(|key| by_key.get(key)).flatten() {
                let row = &self.rows[at];
                if row.label.is_none() || !row.is_about_the_field_of(verdict) && row.id.is_none() {
                    continue;
                }
                if !(row.is_about_the_field_of(verdict) && row.has_the_value_of(verdict)) {
                    has_other_value = true;
                    match (&row.id, &row.value) {
                        (Some(_), _) => matching.fates[at] = Fate::Outdated,
                        (None, None) => matching.fates[at] = Fate::Matched,
                        (None, Some(_)) => {}
                    }
                    continue;
                }
                matching.fates[at] = Fate::Matched;
                let first = first.get_or_insert(row);
                if first.label != row.label {
                    let cause = format!(
                        "line {} says the opposite of `{}`",
                        first.line,
                        shortened(verdict.claim, 60)
                    );
                    return Err(Error::input(Fault::at(row.line, cause).in_file(&self.file)));
                }
            }
            let by_omission = (self.label_column.is_none() && has_other_value).then_some(false);
            matching.labels.push(first.and_then(|row| row.label).or(by_omission));
        }
        Ok(matching)
    }
}

fn label_column(records: &[(u32, Json)]) -> Result<Option<&'static str>, String> {
    let has = |name: &&str| {
        records.iter().any(|(_, record)| record.members().iter().any(|(other, _)| other == name))
    };
    match LABEL_COLUMNS.into_iter().filter(has).collect::<Vec<_>>()[..] {
        _ if records.is_empty() => Err("the gold has no rows".to_owned()),
        [only] => Ok(Some(only)),
        [first, second, ..] => {
            Err(format!("both `{first}` and `{second}` could hold the labels; rename one"))
        }
        [] if let Some(name) = unnamed_labels(records) => Err(format!(
            "`{}` looks like the labels; if it is, name it `correct`, and if not, leave it out",
            shortened(name, 60)
        )),
        [] if has(&STATUS) => Ok(Some(STATUS)),
        [] if has(&"value") && !has(&"claim") && !has(&"claim_id") => Ok(None),
        [] => Err(format!("the gold needs its labels in one of the columns {}", listed(LABEL_COLUMNS))),
    }
}

/// A column of labels under a name of the user's own. Passing over it would take its wrong claims for right.
fn unnamed_labels<'a>(records: &'a [(u32, Json)]) -> Option<&'a str> {
    let is_other = |name: &&str| !["value", "quote", "count", "start", "end", STATUS].contains(name);
    let names = records.iter().flat_map(|(_, record)| record.members()).map(|(name, _)| &**name);
    names.filter(is_other).collect::<BTreeSet<_>>().into_iter().find(|name| {
        let mut labels = records.iter().map(|(_, record)| read_label(record.get(name).text().trim()));
        labels.clone().all(|label| label.is_ok()) && labels.any(|label| label == Ok(Some(false)))
    })
}

/// What a row is looked up by.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Id(&'a str),
    Subject(&'a str, &'a str),
    Source(&'a str, &'a str),
}

impl<'a> Key<'a> {
    fn all_of(verdict: &Verdict<'a>) -> [Self; 3] {
        let property = verdict.property.trim();
        [
            Self::Id(verdict.claim.trim()),
            Self::Subject(verdict.subject.trim(), property),
            Self::Source(verdict.source.trim(), property),
        ]
    }
}

impl Row {
    fn of(line: u32, record: &Json, label_column: Option<&str>) -> Result<Self, String> {
        let filled = |name: &str| {
            Ok::<_, String>(
                cell(record, name)?.map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned),
            )
        };
        let mut row = Self {
            line,
            label: Some(true),
            id: None,
            subject: filled("subject")?,
            source: filled("source")?,
            property: filled("property")?,
            value: filled("value")?,
        };
        if let Some(column) = label_column {
            row.label = read_label(&filled(column)?.unwrap_or_default())?;
            for name in ID_COLUMNS {
                row.id = row.id.or(filled(name)?);
            }
        }
        // In a list of true values, an empty one says that the field has none.
        let has_value = row.value.is_some() || label_column.is_none();
        let has_content =
            has_value && row.property.is_some() && (row.subject.is_some() || row.source.is_some());
        if row.id.is_none() && !has_content {
            return Err(
                "the row needs a `claim`, or else a `subject` or `source` with `property` and `value`"
                    .to_owned(),
            );
        }
        Ok(row)
    }

    fn key(&self) -> Key<'_> {
        let property = self.property.as_deref().unwrap_or_default();
        match (&self.id, &self.subject) {
            (Some(id), _) => Key::Id(id),
            (None, Some(subject)) => Key::Subject(subject, property),
            (None, None) => Key::Source(self.source.as_deref().unwrap_or_default(), property),
        }
    }

    fn is_about_the_field_of(&self, verdict: &Verdict) -> bool {
        [(&self.subject, verdict.subject), (&self.source, verdict.source), (&self.property, verdict.property)]
            .into_iter()
            .all(|(ours, theirs)| ours.as_ref().is_none_or(|ours| ours == theirs.trim()))
    }

    /// Each must be found in the other, so another spelling is the same value and a part of it is not.
    fn has_the_value_of(&self, verdict: &Verdict) -> bool {
        let Some(ours) = &self.value else { return self.id.is_some() };
        let is_in = |value, text| match_value(value, text) != ValueLevel::Absent;
        ours == verdict.value.trim() || (is_in(ours, verdict.value) && is_in(verdict.value, ours))
    }

    /// What it is about, for a person.
    pub fn describe(&self) -> String {
        let parts = [&self.id, &self.subject, &self.source, &self.property, &self.value];
        parts.into_iter().flatten().map(|part| shortened(part, 60)).collect::<Vec<_>>().join(", ")
    }
}

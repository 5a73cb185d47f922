//! Finds the claims that differ between two files of verdicts, as `eval -o` writes them.

use std::collections::BTreeMap;
use std::path::Path;

use hashbrown::HashMap;
use serde::Serialize;
use words::{counted, natural_order, shortened};

use crate::files::{Json, cell, read_rows};
use crate::{Error, Status};

/// What a claim says. The first three are the fact that an acceptance lets in.
const CONTENT: [&str; 7] = ["subject", "property", "value", "quote", "source", "revision", "origin"];
const FACT: usize = 3;

/// Stands for the status of a claim that one of the files does not have.
const ABSENT: &str = "absent";

/// The claims whose verdicts differ. It displays as the text of `diff`, and serializes as its JSON.
#[derive(Serialize)]
pub struct Diff {
    pub(super) old_claims: usize,
    pub(super) new_claims: usize,
    pub(super) unchanged: usize,
    pub(super) newly_accepted: usize,
    pub(super) no_longer_accepted: usize,
    pub(super) transitions: Vec<Transition>,
    /// By transition, and then in natural order of ids.
    pub(super) changes: Vec<Change>,
}

/// What `diff --fail-on` can stop on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Difference {
    /// An accepted claim that was not accepted before, or had another subject, property or value.
    NewlyAccepted,
    /// The reverse.
    NoLongerAccepted,
    /// Any difference.
    Changed,
}

#[derive(Serialize)]
pub struct Transition {
    pub from: &'static str,
    pub to: &'static str,
    pub claims: usize,
    /// How many of them have each reason or hold only in the old file, and only in the new one.
    pub lost: BTreeMap<String, usize>,
    pub gained: BTreeMap<String, usize>,
}

#[derive(Serialize)]
pub struct Change {
    pub claim: String,
    pub from: &'static str,
    pub to: &'static str,
    pub newly_accepted: bool,
    pub no_longer_accepted: bool,
    /// The parts of the claim itself that differ under the same id.
    pub changed: Vec<&'static str>,
    pub old: Option<Saved>,
    pub new: Option<Saved>,
}

/// A verdict as a file has it.
#[derive(PartialEq, Eq, Serialize)]
pub struct Saved {
    pub status: Status,
    pub reasons: Vec<String>,
    pub holds: Vec<String>,
    /// The questions' names.
    pub needs: Vec<String>,
    /// In the order of [`CONTENT`]. A file may lack a column.
    #[serde(flatten, serialize_with = "by_name")]
    content: [Option<Box<str>>; CONTENT.len()],
}

impl Diff {
    /// Compares two files of verdicts as JSON Lines, JSON or CSV. `-` is standard input.
    pub fn between(old: &Path, new: &Path) -> Result<Self, Error> {
        if [old, new].iter().all(|path| path.as_os_str() == "-") {
            return Err(Error::input("only one of the two files can be standard input"));
        }
        let (old, new) = rayon::join(|| read_verdicts(old), || read_verdicts(new));
        let (mut old, new) = (old?, new?);
        let (old_claims, new_claims) = (old.len(), new.len());
        let mut changes: Vec<Change> = new
            .into_iter()
            .filter_map(|(claim, new)| Change::of(old.remove(&claim), Some(new), claim))
            .collect();
        let unchanged = new_claims - changes.len();
        changes.extend(old.into_iter().filter_map(|(claim, old)| Change::of(Some(old), None, claim)));
        changes
            .sort_unstable_by(|a, b| a.rank().cmp(&b.rank()).then_with(|| natural_order(&a.claim, &b.claim)));
        Ok(Self {
            old_claims,
            new_claims,
            unchanged,
            newly_accepted: changes.iter().filter(|change| change.newly_accepted).count(),
            no_longer_accepted: changes.iter().filter(|change| change.no_longer_accepted).count(),
            transitions: changes.chunk_by(|a, b| a.rank() == b.rank()).map(Transition::of).collect(),
            changes,
        })
    }

    /// How many verdicts the old file holds, and the new one.
    pub fn claims(&self) -> [usize; 2] {
        [self.old_claims, self.new_claims]
    }

    /// What there is of these, in words. It is empty if the new verdicts pass.
    pub fn failures(&self, on: &[Difference]) -> Vec<String> {
        let counts = on.iter().map(|difference| match difference {
            Difference::NewlyAccepted => (self.newly_accepted, "newly accepted"),
            Difference::NoLongerAccepted => (self.no_longer_accepted, "no longer accepted"),
            Difference::Changed => (self.changes.len(), "changed"),
        });
        counts
            .filter(|(count, _)| *count > 0)
            .map(|(count, how)| format!("{} {how}", counted(count, "claim")))
            .collect()
    }
}

impl Transition {
    fn of(changes: &[Change]) -> Self {
        let (mut lost, mut gained) = (BTreeMap::new(), BTreeMap::new());
        for change in changes {
            change.lost().for_each(|label| *lost.entry(label.to_owned()).or_default() += 1);
            change.gained().for_each(|label| *gained.entry(label.to_owned()).or_default() += 1);
        }
        Self { from: changes[0].from, to: changes[0].to, claims: changes.len(), lost, gained }
    }
}

impl Change {
    fn of(old: Option<Saved>, new: Option<Saved>, claim: String) -> Option<Self> {
        let mut changed = Vec::new();
        if let (Some(old), Some(new)) = (&old, &new) {
            // A CSV file does not keep the white space around a cell.
            let differs = |name: &&str| {
                old.get(name).zip(new.get(name)).is_some_and(|(old, new)| old.trim() != new.trim())
            };
            changed.extend(CONTENT.into_iter().filter(differs));
            let is_same = (old.status, &old.reasons, &old.holds, &old.needs)
                == (new.status, &new.reasons, &new.holds, &new.needs);
            if is_same && changed.is_empty() {
                return None;
            }
        }
        let is_other_fact = changed.iter().any(|name| CONTENT[..FACT].contains(name));
        let [was, is] =
            [&old, &new].map(|side| side.as_ref().is_some_and(|side| side.status == Status::Accepted));
        let [from, to] = [&old, &new].map(|side| side.as_ref().map_or(ABSENT, |side| side.status.into()));
        let (newly_accepted, no_longer_accepted) =
            (is && (!was || is_other_fact), was && (!is || is_other_fact));
        Some(Self { claim, from, to, newly_accepted, no_longer_accepted, changed, old, new })
    }

    pub fn lost(&self) -> impl Iterator<Item = &str> {
        labels(&self.old).filter(|label| labels(&self.new).all(|other| other != *label))
    }

    pub fn gained(&self) -> impl Iterator<Item = &str> {
        labels(&self.new).filter(|label| labels(&self.old).all(|other| other != *label))
    }

    /// What lets a fact in comes first.
    fn rank(&self) -> (bool, bool, &'static str, &'static str) {
        let accepted: &str = Status::Accepted.into();
        (self.to != accepted, self.from != accepted, self.from, self.to)
    }
}

fn labels(side: &Option<Saved>) -> impl Iterator<Item = &str> {
    side.iter().flat_map(|side| side.reasons.iter().chain(&side.holds)).map(String::as_str)
}

impl Saved {
    /// A part of the claim, such as its `value`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.content[CONTENT.iter().position(|other| *other == name)?].as_deref()
    }

    fn of(record: &Json, status: &str) -> Result<Self, String> {
        let mut content = [const { None }; CONTENT.len()];
        for (name, part) in CONTENT.iter().zip(&mut content) {
            *part = cell(record, name)?.map(Box::from);
        }
        let status = status
            .parse()
            .map_err(|_| format!("`{}` is not `accepted`, `refused` or `unknown`", shortened(status, 60)))?;
        let [reasons, holds, needs] = ["reasons", "holds", "needs"].map(|name| names_in(record.get(name)));
        Ok(Self { status, reasons, holds, needs, content })
    }
}

/// A list in JSON, or a cell of a table with semicolons.
fn names_in(list: &Json) -> Vec<String> {
    let listed = list.elements().iter().map(|item| item.scalar().unwrap_or(item.get("question").text()));
    let in_cell = list.text().split("; ").filter(|name| !name.is_empty());
    let mut names: Vec<String> = listed.chain(in_cell).map(str::to_owned).collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn read_verdicts(path: &Path) -> Result<HashMap<String, Saved>, Error> {
    let mut verdicts = HashMap::new();
    read_rows(path, &[&["claim", "status"], &[]], None, |_, record| {
        let (Some(claim), Some(status)) = (cell(record, "claim")?, cell(record, "status")?) else {
            return Err("this is no verdict, which has `claim` and `status`; \
                        `groundrules eval LOG -o verdicts.jsonl` writes those of a log"
                .to_owned());
        };
        match verdicts.try_insert(claim.to_owned(), Saved::of(record, status)?) {
            Err(known) if *known.entry.get() != known.value => {
                Err(format!("`{}` has another verdict on an earlier line", shortened(claim, 60)))
            }
            _ => Ok(()),
        }
    })?;
    Ok(verdicts)
}

fn by_name<S: serde::Serializer>(content: &[Option<Box<str>>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(CONTENT.iter().zip(content).filter(|(_, part)| part.is_some()))
}

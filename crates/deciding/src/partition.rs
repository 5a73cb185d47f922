//! Judges a large log a part at a time, so that a part stays in the cache from its sources to its rows, and is then let go.
//!
//! [`Locality`] proves that this changes no result. Where it cannot, the log is its own only part.

use std::io;
use std::sync::Arc;

use datalog::symbols::Symbols;

use crate::advice::Noticed;
use crate::import::read_quoted;
use crate::log::parts::{Part, Parts};
use crate::policy::Locality;
use crate::policy::ahead::same_for_all;
use crate::relay::{Turn, relay};
use crate::verdicts::{fail_on, with_proposals};
use crate::views::export::RowWriter;
use crate::views::overview::overview;
use crate::views::records::writer::{Kept, RecordWriter};
use crate::views::tally::Tally;
use crate::{Database, Error, Evaluation, FailOn, GroupBy, Input, Options, Overview, Policy, Summary};

/// Enough claims to outweigh planning all rules anew.
const PART_WEIGHT: usize = 4096;

/// A log that is ready to be judged.
pub struct Partition {
    whole: Database,
    groups: Vec<Part>,
    /// `None` where the whole is the only group.
    cut: Option<Cut>,
}

/// What it takes to make a database of a part.
struct Cut {
    parts: Parts,
    symbols: Symbols,
    options: Options,
}

/// Where the rows go.
pub struct Writers<'a> {
    pub verdicts: Option<RowWriter<'a>>,
    pub records: Option<RecordWriter<'a>>,
}

/// What is left of a judged log.
pub struct Findings {
    pub database: Database,
    tally: Tally,
    noticed: Noticed,
}

/// What the parts take turns at.
struct Progress<'w, 'a> {
    writers: &'w mut Writers<'a>,
    findings: Result<Option<Findings>, Error>,
}

impl From<Database> for Partition {
    fn from(whole: Database) -> Self {
        Self { groups: vec![Part::whole(whole.log())], whole, cut: None }
    }
}

impl Partition {
    pub fn open(policy: Policy, logs: &[Input], options: &Options) -> Result<Self, Error> {
        let mut options = options.clone();
        options.read.spools_texts = true;
        let mut whole = policy.unread(logs, &options, None, |_| {})?;
        let log = whole.log();
        if Part::whole(log).weight(log) > 2 * PART_WEIGHT && Locality::holds_for_all_told(whole.program()) {
            let parts = Parts::of(log);
            let (groups, mut ahead) = (parts.gathered(PART_WEIGHT, log), whole.clone());
            // A failure is left to each part that meets it.
            if ahead.evaluate(&same_for_all(whole.program(), true)).is_ok() {
                whole = ahead;
            }
            if groups.len() > 1 {
                let symbols = whole.log().symbols.frozen_above();
                return Ok(Self { whole, groups, cut: Some(Cut { parts, symbols, options }) });
            }
        }
        read_quoted(whole.log(), &options.read).map_err(Error::input)?;
        Ok(with_proposals(whole)?.into())
    }

    pub fn database(&self) -> &Database {
        &self.whole
    }

    pub fn judge(&self, by: Option<GroupBy>, writers: &mut Writers) -> Result<Findings, Error> {
        let (format, has_records) =
            (writers.verdicts.as_ref().map(|it| it.format), writers.records.is_some());
        let mut progress = Progress { writers, findings: Ok(None) };
        relay(self.groups.iter(), &mut progress, |group, turn: Turn<Progress>| {
            let part = match self.evaluation(group) {
                Ok(part) => part,
                Err(error) => return turn.take(|progress| progress.fail(error)).and(None),
            };
            let findings = self.findings(&part, group, by);
            let records = if has_records { Kept::all(&part) } else { Vec::new() };
            // Only the first wave is made before its turn, so that a huge part is never held as rows.
            let mut waves = format.iter().flat_map(|format| format.waves(&part, &group.claims));
            let first = waves.next();
            turn.take(|Progress { writers, findings: sum }| {
                match sum.as_mut().ok()? {
                    Some(sum) => sum.add(findings),
                    none => *none = Some(findings),
                }
                if let Some(writer) = &mut writers.verdicts {
                    first.into_iter().chain(waves).for_each(|wave| writer.add(wave));
                }
                if let Some(writer) = &mut writers.records {
                    writer.add(group.requests.iter().copied().zip(records));
                }
                Some(())
            })?
        });
        let mut findings = progress.findings?.ok_or_else(|| Error::input("the log has no part"))?;
        findings.tally.summary.bad_lines = self.whole.bad_lines();
        Ok(findings)
    }

    /// The part that has the claim with this id or path, after the warnings as far as that part shows them.
    pub fn judge_claim(&self, claim: &str) -> Result<Option<(Vec<String>, Evaluation)>, Error> {
        let has = |group: &&Part, position: usize| group.claims.binary_search(&(position as u32)).is_ok();
        let group = self.whole.position(claim).and_then(|at| self.groups.iter().find(|group| has(group, at)));
        let part = group.map(|group| self.evaluation(group)).transpose()?;
        Ok(part.map(|part| (Noticed::of(&part, &self.whole).warnings(&self.whole), part)))
    }

    /// The whole log with its documents read, for a question about any of its rows.
    pub fn into_whole(self) -> Result<Database, Error> {
        self.cut
            .iter()
            .try_for_each(|cut| read_quoted(self.whole.log(), &cut.options.read))
            .map_err(Error::input)?;
        Ok(self.whole)
    }

    fn evaluation(&self, group: &Part) -> Result<Evaluation, Error> {
        let Some(Cut { symbols, options, .. }) = &self.cut else { return self.whole.clone().judge() };
        let log = group.of_log(self.whole.log(), Arc::new(symbols.clone()));
        read_quoted(&log, &options.read).map_err(Error::input)?;
        self.whole.of_part(log, &options.limits).judge()
    }

    fn findings(&self, part: &Evaluation, group: &Part, by: Option<GroupBy>) -> Findings {
        let mut tally = Tally::of(part, by);
        if let Some(Cut { parts, symbols, .. }) = &self.cut {
            // A rule may miss a value of a subject that a table names, and that another part has.
            let owner = |subject: &str| parts.with(symbols.find(subject)?);
            tally.summary.missing_values.retain(|it| owner(&it.subject).is_none_or(|owner| group.has(owner)));
        }
        Findings { database: self.whole.clone(), tally, noticed: Noticed::of(part, &self.whole) }
    }
}

impl Writers<'_> {
    /// How the verdicts fared, and the records.
    pub fn finish(self) -> [io::Result<()>; 2] {
        [self.verdicts.map_or(Ok(()), RowWriter::finish), self.records.map_or(Ok(()), RecordWriter::finish)]
    }
}

impl Progress<'_, '_> {
    /// Parts that were under way still get their turns, and must not replace the first failure.
    fn fail(&mut self, error: Error) {
        if self.findings.is_ok() {
            self.findings = Err(error);
        }
    }
}

impl Findings {
    fn add(&mut self, part: Self) {
        self.tally.add(part.tally);
        self.noticed.add(part.noticed);
    }

    pub fn summary(&self) -> &Summary {
        &self.tally.summary
    }

    pub fn has_records(&self) -> bool {
        self.tally.records.count > 0
    }

    pub fn overview(&self) -> Overview {
        overview(&self.database, &self.tally)
    }

    pub fn warnings(&self) -> Vec<String> {
        self.noticed.warnings(&self.database)
    }

    pub fn failures(&self, on: &[FailOn]) -> Result<Vec<String>, Error> {
        fail_on::failures(&self.database, self.summary(), on)
    }
}

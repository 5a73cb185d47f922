//! Judges a large log a part at a time, so that a part stays in the cache from its sources to its rows, and is then let go.
//!
//! [`Locality`] proves that this changes no result. Where it cannot, the log is its own only part.

use std::io;
use std::sync::Arc;

use datalog::symbols::Symbols;

use crate::advice::Noticed;
use crate::import::read_quoted;
use crate::log::Log;
use crate::log::parts::{Part, Parts};
use crate::policy::Locality;
use crate::policy::ahead::same_for_all;
use crate::relay::{Turn, on_one_thread, relay};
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
    /// As [`Log::places_among_all`] gives them.
    places: Vec<u32>,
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
        Self {
            groups: vec![Part::whole(whole.log())],
            places: whole.log().places_among_all(),
            whole,
            cut: None,
        }
    }
}

impl Partition {
    pub fn open(policy: Policy, logs: &[Input], options: &Options) -> Result<Self, Error> {
        let mut options = options.clone();
        options.read.spools_texts = true;
        let (program, mut grouped) = (Arc::clone(&policy.program), None);
        let mut whole = policy.unread(logs, &options, None, |log| {
            let is_large = Part::whole(log).weight(log) > 2 * PART_WEIGHT;
            let parts = (is_large && Locality::holds_for_all_told(&program)).then(|| Parts::of(log));
            grouped =
                parts.map(|parts| (parts.gathered(PART_WEIGHT, log), parts)).filter(|it| it.0.len() > 1);
            log.fetch(|_| grouped.is_none()).map_err(Error::input)
        })?;
        let Some((groups, parts)) = grouped else {
            read_quoted(whole.log(), &options.read).map_err(Error::input)?;
            return Ok(with_proposals(whole)?.into());
        };
        let mut ahead = whole.clone();
        // A failure is left to each part that meets it.
        if ahead.evaluate(&same_for_all(&program, true)).is_ok() {
            whole = ahead;
        }
        let (places, symbols) = (whole.log().places_among_all(), whole.log().symbols.frozen_above());
        Ok(Self { whole, groups, places, cut: Some(Cut { parts, symbols, options }) })
    }

    pub fn database(&self) -> &Database {
        &self.whole
    }

    pub fn judge(&self, by: Option<GroupBy>, writers: &mut Writers) -> Result<Findings, Error> {
        let (format, has_records) =
            (writers.verdicts.as_ref().map(|it| it.format), writers.records.is_some());
        let mut progress = Progress { writers, findings: Ok(None) };
        let judge = |group: &Part, turn: Turn<Progress>| {
            let part = match self.evaluation(group) {
                Ok(part) => part,
                Err(error) => return turn.take(|progress| progress.fail(error)).and(None),
            };
            let findings = self.findings(&part, group, by);
            let records = if has_records { Kept::all(&part) } else { Vec::new() };
            let places = |&at: &u32| self.places[at as usize]..self.places[at as usize + 1];
            let places = Vec::from_iter(group.claims.iter().flat_map(places));
            // Only the first wave is made before its turn, so that a huge part is never held as rows.
            let mut waves = format.iter().flat_map(|format| format.waves(&part, &places));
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
        };
        relay(self.groups.iter().rev().enumerate().rev(), &mut progress, |(later, group), turn| {
            // The threads share the work of a part only where no other parts would keep them busy.
            let is_one_of_many =
                later >= rayon::current_num_threads() && group.weight(self.whole.log()) <= 2 * PART_WEIGHT;
            if is_one_of_many { on_one_thread(|| judge(group, turn)) } else { judge(group, turn) }
        });
        let mut findings = progress.findings?.ok_or_else(|| Error::input("the log has no part"))?;
        findings.tally.summary.bad_lines = self.whole.bad_lines();
        Ok(findings)
    }

    /// The part that has the claim with this id or path, after the warnings as far as that part shows them.
    pub fn judge_claim(&self, claim: &str) -> Result<Option<(Vec<String>, Evaluation)>, Error> {
        let (log, has) =
            (self.whole.log(), |list: &[u32], at: usize| list.binary_search(&(at as u32)).is_ok());
        let part = match log
            .waiting_request(claim)
            .and_then(|id| log.requests.iter().position(|it| it.id == id))
        {
            Some(at) => {
                self.groups.iter().find(|group| has(&group.requests, at)).map(|it| self.evaluation(it))
            }
            // Only all claims show whether just one has a path.
            None if claim.starts_with('/') && !log.waiting.is_empty() => {
                return Self::from(self.whole()?).judge_claim(claim);
            }
            None => self.whole.position(claim).and_then(|at| {
                self.groups.iter().find(|group| has(&group.claims, at)).map(|group| self.evaluation(group))
            }),
        };
        Ok(part.transpose()?.map(|part| (Noticed::of(&part, &self.whole).warnings(&self.whole), part)))
    }

    /// The whole log with all its claims and documents, for a question about any of its rows.
    pub fn whole(&self) -> Result<Database, Error> {
        self.filled(|symbols| Log { symbols, ..self.whole.log().clone() })
    }

    fn evaluation(&self, group: &Part) -> Result<Evaluation, Error> {
        self.filled(|symbols| group.of_log(self.whole.log(), symbols))?.judge()
    }

    /// A database of some of the log, with all that waited.
    fn filled(&self, some: impl FnOnce(Arc<Symbols>) -> Log) -> Result<Database, Error> {
        let Some(Cut { symbols, options, .. }) = &self.cut else { return Ok(self.whole.clone()) };
        let mut log = some(Arc::new(symbols.clone()));
        log.fetch(|_| true).map_err(Error::input)?;
        read_quoted(&log, &options.read).map_err(Error::input)?;
        Ok(self.whole.of_part(log, &options.limits))
    }

    fn findings(&self, part: &Evaluation, group: &Part, by: Option<GroupBy>) -> Findings {
        let mut tally = Tally::of(part, by);
        if let Some(Cut { parts, symbols, .. }) = &self.cut {
            // A rule may miss a value of a subject that a table names, and that another part has.
            let is_own = |subject: &str| parts.about(subject, symbols).is_none_or(|owner| group.has(owner));
            tally.summary.missing_values.retain(|missing| is_own(&missing.subject));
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

//! Gathers how suites went, and sets that out for a person.

use std::fmt;
use std::path::Path;

use anstyle::Style;
use deciding::Error;
use deciding::output::Output;
use words::counted;
use words::page::{BAD, DIM, GOOD, OPEN, Page, STRONG, paint};

use crate::coverage::{Coverage, FileCoverage};
use crate::junit::junit_xml;
use crate::run::{Case, Outcome, Report, Settings, run_suite};

/// Runs suites one after another. It displays as the coverage and the tally so far.
pub struct Runner {
    settings: Settings,
    reports: Vec<Report>,
    coverage: Coverage,
}

impl Runner {
    /// One that has run nothing yet.
    pub fn new(settings: Settings) -> Self {
        Self { settings, reports: Vec::new(), coverage: Coverage::default() }
    }

    /// Runs the suite in this file.
    pub fn run(&mut self, suite: &Path) -> &Report {
        let coverage = self.settings.measures_coverage.then_some(&mut self.coverage);
        self.reports.push_mut(run_suite(suite, &self.settings, coverage))
    }

    /// Over all suites so far.
    pub fn tally(&self) -> Tally {
        Tally::of(&self.reports)
    }

    /// How many rules and conditions no scenario covers.
    pub fn gaps(&self) -> usize {
        self.coverage.files().map(|file| file.gaps().len()).sum()
    }

    /// Writes the results as JUnit XML.
    pub fn save_junit(&self, path: &Path) -> Result<(), Error> {
        Output::made_from(&self.settings.facts)
            .save(path, |out| out.write_all(junit_xml(&self.reports).as_bytes()))
    }
}

impl fmt::Display for Runner {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (mut page, tally) = (Page::default(), self.tally());
        self.coverage.files().for_each(|file| write_coverage(&mut page, file));
        page.blank();
        page.line(0, [paint(tally.style().bold(), tally.to_string())]);
        page.fmt(formatter)
    }
}

impl Report {
    /// Why some scenarios could not run.
    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        self.cases.iter().filter_map(|case| match &case.outcome {
            Outcome::Broken(error) => Some(error),
            _ => None,
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.cases.is_empty() {
            return Ok(());
        }
        let (tally, suite) = (Tally::of(std::slice::from_ref(self)), self.suite.display());
        let mut page = Page::default();
        let updated = match (self.wrote_snapshot, self.has_older_proofs) {
            (true, _) => paint(OPEN, ", snapshot updated"),
            (_, true) => {
                paint(OPEN, "; the packs' proofs have changed with the version, and `--update` records them")
            }
            _ => String::new(),
        };
        page.line(0, [paint(STRONG, format!("{suite}: ")), paint(tally.style(), tally.to_string()), updated]);
        for Case { name, line, outcome, .. } in &self.cases {
            if let Outcome::Failed { headline, details } = outcome {
                page.blank();
                page.line(
                    0,
                    [paint(BAD.bold(), format!("FAILED {name}")), paint(DIM, format!("  ({suite}:{line})"))],
                );
                page.line(2, [paint(STRONG, headline)]);
                page.append(details);
            }
        }
        page.fmt(formatter)
    }
}

/// Scenarios by how they went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Those that meet their expectations and their snapshot.
    pub passed: usize,
    /// Those that do not.
    pub failed: usize,
    /// Those that could not run.
    pub broken: usize,
    /// Those that the filters left out.
    pub skipped: usize,
}

impl Tally {
    fn of(reports: &[Report]) -> Self {
        let mut tally =
            Self { skipped: reports.iter().map(|report| report.skipped).sum(), ..Self::default() };
        for case in reports.iter().flat_map(|report| &report.cases) {
            match case.outcome {
                Outcome::Passed => tally.passed += 1,
                Outcome::Failed { .. } => tally.failed += 1,
                Outcome::Broken(_) => tally.broken += 1,
            }
        }
        tally
    }

    fn style(&self) -> Style {
        if self.failed + self.broken == 0 { GOOD } else { BAD }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} passed", self.passed)?;
        let others =
            [(self.failed, "failed"), (self.broken, "could not run"), (self.skipped, "filtered out")];
        others
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, what)| write!(formatter, ", {count} {what}"))
    }
}

fn write_coverage(page: &mut Page, file: &FileCoverage) {
    let share = |(covered, all): (usize, usize), noun: &str| format!("{covered} of {}", counted(all, noun));
    let (rules, conditions, gaps) =
        (share(file.rules(), "rule"), share(file.conditions(), "condition"), file.gaps());
    page.blank();
    let exempt =
        if file.exempt() > 0 { format!(", and {} only for speed", file.exempt()) } else { String::new() };
    let style = if gaps.is_empty() { GOOD } else { OPEN };
    page.line(
        0,
        [
            paint(STRONG, format!("Coverage of {}: ", file.name)),
            paint(style, format!("{rules}, {conditions}{exempt}")),
        ],
    );
    gaps.iter().for_each(|(line, gap)| page.text(2, format!("line {line}: {gap}")));
}

//! `test`: rule suites, their snapshots and their coverage.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use groundrules::Options;
use groundrules::suite::{Runner, Settings, find_suites};
use words::{counted, listed};

use super::{Exit, Failure, output};

/// Run rule suites, and compare them with their snapshots
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules test tests
  groundrules test tests --filter review --update
  groundrules test tests --coverage --junit report.xml")]
pub struct Test {
    /// Suites, or folders to search for `*.test.toml`
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Rewrite the snapshots of the scenarios that meet their expectations
    #[arg(long)]
    update: bool,
    /// Run only the scenarios whose names contain this (repeatable)
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// List the rules that never fire, and the conditions whose removal no scenario notices
    #[arg(long)]
    coverage: bool,
    /// Also exit 1 on this
    #[arg(long, value_enum, value_name = "WHAT")]
    fail_on: Option<Gate>,
    /// Write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Test these rules in place of those that the suites name
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// A table, or a folder of them, on top of the suites' own (repeatable)
    #[arg(long, value_name = "PATH")]
    facts: Vec<PathBuf>,
    /// How many rows the rules may derive, on top of those that the input's size allows
    #[arg(long, value_name = "N")]
    max_rows: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Gate {
    /// A rule or a condition that `--coverage` lists
    Uncovered,
}

impl Test {
    pub fn run(self) -> Result<Exit, Failure> {
        let suites = find_suites(&self.paths, |file| {
            output::note(format!(
                "`{}` has scenarios, but was not run: it is not named `*.test.toml`",
                file.display()
            ));
        })?;
        let mut settings = Settings::default();
        (settings.rules, settings.facts, settings.filters) = (self.rules, self.facts, self.filter.clone());
        (settings.updates, settings.measures_coverage) =
            (self.update, self.coverage || self.fail_on.is_some());
        settings.options = self.max_rows.into_iter().fold(Options::default(), Options::max_rows);
        let mut runner = Runner::new(settings);
        for suite in &suites {
            let report = runner.run(suite);
            output::print_page(report)?;
            report.errors().for_each(|error| Failure::from(error).tell());
        }
        self.junit.iter().try_for_each(|file| runner.save_junit(file))?;
        let tally = runner.tally();
        if tally.passed + tally.failed + tally.broken == 0 {
            Failure::new(match suites.is_empty() {
                true => {
                    let paths = listed(self.paths.iter().map(|path| path.to_string_lossy()));
                    format!("there is no test in {paths}; a suite is a file named like `policy.test.toml`")
                }
                false => format!("no scenario's name contains {}", listed(&self.filter)),
            })
            .tell();
            return Ok(Exit::GateTripped);
        }
        output::print_page(&runner)?;
        let gaps = runner.gaps();
        let is_uncovered = self.fail_on.is_some() && gaps > 0;
        if is_uncovered {
            output::note(format!("`--fail-on` tripped on {} in the coverage", counted(gaps, "gap")));
        }
        Ok(match (tally.broken, tally.failed, is_uncovered) {
            (0, 0, false) => Exit::Done,
            (0, ..) => Exit::GateTripped,
            _ => Exit::Failed,
        })
    }
}

//! Runs one suite, and says how each scenario went.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use datalog::check::Program;
use deciding::files::Fault;
use deciding::{Error, Evaluation, Options, Policy};
use similar::{ChangeTag, TextDiff};
use words::page::{BAD, DIM, GOOD, Page, STRONG, paint};
use words::{describe, listed};

use crate::coverage::Coverage;
use crate::file::{Scenario, Suite};
use crate::proofs::{self, pack_name};
use crate::snapshot::{Snapshot, tidied};
use crate::trial::Trial;

/// Of more misses in one scenario, only these many are explained.
const MOST_EXPLANATIONS: usize = 3;
const CONTEXT_LINES: usize = 3;

/// How suites are run.
#[derive(Default)]
#[non_exhaustive]
pub struct Settings {
    /// In place of each suite's own.
    pub rules: Option<PathBuf>,
    /// On top of each suite's own.
    pub facts: Vec<PathBuf>,
    /// Only the scenarios whose names contain one of these, in any letter case.
    pub filters: Vec<String>,
    /// Whether to rewrite the snapshots of the scenarios that meet their expectations.
    pub updates: bool,
    /// Whether to find what of the rules no scenario covers.
    pub measures_coverage: bool,
    /// How each scenario is evaluated.
    pub options: Options,
}

/// How the scenarios of one suite went. It displays with each failure in full.
pub struct Report {
    pub(super) suite: PathBuf,
    pub(super) cases: Vec<Case>,
    /// How many scenarios the filters left out.
    pub(super) skipped: usize,
    pub(super) wrote_snapshot: bool,
    /// Whether scenarios passed though the packs now prove them in another way.
    pub(super) has_older_proofs: bool,
}

pub struct Case {
    pub name: String,
    pub line: u32,
    pub outcome: Outcome,
    pub took: Duration,
}

pub enum Outcome {
    Passed,
    Failed {
        headline: String,
        details: Page,
    },
    /// It could not be run, or expects something of what is not there.
    Broken(Error),
}

/// A suite that cannot be read has one broken case. The scenarios that pass are added to `coverage`.
pub fn run_suite(path: &Path, settings: &Settings, coverage: Option<&mut Coverage>) -> Report {
    let mut report = Report {
        suite: path.to_owned(),
        cases: Vec::new(),
        skipped: 0,
        wrote_snapshot: false,
        has_older_proofs: false,
    };
    if let Err(error) = Suite::read(path).and_then(|suite| report.fill(&suite, settings, coverage)) {
        report.cases.push(Case::of_suite("the suite", Outcome::Broken(error)));
    }
    report
}

impl Report {
    fn fill(
        &mut self,
        suite: &Suite,
        settings: &Settings,
        coverage: Option<&mut Coverage>,
    ) -> Result<(), Error> {
        let policy = Policy::load(settings.rules.as_ref().unwrap_or(&suite.rules))?;
        let policy = settings.facts.iter().try_fold(policy, Policy::with_facts)?;
        let is_tested = tested_files(suite, &policy.program)?;
        let stored = Snapshot::read(&suite.path).map_err(|error| {
            Error::input(format!(
                "cannot read `{}`: {}",
                Snapshot::path(&suite.path).display(),
                describe(&error)
            ))
        })?;
        let tests_a_pack =
            policy.program.files.0.iter().zip(&is_tested).any(|(file, &is)| is && file.is_built_in);
        let without_packs = |section: &str| proofs::without_packs(section, tests_a_pack);
        let (mut fresh, mut trials) = (Snapshot::default(), Vec::new());
        for scenario in &suite.scenarios {
            let mut section = stored.section(&scenario.name).map(str::to_owned);
            let mut is_written_anew = false;
            if settings.selects(scenario) {
                let start = Instant::now();
                let outcome = match meet_expectations(suite, scenario, &policy, &settings.options) {
                    Ok(trial) => {
                        let now = tidied(&proofs::write(&trial, &is_tested));
                        let before = section.replace(now.clone());
                        is_written_anew = true;
                        let outcome = match before {
                            _ if settings.updates => Outcome::Passed,
                            Some(before)
                                if stored.is_from_other_version
                                    && without_packs(&before) == without_packs(&now) =>
                            {
                                self.has_older_proofs |= before != now;
                                Outcome::Passed
                            }
                            before => compare(before.as_deref(), &now, &trial.evaluation),
                        };
                        trials.extend(coverage.is_some().then_some(trial));
                        outcome
                    }
                    Err(outcome) => outcome,
                };
                self.cases.push(Case {
                    name: scenario.name.clone(),
                    line: scenario.line,
                    outcome,
                    took: start.elapsed(),
                });
            } else {
                self.skipped += 1;
            }
            fresh.is_from_other_version |=
                stored.is_from_other_version && section.is_some() && !is_written_anew;
            fresh.sections.extend(section.map(|section| (scenario.name.clone(), section)));
        }
        if self.cases.is_empty() {
            return Ok(());
        }
        if settings.updates && fresh != stored {
            fresh.write(&suite.path)?;
            self.wrote_snapshot = true;
        } else if settings.filters.is_empty() {
            let gone = stored.sections.iter().filter(|(name, _)| fresh.section(name).is_none());
            let headline = "it is in the snapshot, but no longer in the suite; `--update` drops it";
            self.cases.extend(gone.map(|(name, _)| Case::of_suite(name, failed(headline, Page::default()))));
        }
        coverage.into_iter().for_each(|coverage| coverage.add(&policy.program, &is_tested, &trials));
        Ok(())
    }
}

impl Case {
    /// One that no scenario of the file stands for.
    fn of_suite(name: &str, outcome: Outcome) -> Self {
        Self { name: name.to_owned(), line: 1, outcome, took: Duration::ZERO }
    }
}

impl Settings {
    fn selects(&self, scenario: &Scenario) -> bool {
        let name = scenario.name.to_lowercase();
        self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(&filter.to_lowercase()))
    }
}

/// By rule file: the main one, the user's own, and the packs that the suite `covers`.
fn tested_files(suite: &Suite, program: &Program) -> Result<Vec<bool>, Error> {
    let files = &program.files.0;
    let packs: Vec<String> =
        files[1..].iter().filter(|file| file.is_built_in).map(|file| pack_name(&file.name)).collect();
    if let Some(stray) = suite.covers.iter().find(|pack| !packs.contains(pack)) {
        let used = if packs.is_empty() { "none".to_owned() } else { listed(&packs) };
        return Err(
            suite.error(Fault::whole(format!("`covers` names `{stray}`; of packs, the rules use {used}")))
        );
    }
    // The prelude comes first, and then the main file.
    let files = files.iter().enumerate();
    Ok(files
        .map(|(at, file)| at == 1 || !file.is_built_in || suite.covers.contains(&pack_name(&file.name)))
        .collect())
}

fn meet_expectations<'s>(
    suite: &'s Suite,
    scenario: &'s Scenario,
    policy: &Policy,
    options: &Options,
) -> Result<Trial<'s>, Outcome> {
    let trial = Trial::new(suite, scenario, policy, options).map_err(Outcome::Broken)?;
    let misses = trial.misses().map_err(Outcome::Broken)?;
    let Some(first) = misses.first() else { return Ok(trial) };
    let mut details = Page::default();
    for (number, miss) in misses.iter().enumerate() {
        if number > 0 {
            details.blank();
            details.line(2, [paint(STRONG, &miss.headline)]);
        }
        let expected = format!("expected at {}:{}", suite.path.display(), miss.line);
        write_diff(&mut details, &expected, &miss.expected, &miss.found);
        if number < MOST_EXPLANATIONS {
            write_explanation(&mut details, &trial.evaluation, &miss.about);
        }
    }
    trial.evaluation.warnings().iter().for_each(|warning| details.text(2, format!("warning: {warning}")));
    Err(failed(&first.headline, details))
}

fn compare(before: Option<&str>, now: &str, evaluation: &Evaluation) -> Outcome {
    let mut details = Page::default();
    let Some(before) = before else {
        return failed("it has no snapshot yet; `--update` writes one", details);
    };
    if before == now {
        return Outcome::Passed;
    }
    write_diff(&mut details, "in the snapshot", before, now);
    let changed = evaluation.verdicts().filter(|verdict| {
        let headline = proofs::verdict_lines(verdict).swap_remove(0);
        !before.lines().any(|line| line == headline)
    });
    changed
        .take(MOST_EXPLANATIONS)
        .for_each(|verdict| write_explanation(&mut details, evaluation, verdict.claim));
    failed("it differs from its snapshot; if the change is right, `--update` records it", details)
}

fn failed(headline: &str, details: Page) -> Outcome {
    Outcome::Failed { headline: headline.to_owned(), details }
}

fn write_diff(page: &mut Page, label: &str, before: &str, now: &str) {
    page.blank();
    page.line(4, [paint(BAD, format!("--- {label}"))]);
    page.line(4, [paint(GOOD, "+++ found")]);
    let diff = TextDiff::from_lines(before, now);
    for (number, group) in diff.grouped_ops(CONTEXT_LINES).iter().enumerate() {
        if number > 0 {
            page.line(4, [paint(DIM, "…")]);
        }
        for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let style = match change.tag() {
                ChangeTag::Delete => BAD,
                ChangeTag::Insert => GOOD,
                ChangeTag::Equal => DIM,
            };
            page.line(4, [paint(style, format!("{} {}", change.tag(), change.value()).trim_end())]);
        }
    }
}

fn write_explanation(page: &mut Page, evaluation: &Evaluation, about: &str) {
    if let Ok(explanation) = evaluation.explain(about) {
        page.blank();
        explanation.to_string().lines().for_each(|line| page.text(4, line));
    }
}

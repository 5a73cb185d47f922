//! Finds the rules that no scenario fires, and the rules and conditions that could go unnoticed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use datalog::check::{Program, RelationId, RuleId};
use datalog::engine::Prover;
use datalog::syntax::{RuleFile, Span};
use deciding::policy::{HEADS, proposers};

use crate::mutants::{Mutant, Removed, mutants, replace};
use crate::proofs::pack_name;
use crate::trial::Trial;

/// Ends a line whose conditions narrow a search and decide nothing, so that no scenario could notice them.
const ONLY_FOR_SPEED: &str = "// only for speed";

/// By rule file, over all the suites that test it.
#[derive(Default)]
pub struct Coverage(BTreeMap<PathBuf, FileCoverage>);

pub struct FileCoverage {
    pub name: String,
    /// By where each starts. Facts are data, and are not counted.
    rules: BTreeMap<usize, RuleCoverage>,
}

struct RuleCoverage {
    has_fired: bool,
    whole: Part,
    conditions: Vec<Part>,
    exempt: usize,
}

/// Something that a mutant takes out.
struct Part {
    line: usize,
    text: String,
    is_noticed: bool,
}

/// How many of some things the scenarios cover, and how many there are.
pub type Share = (usize, usize);

impl Coverage {
    pub fn files(&self) -> impl Iterator<Item = &FileCoverage> {
        self.0.values()
    }

    /// Runs trials that pass under the mutants that no earlier suite noticed.
    pub(super) fn add(&mut self, program: &Program, is_tested: &[bool], trials: &[Trial]) {
        let watchers: Vec<Watcher> = trials.iter().map(Watcher::new).collect();
        let ids = Vec::from_iter(0..program.rules.len());
        for ways in ids.chunk_by(|&one, &next| program.rules[one].span == program.rules[next].span) {
            let rule = &program.rules[ways[0]];
            if !is_tested[rule.span.file] || rule.body.iter().all(|literal| literal.is_implicit) {
                continue;
            }
            let (exempt, mutants): (Vec<Mutant>, Vec<Mutant>) = mutants(ways, program)
                .into_iter()
                .partition(|mutant| is_only_for_speed(mutant.span, program));
            let rules = &mut self.file(program.files.of(rule.span)).rules;
            let known = rules
                .entry(rule.span.start)
                .or_insert_with(|| RuleCoverage::new(program, ways[0], &mutants, exempt.len()));
            let watching = watchers.iter().filter(|watcher| watcher.provers_of(rule.head).next().is_some());
            let (firing, idle): (Vec<&Watcher>, Vec<&Watcher>) = watching.partition(|watcher| {
                watcher.provers_of(rule.head).any(|prover| ways.iter().any(|&id| prover.fires(id)))
            });
            let is_noticed = |watchers: &[&Watcher], changes| {
                let mutant = Arc::new(replace(program, changes));
                watchers.iter().any(|watcher| watcher.trial.notices(&mutant))
            };
            known.has_fired |= !firing.is_empty();
            known.whole.is_noticed =
                known.whole.is_noticed || is_noticed(&firing, ways.iter().map(|&id| (id, None)).collect());
            let all = [firing, idle].concat();
            for (part, mutant) in known.conditions.iter_mut().zip(mutants) {
                part.is_noticed = part.is_noticed || is_noticed(&all, mutant.changes);
            }
        }
    }

    fn file(&mut self, file: &RuleFile) -> &mut FileCoverage {
        let name = if file.is_built_in { pack_name(&file.name) } else { file.name.clone() };
        // Two suites may reach one file by different paths.
        let real = Path::new(&name).canonicalize().ok().filter(|_| !file.is_built_in);
        self.0
            .entry(real.unwrap_or_else(|| name.clone().into()))
            .or_insert(FileCoverage { name, rules: BTreeMap::new() })
    }
}

/// A trial, and the models that went into it. Rules that propose claims run before the last one.
struct Watcher<'t> {
    trial: &'t Trial<'t>,
    /// Each with the relations that it was evaluated for.
    stages: Vec<(Prover<'t>, Vec<bool>)>,
}

impl<'t> Watcher<'t> {
    fn new(trial: &'t Trial) -> Self {
        let (last, program) = (trial.evaluation.database(), trial.evaluation.database().program());
        let mut stages = vec![(last, [&HEADS, trial.relations.as_slice()].concat())];
        if let Some(earlier) = &last.stages {
            stages.extend(earlier.judged.iter().map(|stage| (stage, HEADS.to_vec())));
            stages.extend(proposers(program).filter_map(|(id, _)| Some((earlier.home(id, &[])?, vec![id]))));
        }
        let stages =
            stages.into_iter().map(|(stage, goals)| (Prover::new(&stage.model), program.needed_by(&goals)));
        Self { trial, stages: stages.collect() }
    }

    fn provers_of(&self, relation: RelationId) -> impl Iterator<Item = &Prover<'t>> {
        self.stages.iter().filter(move |(_, is_read)| is_read[relation]).map(|(prover, _)| prover)
    }
}

impl RuleCoverage {
    fn new(program: &Program, id: RuleId, mutants: &[Mutant], exempt: usize) -> Self {
        let (files, rule) = (&program.files, &program.rules[id]);
        let part = |span: Span, text: String| Part { line: files.line(span), text, is_noticed: false };
        let condition = |mutant: &Mutant| {
            let what = match &mutant.part {
                Removed::Condition => String::new(),
                Removed::Constant(column) => format!("the `{column}` in "),
                Removed::Alternative => "the alternative ".to_owned(),
            };
            part(mutant.span, format!("{what}`{}`", files.excerpt(mutant.span)))
        };
        let written = files.excerpt(rule.span);
        let head = written.split(":-").next().unwrap_or_default().trim();
        Self {
            has_fired: false,
            exempt,
            whole: part(rule.span, format!("the rule for `{head}`")),
            conditions: mutants.iter().map(condition).collect(),
        }
    }
}

impl FileCoverage {
    pub fn rules(&self) -> Share {
        share(self.rules.values().map(|rule| &rule.whole))
    }

    pub fn conditions(&self) -> Share {
        share(self.rules.values().flat_map(|rule| &rule.conditions))
    }

    /// How many conditions are marked as only for speed, and so left out.
    pub fn exempt(&self) -> usize {
        self.rules.values().map(|rule| rule.exempt).sum()
    }

    /// The line and the description of each thing that no scenario covers.
    pub fn gaps(&self) -> Vec<(usize, String)> {
        let mut gaps = Vec::new();
        for RuleCoverage { has_fired, whole, conditions, .. } in self.rules.values() {
            if !has_fired {
                gaps.push((whole.line, format!("{} never fires", whole.text)));
                continue;
            }
            let unnoticed = [whole].into_iter().chain(conditions).filter(|part| !part.is_noticed);
            gaps.extend(
                unnoticed.map(|part| (part.line, format!("no scenario fails without {}", part.text))),
            );
        }
        gaps
    }
}

fn is_only_for_speed(condition: Span, program: &Program) -> bool {
    let rest_of_line = program.files.of(condition).text[condition.end..].lines().next();
    rest_of_line.is_some_and(|rest| rest.trim_end().ends_with(ONLY_FOR_SPEED))
}

fn share<'a>(parts: impl Iterator<Item = &'a Part>) -> Share {
    parts.fold((0, 0), |(noticed, all), part| (noticed + usize::from(part.is_noticed), all + 1))
}

//! Writes a scenario's verdicts and proofs for its snapshot, with nothing in them that moves by itself:
//! no paths, lines, comments or digests, and of a pack that is not under test only the facts that it used.

use std::collections::BTreeSet;

use data_encoding::HEXLOWER;
use datalog::check::{Kind, Program};
use datalog::value::Value;
use deciding::Verdict;
use deciding::views::explain::{
    Application, Builder, DEFAULT_DEPTH, Standing, Step, brief_text, claim_proofs,
};
use words::page::Page;

use crate::trial::Trial;

/// Stands for a revision that is a text's hash, which changes with the line endings of a file.
const HASH: &str = "<sha256>";

/// `is_tested` tells, by rule file, whether its rules are spelt out.
pub fn write(trial: &Trial, is_tested: &[bool]) -> String {
    let (evaluation, database) = (&trial.evaluation, trial.evaluation.database());
    let (program, model) = (database.program(), &database.model);
    let mut writer = Writer { page: Page::default(), program, is_tested };
    for (position, verdict) in evaluation.verdicts().enumerate() {
        writer.page.blank();
        verdict_lines(&verdict).iter().for_each(|line| writer.page.text(0, line));
        for proof in claim_proofs(evaluation, position, &mut Builder::new(database, DEFAULT_DEPTH)) {
            writer.step(2, &proof);
        }
    }
    for &relation in trial.relations.iter().filter(|&&id| program.relations[id].kind == Kind::Derived) {
        let table = model.table(relation);
        let mut rows: Vec<&[Value]> = (0..table.len()).map(|row| table.row(row)).collect();
        rows.sort_by(|a, b| Value::compare_rows(a, b, &model.symbols));
        writer.page.blank();
        let none = if rows.is_empty() { " none" } else { "" };
        writer.page.text(0, format!("rows of {}:{none}", program.relations[relation].name));
        let mut builder = Builder::new(database, DEFAULT_DEPTH);
        for row in rows {
            let columns: Vec<_> = row.iter().copied().map(Some).collect();
            builder.atom(relation, &columns).iter().for_each(|proof| writer.step(2, proof));
        }
    }
    let log = evaluation.log();
    let revisions = log.sources.iter().map(|source| log.text(source.revision));
    let hashes =
        revisions.filter(|revision| revision.len() == 64 && HEXLOWER.decode(revision.as_bytes()).is_ok());
    hashes.fold(writer.page.to_string(), |text, hash| text.replace(&brief_text(hash), HASH))
}

/// A section without the steps that a pack takes. Those of a pack under test cannot be told from any others, so
/// then only the verdicts and the rows are left.
pub fn without_packs(section: &str, tests_a_pack: bool) -> Vec<String> {
    let (mut kept, mut skips_below, mut is_in_rows) = (Vec::new(), usize::MAX, false);
    for line in section.lines() {
        let depth = line.len() - line.trim_start().len();
        if depth > skips_below {
            continue;
        }
        is_in_rows = if depth == 0 { line.starts_with("rows of ") } else { is_in_rows };
        let is_step = line.trim_start().starts_with(['✓', '?', '✗']) && depth > 0;
        let by_pack = line.rsplit_once("  (by std.").filter(|_| is_step).map(|(statement, _)| statement);
        skips_below = if by_pack.is_some() || (is_step && tests_a_pack) { depth } else { usize::MAX };
        if is_in_rows || depth > 2 || skips_below > depth {
            kept.push(by_pack.unwrap_or(line).to_owned());
        }
    }
    kept
}

/// All of a verdict that rules decide.
pub fn verdict_lines(verdict: &Verdict) -> Vec<String> {
    let Verdict { claim, status, subject, property, value, origin, reasons, holds, .. } = verdict;
    let labels = [reasons.as_slice(), holds].concat().join(", ");
    let colon = if labels.is_empty() { "" } else { ": " };
    let origin = if *origin == "model" { String::new() } else { format!(" ({origin})") };
    let needs = verdict.needs.iter().map(|need| {
        // The key of an error starts with its rule's line.
        let key = need.key.iter().skip(usize::from(need.cause == "error"));
        let key = key.map(|(_, value)| Some(value.as_ref()));
        format!("  needs {}: {}", atom(need.question, key), need.cause)
    });
    let said = format!("  says {}, {}, {}{origin}", quoted(subject), quoted(property), quoted(value));
    [format!("{claim} is {status}{colon}{labels}{}", verdict.upheld_clause()), said]
        .into_iter()
        .chain(needs.collect::<BTreeSet<_>>())
        .collect()
}

struct Writer<'a> {
    page: Page,
    program: &'a Program,
    is_tested: &'a [bool],
}

impl Writer<'_> {
    fn step(&mut self, indent: usize, step: &Step) {
        let pack = support(step).iter().find_map(|rule| self.untested_pack(rule));
        let by = pack.as_ref().map(|pack| format!("  (by {pack})")).unwrap_or_default();
        self.page.text(indent, format!("{} {}{by}", mark(step.truth), step.statement));
        if pack.is_none() {
            return conditions(step).for_each(|condition| self.step(indent + 2, condition));
        }
        let mut facts = BTreeSet::new();
        self.collect_facts(step, &mut facts);
        facts.iter().for_each(|(fact, mark)| self.page.text(indent + 2, format!("{mark} {fact}")));
    }

    fn untested_pack(&self, rule: &Application) -> Option<String> {
        let (name, _line) = rule.at.rsplit_once(':')?;
        let (file, is_tested) =
            self.program.files.0.iter().zip(self.is_tested).find(|(file, _)| file.name == name)?;
        (!is_tested).then(|| pack_name(&file.name))
    }

    /// The rows of tables, the measurements and the answers under a step.
    fn collect_facts(&self, step: &Step, facts: &mut BTreeSet<(String, char)>) {
        for condition in conditions(step) {
            self.collect_facts(condition, facts);
            let (Some(name), Some(row)) = (&condition.relation, &condition.row) else { continue };
            let relation = self.program.find_in_packs(name).map(|id| &self.program.relations[id]);
            let is_fact = match relation.map(|relation| (relation.kind, relation.is_built_in)) {
                Some((Kind::Question, _)) => true,
                Some((Kind::Input, false)) | None => !condition.negated,
                Some(_) => false,
            };
            if is_fact {
                facts.insert((atom(name, row.iter().map(Option::as_deref)), mark(condition.truth)));
            }
        }
    }
}

/// `std.grounded` for the file `std/grounded.dl`.
pub fn pack_name(file: &str) -> String {
    file.trim_end_matches(".dl").replace('/', ".")
}

/// The rule that derived a step's row. Why a row is missing is a best guess, and stays out.
fn support(step: &Step) -> &[Application] {
    let has_row = step.truth == Standing::Possible || (step.truth == Standing::Certain && !step.negated);
    if has_row { &step.rules } else { &[] }
}

fn conditions(step: &Step) -> impl Iterator<Item = &Step> {
    support(step).iter().flat_map(|rule| &rule.conditions).chain(&step.members)
}

fn mark(truth: Standing) -> char {
    match truth {
        Standing::Certain => '✓',
        Standing::Possible => '?',
        _ => '✗',
    }
}

fn atom<'a>(name: &str, cells: impl Iterator<Item = Option<&'a str>>) -> String {
    let cells: Vec<String> =
        cells.map(|cell| cell.map_or("_".to_owned(), |cell| quoted(&brief_text(cell)))).collect();
    format!("{name}({})", cells.join(", "))
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

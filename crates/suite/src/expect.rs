//! What a scenario expects of verdicts and rows, and where an evaluation falls short of it.

use std::collections::BTreeSet;

use datalog::check::{Kind, RelationId};
use datalog::value::Value;
use deciding::files::Fault;
use deciding::verdicts::{Database, RULE_FIELD};
use deciding::{Evaluation, Status, Verdict};
use words::{listed, nearest};

use crate::document::{Content, Node};

/// The lists of a verdict.
const LABELS: [&str; 3] = ["reasons", "holds", "needs"];
const MOST_IDS: usize = 8;

pub struct Expectations {
    verdicts: Vec<ExpectedVerdict>,
    relations: Vec<ExpectedRows>,
}

struct ExpectedVerdict {
    claim: String,
    line: u32,
    status: Status,
    /// In the order of [`LABELS`]. One that is left out is not checked.
    labels: [Option<BTreeSet<String>>; 3],
}

/// All rows of a relation.
struct ExpectedRows {
    relation: String,
    line: u32,
    certain: Vec<Node>,
    possible: Vec<Node>,
}

/// An expectation that is not met.
pub struct Miss {
    pub line: u32,
    pub headline: String,
    pub expected: String,
    pub found: String,
    /// The claim or the row whose explanation tells why.
    pub about: String,
}

impl Expectations {
    pub const KEYS: &[&str] = &["expect", "rows", "possible"];

    pub fn of(scenario: &Node) -> Result<Self, Fault> {
        let verdicts =
            scenario.entries("expect")?.iter().map(|(claim, written)| ExpectedVerdict::of(claim, written));
        let verdicts: Vec<_> = verdicts.collect::<Result<_, _>>()?;
        let mut relations: Vec<ExpectedRows> = Vec::new();
        for (name, written) in scenario.entries("rows")?.iter().chain(scenario.entries("possible")?) {
            if relations.iter().all(|other| other.relation != *name) {
                let rows = |key| scenario.get(key).map_or(&[][..], |rows| rows.items(name)).to_vec();
                let (certain, possible) = (rows("rows"), rows("possible"));
                relations.push(ExpectedRows {
                    relation: name.clone(),
                    line: written.line,
                    certain,
                    possible,
                });
            }
        }
        if verdicts.is_empty() && relations.is_empty() {
            return Err(
                scenario.fault("the scenario expects nothing; add `expect.CLAIM = \"accepted\"` or `rows`")
            );
        }
        Ok(Self { verdicts, relations })
    }

    /// The relations whose rows are expected.
    pub fn relations(&self, database: &Database) -> Result<Vec<RelationId>, Fault> {
        self.relations.iter().map(|rows| rows.id(database)).collect()
    }

    /// Fails where an expectation names what is not there. Its [`relations`](Self::relations) must be evaluated.
    pub fn misses(&self, evaluation: &Evaluation) -> Result<Vec<Miss>, Fault> {
        let verdicts = self.verdicts.iter().map(|expected| expected.miss(evaluation));
        let rows = self.relations.iter().map(|expected| expected.miss(evaluation.database()));
        verdicts.chain(rows).filter_map(Result::transpose).collect()
    }
}

impl ExpectedVerdict {
    fn of(claim: &str, written: &Node) -> Result<Self, Fault> {
        let mut status = written;
        if let Content::Table(_) = written.content {
            let what = format!("the expectation of `{claim}`");
            written.allow(&what, &[&["status"], &LABELS[..]].concat())?;
            status = written.get("status").ok_or_else(|| written.fault(format!("{what} lacks `status`")))?;
        }
        let word = status.text("a status")?;
        let status = word
            .parse()
            .map_err(|_| status.fault(format!("`{word}` is not `accepted`, `refused` or `unknown`")))?;
        let mut labels = [None, None, None];
        for (key, list) in LABELS.iter().zip(&mut labels).filter(|(key, _)| written.get(key).is_some()) {
            *list = Some(written.texts(key)?.into_iter().map(str::to_owned).collect());
        }
        Ok(Self { claim: claim.to_owned(), line: written.line, status, labels })
    }

    fn miss(&self, evaluation: &Evaluation) -> Result<Option<Miss>, Fault> {
        let Self { claim, line, status, labels } = self;
        let verdict = claim_named(claim, evaluation).map_err(|cause| Fault::at(*line, cause))?;
        let found = labels_of(&verdict);
        let differing =
            (0..LABELS.len()).find(|&at| labels[at].as_ref().is_some_and(|wanted| *wanted != found[at]));
        let headline = match differing {
            _ if verdict.status != *status => {
                format!("`{claim}` should be {status}, but is {}", verdict.status)
            }
            Some(at) => format!("`{claim}` is {status}, but with other {}", LABELS[at]),
            None => return Ok(None),
        };
        let write = |status: Status, labels: [Option<&BTreeSet<String>>; 3]| {
            let lists = LABELS.iter().zip(labels);
            let lists = lists.filter_map(|(key, list)| Some(format!("{key} = {}\n", quoted(list?))));
            format!("status = \"{status}\"\n{}", lists.collect::<String>())
        };
        let shown = |at: usize| {
            let is_news = verdict.status != *status && !found[at].is_empty();
            (labels[at].is_some() || is_news).then_some(&found[at])
        };
        Ok(Some(Miss {
            line: *line,
            headline,
            expected: write(*status, labels.each_ref().map(Option::as_ref)),
            found: write(verdict.status, std::array::from_fn(shown)),
            about: verdict.claim.to_owned(),
        }))
    }
}

fn labels_of(verdict: &Verdict) -> [BTreeSet<String>; 3] {
    let needs: Vec<&str> = verdict.needs.iter().map(|need| need.question).collect();
    [&verdict.reasons, &verdict.holds, &needs]
        .map(|labels| labels.iter().map(|&label| label.to_owned()).collect())
}

fn quoted(labels: &BTreeSet<String>) -> String {
    let labels: Vec<String> =
        labels.iter().map(|label| serde_json::Value::from(&**label).to_string()).collect();
    format!("[{}]", labels.join(", "))
}

/// The claim with this id, or else the only one that the relation of this name proposed, whose id is a hash.
pub fn claim_named<'e>(name: &str, evaluation: &'e Evaluation) -> Result<Verdict<'e>, String> {
    if let Some(verdict) = evaluation.verdict(name) {
        return Ok(verdict);
    }
    let mut proposed: Vec<Verdict> =
        evaluation.verdicts().filter(|verdict| verdict.fields.contains(&(RULE_FIELD, name))).collect();
    if proposed.len() > 1 {
        let ids = listed(proposed.iter().take(MOST_IDS).map(|verdict| verdict.claim));
        return Err(format!("`{name}` proposes several claims, so name one of {ids}"));
    }
    proposed.pop().ok_or_else(|| no_claim(name, evaluation))
}

fn no_claim(typed: &str, evaluation: &Evaluation) -> String {
    let log = evaluation.log();
    let ids = || log.claims.iter().map(|claim| log.text(claim.id));
    let hint = match nearest(typed, ids()) {
        Some(id) => format!("did you mean `{id}`?"),
        None if log.claims.is_empty() => "it has none".to_owned(),
        None => format!("it has {}", listed(ids().take(MOST_IDS))),
    };
    format!("the scenario has no claim `{typed}`; {hint}")
}

impl ExpectedRows {
    fn id(&self, database: &Database) -> Result<RelationId, Fault> {
        database.relation(&self.relation).map_err(|error| Fault::at(self.line, error.to_string()))
    }

    fn miss(&self, database: &Database) -> Result<Option<Miss>, Fault> {
        let id = self.id(database)?;
        let (relation, symbols) = (&database.program().relations[id], &database.model.symbols);
        let columns = self.columns(database, id)?;
        let names: Vec<&str> = columns.iter().map(|&at| relation.columns[at].name.as_str()).collect();
        let atom = |row: Vec<Value>| {
            let cells = row.iter().map(|value| value.literal(symbols));
            if names.len() == relation.columns.len() && !relation.needs_column_names() {
                return format!("{}({})", self.relation, cells.collect::<Vec<_>>().join(", "));
            }
            let cells = names.iter().zip(cells).map(|(name, cell)| format!("{name}: {cell}"));
            format!("{}{{{}}}", self.relation, cells.collect::<Vec<_>>().join(", "))
        };
        let mut expected = BTreeSet::new();
        for (rows, is_certain) in [(&self.certain, true), (&self.possible, false)] {
            for row in rows {
                let cells = columns.iter().zip(row.cells(&self.relation, &names)?);
                let values = cells.map(|(&at, cell)| relation.columns[at].ty.read(cell, symbols));
                expected.insert((
                    atom(values.collect::<Result<_, _>>().map_err(|cause| row.fault(cause))?),
                    is_certain,
                ));
            }
        }
        let answers = (relation.kind == Kind::Question).then(|| database.question_rows(id));
        let (table, certain) = match &answers {
            Some((table, certain)) => (table, *certain),
            None => (database.model.table(id), database.model.table(id).certain_len()),
        };
        let found =
            |row: usize| (atom(columns.iter().map(|&at| table.row(row)[at]).collect()), row < certain);
        let found: BTreeSet<(String, bool)> = (0..table.len()).map(found).collect();
        let write = |rows: &BTreeSet<(String, bool)>| {
            let mark = |is_certain| if is_certain { "" } else { "  (only possible)" };
            rows.iter().map(|(atom, is_certain)| format!("{atom}{}\n", mark(*is_certain))).collect()
        };
        Ok(expected.symmetric_difference(&found).next().map(|(first, _)| Miss {
            line: self.line,
            headline: format!("`{}` has other rows", self.relation),
            expected: write(&expected),
            found: write(&found),
            about: first.clone(),
        }))
    }

    /// The columns that are compared: those that the first row names, or else all.
    fn columns(&self, database: &Database, id: RelationId) -> Result<Vec<usize>, Fault> {
        let relation = &database.program().relations[id];
        let names: Vec<&str> = relation.column_names().collect();
        match self.certain.iter().chain(&self.possible).next() {
            Some(first @ Node { content: Content::Table(cells), .. }) if !cells.is_empty() => {
                first.allow(&format!("a row of `{}`", self.relation), &names)?;
                Ok((0..names.len()).filter(|&at| first.get(names[at]).is_some()).collect())
            }
            Some(first) if relation.needs_column_names() => Err(first.fault(format!(
                "`{}` may gain columns, so name the ones you mean, as in `{{ {} = \"…\" }}`",
                self.relation, names[0]
            ))),
            _ => Ok((0..names.len()).collect()),
        }
    }
}

//! The events and tables that a scenario starts from, and how they become a policy's input.

use std::path::{Path, PathBuf};

use deciding::files::{Fault, TextRows};
use deciding::policy::input_named;
use deciding::{Error, Evaluation, Input, Options, Policy};

use crate::document::{Content, Node};
use crate::expect::claim_named;
use crate::file::Suite;

/// Each key that lists events, and the `type` that it gives them.
const EVENT_LISTS: [(&str, &str); 5] = [
    ("sources", "source"),
    ("requests", "request"),
    ("receipts", "receipt"),
    ("claims", "claim"),
    ("answers", "answer"),
];

#[derive(Clone, Default)]
pub struct Setup {
    logs: Vec<PathBuf>,
    facts: Vec<PathBuf>,
    map: Option<PathBuf>,
    sources_dir: Option<PathBuf>,
    tables: Vec<(String, Node)>,
    /// By type of event. The last one for a field counts.
    defaults: Vec<(String, Node)>,
    events: Vec<(&'static str, Node)>,
    /// Lines of a log, and the line of the suite where they start.
    pasted: Vec<(u32, String)>,
}

impl Setup {
    pub const KEYS: &[&str] = &[
        "sources",
        "requests",
        "receipts",
        "claims",
        "answers",
        "defaults",
        "events",
        "logs",
        "tables",
        "facts",
        "map",
        "sources_dir",
    ];

    /// This, and what a section of a suite in `folder` adds.
    pub fn and(mut self, section: &Node, folder: &Path) -> Result<Self, Fault> {
        let paths =
            |key| Ok::<Vec<_>, Fault>(section.texts(key)?.iter().map(|path| beside(folder, path)).collect());
        let path = |key| {
            section.get(key).map(|path| Ok::<_, Fault>(beside(folder, path.text("a path")?))).transpose()
        };
        self.logs.extend(paths("logs")?);
        self.facts.extend(paths("facts")?);
        self.map = path("map")?.or(self.map);
        self.sources_dir = path("sources_dir")?.or(self.sources_dir);
        self.tables.extend_from_slice(section.entries("tables")?);
        if let Some(defaults) = section.get("defaults") {
            defaults.allow("`defaults`", &EVENT_LISTS.map(|(_, kind)| kind))?;
        }
        for (kind, fields) in section.entries("defaults")? {
            fields.members(&format!("`defaults.{kind}`"))?;
            self.defaults.push((kind.clone(), fields.clone()));
        }
        for (key, kind) in EVENT_LISTS {
            for event in section.items(key) {
                event.members(&format!("each of `{key}`"))?;
                self.events.push((kind, event.clone()));
            }
        }
        for event in section.items("events") {
            let lines =
                if let Content::Text(lines) = &event.content { lines.clone() } else { event.to_json() };
            self.pasted.push((event.line, lines));
        }
        Ok(self)
    }

    pub fn options(&self, mut options: Options) -> Options {
        options.read.map.clone_from(&self.map);
        options.read.sources.clone_from(&self.sources_dir);
        options
    }

    pub fn add_tables(&self, policy: Policy, suite: &Suite) -> Result<Policy, Error> {
        let mut policy = self.facts.iter().try_fold(policy, Policy::with_facts)?;
        for (name, rows) in &self.tables {
            add_table(&mut policy, name, rows, &suite.path).map_err(|fault| suite.error(fault))?;
        }
        Ok(policy)
    }

    /// The logs, with each event on the line that it has in the suite, so that messages point there.
    pub fn inputs(&self, policy: &Policy, options: &Options, suite: &Suite) -> Result<Vec<Input>, Error> {
        let input = |line: u32, text: &str| {
            Input::text(suite.path.display().to_string(), "\n".repeat(line as usize - 1) + text)
        };
        let (about_claims, events): (Vec<Node>, Vec<Node>) =
            self.events.iter().map(|(kind, event)| self.completed(kind, event)).partition(names_a_claim);
        let mut inputs: Vec<Input> = self.logs.iter().map(Input::path).collect();
        inputs.extend(self.pasted.iter().map(|(line, text)| input(*line, text)));
        inputs.extend(on_their_lines(events).map(|text| input(1, &text)));
        if !about_claims.is_empty() {
            let unanswered = policy.evaluate(&inputs, options)?;
            let answers = about_claims.into_iter().map(|answer| keyed_by_claim(answer, &unanswered));
            let answers = answers.collect::<Result<_, _>>().map_err(|fault| suite.error(fault))?;
            inputs.extend(on_their_lines(answers).map(|text| input(1, &text)));
        }
        Ok(inputs)
    }

    fn completed(&self, kind: &str, event: &Node) -> Node {
        let mut event = event.clone();
        event.fill("type", Content::Text(kind.to_owned()));
        for (_, defaults) in self.defaults.iter().rev().filter(|(of, _)| of == kind) {
            for (name, value) in defaults.members("").unwrap_or_default() {
                event.fill(name, value.content.clone());
            }
        }
        if kind == "answer" {
            event.fill("by", Content::Text("tester".to_owned()));
        }
        event
    }
}

/// A path that a suite in `folder` names, as a person would type it: `policy.dl`, not `tests/../policy.dl`.
pub fn beside(folder: &Path, path: &str) -> PathBuf {
    let is_plain = folder.file_name().is_some() && !folder.is_symlink();
    match (path.strip_prefix("../"), folder.parent()) {
        (Some(rest), Some(parent)) if is_plain && !rest.is_empty() => beside(parent, rest),
        _ => folder.join(path),
    }
}

fn add_table(policy: &mut Policy, name: &str, rows: &Node, file: &Path) -> Result<(), Fault> {
    let Policy { program, tables, symbols, .. } = policy;
    let id = input_named(name, program).map_err(|cause| rows.fault(cause))?;
    let relation = &program.relations[id];
    let columns: Vec<&str> = relation.column_names().collect();
    let mut batch = TextRows::default();
    for row in rows.as_list() {
        batch.push(row.line, row.cells(name, &columns)?);
    }
    tables.add(id, &relation.columns, file.display().to_string(), std::iter::once(Ok(batch)), symbols)
}

fn on_their_lines(mut events: Vec<Node>) -> Option<String> {
    events.sort_by_key(|event| event.line);
    let (mut text, mut line) = (String::new(), 1);
    for event in &events {
        text.extend((line..event.line).map(|_| '\n'));
        text += &event.to_json();
        line = event.line;
    }
    (!events.is_empty()).then_some(text)
}

fn names_a_claim(event: &Node) -> bool {
    event.get("claim").is_some()
        && event.get("type").is_some_and(|kind| matches!(kind.text(""), Ok("answer")))
}

/// Takes the columns that an answer's `key` leaves out from the claim that it names.
fn keyed_by_claim(mut answer: Node, evaluation: &Evaluation) -> Result<Node, Fault> {
    let id = answer.texts("claim")?.concat();
    let (verdict, log) =
        (claim_named(&id, evaluation).map_err(|cause| answer.fault(cause))?, evaluation.log());
    let claim = evaluation.position(verdict.claim).map(|position| &log.claims[position]);
    let program = evaluation.database().program();
    let mut key = Node { line: answer.line, content: Content::Table(answer.entries("key")?.to_vec()) };
    // The log's reader tells what is wrong with a question that is not there.
    let question = program.find(&answer.texts("question")?.concat());
    let columns =
        question.and_then(|id| program.relations[id].columns.split_last()).map_or(&[][..], |(_, key)| key);
    for column in columns {
        if let Some(cell) = claim.and_then(|claim| claim.cell(&column.name)) {
            key.fill(&column.name, Content::Text(log.text(cell).to_owned()));
        }
    }
    if let Content::Table(members) = &mut answer.content {
        members.retain(|(name, _)| name != "claim" && name != "key");
    }
    answer.fill("key", key.content);
    Ok(answer)
}

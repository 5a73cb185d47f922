//! Runs a program on the real engine, through the library.

use groundrules::{Error, ErrorKind, Evaluation, Input, Options, Policy};
use serde_json::json;

use crate::naive::{Stopped, Table, Truth};
use crate::program::{Program, Relation, joined};
use crate::support::lines;

/// The one claim, which any row holds back. So its needs are all that is open in the program.
pub const CLAIM: &str = "claim";

fn run(program: &Program) -> Result<Evaluation, Error> {
    let mut text = program.text();
    // That claim is judged before rules have made any, so it would see other rows than a query does.
    for (id, relation) in
        program.relations.iter().enumerate().filter(|(_, it)| program.claimed.is_none() && !it.is_test)
    {
        let columns = || (0..relation.columns.len()).map(|column| format!("C{column}"));
        let label = format!("concat({id}{})", joined(columns().map(|name| format!(", \" \", {name}")), ""));
        text += &format!("hold(\"{CLAIM}\", {label}) :- r{id}({}).\n", joined(columns(), ", "));
    }
    let mut events = program.answer_events();
    events.push(json!({"type": "claim", "id": CLAIM, "property": "p", "value": "v"}));
    let policy = Policy::from_text("random.dl", &text).unwrap_or_else(|error| panic!("{error}{program}"));
    policy.evaluate(&[Input::text("log.jsonl", lines(&events))], &Options::default())
}

/// The verdicts with their needs, or else the error. That names the first row it met, which is left out.
pub fn output(program: &Program) -> String {
    let verdicts = |evaluation: Evaluation| json!(evaluation.verdicts().collect::<Vec<_>>()).to_string();
    run(program).map_or_else(|error| error.to_string().split(", with").next().unwrap().to_owned(), verdicts)
}

fn stopped(error: Error, program: &Program) -> Stopped {
    let is_arithmetic =
        error.kind() == ErrorKind::Evaluation && error.to_string().contains("in a value that");
    assert!(is_arithmetic, "{error}{program}");
    Stopped
}

pub fn evaluate(program: &Program) -> Result<Evaluation, Stopped> {
    run(program).map_err(|error| stopped(error, program))
}

pub fn tables(program: &Program) -> Result<Vec<Table>, Stopped> {
    let evaluation = evaluate(program)?;
    let table = |(id, relation): (usize, &Relation)| {
        if relation.is_test {
            return Ok(Table::new());
        }
        let rows = evaluation.query(&format!("r{id}")).map_err(|error| stopped(error, program))?;
        let certain = rows.certain().map(|row| (relation.read(row), Truth::Certain));
        Ok(certain.chain(rows.possible().map(|row| (relation.read(row), Truth::Possible))).collect())
    };
    program.relations.iter().enumerate().map(table).collect()
}

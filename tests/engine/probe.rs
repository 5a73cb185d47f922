//! Runs a program on the real engine, through the library.

use groundrules::{Error, ErrorKind, Evaluation, Input, Options, Policy, Rows};
use serde_json::json;

use crate::naive::{Stopped, Table, Truth};
use crate::program::{Program, joined};
use crate::support::lines;

/// The one claim, which any row holds back. So its needs are all that is open in the program.
pub const CLAIM: &str = "claim";

fn run(program: &Program) -> Result<Evaluation, Error> {
    let mut text = program.text();
    for (id, relation) in program.relations.iter().enumerate() {
        let columns = || (0..relation.arity).map(|column| format!("C{column}"));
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

pub fn evaluate(program: &Program) -> Result<Evaluation, Stopped> {
    run(program).map_err(|error| {
        let is_arithmetic =
            error.kind() == ErrorKind::Evaluation && error.to_string().contains("in a value that");
        assert!(is_arithmetic, "{error}{program}");
        Stopped
    })
}

pub fn tables(program: &Program) -> Result<Vec<Table>, Stopped> {
    let evaluation = evaluate(program)?;
    Ok((0..program.relations.len()).map(|id| table(&evaluation.query(&format!("r{id}")).unwrap())).collect())
}

fn table(rows: &Rows) -> Table {
    let certain = rows.certain().map(|row| (row, Truth::Certain));
    let all = certain.chain(rows.possible().map(|row| (row, Truth::Possible)));
    all.map(|(row, truth)| (row.iter().map(|cell| cell.parse().unwrap()).collect(), truth)).collect()
}

//! Turns the rows of a proposing relation into claims.

use std::iter::repeat_n;

use data_encoding::HEXLOWER;
use datalog::check::{Relation, RelationId, RuleId};
use datalog::engine::{NeedFinder, Prover};
use datalog::symbols::{Sym, Symbols};
use datalog::value::Value;
use hashbrown::{HashMap, HashSet};
use sha2::{Digest, Sha256};

use crate::log::{Claim, Log, LogLine, Origin};
use crate::measure::Proposed;
use crate::policy::proposals::{PREVENTS, claim_columns};
use crate::verdicts::Database;
use crate::verdicts::needs::MOST_NEEDS;

/// The field that names the relation which proposed a claim.
pub const RULE_FIELD: &str = "_rule";
const PREVENTS_FIELD: &str = "_prevents";
const ID_BYTES: usize = 6;

/// Adds a claim to `log` for each row that `relation` has in `from`. The claims are left unsorted.
pub fn add_claims(
    from: &Database,
    (relation, origin): (RelationId, Origin),
    log: &mut Log,
    proposed: &mut Proposed,
) {
    let (declared, table) = (&from.program().relations[relation], from.model.table(relation));
    let symbols = &*from.model.symbols;
    let (mut finder, prover) = (NeedFinder::new(&from.model, MOST_NEEDS), Prover::new(&from.model));
    let mut places: HashMap<RuleId, LogLine> = HashMap::new();
    let claims = log.claims.iter().map(|claim| claim.id);
    let mut taken: HashSet<Sym> = claims.chain(log.requests.iter().map(|request| request.id)).collect();
    let mut rows: Vec<usize> = (0..table.len()).collect();
    if let Some((is_own, subject)) =
        log.share.as_ref().zip(declared.column_names().position(|it| it == "subject"))
    {
        rows.retain(|&row| is_own(&table.row(row)[subject].plain(symbols)));
    }
    rows.sort_unstable_by(|&a, &b| Value::compare_rows(table.row(a), table.row(b), symbols));
    // A row with blanks may turn out to be several, and a rule may count them.
    for row in rows.into_iter().flat_map(|row| repeat_n(row, prover.fillings(relation, table.row(row)))) {
        let cells: Vec<Sym> =
            table.row(row).iter().map(|value| symbols.intern_shared(&value.plain(symbols))).collect();
        let id = free_id(declared, &cells, symbols, &mut taken);
        let rule = table.origin(row).map_or(declared.rules[0], |batch| batch.rule);
        let place = *places.entry(rule).or_insert_with(|| place_of(from, rule, log));
        log.claims.push(claim(id, declared, origin, &cells, place, symbols));
        proposed.rows.insert(id, (relation, row));
        if !table.is_certain(row) {
            let pattern = table.row(row).iter().copied().map(Some).collect();
            proposed.doubts.insert(id, finder.needs([(relation, pattern)].into_iter(), None).into());
        }
        let blanks = declared.column_names().zip(table.row(row)).filter(|&(_, &cell)| cell == Value::BLANK);
        let blanks: Vec<String> = blanks.map(|(name, _)| name.to_owned()).collect();
        proposed.blanks.extend((!blanks.is_empty()).then_some((id, blanks)));
    }
}

/// The relation's name and a digest of the row. A log may use any id, so one that is taken gets a mark.
fn free_id(relation: &Relation, cells: &[Sym], symbols: &Symbols, taken: &mut HashSet<Sym>) -> Sym {
    let texts: Vec<&str> = cells.iter().map(|&cell| symbols.text(cell)).collect();
    let digest = Sha256::digest(serde_json::Value::from(texts).to_string());
    let mut id = format!("{}-{}", relation.name, HEXLOWER.encode(&digest[..ID_BYTES]));
    while !taken.insert(symbols.intern_shared(&id)) {
        id.push('+');
    }
    symbols.intern_shared(&id)
}

/// A proposal stands where its rule does, so the rule's file joins those of the log.
fn place_of(from: &Database, rule: RuleId, log: &mut Log) -> LogLine {
    let program = from.program();
    let span = program.rules[rule].span;
    log.files.push(program.files.of(span).name.clone());
    LogLine { file: log.files.len() as u32 - 1, line: program.files.line(span) as u32 }
}

fn claim(
    id: Sym,
    relation: &Relation,
    origin: Origin,
    cells: &[Sym],
    place: LogLine,
    symbols: &Symbols,
) -> Claim {
    let columns = || relation.column_names().zip(cells.iter().copied());
    let cell =
        |name: &str| columns().find(|&(column, _)| column == name).map_or(Sym::EMPTY, |(_, cell)| cell);
    let mut fields: Vec<(&str, Sym)> =
        columns().filter(|(column, _)| !claim_columns(origin).contains(column)).collect();
    fields.push((RULE_FIELD, symbols.intern_shared(&relation.name)));
    fields.extend(relation.clause(PREVENTS).map(|loss| (PREVENTS_FIELD, symbols.intern_shared(loss))));
    fields.sort_by_key(|&(name, _)| name);
    Claim {
        request: cell("request"),
        subject: cell("subject"),
        property: cell("property"),
        value: cell("value"),
        quote: cell("quote"),
        source: cell("source"),
        revision: cell("revision"),
        fields: fields.into_iter().map(|(name, value)| (symbols.intern_shared(name), value)).collect(),
        ..Claim::empty(id, origin, place)
    }
}

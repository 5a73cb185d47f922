//! Interns what a claim says.

use compact_str::{CompactString, ToCompactString};
use datalog::symbols::{Sym, Symbols};

use super::members::Pairs;
use super::model::{Claim, Fields, LogLine, Origin};
use super::reply::Statement;

pub fn intern<const N: usize>(symbols: &mut Symbols, texts: [&str; N]) -> [Sym; N] {
    texts.map(|text| if text.is_empty() { Sym::EMPTY } else { symbols.intern(text) })
}

pub fn intern_pairs(symbols: &mut Symbols, pairs: &Pairs) -> Fields {
    pairs.iter().map(|(name, value)| intern(symbols, [name, value]).into()).collect()
}

/// The claims of a reply, given the number of each among its items.
pub fn of_reply<'a>(
    symbols: &mut Symbols,
    statements: impl Iterator<Item = (usize, &'a Statement<'a>)>,
    request: Sym,
    place: LogLine,
) -> Vec<Claim> {
    let id =
        |number: usize| CompactString::from_iter([symbols.text(request), "#", &number.to_compact_string()]);
    let statements = Vec::from_iter(statements.map(|(number, said)| (id(number), said)));
    let mut claims = Vec::with_capacity(statements.len());
    for some in statements.chunks(32) {
        symbols.prepare_for(some.iter().flat_map(|(id, said)| [id.as_str(), &said.value, &said.quote]));
        let some = some.iter().map(|(id, said)| of_statement(symbols, id, said, Origin::Model, place));
        claims.extend(some.map(|claim| Claim { request, is_in_reply: true, ..claim }));
    }
    claims
}

/// Without its request and its revision.
pub fn of_statement(
    symbols: &mut Symbols,
    id: &str,
    said: &Statement,
    origin: Origin,
    place: LogLine,
) -> Claim {
    let pointer = said.path.as_ref().map(|path| path.pointer()).unwrap_or_default();
    let [id, subject, property, value, quote, source, path] = intern(
        symbols,
        [id, &said.subject, &said.property, &said.value, &said.quote, &said.source, &pointer],
    );
    let (leaf, fields) = (said.path.clone(), intern_pairs(symbols, &said.fields));
    let Statement { start, is_searched, caveat, .. } = *said;
    let empty = Claim::empty(id, origin, place);
    Claim { subject, property, value, quote, source, path, leaf, fields, start, is_searched, caveat, ..empty }
}

//! The rows of the built-in inputs, and the line of the log behind each.

use datalog::engine::{Model, Table};
use datalog::symbols::{Sym, Symbols};
use datalog::value::{Datum, Value};
use evidence::{QuoteMatch, Span, is_empty_quote, sentence};

use super::status::statuses;
use crate::files::Json;
use crate::log::document::read_documents;
use crate::log::{Claim, Expects, Fields, Log, LogLine, Outcome, Request, find_json, pairs};
use crate::measure::{Measured, cues, field_rows, labels, leaves, misses, recognized, table, value_rows};
use crate::policy::dialect::{BuiltIn, REFUSE};

/// The rows of a built-in input, with their columns as `rules/builtins.dl` declares them.
pub fn rows(relation: BuiltIn, measured: &Measured, model: &Model) -> Option<Table> {
    let Log { symbols, sources, requests, claims, .. } = &measured.log;
    let text = |text: &str| Value::text(text, symbols);
    let number = |number: u32| Value::number(number, symbols);
    let receipts = || requests.iter().filter_map(|request| Some((request.id, request.receipt.as_ref()?)));
    let mut word = words(symbols);
    Some(match relation {
        BuiltIn::Verdict => {
            let verdicts = claims.iter().zip(statuses(model, measured));
            table(verdicts.map(|(claim, status)| [claim.id.into(), word(status.into())]))
        }
        BuiltIn::Refusal => {
            let refuse = model.table(REFUSE);
            table((0..refuse.certain_len()).map(|row| [refuse.row(row)[0], refuse.row(row)[1]]))
        }
        BuiltIn::Source => table(sources.iter().map(|source| [source.id, source.revision, source.kind])),
        BuiltIn::SourceText => {
            read_documents(sources.iter().map(|source| &source.text));
            table(sources.iter().filter_map(|source| {
                Some([source.id.into(), source.revision.into(), text(&source.text.for_a_model()?)])
            }))
        }
        BuiltIn::SourceTime => table(sources.iter().filter_map(|source| {
            Some([source.id.into(), source.revision.into(), Value::new(&Datum::Time(source.at?), symbols)])
        })),
        BuiltIn::SourceField => table(sources.iter().flat_map(|source| {
            source.fields.iter().map(|&(name, value)| [source.id, source.revision, name, value])
        })),
        BuiltIn::Request => table(requests.iter().map(|request| {
            let [id, tool, subject, model, prompt] =
                [request.id, request.tool, request.subject, request.model, request.prompt].map(Value::from);
            let (attempt, expects) = (number(request.attempt), word(request.expects.into()));
            [id, tool, subject, model, prompt, attempt, request.retry_of.into(), expects]
        })),
        BuiltIn::ListsInputs => {
            table(requests.iter().filter(|request| request.inputs.is_some()).map(|request| [request.id]))
        }
        BuiltIn::Shown => table(requests.iter().flat_map(|request| {
            request.inputs.iter().flatten().map(|&(source, revision)| [request.id, source, revision])
        })),
        BuiltIn::RequestField => fields(requests.iter().map(|request| (request.id, &request.fields))),
        BuiltIn::RequestArg => table(requests.iter().flat_map(|request| {
            let args = Json::parse(measured.log.field(&request.fields, "args")).unwrap_or_default();
            member_rows(request.id, &args, symbols)
        })),
        BuiltIn::Reply => table(raw_replies(requests).map(|(id, _, reply)| [id.into(), text(reply)])),
        BuiltIn::ReplyField => {
            let whole = raw_replies(requests).filter(|&(_, outcome, _)| outcome == Outcome::Succeeded);
            let found = whole.filter_map(|(id, _, reply)| Some((id, find_json(reply, false).ok()?.json)));
            table(found.flat_map(|(id, json)| member_rows(id, &json, symbols)))
        }
        BuiltIn::ReplyFault => table(
            receipts().filter_map(|(request, receipt)| Some([request.into(), text(receipt.fault.as_ref()?)])),
        ),
        BuiltIn::BadItem => {
            table(measured.log.bad_items.iter().map(|item| [&item.id, item.request(), &item.cause].map(text)))
        }
        BuiltIn::Receipt => table(receipts().map(|(request, receipt)| {
            [request.into(), word(receipt.status.into()), receipt.error.into(), receipt.model.into()]
        })),
        BuiltIn::ReceiptField => fields(receipts().map(|(request, receipt)| (request, &receipt.fields))),
        BuiltIn::Claim => table(claims.iter().map(|claim| {
            let Claim { id, request, subject, property, value, quote, source, revision, origin, .. } = *claim;
            [id, request, subject, property, value, quote, source, revision, word(origin.into()).symbol()]
        })),
        BuiltIn::CorrectionOf => table(measured.log.corrections.iter().copied()),
        BuiltIn::Leaf => leaves::leaves(&measured.log),
        BuiltIn::Within => leaves::within(&measured.log),
        BuiltIn::Searched => table(claims.iter().filter(|claim| claim.is_searched).map(|claim| [claim.id])),
        BuiltIn::ClaimField => fields(claims.iter().map(|claim| (claim.id, &claim.fields))),
        BuiltIn::Proposal if measured.proposed.rows.is_empty() => Table::new(3),
        BuiltIn::Proposal => table(claims.iter().filter_map(|claim| {
            let &(relation, _) = measured.proposed.rows.get(&claim.id)?;
            Some([claim.id.into(), word(claim.origin.into()), text(&model.program.relations[relation].name)])
        })),
        BuiltIn::Unquoted => table(
            claims.iter().filter(|claim| is_empty_quote(symbols.text(claim.quote))).map(|claim| [claim.id]),
        ),
        BuiltIn::HiddenQuote => {
            let is_hidden = |&at: &usize| measured.sighting(at).is_some_and(|sighting| sighting.is_hidden);
            table((0..claims.len()).filter(is_hidden).map(|at| [claims[at].id]))
        }
        BuiltIn::QuoteSpan => table(found_quotes(measured).filter_map(|(claim, found, (source, span))| {
            let (place, around) = (found.span?, text(&source[sentence(source, span)]));
            let page = measured.page(claim, place.bytes().start).unwrap_or(1);
            Some([
                claim.id.into(),
                number(place.start),
                number(place.end),
                number(found.count),
                around,
                number(page),
            ])
        })),
        BuiltIn::QuoteContext => table(found_quotes(measured).map(|(claim, _, (source, span))| {
            let (around, quote) = (sentence(source, span), span.bytes());
            let part = |start: usize, end: usize| text(source.get(start..end).unwrap_or_default());
            [claim.id.into(), part(around.start, quote.start), part(quote.end, around.end)]
        })),
        BuiltIn::RepeatedQuote => {
            table(measured.log.claims.iter().zip(measured.quotes()).filter_map(|(claim, found)| {
                let (span, count) = found.and_then(|found| Some((found.span?, found.count)))?;
                (count > 1).then(|| [claim.id.into(), number(span.end - span.start), number(count)])
            }))
        }
        BuiltIn::CueInScope => {
            let told = |name| Some(model.table(model.program.find_built_in(name)?));
            table(cues::in_scope(told("cue_phrase")?, told("cue_spelling")?, measured).into_iter())
        }
        BuiltIn::ValueReading => value_rows::readings(measured),
        BuiltIn::Recognized => recognized::rows(measured),
        BuiltIn::NearMiss => misses::rows(measured),
        BuiltIn::ValueLabel => labels::labels(measured),
        BuiltIn::ValueBox => labels::boxes(measured),
        BuiltIn::ValueDoubt => value_rows::doubts(measured),
        BuiltIn::BracketedValue => value_rows::bracketed(measured),
        _ => field_rows::rows(relation, measured)?,
    })
}

/// The event that a row of a built-in input, or the answer to a measured question, comes from.
pub fn place(relation: BuiltIn, row: &[Value], measured: &Measured) -> Option<LogLine> {
    let id = row.first()?.symbol();
    match relation {
        BuiltIn::Source
        | BuiltIn::SourceText
        | BuiltIn::SourceTime
        | BuiltIn::SourceField
        | BuiltIn::IsCurrent => Some(measured.source(id, row.get(1)?.symbol())?.place),
        BuiltIn::Request
        | BuiltIn::ListsInputs
        | BuiltIn::Shown
        | BuiltIn::RequestField
        | BuiltIn::RequestArg => Some(measured.request(id)?.place),
        BuiltIn::BadItem => Some(measured.request(row.get(1)?.symbol())?.receipt.as_ref()?.place),
        BuiltIn::Receipt
        | BuiltIn::ReceiptField
        | BuiltIn::Reply
        | BuiltIn::ReplyField
        | BuiltIn::ReplyFault
        | BuiltIn::LeftOut
        | BuiltIn::Outcome => Some(measured.request(id)?.receipt.as_ref()?.place),
        BuiltIn::Claim
        | BuiltIn::Leaf
        | BuiltIn::Within
        | BuiltIn::RowMatch
        | BuiltIn::Searched
        | BuiltIn::ClaimField
        | BuiltIn::Proposal
        | BuiltIn::Unquoted
        | BuiltIn::ValueMatch
        | BuiltIn::SpellingMatch
        | BuiltIn::RepeatedQuote
        | BuiltIn::CueInScope
        | BuiltIn::ValueReading
        | BuiltIn::ValueDoubt
        | BuiltIn::BracketedValue
        | BuiltIn::Verdict
        | BuiltIn::Refusal => Some(measured.claim(id)?.place),
        BuiltIn::CurrentMatch => Some(measured.current_source(measured.claim(id)?.source)?.place),
        // All else is measured in the claim's source.
        _ => {
            let claim = measured.claim(id)?;
            Some(measured.source(claim.source, claim.revision).map_or(claim.place, |source| source.place))
        }
    }
}

/// Each claim whose quote was found, with its match, and its place in the text as that reads.
fn found_quotes(measured: &Measured) -> impl Iterator<Item = (&Claim, QuoteMatch, (&str, Span))> {
    let claims = measured.log.claims.iter().zip(measured.quotes()).enumerate();
    claims.filter_map(|(position, (claim, found))| Some((claim, (*found)?, measured.reading(position)?)))
}

/// A reply that is read as claims is not kept.
fn raw_replies(requests: &[Request]) -> impl Iterator<Item = (Sym, Outcome, &str)> {
    let others = requests.iter().filter(|request| request.expects != Expects::Claims);
    others.filter_map(|request| {
        Some((request.id, request.outcome, request.receipt.as_ref()?.reply.as_deref()?))
    })
}

fn member_rows(id: Sym, object: &Json, symbols: &Symbols) -> Vec<[Value; 3]> {
    let members = pairs(object.members().iter().map(|(name, value)| ((&**name).into(), value.borrowed())));
    members
        .iter()
        .map(|(name, value)| [id.into(), Value::text(name, symbols), Value::text(value, symbols)])
        .collect()
}

/// Interns the few words that repeat down a column once each.
fn words(symbols: &Symbols) -> impl FnMut(&'static str) -> Value {
    let mut known: Vec<(&str, Value)> = Vec::new();
    move |word| {
        known.iter().find(|(other, _)| *other == word).map(|&(_, value)| value).unwrap_or_else(|| {
            known.push((word, Value::text(word, symbols)));
            known[known.len() - 1].1
        })
    }
}

fn fields<'a>(events: impl Iterator<Item = (Sym, &'a Fields)>) -> Table {
    table(events.flat_map(|(id, fields)| fields.iter().map(move |&(name, value)| [id, name, value])))
}

//! The rows of the built-in relations that say more about a value than its level.

use datalog::engine::Table;
use datalog::value::Value;
use documents::View;
use evidence::{Convention, has_accounting_style};
use hashbrown::HashMap;

use super::{Measured, table};
use crate::log::Source;

/// `value_reading`, which leaves brackets to [`bracketed`].
pub fn readings(measured: &Measured) -> Table {
    let text = |text: &str| Value::text(text, &measured.log.symbols);
    table(measured.log.claims.iter().zip(measured.values()).flat_map(|(claim, found)| {
        let readings = found.readings().filter(|&reading| reading != Convention::Brackets);
        readings.map(move |reading| [claim.id.into(), text(reading.into())])
    }))
}

/// `value_doubt`.
pub fn doubts(measured: &Measured) -> Table {
    table(measured.log.claims.iter().zip(measured.values()).filter_map(|(claim, found)| {
        Some([claim.id.into(), Value::text(found.doubt?.into(), &measured.log.symbols)])
    }))
}

/// `bracketed_value`. A source's style is looked for once, and only if a claim depends on it.
pub fn bracketed(measured: &Measured) -> Table {
    let text = |text: &str| Value::text(text, &measured.log.symbols);
    let mut styles = HashMap::new();
    let claims = measured.log.claims.iter().zip(measured.values()).enumerate();
    table(claims.filter_map(|(position, (claim, found))| {
        let is_negative = found.readings().any(|reading| reading == Convention::Brackets);
        let sign = if is_negative { "minus" } else { found.drops_brackets.then_some("none")? };
        let shows_style = |source: &Source| {
            Some(has_accounting_style(
                View::shown(source.text.as_deref().ok()?, measured.log.map_of(source)).text(),
            ))
        };
        let source = measured.reading(position).and(measured.source(claim.source, claim.revision));
        let is_accounting = source.is_some_and(|source| {
            *styles.entry((source.id, source.revision)).or_insert_with(|| shows_style(source) == Some(true))
        });
        Some([claim.id.into(), text(sign), text(if is_accounting { "accounting" } else { "other" })])
    }))
}

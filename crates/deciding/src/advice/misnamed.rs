//! Finds rows of the standard policy's tables that were surely meant to match a claim's property, and miss it.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use datalog::symbols::Sym;
use hashbrown::HashSet;
use unicode_normalization::UnicodeNormalization;
use words::shortened;

use crate::policy::Standard;
use crate::verdicts::Database;

/// Each with how many of its first columns are properties. A row that misses switches its check off.
const TABLES: [(Standard, usize); 7] = [
    (Standard::SingleValued, 1),
    (Standard::Reviewed, 1),
    (Standard::Judged, 1),
    (Standard::Required, 1),
    (Standard::ValueType, 1),
    (Standard::AddsUp, 2),
    (Standard::InOrder, 2),
];

/// Each of these is compared with every claimed property.
const MOST_UNCLAIMED: usize = 50;

/// A table's properties, by their [`spelling`].
type Listed = BTreeMap<String, BTreeSet<String>>;

/// At most one warning for each table.
pub fn misnamed_properties(database: &Database) -> Vec<String> {
    let (tables, log) = (&database.host.tables, database.log());
    let list = |(table, columns): (Standard, usize)| {
        let mut listed = Listed::new();
        for &property in
            tables.texts(table, database.program(), &log.symbols).iter().flat_map(|row| &row[..columns])
        {
            listed.entry(spelling(property)).or_default().insert(property.to_owned());
        }
        listed
    };
    let lists = tables.memo.properties.get_or_init(|| TABLES.map(list).into());
    let claimed = LazyCell::new(|| {
        let properties: HashSet<Sym> = log.claims.iter().map(|claim| claim.property).collect();
        properties.into_iter().map(|property| log.text(property)).collect()
    });
    let filled = TABLES.iter().zip(lists).filter(|(_, listed)| !listed.is_empty());
    filled.filter_map(|((table, _), listed)| warning(table.name(), listed, &claimed)).collect()
}

fn warning(name: &str, listed: &Listed, claimed: &HashSet<&str>) -> Option<String> {
    if listed.get(&spelling("*")).is_some_and(|properties| properties.contains("*")) {
        return Some(format!("`{name}` lists `*`, which matches any property only in `permits`"));
    }
    let all = listed.iter().flat_map(|(spelt, properties)| properties.iter().map(move |one| (spelt, one)));
    let unclaimed: Vec<_> =
        all.filter(|(_, one)| !claimed.contains(one.as_str())).take(MOST_UNCLAIMED).collect();
    let pairs = claimed.iter().filter_map(|&claimed| {
        let spelt = spelling(claimed);
        let meant = match listed.get(&spelt) {
            Some(alike) => alike.last().filter(|_| !alike.contains(claimed)),
            None => {
                let is_meant = |(other, one): &&(&String, &String)| {
                    is_one_slip(other, &spelt) || lacks_prefix(one, claimed)
                };
                unclaimed.iter().find(is_meant).map(|&(_, one)| one)
            }
        };
        Some((meant?, claimed))
    });
    let (listed, claimed) = pairs.min()?;
    let (listed, claimed) = (shortened(listed, 60), shortened(claimed, 60));
    Some(format!("`{name}` lists `{listed}`, which does not match the claims' `{claimed}`"))
}

/// `Liability cap` and `liability_cap` have the same.
fn spelling(property: &str) -> String {
    property.nfkc().flat_map(char::to_lowercase).filter(|letter| letter.is_alphanumeric()).collect()
}

/// As `amount` does for the `lines.amount` of a record.
fn lacks_prefix(listed: &str, claimed: &str) -> bool {
    claimed.strip_suffix(listed).is_some_and(|prefix| prefix.ends_with('.'))
}

/// Short names, and names such as `party1` and `party2`, differ by one letter on purpose.
fn is_one_slip(one: &str, other: &str) -> bool {
    let is_alike = one.len().abs_diff(other.len()) <= 2 && one.chars().count() >= 6;
    let endings = [one, other].map(|name| name.char_indices().last().map(|(at, _)| &name[..at]));
    is_alike && endings[0] != endings[1] && strsim::osa_distance(one, other) == 1
}

//! Finds rows of the standard policy's tables that were surely meant to match a claim's property, and miss it.

use hashbrown::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;
use words::shortened;

use super::Database;

/// Each with how many of its first columns are properties. A row that misses switches its check off.
const TABLES: [(&str, usize); 7] = [
    ("single_valued", 1),
    ("reviewed", 1),
    ("judged", 1),
    ("required", 1),
    ("value_type", 1),
    ("adds_up", 2),
    ("in_order", 2),
];

/// A longer table was not typed by hand, and must not cost each request a pass over it.
const MOST_ROWS: usize = 1000;

/// Each of these is compared with every claimed property.
const MOST_UNCLAIMED: usize = 50;

/// At most one warning for each table.
pub fn misnamed_properties(database: &Database) -> Vec<String> {
    let (program, log) = (database.program(), database.log());
    let warning = |(name, columns): (&str, usize)| {
        let table = Some(database.model.table(program.find_in_packs(name)?))
            .filter(|table| table.len() <= MOST_ROWS)?;
        let mut listed: Vec<&str> = (0..table.len())
            .flat_map(|row| &table.row(row)[..columns])
            .map(|cell| log.text(cell.symbol()))
            .collect();
        listed.first()?;
        if listed.contains(&"*") {
            return Some(format!("`{name}` lists `*`, which matches any property only in `permits`"));
        }
        let mut claimed: HashSet<&str> = log.claims.iter().map(|claim| log.text(claim.property)).collect();
        listed.sort_unstable();
        listed.dedup();
        let unclaimed: Vec<_> = listed.iter().filter(|&property| !claimed.remove(property)).collect();
        let unclaimed: Vec<_> =
            unclaimed.into_iter().take(MOST_UNCLAIMED).map(|&one| (spelling(one), one)).collect();
        let listed: HashMap<_, _> = listed.iter().map(|&property| (spelling(property), property)).collect();
        let pairs = claimed.into_iter().filter_map(|claimed| {
            let spelt = spelling(claimed);
            let mistyped =
                || unclaimed.iter().find(|(other, _)| is_one_slip(other, &spelt)).map(|(_, one)| one);
            Some((*listed.get(&spelt).or_else(mistyped)?, claimed))
        });
        let (listed, claimed) = pairs.min()?;
        let (listed, claimed) = (shortened(listed, 60), shortened(claimed, 60));
        Some(format!("`{name}` lists `{listed}`, which does not match the claims' `{claimed}`"))
    };
    TABLES.into_iter().filter_map(warning).collect()
}

/// `Liability cap` and `liability_cap` have the same.
fn spelling(property: &str) -> String {
    property.nfkc().flat_map(char::to_lowercase).filter(|letter| letter.is_alphanumeric()).collect()
}

/// Short names, and names such as `party1` and `party2`, differ by one letter on purpose.
fn is_one_slip(one: &str, other: &str) -> bool {
    let is_alike = one.len().abs_diff(other.len()) <= 2 && one.chars().count() >= 6;
    let endings = [one, other].map(|name| name.char_indices().last().map(|(at, _)| &name[..at]));
    is_alike && endings[0] != endings[1] && strsim::osa_distance(one, other) == 1
}

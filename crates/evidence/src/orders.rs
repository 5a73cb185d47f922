//! The order of a date's fields: which orders a date leaves open, and what a text shows of it.

use std::ops::Range;

use crate::chars::is_digit;
use crate::conventions::{Convention, ORDERS};
use crate::date;

/// The orders in which `text` starts with a day.
pub fn open_orders(text: &str) -> Vec<Convention> {
    let open = Vec::from_iter(
        ORDERS.iter().filter(|(_, order)| date::read_in(*order, text).is_some()).map(|(name, _)| *name),
    );
    // Nobody writes the 27th of November 2018 as `18-NOV-27`.
    let has_name =
        text.trim_start_matches(|c| is_digit(c) || "-/. ".contains(c)).starts_with(char::is_alphabetic)
            && text.split(['-', '/', '.', ' ']).nth(1).is_some_and(|it| it.starts_with(char::is_alphabetic));
    if has_name && open.len() > 1 { open[..1].to_vec() } else { open }
}

/// The orders that fit all dates of `text` whose fields `separator` parts, and the last date that ruled one out.
/// `None` where they rule out none, or all.
///
/// ```
/// use groundrules_evidence::{Convention, shown_orders};
///
/// assert_eq!(shown_orders("07/01/19 and 06/28/19", '/'), Some((vec![Convention::Mdy], 13..21)));
/// ```
pub fn shown_orders(text: &str, separator: char) -> Option<(Vec<Convention>, Range<usize>)> {
    let (mut shown, mut example) = (ORDERS.map(|(name, _)| name).to_vec(), None);
    let mut start = 0;
    for word in text.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != separator) {
        let date = word.trim_end_matches(|c| !is_digit(c));
        // Dates with their whole year first stand beside those of any order.
        let may_tell = date.len() >= 6
            && date.find(separator).is_some_and(|at| at <= 2)
            && date.split(separator).count() == 3
            && !date.contains(char::is_alphabetic);
        let open = if may_tell { open_orders(date) } else { Vec::new() };
        if !open.is_empty() && shown.iter().any(|order| !open.contains(order)) {
            shown.retain(|order| open.contains(order));
            example = Some(start..start + date.len());
        }
        start += word.len();
    }
    example.filter(|_| !shown.is_empty()).map(|example| (shown, example))
}

//! Tries the other ways to read a passage, for a value that its plain reading lacks. Rules say which ones count.

use std::ops::Range;

use strum::{IntoStaticStr, VariantArray};

use super::date::{FIRST_SHORT_YEAR, Order, When};
use super::decimal::Decimal;
use super::doubts::Doubt;
use super::passage::{Place, Read};
use super::tokens::Meaning;

/// Two digits for one of these years stand as often for a birth a century earlier.
const UNCLEAR_YEARS: Range<i16> = 2040..FIRST_SHORT_YEAR + 100;

/// A way to read a passage that the passage alone does not justify.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Reading {
    /// A date has its day first.
    Dmy,
    /// A date has its month first.
    Mdy,
    /// A date has its year first.
    Ymd,
    /// Brackets make a figure negative.
    Brackets,
    /// A doubt about a sign or a separator goes the other way.
    Doubtful,
}

/// The readings in which a passage of `text` says `wanted`, as one bit each, and where it does.
pub fn find(mut read: Read, wanted: &[Meaning], text: &str) -> Option<(u8, Place)> {
    let with_number = |change: fn(Decimal) -> Decimal| {
        let mut changed = wanted.to_vec();
        let mut numbers = changed
            .iter_mut()
            .filter_map(|meaning| if let Meaning::Number(number) = meaning { Some(number) } else { None });
        let (Some(number), None) = (numbers.next(), numbers.next()) else { return None };
        *number = change(number.clone());
        Some(changed)
    };
    let mut found = Vec::new();
    let is_negative =
        wanted.iter().any(|meaning| matches!(meaning, Meaning::Number(number) if number.is_negative()));
    if let Some(unsigned) = with_number(Decimal::negated).filter(|_| is_negative) {
        found.push((Reading::Brackets, read.best(&unsigned, |place| place.in_brackets)));
        found.push((Reading::Doubtful, read.best(&unsigned, |place| place.doubt == Some(Doubt::Sign))));
    }
    if let Some(pointed) = with_number(|number| number.times_ten_to(-3)) {
        let is_pointed = |place: &Place| place.doubt == Some(Doubt::Separator) && !place.in_brackets;
        let place =
            read.best(&pointed, is_pointed).filter(|place| text[place.bytes.0..place.bytes.1].contains('.'));
        found.push((Reading::Doubtful, place));
    }
    if wanted.iter().any(|meaning| matches!(meaning, Meaning::Date(When::Day(_)))) {
        for (reading, order) in
            [(Reading::Dmy, Order::Dmy), (Reading::Mdy, Order::Mdy), (Reading::Ymd, Order::Ymd)]
        {
            read.set_order(order);
            found.push((reading, find_days(&read, wanted, text)));
        }
    }
    let found = found.into_iter().filter_map(|(reading, place)| Some((1 << reading as u8, place?)));
    // Whichever reading a policy allows, it hears of a doubt that any of them has.
    found.reduce(|(these, this), (those, that)| (these | those, this.max(that)))
}

/// The place of dates whose years may have two digits.
fn find_days(read: &Read, wanted: &[Meaning], text: &str) -> Option<Place> {
    let unclear_year = |meaning: &Meaning| match meaning {
        Meaning::Date(When::Day(day)) => [day.year(), day.year().saturating_add(100)]
            .into_iter()
            .find(|year| UNCLEAR_YEARS.contains(year))
            .and_then(|year| day.with().year(year).build().ok()),
        _ => None,
    };
    let Some(year) = wanted.iter().find_map(unclear_year).map(|day| day.year() % 100) else {
        return read.best(wanted, |_| true);
    };
    let is_short = |place: &Place| {
        !["19", "20"]
            .iter()
            .any(|century| text[place.bytes.0..place.bytes.1].contains(&format!("{century}{year}")))
    };
    let later: Vec<Meaning> = wanted
        .iter()
        .map(|meaning| unclear_year(meaning).map_or(meaning.clone(), |day| Meaning::Date(When::Day(day))))
        .collect();
    let in_full = read.best(wanted, |_| true).filter(|place| !is_short(place));
    in_full.or_else(|| {
        Some(Place { doubt: Some(Doubt::Century), ..read.best(&later, |_| true).filter(is_short)? })
    })
}

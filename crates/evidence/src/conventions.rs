//! Tries the other ways to read a passage, for a value that its plain reading lacks. Rules say which ones count.

use std::ops::Range;

use strum::{IntoStaticStr, VariantArray};

use crate::date::{FIRST_SHORT_YEAR, Order, When};
use crate::decimal::Decimal;
use crate::doubts::Doubt;
use crate::marks;
use crate::passage::{Candidate, Read};
use crate::tokens::Meaning;

/// Two digits for one of these years stand as often for a birth a century earlier.
const UNCLEAR_YEARS: Range<i16> = 2040..FIRST_SHORT_YEAR + 100;

/// A way to read a passage that the passage alone does not justify.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Convention {
    /// A date has its day first.
    Dmy,
    /// A date has its month first.
    Mdy,
    /// A date has its year first.
    Ymd,
    /// Brackets make a figure negative.
    Brackets,
    /// A mark that may be a minus is one.
    Doubtful,
}

pub const ORDERS: [(Convention, Order); 3] =
    [(Convention::Dmy, Order::Dmy), (Convention::Mdy, Order::Mdy), (Convention::Ymd, Order::Ymd)];

/// The readings in which a passage of `text` says `wanted`, as one bit each; the power of ten that its figure then
/// lacks; and where it stands.
pub fn find(mut read: Read, wanted: &[Meaning], text: &str) -> Option<(u8, i8, Candidate)> {
    let mut numbers = wanted.iter().enumerate().filter_map(|(at, meaning)| Some((at, meaning.number()?)));
    if let (Some((at, number)), None) = (numbers.next(), numbers.next()) {
        let mut shifts =
            Vec::from_iter(read.tokens.iter().filter_map(|token| number.shift_from(token.meaning.number()?)));
        shifts.sort_by_key(|shift| shift.unsigned_abs());
        shifts.dedup();
        let found = shifts.into_iter().find_map(|shift| {
            let best = |number: Decimal, test: &dyn Fn(&Candidate) -> bool| {
                let mut wanted = wanted.to_vec();
                wanted[at] = Meaning::Number(number.times_ten_to((-shift).into()));
                read.best(&wanted, |place| {
                    test(place)
                        && (shift == 0
                            || marks::ways(&text[place.bytes.0..place.bytes.1], shift).next().is_some())
                })
            };
            let unsigned = |reading: Convention, test: &dyn Fn(&Candidate) -> bool| {
                Some((
                    1 << reading as u8,
                    number.is_negative().then(|| best(number.clone().negated(), test))??,
                ))
            };
            let signed = best(number.clone(), &|_| true).map(|place| (0, place));
            let found = signed.or_else(|| unsigned(Convention::Brackets, &|place| place.in_brackets));
            let found = found.or_else(|| {
                unsigned(Convention::Doubtful, &|place| {
                    matches!(place.doubt, Some(Doubt::Sign | Doubt::Symbol))
                })
            });
            found.map(|(readings, place)| (readings, shift, place))
        });
        if found.is_some() {
            return found;
        }
    }
    let mut found = Vec::new();
    if wanted.iter().any(|meaning| matches!(meaning, Meaning::Date(When::Day(_)))) {
        for (reading, order) in ORDERS {
            read.set_order(order);
            found.push((reading, find_days(&read, wanted, text)));
        }
    }
    let found = found.into_iter().filter_map(|(reading, place)| Some((1 << reading as u8, place?)));
    // Whichever reading a policy allows, it hears of a doubt that any of them has.
    found
        .reduce(|(these, this), (those, that)| (these | those, this.max(that)))
        .map(|(readings, place)| (readings, 0, place))
}

/// The place of dates whose years may have two digits.
fn find_days(read: &Read, wanted: &[Meaning], text: &str) -> Option<Candidate> {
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
    let is_short = |place: &Candidate| {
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
        Some(Candidate { doubt: Some(Doubt::Century), ..read.best(&later, |_| true).filter(is_short)? })
    })
}

//! The functions on times. All of them count in UTC.

use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use rust_decimal::prelude::ToPrimitive;

use super::compute::{Fault, WRONG_TYPE};
use crate::check::Function;
use crate::value::Datum::{self, Number, Text, Time};

const OUT_OF_RANGE: Fault = "a time before the year 0 or after 9999";

pub fn call(function: Function, arguments: &[Datum]) -> Result<Datum<'static>, Fault> {
    let date = |time: &Timestamp| TimeZone::UTC.to_datetime(*time).date();
    Ok(match (function, arguments) {
        (Function::SecondsBetween, [Time(from), Time(to)]) => {
            Number(to.duration_since(*from).as_secs().into())
        }
        (Function::DaysBetween, [Time(from), Time(to)]) => {
            Number((date(to).duration_since(date(from)).as_hours() / 24).into())
        }
        (Function::AddDays, [Time(time), Number(days)]) => {
            later(*time, days.to_i64().and_then(|days| Span::new().try_days(days).ok()))?
        }
        (Function::AddMonths, [Time(time), Number(months)]) => {
            later(*time, months.to_i64().and_then(|months| Span::new().try_months(months).ok()))?
        }
        (Function::Year, [Time(time)]) => Number(date(time).year().into()),
        (Function::Month, [Time(time)]) => Number(date(time).month().into()),
        (Function::Day, [Time(time)]) => Number(date(time).day().into()),
        (Function::Weekday, [Time(time)]) => Number(date(time).weekday().to_monday_one_offset().into()),
        (Function::Date, [Time(time)]) => Text(date(time).to_string().into()),
        _ => return Err(WRONG_TYPE),
    })
}

/// A day that a month lacks becomes its last.
fn later(time: Timestamp, by: Option<Span>) -> Result<Datum<'static>, Fault> {
    let later = by.and_then(|by| TimeZone::UTC.to_datetime(time).checked_add(by).ok());
    let later =
        later.filter(|later| later.year() >= 0).and_then(|later| TimeZone::UTC.to_timestamp(later).ok());
    later.map(Time).ok_or(OUT_OF_RANGE)
}

//! Times as programs log them.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

/// A count of seconds since 1970 has this many digits from 1973 to 5138, so a longer one has a finer unit.
const SECONDS_DIGITS: std::ops::RangeInclusive<usize> = 9..=11;

/// A time with its zone, one without in `zone`, or seconds, milli-, micro- or nanoseconds since 1970.
pub fn parse_time(text: &str, zone: Option<&TimeZone>) -> Option<Timestamp> {
    let text = text.trim();
    let local = || zone?.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    since_epoch(text).or_else(|| text.parse().ok()).or_else(local)
}

fn since_epoch(text: &str) -> Option<Timestamp> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let finer = [0, 3, 6, 9]
        .into_iter()
        .find(|finer| SECONDS_DIGITS.contains(&whole.len().saturating_sub(*finer)))?;
    let fraction = format!("{fraction:0<9}");
    Timestamp::from_nanosecond([whole, fraction.get(..9 - finer)?].concat().parse().ok()?).ok()
}

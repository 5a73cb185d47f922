//! Reads the time of day that follows a date.

pub use jiff::civil::Time;

use crate::chars::{split_run, strip_any};

/// The day and the time of a value such as `2025-04-09T14:35:00`, and whether it names a zone.
pub fn split(value: &str) -> Option<(&str, (Time, bool))> {
    let (day, rest) = value.split_at_checked("2025-04-09".len())?;
    day.parse::<jiff::civil::Date>().ok()?;
    let (time, zone) = read(rest.strip_prefix(['T', ' '])?)?;
    let zone = zone.strip_prefix('.').map_or(zone, |fraction| fraction.trim_start_matches('0'));
    (zone.is_empty() || zone == "Z" || zone.starts_with(['+', '-']) && zone.len() <= 6)
        .then_some((day, (time, !zone.is_empty())))
}

/// The time that `text` has right after a date, and what follows it.
pub fn after_day(text: &str) -> Option<(Time, &str)> {
    let text = text.trim_start_matches([' ', '\t', ',', '-', '–', 'T', '@']);
    read(strip_any(text, &["at ", "um ", "à ", "a las ", "alle ", "às ", "om "]).unwrap_or(text))
}

fn read(text: &str) -> Option<(Time, &str)> {
    let (clock, rest) = split_run(text, |c| c.is_ascii_digit() || c == ':');
    let parts: Vec<i8> = clock.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (&[hour, minute], seconds) = parts.split_first_chunk().filter(|(_, seconds)| seconds.len() < 2)?;
    let half = |names: &[&str]| {
        strip_any(rest.trim_start_matches(' '), names).filter(|rest| !rest.starts_with(char::is_alphabetic))
    };
    let (hour, rest) = match (half(&["am", "AM", "a.m."]), half(&["pm", "PM", "p.m."])) {
        (Some(rest), _) => (hour % 12, rest),
        (_, Some(rest)) => (hour % 12 + 12, rest),
        _ => (hour, rest),
    };
    Some((Time::new(hour, minute, seconds.first().copied().unwrap_or(0), 0).ok()?, rest))
}

//! Gives a person's correction the type of the leaf that it corrects.

use evidence::{Convention, Mark, lone_mark, meaning, open_orders, shown_mark, shown_orders};
use jiff::civil::Date;

use crate::files::Json;

/// `typed` as a database takes it in the place of `leaf`. What was copied from `source` is read as that writes it.
pub fn typed_like(leaf: &Json, typed: &str, source: &str) -> Result<String, &'static str> {
    let source = if source.contains(typed) { source } else { "" };
    match leaf {
        Json::Number(_) => number(typed, source).ok_or("a number, such as -1234.50"),
        Json::Bool(_) => match &*typed.to_lowercase() {
            "true" | "yes" => Ok("true".into()),
            "false" | "no" => Ok("false".into()),
            _ => Err("`true` or `false`"),
        },
        _ if is_date(leaf.text()) && typed.contains(char::is_numeric) => {
            date(typed, source).ok_or("a date, such as 2026-03-04")
        }
        _ => Ok(typed.to_owned()),
    }
}

fn is_date(text: &str) -> bool {
    text.parse::<Date>().is_ok_and(|day| day.to_string() == text)
}

fn number(typed: &str, source: &str) -> Option<String> {
    let has_comma =
        lone_mark(typed).is_some() && shown_mark(source).is_some_and(|(mark, _)| mark == Mark::Comma);
    let typed = if has_comma { typed.replace('.', "").replace(',', ".") } else { typed.to_owned() };
    let is_number = |text: &String| matches!(Json::parse(text), Ok(Json::Number(_)));
    // A currency, a unit or a percent sign may stand beside one figure.
    let bare = || {
        let meant = meaning(&typed).replace(|c: char| !c.is_alphanumeric() && !"-.() ".contains(c), "");
        let mut figures = meant.split(' ').filter(|word| !word.chars().all(char::is_alphabetic));
        figures.next().filter(|_| figures.next().is_none()).map(str::to_owned)
    };
    Some(typed.clone()).filter(is_number).or_else(|| bare().filter(is_number))
}

fn date(typed: &str, source: &str) -> Option<String> {
    let by_order = || {
        let separator = typed.chars().find(|c| "/.-".contains(*c))?;
        let mut orders = open_orders(typed);
        if let Some((shown, _)) = shown_orders(source, separator).filter(|_| orders.len() > 1) {
            orders.retain(|order| shown.contains(order));
        }
        let parts: Vec<i16> =
            typed.split(separator).map(|part| part.trim().parse().ok()).collect::<Option<_>>()?;
        let ((&[Convention::Dmy], &[day, month, year]) | (&[Convention::Mdy], &[month, day, year])) =
            (&*orders, &*parts)
        else {
            return None;
        };
        Date::new(year, month.try_into().ok()?, day.try_into().ok()?)
            .ok()
            .filter(|_| year >= 1000)
            .map(|day| day.to_string())
    };
    Some(meaning(typed)).filter(|day| is_date(day)).or_else(by_order)
}

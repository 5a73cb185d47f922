//! Reads calendar days and months in tidied text. It never guesses an order of fields.

use std::sync::LazyLock;

use jiff::civil::Date;

use super::chars::{digit, is_dash, is_digit, is_letter, rsplit_run, split_run};
use super::numerals;
use super::word_list::WordList;

/// Each month as a date has it, in the languages that `tests/sight` checks against CLDR.
const MONTHS: [&str; 12] = [
    "january jan januar jänner janvier janv enero ene gennaio gen janeiro januari января يناير stycznia ocak ianuarie ledna",
    "february feb februar février févr febrero febbraio fevereiro fev februari февраля فبراير lutego şubat februarie února",
    "march mar märz mär mrz mars marzo março maart mrt marts maret марта مارس marca mart martie března",
    "april apr avril avr abril abr aprile апреля أبريل kwietnia nisan aprilie dubna",
    "may mai mayo maggio mag maio mei maj мая مايو maja mayıs května",
    "june jun juni juin junio giugno giu junho июня يونيو czerwca haziran iunie června",
    "july jul juli juillet juil julio luglio lug julho июля يوليو lipca temmuz iulie července",
    "august aug août agosto ago augustus augusti agustus августа أغسطس sierpnia ağustos srpna",
    "september sep sept septembre septiembre settembre set setembro сентября سبتمبر września eylül septembrie září",
    "october oct oktober okt octobre octubre ottobre ott outubro out октября أكتوبر października ekim octombrie října",
    "november nov novembre noviembre novembro ноября نوفمبر kasım noiembrie listopadu listopada",
    "december dec dezember dez décembre déc diciembre dic dicembre dezembro desember декабря ديسمبر grudnia aralık decembrie prosince",
];

const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth \
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";

/// The eras of Japan and the calendar of Taiwan, each with the year before its first.
const ERAS: [(&str, i16); 7] = [
    ("令和", 2018),
    ("平成", 1988),
    ("昭和", 1925),
    ("大正", 1911),
    ("明治", 1867),
    ("民國", 1911),
    ("民国", 1911),
];

/// The order of a date's fields, which a source does not show by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Dmy,
    Mdy,
    Ymd,
}

/// Years of two digits are read into the century that starts here, as POSIX has it.
pub const FIRST_SHORT_YEAR: i16 = 1969;

/// What a date in a text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Day(Date),
    /// A whole month, by its first day.
    Month(Date),
    /// No day at all, or either of two.
    Unclear,
}

#[derive(Clone, Copy)]
enum Field {
    Year(i16),
    /// A day, or a month in digits.
    Small(i8),
    Month(i8),
}

/// The date that `text` starts with, and what follows it.
pub fn read(text: &str) -> Option<(When, &str)> {
    if text.starts_with(|c: char| c.is_ascii_graphic() && !c.is_ascii_digit()) {
        return read_words(text);
    }
    read_digits(text)
        .or_else(|| read_month(text))
        .or_else(|| read_east_asian(text))
        .or_else(|| read_words(text))
}

/// False where [`read_in`] finds no day in any order.
pub fn may_start(text: &str) -> bool {
    run_together(Order::Ymd, text).or_else(|| three_fields(text)).is_some()
}

/// The day that `text` starts with if its fields are in this order, and what follows it.
pub fn read_in(order: Order, text: &str) -> Option<(When, &str)> {
    use Field::{Month, Small, Year};
    let ([first, second, third], rest) = run_together(order, text).or_else(|| three_fields(text))?;
    let (year, month, of_month) = match order {
        Order::Dmy => (third, second, first),
        Order::Mdy => (third, first, second),
        Order::Ymd => (first, second, third),
    };
    let year = match year {
        Year(year) => common_year(year)?,
        Small(short) => FIRST_SHORT_YEAR + (i16::from(short) - FIRST_SHORT_YEAR).rem_euclid(100),
        Month(_) => return None,
    };
    let (Small(month) | Month(month), Small(of_month)) = (month, of_month) else { return None };
    // A year has two digits at the least, and so `1.2.3` is no date.
    let written = &text[..text.len() - rest.len()];
    let year_digits =
        if order == Order::Ymd { split_run(written, is_digit).0 } else { rsplit_run(written, is_digit).1 };
    (year_digits.chars().count() > 1).then_some((When::Day(Date::new(year, month, of_month).ok()?), rest))
}

/// `03/04/18`, `3-Apr-18` or `Apr 3, 18`.
fn three_fields(text: &str) -> Option<([Field; 3], &str)> {
    let (first, after_first) = field(text)?;
    let (second, after_second) = field(skip_link(after_first))?;
    let (third, rest) = field(skip_link(after_second))?;
    let separator = after_first.chars().next().filter(|&c| "/.-".contains(c));
    let in_digits = separator.is_some_and(|separator| {
        [after_first, after_second]
            .iter()
            .all(|text| text.strip_prefix(separator).is_some_and(|text| text.starts_with(is_digit)))
    });
    // In `3 April 10:30` and `3 April 12 people` the last number is no year.
    let is_named = matches!((first, second), (Field::Month(_), _) | (_, Field::Month(_)))
        && !rest.starts_with(':')
        && !(after_second.starts_with([' ', ','])
            && rest.trim_start_matches(' ').starts_with(char::is_lowercase));
    (in_digits || is_named).then_some(([first, second, third], rest))
}

/// Eight digits, as in `20180403`.
fn run_together(order: Order, text: &str) -> Option<([Field; 3], &str)> {
    let (run, rest) = Some(split_run(text, |c| c.is_ascii_digit())).filter(|(run, _)| run.len() == 8)?;
    let [a, b] = if order == Order::Ymd { [4, 6] } else { [2, 4] };
    Some(([digits(&run[..a])?.0, digits(&run[a..b])?.0, digits(&run[b..])?.0], rest))
}

/// Whether `at` parts the day or month of a date such as `2024-03-05` from the rest; the year may stand alone.
pub fn spans(text: &str, at: usize) -> bool {
    let start = text[..at].trim_end_matches(|c| is_digit(c) || is_dash(c)).len();
    let Some((_, rest)) = read_digits(&text[start..]) else { return false };
    let end = text.len() - rest.len();
    start < at && at < end && !is_year(&text[start..at]) && !is_year(&text[at..end])
}

/// Whether `head` or `tail` is the year of the date that the two spell, as in `25/03/2024` or `03/2024`.
pub fn parts_at_year(head: &str, tail: &str) -> bool {
    let whole = format!("{head}{tail}");
    // `1/2000` is as often a ratio.
    let date = read_digits(&whole).or_else(|| read_month(&whole).filter(|_| head.len() > 2));
    matches!(date, Some((_, ""))) && (is_year(head) || is_year(tail))
}

fn is_year(text: &str) -> bool {
    matches!(digits(text), Some((Field::Year(_), "")))
}

/// A month as `2024-03`. Only a whole value is read so: in a quote it could be a range of years.
pub fn iso_month(text: &str) -> Option<When> {
    let (year, month) = text.split_once('-').filter(|(_, month)| month.len() == 2)?;
    match (field(year)?, field(month)?) {
        ((Field::Year(year), ""), (Field::Small(month), "")) => {
            Date::new(year, month, 1).ok().map(When::Month)
        }
        _ => None,
    }
}

/// Thailand counts from 543 BC. The years of the Hijra have other months.
fn common_year(year: i16) -> Option<i16> {
    match year {
        ..1500 => None,
        2400..2700 => Some(year - 543),
        _ => Some(year),
    }
}

fn day(year: i16, month: i8, day: i8) -> When {
    Date::new(year, month, day).map_or(When::Unclear, When::Day)
}

/// Three numbers with the same separator between them.
fn read_digits(text: &str) -> Option<(When, &str)> {
    let (first, rest) = digits(text)?;
    let separator = rest.chars().next().filter(|&c| c == '/' || c == '.' || is_dash(c))?;
    let (second, rest) = digits(rest.strip_prefix(separator)?)?;
    let (third, rest) = digits(rest.strip_prefix(separator)?)?;
    let when = match (first, second, third) {
        (Field::Year(year), Field::Small(month), Field::Small(of_month)) => {
            (if separator == '-' { Some(year) } else { common_year(year) })
                .map_or(When::Unclear, |year| day(year, month, of_month))
        }
        (Field::Small(a), Field::Small(b), Field::Year(year)) => {
            match common_year(year).map(|year| (day(year, a, b), day(year, b, a))) {
                Some((When::Unclear, only) | (only, When::Unclear)) => only,
                Some((one, other)) if one == other => one,
                _ => When::Unclear,
            }
        }
        _ => return None,
    };
    Some((when, rest))
}

/// A month as `03/2024`.
fn read_month(text: &str) -> Option<(When, &str)> {
    let (Field::Small(month), rest) = digits(text)? else { return None };
    let (Field::Year(year), rest) = digits(rest.strip_prefix('/')?)? else { return None };
    Some((When::Month(Date::new(year, month, 1).ok()?), rest))
}

/// `2024年3月5日`, `二〇二四年三月五日` and `2024년 3월 5일`.
fn read_east_asian(text: &str) -> Option<(When, &str)> {
    fn marked<'a>(text: &'a str, marks: &[char]) -> Option<(Field, &'a str)> {
        let text = text.trim_start();
        let (field, rest) = digits(text)
            .or_else(|| numerals::read_year(text).map(|(year, rest)| (Field::Year(year), rest)))
            .or_else(|| numerals::read_small(text).map(|(small, rest)| (Field::Small(small), rest)))?;
        Some((field, rest.trim_start().strip_prefix(marks)?))
    }
    let in_era = || {
        let (zero, text) = ERAS.iter().find_map(|&(name, zero)| Some((zero, text.strip_prefix(name)?)))?;
        let (digits, after) = split_run(text.trim_start(), is_digit);
        let (year, rest) = match digits.parse::<u8>() {
            Ok(year) => (i16::from(year), after),
            _ => after
                .strip_prefix('元')
                .map(|rest| (1, rest))
                .or_else(|| numerals::read_small(after).map(|(year, rest)| (year.into(), rest)))?,
        };
        Some((Field::Year(zero + year), rest.trim_start().strip_prefix('年')?))
    };
    let is_wide = |text: &&str| {
        !text
            .trim_start_matches(|c: char| c.is_ascii_digit() || c.is_ascii_whitespace())
            .starts_with(|c: char| c.is_ascii_graphic())
    };
    let (Field::Year(year), rest) = marked(Some(text).filter(is_wide)?, &['年', '년']).or_else(in_era)?
    else {
        return None;
    };
    let (Field::Small(month), rest) = marked(rest, &['月', '월'])? else { return None };
    match marked(rest, &['日', '号', '일']) {
        Some((Field::Small(of_month), rest)) => Some((day(year, month, of_month), rest)),
        _ => Some((When::Month(Date::new(year, month, 1).ok()?), rest)),
    }
}

/// A date with the name of its month.
fn read_words(text: &str) -> Option<(When, &str)> {
    use Field::{Month, Small, Year};
    let (first, rest) = field(text)?;
    let (second, rest) = field(skip_link(rest))?;
    if let (Month(month), Year(year)) = (first, second) {
        return Some((When::Month(Date::new(year, month, 1).ok()?), rest));
    }
    let hyphenated = rest.starts_with('-');
    let (third, rest) = field(skip_link(rest))?;
    match (first, second, third) {
        (Small(of_month), Month(month), Year(year)) | (Month(month), Small(of_month), Year(year)) => {
            Some((day(year, month, of_month), rest))
        }
        (Year(year), Month(month), Small(of_month)) if hyphenated => Some((day(year, month, of_month), rest)),
        _ => None,
    }
}

/// Skips what stands between two fields: `, `, `-`, ` of `, ` day of `, ` de `.
fn skip_link(text: &str) -> &str {
    let text = text.strip_prefix('.').unwrap_or(text);
    let text = text.strip_prefix(' ').filter(|text| text.starts_with(',')).unwrap_or(text);
    let mut text = text.strip_prefix([',', '-', '/']).unwrap_or(text).trim_start();
    let (mut word, mut rest) = split_run(text, is_letter);
    for link in ["day", "of", "the", "de", "del"] {
        if word.eq_ignore_ascii_case(link) {
            text = rest.trim_start();
            (word, rest) = split_run(text, is_letter);
        }
    }
    text
}

/// The months, and the days that are one word, such as "third".
static NAMED: LazyLock<WordList<Field>> = LazyLock::new(|| {
    let months = (1..)
        .zip(MONTHS)
        .flat_map(|(month, names)| names.split(' ').map(move |name| (name, Field::Month(month))));
    let days =
        ORDINALS.split(' ').zip(1..).chain([("thirtieth", 30)]).map(|(name, day)| (name, Field::Small(day)));
    months.chain(days).collect()
});

fn field(text: &str) -> Option<(Field, &str)> {
    if let Some((number, rest)) = digits(text) {
        let (suffix, after) = split_run(rest, is_letter);
        let ordinal =
            ["st", "nd", "rd", "th", "er", "º"].iter().any(|known| suffix.eq_ignore_ascii_case(known));
        return Some((number, if ordinal { after } else { rest }));
    }
    let (word, rest) = split_run(text, is_letter);
    if word.len() < 3 {
        return None;
    }
    let tens = match word {
        _ if word.eq_ignore_ascii_case("twenty") => 20,
        _ if word.eq_ignore_ascii_case("thirty") => 30,
        _ => return Some((*NAMED.get(word)?, rest)),
    };
    let (ones, rest) = split_run(rest.strip_prefix(['-', ' '])?, is_letter);
    match NAMED.get(ones)? {
        Field::Small(ones @ ..10) => Some((Field::Small(tens + ones), rest)),
        _ => None,
    }
}

fn digits(text: &str) -> Option<(Field, &str)> {
    let (digits, rest) = split_run(text, is_digit);
    let (count, value) = digits
        .chars()
        .take(5)
        .filter_map(digit)
        .fold((0, 0), |(count, value), digit| (count + 1, value * 10 + digit));
    match count {
        1 | 2 => Some((Field::Small(value.try_into().ok()?), rest)),
        4 => Some((Field::Year(value.try_into().ok()?), rest)),
        _ => None,
    }
}

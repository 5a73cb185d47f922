//! A cell of a relation in 32 bits. Equal values have equal bits, so joins never look at text.

use std::borrow::Cow;
use std::cmp::Ordering;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::symbols::{Sym, Symbols};

/// Two bits of tag, then a small integer or the symbol of a canonical spelling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value(u32);

/// Past this many, the id of a text would run into the tag.
pub const MOST_TEXTS: usize = 1 << 30;

const TAG: u32 = 3 << 30;
const TEXT: u32 = 0;
const SMALL: u32 = 1 << 30;
const NUMBER: u32 = 2 << 30;
const TIME: u32 = 3 << 30;
/// Small integers are stored shifted up by this, which keeps their order.
const BIAS: i64 = 1 << 29;

/// A value, unpacked. An `int` and a `decimal` are both numbers, so `2` equals `2.0`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Datum<'a> {
    Number(Decimal),
    Time(Timestamp),
    Text(Cow<'a, str>),
}

impl From<Sym> for Value {
    fn from(symbol: Sym) -> Self {
        Self(symbol.index() as u32)
    }
}

impl Value {
    /// Stands in a possible row for a value that is not known yet. It reads as empty text.
    pub const BLANK: Self = Self(NUMBER);

    pub fn new(datum: &Datum, symbols: &Symbols) -> Self {
        let spelled = |tag: u32, text: &str| Self(tag | symbols.intern_shared(text).index() as u32);
        match datum {
            Datum::Text(text) => spelled(TEXT, text),
            Datum::Time(time) => spelled(TIME, &time.to_string()),
            Datum::Number(number) => match number.to_i64() {
                Some(whole) if number.is_integer() && (-BIAS..BIAS).contains(&whole) => {
                    Self(SMALL | (whole + BIAS) as u32)
                }
                _ => spelled(NUMBER, &number.normalize().to_string()),
            },
        }
    }

    pub fn text(text: &str, symbols: &Symbols) -> Self {
        symbols.intern_shared(text).into()
    }

    pub fn number(number: impl Into<Decimal>, symbols: &Symbols) -> Self {
        Self::new(&Datum::Number(number.into()), symbols)
    }

    pub fn datum(self, symbols: &Symbols) -> Datum<'_> {
        // Only `new` sets the tags, and it spells numbers and times so that they parse.
        match self.0 & TAG {
            TEXT => Datum::Text(symbols.text(self.symbol()).into()),
            SMALL => Datum::Number((i64::from(self.0 & !TAG) - BIAS).into()),
            NUMBER if self == Self::BLANK => Datum::Text("".into()),
            NUMBER => Datum::Number(symbols.text(self.symbol()).parse().unwrap_or_default()),
            _ => Datum::Time(symbols.text(self.symbol()).parse().unwrap_or_default()),
        }
    }

    /// The symbol of a value that is known to be text.
    pub fn symbol(self) -> Sym {
        Sym::from_index(self.0 & !TAG)
    }

    pub fn bits(self) -> u32 {
        self.0
    }

    /// Numbers and times by size, texts by code point.
    pub fn compare(self, other: Self, symbols: &Symbols) -> Ordering {
        if self == other || (self.0 & TAG == SMALL && other.0 & TAG == SMALL) {
            return self.0.cmp(&other.0);
        }
        self.datum(symbols).cmp(&other.datum(symbols))
    }

    /// Orders rows by their first difference.
    pub fn compare_rows(these: &[Self], those: &[Self], symbols: &Symbols) -> Ordering {
        let difference = these.iter().zip(those).find(|(this, that)| this != that);
        difference.map_or(Ordering::Equal, |(this, that)| this.compare(*that, symbols))
    }

    /// As it stands in a table.
    pub fn plain(self, symbols: &Symbols) -> Cow<'_, str> {
        self.datum(symbols).into_text()
    }

    /// As a rule would write it.
    pub fn literal(self, symbols: &Symbols) -> String {
        match self.datum(symbols) {
            _ if self == Self::BLANK => "?".to_owned(),
            Datum::Number(number) => number.to_string(),
            other => serde_json::Value::from(other.into_text()).to_string(),
        }
    }
}

impl<'a> Datum<'a> {
    pub fn owned(&self) -> Datum<'static> {
        match self {
            Self::Number(number) => Datum::Number(*number),
            Self::Time(time) => Datum::Time(*time),
            Self::Text(text) => Datum::Text(text.to_string().into()),
        }
    }

    pub fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.normalize().to_string().into(),
            Self::Time(time) => time.to_string().into(),
        }
    }
}

/// Why a text is not a number that rules can compute with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotANumber {
    NotPlain,
    /// It is a number all the same, so this must never count as "no".
    TooManyDigits,
}

/// Reads a plain decimal: an optional sign, digits, and perhaps a point with more digits.
pub fn parse_number(text: &str) -> Result<Decimal, NotANumber> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let significant = match unsigned.split_once('.') {
        None if is_digits(unsigned) => text,
        Some((whole, fraction)) if is_digits(whole) && is_digits(fraction) => {
            text.trim_end_matches('0').trim_end_matches('.')
        }
        _ => return Err(NotANumber::NotPlain),
    };
    Decimal::from_str_exact(significant).map_err(|_| NotANumber::TooManyDigits)
}

/// Reads an RFC 3339 time, or a `YYYY-MM-DD` date as its midnight in UTC.
pub fn parse_time(text: &str) -> Option<Timestamp> {
    if text.as_bytes().get(4) != Some(&b'-') {
        return None;
    }
    if text.len() == "YYYY-MM-DD".len() {
        return Some(text.parse::<Date>().ok()?.to_zoned_datetime(TimeZone::UTC).ok()?.timestamp());
    }
    text.parse().ok()
}

//! Exact numbers of any length, read from digits with the separators of several locales.

use std::borrow::Cow;
use std::fmt;

use compact_str::{CompactString, ToCompactString};
use smallvec::SmallVec;

use super::chars::{NO_BREAK_SPACE, digit, rsplit_run, split_run};

/// A number in one canonical form, so that equal numbers are equal values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    negative: bool,
    /// Without zeros at either end, and so empty for zero.
    digits: CompactString,
    exponent: i64,
}

impl Decimal {
    fn new(digits: &str, exponent: i64) -> Self {
        let (significant, zeros) = rsplit_run(digits, |c| c == '0');
        let digits = split_run(significant, |c| c == '0').1.into();
        Self { negative: false, digits, exponent: 0 }.times_ten_to(exponent + zeros.len() as i64)
    }

    pub fn whole(value: u128) -> Self {
        Self::new(&value.to_compact_string(), 0)
    }

    /// The number that `text` spells, unless it is no number or could be two.
    pub fn parse(text: &str) -> Option<Self> {
        let is_plain = text.bytes().all(|byte| byte.is_ascii() && byte != b'\n');
        let text: Cow<str> = if is_plain { text.into() } else { text.chars().map(ascii_form).collect() };
        if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
            let exponent: i32 = exponent.parse().ok()?;
            return Some(Self::parse(mantissa)?.times_ten_to(exponent.into()));
        }
        let (whole, fraction) = split_at_fraction(&text).unwrap_or_else(|| split_at_point(&text));
        let (separator, mut digits) = (separator(whole)?, CompactString::default());
        whole.split(|c| Some(c) == separator).chain([fraction]).for_each(|group| digits.push_str(group));
        let all_digits = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        all_digits.then(|| Self::new(&digits, -(fraction.len() as i64)))
    }

    pub fn times_ten_to(self, power: i64) -> Self {
        if self.digits.is_empty() { self } else { Self { exponent: self.exponent + power, ..self } }
    }

    pub fn negated(self) -> Self {
        Self { negative: !self.negative && !self.digits.is_empty(), ..self }
    }

    /// The power of ten that makes `other` as large as this, if one of a table's or a separator's does.
    pub fn shift_from(&self, other: &Self) -> Option<i8> {
        i8::try_from(self.exponent - other.exponent)
            .ok()
            .filter(|shift| self.digits == other.digits && matches!(shift, -3 | 0..=12))
    }

    pub fn is_negative(&self) -> bool {
        self.negative
    }

    /// The places before the point, and the digits. Sizes compare as the numbers do without their signs.
    pub fn size(&self) -> (i64, &str) {
        (
            if self.digits.is_empty() { i64::MIN } else { self.digits.len() as i64 + self.exponent },
            &self.digits,
        )
    }
}

/// As `-1234.5`, or with an exponent where that would take a long row of zeros.
impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const MOST_ZEROS: i64 = 64;
        let (sign, digits, places) = (if self.negative { "-" } else { "" }, &self.digits, self.size().0);
        let zeros = |count: i64| "0".repeat(count.unsigned_abs() as usize);
        match self.exponent {
            _ if digits.is_empty() => write!(formatter, "0"),
            exponent if exponent > MOST_ZEROS || places < -MOST_ZEROS => {
                write!(formatter, "{sign}{digits}e{exponent}")
            }
            exponent @ 0.. => write!(formatter, "{sign}{digits}{}", zeros(exponent)),
            _ if places <= 0 => write!(formatter, "{sign}0.{}{digits}", zeros(places)),
            _ => {
                let (whole, fraction) = digits.split_at(places as usize);
                write!(formatter, "{sign}{whole}.{fraction}")
            }
        }
    }
}

fn ascii_form(c: char) -> char {
    match c {
        '٫' | '·' => '.',
        '٬' | '，' | '\n' | NO_BREAK_SPACE => ' ',
        '−' | '–' => '-',
        _ => digit(c).and_then(|value| char::from_digit(value, 10)).unwrap_or(c),
    }
}

/// The whole part and the decimals of `1½` or `1 1/2`, for the common fractions that have finitely many.
fn split_at_fraction(text: &str) -> Option<(&str, &str)> {
    const FRACTIONS: [(char, &str, &str); 7] = [
        ('½', "1/2", "5"),
        ('¼', "1/4", "25"),
        ('¾', "3/4", "75"),
        ('⅛', "1/8", "125"),
        ('⅜', "3/8", "375"),
        ('⅝', "5/8", "625"),
        ('⅞', "7/8", "875"),
    ];
    let may_have_one = !text.is_ascii() || text.as_bytes().contains(&b'/');
    FRACTIONS.iter().take_while(|_| may_have_one).find_map(|&(glyph, spelt, decimals)| {
        let apart = |whole: &&str| whole.is_empty() || whole.ends_with([' ', '-']);
        let whole = text.strip_suffix(glyph).or_else(|| text.strip_suffix(spelt).filter(apart))?;
        Some((whole.trim_end_matches([' ', '-']), decimals))
    })
}

/// The whole part and the decimals. A lone comma before three digits groups; a lone point never does.
fn split_at_point(text: &str) -> (&str, &str) {
    let Some(at) = text.rfind(['.', ',']) else { return (text, "") };
    let (whole, mark, fraction) = (&text[..at], &text[at..=at], &text[at + 1..]);
    let lone = whole.bytes().all(|byte| byte.is_ascii_digit());
    let groups =
        !lone && whole.contains(mark) || (lone && mark == "," && fraction.len() == 3 && whole != "0");
    if groups { (text, "") } else { (whole, fraction) }
}

/// What groups a whole part in threes, or in the Indian way, if anything. `None` where it is no number.
fn separator(whole: &str) -> Option<Option<char>> {
    // A zero in front makes it a code, such as a postcode, that is not the same without it.
    if whole.len() > 1 && whole.starts_with('0') {
        return None;
    }
    let Some(separator) = whole.chars().find(|c| matches!(c, ',' | '.' | ' ' | '\'')) else {
        return Some(None);
    };
    let sizes: SmallVec<[usize; 8]> = whole.split(separator).map(str::len).collect();
    let [first, middle @ .., 3] = &sizes[..] else { return None };
    let grouped_by = |size| (1..=size).contains(first) && middle.iter().all(|&group| group == size);
    (grouped_by(3) || (separator == ',' && grouped_by(2))).then_some(Some(separator))
}

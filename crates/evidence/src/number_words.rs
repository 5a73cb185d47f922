//! Reads numbers that are spelt out in words, and the scale words after digits.

use super::chars::{is_digit, is_letter, rsplit_run, split_run};
use super::decimal::Decimal;
use super::number::WrittenNumber;
use super::numerals::{Part, add_up};
use super::vocabulary::{self, ANY, DIGITS, ENGLISH, FRENCH, Languages, is_known, look_up};

/// The word after one space or hyphen, in lower case and mended if a line's end split it; and the rest.
/// A number ends with its cell.
fn next_word(text: &str) -> (String, &str) {
    let text = text.strip_prefix(['-', '–']).unwrap_or(text);
    let (word, rest) =
        split_run(text.strip_prefix(|c: char| c.is_whitespace() && c != '\t').unwrap_or(text), is_letter);
    let mended =
        rest.strip_prefix("-\n").map(|wrapped| split_run(wrapped, is_letter)).and_then(|(end, rest)| {
            Some((format!("{word}{end}").to_lowercase(), rest))
                .filter(|(word, _)| !end.is_empty() && is_known(word))
        });
    mended.unwrap_or_else(|| (word.to_lowercase(), rest))
}

/// The words of one number, gathered from left to right.
struct Phrase<'a> {
    parts: Vec<Part>,
    languages: Languages,
    rest: &'a str,
}

impl Phrase<'_> {
    /// Takes in the next word, and any link before it, if the number goes on with them.
    fn grow(&mut self) -> Option<()> {
        use Part::{Count, Inexact, Scale};
        let last = *self.parts.last()?;
        let comma = self.rest.strip_prefix(',').filter(|_| matches!(last, Scale(3..)));
        let mut link = String::from(if comma.is_some() { "," } else { "" });
        let mut next = next_word(comma.unwrap_or(self.rest));
        while matches!(&*next.0, "and" | "a" | "of" | "y" | "et") && link.len() < 5 {
            link += &next.0;
            next = next_word(next.1);
        }
        let (word, rest) = next;
        let (part, languages) = match &*word {
            "first" | "second" if matches!(last, Count(20..)) => (Inexact, ENGLISH),
            "mil" if self.languages == DIGITS && matches!(&*next_word(rest).0, "millones" | "milhões") => {
                (Scale(3), DIGITS)
            }
            // A thousand in Spanish, a million in English slang, and a unit of length.
            "mil" if self.languages == DIGITS => (Inexact, DIGITS),
            "half" if link == "anda" && matches!(last, Scale(_)) => (Inexact, ANY),
            _ => look_up(&word)?,
        };
        let languages = Some(languages & self.languages).filter(|&shared| shared != 0)?;
        let french = languages & FRENCH != 0;
        let takes_ones = |count: u128| count.is_multiple_of(10) && (count >= 20 || french);
        // "two thirds", "one third", "two-third" and "twenty-third", but not "two third parties".
        let divides = word.ends_with('s')
            || word == "dozen"
            || self.rest.starts_with('-')
            || languages != ENGLISH
            || matches!(last, Count(1 | 20..) | Scale(_));
        match (last, &*link, part) {
            (Count(4), "", Count(20)) if french => *self.parts.last_mut()? = Count(80),
            (Count(tens @ (60 | 80)), "" | "et", Count(teen @ 10..20)) if french => {
                *self.parts.last_mut()? = Count(tens + teen);
            }
            // "between one hundred and two hundred" has two numbers.
            (Scale(_), "and" | ",", _)
                if look_up(&next_word(rest).0).is_some_and(|(next, _)| next == last) =>
            {
                return None;
            }
            (_, "", Scale(_)) | (Scale(_), "" | "and" | "," | ",and", Count(_)) => self.parts.push(part),
            (Count(_) | Scale(_), "", Inexact) if divides => self.parts.push(part),
            (Count(count), "" | "y" | "et", Count(1..10)) if takes_ones(count) => self.parts.push(part),
            (Count(100..), "", Count(..100)) => self.parts.push(part),
            // A year or a time of day: "nineteen eighty", "ten thirty".
            (Count(1..=20), "", Count(15..100)) | (Count(20), "", Count(10..15)) if !french => {
                self.parts.push(part)
            }
            (Scale(_), "anda", Inexact) | (Inexact, "a" | "ofa", Scale(_)) => self.parts.push(Inexact),
            _ => return None,
        }
        (self.languages, self.rest) = (languages, rest);
        Some(())
    }
}

/// Whether the first word may be one of a number. It turns most away before anything is made of them.
fn may_go_on(text: &str) -> bool {
    let (word, rest) = split_run(text, is_letter);
    let is_link = ["a", "and", "point"].iter().any(|link| word.eq_ignore_ascii_case(link));
    is_link || rest.starts_with("-\n") || is_known(word)
}

/// The number in words that `text` starts with.
pub fn read<'a>(before: &str, text: &'a str) -> Option<WrittenNumber<'a>> {
    if !text.starts_with(is_letter) || !may_go_on(text) {
        return None;
    }
    let (word, rest) = next_word(text);
    if let ("half", (article, rest)) = (&*word, next_word(rest))
        && let ("a", (scale, rest)) = (&*article, next_word(rest))
        && let Some((Part::Scale(power @ 6..), _)) = look_up(&scale)
    {
        return Some(WrittenNumber {
            value: Some(Decimal::whole(5).times_ten_to(i64::from(power) - 1)),
            rest,
        });
    }
    let scale_follows = || matches!(look_up(&next_word(rest).0), Some((Part::Scale(_), _)));
    let (first, languages) =
        if word == "a" && scale_follows() { (Part::Count(1), ENGLISH) } else { look_up(&word)? };
    let mut phrase = Phrase { parts: vec![first], languages: languages & !DIGITS, rest };
    while phrase.grow().is_some() {}
    let alone = phrase.rest.len() == rest.len();
    let previous = rsplit_run(before.trim_end(), is_letter).1;
    let pronoun = word == "one" && previous.eq_ignore_ascii_case("no");
    let doubtful = match first {
        // "several hundred" has no value, but French and Spanish say no "one" before their scales.
        Part::Scale(_) => alone || !matches!(&*word, "cent" | "mille" | "mil"),
        _ => alone && (pronoun || vocabulary::is_doubtful(&word, &next_word(rest).0)),
    };
    let whole = add_up(&phrase.parts).filter(|_| !doubtful);
    if let Some((decimals, rest)) = decimals(phrase.rest).filter(|_| phrase.languages & ENGLISH != 0) {
        let value = whole.and_then(|whole| Decimal::parse(&format!("{whole}.{decimals}")));
        return Some(scale(WrittenNumber { value, rest }));
    }
    Some(match skip_fraction(phrase.rest) {
        Some(rest) => scale(WrittenNumber { value: None, rest }),
        None => WrittenNumber { value: whole.map(Decimal::whole), rest: phrase.rest },
    })
}

/// What follows a fraction that belongs to the number before `text`: "and two thirds", "et demi", "Komma fünf".
fn skip_fraction(text: &str) -> Option<&str> {
    let (link, rest) = next_word(text);
    if matches!(&*link, "komma" | "virgule" | "coma") {
        let (word, rest) = next_word(rest);
        return is_known(&word).then_some(rest);
    }
    let rest = Some(rest.trim_start()).filter(|_| matches!(&*link, "and" | "et" | "y"))?;
    let (word, after) = next_word(rest);
    let counted = word == "a" || matches!(look_up(&word), Some((Part::Count(..10), _)));
    let (word, after) = if counted { next_word(after) } else { (word, after) };
    // "two and a third party" has no fraction.
    let is_fraction = matches!(look_up(&word), Some((Part::Inexact, _)))
        && (word != "third" || rest[..rest.len() - after.len()].contains('-'));
    is_fraction.then_some(after)
}

/// The digits that "point two five" or "and a half" stand for, and what follows those words.
fn decimals(text: &str) -> Option<(String, &str)> {
    let after = |text, wanted| Some(next_word(text)).filter(|(word, _)| word == wanted).map(|(_, rest)| rest);
    let half = |article| ["and", article, "half"].into_iter().try_fold(text, after);
    if let Some(rest) = half("a").or_else(|| half("one")) {
        return Some(("5".to_owned(), rest));
    }
    let (mut digits, mut rest) = (String::new(), after(text, "point")?);
    while let (word, after_word) = next_word(rest)
        && let Some((Part::Count(digit @ ..10), _)) = look_up(&word)
    {
        digits += &digit.to_string();
        rest = after_word;
    }
    (!digits.is_empty()).then_some((digits, rest))
}

/// Takes in the scale words that follow digits.
pub fn scale(number: WrittenNumber) -> WrittenNumber {
    if !may_go_on(number.rest.trim_start_matches(|c: char| c.is_whitespace() || "+-–".contains(c))) {
        return number;
    }
    if let Some((_, rest)) = decimals(number.rest) {
        return WrittenNumber { value: None, rest };
    }
    if let Some((word, rest)) = number.rest.strip_prefix('+').map(next_word)
        && matches!(look_up(&word), Some((Part::Scale(3..), _)))
    {
        return WrittenNumber { value: None, rest };
    }
    let mut phrase = Phrase { parts: vec![Part::Count(1)], languages: DIGITS, rest: number.rest };
    while phrase.grow().is_some() {}
    let power = add_up(&phrase.parts).and_then(u128::checked_ilog10);
    // "2 million 500 thousand" is one number, and neither of those two.
    let (digits, after_digits) = split_run(phrase.rest.trim_start_matches([' ', '\n']), is_digit);
    let (word, rest) = next_word(after_digits);
    let value = number.value.zip(power).map(|(value, power)| value.times_ten_to(power.into()));
    if let Some((Part::Scale(smaller), _)) = look_up(&word).filter(|_| !digits.is_empty())
        && Some(smaller) < power
    {
        let more = scale(WrittenNumber { value: Decimal::parse(digits), rest: after_digits });
        let whole = |value: Option<Decimal>| Some(Part::Count(value?.to_string().parse().ok()?));
        let sum =
            whole(value).zip(whole(more.value)).and_then(|(larger, smaller)| add_up(&[larger, smaller]));
        return WrittenNumber {
            value: sum.map(Decimal::whole),
            rest: if more.rest.len() < rest.len() { more.rest } else { rest },
        };
    }
    WrittenNumber { value, rest: phrase.rest }
}

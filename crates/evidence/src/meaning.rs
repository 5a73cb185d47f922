//! The one spelling of all values that say the same.

use super::chars::{is_currency, is_letter};
use super::date::When;
use super::tokens::{self, Meaning};

/// `value` with its numbers and dates in plain form, in lower case but for units, and evenly spaced.
///
/// ```
/// use groundrules_evidence::meaning;
///
/// assert_eq!(meaning("1,200.00"), meaning("twelve hundred"));
/// assert_eq!(meaning("Thirty (30) Days"), "30 days");
/// ```
pub fn meaning(value: &str) -> String {
    let mut spelling = String::with_capacity(value.len());
    for token in tokens::of_value(value) {
        let word = match token {
            Meaning::Number(number) => number.to_string(),
            Meaning::Date(When::Day(day)) => day.to_string(),
            Meaning::Date(When::Month(first)) => first.strftime("%Y-%m").to_string(),
            Meaning::Date(When::Unclear) => continue,
            Meaning::Text(text) => text.into(),
        };
        if needs_space(&spelling, &word) {
            spelling.push(' ');
        }
        spelling += &word;
    }
    spelling
}

/// A number stands apart from all but its currency and its `%`, so that `1 . 5` does not become `1.5`.
fn needs_space(before: &str, word: &str) -> bool {
    let by_number = before.ends_with(char::is_numeric) || word.ends_with(char::is_numeric);
    let between_words = before.ends_with(is_letter) && word.starts_with(is_letter);
    !before.is_empty() && (between_words || (by_number && !before.ends_with(is_currency) && word != "%"))
}

#[cfg(test)]
mod tests {
    use super::meaning;

    #[test]
    fn equal_values_have_one_spelling() {
        for (spelling, values) in [
            ("1200", &["1,200", "1200.0", "1.200,00", " +1 200 ", "1.2k", "twelve hundred"][..]),
            ("-0.05", &["−.050", "minus 0,05", "-5e-2"]),
            ("0", &["0.00", "-0", "zero"]),
            ("1e900", &["10e899"]),
            ("$1200", &["$ 1,200.00"]),
            ("5%", &["five per cent", "5.0 %"]),
            ("2024-03-03", &["3 March 2024", "2024/03/03"]),
            ("2024-03", &["March 2024"]),
            ("o'brien", &["O’Brien"]),
            ("n/a", &["N/A"]),
            ("not able", &["Not\n able"]),
        ] {
            values
                .iter()
                .chain([&spelling])
                .for_each(|value| assert_eq!(meaning(value), spelling, "{value}"));
        }
    }

    #[test]
    fn other_values_stay_apart() {
        for (one, other) in [
            ("1 . 5", "1.5"),
            ("- 5", "-5"),
            ("01234", "1234"),
            ("5 mW", "5 MW"),
            ("5 m", "5 M"),
            ("E11.9", "E11.90"),
            ("$5", "€5"),
            ("03/04/2024", "04/03/2024"),
            ("not able", "notable"),
        ] {
            assert_ne!(meaning(one), meaning(other));
        }
    }
}

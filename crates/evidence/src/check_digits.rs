//! The check digits of common codes.

/// The kinds of code that `value` has the form of, but not the check digits: `iban`, `lei`, `isin`, `gtin` or `card`.
///
/// ```
/// use groundrules_evidence::failed_checks;
///
/// assert!(failed_checks("AT61 1904 3002 3457 3201").is_empty());
/// assert!(failed_checks("AT61 1904 3002 3457 3210").contains(&"iban"));
/// ```
pub fn failed_checks(value: &str) -> Vec<&'static str> {
    let is_in_code = |byte: u8| byte.is_ascii_digit() || byte.is_ascii_uppercase() || b" -".contains(&byte);
    if !(8..=44).contains(&value.len()) || !value.bytes().all(is_in_code) {
        return Vec::new();
    }
    let code = value.replace([' ', '-'], "");
    // A letter counts as two digits, from 10 for A.
    let digits = |code: &str| {
        Vec::from_iter(
            code.chars()
                .filter_map(|c| c.to_digit(36))
                .flat_map(|it| [(it > 9).then_some(it / 10), Some(it % 10)])
                .flatten(),
        )
    };
    let fits_97 = |code: &str| digits(code).iter().fold(0, |rest, digit| (rest * 10 + digit) % 97) == 1;
    let fits_10 = |odd: fn(u32) -> u32| {
        digits(&code)
            .iter()
            .rev()
            .enumerate()
            .map(|(at, &digit)| if at % 2 == 1 { odd(digit) } else { digit })
            .sum::<u32>()
            % 10
            == 0
    };
    let luhn = || fits_10(|digit| 2 * digit % 10 + digit / 5);
    let letters = code.bytes().take_while(u8::is_ascii_uppercase).count();
    let is_digits = code.bytes().all(|byte| byte.is_ascii_digit());
    let checks = [
        (
            "iban",
            letters == 2 && (15..=34).contains(&code.len()) && !fits_97(&[&code[4..], &code[..4]].concat()),
        ),
        ("lei", code.len() == 20 && letters != 2 && !fits_97(&code)),
        ("isin", letters >= 2 && code.len() == 12 && !luhn()),
        ("gtin", is_digits && matches!(code.len(), 8 | 12..=14) && !fits_10(|digit| 3 * digit)),
        ("card", is_digits && (13..=19).contains(&code.len()) && !luhn()),
    ];
    checks.into_iter().filter(|check| check.1).map(|check| check.0).collect()
}

//! Reads the scale that a caption or a header states for the figures under it.

use crate::chars::is_currency;
use crate::numerals::Part;
use crate::{money, vocabulary};

const PLURALS: [(i8, &[&str]); 5] = [
    (
        3,
        &[
            "thousands",
            "tausenden",
            "milliers",
            "miles",
            "migliaia",
            "milhares",
            "duizenden",
            "duizendtallen",
        ],
    ),
    (5, &["lakhs"]),
    (6, &["millions", "miljoenen"]),
    (7, &["crores"]),
    (9, &["billions", "miljarden"]),
];
const EAST_ASIAN: [(i8, &str); 4] = [
    (6, "百万円 百万元 百萬元 백만원"),
    (3, "千円 千元 천원"),
    (4, "万円 万元 萬元"),
    (8, "億円 亿元 億元 억원"),
];
const CURRENCIES: &str = "dollars euro euros pounds francs yen reais pesos rupees u.s us shares";

/// The powers of ten that a text states, as in "(In millions)", "EUR'000", "TEUR" or "$m". "5 million" states none.
///
/// ```
/// use groundrules_evidence::stated_scales;
///
/// assert_eq!(stated_scales("(Dollars in millions, shares in thousands)"), [6, 3]);
/// assert_eq!(stated_scales("Sales rose to $5 million in millions of homes"), []);
/// ```
pub fn stated_scales(text: &str) -> Vec<i8> {
    let lists = |list: &str, word: &str| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word));
    let is_money = |word: &str| {
        word.chars().count() <= 3 && word.ends_with(is_currency)
            || money::is_word(word)
            || lists(CURRENCIES, word.trim_start_matches("d'"))
    };
    let words = text
        .split(|c: char| c.is_whitespace() || "()[];:/（）：".contains(c))
        .map(|word| word.trim_end_matches(['.', ',']));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let power = |at: usize| {
        let near = |offset: isize| words.get(at.wrapping_add_signed(offset)).copied().unwrap_or_default();
        let word = near(0);
        if near(-1).ends_with(char::is_numeric) && !crate::number::starts_year(near(-1))
            || near(1).starts_with(char::is_numeric) && !crate::number::starts_year(near(1))
        {
            return None;
        }
        let (currency, bare) = money::split(word);
        let bare = if currency.is_empty() { word.trim_end_matches(is_currency) } else { bare };
        let has_money = || bare.len() < word.len() || is_money(near(-1)) || is_money(near(1));
        let is_led = || lists("in en em x ×", near(-1)) && (!lists("of de di", near(1)) || is_money(near(2)));
        let plural = || PLURALS.iter().find(|(_, list)| list.iter().any(|it| it.eq_ignore_ascii_case(bare)));
        match (bare.trim_start_matches(['\'', '’']), vocabulary::look_up(bare)) {
            _ if !word.is_ascii()
                && !word.contains(char::is_numeric)
                && let Some((power, _)) = EAST_ASIAN.iter().find(|(_, list)| {
                    list.split(' ')
                        .any(|unit| word == unit || word.ends_with(unit) && word.contains(['位', '위']))
                }) =>
            {
                Some(*power)
            }
            _ if let Some((power, _)) = money::scaled(word) => i8::try_from(power).ok(),
            ("000", _) => (has_money() || is_led() || bare.len() > 3).then_some(3),
            ("000s" | "000's", _) => Some(3),
            ("1.000" | "1,000" | "1000", _) => {
                (lists("x ×", near(-1)) || is_led() && is_money(near(1))).then_some(3)
            }
            ("k" | "K", _) => (has_money() && words.len() < 6).then_some(3),
            ("m" | "M" | "mm" | "MM", _) => (has_money() && words.len() < 6).then_some(6),
            ("miles" | "Miles" | "MILES", _) => (near(-1) == "en").then_some(3),
            (_, Some((Part::Scale(power @ 3..=9), _))) => {
                (is_led() || has_money() || words.len() == 1).then_some(power as i8)
            }
            _ => plural().map(|(power, _)| *power).filter(|_| {
                is_led() || has_money() || words.len() == 1 || lists("of", near(1)) && is_money(near(2))
            }),
        }
    };
    let mut powers = Vec::from_iter((0..words.len()).filter_map(power));
    powers.dedup();
    powers
}

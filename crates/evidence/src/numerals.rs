//! Reads Chinese and Japanese numerals, and the Korean and Thai scales after digits. Also adds up the parts
//! of any number that is spelt out.

use super::chars::{is_digit, is_hangul, split_run, strip_any};
use super::decimal::Decimal;
use super::number::WrittenNumber;

/// A piece of a number that is spelt out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Count(u128),
    /// Multiplies the smaller parts before it by this power of ten.
    Scale(u32),
    /// Belongs to the number, but leaves it without an exact value: "thirds", "dozen".
    Inexact,
}

/// The value of `parts`, if each fills only places that those before it left empty.
pub fn add_up(parts: &[Part]) -> Option<u128> {
    let mut terms: Vec<u128> = Vec::new();
    for &part in parts {
        let term = match part {
            Part::Count(count) => count,
            Part::Scale(power) => {
                let scale = 10u128.checked_pow(power)?;
                let larger = terms.iter().rposition(|&term| term >= scale).map_or(0, |at| at + 1);
                // `2000万` and "ten thousand thousand" scale what is no smaller than the scale.
                let scaled = terms.split_off(if larger == 1 && parts.len() == 2 { 0 } else { larger });
                scale.checked_mul(if scaled.is_empty() { 1 } else { sum(&scaled)? })?
            }
            Part::Inexact => return None,
        };
        terms.push(term);
    }
    sum(&terms)
}

fn sum(terms: &[u128]) -> Option<u128> {
    let fits = |pair: &[u128]| {
        let places = 10u128.checked_pow(pair[1].checked_ilog10().unwrap_or(0) + 1);
        pair[0] > pair[1] && places.is_some_and(|places| pair[0].is_multiple_of(places))
    };
    terms.windows(2).all(fits).then(|| terms.iter().try_fold(0u128, |sum, &term| sum.checked_add(term)))?
}

/// The number in Han numerals that `text` starts with.
pub fn read<'a>(before: &str, text: &'a str) -> Option<WrittenNumber<'a>> {
    let (first, rest) = next_part(text).filter(|_| !text.starts_with(is_hangul))?;
    // `万一`, `统一` and `三星` are ordinary words, so one numeral needs a measure word to be a number.
    let counts = rest.starts_with(|c| "年月日天个個次人名元岁歳倍份位件条周章项種种家か回円".contains(c));
    let mut parts = vec![first];
    let WrittenNumber { value, rest } = read_on(&mut parts, rest);
    let stands_alone = before.is_empty() && rest.is_empty();
    let is_number =
        matches!(first, Part::Count(_) | Part::Scale(1)) && (parts.len() > 1 || counts || stands_alone);
    // "Dozens", "thirty-odd", "three and a half".
    let vague = (first == Part::Scale(1) && before.ends_with(['数', '數', '几', '幾']))
        || rest.starts_with(['多', '余', '餘', '几', '幾'])
        || strip_any(rest, &["个半", "個半", "年半", "天半"]).is_some();
    Some(with_change(WrittenNumber { value: value.filter(|_| is_number && !vague), rest }))
}

/// Takes in the jiao and fen after an amount of yuan.
pub fn with_change(number: WrittenNumber) -> WrittenNumber {
    fn coins(text: &str, name: char) -> Option<(u128, &str)> {
        let digit = || Some((Part::Count(text.chars().next()?.to_digit(10)?.into()), &text[1..]));
        let (Part::Count(count), rest) = next_part(text).or_else(digit)? else { return None };
        Some((count, rest.strip_prefix(name)?))
    }
    let Some(change) = number.rest.strip_prefix(['元', '圆', '圓', '块']) else { return number };
    let change = change.trim_start_matches('零');
    let (jiao, rest) = coins(change, '角').unwrap_or((0, change));
    let (fen, rest) = coins(rest, '分').unwrap_or((0, rest));
    if rest.len() == change.len() {
        return number;
    }
    WrittenNumber {
        value: number.value.and_then(|yuan| Decimal::parse(&format!("{yuan}.{jiao}{fen}"))),
        rest,
    }
}

/// Takes in the scale after `digits`, as in `2.5万` or `1億2000万`; gives the number back if there is none.
pub fn scale<'a>(digits: &str, number: WrittenNumber<'a>) -> Result<WrittenNumber<'a>, WrittenNumber<'a>> {
    let text = number.rest.strip_prefix(' ').filter(|text| !text.starts_with(is_hangul));
    let text = text.unwrap_or(number.rest);
    // `2余万` is twenty thousand and some.
    if let Some((Part::Scale(_), rest)) = text.strip_prefix(['多', '余', '餘']).and_then(next_part) {
        return Ok(WrittenNumber { value: None, rest });
    }
    let thai = || {
        let scales = [("หมื่น", 4), ("แสน", 5), ("ล้าน", 6), ("พันล้าน", 9)];
        let (power, rest) =
            scales.iter().find_map(|&(word, power)| Some((power, text.strip_prefix(word)?)))?;
        Some(
            rest.strip_prefix("ล้าน")
                .map_or((Part::Scale(power), rest), |rest| (Part::Scale(power + 6), rest)),
        )
    };
    let Some((Part::Scale(power), rest)) = next_part(text).or_else(thai) else { return Err(number) };
    let mut parts = vec![digits.parse().map_or(Part::Inexact, Part::Count), Part::Scale(power)];
    let whole = read_on(&mut parts, rest);
    let only_scales = parts[1..].iter().try_fold((0, 0), |(sum, last), part| match *part {
        Part::Scale(power) if power > last => Some((sum + power, power)),
        _ => None,
    });
    let scaled = only_scales.and_then(|(power, _)| Some(number.value?.times_ten_to(power.into())));
    Ok(with_change(WrittenNumber { value: scaled.or(whole.value), rest: whole.rest }))
}

/// Adds the parts at the start of `text` to those already read.
fn read_on<'a>(parts: &mut Vec<Part>, mut text: &'a str) -> WrittenNumber<'a> {
    loop {
        let after_scale = matches!(parts.last(), Some(Part::Scale(_)));
        // Korean has a space after each large scale: `1억 2천만`.
        let is_spaced = |rest: &&str| {
            let (digits, rest) = split_run(rest, is_digit);
            let next = next_part(rest).filter(|_| !digits.is_empty() && rest.starts_with(is_hangul));
            matches!((parts.last(), next), (Some(Part::Scale(last @ 4..)), Some((Part::Scale(next), _))) if next < *last)
        };
        let (digits, after_digits) =
            split_run(text.strip_prefix(' ').filter(is_spaced).unwrap_or(text), is_digit);
        let divided = strip_any(text, &["点", "點", "分之", "分の"]);
        let next = match divided {
            Some(rest) if next_part(rest).is_some() => Some((Part::Inexact, rest)),
            _ if after_scale && !digits.is_empty() => {
                Some((digits.parse().map_or(Part::Inexact, Part::Count), after_digits))
            }
            _ => next_part(text),
        };
        let Some((part, rest)) = next else { break };
        parts.push(part);
        text = rest;
    }
    // `三万五` is 35,000 in Chinese and 30,005 in Japanese.
    let clipped = matches!(parts[..], [.., Part::Scale(2..), Part::Count(1..=9)]);
    let filler = |at: usize| at > 0 && parts[at] == Part::Count(0) && matches!(parts[at - 1], Part::Scale(_));
    let spoken: Vec<Part> = (0..parts.len()).filter(|&at| !filler(at)).map(|at| parts[at]).collect();
    WrittenNumber { value: add_up(&spoken).filter(|_| !clipped).map(Decimal::whole), rest: text }
}

/// A year in Han numerals, which is spelt digit by digit, and what follows it.
pub fn read_year(text: &str) -> Option<(i16, &str)> {
    (0..4).try_fold((0, text), |(year, rest), _| match next_part(rest)? {
        (Part::Count(digit), rest) => Some((year * 10 + i16::try_from(digit).ok()?, rest)),
        _ => None,
    })
}

/// A month or a day in Han numerals, and what follows it.
pub fn read_small(text: &str) -> Option<(i8, &str)> {
    let (mut parts, mut rest) = (Vec::new(), text);
    while let Some((part, after)) = next_part(rest).filter(|_| parts.len() < 3) {
        parts.push(part);
        rest = after;
    }
    Some((add_up(&parts).filter(|&value| value > 0)?.try_into().ok()?, rest))
}

fn next_part(text: &str) -> Option<(Part, &str)> {
    let mut chars = text.chars();
    let (numeral, rest) = (chars.next()?, chars.as_str());
    let part = match numeral {
        // As the prefixes kilo and mega they belong to the unit.
        '千' | '兆' if rest.starts_with(['克', '米', '瓦', '卡', '焦', '伏', '帕', '赫', '字']) => {
            return None;
        }
        '零' | '〇' => Part::Count(0),
        '一' | '壹' => Part::Count(1),
        '二' | '两' | '兩' | '贰' => Part::Count(2),
        '三' | '叁' => Part::Count(3),
        '四' | '肆' => Part::Count(4),
        '五' | '伍' => Part::Count(5),
        '六' | '陆' => Part::Count(6),
        '七' | '柒' => Part::Count(7),
        '八' | '捌' => Part::Count(8),
        '九' | '玖' => Part::Count(9),
        '十' | '拾' | '십' => Part::Scale(1),
        '百' | '佰' | '백' => Part::Scale(2),
        '千' | '仟' | '천' => Part::Scale(3),
        '万' | '萬' | '만' => Part::Scale(4),
        '亿' | '億' | '억' => Part::Scale(8),
        '兆' => Part::Scale(12),
        // Without the currency it is "article", as in `제3조`.
        '조' if rest.trim_start().starts_with('원') => Part::Scale(12),
        _ => return None,
    };
    Some((part, rest))
}

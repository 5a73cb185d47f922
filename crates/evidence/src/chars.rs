//! Classes of characters, and the runs that they form. It knows nothing of words or numbers.

use unicode_normalization::char::is_combining_mark;

pub const SOFT_HYPHEN: char = '\u{ad}';
pub const NO_BREAK_SPACE: char = '\u{a0}';
pub const MINUS: char = '\u{2212}';

/// Leaves no trace in print: zero-width characters, direction marks, variation selectors, the tatweel.
pub fn is_invisible(c: char) -> bool {
    matches!(c, SOFT_HYPHEN | '\u{34f}' | '\u{61c}' | '\u{640}' | '\u{180e}' | '\u{2060}' | '\u{feff}')
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2066}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}')
}

pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// One of the four dashes that `glyphs` reduces all others to.
pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '–' | '—' | MINUS)
}

pub fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20c0}')
}

/// Forms one letter or syllable with what stands before it.
pub fn is_mark(c: char) -> bool {
    let vowel_or_final_jamo = matches!(c, '\u{1160}'..='\u{11ff}');
    c >= '\u{300}' && (vowel_or_final_jamo || is_combining_mark(c))
}

/// Of a script written without spaces: Thai, Lao, Tibetan, Burmese, Khmer, kana and Han.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{fff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
        || matches!(c, '\u{2e80}'..='\u{312f}' | '\u{31f0}'..='\u{31ff}' | '\u{3400}'..='\u{9fff}')
        || matches!(c, '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

pub fn is_hangul(c: char) -> bool {
    matches!(c, '\u{1100}'..='\u{11ff}' | '\u{ac00}'..='\u{d7a3}')
}

/// A letter, or a mark on one, of a script that puts spaces between its words.
#[inline]
pub fn is_letter(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_alphabetic() } else { is_other_letter(c) }
}

#[inline(never)]
fn is_other_letter(c: char) -> bool {
    matches!(c, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ɏ')
        || !is_currency(c) && !is_unspaced(c) && !is_raised_letter(c) && (c.is_alphabetic() || is_mark(c))
}

/// It marks a footnote, and so is no part of the word or number before it.
fn is_raised_letter(c: char) -> bool {
    matches!(c, 'ʰ'..='ʸ' | 'ˡ'..='ˣ' | 'ᴬ'..='ᵡ' | 'ᶜ' | 'ᶠ' | 'ᶻ' | 'ⁱ')
}

pub fn is_letter_or_number(c: char) -> bool {
    is_letter(c) || c.is_numeric()
}

/// The value of a decimal digit in one of the scripts whose digits are in common use.
pub fn digit(c: char) -> Option<u32> {
    const ZEROS: [char; 17] =
        ['٠', '۰', '०', '০', '੦', '૦', '୦', '௦', '౦', '೦', '൦', '๐', '໐', '༠', '၀', '០', '０'];
    if c < ZEROS[0] {
        return c.to_digit(10);
    }
    ZEROS.iter().map(|&zero| u32::from(c).wrapping_sub(zero.into())).find(|&value| value < 10)
}

#[inline]
pub fn is_digit(c: char) -> bool {
    c.is_ascii_digit() || !c.is_ascii() && digit(c).is_some()
}

pub fn is_superscript(c: char) -> bool {
    matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁻')
}

pub fn is_fraction(c: char) -> bool {
    matches!(c, '¼'..='¾' | '⅐'..='⅞')
}

/// The run of one class at the start of `text`, and the rest.
#[inline]
pub fn split_run(text: &str, class: impl Fn(char) -> bool) -> (&str, &str) {
    let end = text.bytes().position(|byte| !byte.is_ascii() || !class(byte.into())).unwrap_or(text.len());
    let may_go_on = text.as_bytes().get(end).is_some_and(|byte| !byte.is_ascii());
    text.split_at(if may_go_on { text.len() - text[end..].trim_start_matches(class).len() } else { end })
}

/// What precedes the run of one class at the end of `text`, and that run.
#[inline]
pub fn rsplit_run(text: &str, class: impl Fn(char) -> bool) -> (&str, &str) {
    match text.bytes().rposition(|byte| !byte.is_ascii() || !class(byte.into())) {
        Some(last) if !text.as_bytes()[last].is_ascii() => {
            text.split_at(text[..=last].trim_end_matches(class).len())
        }
        last => text.split_at(last.map_or(0, |last| last + 1)),
    }
}

/// What follows the first of `prefixes` that `text` starts with.
#[inline]
pub fn strip_any<'a>(text: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    let starts_alike = |prefix: &&&str| prefix.as_bytes().first() == text.as_bytes().first();
    prefixes.iter().filter(starts_alike).find_map(|prefix| text.strip_prefix(prefix))
}

/// Gives `read` a word in lower case. Most words are short and ASCII, and need no allocation.
#[inline]
pub fn in_lower_case<T>(word: &str, read: impl FnOnce(&str) -> T) -> T {
    let mut buffer = [0; 32];
    match buffer.get_mut(..word.len()).filter(|_| word.is_ascii()) {
        Some(_) if !word.bytes().any(|byte| byte.is_ascii_uppercase()) => read(word),
        Some(lowered) => {
            lowered.iter_mut().zip(word.bytes()).for_each(|(to, from)| *to = from.to_ascii_lowercase());
            read(str::from_utf8(lowered).unwrap_or(word))
        }
        None => read(&word.to_lowercase()),
    }
}

//! Undoes typography one character at a time: entities, ligatures, widths, curly quotes, composition.
//!
//! Compatibility forms that carry meaning, such as superscripts and fractions, stay as they are.
//! White space and dashes depend on their neighbours, and are left to `spacing`.

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::chars::{
    SOFT_HYPHEN, is_digit, is_invisible, is_line_break, is_mark, rsplit_run, split_run, strip_any,
};
use super::emphasis;
use super::rewrite::{Edits, Rewriter};
use crate::skip::{Bytes, skip_to};

const LONGEST_ENTITY: usize = 34;

/// `text` with every character in its plain form, and without Markdown emphasis.
pub fn rewrite(text: &str) -> (String, Edits) {
    let mut rewriter = Rewriter::new(text);
    let mut emphasis = emphasis::markers(text).into_iter().peekable();
    let mut cluster = String::new();
    let mut done = 0;
    let may_change = |_, these: Bytes, next| {
        let doubled_mark = these.equal(next) & (these.are(b'\'') | these.are(b'`'));
        these.between(0x80, 0xff)
            | these.are(b'&')
            | these.are(b'*')
            | these.are(b'_')
            | doubled_mark
            | (these.are(b':') & next.between(b'0', b'5'))
    };
    while let Some(at) = skip_to(text, done, may_change) {
        // Typesetters make a double quotation mark of two single ones.
        if let Some(rest) = strip_any(&text[at..], &["‘‘", "’’", "''", "``"]) {
            done = text.len() - rest.len();
            rewriter.replace(at..done, "\"");
            continue;
        }
        // `08:30` is `8:30`, and `76·6` is `76.6`.
        let (before, hour) = rsplit_run(&text[..at], |c| c.is_ascii_digit());
        if text[at..].starts_with(':') {
            if hour.len() == 2
                && hour.starts_with('0')
                && !before.ends_with([':', '.', ','])
                && before.len() >= done
            {
                rewriter.replace(before.len()..at, &hour[1..]);
            }
            done = at + 1;
            continue;
        } else if !hour.is_empty()
            && text[at..]
                .strip_prefix('·')
                .is_some_and(|rest| rest.starts_with(is_digit) && !rest.starts_with("10"))
        {
            done = at + '·'.len_utf8();
            rewriter.replace(at..done, ".");
            continue;
        }
        if let Some(marker) = emphasis.next_if(|marker| marker.start == at) {
            done = marker.end;
            rewriter.replace(marker, "");
            continue;
        }
        // The search skips ASCII, and with it the letter that a mark sits on.
        let on_ascii = at > done && read(&text[at..]).is_some_and(|(c, _)| is_mark(c));
        let start = at - usize::from(on_ascii);
        done = start + read_cluster(&text[start..], &mut cluster);
        rewriter.replace(start..done, &cluster);
    }
    rewriter.finish()
}

/// Sets `cluster` to the plain form of the first character and its marks; returns the bytes read.
fn read_cluster(text: &str, cluster: &mut String) -> usize {
    cluster.clear();
    let mut length = 0;
    while let Some((c, size)) = read(&text[length..]) {
        let half_width_voicing = matches!(c, '\u{ff9e}' | '\u{ff9f}');
        if length > 0 && !is_mark(c) && !half_width_voicing {
            break;
        }
        length += size;
        push_plain(c, &text[length..], cluster);
    }
    if cluster == "i\u{307}" {
        // What most software makes of `İ` in lower case.
        cluster.pop();
    } else if is_nfc_quick(cluster.chars()) != IsNormalized::Yes {
        *cluster = cluster.nfc().collect();
    }
    length
}

/// The first character of `text`, or the one that an HTML entity there stands for, and its bytes.
pub fn read(text: &str) -> Option<(char, usize)> {
    let first = text.chars().next()?;
    let entity = if first == '&' { read_entity(text) } else { None };
    entity.or(Some((first, first.len_utf8())))
}

fn read_entity(text: &str) -> Option<(char, usize)> {
    let length = text.bytes().take(LONGEST_ENTITY).position(|byte| byte == b';')? + 1;
    let decoded = html_escape::decode_html_entities(&text[..length]);
    decoded.parse().ok().map(|c| (c, length))
}

/// Appends the plain form of `c`, which stands before `rest`.
pub fn push_plain(c: char, rest: &str, plain: &mut String) {
    match c {
        _ if c.is_ascii() => plain.push(c),
        SOFT_HYPHEN if split_run(rest, char::is_whitespace).0.contains(is_line_break) => plain.push('-'),
        _ if is_invisible(c) => {}
        '‘' | '’' | '‚' | '‛' | '‹' | '›' | '′' | 'ʼ' | '´' => plain.push('\''),
        '“' | '”' | '„' | '‟' | '«' | '»' | '″' | '「' | '」' | '〝' | '〞' => {
            plain.push('"')
        }
        '\u{2010}' | '\u{2011}' | '\u{58a}' | '\u{5be}' => plain.push('-'),
        '\u{2012}' => plain.push('–'),
        '\u{2015}' | '\u{2e3a}' | '\u{2e3b}' => plain.push('—'),
        '…' | '⋯' => plain.push_str("..."),
        '\u{2044}' | '\u{2215}' => plain.push('/'),
        '∗' => plain.push('*'),
        '∼' => plain.push('~'),
        '∆' => plain.push('Δ'),
        'œ' => plain.push_str("oe"),
        'Œ' => plain.push_str("OE"),
        // `㎡` would become `m2`.
        '\u{3380}'..='\u{33df}' if c.nfkc().any(char::is_numeric) => plain.push(c),
        _ if is_variant_form(c) => plain.extend(c.nfkc()),
        _ => plain.push(c),
    }
}

/// Whether the compatibility decomposition of `c` means the same as `c`.
fn is_variant_form(c: char) -> bool {
    let ligature = matches!(c, 'Ĳ' | 'ĳ' | '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    let other_width = matches!(c, '\u{fe50}'..='\u{fe6b}' | '\u{ff01}'..='\u{ffee}');
    let unit = matches!(c, '\u{b5}' | '℃' | '℉' | '\u{3380}'..='\u{33df}');
    let radical = matches!(c, '\u{2f00}'..='\u{2fd5}');
    let in_formula = matches!(c, 'ℎ' | '\u{1d400}'..='\u{1d7cb}');
    ligature || in_formula || other_width || unit || radical
}

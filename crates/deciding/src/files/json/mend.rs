//! Mends what programs write as JSON and the parser refuses. It runs only once a parse has failed.

use super::brackets::string_length_across_lines;
use super::parse::number_length;

const PYTHON_FLOATS: [(&str, &str); 3] =
    [("NaN", "null"), ("Infinity", "\"Infinity\""), ("-Infinity", "\"-Infinity\"")];

/// `None` if there is nothing to mend. `NaN` becomes null, and `Infinity` or a number as large a string.
/// Half of a surrogate pair, which a reply that is cut inside an emoji ends in, becomes U+FFFD.
/// A raw tab or line break in a string stands for itself.
pub fn mend(text: &str) -> Option<String> {
    let (mut mended, mut copied, mut at) = (String::new(), 0, 0);
    let mut replace = |start: usize, length: usize, json: &str| {
        mended.extend([&text[copied..start], json]);
        copied = start + length;
    };
    while let rest @ [first, ..] = &text.as_bytes()[at..] {
        at += if *first == b'"' {
            let length = string_length_across_lines(rest).unwrap_or(rest.len());
            let string = &rest[..length];
            let halves = lone_surrogates(string).map(|escape| (escape, ESCAPE, "\\ufffd"));
            let mut flaws: Vec<_> = halves.chain(raw_spaces(string)).collect();
            flaws.sort_unstable();
            flaws.into_iter().for_each(|(start, length, json)| replace(at + start, length, json));
            length
        } else if first.is_ascii_digit() || matches!(rest, [b'-', b'0'..=b'9', ..]) {
            let number = &text[at..at + number_length(rest)];
            if number.parse().is_ok_and(f64::is_infinite) {
                replace(at, number.len(), &format!("\"{number}\""));
            }
            number.len()
        } else if let Some((float, json)) =
            PYTHON_FLOATS.iter().find(|(float, _)| rest.starts_with(float.as_bytes()))
        {
            replace(at, float.len(), json);
            float.len()
        } else {
            1
        };
    }
    (copied > 0).then(|| mended + &text[copied..])
}

fn raw_spaces(string: &[u8]) -> impl Iterator<Item = (usize, usize, &'static str)> {
    memchr::memchr3_iter(b'\n', b'\r', b'\t', string).map(|at| match string[at] {
        b'\n' => (at, 1, "\\n"),
        b'\r' => (at, 1, "\\r"),
        _ => (at, 1, "\\t"),
    })
}

/// The bytes of an escape like `\ud83d`.
const ESCAPE: usize = 6;

fn lone_surrogates(string: &[u8]) -> impl Iterator<Item = usize> {
    let unit = |at: usize| {
        let digits = string.get(at..at + ESCAPE)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut next = 0;
    memchr::memchr_iter(b'\\', string).filter(move |&at| {
        if at < next {
            return false;
        }
        let is_pair = matches!((unit(at), unit(at + ESCAPE)), (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)));
        next = at + if is_pair { 2 * ESCAPE } else { 2 };
        !is_pair && matches!(unit(at), Some(0xd800..=0xdfff))
    })
}

//! Finds where a JSON list or object ends, without parsing it.

use smallvec::SmallVec;

use crate::limits::NESTING;

/// How far a list or object could be followed.
#[derive(Debug)]
pub struct Scan {
    pub ending: Ending,
    /// The bytes up to the last point at which `closers` would complete the value.
    pub length: usize,
    /// The closing brackets still due, outermost first.
    pub closers: SmallVec<[u8; 16]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Closed,
    /// The text ran out.
    Open,
    /// What follows cannot be part of the value.
    Broken,
    TooDeep,
}

/// Follows the brackets of `text`, which starts with one.
pub fn scan_brackets(text: &[u8]) -> Scan {
    scan(text, string_length)
}

/// The same where a string may hold a raw line break, as a model's may.
pub fn scan_brackets_across_lines(text: &[u8]) -> Scan {
    scan(text, string_length_across_lines)
}

fn scan(text: &[u8], string_length: impl Fn(&[u8]) -> Result<usize, Ending>) -> Scan {
    let mut closers = SmallVec::new();
    let (mut at, mut length, mut previous) = (0, 0, b'[');
    let ending = loop {
        let Some(&byte) = text.get(at) else { break Ending::Open };
        match byte {
            b'"' => match string_length(&text[at..]) {
                Ok(string) => at += string - 1,
                Err(ending) => break ending,
            },
            b'[' | b'{' if !matches!(previous, b'[' | b',' | b':') => break Ending::Broken,
            b'[' | b'{' if closers.len() == NESTING => break Ending::TooDeep,
            b'[' | b'{' => {
                closers.push(if byte == b'[' { b']' } else { b'}' });
                length = at + 1;
            }
            b']' | b'}' if closers.last() != Some(&byte) => break Ending::Broken,
            b']' | b'}' => {
                closers.pop();
                length = at + 1;
                if closers.is_empty() {
                    break Ending::Closed;
                }
            }
            b',' => length = at,
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            previous = byte;
        }
        at += 1;
    };
    Scan { ending, length, closers }
}

/// The length of the string that `text` starts with, both quotes included.
pub fn string_length(text: &[u8]) -> Result<usize, Ending> {
    let mut at = 1;
    loop {
        at +=
            text.get(at..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest)).ok_or(Ending::Open)?;
        match text[at] {
            b'"' => return Ok(at + 1),
            b'\\' if text.get(at + 1) != Some(&b'\n') => at += 2,
            _ => return Err(Ending::Broken),
        }
    }
}

pub(super) fn string_length_across_lines(text: &[u8]) -> Result<usize, Ending> {
    let mut at = 1;
    loop {
        at += text.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)).ok_or(Ending::Open)?;
        if text[at] == b'"' {
            return Ok(at + 1);
        }
        at += 2;
    }
}

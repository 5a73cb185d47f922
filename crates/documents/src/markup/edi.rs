//! Reads the marks of X12 and EDIFACT, so that `PO1*1*120` has a 1 and a 120, and each segment is a line.

use crate::map::{Map, Shown};

/// The first segment of X12 has a fixed length, and ends with two of its marks.
const X12_HEADER: usize = 106;

pub fn read(text: &str) -> Option<Map> {
    let (start, all) = (text.len() - text.trim_start().len(), text.trim_start().as_bytes());
    let (separators, end, escape, skipped) = match all {
        [b'I', b'S', b'A', element, _, _, again, ..] if element == again => {
            let header = all.get(..X12_HEADER)?;
            ([*element, header[X12_HEADER - 2]], header[X12_HEADER - 1], None, 0)
        }
        [b'U', b'N', b'A', component, element, _, escape, _, end, ..] => {
            ([*element, *component], *end, Some(*escape), 9)
        }
        [b'U', b'N', b'B', b'+', ..] => (*b"+:", b'\'', Some(b'?'), 0),
        _ => return None,
    };
    let is_mark = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b' ';
    separators.iter().chain([&end]).all(is_mark).then_some(())?;
    let (mut found, mut bytes) =
        (Map { is_delimited: true, ..Map::default() }, (start..).zip(all.iter().copied()).skip(skipped));
    while let Some((at, byte)) = bytes.next() {
        let shown = match byte {
            _ if Some(byte) == escape && bytes.next().is_some() => Shown::Nothing,
            _ if byte == end && byte != b'\n' => Shown::Char('\n'),
            _ if separators.contains(&byte) => Shown::Char('\t'),
            _ => continue,
        };
        found.replace(at..at + 1, shown);
    }
    Some(found)
}

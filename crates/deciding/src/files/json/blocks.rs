//! Cuts a stream into JSON records, whether it holds lines, pretty-printed or concatenated objects, or
//! one array. A broken record costs only itself. Cutting is serial and cheap; a [`Block`] is parsed on
//! any thread.

use std::io::Read;
use std::ops::Range;

use memchr::{memchr, memchr_iter};
use words::counted;

use super::brackets::{Ending, scan_brackets};
use super::{Json, JsonError, Spared};
use crate::files::fault::Fault;
use crate::files::stream::Stream;
use crate::files::text::NOT_UTF8;
use crate::limits::{MIB, RECORD_BYTES};

const BLOCK_BYTES: usize = MIB / 2;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Whole records that are not yet parsed.
#[derive(Debug, Default)]
pub struct Block {
    bytes: Vec<u8>,
    /// The line and the bytes of each record.
    records: Vec<(u32, Range<usize>)>,
    /// The line of an array that the file never closes.
    unclosed: Option<u32>,
    keeps_lists: bool,
}

impl Block {
    /// Each object with its line, or why there is none.
    pub fn objects(&self, spared: Spared) -> impl Iterator<Item = (u32, Result<Json<'_>, String>)> {
        let unclosed =
            self.unclosed.map(|line| (line, Err("the array is never closed; is the file cut?".into())));
        let is_record = |json: &Json| json.is_object() || self.keeps_lists && json.is_list();
        let parsed = self.records.iter().flat_map(move |(line, range)| {
            let parse = move |record| parse_record(*line, record, spared, is_record);
            let record = &self.bytes[range.clone()];
            let whole = parse(record);
            let pieces = whole.as_ref().err().and_then(|_| side_by_side(record));
            let whole = whole.map_err(|cause| match memchr_iter(b'\n', record.trim_ascii_end()).count() {
                more @ 1.. if self.keeps_lists => {
                    format!("{cause}; it takes {} with it", counted(more, "more line"))
                }
                _ => cause,
            });
            let whole = pieces.is_none().then_some(whole);
            let pieces = pieces.into_iter().flatten().map(parse);
            whole.into_iter().chain(pieces).map(|object| (*line, object))
        });
        parsed.chain(unclosed)
    }
}

fn parse_record(
    line: u32,
    record: &[u8],
    spared: Spared,
    is_record: impl Fn(&Json) -> bool,
) -> Result<Json<'_>, String> {
    let text = std::str::from_utf8(record).map_err(|_| NOT_UTF8)?;
    match Json::parse_sparing(text, spared) {
        Ok(json) if is_record(&json) => Ok(json),
        Ok(_) => Err("this is not a JSON object".into()),
        Err(_) if text.contains('\0') => {
            Err("broken JSON: it holds NUL bytes; for UTF-16, pass `--encoding utf-16le`".into())
        }
        Err(error @ JsonError::Syntax { line: within @ 2.., .. }) => {
            Err(format!("{error} of line {}", line as usize + within - 1))
        }
        Err(error) => Err(error.to_string()),
    }
}

/// The objects of a line that holds several and nothing else.
fn side_by_side(mut line: &[u8]) -> Option<Vec<&[u8]>> {
    let mut objects = Vec::new();
    while !line.is_empty() {
        let scan = line.starts_with(b"{").then(|| scan_brackets(line))?;
        let (object, rest) = (scan.ending == Ending::Closed).then(|| line.split_at(scan.length))?;
        objects.push(object);
        line = rest.strip_prefix(b",").unwrap_or(rest).trim_ascii_start();
    }
    (objects.len() > 1).then_some(objects)
}

/// The blocks of a stream. It ends after an error.
pub struct Blocks<'a> {
    /// Whether an array is one record, rather than a record for each element.
    pub keeps_lists: bool,
    stream: Stream<'a>,
    /// Bytes that were read and start a record which is not yet whole.
    rest: Vec<u8>,
    line: u32,
    /// The white space before the next byte, if nothing else is before it on its line.
    indent: usize,
    /// The line on which the enclosing array opens.
    array: Option<u32>,
    /// The last line that was no record by itself. Its end is not looked for again.
    tried_whole: u32,
    is_done: bool,
}

/// What the next bytes are.
enum Piece {
    Filler(usize),
    /// A record that is known to hold no line break.
    Line(usize),
    Record(usize),
}

impl<'a> Blocks<'a> {
    pub fn new(stream: Stream<'a>) -> Self {
        Self {
            keeps_lists: false,
            stream,
            rest: Vec::new(),
            line: 1,
            indent: 0,
            array: None,
            tried_whole: 0,
            is_done: false,
        }
    }

    fn read_block(&mut self) -> Result<Block, Fault> {
        let mut bytes = std::mem::take(&mut self.rest);
        // Doubling keeps the work on one long record linear.
        let wanted = bytes.len().min(RECORD_BYTES + 1 - bytes.len()).max(BLOCK_BYTES);
        if self.line > 1 {
            bytes.reserve(wanted);
        }
        self.is_done = self.stream.by_ref().take(wanted as u64).read_to_end(&mut bytes)? < wanted;
        let (mut records, mut at) = (Vec::new(), 0);
        while let Some(piece) = self.next_piece(&bytes[at..]) {
            let (Piece::Filler(length) | Piece::Line(length) | Piece::Record(length)) = piece;
            if !matches!(piece, Piece::Filler(_)) {
                records.push((self.line, at..at + length));
            }
            if !matches!(piece, Piece::Line(_)) {
                self.pass(&bytes[at..at + length]);
            }
            at += length;
        }
        if bytes.len() - at > RECORD_BYTES {
            return Err(Fault::at(
                self.line,
                format!("the record is past the limit of {} MiB", RECORD_BYTES / MIB),
            ));
        }
        let unclosed = self.array.filter(|_| self.is_done);
        if at == 0 {
            self.rest = bytes;
            return Ok(Block { unclosed, ..Block::default() });
        }
        self.rest = bytes[at..].to_vec();
        Ok(Block { bytes, records, unclosed, keeps_lists: self.keeps_lists })
    }

    fn pass(&mut self, bytes: &[u8]) {
        if let Some(last) = memchr::memrchr(b'\n', bytes) {
            self.line = self.line.saturating_add(memchr_iter(b'\n', bytes).count() as u32);
            self.indent = indent(&bytes[last + 1..]);
        }
    }

    /// `None` where more bytes are needed to tell, or none are left.
    fn next_piece(&mut self, text: &[u8]) -> Option<Piece> {
        let to_the_end = self.is_done.then_some(text.len());
        Some(match (*text.first()?, self.array) {
            (b'{', None) if self.tried_whole != self.line => match whole_line(text, self.is_done) {
                Some(length) => Piece::Line(length),
                None => {
                    self.tried_whole = self.line;
                    Piece::Record(self.object_length(text)?)
                }
            },
            (b'{', _) => Piece::Record(self.object_length(text)?),
            (b'[', _) if self.keeps_lists => Piece::Record(self.object_length(text)?),
            (byte, _) if byte.is_ascii_whitespace() => {
                Piece::Filler(text.len() - text.trim_ascii_start().len())
            }
            (b',', _) => Piece::Filler(1),
            _ if text.starts_with(BYTE_ORDER_MARK) => Piece::Filler(BYTE_ORDER_MARK.len()),
            (b'[', None) if matches!(text[1..].trim_ascii_start().first(), Some(b'{' | b']')) => {
                self.array = Some(self.line);
                Piece::Filler(1)
            }
            (b'[', None) if !self.is_done && text[1..].trim_ascii_start().is_empty() => return None,
            (b']', Some(_)) => {
                self.array = None;
                Piece::Filler(1)
            }
            (_, Some(_)) => Piece::Line(memchr::memchr3(b',', b']', b'\n', text).or(to_the_end)?),
            (_, None) => Piece::Line(memchr(b'\n', text).or(to_the_end)?),
        })
    }

    /// A broken object reaches to the next line that could start a sibling, or close their array.
    fn object_length(&self, text: &[u8]) -> Option<usize> {
        let scan = scan_brackets(text);
        match scan.ending {
            Ending::Closed => return Some(scan.length),
            Ending::Open if !self.is_done => return None,
            // Its elements must not pass for records.
            _ if self.keeps_lists => return self.is_done.then_some(text.len()),
            _ => {}
        }
        let ends_it = |&end: &usize| {
            let line = &text[end + 1..];
            match line.get(indent(line)) {
                Some(b'{') => self.array.is_some() && self.indent == 0 || indent(line) <= self.indent,
                Some(b']') => self.array.is_some() && indent(line) == 0,
                _ => false,
            }
        };
        memchr_iter(b'\n', text).find(ends_it).or(self.is_done.then_some(text.len()))
    }
}

/// The length of the first line, if it looks whole: it ends in `}`, and the next starts with `{`.
fn whole_line(text: &[u8], is_last: bool) -> Option<usize> {
    let end = memchr(b'\n', text).or(is_last.then_some(text.len()))?;
    let line = text[..end].trim_ascii_end();
    let next = text[end..].trim_ascii_start().first();
    (line.ends_with(b"}") && next.map_or(is_last, |&byte| byte == b'{')).then_some(line.len())
}

fn indent(line: &[u8]) -> usize {
    line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

impl Iterator for Blocks<'_> {
    type Item = Result<Block, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.is_done {
            let block = self.read_block();
            self.is_done |= block.is_err();
            if !block.as_ref().is_ok_and(|block| block.records.is_empty() && block.unclosed.is_none()) {
                return Some(block);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let show = |(line, object): (u32, Result<Json, String>)| match object {
            Ok(object) => format!("{line} {object}"),
            Err(_) => format!("{line} bad"),
        };
        let blocks = Blocks::new(Box::new(text.as_bytes())).map(Result::unwrap);
        blocks.flat_map(|block| block.objects(|_, _| false).map(show).collect::<Vec<_>>()).collect()
    }

    #[test]
    fn every_layout_gives_the_same_objects() {
        for (text, lines) in [
            ("{\"a\":1}\r\n\r\n{\"b\":[{}]}", [1, 3]),
            ("{\"a\":1}{\"b\":[{}]}\n", [1, 1]),
            ("[{\"a\":1}, {\"b\":[{}]}]", [1, 1]),
            ("[\n  {\n    \"a\": 1\n  },\n  {\"b\": [\n{}\n]}\n]\n", [2, 5]),
            ("{\n\"a\": 1\n}{\n\"b\": [\n{\n}\n]\n}", [1, 3]),
            ("{\"a\":1}\n\u{feff}{\"b\":[{}]}\n", [1, 2]),
        ] {
            assert_eq!(
                read(text),
                [format!("{} {{\"a\":1}}", lines[0]), format!("{} {{\"b\":[{{}}]}}", lines[1])]
            );
        }
    }

    #[test]
    fn a_broken_line_costs_only_itself() {
        for broken in
            ["{\"a\":\"cut", "{\"a\":", "{\"a\":[", "{\"a\":{}", "[INFO] started", "7", "{\"a\":\"\\"]
        {
            assert_eq!(
                read(&format!("{{}}\n{broken}\n{{}}\n{{}}\n")),
                ["1 {}", "2 bad", "3 {}", "4 {}"],
                "{broken}"
            );
        }
    }

    #[test]
    fn an_array_that_is_cut_between_elements_is_noticed() {
        assert_eq!(read("[\n{},\n"), ["2 {}", "1 bad"]);
    }

    #[test]
    fn records_may_cross_blocks() {
        let record = format!("{{\"a\":\"{}\"}}", "é".repeat(BLOCK_BYTES / 5));
        for between in ["\n", "", ",\n"] {
            let objects = read(&[record.as_str(); 9].join(between));
            assert_eq!(objects.iter().filter(|object| object.ends_with(&record)).count(), 9);
        }
    }
}

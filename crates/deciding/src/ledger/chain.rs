//! The hash chain. A line's hash covers its content and the hash before it, and a line that the product
//! wrote records its own as `_chain`. Lines that a person appended are adopted by the next such line.

use std::io::{self, BufRead, Read};

use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};

use crate::files::{Ending, Json, scan_brackets};
use crate::limits::RECORD_BYTES;

const LINE: &str = "_line";
const ADOPTS: &str = "_adopts";
const CHAIN: &str = "_chain";

/// `_adopts` has this many digits for each adopted line. They only tell which line changed.
const MARK_DIGITS: usize = 8;
/// Past this many adopted lines, `_adopts` marks the first ones only.
const MOST_MARKS: usize = 1 << 20;

/// A ledger as far as it has been read.
#[derive(Clone, Debug, Default)]
pub struct Chain {
    /// The hash of the last event; empty before the first.
    pub head: String,
    pub events: usize,
    /// The bytes of all whole lines.
    pub length: u64,
    /// What is left of a last line that was cut.
    pub torn: Vec<u8>,
    /// Whether the last line is whole but for its line break.
    pub lacks_line_break: bool,
    lines: usize,
    /// The line and the mark of each event since the last chained one.
    loose: Vec<(usize, String)>,
    last_loose: String,
}

/// Why a file is no sound ledger.
#[derive(Debug, thiserror::Error)]
pub enum Break {
    #[error("{cause}")]
    At { line: usize, cause: String },
    #[error(transparent)]
    Unreadable(#[from] io::Error),
}

impl Chain {
    /// Follows the lines of `reader`, which stands after the last line read. `seen` gets each hash.
    pub fn follow(&mut self, mut reader: impl BufRead, mut seen: impl FnMut(&str)) -> Result<(), Break> {
        let mut line = Vec::new();
        while reader.by_ref().take(RECORD_BYTES as u64).read_until(b'\n', &mut line)? > 0 {
            let is_ended = line.ends_with(b"\n");
            if line.len() == RECORD_BYTES {
                return Err(at(self.lines + 1, "this line is past the limit of a record"));
            }
            if !is_ended && is_cut(&line) {
                self.torn = line;
                break;
            }
            self.lines += usize::from(!self.lacks_line_break);
            self.length += line.len() as u64;
            self.lacks_line_break = !is_ended;
            let text = str::from_utf8(&line).map_err(|_| at(self.lines, "this line is not UTF-8 text"))?;
            let text = text.trim_start_matches('\u{feff}').trim();
            if !text.is_empty() {
                self.take(text)?;
                seen(&self.head);
            }
            line.clear();
        }
        Ok(())
    }

    /// The line that would come next for `event`, with its line break.
    pub fn next_line(&self, event: &Json) -> String {
        let mut event = event.borrowed();
        event.set(LINE, (self.events + 1).into());
        if !self.loose.is_empty() {
            let marks = self.loose.iter().take(MOST_MARKS).map(|(_, mark)| mark.as_str());
            event.set(ADOPTS, marks.collect::<String>().into());
        }
        event.set(CHAIN, self.hash_of(&event).into());
        format!("{event}\n")
    }

    /// The lines at the end that no hash covers yet.
    pub fn loose_lines(&self) -> impl ExactSizeIterator<Item = usize> {
        self.loose.iter().map(|&(line, _)| line)
    }

    /// The last of those lines.
    pub fn last_loose(&self) -> Option<&str> {
        (!self.loose.is_empty()).then_some(&self.last_loose)
    }

    /// The number of the line that `torn` began.
    pub fn torn_line(&self) -> usize {
        self.lines + 1
    }

    fn take(&mut self, text: &str) -> Result<(), Break> {
        let event = match Json::parse(text) {
            Ok(event) if event.is_object() => event,
            Ok(_) => return Err(at(self.lines, "this is no JSON object; a ledger has one on each line")),
            Err(error) => {
                return Err(at(self.lines, format!("{error}; a ledger has one event on each line")));
            }
        };
        let hash = self.hash_of(&event);
        self.events += 1;
        if !event.has(CHAIN) {
            self.loose.push((self.lines, hash[..MARK_DIGITS].to_owned()));
            text.clone_into(&mut self.last_loose);
        } else if event.get(CHAIN).text() == hash {
            self.loose.clear();
        } else {
            return Err(self.locate_change(&event));
        }
        self.head = hash;
        Ok(())
    }

    /// It is of the canonical JSON, so spacing, the order of keys and line endings are free.
    fn hash_of(&self, event: &Json) -> String {
        let members = event.members().iter().filter(|(name, _)| name != CHAIN);
        let content =
            Json::Object(members.map(|(name, value)| ((&**name).into(), value.borrowed())).collect());
        HEXLOWER
            .encode(&Sha256::new().chain_update(&self.head).chain_update(format!("{content:#}")).finalize())
    }

    /// The first line that is not what it was when `event`, whose hash is wrong, was written.
    fn locate_change(&self, event: &Json) -> Break {
        let written = event.get(LINE).text().parse::<usize>();
        let mut marks = event.get(ADOPTS).text().as_bytes().chunks(MARK_DIGITS);
        // If it adopted nothing, the plain lines' own adopter is gone, or is the last and has lost its hash.
        let sound = match (event.has(ADOPTS), &written) {
            (false, &Ok(written)) if written > self.events => self.loose.len(),
            (false, &Ok(written)) if written == self.events => self.loose.len().saturating_sub(1),
            _ => 0,
        };
        let mut marked = self.loose.iter().take(MOST_MARKS).skip(sound);
        if let Some((line, _)) = marked.find(|(_, mark)| marks.next() != Some(mark.as_bytes())) {
            return at(*line, "this line was edited, inserted or moved, or the one before it was removed");
        }
        match (written, self.loose.get(MOST_MARKS)) {
            (_, Some((line, _))) => at(*line, format!("a line from here to line {} was changed", self.lines)),
            (Ok(written), _) if written != self.events => at(
                self.lines,
                format!(
                    "event {written} stands where event {} was: a line was removed or moved",
                    self.events
                ),
            ),
            _ => at(self.lines, "this line was edited"),
        }
    }
}

/// Whether a line is the start of an event. After a power cut, zeros may stand for the rest.
fn is_cut(line: &[u8]) -> bool {
    line.starts_with(b"\0") || line.starts_with(b"{") && scan_brackets(line).ending == Ending::Open
}

fn at(line: usize, cause: impl Into<String>) -> Break {
    Break::At { line, cause: cause.into() }
}

//! The one guard of every output: a result may replace an earlier result, but never somebody's work.

use std::cell::LazyCell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use hashbrown::HashSet;
use memchr::memmem;
use words::counted;

use crate::Error;
use crate::files::{Draft, Fault, Json, SavedSheet, Stream, Table, name_and_extension, open_stream, peek};
use crate::pattern::pattern;

/// How PDFs, Office files old and new, and pictures begin.
const DOCUMENTS: [&[u8]; 7] =
    [b"%PDF-", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*"];
const EVENTS: [&str; 5] = ["source", "request", "receipt", "claim", "answer"];
const HEAD_BYTES: usize = 1 << 16;

/// What is known of a result, to tell what would be lost if it took a file's place.
#[derive(Default)]
pub struct Output<'a> {
    /// The files that it was made from.
    pub inputs: &'a [PathBuf],
    /// Its lines, where it may be a log.
    pub lines: &'a [String],
    pub is_recorded: Option<IsRecorded<'a>>,
}

/// Whether the logs have this answer to the question with this id.
type IsRecorded<'a> = &'a dyn Fn(&str, &str) -> bool;

impl<'a> Output<'a> {
    pub fn made_from(inputs: &'a [PathBuf]) -> Self {
        Self { inputs, ..Self::default() }
    }

    /// On any failure the file stays as it was.
    pub fn save(
        &self,
        path: &Path,
        write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.draft(path)?.fill(write)
    }

    pub fn draft(&self, path: &Path) -> Result<Draft, Error> {
        match path.is_file().then(|| self.loss(path)).flatten() {
            Some(loss) => Err(Error::input(format!("`{}` {loss}; write to another file", path.display()))),
            None => Draft::of(path),
        }
    }

    fn loss(&self, path: &Path) -> Option<String> {
        if self.inputs.iter().any(|input| same_file::is_same_file(input, path).unwrap_or(false)) {
            return Some("is also an input".into());
        }
        let (magic, _) = peek(Box::new(File::open(path).ok()?), 1024).ok()?;
        if DOCUMENTS.iter().any(|start| magic.starts_with(start))
            || documents::Format::of(&magic)
                .is_some_and(|format| !matches!(format, documents::Format::Other(_)))
        {
            return Some("is a document".into());
        }
        if name_and_extension(path).is_some_and(|(_, end)| ["dl", "toml"].contains(&&*end)) {
            return Some("is also an input, of rules or settings".into());
        }
        let text = || open_stream(Box::new(File::open(path)?), None);
        self.lost_events(text().ok()?)
            .or_else(|| self.lost_answers(path, &peek(text().ok()?, HEAD_BYTES).ok()?.0))
    }

    /// A ledger's lines and people's answers cannot be had again, and only a log takes the place of a log.
    fn lost_events(&self, old: Stream) -> Option<String> {
        let kept =
            LazyCell::new(|| HashSet::<&[u8]>::from_iter(self.lines.iter().map(|line| line.as_bytes())));
        let marks = [memmem::Finder::new("\"_chain\""), memmem::Finder::new("\"answer\"")];
        let is_log = self.lines.first().is_some_and(|line| has(line.as_bytes(), is_event));
        let lines = BufReader::new(old).split(b'\n').map_while(Result::ok);
        lines.filter(|line| !line.trim_ascii().is_empty()).enumerate().find_map(|(number, line)| {
            let may_be_lost =
                marks.iter().any(|mark| mark.find(&line).is_some()) && !kept.contains(line.trim_ascii());
            if may_be_lost && has(&line, |it| it.has("_chain") || it.get("type").text() == "answer") {
                return Some("is a ledger, and may hold answers".into());
            }
            (number == 0 && !is_log && has(&line, is_event)).then(|| "is a log".into())
        })
    }

    /// Those of a sheet of `ask`, of a sample, or of a file of labels.
    fn lost_answers(&self, path: &Path, head: &[u8]) -> Option<String> {
        let head = String::from_utf8_lossy(head).to_lowercase();
        let has_questions = pattern("q_[0-9a-f]{24}").is_match(&head);
        let (columns, filled): (_, &[&str]) = match has_questions {
            true => (["id", "answer"], &["answer", "reason", "correction", "corrected_quote"]),
            false if head.contains("correct") => (["claim", "correct"], &["correct", "reason"]),
            false => return None,
        };
        let mut lost = 0;
        let mut count = || -> Result<(), Fault> {
            let saved = SavedSheet::read(Box::new(File::open(path)?), None)?;
            Table::of(saved.text()?, &[&columns], "csv")?.each_row(|_, row| {
                let cell = |name: &str| row.get(name).scalar().unwrap_or_default().trim();
                let is_filled =
                    columns.iter().all(|name| row.has(name)) && filled.iter().any(|it| !cell(it).is_empty());
                let is_recorded =
                    self.is_recorded.is_some_and(|has| has(&cell("id").to_lowercase(), cell("answer")));
                lost += usize::from(is_filled && !is_recorded);
                Ok(())
            })
        };
        let is_sheet = (has_questions && head.contains("allowed") || head.contains(" check="))
            && !head.contains("<!doctype");
        match count() {
            Err(fault) if is_sheet => Some(format!("may hold answers ({})", fault.in_file(path.display()))),
            _ => (lost > 0).then(|| format!("has {} that the logs lack", counted(lost, "answer"))),
        }
    }
}

fn has(line: &[u8], test: impl Fn(&Json) -> bool) -> bool {
    Json::parse(&String::from_utf8_lossy(line)).is_ok_and(|object| test(&object))
}

fn is_event(object: &Json) -> bool {
    EVENTS.contains(&object.get("type").text())
}

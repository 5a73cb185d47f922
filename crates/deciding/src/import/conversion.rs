//! Makes one file of others, with no rules between: a log that stands alone, or a batch to send again.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use words::counted;

use super::export::export;
use super::retry::unanswered;
use crate::log::{Log, Outcome, Unreadable};
use crate::output::Output;
use crate::{Error, Input, Options};

/// The lines of a file that was made from others.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// use groundrules::{Conversion, Input};
///
/// let log = Conversion::import(&[Input::path("fixtures/hiring/log.jsonl")], &Default::default())?;
/// assert!(log.lines[0].starts_with(r#"{"type":"source""#));
/// # Ok::<(), groundrules::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// A JSON object on each.
    pub lines: Vec<String>,
    /// What the lines are, in words.
    pub notes: Vec<String>,
    /// What a person should hear of, though it stopped nothing.
    pub warnings: Vec<String>,
    /// How many lines were left out, under [`Options::keep_going`].
    pub bad_lines: usize,
    inputs: Vec<PathBuf>,
}

impl Conversion {
    /// Any files as one log of our own, which needs no other file and no mapping to be judged alike.
    pub fn import(files: &[Input], options: &Options) -> Result<Self, Error> {
        let (log, lines) = export(files, &options.read).map_err(Error::input)?;
        let requests = tally(log.requests.iter().map(|request| request.outcome));
        let counts = [(log.sources.len(), "source"), (log.claims.len(), "claim")];
        let rare = [(log.bad_items.len(), "bad item"), (log.answers.len(), "answer")];
        let counts = counts.into_iter().chain(rare.into_iter().filter(|&(count, _)| count > 0));
        let counts: Vec<_> = counts.map(|(count, noun)| counted(count, noun)).collect();
        let notes = vec![format!("wrote {} and {requests}", counts.join(", "))];
        Ok(Self { lines, notes, ..Self::of(&log, options)? })
    }

    /// A batch's failed, cut, malformed and missing requests, in the provider's own format.
    pub fn retry(files: &[Input], options: &Options) -> Result<Self, Error> {
        let batch = unanswered(files, &options.read).map_err(Error::input)?;
        let checked = Self::of(&batch.log, options)?;
        let lines = batch.lines().map_err(Error::input)?.into_iter().map(str::to_owned).collect();
        let outcomes = || batch.requests.iter().map(|request| request.outcome);
        let mut notes = vec![format!("{} to send again", tally(outcomes()))];
        if outcomes().any(|outcome| outcome == Outcome::Truncated) {
            notes.push("a truncated request will be cut again, unless you raise its limit on tokens".into());
        }
        Ok(Self { lines, notes, ..checked })
    }

    /// Fails on bad lines, unless they are to be left out.
    fn of(log: &Log, options: &Options) -> Result<Self, Error> {
        if !log.bad_lines.is_empty() && !options.keep_going {
            let lines: String = log.bad_line_messages().map(|line| format!("\n  {line}")).collect();
            let count = counted(log.bad_lines.len(), "bad line");
            return Err(Error::input(format!(
                "the files have {count}{lines}\nnothing was written; `--keep-going` goes on with the rest"
            )));
        }
        let left_out = log.bad_line_messages().map(|line| format!("left out {line}"));
        let warnings = left_out
            .chain(log.warnings.iter().cloned())
            .chain(Unreadable::in_log(log).warnings(log))
            .collect();
        let (bad_lines, inputs) = (log.bad_lines.len(), log.read_files.to_vec());
        Ok(Self { lines: Vec::new(), notes: Vec::new(), warnings, bad_lines, inputs })
    }

    /// Writes the lines.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.lines.iter().try_for_each(|line| writeln!(out, "{line}"))
    }

    /// Writes them to a file, packed if it ends in `.gz` or `.zst`. On any failure the file stays as it was.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let output = Output { inputs: &self.inputs, lines: &self.lines, ..Output::default() };
        output.save(path, |out| match path.extension().and_then(|it| it.to_str()) {
            Some("gz") => {
                let mut packed = GzEncoder::new(out, Compression::default());
                self.write(&mut packed).and_then(|()| packed.try_finish())
            }
            Some("zst") => {
                let mut packed = zstd::Encoder::new(out, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                self.write(&mut packed).and_then(|()| packed.do_finish())
            }
            _ => self.write(out),
        })
    }
}

/// `3 requests (1 truncated, 2 failed)`.
fn tally(outcomes: impl Iterator<Item = Outcome>) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    outcomes.for_each(|outcome| *counts.entry(outcome).or_default() += 1);
    let each: Vec<_> =
        counts.iter().map(|(outcome, count)| format!("{count} {}", <&str>::from(outcome))).collect();
    let total = counted(counts.values().sum(), "request");
    if each.is_empty() { total } else { format!("{total} ({})", each.join(", ")) }
}

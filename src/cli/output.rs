//! Results go to standard output, and all else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::Path;

use clap::ValueEnum;
use groundrules::{Error, ErrorKind};
use serde::Serialize;
use words::page::{BAD, OPEN, STRONG, paint};
use words::{describe, printable};

/// For a command with one result, which a person or a script reads.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum TextOrJson {
    #[default]
    Text,
    Json,
}

/// Why a command stopped.
pub struct Failure {
    /// Errors in rules bring their own.
    label: &'static str,
    message: String,
}

impl Failure {
    pub fn new(message: impl ToString) -> Self {
        Self { label: "error: ", message: message.to_string() }
    }

    pub fn tell(&self) {
        tell(&paint(BAD.bold(), self.label), &self.message);
    }
}

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        let failure = Self::new(error);
        if error.kind() == ErrorKind::Rules { Self { label: "", ..failure } } else { failure }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::from(&error)
    }
}

pub fn print(write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = standard_output();
    let written = write(&mut out);
    flush(out, written)
}

pub fn standard_output() -> BufWriter<Stdout> {
    BufWriter::with_capacity(1 << 16, io::stdout())
}

/// A reader that has seen enough, such as `head`, is no error.
pub fn flush(mut out: BufWriter<Stdout>, written: io::Result<()>) -> Result<(), Failure> {
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write to standard output: {}", describe(&error))))
        }
        _ => Ok(()),
    }
}

/// Prints with colour on a terminal, and without it elsewhere.
pub fn print_page(page: &impl Display) -> Result<(), Failure> {
    print(|_| anstream::stdout().write_all(format!("{page:#}").as_bytes()))
}

pub fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    print(|out| {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    })
}

pub fn print_as(format: TextOrJson, result: &(impl Display + Serialize)) -> Result<(), Failure> {
    match format {
        TextOrJson::Text => print_page(result),
        TextOrJson::Json => print_json(result),
    }
}

pub fn warning(message: impl AsRef<str>) {
    tell(&paint(OPEN.bold(), "warning: "), message.as_ref());
}

pub fn note(message: impl AsRef<str>) {
    tell(&paint(STRONG, "note: "), message.as_ref());
}

/// Writes a message to standard error. If that is closed, nobody is left to tell.
pub fn tell(label: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    _ = writeln!(anstream::stderr(), "{label}{}", lines.join("\n"));
}

/// A path or an id as one word of a shell command.
pub fn shell_word(word: impl AsRef<Path>) -> String {
    let word = word.as_ref().to_string_lossy();
    shlex::try_quote(&word).map_or_else(|_| "ID".to_owned(), Into::into)
}

pub fn shell_words(paths: &[std::path::PathBuf]) -> String {
    Vec::from_iter(paths.iter().map(shell_word)).join(" ")
}

/// The CSV writer's own conversion hides that a pipe was closed.
pub fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}

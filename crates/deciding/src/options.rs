//! How a log is read and evaluated.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use datalog::engine::Limits;

use crate::Error;
use crate::files::encoding_named;
use crate::import::{Format, ReadOptions};

/// How a log is read and evaluated. Most methods stand for the flag of the same name.
#[derive(Clone, Default)]
pub struct Options {
    #[doc(hidden)]
    pub read: ReadOptions,
    #[doc(hidden)]
    pub keep_going: bool,
    #[doc(hidden)]
    pub limits: Limits,
}

impl Options {
    /// Judges what is left after bad lines, and counts those, rather than stop.
    #[must_use]
    pub fn keep_going(self, keep_going: bool) -> Self {
        Self { keep_going, ..self }
    }

    /// Takes the sources' texts from this folder.
    #[must_use]
    pub fn sources(mut self, folder: impl Into<PathBuf>) -> Self {
        self.read.sources = Some(folder.into());
        self
    }

    /// Reads replies and rows through this mapping file.
    #[must_use]
    pub fn map(mut self, file: impl Into<PathBuf>) -> Self {
        self.read.map = Some(file.into());
        self
    }

    /// Reads replies and rows through the mapping that this TOML text holds. A file in its `schema` is
    /// relative to the working folder.
    ///
    /// ```
    /// let options = groundrules::Options::default().map_text("reply = { shape = 'record' }");
    /// ```
    #[must_use]
    pub fn map_text(mut self, toml: impl Into<String>) -> Self {
        self.read.map_text = Some(toml.into());
        self
    }

    /// Takes each JSON object of the logs for a model's [record](crate::Evaluation::records) of this document.
    /// A value without a quote is looked for.
    #[must_use]
    pub fn against(mut self, document: impl Into<PathBuf>) -> Self {
        (self.read.against, self.read.format) = (Some(document.into()), Some(Format::Rows));
        self
    }

    /// Reads this ledger of people's answers too, whatever the format of the logs.
    #[must_use]
    pub fn answers(mut self, ledger: impl Into<PathBuf>) -> Self {
        self.read.answers.push(ledger.into());
        self
    }

    /// Reads files without a byte-order mark in this encoding, such as `gbk` or `windows-1252`.
    pub fn encoding(mut self, name: &str) -> Result<Self, Error> {
        let unknown = || Error::input(format!("there is no encoding `{name}`; try `windows-1252` or `gbk`"));
        self.read.encoding = Some(encoding_named(name).ok_or_else(unknown)?);
        Ok(self)
    }

    /// Reads scans and photos with the models in this folder.
    #[cfg(feature = "ocr")]
    pub fn ocr(mut self, folder: impl Into<PathBuf>) -> Result<Self, Error> {
        let folder = folder.into();
        let reader = ocr::Reader::open(&folder).map_err(|file| {
            Error::input(format!(
                "`{}` lacks the model `{file}`; {}",
                folder.display(),
                crate::log::scans::GETTING_OCR
            ))
        });
        self.read.scanner.ocr = Some(Arc::new(reader?));
        Ok(self)
    }

    /// Calls `progress` before each page that is given to OCR.
    #[must_use]
    pub fn on_scanned_page(mut self, progress: impl Fn() + Send + Sync + 'static) -> Self {
        self.read.scanner.progress = Some(Arc::new(progress));
        self
    }

    /// Lets the rules derive this many rows, on top of those that the size of the input allows.
    #[must_use]
    pub fn max_rows(mut self, rows: usize) -> Self {
        self.limits.rows = rows;
        self
    }

    /// Takes every log for this format, as `--from` does. By default each record's own is detected.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.read.format = Some(format);
        self
    }

    /// Keeps the replies that a mapping or an import has read, so that an [audit](crate::Evaluation::audit)
    /// can hold the claims against them. It has no flag, and costs their memory.
    #[must_use]
    pub fn keep_replies(mut self, keep: bool) -> Self {
        self.read.keeps_read_replies = keep;
        self
    }

    /// Tells `progress` the number of bytes of a log that were just read.
    #[must_use]
    pub fn on_progress(mut self, progress: impl Fn(u64) + Send + Sync + 'static) -> Self {
        self.read.progress = Some(Arc::new(progress));
        self
    }

    /// Stops reading and evaluating, with an error, soon after `interrupt` is set.
    #[must_use]
    pub fn stopped_by(mut self, interrupt: Arc<AtomicBool>) -> Self {
        self.read.scanner.interrupt = interrupt.clone();
        (self.read.interrupt, self.limits.interrupt) = (interrupt.clone(), interrupt);
        self
    }
}

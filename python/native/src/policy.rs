//! Checked rules and their tables.

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::sync::Arc;

use groundrules::shards::portable::{pack, unpack};
use groundrules::{Error, Format, Input, Options};
use pyo3::prelude::*;
use strum::VariantArray;
use words::listed;

use crate::evaluation::{Evaluation, json};
use crate::failure::Failure;
use crate::run::{Running, Settings};
use crate::worker::run;

/// Fewer bytes of events are judged before other threads could be started.
const SMALL_LOG: usize = 1 << 18;

#[pyclass(frozen, module = "groundrules._native")]
pub struct Policy(pub Arc<groundrules::Policy>);

/// The keyword arguments of `evaluate`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Flags {
    format: Option<String>,
    sources: Option<PathBuf>,
    against: Option<PathBuf>,
    map: Option<PathBuf>,
    map_text: Option<String>,
    ocr: Option<PathBuf>,
    encoding: Option<String>,
    keep_going: bool,
    max_rows: Option<usize>,
    threads: Option<NonZeroU16>,
}

#[pymethods]
impl Policy {
    #[staticmethod]
    fn load(py: Python, rules: PathBuf) -> PyResult<Self> {
        Self::made(py, move || groundrules::Policy::load(rules))
    }

    #[staticmethod]
    fn from_text(py: Python, text: String) -> PyResult<Self> {
        Self::made(py, move || groundrules::Policy::from_text("<rules>", &text))
    }

    #[staticmethod]
    fn restore(py: Python, saved: String) -> PyResult<Self> {
        Self::made(py, move || unpack(&saved))
    }

    fn save(&self, py: Python) -> PyResult<String> {
        let policy = Arc::clone(&self.0);
        run(py, 1, move |_| Ok(pack(&policy)?))
    }

    fn with_file(&self, py: Python, path: PathBuf, encoding: Option<&str>) -> PyResult<Self> {
        let (policy, options) = (Arc::clone(&self.0), with_encoding(encoding)?);
        Self::made(py, move || Arc::unwrap_or_clone(policy).with_encoded_facts(&path, &options))
    }

    fn with_rows(&self, py: Python, name: String, rows: Vec<String>) -> PyResult<Self> {
        let policy = Arc::clone(&self.0);
        Self::made(py, move || Arc::unwrap_or_clone(policy).with_json_table(&name, &rows))
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    fn diagnostics(&self) -> PyResult<String> {
        Ok(json(&self.0.diagnostics())?)
    }

    fn evaluate(
        &self,
        py: Python,
        paths: Vec<PathBuf>,
        events: String,
        flags: Flags,
    ) -> PyResult<Evaluation> {
        let by_size = usize::from(paths.is_empty() && events.len() < SMALL_LOG);
        let threads = flags.threads.map_or(by_size, |threads| threads.get().into());
        let (policy, inputs, options) = (Arc::clone(&self.0), inputs(paths, events), flags.options()?);
        run(py, threads, move |interrupt| {
            Ok(Evaluation::new(policy.evaluate(&inputs, &options.stopped_by(interrupt))?, threads))
        })
    }

    fn run(
        &self,
        paths: Vec<PathBuf>,
        events: String,
        flags: Flags,
        settings: Settings,
    ) -> PyResult<Running> {
        let threads = flags.threads.map_or(0, |threads| threads.get().into());
        Running::start(Arc::clone(&self.0), inputs(paths, events), settings, flags.options()?, threads)
    }
}

impl Policy {
    fn made(
        py: Python,
        make: impl FnOnce() -> Result<groundrules::Policy, Error> + Send + 'static,
    ) -> PyResult<Self> {
        run(py, 1, |_| Ok(Self(Arc::new(make()?))))
    }
}

impl Flags {
    fn options(self) -> Result<Options, Failure> {
        let options = with_encoding(self.encoding.as_deref())?.keep_going(self.keep_going).keep_replies(true);
        let options = self.against.into_iter().fold(options, Options::against);
        let options =
            self.format.as_deref().map(format_named).transpose()?.into_iter().fold(options, Options::format);
        let options =
            self.map.into_iter().fold(self.sources.into_iter().fold(options, Options::sources), Options::map);
        let options = self.map_text.into_iter().fold(options, Options::map_text);
        let options = self.ocr.into_iter().try_fold(options, Options::ocr)?;
        Ok(self.max_rows.into_iter().fold(options, Options::max_rows))
    }
}

fn inputs(paths: Vec<PathBuf>, events: String) -> Vec<Input> {
    let events = (!events.trim_ascii().is_empty()).then(|| Input::text("<events>", events));
    paths.into_iter().map(Input::path).chain(events).collect()
}

pub fn with_encoding(name: Option<&str>) -> Result<Options, Failure> {
    Ok(name.into_iter().try_fold(Options::default(), Options::encoding)?)
}

fn format_named(name: &str) -> Result<Format, Failure> {
    let known = || listed(Format::VARIANTS.iter().map(<&str>::from));
    name.parse()
        .map_err(|_| Failure::input(format!("there is no format `{name}`; the formats are {}", known())))
}

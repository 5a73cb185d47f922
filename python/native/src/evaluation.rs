//! A judged log. Results cross to Python as the very JSON and Parquet that the command line writes.

use std::path::PathBuf;
use std::sync::Arc;

use groundrules::review::{Answer, Reviewer};
use groundrules::{GroupBy, ReportSettings, RowFormat};
use pyo3::prelude::*;
use serde::Serialize;

use crate::certify::{Sheet, Wanted, group_named};
use crate::failure::Failure;
use crate::worker::run;

/// Up to so many verdicts are written at once, which costs less than waking a thread for them later.
const FEW_VERDICTS: usize = 100;

#[pyclass(frozen, module = "groundrules._native")]
pub struct Evaluation {
    judged: Arc<groundrules::Evaluation>,
    threads: usize,
    few_verdicts: Option<String>,
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl Evaluation {
    fn summary(&self, py: Python) -> PyResult<String> {
        self.read(py, |judged| json(&judged.summary()))
    }

    #[pyo3(signature = (most = usize::MAX))]
    fn verdicts(&self, py: Python, most: usize) -> PyResult<String> {
        let written = self.few_verdicts.clone().filter(|_| most >= self.judged.statuses().len());
        written.map_or_else(|| self.read(py, move |judged| verdicts(judged, most)), Ok)
    }

    /// Each as its row, and its values with their quotes and without.
    fn records(&self, py: Python) -> PyResult<Vec<(String, String, String)>> {
        self.read(py, |judged| {
            judged.records().map(|it| Ok((json(&it)?, it.with_quotes, it.record))).collect()
        })
    }

    /// As text and as JSON.
    fn explain(&self, py: Python, what: String) -> PyResult<(String, String)> {
        self.read(py, move |judged| {
            let explanation = judged.explain(&what)?;
            Ok((explanation.to_string(), json(&explanation)?))
        })
    }

    /// The columns with their types, and the rows.
    fn query(&self, py: Python, relation: String, possible: bool) -> PyResult<String> {
        self.read(py, move |judged| {
            let found = judged.query(&relation)?;
            let rows: Vec<_> = if possible { found.possible().collect() } else { found.certain().collect() };
            json(&(Vec::from_iter(found.columns()), rows))
        })
    }

    fn questions(&self, py: Python) -> PyResult<String> {
        self.read(py, |judged| json(&judged.questions()?))
    }

    /// Takes a question's id or else a claim, the answer, the reason, and the right value and quote. Gives the new
    /// events as JSON Lines.
    fn answer(&self, py: Python, by: String, answers: Vec<[String; 6]>) -> PyResult<String> {
        let answer = |[id, claim, answer, reason, value, quote]: [String; 6]| {
            Answer::new(id, answer).about(claim).because(reason).corrected_to(value, quote)
        };
        let answers: Vec<Answer> = answers.into_iter().map(answer).collect();
        self.read(py, move |judged| Ok(Reviewer::named(&by)?.record(judged, &answers)?.events))
    }

    /// Gives the rows, and saves them as a sheet if there is a path.
    fn sample(&self, py: Python, draw: Wanted, path: Option<PathBuf>) -> PyResult<String> {
        self.read(py, move |judged| {
            let sample = judged.sample(&draw.draw()?)?;
            path.iter().try_for_each(|path| sample.save(path))?;
            json(&sample.rows())
        })
    }

    /// Gives the certificate as text and as JSON, and the rejections as JSON Lines.
    fn certify(
        &self,
        py: Python,
        sheet: Sheet,
        confidence: f64,
        by: Option<String>,
        reject_as: Option<String>,
    ) -> PyResult<(String, String, String)> {
        self.read(py, move |judged| {
            let sample = sheet.read(judged)?;
            let certificate = sample.certify(confidence, group_named(by)?)?;
            let rejections = match reject_as {
                Some(name) => Reviewer::named(&name)?.record(judged, &sample.rejections()?)?.events,
                None => String::new(),
            };
            Ok((certificate.to_string(), json(&certificate)?, rejections))
        })
    }

    fn audit(&self, py: Python, by: Option<String>) -> PyResult<String> {
        self.read(py, move |judged| json(&judged.audit(audit_by(by)?)?))
    }

    /// Gives what the page leaves out.
    fn report(
        &self,
        py: Python,
        path: PathBuf,
        by: Option<String>,
        most_claims: Option<usize>,
        sample: Option<Sheet>,
    ) -> PyResult<Vec<String>> {
        self.read(py, move |judged| {
            let mut settings = ReportSettings::default();
            (settings.audit_by, settings.most_claims) =
                (audit_by(by)?, most_claims.unwrap_or(settings.most_claims));
            if let Some(sheet) = sample {
                settings.sample = sheet.read(judged)?.rows().to_vec();
            }
            let report = judged.report(settings)?;
            report.save(&path)?;
            Ok(report.omissions)
        })
    }

    fn parquet(&self, py: Python) -> PyResult<Vec<u8>> {
        self.read(py, parquet)
    }
}

impl Evaluation {
    pub fn new(judged: groundrules::Evaluation, threads: usize) -> Self {
        // The command lists these in its overview, which Python does not print.
        let count = judged.database().bad_items().len();
        let first = judged.database().bad_items().next();
        let bad_items =
            first.map(|first| format!("bad items were not judged: {count}, starting with {first}"));
        let warnings = judged.warnings().into_iter().chain(bad_items).collect();
        let few_verdicts =
            (judged.statuses().len() <= FEW_VERDICTS).then(|| verdicts(&judged, FEW_VERDICTS).ok());
        Self { warnings, few_verdicts: few_verdicts.flatten(), judged: Arc::new(judged), threads }
    }

    fn read<T: Send + 'static>(
        &self,
        py: Python,
        read: impl FnOnce(&groundrules::Evaluation) -> Result<T, Failure> + Send + 'static,
    ) -> PyResult<T> {
        let judged = Arc::clone(&self.judged);
        run(py, self.threads, move |_| read(&judged))
    }
}

pub fn json(value: &impl Serialize) -> Result<String, Failure> {
    serde_json::to_string(value).map_err(Failure::unwritten)
}

fn verdicts(judged: &groundrules::Evaluation, most: usize) -> Result<String, Failure> {
    let mut array = serde_json::Serializer::new(Vec::new());
    serde::Serializer::collect_seq(&mut array, judged.verdicts().take(most)).map_err(Failure::unwritten)?;
    String::from_utf8(array.into_inner()).map_err(Failure::unwritten)
}

pub fn parquet(judged: &groundrules::Evaluation) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    judged.write(RowFormat::Parquet, &mut bytes).map_err(Failure::unwritten)?;
    Ok(bytes)
}

fn audit_by(name: Option<String>) -> Result<Option<GroupBy>, Failure> {
    match name.as_deref() {
        None => Ok(None),
        Some("prompt") => Ok(Some(GroupBy::Prompt)),
        Some("model") => Ok(Some(GroupBy::Model)),
        Some(other) => {
            Err(Failure::input(format!("an audit is by `prompt` or by `model`, not by `{other}`")))
        }
    }
}

//! The stages of a sharded run, for `groundrules.spark`. Rows cross as tuples.

use std::sync::Arc;

use groundrules::Options;
use groundrules::shards::{MOST_HASHED_EVENTS, MOST_REPORTS, Plan, Row, log_sha256};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::evaluation::{json, parquet};
use crate::failure::Failure;
use crate::policy::Policy;
use crate::worker::run;

/// The stage that it goes to, and then its group, role, key, place and text.
type Sent = (&'static str, u32, &'static str, String, String, String);
/// Its role, key, place and text.
type Received = (String, String, String, String);

#[pyclass(frozen, module = "groundrules._native")]
pub struct Stages(Arc<Plan>);

#[pymethods]
impl Stages {
    #[classattr]
    const MOST_REPORTS: usize = MOST_REPORTS;
    #[classattr]
    const MOST_HASHED_EVENTS: usize = MOST_HASHED_EVENTS;

    #[new]
    fn new(
        policy: &Policy,
        shards: u32,
        keep_going: bool,
        max_rows: Option<usize>,
        contested: Vec<String>,
    ) -> PyResult<Self> {
        let options = max_rows.into_iter().fold(Options::default().keep_going(keep_going), Options::max_rows);
        let plan = Plan::new(Arc::clone(&policy.0), shards, options).map_err(Failure::from)?;
        Ok(Self(Arc::new(plan.without(contested))))
    }

    fn split(&self, py: Python, file: String, lines: Vec<(u64, PyBackedBytes)>) -> PyResult<Vec<Sent>> {
        let plan = Arc::clone(&self.0);
        run(py, 1, move |_| Ok(plan.split(&file, &lines)?)).map(sent)
    }

    fn route(&self, py: Python, group: u32, rows: Vec<Received>) -> PyResult<Vec<Sent>> {
        self.stage(py, rows, move |plan, rows| Ok(plan.route(group, &rows)?)).map(sent)
    }

    fn supply(&self, py: Python, rows: Vec<Received>) -> PyResult<Vec<Sent>> {
        self.stage(py, rows, |plan, rows| Ok(plan.supply(&rows)?)).map(sent)
    }

    /// The verdicts as Parquet, and what the driver must hear.
    fn judge(&self, py: Python, shard: u32, rows: Vec<Received>) -> PyResult<(Vec<u8>, Vec<Sent>)> {
        self.stage(py, rows, move |plan, rows| {
            let (judged, reports) = plan.judge(shard, &rows)?;
            Ok((parquet(&judged)?, sent(reports)))
        })
    }

    /// Raises if bad lines stop the run. Gives the keys of the events that conflicts have left out.
    fn screen(&self, py: Python, reports: Vec<Received>) -> PyResult<Vec<String>> {
        self.stage(py, reports, |plan, reports| Ok(plan.screen(&reports)?))
    }

    /// The summary as JSON, and the warnings.
    fn conclude(
        &self,
        py: Python,
        reports: Vec<Received>,
        log_sha256: Option<String>,
    ) -> PyResult<(String, Vec<String>)> {
        self.stage(py, reports, |plan, reports| {
            let (summary, warnings) = plan.conclude(&reports, log_sha256)?;
            Ok((json(&summary)?, warnings))
        })
    }

    #[staticmethod]
    fn log_sha256(py: Python, digests: Vec<String>) -> PyResult<String> {
        run(py, 1, move |_| Ok(log_sha256(&digests)?))
    }
}

impl Stages {
    fn stage<T: Send + 'static>(
        &self,
        py: Python,
        rows: Vec<Received>,
        work: impl FnOnce(&Plan, Vec<Row>) -> Result<T, Failure> + Send + 'static,
    ) -> PyResult<T> {
        let plan = Arc::clone(&self.0);
        let row = |(role, key, place, text): Received| {
            Ok(Row { role: role.parse().map_err(Failure::input)?, group: 0, key, place, text })
        };
        run(py, 1, move |_| work(&plan, rows.into_iter().map(row).collect::<Result<_, Failure>>()?))
    }
}

fn sent(rows: Vec<Row>) -> Vec<Sent> {
    let sent = |Row { role, group, key, place, text }| (role.stage(), group, role.into(), key, place, text);
    rows.into_iter().map(sent).collect()
}

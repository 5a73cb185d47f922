//! Finds the requests of a batch that are worth sending again.

use datalog::symbols::Symbols;
use words::natural_order;

use super::calls::Again;
use super::read::{Kept, ReadError, gather};
use super::{Input, ReadOptions};
use crate::log::members::excerpt;
use crate::log::{Log, Outcome};

/// Why there is no batch file to give.
#[derive(Debug, thiserror::Error)]
pub enum RetryError {
    #[error("there are no requests of a provider's batch; pass the request file and its results")]
    NoBatch,
    #[error("the request `{0}` should be sent again, but its line is not at hand; pass its request file")]
    NoLine(String),
    #[error("a batch file cannot hold requests for both `{0}` and `{1}`; pass the files of one provider")]
    TwoProviders(&'static str, &'static str),
    #[error(
        "the request `{0}` is unanswered by two models or prompts, and a batch file has each id once; pass the files of one"
    )]
    TwoModels(String),
}

/// The unanswered requests of some files.
pub struct Unanswered {
    pub log: Log,
    /// In natural order of name. Those that the model declined are left out: it would decline again.
    pub requests: Vec<Again>,
    has_batch: bool,
}

impl Kept for Again {
    const NEEDS_REQUEST_LINES: bool = true;

    fn of_unanswered(request: Again) -> Option<Self> {
        Some(request).filter(|request| request.outcome != Outcome::Declined)
    }
}

pub fn unanswered(inputs: &[Input], options: &ReadOptions) -> Result<Unanswered, ReadError> {
    let (gathered, requests) = gather::<Again>(inputs, options, Symbols::default())?;
    let mut requests: Vec<_> = requests.into_iter().map(|(_, again)| again).collect();
    requests.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(Unanswered { has_batch: gathered.has_batch, log: gathered.into_log(options)?, requests })
}

impl Unanswered {
    /// The lines of a batch file in the provider's own format.
    pub fn lines(&self) -> Result<Vec<&str>, RetryError> {
        if !self.has_batch {
            return Err(RetryError::NoBatch);
        }
        if let Some([a, b]) = self.requests.array_windows().find(|[a, b]| a.provider != b.provider) {
            return Err(RetryError::TwoProviders(a.provider.into(), b.provider.into()));
        }
        if let Some([twice, _]) = self.requests.array_windows().find(|[a, b]| a.name == b.name) {
            return Err(RetryError::TwoModels(excerpt(&twice.name)));
        }
        self.requests
            .iter()
            .map(|it| it.line.as_deref().ok_or_else(|| RetryError::NoLine(excerpt(&it.name))))
            .collect()
    }
}

//! Finds the requests of a batch that are worth sending again.

use datalog::symbols::Symbols;
use words::natural_order;

use super::formats::Format;
use super::members::excerpt;
use super::model::{Log, Outcome};
use super::read::{Input, Purpose, ReadError, ReadOptions, gather};
use super::resolve::resolve;

/// A request that no attempt has answered.
#[derive(Debug)]
pub struct Again {
    pub name: String,
    pub provider: Format,
    /// That of its last attempt.
    pub outcome: Outcome,
    pub line: Option<String>,
}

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
        "the request `{0}` is unanswered by two models, and a batch file has each id once; pass the files of one model"
    )]
    TwoModels(String),
}

/// The unanswered requests of some files.
#[derive(Debug)]
pub struct Unanswered {
    pub log: Log,
    /// In natural order of name. Those that the model declined are left out: it would decline again.
    pub requests: Vec<Again>,
    has_batch: bool,
}

pub fn unanswered(inputs: &[Input], options: &ReadOptions) -> Result<Unanswered, ReadError> {
    let (mut collected, files) = gather(inputs, options, Symbols::default(), Purpose::Retry)?;
    let mut requests = std::mem::take(&mut collected.unanswered);
    requests.retain(|again| again.outcome != Outcome::Declined);
    requests.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(Unanswered { has_batch: collected.has_batch, log: resolve(collected, files), requests })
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

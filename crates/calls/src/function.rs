//! A tool that is a function of the program, and is called with a batch of rows.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;

use deciding::files::Json;
use deciding::import::Response;
use deciding::limits::{MIB, REPLY_BYTES};
use words::counted;

use crate::receipt::Returned;

type Call = dyn Fn(&[String]) -> Result<Vec<Result<String, String>>, String> + Send + Sync;

/// A tool in this process. Its calls are recorded as those of any other.
///
/// ```
/// use groundrules::tools::{Function, Run};
///
/// let mut judge = Function::new("agrees", |rows| Ok(rows.iter().map(|_| Ok("yes".to_owned())).collect()));
/// judge.model = Some("my-model".to_owned());
///
/// let mut run = Run::on("ledger.jsonl");
/// run.functions.insert("judge".to_owned(), judge);
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Function {
    /// What the ledger calls it. Like the next two, it is part of each request's id.
    pub name: String,
    /// The model behind it.
    pub model: Option<String>,
    /// Any text; change it when the function changes.
    pub version: Option<String>,
    /// The most rows in one batch; 32 by default.
    pub batch_size: NonZeroUsize,
    call: Arc<Call>,
}

impl Function {
    /// `call` gets rows as JSON, one batch at a time, and gives each its reply or the cause of its failure.
    /// If it fails as a whole, so does each row, and it is not called again in that run.
    pub fn new(
        name: impl Into<String>,
        call: impl Fn(&[String]) -> Result<Vec<Result<String, String>>, String> + Send + Sync + 'static,
    ) -> Self {
        let batch_size = const { NonZeroUsize::new(32).unwrap() };
        Self { name: name.into(), model: None, version: None, batch_size, call: Arc::new(call) }
    }

    pub(super) fn settings(&self) -> Json<'static> {
        let settings = [
            ("function", Some(&self.name)),
            ("model", self.model.as_ref()),
            ("version", self.version.as_ref()),
        ];
        Json::object(settings.map(|(name, text)| (name, text.map(String::as_str).into()))).owned()
    }

    /// One result for each row.
    pub(super) fn call(&self, rows: &[String]) -> Vec<Returned> {
        let cause = match (self.call)(rows) {
            Ok(replies) if replies.len() == rows.len() => return replies.into_iter().map(returned).collect(),
            // Nothing tells which reply belongs to which row.
            Ok(replies) => {
                format!("it gave {} for {}", counted(replies.len(), "result"), counted(rows.len(), "row"))
            }
            Err(cause) => cause,
        };
        rows.iter().map(|_| Returned::unusable(cause.clone())).collect()
    }
}

fn returned(reply: Result<String, String>) -> Returned {
    Returned::of(match reply {
        Ok(text) if text.len() <= REPLY_BYTES => Response { text, ..Response::default() }.succeeded(),
        Ok(_) => {
            Response::default().failed(format!("the reply is past the limit of {} MiB", REPLY_BYTES / MIB))
        }
        Err(cause) => Response::default().failed(cause),
    })
}

impl fmt::Debug for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Function({})", self.settings())
    }
}

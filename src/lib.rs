//! A Datalog rule engine that decides which of a model's claims may become facts.
//!
//! A [`Policy`] is a set of checked rules. It evaluates a log of sources, requests, receipts and claims,
//! and the [`Evaluation`] has a [`Verdict`] for each claim, a [`Summary`], and an [`Explanation`] on request.
//!
//! ```
//! use groundrules::{Input, Options, Policy, Status};
//!
//! let log = r#"
//! {"type": "source", "id": "cv", "text": "Ada holds an MSc in physics."}
//! {"type": "claim", "id": "a", "source": "cv", "property": "degree", "value": "MSc", "quote": "an MSc"}
//! {"type": "claim", "id": "b", "source": "cv", "property": "degree", "value": "PhD", "quote": "a PhD"}
//! "#;
//! let evaluation = Policy::standard()?.evaluate(&[Input::text("log.jsonl", log)], &Options::default())?;
//!
//! let statuses: Vec<Status> = evaluation.verdicts().map(|verdict| verdict.status).collect();
//! assert_eq!(statuses, [Status::Accepted, Status::Refused]);
//! assert_eq!(evaluation.summary().counts.reasons["quote_not_found"], 1);
//! assert!(evaluation.explain("b")?.to_string().starts_with("b is refused: quote_not_found"));
//! # Ok::<(), groundrules::Error>(())
//! ```
//!
//! With `default-features = false` it only decides. These features add to it:
//!
//! | feature | adds |
//! | --- | --- |
//! | `tools` | all that starts a process or opens a socket |
//! | `parquet` | verdicts as Parquet |
//! | `report` | the HTML report |
//! | `cli` | the command, with `parquet` and `report` |

#![warn(missing_docs)]

// The command is written against the public API alone, which `tests/layers.rs` proves.
#[cfg(feature = "cli")]
extern crate self as groundrules;

pub mod authoring;
pub mod certify;
pub mod cite;
#[cfg(feature = "cli")]
mod cli;
pub mod compare;
mod diagnostic;
mod error;
mod files;
mod import;
mod judge;
pub mod ledger;
mod limits;
mod log;
mod options;
mod policy;
pub mod review;
mod settings;
// It serves the Python package of the same version, and may change with any release.
#[doc(hidden)]
pub mod shards;
pub mod suite;
mod template;
#[cfg(feature = "tools")]
pub mod tools;
mod views;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command_line;
pub use diagnostic::Diagnostic;
pub use error::{Error, ErrorKind};
pub use import::{Conversion, Format, Input};
pub use judge::{
    ClaimCounts, Counts, Database, Evaluation, FailOn, GroupBy, Match, Need, Rows, Status, Summary, Verdict,
};
pub use options::Options;
pub use policy::Policy;
pub use settings::Settings;
pub use views::audit::Audit;
pub use views::explain::{Application, Explanation, Folded, Standing, Step};
pub use views::export::RowFormat;
pub use views::overview::Overview;
pub use views::records::Record;
#[cfg(feature = "report")]
pub use views::report::{Report, ReportSettings};

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Guide;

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
//! | `ocr` | reading scans and photos |
//! | `parquet` | verdicts as Parquet |
//! | `report` | the HTML report |
//! | `cli` | the command, with `parquet` and `report` |

#![warn(missing_docs)]

#[cfg(feature = "cli")]
extern crate self as groundrules;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command_line;
pub use deciding::{
    Application, Audit, ClaimCounts, Conversion, Counts, Database, Diagnostic, Error, ErrorKind, Evaluation,
    Explanation, FailOn, Folded, Format, GroupBy, Input, LeftOut, Match, Need, Options, Overview, Policy,
    Record, RowFormat, Rows, Settings, Standing, Status, Step, Summary, Verdict, certify, compare, ledger,
    review,
};
#[cfg(feature = "report")]
pub use report::{Report, ReportSettings};
// It serves the Python package of the same version, and may change with any release.
#[doc(hidden)]
pub use shards;
#[doc(inline)]
pub use {authoring, cite, suite};

/// All that starts a process or opens a socket. It calls out and records; it decides nothing.
#[cfg(feature = "tools")]
pub mod tools {
    pub use calls::{Function, Notice, Ran, Run};
    pub use gate::{Gate, GateReport};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Guide;

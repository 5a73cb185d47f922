//! The core of groundrules: it reads logs, runs a policy over them, and gives verdicts. It starts no process and
//! opens no socket. Users depend on the crate `groundrules`; the hidden items serve the crates beside this one.

#![warn(missing_docs)]

mod advice;
mod api;
pub mod certify;
pub mod compare;
mod diagnostic;
mod error;
#[doc(hidden)]
pub mod files;
mod firsts;
#[doc(hidden)]
pub mod import;
pub mod ledger;
#[doc(hidden)]
pub mod leftovers;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod log;
#[doc(hidden)]
pub mod measure;
mod options;
#[doc(hidden)]
pub mod output;
#[doc(hidden)]
pub mod partition;
#[doc(hidden)]
pub mod pattern;
#[doc(hidden)]
pub mod policy;
#[doc(hidden)]
pub mod records;
mod relay;
pub mod review;
#[doc(hidden)]
pub mod settings;
#[doc(hidden)]
pub mod template;
#[doc(hidden)]
pub mod verdicts;
#[doc(hidden)]
pub mod views;

pub use api::Reported;
pub use diagnostic::Diagnostic;
pub use error::{Error, ErrorKind};
pub use import::{Conversion, Format, Input};
pub use options::Options;
pub use policy::Policy;
pub use records::{LeftOut, Record};
pub use settings::Settings;
pub use verdicts::{
    ClaimCounts, Counts, Database, Evaluation, FailOn, GroupBy, Match, Need, Rows, Status, Summary, Verdict,
};
pub use views::audit::Audit;
pub use views::explain::{Application, Explanation, Folded, Standing, Step};
pub use views::export::RowFormat;
pub use views::overview::Overview;

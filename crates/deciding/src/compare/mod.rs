//! Holds verdicts against earlier verdicts, or against the truth. It changes no verdict.
//!
//! ```
//! # std::env::set_current_dir("../..").unwrap();
//! # use groundrules::{Input, Options, Policy};
//! use groundrules::compare::{Diff, Difference};
//!
//! let folder = tempfile::tempdir().unwrap();
//! let [old, new] = ["old.jsonl", "new.csv"].map(|name| folder.path().join(name));
//! let log = [Input::path("fixtures/hiring/log.jsonl")];
//! Policy::load("fixtures/hiring/policy.dl")?.evaluate(&log, &Options::default())?.save(&old)?;
//! Policy::standard()?.evaluate(&log, &Options::default())?.save(&new)?;
//!
//! assert_eq!(Diff::between(&old, &new)?.failures(&[Difference::NewlyAccepted]).len(), 1);
//! # Ok::<(), groundrules::Error>(())
//! ```

mod diff;
mod diff_page;
mod gold;
mod replay;
mod score;
mod score_page;

pub use diff::{Diff, Difference};
pub use gold::Gold;
pub use replay::differences;
pub use score::Score;

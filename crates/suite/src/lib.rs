//! Runs rule suites: small scenarios with the verdicts that their author expects. It prints nothing.
//!
//! ```
//! # std::env::set_current_dir("../..").unwrap();
//! use groundrules::suite::{Runner, Settings};
//!
//! let mut runner = Runner::new(Settings::default());
//! runner.run("fixtures/released/v1/suite/policy.test.toml".as_ref());
//! assert_eq!(runner.tally().to_string(), "8 passed");
//! ```

// `find` lists the suites, and `file` reads each from its `document`. A scenario's `setup` becomes a
// `trial`, which is held against what it should `expect` and against its `snapshot` of `proofs`. `run`
// reports on a suite, and `coverage` runs its trials again under `mutants` of the rules.
mod coverage;
mod document;
mod expect;
mod file;
mod find;
mod junit;
mod mutants;
mod proofs;
mod results;
mod run;
mod setup;
mod snapshot;
mod trial;

pub use find::find_suites;
pub use results::{Runner, Tally};
pub use run::{Report, Settings};

//! Says how many of the accepted claims can be wrong, from a random sample that a person has checked.
//!
//! ```
//! # std::env::set_current_dir("../..").unwrap();
//! # use groundrules::{Input, Options, Policy};
//! let policy = Policy::load("fixtures/hiring/policy.dl")?;
//! let evaluation = policy.evaluate(&[Input::path("fixtures/hiring/log.jsonl")], &Options::default())?;
//!
//! use groundrules::certify::Draw;
//!
//! let mut sample = evaluation.sample(&Draw::of_size(2).seed(7))?;
//! assert!(sample.certify(0.95, None).is_err());
//!
//! sample.rows_mut().iter_mut().for_each(|row| row.correct = Some(true));
//! let certificate = sample.certify(0.95, None)?;
//! assert_eq!((certificate.all.sampled, certificate.all.wrong), (2, 0));
//! assert!(certificate.to_string().starts_with("With 95% confidence, at most "));
//! # Ok::<(), groundrules::Error>(())
//! ```

// A `draw` says which claims to take, and its `stamp` what they were taken from. The `sample` goes to a person as
// a `sheet`, and comes back as a `certificate`, whose figures are from `bound`.
mod bound;
mod certificate;
mod draw;
mod sample;
mod sheet;
mod stamp;

pub use certificate::{Bound, Certificate};
pub use draw::Draw;
pub use sample::{Sample, SampledClaim};

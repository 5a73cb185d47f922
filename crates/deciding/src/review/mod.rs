//! Open questions, and people's answers to them. A question's words come from the rules.
//!
//! ```
//! # std::env::set_current_dir("../..").unwrap();
//! # use groundrules::{Input, Options, Policy};
//! let policy = Policy::load("fixtures/hiring/policy.dl")?;
//! let evaluation = policy.evaluate(&[Input::path("fixtures/hiring/log.jsonl")], &Options::default())?;
//!
//! use groundrules::review::{Answer, Reviewer};
//!
//! let questions = evaluation.questions()?;
//! assert_eq!(questions[0].allowed, ["approved", "rejected"]);
//!
//! let answer = Answer::new(&questions[0].id, "rejected").because("it is her employer's address");
//! let recorded = Reviewer::named("ada")?.record(&evaluation, &[answer])?;
//!
//! let logs = [Input::path("fixtures/hiring/log.jsonl"), Input::text("answers", recorded.events)];
//! let after = policy.evaluate(&logs, &Options::default())?;
//! assert_eq!(after.verdict(&questions[0].claims[0]).unwrap().reasons, ["rejected_in_review"]);
//! # Ok::<(), groundrules::Error>(())
//! ```

mod answer;
#[allow(missing_docs, reason = "hidden")]
mod batch;
mod correction;
#[allow(missing_docs, reason = "hidden")]
mod key;
#[allow(missing_docs, reason = "hidden")]
mod open;
pub(crate) mod question;
pub(crate) mod recorded;
mod reviewer;
pub(crate) mod sheet;

pub use answer::Answer;
pub(crate) use correction::BY;
pub use question::{Excerpt, Question};
pub use recorded::Recorded;
pub use reviewer::Reviewer;
pub use sheet::{FilledSheet, write_sheet};
#[doc(hidden)]
pub use {
    batch::Batch,
    key::{Given, QuestionKey},
    open::{OpenQuestion, label_questions, needs_of_calls, open_questions},
};

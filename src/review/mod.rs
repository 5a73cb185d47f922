//! Open questions, and people's answers to them. A question's words come from the rules.
//!
//! ```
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
mod correction;
mod key;
mod open;
mod question;
mod recorded;
mod reviewer;
mod sheet;

pub use answer::Answer;
pub(crate) use correction::BY;
pub(crate) use key::QuestionKey;
#[cfg(any(feature = "tools", feature = "report"))]
pub(crate) use open::{OpenQuestion, open_questions};
pub use question::{Excerpt, Question};
pub use recorded::Recorded;
pub use reviewer::Reviewer;
pub use sheet::{FilledSheet, save_sheet, write_sheet};
#[cfg(feature = "tools")]
pub(crate) use {key::Given, open::needs_of_calls};

//! All that can be made of an [`Evaluation`] beyond its verdicts. The work is done in the folders that are named.

use std::io::{self, Write};
use std::path::Path;

use crate::advice::Noticed;
use crate::certify::{Draw, Sample};
use crate::output::Output;
use crate::review::{Question, Recorded, question, recorded, sheet};
use crate::verdicts::calls::unmade_calls;
use crate::verdicts::fail_on;
use crate::views::explain::{DEFAULT_DEPTH, MOST_DEPTH};
use crate::views::records::writer::{Kept, RecordWriter};
use crate::views::tally::Tally;
use crate::views::{overview, records};
use crate::{Audit, Error, Evaluation, Explanation, FailOn, GroupBy, Overview, Record, RowFormat, Rows};

impl Evaluation {
    /// What a person should hear of, though it stopped nothing.
    pub fn warnings(&self) -> Vec<String> {
        Noticed::of(self, self.database()).warnings(self.database())
    }

    /// The rows of a relation, as `query` prints them.
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// # use groundrules::{Input, Options, Policy};
    /// let policy = Policy::load("fixtures/hiring/policy.dl")?;
    /// let evaluation = policy.evaluate(&[Input::path("fixtures/hiring/log.jsonl")], &Options::default())?;
    ///
    /// let rows = evaluation.query("refuse")?;
    /// assert_eq!(Vec::from_iter(rows.columns()), [("claim", "text"), ("reason", "text")]);
    /// assert!(rows.certain().any(|row| row == ["r1#2", "quote_not_found"]));
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn query(&self, relation: &str) -> Result<Rows, Error> {
        self.database().query(relation)
    }

    /// What there is of these, in words. It is empty if the log passes.
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// # use groundrules::{Input, Options, Policy};
    /// let policy = Policy::load("fixtures/hiring/policy.dl")?;
    /// let evaluation = policy.evaluate(&[Input::path("fixtures/hiring/log.jsonl")], &Options::default())?;
    ///
    /// use groundrules::FailOn;
    /// assert_eq!(evaluation.failures(&[FailOn::Refused, FailOn::Missing])?, ["3 refused claims"]);
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn failures(&self, on: &[FailOn]) -> Result<Vec<String>, Error> {
        fail_on::failures(self.database(), &self.summary(), on)
    }

    /// What never became a claim, and so has no verdict, in words such as `2 unfinished requests`.
    pub fn losses(&self) -> Vec<String> {
        fail_on::losses(self.database())
    }

    /// How many calls the rules want that the log has no request for, under any tool's settings.
    pub fn pending_calls(&self) -> Result<usize, Error> {
        unmade_calls(self.database())
    }

    /// The counts, perhaps by group, and examples of what went wrong.
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// # use groundrules::{Input, Options, Policy};
    /// let policy = Policy::load("fixtures/hiring/policy.dl")?;
    /// let evaluation = policy.evaluate(&[Input::path("fixtures/hiring/log.jsonl")], &Options::default())?;
    ///
    /// assert!(evaluation.overview(None).to_string().starts_with("8 claims\n  3 accepted"));
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn overview(&self, by: Option<GroupBy>) -> Overview {
        overview::overview(self.database(), &Tally::of(self, by))
    }

    /// Explains the claim with this id, or else an atom such as `grounded("r1#0")`.
    pub fn explain(&self, what: &str) -> Result<Explanation<'_>, Error> {
        self.explain_to_depth(what, DEFAULT_DEPTH)
    }

    /// [`explain`](Self::explain), with proofs that fold this many rules deep, and at 100 at the latest.
    pub fn explain_to_depth(&self, what: &str, depth: usize) -> Result<Explanation<'_>, Error> {
        match self.position(what) {
            Some(position) => Ok(Explanation::of_claim(self, position, depth.min(MOST_DEPTH))),
            None => self.database().explain(what, depth),
        }
    }

    /// Writes a row for each claim, as `eval -o` does.
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// # use groundrules::{Input, Options, Policy};
    /// let policy = Policy::load("fixtures/hiring/policy.dl")?;
    /// let evaluation = policy.evaluate(&[Input::path("fixtures/hiring/log.jsonl")], &Options::default())?;
    ///
    /// let mut csv = Vec::new();
    /// evaluation.write(groundrules::RowFormat::Csv, &mut csv).unwrap();
    /// assert!(csv.starts_with(b"claim,status,subject,"));
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn write(&self, format: RowFormat, out: &mut (dyn Write + Send)) -> io::Result<()> {
        format.write(self, out)
    }

    /// Writes those rows to a file, in the format of its extension. On any failure the file stays as it was.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let format = RowFormat::of_file(path)?;
        Output::made_from(&self.inputs()).save(path, |out| format.write(self, out))
    }

    /// Each reply that was read as a record, in natural order of its request's id. One that a later attempt replaced
    /// is left out.
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// # use groundrules::{Input, Options, Policy};
    /// let reply = Input::text("reply.json", r#"{"city": "Bern", "rooms": 7}"#);
    /// let options = Options::default().against("fixtures/formats/rows/sources/lease.txt");
    /// let evaluation = Policy::standard()?.evaluate(&[reply], &options)?;
    ///
    /// let record = evaluation.records().next().unwrap();
    /// assert_eq!(record.refused, ["/city", "/rooms"]);
    /// assert_eq!(record.record, r#"{"city":null,"rooms":null}"#);
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        records::records(self)
    }

    /// Writes the [records](Self::records) to a file in the format of its extension, as `eval --records` does.
    /// CSV and Parquet have a column for each path. On any failure the file stays as it was.
    ///
    /// ```no_run
    /// # use groundrules::{Input, Options, Policy};
    /// let options = Options::default().against("invoice.pdf");
    /// let evaluation = Policy::standard()?.evaluate(&[Input::path("invoice.json")], &options)?;
    /// evaluation.save_records("accepted.csv".as_ref())?;
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn save_records(&self, path: &Path) -> Result<(), Error> {
        let format = RowFormat::of_file(path)?;
        Output::made_from(&self.inputs()).save(path, |out| {
            let mut writer = RecordWriter::new(format, out);
            writer.add((0..).zip(Kept::all(self)));
            writer.finish()
        })
    }

    /// Audits the log, perhaps with prompts or models side by side. It fails if there are too many of those.
    ///
    /// Claims that a mapping or an import read are held against their replies only under
    /// [`Options::keep_replies`](crate::Options::keep_replies).
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// # use groundrules::{Input, Options, Policy};
    /// let policy = Policy::load("fixtures/hiring/policy.dl")?;
    /// let evaluation = policy.evaluate(&[Input::path("fixtures/hiring/log.jsonl")], &Options::default())?;
    ///
    /// let audit = serde_json::to_value(evaluation.audit(None)?).unwrap();
    /// assert_eq!(audit["claims"], 8);
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn audit(&self, by: Option<GroupBy>) -> Result<Audit, Error> {
        Audit::of(self, by)
    }

    /// The open questions that an answer can settle, as `ask` lists them. Those that most claims need come first.
    pub fn questions(&self) -> Result<Vec<Question>, Error> {
        question::questions(self)
    }

    /// This evaluation, had everybody given this answer. Only what depends on it is evaluated again.
    /// The question must come from this evaluation, or from one that this method made it from.
    pub fn supposing(&self, question: &Question, answer: &str) -> Result<Self, Error> {
        question::supposing(self, question, answer)
    }

    /// Writes questions to a file for a spreadsheet. It fails rather than replace answers that are not on record.
    pub fn save_sheet(&self, questions: &[Question], path: &Path) -> Result<(), Error> {
        sheet::save_sheet(self, questions, path)
    }

    /// This evaluation, had the log held the events that were recorded for it. Only what depends on them
    /// is evaluated again. [`Answer::corrected_to`](crate::review::Answer::corrected_to) has an example.
    pub fn with_recorded(&self, recorded: &Recorded) -> Result<Self, Error> {
        recorded::with_recorded(self, recorded)
    }

    /// Draws accepted claims at random, each with the same chance as any other of its group.
    pub fn sample(&self, draw: &Draw) -> Result<Sample<'_>, Error> {
        Ok(Sample::new(self, draw.stamp(self)?))
    }

    /// The page that `report` writes. The same evaluation always gives the same bytes.
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// # use groundrules::{Input, Options, Policy};
    /// let policy = Policy::load("fixtures/hiring/policy.dl")?;
    /// let evaluation = policy.evaluate(&[Input::path("fixtures/hiring/log.jsonl")], &Options::default())?;
    ///
    /// let report = evaluation.report(Default::default())?;
    /// assert!(report.html.contains("quote_not_found") && report.omissions.is_empty());
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn report<S>(&self, settings: S) -> Result<<Self as Reported<S>>::Report, Error>
    where
        Self: Reported<S>,
    {
        self.reported(settings)
    }
}

/// Lets the crate that draws the report, which this one must not depend on, give [`Evaluation::report`] its body.
#[doc(hidden)]
pub trait Reported<Settings> {
    type Report;

    fn reported(&self, settings: Settings) -> Result<Self::Report, Error>;
}

//! Makes one HTML file of an [`Evaluation`], for people who never see a terminal. It changes no verdict.
//!
//! The `charts`, the `problems` and the audit are small, and `templates/` writes them out. The rest goes in as JSON
//! `data`, of which `scripts/` draws what is in view. The `room` is shared among kinds, and whatever is past a limit is
//! counted among the `omissions`. A server gives the same page, and the same data for one document at a time.

mod charts;
mod claims;
mod data;
mod html;
mod layout;
mod near_misses;
mod omissions;
mod pictures;
mod pool;
mod problems;
mod proofs;
mod questions;
mod records;
mod review;
mod room;
mod sources;

use std::path::{Path, PathBuf};

use deciding::certify::SampledClaim;
use deciding::output::Output;
use deciding::verdicts::GroupBy;
use deciding::views::audit::Table;
use deciding::{Error, ErrorKind, Evaluation, Reported, Summary};
use serde::Serialize;

use data::{Data, Scope};
use omissions::{DEFAULT_CLAIMS, Omissions};
#[doc(hidden)]
pub use pictures::Picture;

/// What a [`Report`] cannot know from the evaluation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReportSettings {
    /// The names of the logs.
    pub logs: Vec<String>,
    /// The name of the rules.
    pub rules: String,
    /// The arguments that make a command read the same logs under the same rules.
    pub arguments: String,
    /// The name under which the page saves answers.
    pub sheet: String,
    /// How many claims the page holds, and as many questions.
    pub most_claims: usize,
    /// What the audit sets side by side.
    #[serde(skip)]
    pub audit_by: Option<GroupBy>,
    /// The [rows](deciding::certify::Sample::rows) of a sample, for the reader to answer.
    #[serde(skip)]
    pub sample: Vec<SampledClaim>,
    /// Whether the page gets its documents from a server, and gives its answers to that.
    #[doc(hidden)]
    pub is_served: bool,
}

/// One HTML file with the verdicts, their evidence and proofs, the audit and the open questions.
#[non_exhaustive]
pub struct Report {
    /// The whole page.
    pub html: String,
    /// How many questions are open, whether or not the page has room for them.
    pub open_questions: usize,
    /// What the page leaves out: a phrase for each limit that was reached.
    pub omissions: Vec<String>,
    inputs: Vec<PathBuf>,
}

/// All that the templates read.
#[derive(Serialize)]
struct Contents {
    settings: ReportSettings,
    summary: Summary,
    charts: charts::Charts,
    problems: Vec<problems::Listing>,
    audit: Table,
    records: usize,
    open_questions: usize,
    omissions: Vec<String>,
    #[serde(skip)]
    data: Data,
}

impl Default for ReportSettings {
    fn default() -> Self {
        let (logs, rules, arguments) = (vec!["a log".into()], "its policy".into(), "LOG".into());
        Self {
            logs,
            rules,
            arguments,
            sheet: "answers.csv".into(),
            most_claims: DEFAULT_CLAIMS,
            audit_by: None,
            sample: Default::default(),
            is_served: false,
        }
    }
}

impl Reported<ReportSettings> for Evaluation {
    type Report = Report;

    fn reported(&self, settings: ReportSettings) -> Result<Report, Error> {
        let contents = Contents::of(self, settings)?;
        Ok(Report {
            html: contents.html()?,
            open_questions: contents.open_questions,
            omissions: contents.omissions,
            inputs: self.inputs(),
        })
    }
}

impl Report {
    /// Writes the page to a file, which on any failure stays as it was.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        Output::made_from(&self.inputs).save(path, |out| out.write_all(self.html.as_bytes()))
    }
}

impl Contents {
    fn of(evaluation: &Evaluation, settings: ReportSettings) -> Result<Self, Error> {
        let audit = evaluation.audit(settings.audit_by)?.table();
        let summary = Summary::of(evaluation, Some(GroupBy::Property));
        let (scope, mut omissions) =
            (if settings.is_served { Scope::Index } else { Scope::All }, Omissions::default());
        let data = Data::of(evaluation, scope, &settings, &mut omissions)?;
        Ok(Self {
            charts: charts::Charts::of(evaluation, &summary),
            problems: problems::list(evaluation, &summary),
            records: evaluation.log().records().count(),
            open_questions: data.questions.len() + omissions.questions,
            omissions: omissions.sentences(settings.most_claims),
            data,
            settings,
            summary,
            audit,
        })
    }
}

/// What a page that is served needs to show one revision of a source with its claims.
#[doc(hidden)]
pub fn document(
    evaluation: &Evaluation,
    [source, revision]: [&str; 2],
    settings: &ReportSettings,
) -> Result<impl Serialize + use<>, Error> {
    let name = |text: &str| {
        evaluation
            .log()
            .symbols
            .find(text)
            .ok_or_else(|| Error::new(ErrorKind::NotFound, "there is no such document"))
    };
    Data::of(
        evaluation,
        Scope::Document((name(source)?, name(revision)?)),
        settings,
        &mut Omissions::default(),
    )
}

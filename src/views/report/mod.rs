//! Makes one HTML file of an [`Evaluation`], for people who never see a terminal. It changes no verdict.
//!
//! The `charts`, the `problems` and the audit are small, and `templates/` writes them out. The `claims`
//! with their `proofs`, `near_misses` and `pictures`, the `sources` and the `questions` go in as JSON, of which
//! `scripts/` draws what is in view. The `room` is shared among kinds, and whatever is past a limit is
//! counted among the `omissions`.

mod charts;
mod claims;
mod html;
mod near_misses;
mod omissions;
mod pictures;
mod pool;
mod problems;
mod proofs;
mod questions;
mod room;
mod sources;

use std::path::Path;

use serde::Serialize;

use super::audit::Table;
use crate::certify::SampledClaim;
use crate::files::write_atomically;
use crate::judge::GroupBy;
use crate::review::open_questions;
use crate::{Error, Evaluation, Summary};
use omissions::{DEFAULT_CLAIMS, Omissions};
use pool::Texts;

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
    /// How many claims the page holds, and as many questions.
    pub most_claims: usize,
    /// What the audit sets side by side.
    #[serde(skip)]
    pub audit_by: Option<GroupBy>,
    /// The [rows](crate::certify::Sample::rows) of a sample, for the reader to answer.
    #[serde(skip)]
    pub sample: Vec<SampledClaim>,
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

/// All that the scripts read.
#[derive(Serialize)]
struct Data {
    /// Tells this report from others, for the browser to keep its answers apart.
    key: String,
    texts: Texts,
    claims: Vec<claims::Claim>,
    nodes: proofs::Nodes,
    /// Parts of pages, as PNG in base64.
    images: Vec<String>,
    sources: Vec<sources::Source>,
    questions: Vec<questions::Question>,
    sample: Vec<SampledClaim>,
}

impl Default for ReportSettings {
    fn default() -> Self {
        let (logs, rules, arguments) = (vec!["a log".into()], "its policy".into(), "LOG".into());
        Self {
            logs,
            rules,
            arguments,
            most_claims: DEFAULT_CLAIMS,
            audit_by: None,
            sample: Default::default(),
        }
    }
}

impl Evaluation {
    /// The page that `report` writes. The same evaluation always gives the same bytes.
    ///
    /// ```
    /// # use groundrules::{Input, Options, Policy};
    /// let policy = Policy::load("fixtures/hiring/policy.dl")?;
    /// let evaluation = policy.evaluate(&[Input::path("fixtures/hiring/log.jsonl")], &Options::default())?;
    ///
    /// let report = evaluation.report(Default::default())?;
    /// assert!(report.html.contains("quote_not_found") && report.omissions.is_empty());
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn report(&self, settings: ReportSettings) -> Result<Report, Error> {
        let contents = Contents::of(self, settings)?;
        Ok(Report {
            html: contents.html()?,
            open_questions: contents.open_questions,
            omissions: contents.omissions,
        })
    }
}

impl Report {
    /// Writes the page to a file, which on any failure stays as it was.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        write_atomically(path, |out| out.write_all(self.html.as_bytes()))
    }
}

impl Contents {
    fn of(evaluation: &Evaluation, settings: ReportSettings) -> Result<Self, Error> {
        let audit = evaluation.audit(settings.audit_by)?.table();
        let summary = Summary::of(evaluation, Some(GroupBy::Property));
        let (mut texts, mut omissions) = (Texts::default(), Omissions::default());
        let open = open_questions(evaluation)?;
        let chosen = room::choose_claims(evaluation, &open, settings.most_claims, &mut omissions);
        let asked = room::choose_questions(evaluation, &open, &chosen, settings.most_claims);
        omissions.questions = open.len() - asked.len();

        let near_misses = near_misses::find(evaluation.database(), &chosen, &mut omissions);
        let (sources, places) =
            sources::gather(evaluation.database(), &chosen, &near_misses, &mut texts, &mut omissions);
        let (nodes, proofs) = proofs::share(evaluation, &chosen, &mut texts, &mut omissions);
        let (images, pictures) = pictures::draw(evaluation, &chosen, &near_misses, &mut omissions);
        let findings = claims::Findings { near_misses, places, proofs, pictures };
        let claims = claims::describe(evaluation, &chosen, findings, &mut texts, &mut omissions);
        let questions = questions::describe(evaluation.database(), &asked, &claims, &mut texts);
        omissions.long_texts = texts.shortened();
        let key = format!("{:.16}{:.16}", summary.log_sha256, summary.rules_sha256);
        Ok(Self {
            charts: charts::Charts::of(evaluation, &summary),
            problems: problems::list(evaluation, &summary),
            records: evaluation.log().records().count(),
            open_questions: open.len(),
            omissions: omissions.sentences(settings.most_claims),
            data: Data {
                key,
                texts,
                claims,
                nodes,
                images,
                sources,
                questions,
                sample: settings.sample.clone(),
            },
            settings,
            summary,
            audit,
        })
    }
}

//! Answers "why?" for a claim or for any row: the `proof`, the quote in its passage, and the
//! `outlook` of an unknown claim. It builds one tree, which serializes as JSON and displays as `text`.

mod near_miss;
mod outlook;
mod proof;
mod samples;
mod statement;
mod text;
mod tree;

use datalog::check::ground_atom;
use datalog::syntax::parse_atom;
use datalog::value::Value;
use serde::Serialize;
use words::{listed, natural_order, shortened};

use crate::log::{Log, Request};
use crate::policy::{ACCEPT, HOLD, REFUSE, Standard};
use crate::verdicts::Database;
use crate::verdicts::passage::Passage;
use crate::{Error, ErrorKind, Evaluation, Status, Verdict};
use outlook::Prospects;
pub use proof::Builder;
pub use statement::brief_text;
pub use tree::{Application, Folded, Standing, Step};
pub use {outlook::remedy, samples::Samples, text::proof_heading};

pub const DEFAULT_DEPTH: usize = 12;
/// A deeper tree could overflow the stack.
pub const MOST_DEPTH: usize = 100;
const NEAREST_IDS: usize = 3;

/// Why a claim has its verdict, or why a row is or is not there.
///
/// It displays as the text of `explain --proof`, and serializes as that of `explain --format json`.
#[derive(Debug, Default, Serialize)]
pub struct Explanation<'a> {
    /// The answer in one line.
    #[doc(hidden)]
    pub headline: String,
    #[serde(flatten)]
    #[doc(hidden)]
    pub verdict: Option<Verdict<'a>>,
    /// The line of the log that holds what is explained.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub passage: Option<Passage<'a>>,
    #[serde(flatten)]
    pub(crate) prospects: Option<Prospects<'a>>,
    #[doc(hidden)]
    pub proofs: Vec<Step>,
}

impl Database {
    /// Explains a bad item, a request or an atom, and judges no claim that it does not depend on.
    pub fn explain(&self, what: &str, depth: usize) -> Result<Explanation<'static>, Error> {
        Explanation::of_other(self, what, depth.min(MOST_DEPTH))
    }
}

impl<'a> Explanation<'a> {
    /// How many rules deep a proof goes by default before it folds.
    pub const DEFAULT_DEPTH: usize = DEFAULT_DEPTH;

    /// One tree for each refusal, each hold and the acceptance of a claim; or the tree of an atom.
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// # use groundrules::{Input, Options, Policy};
    /// let policy = Policy::load("fixtures/hiring/policy.dl")?;
    /// let evaluation = policy.evaluate(&[Input::path("fixtures/hiring/log.jsonl")], &Options::default())?;
    ///
    /// let explanation = evaluation.explain("r1#2")?;
    /// let refusal = &explanation.proofs()[0];
    /// assert_eq!(refusal.statement, r#"refuse("r1#2", "quote_not_found")"#);
    ///
    /// let rule = &refusal.rules[0];
    /// assert_eq!(rule.says.as_deref(), Some("The whole quote must be in the source."));
    /// assert!(rule.conditions.iter().all(|step| step.truth == groundrules::Standing::Certain));
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn proofs(&self) -> &[Step] {
        &self.proofs
    }

    pub(crate) fn of_claim(evaluation: &'a Evaluation, position: usize, depth: usize) -> Self {
        let (database, claim) = (evaluation.database(), &evaluation.log().claims[position]);
        let needs = evaluation.needs_of_one(position);
        let verdict = Verdict::of(evaluation, position, &needs);
        let labels = [verdict.reasons.as_slice(), &verdict.holds].concat();
        let why = if labels.is_empty() { String::new() } else { format!(": {}", labels.join(", ")) };
        Self {
            headline: format!("{} is {}{why}{}", verdict.claim, verdict.status, verdict.upheld_clause()),
            at: Some(database.log().locate(claim.place)),
            passage: Passage::of(database, position),
            prospects: (verdict.status == Status::Unknown).then(|| Prospects::of(database, position, &needs)),
            proofs: claim_proofs(evaluation, position, &mut Builder::new(database, depth)),
            verdict: Some(verdict),
        }
    }

    /// Explains what is no claim: a bad item, a request or an atom.
    pub(crate) fn of_other(database: &Database, what: &str, depth: usize) -> Result<Self, Error> {
        let log = database.log();
        if let Some(item) = log.bad_items.iter().find(|item| item.id == what) {
            let headline = format!("{what} is a bad item, and no claim: {}", item.cause);
            return Ok(Self { headline, at: Some(log.locate(item.place)), ..Self::default() });
        }
        if let Some(request) = log.symbols.find(what).and_then(|id| database.measured().request(id)) {
            let place = request.receipt.as_ref().map_or(request.place, |receipt| receipt.place);
            return Ok(Self {
                headline: request_headline(request, log),
                at: Some(log.locate(place)),
                ..Self::default()
            });
        }
        if !what.trim_end().trim_end_matches('.').ends_with([')', '}'])
            && database.program().find(what).is_none()
        {
            return Err(no_such_claim(what, log));
        }
        let (relation, pattern) = parse_atom(0, what)
            .and_then(|atom| ground_atom(&atom, database.program(), &log.symbols))
            .map_err(|error| {
                let help = error.help.or(error.note).map(|help| format!("; {help}")).unwrap_or_default();
                let message =
                    format!("`{}` is no claim, and as an atom: {}{help}", shortened(what, 80), error.message);
                Error::new(ErrorKind::NotFound, message)
            })?;
        let mut database = database.clone();
        database.evaluate(&[relation])?;
        let step = Builder::new(&database, depth).atom(relation, &pattern)?;
        Ok(Self {
            headline: format!("{} {}", step.statement, step.truth.phrase()),
            proofs: vec![step],
            ..Self::default()
        })
    }
}

/// Every certain refusal; or else the holds, the refusals that may yet come, and how it stands with `accept`.
pub fn claim_proofs(evaluation: &Evaluation, position: usize, builder: &mut Builder) -> Vec<Step> {
    builder.start_over();
    let (model, status) = (&evaluation.database().model, evaluation.status(position));
    let id = Value::from(evaluation.log().claims[position].id);
    let proposal = builder.proposal(id);
    // It goes first, so that what it shares with the holds is spelt out under it.
    let acceptance = (status != Status::Refused).then(|| builder.acceptance(ACCEPT, id));
    let mut proofs = Vec::from_iter(proposal);
    for head in [HOLD, REFUSE].into_iter().filter(|&head| head == REFUSE || status == Status::Unknown) {
        let table = model.table(head);
        let rows = table
            .matching(&[Some(id), None])
            .filter(|&row| status == Status::Unknown || table.is_certain(row));
        let mut rows: Vec<&[Value]> = rows.map(|row| table.row(row)).collect();
        rows.sort_by(|a, b| Value::compare_rows(a, b, &model.symbols));
        proofs.extend(rows.into_iter().map(|row| builder.objection(head, row)));
    }
    proofs.extend(acceptance);
    // Agreement only keeps a hold away, so no proof above would name who agreed.
    let is_agreed = |&agreed: &usize| status == Status::Accepted && model.table(agreed).find(&[id]).is_some();
    let agreed = Standard::Agreed.find(&model.program).filter(is_agreed);
    proofs.extend(agreed.map(|agreed| builder.acceptance(agreed, id)));
    proofs
}

fn request_headline(request: &Request, log: &Log) -> String {
    let claims =
        log.claims.iter().filter(|claim| claim.request == request.id).map(|claim| log.text(claim.id));
    let claims: Vec<&str> = claims.collect();
    let cause =
        request.receipt.as_ref().map(|receipt| receipt.fault.as_deref().unwrap_or(log.text(receipt.error)));
    format!(
        "{} is a request with the outcome {}{}; {}",
        log.text(request.id),
        <&str>::from(request.outcome),
        cause
            .filter(|cause| !cause.is_empty())
            .map(|cause| format!(" ({})", shortened(cause, 300)))
            .unwrap_or_default(),
        match claims.as_slice() {
            [] => "it has no claims".to_owned(),
            [only] => format!("its claim is `{only}`"),
            [first, .., last] => format!("its {} claims go from `{first}` to `{last}`", claims.len()),
        }
    )
}

fn no_such_claim(typed: &str, log: &Log) -> Error {
    let typed = shortened(typed, 200);
    let same_path = log.claims.iter().filter(|claim| !typed.is_empty() && log.text(claim.path) == typed);
    if let ids @ [_, ..] = &Vec::from_iter(same_path.take(NEAREST_IDS).map(|claim| log.text(claim.id)))[..] {
        let message =
            format!("several records have `{typed}`; name a claim by its id, such as {}", listed(ids));
        return Error::new(ErrorKind::NotFound, message);
    }
    let is_path = typed.starts_with('/');
    let ids =
        log.claims.iter().map(|claim| if is_path && !claim.path.is_empty() { claim.path } else { claim.id });
    let ids = ids.map(|id| log.text(id)).filter(|id| id.len() <= typed.len() + 200);
    let mut ids: Vec<(usize, &str)> = ids.map(|id| (strsim::osa_distance(&typed, id), id)).collect();
    ids.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| natural_order(a.1, b.1)));
    ids.dedup();
    let hint = match ids.is_empty() {
        true => String::new(),
        false => format!("; the nearest ids are {}", listed(ids.iter().take(NEAREST_IDS).map(|(_, id)| id))),
    };
    Error::new(ErrorKind::NotFound, format!("the log has no claim `{typed}`{hint}"))
}

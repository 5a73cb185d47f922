//! Finds the open questions that a person or a judge can answer.

use std::sync::Arc;

use datalog::check::{Kind, RelationId};
use datalog::engine::{Need, NeedFinder, Wanted};
use datalog::symbols::Sym;
use datalog::value::Value;
use hashbrown::HashMap;

use super::key::QuestionKey;
use crate::log::Claim;
use crate::policy::Standard;
use crate::policy::calls::calls;
use crate::verdicts::passage::Passage;
use crate::verdicts::{Database, advice};
use crate::{Error, Evaluation};

/// The most questions that are listed for one call.
const MOST_FOR_A_CALL: usize = 20;

/// The cause of a review that is asked again, because it and a rival's were both approved.
pub const RIVAL_APPROVED: &str = "rival_approved";

/// A question that holds claims or calls back.
#[derive(Clone)]
pub struct OpenQuestion {
    pub question: QuestionKey,
    /// Why it is open, such as `unanswered`, `conflict` or `tool_failed`.
    pub cause: &'static str,
    /// The positions of the claims that need it. There are none if only a call does.
    pub claims: Vec<usize>,
}

/// Those that most claims need come first. Measured questions are left out: no answer settles them.
pub fn open_questions(evaluation: &Evaluation) -> Result<Vec<OpenQuestion>, Error> {
    let program = evaluation.database().program();
    let (mut open, mut places) = (Vec::<OpenQuestion>::new(), HashMap::new());
    let mut add = |need: &Need, claim: Option<usize>| {
        if let Wanted::Answer { question, key } = &need.wanted
            && !program.relations[*question].is_built_in
        {
            let question = QuestionKey { relation: *question, key: Arc::clone(key) };
            let place = *places.entry(question.clone()).or_insert(open.len());
            if place == open.len() {
                open.push(OpenQuestion { question, cause: need.cause, claims: Vec::new() });
            }
            open[place].claims.extend(claim);
        }
    };
    for claim in 0..evaluation.claim_count() {
        evaluation.needs(claim).iter().for_each(|need| add(need, Some(claim)));
    }
    for &claim in &evaluation.reviews.approved_rivals {
        let review = QuestionKey::review_of(&evaluation.log().claims[claim], evaluation.database());
        let wanted = review.map(|QuestionKey { relation, key }| Wanted::Answer { question: relation, key });
        // Where the review is in conflict too, the claim has that need already.
        let is_new = |wanted: &Wanted| evaluation.needs(claim).iter().all(|need| need.wanted != *wanted);
        if let Some(wanted) = wanted.filter(is_new) {
            add(&Need { wanted, cause: RIVAL_APPROVED }, Some(claim));
        }
    }
    let mut database = evaluation.database().clone();
    if let Some(question) = Standard::ScopeSignOff.find(program) {
        let mut offered = database.certain_rows(Standard::MayBeSignedOff)?;
        offered.sort_by_key(|key| database.measured().position(key[0]));
        for key in offered {
            let wanted = Wanted::Answer { question, key: key.iter().map(|&cell| cell.into()).collect() };
            add(&Need { wanted, cause: "unanswered" }, database.measured().position(key[0]));
        }
    }
    needs_of_calls(&mut database)?.iter().for_each(|need| add(need, None));
    open.sort_by_key(|open| std::cmp::Reverse(open.claims.len()));
    Ok(open)
}

/// Evaluates the calls, and gives what keeps some of their rows only possible.
pub fn needs_of_calls(database: &mut Database) -> Result<Vec<Need>, Error> {
    let calls = calls(database.program());
    database.evaluate(&calls)?;
    let (model, mut needs) = (&database.model, Vec::new());
    let mut finder = NeedFinder::new(model, MOST_FOR_A_CALL);
    for call in calls {
        let table = model.table(call);
        let mut rows: Vec<&[Value]> = (table.certain_len()..table.len()).map(|row| table.row(row)).collect();
        rows.sort_by(|a, b| Value::compare_rows(a, b, &model.symbols));
        for row in rows {
            needs.extend(finder.needs([(call, row.iter().copied().map(Some).collect())].into_iter(), None));
        }
    }
    Ok(needs)
}

/// The questions that a sheet may still name though they are not open: those with an answer on record,
/// those whose key describes one of the claims, and those about labels.
pub fn earlier_questions(database: &Database) -> Vec<QuestionKey> {
    let mut questions = Vec::from_iter(label_questions(database).into_values());
    for (relation, declared) in database.program().relations.iter().enumerate() {
        if declared.kind == Kind::Question && !declared.is_built_in {
            questions.extend(
                database.keys(relation).into_iter().map(|key| QuestionKey { relation, key: key.into() }),
            );
            let claims = database.log().claims.iter();
            questions.extend(claims.filter_map(|claim| QuestionKey::about(claim, relation, database)));
        }
    }
    questions
}

/// By the id of a claim: whether the words at its value name its field. No claim waits for that, but it may settle many.
pub fn label_questions(database: &Database) -> HashMap<Sym, QuestionKey> {
    let question = |(claim, rows): (Sym, Vec<Vec<String>>)| {
        let key = [
            database.measured().claim(claim)?.property.into(),
            Value::text(&rows[0][0], &database.model.symbols),
        ];
        Some((
            claim,
            QuestionKey { relation: Standard::FieldName.find(database.program())?, key: key.into() },
        ))
    };
    advice(database, Standard::MayName).into_iter().filter_map(question).collect()
}

impl OpenQuestion {
    /// The passage of the claim that the key speaks of. A claim that it contradicts has none to give.
    pub fn passage<'a>(&self, database: &'a Database) -> Option<Passage<'a>> {
        Passage::of(database, self.own_claim(database)?)
    }

    /// The position of the claim that the key speaks of.
    pub fn own_claim(&self, database: &Database) -> Option<usize> {
        let QuestionKey { relation, key } = &self.question;
        let fit = |&position: &usize| {
            let shared = shared_cells(database, *relation, key, &database.log().claims[position])?;
            Some((std::cmp::Reverse(shared), position))
        };
        Some(self.claims.iter().filter_map(fit).min()?.1)
    }
}

/// How many cells of a key are the claim's; `None` if a column of the same name differs.
fn shared_cells(database: &Database, question: RelationId, key: &[Value], claim: &Claim) -> Option<usize> {
    let names = database.program().relations[question].column_names();
    names.zip(key).try_fold(0, |shared, (name, &cell)| match claim.cell(name) {
        Some(own) => (cell.plain(&database.model.symbols) == database.log().text(own)).then_some(shared + 1),
        None => Some(shared + usize::from(cell == claim.id.into())),
    })
}

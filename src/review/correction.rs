//! A person's correction: a claim of their own, which they approve, beside the one that they reject.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use data_encoding::HEXLOWER;
use datalog::value::Value;
use evidence::{Sought, locate_values};
use hashbrown::HashMap;
use sha2::{Digest, Sha256};

use super::answer::{Answer, Fitted};
use super::key::QuestionKey;
use crate::files::Json;
use crate::judge::Database;
use crate::judge::passage::Passage;
use crate::log::{CORRECTS, Claim, Log, Origin};

/// The field of a person's claim that says whose it is.
pub const BY: &str = "by";

const ID_BYTES: usize = 6;

pub struct Correction<'a> {
    pub claim: Claim,
    pub given: &'a Answer,
}

/// Those that one person makes at one time.
pub struct Corrections<'a> {
    database: &'a Database,
    by: String,
    /// For the key of each review, the position of the first claim that has it.
    claims: OnceCell<HashMap<Arc<[Value]>, usize>>,
    /// By the position of the claim that each corrects.
    made: BTreeMap<usize, Correction<'a>>,
}

impl<'a> Corrections<'a> {
    pub fn by(name: &str, database: &'a Database) -> Self {
        Self { database, by: name.to_owned(), claims: OnceCell::new(), made: BTreeMap::new() }
    }

    /// Gives the two reviews that the correction amounts to.
    pub fn add(&mut self, given: &'a Answer, question: &QuestionKey) -> Result<Vec<Fitted<'a>>, String> {
        let database = self.database;
        // The standard policy's questions all have the key of a review.
        let position =
            *self.claims().get(&question.key).ok_or("only a question about a claim takes a correction")?;
        let (old, new) = (&database.log().claims[position], self.claim(given, position));
        if (new.value, new.quote) == (old.value, old.quote) {
            return Err("the correction is what the claim says already".into());
        }
        let reviews = [self.review(old, "rejected", given), self.review(&new, "approved", given)];
        let id = new.id;
        match self.made.entry(position).or_insert(Correction { claim: new, given }) {
            first if first.claim.id == id => Ok(reviews.into_iter().flatten().collect()),
            first => Err(format!("{} corrects the same claim otherwise", first.given.place())),
        }
    }

    /// Who corrects a claim anew, or approves it after all, rejects their earlier correction of it.
    pub fn withdrawals(&self, fitted: &[&Fitted<'a>]) -> Vec<Fitted<'a>> {
        let (database, log) = (self.database, self.database.log());
        let approvals = fitted.iter().filter(|one| one.answer == "approved");
        let approvals: HashMap<&QuestionKey, &Answer> =
            approvals.map(|one| (&one.question, one.given)).collect();
        let withdrawal = |earlier: &Claim| {
            let position = database.position(log.field(&earlier.fields, CORRECTS))?;
            let review = QuestionKey::review_of(&log.claims[position], database)?;
            let again = self.made.get(&position).map(|correction| correction.given);
            self.review(earlier, "rejected", again.or(approvals.get(&review).copied())?)
        };
        let is_own =
            |claim: &&Claim| claim.origin == Origin::Person && log.field(&claim.fields, BY) == self.by;
        log.claims.iter().filter(is_own).filter_map(withdrawal).collect()
    }

    pub fn finish(self) -> Vec<Correction<'a>> {
        self.made.into_values().collect()
    }

    fn claims(&self) -> &HashMap<Arc<[Value]>, usize> {
        let review = |(position, claim)| Some((QuestionKey::review_of(claim, self.database)?.key, position));
        self.claims
            .get_or_init(|| self.database.log().claims.iter().enumerate().rev().filter_map(review).collect())
    }

    fn review(&self, claim: &Claim, answer: &'static str, given: &'a Answer) -> Option<Fitted<'a>> {
        Some(Fitted { question: QuestionKey::review_of(claim, self.database)?, answer, given })
    }

    /// In place of a quote that is not in the source, it has the passage that the person was shown.
    /// Where the old value was looked for, so is the new one.
    fn claim(&self, given: &Answer, position: usize) -> Claim {
        let (log, [value, quote]) = (self.database.log(), &given.correction);
        let (old, intern) = (&log.claims[position], |text: &str| log.symbols.intern_shared(text));
        let typed = |text: &str| (!text.is_empty()).then(|| intern(text));
        let near_miss = || Passage::of(self.database, position).filter(|passage| !passage.diff.is_empty());
        let as_written = || {
            let source = self.database.measured().source_text(old).filter(|_| old.is_searched)?;
            let found = locate_values(source, &[&[Sought { value, spellings: &[], path: "" }]], &[]);
            typed(found[0].and_then(|place| place.found.span).map_or(value, |span| &source[span.bytes()]))
        };
        let quote =
            typed(quote).or_else(as_written).or_else(|| Some(intern(near_miss()?.text))).unwrap_or(old.quote);
        let mut claim = Claim {
            request: Default::default(),
            value: typed(value).unwrap_or(old.value),
            quote,
            origin: Origin::Person,
            is_in_reply: false,
            start: old.start.filter(|_| quote == old.quote),
            fields: [(intern(BY), intern(&self.by)), (intern(CORRECTS), old.id)].into(),
            path: Default::default(),
            element: 0,
            is_searched: false,
            ..old.clone()
        };
        let digest = Sha256::digest(event(&claim, log).to_string());
        claim.id = intern(&format!("person-{}", HEXLOWER.encode(&digest[..ID_BYTES])));
        claim
    }
}

/// It has no date, so that recording it twice gives one claim. The reviews beside it have one.
pub fn event<'a>(claim: &Claim, log: &'a Log) -> Json<'a> {
    let names = ["subject", "property", "value", "quote", "source", "revision"];
    let cells = names.into_iter().filter_map(|name| Some((name, claim.cell(name)?)));
    let fields = claim.fields.iter().map(|&(name, value)| (log.text(name), value));
    let texts = [("id", claim.id)].into_iter().chain(cells).chain(fields);
    let mut event = Json::object([("type", "claim".into()), ("origin", <&str>::from(claim.origin).into())]);
    texts.for_each(|(name, text)| event.set(name, log.text(text).into()));
    claim.start.into_iter().for_each(|start| event.set("start", (start as usize).into()));
    event
}

//! A person's correction: a claim of their own, which they approve, beside the one that they reject.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use data_encoding::HEXLOWER;
use datalog::value::Value;
use evidence::{Sought, find_places};
use hashbrown::HashMap;
use sha2::{Digest, Sha256};
use words::shortened;

use super::answer::{Answer, Fitted};
use super::key::QuestionKey;
use crate::files::Json;
use crate::log::{CORRECTS, Claim, Log, Origin};
use crate::records::typed_like;
use crate::verdicts::Database;
use crate::verdicts::passage::Passage;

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
    /// For the key of each review, the positions of the claims that have it.
    claims: OnceCell<HashMap<Arc<[Value]>, Vec<usize>>>,
    /// By the position of the claim that each corrects.
    made: BTreeMap<usize, Correction<'a>>,
}

impl<'a> Corrections<'a> {
    pub fn by(name: &str, database: &'a Database) -> Self {
        Self { database, by: name.to_owned(), claims: OnceCell::new(), made: BTreeMap::new() }
    }

    /// Corrects the claim at `named`, or else all that the question is about. Gives the reviews that go with that.
    pub fn add(
        &mut self,
        given: &'a Answer,
        question: &QuestionKey,
        named: Option<usize>,
    ) -> Result<Vec<Fitted<'a>>, String> {
        let claims = &self.database.log().claims;
        // The standard policy's questions all have the key of a review.
        let all = self
            .claims()
            .get(&question.key)
            .ok_or("only a question about a claim takes a correction")?
            .clone();
        let is_meant = |at: &usize| all.len() == 1 || given.claim.is_empty() || named == Some(*at);
        let meant = Vec::from_iter(all.iter().copied().filter(is_meant));
        if meant.is_empty() {
            return Err(format!("the question is not about the claim `{}`", shortened(&given.claim, 60)));
        }
        // A rejection would reach the same value in another record, where it may be right.
        let mut reviews =
            vec![self.review(&claims[all[0]], "rejected", given).filter(|_| meant.len() == all.len())];
        for position in meant {
            let (old, new) = (&claims[position], self.claim(given, position)?);
            if (new.value, new.quote) == (old.value, old.quote) {
                return Err("the correction is what the claim says already".into());
            }
            reviews.push(self.review(&new, "approved", given));
            let (id, first) = (new.id, self.made.entry(position).or_insert(Correction { claim: new, given }));
            if first.claim.id != id {
                return Err(format!("{} corrects the same claim otherwise", first.given.place()));
            }
        }
        Ok(reviews.into_iter().flatten().collect())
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

    fn claims(&self) -> &HashMap<Arc<[Value]>, Vec<usize>> {
        self.claims.get_or_init(|| {
            let mut all = HashMap::<_, Vec<usize>>::new();
            for (position, claim) in self.database.log().claims.iter().enumerate() {
                QuestionKey::review_of(claim, self.database)
                    .into_iter()
                    .for_each(|it| all.entry(it.key).or_default().push(position));
            }
            all
        })
    }

    /// A leaf keeps its type.
    fn value(&self, typed: &str, old: &Claim) -> Result<String, String> {
        let measured = self.database.measured();
        let record =
            measured.request(old.request).and_then(|request| request.receipt.as_ref()?.record.as_deref());
        let leaves = record.and_then(|record| record.leaves().ok()).unwrap_or_default();
        match leaves.iter().find(|leaf| !typed.is_empty() && Some(&leaf.path) == old.leaf.as_deref()) {
            None => Ok(typed.to_owned()),
            Some(leaf) => typed_like(leaf.value, typed, measured.source_text(old).unwrap_or_default())
                .map_err(|wanted| {
                    format!("`{}` is in the place of {wanted}; write it so", shortened(typed, 60))
                }),
        }
    }

    fn review(&self, claim: &Claim, answer: &'static str, given: &'a Answer) -> Option<Fitted<'a>> {
        Some(Fitted { question: QuestionKey::review_of(claim, self.database)?, answer, given })
    }

    /// In place of a quote that is not in the source, it has the passage that the person was shown.
    /// Where the old value was looked for, so is the new one.
    fn claim(&self, given: &Answer, position: usize) -> Result<Claim, String> {
        let (log, [value, quote]) = (self.database.log(), &given.correction);
        let (old, intern) = (&log.claims[position], |text: &str| log.symbols.intern_shared(text));
        let value = &self.value(value, old)?;
        let original = log
            .corrections
            .iter()
            .find(|[new, _]| *new == old.id)
            .and_then(|&[_, first]| self.database.measured().claim(first));
        let typed = |text: &str| (!text.is_empty()).then(|| intern(text));
        let near_miss = || Passage::of(self.database, position).filter(|passage| !passage.diff.is_empty());
        let as_written = || {
            let source =
                self.database.measured().source_text(old).filter(|_| original.unwrap_or(old).is_searched)?;
            let places = find_places(source, &[Sought { value, spellings: &[] }], |_| false).remove(0);
            let plainest = places.into_iter().min_by_key(|place| place.level);
            typed(plainest.map_or(value, |place| &source[place.bytes]))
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
            leaf: None,
            is_searched: false,
            caveat: None,
            ..old.clone()
        };
        let digest = Sha256::digest(event(&claim, log).to_string());
        claim.id = intern(&format!("person-{}", HEXLOWER.encode(&digest[..ID_BYTES])));
        Ok(claim)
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

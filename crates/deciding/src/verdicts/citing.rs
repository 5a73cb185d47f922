//! Holds an answer that cites a request against what became of that request.

use datalog::check::{Program, RelationId};
use datalog::symbols::Sym;
use datalog::value::Value;
use hashbrown::{HashMap, HashSet};
use words::shortened;

use super::judges::{cause_of, question_of, read_answer};
use crate::log::{Answer, Log, Outcome, Request};

/// The requests that a log's answers cite.
pub struct Cited<'a> {
    log: &'a Log,
    program: &'a Program,
    requests: HashMap<Sym, &'a Request>,
    /// Those whose reply was read as claims, and is no longer at hand.
    gave_claims: HashSet<Sym>,
}

/// Why an answer does not count.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// For the question that it leaves open.
    pub cause: &'static str,
    pub words: String,
}

impl<'a> Cited<'a> {
    pub fn in_log(log: &'a Log, program: &'a Program) -> Self {
        let mut cited = Self { log, program, requests: HashMap::new(), gave_claims: HashSet::new() };
        let ids: HashSet<Sym> =
            log.answers.iter().map(|answer| answer.request).filter(|id| !id.is_empty()).collect();
        if !ids.is_empty() {
            let requests = log.requests.iter().filter(|request| ids.contains(&request.id));
            cited.requests.extend(requests.map(|request| (request.id, request)));
            let replied = log.claims.iter().filter(|claim| claim.is_in_reply).map(|claim| claim.request);
            cited.gave_claims.extend(replied.filter(|id| ids.contains(id)));
        }
        cited
    }

    /// `None` if the answer cites no request, or one that bears it out.
    pub fn doubt(&self, given: &Answer, question: RelationId, key: &[Value]) -> Option<Doubt> {
        let id = Some(given.request).filter(|id| !id.is_empty())?;
        let (cause, what) = self.compare(given, question, key).err()?;
        Some(Doubt { cause, words: format!("its request `{}` {what}", shortened(self.log.text(id), 70)) })
    }

    fn compare(
        &self,
        given: &Answer,
        question: RelationId,
        key: &[Value],
    ) -> Result<(), (&'static str, String)> {
        let request =
            self.requests.get(&given.request).ok_or(("no_such_request", "is not in the log".into()))?;
        let receipt = request.receipt.as_ref().ok_or(("no_receipt", "has no receipt".into()))?;
        let outcome = Outcome::from(receipt.status);
        if let Some(cause) = cause_of(outcome) {
            return Err((cause, format!("has the status `{}`", <&str>::from(outcome))));
        }
        if question_of(request, self.log, self.program)
            .is_some_and(|asked| (asked.0, &*asked.1) != (question, key))
        {
            return Err(("reply_differs", "asked about something else".into()));
        }
        let Some(reply) = &receipt.reply else {
            // As for claims, a receipt may leave the reply out and give what it said as events.
            return match self.gave_claims.contains(&request.id) {
                true => Err(("reply_malformed", "gave claims, and no answer".into())),
                false => Ok(()),
            };
        };
        match read_answer(reply, self.program.relations[question].answers()) {
            Ok(ruling) if ruling.answer == self.log.text(given.answer) => Ok(()),
            Ok(ruling) => Err(("reply_differs", format!("got the reply `{}`", ruling.answer))),
            Err(fault) => Err(("reply_malformed", format!("got no answer: {fault}"))),
        }
    }
}

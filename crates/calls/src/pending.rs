//! Finds the requests that the rules want and the ledger lacks.

use std::collections::{BTreeMap, BTreeSet};

use data_encoding::HEXLOWER;
use datalog::check::Relation;
use datalog::engine::Wanted;
use deciding::files::Json;
use deciding::import::Shape;
use deciding::log::{Outcome, Request};
use deciding::policy::is_of_packs;
use deciding::review::{OpenQuestion, QuestionKey, needs_of_calls, open_questions};
use deciding::template::fill;
use deciding::verdicts::Database;
use deciding::verdicts::calls::{CALL, wanted_calls};
use deciding::{Error, Evaluation};
use hashbrown::{HashMap, HashSet};
use sha2::{Digest, Sha256};
use words::counted;

use crate::config::{Tool, Tools, Way};
use crate::fetched::{MAKES_SOURCE, source_id};
use crate::{chat, judging};

/// A request that has not been made.
pub struct Pending<'t> {
    pub id: String,
    pub tool: &'t Tool,
    /// All that the tool sees.
    pub row: Json<'static>,
    /// What makes it this request and no other: the call's row, or the question without what it `shows`.
    args: Json<'static>,
    /// What its question `shows`.
    context: Option<Json<'static>>,
    pub question: Option<QuestionKey>,
    pub name: String,
    /// The id of the source that its reply becomes.
    pub makes_source: Option<String>,
    pub expects: String,
    attempt: u32,
    retry_of: String,
}

pub struct Plan<'t> {
    pub pending: Vec<Pending<'t>>,
    /// How many requests that the rules still want ended badly, and were not tried again.
    pub failed: usize,
    /// The questions that are open, whether or not a tool is about to answer them.
    pub open: Vec<OpenQuestion>,
    /// What a person should hear of.
    pub notes: BTreeSet<String>,
}

impl<'t> Plan<'t> {
    /// `may_retry` tells whether the request with an id, if it ended badly, is to be made once more.
    pub fn of(
        evaluation: &Evaluation,
        tools: &'t Tools,
        may_retry: impl Fn(&str) -> bool,
    ) -> Result<Self, Error> {
        let mut database = evaluation.database().clone();
        let mut notes = stuck_calls(&mut database)?;
        let open = open_questions(evaluation)?;
        let wanted = wanted_calls(&database).map(|(declared, args)| Pending::of_call(declared, &args, tools));
        let mut wanted: Vec<Pending> = wanted.collect::<Result<_, _>>()?;
        judging::prepare(&open, &mut database)?;
        for OpenQuestion { question, .. } in open.iter().filter(|open| open.cause != "conflict") {
            let declared = question.declared(&database);
            match declared.clause("tool").map(|name| tools.find(name)) {
                None => {}
                Some(Ok(tool)) => wanted.push(Pending::of_question(question, &database, tool)),
                // A pack only offers its question to a tool. A person may answer it just as well.
                Some(Err(cause)) if is_of_packs(declared, database.program()) => {
                    notes.insert(format!("`{}` is left to people, since {cause}", declared.name));
                }
                Some(Err(cause)) => return Err(Error::input(cause)),
            }
        }
        let record = Record::of(&database);
        let retried_by_rules: HashSet<String> = wanted.iter().map(|one| one.retry_of.clone()).collect();
        let is_retried = |id: &str| retried_by_rules.contains(id) || record.retries.contains_key(id);
        let (mut pending, mut failed) = (Vec::new(), 0);
        for one in wanted {
            match record.last_try(&one) {
                None => pending.push(one),
                Some((id, last)) if has_ended_badly(last, &one) && !is_retried(id) => match may_retry(id) {
                    true => pending.push(one.again(id, last.attempt)),
                    false => failed += 1,
                },
                Some(_) => {}
            }
        }
        let mut ids = HashSet::new();
        pending.retain(|one| ids.insert(one.id.clone()));
        Ok(Self { pending, failed, open, notes })
    }

    /// Of the plan for a part of a ledger, what is sure to be in that of the whole. The part does not know of all
    /// that was asked before, and a call that is only possible there may not be so in the whole.
    pub fn of_part(mut self, part: &Evaluation, is_on_record: impl Fn(&str) -> bool) -> Vec<Pending<'t>> {
        let for_claims = self.open.iter().filter(|open| !open.claims.is_empty());
        let for_claims: HashSet<&QuestionKey> = for_claims.map(|open| &open.question).collect();
        let is_in_part = |id: &str| {
            part.log().symbols.find(id).is_some_and(|id| part.database().measured().request(id).is_some())
        };
        self.pending.retain(|one| {
            !is_on_record(&one.id)
                && (one.retry_of.is_empty() || is_in_part(&one.retry_of))
                && one.question.as_ref().is_none_or(|question| for_claims.contains(question))
        });
        self.pending
    }
}

impl<'t> Pending<'t> {
    fn new(declared: &Relation, expects: &str, tool: &'t Tool, args: Json<'static>) -> Self {
        let attempt = args.get("attempt").text().parse().unwrap_or(1);
        let (name, expects, retry_of) =
            (declared.name.clone(), expects.into(), args.get("retry_of").text().into());
        let (id, row, context, question) = (String::new(), args.clone(), None, None);
        Self { id, tool, row, args, context, question, name, makes_source: None, expects, attempt, retry_of }
            .identified()
    }

    fn of_call(declared: &Relation, args: &Json, tools: &'t Tools) -> Result<Self, Error> {
        let named = declared.clause("tool").unwrap_or(&declared.name);
        let cells: Vec<_> = args.members().iter().map(|(name, cell)| (&**name, cell.to_text())).collect();
        let tool = tools.find(&fill(named, &cells)).map_err(Error::input)?;
        let mut call =
            Self::new(declared, declared.clause("expects").unwrap_or("claims"), tool, args.owned());
        call.makes_source = source_id(declared, args, tool)?;
        // A column that chooses the tool is nothing for the tool to read.
        let choosing = declared.column_names().filter(|column| named.contains(&format!("{{{column}}}")));
        choosing.for_each(|column| call.row.remove(column));
        Ok(call)
    }

    fn of_question(question: &QuestionKey, database: &Database, tool: &'t Tool) -> Self {
        let context = judging::context(question, database);
        let [args, row] = [None, context.as_ref()].map(|context| judging::row(question, context, database));
        let asked = Self::new(question.declared(database), "answer", tool, args);
        Self { question: Some(question.clone()), row, context, ..asked }
    }

    /// To rules and to readers of a log, a reply that becomes a source is data.
    pub fn reads_as(&self) -> &str {
        if self.makes_source.is_some() { "data" } else { &self.expects }
    }

    fn again(self, earlier: &str, attempt: u32) -> Self {
        Self { attempt: attempt.saturating_add(1), retry_of: earlier.to_owned(), ..self }.identified()
    }

    fn identified(self) -> Self {
        let identity = Json::object([
            (CALL, self.name.as_str().into()),
            ("expects", self.expects.as_str().into()),
            ("settings", self.tool.settings.borrowed()),
            ("args", self.args.borrowed()),
            ("retry_of", Json::filled(&self.retry_of)),
        ]);
        Self { id: HEXLOWER.encode(&Sha256::digest(format!("{identity:#}"))), ..self }
    }

    /// Fails if the call could not even be tried, which must be known before its request is written.
    pub fn check(&self) -> Result<(), Error> {
        self.shape().map_err(|cause| Error::input(format!("cannot ask for a record: {cause}")))?;
        let Way::Endpoint(endpoint) = &self.tool.way else { return Ok(()) };
        let checked = endpoint.key().and_then(|_| chat::body(&self.tool.settings, &self.row));
        checked
            .map(drop)
            .map_err(|cause| Error::input(format!("cannot use the tool `{}`: {cause}", self.tool.name)))
    }

    /// How the reply is to be read, if the call asks for a record.
    pub fn shape(&self) -> Result<Option<Shape>, String> {
        let schema = self.row.get(chat::RECORD_SCHEMA).scalar().filter(|_| self.expects == "claims");
        schema.map(|schema| Shape::of_records(Some(schema))).transpose()
    }

    pub fn event<'a>(&'a self, at: Option<&'a str>) -> Json<'a> {
        let about = if self.question.is_some() { self.row.get("key") } else { &self.row };
        let cell = |name: &str| Json::filled(about.get(name).text());
        let input = Json::object([("source", cell("source")), ("revision", cell("revision"))]);
        Json::object([
            ("type", "request".into()),
            ("id", self.id.as_str().into()),
            (CALL, self.name.as_str().into()),
            ("tool", self.tool.name.as_str().into()),
            ("model", self.tool.settings.get("model").borrowed()),
            ("expects", self.reads_as().into()),
            (MAKES_SOURCE, self.makes_source.as_deref().into()),
            ("inputs", input.has("source").then(|| Json::List(vec![input])).into()),
            ("subject", cell("subject")),
            ("prompt", Json::filled(self.row.get("prompt").text())),
            ("attempt", (self.attempt as usize).into()),
            ("retry_of", Json::filled(&self.retry_of)),
            ("at", at.into()),
            ("settings", self.tool.settings.borrowed()),
            ("args", self.args.borrowed()),
            ("context", self.context.as_ref().map(Json::borrowed).into()),
        ])
    }
}

/// The requests of a ledger, by id and by the request that they retry.
struct Record<'d> {
    database: &'d Database,
    retries: HashMap<&'d str, Vec<&'d Request>>,
}

impl<'d> Record<'d> {
    fn of(database: &'d Database) -> Self {
        let (log, mut retries) = (database.log(), HashMap::<_, Vec<_>>::new());
        for request in log.requests.iter().filter(|request| !request.retry_of.is_empty()) {
            retries.entry(log.text(request.retry_of)).or_default().push(request);
        }
        Self { database, retries }
    }

    /// The last request that gave the tool this row. A repair that was made under other settings counts:
    /// new settings start from a new first attempt.
    fn last_try(&self, wanted: &Pending) -> Option<(&'d str, &'d Request)> {
        let log = self.database.log();
        let retry = |of: &str| {
            let (retries, args) = (self.retries.get(of)?, wanted.args.to_text());
            let has = |request: &Request, name: &str, value: &str| log.field(&request.fields, name) == value;
            retries
                .iter()
                .copied()
                .find(|request| has(request, CALL, &wanted.name) && has(request, "args", &args))
        };
        let same = log.symbols.find(&wanted.id).and_then(|id| self.database.measured().request(id));
        let first = same.or_else(|| retry(&wanted.retry_of))?;
        let tries = std::iter::successors(Some(first), |request| retry(log.text(request.id)));
        tries.take(log.requests.len()).last().map(|last| (log.text(last.id), last))
    }
}

/// A reply of any kind is for the rules to judge, but a question has none to judge without an answer.
fn has_ended_badly(request: &Request, wanted: &Pending) -> bool {
    match request.outcome {
        Outcome::Failed | Outcome::Skipped => true,
        Outcome::Malformed | Outcome::Truncated | Outcome::Declined => wanted.question.is_some(),
        Outcome::Succeeded | Outcome::Empty | Outcome::Missing => false,
    }
}

/// Evaluates the calls, and tells of those that wait for something that `ask` does not list.
fn stuck_calls(database: &mut Database) -> Result<BTreeSet<String>, Error> {
    let mut waiting = BTreeMap::<_, (usize, String)>::new();
    for need in needs_of_calls(database)? {
        if !matches!(need.wanted, Wanted::Answer { question, .. } if !database.program().relations[question].is_built_in)
        {
            let deciding::Need { question, key, cause, .. } = deciding::Need::of(database, &need);
            let example = key.first().map(|(_, value)| value.to_string()).unwrap_or_default();
            waiting.entry((question.to_owned(), cause)).or_insert((0, example)).0 += 1;
        }
    }
    let note = |((question, cause), (count, example)): ((String, &str), (usize, String))| {
        format!("`{question}` holds back {} ({cause}), as for `{example}`", counted(count, "call"))
    };
    Ok(waiting.into_iter().map(note).collect())
}

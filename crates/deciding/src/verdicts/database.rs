//! A policy and a log put together, ready to evaluate any relation.

use std::path::PathBuf;
use std::sync::Arc;

use datalog::check::{Kind, Program, RelationId};
use datalog::engine::{Limits, Model};
use datalog::symbols::Sym;
use datalog::value::{MOST_TEXTS, Value};
use words::{counted, natural_order};

use super::answers::Answers;
use super::host::{LogHost, search};
use super::judges::Judges;
use super::proposals::{Stages, with_proposals};
use super::{Evaluation, built_ins};
use crate::import::{self, Input};
use crate::log::{Claim, Log, Origin, Unreadable};
use crate::measure::Measured;
use crate::policy::dialect::{BuiltIn, HEADS};
use crate::policy::tables::Tables;
use crate::policy::{Standard, is_of_packs};
use crate::{Error, ErrorKind, Options, Policy};

/// A policy with a log, before any claim is judged. It evaluates only what it is asked for, and is cheap to clone.
#[derive(Clone)]
pub struct Database {
    #[doc(hidden)]
    pub model: Model,
    #[doc(hidden)]
    pub host: Arc<LogHost>,
    /// How the claims that rules made came in, if the rules declare any.
    #[doc(hidden)]
    pub stages: Option<Arc<Stages>>,
}

impl Policy {
    /// Reads `logs` as one log, and gives each claim a verdict.
    pub fn evaluate(&self, logs: &[Input], options: &Options) -> Result<Evaluation, Error> {
        let ahead = self.ahead(&options.limits);
        let symbols = ahead.map_or(&self.symbols, |ahead| &ahead.symbols).clone();
        let policy = Self { symbols, ..self.clone() };
        with_proposals(policy.logged(logs, options, ahead.map(|ahead| &ahead.model), |_| {})?)?.judge()
    }

    /// Reads `logs`, and evaluates nothing yet. It takes the policy, so that large tables are not copied.
    pub fn open(self, logs: &[Input], options: &Options) -> Result<Database, Error> {
        with_proposals(self.logged(logs, options, None, |_| {})?)
    }

    /// [`open`](Self::open) without the claims that rules make, and with a chance to change the log first.
    #[doc(hidden)]
    pub fn logged(
        self,
        logs: &[Input],
        options: &Options,
        ahead: Option<&Model>,
        edit: impl FnOnce(&mut Log),
    ) -> Result<Database, Error> {
        let database = self.unread(logs, options, ahead, |log| {
            edit(log);
            Ok(())
        })?;
        import::read_quoted(database.log(), &options.read).map_err(Error::input)?;
        Ok(database)
    }

    /// [`logged`](Self::logged) with its documents not yet read.
    pub(crate) fn unread(
        mut self,
        logs: &[Input],
        options: &Options,
        ahead: Option<&Model>,
        edit: impl FnOnce(&mut Log) -> Result<(), Error>,
    ) -> Result<Database, Error> {
        self.tables.add_defaults(&self.program, &mut self.symbols);
        let mut log = import::read(logs, &options.read, self.symbols).map_err(Error::input)?;
        edit(&mut log)?;
        Database::new(self.program, self.tables, ahead, log, options)
    }
}

impl Database {
    fn new(
        program: Arc<Program>,
        tables: Tables,
        ahead: Option<&Model>,
        mut log: Log,
        options: &Options,
    ) -> Result<Self, Error> {
        log.seat_corrections();
        let (answers, misfits) = Answers::fit(&log, &program);
        log.bad_lines.extend(misfits);
        log.bad_lines.sort_by_key(|line| line.place);
        if !log.bad_lines.is_empty() && !options.keep_going {
            return Err(bad_lines_error(log.bad_lines.len(), log.bad_line_messages()));
        }
        let judges = Judges::read(&mut log, &program);
        let symbols = Arc::clone(&log.symbols);
        let host = Arc::new(LogHost::new(&program, tables, Measured::new(log), answers, judges));
        let model = match ahead {
            Some(ahead) => ahead.continued(symbols, host.clone(), options.limits.clone()),
            None => Model::new(program, symbols, host.clone(), options.limits.clone()),
        };
        Ok(Self { model, host, stages: None })
    }

    #[doc(hidden)]
    pub fn log(&self) -> &Log {
        &self.host.measured.log
    }

    #[doc(hidden)]
    pub fn measured(&self) -> &Measured {
        &self.host.measured
    }

    #[doc(hidden)]
    pub fn program(&self) -> &Program {
        &self.model.program
    }

    /// The files that were read for it, which no result may replace.
    #[doc(hidden)]
    pub fn inputs(&self) -> Vec<PathBuf> {
        let tables = self.host.tables.by_file().map(|(_, file, _)| PathBuf::from(file));
        self.log().read_files.iter().cloned().chain(tables).collect()
    }

    /// Evaluates `goals` and what they depend on, and nothing else.
    #[doc(hidden)]
    pub fn evaluate(&mut self, goals: &[RelationId]) -> Result<(), Error> {
        self.model.evaluate(goals).map_err(|error| Error::new(ErrorKind::Evaluation, error))?;
        if self.model.symbols.count() > MOST_TEXTS {
            let message =
                format!("there are more than {MOST_TEXTS} different texts; split the log by subject");
            return Err(Error::new(ErrorKind::Evaluation, message));
        }
        Ok(())
    }

    /// Gives each claim its status.
    pub fn judge(mut self) -> Result<Evaluation, Error> {
        self.evaluate(&HEADS)?;
        Evaluation::new(self)
    }

    /// This database, had everybody given `answer` to `key`. Only what depends on it is evaluated again.
    pub(crate) fn supposing(
        &self,
        question: RelationId,
        key: Arc<[Value]>,
        answer: Value,
    ) -> Result<Self, Error> {
        self.amended(&[], &[question], |answers| answers.agree(question, key, answer))
    }

    /// This database, had the log also held `claims`, and the answers to `questions` that `edit` leaves.
    #[doc(hidden)]
    pub fn amended(
        &self,
        claims: &[Claim],
        questions: &[RelationId],
        edit: impl FnOnce(&mut Answers),
    ) -> Result<Self, Error> {
        let amended = self.with_answers(questions, edit);
        let names_fields = Standard::FieldName.find(self.program()).is_some_and(|it| questions.contains(&it));
        if claims.is_empty() && !names_fields {
            return with_proposals(amended);
        }
        amended.with_log(amended.log().clone(), claims.iter().cloned())
    }

    /// The log as it was read, with the answers to `questions` that `edit` leaves.
    pub(crate) fn with_answers(&self, questions: &[RelationId], edit: impl FnOnce(&mut Answers)) -> Self {
        let logged = self.stages.as_ref().map_or(self, |stages| &stages.logged);
        let mut host = LogHost::clone(&logged.host);
        edit(Arc::make_mut(&mut host.answers));
        let changed = questions.iter().flat_map(|&question| [question, self.program().answered(question)]);
        logged.with_host(host, &Vec::from_iter(changed))
    }

    /// The same rules, tables and answers over another log, which gains `claims`. All is measured anew.
    pub(crate) fn with_log(&self, mut log: Log, claims: impl Iterator<Item = Claim>) -> Result<Self, Error> {
        let symbols = &self.model.symbols;
        log.claims.extend(claims);
        log.claims.sort_by(|a, b| natural_order(symbols.text(a.id), symbols.text(b.id)));
        log.seat_corrections();
        let mut measured = Measured::new(log);
        measured.search = search(self.program(), &self.host.tables, &self.host.answers, &measured.log);
        with_proposals(self.with_measured(measured))
    }

    /// One of many parts of this log, each with symbols of its own. All that is evaluated so far must be the same for
    /// all of them.
    pub(crate) fn of_part(&self, mut log: Log, limits: &Limits) -> Self {
        log.seat_corrections();
        let (symbols, mut measured) = (Arc::clone(&log.symbols), Measured::new(log));
        measured.search = Arc::new(self.measured().search.anew());
        let host = Arc::new(self.host.over(measured));
        Self { model: self.model.continued(symbols, host.clone(), limits.clone()), host, stages: None }
    }

    /// The same rules, tables and answers over other claims.
    pub(super) fn with_measured(&self, measured: Measured) -> Self {
        let host = self.host.over(measured);
        let from_log: Vec<RelationId> =
            (0..host.built_ins.len()).filter(|&id| host.built_ins[id].is_some()).collect();
        self.with_host(host, &from_log)
    }

    fn with_host(&self, host: LogHost, changed: &[RelationId]) -> Self {
        let host = Arc::new(host);
        Self { model: self.model.with_host(host.clone(), changed), host, stages: None }
    }

    /// The keys of a question that the log speaks of.
    #[doc(hidden)]
    pub fn keys(&self, question: RelationId) -> Vec<Vec<Value>> {
        let Log { sources, requests, claims, .. } = self.log();
        match self.host.built_ins[question] {
            None => self.host.answers.keys(question).map(<[Value]>::to_vec).collect(),
            Some(BuiltIn::Outcome) => requests.iter().map(|request| vec![request.id.into()]).collect(),
            Some(BuiltIn::IsCurrent) => {
                sources.iter().map(|source| vec![source.id.into(), source.revision.into()]).collect()
            }
            Some(BuiltIn::SpellingMatch) => Vec::new(),
            Some(_) => claims.iter().map(|claim| vec![claim.id.into()]).collect(),
        }
    }

    /// The `FILE:LINE` that a row of an input, or a question's key and answer, come from.
    #[doc(hidden)]
    pub fn locate(&self, relation: RelationId, row: &[Value]) -> Option<String> {
        let (answers, symbols) = (&self.host.answers, &self.model.symbols);
        let place = match (self.program().relations[relation].kind, self.host.built_ins[relation]) {
            (Kind::Answered(question), _) => {
                let (key, rest) = row.split_at(self.program().relations[question].key().len());
                answers.on_record(question, key).find(|one| one.columns(symbols) == rest)?.place
            }
            (_, Some(built_in)) => built_ins::place(built_in, row, self.measured()),
            (Kind::Question, None) => answers.standing(relation, &row[..row.len() - 1]).first()?.place,
            (_, None) => return self.host.tables.locate(relation, self.model.table(relation).find(row)?),
        };
        Some(self.log().locate(place?))
    }

    /// Whether the log has a claim with this id, or just one with this path in its record.
    pub fn has_claim(&self, id: &str) -> bool {
        self.position(id).is_some()
    }

    #[doc(hidden)]
    pub fn position(&self, claim: &str) -> Option<usize> {
        let name = self.log().symbols.find(claim)?;
        let mut leaves = self
            .log()
            .claims
            .iter()
            .enumerate()
            .filter(|(_, it)| it.path == name && it.origin != Origin::Person);
        let only_leaf = || leaves.next().filter(|_| leaves.next().is_none()).map(|(position, _)| position);
        self.measured().position(name).or_else(|| claim.starts_with('/').then(only_leaf)?)
    }

    /// How many lines of the log were left out, under [`Options::keep_going`].
    pub fn bad_lines(&self) -> usize {
        self.log().bad_lines.len()
    }

    /// What a person should hear of about the log and the tables, though it stopped nothing.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings_with(&Unreadable::in_log(self.log()))
    }

    pub(crate) fn warnings_with(&self, unreadable: &Unreadable) -> Vec<String> {
        let log = self.log();
        let left_out = log.bad_line_messages().map(|line| format!("left out {line}"));
        left_out
            .chain(log.warnings.iter().cloned())
            .chain(unreadable.warnings(log))
            .chain(self.host.tables.warnings.iter().cloned())
            .chain(self.unfilled_inputs())
            .collect()
    }

    /// Evaluates a relation of the packs. It has no rows where the rules lack it.
    #[doc(hidden)]
    pub fn certain_rows(&mut self, relation: Standard) -> Result<Vec<Vec<Sym>>, Error> {
        let Some(relation) = relation.find(self.program()) else { return Ok(Vec::new()) };
        self.evaluate(&[relation])?;
        let table = self.model.table(relation);
        let cells = |row: usize| table.row(row).iter().map(|cell| cell.symbol()).collect();
        Ok((0..table.certain_len()).map(cells).collect())
    }

    /// A forgotten `--facts` switches off each refusal that reads the table.
    fn unfilled_inputs(&self) -> impl Iterator<Item = String> {
        let (program, tables) = (self.program(), &self.host.tables);
        let is_needed = program.needed_by(&HEADS);
        let unfilled = program.relations.iter().enumerate().filter(move |&(id, input)| {
            let is_given = !input.rules.is_empty() || tables.rows(id).is_some();
            input.kind == Kind::Input && is_needed[id] && !is_given && !is_of_packs(input, program)
        });
        unfilled.map(|(_, input)| {
            format!("no fact or table fills `input {}`, so it is empty; a table with only a header says that this is meant", input.name)
        })
    }

    /// Each item of a reply that could not become a claim, as `ID (FILE:LINE): cause`.
    ///
    /// ```
    /// # use groundrules::{Input, Options, Policy};
    /// let log = r#"{"type": "request", "id": "r"}
    /// {"type": "receipt", "request": "r", "status": "succeeded", "reply": [7]}"#;
    /// let evaluation = Policy::standard()?.evaluate(&[Input::text("log", log)], &Options::default())?;
    /// assert!(evaluation.database().bad_items().eq(["r#0 (log:2): the item is not an object"]));
    /// # Ok::<(), groundrules::Error>(())
    /// ```
    pub fn bad_items(&self) -> impl ExactSizeIterator<Item = String> {
        let log = self.log();
        log.bad_items.iter().map(|item| format!("{} ({}): {}", item.id, log.locate(item.place), item.cause))
    }
}

pub fn bad_lines_error(count: usize, messages: impl Iterator<Item = String>) -> Error {
    let lines: String = messages.map(|line| format!("\n  {line}")).collect();
    Error::input(format!(
        "the log has {}{lines}\nsuch a line might have been a rejection or a newer revision, so nothing \
         was judged; `--keep-going` judges the rest",
        counted(count, "bad line")
    ))
}

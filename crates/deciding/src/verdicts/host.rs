//! Serves the engine all that is not derived: tables, the log, measurements and answers.

use std::sync::Arc;

use datalog::check::{Kind, Program, RelationId};
use datalog::engine::{Answer, Host, Model, Need, Table};
use datalog::symbols::Symbols;
use datalog::value::Value;
use evidence::{QuoteLevel, QuoteMatch, ValueLevel};
use strum::VariantArray;

use super::answers::Answers;
use super::built_ins::rows;
use super::judges::Judges;
use crate::log::{Log, Origin, Outcome};
use crate::measure::Measured;
use crate::measure::search::Search;
use crate::policy::Standard;
use crate::policy::dialect::{BuiltIn, HEADS};
use crate::policy::proposals::origin_of;
use crate::policy::tables::Tables;

const NO_CLAIM: &str = "no_such_claim";

#[derive(Clone)]
pub struct LogHost {
    pub measured: Arc<Measured>,
    pub tables: Tables,
    pub answers: Arc<Answers>,
    pub judges: Arc<Judges>,
    /// By relation.
    pub built_ins: Vec<Option<BuiltIn>>,
    /// The measured questions' answers as values, by variant.
    outcomes: Vec<Value>,
    quote_levels: Vec<Value>,
    value_levels: Vec<Value>,
    no_and_yes: [Value; 2],
}

impl LogHost {
    pub fn new(
        program: &Program,
        tables: Tables,
        mut measured: Measured,
        answers: Answers,
        judges: Judges,
    ) -> Self {
        measured.search = search(program, &tables, &answers, &measured.log);
        let symbols = &measured.log.symbols;
        Self {
            tables,
            answers: Arc::new(answers),
            judges: Arc::new(judges),
            built_ins: BuiltIn::by_relation(program),
            outcomes: spelled::<Outcome>(symbols),
            quote_levels: spelled::<QuoteLevel>(symbols),
            value_levels: spelled::<ValueLevel>(symbols),
            no_and_yes: ["no", "yes"].map(|word| Value::text(word, symbols)),
            measured: Arc::new(measured),
        }
    }

    /// The same tables and answers beside another log.
    pub fn over(&self, measured: Measured) -> Self {
        Self { measured: Arc::new(measured), ..self.clone() }
    }
}

/// What tables and people's answers say of where to look for values.
pub fn search(program: &Program, tables: &Tables, answers: &Answers, log: &Log) -> Arc<Search> {
    let mut confirmed = Vec::new();
    if let Some(question) = Standard::FieldName.find(program) {
        let is_yes = |key: &&[Value]| answers.answer(question, key) == Ok(Value::text("yes", &log.symbols));
        let texts = |key: &[Value]| [key[0], key[1]].map(|cell| log.text(cell.symbol()).to_owned());
        confirmed.extend(answers.keys(question).filter(is_yes).map(texts));
    }
    confirmed.sort_unstable();
    Arc::new(Search::new(program, tables, log, confirmed))
}

impl Host for LogHost {
    fn rows(&self, relation: RelationId, model: &Model) -> Option<Arc<Table>> {
        let declared = &model.program.relations[relation];
        match (declared.kind, self.built_ins[relation]) {
            (Kind::Answered(question), _) => {
                Some(Arc::new(self.answers.rows(question, declared.columns.len(), &model.symbols)))
            }
            (_, Some(built_in)) => rows(built_in, &self.measured, model)
                .map(|table| Arc::new(self.measured.proposed.cast_doubt(declared, table, &model.symbols))),
            (_, None) => self.tables.rows(relation),
        }
    }

    fn needs(&self, row: &[Value]) -> &[Need] {
        self.measured.proposed.doubts.get(&row[0].symbol()).map_or(&[], AsRef::as_ref)
    }

    /// A verdict must name its claim, and evidence cannot be measured on a blank.
    fn allows_blank(&self, model: &Model, relation: RelationId, column: usize) -> bool {
        match origin_of(&model.program.relations[relation]) {
            Some(origin) => matches!(origin, Origin::Derived | Origin::Advisory),
            None => column > 0 || !HEADS.contains(&relation),
        }
    }

    fn prepare(&self, question: RelationId) {
        match self.built_ins[question] {
            Some(BuiltIn::QuoteMatch | BuiltIn::MissKind) => _ = self.measured.quotes(),
            Some(BuiltIn::CurrentMatch) => _ = (self.measured.quotes(), self.measured.stale_quotes()),
            Some(BuiltIn::ValueMatch | BuiltIn::SpellingMatch) => _ = self.measured.values(),
            _ => {}
        }
    }

    fn answer(&self, question: RelationId, key: &[Value]) -> Answer {
        let Some(built_in) = self.built_ins[question] else {
            return self
                .answers
                .answer(question, key)
                .map_err(|cause| self.judges.cause(question, key, cause));
        };
        let (measured, id) = (&*self.measured, key[0].symbol());
        let claim = || measured.position(id).ok_or(NO_CLAIM);
        let level = |found: Option<QuoteMatch>| match found {
            Some(found) => Ok(self.quote_levels[found.level as usize]),
            None => {
                Err(measured.unread(claim()?, built_in == BuiltIn::CurrentMatch).unwrap_or("no_source_text"))
            }
        };
        match built_in {
            BuiltIn::QuoteMatch => level(measured.quotes()[claim()?]),
            BuiltIn::CurrentMatch => level(measured.current_quote(claim()?)),
            BuiltIn::ValueMatch => Ok(self.value_levels[measured.values()[claim()?].level as usize]),
            BuiltIn::MissKind => {
                level(measured.quotes()[claim()?])?;
                let kind = measured.near_miss(claim()?).map_or("none", |(kind, ..)| kind.into());
                Ok(Value::text(kind, &measured.log.symbols))
            }
            BuiltIn::SpellingMatch => {
                let found = measured.find(measured.log.text(key[1].symbol()), claim()?);
                Ok(self.value_levels
                    [if found.is_plain() { found.level } else { ValueLevel::Absent } as usize])
            }
            BuiltIn::IsCurrent => {
                let source = measured.source(id, key[1].symbol()).ok_or("no_such_revision")?;
                Ok(self.no_and_yes[usize::from(source.is_current.ok_or("unordered_revisions")?)])
            }
            _ => match measured.request(id).ok_or("no_such_request")?.outcome {
                Outcome::Missing => Err("no_receipt"),
                outcome => Ok(self.outcomes[outcome as usize]),
            },
        }
    }
}

fn spelled<T: VariantArray + Copy + Into<&'static str>>(symbols: &Symbols) -> Vec<Value> {
    T::VARIANTS.iter().map(|&variant| Value::text(variant.into(), symbols)).collect()
}

//! Finds the answers that change nothing, and the subjects that were surely meant to be one.

use datalog::check::{Kind, Relation, RelationId};
use datalog::symbols::Sym;
use datalog::value::Value;
use hashbrown::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use words::{counted, on_one_line, shortened};

use crate::log::{Claim, LogLine};
use crate::verdicts::Database;

/// The answers that their requests do not bear out.
pub fn doubted_answers(database: &Database) -> Option<String> {
    let doubted = || database.host.answers.doubted().filter_map(|(one, doubt)| Some((one.place?, doubt)));
    let (place, doubt) = doubted().min_by_key(|&(place, _)| place)?;
    let (line, others) = (database.log().locate(place), and_more(doubted().count(), "answer"));
    Some(format!("{line}: the answer does not count, since {}{others}", doubt.words))
}

/// At most one warning for each question whose key describes a claim.
pub fn stray_answers(database: &Database) -> impl Iterator<Item = String> {
    let relations = database.program().relations.iter().enumerate();
    let questions =
        relations.filter(|(_, relation)| relation.kind == Kind::Question && !relation.is_built_in);
    questions.filter_map(|(question, declared)| strays_of(question, declared, database))
}

fn strays_of(question: RelationId, declared: &Relation, database: &Database) -> Option<String> {
    let (log, answers) = (database.log(), &database.host.answers);
    let names = || declared.key().iter().map(|column| column.name.as_str());
    if !names().any(|name| ["claim", "quote"].contains(&name)) {
        return None;
    }
    // A key may have columns that no claim has, such as a task. They are left out on both sides.
    let sample = log.claims.first()?;
    let columns: Vec<(usize, &str)> =
        names().enumerate().filter(|(_, name)| sample.cell(name).is_some()).collect();
    let of_claim =
        |claim: &Claim| -> Vec<Sym> { columns.iter().filter_map(|(_, name)| claim.cell(name)).collect() };
    let of_key = |key: &[Value]| -> Vec<Sym> {
        columns.iter().map(|&(at, _)| log.symbols.intern_shared(&key[at].plain(&log.symbols))).collect()
    };
    let line = |key: &[Value]| answers.on_record(question, key).filter_map(|one| one.place).min();
    let mut strays: HashMap<Vec<Sym>, LogLine> =
        answers.keys(question).filter_map(|key| Some((of_key(key), line(key)?))).collect();
    strays.keys().next()?;
    log.claims.iter().for_each(|claim| _ = strays.remove(&of_claim(claim)));
    let (key, &place) = strays.iter().min_by_key(|&(_, place)| place)?;

    let shown = |cell: Sym| shortened(log.text(cell), 60);
    let sole_difference = |claim: &Claim| {
        let cells = columns.iter().zip(key).zip(of_claim(claim));
        let mut differences = cells.filter(|((_, said), own)| *said != own);
        let (((_, name), &said), own) = differences.next().filter(|_| differences.next().is_none())?;
        Some(format!(": its {name} is `{}`, where `{}` has `{}`", shown(said), shown(claim.id), shown(own)))
    };
    let (hint, others) = (log.claims.iter().find_map(sole_difference), and_more(strays.len(), "answer"));
    Some(format!(
        "{}: this `{}` fits no claim{}{others}",
        log.locate(place),
        declared.name,
        hint.unwrap_or_default()
    ))
}

/// Neither rivals nor rejections reach from `ada` to `Ada`.
pub fn respelt_subjects(database: &Database) -> Option<String> {
    let log = database.log();
    let runs = log.claims.chunk_by(|a, b| a.subject == b.subject);
    let subjects: HashSet<&str> = runs.map(|run| log.record_subject(&run[0])).collect();
    let mut spelt = Vec::from_iter(subjects.into_iter().map(|subject| (spelling(subject), subject)));
    spelt.sort_unstable();
    let mut alike = spelt.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1);
    let first = alike.next()?;
    let ([one, other], others) =
        ([0, 1].map(|at| shortened(first[at].1, 60)), and_more(1 + alike.count(), "name"));
    Some(format!("the subjects `{one}` and `{other}` differ only in spelling, and are judged apart{others}"))
}

/// Without letter case and accents, and with one space for whatever parts two words.
fn spelling(subject: &str) -> String {
    let letters = subject.nfkd().filter(|&letter| !is_combining_mark(letter)).flat_map(char::to_lowercase);
    on_one_line(&letters.map(|letter| if "_-‐–".contains(letter) { ' ' } else { letter }).collect::<String>())
}

fn and_more(count: usize, noun: &str) -> String {
    match count - 1 {
        0 => String::new(),
        more => format!("; the same goes for {}", counted(more, &format!("more {noun}"))),
    }
}

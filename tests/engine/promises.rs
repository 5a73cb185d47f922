//! What users are promised, whatever their rules and logs: answers only settle, and order never matters.

use groundrules::{Evaluation, Status};
use serde_json::{Map, Value, json};

use crate::cell::{Cell, Kind};
use crate::dice::{Dice, Features, features, for_all};
use crate::generate::{self, SMALL, Shape, WITH_CLAIMS};
use crate::naive::{self, Truth, Values};
use crate::program::{Answer, Literal, Row, Source, Term};
use crate::support::{Project, lines};
use crate::{logs, probe};

fn reads_the_record(literal: &Literal) -> bool {
    match literal {
        Literal::Aggregate(aggregate) => aggregate.body.iter().any(reads_the_record),
        _ => matches!(literal, Literal::Atom { source: Source::Answered(_), .. }),
    }
}

/// Whether a row that may have blanks could turn out to be `row`.
fn foresees(earlier: &Row, row: &Row) -> bool {
    let terms: Vec<Term> = row.iter().map(|&cell| Term::Constant(cell)).collect();
    naive::unify(&terms, earlier, &Values::new()).is_some()
}

fn answer_some_questions(dice: &mut Dice, shape: Shape) -> Features {
    let mut program = generate::program(dice, shape);
    program.rules.retain(|rule| !rule.ways().concat().iter().any(reads_the_record));
    let Ok(before) = probe::tables(&program) else { return Vec::new() };
    for answer in dice.several(2, 12, |dice| generate::answer(dice, shape)) {
        if naive::settled(&program, answer.question, answer.key).is_none() {
            // A conflict is settled too: everybody comes round to one answer.
            program.answers.retain(|other| (other.question, other.key) != (answer.question, answer.key));
            program.answers.push(answer);
        }
    }
    let Ok(after) = probe::tables(&program) else {
        // Only a value that was not known can bring a new error, such as a divisor that comes to zero.
        assert!(before.iter().flatten().any(|(row, _)| row.contains(&Cell::Blank)), "{program}");
        return Vec::new();
    };
    let mut seen = Vec::new();
    for (before, after) in before.iter().zip(&after) {
        for row in before.keys().chain(after.keys()).filter(|&row| before.get(row) != after.get(row)) {
            let was_open =
                before.iter().any(|(earlier, &truth)| truth == Truth::Possible && foresees(earlier, row));
            assert!(was_open && before.get(row) != Some(&Truth::Certain), "{row:?}{program}");
            seen.extend(features([
                ("became certain", after.get(row) == Some(&Truth::Certain)),
                ("became false", !after.contains_key(row)),
                ("got its value", !before.contains_key(row)),
            ]));
        }
    }
    seen
}

#[test]
fn an_answer_to_an_open_question_changes_only_possible_rows() {
    for_all(200, &["became certain", "became false"], |dice| answer_some_questions(dice, SMALL));
}

#[test]
fn so_it_does_where_rules_make_claims() {
    for_all(100, &["became certain", "got its value"], |dice| answer_some_questions(dice, WITH_CLAIMS));
}

/// The standard policy reads reviews through `answered`, so here it is the judge who answers.
#[test]
fn answering_what_a_claim_needs_changes_no_accepted_or_refused_status() {
    for_all(100, &["accepted", "refused"], |dice| {
        let mut log = logs::log(dice);
        log.listed.push(("judged", "degree"));
        let (policy, mut events) = (log.policy(), log.events());
        let before = logs::evaluate(&policy, &events);
        let needs = before.verdicts().flat_map(|verdict| verdict.needs);
        for need in needs.filter(|need| (need.question, need.cause) == ("judgment", "unanswered")) {
            let key: Map<String, Value> =
                need.key.iter().map(|(name, value)| ((*name).into(), json!(value))).collect();
            let answer = dice.pick(&["yes", "no", "unclear"]);
            events.push(json!({"type": "answer", "question": "judgment", "key": key, "answer": answer, "by": "judge"}));
        }
        let statuses =
            |evaluation: &Evaluation| evaluation.verdicts().map(|verdict| verdict.status).collect::<Vec<_>>();
        let pairs = statuses(&before).into_iter().zip(statuses(&logs::evaluate(&policy, &events)));
        let changes = pairs.filter(|(old, new)| old != new);
        changes
            .map(|(old, new)| {
                assert_eq!(old, Status::Unknown, "{}{}", log.rules(), lines(&events));
                new.to_string()
            })
            .collect()
    });
}

#[test]
fn needs_are_open_questions_and_answering_them_all_leaves_nothing_open() {
    for_all(150, &["needs"], |dice| {
        let (mut program, mut turns) = (generate::program(dice, SMALL), 0);
        while let Ok(evaluation) = probe::evaluate(&program) {
            let needs = evaluation.verdict(probe::CLAIM).unwrap().needs;
            if needs.iter().all(|need| need.cause == "error") {
                let tables = probe::tables(&program).unwrap();
                let is_settled = tables.iter().flatten().all(|(_, &truth)| truth == Truth::Certain);
                assert_eq!(is_settled, needs.is_empty(), "{program}");
                break;
            }
            for need in needs.iter().filter(|need| need.cause != "error") {
                let (question, key) =
                    (need.question[1..].parse().unwrap(), Cell::read(&need.key[0].1, Kind::Number));
                assert_eq!(naive::settled(&program, question, key), None, "{need:?}{program}");
                program.answers.retain(|other| (other.question, other.key) != (question, key));
                program.answers.push(Answer { question, key, ..generate::answer(dice, SMALL) });
            }
            turns += 1;
        }
        features([("needs", turns > 0)])
    });
}

#[test]
fn any_order_of_facts_and_answers_gives_the_same_needs_and_errors() {
    for_all(200, &["needs"], |dice| {
        let mut program = generate::program(dice, SMALL);
        let before = probe::output(&program);
        dice.shuffle(&mut program.answers);
        program.relations.iter_mut().for_each(|relation| dice.shuffle(&mut relation.facts));
        assert_eq!(before, probe::output(&program), "{program}");
        features([("needs", before.contains("unanswered")), ("an error", before.contains("in a value that"))])
    });
}

#[test]
fn any_order_of_lines_and_files_and_any_number_of_threads_gives_the_same_bytes() {
    for_all(16, &["accepted", "refused", "unknown", "many claims"], |dice| {
        let mut log = logs::log(dice);
        // Only a log with some hundreds of unknown claims is shared among threads.
        let copies = if dice.one_in(4) { 300 } else { 1 };
        let claims = log.claims.iter().cycle().zip(0..copies * log.claims.len());
        log.claims = claims.map(|(claim, id)| logs::Claim { id, ..*claim }).collect();
        let mut events = log.events();
        let project = Project::with_log(&events).file("policy.dl", log.rules());
        events.reverse();
        dice.shuffle(&mut events);
        let (one, other) = events.split_at(dice.below(events.len()).max(1));
        project.write("b.jsonl", lines(one));
        project.write("a.jsonl", lines(other) + &lines(&one[..1]));
        let output = |logs: &[&str], threads: &str| {
            let flags =
                ["--rules", "policy.dl", "--threads", threads, "--format", "json", "-o", "rows.jsonl"];
            project.run(&[&["eval"], logs, &flags].concat()).exits(0).stdout + &project.read("rows.jsonl")
        };
        let expected = output(&["log.jsonl"], "1");
        assert_eq!(output(&["a.jsonl", "b.jsonl"], "4"), expected);
        let has = |status| (status, expected.contains(&format!(r#""status":"{status}""#)));
        features([has("accepted"), has("refused"), has("unknown"), ("many claims", copies > 1)])
    });
}

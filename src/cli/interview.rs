//! `ask --interactive`: one question at a time. Each answer is recorded at once, and may open the next.

use std::collections::HashSet;
use std::io::Write;

use anstyle::Style;
use groundrules::review::{Answer, Excerpt, Question, Reviewer};
use groundrules::{ErrorKind, Evaluation};
use words::page::{DIM, OPEN, Page, STRONG, paint};
use words::{counted, shortened, with_marked_breaks};

use super::answer::hand_over;
use super::keyboard::{Keyboard, QUIT};
use super::{Failure, output};

const SKIP: char = 's';
const BACK: char = 'b';
const CORRECT: char = 'c';

pub fn hold(mut evaluation: Evaluation, reviewer: &mut Reviewer) -> Result<(), Failure> {
    let (mut shown, mut answered) = (Vec::<Question>::new(), HashSet::new());
    let mut open = evaluation.questions()?;
    // An index into `shown`, or its length for a question that is new.
    let (mut at, mut keyboard) = (0, Keyboard::default());
    loop {
        let seen: HashSet<_> = shown.iter().map(|earlier| &earlier.id).collect();
        open.retain(|next| !seen.contains(&next.id));
        if at == shown.len() {
            let Some(next) = (!open.is_empty()).then(|| open.remove(0)) else { break };
            shown.push(next);
        }
        let question = &shown[at];
        let mut choices = choices(&question.allowed);
        let is_about_claim =
            ["value", "quote"].iter().all(|column| question.key.iter().any(|(name, _)| name == column));
        if is_about_claim && choices.iter().all(|&(key, _)| key != CORRECT) {
            choices.push((CORRECT, ""));
        }
        show(&describe(question), &choices, &format!("{} of {}", at + 1, shown.len() + open.len()));
        let keys: Vec<char> = choices.iter().map(|&(key, _)| key).chain([SKIP, BACK, QUIT]).collect();
        let key = keyboard.read(&keys);
        match choices.iter().find(|&&(own, _)| own == key) {
            Some(&(_, answer)) => {
                let value =
                    if answer.is_empty() { keyboard.read_line("  the right value: ") } else { String::new() };
                if answer.is_empty() && value.is_empty() {
                    continue;
                }
                let recorded = match reviewer
                    .record(&evaluation, &[Answer::new(&question.id, answer).corrected_to(&value, "")])
                {
                    Err(error) if answer.is_empty() && error.kind() == ErrorKind::Input => {
                        output::warning(error.to_string());
                        continue;
                    }
                    recorded => recorded?,
                };
                hand_over(reviewer, &recorded)?;
                output::tell(&paint(STRONG, format!("  {answer}{value}")), "");
                keyboard.answered(answer);
                answered.insert(question.id.clone());
                evaluation = evaluation.with_recorded(&recorded)?;
                recorded.warnings(&evaluation)?.iter().for_each(output::warning);
                open = evaluation.questions()?;
                at += 1;
            }
            None if key == SKIP => at += 1,
            None if key == BACK => at = at.saturating_sub(1),
            None => break,
        }
    }
    let left = evaluation.questions()?.len();
    output::note(format!(
        "{} {}, {} left",
        counted(answered.len(), "answer"),
        if reviewer.has_ledger() { "recorded" } else { "printed" },
        counted(left, "open question")
    ));
    Ok(())
}

/// Each answer's key is its first letter if those all differ and are free, or else its number.
fn choices(answers: &[String]) -> Vec<(char, &str)> {
    let is_free = |key: &char| key.is_ascii_alphanumeric() && ![SKIP, BACK, QUIT].contains(key);
    let initial = |answer: &String| answer.chars().next().map(|key| key.to_ascii_lowercase()).filter(is_free);
    let initials: Vec<char> = answers.iter().filter_map(initial).collect();
    let are_distinct = initials.iter().collect::<HashSet<_>>().len() == answers.len();
    let keys = if are_distinct { initials } else { ('1'..='9').chain('a'..='z').filter(is_free).collect() };
    keys.into_iter().zip(answers.iter().map(String::as_str)).collect()
}

fn describe(question: &Question) -> Page {
    let (mut page, claims) = (Page::default(), counted(question.claims.len(), "claim"));
    page.line(0, [paint(DIM, format!("{}, {}, for {claims}", question.name, question.cause))]);
    page.line(0, [paint(STRONG, with_marked_breaks(&question.words))]);
    if !question.holds.is_empty() {
        page.text(2, format!("held: {}", question.holds.join(", ")));
    }
    for (name, text) in &question.key {
        page.line(2, [paint(DIM, format!("{name}: {}", shortened(&with_marked_breaks(text), 100)))]);
    }
    if let Some([before, quote, after]) = question.passage.as_ref().map(Excerpt::marked) {
        page.line(2, [paint(Style::new(), before), paint(OPEN, quote), paint(Style::new(), after)]);
    }
    if let Some(Excerpt { document, page: number, .. }) = &question.passage {
        let place: Vec<String> =
            document.iter().cloned().chain(number.map(|it| format!("page {it}"))).collect();
        if !place.is_empty() {
            page.line(2, [paint(DIM, place.join(", "))]);
        }
    }
    page
}

fn show(description: &Page, choices: &[(char, &str)], progress: &str) {
    let all = choices.iter().copied().chain([(SKIP, "skip"), (BACK, "back"), (QUIT, "quit")]);
    let keys = all
        .map(|(key, word)| format!("[{key}] {}", if word.is_empty() { "correct" } else { word }))
        .collect::<Vec<_>>()
        .join("  ");
    let (progress, keys) = (paint(DIM, format!("{progress}: ")), paint(Style::new(), keys));
    _ = writeln!(anstream::stderr(), "\n{progress}{description:#}{keys}");
}

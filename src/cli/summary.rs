//! Prints a log's overview, and the commands to type next.

use std::path::Path;

use anstyle::Style;
use groundrules::{Evaluation, GroupBy, Status};
use words::page::{DIM, Page, paint};

use super::Failure;
use super::output::{print_page, shell_word};

/// `logs` and `flags` make another command read the same logs under the same rules.
pub fn print(
    evaluation: &Evaluation,
    by: Option<GroupBy>,
    logs: &str,
    flags: &str,
    saved_to: Option<&Path>,
) -> Result<(), Failure> {
    let (overview, mut page) = (evaluation.overview(by), Page::default());
    saved_to.iter().for_each(|path| page.text(0, format!("The verdicts are in {}.", path.display())));
    let first = |status: Status| evaluation.statuses().find(|&(_, other)| other == status).map(|(id, _)| id);
    let mut next = |label: &str, command: String| {
        page.line(0, [paint(DIM, format!("{label:<14}")), paint(Style::new(), command)]);
    };
    let claims = [
        (Status::Refused, "Why refused?"),
        (Status::Unknown, "Why unknown?"),
        (Status::Accepted, "Why accepted?"),
    ];
    for (id, label) in claims.iter().filter_map(|&(status, label)| Some((first(status)?, label))).take(2) {
        // An id is a model's or a user's text, and must not pass for a flag.
        let (before, after) =
            if id.starts_with('-') { (format!("{flags} --"), "") } else { (String::new(), flags) };
        next(label, format!("groundrules explain{before} {} {logs}{after}", shell_word(id)));
    }
    if overview.has_questions() {
        next("Settle them", format!("groundrules ask {logs}{flags} -o questions.csv"));
    }
    if saved_to.is_none() {
        next("Every verdict", format!("groundrules eval {logs}{flags} -o verdicts.csv"));
    }
    print_page(&overview).and_then(|()| print_page(&page))
}

//! What the summary for a person says of records.

use hashbrown::HashSet;
use words::page::{Page, STRONG, paint};
use words::{counted, shortened};

use crate::{Evaluation, Status};

const MOST_LEAVES: usize = 10;

/// How many records were accepted whole, and the first leaves that were not accepted.
pub fn write_records(page: &mut Page, evaluation: &Evaluation) {
    let log = evaluation.log();
    let count @ 1.. = log.records().count() else { return };
    let leaves = log.claims.iter().enumerate().filter(|(_, claim)| !claim.path.is_empty());
    let left_out: Vec<_> =
        leaves.filter(|&(position, _)| evaluation.status(position) != Status::Accepted).collect();
    let with_gaps: HashSet<_> = left_out.iter().map(|(_, claim)| claim.request).collect();
    let gaps = match (count, with_gaps.len()) {
        (_, 0) => String::new(),
        (1, _) => ", with values that were not accepted".to_owned(),
        (_, some) => format!(", {some} with values that were not accepted"),
    };
    page.blank();
    page.line(0, [paint(STRONG, counted(count, "record") + &gaps)]);
    let lines = left_out.iter().map(|&(position, claim)| {
        let of =
            if count > 1 { format!("{} ", shortened(log.text(claim.request), 40)) } else { String::new() };
        let (path, value) = (shortened(log.text(claim.path), 60), shortened(log.text(claim.value), 40));
        let labels = [evaluation.reasons(position), evaluation.holds(position)].concat().join(", ");
        let colon = if labels.is_empty() { "" } else { ": " };
        format!("{of}{path} = {value} is {}{colon}{labels}", evaluation.status(position))
    });
    page.some(2, lines, MOST_LEAVES);
}

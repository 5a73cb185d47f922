//! What the summary for a person says of records.

use hashbrown::HashSet;
use words::page::{Page, STRONG, paint};
use words::{counted, shortened};

use crate::{Evaluation, Status};

const MOST_LEAVES: usize = 10;
const LONGEST_ID: usize = 40;

/// How many records were accepted whole, and the first leaves that were not accepted.
pub fn write_records(page: &mut Page, evaluation: &Evaluation) {
    let log = evaluation.log();
    let last: HashSet<_> = super::last_records(evaluation).map(|(request, _)| request.id).collect();
    let count @ 1.. = last.len() else { return };
    let leaves = log
        .claims
        .iter()
        .enumerate()
        .filter(|(_, claim)| !claim.path.is_empty() && last.contains(&claim.request));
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
    if let replaced @ 1.. = log.records().count() - count {
        page.text(2, format!("{} replaced by a later attempt", counted(replaced, "other record")));
    }
    let lines = left_out.iter().map(|&(position, claim)| {
        // A request that `run` made is named by a hash.
        let name = Some(log.text(claim.request))
            .filter(|id| id.len() <= LONGEST_ID)
            .unwrap_or(log.record_subject(claim));
        let of = if count > 1 { format!("{} ", shortened(name, LONGEST_ID)) } else { String::new() };
        let (path, value) = (shortened(log.text(claim.path), 60), shortened(log.text(claim.value), 40));
        let labels = [evaluation.reasons(position), evaluation.holds(position)].concat().join(", ");
        let colon = if labels.is_empty() { "" } else { ": " };
        format!("{of}{path} = {value} is {}{colon}{labels}", evaluation.status(position))
    });
    page.some(2, lines, MOST_LEAVES);
}

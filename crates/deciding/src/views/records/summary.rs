//! What the summary for a person says of records.

use hashbrown::HashSet;
use words::page::{Page, STRONG, paint};
use words::{counted, shortened};

use crate::log::Origin;
use crate::review::BY;
use crate::{Evaluation, Status};

const MOST_LEAVES: usize = 10;
const LONGEST_ID: usize = 40;

/// How many records were accepted whole, and the first leaves that were not accepted.
pub fn write_records(page: &mut Page, evaluation: &Evaluation) {
    let log = evaluation.log();
    let last: HashSet<_> = evaluation.last_records().map(|(request, _)| request.id).collect();
    let count @ 1.. = last.len() else { return };
    let leaves = evaluation.in_place().map(|position| (position, &log.claims[position]));
    let leaves = leaves.filter(|(_, claim)| !claim.path.is_empty() && last.contains(&claim.request));
    let (corrected, others): (Vec<_>, Vec<_>) = leaves
        .filter(|&(position, claim)| {
            evaluation.status(position) != Status::Accepted || claim.origin == Origin::Person
        })
        .partition(|&(position, _)| evaluation.status(position) == Status::Accepted);
    let with_gaps: HashSet<_> = others.iter().map(|(_, claim)| claim.request).collect();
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
    let lines = Vec::from_iter(others.iter().chain(&corrected)).into_iter().map(|&(position, claim)| {
        // A request that `run` made is named by a hash.
        let name = Some(log.text(claim.request))
            .filter(|id| id.len() <= LONGEST_ID)
            .unwrap_or(log.record_subject(claim));
        let of = if count > 1 { format!("{} ", shortened(name, LONGEST_ID)) } else { String::new() };
        let (path, value) = (shortened(log.text(claim.path), 60), shortened(log.text(claim.value), 40));
        let labels = [evaluation.reasons(position), evaluation.holds(position)].concat().join(", ");
        let colon = if labels.is_empty() { "" } else { ": " };
        let remark =
            evaluation.remarks(position).first().map(|remark| format!(". {}", shortened(remark, 160)));
        let by = (claim.origin == Origin::Person)
            .then(|| format!(", corrected by {},", shortened(log.field(&claim.fields, BY), 40)));
        format!(
            "{of}{path} = {value}{} is {}{colon}{labels}{}",
            by.unwrap_or_default(),
            evaluation.status(position),
            remark.unwrap_or_default()
        )
    });
    page.some(2, lines, MOST_LEAVES);
    let rows = Vec::from_iter(evaluation.left_out());
    if !rows.is_empty() {
        page.blank();
        page.line(0, [paint(STRONG, counted(rows.len(), "row") + " left out")]);
    }
    let lines = rows.iter().map(|(request, row)| {
        let of = if count > 1 {
            format!("{} ", shortened(log.text(request.id), LONGEST_ID))
        } else {
            String::new()
        };
        let list = if row.list.is_empty() { "the list" } else { &row.list };
        format!("{of}{list} lacks “{}”, page {}", shortened(&row.text.replace('\t', " · "), 100), row.page)
    });
    page.some(2, lines, MOST_LEAVES);
}

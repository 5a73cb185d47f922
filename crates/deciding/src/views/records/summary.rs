//! What the summary for a person says of records.

use hashbrown::HashSet;
use words::page::{Page, STRONG, paint};
use words::{counted, shortened};

use crate::firsts::Firsts;
use crate::log::Origin;
use crate::review::BY;
use crate::{Evaluation, Status};

const MOST_LEAVES: usize = 10;
const LONGEST_ID: usize = 40;

/// How many records were accepted whole, and the first of their faults. Those of a log's parts add up.
pub struct RecordTally {
    pub count: usize,
    with_gaps: usize,
    replaced: usize,
    not_accepted: Firsts<Line>,
    corrected: Firsts<Line>,
    left_out: Firsts<Line>,
}

struct Line {
    /// It is named only where there are several.
    record: String,
    text: String,
}

impl RecordTally {
    pub fn of(evaluation: &Evaluation) -> Self {
        let log = evaluation.log();
        let last: HashSet<_> = evaluation.last_records().map(|(request, _)| request.id).collect();
        let is_leaf = |&at: &usize| !log.claims[at].path.is_empty() && last.contains(&log.claims[at].request);
        let is_accepted = |&at: &usize| evaluation.status(at) == Status::Accepted;
        let leaves = || evaluation.in_place().filter(is_leaf);
        let not_accepted = || leaves().filter(|at| !is_accepted(at));
        let corrected = leaves().filter(|at| is_accepted(at) && log.claims[*at].origin == Origin::Person);
        let of_leaf = |position: usize| {
            let place = evaluation.original_of(position).unwrap_or(position);
            (log.text(log.claims[place].id), Line::of_leaf(evaluation, position))
        };
        Self {
            count: last.len(),
            with_gaps: not_accepted().map(|at| log.claims[at].request).collect::<HashSet<_>>().len(),
            replaced: log.records().count() - last.len(),
            not_accepted: Firsts::of(not_accepted(), of_leaf),
            corrected: Firsts::of(corrected, of_leaf),
            left_out: Firsts::of(evaluation.left_out(), |(request, row)| {
                let (id, list) =
                    (log.text(request.id), if row.list.is_empty() { "the list" } else { &row.list });
                let text = format!(
                    "{list} lacks “{}”, page {}",
                    shortened(&row.text.replace('\t', " · "), 100),
                    row.page
                );
                (id, Line { record: id.into(), text })
            }),
        }
    }

    pub fn add(&mut self, other: Self) {
        self.count += other.count;
        self.with_gaps += other.with_gaps;
        self.replaced += other.replaced;
        self.not_accepted.add(other.not_accepted);
        self.corrected.add(other.corrected);
        self.left_out.add(other.left_out);
    }

    pub fn write(&self, page: &mut Page) {
        let gaps = match (self.count, self.with_gaps) {
            (0, _) => return,
            (_, 0) => String::new(),
            (1, _) => ", with values that were not accepted".to_owned(),
            (_, some) => format!(", {some} with values that were not accepted"),
        };
        page.blank();
        page.line(0, [paint(STRONG, counted(self.count, "record") + &gaps)]);
        if self.replaced > 0 {
            page.text(2, format!("{} replaced by a later attempt", counted(self.replaced, "other record")));
        }
        let shown = |(_, Line { record, text }): (&str, &Line)| match self.count {
            1 => text.clone(),
            _ => format!("{} {text}", shortened(record, LONGEST_ID)),
        };
        let leaves = self.not_accepted.iter().chain(self.corrected.iter()).take(MOST_LEAVES);
        page.some_of(2, self.not_accepted.count + self.corrected.count, leaves.map(shown));
        if self.left_out.count > 0 {
            page.blank();
            page.line(0, [paint(STRONG, counted(self.left_out.count, "row") + " left out")]);
            page.some_of(2, self.left_out.count, self.left_out.iter().map(shown));
        }
    }
}

impl Line {
    fn of_leaf(evaluation: &Evaluation, position: usize) -> Self {
        let (log, claim) = (evaluation.log(), &evaluation.log().claims[position]);
        // A request that `run` made is named by a hash.
        let record = Some(log.text(claim.request))
            .filter(|id| id.len() <= LONGEST_ID)
            .unwrap_or(log.record_subject(claim));
        let (path, value) = (shortened(log.text(claim.path), 60), shortened(log.text(claim.value), 40));
        let labels = [evaluation.reasons(position), evaluation.holds(position)].concat().join(", ");
        let colon = if labels.is_empty() { "" } else { ": " };
        let remark =
            evaluation.remarks(position).first().map(|remark| format!(". {}", shortened(remark, 160)));
        let by = (claim.origin == Origin::Person)
            .then(|| format!(", corrected by {},", shortened(log.field(&claim.fields, BY), 40)));
        let (by, status, remark) =
            (by.unwrap_or_default(), evaluation.status(position), remark.unwrap_or_default());
        Self {
            record: record.into(),
            text: format!("{path} = {value}{by} is {status}{colon}{labels}{remark}"),
        }
    }
}

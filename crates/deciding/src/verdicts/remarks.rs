//! What the standard policy says in words, to a person and to the model.

use datalog::symbols::Sym;
use hashbrown::HashMap;
use words::{counted, shortened};

use super::{Database, Evaluation, Status};
use crate::log::Claim;
use crate::policy::Standard;

const MOST_LINES: usize = 20;

/// The rows of a relation, by their first cell and without it.
pub type Advice = HashMap<Sym, Vec<Vec<String>>>;

/// It is only advice, so a limit that stops it stops nothing else. Rows that are only possible count too.
pub fn advice(database: &Database, relation: Standard) -> Advice {
    let (mut database, mut all) = (database.clone(), Advice::new());
    let relation = relation.find(database.program()).filter(|&id| database.evaluate(&[id]).is_ok());
    for table in relation.into_iter().map(|relation| database.model.table(relation)) {
        for row in (0..table.len()).map(|row| table.row(row)) {
            let texts = row[1..].iter().map(|cell| cell.plain(&database.model.symbols).into_owned());
            all.entry(row[0].symbol()).or_default().push(texts.collect());
        }
    }
    all.values_mut().for_each(|rows| rows.sort_unstable());
    all
}

impl Evaluation {
    /// Those about a claim that was not accepted. The first call must come from outside any thread pool.
    #[doc(hidden)]
    pub fn remarks(&self, position: usize) -> Vec<&str> {
        let all = (self.status(position) != Status::Accepted).then(|| self.all_remarks());
        let own = all.and_then(|all| all.get(&self.log().claims[position].id));
        own.into_iter().flatten().map(|row| row[0].as_str()).collect()
    }

    pub(super) fn all_remarks(&self) -> &Advice {
        self.remarks.get_or_init(|| advice(self.database(), Standard::Remark))
    }

    /// The lines for the model's next try at a request: first those about the reply, and then those about `leaves`, which
    /// were not accepted.
    pub(crate) fn feedback(&self, request: Sym, leaves: &[&Claim]) -> String {
        let (log, all) =
            (self.log(), self.feedback.get_or_init(|| advice(self.database(), Standard::FeedbackLine)));
        let rows = all.get(&request).map_or(&[][..], Vec::as_slice);
        let about = |claim: &str| {
            let own = &rows[rows.partition_point(|row| *row[0] < *claim)..];
            Vec::from_iter(own.iter().take_while(|row| row[0] == claim).map(|row| row[1].clone()))
        };
        let mut rows = about("");
        for leaf in leaves {
            let own = about(log.text(leaf.id));
            let name = || format!("{} = {}", log.text(leaf.path), shortened(log.text(leaf.value), 200));
            rows.extend(if own.is_empty() { vec![name() + ": It could not be confirmed."] } else { own });
        }
        let mut lines =
            Vec::from_iter(rows.iter().take(MOST_LINES).map(|row| row.replace(char::is_control, " ")));
        lines.extend(
            (rows.len() > MOST_LINES)
                .then(|| format!("And {}.", counted(rows.len() - MOST_LINES, "more fault"))),
        );
        lines.join("\n")
    }
}

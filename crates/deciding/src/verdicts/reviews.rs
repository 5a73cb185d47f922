//! What the standard policy says of people's answers, beyond the verdicts.

use datalog::symbols::Sym;
use words::{counted, listed, shortened};

use super::Database;
use crate::Error;
use crate::log::Log;
use crate::policy::Standard;

/// Claims are given by their positions in the log's list, in order.
pub struct Reviews {
    /// Those that were approved, and a rival of theirs too.
    pub approved_rivals: Vec<usize>,
    /// Each claim that was upheld on appeal, with each person who upheld it.
    upheld: Vec<(usize, Sym)>,
    /// The reasons in `appealable` that no appeal can lift.
    never_appealed: Vec<Sym>,
}

impl Reviews {
    pub fn of(database: &mut Database) -> Result<Self, Error> {
        let rivals = database.certain_rows(Standard::ApprovedWithRival)?;
        let upheld = database.certain_rows(Standard::Upheld)?;
        let never_appealed = database.certain_rows(Standard::NeverAppealed)?.concat();
        let position = |row: &Vec<Sym>| database.measured().position(row[0]);
        let mut approved_rivals: Vec<usize> = rivals.iter().filter_map(position).collect();
        approved_rivals.sort_unstable();
        let mut upheld: Vec<_> = upheld.iter().filter_map(|row| Some((position(row)?, row[1]))).collect();
        upheld.sort_unstable_by_key(|&(position, by)| (position, database.log().text(by)));
        Ok(Self { approved_rivals, upheld, never_appealed })
    }

    /// The names of those who upheld the claim at `position`, sorted.
    pub fn upheld_by<'a>(&self, position: usize, log: &'a Log) -> Vec<&'a str> {
        let rest = &self.upheld[self.upheld.partition_point(|&(other, _)| other < position)..];
        rest.iter().take_while(|&&(other, _)| other == position).map(|&(_, by)| log.text(by)).collect()
    }

    /// Each person who upheld a claim, with that claim.
    pub fn upheld(&self) -> &[(usize, Sym)] {
        &self.upheld
    }

    pub fn warnings(&self, log: &Log) -> impl Iterator<Item = String> {
        let listed_in_vain = self.never_appealed.iter().map(|&reason| log.text(reason)).min().map(|reason| {
            format!(
                "`appealable` lists `{}`, which is no refusal that a near miss can have",
                shortened(reason, 60)
            )
        });
        self.rivals_warning(log).into_iter().chain(listed_in_vain)
    }

    fn rivals_warning(&self, log: &Log) -> Option<String> {
        let approved = || self.approved_rivals.iter().map(|&position| &log.claims[position]);
        let first = approved().next()?;
        let rivals =
            approved().filter(|claim| (claim.subject, claim.property) == (first.subject, first.property));
        let shown = |text| shortened(log.text(text), 60);
        Some(format!(
            "rival values were approved in {}, such as {} for the {} of {}, so none is accepted; `ask` asks again",
            counted(self.approved_rivals.len(), "claim"),
            listed(rivals.take(3).map(|claim| shown(claim.value))),
            shown(first.property),
            shown(first.subject),
        ))
    }
}

//! What the standard policy says of people's answers, beyond the verdicts.

use datalog::symbols::Sym;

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
    pub never_appealed: Vec<Sym>,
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
}

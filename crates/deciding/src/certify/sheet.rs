//! A sample as CSV. The claims are drawn again when it is read, so no row can be left out or put in.

use std::io::{self, Write};
use std::path::Path;

use hashbrown::HashMap;
use words::{counted, listed, shortened, with_marked_breaks};

use super::sample::{Sample, SampledClaim};
use super::stamp::Stamp;
use crate::files::{Fault, Json, SavedSheet, Table, cell, for_excel, read_label, sheet_text};
use crate::output::Output;
use crate::{Error, Evaluation, Input, Options};

const HEADER: [&str; 11] = [
    "row",
    "claim",
    "correct",
    "subject",
    "property",
    "value",
    "passage",
    "source",
    "page",
    "reason",
    "drawn_from",
];
const NEEDED: [&str; 3] = ["claim", "correct", "drawn_from"];
const MOST_NAMED: usize = 5;

/// What is read back of a row.
struct Filled {
    line: u32,
    row: Option<usize>,
    claim: String,
    correct: Option<bool>,
    reason: String,
    drawn_from: String,
}

impl<'e> Sample<'e> {
    /// Writes the CSV that `sample` prints.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let cells = |row: &SampledClaim| {
            let correct = row.correct.map_or("", |is_right| if is_right { "yes" } else { "no" });
            let SampledClaim { claim, subject, property, value, passage, source, reason, drawn_from, .. } =
                row;
            let (number, page) =
                (row.row.to_string(), row.page.map(|page| page.to_string()).unwrap_or_default());
            [&*number, claim, correct, subject, property, value, passage, source, &page, reason, drawn_from]
                .map(with_marked_breaks)
        };
        out.write_all(&sheet_text(HEADER, self.rows.iter().map(cells))?)
    }

    /// Writes it to a file for a spreadsheet. It fails rather than replace a sheet that has answers.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        Output::made_from(&self.evaluation.inputs()).save(path, for_excel(path, |out| self.write(out))?)
    }

    /// Reads a sheet as a spreadsheet saves it, or as JSON Lines. It fails if the log or its accepted claims changed
    /// since the draw, or if the rows are not the ones that were drawn.
    pub fn read(sheet: &Input, options: &Options, evaluation: &'e Evaluation) -> Result<Self, Error> {
        let read = filled_rows(sheet, options).and_then(|filled| Self::with_answers(filled, evaluation));
        read.map_err(|fault| Error::input(fault.in_file(sheet.name())))
    }

    fn with_answers(filled: Vec<Filled>, evaluation: &'e Evaluation) -> Result<Self, Fault> {
        let first = filled.first().ok_or_else(|| Fault::whole("the sheet has no rows"))?;
        if let Some(other) = filled.iter().find(|row| row.drawn_from != first.drawn_from) {
            let cause = format!("`drawn_from` is not that of line {}; a sheet holds one draw", first.line);
            return Err(Fault::at(other.line, cause));
        }
        let stamp = Stamp::parse(&first.drawn_from);
        let stamp = stamp.ok_or_else(|| Fault::at(first.line, "`drawn_from` is not as `sample` wrote it"))?;
        stamp.fit(evaluation).map_err(Fault::whole)?;

        let mut sample = Self::new(evaluation, stamp);
        let by_id: HashMap<String, usize> =
            sample.rows.iter().map(|row| row.claim.clone()).zip(0..).collect();
        let mut lines = vec![None; sample.rows.len()];
        for Filled { line, row, claim, correct, reason, .. } in filled {
            let may_be_it =
                |&at: &usize| sample.rows.get(at).is_some_and(|row| may_become(&row.claim, &claim));
            let at = row
                .and_then(|row| row.checked_sub(1))
                .filter(may_be_it)
                .or_else(|| by_id.get(&claim).copied());
            let at =
                at.ok_or_else(|| Fault::at(line, format!("`{}` was not drawn", shortened(&claim, 60))))?;
            if let Some(earlier) = lines[at].replace(line) {
                return Err(Fault::at(line, format!("line {earlier} has this claim too")));
            }
            (sample.rows[at].correct, sample.rows[at].reason) = (correct, reason);
        }
        let removed = sample.rows.iter().zip(lines).filter(|(_, line)| line.is_none()).map(|(row, _)| row);
        match some_of(&Vec::from_iter(removed)) {
            Some(removed) => Err(Fault::whole(format!("a row was removed: the sheet lacks {removed}"))),
            None => Ok(sample),
        }
    }
}

/// How many claims these are, and the first of them; `None` if there are none.
pub fn some_of(rows: &[&SampledClaim]) -> Option<String> {
    let named = listed(rows.iter().take(MOST_NAMED).map(|row| shortened(&row.claim, 60)));
    let more = if rows.len() > MOST_NAMED { ", …" } else { "" };
    (!rows.is_empty()).then(|| format!("{} ({named}{more})", counted(rows.len(), "claim")))
}

/// Whether a spreadsheet may have made this cell of an id: `7` of `007`, a date of `3-4`, or `?` of a rare letter.
fn may_become(id: &str, cell: &str) -> bool {
    let is_plain = |text: &str| text.starts_with(|c: char| c.is_ascii_alphabetic());
    let is_kept = id.bytes().all(|byte| byte.is_ascii_graphic()) && is_plain(id) && is_plain(cell);
    id.eq_ignore_ascii_case(cell) || !is_kept
}

fn filled_rows(sheet: &Input, options: &Options) -> Result<Vec<Filled>, Fault> {
    let saved = SavedSheet::read(sheet.open()?, options.read.encoding)?;
    let mut filled = Vec::new();
    Table::of(saved.text()?, &[&NEEDED], "csv")?.each_row(|line, row: &Json| {
        let text = |column| cell(row, column).map(|cell| cell.unwrap_or_default().trim().to_owned());
        let (claim, reason, drawn_from) = (text("claim")?, text("reason")?, text("drawn_from")?);
        saved.check_letters(&reason)?;
        let correct = read_label(&text("correct")?)?;
        filled.push(Filled { line, row: text("row")?.parse().ok(), claim, correct, reason, drawn_from });
        Ok(())
    })?;
    Ok(filled)
}

//! The questions as CSV. Only `id` and what a person fills in are read back, so a spreadsheet may do what it
//! likes to the rest.

use std::io::{self, Cursor, Write};
use std::path::Path;

use encoding_rs::Encoding;
use hashbrown::HashSet;
use regex::bytes::Regex;
use words::{counted, shortened, with_marked_breaks};

use super::open::RIVAL_APPROVED;
use super::{Answer, Question};
use crate::files::{Delimited, Fault, Json, SavedSheet, Stream, sheet_text, unmarked, write_for_excel};
use crate::{Error, Input, Options};

const HEADER: [&str; 16] = [
    "id",
    "question",
    "passage",
    "allowed",
    "answer",
    "reason",
    "settles",
    "claims",
    "name",
    "key",
    "cause",
    "correction",
    "corrected_quote",
    "document",
    "page",
    "holds",
];
const READ: [&str; 6] = ["id", "answer", "reason", "correction", "corrected_quote", "reviewer"];

const MOST_CLAIMS: usize = 20;

/// The answers in a sheet that somebody filled in.
#[non_exhaustive]
pub struct FilledSheet {
    /// One for each row with an answer or a correction.
    pub answers: Vec<Answer>,
    /// How many other rows there are.
    pub empty_rows: usize,
    /// The names that those answers have in the column `reviewer`, each once.
    pub reviewers: Vec<String>,
    /// The rows that have a reason and nothing else.
    unanswered: Vec<Answer>,
}

/// Writes questions as the CSV that `ask` prints.
pub fn write_sheet(questions: &[Question], out: &mut dyn Write) -> io::Result<()> {
    let row = |Question { id, name, key, words, allowed, cause, claims, holds, passage, .. }: &Question| {
        let ids = claims.iter().take(MOST_CLAIMS).map(String::as_str);
        let ids: Vec<&str> = ids.chain((claims.len() > MOST_CLAIMS).then_some("…")).collect();
        let cells: [&str; HEADER.len()] = [
            id,
            &with_marked_breaks(words),
            &passage.as_ref().map(|passage| passage.marked().concat()).unwrap_or_default(),
            &allowed.join(" | "),
            "",
            "",
            &claims.len().to_string(),
            &ids.join("; "),
            name,
            &Json::object(key.iter().map(|(name, text)| (name.as_str(), text.as_str().into()))).to_string(),
            cause,
            "",
            "",
            passage.as_ref().and_then(|passage| passage.document.as_deref()).unwrap_or_default(),
            &passage
                .as_ref()
                .and_then(|passage| passage.page)
                .map(|page| page.to_string())
                .unwrap_or_default(),
            &holds.join("; "),
        ];
        cells.map(str::to_owned)
    };
    out.write_all(&sheet_text(HEADER, questions.iter().map(row))?)
}

/// Writes questions to a file for a spreadsheet. It fails rather than replace answers that are not on record.
pub fn save_sheet(questions: &[Question], path: &Path) -> Result<(), Error> {
    protect_answers(path, questions)?;
    write_for_excel(path, |out| write_sheet(questions, out))
}

/// A sheet that somebody has filled in must not be lost to an empty one.
fn protect_answers(path: &Path, questions: &[Question]) -> Result<(), Error> {
    let Some(Ok(bytes)) = path.is_file().then(|| std::fs::read(path)) else { return Ok(()) };
    let has_questions = first_question_line(&bytes).is_some();
    let filled: HashSet<String> = match read(Box::new(Cursor::new(bytes)), "", None) {
        Ok(sheet) => sheet.answers.into_iter().chain(sheet.unanswered).map(|row| row.id).collect(),
        Err(fault) if has_questions => {
            let fault = fault.in_file(path.display());
            return Err(Error::input(format!("write to another file, since this may hold answers: {fault}")));
        }
        Err(_) => return Ok(()),
    };
    let is_unrecorded =
        |open: &&Question| !["conflict", RIVAL_APPROVED].contains(&open.cause) && filled.contains(&open.id);
    match questions.iter().filter(is_unrecorded).count() {
        0 => Ok(()),
        count => Err(Error::input(format!(
            "`{}` has {} that the logs lack; record them with `groundrules answer`, or write to another file",
            path.display(),
            counted(count, "answer")
        ))),
    }
}

impl FilledSheet {
    /// Reads a sheet as a spreadsheet saves it, in the [encoding](Options::encoding) that `options` name.
    pub fn read(sheet: &Input, options: &Options) -> Result<Self, Error> {
        let name = sheet.name();
        let filled =
            sheet.open().map_err(Fault::from).and_then(|raw| read(raw, &name, options.read.encoding));
        filled.map_err(|fault| Error::input(fault.in_file(&name)))
    }

    /// One for each reason that cannot be recorded, since its row has no answer.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.unanswered.iter().map(|row| {
            format!(
                "{}: the reason `{}` has no answer, so it is not recorded",
                row.place(),
                shortened(&row.reason, 200)
            )
        })
    }

    fn add(&mut self, row: Answer, reviewer: String) {
        if row.answer.is_empty() && !row.corrects() {
            self.empty_rows += 1;
            return self.unanswered.extend(Some(row).filter(|row| !row.reason.is_empty()));
        }
        self.answers.push(row);
        if !reviewer.is_empty() && !self.reviewers.contains(&reviewer) {
            self.reviewers.push(reviewer);
        }
    }
}

/// The line of the first thing that looks like a question's id.
fn first_question_line(bytes: &[u8]) -> Option<u32> {
    let start = Regex::new("q_[0-9a-f]{24}").ok()?.find(bytes)?.start();
    let breaks = |byte| memchr::memchr_iter(byte, &bytes[..start]).count();
    u32::try_from(breaks(b'\n').max(breaks(b'\r')) + 1).ok()
}

fn read(raw: Stream, name: &str, encoding: Option<&'static Encoding>) -> Result<FilledSheet, Fault> {
    let saved = SavedSheet::read(raw, encoding)?;
    let first_question = first_question_line(&saved.bytes);
    let mut table = Delimited::open(saved.text()?, &[&["id", "answer"]], false)?;
    if let Some(line) = first_question.filter(|&line| line < table.header_line) {
        return Err(Fault::at(line, "a question stands above the header; move the header to the top"));
    }
    let columns = READ.into_iter().map(|name| table.position(name)).collect::<Result<Vec<_>, _>>()?;
    let (answers, reviewers, unanswered) = Default::default();
    let mut sheet = FilledSheet { answers, empty_rows: 0, reviewers, unanswered };
    while let Some(line) = table.next_row()? {
        // A row may lack its empty last cells, but one with more than the header has slipped.
        if table.cells().count() > table.header.len() {
            table.check_width().map_err(|cause| Fault::at(line, cause))?;
        }
        let cells: [String; READ.len()] = std::array::from_fn(|column| {
            columns[column].map_or("", |at| unmarked(table.cell(at).trim())).to_owned()
        });
        cells[1..]
            .iter()
            .try_for_each(|cell| saved.check_letters(cell))
            .map_err(|cause| Fault::at(line, cause))?;
        let [id, answer, reason, value, quote, reviewer] = cells;
        let (id, row) = (id.to_lowercase(), Some((name.to_owned(), line)));
        sheet.add(Answer { id, answer, reason, correction: [value, quote], row }, reviewer);
    }
    Ok(sheet)
}

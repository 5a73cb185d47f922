//! The questions as CSV. Only `id` and what a person fills in are read back, so a spreadsheet may do what it
//! likes to the rest.

use std::cell::LazyCell;
use std::io::{self, Write};
use std::path::Path;

use encoding_rs::Encoding;
use hashbrown::HashMap;
use regex::bytes::Regex;
use words::{shortened, with_marked_breaks};

use super::answer::known_questions;
use super::open::earlier_questions;
use super::{Answer, Question, Reviewer};
use crate::files::{Delimited, Fault, Json, SavedSheet, Stream, for_excel, sheet_text, unmarked};
use crate::output::Output;
use crate::verdicts::judges::listed_answer;
use crate::{Error, Evaluation, Input, Options};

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
const READ: [&str; 7] = ["id", "claim", "answer", "reason", "correction", "corrected_quote", "reviewer"];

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

pub fn save_sheet(evaluation: &Evaluation, questions: &[Question], path: &Path) -> Result<(), Error> {
    let database = evaluation.database();
    let asked = LazyCell::new(|| {
        HashMap::<_, _>::from_iter(earlier_questions(database).into_iter().map(|it| (it.id(database), it)))
    });
    let is_recorded = |id: &str, typed: &str| {
        let standing = asked.get(id).map(|question| question.standing(database)).unwrap_or_default();
        let given = Vec::from_iter(standing.iter().map(|it| it.answer.plain(&database.model.symbols)));
        given.iter().any(|one| typed.is_empty() || listed_answer(typed, &[one]).is_some())
    };
    let output =
        Output { inputs: &evaluation.inputs(), is_recorded: Some(&is_recorded), ..Output::default() };
    output.save(path, for_excel(path, |out| write_sheet(questions, out))?)
}

impl FilledSheet {
    /// Reads a sheet as a spreadsheet saves it, in the [encoding](Options::encoding) that `options` name.
    pub fn read(sheet: &Input, options: &Options) -> Result<Self, Error> {
        let name = sheet.name();
        let filled =
            sheet.open().map_err(Fault::from).and_then(|raw| read(raw, &name, options.read.encoding));
        filled.map_err(|fault| Error::input(fault.in_file(&name)))
    }

    /// Whether its answers say who gave them: all the same person, or each its own.
    pub fn is_signed(&self) -> bool {
        self.reviewers.len() == 1
            || self.reviewers.len() > 1 && self.answers.iter().all(|it| !it.by.is_empty())
    }

    /// `evaluation`, had its log held these answers, and what a person should hear of. Nothing is written. An answer
    /// without a name is that of `reviewer`.
    pub fn count_in(
        &self,
        evaluation: Evaluation,
        reviewer: Reviewer,
    ) -> Result<(Evaluation, Vec<String>), Error> {
        let (mut evaluation, mut reviewer) = (evaluation, reviewer.keeping_names());
        let (mut left, mut rounds) = (self.answers.clone(), Vec::new());
        // An answer may be to a question that another one opens.
        while !left.is_empty() {
            let known = known_questions(&Vec::from_iter(&left), &evaluation)?;
            let fitting = Vec::from_iter(left.extract_if(.., |given| known.contains_key(&given.id)));
            let recorded = reviewer.record(&evaluation, if fitting.is_empty() { &left } else { &fitting })?;
            evaluation = evaluation.with_recorded(&recorded)?;
            rounds.push(recorded);
        }
        let mut warnings = Vec::from_iter(self.warnings());
        for recorded in rounds {
            warnings.extend(recorded.warnings(&evaluation)?);
        }
        Ok((evaluation, warnings))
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

    fn add(&mut self, row: Answer) {
        if row.answer.is_empty() && !row.corrects() {
            self.empty_rows += 1;
            return self.unanswered.extend(Some(row).filter(|row| !row.reason.is_empty()));
        }
        if !row.by.is_empty() && !self.reviewers.contains(&row.by) {
            self.reviewers.push(row.by.clone());
        }
        self.answers.push(row);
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
        cells[2..]
            .iter()
            .try_for_each(|cell| saved.check_letters(cell))
            .map_err(|cause| Fault::at(line, cause))?;
        let [id, claim, answer, reason, value, quote, by] = cells;
        // Without its question, a claim's id may be that of another run.
        let claim = if id.is_empty() { String::new() } else { claim };
        let (id, row) = (id.to_lowercase(), Some((name.to_owned(), line)));
        sheet.add(Answer { id, claim, by, answer, reason, correction: [value, quote], row });
    }
    Ok(sheet)
}

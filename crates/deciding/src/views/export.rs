//! Writes a row for each claim. Threads format batches of rows, and the batches are written in order.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use crate::files::spreadsheet_safe;
use crate::verdicts::as_object;
use crate::{Error, Evaluation, Verdict};

/// The batches that are under way stay in the cache until they are written.
const BATCH: usize = 512;
const BATCHES_AT_ONCE: usize = 16;
const ROW_BYTES: usize = 600;

const CSV_HEADER: &str = "claim,status,subject,property,value,quote,source,revision,request,outcome,origin,\
                          reasons,holds,needs,quote_match,value_match,start,end,count,fields,path,searched,\
                          document,page,passed_over,upheld_by\n";

/// A format for verdicts, with a row for each claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RowFormat {
    /// An object on each line.
    Jsonl,
    /// One array.
    Json,
    /// With cells that a spreadsheet shows as text.
    Csv,
    /// With typed and nested columns.
    #[cfg(feature = "parquet")]
    Parquet,
}

impl RowFormat {
    /// The format that a file's extension names.
    pub fn of_file(path: &Path) -> Result<Self, Error> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "jsonl" | "ndjson" => Ok(Self::Jsonl),
            "json" => Ok(Self::Json),
            "csv" => Ok(Self::Csv),
            #[cfg(feature = "parquet")]
            "parquet" => Ok(Self::Parquet),
            _ => Err(Error::input(format!(
                "`{}` must end in `.jsonl`, `.json`, `.csv` or `.parquet`",
                path.display()
            ))),
        }
    }

    pub(crate) fn write(self, evaluation: &Evaluation, out: &mut (dyn Write + Send)) -> io::Result<()> {
        let (verdict, count) = (evaluation.verdict_maker(), evaluation.claim_count());
        let (opening, closing) = match self {
            Self::Jsonl => ("", ""),
            Self::Json => ("[", "\n]\n"),
            Self::Csv => (CSV_HEADER, ""),
            #[cfg(feature = "parquet")]
            Self::Parquet => return super::parquet::write_parquet(evaluation, out),
        };
        out.write_all(opening.as_bytes())?;
        let starts: Vec<usize> = (0..count).step_by(BATCH).collect();
        let mut ready: Vec<Vec<u8>> = Vec::new();
        for starts in starts.chunks(BATCHES_AT_ONCE) {
            let batch = |&start: &usize| {
                let (log, positions) = (evaluation.log(), start..count.min(start + BATCH));
                log.symbols.warm(log.claims[positions.clone()].iter().map(|claim| claim.value));
                self.batch(positions.map(&verdict), start == 0)
            };
            let (written, next) = rayon::join(
                || ready.iter().try_for_each(|bytes| out.write_all(bytes)),
                || starts.par_iter().map(batch).collect::<io::Result<_>>(),
            );
            ready = written.and(next)?;
        }
        ready.iter().try_for_each(|bytes| out.write_all(bytes))?;
        out.write_all(closing.as_bytes())
    }

    fn batch<'a>(self, verdicts: impl Iterator<Item = Verdict<'a>>, is_first: bool) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(BATCH * ROW_BYTES);
        if self == Self::Csv {
            let mut table = csv::Writer::from_writer(bytes);
            verdicts.into_iter().try_for_each(|verdict| write_csv_row(&mut table, &verdict))?;
            return table.into_inner().map_err(csv::IntoInnerError::into_error);
        }
        for verdict in verdicts {
            if self == Self::Json {
                bytes.extend(if is_first && bytes.is_empty() { "\n" } else { ",\n" }.bytes());
            }
            serde_json::to_writer(&mut bytes, &verdict)?;
            bytes.extend((self == Self::Jsonl).then_some(b'\n'));
        }
        Ok(bytes)
    }
}

fn write_csv_row(table: &mut csv::Writer<Vec<u8>>, verdict: &Verdict) -> io::Result<()> {
    let Verdict {
        claim, subject, property, value, quote, source, revision, request, origin, evidence, ..
    } = verdict;
    let number = |number: Option<u32>| number.map(|number| number.to_string()).unwrap_or_default();
    let mut needs: Vec<&str> = verdict.needs.iter().map(|need| need.question).collect();
    needs.sort_unstable();
    needs.dedup();
    let fields = match verdict.fields.is_empty() {
        true => String::new(),
        false => as_object(&verdict.fields, serde_json::value::Serializer)?.to_string(),
    };
    let cells: [&str; _] = [
        claim,
        verdict.status.into(),
        subject,
        property,
        value,
        quote,
        source,
        revision,
        request,
        verdict.outcome.unwrap_or_default(),
        origin,
        &verdict.reasons.join("; "),
        &verdict.holds.join("; "),
        &needs.join("; "),
        evidence.quote.unwrap_or_default(),
        evidence.value,
        &number(evidence.start),
        &number(evidence.end),
        &number(Some(evidence.count)),
        &fields,
        verdict.path.unwrap_or_default(),
        if evidence.searched { "true" } else { "false" },
        verdict.document.unwrap_or_default(),
        &number(evidence.page),
        &evidence.passed_over.join("; "),
        &verdict.upheld_by.join("; "),
    ];
    cells.iter().try_for_each(|cell| table.write_field(spreadsheet_safe(cell).as_bytes()))?;
    Ok(table.write_record(None::<&[u8]>)?)
}

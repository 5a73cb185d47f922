//! `query`: the rows of one relation.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;
use groundrules::Rows;
use words::{counted, printable};

use super::args::Shared;
use super::{Exit, Failure, output};

/// Print a relation's certain rows as TSV
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules query refuse log.jsonl
  groundrules query reaches --rules graph.dl --facts edge.csv --count")]
pub struct Query {
    /// A relation that the rules can read, or one of the `--rules` file's own
    relation: String,
    /// Logs, read as one; `-` is standard input
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Print only how many rows there are
    #[arg(long)]
    count: bool,
    /// Print the rows that are only possible, in place of the certain ones
    #[arg(long)]
    possible: bool,
    #[command(flatten)]
    shared: Shared,
}

impl Query {
    pub fn run(self) -> Result<Exit, Failure> {
        let (rows, database) = self
            .shared
            .with_database(&self.logs, |database| Ok((database.query(&self.relation)?, database)))?;
        database.warnings().iter().for_each(output::warning);
        output::print(|out| match (self.count, self.possible) {
            (true, false) => writeln!(out, "{}", rows.certain_count()),
            (true, true) => writeln!(out, "{}", rows.possible_count()),
            (false, false) => write_rows(&rows, rows.certain(), out),
            (false, true) => write_rows(&rows, rows.possible(), out),
        })?;
        if !self.possible && rows.possible_count() > 0 {
            let more = counted(rows.possible_count(), "more row");
            output::note(format!("{more} may hold, and are only possible so far; `--possible` lists them"));
        }
        Ok(Exit::after(&database))
    }
}

fn write_rows<'a>(
    of: &Rows,
    rows: impl Iterator<Item = Vec<Cow<'a, str>>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let is_terminal = io::stdout().is_terminal();
    let mut table = csv::WriterBuilder::new().delimiter(b'\t').from_writer(out);
    let write = || {
        table.write_record(of.columns().map(|(name, _)| name))?;
        for row in rows {
            for text in &row {
                table.write_field(
                    if is_terminal { printable(text) } else { text.as_ref().into() }.as_bytes(),
                )?;
            }
            table.write_record(None::<&[u8]>)?;
        }
        Ok::<_, csv::Error>(table.flush()?)
    };
    write().map_err(output::io_error)
}

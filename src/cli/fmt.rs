//! `fmt`: the standard layout for rule files.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use groundrules::authoring::{format, format_file};
use walkdir::{DirEntry, WalkDir};
use words::{counted, describe, printable};

use super::{Exit, Failure, output};

/// Tidy the spaces, indents and long lines of rule files
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules fmt policy.dl
  groundrules fmt --check")]
pub struct Fmt {
    /// Rule files, or folders to search for `.dl` files; `-` tidies standard input to standard output
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Change nothing, and exit 1 if a file would change
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn run(self) -> Result<Exit, Failure> {
        if self.paths == [Path::new("-")] {
            return self.filter();
        }
        let files = self.files()?;
        let (mut untidy, mut has_failed) = (0, false);
        for file in &files {
            let name = printable(&file.to_string_lossy()).into_owned();
            match format_file(file, !self.check) {
                Ok(None) => continue,
                Ok(Some(line)) if self.check => {
                    output::print(|out| writeln!(out, "{name}:{line}: is not tidy"))?
                }
                Ok(Some(_)) => output::print(|out| writeln!(out, "{name}: tidied"))?,
                Err(error) => {
                    Failure::from(error).tell();
                    has_failed = true;
                    continue;
                }
            }
            untidy += 1;
        }
        let (files, fate) =
            (counted(files.len(), "rule file"), if self.check { "would change" } else { "changed" });
        output::print(|out| writeln!(out, "{files}, {untidy} {fate}"))?;
        Ok(if has_failed { Exit::Failed } else { self.exit(untidy > 0) })
    }

    fn filter(&self) -> Result<Exit, Failure> {
        let unread = |cause| Failure::new(format!("cannot read standard input: {}", describe(&cause)));
        let text = io::read_to_string(io::stdin()).map_err(unread)?;
        let text = text.trim_start_matches('\u{feff}');
        let formatted = format("-", text)?;
        if !self.check {
            output::print(|out| out.write_all(formatted.as_bytes()))?;
        }
        Ok(self.exit(formatted != text))
    }

    fn exit(&self, is_untidy: bool) -> Exit {
        if self.check && is_untidy { Exit::GateTripped } else { Exit::Done }
    }

    /// A file that is named is taken whatever its name. In a folder, hidden ones are passed over.
    fn files(&self) -> Result<Vec<PathBuf>, Failure> {
        let is_shown =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        let mut files = Vec::new();
        for entry in self
            .paths
            .iter()
            .flat_map(|path| WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_shown))
        {
            let entry = entry.map_err(Failure::new)?;
            let is_wanted =
                entry.depth() == 0 || entry.path().extension().is_some_and(|extension| extension == "dl");
            if is_wanted && !entry.path().is_dir() {
                files.push(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned());
            }
        }
        if files.is_empty() { Err(Failure::new("there is no `.dl` file to tidy")) } else { Ok(files) }
    }
}

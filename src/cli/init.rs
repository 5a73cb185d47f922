//! `init`: a folder with a policy, a table, a log and tests that work together.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use groundrules::suite::{Runner, Settings};
use words::page::{DIM, Page, STRONG, paint};
use words::{describe, listed};

use super::{Exit, Failure, output};

const LOG: &str = include_str!("starter/log.jsonl");
const SUITE: &str = "tests/policy.test.toml";
const SNAPSHOT: &str = "tests/policy.test.snap";

/// Each file's path, purpose and content.
const FILES: [(&str, &str, &str); 6] = [
    (
        groundrules::Settings::FILE,
        "which rules and tables the commands use",
        include_str!("starter/groundrules.toml"),
    ),
    ("policy.dl", "the rules", include_str!("starter/policy.dl")),
    ("tables/permits.csv", "which kind of source may establish what", include_str!("starter/permits.csv")),
    ("log.jsonl", "three documents, and what a model claimed about them", LOG),
    (SUITE, "scenarios, and the verdicts they should get", include_str!("starter/policy.test.toml")),
    ("tests/sample.jsonl", "the tests' own copy of the log", LOG),
];

/// Start a folder with a policy, a table, a log and tests
#[derive(Args)]
#[command(after_help = "\
Example:
  groundrules init contracts")]
pub struct Init {
    /// The folder, which may exist. No file in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Init {
    pub fn run(self) -> Result<Exit, Failure> {
        let names = FILES.iter().map(|(name, ..)| *name).chain([SNAPSHOT]);
        let mut taken: Vec<&str> =
            names.filter(|name| self.folder.join(name).symlink_metadata().is_ok()).collect();
        taken.extend(["tables", "tests"].into_iter().filter(|name| self.folder.join(name).is_file()));
        if !taken.is_empty() {
            let (folder, taken) = (self.folder.display(), listed(taken));
            return Err(Failure::new(format!("`{folder}` already has {taken}, so nothing was written")));
        }
        for (name, _, content) in FILES {
            let path = self.folder.join(name);
            create(&path, content).map_err(|error| {
                Failure::new(format!("cannot write `{}`: {}", path.display(), describe(&error)))
            })?;
        }
        let mut settings = Settings::default();
        settings.updates = true;
        if let Some(error) = Runner::new(settings).run(&self.folder.join(SUITE)).errors().next() {
            return Err(error.into());
        }
        output::print_page(&self.page())?;
        Ok(Exit::Done)
    }

    fn page(&self) -> Page {
        let mut page = Page::default();
        page.line(0, [paint(STRONG, format!("Wrote to {}", self.folder.display()))]);
        let files = FILES.iter().map(|&(name, purpose, _)| (name, purpose));
        for (name, purpose) in files.chain([(SNAPSHOT, "the scenarios' verdicts and proofs, for review")]) {
            page.line(2, [format!("{name:<24}"), paint(DIM, purpose)]);
        }
        page.blank();
        page.line(0, [paint(STRONG, "Type next")]);
        if self.folder != Path::new(".") {
            page.text(2, format!("cd {}", output::shell_word(&self.folder)));
        }
        page.text(2, "groundrules eval log.jsonl");
        page.text(2, "groundrules test tests");
        page
    }
}

fn create(path: &Path, content: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(content.as_bytes())
}

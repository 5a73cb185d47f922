//! The user's checkout: where it is, the commit that the work began at, and the gate's own files in it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use deciding::Error;
use deciding::ledger::side_files;
use regex::bytes::Regex;
use same_file::Handle;
use words::describe;

use crate::git::Git;

/// The report as text, its note, the report as JSON, and a ledger.
const RECORD_START: &str = r#"^(try-\d+ is |note: [^\n]*groundrules explain try-|\{\s*"claim":\s*"try-|\{"type":"source","id":"try-1/tree")"#;

pub struct Checkout {
    pub root: PathBuf,
    /// The full id of the last commit that the work shares with the named base, which may have moved on.
    pub base: String,
}

/// The files that the gate itself writes, which are never part of the work.
pub struct Records {
    paths: Vec<PathBuf>,
    /// Standard output and standard error, where they go to files.
    outputs: Vec<Handle>,
}

impl Checkout {
    /// The one that the working folder is in.
    pub fn find(base: &str) -> Result<Self, Error> {
        let root = Git::in_folder(Path::new(".")).path(&["rev-parse", "--show-toplevel"]);
        let root = root.map_err(|error| Error::input(format!("the gate needs a git checkout; {error}")))?;
        let root = real(&root)?;
        let resolve =
            |name: &str| Git::in_folder(&root).line(&["rev-parse", "--verify", "--end-of-options", name]);
        let commit = resolve(base).and_then(|object| resolve(&format!("{object}^{{commit}}"))).ok();
        let commit = commit.filter(|id| id.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let commit =
            commit.ok_or_else(|| Error::input(format!("the base `{base}` is no commit of this checkout")))?;
        // What a merge that is under way brings in is no work either.
        let tips: Vec<String> = ["HEAD", "MERGE_HEAD"].into_iter().flat_map(resolve).collect();
        let arguments: Vec<&str> =
            ["merge-base", &commit].into_iter().chain(tips.iter().map(String::as_str)).collect();
        let base = Git::in_folder(&root).line(&arguments).map_err(|_| {
            Error::input(format!(
                "the base `{base}` shares no commit with `HEAD`; a shallow clone needs more history"
            ))
        })?;
        Ok(Self { root, base })
    }

    /// Whether a file starts as the gate's output or its ledger does, and so is that of an earlier run.
    pub fn is_earlier_record(&self, name: &str) -> bool {
        let (file, mut start) = (self.root.join(name), Vec::new());
        let mut read = || File::open(&file)?.take(200).read_to_end(&mut start);
        file.is_file() && read().is_ok() && Regex::new(RECORD_START).is_ok_and(|form| form.is_match(&start))
    }

    /// In git's own folder, where no commit takes it up and no `git clean` removes it.
    pub fn default_ledger(&self) -> Result<PathBuf, Error> {
        let path =
            Git::in_folder(Path::new(".")).path(&["rev-parse", "--git-path", "groundrules-gate.jsonl"])?;
        Ok(path.strip_prefix(".").unwrap_or(&path).to_owned())
    }
}

impl Records {
    /// The ledger must exist.
    pub fn of(ledger: &Path) -> Result<Self, Error> {
        let name = ledger.file_name().unwrap_or_default();
        let folder = Path::new(".").join(ledger).with_file_name("");
        let named = real(&folder)?.join(name);
        let paths = side_files(&named).into_iter().chain([real(ledger)?, named]).collect();
        let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|found| found.is_file());
        Ok(Self {
            paths,
            outputs: [Handle::stdout(), Handle::stderr()].into_iter().flatten().filter(is_file).collect(),
        })
    }

    pub fn has(&self, file: &Path) -> bool {
        let is_output = || {
            file.symlink_metadata().is_ok_and(|found| found.is_file())
                && Handle::from_path(file).is_ok_and(|handle| self.outputs.contains(&handle))
        };
        self.paths.iter().any(|path| path == file) || (!self.outputs.is_empty() && is_output())
    }
}

fn real(path: &Path) -> Result<PathBuf, Error> {
    path.canonicalize()
        .map_err(|error| Error::input(format!("cannot find `{}`: {}", path.display(), describe(&error))))
}

//! Tells the suites from the other files under some paths.

use std::path::{Path, PathBuf};

use deciding::Error;
use deciding::files::read_text;
use walkdir::WalkDir;
use words::describe;

/// The suites among and under `paths`. A file is a suite whatever its name. In a folder, hidden files and
/// folders are passed over. `passed_over` hears of each file that looks like a suite, but is not named
/// like one.
pub fn find_suites(paths: &[PathBuf], passed_over: impl Fn(&Path)) -> Result<Vec<PathBuf>, Error> {
    let (mut suites, mut seen) = (Vec::new(), hashbrown::HashSet::new());
    for path in paths {
        let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        for entry in entries.filter_entry(|entry| entry.depth() == 0 || is_shown(entry)) {
            let entry = entry.map_err(|error| {
                let cause =
                    error.io_error().map_or_else(|| "it links to a folder above it".to_owned(), describe);
                Error::input(format!("cannot read `{}`: {cause}", error.path().unwrap_or(path).display()))
            })?;
            let file = entry.path();
            let name = entry.file_name().to_string_lossy().to_lowercase();
            if entry.file_type().is_file() && (entry.depth() == 0 || name.ends_with(".test.toml")) {
                let is_new = seen.insert(file.canonicalize().unwrap_or_else(|_| file.to_owned()));
                suites.extend(is_new.then(|| file.to_owned()));
            } else if name.ends_with(".toml")
                && read_text(file).is_ok_and(|text| text.contains("[[scenario]]"))
            {
                passed_over(file);
            }
        }
    }
    Ok(suites)
}

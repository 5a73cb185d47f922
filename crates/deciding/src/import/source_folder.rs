//! The folder of `--sources`, whose files are named after the sources that they hold.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use documents::Format;
use hashbrown::HashMap;
use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use words::listed;

use crate::files::name_and_extension;
use crate::log::members::excerpt;
use crate::pattern::pattern;

const HEAD_BYTES: u64 = 512;

/// JSON, a reply with its wrappings, or a table of claims or of records.
static START_OF_RECORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?ix) ^\s* ( \{\s*["'}] | \[\s*[\[{"\]] | <think> | subject,request,outcome,
        | ([^\n]*[,;\t])? "?property"? [,;\t] ([^\n]*[,;\t])? "?value\b | ([^\n]*\n){0,2} \s*```json )"#,
    )
});

pub struct SourceFolder {
    pub path: PathBuf,
    /// It is listed on first use.
    files: OnceLock<Files>,
}

/// The files by the [`spelling`] of their names.
#[derive(Default)]
struct Files {
    by_name: HashMap<String, Vec<String>>,
    by_stem: HashMap<String, Vec<String>>,
}

impl SourceFolder {
    pub fn open(path: &Path) -> io::Result<Self> {
        path.read_dir().map(|_| Self { path: path.to_owned(), files: OnceLock::new() })
    }

    /// Whether any file may be this source.
    pub fn has(&self, id: &str) -> bool {
        !self.candidates(id).is_empty()
    }

    /// The one file of a source.
    pub fn file(&self, id: &str) -> Result<&str, String> {
        match (&self.candidates(id)[..], self.files().by_stem.get(&spelling(id))) {
            ([only], _) => Ok(only),
            ([], None) => Err(format!("no file in `{}` is named after it", self.path.display())),
            ([], Some(records)) => Err(format!(
                "{} looks like a log or a record; if it is the document, name it in full",
                excerpt(&listed(records))
            )),
            (several, _) => Err(format!("it could be any of {}; name it in full", excerpt(&listed(several)))),
        }
    }

    /// The file of this very name, or else the documents that have it before their extension. Another tool's text
    /// stands for a PDF or a DOCX that is not there.
    fn candidates(&self, id: &str) -> Vec<&str> {
        let (Files { by_name, by_stem }, name) = (self.files(), spelling(id));
        let mut files: Vec<&str> = match by_name.get(&name) {
            Some(alike) if let Some(same) = alike.iter().find(|&file| file == id) => vec![same],
            Some(alike) => alike.iter().map(String::as_str).collect(),
            None => {
                let original = name.strip_suffix(".pdf").or_else(|| name.strip_suffix(".docx"));
                let texts = original.and_then(|stem| by_stem.get(stem)).into_iter().flatten();
                let texts = texts.filter(|file| file.ends_with(".txt") || file.ends_with(".md"));
                let named = by_stem.get(&name).into_iter().flatten().chain(texts).map(String::as_str);
                named.filter(|file| !is_record(&self.path.join(file))).collect()
            }
        };
        files.sort_unstable();
        files
    }

    fn files(&self) -> &Files {
        self.files.get_or_init(|| {
            let (mut files, mut folders) = (Files::default(), vec![String::new()]);
            while let Some(folder) = folders.pop() {
                for entry in self.path.join(&folder).read_dir().into_iter().flatten().flatten() {
                    let Ok(name) = entry.file_name().into_string() else { continue };
                    let file = format!("{folder}{name}");
                    if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                        if let Some((stem, _)) = name.rsplit_once('.') {
                            let stem = spelling(&format!("{folder}{stem}"));
                            files.by_stem.entry(stem).or_default().push(file.clone());
                        }
                        files.by_name.entry(spelling(&file)).or_default().push(file);
                    } else if !name.starts_with('.') {
                        folders.push(file + "/");
                    }
                }
            }
            files
        })
    }
}

/// `./a.pdf` is `a.pdf`, Windows parts folders with `\`, and a Mac stores `é` as two characters.
fn spelling(name: &str) -> String {
    let steps: Vec<&str> = name.split(['/', '\\']).filter(|&step| step != ".").collect();
    steps.join("/").nfc().collect()
}

/// Whether a model or a run may have written this file about the document of its name.
fn is_record(file: &Path) -> bool {
    let extension = name_and_extension(file).map(|(_, extension)| extension).unwrap_or_default();
    let mut head = Vec::new();
    _ = File::open(file).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    let is_data = extension.contains("json") || ["yaml", "yml", "parquet"].contains(&&*extension);
    !matches!(Format::of(&head), Some(Format::Recognized(_)))
        && (is_data || START_OF_RECORD.is_match(&encoding_rs::UTF_8.decode(&head).0))
}

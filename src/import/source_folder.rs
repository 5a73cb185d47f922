//! The folder of `--sources`, whose files are named after the sources that they hold.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use hashbrown::HashMap;
use words::listed;

use crate::log::members::excerpt;

pub struct SourceFolder {
    pub path: PathBuf,
    /// For each name, with and without its extension, the files that have it. It is listed on first use.
    files: OnceLock<HashMap<String, Vec<String>>>,
}

impl SourceFolder {
    pub fn open(path: &Path) -> io::Result<Self> {
        path.read_dir().map(|_| Self { path: path.to_owned(), files: OnceLock::new() })
    }

    pub fn has(&self, id: &str) -> bool {
        self.files().contains_key(id)
    }

    /// The file of a source. Its text beside a PDF or a DOCX, as `cv.txt` beside `cv.pdf`, stands for it.
    pub fn file(&self, id: &str) -> Result<&str, String> {
        let is_document = |name: &str| [".pdf", ".docx"].iter().any(|end| name.to_lowercase().ends_with(end));
        let stem = id.rsplit_once('.').filter(|_| is_document(id)).map(|(stem, _)| stem);
        let named =
            [Some(id), stem].into_iter().flatten().filter_map(|name| self.files().get(name)).flatten();
        let rank = |file: &str| (is_document(file), file != id, !file.to_lowercase().ends_with(".txt"));
        let mut files: Vec<_> = named.map(String::as_str).collect();
        files.sort_by_key(|&file| (rank(file), file));
        files.dedup();
        match files[..] {
            [] => Err(format!("no file in `{}` is named after it", self.path.display())),
            [best, next, ..] if rank(best) == rank(next) => {
                Err(format!("it could be any of {}", excerpt(&listed(files))))
            }
            [best, ..] => Ok(best),
        }
    }

    fn files(&self) -> &HashMap<String, Vec<String>> {
        self.files.get_or_init(|| {
            let mut files: HashMap<_, Vec<_>> = HashMap::new();
            let mut folders = vec![String::new()];
            while let Some(folder) = folders.pop() {
                for entry in self.path.join(&folder).read_dir().into_iter().flatten().flatten() {
                    let Ok(name) = entry.file_name().into_string() else { continue };
                    let file = format!("{folder}{name}");
                    if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                        let stem = name.rsplit_once('.').map(|(stem, _)| format!("{folder}{stem}"));
                        for key in stem.into_iter().chain([file.clone()]) {
                            files.entry(key).or_default().push(file.clone());
                        }
                    } else if !name.starts_with('.') {
                        folders.push(file + "/");
                    }
                }
            }
            files
        })
    }
}

//! Tells which files belong to one batch, by their names and folders. Two batches may use the same ids.

use std::path::{Path, PathBuf};

use hashbrown::HashMap;
use jiff::Timestamp;

use super::Returned;
use crate::log::identity::Digest;

/// What a file's name may have that the names of the batch's other files lack.
#[rustfmt::skip]
const PART_WORDS: [&str; 21] = [
    "request", "requests", "req", "input", "inputs", "in",
    "response", "responses", "resp", "result", "results", "output", "outputs", "out",
    "error", "errors",
    "json", "jsonl", "ndjson", "gz", "zst",
];

pub struct Batches {
    /// By file.
    names: Vec<(Vec<String>, PathBuf)>,
    /// For each stem, the time of its earliest result.
    starts: HashMap<Vec<String>, Timestamp>,
}

/// The words of a path, but for those that say which part of a batch it is.
pub fn stem(file: &str) -> Vec<String> {
    let words = file.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase);
    words.filter(|word| !word.is_empty() && !PART_WORDS.contains(&word.as_str())).collect()
}

impl Batches {
    pub fn new(files: &[String], results: &[Returned]) -> Self {
        let folder = |file: &String| Path::new(file).parent().map(Path::to_owned).unwrap_or_default();
        let names: Vec<_> = files.iter().map(|file| (stem(file), folder(file))).collect();
        let mut starts = HashMap::new();
        for (file, at) in results.iter().filter_map(|it| Some((it.place.file, it.response.at?))) {
            let start = starts.entry_ref(names[file as usize].0.as_slice()).or_insert(at);
            *start = at.min(*start);
        }
        Self { names, starts }
    }

    /// When the batch of this file ran. A line with an error has no time of its own.
    pub fn start(&self, file: u32) -> Option<Timestamp> {
        self.starts.get(&self.names[file as usize].0).copied()
    }

    /// Of some requests, each with its file, those that go with a file of results. That is all of them, sorted,
    /// where no name tells.
    pub fn requests_for(
        &self,
        results: u32,
        requests: impl Iterator<Item = (u32, Digest)> + Clone,
    ) -> Vec<Digest> {
        let (stem, folder) = &self.names[results as usize];
        let name = |file: u32| &self.names[file as usize];
        let fit = |file: u32| {
            let (own, own_folder) = name(file);
            let rivals = || requests.clone().map(|(other, _)| &name(other).0).filter(|&other| other != own);
            // As `new.jsonl` is in `new.results.2.jsonl`, and `old.jsonl` is not.
            let is_named = || {
                own.iter().all(|word| stem.contains(word))
                    && own.iter().any(|word| rivals().all(|other| !other.contains(word)))
            };
            (own == stem, own_folder == folder, own != stem && is_named())
        };
        let best = requests.clone().map(|(file, _)| fit(file)).max();
        let mut found: Vec<_> =
            requests.clone().filter(|&(file, _)| Some(fit(file)) == best).map(|(_, it)| it).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

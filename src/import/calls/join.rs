//! Joins results to requests by name, and puts the attempts at each name in order.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};

use super::attempt::Attempt;
use super::{Again, Asked, Name, Returned, chain};
use crate::import::Format;
use crate::import::emitted::Emitted;
use crate::import::mapping::Mapping;
use crate::import::source_folder::SourceFolder;
use crate::limits::REQUESTS_OF_ONE_ID;
use crate::log::Place;
use crate::log::members::excerpt;

const NO_REQUESTS: &str =
    "the result's source is not known; add the batch's request file, or pass `--sources`";

/// What a file's name may have that the name of its other half lacks.
const HALF_WORDS: [&str; 13] = [
    "request",
    "requests",
    "req",
    "input",
    "response",
    "responses",
    "resp",
    "result",
    "output",
    "json",
    "jsonl",
    "gz",
    "zst",
];

/// Requests and results that have not yet met.
#[derive(Default)]
pub struct Calls {
    pub asked: Vec<Asked>,
    pub returned: Vec<Returned>,
}

/// What all joins share.
pub struct Joiner<'a> {
    pub mapping: &'a Mapping,
    pub folder: Option<&'a SourceFolder>,
    files: &'a [String],
    names: HashSet<String>,
    /// The providers of which any request file was given.
    requested: Vec<Format>,
}

pub type Parts = Vec<(Place, Emitted<'static>)>;

impl Calls {
    pub fn has_batch(&self) -> bool {
        !self.asked.is_empty() || self.returned.iter().any(|returned| returned.provider != Format::Rows)
    }

    /// The calls of each name. A single response gets the name of the only single request, or of the
    /// one whose file is named like its own.
    pub fn by_name(self, files: &[String]) -> impl Iterator<Item = Self> + Send + use<> {
        let mut singles: HashMap<Option<Vec<String>>, Option<Name>> = HashMap::new();
        let mut groups: BTreeMap<Name, Self> = BTreeMap::new();
        for asked in self.asked {
            if matches!(asked.name, Name::MadeUp(_)) {
                for key in [None, Some(stem(&files[asked.place.file as usize]))] {
                    let only = singles.entry(key).or_insert_with(|| Some(asked.name.clone()));
                    only.take_if(|only| *only != asked.name);
                }
            }
            groups.entry(asked.name.clone()).or_default().asked.push(asked);
        }
        for mut returned in self.returned {
            if returned.name == Name::Unknown {
                let keys = [Some(stem(&files[returned.place.file as usize])), None];
                returned.name =
                    keys.iter().find_map(|key| singles.get(key)?.clone()).unwrap_or(Name::Unknown);
            }
            groups.entry(returned.name.clone()).or_default().returned.push(returned);
        }
        groups.into_values()
    }
}

fn stem(file: &str) -> Vec<String> {
    let words = file.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase);
    words.filter(|word| !word.is_empty() && !HALF_WORDS.contains(&word.as_str())).collect()
}

impl<'a> Joiner<'a> {
    pub fn new(
        calls: &Calls,
        mapping: &'a Mapping,
        folder: Option<&'a SourceFolder>,
        files: &'a [String],
    ) -> Self {
        let names =
            calls.asked.iter().map(|asked| &asked.name).chain(calls.returned.iter().map(|it| &it.name));
        let mut requested: Vec<_> = calls.asked.iter().map(|asked| asked.provider).collect();
        requested.sort();
        requested.dedup();
        Self { mapping, folder, files, names: names.map(|name| name.text().to_owned()).collect(), requested }
    }

    /// An id like `wanted` that no call has for its name.
    pub(super) fn unused(&self, mut wanted: String) -> String {
        while self.names.contains(&wanted) {
            wanted.push('~');
        }
        wanted
    }

    /// The events of the calls of one name. What is worth sending again goes to `unanswered`.
    pub fn join(&self, Calls { mut asked, mut returned }: Calls, unanswered: &mut Vec<Again>) -> Parts {
        asked.sort_by_key(|asked| (asked.provider, asked.digest));
        asked.dedup_by_key(|asked| (asked.provider, asked.digest));
        if asked.len() > REQUESTS_OF_ONE_ID {
            let name = excerpt(asked[0].name.text());
            let cause =
                format!("the id `{name}` is past the limit of {REQUESTS_OF_ONE_ID} different requests");
            let places = asked.iter().map(|it| it.place).chain(returned.iter().map(|it| it.place));
            return places.map(|place| (place, Emitted::Bad(cause.clone()))).collect();
        }
        // Results that can tell their request choose first, and leave the rest to those that cannot.
        returned.sort_by_key(|it| (it.echo.is_none(), it.response.model.is_empty(), it.digest));
        returned.dedup_by_key(|returned| returned.digest);
        let blanks: Vec<_> =
            returned.iter().map(|it| Asked::blank(it.name.clone(), it.provider, it.place)).collect();

        let (mut parts, mut attempts) = (Parts::new(), Vec::new());
        let mut waiting: Vec<&Asked> = asked.iter().collect();
        for (result, blank) in returned.iter().zip(&blanks) {
            let candidates = candidates(result, &asked, &waiting);
            let is_waiting = |candidate: &&&Asked| waiting.iter().any(|it| std::ptr::eq(*it, **candidate));
            let chosen = candidates.iter().find(is_waiting).or(candidates.first()).copied();
            waiting.retain(|&it| !chosen.is_some_and(|chosen| std::ptr::eq(it, chosen)));
            match self.request_of(result, chosen, &candidates) {
                Ok(request) => {
                    let mut attempt = Attempt::new(request.unwrap_or(blank), Some(result), self);
                    attempt.knows_prompt = result.echo.is_some()
                        || candidates.iter().all(|it| it.prompt == attempt.asked.prompt);
                    attempts.push(attempt);
                    let is_sourceless = request.is_none() && self.folder.is_none();
                    parts.extend(is_sourceless.then_some((result.place, Emitted::Warning(NO_REQUESTS))));
                }
                Err(cause) => parts.push((result.place, Emitted::Bad(cause))),
            }
        }
        attempts.extend(waiting.into_iter().map(|asked| Attempt::new(asked, None, self)));
        parts.extend(chain::parts(attempts, &asked, self, unanswered));
        parts
    }

    /// `None` where the results were given without their request file.
    fn request_of<'r>(
        &self,
        result: &'r Returned,
        chosen: Option<&'r Asked>,
        candidates: &[&Asked],
    ) -> Result<Option<&'r Asked>, String> {
        let name = excerpt(result.name.text());
        let Some(chosen) = chosen.filter(|_| result.echo.is_none()) else {
            return match &result.echo {
                None if result.name == Name::Unknown => Err("the response's request is not known; \
                    name the two files alike, as in `a.request.json` and `a.response.json`"
                    .into()),
                None if self.requested.contains(&result.provider) => {
                    Err(format!("the result's request `{name}` is in none of the request files"))
                }
                echo => Ok(echo.as_ref()),
            };
        };
        let differs = |other: &&&Asked| {
            other.documents != chosen.documents && self.folder.is_none() || other.prefill != chosen.prefill
        };
        match candidates.iter().find(differs) {
            None => Ok(Some(chosen)),
            Some(other) => Err(format!(
                "the result fits two requests `{name}` with different texts, at {} and {}; read each batch by itself",
                chosen.place.in_files(self.files),
                other.place.in_files(self.files)
            )),
        }
    }
}

/// The requests that a result may answer: its provider's, and of those, its model's.
fn candidates<'r>(result: &Returned, asked: &'r [Asked], waiting: &[&'r Asked]) -> Vec<&'r Asked> {
    let mut candidates: Vec<_> = asked.iter().filter(|asked| asked.provider == result.provider).collect();
    if let Some(echo) = &result.echo {
        candidates.retain(|asked| asked.documents == echo.documents);
        return candidates;
    }
    // A result names a snapshot, such as `gpt-4o-mini-2024-07-18`, which `gpt-4o` starts too.
    let model = &result.response.model;
    let fit = |asked: &Asked| match model.is_empty() {
        true => {
            usize::from(waiting.iter().any(|it| (it.provider, &it.model) == (asked.provider, &asked.model)))
        }
        false => usize::from(model.starts_with(&asked.model)) * asked.model.len(),
    };
    let best = candidates.iter().map(|asked| fit(asked)).max();
    candidates.retain(|asked| Some(fit(asked)) == best);
    candidates
}

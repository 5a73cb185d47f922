//! Joins results to requests by name, and puts the attempts at each name in order.

use hashbrown::HashSet;

use super::attempt::Attempt;
use super::instructions::Templates;
use super::pairing::Batches;
use super::{Again, Asked, Calls, Name, Returned, chain};
use crate::import::Format;
use crate::import::emitted::Emitted;
use crate::import::mapping::Mapping;
use crate::import::source_folder::SourceFolder;
use crate::limits::REQUESTS_OF_ONE_ID;
use crate::log::LogLine;
use crate::log::document::Shelf;
use crate::log::identity::Digest;
use crate::log::members::excerpt;
use crate::log::scans::Scanner;

const NO_REQUESTS: &str =
    "the result's source is not known; add the batch's request file, or pass `--sources`";

const UNPAIRED: &str = "the result fits requests with different prompts, so its prompt is not known; name each \
    batch's files alike, as in `new.requests.jsonl` and `new.results.jsonl`, or give each batch a folder";

/// What all joins share.
pub struct Joiner<'a> {
    pub mapping: &'a Mapping,
    pub folder: Option<&'a SourceFolder>,
    pub shelf: &'a Shelf,
    pub scanner: &'a Scanner,
    pub(super) batches: Batches,
    pub(super) templates: Templates,
    files: &'a [String],
    names: HashSet<String>,
    /// The providers of which any request file was given.
    requested: Vec<Format>,
}

pub type Parts = Vec<(LogLine, Emitted<'static>)>;

impl<'a> Joiner<'a> {
    pub fn new(
        calls: &Calls,
        mapping: &'a Mapping,
        folder: Option<&'a SourceFolder>,
        files: &'a [String],
        shelf: &'a Shelf,
        scanner: &'a Scanner,
    ) -> Result<Self, String> {
        let names =
            calls.asked.iter().map(|asked| &asked.name).chain(calls.returned.iter().map(|it| &it.name));
        let mut requested: Vec<_> = calls.asked.iter().map(|asked| asked.provider).collect();
        requested.sort();
        requested.dedup();
        Ok(Self {
            templates: Templates::of(&Vec::from_iter(calls.messages()))?,
            mapping,
            folder,
            shelf,
            scanner,
            batches: Batches::new(files, &calls.returned),
            files,
            names: names.map(|name| name.text().to_owned()).collect(),
            requested,
        })
    }

    /// An id like `wanted` that no call has for its name.
    pub(super) fn unused(&self, mut wanted: String) -> String {
        while self.names.contains(&wanted) {
            wanted.push('~');
        }
        wanted
    }

    /// The events of the calls of one name. What is worth sending again goes to `unanswered`.
    pub fn join(&self, Calls { mut asked, returned }: Calls, unanswered: &mut Vec<Again>) -> Parts {
        let mut copies: Vec<_> = asked.iter().map(|it| (it.provider, it.place.file, it.digest)).collect();
        copies.sort_unstable();
        copies.dedup();
        asked.sort_by_key(|asked| (asked.provider, asked.digest));
        asked.dedup_by_key(|asked| (asked.provider, asked.digest));
        if asked.len() > REQUESTS_OF_ONE_ID {
            let name = excerpt(asked[0].name.text());
            let cause =
                format!("the id `{name}` is past the limit of {REQUESTS_OF_ONE_ID} different requests");
            let places = asked.iter().map(|it| it.place).chain(returned.iter().map(|it| it.place));
            return places.map(|place| (place, Emitted::Bad(cause.clone()))).collect();
        }
        let paired = |result: Returned| {
            let copies = copies.iter().filter(|(provider, ..)| *provider == result.provider);
            (
                self.batches.requests_for(result.place.file, copies.map(|&(_, file, digest)| (file, digest))),
                result,
            )
        };
        let mut returned: Vec<_> = returned.into_iter().map(paired).collect();
        // Results that can tell their request choose first, and leave the rest to those that cannot.
        let order = |it: &Returned| (it.echo.is_none(), it.response.model.is_empty(), it.digest);
        returned.sort_by(|(a, this), (b, other)| (order(this), a.len(), a).cmp(&(order(other), b.len(), b)));
        // Two batches may fail with the very same line.
        returned.dedup_by(|(a, this), (b, kept)| {
            this.digest == kept.digest && b.iter().all(|one| a.contains(one))
        });
        let blanks: Vec<_> =
            returned.iter().map(|(_, it)| Asked::blank(it.name.clone(), it.provider, it.place)).collect();

        let (mut parts, mut attempts) = (Parts::new(), Vec::new());
        let mut waiting: Vec<&Asked> = asked.iter().collect();
        for ((paired, result), blank) in returned.iter().zip(&blanks) {
            let candidates = candidates(result, &asked, paired, &waiting);
            let is_waiting = |candidate: &&&Asked| waiting.iter().any(|it| std::ptr::eq(*it, **candidate));
            let chosen = candidates.iter().find(is_waiting).or(candidates.first()).copied();
            waiting.retain(|&it| !chosen.is_some_and(|chosen| std::ptr::eq(it, chosen)));
            match self.request_of(result, chosen, &candidates) {
                Ok(request) => {
                    let mut attempt = Attempt::new(request.unwrap_or(blank), Some(result), self);
                    attempt.knows_prompt = result.echo.is_some()
                        || candidates.iter().all(|it| it.prompt == attempt.asked.prompt);
                    parts.extend(
                        (!attempt.knows_prompt).then(|| (result.place, Emitted::Warning(UNPAIRED.into()))),
                    );
                    attempts.push(attempt);
                    let is_sourceless = request.is_none() && self.folder.is_none();
                    parts.extend(
                        is_sourceless.then_some((result.place, Emitted::Warning(NO_REQUESTS.into()))),
                    );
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

/// The requests that a result may answer: its provider's, of those its model's, and of those its batch's.
fn candidates<'r>(
    result: &Returned,
    asked: &'r [Asked],
    paired: &[Digest],
    waiting: &[&'r Asked],
) -> Vec<&'r Asked> {
    let mut candidates: Vec<_> = asked.iter().filter(|asked| asked.provider == result.provider).collect();
    if let Some(echo) = &result.echo {
        candidates.retain(|asked| asked.documents == echo.documents);
        candidates.sort_by_key(|asked| asked.digest != echo.digest);
        return candidates;
    }
    // A result names a snapshot, such as `gpt-4o-mini-2024-07-18`, which `gpt-4o` starts too.
    let model = &result.response.model;
    let fit = |asked: &Asked| {
        let is_waiting =
            || waiting.iter().any(|it| (it.provider, &it.model) == (asked.provider, &asked.model));
        let same_start = usize::from(model.starts_with(&asked.model)) * asked.model.len();
        (same_start, paired.contains(&asked.digest), model.is_empty() && is_waiting())
    };
    let best = candidates.iter().map(|asked| fit(asked)).max();
    candidates.retain(|asked| Some(fit(asked)) == best);
    candidates
}

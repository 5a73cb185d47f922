//! Judges only the part of a ledger that its new lines are linked to, so that a round costs what it changed.
//!
//! Two lines are linked if they share an id or a subject. [`Locality::by_links`] proves that such a part wants
//! no call that the whole ledger does not. It may want fewer, so a run ends with a pass over the whole.

use std::collections::BTreeSet;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use datalog::symbols::{Sym, Symbols};
use deciding::import::{self, Input};
use deciding::log::{Log, LogLine};
use deciding::policy::{Audience, Locality};
use deciding::{Evaluation, Options, Policy};
use foldhash::quality::FixedState;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

/// The hash of an id or a subject. Two that collide only make a part larger.
type Name = u64;

/// What every part is linked to.
const EVERYBODY: &str = "\u{e000}everybody";

pub struct Changes<'a> {
    policy: &'a Policy,
    options: &'a Options,
    locality: Locality,
    path: &'a Path,
    /// The bytes of each line that is linked, and the names on it.
    lines: Vec<(Range<u64>, SmallVec<[Name; 4]>)>,
    lines_with: HashMap<Name, SmallVec<[usize; 4]>>,
}

impl<'a> Changes<'a> {
    /// `log` is the ledger alone, read when it had at least `length` bytes. `None` if no part will do.
    pub fn since(
        log: &Log,
        length: u64,
        path: &'a Path,
        policy: &'a Policy,
        options: &'a Options,
    ) -> Option<Self> {
        let (locality, (lines, lines_with)) = (Locality::by_links(&policy.program)?, Default::default());
        let mut changes = Self { policy, options, locality, path, lines, lines_with };
        changes.add(log, BufReader::new(File::open(path).ok()?.take(length)))?;
        Some(changes)
    }

    /// Whether the ledger may have an event with this id.
    pub fn has(&self, id: &str) -> bool {
        self.lines_with.contains_key(&name(id))
    }

    /// The part that the lines since the last call are in. `None` if there are none, or if anything goes wrong:
    /// the whole ledger then tells what.
    pub fn judge(&mut self) -> Option<Evaluation> {
        let (mut file, mut new) = (File::open(self.path).ok()?, String::new());
        file.seek(SeekFrom::Start(self.length())).and_then(|_| file.read_to_string(&mut new)).ok()?;
        let log = import::read(&self.input(&new), &self.options.read, Symbols::default()).ok()?;
        let first = Some(self.lines.len()).filter(|_| new.ends_with('\n') && log.bad_lines.is_empty())?;
        self.add(&log, new.as_bytes())?;
        let mut part = String::new();
        for line in self.linked_to(first..self.lines.len()) {
            let Range { start, end } = self.lines[line].0;
            file.seek(SeekFrom::Start(start))
                .and_then(|_| (&file).take(end - start).read_to_string(&mut part))
                .ok()?;
            part.push('\n');
        }
        self.policy.evaluate(&self.input(&part), self.options).ok()
    }

    /// Under the ledger's name, since a source's `path` starts from its folder.
    fn input(&self, lines: &str) -> [Input; 1] {
        [Input::text(self.path.display().to_string(), lines)]
    }

    fn length(&self) -> u64 {
        self.lines.last().map_or(0, |(bytes, _)| bytes.end)
    }

    /// Takes in the next lines, which `log` was read from.
    fn add(&mut self, log: &Log, mut text: impl BufRead) -> Option<()> {
        let first = self.lines.len();
        while let length @ 1.. = text.skip_until(b'\n').ok()? {
            self.lines.push((self.length()..self.length() + length as u64, SmallVec::new()));
        }
        for (place, name) in links(log, &self.locality, self.policy) {
            let line = first + place.line as usize - 1;
            if let Some((_, names)) = self.lines.get_mut(line)
                && self.lines_with.get(&name).is_none_or(|lines| lines.last() != Some(&line))
            {
                names.push(name);
                self.lines_with.entry(name).or_default().push(line);
            }
        }
        Some(())
    }

    fn linked_to(&self, new: Range<usize>) -> BTreeSet<usize> {
        let lines_with = |name: &Name| self.lines_with.get(name).into_iter().flatten().copied();
        let mut waiting = Vec::from_iter(new.chain(lines_with(&name(EVERYBODY))));
        let (mut lines, mut names) = (BTreeSet::new(), HashSet::new());
        while let Some(line) = waiting.pop() {
            if lines.insert(line) {
                waiting.extend(
                    self.lines[line].1.iter().filter(|&name| names.insert(name)).flat_map(lines_with),
                );
            }
        }
        lines
    }
}

fn name(text: &str) -> Name {
    FixedState::default().hash_one(text)
}

/// Each line with each name on it.
fn links(log: &Log, locality: &Locality, policy: &Policy) -> Vec<(LogLine, Name)> {
    let mut links = Vec::new();
    let filled = |id: Sym| (!id.is_empty()).then(|| log.text(id));
    let mut link = |place: LogLine, names: &mut dyn Iterator<Item = &str>| {
        links.extend(names.map(|it| (place, name(it))))
    };
    for source in &log.sources {
        link(source.place, &mut filled(source.id).into_iter());
    }
    for request in &log.requests {
        let inputs = request.inputs.iter().flatten().map(|&(source, _)| log.text(source));
        let ids = [request.id, request.retry_of, request.subject].into_iter().filter_map(filled);
        link(request.place, &mut ids.chain(inputs));
        if let Some(receipt) = &request.receipt {
            link(receipt.place, &mut filled(request.id).into_iter());
        }
    }
    for claim in &log.claims {
        // Rules may compare even an empty subject or source.
        let own = [claim.subject, claim.source].map(|text| log.text(text));
        link(
            claim.place,
            &mut own.into_iter().chain(filled(claim.request)).chain(log.subjects_around(claim)),
        );
    }
    for item in &log.bad_items {
        link(item.place, &mut [item.request()].into_iter());
    }
    for answer in &log.answers {
        let owner = match locality.audience(log.text(answer.question), &policy.program) {
            Audience::Owner(column) => Some(log.field(&answer.key, column)),
            Audience::Everybody => Some(EVERYBODY),
            Audience::Nobody => None,
        };
        link(answer.place, &mut owner.into_iter().chain(filled(answer.request)));
    }
    links
}

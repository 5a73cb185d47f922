//! Drives the records of all inputs through translation, checking and collection.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use datalog::symbols::Symbols;

use super::against::Document;
use super::calls::{Again, Calls, Joiner};
use super::emitted::Emitted;
use super::formats::{Part, Translator, is_own_event};
use super::input::{Chunk, Input};
use super::mapping::Mapping;
use super::options::ReadOptions;
use super::relay::{Turn, in_groups, relay};
use super::source_folder::SourceFolder;
use super::warnings::Notes;
use crate::files::{Fault, Json, TableError};
use crate::limits::BAD_LINES;
use crate::log::document::{Shelf, read_documents};
use crate::log::event::Event;
use crate::log::{BadLine, Collected, Folders, Log, Place, resolve};

/// How many calls, or files of sources, are one job for a thread.
const GROUP: usize = 128;

/// A file that cannot be read at all. It displays as `FILE: cause` or `FILE:LINE: cause`.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ReadError(#[from] TableError);

/// What a caller keeps beside the log.
pub trait Kept: Send + Sized {
    const NEEDS_REQUEST_LINES: bool = false;

    fn of_event(_event: &Event, _object: &Json) -> Option<Self> {
        None
    }

    fn of_unanswered(_request: Again) -> Option<Self> {
        None
    }
}

impl Kept for () {}

/// All events, with their repeats and conflicts.
pub struct Gathered {
    pub events: Collected,
    pub notes: Notes,
    pub files: Vec<String>,
    /// Whether there are a provider's lines, which mean something only beside all others.
    pub has_batch: bool,
}

impl Gathered {
    pub fn into_log(self) -> Log {
        let log = resolve(self.events, self.files);
        read_documents(log.quoted_documents().map(|source| &source.text));
        Log { warnings: self.notes.warnings(&log), ..log }
    }
}

/// Reads all inputs as one log, interning into `symbols`. Bad lines are listed in it and left out.
pub fn read(inputs: &[Input], options: &ReadOptions, symbols: Symbols) -> Result<Log, ReadError> {
    gather::<()>(inputs, options, symbols).map(|(gathered, _)| gathered.into_log())
}

pub fn gather<K: Kept>(
    inputs: &[Input],
    options: &ReadOptions,
    symbols: Symbols,
) -> Result<(Gathered, Vec<(Place, K)>), ReadError> {
    let document = options.against.as_deref().map(Document::open).transpose()?;
    let mapping = Mapping::of(options, document.as_ref().map(|document| document.id.as_str()))?;
    let folder = options.sources.as_deref().filter(|_| document.is_none());
    let folder = folder
        .map(|path| SourceFolder::open(path).map_err(|error| Fault::from(error).in_file(path.display())));
    let reader = Reader {
        options,
        mapping,
        document,
        folder: folder.transpose()?,
        files: inputs.iter().map(Input::name).collect(),
        shelf: Shelf::default(),
    };
    let mut state = State {
        events: Collected::new(symbols, options.keeps_read_replies),
        notes: Notes {
            has_reply_mapping: reader.mapping.reply.is_some(),
            knows_documents: reader.folder.is_some() || reader.mapping.source.has_marks(),
            ..Notes::default()
        },
        calls: Calls::default(),
        untyped_rows: BTreeSet::new(),
        kept: Vec::new(),
        failure: None,
    };
    for (file, input) in (0..).zip(inputs) {
        reader.read_input(input, file, &mut state)?;
    }
    let has_batch = state.calls.has_batch();
    reader.join_calls(&mut state)?;
    reader.load_named_sources(&mut state)?;
    Ok((Gathered { events: state.events, notes: state.notes, files: reader.files, has_batch }, state.kept))
}

struct Reader<'a> {
    options: &'a ReadOptions,
    mapping: Mapping,
    document: Option<Document>,
    folder: Option<SourceFolder>,
    files: Vec<String>,
    shelf: Shelf,
}

/// What the threads take turns at.
struct State<K> {
    events: Collected,
    notes: Notes,
    calls: Calls,
    /// The records of the file being read that were taken for rows.
    untyped_rows: BTreeSet<Place>,
    kept: Vec<(Place, K)>,
    /// What ended the relay.
    failure: Option<TableError>,
}

impl<K> State<K> {
    /// Jobs that were under way still get their turns, and must not replace the first failure.
    fn fail(&mut self, error: TableError) {
        self.failure.get_or_insert(error);
    }

    fn outcome(&mut self) -> Result<(), TableError> {
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Takes all but events, which are checked first.
    fn add(&mut self, place: Place, part: Part) {
        match part {
            Part::Asked(asked) => self.calls.asked.push(*asked),
            Part::Returned(returned) => self.calls.returned.push(*returned),
            Part::LeftAside => self.notes.left_aside += 1,
            Part::Untyped => self.untyped_rows.extend([place]),
            Part::Emitted(Emitted::Warning(text)) => self.notes.remarks.entry(text).or_default().push(place),
            Part::Emitted(Emitted::Bad(cause)) => self.events.bad_lines.push(BadLine { place, cause }),
            Part::Emitted(Emitted::Event(_)) => {}
        }
    }

    /// Among our own events, a line without a `type` is no row: it may be an answer or a source gone wrong.
    fn end_file(&mut self, has_own_events: bool) {
        let rows = std::mem::take(&mut self.untyped_rows);
        if has_own_events && !rows.is_empty() {
            self.events.take_back(&rows, "the event lacks `type`; plain rows need a file without events");
            self.kept.retain(|(place, _)| !rows.contains(place));
        }
    }
}

impl Reader<'_> {
    fn read_input<K: Kept>(&self, input: &Input, file: u32, state: &mut State<K>) -> Result<(), TableError> {
        let name = &self.files[file as usize];
        let chunks = input.chunks(self.options, &self.mapping).map_err(|fault| fault.in_file(name))?;
        let folder = Path::new(name).parent().unwrap_or(Path::new(""));
        let has_own_events = AtomicBool::new(false);
        relay(chunks, state, |chunk, turn| {
            let mut chunk = match chunk {
                Ok(Chunk::LeftOut(lines)) => {
                    let parts = lines.into_iter().map(|(line, what)| {
                        (Place { file, line }, Part::Emitted(Emitted::Warning(what.into())))
                    });
                    return self.deliver(parts.collect(), Vec::new(), folder, turn);
                }
                Ok(chunk) => chunk,
                Err(fault) => return turn.take(|state| state.fail(fault.in_file(name))).and(None),
            };
            let translator = Translator {
                format: self.options.format,
                is_table: matches!(chunk, Chunk::Rows(_)),
                mapping: &self.mapping,
                keeps_lines: K::NEEDS_REQUEST_LINES,
            };
            let records = chunk.records();
            if records.iter().any(|(_, record)| record.as_ref().is_ok_and(is_own_event)) {
                has_own_events.store(true, Ordering::Relaxed);
            }
            let parts = records.into_iter().flat_map(|(line, record)| {
                let place = Place { file, line };
                let parts =
                    record.map_or_else(|cause| vec![Part::bad(cause)], |it| translator.translate(it, place));
                parts.into_iter().map(move |part| (place, part))
            });
            self.deliver(parts.collect(), Vec::new(), folder, turn)
        });
        state.end_file(has_own_events.into_inner());
        state.outcome()
    }

    fn join_calls<K: Kept>(&self, state: &mut State<K>) -> Result<(), TableError> {
        let calls = std::mem::take(&mut state.calls);
        let joiner = Joiner::new(&calls, &self.mapping, self.folder.as_ref(), &self.files, &self.shelf);
        relay(in_groups(calls.by_name(&self.files), GROUP), state, |names, turn| {
            let mut unanswered = Vec::new();
            let emitted = names.into_iter().flat_map(|calls| joiner.join(calls, &mut unanswered));
            let parts = emitted.map(|(place, emitted)| (place, Part::Emitted(emitted))).collect();
            let kept =
                unanswered.into_iter().filter_map(|again| Some((again.place, K::of_unanswered(again)?)));
            self.deliver(parts, kept.collect(), Path::new(""), turn)
        });
        state.outcome()
    }

    /// A source that is named but not on record is the file of that name in the folder of sources.
    fn load_named_sources<K: Kept>(&self, state: &mut State<K>) -> Result<(), TableError> {
        let folder = self.folder.as_ref().map(|folder| &folder.path);
        let Some(folder) = folder.or(self.document.as_ref().map(|document| &document.folder)) else {
            return Ok(());
        };
        let mut sources = Vec::new();
        for (id, place) in state.events.unrecorded_sources() {
            let in_folder = self.folder.as_ref().map(|folder| folder.file(&id));
            let file = self.document.as_ref().and_then(|document| document.file(&id)).map(Ok).or(in_folder);
            match file.unwrap_or_else(|| Err("it is not the document of `--against`".into())) {
                Ok(file) => {
                    let kind = self.mapping.source.kind.as_deref().into();
                    let members =
                        [("type", "source".into()), ("id", id.into()), ("kind", kind), ("path", file.into())];
                    sources.push((place, Part::event(Json::object(members))));
                }
                Err(cause) => state.notes.unfound_sources.push((id, cause)),
            }
        }
        // A few files may be long ones.
        let group = (sources.len() / GROUP).clamp(1, GROUP);
        relay(in_groups(sources.into_iter(), group), state, |parts, turn| {
            self.deliver(parts, Vec::new(), folder, turn)
        });
        state.outcome()
    }

    /// Checks events on this thread, and hands all over in its turn. `None` ends the relay.
    fn deliver<K: Kept>(
        &self,
        parts: Vec<(Place, Part)>,
        mut kept: Vec<(Place, K)>,
        log: &Path,
        turn: Turn<State<K>>,
    ) -> Option<()> {
        let folders = Folders {
            log,
            sources: self.options.sources.as_deref(),
            encoding: self.options.encoding,
            shelf: &self.shelf,
        };
        let (objects, mut others): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|(_, part)| matches!(part, Part::Emitted(Emitted::Event(_))));
        let mut events = Vec::with_capacity(objects.len());
        for (place, part) in &objects {
            let Part::Emitted(Emitted::Event(object)) = part else { continue };
            match Event::check(object, folders) {
                Ok(event) => {
                    kept.extend(K::of_event(&event, object).map(|it| (*place, it)));
                    events.push((*place, event));
                }
                Err(cause) => others.push((*place, Part::bad(cause))),
            }
        }
        turn.take(|state| {
            events.iter_mut().for_each(|(place, event)| state.events.add(event, *place));
            others.into_iter().for_each(|(place, part)| state.add(place, part));
            state.kept.append(&mut kept);
            let bad_lines = &state.events.bad_lines;
            if let Some(first) = bad_lines.first().filter(|_| bad_lines.len() > BAD_LINES) {
                let cause = format!("{}; reading stopped at the limit of {BAD_LINES} bad lines", first.cause);
                state
                    .fail(Fault::at(first.place.line, cause).in_file(&self.files[first.place.file as usize]));
            }
            state.failure.is_none().then_some(())
        })?
    }
}

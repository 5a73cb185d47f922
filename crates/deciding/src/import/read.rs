//! Drives the records of all inputs through translation, checking and collection.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use datalog::symbols::Symbols;

use super::against::Against;
use super::calls::{Again, Calls, Joiner};
use super::emitted::Emitted;
use super::formats::{Part, Translator, empty_file, is_own_event};
use super::input::{Chunk, Input};
use super::mapping::Mapping;
use super::options::{Format, ReadOptions};
use super::source_folder::SourceFolder;
use super::warnings::Notes;
use crate::files::{Fault, Json, TableError};
use crate::limits::BAD_LINES;
use crate::log::document::{Shelf, read_documents};
use crate::log::event::Event;
use crate::log::spool::Spool;
use crate::log::{BadLine, Collected, Folders, Log, LogLine, resolve};
use crate::relay::{Turn, in_groups, relay};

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
    pub read_files: Vec<PathBuf>,
    /// Whether there are a provider's lines, which mean something only beside all others.
    pub has_batch: bool,
}

impl Gathered {
    pub fn into_log(self, options: &ReadOptions) -> Result<Log, ReadError> {
        let log = self.into_unread_log()?;
        read_quoted(&log, options)?;
        Ok(log)
    }

    fn into_unread_log(mut self) -> Result<Log, ReadError> {
        let unfound_sources = std::mem::take(&mut self.notes.unfound_sources);
        let first = self.files.first().cloned().unwrap_or_default();
        let log = resolve(self.events, self.files).map_err(|cause| Fault::whole(cause).in_file(first))?;
        let log = Log { unfound_sources, read_files: self.read_files.into(), ..log };
        Ok(Log { warnings: self.notes.warnings(&log), ..log })
    }
}

/// Reads all inputs as one log, interning into `symbols`. Bad lines are listed in it and left out. Its documents are
/// left to [`read_quoted`].
pub fn read(inputs: &[Input], options: &ReadOptions, symbols: Symbols) -> Result<Log, ReadError> {
    gather::<()>(inputs, options, symbols)?.0.into_unread_log()
}

/// Reads the documents that claims name, with OCR where they need it.
pub fn read_quoted(log: &Log, options: &ReadOptions) -> Result<(), ReadError> {
    read_documents(log.quoted_documents().map(|source| &source.text));
    let scanned = options.scanner.read_for_claims(log);
    Ok(scanned.map_err(|error| Fault::from(io::Error::other(error)).in_file("--ocr"))?)
}

pub fn gather<K: Kept>(
    inputs: &[Input],
    options: &ReadOptions,
    symbols: Symbols,
) -> Result<(Gathered, Vec<(LogLine, K)>), ReadError> {
    let ledgers = Vec::from_iter(options.answers.iter().map(Input::path));
    let document = options.against.as_deref().map(Against::open).transpose()?;
    let mapping = Mapping::of(options, document.as_ref().map(|document| document.id.as_str()))?;
    let folder = options.sources.as_deref().filter(|_| document.is_none());
    let folder = folder
        .map(|path| SourceFolder::open(path).map_err(|error| Fault::from(error).in_file(path.display())));
    let (logs, inputs) = (inputs.len(), Vec::from_iter(inputs.iter().chain(&ledgers)));
    let reader = Reader {
        options,
        mapping,
        document,
        folder: folder.transpose()?,
        files: inputs.iter().copied().map(Input::name).collect(),
        logs: inputs.iter().copied().filter_map(Input::real_path).collect(),
        shelf: Shelf::default(),
    };
    let mut state = State {
        events: Collected::new(
            symbols,
            options.keeps_read_replies,
            options.spools_texts.then(Spool::default),
        ),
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
    let as_ledger =
        ReadOptions { format: Some(Format::Log), against: None, encoding: None, ..options.clone() };
    for (file, input) in inputs.into_iter().enumerate() {
        reader.read_input(input, file as u32, if file < logs { options } else { &as_ledger }, &mut state)?;
    }
    let has_batch = state.calls.has_batch();
    reader.join_calls(&mut state)?;
    reader.load_named_sources(&mut state)?;
    let Reader { files, logs, shelf, .. } = reader;
    let read_files = [logs, shelf.into_files(), Vec::from_iter(options.map.clone())].concat();
    Ok((Gathered { events: state.events, notes: state.notes, files, read_files, has_batch }, state.kept))
}

struct Reader<'a> {
    options: &'a ReadOptions,
    mapping: Mapping,
    document: Option<Against>,
    folder: Option<SourceFolder>,
    files: Vec<String>,
    logs: Vec<PathBuf>,
    shelf: Shelf,
}

/// What the threads take turns at.
struct State<K> {
    events: Collected,
    notes: Notes,
    calls: Calls,
    /// The records of the file being read that were taken for rows.
    untyped_rows: BTreeSet<LogLine>,
    kept: Vec<(LogLine, K)>,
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
    fn add(&mut self, place: LogLine, part: Part) {
        match part {
            Part::Asked(asked) => self.calls.add_asked(*asked, self.events.spool.as_mut()),
            Part::Returned(returned) => self.calls.add_returned(*returned, self.events.spool.as_mut()),
            Part::LeftAside => self.notes.left_aside += 1,
            Part::Untyped => self.untyped_rows.extend([place]),
            Part::Emitted(Emitted::Warning(text)) => self.notes.remarks.entry(text).or_default().push(place),
            Part::Emitted(Emitted::Bad(cause)) => self.events.bad_lines.push(BadLine { place, cause }),
            Part::Emitted(Emitted::Event(_) | Emitted::Read(..)) => {}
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
    fn read_input<K: Kept>(
        &self,
        input: &Input,
        file: u32,
        options: &ReadOptions,
        state: &mut State<K>,
    ) -> Result<(), TableError> {
        let name = &self.files[file as usize];
        let chunks = input.chunks(options, &self.mapping).map_err(|fault| fault.in_file(name))?;
        let folder = Path::new(name).parent().unwrap_or(Path::new(""));
        let (has_own_events, has_records) = (AtomicBool::new(false), AtomicBool::new(false));
        relay(chunks, state, |chunk, turn| {
            let mut chunk = match chunk {
                Ok(Chunk::LeftOut(lines)) => {
                    let parts = lines.into_iter().map(|(line, what)| {
                        (LogLine { file, line }, Part::Emitted(Emitted::Warning(what.into())))
                    });
                    return self.deliver(parts.collect(), Vec::new(), folder, turn);
                }
                Ok(chunk) => chunk,
                Err(fault) => return turn.take(|state| state.fail(fault.in_file(name))).and(None),
            };
            let translator = Translator {
                format: options.format,
                is_table: matches!(chunk, Chunk::Rows(_)),
                mapping: &self.mapping,
                keeps_lines: K::NEEDS_REQUEST_LINES,
            };
            let records = chunk.records();
            has_records.fetch_or(!records.is_empty(), Ordering::Relaxed);
            if records.iter().any(|(_, record)| record.as_ref().is_ok_and(is_own_event)) {
                has_own_events.store(true, Ordering::Relaxed);
            }
            let parts = records.into_iter().flat_map(|(line, record)| {
                let place = LogLine { file, line };
                let parts =
                    record.map_or_else(|cause| vec![Part::bad(cause)], |it| translator.translate(it, place));
                parts.into_iter().map(move |part| (place, part))
            });
            self.deliver(parts.collect(), Vec::new(), folder, turn)
        });
        state.end_file(has_own_events.into_inner());
        if let Some(document) =
            self.document.as_ref().filter(|_| options.against.is_some() && !has_records.into_inner())
        {
            let place = LogLine { file, line: 1 };
            empty_file(name, &document.id, place).into_iter().for_each(|part| state.add(place, part));
        }
        state.outcome()
    }

    fn join_calls<K: Kept>(&self, state: &mut State<K>) -> Result<(), TableError> {
        let calls = std::mem::take(&mut state.calls);
        let joiner = Joiner::new(
            &calls,
            &self.mapping,
            self.folder.as_ref(),
            &self.files,
            &self.shelf,
            &self.options.scanner,
        )
        .map_err(|cause| Fault::whole(cause).in_file(&self.files[0]))?;
        relay(in_groups(calls.by_name(&self.files), GROUP), state, |mut names, turn| {
            if let Err(cause) = names.iter_mut().try_for_each(Calls::fetch) {
                return turn.take(|state| state.fail(Fault::whole(cause).in_file(&self.files[0]))).and(None);
            }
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
        parts: Vec<(LogLine, Part)>,
        mut kept: Vec<(LogLine, K)>,
        log: &Path,
        turn: Turn<State<K>>,
    ) -> Option<()> {
        let folders = Folders {
            log,
            sources: self.options.sources.as_deref(),
            logs: &self.logs,
            encoding: self.options.encoding,
            shelf: &self.shelf,
        };
        let (mut objects, mut readings, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for (place, part) in parts {
            let (object, reading) = match part {
                Part::Emitted(Emitted::Event(object)) => (object, None),
                Part::Emitted(Emitted::Read(object, reading)) => (object, Some(reading)),
                other => {
                    others.push((place, other));
                    continue;
                }
            };
            objects.push((place, object));
            readings.push(reading);
        }
        let mut events = Vec::with_capacity(objects.len());
        for ((place, object), reading) in objects.iter().zip(readings) {
            match Event::check(object, reading.map(|it| *it), folders) {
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

//! Drives the records of all inputs through translation, checking and collection.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use encoding_rs::Encoding;

use super::calls::Joiner;
use super::collect::Collected;
use super::event::Event;
use super::export::Line;
use super::folder::SourceFolder;
use super::formats::{Format, Part, Translator, is_own_event};
use super::input::Chunk;
pub use super::input::Input;
use super::mapping::Mapping;
use super::model::{Log, Place};
use super::paths::Folders;
use super::relay::{Turn, in_groups, relay};
use super::resolve::resolve;
use crate::files::limits::BAD_LINES;
use crate::files::{Fault, Json, TableError};
use datalog::symbols::Symbols;

/// How many calls, or files of sources, are one job for a thread.
const GROUP: usize = 128;

/// How to read a log.
#[derive(Clone, Default)]
pub struct ReadOptions {
    /// The format of all inputs. By default it is detected.
    pub format: Option<Format>,
    /// A folder that holds the sources' texts.
    pub sources: Option<PathBuf>,
    /// A mapping, for replies and rows of another shape.
    pub map: Option<PathBuf>,
    /// The encoding of files without a byte-order mark. By default it is UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// Whether to keep each reply whose claims a mapping or an import read, so that an audit can compare them.
    pub keeps_read_replies: bool,
    /// Called with the number of bytes of input just consumed.
    pub progress: Option<Arc<dyn Fn(u64) + Send + Sync>>,
    /// Stops the reading soon after it is set.
    pub interrupt: Arc<AtomicBool>,
}

/// A file that cannot be read at all. It displays as `FILE: cause` or `FILE:LINE: cause`.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ReadError(#[from] TableError);

/// What is kept beside the log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Judge,
    Export,
    Retry,
}

/// Reads all inputs as one log, interning into `symbols`. Bad lines are listed in it and left out.
pub fn read(inputs: &[Input], options: &ReadOptions, symbols: Symbols) -> Result<Log, ReadError> {
    gather(inputs, options, symbols, Purpose::Judge).map(|(collected, files)| resolve(collected, files))
}

/// All events, and the names of their files.
pub fn gather(
    inputs: &[Input],
    options: &ReadOptions,
    symbols: Symbols,
    purpose: Purpose,
) -> Result<(Collected, Vec<String>), ReadError> {
    let mapping =
        options.map.as_deref().map(|path| Mapping::load(path).map_err(|fault| fault.in_file(path.display())));
    let folder = options.sources.as_deref();
    let folder = folder
        .map(|path| SourceFolder::open(path).map_err(|error| Fault::from(error).in_file(path.display())));
    let reader = Reader {
        options,
        purpose,
        mapping: mapping.transpose()?.unwrap_or_default(),
        folder: folder.transpose()?,
        files: inputs.iter().map(Input::name).collect(),
    };
    let mut state = State { collected: Collected::new(symbols), failure: None };
    state.collected.keeps_read_replies = options.keeps_read_replies;
    state.collected.has_reply_mapping = reader.mapping.reply.is_some();
    for (file, input) in (0..).zip(inputs) {
        reader.read_input(input, file, &mut state)?;
    }
    reader.join_calls(&mut state)?;
    reader.load_named_sources(&mut state)?;
    Ok((state.collected, reader.files))
}

struct Reader<'a> {
    options: &'a ReadOptions,
    purpose: Purpose,
    mapping: Mapping,
    folder: Option<SourceFolder>,
    files: Vec<String>,
}

struct State {
    collected: Collected,
    /// What ended the relay.
    failure: Option<TableError>,
}

impl State {
    fn outcome(&mut self) -> Result<(), TableError> {
        self.failure.take().map_or(Ok(()), Err)
    }
}

impl Reader<'_> {
    fn read_input(&self, input: &Input, file: u32, state: &mut State) -> Result<(), TableError> {
        let name = &self.files[file as usize];
        let chunks = input.chunks(self.options, &self.mapping).map_err(|fault| fault.in_file(name))?;
        let folder = Path::new(name).parent().unwrap_or(Path::new(""));
        let has_own_events = AtomicBool::new(false);
        relay(chunks, state, |chunk, turn| {
            let mut chunk = match chunk {
                Ok(Chunk::RowsAboveHeader(lines)) => {
                    let warning =
                        "this looks like a row, but is above the header, so it was taken for a title";
                    let parts = lines.into_iter().map(|line| (Place { file, line }, Part::Warning(warning)));
                    return self.deliver(parts.collect(), folder, turn);
                }
                Ok(chunk) => chunk,
                Err(fault) => return turn.take(|state| state.failure = Some(fault.in_file(name))).and(None),
            };
            let format =
                if matches!(chunk, Chunk::Rows(_)) { Some(Format::Rows) } else { self.options.format };
            let translator =
                Translator { format, mapping: &self.mapping, keeps_lines: self.purpose == Purpose::Retry };
            let records = chunk.records();
            if records.iter().any(|(_, record)| record.as_ref().is_ok_and(is_own_event)) {
                has_own_events.store(true, Ordering::Relaxed);
            }
            let parts = records.into_iter().flat_map(|(line, record)| {
                let place = Place { file, line };
                let parts =
                    record.map_or_else(|cause| vec![Part::Bad(cause)], |it| translator.translate(it, place));
                parts.into_iter().map(move |part| (place, part))
            });
            self.deliver(parts.collect(), folder, turn)
        });
        state.collected.end_file(has_own_events.into_inner());
        state.outcome()
    }

    fn join_calls(&self, state: &mut State) -> Result<(), TableError> {
        let calls = std::mem::take(&mut state.collected.calls);
        let joiner = Joiner::new(&calls, &self.mapping, self.folder.as_ref(), &self.files);
        relay(in_groups(calls.by_name(&self.files), GROUP), state, |names, turn| {
            self.deliver(
                names.into_iter().flat_map(|calls| joiner.join(calls)).collect(),
                Path::new(""),
                turn,
            )
        });
        state.outcome()
    }

    /// A source that is named but not on record is the file of that name in the folder of sources.
    fn load_named_sources(&self, state: &mut State) -> Result<(), TableError> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let mut sources = Vec::new();
        for (id, place) in state.collected.unrecorded_sources() {
            match folder.file(&id) {
                Ok(file) => {
                    let kind = self.mapping.source.kind.as_deref().into();
                    let members =
                        [("type", "source".into()), ("id", id.into()), ("kind", kind), ("path", file.into())];
                    sources.push((place, Part::Event(Json::object(members))));
                }
                Err(cause) => state.collected.unfound_sources.push((id, cause)),
            }
        }
        relay(in_groups(sources.into_iter(), GROUP), state, |parts, turn| {
            self.deliver(parts, &folder.path, turn)
        });
        state.outcome()
    }

    /// Checks events on this thread, and hands all over in its turn. `None` ends the relay.
    fn deliver(&self, parts: Vec<(Place, Part)>, log: &Path, turn: Turn<State>) -> Option<()> {
        let folders =
            Folders { log, sources: self.options.sources.as_deref(), encoding: self.options.encoding };
        let (objects, mut others): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|(_, part)| matches!(part, Part::Event(_)));
        let (mut events, mut lines) = (Vec::with_capacity(objects.len()), Vec::new());
        for (place, part) in &objects {
            let Part::Event(object) = part else { continue };
            match Event::check(object, folders) {
                Ok(event) => {
                    lines.extend((self.purpose == Purpose::Export).then(|| Line::new(&event, object)));
                    events.push((*place, event));
                }
                Err(cause) => others.push((*place, Part::Bad(cause))),
            }
        }
        turn.take(|State { collected, failure }| {
            events.iter_mut().for_each(|(place, event)| collected.add(event, *place));
            others.into_iter().for_each(|(place, part)| collected.add_other(part, place));
            collected.lines.append(&mut lines);
            if let Some(first) = collected.bad_lines.first().filter(|_| collected.bad_lines.len() > BAD_LINES)
            {
                let cause = format!("{}; reading stopped at the limit of {BAD_LINES} bad lines", first.cause);
                *failure =
                    Some(Fault::at(first.place.line, cause).in_file(&self.files[first.place.file as usize]));
            }
            failure.is_none().then_some(())
        })?
    }
}

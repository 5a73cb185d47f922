//! Counts the steps that drawing a page would take, since hayro cannot be stopped once it has begun.

use std::borrow::Cow;
use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};

use flate2::read::ZlibDecoder;
use hashbrown::HashMap;
use hayro_interpret::hayro_syntax::Filter;
use hayro_interpret::hayro_syntax::content::UntypedIter;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Object, ObjectIdentifier, Stream};
use hayro_interpret::hayro_syntax::page::{Page, Resources};
use memchr::memmem;

use super::unpacking::is_image;
use crate::Error;
use crate::limits::{DOCUMENT_STEPS, PAGE_STEPS, UNPACKED_BYTES};
use crate::map::Cause;

/// A glyph or a saved state takes memory, and so counts as several steps.
const HEAVY_STEP: usize = 10;
const PIECE_STEPS: usize = 200;
/// Instructions this short cannot pass the limit of a page, and count as one step a byte.
const SHORT: usize = PAGE_STEPS / HEAVY_STEP;
/// hayro draws no form that lies deeper.
const DEEPEST_FORM: usize = 50;

/// The steps that all pages of a file have taken. Their sum does not depend on their order.
#[derive(Default)]
pub struct Budget(AtomicUsize);

impl Budget {
    pub fn check(&self) -> Result<(), Error> {
        if self.0.load(Ordering::Relaxed) > DOCUMENT_STEPS { Err(Error::TooManySteps) } else { Ok(()) }
    }

    /// Counts what a page turned out to hold, all of which is kept until the last page is read.
    pub fn keep(&self, glyphs: usize, pieces: usize) {
        self.0.fetch_add(glyphs * HEAVY_STEP + pieces * PIECE_STEPS, Ordering::Relaxed);
    }

    /// The instructions of a page, once it is known that drawing them ends soon.
    pub fn instructions(&self, page: &Page) -> Result<Vec<u8>, Cause> {
        self.check().map_err(|_| Cause::PageTooComplex)?;
        let mut meter = Meter::default();
        let instructions = meter.page(page);
        self.0.fetch_add(meter.steps.min(PAGE_STEPS) + meter.unpacked / HEAVY_STEP, Ordering::Relaxed);
        instructions
    }
}

/// Counts the steps of one page, with those of a form as often as it is drawn.
#[derive(Default)]
struct Meter {
    steps: usize,
    unpacked: usize,
    forms: HashMap<ObjectIdentifier, usize>,
}

impl Meter {
    fn page(&mut self, page: &Page) -> Result<Vec<u8>, Cause> {
        let streams: Vec<Option<Stream>> = match page.raw().get::<Object>("Contents") {
            Some(Object::Array(list)) => {
                let streams = list.filter_iter::<Stream>().map(Some).chain(std::iter::repeat(None));
                streams.take(list.raw_iter().count()).collect()
            }
            Some(other) => vec![other.into_stream()],
            None => page.raw().get_ref("Contents").map(|_| None).into_iter().collect(),
        };
        let mut instructions = Vec::new();
        for stream in streams {
            instructions.extend_from_slice(&self.unpack(&stream.ok_or(Cause::BrokenPage)?)?);
            instructions.push(b'\n');
        }
        self.count(&instructions, page.resources(), 0)?;
        let annotations = page.raw().get::<Array>("Annots");
        for annotation in annotations.iter().flat_map(Array::filter_iter::<Dict>) {
            match annotation.get::<Dict>("AP").and_then(|looks| looks.get::<Object>("N")) {
                Some(Object::Stream(form)) => self.form(&form, page.resources(), 0)?,
                Some(Object::Dict(states)) => (states.keys().filter_map(|state| states.get::<Stream>(state)))
                    .try_for_each(|form| self.form(&form, page.resources(), 0))?,
                _ => {}
            }
        }
        Ok(instructions)
    }

    fn unpack<'a>(&mut self, stream: &Stream<'a>) -> Result<Cow<'a, [u8]>, Cause> {
        if is_image(stream) {
            return Err(Cause::BrokenPage);
        }
        let data = stream.decoded_data().map_err(|_| Cause::BrokenPage)?;
        self.unpacked += data.len();
        // hayro gives what it could unpack of a damaged stream, which may be nothing.
        let is_packed_nothing = |raw: &[u8]| match stream.filters()[..] {
            [Filter::FlateDecode] => raw.is_empty() || ZlibDecoder::new(raw).read(&mut [0]).is_ok(),
            _ => raw.len() <= 32,
        };
        match data.is_empty() && !is_packed_nothing(&stream.raw_data()) {
            true => Err(Cause::BrokenPage),
            false if self.unpacked > UNPACKED_BYTES => Err(Cause::PageTooComplex),
            false => Ok(data),
        }
    }

    fn take(&mut self, steps: usize) -> Result<(), Cause> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > PAGE_STEPS { Err(Cause::PageTooComplex) } else { Ok(()) }
    }

    fn count(&mut self, instructions: &[u8], resources: &Resources, depth: usize) -> Result<(), Cause> {
        let objects = &resources.x_objects;
        let has_forms =
            || objects.keys().filter_map(|name| objects.get::<Stream>(name)).any(|it| !is_image(&it));
        if depth == 0
            && instructions.len() <= SHORT
            && (memmem::find(instructions, b"Do").is_none() || !has_forms())
        {
            return self.take(instructions.len());
        }
        self.take(instructions.len() / HEAVY_STEP)?;
        let mut instructions = UntypedIter::new(instructions);
        while let Some(instruction) = instructions.next() {
            let operator: &[u8] = instruction.operator;
            let heavy = match (operator, instruction.operands().last()) {
                (b"q", _) => 1,
                (b"Do", Some(Object::Name(name))) => {
                    if let Some(form) = resources.get_x_object(name).filter(|object| !is_image(object)) {
                        self.form(&form, resources, depth)?;
                    }
                    1
                }
                (b"TJ", Some(Object::Array(texts))) => {
                    texts.filter_iter::<Object>().map(|text| glyphs(&text)).sum()
                }
                (_, Some(operand)) => glyphs(operand),
                _ => 0,
            };
            self.take(1 + heavy * HEAVY_STEP)?;
        }
        Ok(())
    }

    fn form(&mut self, form: &Stream, outer: &Resources, depth: usize) -> Result<(), Cause> {
        if let Some(&steps) = self.forms.get(&form.obj_id()) {
            return self.take(steps);
        }
        if depth > DEEPEST_FORM {
            return Err(Cause::PageTooComplex);
        }
        let (own, before) = (form.dict().get::<Dict>("Resources").map(Resources::new), self.steps);
        let instructions = self.unpack(form)?;
        self.count(&instructions, own.as_ref().unwrap_or(outer), depth + 1)?;
        self.forms.insert(form.obj_id(), self.steps - before);
        Ok(())
    }
}

fn glyphs(operand: &Object) -> usize {
    if let Object::String(text) = operand { text.as_bytes().len() } else { 0 }
}

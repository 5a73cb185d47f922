//! Makes sure that no stream of a PDF unpacks past the limit, since hayro sets none.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::read::DeflateDecoder;
use hayro_interpret::hayro_syntax::object::{Name, Object, Stream};
use hayro_interpret::hayro_syntax::{Filter, Pdf};
use memchr::memmem;

use crate::Error;
use crate::limits::{PIXELS, UNPACKED_BYTES};

/// The most that each packing can make of one byte.
const FLATE_GROWTH: usize = 1032;
const LZW_GROWTH: usize = 2731;
const RUN_GROWTH: usize = 64;
const DEEPEST_PACKING: usize = 8;

/// Checks the streams that hayro unpacks as it opens a file: those that hold its tables and its objects.
pub fn check_tables(file: &[u8]) -> Result<(), Error> {
    for kind in [&b"/ObjStm"[..], b"/XRef"] {
        let mut rest = file;
        while let Some((_, stream)) = split(rest, kind).and_then(|(_, after)| split(after, b"stream")) {
            let packed;
            (packed, rest) = split(stream, b"endstream").unwrap_or((stream, &[]));
            let mut data = Cow::from(packed.trim_ascii_start());
            // Its filters are not known yet, so it is unpacked for as long as it looks packed.
            for _ in 0..DEEPEST_PACKING {
                if has_zlib_header(&data) {
                    data = inflate(&data).ok_or(Error::UnpacksTooFar)?.into();
                }
            }
        }
    }
    Ok(())
}

fn split<'a>(bytes: &'a [u8], word: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    memmem::find(bytes, word).map(|at| (&bytes[..at], &bytes[at + word.len()..]))
}

fn has_zlib_header(data: &[u8]) -> bool {
    matches!(data, &[a, b, ..] if a & 0x0f == 8 && u16::from_be_bytes([a, b]).is_multiple_of(31))
}

/// Checks every stream but the images, which reading does not unpack.
pub fn check_streams(pdf: &Pdf) -> Result<(), Error> {
    let mut streams = pdf.objects().into_iter().filter_map(Object::into_stream);
    streams.all(|stream| is_image(&stream) || fits(&stream)).then_some(()).ok_or(Error::UnpacksTooFar)
}

pub fn is_image(stream: &Stream) -> bool {
    stream.dict().get::<Name>("Subtype").is_some_and(|kind| kind.as_str() == "Image")
}

/// Whether an image and its masks are within the limits.
pub fn can_be_decoded(image: &Stream) -> bool {
    let is_small = |image: &Stream| {
        let side = |key: &str| image.dict().get::<usize>(key).unwrap_or(1);
        side("Width").saturating_mul(side("Height")) <= PIXELS && fits(image)
    };
    is_small(image)
        && ["SMask", "Mask"]
            .iter()
            .filter_map(|key| image.dict().get::<Stream>(key))
            .all(|mask| is_small(&mask))
}

/// Whether a stream unpacks within the limit. Most are too short not to.
fn fits(stream: &Stream) -> bool {
    let growth = |filter: &Filter| match filter {
        Filter::FlateDecode => FLATE_GROWTH,
        Filter::LzwDecode => LZW_GROWTH,
        Filter::RunLengthDecode => RUN_GROWTH,
        _ => 1,
    };
    let (mut data, filters) = (stream.raw_data(), stream.filters());
    for (done, filter) in filters.iter().enumerate() {
        if filters[done..].iter().map(growth).fold(data.len(), usize::saturating_mul) <= UNPACKED_BYTES {
            return true;
        }
        data = match filter {
            Filter::FlateDecode if let Some(unpacked) = inflate(&data) => unpacked.into(),
            Filter::Ascii85Decode => from_base_85(&data).into(),
            // Old files use it for images, and by itself it needs half a megabyte to make a gigabyte.
            Filter::LzwDecode if filters.len() == 1 => return data.len() * LZW_GROWTH <= 8 * UNPACKED_BYTES,
            _ => return false,
        };
    }
    true
}

/// As much as unpacks of the data, unless that is past the limit.
fn inflate(data: &[u8]) -> Option<Vec<u8>> {
    let mut unpacked = Vec::new();
    let mut decoder = DeflateDecoder::new(&data[if has_zlib_header(data) { 2 } else { 0 }..])
        .take(UNPACKED_BYTES as u64 + 1);
    _ = io::copy(&mut decoder, &mut unpacked);
    (unpacked.len() <= UNPACKED_BYTES).then_some(unpacked)
}

fn from_base_85(text: &[u8]) -> Vec<u8> {
    let digits = text.iter().take_while(|&&byte| byte != b'~').flat_map(|byte| match byte {
        b'z' => b"!!!!!",
        b'!'..=b'u' => std::slice::from_ref(byte),
        _ => &[],
    });
    let digits: Vec<u32> = digits.map(|&digit| u32::from(digit - b'!')).collect();
    let number =
        |five: &[u32]| five.iter().fold(0_u32, |sum, &digit| sum.wrapping_mul(85).wrapping_add(digit));
    digits.chunks(5).flat_map(|five| number(five).to_be_bytes()).collect()
}

//! Makes sure that no stream of a PDF unpacks past the limit, since hayro sets none.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::read::DeflateDecoder;
use hayro_interpret::hayro_syntax::object::{Name, Object, Stream};
use hayro_interpret::hayro_syntax::{Filter, Pdf};
use weezl::BitOrder::Msb;
use weezl::decode::Decoder;

use crate::Error;
use crate::limits::{ALL_UNPACKED_BYTES, PIXELS, UNPACKED_BYTES};

/// A block of 32 KiB that is stored as it is. hayro reads what lies before the start of the data as zeros.
const STORED_WINDOW: &[u8] = b"\0\0\x80\xff\x7f";

/// The bytes of a stream, and how to unpack them.
pub struct Packed<'a> {
    pub data: Cow<'a, [u8]>,
    filters: Vec<Filter>,
    has_parameters: bool,
}

impl<'a> Packed<'a> {
    pub fn of(stream: &Stream<'a>) -> Self {
        Self::with_data(stream, stream.raw_data())
    }

    pub fn with_data(stream: &Stream, data: Cow<'a, [u8]>) -> Self {
        let has_parameters = ["DecodeParms", "DP"].iter().any(|key| stream.dict().contains_key(key));
        Self { data, filters: stream.filters().to_vec(), has_parameters }
    }

    /// The most that it could unpack to, which takes no work to tell.
    pub fn bound(&self) -> usize {
        bound(&self.data, &self.filters)
    }

    /// The most bytes that it has on its way through its filters, unless that is past the limit.
    fn size(&self) -> Option<usize> {
        let (mut data, mut most) = (Cow::from(&*self.data), self.data.len());
        for (done, filter) in self.filters.iter().enumerate() {
            let is_last = bound(&[0], &self.filters[done + 1..]) == 1;
            data = match filter {
                // A predictor would change what the next filter gets.
                Filter::FlateDecode | Filter::LzwDecode if self.has_parameters && !is_last => return None,
                Filter::FlateDecode => inflate(&data),
                Filter::LzwDecode => from_lzw(&data),
                Filter::RunLengthDecode => from_runs(&data),
                Filter::Ascii85Decode => from_base_85(&data),
                Filter::AsciiHexDecode => from_hex(&data),
                Filter::Crypt => continue,
                _ => {
                    return Some(most.max(bound(&data, &self.filters[done..])))
                        .filter(|&it| it <= UNPACKED_BYTES);
                }
            }
            .into();
            most = Some(most.max(data.len())).filter(|&most| most <= UNPACKED_BYTES)?;
        }
        Some(most)
    }

    fn fits(&self) -> bool {
        self.bound() <= UNPACKED_BYTES || self.size().is_some()
    }
}

/// Checks that each stream is within its limit, and all within `together`. Most are too short not to be.
pub fn check(mut streams: Vec<Packed>, together: usize) -> Result<(), Error> {
    streams.sort_by_key(|stream| std::cmp::Reverse(stream.bound()));
    let (mut unmeasured, mut measured) = (streams.iter().map(|it| it.bound() as u128).sum::<u128>(), 0);
    for stream in streams {
        if stream.bound() <= UNPACKED_BYTES && unmeasured <= (together - measured) as u128 {
            break;
        }
        unmeasured -= stream.bound() as u128;
        measured += stream.size().ok_or(Error::UnpacksTooFar)?;
        if measured > together {
            return Err(Error::UnpacksTooFar);
        }
    }
    Ok(())
}

/// Checks every stream but the images, which reading does not unpack.
pub fn check_streams(pdf: &Pdf) -> Result<(), Error> {
    let streams = pdf.objects().into_iter().filter_map(Object::into_stream);
    check(
        streams.filter(|stream| !is_image(stream)).map(|stream| Packed::of(&stream)).collect(),
        ALL_UNPACKED_BYTES,
    )
}

pub fn is_image(stream: &Stream) -> bool {
    stream.dict().get::<Name>("Subtype").is_some_and(|kind| kind.as_str() == "Image")
}

/// Whether an image and its masks are within the limits.
pub fn can_be_decoded(image: &Stream) -> bool {
    let is_small = |image: &Stream| {
        let side = |key: &str| image.dict().get::<usize>(key).unwrap_or(1);
        side("Width").saturating_mul(side("Height")) <= PIXELS && Packed::of(image).fits()
    };
    let mut masks = ["SMask", "Mask"].iter().filter_map(|key| image.dict().get::<Stream>(key));
    is_small(image) && masks.all(|mask| is_small(&mask))
}

fn bound(data: &[u8], filters: &[Filter]) -> usize {
    let growth = |filter: &Filter| match filter {
        Filter::FlateDecode => 1032,
        Filter::LzwDecode => 2731,
        Filter::RunLengthDecode => 64,
        Filter::Ascii85Decode => 4,
        _ => 1,
    };
    filters.iter().map(growth).fold(data.len(), usize::saturating_mul)
}

// Each of these gives as much as unpacks of its data, and stops soon after the limit.

fn inflate(data: &[u8]) -> Vec<u8> {
    let body = match *data {
        [a, b, ..] if a & 0x0f == 8 && b & 0x20 == 0 && u16::from_be_bytes([a, b]).is_multiple_of(31) => {
            &data[2..]
        }
        _ => data,
    };
    let (window, mut unpacked) = (STORED_WINDOW.chain(io::repeat(0).take(1 << 15)), Vec::new());
    let mut decoder = DeflateDecoder::new(window.chain(body));
    _ = io::copy(&mut decoder.by_ref().take(1 << 15), &mut io::sink());
    _ = io::copy(&mut decoder.take(UNPACKED_BYTES as u64 + 1), &mut unpacked);
    unpacked
}

/// Codes may grow one step early or not, and the wrong guess soon ends in an error.
fn from_lzw(data: &[u8]) -> Vec<u8> {
    let unpack = |mut decoder: Decoder| {
        let (mut unpacked, mut rest, mut part) = (Vec::new(), data, vec![0; 1 << 16]);
        while unpacked.len() <= UNPACKED_BYTES {
            let step = decoder.decode_bytes(rest, &mut part);
            unpacked.extend_from_slice(&part[..step.consumed_out]);
            rest = &rest[step.consumed_in..];
            if !matches!(step.status, Ok(weezl::LzwStatus::Ok)) {
                break;
            }
        }
        unpacked
    };
    let (early, late) = (Decoder::with_tiff_size_switch(Msb, 8), Decoder::new(Msb, 8));
    std::cmp::max_by_key(unpack(late), unpack(early), Vec::len)
}

fn from_runs(mut data: &[u8]) -> Vec<u8> {
    let mut unpacked = Vec::new();
    while let [length, rest @ ..] = data
        && *length != 128
        && unpacked.len() <= UNPACKED_BYTES
    {
        let (taken, times) =
            if *length < 128 { (usize::from(*length) + 1, 1) } else { (1, 257 - usize::from(*length)) };
        let run;
        (run, data) = rest.split_at(taken.min(rest.len()));
        unpacked.extend(run.repeat(times));
    }
    unpacked
}

fn from_base_85(text: &[u8]) -> Vec<u8> {
    let text = text.trim_ascii_start().strip_prefix(b"<~").unwrap_or(text);
    let digits = text.iter().take_while(|&&byte| byte != b'~').flat_map(|byte| match byte {
        b'z' => b"!!!!!",
        b'!'..=b'u' => std::slice::from_ref(byte),
        _ => &[],
    });
    let digits: Vec<u8> = digits.take(2 * UNPACKED_BYTES).map(|&digit| digit - b'!').collect();
    let number =
        |five: &[u8]| five.iter().fold(0_u32, |sum, &digit| sum.wrapping_mul(85).wrapping_add(digit.into()));
    digits.chunks(5).flat_map(|five| number(five).to_be_bytes()).collect()
}

fn from_hex(text: &[u8]) -> Vec<u8> {
    let digits =
        text.iter().take_while(|&&byte| byte != b'>').filter_map(|&byte| char::from(byte).to_digit(16));
    let digits = Vec::from_iter(digits.map(|digit| digit as u8));
    digits.chunks(2).map(|pair| pair[0] << 4 | pair.get(1).unwrap_or(&0)).collect()
}

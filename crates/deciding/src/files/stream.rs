//! Unpacks and decodes bytes as they are read, so that all later code sees UTF-8.

use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;

use super::encoding::decoded;
use crate::limits::{MIB, UNPACKED_BYTES, UNPACKED_RATIO};

/// Bytes on their way in.
pub type Stream<'a> = Box<dyn Read + Send + 'a>;

/// Takes gzip or zstd off `raw`, whatever its name, and then its encoding.
pub fn open_stream<'a>(raw: Stream<'a>, encoding: Option<&'static Encoding>) -> io::Result<Stream<'a>> {
    let (magic, raw) = peek(raw, 4)?;
    let bytes = match magic[..] {
        [0x1f, 0x8b, ..] => unpack("gzip", raw, |packed| Ok(Box::new(MultiGzDecoder::new(packed))))?,
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
            unpack("zstd", raw, |packed| Ok(Box::new(zstd::Decoder::new(packed)?)))?
        }
        _ => raw,
    };
    decoded(bytes, encoding)
}

/// Up to `length` bytes from the start of a stream, and the stream as it was.
pub fn peek(mut stream: Stream<'_>, length: usize) -> io::Result<(Vec<u8>, Stream<'_>)> {
    let mut head = Vec::new();
    stream.by_ref().take(length as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

/// Calls `seen` with the number of bytes of each read, and fails if it does.
pub fn metered<'a>(stream: Stream<'a>, seen: impl FnMut(usize) -> io::Result<()> + Send + 'a) -> Stream<'a> {
    struct Metered<'a, F>(Stream<'a>, F);

    impl<F: FnMut(usize) -> io::Result<()>> Read for Metered<'_, F> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let count = self.0.read(buffer)?;
            self.1(count).map(|()| count)
        }
    }

    Box::new(Metered(stream, seen))
}

fn unpack<'a>(
    method: &'static str,
    raw: Stream<'a>,
    decoder: impl FnOnce(Stream<'a>) -> io::Result<Stream<'a>>,
) -> io::Result<Stream<'a>> {
    let packed = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&packed);
    let raw = metered(raw, move |count| {
        counter.fetch_add(count, Ordering::Relaxed);
        Ok(())
    });
    Ok(Box::new(Unpacking { method, decoder: decoder(raw)?, packed, unpacked: 0 }))
}

struct Unpacking<'a> {
    method: &'static str,
    decoder: Stream<'a>,
    packed: Arc<AtomicUsize>,
    unpacked: usize,
}

impl Read for Unpacking<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| {
            io::Error::new(error.kind(), format!("the {} data is cut or damaged ({error})", self.method))
        })?;
        self.unpacked += count;
        let in_proportion = self.packed.load(Ordering::Relaxed).saturating_mul(UNPACKED_RATIO);
        if self.unpacked > UNPACKED_BYTES.max(in_proportion) {
            return Err(io::Error::other(format!(
                "the file unpacks past the limit of {} MiB and {UNPACKED_RATIO} times its size; unpack it first",
                UNPACKED_BYTES / MIB
            )));
        }
        Ok(count)
    }
}

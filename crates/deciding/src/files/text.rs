//! Reads a whole file as text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::limits::{MIB, RECORD_BYTES};

/// What to tell someone whose log or table is in another encoding.
pub const NOT_UTF8: &str =
    "the text is not UTF-8; name its encoding, as in `--encoding windows-1252` or `--encoding gbk`";

/// The text of a UTF-8 file, or of a UTF-16 file with a byte-order mark.
pub fn read_text(path: &Path) -> io::Result<String> {
    decode(&read_bytes(path)?, None).map(Cow::into_owned)
}

/// All bytes of a file that is within the limit.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(RECORD_BYTES as u64) as usize + 1);
    file.take(RECORD_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > RECORD_BYTES {
        return Err(io::Error::other(format!("the file is past the limit of {} MiB", RECORD_BYTES / MIB)));
    }
    Ok(bytes)
}

/// Bytes as text. A byte-order mark outranks `encoding`.
pub fn decode<'a>(bytes: &'a [u8], encoding: Option<&'static Encoding>) -> io::Result<Cow<'a, str>> {
    match encoding.unwrap_or(UTF_8).decode(bytes) {
        (text, _, false) => Ok(text),
        (_, used, true) => {
            Err(io::Error::new(io::ErrorKind::InvalidData, format!("the text is not {}", used.name())))
        }
    }
}

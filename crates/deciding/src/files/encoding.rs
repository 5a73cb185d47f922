//! Names encodings, and decodes a stream without ever replacing a byte.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::stream::{Stream, peek};

/// Bytes that are no text in the encoding which was named, or which a byte-order mark gave.
#[derive(Debug, thiserror::Error)]
#[error("the text is not {encoding}; the file is damaged, or in another encoding")]
pub struct Undecodable {
    pub line: u32,
    encoding: &'static str,
}

/// An encoding by its name on the web, in Python or on Windows.
pub fn encoding_named(name: &str) -> Option<&'static Encoding> {
    let dashed = name.to_lowercase().replace('_', "-");
    let alias = match dashed.as_str() {
        "utf-8-sig" => "utf-8",
        "utf16" => "utf-16",
        "utf-16-le" | "utf16le" => "utf-16le",
        "utf-16-be" | "utf16be" => "utf-16be",
        "latin-1" => "latin1",
        "latin-2" => "latin2",
        "mac-roman" => "macintosh",
        "cp874" => "windows-874",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        other => other,
    };
    [name, alias].into_iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
}

/// The stream as UTF-8. A byte-order mark outranks `named`, and is taken off.
pub fn decoded<'a>(bytes: Stream<'a>, named: Option<&'static Encoding>) -> io::Result<Stream<'a>> {
    let (head, mut bytes) = peek(bytes, 4)?;
    if matches!(head[..], [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff]) {
        return Err(io::Error::other("this is UTF-32; save it as UTF-8"));
    }
    let (encoding, mark) = Encoding::for_bom(&head).unwrap_or((named.unwrap_or(UTF_8), 0));
    bytes.read_exact(&mut [0; 3][..mark])?;
    if encoding == UTF_8 {
        // Whoever reads it checks it, and so a wrong byte costs only its own line.
        return Ok(bytes);
    }
    let decoder = Some(encoding.new_decoder_without_bom_handling());
    Ok(Box::new(Decoding { bytes: BufReader::new(bytes), decoder, text: Cursor::default(), line: 1 }))
}

struct Decoding<'a> {
    bytes: BufReader<Stream<'a>>,
    /// `None` after the last byte.
    decoder: Option<Decoder>,
    /// Decoded, but not yet read.
    text: Cursor<String>,
    line: u32,
}

impl Read for Decoding<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.fill_buf()?.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let bytes = self.bytes.fill_buf()?;
            let is_last = bytes.is_empty();
            let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
            let mut text = String::with_capacity(room.unwrap_or(bytes.len()));
            let (result, used) = decoder.decode_to_string_without_replacement(bytes, &mut text, is_last);
            self.bytes.consume(used);
            self.line += memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32;
            if let DecoderResult::Malformed(..) = result {
                let fault = Undecodable { line: self.line, encoding: decoder.encoding().name() };
                return Err(io::Error::new(io::ErrorKind::InvalidData, fault));
            }
            self.text = Cursor::new(text);
            self.decoder.take_if(|_| is_last);
        }
        self.text.read(buffer)
    }
}

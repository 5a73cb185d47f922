//! A text that an editor has open. The protocol names it by a URI, and counts its columns in UTF-16 units.

use std::ops::Range;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

pub struct Buffer {
    pub uri: String,
    pub path: PathBuf,
    /// Its lines end with `\n` alone, as the library counts them.
    pub text: String,
    pub has_crlf: bool,
}

impl Buffer {
    pub fn new(uri: &str, text: &str) -> Self {
        let path = percent_decode_str(uri.strip_prefix("file://").unwrap_or(uri)).decode_utf8_lossy();
        // On Windows, a slash stands before the drive.
        let path = if cfg!(windows) { path.trim_start_matches('/') } else { &path };
        let (has_crlf, text) = (text.contains("\r\n"), text.replace("\r\n", "\n").replace('\r', "\n"));
        Self { uri: uri.to_owned(), path: path.into(), text, has_crlf }
    }

    /// A position past the end of its line, or of the text, is taken for that end.
    pub fn offset(&self, position: &Value) -> usize {
        let [line, column] = ["line", "character"].map(|part| position[part].as_u64().unwrap_or(0) as usize);
        let start: usize = self.text.split_inclusive('\n').take(line).map(str::len).sum();
        let mut units = 0;
        let is_before = |letter: &char| {
            units += letter.len_utf16();
            *letter != '\n' && units <= column
        };
        start + self.text[start..].chars().take_while(is_before).map(char::len_utf8).sum::<usize>()
    }
}

pub fn range(text: &str, span: Range<usize>) -> Value {
    let position = |offset: usize| {
        let before = text.get(..offset).unwrap_or(text);
        let line = before.rsplit('\n').next().unwrap_or_default();
        json!({"line": before.matches('\n').count(), "character": line.encode_utf16().count()})
    };
    json!({"start": position(span.start), "end": position(span.end)})
}

pub fn uri(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}

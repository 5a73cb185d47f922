//! The documents that a message carries as blocks of their own, in any provider's spelling.

use std::ops::Range;
use std::sync::Arc;

use documents::Format;

use crate::files::{Json, decode};

const NOT_TEXT: &str =
    "the request's document is an image, a link or a file's id; give its file with `--sources`";

/// A text that a request shows to its model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub title: String,
    /// The text, or why it is not at hand.
    pub text: Result<String, &'static str>,
    /// The bytes of a PDF or a DOCX, which has no `text` until it is read.
    pub file: Option<Arc<[u8]>>,
    /// The member by which a citation names it, and its number among all of the request's.
    pub cited_as: Option<(&'static str, usize)>,
    /// The bytes of each block, in a document that is a list of them.
    pub blocks: Vec<Range<usize>>,
}

impl Document {
    pub fn plain(text: Result<String, &'static str>) -> Self {
        Self { title: String::new(), text, file: None, cited_as: None, blocks: Vec::new() }
    }

    /// `None` for a block that is no document.
    pub fn of(block: &Json) -> Option<Self> {
        let (inline, linked) = (block.get_in_any_case("inline_data"), block.get_in_any_case("file_data"));
        let source = block.get("source");
        let (title, document) = match block.get("type").text() {
            "document" if source.has("content") => {
                (block.get("title"), Self::of_blocks(source.get("content")))
            }
            "document" if source.get("type").text() == "text" => {
                (block.get("title"), Self::plain(Ok(source.get("data").text().to_owned())))
            }
            "document" => (
                block.get("title"),
                Self::encoded(source.get("media_type").text(), source.get("data").text()),
            ),
            "search_result" => (source, Self::of_blocks(block.get("content"))),
            "file" | "input_file" => {
                let file = if block.has("file") { block.get("file") } else { block };
                let data = file.get("file_data").text();
                let url = data.strip_prefix("data:").and_then(|url| url.split_once(";base64,"));
                let (media_type, data) = url.unwrap_or(("", data));
                (file.get("filename"), Self::encoded(media_type, data))
            }
            "image" | "image_url" | "input_image" | "input_audio" => {
                (&Json::Null, Self::plain(Err(NOT_TEXT)))
            }
            _ => {
                let file = [inline, linked].into_iter().find(|file| file.is_object())?;
                let media_type = file.get_in_any_case("mime_type").text();
                (file.get_in_any_case("display_name"), Self::encoded(media_type, file.get("data").text()))
            }
        };
        Some(Self { title: title.text().to_owned(), ..document })
    }

    fn of_blocks(content: &Json) -> Self {
        let (mut text, mut blocks) = (content.text().to_owned(), Vec::new());
        for block in content.elements() {
            text.push_str(if blocks.is_empty() { "" } else { "\n" });
            let start = text.len();
            text.push_str(block.get("text").text());
            blocks.push(start..text.len());
        }
        Self { blocks, ..Self::plain(Ok(text)) }
    }

    /// Google's SDK writes the URL-safe alphabet of base64, and all others the standard one.
    fn encoded(media_type: &str, data: &str) -> Self {
        let may_be_read = !["image/", "audio/", "video/"].iter().any(|kind| media_type.starts_with(kind));
        let standard = (may_be_read && !data.is_empty()).then(|| data.replace('-', "+").replace('_', "/"));
        match standard.and_then(|data| data_encoding::BASE64_MIME.decode(data.as_bytes()).ok()) {
            Some(bytes) if Format::of(&bytes).is_some() => {
                Self { file: Some(bytes.into()), ..Self::plain(Err(NOT_TEXT)) }
            }
            Some(bytes) if media_type.starts_with("text/") => {
                Self::plain(decode(&bytes, None).map(Into::into).map_err(|_| NOT_TEXT))
            }
            _ => Self::plain(Err(NOT_TEXT)),
        }
    }
}

//! The documents that a message carries as blocks of their own, in any provider's spelling.

use std::ops::Range;

use crate::files::{Json, decode};

const NOT_TEXT: &str = "the request's document is a PDF, an image or a link; give its text with `--sources`";

/// A text that a request shows to its model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    pub title: String,
    /// The text, or why it is not at hand.
    pub text: Result<String, &'static str>,
    /// The member by which a citation names it, and its number among all of the request's.
    pub cited_as: Option<(&'static str, usize)>,
    /// The bytes of each block, in a document that is a list of them.
    pub blocks: Vec<Range<usize>>,
}

impl Document {
    pub fn plain(text: Result<String, &'static str>) -> Self {
        Self { title: String::new(), text, cited_as: None, blocks: Vec::new() }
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
                let url = file.get("file_data").text().strip_prefix("data:");
                let (media_type, data) = url.and_then(|url| url.split_once(";base64,")).unwrap_or_default();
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
        let is_text = media_type.starts_with("text/") && !data.is_empty();
        let standard = is_text.then(|| data.replace('-', "+").replace('_', "/"));
        let bytes = standard.and_then(|data| data_encoding::BASE64_MIME.decode(data.as_bytes()).ok());
        Self::plain(bytes.and_then(|bytes| Some(decode(&bytes, None).ok()?.into_owned())).ok_or(NOT_TEXT))
    }
}

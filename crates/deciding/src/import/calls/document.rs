//! The documents that a message carries as blocks of their own, in any provider's spelling.

use std::ops::Range;
use std::sync::Arc;

use documents::Format;

use crate::files::{Json, decode};

const NOT_TEXT: &str = "the request's document is a link, a file's id or in a format that is not read; give its file with `--sources`";

const BLANK: &str = "the request's document is blank; give its file with `--sources`";

/// A text that a request shows to its model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentText {
    pub title: String,
    /// The text, or why it is not at hand.
    pub text: Result<String, &'static str>,
    /// The bytes of a file such as a PDF or a photo, which has no `text` until it is read.
    pub file: Option<Arc<[u8]>>,
    /// The member by which a citation names it, and its number among all of the request's.
    pub cited_as: Option<(&'static str, usize)>,
    /// The bytes of each block, in a document that is a list of them.
    pub blocks: Vec<Range<usize>>,
    /// Whether it is all the text of a message, which may hold instructions too.
    pub is_message: bool,
    /// How many bytes at its end may be the start of something longer.
    pub doubtful_end: usize,
}

impl SentText {
    pub fn plain(text: Result<String, &'static str>) -> Self {
        let text = text.and_then(|text| if text.trim().is_empty() { Err(BLANK) } else { Ok(text) });
        let (title, file, cited_as, blocks, is_message, doubtful_end) = Default::default();
        Self { title, text, file, cited_as, blocks, is_message, doubtful_end }
    }

    /// The texts of a message, each on lines of its own.
    pub fn of_message(texts: &[&str]) -> Self {
        Self { is_message: true, ..Self::joined(texts.iter().copied()) }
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
                (file.get("filename"), Self::of_url(file.get("file_data").text()))
            }
            "image" => (&Json::Null, Self::encoded("", source.get("data").text())),
            "image_url" | "input_image" | "input_audio" => {
                let image = block.get("image_url");
                (&Json::Null, Self::of_url(image.scalar().unwrap_or(image.get("url").text())))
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
        match content.scalar() {
            Some(text) => Self::plain(Ok(text.to_owned())),
            None => Self::joined(content.elements().iter().map(|block| block.get("text").text())),
        }
    }

    fn joined<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let (mut text, mut blocks) = (String::new(), Vec::new());
        for block in texts {
            text.push_str(if blocks.is_empty() { "" } else { "\n" });
            blocks.push(text.len()..text.len() + block.len());
            text.push_str(block);
        }
        Self { blocks, ..Self::plain(Ok(text)) }
    }

    /// A `data:` URL, or its base64 alone.
    fn of_url(url: &str) -> Self {
        let parts = url.strip_prefix("data:").and_then(|url| url.split_once(";base64,"));
        let (media_type, data) = parts.unwrap_or(("", url));
        Self::encoded(media_type, data)
    }

    /// Google's SDK writes the URL-safe alphabet of base64, and all others the standard one.
    fn encoded(media_type: &str, data: &str) -> Self {
        let may_be_read = !["audio/", "video/"].iter().any(|kind| media_type.starts_with(kind));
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

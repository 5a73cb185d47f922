//! The messages of a request, in any provider's or tracer's spelling.

use std::borrow::Cow;

use super::echoes::is_complaint;
use crate::files::Json;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    System,
    User,
    Tool,
    Model,
    /// An item that stands for something else, such as a reference to a stored one.
    Unknown,
}

/// A message, or the results of several tools that were called at once.
pub struct Turn<'a> {
    pub role: Role,
    /// As the request has it.
    pub written: &'a [Json<'a>],
    /// Without the complaints about a reply.
    pub blocks: Vec<Cow<'a, Json<'a>>>,
    /// Whether it held nothing else.
    pub is_complaint: bool,
}

impl<'a> Turn<'a> {
    fn new(role: Role, written: &'a [Json<'a>], mut blocks: Vec<Cow<'a, Json<'a>>>) -> Self {
        blocks.retain(|block| !block.is_null() && !block.has("cachePoint"));
        let count = blocks.len();
        blocks.retain(|block| role == Role::Model || !is_complaint(block, text(block)));
        Self { role, written, is_complaint: blocks.is_empty() && count > 0, blocks }
    }

    /// Whether a tool wrote any of it.
    pub fn has_result(&self) -> bool {
        let mut blocks = self.written.iter().flat_map(|it| it.first_at(&["content", "parts"]).elements());
        self.role == Role::Tool || blocks.any(|block| !result(block).is_null())
    }

    /// Anthropic sends a tool's result as a user's message, and so it counts as one everywhere.
    pub fn is_from_user(&self) -> bool {
        matches!(self.role, Role::User | Role::Tool)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter_map(|block| text(block))
    }

    pub fn text(&self) -> String {
        self.texts().collect::<Vec<_>>().join("\n")
    }
}

pub fn turns<'a>(body: &'a Json<'a>) -> Vec<Turn<'a>> {
    let conversation = ["messages", "input", "contents", "prompt"].map(|name| body.get(name));
    let all = conversation.into_iter().find(|turns| !turns.is_null()).map_or(&[][..], Json::one_or_many);
    // Gemini's SDK takes a list of parts for one message.
    if body.has("contents") && !all.iter().any(|turn| turn.has("parts") || turn.has("role")) {
        return vec![Turn::new(Role::User, all, all.iter().flat_map(opened).collect())];
    }
    // Ollama has the images of a bare prompt beside it.
    if !body.get("images").elements().is_empty() {
        return vec![Turn::new(Role::User, all, vec![Cow::Owned(image())])];
    }
    let groups = all.chunk_by(|a, b| role(a) == Role::Tool && role(b) == Role::Tool);
    groups
        .map(|written| Turn::new(role(&written[0]), written, written.iter().flat_map(blocks).collect()))
        .collect()
}

/// The system prompt wherever it is no message. A stored prompt's variables are a part of it.
pub fn instructions<'a>(body: &'a Json<'a>) -> Turn<'a> {
    let places = ["system", "instructions", "system_instruction", "config.system_instruction"];
    let given =
        places.iter().map(|place| body.at(place)).chain(body.get("prompt").get("variables").children());
    Turn::new(Role::System, &[], given.flat_map(Json::one_or_many).flat_map(blocks).collect())
}

/// A bare text is the user's, and so is a turn of Gemini's without a role.
fn role(turn: &Json) -> Role {
    match turn.get("role").text().to_lowercase().as_str() {
        "user" | "human" => Role::User,
        "" if turn.has("parts") || turn.scalar().is_some() => Role::User,
        "tool" | "function" => Role::Tool,
        "" if matches!(turn.get("type").text(), "function_call_output" | "custom_tool_call_output") => {
            Role::Tool
        }
        "system" | "developer" => Role::System,
        "assistant" | "model" | "ai" => Role::Model,
        "" if matches!(turn.get("type").text(), "function_call" | "custom_tool_call" | "reasoning") => {
            Role::Model
        }
        _ => Role::Unknown,
    }
}

fn blocks<'a>(turn: &'a Json<'a>) -> Vec<Cow<'a, Json<'a>>> {
    let content =
        ["content", "parts", "output"].map(|name| turn.get(name)).into_iter().find(|it| !it.is_null());
    let images = turn.get("images").elements().iter().map(|_| Cow::Owned(image()));
    content.unwrap_or(turn).one_or_many().iter().flat_map(opened).chain(images).collect()
}

/// What a tool gave, if this block is its result.
fn result<'a>(block: &'a Json<'a>) -> &'a Json<'a> {
    match block.get("type").text() {
        "tool_result" => block.get("content"),
        "tool_call_response" => block.first_at(&["response", "result"]),
        "" => block.first_at(&["tool_result.content", "function_response.response", "json"]),
        _ => &Json::Null,
    }
}

/// A tool's result stands for what it holds, and a file is spelt as Anthropic spells it.
fn opened<'a>(block: &'a Json<'a>) -> Vec<Cow<'a, Json<'a>>> {
    let result = match block.get("type").text() {
        _ if is_complaint(block, None) => &Json::Null,
        "blob" => return vec![document(&Json::Null, block.get("mime_type").text(), block.get("content"))],
        "uri" | "media" => return vec![Cow::Owned(image())],
        "" if block.has("image") || block.has("video") => return vec![Cow::Owned(image())],
        "" if block.has("document") => return vec![converse_document(block.get("document"))],
        "" if block.has("searchResult") => {
            let mut found = block.get("searchResult").borrowed();
            found.set("type", "search_result".into());
            return vec![Cow::Owned(found)];
        }
        "" if block.has("guardContent") => return vec![Cow::Borrowed(block.at("guard_content.text"))],
        _ => result(block),
    };
    let is_block = |part: &Json| {
        part.scalar().is_some()
            || ["type", "text", "json", "document", "image", "searchResult"].iter().any(|it| part.has(it))
    };
    match result {
        Json::Null => vec![Cow::Borrowed(block)],
        _ if result.one_or_many().iter().all(is_block) => {
            result.one_or_many().iter().flat_map(opened).collect()
        }
        // Gemini wraps a function's text as `{"result": …}`.
        Json::Object(members) if let [(_, only @ Json::Text(_))] = &members[..] => vec![Cow::Borrowed(only)],
        _ => vec![Cow::Owned(result.to_written().into())],
    }
}

fn converse_document<'a>(file: &'a Json<'a>) -> Cow<'a, Json<'a>> {
    let (name, source) = (file.get("name"), file.get("source"));
    let held = source.first_at(&["text", "content"]);
    if !held.is_null() {
        let source = Json::object([("content", held.borrowed())]);
        return Cow::Owned(Json::object([
            ("type", "document".into()),
            ("title", name.borrowed()),
            ("source", source),
        ]));
    }
    let media_type = match file.get("format").text() {
        "txt" | "csv" => "text/plain",
        "md" => "text/markdown",
        "html" => "text/html",
        "pdf" => "application/pdf",
        "docx" => "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        _ => "",
    };
    document(name, media_type, source.get("bytes"))
}

fn document<'a>(title: &'a Json<'a>, media_type: &'a str, base64: &'a Json<'a>) -> Cow<'a, Json<'a>> {
    let source = Json::object([
        ("type", "base64".into()),
        ("media_type", media_type.into()),
        ("data", base64.borrowed()),
    ]);
    Cow::Owned(Json::object([("type", "document".into()), ("title", title.borrowed()), ("source", source)]))
}

fn image() -> Json<'static> {
    Json::object([("type", "image".into())])
}

pub fn text<'a>(block: &'a Json) -> Option<&'a str> {
    let content = || block.get("content").scalar().filter(|_| block.get("type").text() == "text");
    block.scalar().or_else(|| block.get("text").scalar()).or_else(content)
}

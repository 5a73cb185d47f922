//! Turns a call's row into the body of a chat request.

use std::borrow::Cow;

use deciding::files::Json;
use deciding::template::{fill, stray_name};
use words::listed;

/// The column by which a call asks for a record.
pub const RECORD_SCHEMA: &str = "record_schema";

/// The prompt and the schema have their own places, and the others only tell requests apart.
const NOT_FOR_MODELS: [&str; 5] = ["prompt", RECORD_SCHEMA, "revision", "attempt", "retry_of"];

/// The body of a request. The row's `prompt` is the system message, and the rest the user's.
pub fn body(settings: &Json, row: &Json) -> Result<String, String> {
    // A question's row has its columns under `key`.
    let key = row.get("key");
    let cells = key.members().iter().chain(row.members());
    let cells: Vec<_> = cells.map(|(name, value)| (&**name, value.to_text())).collect();
    let user = match settings.get("template").scalar() {
        Some(template) => {
            let names: Vec<&str> = cells.iter().map(|&(name, _)| name).collect();
            if let Some(stray) = stray_name(template, &names) {
                return Err(format!("its `template` names `{{{stray}}}`, but the row has {}", listed(names)));
            }
            fill(template, &cells)
        }
        None => labelled(if key.is_object() { &cells[..key.members().len()] } else { &cells }),
    };
    let is_placed = settings.get("template").text().contains("{prompt}");
    let system =
        [settings.get("system").text(), if is_placed { "" } else { row.get("prompt").text() }].join("\n\n");
    // A chat needs a user's message, even where the row is only a prompt.
    let (system, user) = if user.is_empty() { ("", system.trim()) } else { (system.trim(), user.as_str()) };
    let messages = [("system", system), ("user", user)].into_iter().filter(|(_, text)| !text.is_empty());
    let messages =
        messages.map(|(role, text)| Json::object([("role", role.into()), ("content", text.into())]));
    let own = [("model", settings.get("model").borrowed()), ("messages", Json::List(messages.collect()))];
    let parameters =
        settings.get("parameters").members().iter().map(|(name, value)| (&**name, value.borrowed()));
    let schema = Json::parse(row.get(RECORD_SCHEMA).text()).ok();
    let format = schema.filter(|_| !settings.get("parameters").has("response_format")).map(|schema| {
        let named = Json::object([("name", "record".into()), ("schema", schema)]);
        ("response_format", Json::object([("type", "json_schema".into()), ("json_schema", named)]))
    });
    Ok(Json::object(own.into_iter().chain(format).chain(parameters)).to_string())
}

/// Given JSON, a small model echoes it, and has to quote a text whose line breaks are escaped.
fn labelled(cells: &[(&str, Cow<str>)]) -> String {
    let shown = cells.iter().filter(|(name, value)| !value.is_empty() && !NOT_FOR_MODELS.contains(name));
    shown.map(|(name, value)| format!("{name}:\n{}", value.trim_end())).collect::<Vec<_>>().join("\n\n")
}

//! Guesses a mapping from a reply that fits no shape. The guess is only ever shown, never used.

use crate::files::Json;
use crate::log::reply::find_json;

const PROPERTY_WORDS: [&str; 9] =
    ["property", "field", "attribute", "label", "category", "class", "type", "key", "name"];
const VALUE_WORDS: [&str; 6] = ["value", "answer", "result", "entity", "text", "name"];
const QUOTE_WORDS: [&str; 9] =
    ["quote", "evidence", "excerpt", "snippet", "passage", "span", "citation", "sentence", "context"];

/// One line of TOML; `None` for a reply that is broken, or that no mapping would help with.
pub fn suggestion(reply: &str) -> Option<String> {
    let keys = match find_json(reply, false).map(|found| found.json) {
        Ok(json) => list(&json).or_else(|| object(&json))?,
        Err(_) if reply.contains(['{', '[']) || reply.trim().is_empty() => return None,
        Err(_) => vec![("shape", "answer".into()), ("property", "answer".into()), ("quote", "$".into())],
    };
    let keys: Vec<_> =
        keys.iter().map(|(key, value)| format!("{key} = {}", Json::from(value.as_str()))).collect();
    Some(format!("reply = {{ {} }}", keys.join(", ")))
}

type Keys = Vec<(&'static str, String)>;

fn list(reply: &Json) -> Option<Keys> {
    let (items, item) = find_items(reply, "$".into())?;
    let mut names = scalar_names(item);
    if names.contains(&"property") && names.contains(&"value") && items == "$[*]" {
        return None;
    }
    let quote = take(&mut names, &QUOTE_WORDS);
    let value = take(&mut names, &VALUE_WORDS);
    let property = take(&mut names, &PROPERTY_WORDS);
    let value = value.or_else(|| names.pop().map(|name| format!("${}", step(name)))).or(quote.clone())?;
    let property = property.or_else(|| names.first().map(|name| format!("${}", step(name))));
    let keys = [("items", items), ("property", property.unwrap_or("finding".into())), ("value", value)];
    Some(keys.into_iter().chain(quote.map(|quote| ("quote", quote))).collect())
}

fn object(reply: &Json) -> Option<Keys> {
    if reply.members().is_empty() || reply.has("property") {
        return None;
    }
    let mut keys = vec![("shape", "object".to_owned())];
    let Some(nested) = reply.children().find(|member| member.is_object()) else {
        return Some([keys, vec![("quote", "$".into())]].concat());
    };
    let mut names = scalar_names(nested);
    let quote = take(&mut names, &QUOTE_WORDS);
    let value =
        take(&mut names, &VALUE_WORDS).or_else(|| names.first().map(|name| format!("${}", step(name))));
    keys.extend(
        [("value", value), ("quote", quote)].into_iter().filter_map(|(key, path)| Some((key, path?))),
    );
    Some(keys)
}

/// The path to the first list of objects, and its first object.
fn find_items<'t>(node: &'t Json<'t>, path: String) -> Option<(String, &'t Json<'t>)> {
    if let Some(item) = node.elements().iter().find(|element| element.is_object()) {
        return Some((path + "[*]", item));
    }
    node.members().iter().find_map(|(name, member)| find_items(member, path.clone() + &step(name)))
}

fn scalar_names<'t>(object: &'t Json) -> Vec<&'t str> {
    object
        .members()
        .iter()
        .filter(|(_, value)| value.children().next().is_none())
        .map(|(name, _)| &**name)
        .collect()
}

/// The path of the name that holds the earliest of `words`.
fn take(names: &mut Vec<&str>, words: &[&str]) -> Option<String> {
    let at =
        words.iter().find_map(|word| names.iter().position(|name| name.to_lowercase().contains(word)))?;
    Some(format!("${}", step(names.remove(at))))
}

fn step(name: &str) -> String {
    let is_plain =
        name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    if is_plain { format!(".{name}") } else { format!("[{}]", Json::from(name)) }
}

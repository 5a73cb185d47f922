//! Guesses a mapping from a reply that fits no shape. The guess is only ever shown, never used.

use std::path::Path;

use hashbrown::HashSet;

use super::Mapping;
use crate::files::Json;
use crate::log::reply::{Item, find_json};

const PROPERTY_WORDS: [&str; 9] =
    ["property", "field", "attribute", "label", "category", "class", "type", "key", "name"];
const VALUE_WORDS: [&str; 6] = ["value", "answer", "result", "entity", "text", "name"];
const QUOTE_WORDS: [&str; 9] =
    ["quote", "evidence", "excerpt", "snippet", "passage", "span", "citation", "sentence", "context"];

/// One line of TOML; `None` for a reply that is broken, or that no mapping would help with.
pub fn suggestion(reply: &str) -> Option<String> {
    let keys = match find_json(reply, false).map(|found| found.json) {
        Ok(json) => record(&json).or_else(|| list(&json)).or_else(|| object(&json))?,
        Err(_) if reply.contains(['{', '[']) || reply.trim().is_empty() => return None,
        Err(_) => vec![("shape", "answer".into()), ("property", "answer".into()), ("quote", "$".into())],
    };
    let keys: Vec<_> =
        keys.iter().map(|(key, value)| format!("{key} = {}", Json::from(value.as_str()))).collect();
    Some(format!("reply = {{ {} }}", keys.join(", ")))
}

/// The names, like `lines.amount`, of the reply's values that no claim has under the `suggested` mapping.
pub fn unjudged(reply: &str, suggested: &str) -> Vec<String> {
    let shape = Mapping::parse(suggested, Path::new("")).ok().and_then(|mapping| mapping.reply);
    let (Some(shape), Ok(found)) = (shape, find_json(reply, false)) else { return Vec::new() };
    let reading = shape.read(reply, false);
    let claims = reading
        .items
        .iter()
        .filter_map(|item| if let Item::Claim(claim) = item { Some(claim) } else { None });
    let judged: HashSet<&str> =
        claims.flat_map(|claim| [&*claim.property, &claim.value, &claim.quote, ""]).collect();
    let mut names = Vec::new();
    add_unjudged(&found.json, "", &judged, &mut names);
    names.sort();
    names.dedup();
    names
}

fn add_unjudged(node: &Json, name: &str, judged: &HashSet<&str>, names: &mut Vec<String>) {
    names.extend(node.scalar().filter(|text| !judged.contains(text)).map(|_| name.to_owned()));
    node.elements().iter().for_each(|element| add_unjudged(element, name, judged, names));
    for (key, member) in node.members() {
        add_unjudged(member, format!("{name}.{key}").trim_start_matches('.'), judged, names);
    }
}

type Keys = Vec<(&'static str, String)>;

/// For a nested reply, of which the other shapes would leave a part unread.
fn record(reply: &Json) -> Option<Keys> {
    let is_flat = |node: &Json| node.children().all(|child| child.children().next().is_none());
    let is_item = |node: &Json, names_property: bool| {
        let mut names = scalar_names(node);
        let has_quote = take(&mut names, &QUOTE_WORDS).is_some();
        let has_value = take(&mut names, &VALUE_WORDS).is_some();
        let has_property = names_property && take(&mut names, &PROPERTY_WORDS).is_some();
        let is_bare = names.len() <= usize::from(has_quote) * 2 && (has_quote || has_value);
        is_flat(node) && (is_bare || has_property && has_quote)
    };
    let nested: Vec<&Json> = reply.children().filter(|child| child.is_object() || !is_flat(child)).collect();
    let is_plain = match find_items(reply, "$".into()) {
        Some((_, item)) => is_item(item, true) && (reply.is_list() || reply.members().len() == 1),
        None => nested.iter().all(|member| is_item(member, false)) || reply.has("property"),
    };
    if is_plain || reply.get("claims").is_list() || reply.elements().iter().any(|item| item.has("property")) {
        return None;
    }
    let quoted = first_quoted(reply);
    let value = quoted.as_ref().and_then(|(_, others)| match others[..] {
        [only] if only != "value" && VALUE_WORDS[..3].contains(&only) => {
            Some(("value", format!("${}", step(only))))
        }
        _ => None,
    });
    let quote = quoted.map_or("$".into(), |(quote, _)| quote);
    Some([("shape", "record".into())].into_iter().chain(value).chain([("quote", quote)]).collect())
}

/// The path of the first member that looks like a quote, and the names beside it.
fn first_quoted<'t>(node: &'t Json<'t>) -> Option<(String, Vec<&'t str>)> {
    let mut names = scalar_names(node);
    take(&mut names, &QUOTE_WORDS)
        .map(|quote| (quote, names))
        .or_else(|| node.children().find_map(first_quoted))
}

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

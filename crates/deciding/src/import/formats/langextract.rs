//! LangExtract's annotated documents: a source and its claims. It records no calls, so none are made up.

use crate::files::Json;
use crate::log::identity;
use crate::log::members::whole_number;
use crate::log::source::ABSENT;

pub fn events(document: &Json) -> Result<Vec<Json<'static>>, String> {
    if let Some(key) = document.repeated_key() {
        return Err(format!("the key `{key}` is repeated"));
    }
    let extractions = document.get("extractions");
    if !document.has("extractions") || !(extractions.is_list() || extractions.is_null()) {
        return Err("the document lacks a list of `extractions`".into());
    }
    let id = match document.get("document_id").text() {
        "" => identity::made_up_id("doc", &identity::of_members(document, |_| true)),
        id => id.to_owned(),
    };
    let text = document.get("text");
    let source = Json::object([
        ("type", "source".into()),
        ("id", id.as_str().into()),
        ("text", text.borrowed()),
        (ABSENT, text.is_null().then_some("the document has no `text`").into()),
        ("fields", Json::object(others(document, &["document_id", "text", "extractions"]))),
    ]);
    let claims =
        extractions.elements().iter().enumerate().map(|(number, extraction)| claim(&id, number, extraction));
    std::iter::once(Ok(source.owned())).chain(claims).collect()
}

fn claim(document: &str, number: usize, extraction: &Json) -> Result<Json<'static>, String> {
    let (class, text) = (extraction.get("extraction_class"), extraction.get("extraction_text"));
    if class.text().is_empty() || !extraction.has("extraction_text") {
        return Err(format!("extraction {number} lacks `extraction_class` or `extraction_text`"));
    }
    let attributes = extraction.get("attributes");
    let own = others(extraction, &["extraction_class", "extraction_text", "char_interval"]);
    let own =
        own.filter(|&(name, _)| !attributes.has(name) && (name != "attributes" || !attributes.is_object()));
    let start = whole_number(extraction.get("char_interval").get("start_pos").text());
    let text = Json::Text(text.to_text());
    let claim = Json::object([
        ("type", "claim".into()),
        ("id", format!("{document}#{number}").into()),
        ("property", class.borrowed()),
        ("value", text.clone()),
        ("quote", text),
        ("source", document.into()),
        ("start", start.map(|start| start as usize).into()),
        ("fields", Json::object(others(attributes, &[]).chain(own))),
    ]);
    Ok(claim.owned())
}

fn others<'a>(object: &'a Json, used: &'a [&str]) -> impl Iterator<Item = (&'a str, Json<'a>)> {
    let others = object.members().iter().filter(|(name, _)| !used.contains(&&**name));
    others.map(|(name, value)| (&**name, value.borrowed()))
}

//! A nested reply as it was written, and how its values are told from their quotes.

use std::sync::Arc;

use crate::files::Json;

/// What a model may say about a value beside its quote. Any other member is data.
const NOTES: [&str; 5] = ["confidence", "explanation", "page", "rationale", "reasoning"];

/// A reply whose leaves are claims. It is kept so that the verdicts can be given back in its shape.
#[derive(Clone, Debug)]
pub struct Tree {
    pub json: Json<'static>,
    pub keys: RecordKeys,
    pub described: Arc<[Described]>,
}

/// A field as the record's schema has it.
#[derive(Clone, Debug)]
pub struct Described {
    /// Its property, with `[]` after each list of objects.
    pub path: String,
    pub title: String,
    pub description: String,
}

/// The names under which a record has its values and quotes.
#[derive(Clone, Debug)]
pub struct RecordKeys {
    pub value: String,
    pub quote: String,
}

impl Default for RecordKeys {
    fn default() -> Self {
        Self { value: "value".into(), quote: "quote".into() }
    }
}

impl RecordKeys {
    /// The value of an object such as `{"value": 5, "quote": "five"}`, which is one leaf and not two.
    pub fn unwrapped<'j, 'a>(&self, node: &'j Json<'a>) -> Option<&'j Json<'a>> {
        let names = node.members().iter().map(|(name, _)| &**name);
        let has_odd_quote = node.has(&self.quote) && !self.is_quote(node, &self.quote);
        (self.wrap(names) && !has_odd_quote).then(|| node.get(&self.value))
    }

    /// Whether an object with members of these names only wraps a value.
    pub fn wrap<'n>(&self, mut names: impl Iterator<Item = &'n str> + Clone) -> bool {
        let has = |wanted: &str| names.clone().any(|name| name == wanted);
        let notes = if has(&self.quote) { &NOTES[..] } else { &NOTES[..1] };
        has(&self.value)
            && names.all(|name| name == self.value || name == self.quote || notes.contains(&name))
    }

    /// Whether the member `name` is evidence for the others. One that is alone, or no text, is data.
    pub fn is_quote(&self, object: &Json, name: &str) -> bool {
        name == self.quote
            && object.members().len() > 1
            && matches!(object.get(name), Json::Text(_) | Json::Null)
    }
}

impl Tree {
    pub fn store(&self) -> Json<'_> {
        let RecordKeys { value, quote } = &self.keys;
        let mut stored = Json::object([
            ("json", self.json.to_string().into()),
            ("value", (**value).into()),
            ("quote", (**quote).into()),
        ]);
        let texts = |it: &Described| [&it.path, &it.title, &it.description].map(|text| text.clone().into());
        if !self.described.is_empty() {
            stored.set(
                "fields",
                Json::List(self.described.iter().map(|it| Json::List(texts(it).into())).collect()),
            );
        }
        stored
    }

    pub fn restore(stored: &Json) -> Option<Self> {
        let text = |name| stored.get(name).scalar().map(str::to_owned);
        let json = Json::parse(stored.get("json").scalar()?).ok()?.owned();
        let described = stored.get("fields").elements().iter().map(|texts| {
            let text = |at: usize| texts.elements().get(at).map_or("", Json::text).to_owned();
            Described { path: text(0), title: text(1), description: text(2) }
        });
        let keys = RecordKeys { value: text("value")?, quote: text("quote")? };
        Some(Self { json, keys, described: described.collect() })
    }
}

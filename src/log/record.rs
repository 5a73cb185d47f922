//! A nested reply as it was written, and how its leaves, their quotes and their paths are told.

use crate::files::Json;

/// What a model may say about a value beside its quote. Any other member is data.
const NOTES: [&str; 5] = ["confidence", "explanation", "page", "rationale", "reasoning"];

/// A reply whose leaves are claims. It is kept so that the verdicts can be given back in its shape.
#[derive(Clone, Debug)]
pub struct Record {
    pub json: String,
    pub keys: RecordKeys,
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
        let notes = if node.has(&self.quote) { &NOTES[..] } else { &NOTES[..1] };
        let belongs = |name: &str| name == self.value || self.is_quote(node, name) || notes.contains(&name);
        let is_wrapper = node.has(&self.value) && node.members().iter().all(|(name, _)| belongs(name));
        is_wrapper.then(|| node.get(&self.value))
    }

    /// Whether the member `name` is evidence for the others. One that is alone, or no text, is data.
    pub fn is_quote(&self, object: &Json, name: &str) -> bool {
        name == self.quote
            && object.members().len() > 1
            && matches!(object.get(name), Json::Text(_) | Json::Null)
    }
}

impl Record {
    pub fn store(&self) -> Json<'_> {
        let Self { json, keys } = self;
        let members = [("json", json), ("value", &keys.value), ("quote", &keys.quote)];
        Json::object(members.map(|(name, text)| (name, text.as_str().into())))
    }

    pub fn restore(stored: &Json) -> Option<Self> {
        let text = |name| stored.get(name).scalar().map(str::to_owned);
        Some(Self { json: text("json")?, keys: RecordKeys { value: text("value")?, quote: text("quote")? } })
    }
}

/// The JSON Pointer of a member or an element of what `pointer` names.
pub fn pointer_to(pointer: &str, step: &str) -> String {
    format!("{pointer}/{}", step.replace('~', "~0").replace('/', "~1"))
}

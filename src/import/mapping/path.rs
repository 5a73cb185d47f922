//! JSONPath over our own tree, whose numbers keep their digits. The library queries a copy.

use std::cell::OnceCell;

use hashbrown::HashMap;
use serde_json::Value;
use serde_json_path::JsonPath;

use crate::files::Json;

/// Characters in one path. Its parser takes time that doubles with each filter inside another.
const PATH_LENGTH: usize = 1000;
const PATH_NESTING: usize = 8;

pub fn parse(text: &str) -> Result<JsonPath, String> {
    let depths = text.bytes().scan(0, |depth, byte| {
        *depth += i32::from(b"[(".contains(&byte)) - i32::from(b"])".contains(&byte));
        Some(*depth)
    });
    if text.len() > PATH_LENGTH || depths.max() > Some(PATH_NESTING as i32) {
        return Err(format!("the path is past the limit of {PATH_LENGTH} bytes or {PATH_NESTING} levels"));
    }
    JsonPath::parse(text).map_err(|error| format!("`{text}` is no JSONPath: {error}"))
}

/// A tree that paths can be run on.
pub struct Tree<'t, 'a> {
    root: &'t Json<'a>,
    /// The copy, and for the address of each of its nodes, the original.
    copy: OnceCell<(Box<Value>, HashMap<*const Value, &'t Json<'a>>)>,
}

impl<'t, 'a> Tree<'t, 'a> {
    pub fn new(root: &'t Json<'a>) -> Self {
        Self { root, copy: OnceCell::new() }
    }

    pub fn find(&self, path: &JsonPath) -> Vec<&'t Json<'a>> {
        let (value, originals) = self.copy.get_or_init(|| {
            let (value, mut originals) = (Box::new(to_value(self.root)), HashMap::new());
            pair(&value, self.root, &mut originals);
            (value, originals)
        });
        path.query(value)
            .into_iter()
            .filter_map(|node| originals.get(&std::ptr::from_ref(node)).copied())
            .collect()
    }
}

fn pair<'t, 'a>(value: &Value, json: &'t Json<'a>, originals: &mut HashMap<*const Value, &'t Json<'a>>) {
    originals.insert(value, json);
    for (at, element) in json.elements().iter().enumerate() {
        pair(&value[at], element, originals);
    }
    for (name, member) in json.members() {
        pair(&value[&**name], member, originals);
    }
}

pub fn to_value(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(truth) => Value::Bool(*truth),
        Json::Number(digits) => digits.parse().map_or_else(|_| Value::from(&**digits), Value::Number),
        Json::Text(text) => Value::from(&**text),
        Json::List(elements) => elements.iter().map(to_value).collect(),
        Json::Object(members) => members.iter().map(|(name, member)| (&**name, to_value(member))).collect(),
    }
}

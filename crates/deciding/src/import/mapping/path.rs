//! JSONPath over our own tree, whose numbers keep their digits. The library queries a copy.

use std::borrow::Cow;
use std::cell::OnceCell;

use hashbrown::HashMap;
use serde_json::Value;
use serde_json_path::JsonPath;

use crate::files::Json;

/// Characters in one path. Its parser takes time that doubles with each filter inside another.
const PATH_LENGTH: usize = 1000;
const PATH_NESTING: usize = 8;

/// How many times over JSON may have been put inside a string.
pub const STRING_LEVELS: usize = 3;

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

    /// Where the path leads nowhere, it goes on into strings that hold JSON. What it ends at stays as it is.
    pub fn find_through_strings(&self, path: &JsonPath) -> Vec<Cow<'t, Json<'a>>> {
        let found = self.find(path);
        if !found.is_empty() {
            return found.into_iter().map(Cow::Borrowed).collect();
        }
        let mut root = self.root.owned();
        for _ in 0..STRING_LEVELS {
            if !open_strings(&mut root) {
                break;
            }
            if let found @ [_, ..] = &Tree::new(&root).find(path)[..] {
                return found.iter().map(|node| Cow::Owned(node.owned())).collect();
            }
        }
        Vec::new()
    }
}

/// Puts the JSON that strings hold in their place, and gives whether there was any.
pub fn open_strings(json: &mut Json<'static>) -> bool {
    let count = match json {
        Json::List(elements) => elements.iter_mut().map(open_strings).filter(|&opened| opened).count(),
        Json::Object(members) => {
            members.iter_mut().map(|(_, it)| open_strings(it)).filter(|&opened| opened).count()
        }
        _ => {
            let Cow::Owned(opened) = json.opened() else { return false };
            *json = opened.owned();
            1
        }
    };
    count > 0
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

//! A JSON tree that borrows its text, keeps each number's digits and keeps a repeated key in sight.

mod blocks;
mod brackets;
mod mend;
mod parse;

use std::borrow::Cow;
use std::fmt::{self, Display};

pub use blocks::{Block, Blocks};
pub use brackets::{Ending, scan_brackets, scan_brackets_across_lines, string_length};
pub use parse::{JsonError, Spared};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Json<'a> {
    #[default]
    Null,
    Bool(bool),
    /// The digits as they were written.
    Number(Cow<'a, str>),
    Text(Cow<'a, str>),
    List(Vec<Json<'a>>),
    /// In written order.
    Object(Vec<(Cow<'a, str>, Json<'a>)>),
}

impl<'a> Json<'a> {
    /// An object of those members that are not null.
    pub fn object(members: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let present = members.into_iter().filter(|(_, value)| !value.is_null());
        Self::Object(present.map(|(name, value)| (name.into(), value)).collect())
    }

    /// A text, or null in place of an empty one.
    pub fn filled(text: &'a str) -> Self {
        (!text.is_empty()).then_some(text).into()
    }

    /// The member `name`; null if there is none, or if this is no object.
    pub fn get(&self, name: &str) -> &Self {
        self.members().iter().find(|(key, _)| key == name).map_or(&Json::Null, |(_, value)| value)
    }

    /// The member whose name is `snake_case`, or the same in camel case.
    pub fn get_in_any_case(&self, snake_case: &str) -> &Self {
        let letters = snake_case.bytes().filter(|&letter| letter != b'_');
        let fits = |key: &str| {
            key == snake_case || key.bytes().map(|it| it.to_ascii_lowercase()).eq(letters.clone())
        };
        self.members().iter().find(|(key, _)| fits(key)).map_or(&Json::Null, |(_, value)| value)
    }

    /// What a path like `usage.input_tokens` leads to, with each name [in any case](Self::get_in_any_case).
    pub fn at(&self, path: &str) -> &Self {
        path.split('.').fold(self, Self::get_in_any_case)
    }

    /// The first of several paths that leads to anything but null or the empty text.
    pub fn first_at(&self, paths: &[&str]) -> &Self {
        let mut found = paths.iter().map(|path| self.at(path));
        found.find(|json| !json.is_null() && json.scalar() != Some("")).unwrap_or(&Json::Null)
    }

    /// A list's elements; anything else by itself.
    pub fn one_or_many(&self) -> &[Self] {
        if self.is_list() { self.elements() } else { std::slice::from_ref(self) }
    }

    /// Whether there is a member `name`, even a null one.
    pub fn has(&self, name: &str) -> bool {
        self.members().iter().any(|(key, _)| key == name)
    }

    /// Gives an object the member `name`, in place of any that it had.
    pub fn set(&mut self, name: &'a str, value: Self) {
        self.remove(name);
        if let Self::Object(members) = self {
            members.push((name.into(), value));
        }
    }

    pub fn remove(&mut self, name: &str) {
        if let Self::Object(members) = self {
            members.retain(|(key, _)| key != name);
        }
    }

    /// An object's members; none for anything else.
    pub fn members(&self) -> &[(Cow<'a, str>, Self)] {
        if let Self::Object(members) = self { members } else { &[] }
    }

    /// A list's elements; none for anything else.
    pub fn elements(&self) -> &[Self] {
        if let Self::List(elements) = self { elements } else { &[] }
    }

    /// A list's elements or an object's values.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.elements().iter().chain(self.members().iter().map(|(_, value)| value))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_))
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }

    /// A string, number or boolean as text.
    pub fn scalar(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Number(text) => Some(text),
            Self::Bool(truth) => Some(if *truth { "true" } else { "false" }),
            _ => None,
        }
    }

    /// A scalar's text, and the empty text for anything else.
    pub fn text(&self) -> &str {
        self.scalar().unwrap_or_default()
    }

    /// A scalar's text, the empty text for null, and canonical JSON for a list or an object.
    pub fn to_text(&self) -> Cow<'_, str> {
        if self.is_list() || self.is_object() { format!("{self:#}").into() } else { self.text().into() }
    }

    /// [`to_text`](Self::to_text), but with keys in the order in which they were written.
    pub fn to_written(&self) -> String {
        if self.is_list() || self.is_object() { self.to_string() } else { self.text().to_owned() }
    }

    /// [`to_text`](Self::to_text), for a tree that is no longer needed.
    pub fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Text(text) | Self::Number(text) => text,
            other => other.to_text().into_owned().into(),
        }
    }

    /// The list or object that a string holds as JSON; anything else as it is.
    pub fn opened(&self) -> Cow<'_, Json<'_>> {
        let held = Some(self.text()).filter(|text| text.trim_start().starts_with(['{', '[']));
        held.and_then(|text| Json::parse(text).ok()).map_or(Cow::Borrowed(self), Cow::Owned)
    }

    /// A copy that borrows nothing.
    pub fn owned(&self) -> Json<'static> {
        self.copy(&|text| text.to_owned().into())
    }

    /// A copy that borrows all its text from this tree.
    pub fn borrowed(&self) -> Json<'_> {
        self.copy(&Cow::Borrowed)
    }

    fn copy<'s, 'c>(&'s self, hold: &impl Fn(&'s str) -> Cow<'c, str>) -> Json<'c> {
        match self {
            Self::Null => Json::Null,
            Self::Bool(truth) => Json::Bool(*truth),
            Self::Number(digits) => Json::Number(hold(digits)),
            Self::Text(text) => Json::Text(hold(text)),
            Self::List(elements) => Json::List(elements.iter().map(|element| element.copy(hold)).collect()),
            Self::Object(members) => {
                Json::Object(members.iter().map(|(name, value)| (hold(name), value.copy(hold))).collect())
            }
        }
    }

    /// A key that this object has twice.
    pub fn own_repeated_key(&self) -> Option<&str> {
        let members = self.members();
        if members.len() <= 16 {
            let is_repeat = |&at: &usize| members[..at].iter().any(|(earlier, _)| *earlier == members[at].0);
            return (1..members.len()).find(is_repeat).map(|at| &*members[at].0);
        }
        let mut seen = hashbrown::HashSet::new();
        members.iter().map(|(name, _)| &**name).find(|&name| !seen.insert(name))
    }

    /// A key that an object at any depth has twice.
    pub fn repeated_key(&self) -> Option<&str> {
        self.own_repeated_key().or_else(|| self.children().find_map(Self::repeated_key))
    }
}

/// JSON on one line. The alternate form, `{:#}`, is canonical: it also sorts keys.
impl Display for Json<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &str| serde_json::to_string(text).map_err(|_| fmt::Error);
        let comma = |at: usize| if at == 0 { "" } else { "," };
        match self {
            Self::Null => out.write_str("null"),
            Self::Bool(_) | Self::Number(_) => out.write_str(self.text()),
            Self::Text(text) => out.write_str(&quoted(text)?),
            Self::List(elements) => {
                out.write_str("[")?;
                for (at, element) in elements.iter().enumerate() {
                    out.write_str(comma(at))?;
                    element.fmt(out)?;
                }
                out.write_str("]")
            }
            Self::Object(members) => {
                let mut members: Vec<_> = members.iter().collect();
                if out.alternate() {
                    members.sort_by_key(|(name, _)| name);
                }
                out.write_str("{")?;
                for (at, (name, value)) in members.into_iter().enumerate() {
                    write!(out, "{}{}:", comma(at), quoted(name)?)?;
                    value.fmt(out)?;
                }
                out.write_str("}")
            }
        }
    }
}

impl<'a> From<&'a str> for Json<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Json<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<usize> for Json<'_> {
    fn from(number: usize) -> Self {
        Self::Number(number.to_string().into())
    }
}

impl<'a, T: Into<Json<'a>>> From<Option<T>> for Json<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

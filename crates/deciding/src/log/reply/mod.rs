//! Reads a model's reply as items. It never fails: a reply that cannot be read is data too.

mod reasoning;
mod stored;
mod unwrap;

use std::borrow::Cow;
use std::sync::Arc;

pub use stored::{READING, statement};
pub use unwrap::{Found, Wrappings, find_json, without_fence, without_thinking};

use super::members::{Pairs, excerpt, pairs};
use crate::files::Json;
use crate::limits::REPLY_ITEMS;
use crate::log::Caveat;
use crate::records::{Path, Tree};

/// All that was made of one reply.
#[derive(Clone, Debug, Default)]
pub struct Reading<'a> {
    pub items: Vec<Item<'a>>,
    pub wrappings: Wrappings,
    /// The names of the members beside `claims`, which nothing reads.
    pub beside: Vec<String>,
    /// Why the reply cannot be read at all.
    pub fault: Option<String>,
    /// The reply, if the items are its leaves.
    pub record: Option<Arc<Tree>>,
}

#[derive(Clone, Debug)]
pub enum Item<'a> {
    Claim(Statement<'a>),
    /// The model says that it found nothing.
    Nothing,
    Bad(String),
}

impl<'a> Item<'a> {
    pub fn claim_mut(&mut self) -> Option<&mut Statement<'a>> {
        if let Self::Claim(claim) = self { Some(claim) } else { None }
    }
}

/// What a claim says. Text that is absent is empty.
#[derive(Clone, Debug, Default)]
pub struct Statement<'a> {
    pub property: Cow<'a, str>,
    pub value: Cow<'a, str>,
    pub quote: Cow<'a, str>,
    pub source: Cow<'a, str>,
    pub subject: Cow<'a, str>,
    pub start: Option<u32>,
    pub fields: Pairs<'a>,
    /// For a leaf of a record, where it stands there.
    pub path: Option<Arc<Path>>,
    /// Whether the model gave no quote, and the value is to be looked for in the source.
    pub is_searched: bool,
    pub caveat: Option<Caveat>,
}

/// No word of a source says `true` of a property, so a boolean is never looked for.
pub fn is_boolean(value: &str) -> bool {
    ["true", "false"].iter().any(|word| value.trim().eq_ignore_ascii_case(word))
}

impl<'a> Reading<'a> {
    /// Reads a reply of our own shape, in linear time. Of one that `is_cut`, the whole items count.
    pub fn of(reply: &'a str, is_cut: bool) -> Self {
        match find_json(reply, is_cut) {
            Ok(Found { json, open_levels, wrappings }) => {
                let json = with_claims_opened(json);
                Self { beside: beside_claims(&json), ..Self::new(items(json, open_levels), wrappings) }
            }
            Err(fault) => Self::unreadable(fault),
        }
    }

    /// Reads a reply that was logged as JSON rather than as text.
    pub fn of_json(json: Json<'a>) -> Self {
        let json = with_claims_opened(json);
        Self { beside: beside_claims(&json), ..Self::new(items(json, 0), Wrappings::default()) }
    }

    pub fn new(items: Result<Vec<Item<'a>>, String>, wrappings: Wrappings) -> Self {
        match items {
            Ok(items) => Self { items, wrappings, ..Self::default() },
            Err(fault) => Self { wrappings, ..Self::unreadable(fault) },
        }
    }

    pub fn unreadable(fault: String) -> Self {
        Self { fault: Some(fault), ..Self::default() }
    }

    pub fn into_owned(self) -> Reading<'static> {
        let own = |text: Cow<str>| Cow::Owned(text.into_owned());
        let item = |item| match item {
            Item::Claim(said) => {
                let [property, value, quote, source, subject] =
                    [said.property, said.value, said.quote, said.source, said.subject].map(own);
                let fields = said.fields.into_iter().map(|(name, value)| (own(name), own(value))).collect();
                let texts =
                    Statement { property, value, quote, source, subject, fields, ..Statement::default() };
                let Statement { start, path, is_searched, caveat, .. } = said;
                Item::Claim(Statement { start, path, is_searched, caveat, ..texts })
            }
            Item::Nothing => Item::Nothing,
            Item::Bad(cause) => Item::Bad(cause),
        };
        let Self { items, wrappings, beside, fault, record } = self;
        Reading { items: items.into_iter().map(item).collect(), wrappings, beside, fault, record }
    }

    /// Each with its number among the items.
    pub fn statements(&self) -> impl DoubleEndedIterator<Item = (usize, &Statement<'a>)> {
        let items = self.items.iter().enumerate();
        items.filter_map(
            |(number, item)| if let Item::Claim(said) = item { Some((number, said)) } else { None },
        )
    }

    pub fn has_claims(&self) -> bool {
        self.statements().next().is_some()
    }

    /// Why the reply is malformed, if it is.
    pub fn malformation(&self) -> Option<String> {
        match self.items.first() {
            Some(Item::Bad(cause)) if self.items.iter().all(|item| matches!(item, Item::Bad(_))) => {
                Some(format!("the reply has only bad items: {cause}"))
            }
            _ => self.fault.clone(),
        }
    }
}

/// Fails if a reply has more items than the limit.
pub fn check_item_count(count: usize) -> Result<(), String> {
    if count > REPLY_ITEMS {
        Err(format!("the reply is past the limit of {REPLY_ITEMS} items"))
    } else {
        Ok(())
    }
}

/// The last `open_levels` levels of `json` were cut, so an item among them is not whole.
fn items(json: Json<'_>, open_levels: usize) -> Result<Vec<Item<'_>>, String> {
    let (mut elements, is_last_cut) = match json {
        Json::List(elements) => (elements, open_levels > 1),
        Json::Object(_) if json.get("claims").is_list() => {
            if let Some(key) = json.own_repeated_key() {
                return Err(format!("the reply repeats the key `{}`", excerpt(key)));
            }
            if json.has("property") && json.has("value") {
                return Err("the reply is both an item and a list of `claims`".into());
            }
            let ends_in_claims = json.members().last().is_some_and(|(name, _)| name == "claims");
            (take_claims(json), ends_in_claims && open_levels > 2)
        }
        item => (vec![item], open_levels > 0),
    };
    if is_last_cut {
        elements.pop();
    }
    check_item_count(elements.len())?;
    Ok(elements.into_iter().map(Item::of).collect())
}

/// In a tool call, a model may write its list as JSON inside a string.
fn with_claims_opened(mut json: Json<'_>) -> Json<'_> {
    if let Json::Object(members) = &mut json
        && let Some((_, claims)) = members.iter_mut().find(|(name, _)| name == "claims")
        && let Cow::Owned(list @ Json::List(_)) = claims.opened()
    {
        *claims = list.owned();
    }
    json
}

fn beside_claims(json: &Json) -> Vec<String> {
    let members = if json.get("claims").is_list() { json.members() } else { &[] };
    let others = members.iter().filter(|(name, value)| name != "claims" && !value.is_null());
    others.map(|(name, _)| name.to_string()).collect()
}

fn take_claims(object: Json<'_>) -> Vec<Json<'_>> {
    let Json::Object(members) = object else { return Vec::new() };
    match members.into_iter().find(|(name, _)| name == "claims") {
        Some((_, Json::List(claims))) => claims,
        _ => Vec::new(),
    }
}

impl<'a> Item<'a> {
    /// The members of an item that are not just fields.
    pub const PARTS: [&'static str; 5] = ["property", "value", "quote", "source", "subject"];

    fn of(json: Json<'a>) -> Self {
        if let Some(key) = json.repeated_key() {
            return Self::repeats(key);
        }
        let Json::Object(mut members) = json else { return Self::Bad("the item is not an object".into()) };
        let mut parts = [const { None }; 5];
        members.retain_mut(|(name, value)| {
            let part = Self::PARTS.iter().position(|part| part == name);
            part.map(|at| parts[at] = Some(std::mem::take(value))).is_none()
        });
        Self::from_parts(parts, pairs(members))
    }

    pub fn repeats(key: &str) -> Self {
        Self::Bad(format!("the item repeats the key `{}`", excerpt(key)))
    }

    /// `parts` are in the order of [`PARTS`](Self::PARTS).
    pub fn from_parts(parts: [Option<Json<'a>>; 5], fields: Pairs<'a>) -> Self {
        if parts[0].as_ref().is_none_or(|property| property.text().trim().is_empty()) {
            return Self::Bad("the item lacks a `property`".into());
        }
        let Some(value) = &parts[1] else { return Self::Bad("the item lacks a `value`".into()) };
        if value.text().trim().is_empty() && value.children().next().is_none() {
            return Self::Nothing;
        }
        let is_nested =
            |part: &Option<Json>| part.as_ref().is_some_and(|part| part.is_list() || part.is_object());
        if let Some(at) = parts.iter().position(is_nested) {
            return Self::Bad(format!("the item's `{}` is not a text or a number", Self::PARTS[at]));
        }
        let [property, value, quote, source, subject] =
            parts.map(|part| part.map(Json::into_text).unwrap_or_default());
        Self::Claim(Statement { property, value, quote, source, subject, fields, ..Statement::default() })
    }
}

#[cfg(test)]
mod tests;

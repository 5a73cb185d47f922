//! Takes out of a record each leaf that was not accepted.

use hashbrown::HashMap;

use super::Record;
use crate::Status;
use crate::files::Json;
use crate::log::record::{RecordKeys, pointer_to};

/// What became of a leaf's claim.
#[derive(Clone, Copy)]
pub enum Fate<'a> {
    Judged(Status),
    /// A person gave this value in its place, and that was accepted.
    Corrected(&'a str),
}

pub struct Sieve<'s, 'a> {
    pub keys: &'a RecordKeys,
    /// By path.
    pub fates: HashMap<&'a str, Fate<'a>>,
    /// It gets the paths of what is left out.
    pub record: &'s mut Record<'a>,
}

/// A node with only its accepted leaves: without their quotes, and with them.
#[derive(Default)]
pub struct Sifted<'j> {
    pub plain: Json<'j>,
    pub quoted: Json<'j>,
    has_accepted: bool,
}

impl<'a> Sieve<'_, 'a> {
    pub fn sift<'j>(&mut self, node: &'j Json<'j>, path: &str) -> Sifted<'j>
    where
        'a: 'j,
    {
        if let Some(value) = self.keys.unwrapped(node).filter(|_| !path.is_empty()) {
            let Sifted { plain, quoted: value_with_quotes, has_accepted } = self.sift(value, path);
            let mut wrapper = node.borrowed();
            wrapper.set(&self.keys.value, value_with_quotes);
            // The model's own way to say that it found nothing may be a wrapper around null.
            let quoted = if has_accepted || value.is_null() { wrapper } else { Json::Null };
            return Sifted { plain, quoted, has_accepted };
        }
        let (quotes, data): (Vec<_>, Vec<_>) =
            node.members().iter().partition(|(name, _)| self.keys.is_quote(node, name));
        let elements =
            node.elements().iter().enumerate().map(|(index, element)| (index.to_string(), element));
        let children = elements.chain(data.iter().map(|(name, member)| (name.to_string(), member)));
        let inner: Vec<Sifted> =
            children.map(|(step, child)| self.sift(child, &pointer_to(path, &step))).collect();
        let has_accepted = inner.iter().any(|child| child.has_accepted);
        let (plain, mut quoted): (Vec<_>, Vec<_>) =
            inner.into_iter().map(|child| (child.plain, child.quoted)).unzip();
        quoted
            .extend(quotes.iter().map(|(_, quote)| if has_accepted { quote.borrowed() } else { Json::Null }));
        let names = || data.iter().chain(&quotes).map(|(name, _)| (&**name).into());
        let [plain, quoted] = match node {
            Json::List(_) => [plain, quoted].map(Json::List),
            Json::Object(_) => [plain, quoted].map(|values| Json::Object(names().zip(values).collect())),
            leaf => return self.leaf(leaf, path),
        };
        Sifted { plain, quoted, has_accepted }
    }

    fn leaf<'j>(&mut self, leaf: &'j Json<'j>, path: &str) -> Sifted<'j>
    where
        'a: 'j,
    {
        let record = &mut *self.record;
        let (value, listed_in) = match self.fates.get(path) {
            Some(Fate::Judged(Status::Accepted)) => (leaf.borrowed(), None),
            Some(Fate::Corrected(value)) => (typed_like(leaf, value), Some(&mut record.corrected)),
            Some(Fate::Judged(Status::Unknown)) => (Json::Null, Some(&mut record.unknown)),
            None if leaf.text().trim().is_empty() => (Json::Null, Some(&mut record.empty)),
            _ => (Json::Null, Some(&mut record.refused)),
        };
        listed_in.into_iter().for_each(|paths| paths.push(path.to_owned()));
        Sifted { has_accepted: !value.is_null(), plain: value.clone(), quoted: value }
    }
}

/// What a person typed is a number or a boolean if the model's value was one, and it reads as such.
fn typed_like<'j>(leaf: &Json, typed: &'j str) -> Json<'j> {
    let is_alike = |json: &Json| {
        matches!((leaf, json), (Json::Number(_), Json::Number(_)) | (Json::Bool(_), Json::Bool(_)))
    };
    Json::parse(typed).ok().filter(is_alike).unwrap_or_else(|| typed.into())
}

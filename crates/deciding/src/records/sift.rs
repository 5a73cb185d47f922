//! Takes out of a record each leaf that was not accepted.

use hashbrown::HashMap;

use super::{Record, RecordKeys, Tree, pointer_to, typed_like};
use crate::files::Json;

/// What became of a leaf's claim.
#[derive(Clone, Copy)]
pub enum Fate<'a> {
    Accepted,
    Refused,
    Unknown,
    /// A person gave this value in its place, and that was accepted.
    Corrected(&'a str),
}

impl Tree {
    /// Fills `record` with what `fates`, by pointer, leave of it.
    pub fn sifted<'a>(&'a self, fates: HashMap<&'a str, Fate<'a>>, mut record: Record<'a>) -> Record<'a> {
        let Sifted { plain, quoted, .. } =
            Sieve { keys: &self.keys, fates, record: &mut record }.sift(&self.json, "");
        Record { record: plain.to_string(), with_quotes: quoted.to_string(), values: plain, ..record }
    }
}

struct Sieve<'s, 'a> {
    keys: &'a RecordKeys,
    fates: HashMap<&'a str, Fate<'a>>,
    /// It gets the paths of what is left out.
    record: &'s mut Record<'a>,
}

/// A node with only its accepted leaves: without their quotes, and with them.
#[derive(Default)]
struct Sifted<'j> {
    plain: Json<'j>,
    quoted: Json<'j>,
    has_accepted: bool,
}

impl<'a> Sieve<'_, 'a> {
    fn sift(&mut self, node: &'a Json<'a>, path: &str) -> Sifted<'a> {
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

    fn leaf(&mut self, leaf: &'a Json<'a>, path: &str) -> Sifted<'a> {
        let record = &mut *self.record;
        let (value, listed_in) = match self.fates.get(path) {
            Some(Fate::Accepted) => (leaf.borrowed(), None),
            Some(Fate::Corrected(value)) => (in_place_of(leaf, value), Some(&mut record.corrected)),
            Some(Fate::Unknown) => (Json::Null, Some(&mut record.unknown)),
            None if leaf.text().trim().is_empty() => (Json::Null, Some(&mut record.empty)),
            _ => (Json::Null, Some(&mut record.refused)),
        };
        listed_in.into_iter().for_each(|paths| paths.push(path.to_owned()));
        Sifted { has_accepted: !value.is_null(), plain: value.clone(), quoted: value }
    }
}

/// What a person typed is a number or a boolean if the model's value was one, and it reads as such.
fn in_place_of<'j>(leaf: &Json, typed: &'j str) -> Json<'j> {
    let plain =
        matches!(leaf, Json::Number(_) | Json::Bool(_)).then(|| typed_like(leaf, typed, "").ok()).flatten();
    plain.and_then(|plain| Some(Json::parse(&plain).ok()?.owned())).unwrap_or_else(|| typed.into())
}

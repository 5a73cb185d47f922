//! What makes two events the same: a SHA-256 of their content, whatever its key order and spacing.

use data_encoding::HEXLOWER;
use sha2::{Digest as _, Sha256};
use smallvec::SmallVec;

use crate::files::Json;

pub type Digest = [u8; 32];

pub fn sha256(bytes: &[u8]) -> Digest {
    Sha256::digest(bytes).into()
}

pub fn hex_sha256(bytes: &[u8]) -> String {
    HEXLOWER.encode(&sha256(bytes))
}

/// The digest of a sequence of texts. Each goes in after its length, so that no two sequences agree.
pub fn of_texts<'a>(texts: impl IntoIterator<Item = &'a str>) -> Digest {
    let mut hasher = Sha256::new();
    texts.into_iter().for_each(|text| feed_text(&mut hasher, text));
    hasher.finalize().into()
}

/// The digest of an object's members, but for null ones and those that `counts` rejects.
pub fn of_members(object: &Json, counts: impl Fn(&str) -> bool) -> Digest {
    let mut hasher = Sha256::new();
    feed_members(&mut hasher, object, |name, value| !value.is_null() && counts(name));
    hasher.finalize().into()
}

/// The digest of a request's body. Nulls count at no depth, since an echo of it may have more of them.
pub fn of_content(body: &Json) -> Digest {
    fn without_nulls<'a>(json: &'a Json) -> Json<'a> {
        match json {
            Json::List(elements) => Json::List(elements.iter().map(without_nulls).collect()),
            Json::Object(members) => {
                Json::object(members.iter().map(|(name, it)| (&**name, without_nulls(it))))
            }
            scalar => scalar.borrowed(),
        }
    }
    of_members(&without_nulls(body), |_| true)
}

/// The digest of a set of events, in hexadecimal.
pub fn of_set(mut digests: Vec<Digest>) -> String {
    digests.sort_unstable();
    digests.dedup();
    HEXLOWER.encode(&sha256(digests.as_flattened()))
}

/// An id for something that has none, which depends on its content alone.
pub fn made_up_id(noun: &str, digest: &Digest) -> String {
    format!("{noun}-{}", HEXLOWER.encode(&digest[..10]))
}

fn feed(hasher: &mut Sha256, json: &Json) {
    match json {
        Json::Null => hasher.update("n"),
        Json::List(elements) => {
            hasher.update("[");
            elements.iter().for_each(|element| feed(hasher, element));
            hasher.update("]");
        }
        Json::Object(_) => feed_members(hasher, json, |_, _| true),
        scalar => feed_text(hasher, scalar.text()),
    }
}

fn feed_members(hasher: &mut Sha256, object: &Json, counts: impl Fn(&str, &Json) -> bool) {
    let mut members: SmallVec<[_; 12]> =
        object.members().iter().filter(|(name, value)| counts(name, value)).collect();
    members.sort_by_key(|(name, _)| name);
    hasher.update("{");
    for (name, value) in members {
        feed_text(hasher, name);
        feed(hasher, value);
    }
    hasher.update("}");
}

fn feed_text(hasher: &mut Sha256, text: &str) {
    let mut head = [b'"'; 9];
    head[1..].copy_from_slice(&(text.len() as u64).to_be_bytes());
    hasher.update(head);
    hasher.update(text);
}

//! Builds a [`Json`] tree with serde_json in one pass. It gives numbers only as floats, so their digits are
//! taken from the text.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Json;
use super::brackets::string_length;
use super::mend::mend;
use crate::limits::{NESTING, RECORD_VALUES};

/// Why a text is not JSON that can be read.
#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    #[error("broken JSON: it ends too early")]
    Cut,
    #[error("broken JSON: {cause} at column {column}")]
    Syntax { cause: String, line: usize, column: usize },
    #[error("the JSON is nested past the limit of {NESTING} levels")]
    TooDeep,
    #[error("the JSON is past the limit of {RECORD_VALUES} values")]
    TooMany,
}

impl From<serde_json::Error> for JsonError {
    fn from(error: serde_json::Error) -> Self {
        if error.is_eof() {
            return Self::Cut;
        }
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned();
        Self::Syntax { cause, line: error.line(), column: error.column() }
    }
}

/// Whether a member, given its name and depth, is kept as text if it is past a limit.
pub type Spared = fn(&str, usize) -> bool;

impl<'a> Json<'a> {
    /// Reads one value. Of what Python adds to JSON, `NaN` reads as null and `Infinity` as a string.
    pub fn parse(text: &'a str) -> Result<Self, JsonError> {
        Self::parse_sparing(text, |_, _| false)
    }

    pub fn parse_sparing(text: &'a str, spared: Spared) -> Result<Self, JsonError> {
        // Sparing reads a member twice, so it is tried only where it is needed.
        fn build(text: &str, spared: Spared) -> Result<Json<'_>, JsonError> {
            match Builder::new(text, |_, _| false).build() {
                Err(JsonError::TooDeep | JsonError::TooMany) => Builder::new(text, spared).build(),
                other => other,
            }
        }
        match build(text, spared) {
            Err(error @ JsonError::Syntax { .. }) => Ok(build(&mend(text).ok_or(error)?, spared)?.owned()),
            other => other,
        }
    }
}

struct Builder<'a> {
    /// The text after the last number.
    unseen: &'a str,
    depth: usize,
    values_left: usize,
    /// Our own error, which serde could only carry as a message.
    refusal: Option<JsonError>,
    spared: Spared,
}

impl<'a> Builder<'a> {
    fn new(text: &'a str, spared: Spared) -> Self {
        Self { unseen: text.trim_ascii(), depth: 0, values_left: RECORD_VALUES, refusal: None, spared }
    }

    fn build(&mut self) -> Result<Json<'a>, JsonError> {
        let mut reader = serde_json::Deserializer::from_str(self.unseen);
        let built = self.deserialize(&mut reader).and_then(|json| reader.end().map(|()| json));
        built.map_err(|error| self.refusal.take().unwrap_or_else(|| error.into()))
    }

    fn refuse<E: Error>(&mut self, refusal: JsonError) -> E {
        self.refusal = Some(refusal);
        E::custom("refused")
    }

    fn descend<E: Error>(&mut self) -> Result<(), E> {
        self.depth += 1;
        if self.depth > NESTING { Err(self.refuse(JsonError::TooDeep)) } else { Ok(()) }
    }

    /// The number that the parser has just passed.
    fn number(&mut self) -> Json<'a> {
        let (bytes, mut at) = (self.unseen.as_bytes(), 0);
        while let Some(&byte) = bytes.get(at).filter(|byte| !matches!(byte, b'-' | b'0'..=b'9')) {
            at += if byte == b'"' { string_length(&bytes[at..]).unwrap_or(1) } else { 1 };
        }
        let digits;
        (digits, self.unseen) = self.unseen[at..].split_at(number_length(&bytes[at..]));
        Json::Number(digits.into())
    }

    /// A member that stays text if it is past a limit. `raw` is a part of the unseen text.
    fn spare<E: Error>(&mut self, raw: &'a str) -> Result<Json<'a>, E> {
        self.unseen = &self.unseen[raw.as_ptr().addr() + raw.len() - self.unseen.as_ptr().addr()..];
        let mut inner = Self { unseen: raw, refusal: None, spared: |_, _| false, ..*self };
        let member = match inner.build() {
            Err(JsonError::TooDeep | JsonError::TooMany) => return Ok(raw.into()),
            built => built.map_err(|error| self.refuse(error))?,
        };
        self.values_left = inner.values_left;
        Ok(member)
    }
}

/// The bytes of the number that `text` starts with.
pub(super) fn number_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E')).count()
}

impl<'a> DeserializeSeed<'a> for &mut Builder<'a> {
    type Value = Json<'a>;

    fn deserialize<D: Deserializer<'a>>(self, reader: D) -> Result<Json<'a>, D::Error> {
        self.values_left = self.values_left.checked_sub(1).ok_or_else(|| self.refuse(JsonError::TooMany))?;
        reader.deserialize_any(self)
    }
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Visitor<'a> for &mut Builder<'a> {
    type Value = Json<'a>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Json<'a>, E> {
        Ok(Json::Bool(truth))
    }

    fn visit_u64<E>(self, _: u64) -> Result<Json<'a>, E> {
        Ok(self.number())
    }

    fn visit_i64<E>(self, _: i64) -> Result<Json<'a>, E> {
        Ok(self.number())
    }

    fn visit_f64<E>(self, _: f64) -> Result<Json<'a>, E> {
        Ok(self.number())
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        Ok(text.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(text.to_owned().into())
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Json<'a>, A::Error> {
        self.descend()?;
        let mut elements = Vec::new();
        while let Some(element) = list.next_element_seed(&mut *self)? {
            elements.push(element);
        }
        self.depth -= 1;
        Ok(Json::List(elements))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Json<'a>, A::Error> {
        self.descend()?;
        let mut members = Vec::new();
        while let Some(Key(name)) = object.next_key()? {
            let member = match (self.spared)(&name, self.depth) {
                true => self.spare(object.next_value::<&RawValue>()?.get())?,
                false => object.next_value_seed(&mut *self)?,
            };
            members.push((name, member));
        }
        self.depth -= 1;
        Ok(Json::Object(members))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_digits() {
        let text = r#"{"b":[1.10,-0,1e99,12345678901234567890123],"a":"x\n\"y\""}"#;
        assert_eq!(Json::parse(text).unwrap().to_string(), text);
    }

    #[test]
    fn the_canonical_form_sorts_keys_at_every_depth() {
        let json = Json::parse(r#"{ "b": [{"d": 1, "c": "\u00e9"}], "a": null }"#).unwrap();
        assert_eq!(format!("{json:#}"), r#"{"a":null,"b":[{"c":"é","d":1}]}"#);
    }

    #[test]
    fn python_floats_are_read_outside_strings_only() {
        let json = Json::parse(r#"["NaN", NaN, -Infinity]"#).unwrap();
        assert_eq!(json.to_string(), r#"["NaN",null,"-Infinity"]"#);
    }

    #[test]
    fn numbers_are_found_among_strings_and_spared_members() {
        let text = r#"{"1\"2":true,"kept":[3.0,{"kept":4.50}],"e":false,"5":-6E+1}"#;
        assert_eq!(Builder::new(text, |name, _| name == "kept").build().unwrap().to_string(), text);
    }

    #[test]
    fn half_a_surrogate_pair_and_a_huge_number_are_read() {
        let json = Json::parse(r#"["\ud83d\ude00\ud83d", "\\ud83d \udc00", -1e999, 1.0]"#).unwrap();
        assert_eq!(json.to_string(), r#"["😀�","\\ud83d �","-1e999",1.0]"#);
    }

    #[test]
    fn nesting_has_a_limit() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(Json::parse(&nested(NESTING)).is_ok());
        for depth in [NESTING + 1, 100_000] {
            assert!(matches!(Json::parse(&nested(depth)), Err(JsonError::TooDeep)));
        }
    }
}

//! Typed access to the members of an event, with a message for each way in which one can be wrong.

use std::borrow::Cow;

use jiff::Timestamp;
use strum::VariantArray;
use words::listed;

use crate::files::Json;

/// Names and values that are kept as data, sorted, and not yet interned.
pub type Pairs<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

/// An object whose members have been checked against the names that it may have.
pub struct Members<'a> {
    object: &'a Json<'a>,
    noun: &'static str,
    known: &'static [&'static str],
}

impl<'a> Members<'a> {
    /// Fails if a member looks like a misspelling of one that is absent.
    pub fn of(
        object: &'a Json<'a>,
        noun: &'static str,
        known: &'static [&'static str],
    ) -> Result<Self, String> {
        let members = Self { object, noun, known };
        for (name, _) in members.others().filter(|(name, _)| !name.starts_with('_')) {
            let is_meant = |meant: &&&str| {
                meant.len() >= 4
                    && meant.len().abs_diff(name.chars().count()) <= 1
                    && !object.has(meant)
                    && strsim::osa_distance(name, meant) == 1
            };
            if let Some(meant) = known.iter().find(is_meant) {
                return Err(format!("the {noun} has `{name}` but no `{meant}`; is it misspelt?"));
            }
        }
        Ok(members)
    }

    pub fn get(&self, name: &str) -> &'a Json<'a> {
        self.object.get(name)
    }

    /// A scalar, which may be empty; `None` if it is absent or null.
    pub fn scalar(&self, name: &str) -> Result<Option<&'a str>, String> {
        match self.get(name) {
            Json::Null => Ok(None),
            value => value.scalar().map(Some).ok_or_else(|| format!("`{name}` must be a text or a number")),
        }
    }

    /// The empty text if it is absent.
    pub fn optional(&self, name: &str) -> Result<&'a str, String> {
        self.scalar(name).map(Option::unwrap_or_default)
    }

    pub fn required(&self, name: &str) -> Result<&'a str, String> {
        self.filled(name)?.ok_or_else(|| self.lacks(name))
    }

    pub fn filled(&self, name: &str) -> Result<Option<&'a str>, String> {
        Ok(self.scalar(name)?.filter(|text| !text.is_empty()))
    }

    pub fn lacks(&self, name: &str) -> String {
        format!("the {} lacks `{name}`", self.noun)
    }

    pub fn choice<T>(&self, name: &str) -> Result<Option<T>, String>
    where
        T: VariantArray + Copy + Into<&'static str>,
    {
        self.choice_among(name, T::VARIANTS)
    }

    pub fn choice_among<T>(&self, name: &str, choices: &[T]) -> Result<Option<T>, String>
    where
        T: Copy + Into<&'static str>,
    {
        let find = |text: &str| choices.iter().copied().find(|&choice| choice.into() == text);
        self.parsed(name, find, || format!("one of {}", listed(choices.iter().map(|&choice| choice.into()))))
    }

    pub fn time(&self, name: &str) -> Result<Option<Timestamp>, String> {
        self.parsed(
            name,
            |text| text.parse().ok(),
            || "a time with its zone, like `2026-01-05T09:00:00Z`".into(),
        )
    }

    pub fn count(&self, name: &str) -> Result<Option<u32>, String> {
        self.parsed(name, whole_number, || "a whole number".into())
    }

    fn parsed<T>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Option<T>,
        wanted: impl Fn() -> String,
    ) -> Result<Option<T>, String> {
        let wrong = |text| format!("`{name}` is `{}`, but must be {}", excerpt(text), wanted());
        self.filled(name)?.map(|text| parse(text).ok_or_else(|| wrong(text))).transpose()
    }

    /// The other members. Those of an object named `fields` count too, and may have any name.
    pub fn fields(&self) -> Pairs<'a> {
        let members = self.others().flat_map(|member| match member {
            (name, fields @ Json::Object(_)) if name == "fields" => fields.members(),
            _ => std::slice::from_ref(member),
        });
        pairs(members.map(|(name, value)| (Cow::Borrowed(&**name), value.borrowed())))
    }

    fn others(&self) -> impl Iterator<Item = &'a (Cow<'a, str>, Json<'a>)> {
        self.object.members().iter().filter(|(name, _)| !self.known.contains(&&**name))
    }
}

/// A pair for each member, or for each element if it is a list. Nulls and the product's names give none.
pub fn pairs<'a>(members: impl IntoIterator<Item = (Cow<'a, str>, Json<'a>)>) -> Pairs<'a> {
    let mut pairs = Vec::new();
    for (name, value) in members.into_iter().filter(|(name, _)| !name.starts_with('_')) {
        match value {
            Json::Null => {}
            // A long name is not worth a copy for each element.
            Json::List(elements) if name.len() <= 256 => {
                let present = elements.into_iter().filter(|element| !element.is_null());
                pairs.extend(present.map(|element| (name.clone(), element.into_text())));
            }
            other => pairs.push((name, other.into_text())),
        }
    }
    pairs.sort_by(|a, b| a.0.cmp(&b.0));
    pairs
}

/// Reads `12`, and `12.0` as a data frame with gaps writes it.
pub fn whole_number(text: &str) -> Option<u32> {
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}

/// The start of a user's text, fit for a message of one line.
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 160;
    let shown = text.chars().take(LENGTH).map(|letter| if letter.is_control() { ' ' } else { letter });
    shown.chain(text.chars().nth(LENGTH).map(|_| '…')).collect()
}

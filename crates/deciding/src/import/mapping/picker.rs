//! Picks the parts of an item or a row: each by its own name, by a path, or as a constant.

use std::borrow::Cow;
use std::path::Path;

use serde_json_path::JsonPath;
use words::{listed, nearest};

use super::path::{self, Tree};
use super::schema::Schema;
use super::{Mistake, Table};
use crate::files::{Json, column_name};

/// What only a model may say. A constant here would be a value that nobody gave.
const NEVER_CONSTANT: [&str; 8] =
    ["value", "quote", "reply", "source_text", "start", "id", "error", "stop_reason"];

pub struct Picker {
    rules: Vec<Rule>,
    pub schema: Option<Schema>,
}

struct Rule {
    part: &'static str,
    /// As the mapping has it; `None` for a part that goes by its own name.
    written: Option<String>,
    selector: Selector,
}

enum Selector {
    /// A path of one step, which also finds its member in another letter case.
    Member(String),
    Path(JsonPath),
    Constant(String),
}

/// The parts that were found, and the members that are none of them.
pub struct Picked<'t, 'a> {
    parts: Vec<(&'static str, Cow<'t, Json<'a>>)>,
    pub others: Vec<&'t (Cow<'a, str>, Json<'a>)>,
}

impl Picker {
    pub fn by_name(parts: &[&'static str]) -> Self {
        let rule =
            |&part: &&'static str| Rule { part, written: None, selector: Selector::Member(part.to_owned()) };
        Self { rules: parts.iter().map(rule).collect(), schema: None }
    }

    /// `other_keys` are those that the table may also have had. `to_items` are the names that lead from a
    /// reply to what is picked from.
    pub(super) fn new(
        table: Table,
        parts: &[&'static str],
        other_keys: &[&str],
        to_items: &[&str],
        folder: &Path,
    ) -> Result<Self, Mistake> {
        let mut picker = Self::by_name(parts);
        for (key, written) in table {
            let (at, written) = (written.span().start, written.into_inner());
            if key == "schema" {
                picker.schema =
                    Some(Schema::load(folder, &written, to_items).map_err(|cause| Mistake(at, cause))?);
            } else if let Some(rule) = picker.rules.iter_mut().find(|rule| rule.part == key) {
                rule.selector = Selector::parse(rule.part, &written).map_err(|cause| Mistake(at, cause))?;
                rule.written = Some(written);
            } else {
                let keys = other_keys.iter().chain(parts).chain(&["schema"]);
                let hint = nearest(&key, keys.clone().copied()).map_or_else(
                    || format!("the keys are {}", listed(keys)),
                    |near| format!("did you mean `{near}`?"),
                );
                return Err(Mistake(at, format!("unknown key `{key}`; {hint}")));
            }
        }
        Ok(picker)
    }

    /// Makes `part` a constant, whatever the mapping says.
    pub(super) fn fix(&mut self, part: &'static str, text: &str) {
        self.rules.retain(|rule| rule.part != part);
        self.rules.push(Rule { part, written: Some(text.into()), selector: Selector::Constant(text.into()) });
    }

    pub fn maps(&self, part: &str) -> bool {
        self.written(part).is_some_and(|written| !written.is_empty())
    }

    /// Whether `part` is all that it is picked from.
    pub fn takes_whole(&self, part: &str) -> bool {
        self.written(part) == Some("$")
    }

    /// The name of the member that `part` is, if it is one.
    pub fn member(&self, part: &str) -> Option<&str> {
        match &self.rules.iter().find(|rule| rule.part == part)?.selector {
            Selector::Member(name) => Some(name),
            _ => None,
        }
    }

    fn written(&self, part: &str) -> Option<&str> {
        self.rules.iter().find(|rule| rule.part == part)?.written.as_deref()
    }

    /// The columns that tell a table's header from a title.
    pub fn columns(&self) -> Vec<&str> {
        let is_needed = |rule: &&Rule| rule.written.is_some() || ["property", "value"].contains(&rule.part);
        let names = self.rules.iter().filter(is_needed).filter_map(|rule| match &rule.selector {
            Selector::Member(name) => Some(name.as_str()),
            _ => None,
        });
        names.collect()
    }

    pub fn lacks(&self, noun: &str, part: &str) -> String {
        let path = self.written(part).map(|path| format!(" at `{path}`")).unwrap_or_default();
        format!("the {noun} lacks a `{part}`{path}")
    }

    /// Fails where a part is found twice, since neither could be said to be the one.
    pub fn pick<'t, 'a>(&self, object: &'t Json<'a>) -> Result<Picked<'t, 'a>, String> {
        self.pick_among(object, |_| true)
    }

    pub fn pick_among<'t, 'a>(
        &self,
        object: &'t Json<'a>,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Picked<'t, 'a>, String> {
        let (tree, members) = (Tree::new(object), object.members());
        let names: Vec<_> = members.iter().map(|(name, _)| column_name(name)).collect();
        let mut parts = Vec::new();
        for Rule { part, selector, written } in self.rules.iter().filter(|rule| is_wanted(rule.part)) {
            let mut found = match selector {
                Selector::Constant(text) => {
                    parts.push((*part, Cow::Owned(text.clone().into())));
                    continue;
                }
                Selector::Member(name) if object.has(name) => vec![Cow::Borrowed(object.get(name))],
                Selector::Member(name) => {
                    let wanted = if written.is_some() { Cow::from(column_name(name)) } else { name.into() };
                    members
                        .iter()
                        .zip(&names)
                        .filter(|(_, name)| **name == wanted)
                        .map(|((_, it), _)| Cow::Borrowed(it))
                        .collect()
                }
                Selector::Path(path) => tree.find_through_strings(path),
            };
            if found.len() > 1 {
                return Err(format!("`{part}` is found {} times", found.len()));
            }
            parts.extend(found.pop().map(|only| (*part, only)));
        }
        let is_part = |value: &Json| parts.iter().any(|(_, part)| std::ptr::eq::<Json>(&**part, value));
        let others = members.iter().filter(|(_, value)| !is_part(value)).collect();
        Ok(Picked { parts, others })
    }
}

impl Selector {
    fn parse(part: &str, written: &str) -> Result<Self, String> {
        let Some(steps) = written.strip_prefix('$') else {
            if NEVER_CONSTANT.contains(&part) && !written.is_empty() || written.starts_with("@.") {
                return Err(format!(
                    "`{part}` must be a path, such as `$.{}`",
                    written.trim_start_matches("@.")
                ));
            }
            return Ok(Self::Constant(written.to_owned()));
        };
        let path = path::parse(written)?;
        let dotted =
            steps.strip_prefix('.').filter(|name| name.chars().all(|it| it.is_alphanumeric() || it == '_'));
        let quoted = steps.strip_prefix("['").or(steps.strip_prefix("[\""));
        let quoted = quoted.and_then(|rest| rest.strip_suffix("']").or(rest.strip_suffix("\"]")));
        let name = dotted.or(quoted.filter(|name| !name.contains(['\'', '"', '\\'])));
        Ok(name.map_or(Self::Path(path), |name| Self::Member(name.to_owned())))
    }
}

impl<'t, 'a> Picked<'t, 'a> {
    /// Adds the parts of `outer` that this lacks.
    pub fn inherit(&mut self, outer: &'t Picked<'_, 'a>) {
        for (name, part) in &outer.parts {
            if self.found(name).is_none() {
                self.parts.push((name, Cow::Borrowed(part)));
            }
        }
    }

    pub fn set(&mut self, part: &'static str, text: String) {
        self.parts.retain(|(name, _)| *name != part);
        self.parts.push((part, Cow::Owned(text.into())));
    }

    pub fn found(&self, part: &str) -> Option<&Json<'a>> {
        self.parts.iter().find(|(name, _)| *name == part).map(|(_, found)| &**found)
    }

    /// Null for a part that was not found.
    pub fn get(&self, part: &str) -> &Json<'a> {
        self.found(part).unwrap_or(&Json::Null)
    }

    pub fn as_object(&self) -> Json<'_> {
        Json::object(self.parts.iter().map(|(name, part)| (*name, part.borrowed())))
    }
}

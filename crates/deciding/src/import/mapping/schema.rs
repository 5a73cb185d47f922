//! A JSON Schema for items. It never fetches or opens what a `$ref` names.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use hashbrown::HashMap;
use jsonschema::error::ValidationErrorKind;
use jsonschema::{ValidationError, Validator};
use serde_json::Value;
use words::describe;

use super::path::to_value;
use crate::files::{Json, read_text};
use crate::log::members::excerpt;
use crate::records::{Described, RecordKeys, pointer_to};

/// Where the providers' response formats and tools keep their schema.
const WRAPPERS: [&str; 6] = ["json_schema", "function", "schema", "input_schema", "parameters", "format"];

/// How many references and lists are followed in a row, so that a cycle ends.
const HOPS: usize = 16;

/// How many fields of a schema are known by name, so that one which refers to itself ends.
const MOST_FIELDS: usize = 400;
const DEEPEST_FIELD: usize = 6;

pub struct Schema {
    validator: Validator,
}

impl Schema {
    /// `name` is the schema's own text, or a file, perhaps with a pointer to a part of it, as in `reply.json#/$defs/item`.
    /// Without one, a schema of the whole reply is followed along the names in `to_items`.
    pub fn load(folder: &Path, name: &str, to_items: &[&str]) -> Result<Self, String> {
        let (schema, pointer) = read(folder, name, to_items)?;
        let options = jsonschema::options().offline().should_validate_formats(true);
        let invalid = |error: ValidationError| unusable(name, &error.to_string());
        let mut validator = options.build(&schema).map_err(invalid)?;
        if !pointer.is_empty() {
            let part = options.build_map(&schema).map_err(invalid)?.get(&format!("#{pointer}")).cloned();
            validator = part.ok_or_else(|| unusable(name, &format!("it has no part `#{pointer}`")))?;
        }
        Ok(Self { validator })
    }

    /// The fields of the schema that [`Self::load`] takes.
    pub fn fields(
        folder: &Path,
        name: &str,
        to_items: &[&str],
        keys: &RecordKeys,
    ) -> Result<Arc<[Described]>, String> {
        read(folder, name, to_items).map(|(schema, pointer)| described(&schema, pointer, keys))
    }

    pub fn is_inline(name: &str) -> bool {
        name.trim_start().starts_with('{')
    }

    pub fn fault(&self, item: &Json) -> Option<String> {
        self.validator.validate(&to_value(item)).err().map(|error| cause(&error))
    }

    /// The schema is that of the object which holds the member. What other members it asks for is
    /// not this one's fault.
    pub fn member_fault(&self, name: &str, value: &Json) -> Option<String> {
        let alone = [(name, to_value(value))].into_iter().collect();
        let is_of_others = |error: &ValidationError| {
            let counts_members = matches!(
                error.kind(),
                ValidationErrorKind::Required { .. } | ValidationErrorKind::MinProperties { .. }
            );
            counts_members && error.instance_path().as_str().is_empty()
        };
        self.validator.iter_errors(&alone).find(|error| !is_of_others(error)).map(|error| cause(&error))
    }

    /// What is wrong with the nodes of a record, by their pointers, and then what it lacks. Of a list, the
    /// schema describes each element. The last `open_levels` nodes were cut, so they may lack anything.
    pub fn record_faults(&self, record: &Json, open_levels: usize) -> (HashMap<String, String>, Vec<String>) {
        let last_child = |(pointer, node): &(String, &'_ Json)| match node {
            Json::List(elements) => Some(pointer_to(pointer, &elements.len().checked_sub(1)?.to_string())),
            _ => Some(pointer_to(pointer, &node.members().last()?.0)),
        };
        let ends = std::iter::successors(Some((String::new(), record)), |end| {
            last_child(end).zip(end.1.children().next_back())
        });
        let open: Vec<String> = ends.take(open_levels).map(|(pointer, _)| pointer).collect();
        let parts: Vec<(String, Value)> = match record {
            Json::List(all) => {
                (0..).zip(all).map(|(index, one)| (format!("/{index}"), to_value(one))).collect()
            }
            _ => vec![(String::new(), to_value(record))],
        };
        let (mut faults, mut lacks) = (HashMap::new(), Vec::new());
        for (stem, part) in &parts {
            for error in self.validator.iter_errors(part) {
                let pointer = [stem, error.instance_path().as_str()].concat();
                let cause = breach("record", &pointer, &error);
                match error.kind() {
                    ValidationErrorKind::AdditionalProperties { unexpected } => {
                        faults.extend(
                            unexpected.iter().map(|name| (pointer_to(&pointer, name), cause.clone())),
                        );
                    }
                    _ if open.contains(&pointer) => {}
                    ValidationErrorKind::Required { .. } => lacks.push(cause),
                    _ if error.instance().as_array().is_some_and(Vec::is_empty) => lacks.push(cause),
                    _ => _ = faults.entry(pointer).or_insert(cause),
                }
            }
        }
        (faults, lacks)
    }
}

/// A schema, and the pointer to its part for one item.
fn read(folder: &Path, name: &str, to_items: &[&str]) -> Result<(Value, String), String> {
    let (text, pointer) = match name.split_once('#').unwrap_or((name, "")) {
        _ if Schema::is_inline(name) => (Ok(name.to_owned()), ""),
        (file, pointer) => (read_text(&folder.join(file)), pointer),
    };
    let text = text.map_err(|error| unusable(name, &describe(&error)))?;
    let schema = to_value(&Json::parse(&text).map_err(|error| unusable(name, &error.to_string()))?);
    if !pointer.is_empty() {
        return Ok((schema, pointer.to_owned()));
    }
    let schema = unwrapped(&schema);
    Ok((schema.clone(), items_in(schema, to_items).or_else(|| element(schema, "")).unwrap_or_default()))
}

fn unusable(name: &str, cause: &str) -> String {
    let file = if Schema::is_inline(name) { "{…}" } else { name.split('#').next().unwrap_or(name) };
    format!("cannot use the schema `{file}`: {}", excerpt(cause))
}

/// The fields that hold values, the outer ones first. An object that wraps a value is one.
fn described(schema: &Value, item: String, keys: &RecordKeys) -> Arc<[Described]> {
    let (mut fields, mut waiting) = (Vec::new(), VecDeque::from([(String::new(), item, 0)]));
    while let Some((path, pointer, depth)) = waiting.pop_front().filter(|_| fields.len() < MOST_FIELDS) {
        let inner = element(schema, &pointer);
        let object = part_with(schema, inner.clone().unwrap_or(pointer.clone()), "properties");
        let members = object.as_ref().and_then(|object| schema.pointer(object)?["properties"].as_object());
        match members.filter(|members| depth == 0 || !keys.wrap(members.keys().map(String::as_str))) {
            Some(members) if depth < DEEPEST_FIELD && waiting.len() < MOST_FIELDS => {
                let stem = if depth == 0 {
                    ""
                } else {
                    &format!("{path}{}.", if inner.is_some() { "[]" } else { "" })
                };
                let object = object.unwrap_or_default() + "/properties";
                let names = members.keys().filter(|name| **name != keys.quote);
                waiting.extend(
                    names.map(|name| (format!("{stem}{name}"), pointer_to(&object, name), depth + 1)),
                );
            }
            None if depth > 0 => {
                let text = |key: &str| {
                    schema.pointer(&pointer).and_then(|it| it[key].as_str()).unwrap_or_default().into()
                };
                fields.push(Described { path, title: text("title"), description: text("description") });
            }
            _ => {}
        }
    }
    fields.into()
}

/// A wrapper has no keyword of a schema's, so as a schema it would let everything pass.
fn unwrapped(schema: &Value) -> &Value {
    let is_schema = ["properties", "items", "$ref"].iter().any(|keyword| schema.get(keyword).is_some());
    let inner = WRAPPERS.iter().find_map(|name| schema.get(name).filter(|inner| inner.is_object()));
    inner.filter(|_| !is_schema).map_or(schema, unwrapped)
}

/// The pointer to the items' schema, if `schema` is that of a whole reply with a list of them.
fn items_in(schema: &Value, names: &[&str]) -> Option<String> {
    let mut pointer = String::new();
    for name in names {
        pointer = part_with(schema, element(schema, &pointer).unwrap_or(pointer), "properties")?;
        pointer = format!("{pointer}/properties/{name}");
    }
    element(schema, &pointer).or_else(|| part_with(schema, pointer.clone(), "properties").and(Some(pointer)))
}

fn element(schema: &Value, list: &str) -> Option<String> {
    Some(part_with(schema, list.to_owned(), "items")? + "/items")
}

/// Follows references, and the choice between one type and null, to a part that has `keyword`.
fn part_with(schema: &Value, pointer: String, keyword: &str) -> Option<String> {
    let next = |pointer: &String| {
        let part = schema.pointer(pointer)?;
        if let Some(target) = part["$ref"].as_str() {
            return target.strip_prefix('#').map(str::to_owned);
        }
        let mut types = part["anyOf"].as_array()?.iter().enumerate().filter(|(_, it)| it["type"] != "null");
        types.next().filter(|_| types.next().is_none()).map(|(at, _)| format!("{pointer}/anyOf/{at}"))
    };
    let has_keyword =
        |pointer: &String| schema.pointer(pointer).is_some_and(|part| part[keyword].is_object());
    std::iter::successors(Some(pointer), next).take(HOPS).find(has_keyword)
}

fn cause(error: &ValidationError) -> String {
    breach("item", error.instance_path().as_str(), error)
}

fn breach(noun: &str, pointer: &str, error: &ValidationError) -> String {
    let place = if pointer.is_empty() { String::new() } else { format!(" at `{}`", excerpt(pointer)) };
    format!("the {noun} breaks the schema{place}: {}", excerpt(&error.to_string()))
}

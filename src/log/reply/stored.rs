//! A [`Reading`] as JSON. A receipt carries it where our own shape does not tell how to read the reply,
//! so that an imported log needs no mapping and still has the raw reply.

use std::borrow::Cow;

use super::{Item, Reading, Statement, Wrappings};
use crate::files::Json;
use crate::log::members::{Members, Pairs, whole_number};
use crate::log::record::Record;

const MEMBERS: &[&str] =
    &["property", "value", "quote", "source", "subject", "start", "path", "element", "searched"];

/// On a receipt: its reply as a mapping or a provider's format has read it.
pub const READING: &str = "_reading";

impl<'a> Reading<'a> {
    /// Each item is an object for a claim, null for nothing found, or the cause for a bad item.
    pub fn store(&self) -> Json<'static> {
        let items = self.items.iter().map(|item| match item {
            Item::Claim(statement) => statement.to_json(),
            Item::Nothing => Json::Null,
            Item::Bad(cause) => cause.as_str().into(),
        });
        Json::object([
            ("items", Json::List(items.collect())),
            ("unwrapped", Json::List(self.wrappings.names().map(Json::from).collect())),
            ("fault", self.fault.as_deref().into()),
            ("record", self.record.as_ref().map(Record::store).into()),
        ])
        .owned()
    }

    pub fn restore(stored: &'a Json<'a>) -> Result<Self, String> {
        let Json::List(items) = stored.get("items") else { return Err(format!("`{READING}` lacks `items`")) };
        let item = |item: &'a Json<'a>| match item {
            Json::Null => Ok(Item::Nothing),
            Json::Text(cause) => Ok(Item::Bad(cause.to_string())),
            _ => Statement::restore(item).map(Item::Claim),
        };
        let has = |name| stored.get("unwrapped").elements().iter().any(|taken| taken.text() == name);
        Ok(Self {
            items: items.iter().map(item).collect::<Result<_, _>>()?,
            wrappings: Wrappings { fence: has("fence"), prose: has("prose"), think: has("think") },
            fault: stored.get("fault").scalar().map(str::to_owned),
            beside: Vec::new(),
            record: Record::restore(stored.get("record")),
        })
    }
}

/// What a claim says, from members that are named as a claim event's are.
pub fn statement<'a>(members: &Members<'a>, fields: Pairs<'a>) -> Result<Statement<'a>, String> {
    // A search that found nothing gives -1.
    let is_not_found = members.get("start").text().strip_prefix('-').and_then(whole_number) == Some(1);
    Ok(Statement {
        property: members.required("property")?.into(),
        value: members.scalar("value")?.ok_or_else(|| members.lacks("value"))?.into(),
        quote: members.optional("quote")?.into(),
        source: members.optional("source")?.into(),
        subject: members.optional("subject")?.into(),
        start: if is_not_found { None } else { members.count("start")? },
        fields,
        ..Statement::default()
    })
}

impl<'a> Statement<'a> {
    fn restore(item: &'a Json<'a>) -> Result<Self, String> {
        let members = Members::of(item, "item", MEMBERS)?;
        let (path, element) = (members.optional("path")?, members.count("element")?.unwrap_or(0));
        if !path.is_char_boundary(element as usize) {
            return Err("the item's `element` is no part of its `path`".into());
        }
        let is_searched = *members.get("searched") == Json::Bool(true);
        Ok(Self { path: path.into(), element, is_searched, ..statement(&members, members.fields())? })
    }

    /// The members that a claim event has for it.
    pub fn to_json(&self) -> Json<'_> {
        Json::object([
            ("property", (*self.property).into()),
            ("value", (*self.value).into()),
            ("quote", Json::filled(&self.quote)),
            ("source", Json::filled(&self.source)),
            ("subject", Json::filled(&self.subject)),
            ("start", self.start.map(|start| start as usize).into()),
            ("fields", fields_object(&self.fields)),
            ("path", Json::filled(&self.path)),
            ("element", (self.element > 0).then_some(self.element as usize).into()),
            ("searched", self.is_searched.then_some(Json::Bool(true)).into()),
        ])
    }
}

fn fields_object<'a>(fields: &'a Pairs) -> Json<'a> {
    let members = fields.chunk_by(|a, b| a.0 == b.0).map(|same| {
        let value = match same {
            [(_, only)] => Json::from(&**only),
            _ => Json::List(same.iter().map(|(_, value)| Json::from(&**value)).collect()),
        };
        (Cow::Borrowed(&*same[0].0), value)
    });
    if fields.is_empty() { Json::Null } else { Json::Object(members.collect()) }
}

//! A [`Reading`] as JSON. A receipt carries it where our own shape does not tell how to read the reply,
//! so that an imported log needs no mapping and still has the raw reply.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Item, Reading, Statement, Wrappings};
use crate::files::Json;
use crate::log::members::{Members, Pairs, whole_number};
use crate::records::{Leaf, Tree};

const MEMBERS: &[&str] =
    &["property", "value", "quote", "source", "subject", "start", "path", "element", "searched", "caveat"];

/// On a receipt: its reply as a mapping or a provider's format has read it.
pub const READING: &str = "_reading";

impl<'a> Reading<'a> {
    /// Each item is an object for a claim, null for nothing found, or the cause for a bad item.
    pub fn store(&self) -> Json<'_> {
        let items = self.items.iter().map(|item| match item {
            Item::Claim(statement) => statement.to_json(),
            Item::Nothing => Json::Null,
            Item::Bad(cause) => cause.as_str().into(),
        });
        Json::object([
            ("items", Json::List(items.collect())),
            ("unwrapped", Json::List(self.wrappings.names().map(Json::from).collect())),
            ("fault", self.fault.as_deref().into()),
            ("record", self.record.as_deref().map(Tree::store).into()),
        ])
    }

    pub fn stored_in<'s>(&'s self, receipt: &'s Json) -> Json<'s> {
        let mut receipt = receipt.borrowed();
        receipt.set(READING, self.store());
        receipt
    }

    pub fn restore(stored: &'a Json<'a>) -> Result<Self, String> {
        let Json::List(items) = stored.get("items") else { return Err(format!("`{READING}` lacks `items`")) };
        let record = Tree::restore(stored.get("record"));
        // A record has an item for each leaf, in their order.
        let mut leaves = record.as_ref().map_or(Ok(Vec::new()), Tree::leaves)?.into_iter();
        let item = |item: &'a Json<'a>| match (item, leaves.next()) {
            (Json::Null, _) => Ok(Item::Nothing),
            (Json::Text(cause), _) => Ok(Item::Bad(cause.to_string())),
            (_, leaf) => Statement::restore(item, leaf).map(Item::Claim),
        };
        let has = |name| stored.get("unwrapped").elements().iter().any(|taken| taken.text() == name);
        let items = items.iter().map(item).collect::<Result<_, _>>()?;
        Ok(Self {
            items,
            wrappings: Wrappings { fence: has("fence"), prose: has("prose"), think: has("think") },
            fault: stored.get("fault").scalar().map(str::to_owned),
            beside: Vec::new(),
            record: record.map(Arc::new),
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
    fn restore(item: &'a Json<'a>, leaf: Option<Leaf>) -> Result<Self, String> {
        let members = Members::of(item, "item", MEMBERS)?;
        let path = leaf.map(|leaf| Arc::new(leaf.path));
        if members.optional("path")? != path.as_ref().map(|path| path.pointer()).unwrap_or_default() {
            return Err("the item's `path` is not that of its leaf in the `record`".into());
        }
        let is_searched = *members.get("searched") == Json::Bool(true);
        let caveat = members.filled("caveat")?.map(str::parse).transpose();
        let caveat = caveat.map_err(|_| "the item's `caveat` is not known to this version")?;
        Ok(Self { path, is_searched, caveat, ..statement(&members, members.fields())? })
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
            ("path", self.path.as_ref().map(|path| path.pointer()).into()),
            ("element", self.path.as_ref().map(|path| path.element().len()).filter(|&it| it > 0).into()),
            ("searched", self.is_searched.then_some(Json::Bool(true)).into()),
            ("caveat", self.caveat.map(<&str>::from).into()),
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

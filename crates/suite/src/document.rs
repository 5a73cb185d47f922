//! A TOML document as a tree that knows its lines, and keeps numbers as they were written.

use deciding::files::Fault;
use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use words::{listed, nearest};

#[derive(Clone, Debug)]
pub struct Node {
    pub line: u32,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Text(String),
    /// A number, a truth value or a time, which has no quotes around it.
    Bare(String),
    List(Vec<Node>),
    /// In written order.
    Table(Vec<(String, Node)>),
}

/// Line endings become `\n`, also inside texts, so that a checkout's settings change no verdict.
pub fn parse(text: &str) -> Result<Node, Fault> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let reader = Reader { line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect(), text: &text };
    match DeTable::parse(&text) {
        Ok(table) => Ok(Node { line: 1, content: reader.table(table.get_ref()) }),
        Err(error) => Err(Fault::at(
            reader.line(error.span().unwrap_or_default().start),
            format!("this is not TOML: {}", error.message()),
        )),
    }
}

struct Reader<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
}

impl Reader<'_> {
    fn line(&self, offset: usize) -> u32 {
        1 + self.line_ends.partition_point(|&end| end < offset) as u32
    }

    fn table(&self, table: &DeTable) -> Content {
        let mut members: Vec<_> = table.iter().collect();
        members.sort_by_key(|(name, _)| name.span().start);
        Content::Table(
            members.iter().map(|(name, value)| (name.get_ref().to_string(), self.node(value))).collect(),
        )
    }

    fn node(&self, value: &Spanned<DeValue>) -> Node {
        let written = &self.text[value.span()];
        let content = match value.get_ref() {
            DeValue::String(text) => Content::Text(text.to_string()),
            DeValue::Array(items) => Content::List(items.iter().map(|item| self.node(item)).collect()),
            DeValue::Table(table) => self.table(table),
            _ => Content::Bare(written.to_owned()),
        };
        let starts_below = written.starts_with("'''\n") || written.starts_with("\"\"\"\n");
        Node { line: self.line(value.span().start) + u32::from(starts_below), content }
    }
}

impl Node {
    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault::at(self.line, cause)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Content::Table(members) = &self.content else { return None };
        members.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// `what` names this node in a message.
    pub fn text(&self, what: &str) -> Result<&str, Fault> {
        match &self.content {
            Content::Text(text) | Content::Bare(text) => Ok(text),
            _ => Err(self.fault(format!("{what} must be a text or a number"))),
        }
    }

    /// The items of the list under `key`. Anything else counts as a list of one.
    pub fn items(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::as_list)
    }

    pub fn as_list(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn texts(&self, key: &str) -> Result<Vec<&str>, Fault> {
        self.items(key).iter().map(|item| item.text(&format!("each of `{key}`"))).collect()
    }

    pub fn members(&self, what: &str) -> Result<&[(String, Self)], Fault> {
        match &self.content {
            Content::Table(members) => Ok(members),
            _ => Err(self.fault(format!("{what} must be a table, as in `{{ key = \"value\" }}`"))),
        }
    }

    /// The members of the table under `key`, if there is one.
    pub fn entries(&self, key: &str) -> Result<&[(String, Self)], Fault> {
        self.get(key).map_or(Ok(&[]), |table| table.members(&format!("`{key}`")))
    }

    /// Fails unless this is a table with none but these keys.
    pub fn allow(&self, what: &str, keys: &[&str]) -> Result<(), Fault> {
        let stray = self.members(what)?.iter().find(|(name, _)| !keys.contains(&name.as_str()));
        let Some((name, value)) = stray else { return Ok(()) };
        let hint = match nearest(name, keys.iter().copied()) {
            Some(key) => format!("did you mean `{key}`?"),
            None => format!("it can have {}", listed(keys)),
        };
        Err(value.fault(format!("{what} has no key `{name}`; {hint}")))
    }

    /// The cells of a row that is written as a list, as a table by column name, or as its only cell.
    pub fn cells(&self, relation: &str, columns: &[&str]) -> Result<Vec<&str>, Fault> {
        let what = format!("a row of `{relation}`");
        let cells: Vec<&Self> = if let Content::Table(_) = self.content {
            self.allow(&what, columns)?;
            columns.iter().filter_map(|column| self.get(column)).collect()
        } else {
            self.as_list().iter().collect()
        };
        if cells.len() != columns.len() {
            return Err(self.fault(format!("{what} needs a cell for each of {}", listed(columns))));
        }
        cells.into_iter().map(|cell| cell.text("a cell")).collect()
    }

    /// On one line.
    pub fn to_json(&self) -> String {
        match &self.content {
            Content::Bare(text) if serde_json::from_str::<Json>(text).is_ok() => text.clone(),
            Content::Text(text) | Content::Bare(text) => Json::from(text.as_str()).to_string(),
            Content::List(items) => {
                format!("[{}]", items.iter().map(Self::to_json).collect::<Vec<_>>().join(","))
            }
            Content::Table(members) => {
                let member =
                    |(name, value): &(String, Self)| format!("{}:{}", Json::from(&**name), value.to_json());
                format!("{{{}}}", members.iter().map(member).collect::<Vec<_>>().join(","))
            }
        }
    }

    /// Adds a member to a table, unless it has one of that name.
    pub fn fill(&mut self, key: &str, content: Content) {
        if let (None, Content::Table(members)) = (self.get(key).map(drop), &mut self.content) {
            members.push((key.to_owned(), Self { line: self.line, content }));
        }
    }
}

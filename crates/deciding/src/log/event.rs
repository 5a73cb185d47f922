//! Checks one event by itself. What only other events can tell is left to `repeats` and `resolve`.

use std::borrow::Cow;

use data_encoding::HEXLOWER;
use jiff::Timestamp;
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::identity::{self, Digest};
use super::members::{Members, Pairs};
use super::model::{Expects, Origin, ReceiptStatus};
use super::reply::{READING, Reading, Statement, statement};
use super::source::SourceBody;
use super::source_file::Folders;
use crate::files::Json;

/// On a request whose `prompt` is a hash: the prompt's first words.
pub const PROMPT_START: &str = "_prompt_start";

/// On a claim: why it is a bad item.
pub const FAULT: &str = "_fault";

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Source,
    Request,
    Receipt,
    Claim,
    Answer,
}

impl Kind {
    /// The members that mean something on an event of this kind.
    #[rustfmt::skip]
    pub fn members(self) -> &'static [&'static str] {
        match self {
            Self::Source => &["type", "id", "text", "path", "base64", "kind", "revision", "sha256", "at"],
            Self::Request => &[
                "type", "id", "inputs", "subject", "tool", "model", "prompt", "args", "expects", "attempt",
                "retry_of", "at",
            ],
            Self::Receipt => &["type", "request", "status", "reply", "error", "model", "at"],
            Self::Claim => &[
                "type", "id", "property", "value", "quote", "source", "revision", "subject", "request", "start",
                "origin",
            ],
            Self::Answer => &["type", "question", "key", "answer", "by", "request", "at"],
        }
    }
}

/// A well-formed event. Text that is absent is empty.
pub struct Event<'a> {
    pub digest: Digest,
    pub at: Option<Timestamp>,
    pub fields: Pairs<'a>,
    pub body: Body<'a>,
}

pub enum Body<'a> {
    Source(SourceBody<'a>),
    Request(RequestBody<'a>),
    Receipt(ReceiptBody<'a>),
    Claim(ClaimBody<'a>),
    Answer(AnswerBody<'a>),
}

pub struct RequestBody<'a> {
    pub id: &'a str,
    pub inputs: Option<Vec<(&'a str, &'a str)>>,
    pub subject: &'a str,
    pub tool: &'a str,
    pub model: &'a str,
    pub prompt: Cow<'a, str>,
    pub expects: Expects,
    pub attempt: u32,
    pub retry_of: &'a str,
}

pub struct ReceiptBody<'a> {
    pub request: &'a str,
    pub status: ReceiptStatus,
    pub reply: Option<Cow<'a, str>>,
    /// The reply read as claims, before it is known whether its request expects any.
    pub reading: Option<Reading<'a>>,
    /// Whether the reading came with the receipt, rather than from the reply itself.
    pub is_reading_given: bool,
    pub error: Cow<'a, str>,
    pub model: &'a str,
}

impl ReceiptBody<'_> {
    /// The reply, if it is a text from which the reading was made.
    pub fn text_as_read(&self) -> Option<&str> {
        self.reply
            .as_ref()
            .filter(|reply| !self.is_reading_given && matches!(reply, Cow::Borrowed(_)))
            .map(|it| &**it)
    }
}

pub struct ClaimBody<'a> {
    pub id: Cow<'a, str>,
    pub request: &'a str,
    pub revision: &'a str,
    pub origin: Origin,
    pub statement: Statement<'a>,
    pub fault: Option<&'a str>,
}

pub struct AnswerBody<'a> {
    pub question: &'a str,
    pub key: Pairs<'a>,
    pub answer: &'a str,
    pub by: &'a str,
    pub request: &'a str,
}

impl<'a> Event<'a> {
    /// Fails with the cause that makes this a bad line. A receipt may come with its `reading`.
    pub fn check(
        object: &'a Json<'a>,
        reading: Option<Reading<'a>>,
        folders: Folders,
    ) -> Result<Self, String> {
        // What a reply repeats is the model's fault, which stops no run.
        let mut ours = object.members().iter().filter(|(name, _)| name != "reply");
        if let Some(key) = object.own_repeated_key().or_else(|| ours.find_map(|(_, it)| it.repeated_key())) {
            return Err(format!("the key `{key}` is repeated"));
        }
        let untyped = Members::of(object, "event", if object.has("type") { &[] } else { &["type"] })?;
        let kind: Kind = untyped.choice("type")?.ok_or_else(|| untyped.lacks("type"))?;
        let members = Members::of(object, kind.into(), kind.members())?;
        let at = if kind == Kind::Claim { None } else { members.time("at")? };
        let mut fields = members.fields();
        let digest_of = |it: &Json| {
            identity::of_members(it, |name| name == READING || name == FAULT || !name.starts_with('_'))
        };
        let (digest, body) = match kind {
            Kind::Source => {
                let source = SourceBody::check(&members, &fields, folders)?;
                let at = at.map(|at| at.to_string()).unwrap_or_default();
                (identity::of_texts([&*HEXLOWER.encode(&source.content), &at]), Body::Source(source))
            }
            Kind::Request => {
                fields.extend(object.has("args").then(|| ("args".into(), members.get("args").to_text())));
                fields.extend(members.filled(PROMPT_START)?.map(|words| (PROMPT_START.into(), words.into())));
                fields.sort_by(|a, b| a.0.cmp(&b.0));
                (digest_of(object), Body::Request(request(&members)?))
            }
            // A receipt is the same one whether its reading was just made or is stored in it.
            Kind::Receipt => {
                let stored = reading.as_ref().map(|reading| reading.stored_in(object));
                (digest_of(stored.as_ref().unwrap_or(object)), Body::Receipt(receipt(&members, reading)?))
            }
            Kind::Claim => {
                let digest = digest_of(object);
                (digest, Body::Claim(claim(&members, std::mem::take(&mut fields), &digest)?))
            }
            Kind::Answer => (digest_of(object), Body::Answer(answer(&members)?)),
        };
        Ok(Self { digest, at, fields, body })
    }
}

fn request<'a>(members: &Members<'a>) -> Result<RequestBody<'a>, String> {
    let input = |input| {
        let input = Members::of(input, "input", &["source", "revision"])?;
        Ok::<_, String>((input.required("source")?, input.optional("revision")?))
    };
    let inputs = match members.get("inputs") {
        Json::Null => None,
        Json::List(inputs) if inputs.iter().all(Json::is_object) => {
            Some(inputs.iter().map(input).collect::<Result<_, _>>()?)
        }
        _ => return Err(r#"`inputs` must be a list like `[{"source": "cv"}]`"#.into()),
    };
    Ok(RequestBody {
        id: members.required("id")?,
        inputs,
        subject: members.optional("subject")?,
        tool: members.optional("tool")?,
        model: members.optional("model")?,
        prompt: members.get("prompt").to_text(),
        expects: members.choice("expects")?.unwrap_or(Expects::Claims),
        attempt: members.count("attempt")?.unwrap_or(1),
        retry_of: members.optional("retry_of")?,
    })
}

fn receipt<'a>(members: &Members<'a>, given: Option<Reading<'a>>) -> Result<ReceiptBody<'a>, String> {
    let status = members.choice("status")?.ok_or_else(|| members.lacks("status"))?;
    let is_cut = status == ReceiptStatus::Truncated;
    let reply = members.get("reply");
    let reply = (!reply.is_null()).then(|| reply.to_text());
    let is_reading_given = given.is_some() || !members.get(READING).is_null();
    let reading = match (members.get(READING), &reply) {
        _ if status != ReceiptStatus::Succeeded && !is_cut => None,
        _ if given.is_some() => given,
        (Json::Null, None) => None,
        (Json::Null, Some(Cow::Borrowed(reply))) => Some(Reading::of(reply, is_cut)),
        (Json::Null, Some(Cow::Owned(_))) => Some(Reading::of_json(members.get("reply").borrowed())),
        (stored, _) => Some(Reading::restore(stored)?),
    };
    Ok(ReceiptBody {
        request: members.required("request")?,
        status,
        reply,
        reading,
        is_reading_given,
        error: members.get("error").to_text(),
        model: members.optional("model")?,
    })
}

fn claim<'a>(members: &Members<'a>, fields: Pairs<'a>, digest: &Digest) -> Result<ClaimBody<'a>, String> {
    Ok(ClaimBody {
        id: members.filled("id")?.map_or_else(|| identity::made_up_id("claim", digest).into(), Cow::Borrowed),
        request: members.optional("request")?,
        revision: members.optional("revision")?,
        origin: members
            .choice_among("origin", &[Origin::Model, Origin::Fallback, Origin::Person])?
            .unwrap_or(Origin::Model),
        statement: statement(members, fields)?,
        fault: members.filled(FAULT)?,
    })
}

fn answer<'a>(members: &Members<'a>) -> Result<AnswerBody<'a>, String> {
    let key = members.get("key");
    if !key.is_object() || key.children().any(|cell| cell.is_list() || cell.is_object()) {
        return Err("`key` must be an object with a text or a number for each column".into());
    }
    let mut key: Pairs =
        key.members().iter().map(|(name, cell)| ((&**name).into(), cell.text().into())).collect();
    key.sort();
    Ok(AnswerBody {
        question: members.required("question")?,
        key,
        answer: members.required("answer")?,
        by: members.required("by")?,
        request: members.optional("request")?,
    })
}

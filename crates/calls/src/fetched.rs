//! Makes a source of a tool's reply, for a call that `expects "source"`.

use datalog::check::Relation;
use deciding::Error;
use deciding::files::Json;
use deciding::log::{Log, ReceiptStatus, Request};
use deciding::verdicts::calls::CALL;
use hashbrown::HashSet;

use crate::config::{Tool, Way};

/// The field of a request that names the source which its reply becomes.
pub const MAKES_SOURCE: &str = "makes_source";

/// The id of the source that a row asks for. The call's name comes first, since a model may have chosen the rest,
/// and must not be able to replace any other source.
pub fn source_id(call: &Relation, row: &Json, tool: &Tool) -> Result<Option<String>, Error> {
    if call.clause("expects") != Some("source") {
        return Ok(None);
    }
    if tool.settings.has("model") || matches!(tool.way, Way::Endpoint(_)) {
        return Err(Error::input(format!(
            "`{}` expects a source, but the tool `{}` is a model, whose words are no evidence",
            call.name, tool.name
        )));
    }
    // Another attempt gives another revision of the same source.
    let naming = call.column_names().filter(|column| !["attempt", "retry_of"].contains(column));
    let cells = Vec::from_iter(naming.map(|column| row.get(column).to_text()));
    Ok(Some(format!("{}:{}", call.name, cells.join(":"))))
}

/// Its kind is the name of its call.
pub fn source_event(id: &str, call: &str, reply: &str, at: &str) -> Json<'static> {
    let members = [("type", "source"), ("id", id), ("kind", call), ("at", at), ("text", reply)];
    Json::object(members.map(|(name, text)| (name, text.into()))).owned()
}

/// The sources that a run ended too soon to write after their receipts.
pub fn unwritten_sources<'a>(
    requests: impl Iterator<Item = &'a Request>,
    log: &'a Log,
) -> Vec<Json<'static>> {
    let requests: Vec<&Request> =
        requests.filter(|it| !log.field(&it.fields, MAKES_SOURCE).is_empty()).collect();
    let kinds: HashSet<&str> = requests.iter().map(|request| log.field(&request.fields, CALL)).collect();
    let fetched = log.sources.iter().filter(|source| kinds.contains(log.text(source.kind)));
    let written: HashSet<_> =
        fetched.map(|source| (log.text(source.id), source.text.as_deref().ok())).collect();
    let unwritten = |request: &Request| {
        let receipt =
            request.receipt.as_ref().filter(|receipt| receipt.status == ReceiptStatus::Succeeded)?;
        let (id, reply) =
            (log.field(&request.fields, MAKES_SOURCE), receipt.reply.as_deref().unwrap_or_default());
        let (call, at) = (log.field(&request.fields, CALL), receipt.at?.to_string());
        (!reply.is_empty() && !written.contains(&(id, Some(reply))))
            .then(|| source_event(id, call, reply, &at))
    };
    requests.into_iter().filter_map(unwritten).collect()
}

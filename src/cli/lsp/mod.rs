//! `lsp`: a language server for rule files. This file speaks the protocol, `document` counts places the way it
//! does, and `features` asks the library.

mod document;
mod features;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;

use clap::Args;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Exit, Failure};
use document::Buffer;

/// Serve errors, hovers, definitions, completions and formatting to an editor
#[derive(Args)]
#[command(after_help = "\
Example, as an editor starts it:
  groundrules lsp")]
pub struct Lsp {
    /// Speak over standard input and output, as it always does; some editors pass this flag
    #[arg(long)]
    stdio: bool,
}

struct Server {
    connection: Connection,
    /// By URI.
    documents: BTreeMap<String, Buffer>,
    /// The documents whose diagnostics are out of date.
    stale: BTreeSet<String>,
    /// Holds a copy of each pack that the editor is sent into.
    packs: TempDir,
}

impl Lsp {
    pub fn run(self) -> Result<Exit, Failure> {
        serve().map_err(|cause| Failure::new(format!("the language server stopped: {cause}")))
    }
}

fn serve() -> Result<Exit, Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(json!({
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "hoverProvider": true,
        "definitionProvider": true,
        "completionProvider": {"triggerCharacters": ["{"]},
        "documentFormattingProvider": true,
    }))?;
    let (documents, stale) = Default::default();
    let exit =
        Server { connection, documents, stale, packs: TempDir::with_prefix("groundrules-")? }.listen()?;
    threads.join()?;
    Ok(exit)
}

impl Server {
    fn listen(mut self) -> Result<Exit, Box<dyn Error>> {
        while let Ok(message) = self.connection.receiver.recv() {
            match message {
                Message::Request(request) if self.connection.handle_shutdown(&request)? => {
                    return Ok(Exit::Done);
                }
                Message::Request(request) => self.connection.sender.send(self.answer(request).into())?,
                Message::Notification(notification) => self.hear(notification),
                Message::Response(_) => {}
            }
            // While keystrokes wait, there is no use in checking the text before them.
            while self.connection.receiver.is_empty()
                && let Some(uri) = self.stale.pop_first()
            {
                let own =
                    self.documents.get(&uri).filter(|document| !document.path.starts_with(self.packs.path()));
                let params =
                    json!({"uri": uri, "diagnostics": own.map_or_else(Vec::new, features::diagnostics)});
                self.connection
                    .sender
                    .send(Notification::new("textDocument/publishDiagnostics".into(), params).into())?;
            }
        }
        // The protocol wants the status 1 where the editor leaves without `shutdown`.
        Ok(Exit::GateTripped)
    }

    fn hear(&mut self, Notification { method, params }: Notification) {
        let Some(uri) = params["textDocument"]["uri"].as_str() else { return };
        let changed = params["contentChanges"].as_array().and_then(|changes| changes.last());
        match (method.as_str(), changed.unwrap_or(&params["textDocument"])["text"].as_str()) {
            ("textDocument/didOpen" | "textDocument/didChange", Some(text)) => {
                self.documents.insert(uri.to_owned(), Buffer::new(uri, text));
            }
            ("textDocument/didClose", _) => _ = self.documents.remove(uri),
            // Any other may use it, and reads it from the disk.
            ("textDocument/didSave", _) => self.stale.extend(self.documents.keys().cloned()),
            _ => return,
        }
        self.stale.insert(uri.to_owned());
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let document = params["textDocument"]["uri"].as_str().and_then(|uri| self.documents.get(uri));
        let at = document.map(|document| (document, document.offset(&params["position"])));
        let result: Option<Value> = match method.as_str() {
            "textDocument/hover" => at.and_then(features::hover),
            "textDocument/definition" => at.and_then(|at| features::definition(at, self.packs.path())),
            "textDocument/completion" => at.map(features::completions),
            "textDocument/formatting" => document.and_then(features::formatting),
            _ => {
                return Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("`{method}` is not served"),
                );
            }
        };
        Response::new_ok(id, result)
    }
}

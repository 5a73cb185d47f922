//! Serves the report's page with a document at a time, records people's answers, and judges records for other programs.
//!
//! `http` takes requests within limits, the `guard` lets in those with the token, and `routes` hands each to the `desk`
//! or to `check`. No request names a file: a document is known by its id in the log.

#![allow(clippy::disallowed_types, reason = "it listens on a socket")]

mod check;
mod desk;
mod fault;
mod guard;
mod http;
mod routes;

use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;

use deciding::{Error, Evaluation, Input, Options, Policy};
use report::ReportSettings;
use words::describe;

use desk::Desk;
use guard::Guard;
use routes::Routes;

/// What to serve.
pub struct Batch {
    pub policy: Policy,
    /// They are read again when another program has added to the ledger.
    pub logs: Vec<Input>,
    pub options: Options,
    /// It takes the answers, and is made with the first.
    pub ledger: PathBuf,
    pub page: ReportSettings,
}

/// Who may ask.
pub struct Access {
    pub address: SocketAddr,
    /// The names of hosts that a request may have, beside `localhost` and numbers.
    pub names: Vec<String>,
    /// By default it is drawn at random.
    pub token: Option<String>,
}

/// It listens, but does not answer yet.
pub struct Server {
    listener: TcpListener,
    url: String,
    guard: Guard,
}

impl Batch {
    /// Judges the logs with the answers so far.
    pub fn judge(&self) -> Result<Evaluation, Error> {
        let ledger = Some(&self.ledger)
            .filter(|ledger| ledger.exists() && !self.options.read.answers.contains(ledger));
        self.policy.evaluate(&self.logs, &ledger.into_iter().fold(self.options.clone(), Options::answers))
    }
}

impl Server {
    pub fn listen(Access { address, names, token }: Access) -> Result<Self, Error> {
        let failed = |error| Error::input(format!("cannot listen on {address}: {}", describe(&error)));
        let listener = TcpListener::bind(address).map_err(failed)?;
        let token = token.map_or_else(guard::new_token, guard::checked_token)?;
        let url = format!("http://{}/?token={token}", listener.local_addr().map_err(failed)?);
        Ok(Self { listener, url, guard: Guard::new(&token, names) })
    }

    /// Judges `batch`, calls `ready` with the page's address and the verdicts, and answers until the process ends.
    pub fn serve(
        self,
        batch: Batch,
        ready: impl FnOnce(&str, &Evaluation),
        tell: fn(String),
    ) -> Result<(), Error> {
        let (desk, evaluation) = Desk::open(batch, tell)?;
        ready(&self.url, &evaluation);
        drop(evaluation);
        let served = http::serve(self.listener, self.guard, Routes(desk));
        served.map_err(|error| Error::input(format!("cannot serve: {}", describe(&error))))
    }
}

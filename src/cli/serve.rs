//! `serve`: the review of a batch in a browser, and verdicts on records over HTTP.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use clap::Args;
use groundrules::Evaluation;
use server::{Access, Batch, Server};
use words::counted;

use super::args::{Shared, inputs};
use super::report::PageArgs;
use super::{Exit, Failure, keeping, output};

/// Where a service keeps a token that stays the same. A flag would show in the list of processes.
const TOKEN: &str = "GROUNDRULES_TOKEN";

/// Review a batch in the browser, and judge records over HTTP
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules serve invoice.json --against invoice.pdf --answers answers.jsonl
  GROUNDRULES_TOKEN=a-long-secret-of-yours groundrules serve --port 8080

Its first line is the page's address. Without --answers, answers go to answers.jsonl.")]
pub struct Serve {
    /// Logs, read as one
    #[arg(value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The port to listen on; 0 takes a free one
    #[arg(long, value_name = "N", default_value_t)]
    port: u16,
    /// The address to listen on
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// A name under which clients reach the server, beside localhost and its numbers (repeatable)
    #[arg(long, value_name = "HOST")]
    name: Vec<String>,
    #[command(flatten)]
    page: PageArgs,
    #[command(flatten)]
    shared: Shared,
}

impl Serve {
    pub fn run(mut self) -> Result<Exit, Failure> {
        if self.logs.iter().any(|log| log == Path::new("-")) {
            return Err(Failure::new("`serve` may read the logs again, so name their files"));
        }
        let ledger = self.shared.log.ledger().cloned().unwrap_or_else(|| keeping::LEDGER.into());
        self.shared.log.refuse_sheets()?;
        keeping::check_ledger(&ledger, false, &self.shared)?;
        let address = SocketAddr::new(self.host, self.port);
        let server = Server::listen(Access { address, names: self.name, token: std::env::var(TOKEN).ok() })?;
        let (policy, options) = (self.shared.policy()?, self.shared.options()?);
        let mut batch = Batch {
            policy,
            options,
            logs: inputs(&self.logs),
            ledger: ledger.clone(),
            page: Default::default(),
        };
        if self.shared.log.answers.is_empty() {
            self.shared.log.answers.push(ledger.clone());
        }
        batch.page = self.page.settings(&self.logs, &self.shared)?;
        if self.page.sample.is_some() {
            batch.page.sample = self.page.sample_of(&batch.judge()?, &self.shared)?;
        }
        batch.page.is_served = true;
        let ready = |url: &str, evaluation: &Evaluation| {
            _ = output::print(|out| writeln!(out, "{url}"));
            evaluation.warnings().iter().for_each(output::warning);
            if !self.host.is_loopback() {
                output::warning("other machines can reach this address, and HTTP is not encrypted");
            }
            let claims = counted(evaluation.statuses().len(), "claim");
            output::note(format!(
                "serving {claims}, with answers in {}; Ctrl-C stops",
                output::shell_word(&ledger)
            ));
        };
        server.serve(batch, ready, output::warning)?;
        Ok(Exit::Done)
    }
}

//! `verify`: checks a ledger's chain, and derives its verdicts again without any tool.

use std::path::PathBuf;

use clap::Args;
use groundrules::compare::differences;
use groundrules::ledger::{Verification, verify};
use words::counted;
use words::page::{BAD, GOOD, Page, paint};

use super::args::Shared;
use super::{Exit, Failure, output};

const MOST_DIFFERENCES: usize = 20;

/// Check a ledger's hash chain, and derive its verdicts again without any tool
#[derive(Args)]
#[command(after_help = "\
Examples:
  groundrules verify ledger.jsonl
  groundrules verify ledger.jsonl --rules policy.dl --verdicts verdicts.csv --head 9f2c41d07be3a655")]
pub struct Verify {
    /// The ledger
    ledger: PathBuf,
    /// Verdicts that `eval -o` wrote as CSV or JSON, which must be the same again
    #[arg(long, value_name = "FILE")]
    verdicts: Option<PathBuf>,
    /// A head that you noted earlier, or its first 16 digits: it shows that no line was cut off the end
    #[arg(long, value_name = "HASH", value_parser = hash_start)]
    head: Option<String>,
    #[command(flatten)]
    shared: Shared,
}

impl Verify {
    pub fn run(self) -> Result<Exit, Failure> {
        let mut page = Page::default();
        match verify(&self.ledger, self.head.as_deref().unwrap_or_default())? {
            Verification::Broken(fault) => return failed(page, &[fault]),
            Verification::Intact { events, head, .. } => {
                page.line(0, [paint(GOOD, format!("the chain of {} is intact", counted(events, "event")))]);
                page.text(0, format!("head {head}"));
            }
        }
        let evaluation = self.shared.judge(std::slice::from_ref(&self.ledger)).inspect_err(|_| {
            _ = output::print_page(&page);
        })?;
        let claims = evaluation.summary().counts.claims;
        let (total, accepted, refused) = (counted(claims.total(), "claim"), claims.accepted, claims.refused);
        page.text(0, format!("{total}: {accepted} accepted, {refused} refused, {} unknown", claims.unknown));
        if let Some(path) = &self.verdicts {
            let differences = differences(path, &evaluation)?;
            if !differences.is_empty() {
                return failed(page, &differences);
            }
            page.line(0, [paint(GOOD, format!("the verdicts are those of {}", path.display()))]);
        }
        output::print_page(&page)?;
        Ok(Exit::after(evaluation.database()))
    }
}

fn hash_start(text: &str) -> Result<String, &'static str> {
    let is_hash = (16..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash.then(|| text.to_ascii_lowercase()).ok_or("a head has 16 to 64 hexadecimal digits")
}

fn failed(mut page: Page, faults: &[String]) -> Result<Exit, Failure> {
    faults.iter().take(MOST_DIFFERENCES).for_each(|fault| page.line(0, [paint(BAD, fault)]));
    if faults.len() > MOST_DIFFERENCES {
        page.text(0, format!("and {} more", faults.len() - MOST_DIFFERENCES));
    }
    output::print_page(&page).map(|()| Exit::GateTripped)
}

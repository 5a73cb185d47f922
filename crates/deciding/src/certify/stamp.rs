//! What a sample was drawn from, and how. Each row of a sheet has it, so that no sorting or filtering loses it.

use std::fmt;

use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};

use crate::{Evaluation, GroupBy, Status};

/// How many digits of a hash it keeps.
const DIGITS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// For each group.
    pub size: usize,
    pub seed: u64,
    pub by: Option<GroupBy>,
    pub accepted: usize,
    log: String,
    rules: String,
    /// Covers all of the above, and which claims were accepted.
    check: String,
}

impl Stamp {
    pub fn new(size: usize, seed: u64, by: Option<GroupBy>, evaluation: &Evaluation) -> Self {
        let (database, log) = (evaluation.database(), evaluation.log());
        let rules = short(&database.host.tables.sha256_with(database.program(), &log.symbols));
        let unchecked =
            Self { size, seed, by, accepted: 0, log: short(&log.sha256), rules, check: String::new() };
        unchecked.with_claims_of(evaluation)
    }

    fn with_claims_of(self, evaluation: &Evaluation) -> Self {
        let accepted = || evaluation.statuses().filter(|&(_, status)| status == Status::Accepted);
        let unchecked = Self { accepted: accepted().count(), check: String::new(), ..self };
        let add = |all: Sha256, (id, _)| all.chain_update(id).chain_update([0]);
        let check = accepted().fold(Sha256::new_with_prefix(unchecked.to_string()), add).finalize();
        Self { check: short(&HEXLOWER.encode(&check)), ..unchecked }
    }

    /// Reads what it displays as.
    pub fn parse(text: &str) -> Option<Self> {
        let part =
            |name: &str| text.split_whitespace().find_map(|part| part.strip_prefix(name)?.strip_prefix('='));
        Some(Self {
            size: part("size")?.parse().ok()?,
            seed: part("seed")?.parse().ok()?,
            by: part("by").map(str::parse).transpose().ok()?,
            accepted: part("accepted")?.parse().ok()?,
            log: part("log")?.to_owned(),
            rules: part("rules")?.to_owned(),
            check: part("check")?.to_owned(),
        })
    }

    /// All that the lots depend on. The size is not, so a larger sample starts with the smaller one.
    pub fn urn(&self) -> String {
        format!("{} {} {} ", self.seed, self.log, self.rules)
    }

    /// Fails unless the same draw can be made from this evaluation. The rules may differ, as each release's do,
    /// if they accept the very same claims.
    pub fn fit(&self, evaluation: &Evaluation) -> Result<(), String> {
        let now = Self::new(self.size, self.seed, self.by, evaluation);
        Err(if self.log != now.log {
            "the log has changed since the draw; name the logs and `--sources` that it was drawn from, or draw anew"
        } else if *self == self.clone().with_claims_of(evaluation) {
            return Ok(());
        } else if self.rules != now.rules {
            "the rules or their tables have changed since the draw, and accept other claims; name the same `--rules` and `--facts`, or draw anew"
        } else {
            "`drawn_from` was edited, or another version of groundrules accepted other claims; draw anew"
        }
        .to_owned())
    }
}

fn short(hash: &str) -> String {
    hash.chars().take(DIGITS).collect()
}

impl fmt::Display for Stamp {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { size, seed, by, accepted, log, rules, check } = self;
        let by = by.map(|by| format!(" by={}", <&str>::from(by))).unwrap_or_default();
        write!(
            formatter,
            "size={size}{by} seed={seed} accepted={accepted} log={log} rules={rules} check={check}"
        )
    }
}

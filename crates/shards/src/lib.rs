//! Judges a log that is too large for one machine, as stages between which somebody else moves rows.
//!
//! | stage | is given | finds | sends on |
//! | --- | --- | --- | --- |
//! | `split` | any lines | lines that are bad by themselves | each event, to the group of its id |
//! | `route` | a group of calls | conflicts, and each claim's subject | events, to their subjects' shards |
//! | `supply` | a group of sources | conflicts | sources, to the shards that want them |
//! | `judge` | a shard | verdicts | counts |
//! | `report` | all bad lines and counts | the summary | |
//!
//! Each stage reads its rows as a small log, with the code that reads any other. Each is a pure function,
//! so running it again does no harm. `Locality` proves that the policy cannot tell a shard from the whole.

mod elements;
mod judge;
pub mod portable;
mod report;
mod route;
mod row;
mod split;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use deciding::policy::Locality;
use deciding::{Error, Options, Policy};
use hashbrown::HashSet;
pub use report::{MOST_HASHED_EVENTS, MOST_REPORTS, log_sha256};
pub use row::{Role, Row};
use sha2::{Digest, Sha256};

/// The subject of the events that stand in for those of other shards. No shard owns it.
const ELSEWHERE: &str = "\u{e000}elsewhere";

/// What all stages of one run share.
pub struct Plan {
    policy: Arc<Policy>,
    locality: Locality,
    /// The number of groups in each stage.
    shards: u32,
    options: Options,
    /// The keys of the claims and requests that a conflict leaves out, which other groups cannot know.
    contested: HashSet<String>,
}

impl Plan {
    /// Fails if sharding could change a verdict of this policy.
    pub fn new(policy: Arc<Policy>, shards: u32, options: Options) -> Result<Self, Error> {
        let locality = Locality::by_subject(&policy)?;
        let unprompted = policy.evaluate(&[], &options)?;
        if let Some(claim) = unprompted.log().claims.first() {
            return Err(Error::input(format!(
                "{}: this rule makes a claim from tables alone, so no event leads to its partition; judge the log \
                 on one machine",
                unprompted.log().locate(claim.place)
            )));
        }
        Ok(Self { policy, locality, shards: shards.max(1), options, contested: HashSet::new() })
    }

    /// The plan for a second pass, once [`Self::screen`] has found conflicts.
    pub fn without(self, contested: Vec<String>) -> Self {
        Self { contested: contested.into_iter().collect(), ..self }
    }

    fn group_of(&self, key: impl AsRef<[u8]>) -> u32 {
        group_of(key, self.shards)
    }

    fn is_contested(&self, claim: &str) -> bool {
        !self.contested.is_empty() && self.contested.contains(&row::claim_key(claim))
    }
}

/// The same on every machine.
fn group_of(key: impl AsRef<[u8]>, groups: u32) -> u32 {
    let [a, b, c, d, ..]: [u8; 32] = Sha256::digest(key).into();
    u32::from_le_bytes([a, b, c, d]) % groups
}

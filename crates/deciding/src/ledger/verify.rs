//! Tells whether a ledger is what was written.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use words::{counted, describe};

use super::chain::{Break, Chain};
use crate::Error;
use crate::files::open_stream;

/// How a ledger's hash chain stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verification {
    /// A hash covers every line.
    #[non_exhaustive]
    Intact {
        /// How many events it has.
        events: usize,
        /// The hash of the last one.
        head: String,
    },
    /// What is wrong, with the file and the line.
    Broken(String),
}

/// Follows a ledger's chain. `head` is the start of a hash that it must pass through, and may be empty.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// use groundrules::ledger::{Verification, verify};
///
/// let found = verify("fixtures/released/v1/ledger/ledger.jsonl".as_ref(), "")?;
/// assert!(matches!(found, Verification::Intact { events: 23, .. }));
/// # Ok::<(), groundrules::Error>(())
/// ```
pub fn verify(ledger: &Path, head: &str) -> Result<Verification, Error> {
    let (name, mut chain, mut has_head) = (ledger.display(), Chain::default(), false);
    let stream = File::open(ledger).and_then(|file| open_stream(Box::new(file), None));
    let followed = stream
        .map_err(Break::from)
        .and_then(|stream| chain.follow(BufReader::new(stream), |hash| has_head |= hash.starts_with(head)));
    let (loose, first_loose) = (chain.loose_lines().len(), chain.loose_lines().next());
    Ok(Verification::Broken(match (followed, first_loose) {
        (Err(Break::Unreadable(error)), _) => {
            return Err(Error::input(format!("cannot read `{name}`: {}", describe(&error))));
        }
        (Err(Break::At { line, cause }), _) => format!("{name}:{line}: {cause}"),
        _ if !chain.torn.is_empty() => format!(
            "{name}:{}: this line was cut short; after a crash, the next `groundrules run` mends that",
            chain.torn_line()
        ),
        (_, Some(line)) => format!(
            "{name}:{line}: no hash covers {} from here on; if that is your own addition, the next \
                 `groundrules run` or `answer --ledger` adopts it",
            counted(loose, "event")
        ),
        _ if chain.events == 0 => format!("{name}: the ledger is empty"),
        _ if !has_head => format!(
            "{name}: `{head}` was never the head of these {}: the end was cut off, or the chain made anew",
            counted(chain.events, "event")
        ),
        _ => return Ok(Verification::Intact { events: chain.events, head: chain.head }),
    }))
}

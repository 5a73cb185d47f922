//! What keeps a report quick to make and to open, and the words for what that left out.
//! Work is counted, never timed, so the same input leaves out the same.

use deciding::Status;
use deciding::limits::MIB;
use words::counted;

/// How many claims a report holds, and as many questions, unless the user says otherwise.
pub const DEFAULT_CLAIMS: usize = 20_000;
/// Of a value, a quote, an id or any other text but a source's.
pub const MOST_CHARACTERS: usize = 4000;
pub const MOST_FIELDS: usize = 50;
/// Of each list of problems.
pub const MOST_PROBLEMS: usize = 500;
pub const MOST_BARS: usize = 12;
/// Of the sources that no claim in the report names.
pub const MOST_UNQUOTED_SOURCES: usize = 2000;
/// For whole sources, as much again for the passages around the quotes of the others, and again for their layout.
pub const SOURCE_BYTES: usize = 6 * MIB;
/// The bytes that the search for near misses may go through, over all quotes.
pub const NEAR_MISS_BYTES: usize = 2047 * MIB;
/// The bytes that pictures of pages take in the file together.
pub const PICTURE_BYTES: usize = 16 * MIB;
/// The leaves of all records. A record is shown whole or not at all.
pub const MOST_LEAVES: usize = 200_000;
/// The steps of all proofs together, and those of them that are like no other.
pub const PROOF_STEPS: usize = 3_000_000;
pub const DISTINCT_PROOF_STEPS: usize = 100_000;

/// How much of each kind is not in the report.
#[derive(Default)]
pub struct Omissions {
    pub claims: Vec<(Status, usize)>,
    pub questions: usize,
    pub proofs: usize,
    pub near_misses: usize,
    pub sources: usize,
    pub whole_texts: usize,
    pub passages: usize,
    pub pictures: usize,
    pub layouts: usize,
    pub records: usize,
    pub long_texts: usize,
    pub fields: usize,
}

impl Omissions {
    pub fn sentences(&self, most_claims: usize) -> Vec<String> {
        let flag = format!("past the limit of {most_claims} that `--max-claims` sets");
        let megabytes = SOURCE_BYTES / MIB;
        let claims = self.claims.iter().map(|&(status, count)| {
            (count, "", format!("{status} claim"), format!("{flag}; `groundrules eval` lists all"))
        });
        let serve = "`groundrules serve` shows all";
        let explain = "`groundrules explain` shows any one";
        let others = [
            (self.questions, "", "open question", format!("{flag}; `groundrules ask` lists all")),
            (self.proofs, "the proofs of ", "claim", format!("past the limit on steps; {explain}")),
            (
                self.near_misses,
                "the near misses of ",
                "quote",
                format!("past the limit on searching; {explain}"),
            ),
            (self.sources, "", "unquoted source", format!("past the limit of {MOST_UNQUOTED_SOURCES}")),
            (
                self.whole_texts,
                "the unquoted text of ",
                "source",
                format!("past the limit of {megabytes} MiB"),
            ),
            (
                self.passages,
                "the passages of ",
                "claim",
                format!("past the limit of {megabytes} MiB; {explain}"),
            ),
            (
                self.long_texts,
                "the ends of ",
                "long text",
                format!("past the limit of {MOST_CHARACTERS} characters"),
            ),
            (
                self.pictures,
                "the pictures of ",
                "page",
                format!(
                    "past the limit of {} MiB; only their words are drawn, and {serve}",
                    PICTURE_BYTES / MIB
                ),
            ),
            (
                self.layouts,
                "the layout of ",
                "document",
                format!("past the limit of {megabytes} MiB; {serve}"),
            ),
            (self.records, "", "record", format!("past the limits on claims and on leaves; {serve}")),
            (self.fields, "", "field", format!("past the limit of {MOST_FIELDS} for a claim")),
        ];
        claims
            .chain(others.map(|(count, part, noun, why)| (count, part, noun.to_owned(), why)))
            .filter(|(count, ..)| *count > 0)
            .map(|(count, part, noun, why)| format!("{part}{}, {why}", counted(count, &noun)))
            .collect()
    }
}

/// Takes `cost` from `budget`, if that much is left.
pub fn spend(budget: &mut usize, cost: usize) -> bool {
    budget.checked_sub(cost).map(|left| *budget = left).is_some()
}

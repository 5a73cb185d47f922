//! What a part of a log has all rows of.

use datalog::check::Relation;

/// What a value is known to be, as a set of those below.
pub type Own = u8;
/// The subject of a claim that is judged here.
pub const SUBJECT: Own = 1;
/// The id of a claim about such a subject.
pub const CLAIM: Own = 2;
/// The request of such a claim, which may be none.
pub const REQUEST: Own = 4;
/// A source that such a claim or request names.
pub const SOURCE: Own = 8;
/// A request that is on record, and so not the empty text that many events have for one.
pub const MADE: Own = 16;
/// The subject that a rule makes a claim about, or finds a value missing of.
pub const NAMED: Own = 32;

pub type Columns = &'static [(&'static str, Own)];

/// How a log is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// A shard has all claims about its subjects, their requests with the receipts, and every revision of the
    /// sources that those name. It may hold more.
    BySubject,
    /// A part has every event that shares an id or a subject with one of its events.
    ByLinks,
}

impl Cut {
    /// For a built-in relation: the columns of which one must be the part's own for it to have all such rows, and
    /// those that then are. One that is not listed cannot be read in full.
    pub fn access(self, relation: &Relation) -> (Columns, Columns) {
        const OF_CLAIM: Columns =
            &[("id", CLAIM), ("subject", SUBJECT), ("request", REQUEST), ("source", SOURCE)];
        const OF_SHOWN: Columns = &[("request", REQUEST | MADE), ("source", SOURCE)];
        const CORRECTION: Columns = &[("claim", CLAIM), ("original", CLAIM)];
        match (relation.name.as_str(), self) {
            ("claim", Self::BySubject) => (&[("id", CLAIM), ("subject", SUBJECT)], OF_CLAIM),
            ("claim", Self::ByLinks) => {
                (&[("id", CLAIM), ("subject", SUBJECT), ("request", MADE), ("source", SOURCE)], OF_CLAIM)
            }
            ("request", Self::BySubject) => (&[("id", REQUEST), ("subject", NAMED)], &[("id", REQUEST)]),
            ("request", Self::ByLinks) => (
                &[("id", REQUEST), ("retry_of", MADE), ("subject", NAMED)],
                &[("id", REQUEST | MADE), ("retry_of", REQUEST)],
            ),
            ("shown", Self::BySubject) => (&[("request", REQUEST), ("source", NAMED)], OF_SHOWN),
            ("shown", Self::ByLinks) => {
                (&[("request", REQUEST | MADE), ("source", SOURCE | NAMED)], OF_SHOWN)
            }
            ("bad_item", Self::ByLinks) => (&[("request", MADE)], &[]),
            // A record is in one part with all of its elements.
            ("leaf", _) => {
                (&[("claim", CLAIM), ("record", SUBJECT)], &[("claim", CLAIM), ("record", SUBJECT)])
            }
            ("within", _) => {
                (&[("claim", CLAIM), ("subject", SUBJECT)], &[("claim", CLAIM), ("subject", SUBJECT)])
            }
            ("correction_of", _) => (CORRECTION, CORRECTION),
            ("outcome", _) => (&[("request", REQUEST)], &[]),
            (
                "lists_inputs" | "request_field" | "request_arg" | "receipt" | "receipt_field" | "reply"
                | "reply_field" | "reply_fault" | "left_out",
                _,
            ) => (&[("request", REQUEST)], &[("request", REQUEST | MADE)]),
            ("source", _) => (&[("id", SOURCE | NAMED)], &[("id", SOURCE)]),
            ("source_text" | "source_time" | "source_field" | "is_current", _) => {
                (&[("source", SOURCE | NAMED)], &[("source", SOURCE)])
            }
            // All that is measured of a claim.
            _ if relation.column_names().next() == Some("claim") => {
                (&[("claim", CLAIM)], &[("claim", CLAIM)])
            }
            _ => (&[], &[]),
        }
    }

    /// Whether a part has all rows of a built-in relation that fit what is known.
    pub fn has_all(self, relation: &Relation, given: &[Own]) -> bool {
        let (keys, _) = self.access(relation);
        relation.column_names().zip(given).any(|(column, own)| own_of(keys, column) & own != 0)
    }

    /// What a column must hold for the answers with it in their key to go to just one part.
    pub fn routes_answers(self) -> Own {
        if self == Self::BySubject { SUBJECT } else { SUBJECT | SOURCE | MADE }
    }
}

pub fn own_of(columns: Columns, name: &str) -> Own {
    columns.iter().find(|(column, _)| *column == name).map_or(0, |&(_, own)| own)
}

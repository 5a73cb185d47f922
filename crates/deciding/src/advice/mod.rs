//! What a person should hear of about their rules, tables and answers. It changes no verdict.

mod misnamed;
mod slips;

use std::collections::BTreeSet;

use datalog::check::RelationId;
use words::{counted, listed, shortened};

use crate::log::Unreadable;
use crate::policy::Standard;
use crate::policy::dialect::HEADS;
use crate::{Database, Evaluation};

/// What only judging shows. That of a log's parts adds up to that of the whole.
pub struct Noticed {
    unreadable: Unreadable,
    /// The rows of a verdict's relations for what is no claim.
    strays: BTreeSet<(RelationId, Vec<String>)>,
    has_permits: bool,
    /// The reasons in `appealable` that no appeal can lift.
    never_appealed: BTreeSet<String>,
    /// The positions in the whole log of the claims that were approved, and a rival of theirs too.
    approved_rivals: BTreeSet<usize>,
}

impl Noticed {
    pub fn of(part: &Evaluation, whole: &Database) -> Self {
        let (log, model, program) = (part.log(), &part.database().model, whole.program());
        let rows = HEADS
            .into_iter()
            .flat_map(|head| (0..model.table(head).len()).map(move |row| (head, model.table(head).row(row))));
        let is_claim = |id| {
            [part.database(), whole].iter().any(|it| it.measured().position(id).is_some())
                || whole.log().waiting_request(log.text(id)).is_some()
        };
        let strays = rows.filter(|(_, row)| !is_claim(row[0].symbol()));
        let permits = Standard::Permits.find(program).filter(|&permits| program.needed_by(&HEADS)[permits]);
        let rivals = part.reviews.approved_rivals.iter().map(|&position| log.claims[position].id);
        Self {
            unreadable: Unreadable::in_log(log),
            strays: strays
                .map(|(head, row)| (head, row.iter().map(|it| log.text(it.symbol()).into()).collect()))
                .collect(),
            has_permits: permits.is_none_or(|permits| !model.table(permits).is_empty()),
            never_appealed: part
                .reviews
                .never_appealed
                .iter()
                .map(|&reason| log.text(reason).into())
                .collect(),
            approved_rivals: rivals.filter_map(|id| whole.measured().position(id)).collect(),
        }
    }

    pub fn add(&mut self, other: Self) {
        self.unreadable.add(other.unreadable);
        self.strays.extend(other.strays);
        self.has_permits |= other.has_permits;
        self.never_appealed.extend(other.never_appealed);
        self.approved_rivals.extend(other.approved_rivals);
    }

    pub fn warnings(&self, whole: &Database) -> Vec<String> {
        let mut warnings = whole.warnings_with(&self.unreadable);
        warnings.extend(HEADS.into_iter().filter_map(|head| self.strays(head, whole)));
        warnings.extend((!self.has_permits && !whole.log().claims.is_empty()).then(|| {
            r#"`permits` has no rows, so no source may establish anything; `permits("*", "*").` permits all"#.into()
        }));
        warnings.extend(misnamed::misnamed_properties(whole));
        warnings.extend(slips::doubted_answers(whole));
        warnings.extend(slips::stray_answers(whole).chain(slips::respelt_subjects(whole)));
        warnings.extend(self.rivals(whole));
        warnings.extend(self.never_appealed.first().map(|reason| {
            format!(
                "`appealable` lists `{}`, which is no refusal that a near miss can have",
                shortened(reason, 60)
            )
        }));
        warnings
    }

    /// A refusal of something that is no claim refuses nothing, which its author should know.
    fn strays(&self, head: RelationId, whole: &Database) -> Option<String> {
        let mut strays = self.strays.iter().filter(|(other, _)| *other == head);
        let (name, first) = (&whole.program().relations[head].name, shortened(&strays.next()?.1[0], 60));
        Some(format!(
            "`{name}` has {} for what is no claim's id, such as `{first}`",
            counted(1 + strays.count(), "row")
        ))
    }

    fn rivals(&self, whole: &Database) -> Option<String> {
        let log = whole.log();
        let approved = || self.approved_rivals.iter().map(|&position| &log.claims[position]);
        let first = approved().next()?;
        let rivals =
            approved().filter(|claim| (claim.subject, claim.property) == (first.subject, first.property));
        let shown = |text| shortened(log.text(text), 60);
        Some(format!(
            "rival values were approved in {}, such as {} for the {} of {}, so none is accepted; `ask` asks again",
            counted(self.approved_rivals.len(), "claim"),
            listed(rivals.take(3).map(|claim| shown(claim.value))),
            shown(first.property),
            shown(first.subject),
        ))
    }
}

//! What a person should hear of about their rules, tables and answers. It changes no verdict.

mod misnamed;
mod slips;

use datalog::check::RelationId;
use words::{counted, shortened};

use crate::policy::Standard;
use crate::policy::dialect::HEADS;
use crate::{Database, Evaluation};

pub fn warnings(evaluation: &Evaluation) -> Vec<String> {
    let database = evaluation.database();
    let mut warnings = database.warnings();
    warnings.extend(HEADS.into_iter().filter_map(|head| strays(database, head)));
    warnings.extend(empty_permits(database));
    warnings.extend(misnamed::misnamed_properties(database));
    warnings.extend(slips::doubted_answers(database));
    warnings.extend(slips::stray_answers(database).chain(slips::respelt_subjects(database)));
    warnings.extend(evaluation.reviews.warnings(database.log()));
    warnings
}

/// A refusal of something that is no claim refuses nothing, which its author should know.
fn strays(database: &Database, head: RelationId) -> Option<String> {
    let table = database.model.table(head);
    let ids = (0..table.len()).map(|row| table.row(row)[0].symbol());
    let strays: Vec<_> = ids.filter(|&id| database.measured().position(id).is_none()).collect();
    let first = strays.iter().map(|&id| database.log().text(id)).min()?;
    let (name, rows) = (&database.program().relations[head].name, counted(strays.len(), "row"));
    Some(format!("`{name}` has {rows} for what is no claim's id, such as `{}`", shortened(first, 60)))
}

fn empty_permits(database: &Database) -> Option<String> {
    let program = database.program();
    let permits = Standard::Permits.find(program).filter(|&permits| program.needed_by(&HEADS)[permits])?;
    (database.model.table(permits).is_empty() && !database.log().claims.is_empty()).then(|| {
        r#"`permits` has no rows, so no source may establish anything; `permits("*", "*").` permits all"#
            .into()
    })
}

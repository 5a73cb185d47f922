//! The relations of the packs that Rust reads. They are known by their declarations, wherever those stand, so
//! a user's copy of a pack behaves as the original.

use std::sync::LazyLock;

use datalog::check::{Kind, Program, Relation, RelationId, Type};
use datalog::syntax::ast::Declaration;
use datalog::syntax::parse_file;
use strum::{IntoStaticStr, VariantArray};

use super::dialect::DIALECT;

/// Each is declared in a pack, with columns that all hold text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Standard {
    // Tables that steer the search for values.
    Alias,
    CommonField,
    DateOrder,
    Description,
    FieldName,
    Label,
    SameWord,
    WordKind,
    // Tables that warnings, lints and the report look at.
    AddsUp,
    InOrder,
    Judged,
    Permits,
    Required,
    Reviewed,
    SingleValued,
    ValueType,
    // What the rules say beyond the verdicts.
    Agreed,
    ApprovedWithRival,
    FeedbackLine,
    GaveNothing,
    Grounded,
    MayName,
    MissingValue,
    NeverAppealed,
    Remark,
    Review,
    Upheld,
    WouldSettle,
    // The gate's.
    Advice,
    Detail,
    MayBeSignedOff,
    Scope,
    ScopeSignOff,
    StandingNo,
}

static IN_PACKS: LazyLock<Vec<Declaration>> =
    LazyLock::new(|| DIALECT.packs.iter().flat_map(|(_, text)| parse_file(0, text).0.declarations).collect());

impl Standard {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// A pack's own goes first, even where a rule file hides it.
    pub fn find(self, program: &Program) -> Option<RelationId> {
        let is_text = |ty: &Type| matches!(ty, Type::Text | Type::OneOf(_));
        program.relations.iter().position(|relation| {
            relation.name == self.name()
                && (!program.is_users(relation.span)
                    || is_declared_in_packs(relation) && relation.columns.iter().all(|it| is_text(&it.ty)))
        })
    }
}

/// Whether a pack declares it, or a copy of one.
pub fn is_of_packs(relation: &Relation, program: &Program) -> bool {
    // A policy of the user's own may well have a table like a pack's, but not its question.
    let has_copy = || {
        let questions = [Standard::Review, Standard::Scope].into_iter().filter_map(|it| it.find(program));
        questions.map(|id| program.relations[id].span).any(|span| program.is_users(span))
    };
    !program.is_users(relation.span) || has_copy() && is_declared_in_packs(relation)
}

/// Whether a pack has a declaration with the same keyword, name and names of columns.
fn is_declared_in_packs(relation: &Relation) -> bool {
    let columns = if relation.kind == Kind::Question { relation.key() } else { &relation.columns };
    IN_PACKS.iter().any(|other| {
        (&other.name.text, &other.keyword.text) == (&relation.name, &relation.keyword)
            && other.columns.iter().map(|(name, _)| &name.text).eq(columns.iter().map(|it| &it.name))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_declared_once_in_the_packs_and_is_not_private() {
        for standard in Standard::VARIANTS {
            let found = Vec::from_iter(IN_PACKS.iter().filter(|it| it.name.text == standard.name()));
            assert_eq!(found.len(), 1, "{standard:?}");
            assert!(found[0].is_public || found[0].keyword.text != "relation", "{standard:?}");
        }
    }
}

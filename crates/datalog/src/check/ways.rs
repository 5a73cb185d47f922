//! Spells out `or`. A rule with alternatives is one rule for each way to choose among them, so no later pass meets one.

use super::Checked;
use crate::syntax::ast::{Literal, LiteralKind};
use crate::syntax::{Diagnostic, Span};

const MAX_WAYS: usize = 64;

#[derive(Clone, Default)]
pub struct Way<'a> {
    pub body: Vec<&'a Literal>,
    /// The alternatives that it chose.
    pub branches: Vec<Span>,
}

/// In written order.
pub fn ways(body: &[Literal]) -> Checked<Vec<Way<'_>>> {
    let mut so_far = vec![Way::default()];
    for literal in body {
        let LiteralKind::Either(branches) = &literal.kind else {
            so_far.iter_mut().for_each(|way| way.body.push(literal));
            continue;
        };
        let mut choices = Vec::new();
        for branch in branches {
            let span = branch[0].span.to(branch[branch.len() - 1].span);
            choices.extend(
                ways(branch)?
                    .into_iter()
                    .map(|way| way.then(&Way { body: Vec::new(), branches: vec![span] })),
            );
            if so_far.len() * choices.len() > MAX_WAYS {
                let message = format!("with its alternatives, a rule may stand for at most {MAX_WAYS} rules");
                return Err(Diagnostic::error("too_large", literal.span, message)
                    .help("name some of them with a `test` or a `relation`")
                    .into());
            }
        }
        so_far = so_far.iter().flat_map(|way| choices.iter().map(|choice| way.then(choice))).collect();
    }
    Ok(so_far)
}

impl Way<'_> {
    fn then(&self, next: &Self) -> Self {
        Self {
            body: [&*self.body, &next.body].concat(),
            branches: [&*self.branches, &next.branches].concat(),
        }
    }
}

//! Turns rule text into a tree. It knows the grammar, and nothing of names or types.

pub mod ast;
mod condition;
mod cursor;
mod diagnostic;
mod expression;
mod format;
mod source;
mod spot;
mod statement;
mod token;

pub use diagnostic::Diagnostic;
pub use format::format;
pub use source::{RuleFile, RuleFiles, Span};
pub use spot::Spot;
pub use statement::{parse_atom, parse_file};
pub use token::on_one_line;

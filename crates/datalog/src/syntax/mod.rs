//! Turns rule text into a tree. It knows the grammar, and nothing of names or types.

pub mod ast;
mod cursor;
mod diagnostic;
mod expression;
mod source;
mod statement;
mod token;

pub use diagnostic::Diagnostic;
pub use source::{RuleFile, RuleFiles, Span};
pub use statement::{parse_atom, parse_file};
pub use token::on_one_line;

//! Turns rule text into a tree. It knows the grammar, and nothing of names or types.

pub mod ast;
mod condition;
mod cursor;
mod diagnostic;
mod expression;
mod format;
mod place;
mod source;
mod statement;
mod token;

pub use diagnostic::Diagnostic;
pub use format::format;
pub use place::Place;
pub use source::{RuleFile, RuleFiles, Span};
pub use statement::{parse_atom, parse_file};
pub use token::on_one_line;

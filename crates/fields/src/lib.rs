#![doc = include_str!("../README.md")]

mod answers;
mod cell_quotes;
mod competitors;
mod habits;
mod instead;
mod naming;
mod record;
mod rows;
mod slots;
mod standing;
mod survey;
mod vocabulary;
mod wholeness;
mod words;

pub use cell_quotes::quoted_cell;
pub use habits::{Reading, Scale};
pub use record::{Leaf, Record, Step};
pub use rows::element_of;
pub use standing::{Cut, FieldLabel, Found, LeftOut, Names, OtherValue, RowMatch, Standing, Unfilled};
pub use survey::Survey;
pub use vocabulary::{Field, Tables, Told, Vocabulary};

//! Rules and tables, checked before any log is seen. Only `ahead` evaluates rules: those that read no log.
//!
//! `load` makes a [`Policy`] from files, in the product's `dialect` and with its `tables`. `calls` and
//! `proposals` refuse what is declared wrongly, `lint` warns of what may accept too much, and `locality`
//! proves that a log may be cut by subject. `standard` lists what Rust reads of the packs.

pub(crate) mod ahead;
pub mod calls;
pub mod dialect;
mod interning;
mod lint;
mod load;
mod locality;
mod memory_tables;
pub mod names;
pub mod proposals;
mod standard;
pub mod tables;

pub use dialect::{ACCEPT, BuiltIn, HEADS, HOLD, REFUSE};
pub use load::{Policy, from_disk, rules_error};
pub use locality::{Audience, Locality};
pub use proposals::{PREVENTS, proposers};
pub use standard::{Standard, is_of_packs};
pub use tables::input_named;

//! Finds passages for a query and copies them out. It writes no text of its own, and calls no model.
//!
//! A model may then choose among them, and `std.verbatim` judges its selection.
//!
//! ```
//! # std::env::set_current_dir("../..").unwrap();
//! use groundrules::cite::Folder;
//!
//! let folder = Folder::read("fixtures/released/v1/ledger/sources".as_ref(), &Default::default())?;
//! let citations = folder.cite("mooring", 1)?;
//! assert!(citations.to_string().starts_with("1. "));
//! # Ok::<(), groundrules::Error>(())
//! ```

mod citations;
mod folder;
mod passages;
mod ranking;
mod selection;
mod terms;

pub use citations::Citations;
pub use folder::Folder;

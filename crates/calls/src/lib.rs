//! All that starts a process or opens a socket. It calls out and records; it decides nothing.

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is the one way out")]

// A `run` finds the `pending` requests of a ledger, and its `session` gives each to a tool of the `config`:
// a `command`, an `endpoint` or a `function`. What comes back becomes a `receipt`.
mod changes;
mod chat;
mod command;
mod config;
mod documents;
mod endpoint;
mod fetched;
mod function;
mod group;
mod judging;
mod pending;
#[doc(hidden)]
pub mod process;
mod proxy;
mod receipt;
mod run;
mod session;

pub use function::Function;
pub use run::{Notice, Ran, Run};

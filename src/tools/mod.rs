//! All that starts a process or opens a socket. It calls out and records; it decides nothing.

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is the one way out")]

// A `run` finds the `pending` requests of a ledger, and its `session` gives each to a tool of the `config`:
// a `command` or an `endpoint`. What comes back becomes a `receipt`.
mod chat;
mod command;
mod config;
mod documents;
mod endpoint;
mod gate;
mod group;
mod pending;
mod process;
mod receipt;
mod run;
mod session;

pub use gate::{Gate, GateReport};
pub use run::{Notice, Ran, Run};

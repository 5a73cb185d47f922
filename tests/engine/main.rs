//! Checks the engine against evaluators that share no code with it, on random programs and logs.
//!
//! The cases are seeded, so every run sees the same ones. `PROPTEST_CASES=25600` runs a hundred times as many.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "a test fails by panicking")]

mod against_clingo;
mod against_crepe;
mod against_naive;
mod cell;
mod checker;
mod derived;
mod dice;
mod generate;
mod layout;
mod logs;
mod naive;
mod probe;
mod program;
mod promises;
mod proofs;
#[allow(dead_code, reason = "it also serves the tests of the command line")]
#[path = "../cli/support.rs"]
mod support;
mod writer;

#![doc = include_str!("../README.md")]

pub mod check;
pub mod engine;
pub mod symbols;
pub mod syntax;
mod texts;
pub mod value;

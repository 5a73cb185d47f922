//! Shows an evaluation to people and to programs. Nothing here changes a verdict.

pub mod audit;
pub mod explain;
pub mod export;
mod in_order;
pub mod overview;
#[cfg(feature = "parquet")]
mod parquet;
pub mod records;
pub mod tally;

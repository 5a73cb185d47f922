//! Reads events, parses replies and resolves defaults. It judges nothing.
//!
//! Every record is translated into our own events (`formats`), checked (`event`) and interned
//! (`collect`). A provider's requests and results wait for one another (`calls`) and then go the same way.
//! Once all files are in, `settle` drops repeats and conflicts, and `resolve` joins the rest.

mod calls;
mod collect;
mod event;
mod export;
mod folder;
mod formats;
mod identity;
mod input;
mod mapping;
mod members;
mod model;
mod paths;
mod read;
mod relay;
mod reply;
mod resolve;
mod retry;
mod settle;
mod split;
mod warnings;

pub use collect::BESIDE_CLAIMS;
pub use export::export;
pub use formats::Format;
pub use members::pairs;
pub use model::*;
pub use read::{Input, ReadOptions, read};
pub use reply::{find_json, without_thinking};
pub use retry::unanswered;
#[cfg(feature = "tools")]
pub use {calls::Response, formats::openai::responses as openai_responses};
pub use {
    read::ReadError,
    split::{Piece, Tie, sha256_of, split},
};

#[cfg(test)]
mod tests;

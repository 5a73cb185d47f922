//! Counts of tokens, in any provider's words.

use crate::files::Json;
use crate::log::members::whole_number;

/// The receipt's fields. The input includes what came from a cache, and the output includes thinking.
pub const TOKEN_FIELDS: [&str; 4] = ["input_tokens", "output_tokens", "thinking_tokens", "cached_tokens"];

/// For each field, the ways to spell it. Each is a count, and then those that it leaves out.
const SPELLINGS: [&[&[&str]]; 4] = [
    &[
        &["prompt_tokens"],
        &[
            "input_tokens",
            "cache_read_input_tokens",
            "cache_creation_input_tokens",
            "cache_write_input_tokens",
        ],
        &["prompt_token_count"],
        &["prompt_eval_count"],
        &["input", "input_cached_tokens", "input_cache_read", "input_cache_creation"],
    ],
    &[
        &["completion_tokens"],
        &["output_tokens"],
        &["candidates_token_count", "thoughts_token_count"],
        &["thoughts_token_count"],
        &["eval_count"],
        &["output", "output_reasoning_tokens", "output_reasoning"],
    ],
    &[
        &["completion_tokens_details.reasoning_tokens"],
        &["output_tokens_details.reasoning_tokens"],
        &["output_tokens_details.thinking_tokens"],
        &["output_token_details.reasoning"],
        &["thoughts_token_count"],
        &["output_reasoning_tokens"],
        &["output_reasoning"],
    ],
    &[
        &["prompt_tokens_details.cached_tokens"],
        &["input_tokens_details.cached_tokens"],
        &["input_token_details.cache_read"],
        &["cache_read_input_tokens"],
        &["cached_content_token_count"],
        &["prompt_cache_hit_tokens"],
        &["input_cached_tokens"],
        &["input_cache_read"],
    ],
];

/// In the order of [`TOKEN_FIELDS`]. A count that is not known is empty, and so is a part that is zero.
pub fn count_tokens(usage: &Json) -> [String; 4] {
    let count = |path: &&str| whole_number(usage.at(path).text());
    let sum = |paths: &&[&str]| {
        Some(paths[1..].iter().filter_map(count).fold(count(&paths[0])?, u32::saturating_add))
    };
    let [input, output, thinking, cached] = SPELLINGS.map(|ways| ways.iter().find_map(sum));
    let [thinking, cached] = [thinking, cached].map(|part| part.filter(|&part| part > 0));
    [input, output, thinking, cached].map(|count| count.map(|count| count.to_string()).unwrap_or_default())
}

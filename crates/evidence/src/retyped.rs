//! What a model adds as it types a quote: the marks of Markdown, and a closing stop or bracket.

use crate::chars::{is_letter, split_run};

/// The quote without those, in the order in which to try them. None is the quote itself.
pub fn without_additions(quote: &str) -> Vec<String> {
    if quote.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b' ') && quote.trim() == quote {
        return Vec::new();
    }
    let plain = Vec::from_iter(quote.lines().filter(|line| !is_rule(line)).map(without_markdown)).join("\n");
    let plain = plain.trim();
    // The dots of an ellipsis say that something follows.
    let open = if plain.ends_with("..") { plain } else { plain.trim_end_matches(['.', ',', ';', '。']) };
    let unclosed = open.strip_suffix([')', ']']).map(|open| open.trim_end_matches([',', ';']));
    let unquoted = open
        .strip_prefix(['"', '“'])
        .and_then(|open| open.strip_suffix(['"', '”']))
        .map(|open| open.trim_end_matches(['.', ',']));
    let mut texts = Vec::from_iter(
        [Some(plain), Some(open), unclosed, unquoted].into_iter().flatten().map(str::to_owned),
    );
    texts.dedup();
    texts.retain(|text| text != quote && text.contains(char::is_alphanumeric));
    texts
}

/// The line under a table's header.
fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains("--") && line.chars().all(|c| "|-: ".contains(c))
}

fn without_markdown(line: &str) -> String {
    let (marks, rest) = split_run(line.trim(), |c| "#>*+-".contains(c));
    // Before a figure, a dash or a `>` may be its own.
    let is_marked = !marks.is_empty()
        && rest.starts_with(' ')
        && (marks.starts_with('#') || rest.trim_start_matches([' ', '*', '[']).starts_with(is_letter));
    let mut line =
        if is_marked { rest } else { line }.replace("<br>", " ").replace("<br/>", " ").replace('`', "");
    while let Some((start, (middle, end))) = line.find("](").and_then(|middle| {
        line[..middle].rfind('[').zip(line[middle..].find(')').map(|end| (middle, middle + end)))
    }) {
        line = [&line[..start], &line[start + 1..middle], &line[end + 1..]].concat();
    }
    let mut plain = String::with_capacity(line.len());
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        plain.push(match c {
            '\\' if let Some(escaped) = chars.next_if(char::is_ascii_punctuation) => escaped,
            '|' => '\t',
            _ => c,
        });
    }
    plain
}

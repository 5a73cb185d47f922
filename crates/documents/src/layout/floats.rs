//! Finds the furniture among the body: footnotes, and the tables and figures that float.
//!
//! Small type or a table alone is no furniture, since a contract has both in its flow. It must have a caption,
//! begin like a note at the foot of its column, or cut a sentence in two where a page or a column ends.

use super::Page;
use super::blocks::{Block, Body, LONG_LINE, is_unfinished};
use crate::scripts::is_note_sign;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Text,
    Caption,
    Table,
    /// Small type in short lines, as in a figure.
    Labels,
    SmallText,
}

/// A block that is not yet known to be furniture.
#[derive(Clone, Copy)]
struct Item<'a> {
    page: &'a Page,
    number: usize,
    at: usize,
    kind: Kind,
}

impl<'a> Item<'a> {
    fn block(self) -> &'a Block {
        &self.page.blocks[self.at]
    }

    fn begins_like_a_note(self) -> bool {
        let first = self.page.first_of(self.block());
        let digits = first.text.chars().take_while(char::is_ascii_digit).count();
        let is_numbered = (1..=3).contains(&digits)
            && (first.text.len() == digits || first.text[digits..].starts_with(' '));
        first.begins_raised()
            || first.text.starts_with(is_note_sign)
            || is_numbered && self.kind != Kind::Table
    }

    /// Whether any running text stands below it on its page.
    fn has_text_below(self, body: Body) -> bool {
        let own = self.block().bounds;
        let is_below =
            |other: &&Block| other.bounds.y0 > own.y0 && other.bounds.x0 < own.x1 && own.x0 < other.bounds.x1;
        self.page
            .blocks
            .iter()
            .filter(is_below)
            .any(|other| !other.is_furniture && !body.is_smaller(other.size))
    }
}

pub fn mark(pages: &mut [Page], body: Body) {
    /// More blocks than this on a page are the labels of a map, and comparing each with each would take long.
    const MOST_BLOCKS: usize = 5000;
    let mut items = Vec::new();
    for (number, page) in pages.iter().enumerate() {
        let start = items.len();
        let blocks = page.blocks.iter().enumerate().filter(|(_, block)| !block.is_furniture);
        let kind = |block| if page.blocks.len() > MOST_BLOCKS { Kind::Text } else { kind(page, block, body) };
        items.extend(blocks.map(|(at, block)| Item { page, number, at, kind: kind(block) }));
        take_in_subheadings(&mut items[start..]);
    }
    let mut floats = Vec::new();
    let mut start = 0;
    for run in items.chunk_by(|a, b| (a.kind == Kind::Text) == (b.kind == Kind::Text)) {
        let (before, after) = (items[..start].last(), items.get(start + run.len()));
        start += run.len();
        if run[0].kind == Kind::Text {
            continue;
        }
        let interrupts = before.zip(after).is_some_and(|(&before, &after)| interrupts(before, run, after));
        for on_page in run.chunk_by(|a, b| a.number == b.number) {
            let is_float = floating(on_page, body).zip(on_page).filter(|&(floats, _)| floats || interrupts);
            floats.extend(is_float.map(|(_, item)| (item.number, item.at)));
        }
    }
    for (number, at) in floats {
        let block = &mut pages[number].blocks[at];
        (block.is_furniture, block.is_float) = (true, true);
    }
}

fn kind(page: &Page, block: &Block, body: Body) -> Kind {
    let rows = page.rows_of(block);
    let is_small = body.is_smaller(block.size) || block.angle != body.angle;
    let first = rows[0].pieces().take(2).map(|piece| piece.text.as_str()).collect::<Vec<_>>().join(" ");
    if is_caption(&first) && (is_small || rows.len() <= 3 || rows.iter().any(|row| row.is_tabular())) {
        Kind::Caption
    } else if rows.iter().filter(|row| row.is_tabular()).count() * 2 > rows.len() {
        Kind::Table
    } else if !is_small {
        Kind::Text
    } else if rows.iter().all(|row| row.last().ems() < LONG_LINE) {
        Kind::Labels
    } else {
        Kind::SmallText
    }
}

/// `Table 2. Doses` or `FIG 1`, but not `Table 2 shows`.
fn is_caption(line: &str) -> bool {
    const NAMES: [&str; 16] = [
        "table",
        "tab",
        "figure",
        "fig",
        "box",
        "chart",
        "scheme",
        "panel",
        "tabelle",
        "abbildung",
        "abb",
        "tableau",
        "tabla",
        "tabela",
        "tabella",
        "figura",
    ];
    let (name, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len()));
    let mut words = rest.trim_start_matches(['.', ' ']).split(' ');
    let is_number =
        |word: &str| word.contains(char::is_numeric) || word.starts_with(['I', 'V', 'X']) && word.len() <= 5;
    name.starts_with(char::is_uppercase)
        && NAMES.contains(&name.to_lowercase().as_str())
        && words
            .next()
            .is_some_and(|word| is_number(word) && !word.ends_with([',', ')']) && !word.ends_with(")."))
        && !words.next().is_some_and(|word| word.starts_with(char::is_lowercase))
}

/// A short line between two parts of a table is a part of it too.
fn take_in_subheadings(items: &mut [Item]) {
    for at in 1..items.len().saturating_sub(1) {
        let is_inside =
            matches!(items[at - 1].kind, Kind::Table | Kind::Caption) && items[at + 1].kind == Kind::Table;
        let Item { page, kind, .. } = items[at];
        let block = items[at].block();
        if is_inside
            && kind == Kind::Text
            && block.rows.len() == 1
            && page.first_of(block).ems() < 2.0 * LONG_LINE
        {
            items[at].kind = Kind::Table;
        }
    }
}

/// Whether a sentence breaks off before `run` at the end of a page or a column, and goes on after it.
fn interrupts(before: Item, run: &[Item], after: Item) -> bool {
    let (upper, lower) = (before.block().bounds, after.block().bounds);
    let is_on_the_way = |item: &Item| {
        let own = item.block().bounds;
        item.number == before.number
            && own.y0 >= upper.y0
            && own.y1 <= lower.y1
            && own.x0 < upper.x1
            && upper.x0 < own.x1
    };
    let is_in_one_column = before.number == after.number && lower.y0 > upper.y0 && lower.x0 < upper.x1;
    let has_caption = run.iter().any(|item| item.kind == Kind::Caption);
    let resumes = after.page.first_of(after.block()).begins_in_the_middle();
    let is_part_of_sentence =
        |item: &Item| item.kind != Kind::Caption && item.page.is_mid_sentence(item.block());
    is_unfinished(before.page.last_of(before.block()))
        && (has_caption || !(is_in_one_column && run.iter().any(is_on_the_way)))
        && (has_caption
            || resumes
            || after.number - before.number <= 1 && run.iter().all(|item| item.kind != Kind::Table))
        && (has_caption || !run.iter().any(is_part_of_sentence))
}

/// For each item of a run on one page, whether it is a footnote or belongs to a caption.
fn floating(run: &[Item], body: Body) -> impl Iterator<Item = bool> {
    let has_caption = run.iter().any(|item| item.kind == Kind::Caption);
    let mut is_in_notes = false;
    run.iter().enumerate().map(move |(at, &item)| {
        let is_small = body.is_smaller(item.block().size);
        is_in_notes = is_small && (is_in_notes || item.begins_like_a_note()) && !item.has_text_below(body);
        let follows_table = at > 0 && run[at - 1].kind != Kind::SmallText;
        let is_note_to_table = follows_table || item.begins_like_a_note();
        is_in_notes || has_caption && (item.kind != Kind::SmallText || is_note_to_table)
    })
}

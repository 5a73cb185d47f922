//! Finds the furniture at a page's edges: running heads, page numbers, line numbers and text in the margin.

use hashbrown::{HashMap, HashSet};
use hayro_interpret::kurbo::Rect;

use super::Page;
use super::blocks::{Block, Body, LONG_LINE};
use super::piece::Piece;
use super::rows::Row;

/// A running head has at most this many lines, and stands within this share of the page from its edge.
const MOST_ROWS: usize = 4;
const EDGE: f64 = 0.16;

pub fn mark(pages: &mut [Page], body: Body) {
    let outer: Vec<Vec<usize>> = pages.iter().map(|page| outer_blocks(page, body)).collect();
    // On how many pages each number at the edge counts along with the pages, and the texts at each page's edges.
    let (mut counts, mut patterns) = (HashMap::<i64, usize>::new(), HashSet::new());
    for ((page, outer), number) in pages.iter().zip(&outer).zip(1..) {
        let blocks = || outer.iter().map(|&at| &page.blocks[at]);
        patterns.extend(blocks().map(|block| (number, pattern(page, block))));
        let pieces = blocks().flat_map(|block| page.rows_of(block)).flat_map(Row::pieces);
        let offsets: HashSet<i64> = pieces.filter_map(|piece| Some(number_in(piece)? - number)).collect();
        offsets.into_iter().for_each(|offset| *counts.entry(offset).or_default() += 1);
    }
    for ((page, outer), number) in pages.iter_mut().zip(outer).zip(1..) {
        for at in outer {
            let block = &page.blocks[at];
            let edge = block.bounds.y1.min(page.bounds.y1 - block.bounds.y0) / page.bounds.y1;
            let is_running = match page_number(page, block) {
                // A figure that ends a page is no page number, unless it counts along with the pages.
                Some(own) => own == number || counts[&(own - number)] > 1,
                None => {
                    let own = pattern(page, block);
                    let repeats = [-2, -1, 1, 2]
                        .iter()
                        .filter(|&step| patterns.contains(&(number + step, own.clone())));
                    repeats.count() >= repeats_needed(page, block, body)
                }
            };
            let is_small_print = body.is_smaller(block.size) && edge < 0.085;
            page.blocks[at].is_furniture = (is_running || is_small_print) && !page.is_mid_sentence(block);
        }
        mark_sides(page, body);
    }
    mark_earlier_page_numbers(pages);
}

/// On how many of the four nearest pages a block must stand too. The body may repeat a sentence or a row by chance.
fn repeats_needed(page: &Page, block: &Block, body: Body) -> usize {
    let rows = page.rows_of(block);
    let is_sentence = !body.is_smaller(block.size) && page.last_of(block).text.ends_with([':', '.']);
    let is_figures = rows[0].cells.len() > 1 && rows.iter().flat_map(Row::pieces).all(Piece::is_figure);
    if is_sentence || is_figures { 2 } else { 1 }
}

/// A document that was printed anew has its old page numbers anywhere: alone, centred, and one after another.
fn mark_earlier_page_numbers(pages: &mut [Page]) {
    let mut numbers = Vec::new();
    for (number, page) in pages.iter().enumerate() {
        let is_centred = |block: &Block| (block.bounds.center().x / page.bounds.x1 - 0.5).abs() < 0.04;
        let centred = page.blocks.iter().enumerate().filter(|(_, block)| is_centred(block));
        numbers.extend(centred.filter_map(|(at, block)| Some((number, at, page_number(page, block)?))));
    }
    let counts_on = |a: &(usize, usize, i64), b: &(usize, usize, i64)| b.2 == a.2 + 1 && b.0 > a.0;
    for &(number, at, _) in numbers.chunk_by(counts_on).filter(|run| run.len() >= 3).flatten() {
        pages[number].blocks[at].is_furniture = true;
    }
}

/// The short blocks that have nothing but one another between them and the top or the foot of the page.
fn outer_blocks(page: &Page, body: Body) -> Vec<usize> {
    let height = page.bounds.height();
    let level = || page.blocks.iter().enumerate().filter(|(_, block)| block.angle == body.angle);
    // From the top, and from the foot: how far a block's near and far sides are.
    let sides: [fn(Rect, f64) -> [f64; 2]; 2] =
        [|it, _| [it.y0, it.y1], |it, all| [all - it.y1, all - it.y0]];
    let mut outer = Vec::new();
    for depth in sides {
        let mut blocks: Vec<_> =
            level().map(|(at, block)| (at, block, depth(block.bounds, height))).collect();
        blocks.sort_by(|a, b| a.2[0].total_cmp(&b.2[0]));
        let mut reached = 0.0_f64;
        let mut set_apart = outer.len();
        for (rank, &(at, block, [near, far])) in blocks.iter().enumerate() {
            // A short page may have its number right below its text.
            let is_last_number = rank == 0 && near > 0.0 && page_number(page, block).is_some();
            if block.rows.len() > MOST_ROWS || (far > EDGE * height && !is_last_number) || outer.contains(&at)
            {
                break;
            }
            outer.push(at);
            reached = reached.max(far);
            let room = f64::from(body.pitch - 1.1 * body.size).max(0.0) + 0.35 * f64::from(body.size);
            if blocks.get(rank + 1).is_none_or(|next| next.2[0] - reached > room) {
                set_apart = outer.len();
            }
        }
        outer.truncate(set_apart);
    }
    outer
}

/// The letters of a block, and whether it is in the upper half of its page.
fn pattern(page: &Page, block: &Block) -> (String, bool) {
    let pieces = page.rows_of(block).iter().flat_map(Row::pieces);
    let letters = pieces.flat_map(|piece| piece.text.chars()).filter(|c| c.is_alphabetic());
    (letters.collect(), block.bounds.center().y < page.bounds.center().y)
}

/// The number, if a block is only that.
fn page_number(page: &Page, block: &Block) -> Option<i64> {
    let [row] = page.rows_of(block) else { return None };
    number_in(row.first()).filter(|_| row.pieces().count() == 1)
}

/// `12`, `- 12 -`, `xii` or `Page 12 of 30`.
fn number_in(piece: &Piece) -> Option<i64> {
    let text = piece.text.trim_matches(['-', '–', '—', ' ']).to_lowercase();
    let text = text.strip_prefix("page ").unwrap_or(&text);
    let text = text.split_once(" of ").or(text.split_once('/')).map_or(text, |(number, _)| number.trim());
    let roman = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"];
    let number =
        text.parse::<u32>().ok().or_else(|| roman.iter().zip(1..).find(|it| *it.0 == text).map(|it| it.1));
    number.map(i64::from)
}

/// Marks what is turned away from the running text, and small type that stands beside it.
fn mark_sides(page: &mut Page, body: Body) {
    let is_running_text = |block: &&Block| {
        block.angle == body.angle
            && !body.is_smaller(block.size)
            && block.rows.len() > 1
            && page.first_of(block).ems().max(page.last_of(block).ems()) > LONG_LINE
    };
    let text = page.blocks.iter().filter(is_running_text).map(|block| block.bounds).reduce(|a, b| a.union(b));
    let is_aside = |block: &Block| {
        let is_beside = |text: Rect| block.bounds.x1 < text.x0 || block.bounds.x0 > text.x1;
        let is_in_margin = block.bounds.x1 < 0.36 * page.bounds.x1 || block.bounds.x0 > 0.7 * page.bounds.x1;
        let is_turned = block.angle != body.angle
            && (block.angle % 90 != 0
                || is_in_margin && block.rows.len() <= 2 && !page.rows_of(block)[0].is_tabular());
        let is_note = body.is_smaller(block.size) && is_in_margin && text.is_some_and(is_beside);
        (is_turned || is_note) && !page.is_mid_sentence(block)
    };
    let aside: Vec<bool> = page.blocks.iter().map(is_aside).collect();
    page.blocks.iter_mut().zip(aside).for_each(|(block, is_aside)| block.is_furniture |= is_aside);
}

/// Takes out the numbers that count the lines of a manuscript or a pleading.
pub fn take_line_numbers(pieces: &mut Vec<Piece>) -> Vec<Piece> {
    let number = |piece: &Piece| piece.text.parse::<u32>().ok().filter(|_| piece.angle == 0);
    let lines = || pieces.iter().filter(|piece| piece.angle == 0 && piece.ems() > LONG_LINE);
    let (left, right) =
        lines().fold((f32::INFINITY, 0.0_f32), |(left, right), it| (left.min(it.left), right.max(it.right)));
    let margins: [&dyn Fn(&Piece) -> bool; 2] = [&|piece| piece.right < left, &|piece| piece.left > right];
    let counts_lines = |is_in_margin: &&dyn Fn(&Piece) -> bool| {
        let numbers: Vec<_> = pieces
            .iter()
            .filter(|it| is_in_margin(it))
            .filter_map(|it| Some((number(it)?, it)))
            .take(200)
            .collect();
        let steps = || numbers.windows(2).map(|pair| pair[1].0.wrapping_sub(pair[0].0));
        let is_regular = [1, 5, 10].iter().any(|&step| steps().all(|other| other == step));
        // The items of a list and the rows of a table do not begin in the middle of a sentence.
        let is_mid_sentence =
            |number: &Piece| lines().any(|line| line.is_level_with(number) && line.begins_in_the_middle());
        numbers.len() >= 3 && is_regular && numbers.iter().any(|it| is_mid_sentence(it.1))
    };
    match margins.into_iter().find(counts_lines) {
        Some(is_in_margin) => {
            pieces.extract_if(.., |piece| is_in_margin(piece) && number(piece).is_some()).collect()
        }
        None => Vec::new(),
    }
}

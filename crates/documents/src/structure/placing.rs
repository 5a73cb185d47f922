//! Puts lines that have boxes in the order in which they stand, and joins those that stand side by side.
//!
//! A form or a spreadsheet is often drawn labels first and values last, and its text keeps that order.

use super::{Line, Role, Ruler, Structure, is_sentence, overlap, union};

/// How many lines that begin above a line may still be level with it.
const MOST_LEVEL: usize = 12;

pub fn arrange(structure: &mut Structure) {
    let is_level = |line: &Line| line.ruler == Ruler::Points { is_turned: false };
    if !structure.lines.iter().any(is_level) {
        return;
    }
    let in_prose = Vec::from_iter((0..structure.lines.len()).map(|line| is_in_prose(structure, line)));
    let mut lines = Vec::from_iter(std::mem::take(&mut structure.lines).into_iter().zip(in_prose));
    for page in lines.chunk_by_mut(|a, b| a.0.page == b.0.page) {
        page.sort_by_key(|(line, _)| if is_level(line) { line.height[0] } else { i32::MAX });
    }
    let mut placed: Vec<(Line, bool)> = Vec::with_capacity(lines.len());
    for (line, is_prose) in lines {
        let may_join = !is_prose && is_level(&line);
        let mut near = placed
            .iter_mut()
            .rev()
            .take(MOST_LEVEL)
            .filter(|(host, is_prose)| !is_prose && may_join && host.page == line.page && is_level(host));
        match near.find(|(host, _)| are_one(structure, host, &line)) {
            Some((host, _)) => {
                host.cells.extend(line.cells);
                host.cells.sort_by_key(|&cell| structure.cells[cell].extent[0]);
                host.height = union(host.height, line.height);
            }
            None => placed.push((line, is_prose)),
        }
    }
    structure.lines = placed.into_iter().map(|(line, _)| line).collect();
    for at in 0..structure.lines.len() {
        structure.lines[at].cells.iter().for_each(|&cell| structure.cells[cell].line = at);
        if is_level(&structure.lines[at]) {
            let [top, bottom] = structure.lines[at].height;
            let above =
                structure.line_above(at, structure.extent(at)).map(|above| structure.lines[above].height[1]);
            structure.lines[at].follows_gap =
                above.is_none_or(|above| top - above > (bottom - top).min(14) * 3 / 4);
        }
    }
}

/// Whether a line is one of a paragraph, so that what stands beside it is another column of the page.
fn is_in_prose(structure: &Structure, line: usize) -> bool {
    let is_long = |line: usize| {
        structure.only_words(line).is_some_and(|words| {
            is_sentence(words) || words.len() > 40 && words.starts_with(char::is_lowercase)
        })
    };
    let goes_on = |line: usize| {
        structure.lines.get(line).is_some_and(|line| !line.follows_gap && line.cells.len() == 1)
    };
    goes_on(line) && line > 0 && is_long(line - 1) || is_long(line) && goes_on(line + 1)
}

/// Two rows side by side are of two tables, unless the cells of one stand between those of the other.
fn are_one(structure: &Structure, host: &Line, line: &Line) -> bool {
    let extents = |line: &Line| Vec::from_iter(line.cells.iter().map(|&cell| structure.cells[cell].extent));
    let size = |line: &Line| line.height[1] - line.height[0];
    let is_level = 10 * overlap(host.height, line.height) >= 6 * size(host).min(size(line)).max(1);
    is_level
        && (host.role == Role::Furniture) == (line.role == Role::Furniture)
        && host.cells.len() + line.cells.len() <= 200
        && {
            let (own, others) = (extents(host), extents(line));
            let whole = |extents: &[[i32; 2]]| extents.iter().copied().reduce(union).unwrap_or_default();
            let has_label = |line: &Line| structure.words(line.cells[0]).contains(char::is_alphabetic);
            let are_two = own.len().min(others.len()) > 1
                && overlap(whole(&own), whole(&others)) < 0
                && has_label(host)
                && has_label(line);
            !are_two && own.iter().all(|&a| others.iter().all(|&b| overlap(a, b) <= 1))
        }
}

impl Structure<'_> {
    /// The nearest line of the same page that has something above `extent`.
    pub(super) fn line_above(&self, line: usize, extent: [i32; 2]) -> Option<usize> {
        let own = &self.lines[line];
        let mut above =
            (0..line).rev().take(MOST_LEVEL).take_while(|&above| self.lines[above].page == own.page);
        match own.ruler {
            Ruler::Points { .. } | Ruler::Characters => above.find(|&above| {
                self.lines[above].ruler != own.ruler
                    || self.lines[above]
                        .cells
                        .iter()
                        .any(|&cell| overlap(self.cells[cell].extent, extent) > 0)
            }),
            Ruler::Stated(_) | Ruler::Tabs => above.next(),
        }
    }
}

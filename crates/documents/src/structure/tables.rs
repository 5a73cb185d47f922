//! Gathers rows into tables, and tells their headers, sections, captions and notes.

use super::{Role, Ruler, Structure, Table, columns, is_figure, is_sentence, overlap, union};

/// The most lines of one cell between two rows of a table.
const LONGEST_BREAK: usize = 4;
const MOST_HEADER_ROWS: usize = 4;
const LONGEST_CAPTION: usize = 6;

/// A table that may get more rows.
struct Growing {
    lines: Vec<usize>,
    /// The lines since its last row.
    pending: Vec<usize>,
    extent: [i32; 2],
    has_data: bool,
}

pub fn find(structure: &mut Structure) {
    let (mut open, mut done): (Vec<Growing>, Vec<Vec<usize>>) = Default::default();
    for at in 0..structure.lines.len() {
        if open.is_empty() && !is_row(structure, at) {
            continue;
        }
        let extent = structure.extent(at);
        // Another column of the page may stand beside a table.
        let is_beside = |table: &Growing| {
            let last = &structure.lines[table.lines[0]];
            matches!(last.ruler, Ruler::Points { .. })
                && last.page == structure.lines[at].page
                && overlap(table.extent, extent) <= 0
        };
        done.extend(
            open.extract_if(.., |table| !is_beside(table) && ends_before(structure, table, at))
                .map(|table| table.lines),
        );
        let host = open.iter_mut().rfind(|table| !is_beside(table));
        match (is_row(structure, at), host) {
            (true, Some(table)) => {
                table.lines.append(&mut table.pending);
                table.lines.push(at);
                table.extent = union(table.extent, extent);
                table.has_data |= !is_like_header(structure, at);
            }
            (true, None) => open.push(Growing {
                lines: vec![at],
                pending: Vec::new(),
                extent,
                has_data: !is_like_header(structure, at),
            }),
            (false, Some(table)) => table.pending.push(at),
            (false, None) => {}
        }
    }
    done.extend(open.into_iter().map(|table| table.lines));
    done.sort_by_key(|lines| lines[0]);
    done.into_iter().for_each(|lines| add(structure, lines));
    (0..structure.tables.len()).for_each(|table| surround(structure, table));
}

fn is_row(structure: &Structure, at: usize) -> bool {
    let line = &structure.lines[at];
    match line.ruler {
        Ruler::Stated(_) => true,
        _ if matches!(line.role, Role::Heading(_) | Role::Furniture) => false,
        // An attribute of XML stands beside its element's text.
        _ if !structure.elements.is_empty() => false,
        Ruler::Tabs => line.cells.len() > 1 || structure.extent(at)[0] > 0,
        // A clause with its number before it is none.
        _ => {
            line.cells.len() > 2
                || line.cells.len() == 2
                    && (structure.words(line.cells[0]).len() > 6
                        || !is_sentence(structure.words(line.cells[1])))
        }
    }
}

fn ends_before(structure: &Structure, table: &Growing, at: usize) -> bool {
    let last_row = table.lines[table.lines.len() - 1];
    let (line, last) = (&structure.lines[at], &structure.lines[last_row]);
    if matches!(last.ruler, Ruler::Stated(_))
        || line.page != last.page
        || matches!(line.role, Role::Heading(_))
    {
        return line.ruler != last.ruler || !matches!(last.ruler, Ruler::Stated(_));
    } else if !is_row(structure, at) {
        return table.pending.len() == LONGEST_BREAK;
    }
    let before = &structure.lines[table.pending.last().copied().unwrap_or(last_row)];
    let is_apart = line.follows_gap || !table.pending.is_empty();
    let is_far = line.height[0] - before.height[1] > 60;
    let repeats_header = || structure.line_text(at) == structure.line_text(table.lines[0]);
    let is_header = is_like_header(structure, at)
        && (is_apart
            || line.cells.len() > last.cells.len() + 1
            || heads_figures(structure, at)
            || repeats_header());
    line.ruler != last.ruler
        || is_far
        || table.has_data && is_header
        || !table.has_data
            && line.cells.len() > last.cells.len()
            && !table.pending.is_empty()
            && is_like_header(structure, at)
        || line.ruler == Ruler::Tabs
            && line.follows_gap
            && structure.extent(at)[1] != structure.extent(table.lines[0])[1]
}

/// Whether the next line has figures under two or more of these cells.
fn heads_figures(structure: &Structure, at: usize) -> bool {
    let Some(next) = structure.lines.get(at + 1) else { return false };
    let own = &structure.lines[at].cells;
    let figures = next.cells.iter().filter(|&&cell| is_figure(structure.words(cell)));
    own.len() > 2 && own.len() >= next.cells.len() && figures.count() >= 2
}

/// It has names or periods, and no value beside a label.
fn is_like_header(structure: &Structure, at: usize) -> bool {
    let line = &structure.lines[at];
    let words = || line.cells.iter().map(|&cell| structure.words(cell));
    let periods = words().filter(|words| is_period(words)).count();
    let are_periods_names =
        periods > 1 && !is_figure(structure.words(line.cells[0])) || periods == line.cells.len();
    let is_name = |words: &str| {
        !words.contains(": ")
            && !is_sentence(words)
            && (!is_figure(words) || are_periods_names && is_period(words))
    };
    line.role == Role::Header
        || words().all(is_name) && !line.cells.iter().any(|&cell| structure.cells[cell].has_colon)
}

/// `2025`, `FY2025`, `31.12.2025` or `2024/25`.
fn is_period(words: &str) -> bool {
    let runs = || words.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    let is_year = |run: &str| run.len() == 4 && (run.starts_with("19") || run.starts_with("20"));
    runs().any(is_year)
        && runs().all(|run| is_year(run) || run.len() <= 2)
        && (runs().count() != 2 || !words.contains(['.', ',']) || words.contains(char::is_alphabetic))
}

fn add(structure: &mut Structure, lines: Vec<usize>) {
    let number = structure.tables.len();
    let left = lines.iter().map(|&line| structure.extent(line)[0]).min().unwrap_or_default();
    let second = |line: &usize| Some(structure.cells[*structure.lines[*line].cells.get(1)?].extent[0]);
    let first_column = [left, lines.iter().filter_map(second).min().unwrap_or(i32::MAX).max(left + 1)];
    let is_section = |line: usize| {
        let (own, start) = (structure.only_words(line), structure.extent(line)[0]);
        start < first_column[1]
            && start - left < 40
            && own.is_some_and(|words| {
                words.contains(char::is_alphabetic)
                    && !is_figure(words)
                    && !is_sentence(words)
                    && !words.contains(": ")
            })
    };
    let is_stated = lines.iter().any(|&line| structure.lines[line].role == Role::Header);
    let is_header = |line: usize| {
        if is_stated { structure.lines[line].role == Role::Header } else { is_like_header(structure, line) }
    };
    let titles = lines.iter().take_while(|&&line| is_section(line)).count();
    let leading = lines[titles..].iter().take_while(|&&line| is_header(line) && !is_section(line)).count();
    // Where all rows are words, only the first can be told for a header.
    let has_data = lines[titles + leading..].iter().any(|&line| !is_header(line));
    let headers = if is_stated || has_data && leading <= MOST_HEADER_ROWS {
        leading
    } else {
        leading.min(1).min(lines.len() - titles - leading.min(1))
    };
    let role = |(at, &line): (usize, &usize)| match at {
        _ if (titles..titles + headers).contains(&at) => Role::Header,
        _ if is_section(line) => Role::Section,
        _ => Role::Row,
    };
    for (role, &line) in Vec::from_iter(lines.iter().enumerate().map(role)).into_iter().zip(&lines) {
        (structure.lines[line].role, structure.lines[line].table) = (role, Some(number));
    }
    let cells = lines.iter().flat_map(|&line| &structure.lines[line].cells).copied();
    let tall_cells = cells.filter(|&cell| structure.cells[cell].rows > 1).collect();
    let mut table = Table { lines, first_part: number, tall_cells, ..Table::default() };
    columns::find(structure, &mut table);
    structure.tables.push(table);
}

/// Finds the caption and the notes.
fn surround(structure: &mut Structure, table: usize) {
    let lines = &structure.tables[table].lines;
    let (first, last) = (lines[0], lines[lines.len() - 1]);
    let extent = union(structure.extent(first), structure.extent(last));
    let is_free = |&line: &usize| structure.lines[line].table.is_none();
    let above = std::iter::successors(structure.line_above(first, extent), |&line| {
        structure.line_above(line, extent)
    });
    let caption = above.take_while(is_free).take(LONGEST_CAPTION).collect();
    let is_note = |&line: &usize| {
        let words = structure.words(structure.lines[line].cells[0]);
        !words.starts_with(|c: char| c.is_ascii_alphanumeric())
            || words.starts_with("Note")
            || !structure.lines[line].follows_gap
    };
    let below = (last + 1..structure.lines.len())
        .take_while(|&line| structure.lines[line].page == structure.lines[last].page);
    let notes = below.take_while(is_free).take_while(is_note).take(LONGEST_BREAK).collect();
    (structure.tables[table].caption, structure.tables[table].notes) = (caption, notes);
}

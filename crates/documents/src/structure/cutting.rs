//! Cuts a text into lines of cells, and measures where each cell stands.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use smallvec::SmallVec;

use super::{Cell, Element, Line, Role, Ruler, Structure, union};
use crate::map::{Bytes, StatedCell, overlapping, range, touching};
use crate::{Map, View};

/// A cell before it is known which line it is in.
#[derive(Clone)]
struct Piece {
    bytes: Range<usize>,
    extent: [i32; 2],
    rows: u32,
}

/// Those of a line. Prose has one.
type Pieces = SmallVec<[Piece; 4]>;

pub fn cut<'a>(view: &'a View, map: &'a Map) -> Structure<'a> {
    let text = view.text();
    let shown = |bytes: Bytes| view.offset(bytes[0] as usize)..view.offset(bytes[1] as usize);
    let mut structure = Structure {
        text,
        cells: Vec::new(),
        lines: Vec::new(),
        tables: Vec::new(),
        elements: elements(map.named.iter().map(|(bytes, name)| (shown(*bytes), name.as_str()))),
        edges: map
            .boxes
            .iter()
            .map(|place| shown(place.0))
            .flat_map(|bytes| [bytes.start, bytes.end])
            .collect(),
        unsure: map.unsure.iter().copied().map(shown).collect(),
        choices: OnceCell::new(),
    };
    let tables = map.joined_tables.iter().enumerate();
    let mut stated: Vec<(Range<usize>, usize, &StatedCell)> = tables
        .flat_map(|(table, cells)| cells.iter().map(move |cell| (shown(cell.0), table, cell)))
        .collect();
    stated.sort_by_key(|(bytes, ..)| bytes.start);

    let (mut start, mut page, mut follows_gap, mut rest) = (0, 1, true, &stated[..]);
    let breaks = memchr::memchr3_iter(b'\n', b'\r', b'\x0c', text.as_bytes());
    for end in breaks.filter(|&at| !text[at..].starts_with("\r\n")).chain([text.len()]) {
        let (bytes, own);
        (bytes, (own, rest)) = (start..end, rest.split_at(rest.partition_point(|cell| cell.0.start < end)));
        let mut line = Line {
            cells: Default::default(),
            role: Role::Text,
            table: None,
            heading: None,
            page,
            follows_gap,
            ruler: Ruler::Characters,
            height: [0; 2],
        };
        let mut pieces = match own.first() {
            Some(&(_, table, _)) => {
                line.ruler = Ruler::Stated(table);
                line.role = if own.iter().all(|cell| cell.2.3) { Role::Header } else { Role::Text };
                let piece = |(place, _, cell): &(Range<usize>, usize, &StatedCell)| Piece {
                    bytes: place.start.max(start)..place.end.clamp(start, end),
                    extent: [cell.1, cell.1.saturating_add(cell.2[0])]
                        .map(|column| column.min(1 << 20) as i32),
                    rows: cell.2[1],
                };
                own.iter().map(piece).collect()
            }
            None if !map.boxes.is_empty() || has_tab_stops(&text[bytes.clone()]) => {
                line.ruler = Ruler::Tabs;
                at_tabs(text, bytes.clone())
            }
            None => at_spaces(text, bytes.clone()),
        };
        pieces.iter_mut().for_each(|piece| piece.bytes = trimmed(text, piece.bytes.clone()));
        pieces.retain(|piece| !piece.bytes.is_empty());
        measure_boxes(&mut line, &mut pieces, view, map);
        if let Some(first) = pieces.first().map(|piece| view.source(piece.bytes.clone())) {
            if let Some(heading) = overlapping(&map.headings, first.clone(), |heading| heading.0)
                .first()
                .filter(|_| own.is_empty())
            {
                line.role = Role::Heading(heading.1);
            } else if pieces.len() < 4 && is_running(map, first) {
                line.role = Role::Furniture;
            }
        }
        follows_gap = !add(&mut structure, line, pieces);
        page += u32::from(text[end..].starts_with('\x0c'));
        start = (end + 1).min(text.len());
    }
    structure
}

/// A paragraph may be indented by a tab too.
fn has_tab_stops(line: &str) -> bool {
    memchr::memchr(b'\t', line.as_bytes()).is_some() && (line.trim().len() < 24 || line.trim().contains('\t'))
}

/// A float is furniture as well, but a long one.
fn is_running(map: &Map, bytes: Range<usize>) -> bool {
    touching(&map.furniture, bytes).next().is_some_and(|furniture| furniture.len() < 120)
}

fn elements<'a>(named: impl Iterator<Item = (Range<usize>, &'a str)>) -> Vec<Element<'a>> {
    let mut elements: Vec<Element> = Vec::new();
    for (bytes, name) in named {
        let mut around = std::iter::successors(elements.len().checked_sub(1), |&at| elements[at].parent);
        let parent = around.find(|&at| elements[at].bytes.end >= bytes.end);
        elements.push(Element { bytes, name, parent });
    }
    elements
}

fn at_tabs(text: &str, line: Range<usize>) -> Pieces {
    let mut start = line.start;
    let piece = |(words, stop): (&str, i32)| {
        start += words.len() + 1;
        Piece { bytes: start - words.len() - 1..start - 1, extent: [stop, stop + 1], rows: 1 }
    };
    text[line].split('\t').zip(0..).map(piece).collect()
}

/// Three spaces part two cells. So do two, but after a sentence or before a small word.
fn at_spaces(text: &str, line: Range<usize>) -> Pieces {
    let own = &text[line.clone()];
    let (mut pieces, mut start, mut column) = (Pieces::new(), own.len() - own.trim_start().len(), 0);
    let mut counted = 0;
    let mut add = |bytes: Range<usize>| {
        let left = column + own[counted..bytes.start].chars().count();
        (column, counted) = (left + own[bytes.clone()].chars().count(), bytes.end);
        let extent = [left, column].map(|column| column.min(1 << 20) as i32);
        pieces.push(Piece { bytes: line.start + bytes.start..line.start + bytes.end, extent, rows: 1 });
    };
    static TWO_SPACES: LazyLock<Finder> = LazyLock::new(|| Finder::new("  "));
    for gap in TWO_SPACES.find_iter(own.as_bytes()) {
        if gap < start {
            continue;
        }
        let next = own.len() - own[gap..].trim_start().len();
        let is_prose =
            own[..gap].ends_with(['.', ',', ';', '?', '!']) || own[next..].starts_with(char::is_lowercase);
        if next - gap > 2 || !is_prose {
            add(start..gap);
            start = next;
        }
    }
    add(start..own.len());
    pieces
}

fn trimmed(text: &str, bytes: Range<usize>) -> Range<usize> {
    let words = text.get(bytes.clone()).unwrap_or_default();
    let start = bytes.start + words.len() - words.trim_start().len();
    start..start + words.trim().len()
}

fn measure_boxes(line: &mut Line, pieces: &mut [Piece], view: &View, map: &Map) {
    let boxes = |piece: &Piece| overlapping(&map.boxes, view.source(piece.bytes.clone()), |place| place.0);
    if map.boxes.is_empty() || pieces.iter().any(|piece| boxes(piece).is_empty()) {
        return;
    }
    let longest = pieces.iter().flat_map(boxes).max_by_key(|place| range(place.0).len());
    let is_turned = longest.is_some_and(|place| {
        let [left, top, right, bottom] = sides(place.1);
        range(place.0).len() > 4 && bottom - top > 2 * (right - left)
    });
    let (across, down) = if is_turned { (1, 0) } else { (0, 1) };
    let span = |piece: &Piece, axis: usize| {
        boxes(piece)
            .iter()
            .map(|place| sides(place.1))
            .map(|it| [it[axis], it[axis + 2]])
            .reduce(union)
            .unwrap_or_default()
    };
    line.ruler = Ruler::Points { is_turned };
    line.height = pieces.iter().map(|piece| span(piece, down)).reduce(union).unwrap_or_default();
    pieces.iter_mut().for_each(|piece| piece.extent = span(piece, across));
}

/// A stored map may say anything.
fn sides(area: [i32; 4]) -> [i32; 4] {
    area.map(|side| side.clamp(-100_000, 100_000))
}

/// Adds the line, if it has anything but colons and frames. A sign in a cell of its own joins its figure.
fn add(structure: &mut Structure, mut line: Line, pieces: Pieces) -> bool {
    let (text, first) = (structure.text, structure.cells.len());
    for Piece { mut bytes, extent, rows } in pieces {
        let last = structure.cells[first..].last_mut();
        let words = &text[bytes.clone()];
        match last {
            Some(last) if words.starts_with([':', '：']) => {
                last.has_colon = true;
                bytes.start = bytes.end - words.trim_start_matches([':', '：', ' ']).len();
            }
            Some(last) if are_one_figure(&text[last.bytes.clone()], words) => {
                (last.bytes.end, last.extent) = (bytes.end, union(last.extent, extent));
                continue;
            }
            _ => {}
        }
        let words = &text[bytes.clone()];
        if !words.chars().all(|c| "|¦│_=●•·:.".contains(c)) && !words.starts_with("---") {
            let has_colon = words.ends_with([':', '：']);
            structure.cells.push(Cell {
                bytes,
                line: structure.lines.len(),
                columns: 0..0,
                extent,
                rows,
                has_colon,
            });
        }
    }
    line.cells.extend(first..structure.cells.len());
    let has_cells = !line.cells.is_empty();
    structure.lines.extend(has_cells.then_some(line));
    has_cells
}

fn are_one_figure(left: &str, right: &str) -> bool {
    let opens = matches!(left, "$" | "£" | "¥" | "(" | "$(" | "($");
    opens && right.starts_with(|c: char| c.is_numeric() || "(—–-".contains(c))
        || matches!(right, ")" | "%" | ")%") && left.ends_with(|c: char| c.is_numeric() || c == ')')
}
